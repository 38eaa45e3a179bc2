/* What check and verify share: their flags, and running cases through to the exit code. */
#ifndef GF_CLI_SUITE_H
#define GF_CLI_SUITE_H

#include "cli/results.h"
#include "tools/suite/suite.h"

/* clang-format off */
#define GF_OPTIONS_OF_SUITES                                                                            \
    {"--profile", "desktop|mobile|auto", "how precise the renderer must be; the default is auto", 0}, \
    {"--tolerance", "POINTS", "how far a trace's numbers may be off; the default is 0.001", 0},         \
    {"--strict", NULL, "fail a recording that is incomplete; this is the default", 0},             \
    {"--lenient", NULL, "pass a recording that is incomplete, with a note of what it lacks", 0},        \
    {"--report", "DIR", "write a page that shows the failures", 0},                                     \
    GF_OPTIONS_OF_RESULTS
/* clang-format on */

/* `options` has its mode, its folders and `open`; the flags give the rest. */
gf_status gf_cli_run_suite(const gf_arguments *arguments, gf_cases *cases, gf_suite_options options, gf_error *error);

#endif
