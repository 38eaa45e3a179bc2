/* `goldframe verify` as a whole process, against `goldframe render` of the same frame: Waves3D over a photograph. */
#include "base/cpu.h"
#include "effect.h"
#include "file/io/file.h"

#include <stdio.h>

enum { WIDTH = 1920, HEIGHT = 1080 };

typedef struct command {
    const char *words[14];
    int status;
} command;

static gf_status run_command(void *context, int round, gf_error *error)
{
    (void)round;
    const command *what = context;
    bench_exit ended;
    GF_TRY(bench_spawn(what->words, &ended, error));
    if (ended.status != what->status)
        return gf_fail(error, GF_ERROR_IO, "%s ended with status %d, not %d", what->words[1], ended.status,
                       what->status);
    return GF_OK;
}

static gf_status write_scene(const bench *run, const char *path, gf_error *error)
{
    char photo[BENCH_PATH_BYTES], scene[1024];
    GF_TRY(bench_photo_file(run, WIDTH, HEIGHT, photo, error));
    int length = snprintf(scene, sizeof scene,
                          "{\"size\": [%d, %d], \"capture\": [40], \"nodes\": [{\"name\": \"stage\", \"children\": "
                          "[{\"type\": \"sprite\", \"image\": \"%s\", \"anchor\": [0, 0]}], "
                          "\"actions\": [{\"type\": \"Waves3D\"}]}]}\n",
                          WIDTH, HEIGHT, gf_path_name(photo));
    return gf_file_write(path, scene, (size_t)length, error);
}

/* llvmpipe draws the picture of frame 40. The wrong one is of frame 70: nearly every pixel is bad, and no delay that is
 * tried puts it right. */
static gf_status race(bench *run, const char *name, const char *drawn, int status, double most, gf_error *error)
{
    if (!bench_wants(run, name))
        return GF_OK;
    char scene[BENCH_PATH_BYTES], folder[BENCH_PATH_BYTES], picture[BENCH_PATH_BYTES + 16], ours[BENCH_PATH_BYTES];
    snprintf(scene, sizeof scene, "%s/verified.json", run->folder);
    snprintf(folder, sizeof folder, "%s/verified-%s", run->folder, drawn);
    snprintf(picture, sizeof picture, "%s/0040.png", folder);
    snprintf(ours, sizeof ours, "%s/verified.png", run->folder);
    GF_TRY(write_scene(run, scene, error));
    GF_TRY(gf_folder_make_for(picture, error));
    command draw = {{run->command, "render", scene, "--frames", drawn, "--backend", "gl", "-o", picture}, 0};
    GF_TRY(run_command(&draw, 0, error));

    const char *isa = gf_isa_name(run->isa);
    command render = {{run->command, "render", scene, "--frames", "40", "--threads", "1", "--isa", isa, "-o", ours}, 0};
    command verify = {{run->command, "verify", scene, folder, "--threads", "1", "--isa", isa}, status};
    bench_row row = {name, "render",        {run_command, &verify, NULL}, {run_command, &render, NULL},
                     most, .is_floor = true};
    return bench_race(run, &row, error);
}

gf_status bench_rows_verify(bench *run, gf_error *error)
{
    GF_TRY(race(run, "command: verify of a right frame, 1920x1080", "40", 0, 3, error));
    return race(run, "command: verify of a wrong frame, 1920x1080", "70", 1, 15, error);
}
