/* --set: replaces one value of a scene, found by a JSON Pointer or by a key that only one action has. */
#include "base/buffer.h"
#include "cocos/action/types.h"
#include "cocos/scene/parts.h"

enum { POINTERS_TO_SHOW = 3 };

/* The actions that have a key: all of them, or those that write it out. */
typedef struct owners {
    size_t count;
    gf_json *first;
} owners;

typedef struct search {
    const gf_scene *scene;
    gf_nearest nearest; /* its `typed` is the key */
    bool suggests;      /* only in a second search, once the first has found nothing */
    gf_buffer pointer, shown;
    owners all, written;
} search;

static bool offer_keys(search *find, const gf_key *table)
{
    for (const gf_key *key = table; find->suggests && key->name; key++)
        gf_nearest_offer(&find->nearest, key->name);
    return gf_key_find(table, find->nearest.typed) != NULL;
}

static bool type_has_key(search *find, const char *name)
{
    const char *key = find->nearest.typed;
    if (offer_keys(find, gf_common_action_keys))
        return true;
    for (size_t i = 0; i < find->scene->user_type_count; i++) {
        const gf_action_type_desc *user = &find->scene->user_types[i];
        if (!gf_action_type_is(&(gf_action_type){.name = user->name}, name))
            continue;
        bool has = gf_same_word(key, "duration") || (user->is_effect && gf_same_word(key, "grid"));
        for (size_t j = 0; j < user->param_count; j++) {
            gf_nearest_offer(&find->nearest, user->params[j].name);
            has |= gf_same_word(key, user->params[j].name);
        }
        return has;
    }
    const gf_action_type *type = gf_action_type_find(name);
    return type && offer_keys(find, type->keys);
}

static void count_owner(owners *tally, gf_json *action)
{
    if (tally->count++ == 0)
        tally->first = action;
}

static void consider(search *find, gf_json *action)
{
    const gf_json *type = gf_json_find(action, "type");
    if (!gf_json_is(type, GF_JSON_STRING) || !type_has_key(find, type->string))
        return;
    count_owner(&find->all, action);
    if (gf_json_find(action, find->nearest.typed))
        count_owner(&find->written, action);
    if (find->all.count <= POINTERS_TO_SHOW)
        gf_buffer_printf(&find->shown, "%s%s/%s", find->all.count > 1 ? " or " : "", gf_buffer_text(&find->pointer),
                         find->nearest.typed);
}

static void search_within(search *find, gf_json *value, bool is_action)
{
    static const struct {
        const char *key;
        bool holds_actions;
    } ways[] = {{"nodes", false}, {"actions", true}, {"action", true}, {"children", false}, {"events", false}};
    size_t length = find->pointer.size;
    for (size_t i = 0; gf_json_is(value, GF_JSON_ARRAY) && i < value->count; i++) {
        gf_buffer_printf(&find->pointer, "/%zu", i);
        search_within(find, &value->items[i], is_action);
        gf_buffer_truncate(&find->pointer, length);
    }
    if (!gf_json_is(value, GF_JSON_OBJECT))
        return;
    if (is_action)
        consider(find, value);
    for (size_t i = 0; i < GF_COUNT(ways); i++) {
        gf_buffer_printf(&find->pointer, "/%s", ways[i].key);
        search_within(find, gf_json_find(value, ways[i].key), ways[i].holds_actions);
        gf_buffer_truncate(&find->pointer, length);
    }
}

static gf_status choose_owner(search *find, gf_json **out, gf_error *error)
{
    const char *key = find->nearest.typed;
    search_within(find, find->scene->json, false);
    find->suggests = find->all.count == 0 && !gf_key_find(gf_scene_keys, key);
    if (find->suggests)
        search_within(find, find->scene->json, false);
    *out = find->all.count == 1 ? find->all.first : find->written.count == 1 ? find->written.first : NULL;
    if (find->all.count == 0 && offer_keys(find, gf_scene_keys))
        *out = find->scene->json;
    if (*out)
        return GF_OK;
    if (find->all.count > 1)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%zu actions have \"%s\"; say which, as %s", find->all.count, key,
                       gf_buffer_text(&find->shown));
    if (gf_key_find(gf_node_keys, key))
        return gf_fail(error, GF_ERROR_ARGUMENT, "no action has \"%s\"; for a node's, give its pointer, as /nodes/0/%s",
                       key, key);
    return gf_key_fail_unknown("this scene, with its actions,", key, &find->nearest, error);
}

static gf_status set_bare_key(gf_scene *scene, const char *key, gf_json value, gf_error *error)
{
    search find = {.scene = scene, .nearest = {.typed = key}};
    gf_json *owner;
    gf_status status = choose_owner(&find, &owner, error);
    gf_buffer_free(&find.pointer);
    gf_buffer_free(&find.shown);
    GF_TRY(status);
    return gf_json_set(&scene->arena, owner, key, value, error);
}

/* A shell strips quotes, so a word that is no JSON stands for itself: projection=2d. */
static gf_status read_value(gf_arena *arena, const char *text, gf_json *out, gf_error *error)
{
    gf_json *parsed;
    gf_status status = gf_json_parse_text(arena, text, 0, &parsed, error);
    if (status != GF_OK && (status == GF_ERROR_MEMORY || strchr("[{\"", text[0])))
        return status;
    *out = status == GF_OK ? *parsed : gf_json_of_string(text);
    return GF_OK;
}

static gf_status apply(gf_scene *scene, const char *override, gf_error *error)
{
    char *key = gf_arena_string(&scene->arena, override);
    if (!key)
        return gf_fail_memory(error);
    char *equals = strchr(key, '=');
    if (!equals || equals == key || !equals[1])
        return gf_fail(error, GF_ERROR_ARGUMENT, "it must be KEY=VALUE or POINTER=VALUE, such as amplitude=25");
    *equals = '\0';
    gf_json value;
    GF_TRY(read_value(&scene->arena, equals + 1, &value, error));
    if (key[0] == '/')
        return gf_json_pointer_set(&scene->arena, scene->json, key, value, error);
    if (strchr(key, '/'))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a pointer starts with a slash: /%.100s", key);
    return set_bare_key(scene, key, value, error);
}

gf_status gf_scene_override(gf_scene *scene, const char *override, gf_error *error)
{
    gf_status status = apply(scene, override ? override : "", error);
    if (status != GF_OK)
        gf_error_place(error, "--set %.100s", override ? override : "");
    return status;
}
