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

/* Triangles that a sprite draws in place of its rectangle, as for a frame of a sheet that was packed as polygons. */
typedef struct gf_polygon gf_polygon;

/* Positions are in points from the sprite's bottom left; v = 0 is the image's top row. Everything is copied. The caller
 * frees *out with gf_polygon_destroy; a node keeps it alive for as long as it needs it. */
GF_API gf_status gf_polygon_create(const gf_vec2 *positions, const gf_vec2 *texcoords, size_t vertex_count,
                                   const uint32_t *indices, size_t index_count, gf_polygon **out, gf_error *error);
GF_API void gf_polygon_destroy(gf_polygon *polygon);

/* What a node is, which never changes. The node holds on to its image and model, so the caller may destroy them. */
typedef struct gf_node_desc {
    const char *name; /* unique in the stage, or NULL; copied. Only named nodes are traced */
    gf_node_type type;

    /* For a child of a model: the bone, or other node of the model's file, in whose frame it stands; or NULL. */
    const char *bone;

    /* A sprite's texture, used as it is: gf_texture_load (scene.h) prepares a file as the engine does.
     * For a model, a texture for every part in place of its own. */
    const gf_image *image;
    bool premultiplied; /* the image is; this decides a sprite's default blend, and how opacity tints it */
    gf_filter filter;
    gf_rect rect; /* the part of the image, in points from its top left; all zero is the whole */

    /* For a frame of a sprite sheet, in points. */
    gf_vec2 source_size;       /* before it was trimmed to `rect`; all zero if this is no such frame */
    gf_vec2 offset;            /* from the middle of that to the middle of what is left, y up */
    bool rotated;              /* it lies turned clockwise in the sheet, where `rect`'s width runs downwards */
    const gf_polygon *polygon; /* or NULL. The sprite's size does not stretch it */

    const gf_model *model;
    gf_primitive draw;
    gf_shading shading;
    bool untextured;         /* leave out the model's textures */
    bool show_bones;         /* draw the skeleton on top */
    const char *const *hide; /* the names of meshes that are not drawn; copied */
    size_t hide_count;
} gf_node_desc;

static inline gf_node_desc gf_node_defaults(gf_node_type type)
{
    gf_node_desc desc = GF_ZERO;
    desc.type = type;
    return desc;
}

/* What can change. A new node has the engine's defaults for its type: get these, change some, and set them. */
typedef struct gf_node_properties {
    gf_vec2 position;
    gf_vec2 anchor; /* as a fraction of size */
    gf_vec2 size;
    gf_vec3 scale;  /* z counts from 3.17 */
    gf_vec2 skew;   /* degrees */
    float rotation; /* degrees, clockwise */
    int z;          /* the drawing order among siblings */
    bool visible;
    bool flip_x, flip_y; /* sprites */
    gf_color color;      /* sprites, colour layers, and plain nodes that cascade; alpha is the opacity */
    gf_blend blend;      /* sprites and colour layers */

    /* From 3.17: the opacity, or the colour, that it is shown with multiplies its children's. */
    bool cascade_opacity, cascade_color;

    gf_rect grid_rect; /* from 3.17: what a new grid covers; all zero is its whole off-screen texture */

    /* Models: T * R * S, inside the transform above. */
    gf_vec3 position3d;
    gf_quat rotation3d;
    gf_vec3 scale3d;
} gf_node_properties;

/* Only for gf_node_get_properties to fill: set as it is, it would hide the node and scale it to nothing. */
static inline gf_node_properties gf_node_properties_empty(void)
{
    gf_node_properties properties = GF_ZERO;
    return properties;
}

/* What a trace records of a node. From a stage, the pointers are valid until it next changes. */
typedef struct gf_node_state {
    const char *name;
    gf_node_type type;
    gf_vec2 position, scale, skew;
    float rotation;
    bool visible;
    gf_color color;           /* its own; recorded for sprites and colour layers, and for a plain node that cascades */
    bool cascades;            /* opacity or colour */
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
    gf_node_state state = GF_ZERO;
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

GF_API gf_status gf_node_get_state(const gf_stage *stage, gf_node node, gf_node_state *state, gf_error *error);

#endif
