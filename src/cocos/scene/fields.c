#include "cocos/scene/fields.h"

#include "base/quaternion.h"
#include "file/json/json_read.h"

gf_status gf_at_key(gf_status status, const gf_json *object, const char *key, gf_error *error)
{
    if (status == GF_OK)
        return GF_OK;
    const gf_json *value = gf_json_find(object, key);
    return gf_at_line(status, gf_line_of(value ? value : object), error);
}

static bool is_point(const gf_json *json)
{
    return json->type == GF_JSON_ARRAY && json->count == 2 && json->items[0].type == GF_JSON_NUMBER &&
           json->items[1].type == GF_JSON_NUMBER;
}

static gf_value value_from_list(const gf_json *list)
{
    size_t points = 0, names = 0;
    for (size_t i = 0; i < list->count; i++) {
        points += is_point(&list->items[i]);
        names += list->items[i].type == GF_JSON_STRING;
    }
    if (points > 0)
        return points == list->count
                   ? (gf_value){.kind = GF_VALUE_POINTS, .text = "a list of points"}
                   : (gf_value){.kind = GF_VALUE_OTHER, .text = "a list in which only some are [x, y]"};
    if (names > 0 && names == list->count)
        return (gf_value){.kind = GF_VALUE_NAMES, .text = "a list of texts"};
    gf_value value = {GF_VALUE_NUMBERS, list->count, {0}, NULL};
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].type != GF_JSON_NUMBER)
            return (gf_value){.kind = GF_VALUE_OTHER, .text = "a list with other things in it"};
        if (i < GF_KEY_MAX_NUMBERS)
            value.numbers[i] = list->items[i].number;
    }
    return value;
}

gf_value gf_value_from_json(const gf_json *json)
{
    switch (json->type) {
    case GF_JSON_NULL:
        return (gf_value){.kind = GF_VALUE_NULL};
    case GF_JSON_BOOL:
        return (gf_value){GF_VALUE_BOOL, 1, {json->boolean}, NULL};
    case GF_JSON_NUMBER:
        return (gf_value){GF_VALUE_NUMBER, 1, {json->number}, NULL};
    case GF_JSON_STRING:
        return (gf_value){.kind = GF_VALUE_TEXT, .text = json->string};
    case GF_JSON_ARRAY:
        return value_from_list(json);
    default:
        return (gf_value){.kind = GF_VALUE_OTHER, .text = "an object"};
    }
}

void gf_fields_set_defaults(const gf_key *table, void *fields)
{
    for (const gf_key *key = table; key->name; key++)
        gf_key_store_default(key, (gf_vec2){0, 0}, fields);
}

/* Which keys an object has, by the value of one of them: a node's "type", or an event's "call". */
typedef struct variant {
    const gf_key *chooser;
    int chosen;
} variant;

static bool belongs(const gf_key *key, variant kind)
{
    return !key->only_for || (key->only_for & (1u << kind.chosen));
}

static gf_status fail_other_variant(const gf_key *key, const char *owner, variant kind, gf_error *error)
{
    int wanted = 0;
    while (!(key->only_for & (1u << wanted)))
        wanted++;
    return gf_fail(error, GF_ERROR_FORMAT, "%s whose \"%s\" is \"%s\" has no \"%s\"; one whose \"%s\" is \"%s\" does",
                   owner, kind.chooser->name, kind.chooser->words[kind.chosen], key->name, kind.chooser->name,
                   kind.chooser->words[wanted]);
}

static gf_status check_key(const gf_json *object, size_t index, const char *owner, const gf_key *table, variant kind,
                           gf_error *error)
{
    const char *name = object->members[index].key;
    const gf_key *key = gf_key_find(table, name);
    if (!key) {
        gf_nearest nearest = {.typed = name};
        for (key = table; key->name; key++)
            gf_nearest_offer(&nearest, key->name);
        return gf_key_fail_unknown(owner, name, &nearest, error);
    }
    for (size_t i = 0; i < index; i++)
        if (gf_same_word(object->members[i].key, name))
            return gf_fail(error, GF_ERROR_FORMAT, "%s has the key \"%s\" twice", owner, key->name);
    return kind.chooser && !belongs(key, kind) ? fail_other_variant(key, owner, kind, error) : GF_OK;
}

static gf_status store(const gf_key *key, const gf_json *json, void *fields, gf_error *error)
{
    gf_value value = gf_value_from_json(json);
    if (key->kind == GF_KEY_WORD && value.kind == GF_VALUE_TEXT && gf_starts_with_word(value.text, "CC"))
        value.text += 2;
    return gf_at_line(gf_key_store(key, &value, fields, error), gf_line_of(json), error);
}

gf_status gf_fields_read(const gf_json *object, const char *owner, const gf_key *table, const char *chooser,
                         void *fields, gf_error *error)
{
    if (object->type != GF_JSON_OBJECT)
        return gf_json_fail(object, error, "%s must be an object in braces, not %s", owner,
                            gf_json_type_name(object->type));
    variant kind = {chooser ? gf_key_find(table, chooser) : NULL, 0};
    if (kind.chooser && gf_json_find(object, chooser)) {
        GF_TRY(store(kind.chooser, gf_json_find(object, chooser), fields, error));
        memcpy(&kind.chosen, (char *)fields + kind.chooser->offset, sizeof kind.chosen);
    } else if (kind.chooser && kind.chooser->when_absent == GF_DEFAULT_REQUIRED) {
        kind.chooser = NULL; /* its absence is the fault to report */
    }
    for (size_t i = 0; i < object->count; i++) {
        const gf_json_member *member = &object->members[i];
        if (gf_key_is_ignored(member->key))
            continue;
        GF_TRY(gf_at_line(check_key(object, i, owner, table, kind, error),
                          member->line ? member->line : GF_LINE_OVERRIDE, error));
        GF_TRY(store(gf_key_find(table, member->key), &member->value, fields, error));
    }
    for (const gf_key *key = table; key->name; key++)
        if (key->when_absent == GF_DEFAULT_REQUIRED && belongs(key, kind) && !gf_json_find(object, key->name))
            return gf_json_fail(object, error, "%s needs \"%s\": %s", owner, key->name, key->help);
    return GF_OK;
}

gf_status gf_rotation_from_json(const gf_json *json, gf_quat *out, gf_error *error)
{
    if (!json)
        return GF_OK;
    if (json->type == GF_JSON_ARRAY) {
        gf_vec3 degrees;
        GF_TRY(store(&(gf_key){"rotation3d", GF_KEY_FLOAT, .count = 3}, json, &degrees, error));
        *out = gf_quat_from_euler(degrees);
        return GF_OK;
    }
    if (json->type != GF_JSON_OBJECT)
        return gf_json_fail_type(json, "rotation3d",
                                 "three angles, such as [90, 0, 0], or an object with \"axis\" and \"angle\"", error);
    gf_axis_angle turn = {0};
    GF_TRY(gf_fields_read(json, "\"rotation3d\"", gf_axis_angle_keys, NULL, &turn, error));
    if (turn.axis.x == 0 && turn.axis.y == 0 && turn.axis.z == 0 && turn.angle != 0)
        return gf_json_fail(json, error, "the \"axis\" of \"rotation3d\" has no length");
    *out = gf_quat_from_axis(turn.axis, turn.angle);
    return GF_OK;
}
