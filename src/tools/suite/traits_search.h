/* Finds the traits that most of a run's frames fit. The run is tried under one guess after another. A frame that fails
 * a guess is also tried quickly against the rest, so that few guesses are needed, and none but the first for llvmpipe.
 */
#ifndef GF_TOOLS_SUITE_TRAITS_SEARCH_H
#define GF_TOOLS_SUITE_TRAITS_SEARCH_H

#include "verify/traits.h"

/* For each of the traits, how many frames are known not to fit. */
typedef struct gf_misfits {
    int counts[GF_TRAITS_COUNT];
    int in_steps;            /* frames that show a filter that rounds at each step, though they fit a looser one too */
    gf_traits_set ruled_out; /* in a shard: the traits that some frame does not fit, though it passed */
} gf_misfits;

typedef struct gf_traits_search {
    gf_traits_set allowed, tried;
    gf_traits guess;
    bool is_final, has_one_case;
    bool is_shard;    /* whose frames `merge` must be able to hold to the same traits as the others' */
    gf_misfits least; /* exact for those that were tried */
} gf_traits_search;

gf_traits_search gf_traits_search_begin(gf_traits_set allowed, size_t cases);

/* Takes what a whole run under the guess has found. Makes the next guess, or settles on one that was tried. */
void gf_traits_search_advance(gf_traits_search *search, const gf_misfits *found);

/* Whether a case that found this under the guess can give its result now. If not, it is run again. */
bool gf_traits_search_accepts(const gf_traits_search *search, const gf_misfits *found);

#endif
