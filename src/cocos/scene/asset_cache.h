/* Keeps decoded pictures and models from one scene to the next. A picture is known by the hash of its file's bytes, so
 * a copy of the file is found too. Neither is given once one of its files has changed. Any thread may use it. */
#ifndef GF_COCOS_SCENE_ASSET_CACHE_H
#define GF_COCOS_SCENE_ASSET_CACHE_H

#include "cocos/import/model_file.h"
#include "cocos/scene/scene.h"
#include "file/codec/picture_total.h"

typedef struct gf_asset_cache gf_asset_cache;

/* Two sheets of 4096x4096, each with its texture. */
enum { GF_CACHED_PIXELS = 2 * 4096 * 4096 };

/* Past `most_pixels`, it drops what was used longest ago, though never what is asked for. A model counts as the
 * pixels that would take its memory. */
gf_status gf_asset_cache_create(uint64_t most_pixels, gf_asset_cache **out, gf_error *error);
void gf_asset_cache_destroy(gf_asset_cache *cache);

/* gf_picture_load_counted, from the asset's path into its image and facts. It also gives the texture that was kept
 * with the picture, if any. The caller releases both. `cache` may be NULL, here and below. */
gf_status gf_asset_cache_load_picture(gf_asset_cache *cache, gf_picture_total *total, gf_asset *asset, gf_error *error);

/* Keeps the asset's texture with its picture, in place of any other. */
void gf_asset_cache_keep_texture(gf_asset_cache *cache, const gf_asset *asset);

/* gf_model_load_with, from the asset's path into its model. `options.pictures` must be set. */
gf_status gf_asset_cache_load_model(gf_asset_cache *cache, gf_model_options options, gf_asset *asset, gf_error *error);

#endif
