#include "raster/triangle.h"

/* What all of a triangle's planes share. It comes from the places before snapping. */
typedef struct gradients {
    float x01, y01, x20, y20; /* the two sides at corner 0, over the area */
    float x0, y0;             /* corner 0, from the centre of pixel (0, 0) */
} gradients;

static gf_plane plane_through(const gradients *g, float a0, float a1, float a2)
{
    float a01 = a0 - a1, a20 = a2 - a0;
    float per_column = a01 * g->y20 - a20 * g->y01, per_row = a20 * g->x01 - a01 * g->x20;
    return (gf_plane){per_column, per_row, a0 - (per_column * g->x0 + per_row * g->y0)};
}

gf_planes gf_triangle_planes(const gf_triangle *triangle, bool shaded)
{
    const gf_vertex_slot *const *slots = triangle->corners;
    const gf_vertex *a = &slots[0]->vertex, *b = &slots[1]->vertex, *c = &slots[2]->vertex;
    float x01 = a->x - b->x, y01 = a->y - b->y, x20 = c->x - a->x, y20 = c->y - a->y;
    float r = 1 / (x01 * y20 - y01 * x20);
    gradients g = {x01 * r, y01 * r, x20 * r, y20 * r, a->x - 0.5f, a->y - 0.5f};
    gf_planes planes = {.z = plane_through(&g, a->z, b->z, c->z),
                        .q = plane_through(&g, a->q, b->q, c->q),
                        .uq = plane_through(&g, a->uq, b->uq, c->uq),
                        .vq = plane_through(&g, a->vq, b->vq, c->vq)};
    for (int i = 0; shaded && i < 4; i++)
        planes.color[i] = plane_through(&g, slots[0][1].color_q[i], slots[1][1].color_q[i], slots[2][1].color_q[i]);
    return planes;
}

/* For a positive divisor. */
static int64_t divide_down(int64_t number, int64_t divisor)
{
    return number / divisor - (number % divisor < 0);
}

static int column_within(int64_t column, gf_span span)
{
    return (int)(column < span.left ? span.left : column > span.right ? span.right : column);
}

/* A pixel is inside an edge if per_column * column + per_row * row + origin >= 0, in exact integers. */
static void trim_by_edge(const gf_vertex *from, const gf_vertex *to, bool rows_run_down, gf_box within, gf_span *spans)
{
    int64_t per_column = to->snapped_y - from->snapped_y, per_row = from->snapped_x - to->snapped_x;
    bool is_bottom = per_column == 0 && (per_row < 0) == rows_run_down;
    bool owns_ties = per_column > 0 || is_bottom;
    int64_t origin = (-per_column * from->snapped_x - per_row * from->snapped_y - !owns_ties) >> 8;
    for (int row = within.top; row < within.bottom; row++) {
        gf_span *span = &spans[row - within.top];
        int64_t at_column_0 = per_row * row + origin;
        if (per_column > 0)
            span->left = column_within(-divide_down(at_column_0, per_column), *span);
        else if (per_column < 0)
            span->right = column_within(divide_down(at_column_0, -per_column) + 1, *span);
        else if (at_column_0 < 0)
            span->right = span->left;
    }
}

void gf_triangle_spans(const gf_triangle *triangle, bool rows_run_down, gf_box within, gf_span *spans)
{
    for (int row = within.top; row < within.bottom; row++)
        spans[row - within.top] = (gf_span){within.left, within.right};
    for (int i = 0; i < 3; i++)
        trim_by_edge(&triangle->corners[i]->vertex, &triangle->corners[(i + 1) % 3]->vertex, rows_run_down, within,
                     spans);
}
