/* The files that a scene uses, each read once and prepared as the scene's engine would. */
#ifndef GF_COCOS_SCENE_ASSETS_H
#define GF_COCOS_SCENE_ASSETS_H

#include "cocos/scene/scene.h"

#include "base/memory.h"
#include "file/codec/picture_total.h"

/* Set the first six fields, and zero the rest. It holds all that it hands out. */
typedef struct gf_assets {
    const char *folder; /* where relative names start */
    gf_rules rules;
    const gf_asset *given;
    size_t given_count;
    gf_picture_total pictures;
    struct gf_asset_cache *asset_cache; /* may be NULL */

    gf_asset *list;
    struct gf_asset_use *uses; /* one for each in the list */
    size_t count, list_capacity, use_capacity;
    uint16_t last_of_hash[1024]; /* by a hash of the name: 1 + a place in the list, or 0 */
    gf_polygon **polygons;
    size_t polygon_count, polygon_capacity;
    uint64_t mesh_bytes;
    gf_arena arena;
} gf_assets;

/* These fill what a sprite's descriptor says of its picture. A sheet's pivot, if it counts, goes to *anchor.
 * `image`, unless it is NULL, stands for the sheet's own picture. */
gf_status gf_assets_sprite(gf_assets *assets, const char *name, bool straight_alpha, gf_node_desc *desc,
                           gf_error *error);
gf_status gf_assets_sheet_frame(gf_assets *assets, const char *sheet, const char *image, const char *frame,
                                bool straight_alpha, float content_scale, gf_node_desc *desc, gf_vec2 *anchor,
                                gf_error *error);

/* Whether this is a texture that was loaded with `straight_alpha`. */
bool gf_assets_kept_straight(const gf_assets *assets, const gf_image *texture);

gf_status gf_assets_model(gf_assets *assets, const char *name, bool skip_textures, const gf_model **out,
                          gf_error *error);
gf_status gf_assets_model_texture(gf_assets *assets, const gf_model *model, const char *name, const gf_image **out,
                                  gf_error *error);

/* Parses a piece of a scene that was given in code. The tree lasts as long as the assets. */
gf_status gf_assets_parse(gf_assets *assets, const char *json, struct gf_json **out, gf_error *error);

void gf_assets_free(gf_assets *assets);
void gf_asset_release(gf_asset *asset);

/* An estimate, for limits on memory. 0 for NULL. */
size_t gf_mesh_bytes(const gf_model *model);

#endif
