#include "support/plugins.h"

void test_build_plugin(const char *source, const char *edit, const char *library)
{
    const char *root = test_run("printf %%s \"$PWD\"").out;
    assert_exit(test_do("sed '%s' '%s/%s' | cc -shared -fPIC -O2 -ffp-contract=off -I '%s/include' -x c - -o '%s' -lm",
                        edit, root, source, root, library),
                0);
}

void test_build_starter(const char *edit, const char *library)
{
    test_build_plugin("src/tools/plugin/starter.c.in", test_format("s/@NAME@/Swell/; %s", edit), library);
}
