#include "render/raster/triangle.h"

#include <stdlib.h>

gf_planes gf_triangle_planes(const gf_triangle *triangle, bool shaded)
{
    const gf_vertex_slot *const *slots = triangle->corners;
    const gf_vertex *a = &slots[0]->vertex, *b = &slots[1]->vertex, *c = &slots[2]->vertex;
    gf_gradients g = gf_gradients_of(a, b, c);
    gf_planes planes = {.z = gf_plane_through(&g, a->z, b->z, c->z),
                        .q = gf_plane_through(&g, a->q, b->q, c->q),
                        .uq = gf_plane_through(&g, a->uq, b->uq, c->uq),
                        .vq = gf_plane_through(&g, a->vq, b->vq, c->vq)};
    for (int i = 0; shaded && i < 4; i++)
        planes.color[i] = gf_plane_through(&g, slots[0][1].color_q[i], slots[1][1].color_q[i], slots[2][1].color_q[i]);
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

/* The edge's value at column 0, over its slope, is carried from row to row as a quotient and a remainder. */
static void trim_by_edge(gf_edge edge, gf_box within, gf_span *spans)
{
    const int rows = within.bottom - within.top;
    int64_t value = edge.per_row * within.top + edge.origin;
    if (edge.per_column == 0) {
        for (int i = 0; i < rows; i++, value += edge.per_row)
            if (value < 0)
                spans[i].right = spans[i].left;
        return;
    }
    const int64_t slope = llabs(edge.per_column);
    const int64_t whole_step = divide_down(edge.per_row, slope), part_step = edge.per_row - whole_step * slope;
    int64_t whole = divide_down(value, slope), part = value - whole * slope;
    for (int i = 0; i < rows; i++) {
        if (edge.per_column > 0)
            spans[i].left = column_within(-whole, spans[i]);
        else
            spans[i].right = column_within(whole + 1, spans[i]);
        part += part_step;
        whole += whole_step + (part >= slope);
        part -= part >= slope ? slope : 0;
    }
}

void gf_triangle_spans(const gf_triangle *triangle, bool rows_run_down, gf_box within, gf_span *spans)
{
    for (int row = within.top; row < within.bottom; row++)
        spans[row - within.top] = (gf_span){within.left, within.right};
    for (int i = 0; i < 3; i++)
        trim_by_edge(
            gf_edge_between(&triangle->corners[i]->vertex, &triangle->corners[(i + 1) % 3]->vertex, rows_run_down),
            within, spans);
}

bool gf_make_rectangle(const gf_triangle *a, const gf_triangle *b, bool rows_run_down, gf_box within, gf_box *out)
{
    const gf_vertex *p = &a->corners[0]->vertex, *q = &a->corners[1]->vertex, *r = &a->corners[2]->vertex;
    const int left = gf_min_int(p->snapped_x, gf_min_int(q->snapped_x, r->snapped_x));
    const int top = gf_min_int(p->snapped_y, gf_min_int(q->snapped_y, r->snapped_y));
    const int right = gf_max_int(p->snapped_x, gf_max_int(q->snapped_x, r->snapped_x));
    const int bottom = gf_max_int(p->snapped_y, gf_max_int(q->snapped_y, r->snapped_y));
    /* Each has three of the rectangle's corners. If each side has three of the six, they lack opposite ones. */
    int on_left = 0, on_top = 0, on_right = 0, on_bottom = 0;
    for (int i = 0; i < 3; i++) {
        const gf_vertex *of_a = &a->corners[i]->vertex, *of_b = &b->corners[i]->vertex;
        on_left += (of_a->snapped_x == left) + (of_b->snapped_x == left);
        on_top += (of_a->snapped_y == top) + (of_b->snapped_y == top);
        on_right += (of_a->snapped_x == right) + (of_b->snapped_x == right);
        on_bottom += (of_a->snapped_y == bottom) + (of_b->snapped_y == bottom);
    }
    const int past_ties = rows_run_down ? GF_SUBPIXELS : GF_SUBPIXELS - 1;
    *out = (gf_box){gf_max_int((left + 255) >> 8, within.left), gf_max_int((top + past_ties) >> 8, within.top),
                    gf_min_int((right + 255) >> 8, within.right), gf_min_int((bottom + past_ties) >> 8, within.bottom)};
    return on_left == 3 && on_top == 3 && on_right == 3 && on_bottom == 3;
}
