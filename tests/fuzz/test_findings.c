/* Replays what fuzzing has found, and its seeds. A target aborts if a promise is broken. */
#include "support/test.h"

#include "file/io/file.h"
#include "fuzz/fuzz.h"

static gf_arena arena;

static void replay_file(fuzz_function *target, const char *path)
{
    size_t size;
    const char *bytes = test_read(path, &size);
    uint8_t *exact = gf_alloc(size, 1); /* with no NUL after it to hide a read past the end */
    assert_non_null(exact);
    print_message("%s\n", path);
    fflush(stdout);
    target(memcpy(exact, bytes, size), size);
    gf_free(exact);
}

/* Runs up to `most` files of each folder/TARGET/, and returns how many ran. */
static size_t replay(const char *folder, size_t most)
{
    gf_folder_listing targets, inputs;
    size_t count = 0;
    assert_ok(gf_folder_list(&arena, folder, &targets, &test_error));
    for (size_t i = 0; i < targets.count; i++) {
        fuzz_function *target = fuzz_target(targets.entries[i].name);
        assert_non_null(target);
        assert_ok(gf_folder_list(&arena, targets.entries[i].path, &inputs, &test_error));
        for (size_t j = 0; j < inputs.count && j < most; j++, count++)
            replay_file(target, inputs.entries[j].path);
    }
    return count;
}

static void findings_and_seeds_break_no_promise(void **state)
{
    assert_true(replay("tests/fuzz/findings", SIZE_MAX) >= 3);
    const char *folder = test_folder();
    assert_exit(test_run("tests/fuzz/seeds.sh goldframe '%s'", folder), 0);
    assert_true(replay(folder, 3) >= 13);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(findings_and_seeds_break_no_promise),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
