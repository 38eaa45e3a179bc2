/* Lists the blocks that a triangle covers. No loop here branches on a block, since a branch that follows the shape of a
 * triangle is mostly guessed wrong. */
#ifndef GF_RASTER_VECTOR_COVER_H
#define GF_RASTER_VECTOR_COVER_H

#include "raster/vector/hits.h"

/* Called after each row of blocks. So many hits mean big triangles, which share few blocks, so there is no gain in
 * letting the queue outgrow the first-level cache. */
INLINE hit *after_row(workspace *work, hit *end)
{
    work->hit_count = (size_t)(end - work->hits);
    if (work->hit_count < ENOUGH_HITS)
        return end;
    finish_hits(work);
    return work->hits;
}

/* `outside` is negative in the lanes that are not covered. */
INLINE hit *add_hit(hit *end, unsigned block, ints outside, size_t lane)
{
    unsigned mask = negatives(outside) ^ ALL_LANES;
    *end = (hit){(block_number)block, (uint16_t)mask, (uint32_t)lane};
    return end + (mask != 0);
}

INLINE void cover_by_edges(workspace *work, size_t lane)
{
    const triangle_lanes *set = &work->set;
    words row_start[3], across[3], down[3];
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const edge_lanes *edge = &set->edges[i];
        words per_column = (words)splat((int32_t)edge->per_column[lane]),
              per_row = (words)splat((int32_t)edge->per_row[lane]);
        row_start[i] =
            edge->origin[lane] + per_column * (words)(lane_numbers() & 3) + per_row * (words)(lane_numbers() >> 2);
        across[i] = per_column * (unsigned)BLOCK_COLUMNS;
        down[i] = per_row * (unsigned)BLOCK_ROWS;
    }
    int left = set->bounds.left[lane], right = (set->bounds.right[lane] + BLOCK_COLUMNS - 1) & -BLOCK_COLUMNS;
    int top = set->bounds.top[lane] - work->band->top, bottom = set->bounds.bottom[lane] - work->band->top;
    hit *end = work->hits + work->hit_count;
    for (int row = top; row < bottom; row += BLOCK_ROWS) {
        words a = row_start[0], b = row_start[1], c = row_start[2];
        for (unsigned block = block_at(left, row); block < block_at(right, row); block += GF_BAND_ROWS) {
            end = add_hit(end, block, (ints)(a | b | c), lane);
            a += across[0];
            b += across[1];
            c += across[2];
        }
        UNROLLED
        for (int i = 0; i < 3; i++)
            row_start[i] += down[i];
        end = after_row(work, end);
    }
}

/* For any triangle at all. */
static void cover_by_spans(workspace *work, const gf_triangle *triangle, size_t lane)
{
    const gf_band *band = work->band;
    gf_box box = gf_triangle_bounds(triangle, band->scissor);
    gf_span spans[GF_BAND_ROWS] = {{0}};
    gf_triangle_spans(triangle, band->view->rows_run_down, box, spans + (box.top - band->top));
    for (int row = box.top & -BLOCK_ROWS; row < box.bottom; row += BLOCK_ROWS) {
        ints lefts = {0}, lasts = {0};
        gf_span all = {box.right, box.left};
        for (int i = 0; i < LANES; i++) {
            gf_span span = spans[row - band->top + i / BLOCK_COLUMNS];
            lefts[i] = span.left - i % BLOCK_COLUMNS;
            lasts[i] = span.right - 1 - i % BLOCK_COLUMNS;
            if (span.left < span.right)
                all = (gf_span){gf_lesser(all.left, span.left), gf_greater(all.right, span.right)};
        }
        hit *end = work->hits + work->hit_count;
        for (int column = all.left & -BLOCK_COLUMNS; column < all.right; column += BLOCK_COLUMNS)
            end = add_hit(end, block_at(column, row - band->top), (column - lefts) | (lasts - column), lane);
        after_row(work, end);
    }
}

#endif
