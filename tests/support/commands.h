/* For tests that run the command in a folder of their own. */
#ifndef GF_TESTS_SUPPORT_COMMANDS_H
#define GF_TESTS_SUPPORT_COMMANDS_H

#include <goldframe/image.h>

#include "support/test.h"

/* A new folder that holds a.png and b.png, which are opaque and 96x64, and wave.json, which has 31 frames of Waves3D
 * over a.png. test_do runs there, and test_made reads from there, until the next call. */
const char *test_workshop(void);
test_output test_do(const char *format, ...) GF_PRINTF(1, 2);

/* Lives until the program ends. */
const gf_image *test_made(const char *name);
bool test_same_pictures(const char *a, const char *b);

/* Exit 2, nothing on stdout, and one line on stderr that has this in it. */
#define assert_refused(output, part)                                                                                   \
    do {                                                                                                               \
        test_output refusal = (output);                                                                                \
        assert_exit(refusal, 2);                                                                                       \
        assert_contains(refusal.err, part);                                                                            \
        assert_string_equal(strchr(refusal.err, '\n'), "\n");                                                          \
        assert_string_equal(refusal.out, "");                                                                          \
    } while (0)

#endif
