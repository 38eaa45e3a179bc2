/* How check, verify and merge give their results: the log, annotations, --json, --junit and the report. */
#ifndef GF_CLI_RESULTS_H
#define GF_CLI_RESULTS_H

#include "cli/command.h"
#include "tools/report/report.h"

/* For the three commands' tables. */
/* clang-format off */
#define GF_OPTIONS_OF_RESULTS                                                \
    {"--junit", "FILE", "write the results as JUnit XML", 0},                \
    {"--json", NULL, "print the results as JSON, and the log on stderr", 0}, \
    {"--verbose", NULL, "name the cases that pass too", 'v'}
/* clang-format on */

typedef struct gf_results_output {
    gf_log_setting setting;
    const char *junit;
    FILE *log;
    bool json, verbose, annotates;
    bool has_one_scene; /* so an error in it is the command's own, and there is nothing to sum up */
    bool failed;        /* to allocate */
} gf_results_output;

/* `report_folder` may be NULL. */
gf_results_output gf_results_output_of(const gf_arguments *arguments, const char *report_folder);

/* A gf_result_teller, whose context is a gf_results_output. */
void gf_results_tell(void *context, const gf_json *result, gf_outcome outcome);

/* Writes the files and the summary, and gives the command's status. */
gf_status gf_results_finish(const gf_results_output *output, const gf_report *report, gf_error *error);

#endif
