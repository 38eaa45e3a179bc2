/* A Cocos2d-x bundle as its file has it. The text and the binary reader each fill one, and assemble.c gives it meaning.
 * Everything is in the reader's scratch arena, but for the clips, which go straight into the model. */
#ifndef GF_COCOS_IMPORT_BUNDLE_BUNDLE_H
#define GF_COCOS_IMPORT_BUNDLE_BUNDLE_H

#include "cocos/import/model_reader.h"

/* In the order of version 0.1's numbers. */
typedef enum gf_bundle_usage {
    GF_BUNDLE_POSITION,
    GF_BUNDLE_COLOR,
    GF_BUNDLE_TEXCOORD,
    GF_BUNDLE_NORMAL,
    GF_BUNDLE_WEIGHTS,
    GF_BUNDLE_JOINTS,
    GF_BUNDLE_UNUSED
} gf_bundle_usage;

/* A position in the file: a byte of a .c3b, or a line of a .c3t. */
typedef size_t gf_bundle_place;

typedef struct gf_bundle_vertices {
    size_t stride; /* this and the offsets and sizes count floats; a size of 0 is an attribute that is not there */
    size_t offsets[GF_BUNDLE_UNUSED], sizes[GF_BUNDLE_UNUSED];
    size_t float_count;
    const float *floats;
    gf_bundle_place place;
} gf_bundle_vertices;

typedef struct gf_bundle_mesh_part {
    const char *id;
    const gf_bundle_vertices *vertices;
    size_t index_count;
    const uint32_t *indices;
    gf_bundle_place place;

    /* Set when a node first uses it. */
    const gf_mesh *mesh;
    size_t joints_needed;
} gf_bundle_mesh_part;

typedef struct gf_bundle_material {
    const char *id, *texture; /* the first diffuse one; NULL or empty for none */
    gf_wrap wrap_u, wrap_v;
    gf_bundle_place place;
} gf_bundle_material;

typedef struct gf_bundle_joint {
    const char *name;
    gf_mat4 inverse_bind;
} gf_bundle_joint;

typedef struct gf_bundle_node {
    const char *id;
    uint32_t parent; /* an earlier node, except in version 0.1 */
    bool is_bone;    /* as read, whether it is marked "skeleton"; only a top-level node's mark counts */
    gf_mat4 transform;
    size_t child_count; /* this and the next two are set by assemble.c */
    bool is_merged, ignores_keys;
} gf_bundle_node;

/* A mesh part and a material on a node. */
typedef struct gf_bundle_part {
    uint32_t node;
    const char *mesh_part, *material;
    size_t joint_count;
    gf_bundle_joint *joints;
    gf_bundle_place place;
} gf_bundle_part;

#define GF_BUNDLE_LIST(type)                                                                                           \
    struct {                                                                                                           \
        type *items; /* NOLINT(bugprone-macro-parentheses) */                                                          \
        size_t count, capacity;                                                                                        \
    }

/* Adds an item to one of the lists below; returns from the caller on failure. */
#define GF_BUNDLE_ADD(bundle, list, item)                                                                              \
    do {                                                                                                               \
        if (!GF_RESERVE((bundle)->list.items, (bundle)->list.capacity, (bundle)->list.count + 1))                      \
            return gf_fail_memory((bundle)->reader->error);                                                            \
        (bundle)->list.items[(bundle)->list.count++] = (item);                                                         \
    } while (0)

typedef struct gf_bundle {
    gf_model_reader *reader;
    bool is_binary;
    int version; /* the n of 0.n */
    GF_BUNDLE_LIST(gf_bundle_mesh_part) mesh_parts;
    GF_BUNDLE_LIST(gf_bundle_material) materials;
    GF_BUNDLE_LIST(gf_bundle_node) nodes;
    GF_BUNDLE_LIST(gf_bundle_part) parts;
} gf_bundle;

/* Gives the error that place. gf_bundle_at does so only if `status` is a failure, and returns it. */
void gf_bundle_set_error_place(const gf_bundle *bundle, gf_bundle_place place);
static inline gf_status gf_bundle_at(const gf_bundle *bundle, gf_bundle_place place, gf_status status)
{
    if (status != GF_OK)
        gf_bundle_set_error_place(bundle, place);
    return status;
}

#define gf_bundle_fail(bundle, place, ...)                                                                             \
    (gf_error_set((bundle)->reader->error, GF_ERROR_FORMAT, __VA_ARGS__), gf_bundle_set_error_place(bundle, place),    \
     (gf_status)GF_ERROR_FORMAT)

/* From "VERTEX_ATTRIB_POSITION" and the like. */
gf_bundle_usage gf_bundle_usage_of(const char *name);
gf_status gf_bundle_add_attribute(const gf_bundle *bundle, gf_bundle_vertices *vertices, gf_bundle_usage usage,
                                  size_t size);

/* Takes a material's texture if it is the first diffuse one. */
void gf_bundle_offer_texture(gf_bundle_material *material, const char *file, const char *type, const char *wrap_u,
                             const char *wrap_v);

/* A bone's keys, which need not each have every channel. Begin with their number, and then add each value. */
typedef struct gf_bundle_keys {
    gf_track *track;
    size_t capacity;
    float *times[GF_CHANNELS], *values[GF_CHANNELS];
} gf_bundle_keys;

/* The channels of a key, in the order of the binary format and of its flag bits. */
typedef struct gf_bundle_channel {
    const char *name;
    gf_property property;
    size_t width;
} gf_bundle_channel;

extern const gf_bundle_channel gf_bundle_channels[3];

gf_status gf_bundle_begin_track(gf_bundle *bundle, gf_track *track, const char *bone, size_t key_count,
                                gf_bundle_keys *out);
gf_status gf_bundle_add_key(gf_bundle *bundle, gf_bundle_keys *keys, const gf_bundle_channel *channel, float time,
                            const float *value);
gf_status gf_bundle_add_clip(gf_bundle *bundle, const gf_clip *clip, gf_bundle_place place);

/* Makes the mesh of a part: the vertices that it uses, by rising index. */
gf_status gf_bundle_make_mesh(gf_bundle *bundle, gf_bundle_mesh_part *part);

/* Fills the model if `status`, that of the reading, is GF_OK. Frees the lists in any case. */
gf_status gf_bundle_finish(gf_bundle *bundle, gf_status status);

#endif
