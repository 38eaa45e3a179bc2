/* The inside of a stage. */
#ifndef GF_COCOS_STAGE_STAGE_H
#define GF_COCOS_STAGE_STAGE_H

#include "cocos/action/manager.h"
#include "cocos/node/tree.h"

/* The GL state that the engine leaves from one frame to the next. */
typedef struct gf_carried_state {
    gf_blend blend;
    bool drew_model;
} gf_carried_state;

struct gf_stage {
    gf_stage_desc desc;
    gf_window window;
    gf_tree tree;
    gf_manager manager;
    gf_carried_state before, after; /* this frame */
    int calls_in_progress;          /* that may be running a callback, and so may be using a destroyed node */
    bool callback_made_node;        /* and so may edit its image from tick to tick */
};

/* gf_stage_create, with some rules inverted from the engine's own. */
gf_status gf_stage_create_toggled(const gf_stage_desc *desc, gf_rules toggled, gf_stage **out, gf_error *error);

/* Makes it as it was when it was created, at the same address. On failure it is unchanged. */
gf_status gf_stage_reset(gf_stage *stage, gf_error *error);

/* Fails if the node is gone. */
gf_status gf_stage_node(const gf_stage *stage, gf_node id, gf_tree_node **out, gf_error *error);

/* Frees the destroyed nodes, if nothing can still be using them. */
void gf_stage_free_destroyed(gf_stage *stage);

/* Visits the tree as the engine does, adding its draws to `list`; with no list, only to learn the GL state that the
 * frame leaves. */
gf_status gf_stage_walk(const gf_stage *stage, gf_draw_list *list, gf_carried_state *left, gf_error *error);

#endif
