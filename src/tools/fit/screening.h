/* With a random effect, values next to the right ones look no better than any others, so there is no slope to descend.
 * Screening tries combinations one by one, on a single frame, and begins with those that are likely to be right. */
#ifndef GF_TOOLS_FIT_SCREENING_H
#define GF_TOOLS_FIT_SCREENING_H

#include "cocos/engine/random.h"
#include "tools/fit/trials.h"

/* Of one value of one unknown. */
typedef struct gf_value_tally {
    double tried, near[GF_STATISTICS];
} gf_value_tally;

typedef struct gf_screening {
    gf_trials trials; /* of one frame */
    size_t sizes[GF_MAX_UNKNOWNS], combination_count;
    float *weights; /* of each combination */
    bool *is_tried;
    gf_value_tally *tallies;
    gf_trial *batch;
    struct gf_screened *results;
    size_t count, capacity; /* of the results */
    gf_random random;
} gf_screening;

/* Close it even if this fails. */
gf_status gf_screening_open(gf_screening *self, const gf_trials *trials, gf_error *error);
void gf_screening_close(gf_screening *self);

/* Tries some more combinations, and gives the best of them. NULL if none is left, or there are far too many. */
gf_status gf_screening_next(gf_screening *self, const gf_trial **best, gf_error *error);

#endif
