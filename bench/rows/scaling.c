/* How time and memory grow, and the floor that the speed of memory sets. */
#include "base/cpu.h"
#include "base/pool.h"
#include "effect.h"
#include "render/image/image.h"

static const bench_effect waves = {"Waves3D", 1920, 1080, "grid=[15,10]"};

/* Zero is closed. */
typedef struct player {
    gf_scene *scene;
    bench_painter painter;
} player;

/* Close it whether this fails or not. */
static gf_status open_player(player *out, const bench *run, bench_effect effect, int threads, gf_error *error)
{
    GF_TRY(bench_effect_load(run, effect, &out->scene, error));
    return bench_painter_open(&out->painter, run, bench_frames_of(out->scene), threads, error);
}

static void close_player(player *closing)
{
    bench_painter_close(&closing->painter);
    gf_scene_destroy(closing->scene);
}

/* Races the first effect, as ours, against the second. */
static gf_status race_effects(const bench *run, const bench_effect effects[2], int our_threads, bench_result *out,
                              gf_error *error)
{
    player ours = {0}, peer = {0};
    bench_row row = {.ours = bench_painter_side(&ours.painter),
                     .peer = bench_painter_side(&peer.painter),
                     .by_wall_clock = our_threads > 1};
    gf_status status = open_player(&ours, run, effects[0], our_threads, error);
    if (status == GF_OK)
        status = open_player(&peer, run, effects[1], 1, error);
    if (status == GF_OK)
        status = bench_measure(&row, run->seconds, out, error);
    close_player(&ours);
    close_player(&peer);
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

/* Two renderers that share nothing show what the machine gives a second thread. On a shared host, that varies. */
typedef struct renderer_pair {
    player players[2];
    gf_status statuses[2];
    gf_error errors[2];
    gf_pool *pool;
} renderer_pair;

static gf_status open_pair(renderer_pair *pair, const bench *run, int threads, gf_error *error)
{
    for (int i = 0; i < 2; i++)
        GF_TRY(open_player(&pair->players[i], run, waves, 1, error));
    return gf_pool_create(threads, &pair->pool, error);
}

static void close_pair(renderer_pair *pair)
{
    for (int i = 0; i < 2; i++)
        close_player(&pair->players[i]);
    gf_pool_destroy(pair->pool);
}

static gf_status fill_both(void *context, int round, gf_error *error)
{
    renderer_pair *pair = context;
    for (int i = 0; i < 2; i++) {
        bench_side side = bench_painter_side(&pair->players[i].painter);
        GF_TRY(side.prepare(side.context, round, error));
    }
    return GF_OK;
}

static void draw_one(void *context, size_t index, int worker)
{
    (void)worker;
    renderer_pair *pair = context;
    bench_side side = bench_painter_side(&pair->players[index].painter);
    pair->statuses[index] = side.work(side.context, 0, &pair->errors[index]);
}

static gf_status draw_both(void *context, int round, gf_error *error)
{
    (void)round;
    renderer_pair *pair = context;
    gf_pool_run(pair->pool, 2, draw_one, pair);
    for (int i = 0; i < 2; i++)
        if (pair->statuses[i] != GF_OK) {
            *error = pair->errors[i];
            return pair->statuses[i];
        }
    return GF_OK;
}

static gf_status race_separate_renderers(bench *run, gf_error *error)
{
    renderer_pair together = {0}, in_turn = {0};
    bench_row row = {"two threads, a renderer on each",
                     "one thread",
                     {draw_both, &together, fill_both},
                     {draw_both, &in_turn, fill_both},
                     .by_wall_clock = true};
    if (!bench_wants(run, row.name))
        return GF_OK;
    gf_status status = open_pair(&together, run, 2, error);
    if (status == GF_OK)
        status = open_pair(&in_turn, run, 1, error);
    if (status == GF_OK)
        status = bench_race(run, &row, error);
    close_pair(&together);
    close_pair(&in_turn);
    return status;
}

static void print_growth(bench *run, const char *name, bench_result result)
{
    bench_print(run, &(bench_row){name, "a tenth of them", .target = 11, .is_floor = true}, result);
}

static gf_status race_growth(bench *run, const char *name, bench_effect small, bench_effect large, gf_error *error)
{
    bench_result result;
    if (!bench_wants(run, name))
        return GF_OK;
    GF_TRY(race_effects(run, (bench_effect[]){large, small}, 1, &result, error));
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
    const char *name = "growth: ten times the frames, whole process";
    render_command few, many;
    bench_result result;
    if (!bench_wants(run, name))
        return GF_OK;
    GF_TRY(write_command(run, "duration=0.25", "1", &few, error));
    GF_TRY(write_command(run, "duration=2.8", "1", &many, error));
    GF_TRY(bench_measure(&(bench_row){.ours = {render, &many, NULL}, .peer = {render, &few, NULL}}, 0, &result, error));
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
               "%.1f MB for one second, %.1f MB for ten; at most 100, and no growth", megabytes[0], megabytes[1]);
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
    player drawn = {0};
    bench_row row = {
        name, "two copies", bench_painter_side(&drawn.painter), {copy_twice, images, NULL}, .is_floor = true};
    if (!bench_wants(run, name))
        return GF_OK;
    gf_status status = open_player(&drawn, run, effect, 1, error);
    for (size_t i = 0; i < GF_COUNT(images) && status == GF_OK; i++)
        status = gf_image_create(effect.width, effect.height, &images[i], error);
    if (status == GF_OK)
        status = bench_race(run, &row, error);
    close_player(&drawn);
    for (size_t i = 0; i < GF_COUNT(images); i++)
        gf_image_destroy(images[i]);
    return status;
}

gf_status bench_rows_scaling(bench *run, gf_error *error)
{
    GF_TRY(race_threads(run, error));
    GF_TRY(race_separate_renderers(run, error));
    GF_TRY(race_growth(run, "growth: ten times the pixels", (bench_effect){"Waves3D", 607, 342, waves.setting}, waves,
                       error));
    GF_TRY(race_growth(run, "growth: ten times the triangles", (bench_effect){"Waves3D", 1920, 1080, "grid=[250,250]"},
                       (bench_effect){"Waves3D", 1920, 1080, "grid=[790,790]"}, error));
    GF_TRY(race_frames(run, error));
    GF_TRY(weigh_memory(run, error));
    GF_TRY(race_floor(run, "floor: Waves3D, 480x320", (bench_effect){"Waves3D", 480, 320, waves.setting}, error));
    return race_floor(run, "floor: Waves3D, 1920x1080", waves, error);
}
