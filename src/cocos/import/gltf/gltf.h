/* The reader of glTF 2.0. It decodes only what the scene and the clips use, and each thing once. */
#ifndef GF_COCOS_IMPORT_GLTF_GLTF_H
#define GF_COCOS_IMPORT_GLTF_GLTF_H

#include "cocos/import/model_reader.h"

/* The lists at the top of a document, which refer to one another by index. */
typedef enum gf_gltf_list {
    GF_GLTF_ACCESSORS,
    GF_GLTF_ANIMATIONS,
    GF_GLTF_BUFFERS,
    GF_GLTF_VIEWS,
    GF_GLTF_IMAGES,
    GF_GLTF_MATERIALS,
    GF_GLTF_MESHES,
    GF_GLTF_NODES,
    GF_GLTF_SAMPLERS,
    GF_GLTF_SCENES,
    GF_GLTF_SKINS,
    GF_GLTF_TEXTURES,
    GF_GLTF_LISTS
} gf_gltf_list;

/* One object of a list; `json` is NULL for a reference that was left out. */
typedef struct gf_gltf_item {
    gf_gltf_list list;
    size_t index;
    const gf_json *json;
} gf_gltf_item;

/* A decoded accessor, in the model's arena. */
typedef struct gf_gltf_array {
    size_t count, width;
    const float *floats;
    const uint32_t *integers;
    bool is_known_to_rise;
} gf_gltf_array;

typedef struct gf_gltf_primitive {
    gf_mesh mesh;
    gf_material material;
    size_t joints_needed; /* of whichever skin moves it */
} gf_gltf_primitive;

typedef struct gf_gltf_mesh {
    const char *name;
    size_t count, target_count;
    gf_gltf_primitive *primitives; /* NULL until decoded */
} gf_gltf_mesh;

typedef struct gf_gltf {
    gf_model_reader *reader;
    gf_error *error;
    const gf_json *root, *lists[GF_GLTF_LISTS];
    bool is_binary;
    gf_bytes chunk; /* a .glb's own buffer */

    /* What has been decoded, for each item of its list. */
    gf_bytes *buffers;
    gf_gltf_array *arrays;
    gf_texture_slot *images;
    gf_gltf_mesh *meshes;
    const gf_skin **skins;
    struct gf_gltf_tint *tints;
} gf_gltf;

/* Follows an index into a list. `value` may be NULL; `name` is its key, for messages. */
gf_status gf_gltf_follow(const gf_gltf *gltf, const gf_json *value, const char *name, gf_gltf_list list,
                         gf_gltf_item *out);

/* The same for a key that must be there. */
gf_status gf_gltf_need(const gf_gltf *gltf, const gf_json *object, const char *key, gf_gltf_list list,
                       gf_gltf_item *out);

gf_status gf_gltf_item_at(const gf_gltf *gltf, gf_gltf_list list, size_t index, gf_gltf_item *out);

/* Passes a status on. A failure gets the item as its place, "accessors[3]", unless an inner item already has. */
void gf_gltf_set_error_place(const gf_gltf *gltf, gf_gltf_item item);
static inline gf_status gf_gltf_within(const gf_gltf *gltf, gf_gltf_item item, gf_status status)
{
    if (status != GF_OK)
        gf_gltf_set_error_place(gltf, item);
    return status;
}

#define gf_gltf_fail(gltf, ...) gf_fail((gltf)->error, GF_ERROR_FORMAT, __VA_ARGS__)

/* An item's "name", or "". */
const char *gf_gltf_name(const gf_json *object);

/* An extension's object on `owner`, or NULL. */
const gf_json *gf_gltf_extension(const gf_json *owner, const char *name);

/* A buffer view's bytes, and its stride or 0. */
gf_status gf_gltf_view(gf_gltf *gltf, gf_gltf_item view, gf_bytes *out, size_t *stride);

/* An accessor of any component type as finite floats, or one of an unsigned type as integers. A `width` of 0 is any. */
gf_status gf_gltf_floats(gf_gltf *gltf, gf_gltf_item accessor, size_t width, gf_gltf_array **out);
gf_status gf_gltf_integers(gf_gltf *gltf, gf_gltf_item accessor, size_t width, gf_gltf_array **out);

/* How a material reads its base colour texture. */
typedef struct gf_gltf_mapping {
    gf_gltf_item texture;
    int set; /* the n of TEXCOORD_n */
    bool is_transformed;
    float offset[2], rotation, scale[2];
} gf_gltf_mapping;

/* All of a material but its texture, which only a primitive with texcoords needs. `item.json` may be NULL. */
gf_status gf_gltf_material(gf_gltf *gltf, gf_gltf_item item, gf_material *material, gf_gltf_mapping *mapping);
gf_status gf_gltf_texture(gf_gltf *gltf, gf_gltf_item texture, gf_material *material);

gf_status gf_gltf_mesh_of(gf_gltf *gltf, gf_gltf_item item, const gf_gltf_mesh **out);

/* The model's nodes, numbered as the file's, and the parts of its scene; then its clips. */
gf_status gf_gltf_read_scene(gf_gltf *gltf);
gf_status gf_gltf_read_animations(gf_gltf *gltf);

/* The least byte that is not below an alpha, so that an alpha and a cutoff that are equal stay so. */
uint8_t gf_gltf_mask_level(float alpha);

/* Takes a primitive's factor and vertex colours from linear light to sRGB, once its material has been read. */
gf_status gf_gltf_encode_colors(gf_gltf *gltf, gf_gltf_primitive *primitive);

#endif
