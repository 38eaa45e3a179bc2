/* The planes, edges and bounds of triangles in one band, a triangle to each lane. */
#ifndef GF_RENDER_RASTER_VECTOR_SETUP_H
#define GF_RENDER_RASTER_VECTOR_SETUP_H

/* Of a triangle's bounds, in pixels. */
enum {
    MAX_HEIGHT = 500,
    MAX_WIDTH = 8000, /* so that an edge's values, to a tile beyond the bounds, fit 32 bits */
    BIG_AREA = 2000,
    MEDIUM_AREA = 300,
    WIDE = 24,
};

typedef struct plane_lanes {
    floats per_column, per_row, origin;
} plane_lanes;

typedef struct edge_lanes {
    words per_column, per_row, origin; /* as in triangle.c, but in 32 bits, and from the first pixel of the bounds */
    floats to_columns, bias;           /* take its value at a pixel to the columns from there to the crossing */
    ints faces_left;                   /* the inside is left of the crossing */
} edge_lanes;

typedef struct box_lanes {
    ints left, top, right, bottom;
} box_lanes;

typedef struct triangle_lanes {
    plane_lanes z, q, uq, vq, color[4];
    edge_lanes edges[3];
    box_lanes bounds;             /* begins at the corner of a block */
    unsigned needs_span_fallback; /* its edges overflow 32 bits, or it reaches past the scissor */
    unsigned medium;              /* or larger: it fills many blocks by itself */
    unsigned big;                 /* it has few blocks to share with its neighbours */
    unsigned small;               /* one tile holds it, and it is not level and needs no fallback */
    unsigned affine;              /* q is the same all over it */
    unsigned level;               /* wide, and without perspective, so it may be drawn by rows */
    unsigned upright;             /* level, and u hardly changes down a column, nor v along a row */
} triangle_lanes;

typedef struct corner_lanes {
    floats x, y, z, q, uq, vq;
    ints snapped_x, snapped_y;
} corner_lanes;

typedef struct gradient_lanes {
    floats x01, y01, x20, y20, x0, y0;
} gradient_lanes;

INLINE corner_lanes load_corners(const gf_triangle *const triangles[LANES], int corner)
{
    const void *vertices[LANES];
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        vertices[lane] = triangles[lane]->corners[corner];
    words head[4], tail[4];
    load_fields(vertices, offsetof(gf_vertex, x), head);
    load_fields(vertices, offsetof(gf_vertex, uq), tail);
    return (corner_lanes){(floats)head[0], (floats)head[1], (floats)head[2], (floats)head[3],
                          (floats)tail[0], (floats)tail[1], (ints)tail[2],   (ints)tail[3]};
}

INLINE gradient_lanes gradients_of(const corner_lanes *a, const corner_lanes *b, const corner_lanes *c)
{
    floats x01 = a->x - b->x, y01 = a->y - b->y, x20 = c->x - a->x, y20 = c->y - a->y;
    floats r = 1.0f / (x01 * y20 - y01 * x20);
    return (gradient_lanes){x01 * r, y01 * r, x20 * r, y20 * r, a->x - 0.5f, a->y - 0.5f};
}

INLINE plane_lanes planes_through(const gradient_lanes *g, floats a0, floats a1, floats a2)
{
    floats a01 = a0 - a1, a20 = a2 - a0;
    floats per_column = a01 * g->y20 - a20 * g->y01, per_row = a20 * g->x01 - a01 * g->x20;
    return (plane_lanes){per_column, per_row, a0 - (per_column * g->x0 + per_row * g->y0)};
}

static void set_up_colors(const gf_band *band, const gf_triangle *const triangles[LANES], const gradient_lanes *g,
                          triangle_lanes *out)
{
    words colors_q[3][4];
    for (int corner = 0; corner < 3; corner++) {
        const void *last_slots[LANES];
        for (int lane = 0; lane < LANES; lane++)
            last_slots[lane] = triangles[lane]->corners[corner] + band->states[triangles[lane]->state].shaded;
        load_fields(last_slots, 0, colors_q[corner]);
    }
    for (int i = 0; i < 4; i++)
        out->color[i] = planes_through(g, (floats)colors_q[0][i], (floats)colors_q[1][i], (floats)colors_q[2][i]);
}

INLINE edge_lanes edges_between(const corner_lanes *from, const corner_lanes *to, bool rows_run_down,
                                const box_lanes *bounds)
{
    ints per_column = to->snapped_y - from->snapped_y, per_row = from->snapped_x - to->snapped_x;
    ints downward = rows_run_down ? per_row : -per_row;
    ints owns_ties = (per_column > 0) | ((per_column == 0) & (downward < 0));
    /* Whole pixels and subpixels are multiplied apart, which is what keeps both within 32 bits. */
    words subpixels =
        (words)per_column * (words)(from->snapped_x & 255) + (words)per_row * (words)(from->snapped_y & 255);
    words pixels = (words)per_column * (words)(bounds->left - (from->snapped_x >> 8)) +
                   (words)per_row * (words)(bounds->top - (from->snapped_y >> 8));
    words origin = pixels + (words)((ints)((words)~owns_ties - subpixels) >> 8);
    /* The value plus a half is zero no nearer to a pixel's centre than 1 / (2 * per_column). Within a tile, floats err
     * by less than that if the edge is under MAX_HEIGHT, so they round to the exact column. A level edge takes a tiny
     * slope, which puts the crossing outside the tile. */
    floats to_columns =
        -1.0f / (floats)choose(per_column == 0, (ints)splat_float(0x1p-7f), (ints)to_floats(per_column));
    return (edge_lanes){(words)per_column, (words)per_row,           origin,
                        to_columns,        to_columns * 0.5f + 0.5f, per_column < 0};
}

/* Shrinks the bounds to where the edges cross this band, rounding outward. */
INLINE void tighten(triangle_lanes *set)
{
    box_lanes *bounds = &set->bounds;
    ints first = {0}, width = bounds->right - bounds->left, end = width;
    UNROLLED
    for (int i = 0; i < 3; i++) {
        const edge_lanes *edge = &set->edges[i];
        words rise = edge->per_row * (words)(bounds->bottom - 1 - bounds->top);
        ints best = (ints)(edge->origin + (words)max_lanes((ints)rise, splat(0))), slope = (ints)edge->per_column;
        ints crossing = round_clamped(to_floats(best) * edge->to_columns, 0, GF_SUBPIXEL_MAX);
        first = max_lanes(first, crossing & (slope > 0));
        end = choose(slope < 0, min_lanes(end, crossing + 1), end);
    }
    first = min_lanes(first, width) & -BLOCK_COLUMNS;
    UNROLLED
    for (int i = 0; i < 3; i++)
        set->edges[i].origin += set->edges[i].per_column * (words)first;
    bounds->right = bounds->left + end;
    bounds->left += first;
}

/* False too if the texcoord might be NaN anywhere. */
INLINE ints hardly_leans(floats lean, floats slope, floats origin, floats q)
{
    const floats reach = magnitude(slope) + magnitude(origin);
    return (magnitude(lean) <= q * 0x1p-20f) & (reach < 0x1p40f) & (q > 0x1p-40f) & (q < 0x1p40f);
}

INLINE void set_up_coverage(const gf_band *band, const corner_lanes *a, const corner_lanes *b, const corner_lanes *c,
                            triangle_lanes *out)
{
    ints left = (min_lanes(a->snapped_x, min_lanes(b->snapped_x, c->snapped_x)) + 255) >> 8;
    ints top = (min_lanes(a->snapped_y, min_lanes(b->snapped_y, c->snapped_y)) + 255) >> 8;
    ints right = (max_lanes(a->snapped_x, max_lanes(b->snapped_x, c->snapped_x)) >> 8) + 1;
    ints bottom = (max_lanes(a->snapped_y, max_lanes(b->snapped_y, c->snapped_y)) >> 8) + 1;
    gf_box scissor = band->whole_scissor;
    ints width = right - left, height = bottom - top;
    ints room = (left - scissor.left) | (top - scissor.top) | (scissor.right - right) | (scissor.bottom - bottom);
    out->needs_span_fallback = negatives(room | (MAX_WIDTH - width) | (MAX_HEIGHT - height));
    out->big = negatives(to_floats(width) * to_floats(height) > (float)BIG_AREA);
    out->medium = negatives(to_floats(width) * to_floats(height) > (float)MEDIUM_AREA);
    const ints is_affine = (out->q.per_column == 0.0f) & (out->q.per_row == 0.0f);
    out->affine = negatives(is_affine);
    out->upright = negatives(is_affine & (width >= GF_NARROWEST_SPRITE));
    if (out->upright)
        out->upright &= negatives(hardly_leans(out->uq.per_row, out->uq.per_column, out->uq.origin, out->q.origin) &
                                  hardly_leans(out->vq.per_column, out->vq.per_row, out->vq.origin, out->q.origin));
    out->level = negatives(is_affine & (width >= WIDE)) | out->upright;

    out->bounds = (box_lanes){left & -BLOCK_COLUMNS, max_lanes(top, splat(band->top)) & -BLOCK_ROWS, right,
                              min_lanes(bottom, splat(band->scissor.bottom))};
    out->edges[0] = edges_between(a, b, band->rows_run_down, &out->bounds);
    out->edges[1] = edges_between(b, c, band->rows_run_down, &out->bounds);
    out->edges[2] = edges_between(c, a, band->rows_run_down, &out->bounds);
    if (negatives(TILE_COLUMNS - width))
        tighten(out);
    ints spare =
        (TILE_COLUMNS + out->bounds.left - out->bounds.right) | (TILE_ROWS + out->bounds.top - out->bounds.bottom);
    out->small = ALL_LANES & ~(negatives(spare) | out->needs_span_fallback | out->level);
}

static void set_up(const gf_band *band, const gf_triangle *const triangles[LANES], triangle_lanes *out)
{
    corner_lanes a = load_corners(triangles, 0), b = load_corners(triangles, 1), c = load_corners(triangles, 2);
    gradient_lanes g = gradients_of(&a, &b, &c);
    if (band->depths)
        out->z = planes_through(&g, a.z, b.z, c.z);
    out->q = planes_through(&g, a.q, b.q, c.q);
    out->uq = planes_through(&g, a.uq, b.uq, c.uq);
    out->vq = planes_through(&g, a.vq, b.vq, c.vq);
    if (band->any_shaded)
        set_up_colors(band, triangles, &g, out);
    set_up_coverage(band, &a, &b, &c, out);
}

INLINE gf_plane plane_in_lane(const plane_lanes *planes, size_t lane)
{
    return (gf_plane){planes->per_column[lane], planes->per_row[lane], planes->origin[lane]};
}

#endif
