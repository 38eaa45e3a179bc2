/* A request may change any value of the scene, except which files it reads. */
#include "tools/tune/session.h"

#include "file/io/path.h"
#include "file/json/json_read.h"
#include "file/json/json_write.h"

enum { MOST_SETS = 4096 };

static gf_status check_value(const char *key, const gf_json *value, const gf_scene *base, gf_error *error)
{
    bool is_known = gf_json_is(value, GF_JSON_STRING) && gf_scene_find_asset(base, value->string);
    if (key && !is_known && !gf_json_is(value, GF_JSON_NULL) && gf_key_names_a_file(key))
        return gf_fail(error, GF_ERROR_ARGUMENT, "\"%s\" names a file, which only the scene itself may do", key);
    for (size_t i = 0; gf_json_item(value, i); i++)
        GF_TRY(check_value(NULL, gf_json_item(value, i), base, error));
    for (size_t i = 0; gf_json_is(value, GF_JSON_OBJECT) && i < value->count; i++)
        GF_TRY(check_value(value->members[i].key, &value->members[i].value, base, error));
    return GF_OK;
}

static gf_status read_set(gf_arena *arena, const gf_json *set, const gf_scene *base, const char **out, gf_error *error)
{
    /* With these letters alone, the key that is checked here is surely the one that the scene's reader will see. */
    static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_/";
    const gf_json *key = gf_json_item(set, 0), *value = gf_json_item(set, 1);
    if (!value || !gf_json_is(key, GF_JSON_STRING) || key->string[strspn(key->string, letters)])
        return gf_fail(error, GF_ERROR_ARGUMENT, "a set is a list of a key, or a JSON Pointer, and its value");
    GF_TRY(check_value(gf_path_name(key->string), value, base, error));
    gf_buffer text = {0};
    gf_buffer_printf(&text, "%s=", key->string);
    gf_json_write(&text, value, GF_JSON_COMPACT);
    *out = gf_buffer_move(&text, arena);
    return *out ? GF_OK : gf_fail_memory(error);
}

gf_status gf_tune_read_sets(gf_arena *arena, const gf_json *sets, const gf_scene *base, gf_variation *out,
                            gf_error *error)
{
    GF_TRY(gf_json_expect(sets, "sets", GF_JSON_ARRAY, error));
    size_t count = gf_json_count(sets);
    if (count > MOST_SETS)
        return gf_fail(error, GF_ERROR_LIMIT, "%zu values are changed; the most is %d", count, MOST_SETS);
    const char **overrides = gf_arena_alloc(arena, count + 1, sizeof(const char *));
    if (!overrides)
        return gf_fail_memory(error);
    for (size_t i = 0; i < count; i++)
        GF_TRY(read_set(arena, gf_json_item(sets, i), base, &overrides[i], error));
    *out = (gf_variation){.overrides = overrides, .override_count = count};
    return GF_OK;
}
