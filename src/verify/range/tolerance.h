/* How far a conformant renderer may stray from exact arithmetic. docs/reference/renderers.md gives the reason for each
 * number. */
#ifndef GF_VERIFY_RANGE_TOLERANCE_H
#define GF_VERIFY_RANGE_TOLERANCE_H

#include <stdbool.h>

/* The relative error of one float operation. */
#define GF_ROUNDING 0x1p-24

/* Relative to the sum of the magnitudes of the terms that make a coordinate. */
#define GF_POSITION_ERROR (8 * GF_ROUNDING)
#define GF_DEPTH_ERROR (4 * GF_ROUNDING)

/* Likewise for a model's pose. An engine works that out for itself, and Cocos2d-x's slerp is off by up to 5e-6. */
#define GF_POSE_ERROR (128 * GF_ROUNDING)

/* The relative error of a gradient, per unit of cancellation in the triangle's area (see slivers.h). */
#define GF_SETUP_ERROR (8 * GF_ROUNDING)

typedef enum gf_rounding {
    GF_ROUND_EITHER_WAY, /* each product goes up or down */
    GF_ROUND_EACH_STEP,  /* each product goes to the nearest level */
    GF_ROUND_ONCE,       /* precision is kept until the pixel is stored, at the nearest level */
    GF_ROUND_EXACT_MIX   /* of a filter: its exact result goes to the nearest level */
} gf_rounding;

/* What differs between renderers. */
typedef struct gf_tolerance {
    int subpixels;        /* corners go to the nearest of so many steps in a pixel, or of finer ones */
    bool is_never_finer;  /* so where they go is known */
    double varying_error; /* of a texcoord or a colour, relative to the largest at the triangle's corners */
    double depth_step;
    gf_rounding filter, blend; /* tinting rounds as blending does */
    bool has_lowp_colors;
    bool has_fixed_texcoords; /* its sampler takes them as fractions of 16 bits, as SwiftShader's does */
    bool is_watertight;       /* GL demands it, but a renderer that walks edges in floats, as softpipe does, is not */
} gf_tolerance;

static inline bool gf_has_coarse_corners(const gf_tolerance *tolerance)
{
    return tolerance->subpixels < 256;
}

#endif
