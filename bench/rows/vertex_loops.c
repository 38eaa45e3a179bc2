/* Our vertex loops against plain ones, on the effect's default grid and on a large one. */
#include "bench.h"
#include "plain_loops.h"
#include "tools/bench/workloads.h"

#include <math.h>
#include <stdio.h>

enum { LARGE_SIDE = 250, VERTICES_A_ROUND = 250000, TARGET = 4 };
static const float agreement = 0.01f; /* in points */

/* One side of a race: an effect, or else skinning. */
typedef struct loop {
    const gf_grid_view *grid;
    gf_effect *effect;
    gf_effect_params params;
    gf_skin_kernel *skin;
    gf_skin_job job;
} loop;

static void run_once(const loop *side, float t)
{
    if (side->effect)
        side->effect(side->grid, &side->params, t);
    else
        side->skin(&side->job, side->grid->current);
}

static gf_status work(void *context, int round, gf_error *error)
{
    (void)error;
    const loop *side = context;
    for (size_t call = 0; call <= VERTICES_A_ROUND / side->grid->vertex_count; call++)
        run_once(side, gf_workload_time((size_t)round + call));
    return GF_OK;
}

/* A ratio means something only if both sides do the same work. */
static gf_status check_agreement(gf_arena *arena, const loop *ours, const loop *plain, gf_error *error)
{
    const gf_grid_view *grid = ours->grid;
    run_once(ours, gf_workload_time(0));
    const gf_vec3 *want = gf_arena_copy(arena, grid->current, grid->vertex_count, sizeof *want);
    if (!want)
        return gf_fail_memory(error);
    memcpy(grid->current, grid->original, grid->vertex_count * sizeof *want);
    run_once(plain, gf_workload_time(0));
    for (size_t k = 0; k < grid->vertex_count; k++) {
        gf_vec3 got = grid->current[k];
        if (!(fabsf(got.x - want[k].x) + fabsf(got.y - want[k].y) + fabsf(got.z - want[k].z) < agreement))
            return gf_fail(error, GF_ERROR_MISMATCH, "the plain loop puts vertex %zu elsewhere", k);
    }
    return GF_OK;
}

static gf_status race_on(bench *run, gf_arena *arena, const gf_grid_view *grid, const gf_action_type *type,
                         gf_effect *plain_effect, gf_error *error)
{
    char name[64];
    snprintf(name, sizeof name, "vertex loop: %s, %dx%d", type ? type->name : "four-weight skinning", grid->columns,
             grid->rows);
    if (!bench_wants(run, name))
        return GF_OK;
    loop ours = {.grid = grid, .effect = type ? type->effect : NULL, .skin = gf_skin_kernel_for(run->isa)};
    GF_TRY(type ? gf_effect_workload(arena, type, grid, run->isa, &ours.params, error)
                : gf_skin_workload(arena, grid, &ours.job, error));
    loop plain = ours;
    plain.effect = plain_effect;
    plain.skin = plain_skin;
    GF_TRY(check_agreement(arena, &ours, &plain, error));
    bench_row row = {name, "plain loop", .ours = {work, &ours, NULL}, .peer = {work, &plain, NULL}, .target = TARGET};
    return bench_race(run, &row, error);
}

/* A NULL type is skinning. */
static gf_status race(bench *run, const gf_action_type *type, gf_effect *plain, int columns, int rows, gf_error *error)
{
    gf_grid_desc desc = gf_grid_defaults();
    desc.columns = columns;
    desc.rows = rows;
    gf_grid *grid;
    GF_TRY(gf_grid_create(&desc, &grid, error));
    gf_arena arena = {0};
    gf_status status = race_on(run, &arena, gf_grid_get_view(grid), type, plain, error);
    gf_arena_free(&arena);
    gf_grid_destroy(grid);
    return status;
}

gf_status bench_rows_vertex_loops(bench *run, gf_error *error)
{
    static const struct {
        const char *name;
        gf_effect *plain;
    } effects[] = {
        {"Waves3D", plain_waves3d}, {"Ripple3D", plain_ripple3d}, {"Liquid", plain_liquid}, {"Twirl", plain_twirl}};
    for (size_t k = 0; k < GF_COUNT(effects); k++) {
        const gf_action_type *type = gf_action_type_find(effects[k].name);
        gf_effect_params usual = gf_effect_default_params(type, (gf_vec2){0, 0});
        GF_TRY(race(run, type, effects[k].plain, usual.columns, usual.rows, error));
        GF_TRY(race(run, type, effects[k].plain, LARGE_SIDE, LARGE_SIDE, error));
    }
    return race(run, NULL, NULL, LARGE_SIDE, LARGE_SIDE, error);
}
