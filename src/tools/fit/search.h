/* Finding the values whose frames are nearest to the wanted ones. Its path depends on nothing but those frames. */
#ifndef GF_TOOLS_FIT_SEARCH_H
#define GF_TOOLS_FIT_SEARCH_H

#include "tools/fit/trials.h"

typedef struct gf_fit {
    double values[GF_MAX_UNKNOWNS];
    bool is_ambiguous[GF_MAX_UNKNOWNS]; /* with quite another value, the frames would fit as well */
    size_t tries;
} gf_fit;

/* It stops early if the frames are all but the same, and otherwise soon after `most_tries`. */
gf_status gf_fit_search(gf_trials *trials, size_t most_tries, gf_fit *out, gf_error *error);

#endif
