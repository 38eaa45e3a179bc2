#include "render/draw/state.h"

#include "render/draw/list.h"

static gf_blend_func blend_func_of(gf_blend factors, gf_blend_equation equation)
{
    return (gf_blend_func){factors.source, factors.destination, equation ? equation : GF_EQUATION_ADD};
}

gf_fixed_state gf_fixed_state_of(const gf_pass_desc *pass, const gf_draw_desc *draw)
{
    static const gf_compare_func depth_funcs[] = {
        [GF_DEPTH_OFF] = GF_FUNC_LESS,
        [GF_DEPTH_LESS] = GF_FUNC_LESS,
        [GF_DEPTH_LESS_EQUAL] = GF_FUNC_LESS_EQUAL,
        [GF_DEPTH_NEVER] = GF_FUNC_NEVER,
        [GF_DEPTH_EQUAL] = GF_FUNC_EQUAL,
        [GF_DEPTH_GREATER] = GF_FUNC_GREATER,
        [GF_DEPTH_NOT_EQUAL] = GF_FUNC_NOT_EQUAL,
        [GF_DEPTH_GREATER_EQUAL] = GF_FUNC_GREATER_EQUAL,
        [GF_DEPTH_ALWAYS] = GF_FUNC_ALWAYS,
    };
    gf_blend_func color = blend_func_of(draw->blend, draw->blend_equation);
    return (gf_fixed_state){
        .scissor_test = draw->scissor_test,
        .scissor = draw->scissor,
        .alpha_func = draw->alpha_cutoff ? GF_FUNC_GREATER_EQUAL : GF_FUNC_ALWAYS,
        .alpha_reference = draw->alpha_cutoff,
        .stencil_test = pass->has_depth && draw->stencil_test,
        .stencil = {draw->stencil_front, draw->stencil_back},
        .depth_test = pass->has_depth && draw->depth_test != GF_DEPTH_OFF,
        .depth_write = draw->depth_write,
        .depth_func = depth_funcs[draw->depth_test],
        .color_blend = color,
        .alpha_blend = draw->separate_alpha ? blend_func_of(draw->alpha_blend, draw->alpha_equation) : color,
        .blend_color = draw->blend_color,
        .masked_channels = draw->masked_channels,
    };
}

unsigned gf_fixed_features(const gf_fixed_state *state)
{
    bool is_less = state->depth_func == GF_FUNC_LESS || state->depth_func == GF_FUNC_LESS_EQUAL;
    bool adds = state->color_blend.equation == GF_EQUATION_ADD && state->alpha_blend.equation == GF_EQUATION_ADD;
    return (state->scissor_test ? GF_FEATURE_SCISSOR : 0u) | (state->stencil_test ? GF_FEATURE_STENCIL : 0u) |
           (state->depth_test && !is_less ? GF_FEATURE_DEPTH_FUNC : 0u) |
           (state->masked_channels ? GF_FEATURE_COLOR_MASK : 0u) |
           (gf_blend_funcs_equal(state->color_blend, state->alpha_blend) ? 0u : GF_FEATURE_SEPARATE_BLEND) |
           (adds ? 0u : GF_FEATURE_BLEND_EQUATION);
}
