#include "render/raster/vertex.h"

gf_view gf_view_in(gf_target_size size, gf_viewport port, bool rows_run_down)
{
    float top = rows_run_down ? (float)size.height - (float)port.y - (float)port.height : (float)port.y;
    gf_vec2 half = {(float)port.width / 2, (float)port.height / 2};
    return (gf_view){
        .scale = {half.x, rows_run_down ? -half.y : half.y},
        .centre = {(float)port.x + half.x, top + half.y},
        .rows_run_down = rows_run_down,
        .scissor = gf_box_cut((gf_box){0, 0, size.width, size.height}, port, size.height, rows_run_down),
    };
}

gf_view gf_view_of(const gf_draw_list *list, const gf_pass_desc *pass)
{
    return gf_view_in(list->targets[pass->target], pass->viewport, pass->target == GF_TARGET_FRAME);
}

gf_clip_vertex gf_clip_vertex_of(const gf_draw_state *state, size_t index)
{
    const gf_draw_desc *draw = state->draw;
    gf_clip_vertex corner = {.position = gf_mat4_apply(&draw->matrix, gf_draw_position(draw, index)),
                             .texcoord = gf_draw_texcoord(draw, index)};
    if (state->shaded)
        gf_draw_color(draw, index, corner.color);
    return corner;
}

static bool place(const gf_draw_state *state, const gf_clip_vertex *corner, float q, float x, float y,
                  gf_vertex_slot *out)
{
    out->vertex = (gf_vertex){.x = x,
                              .y = y,
                              .z = corner->position.z * q * 0.5f + 0.5f,
                              .q = q,
                              .uq = corner->texcoord.x * q,
                              .vq = corner->texcoord.y * q,
                              .snapped_x = gf_snap(x),
                              .snapped_y = gf_snap(y)};
    if (state->shaded)
        gf_place_color(corner->color, out);
    return isfinite(x) && isfinite(y);
}

/* Unlike gf_project, this rounds the product and the sum apart, as llvmpipe does. */
bool gf_project_cut(const gf_view *view, const gf_draw_state *state, const gf_clip_vertex *corner, gf_vertex_slot *out)
{
    float q = 1 / corner->position.w;
    return place(state, corner, q, corner->position.x * q * view->scale.x + view->centre.x,
                 corner->position.y * q * view->scale.y + view->centre.y, out);
}

void gf_project(const gf_view *view, const gf_draw_state *state, size_t index, gf_vertex_slot *out)
{
    gf_clip_vertex corner = gf_clip_vertex_of(state, index);
    int outcode = gf_outcode_of(corner.position);
    float q = 1 / corner.position.w;
    if (!outcode && !place(state, &corner, q, fmaf(corner.position.x * q, view->scale.x, view->centre.x),
                           fmaf(corner.position.y * q, view->scale.y, view->centre.y), out))
        outcode = GF_NOT_FINITE;
    if (outcode)
        out->vertex = (gf_vertex){.snapped_x = GF_OUTSIDE, .snapped_y = outcode};
}

static float along(float from, float to, float part)
{
    return from + (to - from) * part;
}

static gf_clip_vertex between(const gf_clip_vertex *a, const gf_clip_vertex *b, float part)
{
    gf_clip_vertex vertex = {
        .position = {along(a->position.x, b->position.x, part), along(a->position.y, b->position.y, part),
                     along(a->position.z, b->position.z, part), along(a->position.w, b->position.w, part)},
        .texcoord = {along(a->texcoord.x, b->texcoord.x, part), along(a->texcoord.y, b->texcoord.y, part)},
    };
    for (int i = 0; i < 4; i++)
        vertex.color[i] = along(a->color[i], b->color[i], part);
    return vertex;
}

/* Measured from the end nearer the plane, so that both triangles on an edge find the very same point. */
static gf_clip_vertex crossing(const gf_clip_vertex *in, float in_distance, const gf_clip_vertex *out,
                               float out_distance)
{
    if (in_distance <= -out_distance)
        return between(in, out, in_distance / (in_distance - out_distance));
    return between(out, in, out_distance / (out_distance - in_distance));
}

static void cut(gf_polygon *polygon, int plane)
{
    gf_polygon_corner kept[GF_POLYGON_MAX_CORNERS];
    int count = 0;
    for (int i = 0; i < polygon->count; i++) {
        const gf_clip_vertex *start = &polygon->corners[i].vertex;
        const gf_clip_vertex *end = &polygon->corners[i + 1 < polygon->count ? i + 1 : 0].vertex;
        float from = gf_clip_distance(start->position, plane), to = gf_clip_distance(end->position, plane);
        bool starts_inside = from >= 0, ends_inside = to >= 0;
        if (starts_inside)
            kept[count++] = polygon->corners[i];
        if (starts_inside != ends_inside)
            kept[count++] = (gf_polygon_corner){
                starts_inside ? crossing(start, from, end, to) : crossing(end, to, start, from), GF_CUT_CORNER};
    }
    polygon->count = count;
    memcpy(polygon->corners, kept, (size_t)count * sizeof *kept);
}

void gf_clip(gf_polygon *polygon, int planes)
{
    for (int plane = 0; plane < GF_CLIP_PLANES && polygon->count >= 3; plane++)
        if (planes & (1 << plane))
            cut(polygon, plane);
}
