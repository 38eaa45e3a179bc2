#include "cocos/scene/picture_cache.h"

#include "base/limits.h"
#include "base/memory.h"
#include "file/io/file.h"
#include "oracle/compare/hash.h"
#include "render/image/image.h"

#include <pthread.h>

enum { MOST_PICTURES = 256 };

typedef struct entry {
    gf_hash file;
    uint64_t last_use; /* 0 if the entry is free */
    uint64_t pixels;
    gf_asset picture; /* with no image while a thread decodes it */
} entry;

struct gf_picture_cache {
    pthread_mutex_t lock;
    pthread_cond_t decoded;
    uint64_t uses, pixels, most_pixels;
    entry entries[MOST_PICTURES];
};

gf_status gf_picture_cache_create(uint64_t most_pixels, gf_picture_cache **out, gf_error *error)
{
    *out = gf_alloc(1, sizeof **out);
    if (!*out)
        return gf_fail_memory(error);
    (*out)->most_pixels = most_pixels;
    pthread_mutex_init(&(*out)->lock, NULL);
    pthread_cond_init(&(*out)->decoded, NULL);
    return GF_OK;
}

static void drop(gf_picture_cache *cache, entry *kept)
{
    cache->pixels -= kept->pixels;
    gf_image_destroy((gf_image *)kept->picture.image);
    gf_image_destroy(kept->picture.texture);
    *kept = (entry){0};
}

void gf_picture_cache_destroy(gf_picture_cache *cache)
{
    if (!cache)
        return;
    for (size_t i = 0; i < MOST_PICTURES; i++)
        drop(cache, &cache->entries[i]);
    pthread_cond_destroy(&cache->decoded);
    pthread_mutex_destroy(&cache->lock);
    gf_free(cache);
}

static void share(const gf_asset *from, gf_asset *to)
{
    to->image = gf_image_retain(from->image);
    to->facts = from->facts;
    to->texture = gf_image_retain(from->texture);
    to->conversion = from->conversion;
}

static entry *find(gf_picture_cache *cache, gf_hash file)
{
    for (entry *at = cache->entries; at < cache->entries + MOST_PICTURES; at++)
        if (at->last_use && gf_same_hash(at->file, file))
            return at;
    return NULL;
}

/* Makes room before the picture is decoded. NULL if every entry is being decoded. */
static entry *reserve(gf_picture_cache *cache, gf_hash file, uint64_t pixels)
{
    for (;;) {
        entry *vacant = NULL, *oldest = NULL;
        for (entry *at = cache->entries; at < cache->entries + MOST_PICTURES; at++) {
            if (!at->last_use)
                vacant = at;
            else if (at->picture.image && (!oldest || at->last_use < oldest->last_use))
                oldest = at;
        }
        if (oldest && (!vacant || cache->pixels + pixels > cache->most_pixels)) {
            drop(cache, oldest);
            continue;
        }
        if (vacant) {
            *vacant = (entry){.file = file, .last_use = ++cache->uses, .pixels = pixels};
            cache->pixels += pixels;
        }
        return vacant;
    }
}

static gf_status decode(gf_picture_cache *cache, const gf_buffer *file, gf_asset *asset, gf_error *error)
{
    gf_hash hash = gf_hash_bytes(file->data, file->size);
    entry *kept;
    pthread_mutex_lock(&cache->lock);
    while ((kept = find(cache, hash)) != NULL && !kept->picture.image)
        pthread_cond_wait(&cache->decoded, &cache->lock);
    if (kept) {
        kept->last_use = ++cache->uses;
        share(&kept->picture, asset);
        pthread_mutex_unlock(&cache->lock);
        return GF_OK;
    }
    kept = reserve(cache, hash, asset->facts.pixels);
    pthread_mutex_unlock(&cache->lock);

    gf_image *image = NULL;
    gf_status status = gf_picture_decode(file->data, file->size, &image, &asset->facts, error);
    asset->image = image;

    pthread_mutex_lock(&cache->lock);
    if (kept && status == GF_OK)
        share(asset, &kept->picture);
    else if (kept)
        drop(cache, kept);
    pthread_cond_broadcast(&cache->decoded);
    pthread_mutex_unlock(&cache->lock);
    return status;
}

gf_status gf_picture_cache_load(gf_picture_cache *cache, gf_picture_total *total, gf_asset *asset, gf_error *error)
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

void gf_picture_cache_keep_texture(gf_picture_cache *cache, const gf_asset *asset)
{
    if (!cache)
        return;
    pthread_mutex_lock(&cache->lock);
    for (entry *at = cache->entries; at < cache->entries + MOST_PICTURES; at++) {
        if (at->picture.image != asset->image)
            continue;
        gf_image_destroy(at->picture.texture);
        at->picture.texture = gf_image_retain(asset->texture);
        at->picture.conversion = asset->conversion;
    }
    pthread_mutex_unlock(&cache->lock);
}
