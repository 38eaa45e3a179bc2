/* Judges a frame that any renderer drew against the draw list that it should show. There is no threshold to pick.
 *
 * For each pixel the verifier derives the colours that a conformant GL rasterizer may give there. One pixel outside
 * them fails the frame.
 *
 *     if (gf_verifier_judge(verifier, list, screenshot, NULL, &error) != GF_OK)
 *         puts(error.message); */
#ifndef GOLDFRAME_VERIFY_H
#define GOLDFRAME_VERIFY_H

#include "draw.h"

typedef struct gf_verifier gf_verifier;

/* Which renderers count as conformant. All profiles allow 8-bit filter weights. None allows dithering or multisampling.
 */
typedef enum gf_profile {
    GF_PROFILE_DESKTOP = 0, /* 8 subpixel bits, float texcoords, 24-bit depth */
    GF_PROFILE_MOBILE = 1,  /* 4 subpixel bits, mediump texcoords, lowp colours, 16-bit depth */
    GF_PROFILE_AUTO = 2     /* the default: as desktop, but with the subpixel bits and rounding that the frame shows */
} gf_profile;

typedef struct gf_verifier_desc {
    gf_profile profile;
    bool ignore_alpha; /* for screenshots, which do not keep the colour buffer's alpha */
} gf_verifier_desc;

/* Each mistake is named only if the frame passes once it is undone. Later versions may name more. */
typedef enum gf_finding {
    GF_FINDING_LAWFUL = 0, /* the frame is conformant, and passes */
    GF_FINDING_WRONG_PIXELS = 1,
    GF_FINDING_WRONG_SIZE = 2,
    GF_FINDING_UPSIDE_DOWN = 3,
    GF_FINDING_RED_BLUE_EXCHANGED = 4,
    GF_FINDING_UPSIDE_DOWN_AND_EXCHANGED = 5,
    GF_FINDING_WRONG_ALPHA = 6 /* and nothing else */
} gf_finding;

/* Pixels are counted from the image's top left. If the size is wrong, all but `finding` is zero. */
typedef struct gf_verdict {
    size_t pixels;          /* in the frame */
    size_t bad_pixels;      /* that no conformant renderer gives */
    size_t wide_pixels;     /* where a channel was allowed more than 6 levels; estimated from a sample */
    size_t unjudged_pixels; /* unlike the CPU's, and allowed too much to be judged; 0 if only a few stray ones are */
    gf_finding finding;
    int left, top, width, height;   /* the box around the bad pixels */
    int worst_x, worst_y;           /* the pixel that is farthest from what is allowed */
    int worst_excess;               /* by how many levels */
    gf_color worst_color;           /* what it is */
    gf_color worst_low, worst_high; /* the nearest range that is allowed there */
} gf_verdict;

static inline gf_verifier_desc gf_verifier_defaults(void)
{
    gf_verifier_desc desc = GF_ZERO;
    desc.profile = GF_PROFILE_AUTO;
    return desc;
}

static inline gf_verdict gf_verdict_defaults(void)
{
    gf_verdict verdict = GF_ZERO;
    return verdict;
}

/* desc may be NULL for the defaults. A verifier keeps its buffers between frames, so make one and reuse it. The caller
 * frees it with gf_verifier_destroy. */
GF_API gf_status gf_verifier_create(const gf_verifier_desc *desc, gf_verifier **out, gf_error *error);
GF_API void gf_verifier_destroy(gf_verifier *verifier);

/* Gives GF_OK if a conformant renderer may draw `list` as `frame`, and GF_ERROR_MISMATCH, with the cause in `error`, if
 * none may. If some pixels are unjudged and none is bad, it gives GF_ERROR_LIMIT. In all three cases it fills
 * `verdict`, which may be NULL. */
GF_API gf_status gf_verifier_judge(gf_verifier *verifier, const gf_draw_list *list, const gf_image *frame,
                                   gf_verdict *verdict, gf_error *error);

#endif
