#include "raster/vertex.h"

gf_view gf_view_of(const gf_draw_list *list, const gf_pass_desc *pass)
{
    gf_target_size size = list->targets[pass->target];
    gf_viewport port = pass->viewport;
    bool down = pass->target == GF_TARGET_FRAME;
    int top = down ? size.height - port.y - port.height : port.y;
    gf_vec2 half = {(float)port.width / 2, (float)port.height / 2};
    return (gf_view){
        .scale = {half.x, down ? -half.y : half.y},
        .centre = {(float)port.x + half.x, (float)top + half.y},
        .rows_run_down = down,
        .scissor = {gf_greater(port.x, 0), gf_greater(top, 0), gf_lesser(port.x + port.width, size.width),
                    gf_lesser(top + port.height, size.height)},
    };
}

gf_clip_vertex gf_clip_vertex_of(const gf_paint *paint, size_t index)
{
    const gf_draw_desc *draw = paint->draw;
    gf_clip_vertex corner = {.position = gf_mat4_apply(&draw->matrix, gf_draw_position(draw, index)),
                             .texcoord = gf_draw_texcoord(draw, index)};
    if (paint->shaded)
        gf_draw_color(draw, index, corner.color);
    return corner;
}

float gf_clip_distance(gf_vec4 position, int plane)
{
    const float outward[GF_CLIP_PLANES] = {position.x, -position.x, position.y, -position.y, -position.z, position.z};
    return position.w - outward[plane];
}

static int outcode_of(gf_vec4 position)
{
    if (!isfinite(position.x) || !isfinite(position.y) || !isfinite(position.z) || !isfinite(position.w))
        return GF_NOT_FINITE;
    int outcode = 0;
    for (int plane = 0; plane < GF_CLIP_PLANES; plane++)
        if (gf_clip_distance(position, plane) < 0)
            outcode |= 1 << plane;
    return outcode;
}

static int32_t snap(float place)
{
    return gf_round_within((place - 0.5f) * GF_SUBPIXELS, -GF_FARTHEST_SUBPIXEL, GF_FARTHEST_SUBPIXEL);
}

static bool place(const gf_paint *paint, const gf_clip_vertex *corner, float q, float x, float y, gf_vertex_slot *out)
{
    out->vertex = (gf_vertex){.x = x,
                              .y = y,
                              .z = corner->position.z * q * 0.5f + 0.5f,
                              .q = q,
                              .uq = corner->texcoord.x * q,
                              .vq = corner->texcoord.y * q,
                              .snapped_x = snap(x),
                              .snapped_y = snap(y)};
    if (paint->shaded)
        gf_place_color(corner->color, out);
    return isfinite(x) && isfinite(y);
}

/* Unlike gf_project, this rounds the product and the sum apart, as llvmpipe does. */
bool gf_project_cut(const gf_view *view, const gf_paint *paint, const gf_clip_vertex *corner, gf_vertex_slot *out)
{
    float q = 1 / corner->position.w;
    return place(paint, corner, q, corner->position.x * q * view->scale.x + view->centre.x,
                 corner->position.y * q * view->scale.y + view->centre.y, out);
}

void gf_project(const gf_view *view, const gf_paint *paint, size_t index, gf_vertex_slot *out)
{
    gf_clip_vertex corner = gf_clip_vertex_of(paint, index);
    int outcode = outcode_of(corner.position);
    float q = 1 / corner.position.w;
    if (!outcode && !place(paint, &corner, q, fmaf(corner.position.x * q, view->scale.x, view->centre.x),
                           fmaf(corner.position.y * q, view->scale.y, view->centre.y), out))
        outcode = GF_NOT_FINITE;
    if (outcode)
        out->vertex = (gf_vertex){.snapped_x = GF_OUTSIDE, .snapped_y = outcode};
}
