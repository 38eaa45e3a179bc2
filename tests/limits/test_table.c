/* The manual's table has every limit in the source, with its value, and no other. */
#include "support/test.h"

static void the_manual_states_every_limit(void **state)
{
    /* A program made from the names prints the rows' ends as they should be, less their commas. */
    const char *folder = test_folder();
    static const char definition[] = "'(define GF_MAX_[A-Z_]+|GF_MAX_[A-Z_]+ =)'";
    test_output stated =
        test_run("grep -oE '[0-9,]+ \\| `GF_MAX_[A-Z_]+' docs/reference/limits.md | tr -d ',|`' | sort");
    test_output defined = test_run(
        "{ echo '#include <stdio.h>'; grep -rlE %s src | sed 's/.*/#include \"&\"/'; echo 'int main(void) {'; "
        "grep -rhoE %s src | grep -oE 'GF_MAX_[A-Z_]+' | sed 's/.*/printf(\"%%.0f  &\\\\n\", (double)&);/'; echo '}'; "
        "} | cc -I. -Iinclude -Isrc -x c - -o '%s/limits' && '%s/limits' | sort",
        definition, definition, folder, folder);
    assert_exit(defined, 0);
    assert_contains(defined.out, "100000  GF_MAX_FRAMES\n");
    assert_string_equal(stated.out, defined.out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_manual_states_every_limit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
