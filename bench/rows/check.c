/* `goldframe check` as a whole process: one case against llvmpipe, and how a suite's size tells on time and memory. */
#include "base/cpu.h"
#include "effect.h"
#include "file/io/file.h"

#include <stdio.h>

enum { FRAMES = 182, FEW_CASES = 200, MANY_CASES = 2000 };

typedef struct suite {
    char path[BENCH_PATH_BYTES];
    const char *words[9];
} suite;

static gf_status check(void *context, int round, gf_error *error)
{
    (void)round;
    return bench_spawn(((const suite *)context)->words, NULL, error);
}

/* Writes so many cases of Waves3D over a photograph, and their goldens. */
static gf_status make_suite(const bench *run, suite *made, int count, bench_effect size, int frames, gf_error *error)
{
    char photo[BENCH_PATH_BYTES], path[BENCH_PATH_BYTES + 32], scene[1024];
    GF_TRY(bench_photo_file(run, size.width, size.height, photo, error));
    int length = snprintf(scene, sizeof scene,
                          "{\"size\": [%d, %d], \"frames\": %d, \"nodes\": [{\"name\": \"stage\", \"children\": "
                          "[{\"type\": \"sprite\", \"image\": \"../../%s\", \"anchor\": [0, 0]}], "
                          "\"actions\": [{\"type\": \"%s\"}]}]}\n",
                          size.width, size.height, frames, gf_path_name(photo), size.name);
    *made = (suite){.words = {run->command, "check", made->path, "--threads", "1", "--isa", gf_isa_name(run->isa)}};
    snprintf(made->path, sizeof made->path, "%s/suite-of-%d", run->folder, count);
    for (int i = 0; i < count; i++) {
        snprintf(path, sizeof path, "%s/%d/scene.json", made->path, i);
        GF_TRY(gf_folder_make_for(path, error));
        GF_TRY(gf_file_write(path, scene, (size_t)length, error));
    }
    return bench_spawn((const char *const[]){run->command, "check", made->path, "--update", NULL}, NULL, error);
}

static gf_status fill(void *context, int frame, gf_draw_list *list, gf_error *error)
{
    return gf_scene_draw(context, frame, list, error);
}

/* The scene's ticks are timed with it, but take a few microseconds a frame. */
static gf_status draw_all(void *context, int round, gf_error *error)
{
    (void)round;
    bench_side painter = bench_painter_side(context);
    for (int frame = 0; frame < FRAMES; frame++) {
        GF_TRY(painter.prepare(painter.context, frame, error));
        GF_TRY(painter.work(painter.context, frame, error));
    }
    return GF_OK;
}

static gf_status race_one_case(bench *run, const char *name, gf_error *error)
{
    suite one;
    GF_TRY(make_suite(run, &one, 1, (bench_effect){"Waves3D", 480, 320, NULL}, FRAMES, error));
    char path[BENCH_PATH_BYTES + 8];
    snprintf(path, sizeof path, "%s/0", one.path);
    gf_scene *scene;
    GF_TRY(gf_scene_load(path, NULL, &scene, error));
    bench_painter peer = {0};
    gf_status status = bench_painter_open(&peer, run, (bench_frames){fill, scene, true}, BENCH_LLVMPIPE, error);
    bench_row row = {name,         "llvmpipe",          {check, &one, NULL}, {draw_all, &peer, NULL},
                     .target = 12, .whole_target = true};
    if (status == GF_OK)
        status = bench_race(run, &row, error);
    bench_painter_close(&peer);
    gf_scene_destroy(scene);
    return status;
}

/* The cases are tiny, so that any cost of keeping track of them shows. */
static gf_status compare_suites(bench *run, const char *name, gf_error *error)
{
    const bench_effect tiny = {"Waves3D", 48, 32, NULL};
    suite few, many;
    GF_TRY(make_suite(run, &few, FEW_CASES, tiny, 2, error));
    GF_TRY(make_suite(run, &many, MANY_CASES, tiny, 2, error));
    bench_row row = {name, "200 cases", {check, &many, NULL}, {check, &few, NULL}, .target = 11, .is_floor = true};
    GF_TRY(bench_race(run, &row, error));
    double few_megabytes, many_megabytes;
    GF_TRY(bench_peak_megabytes(run, few.words, &few_megabytes, error));
    GF_TRY(bench_peak_megabytes(run, many.words, &many_megabytes, error));
    bench_note(run, many_megabytes <= 1.5 * few_megabytes, "its memory", "%.1f MB against %.1f, at most 1.5 times",
               many_megabytes, few_megabytes);
    return GF_OK;
}

gf_status bench_rows_check(bench *run, gf_error *error)
{
    const char *one = "command: check of 182 frames at 480x320", *many = "growth: check of 2,000 cases";
    if (bench_wants(run, one))
        GF_TRY(race_one_case(run, one, error));
    return bench_wants(run, many) ? compare_suites(run, many, error) : GF_OK;
}
