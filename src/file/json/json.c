/* Looking into a JSON tree, and changing it. */
#include "file/json/json.h"

#include "base/words.h"
#include "file/io/number.h"

bool gf_json_is(const gf_json *value, gf_json_type type)
{
    return value && value->type == type;
}

size_t gf_json_count(const gf_json *container)
{
    return gf_json_is(container, GF_JSON_ARRAY) || gf_json_is(container, GF_JSON_OBJECT) ? container->count : 0;
}

gf_json *gf_json_item(const gf_json *array, size_t index)
{
    return gf_json_is(array, GF_JSON_ARRAY) && index < array->count ? &array->items[index] : NULL;
}

static gf_json_member *find_member(const gf_json *object, const char *key, bool any_case)
{
    size_t count = gf_json_is(object, GF_JSON_OBJECT) ? object->count : 0;
    for (size_t i = 0; i < count; i++)
        if (*object->members[i].key == *key && strcmp(object->members[i].key, key) == 0)
            return &object->members[i];
    for (size_t i = 0; i < count && any_case; i++)
        if (gf_same_word(object->members[i].key, key))
            return &object->members[i];
    return NULL;
}

gf_json *gf_json_get(const gf_json *object, const char *key)
{
    gf_json_member *member = find_member(object, key, false);
    return member ? &member->value : NULL;
}

gf_json *gf_json_find(const gf_json *object, const char *key)
{
    gf_json_member *member = find_member(object, key, true);
    return member ? &member->value : NULL;
}

const char *gf_json_text(const gf_json *object, const char *key, const char *otherwise)
{
    const gf_json *value = gf_json_get(object, key);
    return gf_json_is(value, GF_JSON_STRING) ? value->string : otherwise;
}

const char *gf_json_type_name(gf_json_type type)
{
    static const char *const names[] = {"null", "true or false", "a number", "a string", "a list", "an object"};
    return names[type];
}

gf_json gf_json_of_bool(bool value)
{
    return (gf_json){.type = GF_JSON_BOOL, .boolean = value};
}

gf_json gf_json_of_number(double value)
{
    /* By way of text, so that the tree holds just what printing and reading it again would give. */
    gf_number number;
    if (!gf_number_scan(gf_double_text(value).text, &number))
        return (gf_json){.type = GF_JSON_NULL};
    return (gf_json){.type = GF_JSON_NUMBER, .as_float = number.as_float, .number = value};
}

gf_json gf_json_of_string(const char *text)
{
    return (gf_json){.type = GF_JSON_STRING, .count = (uint32_t)strlen(text), .string = text};
}

static void *with_one_more(gf_arena *arena, const void *children, size_t count, size_t size)
{
    void *grown = gf_arena_alloc(arena, count + 1, size);
    return grown && count ? memcpy(grown, children, count * size) : grown;
}

gf_status gf_json_set(gf_arena *arena, gf_json *object, const char *key, gf_json value, gf_error *error)
{
    if (!gf_json_is(object, GF_JSON_OBJECT))
        return gf_fail(error, GF_ERROR_ARGUMENT, "only an object can have the key \"%s\"", key);
    gf_json *old = gf_json_find(object, key);
    if (old) {
        *old = value;
        return GF_OK;
    }
    gf_json_member *members = with_one_more(arena, object->members, object->count, sizeof *members);
    const char *kept_key = gf_arena_string(arena, key);
    if (!members || !kept_key)
        return gf_fail_memory(error);
    members[object->count++] = (gf_json_member){.key = kept_key, .value = value};
    object->members = members;
    return GF_OK;
}

gf_status gf_json_append(gf_arena *arena, gf_json *array, gf_json value, gf_error *error)
{
    if (!gf_json_is(array, GF_JSON_ARRAY))
        return gf_fail(error, GF_ERROR_ARGUMENT, "only a list can be added to");
    gf_json *items = with_one_more(arena, array->items, array->count, sizeof *items);
    if (!items)
        return gf_fail_memory(error);
    items[array->count++] = value;
    array->items = items;
    return GF_OK;
}

/* Gives a shallow copy children of its own. */
static bool detach(gf_arena *arena, gf_json *value)
{
    size_t count = gf_json_count(value);
    bool is_list = value->type == GF_JSON_ARRAY;
    if (count &&
        !(value->items = gf_arena_copy(arena, value->items, count, is_list ? sizeof(gf_json) : sizeof(gf_json_member))))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!detach(arena, is_list ? &value->items[i] : &value->members[i].value))
            return false;
    return true;
}

gf_status gf_json_copy(gf_arena *arena, const gf_json *value, gf_json **out, gf_error *error)
{
    gf_json *copy = gf_arena_copy(arena, value, 1, sizeof *value);
    *out = copy && detach(arena, copy) ? copy : NULL;
    return *out ? GF_OK : gf_fail_memory(error);
}

gf_status gf_json_keep_last(gf_json *object, gf_error *error)
{
    gf_name_entry *keys = gf_alloc(object->count, sizeof *keys);
    if (!keys)
        return gf_fail_memory(error);
    for (size_t i = 0; i < object->count; i++)
        keys[i] = (gf_name_entry){object->members[i].key, i};
    gf_names_sort(keys, object->count);
    for (size_t i = 1; i < object->count; i++)
        if (strcmp(keys[i - 1].name, keys[i].name) == 0)
            object->members[keys[i - 1].index].key = NULL;
    gf_free(keys);
    uint32_t kept = 0;
    for (size_t i = 0; i < object->count; i++)
        if (object->members[i].key)
            object->members[kept++] = object->members[i];
    object->count = kept;
    return GF_OK;
}
