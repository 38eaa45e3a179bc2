#include "tools/fit/unknowns.h"

#include "base/words.h"
#include "cocos/action/keys.h"
#include "file/io/number.h"
#include "file/json/json.h"

#include <float.h>
#include <math.h>

double gf_unknown_at(const gf_unknown *unknown, double share)
{
    double span = unknown->high - unknown->low;
    return unknown->low + (unknown->is_whole ? floor(share * (span + 1)) : share * span);
}

void gf_varied_key_write(const gf_varied_key *key, const double *values, gf_buffer *out)
{
    for (size_t i = 0; i < key->count; i++) {
        double value = values[key->first + i] + 0.0; /* which is never -0 */
        gf_buffer_add_text(out, i ? "," : key->count > 1 ? "[" : "");
        if (key->is_bool)
            gf_buffer_add_text(out, value != 0 ? "true" : "false");
        else
            gf_buffer_add_text(out, (value == floor(value) ? gf_double_text(value) : gf_float_text((float)value)).text);
    }
    gf_buffer_add_text(out, key->count > 1 ? "]" : "");
}

const char *gf_varied_key_override(gf_arena *arena, const gf_varied_key *key, const double *values)
{
    gf_buffer text = {0};
    gf_buffer_printf(&text, "%s=", key->name);
    gf_varied_key_write(key, values, &text);
    return gf_buffer_move(&text, arena);
}

/* FROM or TO. Gives how many numbers it has, or 0 if it is no such thing. */
static size_t read_end(gf_arena *arena, const char *text, double *numbers, bool *is_bool)
{
    gf_json *json;
    if (gf_json_parse_text(arena, text, 0, &json, NULL) != GF_OK ||
        (json->type == GF_JSON_ARRAY && json->count > GF_KEY_MAX_NUMBERS))
        return 0;
    *is_bool = json->type == GF_JSON_BOOL;
    size_t count = json->type == GF_JSON_ARRAY ? json->count : 1;
    for (size_t i = 0; i < GF_KEY_MAX_NUMBERS && count; i++) {
        const gf_json *item = json->type == GF_JSON_ARRAY ? &json->items[i % count] : json;
        if (!*is_bool && (item->type != GF_JSON_NUMBER || fabs(item->number) > FLT_MAX))
            return 0;
        numbers[i] = *is_bool ? item->boolean : item->number;
    }
    return count;
}

static gf_status try_value(gf_arena *arena, const gf_scene_spec *spec, gf_varied_key key, const double *numbers,
                           gf_error *error)
{
    key.first = 0;
    const char *override = gf_varied_key_override(arena, &key, numbers);
    if (!override)
        return gf_fail_memory(error);
    gf_scene *scene;
    GF_TRY(gf_scene_spec_load(spec, &(gf_variation){.overrides = &override, .override_count = 1}, &scene, error));
    gf_scene_destroy(scene);
    return GF_OK;
}

/* One range may serve each number of a list, as in position=0:480. */
static size_t find_count(gf_arena *arena, const gf_scene_spec *spec, gf_varied_key key, const double *from,
                         const double *to)
{
    for (key.count = 1; key.count <= GF_KEY_MAX_NUMBERS; key.count++)
        if (try_value(arena, spec, key, from, NULL) == GF_OK || try_value(arena, spec, key, to, NULL) == GF_OK)
            return key.count;
    return 1;
}

static bool takes_fractions(gf_arena *arena, const gf_scene_spec *spec, gf_varied_key key, const double *from,
                            const double *to)
{
    double between[GF_KEY_MAX_NUMBERS];
    for (size_t i = 0; i < GF_KEY_MAX_NUMBERS; i++) {
        if (from[i] != floor(from[i]) || to[i] != floor(to[i]))
            return true;
        between[i] = (fabs(from[i]) < fabs(to[i]) ? from[i] + (to[i] > from[i] ? 0.5 : -0.5)
                                                  : to[i] + ((from[i] > to[i]) - (from[i] < to[i])) * 0.5);
    }
    return !key.is_bool && try_value(arena, spec, key, between, NULL) == GF_OK;
}

gf_status gf_unknowns_add(gf_unknowns *unknowns, gf_arena *arena, const gf_scene_spec *spec, const char *text,
                          gf_error *error)
{
    char *name = gf_arena_string(arena, text);
    if (!name)
        return gf_fail_memory(error);
    char *equals = strchr(name, '='), *colon = equals ? strchr(equals, ':') : NULL;
    double from[GF_KEY_MAX_NUMBERS], to[GF_KEY_MAX_NUMBERS];
    gf_varied_key key = {.name = name, .first = unknowns->count};
    bool ends_in_bool = false;
    if (colon) {
        *equals = *colon = '\0';
        key.count = read_end(arena, equals + 1, from, &key.is_bool);
    }
    if (!*name || !key.count || read_end(arena, colon + 1, to, &ends_in_bool) != key.count ||
        ends_in_bool != key.is_bool)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "--vary takes KEY=FROM:TO, as in amplitude=0:80 or position=[0,0]:[480,320]; not \"%s\"", text);
    for (size_t i = 0; i < unknowns->key_count; i++)
        if (gf_same_word(unknowns->keys[i].name, name))
            return gf_fail(error, GF_ERROR_ARGUMENT, "--vary: %s is given twice", name);
    if (memcmp((void *)from, (void *)to, sizeof from) == 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "--vary: %s is no range; give a value that you know with --set", text);
    if (key.count == 1)
        key.count = find_count(arena, spec, key, from, to);
    if (unknowns->count + key.count > GF_MAX_UNKNOWNS)
        return gf_fail(error, GF_ERROR_LIMIT, "--vary: at most %d numbers can be fitted at once", GF_MAX_UNKNOWNS);
    GF_TRY(try_value(arena, spec, key, from, error));
    GF_TRY(try_value(arena, spec, key, to, error));
    bool is_whole = !takes_fractions(arena, spec, key, from, to);
    for (size_t i = 0; i < key.count; i++)
        unknowns->items[unknowns->count++] = (gf_unknown){fmin(from[i], to[i]), fmax(from[i], to[i]), is_whole};
    unknowns->keys[unknowns->key_count++] = key;
    return GF_OK;
}
