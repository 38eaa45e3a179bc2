#include "base/cpu.h"
#include "cli/scene_flags.h"
#include "cocos/scene/source.h"
#include "file/io/number.h"
#include "tools/bench/bench.h"
#include "tools/output/terminal.h"
#include "tools/plugin/plugins.h"
#include "tools/race/races.h"

typedef struct racing {
    const gf_arguments *arguments;
    gf_loop_race_options options;
    double least;
    const gf_json *baseline;
    gf_source *source;
    gf_bench bench;
    gf_buffer report;
    gf_error verdict; /* of the first loop that failed */
} racing;

static gf_status read_options(racing *self, gf_error *error)
{
    const gf_arguments *arguments = self->arguments;
    gf_renderer_desc renderer;
    GF_TRY(gf_flags_renderer(arguments, &renderer, error));
    GF_TRY(gf_isa_resolve(renderer.isa, &self->options.isa, error));
    self->options.profile = (gf_profile)gf_option_choice(arguments, "--profile", GF_PROFILE_DESKTOP);
    GF_TRY(gf_option_number(arguments, "--min-speedup", 0, 1e6, &self->least, error));
    GF_TRY(gf_option_number(arguments, "--max-error", 1e-9, 1e6, &self->options.max_error, error));
    GF_TRY(gf_option_once(arguments, "--baseline", error));
    if (!gf_plugin_path_at(0))
        return gf_fail_usage(arguments, error, "a race needs a plugin; goldframe init --plugin writes one");
    const char *path = gf_option_text(arguments, "--baseline");
    return path ? gf_baseline_load(&self->bench.arena, path, &self->baseline, error) : GF_OK;
}

static const char *need_of(const gf_plugin_loop *loop)
{
    return loop->effect ? loop->effect->name : "a skinned model";
}

static gf_status fail_without_races(const racing *self, gf_error *error)
{
    const gf_plugin_contents *plugins = gf_plugins_contents();
    if (!plugins->loop_count)
        return gf_fail(error, GF_ERROR_ARGUMENT, "no plugin has a loop to race; add one with gf_plugin_add_loop");
    const gf_plugin_loop *loop = plugins->loops;
    return gf_fail(error, GF_ERROR_ARGUMENT, "%s has nothing to race: the loop %s needs %s",
                   self->arguments->operands[0], loop->name, need_of(loop));
}

/* A speed-up, unlike a time, means much the same on another machine or on a busy one. 0 if there is no baseline. */
static gf_status read_earlier_speedup(const racing *self, const char *name, double *out, gf_error *error)
{
    *out = self->baseline ? gf_baseline_counter(self->baseline, name, "speedup") : 0;
    if (!self->baseline || *out > 0)
        return GF_OK;
    return gf_fail(error, GF_ERROR_ARGUMENT,
                   "%s: has no speed-up for \"%s\"; make the baseline again, with race --json",
                   gf_option_text(self->arguments, "--baseline"), name);
}

static gf_error judge(const racing *self, const gf_loop_race *race, double earlier)
{
    gf_error verdict = race->fault;
    const gf_race_result *result = &race->result;
    if (verdict.status != GF_OK)
        gf_error_nest(&verdict, "%s is wrong in %d of %d frames", race->name, result->bad_frames,
                      result->judged_frames);
    else if (!(result->speedup >= self->least))
        gf_error_set(&verdict, GF_ERROR_MISMATCH, "%s has a speed-up of %s; --min-speedup is %s", race->name,
                     gf_fixed_text(result->speedup, 3).text, gf_double_text(self->least).text);
    else if (result->speedup_high < earlier * (1 - GF_LEAST_NOISE))
        gf_error_set(&verdict, GF_ERROR_MISMATCH, "%s has a speed-up of %s; in the baseline it had %s", race->name,
                     gf_fixed_text(result->speedup, 2).text, gf_fixed_text(earlier, 2).text);
    return verdict;
}

static void record(gf_bench_row *row, const gf_race_result *result, double seconds)
{
    row->item = "vertex";
    row->items = (double)result->vertex_count;
    row->iterations = (size_t)result->judged_frames;
    double total = seconds * (double)row->iterations;
    gf_bench_record(row, (gf_elapsed){total, total});
}

static void describe(gf_buffer *out, const gf_loop_race *race, bool passed)
{
    const gf_race_result *result = &race->result;
    gf_buffer_printf(out, "%s %s: %sx the speed of %s (%s to %s)\n", passed ? "ok" : "FAIL", race->name,
                     gf_fixed_text(result->speedup, 2).text, race->action ? race->loop->effect->name : "skinning",
                     gf_fixed_text(result->speedup_low, 2).text, gf_fixed_text(result->speedup_high, 2).text);
    double nanoseconds = 1e9 / (double)result->vertex_count;
    gf_buffer_printf(out, "  - %s ns for each of %zu vertices, against %s\n",
                     gf_fixed_text(result->candidate_seconds * nanoseconds, 2).text, result->vertex_count,
                     gf_fixed_text(result->reference_seconds * nanoseconds, 2).text);
    gf_buffer_printf(out, "  - the worst vertex is %s points off; %d of %d frames are right\n",
                     gf_fixed_text(result->worst_error, 6).text, result->judged_frames - result->bad_frames,
                     result->judged_frames);
}

static gf_status run_race(racing *self, gf_loop_race *race, gf_scene *scene, gf_error *error)
{
    gf_bench_row *reference, *candidate;
    double earlier;
    GF_TRY(gf_bench_open_row(&self->bench, race->name, "reference", &reference, error));
    GF_TRY(gf_bench_open_row(&self->bench, race->name, "candidate", &candidate, error));
    GF_TRY(read_earlier_speedup(self, candidate->name, &earlier, error));
    gf_error verdict;
    for (int chance = 0;; chance++) {
        GF_TRY(gf_loop_race_run(race, scene, &self->options, error));
        verdict = judge(self, race, earlier);
        if (verdict.status == GF_OK || race->fault.status != GF_OK || chance == GF_SECOND_CHANCES)
            break;
    }
    const gf_race_result *result = &race->result;
    record(reference, result, result->reference_seconds);
    record(candidate, result, result->candidate_seconds);
    const gf_counter counters[] = {{"speedup", result->speedup},           {"speedup_low", result->speedup_low},
                                   {"speedup_high", result->speedup_high}, {"worst_error", result->worst_error},
                                   {"bad_frames", result->bad_frames},     {0}};
    candidate->counters = gf_arena_copy(&self->bench.arena, counters, GF_COUNT(counters), sizeof *counters);
    candidate->failure = gf_arena_string(&self->bench.arena, verdict.message);
    if (!candidate->counters || !candidate->failure)
        return gf_fail_memory(error);
    describe(&self->report, race, verdict.status == GF_OK);
    if (verdict.status != GF_OK && self->verdict.status != GF_OK)
        gf_buffer_printf(&self->report, "  - %s\n", verdict.message);
    else if (verdict.status != GF_OK)
        self->verdict = verdict;
    return GF_OK;
}

/* Any loop that copies its vertices would pass on an effect that stands still. */
static gf_status check_was_raced(racing *self, const gf_plugin_loop *loop, const gf_loop_race *races, gf_error *error)
{
    bool has_race = false, moves = !loop->effect;
    for (const gf_loop_race *race = races; race; race = race->next) {
        has_race |= race->loop == loop;
        moves |= race->loop == loop && race->result.moves;
    }
    if (has_race && !moves)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s moves no vertex with these keys, so %s has not been tested",
                       loop->effect->name, loop->name);
    if (!has_race) {
        const char *warning =
            gf_arena_printf(&self->bench.arena, "%s was not raced: it needs %s", loop->name, need_of(loop));
        gf_print_warning(warning ? warning : loop->name);
    }
    return GF_OK;
}

/* A loop that has dropped out of the plugin or the scene must not pass for as fast as before. */
static gf_status check_baseline_was_raced(const racing *self, const gf_loop_race *races, gf_error *error)
{
    for (size_t i = 0; i < gf_json_count(self->baseline); i++) {
        const char *name = gf_json_text(gf_json_item(self->baseline, i), "name", ""), *slash = strrchr(name, '/');
        size_t length = slash ? (size_t)(slash - name) : 0;
        const gf_loop_race *race = races;
        while (race && (strncmp(race->name, name, length) != 0 || race->name[length]))
            race = race->next;
        if (!race && gf_json_get(gf_json_item(self->baseline, i), "speedup"))
            return gf_fail(error, GF_ERROR_ARGUMENT,
                           "%s: has \"%s\", which was not raced; make the baseline again, with race --json",
                           gf_option_text(self->arguments, "--baseline"), name);
    }
    return GF_OK;
}

static gf_status run_races(racing *self, gf_error *error)
{
    gf_scene *scene;
    gf_loop_race *races;
    GF_TRY(read_options(self, error));
    GF_TRY(gf_flags_open_source(self->arguments, self->arguments->operands[0], &self->source, error));
    GF_TRY(gf_source_need_scene(self->source, &scene, error));
    GF_TRY(gf_loop_races_find(&self->bench.arena, scene, &races, error));
    if (!races)
        return fail_without_races(self, error);
    for (gf_loop_race *race = races; race; race = race->next)
        GF_TRY(run_race(self, race, scene, error));
    const gf_plugin_contents *plugins = gf_plugins_contents();
    for (size_t i = 0; i < plugins->loop_count && self->verdict.status == GF_OK; i++)
        GF_TRY(check_was_raced(self, &plugins->loops[i], races, error));
    if (self->verdict.status == GF_OK)
        GF_TRY(check_baseline_was_raced(self, races, error));
    if (gf_option_given(self->arguments, "--json")) {
        gf_buffer_truncate(&self->report, 0);
        gf_bench_write_json(&self->bench, self->arguments->program, gf_isa_name(self->options.isa), &self->report);
    }
    GF_TRY(gf_print_result(&self->report, error));
    return gf_propagate(&self->verdict, error);
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    racing self = {.arguments = arguments, .least = 1, .bench.repetitions = 1};
    gf_status status = run_races(&self, error);
    gf_source_close(self.source);
    gf_buffer_free(&self.report);
    gf_arena_free(&self.bench.arena);
    return status;
}

static const gf_option options[] = {
    {"--min-speedup", "X",
     "fail unless a loop is so many times as fast as its reference (default: 1); with 0, speed plays no part", 0},
    {"--max-error", "POINTS", "how far any vertex may be from the reference's, seen or not (default: at most 1/8)", 0},
    {"--profile", "desktop|mobile", "the kind of GPU by whose tolerances the pictures are judged (default: desktop)",
     0},
    {"--json", NULL, "print Google Benchmark's JSON", 0},
    {"--baseline", "FILE", "fail if a speed-up is less, beyond the noise, than in this earlier --json", 0},
    {0},
};

const gf_command gf_command_race = {
    .name = "race",
    .summary = "check that a plugin's vertex loop is faster, and still right",
    .usage = "SCENE --plugin FILE.so [OPTIONS]",
    .description =
        "Runs each of the plugin's loops in turn with the one that it stands in for: that of an effect in "
        "the scene, or goldframe's skinning of the scene's models. Exits with 1 if a loop is too slow, if a "
        "vertex is too far off, or if a picture is one that no GL renderer could draw from the right vertices.",
    .example = "goldframe race Swell --plugin swell.so --min-speedup 1.5\n"
               "goldframe race hero.glb --plugin skin.so --json > before.json\n"
               "goldframe race hero.glb --plugin skin.so --baseline before.json",
    .options = options,
    .shared = GF_FLAGS_SCENE | GF_FLAG_ISA,
    .min_operands = 1,
    .max_operands = 1,
    .run = run,
};
