#include "tools/bench/bench.h"
#include "base/cpu.h"
#include "cli/scene_flags.h"
#include "cocos/scene/source.h"
#include "game/apitrace/source.h"
#include "render/renderer.h"
#include "tools/output/terminal.h"

#include <time.h>

enum { DEFAULT_REPETITIONS = 9, PAUSE_NANOSECONDS = 400000000 };

typedef struct session {
    const gf_arguments *arguments;
    gf_bench bench;
    gf_isa isa;
    gf_renderer *renderer; /* only for scenes */

} session;

/* "./golden/x/" and "golden/x/scene.json" are both "golden/x", so that a baseline fits however the path is typed. */
static char *subject_of(gf_arena *arena, const char *operand)
{
    static const char scene_file[] = "/scene.json";
    while (strncmp(operand, "./", 2) == 0 && operand[2])
        operand += 2;
    size_t length = strlen(operand), ending = strlen(scene_file);
    if (length > ending && strcmp(operand + length - ending, scene_file) == 0)
        length -= ending;
    return gf_arena_printf(arena, "%.*s", (int)gf_path_without_slashes(operand, length), operand);
}

static gf_status measure_frames(session *s, const char *subject, gf_source *source, const gf_frame_list *frames,
                                gf_error *error)
{
    if (gf_is_apitrace_path(source->path))
        return gf_renderer_gl(s->renderer) ? gf_fail_no_list(source, error)
                                           : gf_bench_source(&s->bench, subject, source, frames->numbers[0],
                                                             frames->numbers[frames->count - 1], error);
    gf_scene *scene;
    GF_TRY(gf_source_need_scene(source, &scene, error));
    return gf_bench_scene(&s->bench, subject, scene, frames->numbers, frames->count, s->renderer, error);
}

static gf_status measure_scene(session *s, const char *operand, gf_error *error)
{
    const char *subject = subject_of(&s->bench.arena, operand);
    if (!subject)
        return gf_fail_memory(error);
    gf_source *source;
    GF_TRY(gf_flags_open_source(s->arguments, operand, &source, error));
    gf_frame_list frames = {0};
    gf_status status = gf_flags_frames(s->arguments, source, "all", &frames, error);
    if (status == GF_OK)
        status = measure_frames(s, subject, source, &frames, error);
    gf_frame_list_free(&frames);
    gf_source_close(source);
    return status;
}

static gf_status measure(session *s, gf_error *error)
{
    if (s->arguments->operand_count == 0)
        return gf_bench_loops(&s->bench, s->isa, error);
    for (size_t k = 0; k < s->arguments->operand_count; k++)
        GF_TRY(measure_scene(s, s->arguments->operands[k], error));
    return GF_OK;
}

static gf_status read_options(session *s, gf_error *error)
{
    const gf_arguments *arguments = s->arguments;
    int repetitions = DEFAULT_REPETITIONS;
    GF_TRY(gf_option_int(arguments, "--repetitions", 1, GF_MAX_REPETITIONS, &repetitions, error));
    s->bench.repetitions = (size_t)repetitions;
    s->bench.filters = gf_option_all(arguments, "--filter", &s->bench.filter_count);
    s->bench.filter_fits = gf_arena_alloc(&s->bench.arena, s->bench.filter_count + 1, sizeof(bool));
    if (!s->bench.filter_fits)
        return gf_fail_memory(error);
    GF_TRY(gf_option_once(arguments, "--baseline", error));

    gf_renderer_desc renderer;
    GF_TRY(gf_flags_renderer(arguments, &renderer, error));
    GF_TRY(gf_isa_resolve(renderer.isa, &s->isa, error));
    if (arguments->operand_count > 0)
        return gf_renderer_create(&renderer, &s->renderer, error);

    if (renderer.backend == GF_BACKEND_GL)
        return gf_fail_usage(arguments, error, "--backend gl needs a scene");
    static const char *const for_scenes[] = {"--frames", "--engine", "--set",      "--image",
                                             "--to",     "--view",   "--turntable"};
    for (size_t k = 0; k < GF_COUNT(for_scenes); k++)
        if (gf_option_given(arguments, for_scenes[k]))
            return gf_fail_usage(arguments, error, "%s needs a scene", for_scenes[k]);
    return GF_OK;
}

static gf_status compare(session *s, const gf_json *baseline, const char *path, gf_error *error)
{
    const gf_bench_row *lacking = gf_baseline_apply(&s->bench, baseline);
    if (lacking) {
        return gf_fail_in(path, error, GF_ERROR_ARGUMENT,
                          "has no time for \"%s\"; make the baseline again, or leave that row out with --filter",
                          lacking->name);
    }
    s->bench.only_slower = true;
    for (int chance = 0; chance < GF_SECOND_CHANCES && gf_bench_count_slower(&s->bench) > 0; chance++) {
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NANOSECONDS}, NULL);
        GF_TRY(measure(s, error));
    }
    return GF_OK;
}

static gf_status print_report(session *s, gf_error *error)
{
    gf_buffer report = {0};
    const char *setting = s->renderer ? gf_renderer_name(s->renderer) : gf_isa_name(s->isa);
    if (gf_option_given(s->arguments, "--json")) {
        gf_bench_write_json(&s->bench, s->arguments->program, setting, &report);
    } else {
        gf_buffer_printf(&report, "%s; repetitions: %zu\n", setting, s->bench.repetitions);
        gf_bench_write_table(&s->bench, &report);
    }
    return gf_print_result(&report, error);
}

static gf_status run_session(session *s, gf_error *error)
{
    const char *baseline_path = gf_option_text(s->arguments, "--baseline");
    const gf_json *baseline = NULL;
    GF_TRY(read_options(s, error));
    if (baseline_path)
        GF_TRY(gf_baseline_load(&s->bench.arena, baseline_path, &baseline, error));

    GF_TRY(measure(s, error));
    for (size_t k = 0; k < s->bench.filter_count; k++)
        if (!s->bench.filter_fits[k])
            return gf_fail(error, GF_ERROR_ARGUMENT, "no benchmark matches --filter \"%s\"; names are like \"%s\"",
                           s->bench.filters[k], s->renderer ? "SCENE/draw" : "Waves3D/15x10");
    if (baseline)
        GF_TRY(compare(s, baseline, baseline_path, error));
    GF_TRY(print_report(s, error));

    size_t slower = gf_bench_count_slower(&s->bench);
    const gf_bench_row *row = s->bench.first;
    while (row && !gf_bench_is_slower(row))
        row = row->next;
    if (!row)
        return GF_OK;
    return gf_fail(error, GF_ERROR_MISMATCH, "slower than %s, beyond the noise: %s%s", baseline_path, row->name,
                   slower > 1 ? ", and others" : "");
}

static gf_status run(const gf_arguments *arguments, gf_error *error)
{
    session s = {.arguments = arguments};
    gf_status status = run_session(&s, error);
    gf_renderer_destroy(s.renderer);
    gf_arena_free(&s.bench.arena);
    return status;
}

static const gf_option options[] = {
    {"--json", NULL, "print Google Benchmark's JSON in place of the table", 0},
    {"--baseline", "FILE", "exit 1 if anything is slower, beyond the noise, than in this earlier --json", 0},
    {"--filter", "GLOB", "measure only the rows whose name matches, such as 'Waves*' or '*/draw'; may be repeated", 0},
    {"--repetitions", "N", "how often to measure each row, after a warm-up; default 9", 0},
    {0},
};

const gf_command gf_command_bench = {
    .name = "bench",
    .summary = "time scenes, or the vertex loops",
    .usage = "[SCENE...]",
    .description =
        "For each scene, gives separate times for updating, drawing and encoding a frame. With no scene, times every "
        "effect's vertex loop, and skinning, on grids from 15x10 to 1000x1000, and draws nothing.",
    .example = "goldframe bench golden/effect-waves3d --threads 1\n"
               "goldframe bench --json > before.json\n"
               "goldframe bench --baseline before.json",
    .options = options,
    .shared = GF_FLAGS_ALL,
    .max_operands = GF_ANY_OPERANDS,
    .run = run,
};
