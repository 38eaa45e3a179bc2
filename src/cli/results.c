#include "cli/results.h"

#include "file/io/path.h"
#include "file/io/shell.h"
#include "oracle/trace/foreign_trace.h"
#include "tools/output/terminal.h"
#include "tools/plugin/plugins.h"
#include "tools/report/folder.h"
#include "tools/report/stale.h"
#include "verify/verify.h"

#include <stdlib.h>
#include <sys/stat.h>

gf_status gf_results_clear(const gf_arguments *arguments, gf_error *error)
{
    if (gf_option_given(arguments, "--list"))
        return GF_OK; /* it is not a run, and writes no results in their place */
    const char *folder = gf_option_text(arguments, "--report");
    GF_TRY(gf_report_clear_verdict(folder, gf_option_text(arguments, "--junit"), error));
    for (size_t i = 0; folder && i < arguments->operand_count; i++)
        if (gf_report_would_clear(folder, arguments->operands[i]))
            return gf_fail(error, GF_ERROR_ARGUMENT, GF_PART_OF_THE_REPORT, arguments->operands[i]);
    return GF_OK;
}

/* "./shots/" is "shots". */
static void add_path_flag(gf_buffer *out, const char *name, const char *path)
{
    gf_buffer plain = {0};
    gf_buffer_add_text(&plain, strncmp(path, "./", 2) == 0 && path[2] ? path + 2 : path);
    gf_buffer_truncate(&plain, gf_path_without_slashes(plain.data, plain.size));
    gf_shell_add_option(out, name, gf_buffer_text(&plain));
    out->failed |= plain.failed;
    gf_buffer_free(&plain);
}

/* In one order and without defaults, so that merge can compare them as text. Threads and kernels change no pixel. */
static void print_flags(gf_buffer *out, const gf_arguments *arguments, const gf_suite_options *options)
{
    if (options->mode == GF_SUITE_GL)
        gf_shell_add_option(out, "--backend", "gl");
    if (options->mode == GF_SUITE_FROM)
        add_path_flag(out, "--from", options->frames_folder);
    if (options->trace)
        add_path_flag(out, "--trace", options->trace);
    static const char *const switches[] = {"--update", "--prune", "--lenient"};
    for (size_t i = 0; i < GF_COUNT(switches); i++)
        if (gf_option_given(arguments, switches[i]))
            gf_shell_add_word(out, switches[i]);
    if (options->profile != GF_PROFILE_AUTO)
        gf_shell_add_option(out, "--profile", gf_profile_name(options->profile));
    if (options->tolerance != GF_DEFAULT_TRACE_TOLERANCE)
        gf_shell_add_option(out, "--tolerance", gf_option_text(arguments, "--tolerance"));
    size_t lists;
    const char *const *frames = gf_option_all(arguments, "--frames", &lists);
    for (size_t i = 0; i < lists; i++)
        gf_shell_add_option(out, "--frames", frames[i]);
    for (size_t i = 0; i < options->source_flag_count; i++)
        gf_shell_add_word(out, options->source_flags[i]);
    /* Each machine may have built them in a folder of its own. */
    for (size_t i = 0; gf_plugin_path_at(i); i++)
        gf_shell_add_option(out, "--plugin", gf_path_name(gf_plugin_path_at(i)));
}

gf_status gf_results_describe_run(const gf_arguments *arguments, const gf_suite_options *options, gf_report *report,
                                  gf_error *error)
{
    static const char *const modes[] = {[GF_SUITE_EXACT] = "cpu",
                                        [GF_SUITE_UPDATE] = "update",
                                        [GF_SUITE_GL] = "gl",
                                        [GF_SUITE_FROM] = "from",
                                        [GF_SUITE_VERIFY] = "verify"};
    report->mode = modes[options->mode];
    gf_buffer flags = {0};
    print_flags(&flags, arguments, options);
    const char *text = gf_buffer_move(&flags, &report->arena);
    report->flags = text && *text ? text : NULL;
    return text ? GF_OK : gf_fail_memory(error);
}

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

void gf_results_print(void *context, const gf_json *result, gf_outcome outcome)
{
    gf_results_output *output = context;
    gf_buffer text = {0};
    if (outcome == GF_OUTCOME_ERROR) {
        /* Bad input gets its one line on stderr, as from any other command. */
        gf_buffer_add_text(&text, "goldframe: ");
        gf_log_add_text(&text, gf_json_text(result, "summary", ""));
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

/* Each name is checked again just before it is written: the run itself may have put a golden or its report there. */
gf_status gf_results_save(const gf_results_output *output, const gf_report *report, gf_error *error)
{
    const char *folder = output->setting.report_folder;
    GF_TRY(gf_report_clear_verdict(folder, NULL, error));
    if (folder)
        GF_TRY(gf_report_finish(report, folder, error));
    GF_TRY(gf_report_clear_verdict(NULL, output->junit, error));
    return output->junit ? gf_report_save_junit(report, output->junit, &output->setting, error) : GF_OK;
}

gf_status gf_results_finish(const gf_results_output *output, const gf_report *report, gf_error *error)
{
    GF_TRY(gf_results_save(output, report, error));
    bool has_errors = gf_report_count_from(report, GF_OUTCOME_ERROR) > 0;
    gf_buffer text = {0};
    if (output->json)
        gf_report_print_json(report, &text);
    else if (!has_errors || !output->has_one_scene)
        gf_log_summary(&text, report, &output->setting);
    text.failed |= output->failed;
    GF_TRY(gf_print_result(&text, error));
    if (has_errors)
        return GF_ERROR_ARGUMENT;
    return gf_report_count_from(report, GF_OUTCOME_FAILED) ? GF_ERROR_MISMATCH : GF_OK;
}
