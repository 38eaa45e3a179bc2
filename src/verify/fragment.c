#include "verify/fragment.h"

static int32_t depth_units(double depth)
{
    return (int32_t)(gf_clamp_double(depth, 0, 1) * GF_FAR_DEPTH);
}

gf_depth_range gf_fragment_depth(const gf_draw_context *context, gf_interval depth, double slope, uint32_t plane)
{
    const gf_recorded_draw *recorded = context->draw->origin.recorded;
    double step = context->tolerance->depth_step;
    if (recorded) {
        double span = (double)recorded->depth_far - recorded->depth_near;
        double a = recorded->depth_near + span * depth.low, b = recorded->depth_near + span * depth.high;
        /* GL lets the slope be measured along one axis or across both, and a unit be a few steps. */
        double by_slope = recorded->offset_factor * slope * (span < 0 ? -span : span),
               by_units = recorded->offset_units * step;
        depth.low = gf_min_double(a, b) + gf_min_double(by_slope / 2, by_slope) + gf_min_double(by_units, 4 * by_units);
        depth.high =
            gf_max_double(a, b) + gf_max_double(by_slope / 2, by_slope) + gf_max_double(by_units, 4 * by_units);
    }
    return (gf_depth_range){depth_units(depth.low - step), depth_units(depth.high + step), plane};
}

/* GL_CLAMP stops at the texture's very edge, where a linear filter mixes in half of the border. */
static gf_interval clamp_texcoord(gf_interval place, gf_sampler_wrap wrap)
{
    if (wrap != GF_SAMPLER_CLAMP)
        return place;
    return (gf_interval){gf_clamp_double(place.low, 0, 1), gf_clamp_double(place.high, 0, 1)};
}

gf_range gf_fragment_sample_recorded(const gf_draw_context *context, gf_interval u, gf_interval v,
                                     gf_fragment_range *fragment)
{
    const gf_recorded_draw *recorded = context->draw->origin.recorded;
    const gf_draw_desc *desc = &context->draw->desc;
    /* Whatever its traits are, llvmpipe filters a texture with a border in floats. */
    const bool has_border = context->texels->has_border_u || context->texels->has_border_v;
    u = clamp_texcoord(u, recorded->wrap_s);
    v = clamp_texcoord(v, recorded->wrap_t);
    gf_range texel =
                 gf_sample(context->texels, desc, has_border ? GF_ROUND_EITHER_WAY : context->tolerance->filter, u, v),
             swizzled;
    fragment->is_boundless = gf_range_equal(texel, GF_ANY_COLOR);
    if (recorded->has_either_filter) {
        gf_draw_desc nearest = {.filter = GF_FILTER_NEAREST, .wrap_u = desc->wrap_u, .wrap_v = desc->wrap_v};
        texel = gf_range_hull(texel, gf_sample(context->texels, &nearest, context->tolerance->filter, u, v));
    }
    if (recorded->has_rounded_texels)
        texel = gf_range_as_stored(texel, &(gf_tolerance){.has_lowp_colors = true});
    if (context->texels->unknown)
        fragment->unknown = gf_sample_unknown(context->texels, desc, u, v);
    if (context->texels->splits)
        fragment->split = gf_sample_split(context->texels, desc, u, v);
    for (int channel = 0; channel < 4; channel++) {
        gf_swizzle source = recorded->swizzle[channel];
        uint16_t constant = source == GF_SWIZZLE_ONE ? 255 : 0;
        swizzled[GF_LOW + channel] = source < GF_SWIZZLE_ZERO ? texel[GF_LOW + source] : constant;
        swizzled[GF_HIGH + channel] = source < GF_SWIZZLE_ZERO ? texel[GF_HIGH + source] : constant;
    }
    return swizzled;
}

void gf_fragment_make_unknown(const gf_recorded_draw *recorded, gf_fragment_range *fragment)
{
    fragment->unknown = recorded->unknown;
    if (recorded->primitive != GF_FILL)
        fragment->color = GF_ANY_COLOR;
    if (recorded->may_discard || recorded->has_any_depth || recorded->has_any_stencil)
        fragment->unknown_place = recorded->unknown;
    if (recorded->has_any_depth)
        fragment->depth = (gf_depth_range){0, GF_FAR_DEPTH, 0};
    fragment->optional |= recorded->may_discard;
    fragment->has_any_stencil = recorded->has_any_stencil;
    fragment->stroke = 0;
}
