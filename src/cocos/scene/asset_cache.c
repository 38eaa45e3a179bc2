#include "cocos/scene/asset_cache.h"

#include "base/limits.h"
#include "base/memory.h"
#include "cocos/scene/assets.h"
#include "file/io/file.h"
#include "oracle/compare/hash.h"
#include "render/image/image.h"

#include <pthread.h>

enum { MOST_ASSETS = 256 };

typedef struct entry {
    gf_hash key;
    uint64_t last_use; /* 0 if the entry is free */
    uint64_t pixels;
    bool is_ready; /* false while a thread decodes it */
    gf_asset asset;

    /* Of a model. */
    gf_hash contents;
    gf_picture_total pictures;
} entry;

struct gf_asset_cache {
    pthread_mutex_t lock;
    pthread_cond_t decoded;
    uint64_t uses, pixels, most_pixels;
    entry entries[MOST_ASSETS];
};

gf_status gf_asset_cache_create(uint64_t most_pixels, gf_asset_cache **out, gf_error *error)
{
    *out = gf_alloc(1, sizeof **out);
    if (!*out)
        return gf_fail_memory(error);
    (*out)->most_pixels = most_pixels;
    pthread_mutex_init(&(*out)->lock, NULL);
    pthread_cond_init(&(*out)->decoded, NULL);
    return GF_OK;
}

static void drop(gf_asset_cache *cache, entry *kept)
{
    cache->pixels -= kept->pixels;
    gf_asset_release(&kept->asset);
    *kept = (entry){0};
}

void gf_asset_cache_destroy(gf_asset_cache *cache)
{
    if (!cache)
        return;
    for (size_t i = 0; i < MOST_ASSETS; i++)
        drop(cache, &cache->entries[i]);
    pthread_cond_destroy(&cache->decoded);
    pthread_mutex_destroy(&cache->lock);
    gf_free(cache);
}

static void share(const gf_asset *from, gf_asset *to)
{
    to->image = gf_image_retain(from->image);
    to->model = gf_model_retain(from->model);
    to->facts = from->facts;
    to->texture = gf_image_retain(from->texture);
    to->conversion = from->conversion;
}

static entry *find(gf_asset_cache *cache, gf_hash key)
{
    for (entry *at = cache->entries; at < cache->entries + MOST_ASSETS; at++)
        if (at->last_use && gf_same_hash(at->key, key))
            return at;
    return NULL;
}

/* Makes room before the asset is decoded. NULL if every entry is being decoded. */
static entry *reserve(gf_asset_cache *cache, gf_hash key, uint64_t pixels)
{
    for (;;) {
        entry *vacant = NULL, *oldest = NULL;
        for (entry *at = cache->entries; at < cache->entries + MOST_ASSETS; at++) {
            if (!at->last_use)
                vacant = at;
            else if (at->is_ready && (!oldest || at->last_use < oldest->last_use))
                oldest = at;
        }
        if (oldest && (!vacant || cache->pixels + pixels > cache->most_pixels)) {
            drop(cache, oldest);
            continue;
        }
        if (vacant) {
            *vacant = (entry){.key = key, .last_use = ++cache->uses, .pixels = pixels};
            cache->pixels += pixels;
        }
        return vacant;
    }
}

/* Shares what is kept under the key, and gives a copy of its entry. If that is not ready, the caller is to decode the
 * asset, and then to settle *reserved. */
static entry claim(gf_asset_cache *cache, gf_hash key, uint64_t pixels, gf_asset *asset, entry **reserved)
{
    entry *kept, found = {0};
    pthread_mutex_lock(&cache->lock);
    while ((kept = find(cache, key)) != NULL && !kept->is_ready)
        pthread_cond_wait(&cache->decoded, &cache->lock);
    *reserved = kept ? NULL : reserve(cache, key, pixels);
    if (kept) {
        kept->last_use = ++cache->uses;
        share(&kept->asset, asset);
        found = *kept;
    }
    pthread_mutex_unlock(&cache->lock);
    return found;
}

/* With no asset, the entry is given up. */
static void settle(gf_asset_cache *cache, entry *reserved, const gf_asset *asset, uint64_t more_pixels)
{
    if (!reserved)
        return;
    pthread_mutex_lock(&cache->lock);
    reserved->is_ready = true;
    reserved->pixels += more_pixels;
    cache->pixels += more_pixels;
    if (asset)
        share(asset, &reserved->asset);
    else
        drop(cache, reserved);
    pthread_cond_broadcast(&cache->decoded);
    pthread_mutex_unlock(&cache->lock);
}

static gf_status decode(gf_asset_cache *cache, const gf_buffer *file, gf_asset *asset, gf_error *error)
{
    entry *reserved;
    if (claim(cache, gf_hash_bytes(file->data, file->size), asset->facts.pixels, asset, &reserved).is_ready)
        return GF_OK;
    gf_image *image = NULL;
    gf_status status = gf_picture_decode(file->data, file->size, &image, &asset->facts, error);
    asset->image = image;
    settle(cache, reserved, status == GF_OK ? asset : NULL, 0);
    return status;
}

gf_status gf_asset_cache_load_picture(gf_asset_cache *cache, gf_picture_total *total, gf_asset *asset, gf_error *error)
{
    gf_buffer file;
    gf_image *image = NULL;
    GF_TRY(gf_file_read(asset->path, GF_MAX_FILE_BYTES, &file, error));
    gf_status status = gf_picture_count(total, file.data, file.size, &asset->facts, error);
    if (status == GF_OK && cache && !total->headers_only) {
        status = decode(cache, &file, asset, error);
    } else if (status == GF_OK) {
        status = total->headers_only ? gf_image_create(1, 1, &image, error)
                                     : gf_picture_decode(file.data, file.size, &image, &asset->facts, error);
        asset->image = image;
    }
    gf_buffer_free(&file);
    return gf_in_file(status, asset->path, error);
}

void gf_asset_cache_keep_texture(gf_asset_cache *cache, const gf_asset *asset)
{
    if (!cache)
        return;
    pthread_mutex_lock(&cache->lock);
    for (entry *at = cache->entries; at < cache->entries + MOST_ASSETS; at++) {
        if (at->asset.image != asset->image)
            continue;
        gf_image_destroy(at->asset.texture);
        at->asset.texture = gf_image_retain(asset->texture);
        at->asset.conversion = asset->conversion;
    }
    pthread_mutex_unlock(&cache->lock);
}

/* A hash of all the files that it was read from, as they are now. */
static gf_status hash_contents(const gf_model *model, gf_hash *out, gf_error *error)
{
    *out = (gf_hash){0};
    for (size_t i = 0; i < model->file_count; i++) {
        gf_buffer file;
        GF_TRY(gf_file_read(model->files[i], GF_MAX_FILE_BYTES, &file, error));
        const gf_hash both[] = {*out, gf_hash_bytes(file.data, file.size)};
        *out = gf_hash_bytes(both, sizeof both);
        gf_buffer_free(&file);
    }
    return GF_OK;
}

static gf_status read_model(gf_model_options options, gf_asset *asset, gf_error *error)
{
    gf_model *model;
    GF_TRY(gf_model_load_with(asset->path, options, &model, error));
    asset->model = model;
    return GF_OK;
}

/* Its folder decides which files it names, and its name may decide its format. */
static gf_status make_model_key(const char *path, gf_model_options options, gf_hash *out, gf_error *error)
{
    gf_arena arena = {0};
    const char *folder = gf_path_folder(&arena, path), *name = gf_path_name(path);
    gf_file_id id = folder ? gf_file_id_of(folder) : (gf_file_id){0};
    gf_arena_free(&arena);
    gf_hash named = gf_hash_bytes(name, strlen(name));
    const uint64_t parts[] = {
        id.device, id.number, named.high, named.low, options.skip_textures, options.premultiply_only_color_png};
    *out = gf_hash_bytes(parts, sizeof parts);
    return folder ? GF_OK : gf_fail_memory(error);
}

gf_status gf_asset_cache_load_model(gf_asset_cache *cache, gf_model_options options, gf_asset *asset, gf_error *error)
{
    gf_picture_total *total = options.pictures, before = *total;
    if (!cache || total->headers_only || gf_file_kind_of(asset->path) != GF_FILE_REGULAR)
        return read_model(options, asset, error);
    gf_hash key, contents;
    GF_TRY(make_model_key(asset->path, options, &key, error));
    entry *reserved, found = claim(cache, key, 0, asset, &reserved);
    if (found.is_ready && hash_contents(asset->model, &contents, NULL) == GF_OK &&
        gf_same_hash(contents, found.contents)) {
        total->pixels += found.pictures.pixels;
        total->file_bytes += found.pictures.file_bytes;
        return GF_OK;
    }
    gf_model_destroy((gf_model *)asset->model);
    asset->model = NULL;
    gf_status status = read_model(options, asset, error);
    bool keeps = reserved && status == GF_OK && !total->headers_only &&
                 hash_contents(asset->model, &reserved->contents, NULL) == GF_OK;
    if (keeps)
        reserved->pictures = (gf_picture_total){.pixels = total->pixels - before.pixels,
                                                .file_bytes = total->file_bytes - before.file_bytes};
    settle(cache, reserved, keeps ? asset : NULL,
           keeps ? reserved->pictures.pixels + gf_mesh_bytes(asset->model) / 4 : 0);
    return status;
}
