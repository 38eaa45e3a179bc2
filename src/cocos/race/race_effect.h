/* The course for a race on an effect: its grid, a frame that shows it, and our own loop for it. */
#ifndef GF_COCOS_RACE_RACE_EFFECT_H
#define GF_COCOS_RACE_RACE_EFFECT_H

#include <goldframe/race.h>

#include "cocos/action/task.h"

typedef struct gf_race_effect {
    gf_stage *stage;
    gf_draw_list *list;
    const gf_grid_view *grid;
    gf_run *run;
    int next_frame;
    gf_random random; /* as the next frame must find it */
} gf_race_effect;

/* Sets up desc->effect, and points desc's buffers, its list and a missing reference at it. `course` starts zeroed and
 * must not move. Free it even after a failure. */
gf_status gf_race_effect_open(gf_race_effect *course, gf_race_desc *desc, gf_error *error);
void gf_race_effect_free(gf_race_effect *course);

#endif
