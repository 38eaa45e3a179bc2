/* Going downhill from one trial, to the bottom of its own valley. */
#ifndef GF_TOOLS_FIT_DESCENT_H
#define GF_TOOLS_FIT_DESCENT_H

#include "tools/fit/trials.h"

typedef struct gf_descent {
    gf_trials *trials;
    size_t reals[GF_MAX_UNKNOWNS], count; /* the unknowns that take fractions; only they are moved */
    double steps[GF_MAX_UNKNOWNS];        /* over which the slope is taken, as shares of their ranges */
    gf_pyramid pictures[GF_MAX_UNKNOWNS + 1];
    bool probes_down;
    bool steps_are_short; /* the last probe of some unknown changed no pixel, and its next will be longer */
} gf_descent;

/* Close it even if this fails. */
gf_status gf_descent_open(gf_descent *descent, gf_trials *trials, gf_error *error);
void gf_descent_close(gf_descent *descent);

/* Forgets what it has learnt of the scale of the last valley. */
void gf_descent_restart(gf_descent *descent);

/* Lowers the trial's cost at that level, until a step gains little. */
gf_status gf_descend(gf_descent *descent, gf_trial *trial, int level, gf_error *error);

#endif
