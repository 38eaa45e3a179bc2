/* For tests that build plugins, in the workshop of support/commands.h. */
#ifndef GF_TESTS_SUPPORT_PLUGINS_H
#define GF_TESTS_SUPPORT_PLUGINS_H

#include "support/commands.h"

/* Builds `library` from a C file of the repository, after a sed script has changed it. */
void test_build_plugin(const char *source, const char *edit, const char *library);

/* The same from the text that `init --plugin swell.c` writes. */
void test_build_starter(const char *edit, const char *library);

#endif
