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

static bool is_same_place(const gf_vertex *a, const gf_vertex *b)
{
    return a->snapped_x == b->snapped_x && a->snapped_y == b->snapped_y;
}

/* The number of edges that go from one place to the other, less those that go back. */
static int count_edges(const gf_triangle *const *triangles, size_t count, const gf_vertex *from, const gf_vertex *to)
{
    int edges = 0;
    for (size_t i = 0; i < count; i++) {
        const gf_vertex *a = &triangles[i]->corners[2]->vertex;
        for (int corner = 0; corner < 3; corner++) {
            const gf_vertex *b = &triangles[i]->corners[corner]->vertex;
            edges +=
                (is_same_place(a, from) && is_same_place(b, to)) - (is_same_place(a, to) && is_same_place(b, from));
            a = b;
        }
    }
    return edges;
}

/* If every edge inside the bounds is matched by one that goes back, all of the bounds are covered equally often. The
 * area then says how often. */
bool gf_make_rectangle(const gf_triangle *const *triangles, size_t count, bool rows_run_down, gf_box within,
                       gf_box *out)
{
    gf_box all = {0};
    int64_t area = 0;
    for (size_t i = 0; i < count; i++) {
        const gf_vertex_slot *const *corners = triangles[i]->corners;
        area += gf_snapped_area(&corners[0]->vertex, &corners[1]->vertex, &corners[2]->vertex);
        all = gf_box_around(all, gf_snapped_bounds(triangles[i]));
    }
    const int left = all.left, top = all.top, right = all.right, bottom = all.bottom;
    if (area != 2 * (int64_t)(right - left) * (bottom - top))
        return false;
    for (size_t i = 0; i < count; i++) {
        const gf_vertex *a = &triangles[i]->corners[2]->vertex;
        for (int corner = 0; corner < 3; corner++) {
            const gf_vertex *b = &triangles[i]->corners[corner]->vertex;
            bool is_side = (a->snapped_x == b->snapped_x && (a->snapped_x == left || a->snapped_x == right)) ||
                           (a->snapped_y == b->snapped_y && (a->snapped_y == top || a->snapped_y == bottom));
            if (!is_side && count_edges(triangles, count, a, b) != 0)
                return false;
            a = b;
        }
    }
    const int past_ties = rows_run_down ? GF_SUBPIXELS : GF_SUBPIXELS - 1;
    *out = gf_box_within(
        (gf_box){(left + 255) >> 8, (top + past_ties) >> 8, (right + 255) >> 8, (bottom + past_ties) >> 8}, within);
    return true;
}
