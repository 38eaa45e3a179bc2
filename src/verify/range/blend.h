/* Blending and the colour mask, on ranges. */
#ifndef GF_VERIFY_RANGE_BLEND_H
#define GF_VERIFY_RANGE_BLEND_H

#include "render/draw/state.h"
#include "verify/range/range.h"

/* a - b, or 0 where that is negative. */
static inline gf_range gf_range_subtract(gf_range a, gf_range b)
{
    b = gf_range_swap_ends(b);
    return (a - b) & (gf_range)(a > b);
}

static inline gf_range gf_range_blend_by(gf_blend_func func, const gf_color *constant, gf_rounding rounding,
                                         gf_range source, gf_range target)
{
    /* The usual case, an opaque fragment laid over the target, has nothing to round. */
    if (source[GF_LOW + GF_ALPHA] == 255 && func.equation == GF_EQUATION_ADD &&
        func.destination == GF_BLEND_ONE_MINUS_SRC_ALPHA &&
        (func.source == GF_BLEND_ONE || func.source == GF_BLEND_SRC_ALPHA))
        return source;
    if (func.equation == GF_EQUATION_MIN)
        return gf_lanes_min(source, target);
    if (func.equation == GF_EQUATION_MAX)
        return gf_lanes_max(source, target);
    gf_range of_source = gf_range_factor(func.source, source, target, constant);
    gf_range of_target = gf_range_factor(func.destination, source, target, constant);
    bool is_once = rounding == GF_ROUND_ONCE;
    gf_range a = is_once ? source * of_source : gf_range_product(source, of_source, rounding);
    gf_range b = is_once ? target * of_target : gf_range_product(target, of_target, rounding);
    if (func.equation == GF_EQUATION_ADD)
        return is_once ? gf_range_round_sum(a, b) : gf_range_add(a, b);
    gf_range difference = func.equation == GF_EQUATION_SUBTRACT ? gf_range_subtract(a, b) : gf_range_subtract(b, a);
    return is_once ? gf_range_round_sum(difference, (gf_range){0}) : difference;
}

/* Takes the channels that have a GF_CHANNEL_ bit from `chosen`, and the rest from `others`. */
static inline gf_range gf_range_select(unsigned channels, gf_range chosen, gf_range others)
{
    gf_range is_chosen = (gf_range)(((gf_range){1, 2, 4, 8, 1, 2, 4, 8} & (uint16_t)channels) != 0);
    return (chosen & is_chosen) | (others & ~is_chosen);
}

static inline gf_range gf_range_blend(const gf_fixed_state *state, gf_rounding rounding, gf_range source,
                                      gf_range target)
{
    gf_range result = gf_range_blend_by(state->color_blend, &state->blend_color, rounding, source, target);
    if (!gf_blend_funcs_equal(state->color_blend, state->alpha_blend))
        result = gf_range_select(GF_CHANNEL_ALPHA,
                                 gf_range_blend_by(state->alpha_blend, &state->blend_color, rounding, source, target),
                                 result);
    return state->masked_channels ? gf_range_select(state->masked_channels, target, result) : result;
}

#endif
