/* The steps that the fragments of every primitive go through, once they have a place and their varyings. */
#ifndef GF_VERIFY_FRAGMENT_H
#define GF_VERIFY_FRAGMENT_H

#include "verify/range/compare.h"
#include "verify/triangle.h"

static inline uint16_t gf_level_below(double value)
{
    return (uint16_t)gf_clamp_double(value + 0.001, 0, 255);
}

static inline uint16_t gf_level_above(double value)
{
    return (uint16_t)(255 - gf_level_below(255 - value));
}

/* `depth` is from 0 at the near plane to 1 at the far one. `slope` is its change from one pixel to the next. */
gf_depth_range gf_fragment_depth(const gf_draw_context *context, gf_interval depth, double slope, uint32_t plane);

/* Samples as a recorded draw does, and notes in the fragment whether an unknown texel was read. */
gf_range gf_fragment_sample_recorded(const gf_draw_context *context, gf_interval u, gf_interval v,
                                     gf_fragment_range *fragment);

/* In 16 bits a texcoord is off by up to one step, and half a texel by another unless the size is a power of two. */
static inline gf_interval gf_as_fixed_texcoord(gf_interval place, int size)
{
    double error = 0x1p-16 * (1 + (double)(0x8000 % size) / size);
    return (gf_interval){place.low - error, place.high + error};
}

static inline gf_range gf_fragment_sample(const gf_draw_context *context, gf_interval u, gf_interval v,
                                          gf_fragment_range *fragment)
{
    if (context->tolerance->has_fixed_texcoords) {
        u = gf_as_fixed_texcoord(u, context->texels->width);
        v = gf_as_fixed_texcoord(v, context->texels->height);
    }
    if (context->draw->origin.recorded)
        return gf_fragment_sample_recorded(context, u, v, fragment);
    gf_range texel = gf_sample(context->texels, &context->draw->desc, context->tolerance->filter, u, v);
    fragment->is_boundless = gf_range_equal(texel, GF_ANY_COLOR);
    return texel;
}

/* Makes a fragment all that its draw's shader might. */
void gf_fragment_make_unknown(const gf_recorded_draw *recorded, gf_fragment_range *fragment);

/* The alpha test, and then the pixel's own. */
static inline void gf_fragment_finish(const gf_strip *strip, const gf_draw_context *context, int x, int y,
                                      gf_fragment_range *fragment)
{
    const gf_fixed_state *state = &context->state;
    const gf_recorded_draw *recorded = context->draw->origin.recorded;
    if (recorded && recorded->unknown)
        gf_fragment_make_unknown(recorded, fragment);
    if (state->alpha_func != GF_FUNC_ALWAYS) {
        int reference = state->alpha_reference;
        unsigned orders =
            gf_orders_of(fragment->color[GF_LOW + GF_ALPHA], fragment->color[GF_HIGH + GF_ALPHA], reference, reference);
        gf_answer passes = gf_answer_of(state->alpha_func, orders);
        if (passes == GF_NO)
            return;
        fragment->optional |= passes == GF_MAYBE;
        fragment->unknown_place = fragment->unknown;
        if (passes == GF_MAYBE)
            fragment->stroke = 0;
        if (context->draw->desc.opaque_after_cutoff)
            fragment->color[GF_LOW + GF_ALPHA] = fragment->color[GF_HIGH + GF_ALPHA] = 255;
    }
    gf_pixel_draw(&strip->pixels, gf_strip_at(strip, x, y), fragment, state);
}

#endif
