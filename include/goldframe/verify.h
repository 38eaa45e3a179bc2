/* Judges a frame that any renderer drew against the draw list that it should show. There is no threshold to pick.
 *
 * For each pixel the verifier derives the colours that a lawful GL rasterizer may give there. One pixel outside them
 * fails the frame.
 *
 *     if (gf_verifier_judge(verifier, list, screenshot, NULL, &error) != GF_OK)
 *         puts(error.message); */
#ifndef GOLDFRAME_VERIFY_H
#define GOLDFRAME_VERIFY_H

#include "draw.h"

typedef struct gf_verifier gf_verifier;

/* What counts as lawful. Both allow 8-bit filter weights and rounding at each blend; neither, dither or multisampling.
 */
typedef enum gf_profile {
    GF_PROFILE_DESKTOP = 0, /* 8 subpixel bits, float texcoords, 24-bit depth */
    GF_PROFILE_MOBILE = 1   /* 4 subpixel bits, mediump texcoords, 16-bit depth */
} gf_profile;

typedef struct gf_verifier_desc {
    size_t struct_size;
    gf_profile profile;
    bool ignore_alpha; /* for screenshots, which do not keep the colour buffer's alpha */
} gf_verifier_desc;

/* Each mistake is named only if the frame passes once it is undone. Later versions may name more. */
typedef enum gf_finding {
    GF_FINDING_LAWFUL = 0,
    GF_FINDING_WRONG_PIXELS = 1,
    GF_FINDING_WRONG_SIZE = 2,
    GF_FINDING_UPSIDE_DOWN = 3,
    GF_FINDING_RED_BLUE_EXCHANGED = 4,
    GF_FINDING_UPSIDE_DOWN_AND_EXCHANGED = 5,
    GF_FINDING_WRONG_ALPHA = 6 /* and nothing else */
} gf_finding;

/* Pixels are counted from the image's top left. If the size is wrong, all but `finding` is zero. */
typedef struct gf_verdict {
    size_t struct_size;
    size_t pixels;      /* in the frame */
    size_t bad_pixels;  /* that no lawful renderer gives */
    size_t wide_pixels; /* where a channel was allowed more than 6 levels, so that passing says less */
    gf_finding finding;
    int left, top, width, height;   /* the box around the bad pixels */
    int worst_x, worst_y;           /* the pixel that is farthest from what is allowed */
    int worst_excess;               /* by how many levels */
    gf_color worst_color;           /* what it is */
    gf_color worst_low, worst_high; /* the nearest range that is allowed there */
} gf_verdict;

static inline gf_verifier_desc gf_verifier_defaults(void)
{
    GF_SIZED(gf_verifier_desc, desc);
    return desc;
}

static inline gf_verdict gf_verdict_defaults(void)
{
    GF_SIZED(gf_verdict, verdict);
    return verdict;
}

/* desc may be NULL for the defaults. A verifier keeps its buffers between frames, so make one and reuse it. The caller
 * frees it with gf_verifier_destroy. */
GF_API gf_status gf_verifier_create(const gf_verifier_desc *desc, gf_verifier **out, gf_error *error);
GF_API void gf_verifier_destroy(gf_verifier *verifier);

/* Gives GF_OK if a lawful renderer may draw `list` as `frame`, and GF_ERROR_MISMATCH, with the cause in `error`, if
 * none may. In both cases it fills `verdict`, which may be NULL. */
GF_API gf_status gf_verifier_judge(gf_verifier *verifier, const gf_draw_list *list, const gf_image *frame,
                                   gf_verdict *verdict, gf_error *error);

#endif
