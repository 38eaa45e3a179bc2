/* Holds a picture against the ranges that were derived for its pixels, and words the verdict. */
#ifndef GF_VERIFY_VERDICT_H
#define GF_VERIFY_VERDICT_H

#include <goldframe/verify.h>

#include "verify/derive.h"

/* A range that spans more is wide. */
enum { GF_WIDE_LEVELS = 6 };

typedef struct gf_tally {
    const gf_image *frame;
    gf_range judged; /* 255 in the channels that count */

    /* These five may be set before the first strip. */
    const gf_image *drawn;        /* by the CPU; without it, no pixel is counted as unjudged */
    uint8_t *unjudged;            /* goes with `drawn`, and starts as zeros: each pixel's weight, from the top */
    const gf_mask *distant;       /* likewise, from the bottom: wide, and far from the CPU's */
    gf_image *nearest_conformant; /* a copy of the frame */
    bool stops_early;             /* at the first strip with a wrong colour */

    size_t pixels, wide_pixels, unbounded_pixels; /* of those derived; the last may have any colour */
    size_t unjudged_pixels, unjudged_weight, distant_pixels;
    size_t very_bad_pixels; /* outside their range by more than a wide one spans */
    unsigned ruled_out;     /* a bit for each mistake in reading back */
    int right, bottom;      /* of the bad pixels' box */
    gf_verdict verdict;
} gf_tally;

gf_tally gf_tally_begin(const gf_image *frame, bool ignore_alpha);
gf_strip_callback gf_tally_add_strip;

/* Whether some pixel is bad in more than its alpha. */
bool gf_tally_has_wrong_color(const gf_tally *tally);

/* Whether the picture is bad, but could be right when upside down or with red and blue exchanged. */
bool gf_tally_may_be_rearranged(const gf_tally *tally);

/* Whether they fill a square, or too much of the frame. */
bool gf_tally_has_too_many_unjudged(const gf_tally *tally);

void gf_tally_mask_unjudged(const gf_tally *tally, const gf_mask *mask);

/* Takes narrower ranges for unjudged pixels. One whose colour is in such a range has been judged after all. */
gf_strip_callback gf_tally_vouch_for_strip;

/* Completes the verdict, but for its counts of all and of wide pixels. GF_ERROR_MISMATCH if a pixel is bad. */
gf_status gf_tally_conclude(gf_tally *tally, gf_error *error);

#endif
