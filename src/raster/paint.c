#include "raster/paint.h"

#include "image/image.h"
#include "raster/band.h"

/* Engines give a sprite's one colour four times over. */
static bool has_one_color(const gf_draw_desc *draw, gf_color *color)
{
    *color = draw->color;
    if (!draw->colors.data || draw->vertex_count == 0)
        return true;
    if (draw->color_type != GF_COLOR_BYTES)
        return false;
    memcpy(color, draw->colors.data, sizeof *color);
    for (size_t i = 1; i < draw->vertex_count; i++)
        if (memcmp(color, gf_attribute_at(draw->colors, i), sizeof *color) != 0)
            return false;
    return true;
}

gf_paint gf_paint_of(const gf_pass_desc *pass, const gf_draw_desc *draw, const gf_texture *target_texture)
{
    gf_paint paint = {.draw = draw, .tests_depth = gf_draw_tests_depth(pass, draw)};
    paint.writes_depth = paint.tests_depth && draw->depth_write;
    paint.shaded = !has_one_color(draw, &paint.color);
    if (draw->texture) {
        gf_target_size size = {draw->texture->width, draw->texture->height};
        paint.texture = gf_texture_of((const gf_color *)draw->texture->pixels, (size_t)size.width, size, size);
    } else if (draw->texture_target) {
        paint.texture = *target_texture;
    }
    /* An image's rows run down, like the frame's, and a target's run up. Most pictures are drawn upright. */
    bool rows_agree = (draw->texture != NULL) == (pass->target == GF_TARGET_FRAME);
    paint.texture.ahead = (ptrdiff_t)paint.texture.stride * (rows_agree ? GF_BAND_ROWS : -GF_BAND_ROWS);
    paint.texture.u.wrap = draw->wrap_u;
    paint.texture.v.wrap = draw->wrap_v;
    paint.texture.nearest = draw->filter == GF_FILTER_NEAREST;
    return paint;
}
