#include "game/inspect/uniforms.h"

#include "base/digits.h"
#include "base/minmax.h"
#include "base/words.h"
#include "file/json/json_write.h"

#include <math.h>

void gf_uniforms_free(gf_uniforms *uniforms)
{
    gf_free(uniforms->known);
    gf_free(uniforms->programs);
    gf_arena_free(&uniforms->arena);
    *uniforms = (gf_uniforms){0};
}

static bool read_values(gf_arena *arena, const char *text, gf_uniform_override *out)
{
    /* Brackets may be left out, as a shell makes them awkward. */
    const char *list = text[strspn(text, " ")] == '[' ? text : gf_arena_printf(arena, "[%s]", text);
    gf_json *json;
    if (!list || gf_json_parse_text(arena, list, 0, &json, NULL) != GF_OK)
        return false;
    out->values = json->items;
    out->count = json->count;
    for (size_t i = 0; i < out->count; i++)
        if (out->values[i].type > GF_JSON_NUMBER)
            return false;
    return out->count > 0;
}

static gf_status read_override(gf_arena *arena, const char *text, gf_uniform_override *out, gf_error *error)
{
    const char *equals = strchr(text, '='), *name = text + strlen(GF_UNIFORM_PREFIX);
    if (!gf_starts_with_word(text, GF_UNIFORM_PREFIX) || !equals || equals == name)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "for a game or a GL trace, --set takes " GF_UNIFORM_PREFIX "NAME=VALUE, not \"%s\"", text);
    char *copy = gf_arena_printf(arena, "%.*s", (int)(equals - name), name);
    *out = (gf_uniform_override){.text = gf_arena_string(arena, text), .name = copy, .element = -1};
    if (!copy || !out->text)
        return gf_fail_memory(error);
    char *bracket = strrchr(copy, '[');
    const char *at = bracket ? bracket + 1 : "";
    int element;
    if (bracket && gf_scan_count(&at, &element) && strcmp(at, "]") == 0) {
        *bracket = '\0';
        out->element = element;
    }
    if (!read_values(arena, equals + 1, out))
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "%s: the value should be a number, true or false, or a list such as [1,0.5,0]", text);
    return GF_OK;
}

gf_status gf_uniforms_set(gf_uniforms *uniforms, const char *const *texts, size_t count, gf_error *error)
{
    if (count && !(uniforms->overrides = gf_arena_alloc(&uniforms->arena, count, sizeof *uniforms->overrides)))
        return gf_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        GF_TRY(read_override(&uniforms->arena, texts[i], &uniforms->overrides[i], error));
    uniforms->override_count = count;
    return GF_OK;
}

static size_t words_wanted(const gf_uniform_override *override, const gf_glsl_uniform *uniform)
{
    return gf_uniform_words(uniform) / (override->element < 0 ? 1 : (size_t)uniform->count);
}

static double number_of(const gf_json *value)
{
    return value->type == GF_JSON_NUMBER ? value->number : value->type == GF_JSON_BOOL && value->boolean;
}

static bool is_in_range(const gf_json *value, gf_glsl_base base)
{
    double number = number_of(value);
    if (base == GF_GLSL_FLOAT)
        return value->type != GF_JSON_NUMBER || isfinite(value->as_float);
    double least = base == GF_GLSL_INT ? INT32_MIN : 0;
    double most = base == GF_GLSL_INT ? INT32_MAX : base == GF_GLSL_UINT ? (double)UINT32_MAX : 1;
    return number >= least && number <= most && number == (double)(int64_t)number;
}

/* Why it cannot be given to that uniform, or NULL. */
static const char *misfit(const gf_uniform_override *override, const gf_glsl_uniform *uniform)
{
    if (!uniform->is_read)
        return uniform->base >= GF_GLSL_SAMPLER_2D ? "is a sampler, which cannot be set"
                                                   : "is declared, but no draw reads it";
    if (override->element >= uniform->count)
        return "has no such element";
    if (override->count != words_wanted(override, uniform))
        return "has another number of values";
    for (size_t i = 0; i < override->count; i++)
        if (!is_in_range(&override->values[i], uniform->base))
            return uniform->base == GF_GLSL_FLOAT  ? "cannot hold so large a number"
                   : uniform->base == GF_GLSL_BOOL ? "takes true or false"
                                                   : "takes whole numbers that fit its type";
    return NULL;
}

void gf_uniforms_override(gf_uniforms *uniforms, const gf_glsl_uniform *uniform, uint32_t *words)
{
    for (size_t i = 0; i < uniforms->override_count; i++) {
        gf_uniform_override *override = &uniforms->overrides[i];
        if (strcmp(override->name, uniform->name) != 0 || misfit(override, uniform))
            continue;
        override->is_used = true;
        uint32_t *word = words + (size_t)gf_max_int(override->element, 0) * override->count;
        for (const gf_json *value = override->values; value < override->values + override->count; value++, word++) {
            float real = value->type == GF_JSON_NUMBER ? value->as_float : (float)number_of(value);
            if (value->type != GF_JSON_NULL && uniform->base == GF_GLSL_FLOAT)
                memcpy(word, &real, sizeof real);
            else if (value->type != GF_JSON_NULL)
                *word = (uint32_t)(int64_t)number_of(value);
        }
    }
}

/* Of two with one name, the later is the one that is read. */
static const gf_glsl_uniform *find_known(const gf_uniforms *uniforms, const char *name)
{
    for (size_t i = uniforms->known_count; i-- > 0;)
        if (strcmp(uniforms->known[i].uniform.name, name) == 0)
            return &uniforms->known[i].uniform;
    return NULL;
}

gf_status gf_uniforms_learn(gf_uniforms *uniforms, const gf_drawn *drawn, gf_error *error)
{
    for (size_t i = uniforms->program_count; i-- > 0;)
        if (uniforms->programs[i] == drawn->program_hash)
            return GF_OK;
    if (!GF_RESERVE(uniforms->programs, uniforms->program_capacity, uniforms->program_count + 1))
        return gf_fail_memory(error);
    uniforms->programs[uniforms->program_count++] = drawn->program_hash;
    for (size_t i = 0; i < drawn->program->uniform_count; i++) {
        gf_glsl_uniform uniform = drawn->program->uniforms[i];
        const gf_glsl_uniform *known = find_known(uniforms, uniform.name);
        if (known && (known->is_read || !uniform.is_read))
            continue;
        uint32_t *words = gf_arena_alloc(&uniforms->arena, gf_uniform_words(&uniform), sizeof *words);
        if (!words || !(uniform.name = gf_arena_string(&uniforms->arena, uniform.name)) ||
            !GF_RESERVE(uniforms->known, uniforms->known_capacity, uniforms->known_count + 1))
            return gf_fail_memory(error);
        memcpy(words, drawn->words + uniform.offset, gf_uniform_words(&uniform) * sizeof *words);
        uniforms->known[uniforms->known_count++] = (gf_known_uniform){uniform, words};
    }
    return GF_OK;
}

static gf_status refuse(const gf_uniforms *uniforms, const gf_uniform_override *override, gf_error *error)
{
    const gf_glsl_uniform *uniform = find_known(uniforms, override->name);
    if (uniform && uniform->is_read && override->count != words_wanted(override, uniform)) {
        size_t wanted = words_wanted(override, uniform);
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s: this takes %zu value%s, not %zu", override->text, wanted,
                       gf_plural((int64_t)wanted), override->count);
    }
    if (uniform)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s: \"%s\" %s", override->text, uniform->name,
                       misfit(override, uniform));
    gf_nearest nearest = {.typed = override->name};
    for (size_t i = 0; i < uniforms->known_count; i++)
        if (uniforms->known[i].uniform.is_read)
            gf_nearest_offer(&nearest, uniforms->known[i].uniform.name);
    if (!nearest.word)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s: no draw reads any uniform", override->text);
    return gf_fail(error, GF_ERROR_ARGUMENT,
                   gf_nearest_is_close(&nearest) ? "%s: no draw has a uniform named \"%s\"; did you mean \"%s\"?"
                                                 : "%s: no draw has a uniform named \"%s\"; the nearest is \"%s\"",
                   override->text, override->name, nearest.word);
}

gf_status gf_uniforms_require_used(const gf_uniforms *uniforms, gf_error *error)
{
    for (size_t i = 0; i < uniforms->override_count; i++)
        if (!uniforms->overrides[i].is_used)
            return refuse(uniforms, &uniforms->overrides[i], error);
    return GF_OK;
}

void gf_uniform_write(gf_buffer *out, const gf_glsl_uniform *uniform, const uint32_t *words, size_t most)
{
    size_t count = gf_uniform_words(uniform);
    gf_buffer_add_text(out, count > 1 ? "[" : "");
    for (size_t i = 0; i < gf_min_size(count, most); i++) {
        float real;
        memcpy(&real, &words[i], sizeof real);
        gf_buffer_add_text(out, i ? "," : "");
        if (uniform->base == GF_GLSL_FLOAT)
            gf_json_write_float(out, real);
        else if (uniform->base == GF_GLSL_BOOL)
            gf_json_write_bool(out, words[i]);
        else
            gf_json_write_int(out, uniform->base == GF_GLSL_UINT ? (int64_t)words[i] : (int32_t)words[i]);
    }
    gf_buffer_add_text(out, count > most ? ",...]" : count > 1 ? "]" : "");
}
