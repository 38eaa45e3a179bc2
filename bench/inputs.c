#include "inputs.h"

#include <goldframe/picture.h>

#include "art.h"
#include "effect.h"
#include "file/io/file.h"

#include <stdio.h>

static gf_status write_ball(const bench *run, const char *name, int side, gf_error *error)
{
    char path[BENCH_PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", run->folder, name);
    if (gf_file_kind_of(path) == GF_FILE_REGULAR)
        return GF_OK;
    gf_image *ball;
    GF_TRY(bench_ball(side, &ball, error));
    gf_status status = gf_image_save(ball, path, NULL, error);
    gf_image_destroy(ball);
    return status;
}

gf_status bench_write_inputs(bench *run, gf_error *error)
{
    char path[BENCH_PATH_BYTES];
    if (run->has_inputs)
        return GF_OK;
    GF_TRY(write_ball(run, "sheet.png", 4096, error));
    GF_TRY(write_ball(run, "ball.png", 64, error));
    GF_TRY(bench_photo_file(run, 607, 342, path, error));
    GF_TRY(bench_photo_file(run, 1920, 1080, path, error));
    snprintf(path, sizeof path, "%s/inputs", run->folder);
    GF_TRY(bench_spawn((const char *const[]){"python3", "bench/inputs.py", path, NULL}, NULL, error));
    run->has_inputs = true;
    return GF_OK;
}
