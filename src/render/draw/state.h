/* The fixed state of a draw: what becomes of a fragment once it has a colour. Every back end reads this form. */
#ifndef GF_RENDER_DRAW_STATE_H
#define GF_RENDER_DRAW_STATE_H

#include <goldframe/draw.h>

typedef struct gf_blend_func {
    gf_blend_factor source, destination;
    gf_blend_equation equation;
} gf_blend_func;

typedef struct gf_fixed_state {
    bool scissor_test;
    gf_viewport scissor; /* may be empty, or reach past the target */

    gf_compare_func alpha_func; /* of the fragment's alpha, as a byte */
    uint8_t alpha_reference;

    bool stencil_test;
    gf_stencil stencil[2]; /* front and back */

    bool depth_test, depth_write;
    gf_compare_func depth_func;

    gf_blend_func color_blend, alpha_blend; /* ONE, ZERO and ADD is no blending */
    gf_color blend_color;
    unsigned masked_channels; /* GF_CHANNEL_ bits that are not written */
} gf_fixed_state;

/* As in a new GL context. */
static inline gf_fixed_state gf_fixed_state_defaults(void)
{
    const gf_blend_func replace = {GF_BLEND_ONE, GF_BLEND_ZERO, GF_EQUATION_ADD};
    return (gf_fixed_state){.alpha_func = GF_FUNC_ALWAYS,
                            .stencil = {gf_stencil_defaults(), gf_stencil_defaults()},
                            .depth_write = true,
                            .depth_func = GF_FUNC_LESS,
                            .color_blend = replace,
                            .alpha_blend = replace};
}

/* Of a validated draw. Its tests are off if the pass has no buffer for them. */
gf_fixed_state gf_fixed_state_of(const gf_pass_desc *pass, const gf_draw_desc *draw);

/* What a state may use beyond one pair of blend factors, an alpha cutoff, and the depth tests LESS and LESS_EQUAL. */
enum {
    GF_FEATURE_SCISSOR = 1,
    GF_FEATURE_STENCIL = 2,
    GF_FEATURE_DEPTH_FUNC = 4,
    GF_FEATURE_COLOR_MASK = 8,
    GF_FEATURE_SEPARATE_BLEND = 16,
    GF_FEATURE_BLEND_EQUATION = 32,
};

unsigned gf_fixed_features(const gf_fixed_state *state);

static inline bool gf_blend_funcs_equal(gf_blend_func a, gf_blend_func b)
{
    return a.source == b.source && a.destination == b.destination && a.equation == b.equation;
}

static inline bool gf_stencil_is_two_sided(const gf_fixed_state *state)
{
    const gf_stencil *a = &state->stencil[0], *b = &state->stencil[1];
    return state->stencil_test &&
           (a->func != b->func || a->fail != b->fail || a->depth_fail != b->depth_fail || a->pass != b->pass ||
            a->reference != b->reference || a->read_mask != b->read_mask || a->write_mask != b->write_mask);
}

#endif
