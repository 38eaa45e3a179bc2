#include "cli/suite.h"

#include "base/digits.h"
#include "cli/scene_flags.h"
#include "oracle/foreign_trace.h"
#include "tools/terminal.h"

static gf_status choose_frames(const void *context, const gf_scene *scene, bool *chosen, gf_error *error)
{
    gf_frame_list frames;
    GF_TRY(gf_flags_frames(context, scene, "all", &frames, error));
    memset(chosen, false, (size_t)gf_scene_frame_count(scene));
    for (size_t i = 0; i < frames.count; i++)
        chosen[frames.numbers[i]] = true;
    gf_frame_list_free(&frames);
    return GF_OK;
}

static gf_status list_scene_words(gf_arena *arena, const gf_arguments *arguments, gf_suite_options *options,
                                  gf_error *error)
{
    static const char *const flags[] = {"--engine", "--set", "--image", "--to"};
    const char **words = gf_arena_alloc(arena, 2 * arguments->given_count, sizeof *words);
    if (!words)
        return gf_fail_memory(error);
    options->scene_words = words;
    for (size_t i = 0; i < arguments->given_count; i++) {
        for (size_t flag = 0; flag < GF_COUNT(flags); flag++) {
            if (strcmp(arguments->given[i].option->name, flags[flag]) != 0)
                continue;
            words[options->scene_word_count++] = flags[flag];
            words[options->scene_word_count++] = arguments->given[i].value;
        }
    }
    return GF_OK;
}

static gf_status read_flags(gf_arena *arena, const gf_arguments *arguments, gf_suite_options *options, gf_error *error)
{
    options->context = arguments;
    options->choose_frames = gf_option_given(arguments, "--frames") ? choose_frames : NULL;
    options->profile = (gf_profile)gf_option_choice(arguments, "--profile", GF_PROFILE_DESKTOP);
    options->strict = gf_option_given(arguments, "--strict");
    options->report_folder = gf_option_text(arguments, "--report");
    options->tolerance = GF_DEFAULT_TRACE_TOLERANCE;
    GF_TRY(gf_option_number(arguments, "--tolerance", 0, 1e9, &options->tolerance, error));
    return list_scene_words(arena, arguments, options, error);
}

static gf_status keep_shard(const gf_arguments *arguments, gf_cases *cases, gf_crew *crew, gf_report *report,
                            gf_error *error)
{
    const char *typed = gf_option_text(arguments, "--shard"), *at = typed;
    if (!gf_scan_count(&at, &report->shard) || *at++ != '/' || !gf_scan_count(&at, &report->shard_count) || *at ||
        report->shard < 1 || report->shard > report->shard_count || report->shard_count > GF_MAX_SHARDS)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "--shard must be I/N, with I from 1 to N and N at most %d, as in 2/8; not \"%s\"", GF_MAX_SHARDS,
                       typed);
    gf_scene_options options;
    gf_hash suite;
    GF_TRY(gf_flags_scene_options(arguments, &options, error));
    GF_TRY(gf_cases_keep_shard(cases, crew, &options, report->shard, report->shard_count, &suite, error));
    report->suite = gf_arena_string(&report->arena, gf_hash_print(suite).digits);
    return report->suite ? GF_OK : gf_fail_memory(error);
}

/* It is allowed, since a suite may always be checked with one --engine; but a plain check would then fail. */
static void warn_of_altered_goldens(const gf_suite_options *options, const gf_report *report)
{
    bool wrote = gf_report_count_from(report, GF_OUTCOME_UPDATED) > gf_report_count_from(report, GF_OUTCOME_FAILED);
    if (wrote && options->scene_word_count)
        gf_print_warning("these goldens were drawn with --set or --engine, not from the scene files alone; "
                         "give check the same flags, or put the change in the scenes");
}

gf_status gf_cli_run_suite(const gf_arguments *arguments, gf_cases *cases, gf_suite_options options, gf_error *error)
{
    gf_renderer_desc renderer;
    gf_scene_options scene_options;
    GF_TRY(gf_flags_renderer(arguments, &renderer, error));
    GF_TRY(gf_flags_scene_options(arguments, &scene_options, error)); /* a bad flag is told once, not for each case */
    GF_TRY(read_flags(&cases->arena, arguments, &options, error));
    gf_results_output output = gf_results_output_of(arguments, options.report_folder);
    output.has_one_scene = options.mode == GF_SUITE_VERIFY;
    output.verbose |= output.has_one_scene;
    options.tell = gf_results_tell;
    options.tell_context = &output;

    gf_crew *crew;
    GF_TRY(gf_crew_create((gf_crew_desc){renderer.threads, renderer.isa, options.profile}, &crew, error));
    gf_report report = {0};
    bool is_shard = options.mode != GF_SUITE_VERIFY && gf_option_given(arguments, "--shard");
    gf_status status = is_shard ? keep_shard(arguments, cases, crew, &report, error) : GF_OK;
    if (status == GF_OK)
        status = gf_suite_run(cases, crew, &options, &report, error);
    gf_crew_destroy(crew);
    if (status == GF_OK)
        warn_of_altered_goldens(&options, &report);
    if (status == GF_OK)
        status = gf_results_finish(&output, &report, error);
    gf_report_free(&report);
    return status;
}
