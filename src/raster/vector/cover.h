/* Finds the blocks that triangles cover, and then queues each with its texcoords. Neither loop branches on a block,
 * since a branch that follows the shape of a triangle is mostly guessed wrong. */
#ifndef GF_RASTER_VECTOR_COVER_H
#define GF_RASTER_VECTOR_COVER_H

#include "raster/vector/queue.h"
#include "raster/vector/setup.h"

enum { ENOUGH_HITS = 2048 / LANES, LONGEST_ROW = GF_MAX_IMAGE_SIDE / BLOCK_COLUMNS + 1 };

/* A block that a triangle covers some of. */
typedef struct hit {
    uint32_t corner; /* row << 16 | column */
    uint16_t mask, lane;
} hit;

/* A thread's scratch memory. */
typedef struct workspace {
    block_queue queue;
    triangle_lanes set;
    const gf_band *band;
    const gf_paint *paint; /* of all the hits, and all in the queue */
    size_t hit_count;
    hit hits[ENOUGH_HITS + LONGEST_ROW];
} workspace;

INLINE floats plane_at(const plane_lanes *planes, size_t lane, floats columns, floats rows)
{
    gf_plane plane = plane_in_lane(planes, lane);
    return fused(splat_float(plane.per_row), rows,
                 fused(splat_float(plane.per_column), columns, splat_float(plane.origin)));
}

INLINE void keep_unless(unsigned taken, void *kept, words value)
{
    store(kept, pick(taken, load(kept), value));
}

/* With `extras`, the paint may be shaded or have an alpha cutoff. The queue has room for them all. */
INLINE void queue_hits(workspace *work, const hit *hits, size_t count, bool tests_depth, bool extras)
{
    const gf_paint paint = *work->paint;
    const triangle_lanes *set = &work->set;
    block_queue *queue = &work->queue;
    const ints in_block = (lane_numbers() >> 2) << 16 | (lane_numbers() & 3);
    const size_t stride = work->band->stride, top = (size_t)work->band->top;
    const bool tests_later = extras && paint.draw->alpha_cutoff;
    uint32_t *const depths = work->band->depths;
    size_t end = queue->end;

    for (const hit *next = hits; next < hits + count; next++) {
        ints pixels = splat((int32_t)next->corner) + in_block, depth = {0};
        floats columns = to_floats(pixels & 0xffff), rows = to_floats(pixels >> 16);
        size_t lane = next->lane, column = next->corner & 0xffff, row_at = ((next->corner >> 16) - top) * stride;
        size_t pixel_at = row_at + column, depth_at = row_at + column * BLOCK_ROWS;
        unsigned mask = next->mask;
        if (tests_depth)
            depth =
                round_within(plane_at(&set->z, lane, columns, rows) * (float)GF_FARTHEST_DEPTH, 0, GF_FARTHEST_DEPTH);
        if (tests_depth && !tests_later)
            mask = test_depth(&paint, depths + depth_at, depth, mask);

        size_t place = queue->latest[pixel_at / BLOCK_COLUMNS];
        size_t overlaps = (queue->masks[place] & mask) != 0;
        unsigned taken = queue->masks[place] & (unsigned)(overlaps - 1);
        place += (end - place) & -overlaps;
        end += overlaps;
        queue->latest[pixel_at / BLOCK_COLUMNS] = (uint16_t)place;
        queue->masks[place] = taken | mask;
        queue->pixel_at[place] = (uint32_t)pixel_at;

        floats w = 1.0f / plane_at(&set->q, lane, columns, rows);
        keep_unless(taken, &queue->u[place], (words)(plane_at(&set->uq, lane, columns, rows) * w));
        keep_unless(taken, &queue->v[place], (words)(plane_at(&set->vq, lane, columns, rows) * w));
        for (int i = 0; extras && paint.shaded && i < 4; i++)
            keep_unless(taken, &queue->color[place][i], (words)(plane_at(&set->color[i], lane, columns, rows) * w));
        if (tests_depth && tests_later) {
            keep_unless(taken, &queue->depth[place], (words)depth);
            queue->depth_at[place] = (uint32_t)depth_at;
        }
    }
    queue->end = end;
}

static void queue_all_hits(workspace *work)
{
    const gf_paint *paint = work->paint;
    for (size_t done = 0, count; done < work->hit_count; done += count) {
        if (work->queue.end == QUEUE_LENGTH)
            shade_queue(work->band, paint, &work->queue);
        count = gf_lesser_size(work->hit_count - done, QUEUE_LENGTH - work->queue.end);
        if (paint->shaded || paint->draw->alpha_cutoff)
            queue_hits(work, work->hits + done, count, paint->tests_depth, true);
        else if (paint->tests_depth)
            queue_hits(work, work->hits + done, count, true, false);
        else
            queue_hits(work, work->hits + done, count, false, false);
    }
    work->hit_count = 0;
}

/* Brings the band's pixels up to date. */
static void finish_hits(workspace *work)
{
    queue_all_hits(work);
    shade_queue(work->band, work->paint, &work->queue);
}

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

INLINE hit *add_hit(hit *end, uint32_t corner, unsigned mask, size_t lane)
{
    *end = (hit){corner, (uint16_t)mask, (uint16_t)lane};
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
    int left = set->bounds.left[lane], right = set->bounds.right[lane], bottom = set->bounds.bottom[lane];
    hit *end = work->hits + work->hit_count;
    for (int row = set->bounds.top[lane]; row < bottom; row += BLOCK_ROWS) {
        words a = row_start[0], b = row_start[1], c = row_start[2];
        for (int corner = row << 16 | left, stop = row << 16 | right; corner < stop; corner += BLOCK_COLUMNS) {
            end = add_hit(end, (uint32_t)corner, negatives((ints)(a | b | c)) ^ ALL_LANES, lane);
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
            end = add_hit(end, (uint32_t)(row << 16 | column),
                          negatives((column - lefts) | (lasts - column)) ^ ALL_LANES, lane);
        after_row(work, end);
    }
}

#endif
