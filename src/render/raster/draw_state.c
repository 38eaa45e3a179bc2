#include "render/raster/draw_state.h"

#include "render/image/image.h"
#include "render/raster/kernels.h"

static int within_range(int64_t place, int low, int high)
{
    return (int)(place < low ? low : place > high ? high : place);
}

gf_box gf_box_cut(gf_box within, gf_viewport rectangle, int target_height, bool rows_run_down)
{
    int64_t top = rows_run_down ? (int64_t)target_height - rectangle.y - rectangle.height : rectangle.y;
    gf_box box = {within_range(rectangle.x, within.left, within.right), within_range(top, within.top, within.bottom),
                  within_range((int64_t)rectangle.x + rectangle.width, within.left, within.right),
                  within_range(top + rectangle.height, within.top, within.bottom)};
    return box.left < box.right && box.top < box.bottom ? box : (gf_box){0, 0, 0, 0};
}

/* False if the factor is not of that kind. */
static bool add_factor(gf_alpha_factors *factors, gf_blend_factor factor, uint32_t channels)
{
    bool from_alpha = factor == GF_BLEND_SRC_ALPHA || factor == GF_BLEND_ONE_MINUS_SRC_ALPHA;
    factors->from_alpha |= from_alpha ? channels : 0;
    factors->inverted |= factor == GF_BLEND_ONE || factor == GF_BLEND_ONE_MINUS_SRC_ALPHA ? channels : 0;
    return from_alpha || factor == GF_BLEND_ZERO || factor == GF_BLEND_ONE;
}

static bool add_factors(gf_output *out, gf_blend_func func, uint32_t channels)
{
    channels &= ~out->masked_bits;
    return !channels || (func.equation == GF_EQUATION_ADD && add_factor(&out->source_factors, func.source, channels) &&
                         add_factor(&out->target_factors, func.destination, channels));
}

static gf_blend_kind plan_blend(gf_output *out)
{
    out->target_factors.inverted = out->masked_bits;
    if (!add_factors(out, out->fixed.color_blend, 0x00ffffff) || !add_factors(out, out->fixed.alpha_blend, 0xff000000))
        return GF_KIND_OTHER;
    gf_alpha_factors source = out->source_factors, target = out->target_factors;
    if ((source.from_alpha ^ source.inverted) != UINT32_MAX || target.from_alpha != target.inverted)
        return GF_KIND_BY_ALPHA;
    if (source.from_alpha || (target.from_alpha && target.from_alpha != UINT32_MAX))
        return GF_KIND_OVER;
    return target.from_alpha ? GF_KIND_PREMULTIPLIED : GF_KIND_REPLACE;
}

void gf_output_prepare(gf_output *out, const gf_fixed_state *fixed, gf_box within, int target_height,
                       bool rows_run_down)
{
    *out = (gf_output){
        .fixed = *fixed,
        .scissor = fixed->scissor_test ? gf_box_cut(within, fixed->scissor, target_height, rows_run_down) : within,
        .uses_depths = fixed->depth_test || fixed->stencil_test,
        .tests_late = fixed->alpha_func != GF_FUNC_ALWAYS ||
                      (gf_fixed_features(fixed) & (GF_FEATURE_STENCIL | GF_FEATURE_DEPTH_FUNC)),
    };
    for (int i = 0; i < 4; i++)
        out->masked_bits |= (fixed->masked_channels >> i & 1) * 0xffu << 8 * i;
    out->blend_kind = plan_blend(out);
}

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

gf_draw_state gf_draw_state_of(const gf_pass_desc *pass, const gf_draw_desc *draw, const gf_texture *target_texture)
{
    gf_draw_state state = {.draw = draw};
    state.shaded = !has_one_color(draw, &state.color) || draw->straight_colors;
    state.straight_colors = draw->straight_colors;
    state.opaque_after_cutoff = draw->opaque_after_cutoff && draw->alpha_cutoff;
    if (draw->texture) {
        gf_target_size size = {draw->texture->width, draw->texture->height};
        state.texture = gf_texture_of((const gf_color *)draw->texture->pixels, (size_t)size.width, size, size);
    } else if (draw->texture_target) {
        state.texture = *target_texture;
    }
    /* An image's rows run down, like the frame's, and a target's run up. Most pictures are drawn upright. */
    bool rows_agree = (draw->texture != NULL) == (pass->target == GF_TARGET_FRAME);
    state.texture.ahead = (ptrdiff_t)state.texture.stride * (rows_agree ? GF_BAND_ROWS : -GF_BAND_ROWS);
    state.texture.u.wrap = draw->wrap_u;
    state.texture.v.wrap = draw->wrap_v;
    state.texture.nearest = draw->filter == GF_FILTER_NEAREST;
    return state;
}
