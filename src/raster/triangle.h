/* One triangle on the target: which pixels it covers, and how its attributes vary over them. */
#ifndef GF_RASTER_TRIANGLE_H
#define GF_RASTER_TRIANGLE_H

#include "raster/vertex.h"

/* Its corners are in the order that makes gf_snapped_area positive. */
typedef struct gf_triangle {
    const gf_vertex_slot *corners[3];
    uint32_t paint;  /* among those being drawn */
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

/* The pixels of `within` whose centres are in the corners' bounding box. */
static inline gf_box gf_triangle_bounds(const gf_triangle *triangle, gf_box within)
{
    const gf_vertex *a = &triangle->corners[0]->vertex, *b = &triangle->corners[1]->vertex;
    const gf_vertex *c = &triangle->corners[2]->vertex;
    int left = gf_lesser(a->snapped_x, gf_lesser(b->snapped_x, c->snapped_x));
    int top = gf_lesser(a->snapped_y, gf_lesser(b->snapped_y, c->snapped_y));
    int right = gf_greater(a->snapped_x, gf_greater(b->snapped_x, c->snapped_x));
    int bottom = gf_greater(a->snapped_y, gf_greater(b->snapped_y, c->snapped_y));
    return (gf_box){gf_greater((left + 255) >> 8, within.left), gf_greater((top + 255) >> 8, within.top),
                    gf_lesser((right >> 8) + 1, within.right), gf_lesser((bottom >> 8) + 1, within.bottom)};
}

gf_planes gf_triangle_planes(const gf_triangle *triangle, bool shaded);

/* Fills a span for each row of `within`, kept to its columns. A centre on a left or a bottom edge is covered. */
void gf_triangle_spans(const gf_triangle *triangle, bool rows_run_down, gf_box within, gf_span *spans);

#endif
