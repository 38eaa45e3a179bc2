/* Takes the blocks that triangles cover through the depth test, and queues them with their texcoords. */
#ifndef GF_RENDER_RASTER_VECTOR_TILES_H
#define GF_RENDER_RASTER_VECTOR_TILES_H

#include "render/raster/vector/setup.h"
#include "render/raster/vector/shade.h"

enum {
    MAX_TILES = 64,
    SHORT_QUEUE = 2048 / LANES, /* stays in the first-level cache */
};

/* What one triangle covers of a tile. */
typedef struct tile {
    block_mask masks[TILE_BLOCKS];
    uint32_t filled; /* a bit for each mask that is not 0 */
    int column, row; /* of its first pixel, in the band */
    uint32_t lane;
} tile;

/* Where each block lies in its tile. */
typedef struct tile_layout {
    floats columns[TILE_BLOCKS], rows[TILE_BLOCKS];
    uint32_t quads[TILE_BLOCKS], depths[TILE_BLOCKS];
    size_t stride; /* of the band */
} tile_layout;

/* A thread's scratch memory. */
typedef struct workspace {
    block_queue queue;
    run runs[2];
    triangle_lanes set;
    tile_layout layout;
    gf_band *band;
    bool may_stream;
    const gf_draw_state *state; /* of all the tiles, and all in the queue */
    size_t tile_count;
    tile tiles[MAX_TILES];
    int32_t column_steps[GF_MAX_IMAGE_SIDE + LANES]; /* of an upright sprite */
} workspace;

INLINE uint32_t quad_index(int column, int row_in_band, size_t stride)
{
    return (uint32_t)(((size_t)row_in_band * stride + (size_t)column) / BLOCK_COLUMNS);
}

static void lay_out_tiles(tile_layout *layout, size_t stride)
{
    layout->stride = stride;
    for (int i = 0; i < TILE_BLOCKS; i++) {
        int column = i * BLOCK_COLUMNS % TILE_COLUMNS, row = i * BLOCK_COLUMNS / TILE_COLUMNS * BLOCK_ROWS;
        layout->columns[i] = to_floats(column + (lane_numbers() & 3));
        layout->rows[i] = to_floats(row + (lane_numbers() >> 2));
        layout->quads[i] = quad_index(column, row, stride);
        layout->depths[i] = gf_depth_index(column, row);
    }
}

INLINE plane_lanes in_all_lanes(const plane_lanes *planes, size_t lane)
{
    gf_plane plane = plane_in_lane(planes, lane);
    return (plane_lanes){splat_float(plane.per_column), splat_float(plane.per_row), splat_float(plane.origin)};
}

INLINE floats plane_at(plane_lanes plane, floats columns, floats rows)
{
    return fused(plane.per_row, rows, fused(plane.per_column, columns, plane.origin));
}

/* What a loop over a tile's blocks is compiled for. */
typedef struct queueing {
    bool tests_depth;
    bool extras;     /* the draw may have vertex colours or late tests */
    bool overwrites; /* a fragment hides any that it is drawn over, so those need never be shaded */
    bool shares;     /* blocks may join places that are in the queue already */
    bool affine;
} queueing;

/* Joins the block's newest place, or opens another if they overlap. A branch here would be mispredicted. A new place
 * takes all the lanes, so that those outside the mask lie near the others in the texture. */
INLINE size_t join_place(block_queue *queue, size_t quad, bool overwrites, unsigned *mask, size_t *end)
{
    uint32_t latest = queue->latest[quad], fresh = (uint32_t)*end << PLACE_SHIFT | ALL_LANES;
    uint32_t opens = overwrites ? latest == CLOSED : (*mask & ~latest) != 0;
    latest = (latest ^ ((latest ^ fresh) & -opens)) & ~*mask;
    *mask |= -opens;
    size_t place = latest >> PLACE_SHIFT;
    queue->latest[quad] = latest;
    queue->masks[place] = ~latest & ALL_LANES;
    *end += opens;
    return place;
}

INLINE void put(bool shares, unsigned mask, void *kept, words value)
{
    store(kept, shares ? pick(mask, value, load(kept)) : value);
}

/* Queues those of a tile's blocks that have a bit in `blocks`. Gives the queue's new end. */
INLINE size_t queue_tile(workspace *work, const tile *part, uint32_t blocks, size_t end, queueing how)
{
    const triangle_lanes *set = &work->set;
    const size_t lane = part->lane, first_quad = quad_index(part->column, part->row, work->layout.stride);
    const uint32_t first_depth = gf_depth_index(part->column, part->row);
    const plane_lanes q = in_all_lanes(&set->q, lane), z = in_all_lanes(&set->z, lane);
    const plane_lanes uq = in_all_lanes(&set->uq, lane), vq = in_all_lanes(&set->vq, lane);
    const floats left = to_floats(splat(part->column)), top = to_floats(splat(work->band->top + part->row));
    const depth_test test = depth_test_of(work->band, &work->state->output->fixed);
    const bool shares = how.shares, tests_depth = how.tests_depth;
    const bool shaded = how.extras && work->state->shaded, tests_later = how.extras && work->state->output->tests_late;
    const floats affine_w = 1.0f / q.origin;
    block_queue *queue = &work->queue;

    for (uint64_t filled = blocks; filled; filled &= filled - 1) {
        size_t i = (unsigned)__builtin_ctzll(filled), quad = first_quad + work->layout.quads[i], place = end;
        floats columns = left + work->layout.columns[i], rows = top + work->layout.rows[i];
        unsigned mask = part->masks[i];
        ints depth = {0};
        if (tests_depth)
            depth = round_clamped(plane_at(z, columns, rows) * (float)GF_FARTHEST_DEPTH, 0, GF_FARTHEST_DEPTH);
        if (tests_depth && !tests_later)
            mask = test_depth(&test, first_depth + work->layout.depths[i], depth, mask);
        if (tests_depth && !mask)
            continue;

        if (shares) {
            place = join_place(queue, quad, how.overwrites, &mask, &end);
        } else {
            queue->latest[quad] = CLOSED;
            queue->masks[end++] = mask;
        }
        queue->quads[place] = (uint32_t)quad;
        floats w = how.affine ? affine_w : 1.0f / plane_at(q, columns, rows);
        put(shares, mask, &queue->texcoords[place][0], (words)(plane_at(uq, columns, rows) * w));
        put(shares, mask, &queue->texcoords[place][1], (words)(plane_at(vq, columns, rows) * w));
        for (int c = 0; shaded && c < 4; c++)
            put(shares, mask, &queue->color[place][c],
                (words)(plane_at(in_all_lanes(&set->color[c], lane), columns, rows) * w));
        if (tests_depth && tests_later) {
            put(shares, mask, &queue->depth[place], (words)depth);
            queue->depth_at[place] = first_depth + work->layout.depths[i];
        }
    }
    return end;
}

/* queue_tile, for a big triangle with something in every block, and neither depth nor extras. The inner half of each
 * plane is then the same all down a column. */
INLINE size_t queue_whole_tile(workspace *work, const tile *part, size_t end)
{
    enum { ACROSS = TILE_COLUMNS / BLOCK_COLUMNS };
    const tile_layout *layout = &work->layout;
    const plane_lanes q = in_all_lanes(&work->set.q, part->lane);
    const plane_lanes uq = in_all_lanes(&work->set.uq, part->lane), vq = in_all_lanes(&work->set.vq, part->lane);
    const floats left = to_floats(splat(part->column)), top = to_floats(splat(work->band->top + part->row));
    const uint32_t first_quad = quad_index(part->column, part->row, layout->stride);
    block_queue *queue = &work->queue;
    for (size_t column = 0; column < ACROSS; column++) {
        floats columns = left + layout->columns[column];
        UNROLLED
        for (size_t i = 0; i < TILE_BLOCKS; i += ACROSS) {
            floats rows = top + layout->rows[i], w = 1.0f / plane_at(q, columns, rows);
            queue->texcoords[end + column + i][0] = plane_at(uq, columns, rows) * w;
            queue->texcoords[end + column + i][1] = plane_at(vq, columns, rows) * w;
        }
    }
    for (size_t i = 0; i < TILE_BLOCKS; i += LANES) {
        store(queue->masks + end + i, load_masks(part->masks + i));
        store(queue->quads + end + i, load(layout->quads + i) + first_quad);
    }
    for (size_t i = 0; i < TILE_BLOCKS; i += ACROSS)
        memset(&queue->latest[first_quad + layout->quads[i]], CLOSED, ACROSS * sizeof *queue->latest);
    return end + TILE_BLOCKS;
}

INLINE void queue_tiles_as(workspace *work, const queueing how)
{
    queueing shared = how, affine = how;
    shared.shares = affine.affine = true;
    size_t end = work->queue.end;
    for (const tile *part = work->tiles, *last = part + work->tile_count; part < last; part++) {
        bool big = work->set.big >> part->lane & 1;
        if (end > (big ? SHORT_QUEUE : QUEUE_LENGTH - TILE_BLOCKS)) {
            work->queue.end = end;
            shade_queue(work->band, work->state, &work->queue, work->runs);
            end = 0;
        }
        if (how.extras || !(work->set.medium >> part->lane & 1)) {
            end = queue_tile(work, part, part->filled, end, shared);
        } else if (big && !how.tests_depth && part->filled == UINT32_MAX) {
            end = queue_whole_tile(work, part, end);
        } else if (big && !how.tests_depth && work->set.affine >> part->lane & 1) {
            end = queue_tile(work, part, part->filled, end, affine);
        } else {
            /* A big triangle does not look for places to share, as it would find few. */
            uint32_t partial = big ? 0 : part->filled & ~full_blocks(part->masks);
            end = queue_tile(work, part, part->filled ^ partial, end, how);
            end = queue_tile(work, part, partial, end, shared);
        }
    }
    work->queue.end = end;
    work->tile_count = 0;
}

static void queue_tiles(workspace *work)
{
    const gf_draw_state *state = work->state;
    if (state->shaded || state->output->tests_late)
        queue_tiles_as(work, (queueing){.tests_depth = state->output->uses_depths, .extras = true});
    else if (state->output->uses_depths && state->output->blend_kind == GF_KIND_REPLACE)
        queue_tiles_as(work, (queueing){.tests_depth = true, .overwrites = true});
    else if (state->output->uses_depths)
        queue_tiles_as(work, (queueing){.tests_depth = true});
    else
        queue_tiles_as(work, (queueing){0});
}

/* Brings the band's pixels up to date. */
INLINE void finish_tiles(workspace *work)
{
    if (work->tile_count > 0)
        queue_tiles(work);
    if (work->queue.end > 0)
        shade_queue(work->band, work->state, &work->queue, work->runs);
}

#endif
