#include "tools/output/overlay.h"

#include "render/draw/list.h"
#include "tools/output/canvas.h"

#include <math.h>

static const gf_color line_color = {64, 255, 208, 255};

typedef struct line_pen {
    gf_image *frame;
    const gf_draw_desc *draw;
    gf_viewport viewport;
} line_pen;

/* Narrows from..to to the part of a line on the inner side of a plane, given the distances of its ends. */
static void clip(double first, double last, double *from, double *to)
{
    if (first < 0 && last < 0)
        *to = -1;
    else if (first < 0)
        *from = fmax(*from, first / (first - last));
    else if (last < 0)
        *to = fmin(*to, first / (first - last));
}

/* False if the point has no place in the window. The result counts from the top left. */
static bool project(const line_pen *pen, gf_vec4 a, gf_vec4 b, double t, double out[2])
{
    double w = a.w + t * ((double)b.w - a.w);
    double x = (a.x + t * ((double)b.x - a.x)) / w, y = (a.y + t * ((double)b.y - a.y)) / w;
    out[0] = pen->viewport.x + (x + 1) / 2 * pen->viewport.width;
    out[1] = gf_image_height(pen->frame) - (pen->viewport.y + (y + 1) / 2 * pen->viewport.height);
    return w > 0 && fabs(x) < 2 && fabs(y) < 2;
}

static void draw_edge(const line_pen *pen, size_t first, size_t last)
{
    gf_vec4 a = gf_mat4_apply(&pen->draw->matrix, gf_draw_position(pen->draw, first));
    gf_vec4 b = gf_mat4_apply(&pen->draw->matrix, gf_draw_position(pen->draw, last));
    double from = 0, to = 1, start[2], end[2];
    for (int side = -1; side <= 1; side += 2) {
        clip(a.w + side * (double)a.x, b.w + side * (double)b.x, &from, &to);
        clip(a.w + side * (double)a.y, b.w + side * (double)b.y, &from, &to);
        clip(a.w + side * (double)a.z, b.w + side * (double)b.z, &from, &to);
    }
    if (!(from < to) || !project(pen, a, b, from, start) || !project(pen, a, b, to, end))
        return;
    /* A tile that is off has edges of no length, and so no steps. */
    int steps = (int)ceil(fmax(fabs(end[0] - start[0]), fabs(end[1] - start[1])));
    for (int step = 0; steps > 0 && step <= steps; step++) {
        double x = start[0] + (end[0] - start[0]) * step / steps, y = start[1] + (end[1] - start[1]) * step / steps;
        /* Edges often lie on the border of two pixels, where rounding must not make them waver. */
        gf_canvas_fill(pen->frame, (int)floor(x + 1e-3), (int)floor(y + 1e-3), 1, 1, line_color);
    }
}

/* A cell is two triangles that share their diagonal, which the first one lists last. */
static void draw_cell(const line_pen *pen, size_t at)
{
    size_t corner = gf_draw_index(pen->draw, at), right = gf_draw_index(pen->draw, at + 1);
    size_t above = gf_draw_index(pen->draw, at + 2), opposite = gf_draw_index(pen->draw, at + 4);
    if (opposite == above)
        opposite = gf_draw_index(pen->draw, at + 5);
    draw_edge(pen, corner, right);
    draw_edge(pen, corner, above);
    draw_edge(pen, right, opposite);
    draw_edge(pen, above, opposite);
}

static void draw_edges(const line_pen *pen, gf_draw_kind kind)
{
    if (kind == GF_DRAW_MESH_GRID || kind == GF_DRAW_TILED_GRID)
        for (size_t at = 0; at + 6 <= pen->draw->index_count; at += 6)
            draw_cell(pen, at);
    if (kind == GF_DRAW_MODEL)
        for (size_t at = 0; at < pen->draw->index_count; at++)
            draw_edge(pen, gf_draw_index(pen->draw, at), gf_draw_index(pen->draw, at % 3 == 2 ? at - 2 : at + 1));
}

void gf_overlay_mesh(const gf_draw_list *list, gf_image *frame)
{
    for (const gf_pass *pass = list->passes; pass < list->passes + list->pass_count; pass++) {
        for (size_t i = 0; pass->desc.target == GF_TARGET_FRAME && i < pass->draw_count; i++) {
            const gf_draw *draw = &list->draws[pass->first_draw + i];
            draw_edges(&(line_pen){frame, &draw->desc, pass->desc.viewport}, draw->origin.kind);
        }
    }
}
