#include "tools/diff/diff.h"
#include "base/limits.h"
#include "cli/results.h"
#include "file/codec/picture.h"
#include "tools/diff/diff_report.h"
#include "tools/output/terminal.h"

#include <limits.h>

static gf_status save_results(const gf_results_output *output, const gf_diff *diff, gf_error *error)
{
    if (!output->junit && !output->setting.report_folder)
        return GF_OK;
    gf_report report = {0};
    gf_status status = gf_diff_report(diff, output->setting.report_folder, &report, error);
    if (status == GF_OK)
        status = gf_results_save(output, &report, error);
    gf_report_free(&report);
    return status;
}

/* Every pair's error goes to stderr; the last is left for the caller to print. */
static gf_status print(const gf_diff *diff, bool as_json, const gf_log_setting *setting, gf_error *error)
{
    gf_buffer out = {0};
    (as_json ? gf_diff_write_json : gf_diff_write_text)(diff, &out);
    if (!as_json)
        gf_log_report_page(&out, setting);
    GF_TRY(gf_print_result(&out, error));
    for (size_t i = 0, left = diff->errors; left; i++) {
        const gf_error *fault = diff->results[i].error;
        if (fault && --left == 0)
            return gf_propagate(fault, error);
        if (fault)
            gf_print_error(fault);
    }
    return diff->matching < diff->count ? GF_ERROR_MISMATCH : GF_OK;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    gf_diff diff = {.inputs = {arguments->operands[0], arguments->operands[1]},
                    .output = gf_option_text(arguments, "--output")};
    int max_pixels = 0;
    GF_TRY(gf_option_int(arguments, "--max-diff", 0, 255, &diff.limits.max_diff, error));
    GF_TRY(gf_option_int(arguments, "--max-pixels", 0, INT_MAX, &max_pixels, error));
    GF_TRY(gf_option_int(arguments, "--threads", 1, GF_MAX_THREADS, &diff.threads, error));
    diff.limits.max_pixels = max_pixels;
    gf_results_output output = gf_results_output_of(arguments, gf_option_text(arguments, "--report"));
    if (output.setting.report_folder)
        GF_TRY(gf_diff_begin_report(&diff, output.setting.report_folder, error));
    gf_status status = gf_diff_run(&diff, error);
    if (status == GF_OK) {
        /* Results that cannot be written must not hide the verdict. */
        gf_error unsaved;
        bool is_saved = save_results(&output, &diff, &unsaved) == GF_OK;
        status = print(&diff, output.json, is_saved ? &output.setting : &(gf_log_setting){0}, error);
        if (!is_saved) {
            gf_print_error(&unsaved);
            status = unsaved.status;
        }
    }
    gf_diff_free(&diff);
    return status;
}

static const gf_option options[] = {
    {"--output", "PATH", "write the difference: a picture, or for folders, a folder with one for each pair that fails",
     'o'},
    {"--max-diff", "N", "a pixel differs only if a channel is off by more than N, of 255 (default 0)", 0},
    {"--max-pixels", "N", "up to N pixels of a picture may differ (default 0)", 0},
    {"--report", "DIR", "write a page that shows each pair that fails, and what accept needs", 0},
    {"--junit", "FILE", "write the results as JUnit XML", 0},
    {"--json", NULL, "print the result as JSON", 0},
    {0},
};

const gf_command gf_command_diff = {
    .name = "diff",
    .summary = "compare two pictures, or two folders of them",
    .usage = "A B",
    .description =
        "Compares pixels, in all four channels, and never file bytes: every frame of an animated PNG, and "
        "all of a 16-bit one. A is what is expected. Pictures may be " GF_PICTURE_FORMATS ". "
        "Folders are searched all the way down; a picture that only one has, or that cannot be read, is a failure.\n"
        "In the difference, pixels that are off go from orange to red; magenta is where only alpha differs, "
        "and blue is within --max-diff.",
    .example = "goldframe diff before.png after.png -o difference.png\n"
               "goldframe diff old/ new/ --max-diff 2 --max-pixels 10\n"
               "goldframe diff old/ new/ --report report --junit junit.xml",
    .options = options,
    .shared = GF_FLAG_THREADS,
    .min_operands = 2,
    .max_operands = 2,
    .run = run,
    .clear_results = gf_results_clear,
};
