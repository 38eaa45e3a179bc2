/* How time and memory grow, and the floor that the speed of memory sets. */
#include "base/cpu.h"
#include "base/pool.h"
#include "effect.h"
#include "image/image.h"

static const bench_effect waves = {"Waves3D", 1920, 1080, "grid=[15,10]"};

/* Races the first effect, as ours, against the second. */
static gf_status race_effects(const bench *run, const bench_effect effects[2], int our_threads, bench_result *out,
                              gf_error *error)
{
    gf_scene *scenes[2] = {NULL, NULL};
    bench_painter painters[2] = {0};
    gf_status status = GF_OK;
    for (int i = 0; i < 2 && status == GF_OK; i++) {
        status = bench_effect_load(run, effects[i], &scenes[i], error);
        if (status == GF_OK)
            status = bench_painter_open(&painters[i], run, bench_frames_of(scenes[i]), i ? 1 : our_threads, error);
    }
    bench_row row = {.ours = bench_painter_side(&painters[0]),
                     .peer = bench_painter_side(&painters[1]),
                     .by_wall_clock = our_threads > 1};
    if (status == GF_OK)
        status = bench_measure(&row, run->seconds, out, error);
    for (int i = 0; i < 2; i++) {
        bench_painter_close(&painters[i]);
        gf_scene_destroy(scenes[i]);
    }
    return status;
}

static gf_status race_threads(bench *run, gf_error *error)
{
    bench_row row = {"two threads, Waves3D, 1920x1080", "one thread", .target = 1.6, .whole_target = true};
    bench_result result;
    if (!bench_wants(run, row.name))
        return GF_OK;
    GF_TRY(race_effects(run, (bench_effect[]){waves, waves}, 2, &result, error));
    bench_print(run, &row, result);
    return GF_OK;
}

/* Two renderers that share nothing show what the machine gives a second thread just now, which on a shared host varies.
 */
typedef struct renderer_pair {
    bench_painter painters[2];
    gf_status statuses[2];
    gf_error errors[2];
    gf_pool *pool;
} renderer_pair;

static gf_status fill_both(void *context, int round, gf_error *error)
{
    renderer_pair *pair = context;
    for (int i = 0; i < 2; i++)
        GF_TRY(bench_painter_side(&pair->painters[i]).prepare(&pair->painters[i], round, error));
    return GF_OK;
}

static void draw_one(void *context, size_t index, int worker)
{
    (void)worker;
    renderer_pair *pair = context;
    bench_painter *painter = &pair->painters[index];
    pair->statuses[index] = gf_renderer_draw(painter->renderer, painter->list, painter->frame, &pair->errors[index]);
}

static gf_status draw_both(void *context, int round, gf_error *error)
{
    (void)round;
    renderer_pair *pair = context;
    gf_pool_run(pair->pool, 2, draw_one, pair);
    size_t worse = pair->statuses[0] == GF_OK;
    if (pair->statuses[worse] != GF_OK)
        *error = pair->errors[worse];
    return pair->statuses[worse];
}

static gf_status race_separate_renderers(bench *run, gf_error *error)
{
    renderer_pair pairs[2] = {0};
    gf_scene *scenes[4] = {NULL};
    bench_row row = {"two threads, a renderer on each",
                     "one thread",
                     {draw_both, &pairs[0], fill_both},
                     {draw_both, &pairs[1], fill_both},
                     .by_wall_clock = true};
    if (!bench_wants(run, row.name))
        return GF_OK;
    gf_status status = GF_OK;
    for (int i = 0; i < 2 && status == GF_OK; i++)
        status = gf_pool_create(2 - i, &pairs[i].pool, error);
    for (int i = 0; i < 4 && status == GF_OK; i++) {
        status = bench_effect_load(run, waves, &scenes[i], error);
        if (status == GF_OK)
            status = bench_painter_open(&pairs[i / 2].painters[i % 2], run, bench_frames_of(scenes[i]), 1, error);
    }
    if (status == GF_OK)
        status = bench_race(run, &row, error);
    for (int i = 0; i < 4; i++) {
        bench_painter_close(&pairs[i / 2].painters[i % 2]);
        gf_scene_destroy(scenes[i]);
    }
    for (int i = 0; i < 2; i++)
        gf_pool_destroy(pairs[i].pool);
    return status;
}

static void print_growth(bench *run, const char *name, bench_result result)
{
    bench_note(run, result.ratio <= 11, name, "%9.3f ms  %-14s %9.3f ms %6.2fx (%.2f to %.2f)  at most 11x",
               result.ours * 1e3, "grows to", result.peer * 1e3, result.ratio, result.low, result.high);
}

static gf_status race_growth(bench *run, const char *name, bench_effect small, bench_effect large, gf_error *error)
{
    bench_result result;
    if (!bench_wants(run, name))
        return GF_OK;
    GF_TRY(race_effects(run, (bench_effect[]){small, large}, 1, &result, error));
    print_growth(run, name, result);
    return GF_OK;
}

typedef struct render_command {
    char picture[BENCH_PATH_BYTES];
    const char *words[16];
} render_command;

static gf_status write_command(const bench *run, const char *duration, const char *threads, render_command *out,
                               gf_error *error)
{
    *out = (render_command){.words = {run->command, "render", waves.name, "--image", out->picture, "--set", duration,
                                      "--threads", threads, "--isa", gf_isa_name(run->isa), "-o", "-"}};
    return bench_photo_file(run, waves.width, waves.height, out->picture, error);
}

static gf_status render(void *context, int round, gf_error *error)
{
    (void)round;
    return bench_spawn(((render_command *)context)->words, NULL, error);
}

static gf_status race_frames(bench *run, gf_error *error)
{
    const char *name = "ten times the frames, whole process";
    render_command few, many;
    bench_result result;
    if (!bench_wants(run, name))
        return GF_OK;
    GF_TRY(write_command(run, "duration=0.25", "1", &few, error));
    GF_TRY(write_command(run, "duration=2.8", "1", &many, error));
    GF_TRY(bench_measure(&(bench_row){.ours = {render, &few, NULL}, .peer = {render, &many, NULL}}, 0, &result, error));
    print_growth(run, name, result);
    return GF_OK;
}

static gf_status weigh_memory(bench *run, gf_error *error)
{
    const char *name = "memory, 1920x1080, two threads", *const durations[2] = {"duration=1", "duration=10"};
    double megabytes[2];
    if (!bench_wants(run, name))
        return GF_OK;
    for (int i = 0; i < 2; i++) {
        render_command command;
        GF_TRY(write_command(run, durations[i], "2", &command, error));
        GF_TRY(bench_peak_megabytes(run, command.words, &megabytes[i], error));
    }
    bench_note(run, megabytes[1] < 100 && megabytes[1] < megabytes[0] + 2, name,
               "%9.1f MB for one second, %.1f MB for ten; at most 100, and no growth", megabytes[0], megabytes[1]);
    return GF_OK;
}

/* The least that a grab and a blit must do: move the picture to the grab, and the grab to the frame. */
static gf_status copy_twice(void *context, int round, gf_error *error)
{
    (void)round;
    (void)error;
    gf_image *const *images = context;
    for (int i = 0; i < 2; i++)
        memcpy(images[i + 1]->pixels, images[i]->pixels, gf_image_bytes(images[i]));
    return GF_OK;
}

static gf_status race_floor(bench *run, const char *name, bench_effect effect, gf_error *error)
{
    gf_image *images[3] = {NULL, NULL, NULL};
    gf_scene *scene;
    bench_painter painter = {0};
    bench_row row = {name, "Waves3D", {copy_twice, images, NULL}, bench_painter_side(&painter), .target = 0};
    if (!bench_wants(run, name))
        return GF_OK;
    gf_status status = bench_effect_load(run, effect, &scene, error);
    for (size_t i = 0; i < GF_COUNT(images) && status == GF_OK; i++)
        status = gf_image_create(effect.width, effect.height, &images[i], error);
    if (status == GF_OK)
        status = bench_painter_open(&painter, run, bench_frames_of(scene), 1, error);
    if (status == GF_OK)
        status = bench_race(run, &row, error);
    bench_painter_close(&painter);
    for (size_t i = 0; i < GF_COUNT(images); i++)
        gf_image_destroy(images[i]);
    gf_scene_destroy(scene);
    return status;
}

gf_status bench_rows_scaling(bench *run, gf_error *error)
{
    GF_TRY(race_threads(run, error));
    GF_TRY(race_separate_renderers(run, error));
    GF_TRY(race_growth(run, "ten times the pixels", (bench_effect){"Waves3D", 607, 342, waves.setting}, waves, error));
    GF_TRY(race_growth(run, "ten times the triangles", (bench_effect){"Waves3D", 1920, 1080, "grid=[250,250]"},
                       (bench_effect){"Waves3D", 1920, 1080, "grid=[790,790]"}, error));
    GF_TRY(race_frames(run, error));
    GF_TRY(weigh_memory(run, error));
    GF_TRY(race_floor(run, "floor: two copies, 480x320", (bench_effect){"Waves3D", 480, 320, waves.setting}, error));
    return race_floor(run, "floor: two copies, 1920x1080", waves, error);
}
