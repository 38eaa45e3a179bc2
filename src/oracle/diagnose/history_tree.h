/* A pixel's history in the frame and, under each draw that samples a target, the history of the texels that it showed.
 */
#ifndef GF_ORACLE_DIAGNOSE_HISTORY_TREE_H
#define GF_ORACLE_DIAGNOSE_HISTORY_TREE_H

#include "base/buffer.h"
#include "render/draw/list.h"
#include "render/history.h"

typedef struct gf_history_tree gf_history_tree;

typedef struct gf_history_step {
    gf_pixel_event event;
    const gf_draw *draw; /* NULL for a clear */

    /* For a blit, the texels of its grab that were mixed, heaviest first. Inside a grab, only the heaviest. */
    gf_history_tree *texels;
    size_t texel_count;
} gf_history_step;

struct gf_history_tree {
    int x, y;      /* in the frame, from its top left; in a grab, from its bottom left */
    double weight; /* in the sample that took it; 1 for the frame's pixel */
    gf_history_step *steps;
    size_t step_count;
    gf_color color; /* at the end */
};

/* The tree lives in the arena, and points into the list. */
gf_status gf_history_tree_of(gf_arena *arena, const gf_draw_list *list, int x, int y, gf_history_tree *out,
                             gf_error *error);

#endif
