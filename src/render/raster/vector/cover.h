/* Finds what a triangle covers, a tile at a time: each lane is one row of the tile, and each of its bits one pixel.
 * Nothing here branches on the triangle's shape, since such a branch is mostly mispredicted. */
#ifndef GF_RENDER_RASTER_VECTOR_COVER_H
#define GF_RENDER_RASTER_VECTOR_COVER_H

#include "render/raster/vector/tiles.h"

INLINE void add_tile(workspace *work, size_t lane, int column, int row, words covered)
{
    tile *part = &work->tiles[work->tile_count];
    uint64_t in_band = ~(~(uint64_t)0 << gf_min_int(GF_BAND_ROWS - row, TILE_ROWS) * (TILE_BLOCKS / TILE_ROWS));
    part->filled = split_tile(covered, part->masks) & (uint32_t)in_band;
    part->column = column;
    part->row = row;
    part->lane = (uint32_t)lane;
    work->tile_count += part->filled != 0;
    if (work->tile_count == MAX_TILES)
        queue_tiles(work);
}

/* The pixels on the inner side of one edge, in the tile that is so far from the start of the bounds. */
INLINE words inside_edge(const edge_lanes *edge, size_t lane, uint32_t across, words down)
{
    words at_left = edge->origin[lane] + edge->per_column[lane] * across + edge->per_row[lane] * down;
    floats crossing =
        fused(to_floats((ints)at_left), splat_float(edge->to_columns[lane]), splat_float(edge->bias[lane]));
    return bits_from(round_clamped(crossing, 0, TILE_COLUMNS)) ^ (words)splat(edge->faces_left[lane]);
}

INLINE void cover_tile(workspace *work, size_t lane, int across, int down)
{
    const triangle_lanes *set = &work->set;
    words rows = (words)(lane_numbers() + down), covered = ~(words){0};
    UNROLLED
    for (int i = 0; i < 3; i++)
        covered &= inside_edge(&set->edges[i], lane, (uint32_t)across, rows);
    add_tile(work, lane, set->bounds.left[lane] + across, set->bounds.top[lane] - work->band->top + down, covered);
}

APART void cover_by_edges(workspace *work, size_t lane)
{
    const box_lanes *bounds = &work->set.bounds;
    int width = bounds->right[lane] - bounds->left[lane], height = bounds->bottom[lane] - bounds->top[lane];
    for (int down = 0; down < height; down += TILE_ROWS)
        for (int across = 0; across < width; across += TILE_COLUMNS)
            cover_tile(work, lane, across, down);
}

INLINE words columns_from(ints first)
{
    return bits_from(min_lanes(max_lanes(first, splat(0)), splat(TILE_COLUMNS)));
}

/* The fallback, which is right for any triangle. */
static void cover_by_spans(workspace *work, const gf_triangle *triangle, size_t lane)
{
    const gf_band *band = work->band;
    gf_box box = gf_triangle_bounds(triangle, band->scissor);
    gf_span spans[GF_BAND_ROWS] = {{0}};
    gf_triangle_spans(triangle, band->rows_run_down, box, spans + (box.top - band->top));
    for (int row = 0; row < GF_BAND_ROWS; row += TILE_ROWS) {
        ints lefts = {0}, rights = {0};
        for (int i = 0; i < TILE_ROWS; i++) {
            lefts[i] = spans[row + i].left;
            rights[i] = spans[row + i].right;
        }
        gf_span all = gf_span_around(spans + row, TILE_ROWS);
        for (int column = all.left & -BLOCK_COLUMNS; column < all.right; column += TILE_COLUMNS)
            add_tile(work, lane, column, row, columns_from(lefts - column) & ~columns_from(rights - column));
    }
}

#endif
