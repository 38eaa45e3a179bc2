/* Models and their poses: load one or build one in code, pose it from clips, then read or draw the result.
 *
 *     gf_model_load("hero.glb", &model, &error);
 *     gf_pose_create(model, GF_ISA_BEST, &pose, &error);
 *     gf_pose_add_clip(pose, model, walk, 0.25f, 1, &error);
 *     gf_pose_update(pose, &error);
 *     gf_pose_draw(pose, list, &style, &error);
 *
 * A model never changes once made, so any number of poses and threads may share it. */
#ifndef GOLDFRAME_MODEL_H
#define GOLDFRAME_MODEL_H

#include "draw.h"
#include "matrix.h"

typedef struct gf_model gf_model;
typedef struct gf_model_builder gf_model_builder;
typedef struct gf_pose gf_pose;

/* Reads glTF (.gltf, .glb), a Cocos2d-x bundle (.c3t, .c3b) or a rig (.gfrig), told apart by content, or an .obj, with
 * the textures that it needs. The caller frees *out with gf_model_destroy. */
GF_API gf_status gf_model_load(const char *path, gf_model **out, gf_error *error);

/* Releases the caller's reference. A pose or a node that uses the model keeps it alive. */
GF_API void gf_model_destroy(gf_model *model);

/* Names live as long as the model. A clip's may be empty; a bone with none, or with another's, gets its node's number
 * after a "#". Past the count: NULL, or 0. */
GF_API size_t gf_model_bone_count(const gf_model *model);
GF_API const char *gf_model_bone_name(const gf_model *model, size_t bone);
GF_API size_t gf_model_clip_count(const gf_model *model);
GF_API const char *gf_model_clip_name(const gf_model *model, size_t clip);
GF_API float gf_model_clip_length(const gf_model *model, size_t clip); /* in seconds */

/* Finds a clip by its name. If there is none, the error lists those that there are. */
GF_API gf_status gf_model_find_clip(const gf_model *model, const char *name, size_t *clip, gf_error *error);

/* Finds a bone by its exact name. If there is none, the error gives the nearest. */
GF_API gf_status gf_model_find_bone(const gf_model *model, const char *name, size_t *bone, gf_error *error);

/* ---- A model's buffers, for skinning it with code or a shader of your own ---- */

typedef enum gf_primitive { GF_PRIMITIVE_TRIANGLES = 0, GF_PRIMITIVE_LINES = 1, GF_PRIMITIVE_POINTS = 2 } gf_primitive;

/* The pointers live as long as the model. Before morph targets, a vertex v is posed as
 *
 *     the sum over i < influences of weights[v * influences + i] * palette[joints[v * influences + i]] * positions[v]
 *
 * with the palette of gf_pose_palette. */
typedef struct gf_mesh_view {
    const char *name;
    size_t first_vertex; /* its place among gf_pose_vertices */
    size_t vertex_count;
    const gf_vec3 *positions; /* in the bind pose */
    const gf_vec3 *normals;   /* may be NULL */
    const gf_vec2 *texcoords; /* may be NULL */
    gf_primitive primitive;
    const uint32_t *indices;
    size_t index_count;

    /* All zero for a mesh with no skin. */
    size_t influences;
    const uint32_t *joints;
    const float *weights;
    size_t joint_count;
    const gf_mat4 *inverse_binds; /* one for each joint */
} gf_mesh_view;

#define GF_NO_BONE ((size_t)-1)

/* Meshes are in the order of gf_pose_vertices. Past the count, the view is all zero. */
GF_API size_t gf_model_mesh_count(const gf_model *model);
GF_API gf_mesh_view gf_model_mesh(const gf_model *model, size_t mesh);

/* The bone that a mesh's joint follows. GF_NO_BONE past the count, and for a joint that follows none, such as the one
 * that holds unweighted vertices still. */
GF_API size_t gf_model_joint_bone(const gf_model *model, size_t mesh, size_t joint);

/* ---- Building a model in code. Everything is copied. A call that fails leaves the builder as it was. ---- */

/* A bone lies along its own +x axis. Its frame is its parent's, moved to that one's tail, and then
 * T(offset) * R(rotation) * S(scale). These are whole values, in a key as at rest: not changes from rest. */
typedef struct gf_bone_place {
    gf_quat rotation; /* need not be of unit length */
    gf_vec3 offset;
    gf_vec3 scale;
    float length; /* moves the children; never stretches the bone's own vertices */
} gf_bone_place;

typedef enum gf_alpha_mode {
    GF_ALPHA_MODE_OPAQUE = 0, /* alpha is ignored */
    GF_ALPHA_MODE_MASK = 1,   /* a fragment is opaque, or dropped if its alpha is below the cutoff */
    GF_ALPHA_MODE_BLEND = 2   /* blended, after the model's other meshes */
} gf_alpha_mode;

/* Triangles in the model's own space, as they are when every bone is at rest. */
typedef struct gf_mesh_desc {
    const char *name; /* may be NULL */

    size_t vertex_count;
    const gf_vec3 *positions;
    const gf_vec3 *normals;   /* NULL: the faces are flat */
    const gf_vec2 *texcoords; /* v = 0 is the texture's top row; needed with a texture */
    const gf_color *colors;   /* may be NULL */

    /* Each vertex has `influences` bones and as many weights, which are divided by their sum. A vertex whose weights
     * are all 0 stays where it is, as does the whole mesh if `influences` is 0. */
    size_t influences;
    const uint32_t *bones;
    const float *weights;

    const uint32_t *indices; /* three a triangle, anticlockwise from the front; NULL: the vertices in order */
    size_t index_count;

    const gf_image *texture; /* with straight alpha; may be NULL */
    gf_filter filter;
    gf_wrap wrap_u, wrap_v;
    gf_color color;
    gf_alpha_mode alpha_mode;
    uint8_t alpha_cutoff;
    bool double_sided;
} gf_mesh_desc;

#define GF_NO_PARENT ((size_t)-1)

/* No rotation, no offset, no length, and a scale of 1. */
static inline gf_bone_place gf_bone_place_defaults(void)
{
    gf_bone_place place = GF_ZERO;
    place.rotation.w = place.scale.x = place.scale.y = place.scale.z = 1;
    return place;
}

/* White, opaque and one-sided; a texture is bilinear and repeats. */
static inline gf_mesh_desc gf_mesh_defaults(void)
{
    gf_mesh_desc desc = GF_ZERO;
    desc.color.r = desc.color.g = desc.color.b = desc.color.a = 255;
    desc.wrap_u = desc.wrap_v = GF_WRAP_REPEAT;
    desc.alpha_cutoff = 128;
    return desc;
}

/* The caller frees *out with gf_model_builder_destroy, whether or not it finished the model. */
GF_API gf_status gf_model_builder_create(gf_model_builder **out, gf_error *error);
GF_API void gf_model_builder_destroy(gf_model_builder *builder);

/* Bones and clips are numbered from 0 as they are added. Add a bone before its children, meshes and keys. */
GF_API gf_status gf_model_builder_add_bone(gf_model_builder *builder, const char *name, size_t parent,
                                           const gf_bone_place *rest, gf_error *error);
GF_API gf_status gf_model_builder_add_mesh(gf_model_builder *builder, const gf_mesh_desc *desc, gf_error *error);

/* Begins a clip, which lasts `length` seconds or until its last key, whichever is later. */
GF_API gf_status gf_model_builder_add_clip(gf_model_builder *builder, const char *name, float length, gf_error *error);

/* Adds a key to the last clip. A bone's keys come in rising time. Between them the rotation is slerped the short way
 * and the rest is linear; outside them the nearest holds. */
GF_API gf_status gf_model_builder_add_key(gf_model_builder *builder, size_t bone, float seconds,
                                          const gf_bone_place *place, gf_error *error);

/* Makes the model, which the caller frees with gf_model_destroy. After that, or if it fails, the builder takes no
 * more calls but gf_model_builder_destroy. */
GF_API gf_status gf_model_builder_finish(gf_model_builder *builder, gf_model **out, gf_error *error);

/* ---- Posing ---- */

/* Makes one instance of a model, at rest. It holds the model. The caller frees *out with gf_pose_destroy. */
GF_API gf_status gf_pose_create(const gf_model *model, gf_isa isa, gf_pose **out, gf_error *error);
GF_API void gf_pose_destroy(gf_pose *pose);

/* Queues a clip, at a time, for the next gf_pose_update. `source` has the clip: NULL for the pose's own model, or
 * another, whose bones are matched by name and which the pose holds until then. A weight of 0 or less adds nothing. */
GF_API gf_status gf_pose_add_clip(gf_pose *pose, const gf_model *source, size_t clip, float seconds, float weight,
                                  gf_error *error);

/* Gives each bone the weighted mean of the queued clips that key it, puts the others at rest, skins the meshes, and
 * empties the queue. If it was empty, the pose stays as it is. */
GF_API gf_status gf_pose_update(gf_pose *pose, gf_error *error);

/* The posed vertices in the model's own space, mesh after mesh. Valid until the next update. */
GF_API const gf_vec3 *gf_pose_vertices(const gf_pose *pose, size_t *count);

/* A bone's frame in the model's own space; the identity past the count. As in the engine, it leaves out the transform
 * that a bundle takes from its last skinned node. */
GF_API gf_mat4 gf_pose_bone(const gf_pose *pose, size_t bone);

/* A mesh's skin matrices, one for each joint: its bone's frame times its inverse bind matrix, and in a bundle the
 * mesh's own node's matrix times that. NULL if it has no skin. Valid until the next update. */
GF_API const gf_mat4 *gf_pose_palette(const gf_pose *pose, size_t mesh);

/* The box round the posed vertices, or round the bones if there are none; all zero with neither. */
GF_API void gf_pose_bounds(const gf_pose *pose, gf_vec3 *low, gf_vec3 *high);

/* ---- Drawing ---- */

typedef enum gf_shading {
    GF_SHADING_UNLIT = 0,    /* texture * material colour * vertex colour */
    GF_SHADING_HEADLIGHT = 1 /* also dimmed by the normal's angle to the eye's z axis */
} gf_shading;

typedef struct gf_model_style {
    gf_mat4 projection; /* from the eye's space to clip space */
    gf_mat4 model_view; /* from the model's own space to the eye's */
    gf_primitive draw;  /* GF_PRIMITIVE_LINES shows the edges, and GF_PRIMITIVE_POINTS the vertices */
    gf_shading shading;
    gf_depth_test depth_test;
    gf_color color;          /* tints every part; its alpha fades them */
    bool show_bones;         /* the skeleton, on top */
    bool replace_texture;    /* every part takes `texture`, which may be NULL, in place of its own */
    const gf_image *texture; /* used as it is; a blended part expects premultiplied alpha */
    const char *label;       /* begins the label of each draw; may be NULL */
    const char *const *hide; /* the names of meshes that are not drawn */
    size_t hide_count;
} gf_model_style;

/* Unlit triangles in clip space, with the depth test less-or-equal. */
static inline gf_model_style gf_model_style_defaults(void)
{
    gf_model_style style = GF_ZERO;
    style.projection = style.model_view = gf_draw_defaults().matrix;
    style.depth_test = GF_DEPTH_LESS_EQUAL;
    style.color.r = style.color.g = style.color.b = style.color.a = 255;
    return style;
}

/* Adds the model's draws to the list's last pass. The list borrows from the pose until it has been drawn. */
GF_API gf_status gf_pose_draw(const gf_pose *pose, gf_draw_list *list, const gf_model_style *style, gf_error *error);

#endif
