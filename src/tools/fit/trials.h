/* Drawing a scene with trial values, and measuring how far its frames are from the wanted ones. */
#ifndef GF_TOOLS_FIT_TRIALS_H
#define GF_TOOLS_FIT_TRIALS_H

#include <goldframe/renderer.h>

#include "base/pool.h"
#include "tools/cases/recording.h"
#include "tools/fit/pyramid.h"
#include "tools/fit/unknowns.h"
#include "tools/output/terminal.h"

typedef struct gf_trial {
    double values[GF_MAX_UNKNOWNS];
    double costs[GF_PYRAMID_LEVELS]; /* the sums of the squared differences */
    double misses[GF_STATISTICS];    /* if statistics are wanted */
    bool used_random;
} gf_trial;

typedef struct gf_trials {
    /* Filled by the caller, who zeroes the rest. */
    const gf_scene_spec *spec;
    const gf_unknowns *unknowns;
    int width, height;
    gf_progress *progress; /* may be NULL */
    bool wants_statistics;

    gf_renderer_desc renderer;
    const gf_recorded_frame *frames;
    size_t frame_count;
    gf_pyramid still, wanted;
    gf_pool *pool;
    struct gf_trial_worker *workers;
    gf_trial *known; /* all that have been run */
    size_t count, capacity;
} gf_trials;

/* The frames rise, and must last. Close it even if this fails. */
gf_status gf_trials_open(gf_trials *trials, const gf_recorded_frame *frames, size_t frame_count,
                         gf_renderer_desc renderer, gf_error *error);
void gf_trials_close(gf_trials *trials);

/* Brings each one's values into their ranges, and fills in its costs, on all threads. `pictures` may be NULL; otherwise
 * it has a pyramid for each, from gf_trials_make_pyramid, which gets its frames. */
gf_status gf_trials_run(gf_trials *trials, gf_trial *batch, size_t count, gf_pyramid *pictures, gf_error *error);
gf_status gf_trials_make_pyramid(const gf_trials *trials, gf_pyramid *out, gf_error *error);

/* Over red, green and blue, at full size. */
typedef struct gf_residual {
    double mean_error; /* in levels of 255 */
    double far_share;  /* of the pixels, that are off by more than GF_FAR_LEVELS */
} gf_residual;

enum { GF_FAR_LEVELS = 32 };

/* What is left between these frames, which may be others than the trials', and those that the values give. */
gf_status gf_trials_measure(gf_trials *trials, const double *values, const gf_recorded_frame *frames, size_t count,
                            gf_residual *out, gf_error *error);

#endif
