/* The geometry stages for a run of one pass's draws: vertices are projected, and then triangles are clipped, culled
 * and binned by the bands that they touch. */
#ifndef GF_RENDER_RASTER_BATCH_H
#define GF_RENDER_RASTER_BATCH_H

#include "base/pool.h"
#include "render/raster/bins.h"
#include "render/raster/targets.h"

/* Where a draw begins in the batch. One more follows the last, and holds the totals. */
typedef struct gf_batch_start {
    size_t slot, triangle;
} gf_batch_start;

/* Zero is an empty batch. Its memory is kept from one use to the next. */
typedef struct gf_batch {
    gf_view view;
    size_t first_draw, draw_count;
    bool uses_depths, any_shaded, is_one_run;
    gf_draw_state *states; /* one for each draw; and `back_offset` further on, one for the back of a two-sided draw */
    uint32_t back_offset;
    const gf_box *sampled_box; /* if not NULL, there is one draw, and only these of its texels show */
    gf_output *outputs;
    gf_batch_start *starts;
    gf_vertex_slot *slots;
    size_t state_capacity, output_capacity, start_capacity, slot_capacity;
} gf_batch;

/* A draw that uses a little of a big vertex buffer has a vertex projected for each index, and the rest left alone. */
static inline bool gf_is_projected_by_corner(const gf_draw_desc *draw)
{
    return draw->vertex_count > draw->index_count;
}

static inline size_t gf_batch_triangle_count(const gf_batch *batch)
{
    return batch->starts[batch->draw_count].triangle;
}

/* Takes the pass's draws from list->draws[first_draw] on: at least one, and as many as fit. If it `trims`, a draw
 * that has a sampled box is taken by itself. False without memory. */
bool gf_batch_begin(gf_batch *batch, const gf_targets *targets, const gf_pass *pass, size_t first_draw, bool trims);
void gf_batch_project(gf_batch *batch, const gf_kernels *kernels, gf_pool *pool);

/* The last draw that starts at or before both the given slot and the given triangle. */
size_t gf_batch_draw_at(const gf_batch *batch, gf_batch_start place);
void gf_batch_free(gf_batch *batch);

/* Replaces the triangles with the batch's first..end-1. */
void gf_bins_fill(gf_bins *bins, const gf_batch *batch, size_t first, size_t end);

#endif
