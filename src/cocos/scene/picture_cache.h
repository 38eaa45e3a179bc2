/* Keeps decoded pictures from one scene to the next. A picture is known by the hash of its file's bytes, so a copy of
 * the file is found too, and a file that has changed is not. Any thread may use it. */
#ifndef GF_COCOS_SCENE_PICTURE_CACHE_H
#define GF_COCOS_SCENE_PICTURE_CACHE_H

#include "cocos/scene/scene.h"
#include "file/codec/picture_total.h"

typedef struct gf_picture_cache gf_picture_cache;

/* Two sheets of 4096x4096, each with its texture. */
enum { GF_CACHED_PIXELS = 2 * 4096 * 4096 };

/* Past `most_pixels`, it drops the pictures that were used longest ago, though never the one that is asked for. */
gf_status gf_picture_cache_create(uint64_t most_pixels, gf_picture_cache **out, gf_error *error);
void gf_picture_cache_destroy(gf_picture_cache *cache);

/* gf_picture_load_counted, from the asset's path into its image and facts. It also gives the texture that was kept
 * with the picture, if any. The caller releases both. `cache` may be NULL, here and below. */
gf_status gf_picture_cache_load(gf_picture_cache *cache, gf_picture_total *total, gf_asset *asset, gf_error *error);

/* Keeps the asset's texture with its picture, in place of any other. */
void gf_picture_cache_keep_texture(gf_picture_cache *cache, const gf_asset *asset);

#endif
