/* Takes the blocks that triangles cover through the depth test, and queues them with their texcoords. */
#ifndef GF_RASTER_VECTOR_HITS_H
#define GF_RASTER_VECTOR_HITS_H

#include "raster/vector/setup.h"
#include "raster/vector/shade.h"

enum { ENOUGH_HITS = 2048 / LANES, LONGEST_ROW = GF_MAX_IMAGE_SIDE / BLOCK_COLUMNS + 1 };

/* A block that a triangle covers some of. */
typedef struct hit {
    block_number block;
    uint16_t mask;
    uint32_t lane;
} hit;

/* A thread's scratch memory. */
typedef struct workspace {
    block_queue queue;
    run runs[2];
    triangle_lanes set;
    float rows[GF_BAND_ROWS][BLOCK_COLUMNS]; /* the number of each of the band's rows, in every column */
    float columns[GF_MAX_IMAGE_SIDE];        /* 0, 1, 2 and so on, up to known_columns */
    size_t known_columns;
    const gf_band *band;
    const gf_paint *paint; /* of all the hits, and all in the queue */
    size_t hit_count;
    hit hits[ENOUGH_HITS + LONGEST_ROW];
} workspace;

static void begin_band(workspace *work, const gf_band *band, const gf_paint *paint)
{
    work->band = band;
    work->paint = paint;
    work->queue.masks[CLOSED] = ALL_LANES;
    work->queue.end = FIRST_PLACE;
    for (int row = 0; row < GF_BAND_ROWS; row += BLOCK_ROWS)
        store(work->rows[row], (words)to_floats(band->top + row + (lane_numbers() >> 2)));
    for (; work->known_columns < gf_lesser_size(band->stride, GF_MAX_IMAGE_SIDE); work->known_columns++)
        work->columns[work->known_columns] = (float)work->known_columns;
}

INLINE floats plane_at(const plane_lanes *planes, size_t lane, floats columns, floats rows)
{
    gf_plane plane = plane_in_lane(planes, lane);
    return fused(splat_float(plane.per_row), rows, fused(splat_float(plane.per_column), columns, splat_float(plane.origin)));
}

/* Joins the block's newest place, or opens another if they overlap, and gives the lanes that were taken already. */
INLINE unsigned find_place(block_queue *queue, size_t block, unsigned mask, size_t *end, size_t *place)
{
    size_t latest = queue->latest[block], overlaps = (queue->masks[latest] & mask) != 0;
    unsigned taken = queue->masks[latest] & (unsigned)(overlaps - 1);
    *place = latest + ((*end - latest) & -overlaps);
    *end += overlaps;
    queue->latest[block] = (uint16_t)*place;
    queue->masks[*place] = taken | mask;
    queue->blocks[*place] = (block_number)block;
    return taken;
}

INLINE void keep_unless(unsigned taken, void *kept, words value)
{
    store(kept, pick(taken, load(kept), value));
}

/* With `extras`, the paint may be shaded or have an alpha cutoff. The queue has room for them all. */
INLINE void queue_hits(workspace *work, const hit *hits, size_t count, bool tests_depth, bool extras)
{
    const triangle_lanes *set = &work->set;
    const depth_test test = depth_test_of(work->band, work->paint);
    const bool shaded = extras && work->paint->shaded, tests_later = extras && work->paint->draw->alpha_cutoff;
    block_queue *queue = &work->queue;
    size_t end = queue->end, place;

    for (const hit *next = hits; next < hits + count; next++) {
        size_t lane = next->lane, block = next->block;
        floats columns = (floats)repeat_quad(&work->columns[column_of(block)]), rows = (floats)load(work->rows[row_of(block)]);
        ints depth = {0};
        unsigned mask = next->mask;
        if (tests_depth)
            depth = round_within(plane_at(&set->z, lane, columns, rows) * (float)GF_FARTHEST_DEPTH, 0, GF_FARTHEST_DEPTH);
        if (tests_depth && !tests_later)
            mask = test_depth(&test, block, depth, mask);
        floats w = 1.0f / plane_at(&set->q, lane, columns, rows);
        floats u = plane_at(&set->uq, lane, columns, rows) * w, v = plane_at(&set->vq, lane, columns, rows) * w;

        unsigned taken = find_place(queue, block, mask, &end, &place);
        keep_unless(taken, &queue->u[place], (words)u);
        keep_unless(taken, &queue->v[place], (words)v);
        for (int i = 0; shaded && i < 4; i++)
            keep_unless(taken, &queue->color[place][i], (words)(plane_at(&set->color[i], lane, columns, rows) * w));
        if (tests_depth && tests_later)
            keep_unless(taken, &queue->depth[place], (words)depth);
    }
    queue->end = end;
}

static void queue_all_hits(workspace *work)
{
    const gf_paint *paint = work->paint;
    for (size_t done = 0, count; done < work->hit_count; done += count) {
        if (work->queue.end == QUEUE_LENGTH)
            shade_queue(work->band, paint, &work->queue, work->runs);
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
    shade_queue(work->band, work->paint, &work->queue, work->runs);
}

#endif
