#include "effect.h"

#include "art.h"
#include "tools/template/scene_spec.h"

#include <stdio.h>
#include <unistd.h>

gf_status bench_photo_file(const bench *run, int width, int height, char path[BENCH_PATH_BYTES], gf_error *error)
{
    snprintf(path, BENCH_PATH_BYTES, "%s/photo-%dx%d.png", run->folder, width, height);
    if (access(path, R_OK) == 0)
        return GF_OK;
    gf_image *photo;
    GF_TRY(bench_photo(width, height, &photo, error));
    gf_status status = gf_image_save(photo, path, NULL, error);
    gf_image_destroy(photo);
    return status;
}

gf_status bench_effect_load(const bench *run, bench_effect effect, gf_scene **out, gf_error *error)
{
    char path[BENCH_PATH_BYTES];
    *out = NULL;
    GF_TRY(bench_photo_file(run, effect.width, effect.height, path, error));
    gf_scene_spec spec = {.name = effect.name, .picture_paths = {path}, .options = gf_scene_options_defaults()};
    spec.options.isa = run->isa;
    spec.options.overrides = &effect.setting;
    spec.options.override_count = effect.setting != NULL;
    gf_status status = gf_scene_spec_open(&spec, error);
    if (status == GF_OK)
        status = gf_scene_spec_load(&spec, NULL, out, error);
    gf_scene_spec_close(&spec);
    return status;
}

static gf_status fill(void *context, int round, gf_draw_list *list, gf_error *error)
{
    enum { FRAMES_APART = 23 };
    return gf_scene_draw(context, round * FRAMES_APART % gf_scene_frame_count(context), list, error);
}

bench_frames bench_frames_of(gf_scene *scene)
{
    return (bench_frames){fill, scene, true};
}
