/* The inside of a gf_model: one form for every file format. Readers fill it, and gf_model_finalize makes it ready.
 * Every index in a finalized model is in range and every number is finite. */
#ifndef GF_COCOS_MODEL_MODEL_H
#define GF_COCOS_MODEL_MODEL_H

#include <goldframe/model.h>

#include "base/buffer.h"
#include "base/limits.h"
#include "base/matrix.h"
#include "base/memory.h"
#include "base/words.h"

#include <stdatomic.h>

#define GF_NO_NODE UINT32_MAX

/* A node's place within its parent: T(parent's length, 0, 0) * T * R * S. Only a rig's bones have a length. */
typedef struct gf_placement {
    gf_vec3 translation;
    gf_quat rotation;
    gf_vec3 scale;
    float length;
} gf_placement;

#define GF_PLACEMENT_IDENTITY ((gf_placement){{0, 0, 0}, {0, 0, 0, 1}, {1, 1, 1}, 0})

typedef struct gf_model_node {
    const char *name;
    uint32_t parent;
    gf_placement rest;
    const gf_mat4 *matrix;   /* if given, stands for `rest` until a clip keys the node */
    bool keys_follow_matrix; /* keyed, it is matrix * T * R * S: a bundle's node that is no bone */
    bool ignores_keys;       /* it has a matrix, and keeps to it */
    bool is_bone;
    uint32_t bone; /* set by gf_model_finalize, for a bone: its number among them */
    size_t morph_count;
    const float *morph_weights; /* at rest; NULL is all 0 */
    size_t first_morph;         /* set by gf_model_finalize: its place among a pose's weights */
} gf_model_node;

/* What a morph target adds to each vertex at a weight of 1. Either may be NULL. */
typedef struct gf_morph_target {
    const gf_vec3 *positions, *normals;
} gf_morph_target;

typedef struct gf_material {
    gf_vec4 color;
    const gf_image *texture; /* kept by the model, and prepared for the alpha mode */
    gf_filter filter;
    gf_wrap wrap_u, wrap_v;
    gf_alpha_mode alpha_mode;
    uint8_t alpha_cutoff;
    bool double_sided;
    bool is_unlit;            /* even under the headlight */
    bool has_straight_colors; /* blended vertex colours are multiplied by their alpha only once interpolated */
    const gf_image *tinted;   /* the texture times the colour, where that product is taken in linear light; or NULL */
} gf_material;

typedef struct gf_mesh {
    gf_primitive primitive;
    size_t vertex_count, index_count;
    const uint32_t *indices; /* three, two or one for each primitive */
    const gf_vec3 *positions;
    const gf_vec3 *normals; /* this and the next two may be NULL */
    const gf_vec2 *texcoords;
    const gf_vec4 *colors;
    size_t influences;      /* for each vertex */
    const uint32_t *joints; /* into the part's skin */
    const float *weights;
    size_t target_count;
    const gf_morph_target *targets;
} gf_mesh;

/* Joint j moves a vertex by frame * (the world matrix of nodes[j]) * inverse_binds[j]. GF_NO_NODE is the identity. */
typedef struct gf_skin {
    size_t joint_count;
    const uint32_t *nodes;
    const gf_mat4 *inverse_binds;
    uint32_t frame;           /* in a bundle, the node that holds the part; else GF_NO_NODE */
    const char **joint_names; /* set by gf_model_finalize */
    size_t first_joint;       /* set on adding: its place among a pose's palettes */
} gf_skin;

/* One mesh on one node: a draw. */
typedef struct gf_part {
    const char *name;
    const char *mesh_name; /* in glTF, where `name` is the node's; else NULL. Kept by the model */
    const gf_mesh *mesh;
    gf_material material;
    uint32_t node;       /* gives its morph weights, and its matrix if it has no skin; may be GF_NO_NODE */
    const gf_skin *skin; /* one of the model's, or NULL */
    size_t first_vertex; /* set on adding: its place among a pose's vertices */
} gf_part;

typedef enum gf_key_interpolation { GF_KEYS_LINEAR, GF_KEYS_STEP, GF_KEYS_CUBIC } gf_key_interpolation;

typedef enum gf_property {
    GF_CHANNEL_TRANSLATION,
    GF_CHANNEL_ROTATION,
    GF_CHANNEL_SCALE,
    GF_CHANNEL_LENGTH,
    GF_CHANNEL_MORPH,
    GF_CHANNELS
} gf_property;

/* The keys of one property. Times never fall. A cubic key has an in-tangent, a value and an out-tangent. */
typedef struct gf_channel {
    size_t key_count; /* 0: the property is not keyed */
    size_t width;     /* floats in a value */
    gf_key_interpolation interpolation;
    const float *times, *values;
} gf_channel;

typedef struct gf_track {
    uint32_t node; /* no two tracks of a clip have the same; GF_NO_NODE if only other models have it */
    const char *name;
    gf_channel channels[GF_CHANNELS];
} gf_track;

typedef struct gf_clip {
    const char *name;
    float length; /* in seconds. A bundle's key times are fractions of it; the others' are seconds */
    size_t track_count;
    gf_track *tracks;
} gf_clip;

struct gf_model {
    atomic_int ref_count;
    gf_arena arena;     /* everything but the growing arrays and the images */
    const char *format; /* "glTF 2.0", "c3b 0.3" */
    bool is_bundle;     /* Cocos2d-x's own: .c3t or .c3b */
    bool has_skeleton_frame;
    uint32_t
        skeleton_frame; /* in a bundle, the node that moves all that the bones carry, though it is not their parent */

    gf_model_node *nodes;
    gf_part *parts;
    gf_clip *clips;
    gf_image **images;
    const char **files; /* every path that was read, the model's own first */
    size_t node_count, part_count, clip_count, image_count, file_count;
    size_t node_capacity, part_capacity, clip_capacity, image_capacity, file_capacity;
    gf_skin **skins;
    size_t skin_count, skin_capacity;
    size_t vertex_count, index_count, weight_count, joint_count; /* over all parts and skins */

    /* Set by gf_model_finalize. */
    uint32_t *order;        /* the nodes, parents first */
    gf_name_entry *by_name; /* node_count is added to the index of what is no bone, so that bones come first */
    uint32_t *bones;
    const char **bone_names; /* no two alike and none empty, as a trace needs */
    size_t bone_count, morph_count;
};

/* Adds a reference, which gf_model_destroy releases. NULL gives NULL. */
gf_model *gf_model_retain(const gf_model *model);

static inline bool gf_model_is_bundle(const gf_model *model)
{
    return model->is_bundle;
}

/* Fails unless `source` has that clip and, if it is another model, the clip keys something that `model` has. */
gf_status gf_model_check_clip(const gf_model *model, const gf_model *source, size_t clip, gf_error *error);

/* The node of that name, a bone if there is one; else GF_NO_NODE. */
uint32_t gf_model_find_node(const gf_model *model, const char *name);

/* Sets hidden[i] for each part of that name. If there is none, the error has the nearest. */
gf_status gf_model_mark_parts(const gf_model *model, const char *name, bool *hidden, gf_error *error);

/* The node of `model` that a track of `source` keys, or GF_NO_NODE. */
uint32_t gf_track_node(const gf_track *track, const gf_model *source, const gf_model *model);

/* Appends all that decides the model's vertices and pixels, textures included, as the bytes that
 * docs/reference/formats.md describes. Their hash changes when the decoded model does, and not when a file is merely
 * saved again. */
void gf_model_serialize(const gf_model *model, gf_buffer *out);

/* ---- For readers: make an empty model, add to it, and finalize it. ---- */

gf_status gf_model_create(gf_model **out, gf_error *error);
gf_status gf_model_add_node(gf_model *model, const gf_model_node *node, gf_error *error);
gf_status gf_model_add_part(gf_model *model, const gf_part *part, gf_error *error);
gf_status gf_model_add_clip(gf_model *model, const gf_clip *clip, gf_error *error);
gf_status gf_model_add_skin(gf_model *model, const gf_skin *skin, const gf_skin **out, gf_error *error);
gf_status gf_model_add_file(gf_model *model, const char *path, gf_error *error);

/* The model takes over the caller's reference to the image, even if this fails. */
gf_status gf_model_add_image(gf_model *model, gf_image *image, gf_error *error);

/* Makes a straight-alpha picture into what that mode draws with: opaque, as it is, or premultiplied. */
void gf_texture_prepare(gf_image *image, gf_alpha_mode mode);

/* Readies one vertex for a skin whose joint 0 stands still: moves its joints up by one, and divides its weights, none
 * negative, by their sum. A vertex with no weight gets joint 0, and so stays where it is. */
void gf_influences_prepare(uint32_t *joints, float *weights, size_t count);

/* Sorts the nodes and the bones, and finds cycles. A reader may do this early, to find nodes by name, once it has added
 * them all. */
gf_status gf_model_index_nodes(gf_model *model, gf_error *error);

/* Lays out a pose, within the limits. Readers check their own indices, as only they can name the place. */
gf_status gf_model_finalize(gf_model *model, gf_error *error);

#endif
