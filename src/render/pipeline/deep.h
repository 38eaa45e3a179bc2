/* Images of over 8 bits a channel. Each has floats, which are its real values, beside its bytes, which are those values
 * clamped and rounded. */
#ifndef GF_RENDER_PIPELINE_DEEP_H
#define GF_RENDER_PIPELINE_DEEP_H

#include "render/pipeline/stages.h"

typedef float gf_rgba __attribute__((vector_size(16)));
typedef int32_t gf_rgba_bits __attribute__((vector_size(16)));

static inline gf_rgba gf_deep_at(const gf_image *image, int column, int row)
{
    gf_rgba color;
    memcpy(&color, gf_image_floats_at(image, column, row), sizeof color);
    return color;
}

static inline gf_rgba gf_deep_in(const gf_lanes texels[4], size_t lane)
{
    return (gf_rgba){texels[0].f[lane], texels[1].f[lane], texels[2].f[lane], texels[3].f[lane]};
}

static inline void gf_deep_put(gf_lanes texels[4], size_t lane, gf_rgba color)
{
    for (int i = 0; i < 4; i++)
        texels[i].f[lane] = color[i];
}

/* As gf_mix. A tap with no weight adds nothing, even if it is infinite. */
static inline gf_rgba gf_deep_mix(gf_rgba a, gf_rgba b, int weight)
{
    return weight ? a + (b - a) * ((float)weight / GF_TEXEL_STEPS) : a;
}

static inline gf_rgba gf_deep_sample_taps(const gf_image *image, gf_taps columns, gf_taps rows)
{
    return gf_deep_mix(gf_deep_mix(gf_deep_at(image, columns.first, rows.first),
                                   gf_deep_at(image, columns.second, rows.first), columns.weight),
                       gf_deep_mix(gf_deep_at(image, columns.first, rows.second),
                                   gf_deep_at(image, columns.second, rows.second), columns.weight),
                       rows.weight);
}

/* Each channel's blend factor is `base`, plus or minus at most one of the five values that these masks select. */
typedef struct gf_deep_factor {
    gf_rgba_bits source, target, source_alpha, target_alpha, saturated;
    gf_rgba_bits sign, negated; /* sign bits: of that value, and of the whole term */
    gf_rgba base;
} gf_deep_factor;

/* Where a draw's colours go, and how. */
typedef struct gf_deep_target {
    gf_image *image;
    gf_precision precision;
    const gf_srgb *srgb; /* as gf_framebuffer has it */
    float alpha_reference;
    gf_deep_factor factors[2]; /* of the source and of the target */
    gf_rgba_bits least, most, masked;
    bool blends, is_by_alpha;
} gf_deep_target;

/* Completes one that has its image, precision, tables and reference. */
void gf_deep_prepare(gf_deep_target *out, const gf_fixed_state *fixed, const float blend_color[4]);

static inline bool gf_deep_needs_tests(const gf_draw_state *state, const gf_packet *packet, const gf_shaded *shaded)
{
    const gf_output *output = state->output;
    return packet->band->watch || output->fixed.alpha_func != GF_FUNC_ALWAYS ||
           (output->uses_depths && !shaded->is_tested);
}

/* The scalar gf_stages.write_deep. The bytes go to the band. */
void gf_deep_write(const gf_deep_target *target, const gf_draw_state *state, const gf_packet *packet,
                   const gf_shaded *shaded);

/* Sets only the floats, and gives the bytes that go with them. */
gf_color gf_deep_fill(gf_image *image, gf_precision precision, gf_box box, const float color[4],
                      unsigned masked_channels);

#endif
