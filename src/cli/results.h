/* How check, verify and merge give their results: the log, annotations, --json, --junit and the report. */
#ifndef GF_CLI_RESULTS_H
#define GF_CLI_RESULTS_H

#include "cli/command.h"
#include "tools/suite/suite.h"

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

/* The clear_results of a command that takes --report and --junit. */
gf_status gf_results_clear(const gf_arguments *arguments, gf_error *error);

/* Sets the report's mode and flags. */
gf_status gf_results_describe_run(const gf_arguments *arguments, const gf_suite_options *options, gf_report *report,
                                  gf_error *error);

/* `report_folder` may be NULL. */
gf_results_output gf_results_output_of(const gf_arguments *arguments, const char *report_folder);

/* A gf_result_visitor, whose context is a gf_results_output. */
void gf_results_print(void *context, const gf_json *result, gf_outcome outcome);

/* Writes the report and the JUnit file, as far as they were asked for. */
gf_status gf_results_save(const gf_results_output *output, const gf_report *report, gf_error *error);

/* Writes the files and the summary, and gives the command's status. */
gf_status gf_results_finish(const gf_results_output *output, const gf_report *report, gf_error *error);

#endif
