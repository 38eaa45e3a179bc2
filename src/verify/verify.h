/* The verifier, for the rest of the oracle. */
#ifndef GF_VERIFY_VERIFY_H
#define GF_VERIFY_VERIFY_H

#include "verify/traits.h"

typedef struct gf_judge_options {
    gf_traits_set traits;        /* of which the picture must fit one; 0 for those of the verifier's profile */
    gf_traits_set explain_under; /* for a picture that is known to be bad: all the traits that it might have had */
    bool ignore_alpha;           /* besides the verifier's own context */
    bool stops_early;            /* at the first strip with a wrong colour; the verdict then covers only a part */
    bool derives_all;            /* even the pixels that are the same as the CPU's */
    const gf_image *reference;   /* the CPU's drawing of the list; if NULL, the verifier draws it */

    /* If not NULL, an image of the list's size that receives the conformant frame nearest to the one judged. The two
     * then differ in just the bad pixels, so whatever compares two pictures can box, explain and show the fault. */
    gf_image *nearest_conformant;
} gf_judge_options;

/* Such a frame may have no bad pixel and yet be wrong, so it must not count as a pass. */
static inline bool gf_is_too_wide_to_judge(const gf_verdict *verdict)
{
    return verdict->unjudged_pixels > 0;
}

#define GF_TOO_WIDE_TO_JUDGE                                                                                           \
    "some pixels may have too wide a range of colours, as happens under many faint layers or when coordinates are "    \
    "huge"

/* As gf_verifier_judge, but the caller must ask gf_is_too_wide_to_judge. */
gf_status gf_verifier_judge_with(gf_verifier *verifier, const gf_draw_list *list, const gf_image *frame,
                                 const gf_judge_options *options, gf_verdict *verdict, gf_error *error);

/* Takes a picture that has been judged, and quickly removes from *set the traits that a few of its pixels rule out. */
gf_status gf_verifier_keep_plausible(gf_verifier *verifier, const gf_draw_list *list, const gf_image *frame,
                                     const gf_judge_options *options, const gf_verdict *verdict, gf_traits_set *set,
                                     gf_error *error);

/* Whether a sample of the picture shows a filter that rounds at each step: it fits the narrowest traits, and has
 * colours that the exact mix would not give. To fit is not enough, since plain art fits any filter. */
gf_status gf_verifier_shows_steps(gf_verifier *verifier, const gf_draw_list *list, const gf_image *frame,
                                  bool ignore_alpha, bool *shows, gf_error *error);

/* For JSON: "conformant", "wrong_pixels", "wrong_size", "upside_down", and so on. */
const char *gf_finding_name(gf_finding finding);

#endif
