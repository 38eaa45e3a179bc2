/* Grid effects against llvmpipe: the grab and the blit, both drawn anew for each frame. */
#include "bgra.h"
#include "cocos/action/types.h"
#include "effect.h"

#include <stdio.h>

static gf_status measure(const bench *run, bench_effect effect, double seconds, bench_result *out, gf_error *error)
{
    gf_scene *scene;
    GF_TRY(bench_effect_load(run, effect, &scene, error));
    gf_status status = bench_against_llvmpipe(run, bench_frames_of(scene), seconds, out, error);
    gf_scene_destroy(scene);
    return status;
}

typedef struct effect_row {
    const char *name;
    double target, narrow_target;
    bench_effect effect;
    bool races_bgra; /* its draws are short, which does not suit a fine grid */
} effect_row;

static gf_status race(bench *run, const effect_row *row, gf_error *error)
{
    gf_scene *scene;
    GF_TRY(bench_effect_load(run, row->effect, &scene, error));
    gf_status status =
        bench_race_llvmpipe(run, row->name, row->target, row->narrow_target, bench_frames_of(scene), error);
    if (status == GF_OK && row->races_bgra)
        status = bench_race_bgra(run, row->name, 2, bench_frames_of(scene), error);
    gf_scene_destroy(scene);
    return status;
}

/* Tries each briefly, and races the one that leads llvmpipe by least. */
static gf_status race_slowest(bench *run, gf_error *error)
{
    bench_effect slowest = {NULL, 1920, 1080, NULL};
    double least = 0;
    for (const gf_action_type *type = gf_effect_types; type->name; type++) {
        bench_result result;
        if (type->family != GF_FAMILY_EFFECT)
            continue;
        GF_TRY(measure(run, (bench_effect){type->name, slowest.width, slowest.height, NULL}, 0, &result, error));
        if (!slowest.name || result.ratio < least) {
            slowest.name = type->name;
            least = result.ratio;
        }
    }
    char name[128];
    snprintf(name, sizeof name, "slowest effect (%s), 1920x1080", slowest.name);
    return race(run, &(effect_row){name, 8, 4, slowest, false}, error);
}

gf_status bench_rows_effects(bench *run, gf_error *error)
{
    static const effect_row rows[] = {
        {"Waves3D, 15x10, 480x320", 15, 12, {"Waves3D", 480, 320, "grid=[15,10]"}, true},
        {"Waves3D, 15x10, 1920x1080", 15, 12, {"Waves3D", 1920, 1080, "grid=[15,10]"}, true},
        {"Waves3D, 250x250, 1920x1080", 12, 9, {"Waves3D", 1920, 1080, "grid=[250,250]"}, false},
    };
    for (size_t i = 0; i < GF_COUNT(rows); i++)
        if (bench_wants(run, rows[i].name))
            GF_TRY(race(run, &rows[i], error));
    return bench_wants(run, "slowest effect") ? race_slowest(run, error) : GF_OK;
}
