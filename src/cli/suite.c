#include "cli/suite.h"

#include "base/digits.h"
#include "cli/scene_flags.h"
#include "cocos/scene/asset_cache.h"
#include "oracle/trace/foreign_trace.h"
#include "tools/output/terminal.h"

static gf_status list_source_flags(gf_arena *arena, const gf_arguments *arguments, gf_suite_options *options,
                                   gf_error *error)
{
    static const char *const flags[] = {"--engine", "--set", "--image", "--to", "--view", "--turntable"};
    const char **words = gf_arena_alloc(arena, 2 * arguments->given_count, sizeof *words);
    if (!words)
        return gf_fail_memory(error);
    options->source_flags = words;
    for (size_t i = 0; i < arguments->given_count; i++) {
        for (size_t flag = 0; flag < GF_COUNT(flags); flag++) {
            if (strcmp(arguments->given[i].option->name, flags[flag]) != 0)
                continue;
            words[options->source_flag_count++] = flags[flag];
            if (strcmp(flags[flag], "--turntable") != 0)
                words[options->source_flag_count++] = arguments->given[i].value;
        }
    }
    return GF_OK;
}

static gf_status read_flags(gf_arena *arena, const gf_arguments *arguments, gf_suite_options *options, gf_error *error)
{
    GF_TRY(gf_flags_source_options(arguments, &options->source_options, error));
    options->frames = gf_option_all(arguments, "--frames", &options->frames_count);
    options->profile = (gf_profile)gf_option_choice(arguments, "--profile", GF_PROFILE_AUTO);
    GF_TRY(gf_option_once(arguments, "--from", error));
    GF_TRY(gf_option_once(arguments, "--trace", error));
    options->lenient = gf_option_given(arguments, "--lenient");
    if (options->lenient && gf_option_given(arguments, "--strict"))
        return gf_fail_usage(arguments, error, "give --strict or --lenient, not both");
    options->report_folder = gf_option_text(arguments, "--report");
    options->tolerance = GF_DEFAULT_TRACE_TOLERANCE;
    GF_TRY(gf_option_number(arguments, "--tolerance", 0, 1e9, &options->tolerance, error));
    return list_source_flags(arena, arguments, options, error);
}

static gf_status keep_shard(const gf_arguments *arguments, const gf_source_options *options, gf_cases *cases,
                            gf_runner *runner, gf_report *report, gf_error *error)
{
    const char *typed = gf_option_text(arguments, "--shard"), *at = typed;
    if (!gf_scan_count(&at, &report->shard) || *at++ != '/' || !gf_scan_count(&at, &report->shard_count) || *at ||
        report->shard < 1 || report->shard > report->shard_count || report->shard_count > GF_MAX_SHARDS)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "--shard must be I/N, with I from 1 to N and N at most %d, as in 2/8; not \"%s\"", GF_MAX_SHARDS,
                       typed);
    gf_suite_hashes hashes;
    GF_TRY(gf_cases_keep_shard(cases, runner, options, report->shard, report->shard_count, &hashes, error));
    report->suite = gf_arena_string(&report->arena, gf_hash_print(hashes.suite).digits);
    report->scenes = gf_arena_string(&report->arena, gf_hash_print(hashes.scenes).digits);
    /* Other runs do not read the goldens, and the shards of an update change them as they go. */
    bool reads_goldens = strcmp(report->mode, "cpu") == 0;
    report->goldens = reads_goldens ? gf_arena_string(&report->arena, gf_hash_print(hashes.goldens).digits) : NULL;
    return report->suite && report->scenes && (report->goldens || !reads_goldens) ? GF_OK : gf_fail_memory(error);
}

/* It is allowed, since a suite may always be checked with one --engine; but a plain check would then fail. */
static void warn_of_altered_goldens(const gf_suite_options *options, const gf_report *report)
{
    bool wrote = gf_report_count_from(report, GF_OUTCOME_UPDATED) > gf_report_count_from(report, GF_OUTCOME_FAILED);
    if (wrote && options->source_flag_count)
        gf_print_warning("these goldens were drawn with --set or --engine, not from the scene files alone; "
                         "give check the same flags, or put the change in the scenes");
}

gf_status gf_cli_run_suite(const gf_arguments *arguments, gf_cases *cases, gf_suite_options options, gf_error *error)
{
    gf_renderer_desc renderer;
    GF_TRY(gf_flags_renderer(arguments, &renderer, error));
    GF_TRY(read_flags(&cases->arena, arguments, &options, error));
    gf_results_output output = gf_results_output_of(arguments, options.report_folder);
    output.has_one_scene = options.mode == GF_SUITE_VERIFY;
    output.verbose |= output.has_one_scene;
    options.on_result = gf_results_print;
    options.result_context = &output;

    gf_runner *runner;
    GF_TRY(gf_runner_create((gf_runner_desc){renderer.threads, renderer.isa}, &runner, error));
    gf_report report = {0};
    bool is_shard = options.mode != GF_SUITE_VERIFY && gf_option_given(arguments, "--shard");
    gf_status status = gf_results_describe_run(arguments, &options, &report, error);
    if (status == GF_OK)
        status = gf_asset_cache_create(GF_CACHED_PIXELS, &options.source_options.asset_cache, error);
    if (status == GF_OK && is_shard)
        status = keep_shard(arguments, &options.source_options, cases, runner, &report, error);
    if (status == GF_OK)
        status = gf_suite_run(cases, runner, &options, &report, error);
    gf_runner_destroy(runner);
    gf_asset_cache_destroy(options.source_options.asset_cache);
    if (status == GF_OK)
        warn_of_altered_goldens(&options, &report);
    if (status == GF_OK)
        status = gf_results_finish(&output, &report, error);
    gf_report_free(&report);
    return status;
}
