/* One triangle on the target: which pixels it covers, and how its attributes vary over them. */
#ifndef GF_RENDER_RASTER_TRIANGLE_H
#define GF_RENDER_RASTER_TRIANGLE_H

#include "render/raster/vertex.h"

/* Its corners are in the order that makes gf_snapped_area positive. */
typedef struct gf_triangle {
    const gf_vertex_slot *corners[3];
    uint32_t state;  /* among those being drawn */
    uint32_t number; /* within its draw */
} gf_triangle;

typedef struct gf_plane {
    float per_column, per_row, origin;
} gf_plane;

typedef struct gf_planes {
    gf_plane z, q, uq, vq;
    gf_plane color[4]; /* times q; only in a shaded draw */
} gf_planes;

/* Columns left..right-1 of one row. An empty one has right <= left. */
typedef struct gf_span {
    int left, right;
} gf_span;

/* Twice the area, in square subpixels; positive if the corners go anticlockwise where rows run down. */
static inline int64_t gf_snapped_area(const gf_vertex *a, const gf_vertex *b, const gf_vertex *c)
{
    return (int64_t)(a->snapped_x - b->snapped_x) * (c->snapped_y - a->snapped_y) -
           (int64_t)(a->snapped_y - b->snapped_y) * (c->snapped_x - a->snapped_x);
}

/* The corners' bounding box, in subpixels. All four of its sides have a corner on them. */
static inline gf_box gf_snapped_bounds(const gf_triangle *triangle)
{
    const gf_vertex *a = &triangle->corners[0]->vertex, *b = &triangle->corners[1]->vertex;
    const gf_vertex *c = &triangle->corners[2]->vertex;
    return (gf_box){gf_min_int(a->snapped_x, gf_min_int(b->snapped_x, c->snapped_x)),
                    gf_min_int(a->snapped_y, gf_min_int(b->snapped_y, c->snapped_y)),
                    gf_max_int(a->snapped_x, gf_max_int(b->snapped_x, c->snapped_x)),
                    gf_max_int(a->snapped_y, gf_max_int(b->snapped_y, c->snapped_y))};
}

/* The pixels of `within` whose centres are in the corners' bounding box. */
static inline gf_box gf_triangle_bounds(const gf_triangle *triangle, gf_box within)
{
    const gf_box all = gf_snapped_bounds(triangle);
    return gf_box_within(
        (gf_box){(all.left + 255) >> 8, (all.top + 255) >> 8, (all.right >> 8) + 1, (all.bottom >> 8) + 1}, within);
}

/* What all of a triangle's planes share. It comes from the places before snapping. */
typedef struct gf_gradients {
    float x01, y01, x20, y20; /* the two sides at corner 0, over the area */
    float x0, y0;             /* corner 0, from the centre of pixel (0, 0) */
} gf_gradients;

static inline gf_gradients gf_gradients_of(const gf_vertex *a, const gf_vertex *b, const gf_vertex *c)
{
    float x01 = a->x - b->x, y01 = a->y - b->y, x20 = c->x - a->x, y20 = c->y - a->y;
    float r = 1 / (x01 * y20 - y01 * x20);
    return (gf_gradients){x01 * r, y01 * r, x20 * r, y20 * r, a->x - 0.5f, a->y - 0.5f};
}

static inline gf_plane gf_plane_through(const gf_gradients *g, float a0, float a1, float a2)
{
    float a01 = a0 - a1, a20 = a2 - a0;
    float per_column = a01 * g->y20 - a20 * g->y01, per_row = a20 * g->x01 - a01 * g->x20;
    return (gf_plane){per_column, per_row, a0 - (per_column * g->x0 + per_row * g->y0)};
}

static inline float gf_plane_at(gf_plane plane, int column, int row)
{
    return fmaf(plane.per_row, (float)row, fmaf(plane.per_column, (float)column, plane.origin));
}

gf_planes gf_triangle_planes(const gf_triangle *triangle, bool shaded);

/* A pixel is inside if per_column * column + per_row * row + origin >= 0, in exact integers. */
typedef struct gf_edge {
    int64_t per_column, per_row, origin;
} gf_edge;

static inline gf_edge gf_edge_between(const gf_vertex *from, const gf_vertex *to, bool rows_run_down)
{
    int64_t per_column = to->snapped_y - from->snapped_y, per_row = from->snapped_x - to->snapped_x;
    bool is_bottom = (per_column == 0) & ((per_row < 0) == rows_run_down);
    bool owns_ties = (per_column > 0) | is_bottom;
    return (gf_edge){per_column, per_row,
                     (-per_column * from->snapped_x - per_row * from->snapped_y - !owns_ties) >> 8};
}

/* Fills a span for each row of `within`, kept to its columns. A centre on a left or a bottom edge is covered. */
void gf_triangle_spans(const gf_triangle *triangle, bool rows_run_down, gf_box within, gf_span *spans);

/* The columns from the leftmost of the spans to the rightmost; empty if they all are. */
static inline gf_span gf_span_around(const gf_span *spans, int count)
{
    gf_span all = {INT32_MAX, 0};
    for (int i = 0; i < count; i++)
        if (spans[i].left < spans[i].right)
            all = (gf_span){gf_min_int(all.left, spans[i].left), gf_max_int(all.right, spans[i].right)};
    return all;
}

/* Whether the triangles cover an upright rectangle, once and no more. If so, *out is its part of `within`. */
bool gf_make_rectangle(const gf_triangle *const *triangles, size_t count, bool rows_run_down, gf_box within,
                       gf_box *out);

#endif
