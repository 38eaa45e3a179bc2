/* A run of one pass's draws, with their vertices projected. */
#ifndef GF_RASTER_BATCH_H
#define GF_RASTER_BATCH_H

#include "base/pool.h"
#include "raster/kernels.h"
#include "raster/targets.h"

/* Where a draw begins in the batch. One more follows the last, and holds the totals. */
typedef struct gf_batch_start {
    size_t slot, triangle;
} gf_batch_start;

/* Zero is an empty batch. Its memory is kept from one use to the next. */
typedef struct gf_batch {
    gf_view view;
    size_t first_draw, draw_count;
    bool tests_depth, any_shaded;
    gf_paint *paints;
    gf_batch_start *starts;
    gf_vertex_slot *slots;
    size_t paint_capacity, start_capacity, slot_capacity;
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

/* Takes the pass's draws from list->draws[first_draw] on: at least one, and as many as fit. False without memory. */
bool gf_batch_begin(gf_batch *batch, const gf_targets *targets, const gf_pass *pass, size_t first_draw);
void gf_batch_project(gf_batch *batch, const gf_kernels *kernels, gf_pool *pool);

/* The last draw whose start is not past `place` in either respect. */
size_t gf_batch_draw_at(const gf_batch *batch, gf_batch_start place);
void gf_batch_free(gf_batch *batch);

#endif
