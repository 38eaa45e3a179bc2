#include "cli/results.h"

#include "tools/report/folder.h"
#include "tools/terminal.h"

#include <stdlib.h>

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
    bool is_told = outcome == GF_OUTCOME_ERROR && output->log == stderr;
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
    gf_buffer text = {0};
    if (output->json)
        gf_report_print_json(report, &text);
    else
        gf_log_summary(&text, report, &output->setting);
    gf_status status =
        text.failed || output->failed ? gf_fail_memory(error) : gf_write_stdout(text.data, text.size, error);
    gf_buffer_free(&text);
    GF_TRY(status);
    GF_TRY(gf_flush_stdout(error));
    if (gf_report_count_from(report, GF_OUTCOME_ERROR))
        return GF_ERROR_ARGUMENT;
    return gf_report_count_from(report, GF_OUTCOME_FAILED) ? GF_ERROR_MISMATCH : GF_OK;
}
