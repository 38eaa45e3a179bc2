/* What the built library exports, holds and calls. */
#include "support/test.h"

#define BUILT "\"$GOLDFRAME_BUILD\"/"
/* What compilers, sanitizers and gcov add begins with an underscore or a dot. */
#define OURS " | grep -vE '^[_.]|^mangle_path$' | sort -u"

static const char *output_of(const char *command)
{
    test_output output = test_run("export LC_ALL=C; %s", command);
    assert_string_equal(output.err, "");
    return output.out;
}

static const char *declared(void)
{
    const char *names =
        output_of("cat include/goldframe/*.h | tr '\\n' ' ' | grep -oE ' GF_API [^;(#]*gf_[a-z0-9_]+\\(' | "
                  "grep -oE 'gf_[a-z0-9_]+\\($' | tr -d '(' | sort");
    assert_contains(names, "\ngf_stage_tick\n");
    return names;
}

static void the_shared_library_exports_just_what_the_headers_declare(void **state)
{
    assert_string_equal(output_of("nm -Dj --defined-only " BUILT "libgoldframe.so" OURS), declared());
}

static void the_tour_calls_all_of_that(void **state)
{
    assert_string_equal(output_of("nm -Dju " BUILT "tests/compatibility/program | grep ^gf_ | sort"), declared());
}

static void every_name_in_the_static_library_has_the_prefix(void **state)
{
    const char *strays = output_of("nm -gj --defined-only " BUILT "libgoldframe.a | grep -vE '^gf_|:$|^$'" OURS);
    assert_string_equal(strays, "");
}

static void the_library_has_no_writable_data(void **state)
{
    /* stb's settings are variables, which nothing writes; and it keeps its last error for each thread. */
    const char *found = output_of("nm -f sysv --defined-only " BUILT "libgoldframe.a | "
                                  "grep -E '\\|(\\.t?(data|bss)|\\*COM\\*)' | grep -v '|.data.rel.ro' | "
                                  "cut -d' ' -f1 | cut -d'|' -f1 | grep -v ^stbi" OURS);
    assert_string_equal(found, "");
}

static void it_calls_nothing_that_varies_prints_or_exits(void **state)
{
    assert_exit(test_run("sh tests/determinism/forbidden-calls.sh " BUILT "libgoldframe.a"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shared_library_exports_just_what_the_headers_declare),
        cmocka_unit_test(the_tour_calls_all_of_that),
        cmocka_unit_test(every_name_in_the_static_library_has_the_prefix),
        cmocka_unit_test(the_library_has_no_writable_data),
        cmocka_unit_test(it_calls_nothing_that_varies_prints_or_exits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
