/* One node of the tree: what it is, and what actions change. */
#ifndef GF_COCOS_NODE_NODE_H
#define GF_COCOS_NODE_NODE_H

#include <goldframe/node.h>

#include "base/memory.h"
#include "cocos/engine/window.h"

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
    bool fresh;   /* what `pending` was at the end of this frame's tick */
} gf_node_camera;

/* What an Animate shows on a sprite. Of `sprite`, only what describes the picture counts, and that is retained. */
typedef struct gf_sprite_frame {
    gf_node_desc sprite;
    bool has_anchor;
    gf_vec2 anchor;
} gf_sprite_frame;

typedef struct gf_tree_node gf_tree_node;

struct gf_tree_node {
    gf_node id;
    gf_node_desc desc; /* its name, image and model are the node's own */
    gf_node_properties properties;
    gf_node_grid grid;
    gf_node_camera camera;

    gf_vec2 laid_out_size; /* a sprite's size when its quad was last placed: at first, and at each flip by an action */
    uint32_t attachment;   /* the node of its parent's model that carries it, or GF_NO_NODE */
    gf_arena names;        /* of its hidden meshes, and the next two */
    const char *atlas, *atlas_image; /* for a sprite that was given an "image" in place of its sheet's own */
    gf_pose *pose;
    gf_mat4 *bone_frames; /* the pose's, in one array, for traces */

    /* Used by action/. */
    struct gf_entry *entry;
    struct gf_task *current_clip;
    size_t extra_references;
    bool keeps_name; /* it is the target of an event's action, which must find it even once it is removed */

    /* Used by tree.c. */
    char *label; /* its name, or else its path from a named node, as in "stage/sprite[0]" */
    gf_tree_node *parent;
    gf_tree_node **children; /* by rising z, and then by arrival; they lie somewhere in child_storage */
    gf_tree_node **child_storage;
    uint64_t arrival, arrivals; /* its serial number among its siblings, and the last that it gave a child */
    size_t child_count, child_capacity;
    gf_tree_node *next_named, *previous_named, *next_in_bucket, *next_destroyed;
    int depth;
    bool destroyed;
};

/* Makes a node that is in no tree yet, with the engine's defaults for its type. */
gf_status gf_tree_node_make(const gf_node_desc *desc, const gf_window *window, gf_tree_node **out, gf_error *error);

/* The last release frees the node. One that is out of its tree has no parent or children to look at. */
gf_tree_node *gf_tree_node_retain(gf_tree_node *node);
void gf_tree_node_release(gf_tree_node *node);

/* `anchor` may be NULL. */
gf_sprite_frame gf_sprite_frame_copy(const gf_node_desc *sprite, const gf_vec2 *anchor);
void gf_sprite_frame_release(gf_sprite_frame *frame);

/* Checks a frame, and writes out the sizes that it leaves at 0. */
gf_status gf_sprite_frame_complete(gf_sprite_frame *frame, const gf_window *window, gf_error *error);
void gf_tree_node_show_frame(gf_tree_node *node, const gf_sprite_frame *frame);

/* The colour and opacity that it is drawn with: its own, dimmed by the ancestors that cascade. */
gf_color gf_tree_node_shown_color(const gf_tree_node *node);

gf_status gf_node_properties_check(const gf_node_properties *properties, gf_rules rules, gf_error *error);

/* For a child's "bone": the node of the parent's model that has that name. */
gf_status gf_tree_node_find_bone(const gf_tree_node *parent, const char *name, uint32_t *out, gf_error *error);

/* A model needs this before it is drawn. */
gf_status gf_tree_node_give_pose(gf_tree_node *node, gf_isa isa, gf_error *error);

/* Skins a model by what its clips left in this tick. */
gf_status gf_tree_node_pose(gf_tree_node *node, gf_error *error);

/* "node", "sprite", "color", "model", and then NULL. */
extern const char *const gf_node_type_names[];

static inline bool gf_node_type_is_quad(gf_node_type type)
{
    return type == GF_NODE_SPRITE || type == GF_NODE_COLOR;
}

static inline bool gf_node_type_has_color(gf_node_type type, bool cascades)
{
    return gf_node_type_is_quad(type) || (type == GF_NODE_PLAIN && cascades);
}

static inline bool gf_tree_node_has_color(const gf_tree_node *node)
{
    return gf_node_type_has_color(node->desc.type, node->properties.cascade_opacity || node->properties.cascade_color);
}

#endif
