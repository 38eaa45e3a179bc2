/* A pixel's story: its history in the frame, and through each blit the history of the texels that it showed. */
#ifndef GF_ORACLE_EXPLAIN_H
#define GF_ORACLE_EXPLAIN_H

#include "base/buffer.h"
#include "draw/list.h"
#include "raster/history.h"

typedef struct gf_story gf_story;

typedef struct gf_story_step {
    gf_pixel_event event;
    const gf_draw *draw; /* NULL for a clear */

    /* For a blit, the texels of its grab that were mixed, heaviest first. Inside a grab, only the heaviest. */
    gf_story *texels;
    size_t texel_count;
} gf_story_step;

struct gf_story {
    int x, y;      /* in the frame, from its top left; in a grab, from its bottom left */
    double weight; /* in the sample that took it; 1 for the frame's pixel */
    gf_story_step *steps;
    size_t step_count;
    gf_color color; /* at the end */
};

/* The story lives in the arena, and points into the list. */
gf_status gf_story_of(gf_arena *arena, const gf_draw_list *list, int x, int y, gf_story *out, gf_error *error);

#endif
