/* What every test includes: cmocka, and the helpers that they share. Tests run from the repository's root. */
#ifndef GF_TESTS_SUPPORT_TEST_H
#define GF_TESTS_SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/buffer.h"
#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

/* cmocka leaves a failed test by longjmp but does not say so, and the analyser would follow paths past it. */
#ifdef __clang_analyzer__
#undef assert_true
#undef assert_false
#undef assert_non_null
#undef assert_int_equal
#undef fail
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_false(condition) assert_true(!(condition))
#define assert_non_null(pointer) assert_true((pointer) != NULL)
#define assert_int_equal(a, b) assert_true((uintmax_t)(a) == (uintmax_t)(b))
#define fail() abort()
#endif

/* For calls to pass as their gf_error, so that the two macros below can show or check the message. */
extern _Thread_local gf_error test_error;

#define assert_ok(call)                                                                                                \
    do {                                                                                                               \
        if ((call) != GF_OK)                                                                                           \
            fail_msg("%s failed: %s", #call, test_error.message);                                                      \
    } while (0)

#define assert_contains(text, part)                                                                                    \
    do {                                                                                                               \
        const char *whole_text = (text), *wanted_part = (part);                                                        \
        if (!strstr(whole_text, wanted_part))                                                                          \
            fail_msg("\"%s\" is not in \"%s\"", wanted_part, whole_text);                                              \
    } while (0)

#define assert_fails(call, status, part)                                                                               \
    do {                                                                                                               \
        assert_int_equal(call, status);                                                                                \
        assert_contains(test_error.message, part);                                                                     \
    } while (0)

/* A property test is a function of its number. This runs 0..count-1 and names the number that fails; with
 * GOLDFRAME_TEST_CASE set, it runs only that one. */
void test_cases(uint32_t count, void (*check)(uint32_t number));

/* A seeded generator: its state is any number to begin with. */
uint32_t test_random(uint64_t *state);
int test_random_int(uint64_t *state, int low, int high); /* both ends included */
float test_random_float(uint64_t *state, float low, float high);

/* Text that lives until the program ends. */
const char *test_format(const char *format, ...) GF_PRINTF(1, 2);

/* A new, empty folder, which is deleted when the program ends. */
const char *test_folder(void);

/* Writes folder/name, making folders on the way, and returns its path. */
const char *test_write(const char *folder, const char *name, const void *data, size_t size);
const char *test_write_text(const char *folder, const char *name, const char *text);

/* A file's bytes, with a NUL after them. size may be NULL. */
const char *test_read(const char *path, size_t *size);
bool test_exists(const char *path);

typedef struct test_output {
    int status; /* the exit code, or 128 plus the signal */
    const char *out, *err;
} test_output;

/* Runs a shell command, in which `goldframe` is the one just built, and $GOLDFRAME_BUILD is the build folder. */
test_output test_run(const char *format, ...) GF_PRINTF(1, 2);

/* Before a command: a limit on the size of files stands in for a full disk. A coverage build's counts go aside. */
#define FULL_DISK(blocks)                                                                                              \
    "export GCOV_PREFIX=$GOLDFRAME_BUILD/cut-counts GCOV_ERROR_FILE=/dev/null; ulimit -f " #blocks "; "

#define assert_exit(output, expected)                                                                                  \
    do {                                                                                                               \
        test_output ran = (output);                                                                                    \
        if (ran.status != (expected))                                                                                  \
            fail_msg("exit %d, not %d\n%s%s", ran.status, expected, ran.out, ran.err);                                 \
    } while (0)

#endif
