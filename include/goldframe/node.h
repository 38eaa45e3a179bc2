/* The nodes of a stage. Coordinates are the engine's: points, from the bottom left, y up. */
#ifndef GOLDFRAME_NODE_H
#define GOLDFRAME_NODE_H

#include "grid.h"
#include "model.h"
#include "stage.h"

/* Names a node of one stage. It is safe to keep after the node is destroyed: calls then fail. All zero is no node. */
typedef struct gf_node {
    uint32_t index, generation;
} gf_node;

static inline bool gf_node_equal(gf_node a, gf_node b)
{
    return a.index == b.index && a.generation == b.generation;
}

typedef enum gf_node_type {
    GF_NODE_PLAIN = 0, /* draws nothing itself */
    GF_NODE_SPRITE = 1,
    GF_NODE_COLOR = 2, /* a rectangle of one colour, as CCLayerColor */
    GF_NODE_MODEL = 3
} gf_node_type;

/* What a node is, which never changes. The node holds on to its image and model, so the caller may destroy them. */
typedef struct gf_node_desc {
    size_t struct_size;
    const char *name; /* unique in the stage, or NULL; copied. Only named nodes are traced */
    gf_node_type type;

    /* A sprite's texture, used as it is: gf_texture_load (scene.h) prepares a file as the engine does.
     * For a model, a texture for every part in place of its own. */
    const gf_image *image;
    bool premultiplied; /* the image is; this decides a sprite's default blend, and how opacity tints it */
    gf_filter filter;
    gf_rect rect; /* the part of the image, in points from its top left; all zero is the whole */

    /* For a frame of a sprite sheet, in points. */
    gf_vec2 source_size; /* before it was trimmed to `rect`; all zero if this is no such frame */
    gf_vec2 offset;      /* from the middle of that to the middle of what is left, y up */
    bool rotated;        /* it lies turned clockwise in the sheet, where `rect`'s width runs downwards */

    const gf_model *model;
    gf_primitive draw;
    gf_shading shading;
    bool untextured; /* leave out the model's textures */
    bool show_bones; /* draw the skeleton on top */
} gf_node_desc;

static inline gf_node_desc gf_node_defaults(gf_node_type type)
{
    GF_SIZED(gf_node_desc, desc);
    desc.type = type;
    return desc;
}

/* What can change. A new node has the engine's defaults for its type: get these, change some, and set them. */
typedef struct gf_node_properties {
    size_t struct_size;
    gf_vec2 position;
    gf_vec2 anchor; /* as a fraction of size */
    gf_vec2 size;
    gf_vec3 scale;  /* z counts from 3.17 */
    gf_vec2 skew;   /* degrees */
    float rotation; /* degrees, clockwise */
    int z;          /* the drawing order among siblings */
    bool visible;
    bool flip_x, flip_y; /* sprites */
    gf_color color;      /* sprites and colour layers; alpha is the opacity */
    gf_blend blend;      /* likewise */
    gf_rect grid_rect;   /* from 3.17: what a new grid covers; all zero is the grab's whole texture */

    /* Models: T * R * S, inside the transform above. */
    gf_vec3 position3d;
    gf_quat rotation3d;
    gf_vec3 scale3d;
} gf_node_properties;

/* Only for gf_node_get_properties to fill: set as it is, it would hide the node and scale it to nothing. */
static inline gf_node_properties gf_node_properties_empty(void)
{
    GF_SIZED(gf_node_properties, properties);
    return properties;
}

/* What a trace records of a node. From a stage, the pointers are valid until it next changes. */
typedef struct gf_node_state {
    size_t struct_size;
    const char *name;
    gf_node_type type;
    gf_vec2 position, scale, skew;
    float rotation;
    bool visible;
    gf_color color;           /* recorded for sprites and colour layers */
    size_t running_actions;   /* top-level ones */
    const gf_grid_view *grid; /* NULL unless a grid is active */

    /* Models, in their own space. */
    size_t vertex_count, bone_count;
    const gf_vec3 *vertices;
    const char *const *bone_names;
    const gf_mat4 *bone_frames;
} gf_node_state;

/* A plain, visible node at the origin. */
static inline gf_node_state gf_node_state_defaults(void)
{
    GF_SIZED(gf_node_state, state);
    state.scale.x = state.scale.y = 1;
    state.visible = true;
    state.color.r = state.color.g = state.color.b = state.color.a = 255;
    return state;
}

/* The node that every other descends from. It cannot be destroyed. */
GF_API gf_node gf_stage_root(const gf_stage *stage);

/* The node of that name, or no node. */
GF_API gf_node gf_stage_find(const gf_stage *stage, const char *name);

/* Walks the named nodes, oldest first: the one after `node`, or the first if `node` is no node; then no node. */
GF_API gf_node gf_stage_next_named(const gf_stage *stage, gf_node node);

/* No node for the root, or for a node that is gone. */
GF_API gf_node gf_node_parent(const gf_stage *stage, gf_node node);

/* The children in drawing order, from index 0; then no node. */
GF_API gf_node gf_node_child(const gf_stage *stage, gf_node node, size_t index);

/* Adds a child to `parent`, after any sibling of the same z. desc may be NULL for a plain node, and out may be NULL. */
GF_API gf_status gf_node_create(gf_stage *stage, gf_node parent, const gf_node_desc *desc, gf_node *out,
                                gf_error *error);

/* Destroys the node, its descendants and all their actions; nothing if it is gone already. Safe in any callback. */
GF_API void gf_node_destroy(gf_stage *stage, gf_node node);

GF_API bool gf_node_exists(const gf_stage *stage, gf_node node);

GF_API gf_status gf_node_get_properties(const gf_stage *stage, gf_node node, gf_node_properties *properties,
                                        gf_error *error);
GF_API gf_status gf_node_set_properties(gf_stage *stage, gf_node node, const gf_node_properties *properties,
                                        gf_error *error);

/* *state comes from gf_node_state_defaults. */
GF_API gf_status gf_node_get_state(const gf_stage *stage, gf_node node, gf_node_state *state, gf_error *error);

#endif
