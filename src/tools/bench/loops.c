/* Times the vertex loops alone. */
#include "tools/bench/bench.h"

#include "cocos/race/race_effect.h"
#include "tools/bench/workloads.h"
#include "tools/output/terminal.h"
#include "tools/plugin/plugins.h"

#include <stdio.h>

#define REPETITION_SECONDS 0.002 /* long beside a reading of the clock */

enum { MOST_LOOPS = 32 + GF_MAX_PLUGIN_ITEMS, GRID_KINDS = 2 };

static const struct {
    int columns, rows;
} sizes[] = {{15, 10}, {64, 48}, {250, 250}, {1000, 1000}};

typedef struct loop {
    gf_bench_row *row;
    const gf_grid_view *grid;
    gf_effect *effect; /* a built-in one, or NULL */
    gf_effect_params params;
    gf_skin_kernel *skin;
    gf_skin_job job;
    gf_race_effect fixture; /* for a plugin's effect, which may use its stage */
    gf_race_desc race;
} loop;

/* The loops of one size, which take turns. */
typedef struct loop_batch {
    gf_bench *bench;
    gf_isa isa;
    int columns, rows;
    gf_arena arena;
    gf_grid *grids[GRID_KINDS];
    loop loops[MOST_LOOPS];
    size_t count;
} loop_batch;

/* The flips and the splits have grids of a fixed shape, so for them the size is a count of strips at most. */
static size_t vertices_moved(const loop *timed)
{
    if (timed->effect == gf_effect_flip_x3d || timed->effect == gf_effect_flip_y3d)
        return 4;
    if (timed->effect == gf_effect_split_rows || timed->effect == gf_effect_split_cols)
        return 4 * (size_t)(timed->effect == gf_effect_split_rows ? timed->grid->rows : timed->grid->columns);
    return timed->grid->vertex_count;
}

static gf_status shared_grid(loop_batch *loops, gf_grid_kind kind, const gf_grid_view **out, gf_error *error)
{
    if (!loops->grids[kind]) {
        gf_grid_desc desc = gf_grid_defaults();
        desc.kind = kind;
        desc.columns = loops->columns;
        desc.rows = loops->rows;
        GF_TRY(gf_grid_create(&desc, &loops->grids[kind], error));
    }
    *out = gf_grid_get_view(loops->grids[kind]);
    return GF_OK;
}

static gf_status enter_plugin_effect(const loop_batch *loops, const gf_action_type *type, loop *added, gf_error *error)
{
    gf_stage_desc window = gf_stage_defaults();
    gf_image *picture;
    GF_TRY(gf_image_create(window.width, window.height, &picture, error));
    gf_action *effect = gf_action_create(type->name);
    gf_action_set_pair(effect, "grid", loops->columns, loops->rows);
    added->race = (gf_race_desc){.effect = effect, .effect_type = type->user, .picture = picture};
    gf_status status = gf_race_effect_open(&added->fixture, &added->race, error);
    added->grid = added->fixture.grid;
    gf_action_destroy(effect);
    gf_image_destroy(picture);
    return status;
}

/* A NULL type is skinning. */
static gf_status enter(loop_batch *loops, const gf_action_type *type, gf_error *error)
{
    char size[32];
    snprintf(size, sizeof size, "%dx%d", loops->columns, loops->rows);
    if (loops->count == MOST_LOOPS)
        return gf_fail(error, GF_ERROR_LIMIT, "there are more than %d vertex loops", MOST_LOOPS);
    loop *added = &loops->loops[loops->count];
    GF_TRY(gf_bench_open_row(loops->bench, type ? type->name : "skinning", size, &added->row, error));
    if (!added->row)
        return GF_OK;

    loops->count++;
    GF_TRY(shared_grid(loops, type ? type->grid_kind : GF_GRID_MESH, &added->grid, error));
    if (type && type->user) {
        GF_TRY(enter_plugin_effect(loops, type, added, error));
    } else if (type) {
        added->effect = type->effect;
        GF_TRY(gf_effect_workload(&loops->arena, type, added->grid, loops->isa, &added->params, error));
    } else {
        added->skin = gf_skin_kernel_for(loops->isa);
        GF_TRY(gf_skin_workload(&loops->arena, added->grid, &added->job, error));
    }
    added->row->item = "vertex";
    added->row->items = (double)vertices_moved(added);
    return GF_OK;
}

static gf_elapsed run(const loop *timed, size_t calls)
{
    gf_elapsed start = gf_timer_start();
    for (size_t call = 0; call < calls; call++) {
        if (timed->effect)
            timed->effect(timed->grid, &timed->params, gf_workload_time(call));
        else if (timed->race.reference)
            timed->race.reference(
                &(gf_vertex_job){.frame = -1, .t = gf_workload_time(call), .user = timed->race.reference_user});
        else
            timed->skin(&timed->job, timed->grid->current);
    }
    return gf_elapsed_since(start);
}

/* This is the warm-up too. */
static size_t calls_a_repetition(const loop *timed)
{
    size_t calls = 1;
    double seconds;
    while ((seconds = run(timed, calls).cpu) < REPETITION_SECONDS / 8)
        calls *= 4;
    return gf_calls_to_fill(REPETITION_SECONDS, seconds / (double)calls);
}

static gf_status run_batch(loop_batch *loops, gf_progress *progress, gf_error *error)
{
    const gf_action_type *type;
    for (size_t k = 0; (type = gf_known_action_at(k)); k++)
        if (type->family == GF_FAMILY_EFFECT)
            GF_TRY(enter(loops, type, error));
    GF_TRY(enter(loops, NULL, error));

    for (size_t k = 0; k < loops->count; k++)
        loops->loops[k].row->iterations = calls_a_repetition(&loops->loops[k]);
    for (size_t repetition = 0; repetition < loops->bench->repetitions; repetition++) {
        for (const loop *timed = loops->loops; timed < loops->loops + loops->count; timed++)
            gf_bench_record(timed->row, run(timed, timed->row->iterations));
        gf_progress_advance(progress, 1);
    }
    return GF_OK;
}

gf_status gf_bench_loops(gf_bench *bench, gf_isa isa, gf_error *error)
{
    gf_progress progress;
    gf_progress_begin(&progress, "timing", GF_COUNT(sizes) * bench->repetitions);
    gf_status status = GF_OK;
    for (size_t k = 0; k < GF_COUNT(sizes) && status == GF_OK; k++) {
        loop_batch loops = {.bench = bench, .isa = isa, .columns = sizes[k].columns, .rows = sizes[k].rows};
        status = run_batch(&loops, &progress, error);
        for (size_t i = 0; i < loops.count; i++)
            gf_race_effect_free(&loops.loops[i].fixture);
        for (int kind = 0; kind < GRID_KINDS; kind++)
            gf_grid_destroy(loops.grids[kind]);
        gf_arena_free(&loops.arena);
    }
    gf_progress_end(&progress);
    return status;
}
