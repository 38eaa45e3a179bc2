#include "tools/report/merge.h"
#include "cli/results.h"
#include "tools/report/stale.h"

static gf_status clear_results(const gf_arguments *arguments, gf_error *error)
{
    const char *folder = gf_option_text(arguments, "--output"), *junit = gf_option_text(arguments, "--junit");
    gf_status status =
        folder ? gf_merge_check_folder(arguments->operands, arguments->operand_count, folder, error) : GF_OK;
    if (status == GF_OK)
        return gf_report_clear_verdict(folder, junit, error);
    (void)gf_report_clear_verdict(NULL, junit, NULL);
    return status;
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    const char *folder = gf_option_text(arguments, "--output");
    if (!folder)
        return gf_fail_usage(arguments, error, "-o must name the folder for the merged report");
    gf_results_output output = gf_results_output_of(arguments, folder);
    gf_report report;
    gf_status status = gf_report_merge(arguments->operands, arguments->operand_count, folder, &report, error);
    if (status == GF_OK)
        status = gf_report_visit(report.results, report.count, gf_results_print, &output, error);
    if (status == GF_OK)
        status = gf_results_finish(&output, &report, error);
    gf_report_free(&report);
    return status;
}

static const gf_option options[] = {
    {"--output", "DIR", "the folder for the merged report", 'o'},
    GF_OPTIONS_OF_RESULTS,
    {0},
};

const gf_command gf_command_merge = {
    .name = "merge",
    .summary = "join the reports of shards into one",
    .usage = "DIR... -o DIR",
    .description = "Each DIR is the --report of one check --shard. The log, the report and the exit code are those of "
                   "the same check on one machine. A shard that is missing, is there twice, or was run with other "
                   "flags, scenes or goldens is an error.",
    .example = "goldframe merge shard-1 shard-2 shard-3 -o report --junit junit.xml",
    .options = options,
    .min_operands = 1,
    .max_operands = GF_ANY_OPERANDS,
    .run = run,
    .clear_results = clear_results,
};
