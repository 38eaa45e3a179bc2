/* One node of the tree: what it is, and what actions change. */
#ifndef GF_NODE_NODE_H
#define GF_NODE_NODE_H

#include <goldframe/node.h>

#include "engine/window.h"

typedef struct gf_node_grid {
    gf_grid *buffers;
    gf_grid *lent;     /* the one that a user's function is writing, which must outlive its call */
    const char *maker; /* the type of the effect that made it */
    int64_t reuses;
    bool active;
    bool needs_depth;
    bool expected; /* the node has, or will be given, a grid action: it is a NodeGrid */
} gf_node_grid;

typedef struct gf_node_camera {
    gf_vec3 eye;
    bool moved;   /* ever; until then the camera does nothing */
    bool pending; /* moved since the node was last visited */
    bool fresh;   /* what `pending` was when this frame was settled */
} gf_node_camera;

typedef struct gf_tree_node gf_tree_node;

struct gf_tree_node {
    gf_node id;
    gf_node_desc desc; /* its name, image and model are the node's own */
    gf_node_properties properties;
    gf_node_grid grid;
    gf_node_camera camera;

    gf_vec2 laid_out_size; /* a sprite's size when its quad was last placed: at first, and at each flip by an action */
    gf_pose *pose;
    gf_mat4 *bone_frames; /* the pose's, in one array, for traces */

    /* The action room's. */
    struct gf_entry *entry;
    struct gf_task *current_clip;
    struct gf_run *current_clip_run;

    /* The tree's. */
    char *label; /* its name, or else the way to it from a named node, as in "stage/sprite[0]" */
    gf_tree_node *parent;
    gf_tree_node **children; /* by rising z, and then by arrival; they lie somewhere in child_room */
    gf_tree_node **child_room;
    uint64_t arrival, arrivals; /* its serial number among its siblings, and the last that it gave a child */
    size_t child_count, child_capacity;
    gf_tree_node *next_named, *previous_named, *next_in_bucket, *next_destroyed;
    int depth;
    bool destroyed;
};

/* Makes a node that is in no tree yet, with the engine's defaults for its type. */
gf_status gf_tree_node_make(const gf_node_desc *desc, const gf_window *window, gf_tree_node **out, gf_error *error);
void gf_tree_node_free(gf_tree_node *node);

gf_status gf_node_properties_check(const gf_node_properties *properties, gf_rules rules, gf_error *error);

/* A model needs this before it is drawn. */
gf_status gf_tree_node_give_pose(gf_tree_node *node, gf_isa isa, gf_error *error);

/* Skins a model by what its clips left in this tick. */
gf_status gf_tree_node_pose(gf_tree_node *node, gf_error *error);

/* "node", "sprite", "color", "model", and then NULL. */
extern const char *const gf_node_type_names[];

static inline bool gf_tree_node_has_color(const gf_tree_node *node)
{
    return node->desc.type == GF_NODE_SPRITE || node->desc.type == GF_NODE_COLOR;
}

#endif
