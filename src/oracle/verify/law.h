/* How far a lawful renderer may stray from exact arithmetic. docs/verify.md gives the reason for each number. */
#ifndef GF_ORACLE_VERIFY_LAW_H
#define GF_ORACLE_VERIFY_LAW_H

/* The relative error of one float operation. */
#define GF_ROUNDING 0x1p-24

/* Of the sum of the sizes of the terms that make a coordinate. */
#define GF_POSITION_ERROR (8 * GF_ROUNDING)
#define GF_DEPTH_ERROR (4 * GF_ROUNDING)

/* Likewise for a model's pose. An engine works that out for itself, and Cocos2d-x's slerp is off by up to 5e-6. */
#define GF_POSE_ERROR (128 * GF_ROUNDING)

/* Of a gradient, for each time that cancelling multiplies the rounding of a triangle's area (slivers.h). */
#define GF_SETUP_ERROR (8 * GF_ROUNDING)

/* What differs between profiles. */
typedef struct gf_law {
    double snap;          /* pixels that a corner may move along each axis */
    double varying_error; /* of a texcoord or a colour, relative to the largest at the triangle's corners */
    double depth_step;
} gf_law;

#endif
