/* The state that the engine draws with, and the draws that each kind of node makes from it. */
#ifndef GF_COCOS_STAGE_DRAW_H
#define GF_COCOS_STAGE_DRAW_H

#include "cocos/stage/stage.h"

typedef struct gf_render_state {
    const gf_stage *stage;
    gf_rules rules;
    gf_draw_list *list; /* NULL: nothing is drawn, but `carried` is kept up */
    gf_error *error;

    gf_mat4 director;   /* the director's projection */
    gf_mat4 base;       /* the modelview that goes with it: the view, or the identity if `director` includes that */
    gf_mat4 to_window;  /* from the root's space to clip space */
    gf_mat4 projection; /* not put back when a node's visit ends */
    gf_target target;
    gf_carried_state carried;
} gf_render_state;

/* A sprite, a colour layer or a model; nothing for a plain node. */
gf_status gf_draw_node(gf_render_state *state, const gf_tree_node *node, const gf_mat4 *modelview);

/* The node's grid, textured with its grab. */
gf_status gf_draw_grid(const gf_render_state *state, const gf_tree_node *node, gf_target grab,
                       const gf_mat4 *modelview);

#endif
