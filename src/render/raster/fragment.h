/* What becomes of one fragment: sampling, tint, the tests and blending. This defines the pixels. */
#ifndef GF_RENDER_RASTER_FRAGMENT_H
#define GF_RENDER_RASTER_FRAGMENT_H

#include "render/raster/draw_state.h"
#include "render/raster/triangle.h"
#include "render/shader/shader.h"

enum {
    GF_FARTHEST_DEPTH = (1 << 24) - 1,
    GF_STENCIL_SHIFT = 24, /* a pixel's stencil shares a word with its depth */
    GF_TEXEL_STEPS = 256,  /* bilinear weights are in these parts of a texel */
};
#define GF_TEXEL_STEP_MAX 0x1p30f /* texture coordinates stop here, well within an int */

typedef enum gf_fragment_result {
    GF_FRAGMENT_DRAWN,
    GF_FRAGMENT_FAILED_CUTOFF, /* or any other alpha test */
    GF_FRAGMENT_FAILED_DEPTH,
    GF_FRAGMENT_FAILED_STENCIL,
    GF_FRAGMENT_DISCARDED
} gf_fragment_result;

/* "drawn", "failed_depth" and so on. */
const char *gf_fragment_result_name(gf_fragment_result result);

/* The two columns, or rows, of texels that a sample mixes. */
typedef struct gf_taps {
    int first, second;
    int weight; /* of the second, out of GF_TEXEL_STEPS */
} gf_taps;

typedef struct gf_fragment {
    gf_fragment_result result;
    gf_vec2 texcoord;
    gf_taps columns, rows;        /* zero without a texture */
    gf_color texel;               /* after filtering; white without a texture */
    gf_color color;               /* after the tint: what is blended */
    uint32_t depth, depth_before; /* 0 to GF_FARTHEST_DEPTH; depth_before is set only under a depth test */
    gf_color before, after;       /* the target's pixel */
} gf_fragment;

/* Draws the triangle's fragment at that place into *pixel and *depth, and says how it went. */
gf_fragment gf_fragment_draw(const gf_draw_state *state, const gf_planes *planes, int column, int row, gf_color *pixel,
                             uint32_t *depth);

/* The end of that, for a fragment that has its colour and depth, and is so far drawn or discarded. */
void gf_fragment_write(const gf_draw_state *state, gf_fragment *fragment, gf_color *pixel, uint32_t *depth);

gf_taps gf_taps_at(const gf_texture_axis *axis, bool nearest, float u);
gf_color gf_sample_taps(const gf_texture *texture, gf_taps columns, gf_taps rows);
gf_color gf_mix(gf_color a, gf_color b, int weight);

static inline uint8_t gf_byte_of(float channel)
{
    return (uint8_t)gf_round_clamped(channel * 255, 0, 255);
}

static inline uint32_t gf_depth_of(float z)
{
    return (uint32_t)gf_round_clamped(z * GF_FARTHEST_DEPTH, 0, GF_FARTHEST_DEPTH);
}

#endif
