/* Puts a case's pictures before the verifier, counts them against the run's traits, and looks into the bad ones. */
#ifndef GF_TOOLS_SUITE_VERIFY_PICTURES_H
#define GF_TOOLS_SUITE_VERIFY_PICTURES_H

#include "tools/suite/case_run.h"

#define GF_COUNT_FROM_ONE "the pictures seem to count from 1, as ffmpeg's do without -start_number 0"

typedef struct gf_pictures_desc {
    const char **paths; /* for each frame; NULL if GL draws them */
    bool starts_at_one, has_right_trace, is_game;
} gf_pictures_desc;

/* Judges the frames that run->has_picture flags. */
gf_status gf_verify_pictures(gf_case_run *run, const gf_pictures_desc *desc, gf_error *error);

#endif
