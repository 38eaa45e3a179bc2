/* A game's uniforms by name: those that it has, and --set's values for them. */
#ifndef GF_GAME_INSPECT_UNIFORMS_H
#define GF_GAME_INSPECT_UNIFORMS_H

#include "base/buffer.h"
#include "file/json/json.h"
#include "game/state/machine.h"

#define GF_UNIFORM_PREFIX "uniform."

typedef struct gf_uniform_override {
    const char *text, *name;
    int element;     /* as in "bones[3]", or -1 */
    gf_json *values; /* numbers and booleans; a null keeps the game's value */
    size_t count;
    bool is_used; /* some draw has had a uniform that it fits */
} gf_uniform_override;

typedef struct gf_known_uniform {
    gf_glsl_uniform uniform;
    const uint32_t *words; /* at the first draw that read it */
} gf_known_uniform;

/* Zero is empty. */
typedef struct gf_uniforms {
    gf_arena arena;
    gf_uniform_override *overrides;
    size_t override_count;
    gf_known_uniform *known;
    uint64_t *programs; /* the hashes of those whose uniforms are known */
    size_t known_count, known_capacity, program_count, program_capacity;
} gf_uniforms;

void gf_uniforms_free(gf_uniforms *uniforms);

/* Each text is uniform.NAME=VALUE. Call it once. */
gf_status gf_uniforms_set(gf_uniforms *uniforms, const char *const *texts, size_t count, gf_error *error);

/* For gf_machine_hooks.override_uniform. */
void gf_uniforms_override(gf_uniforms *uniforms, const gf_glsl_uniform *uniform, uint32_t *words);

gf_status gf_uniforms_learn(gf_uniforms *uniforms, const gf_drawn *drawn, gf_error *error);

/* Fails for the first override that no draw has used, and says why, from what has been learnt. */
gf_status gf_uniforms_require_used(const gf_uniforms *uniforms, gf_error *error);

/* As JSON, which --set takes back: one value, or a list of the first `most`. */
void gf_uniform_write(gf_buffer *out, const gf_glsl_uniform *uniform, const uint32_t *words, size_t most);

#endif
