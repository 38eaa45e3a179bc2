#include "cli/results.h"

#include "tools/report/folder.h"
#include "tools/terminal.h"

#include <stdlib.h>
#include <sys/stat.h>

gf_results_output gf_results_output_of(const gf_arguments *arguments, const char *report_folder)
{
    const char *github = getenv("GITHUB_ACTIONS");
    bool json = gf_option_given(arguments, "--json");
    return (gf_results_output){.setting = {arguments->program, report_folder},
                               .junit = gf_option_text(arguments, "--junit"),
                               .log = json ? stderr : stdout,
                               .json = json,
                               .verbose = gf_option_given(arguments, "--verbose"),
                               .annotates = github && strcmp(github, "true") == 0};
}

/* main finds out whether stdout took everything. */
static bool print(gf_buffer *text, FILE *stream)
{
    bool is_whole = !text->failed;
    (void)fputs(gf_buffer_text(text), stream);
    (void)fflush(stream);
    gf_buffer_free(text);
    return is_whole;
}

/* As on a terminal, or after 2>&1. */
static bool goes_with_stderr(FILE *stream)
{
    struct stat own, other;
    return fstat(fileno(stream), &own) == 0 && fstat(fileno(stderr), &other) == 0 && own.st_dev == other.st_dev &&
           own.st_ino == other.st_ino;
}

void gf_results_tell(void *context, const gf_json *result, gf_outcome outcome)
{
    gf_results_output *output = context;
    gf_buffer text = {0};
    if (outcome == GF_OUTCOME_ERROR) {
        /* Bad input gets its one line on stderr, as from any other command. */
        gf_buffer_add_text(&text, "goldframe: ");
        gf_log_add_text(&text, gf_result_text(result, "summary"));
        gf_buffer_add_text(&text, "\n");
        output->failed |= !print(&text, stderr);
    }
    bool is_told = outcome == GF_OUTCOME_ERROR && (output->has_one_scene || goes_with_stderr(output->log));
    if (!is_told && (outcome != GF_OUTCOME_PASSED || output->verbose || gf_json_get(result, "causes")))
        gf_log_result(&text, result, outcome, &output->setting, output->log);
    if (outcome >= GF_OUTCOME_FAILED && output->annotates)
        gf_print_annotation(&text, result, &output->setting);
    output->failed |= !print(&text, output->log);
}

gf_status gf_results_finish(const gf_results_output *output, const gf_report *report, gf_error *error)
{
    if (output->setting.report_folder)
        GF_TRY(gf_report_finish(report, output->setting.report_folder, error));
    if (output->junit)
        GF_TRY(gf_report_save_junit(report, output->junit, &output->setting, error));
    bool has_errors = gf_report_count_from(report, GF_OUTCOME_ERROR) > 0;
    gf_buffer text = {0};
    if (output->json)
        gf_report_print_json(report, &text);
    else if (!has_errors || !output->has_one_scene)
        gf_log_summary(&text, report, &output->setting);
    gf_status status = text.failed || output->failed ? gf_fail_memory(error)
                                                     : gf_write_stdout(gf_buffer_text(&text), text.size, error);
    gf_buffer_free(&text);
    GF_TRY(status);
    GF_TRY(gf_flush_stdout(error));
    if (has_errors)
        return GF_ERROR_ARGUMENT;
    return gf_report_count_from(report, GF_OUTCOME_FAILED) ? GF_ERROR_MISMATCH : GF_OK;
}
