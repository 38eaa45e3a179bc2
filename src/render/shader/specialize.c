/* Most draws repeat the constants of a recent one, so results are kept by the words that the shader reads. */
#include "render/shader/steps.h"

#include "base/buffer.h"

#include <string.h>

enum { ENTRY_BITS = 7 };

typedef struct entry {
    gf_shader *general, *special;
    gf_buffer key;
} entry;

struct gf_shader_cache_state {
    gf_code code;
    gf_buffer key;
    entry entries[1 << ENTRY_BITS];
};

static void write_key(gf_buffer *key, const gf_shader *shader, const gf_shader_constants *constants, uint32_t solid)
{
    gf_buffer_truncate(key, 0);
    const uint32_t head[] = {solid, (uint32_t)constants->draw_buffer, constants->antialiasing,
                             constants->coverage_slot};
    gf_buffer_add(key, head, sizeof head);
    for (int i = 0; i < GF_MAX_SAMPLERS && solid >> i; i++)
        if (solid >> i & 1)
            gf_buffer_add(key, constants->colors[i], sizeof constants->colors[i]);
    for (const gf_word_range *range = shader->ranges; range < shader->ranges + shader->range_count; range++)
        gf_buffer_add(key, constants->uniforms + range->first, range->count * sizeof(uint32_t));
}

static size_t index_of(const gf_shader *shader, const gf_buffer *key)
{
    uint32_t hash = (uint32_t)shader->code_count, word;
    for (size_t i = 0; i < key->size; i += sizeof word) {
        memcpy(&word, key->data + i, sizeof word);
        hash = (hash ^ hash >> 15 ^ word) * 0x9e3779b1u;
    }
    return hash >> (32 - ENTRY_BITS);
}

gf_status gf_shader_specialize(gf_shader_cache *cache, gf_shader *shader, const gf_shader_constants *constants,
                               gf_shader **out, gf_error *error)
{
    uint32_t solid = constants->solid & shader->info.samplers;
    *out = solid || shader->range_count || constants->draw_buffer || constants->antialiasing ? NULL
                                                                                             : gf_shader_retain(shader);
    if (*out)
        return GF_OK;
    if (!cache->state && !(cache->state = gf_alloc(1, sizeof *cache->state)))
        return gf_fail_memory(error);
    gf_buffer *key = &cache->state->key;
    write_key(key, shader, constants, solid);
    if (key->failed) {
        gf_buffer_free(key);
        return gf_fail_memory(error);
    }

    entry *kept = &cache->state->entries[index_of(shader, key)];
    if (kept->general != shader || kept->key.size != key->size || memcmp(kept->key.data, key->data, key->size) != 0) {
        gf_shader *special;
        gf_code_optimize(&cache->state->code, shader->code, shader->code_count, constants);
        GF_TRY(gf_code_finish(&cache->state->code, constants->uniforms, &special, error));
        entry old = *kept;
        *kept = (entry){gf_shader_retain(shader), special, *key};
        *key = old.key;
        gf_shader_release(old.general);
        gf_shader_release(old.special);
    }
    *out = gf_shader_retain(kept->special);
    return GF_OK;
}

void gf_shader_cache_free(gf_shader_cache *cache)
{
    struct gf_shader_cache_state *state = cache->state;
    if (!state)
        return;
    for (entry *kept = state->entries; kept < state->entries + GF_COUNT(state->entries); kept++) {
        gf_shader_release(kept->general);
        gf_shader_release(kept->special);
        gf_buffer_free(&kept->key);
    }
    gf_buffer_free(&state->key);
    gf_code_free(&state->code);
    gf_free(state);
    cache->state = NULL;
}
