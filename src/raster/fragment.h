/* What becomes of one fragment: sampling, tint, the two tests and blending. This defines the pixels. */
#ifndef GF_RASTER_FRAGMENT_H
#define GF_RASTER_FRAGMENT_H

#include "raster/paint.h"
#include "raster/triangle.h"

enum {
    GF_FARTHEST_DEPTH = (1 << 24) - 1,
    GF_TEXEL_STEPS = 256, /* bilinear weights are in these parts of a texel */
};
#define GF_FARTHEST_STEP 0x1p30f /* texture coordinates stop here, well within an int */

typedef enum gf_fate { GF_FATE_DRAWN, GF_FATE_FAILED_CUTOFF, GF_FATE_FAILED_DEPTH } gf_fate;

/* The two columns, or rows, of texels that a sample mixes. */
typedef struct gf_taps {
    int first, second;
    int weight; /* of the second, out of GF_TEXEL_STEPS */
} gf_taps;

typedef struct gf_fragment {
    gf_fate fate;
    gf_vec2 texcoord;
    gf_taps columns, rows;        /* zero without a texture */
    gf_color texel;               /* after filtering; white without a texture */
    gf_color color;               /* after the tint: what is blended */
    uint32_t depth, depth_before; /* 0 to GF_FARTHEST_DEPTH; depth_before is set only under a depth test */
    gf_color before, after;       /* the target's pixel */
} gf_fragment;

/* Draws the triangle's fragment at that place into *pixel and *depth, and says how it went. */
gf_fragment gf_fragment_draw(const gf_paint *paint, const gf_planes *planes, int column, int row, gf_color *pixel,
                             uint32_t *depth);

#endif
