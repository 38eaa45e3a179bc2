/* Small golden cases, for tests of check and of what it reports. */
#ifndef GF_TESTS_SUPPORT_CASES_H
#define GF_TESTS_SUPPORT_CASES_H

#include "support/test.h"

#include <jansson.h>

/* Writes folder/golden/name, with no goldens yet, and returns its path. It has 30 frames of 96x64, and captures 0, 10,
 * 20 and 29. "card" waves in the grid of "stage"; "badge" stands still above it; and the model "arm" bends. */
const char *test_case(const char *folder, const char *name);

/* A new folder whose golden/ has that one case, with its goldens. */
const char *test_blessed(const char *name);

/* Replaces the first `from` in a file with `to`. */
void test_edit(const char *folder, const char *file, const char *from, const char *to);

/* Runs a shell command in the folder. */
test_output test_run_in(const char *folder, const char *format, ...) GF_PRINTF(2, 3);

/* Changes whenever any file under the folder is written, made or removed. */
const char *test_stamp(const char *folder);

/* Parses with a reader that is not ours. The tree lives until the next call. */
const json_t *test_json(const char *text);

#define assert_lacks(text, part)                                                                                       \
    do {                                                                                                               \
        const char *whole_text = (text), *unwanted_part = (part);                                                      \
        if (strstr(whole_text, unwanted_part))                                                                         \
            fail_msg("\"%s\" is in \"%s\"", unwanted_part, whole_text);                                                \
    } while (0)

#endif
