/* A rig's bones and clips. */
#include "cocos/import/rig.h"

#include "base/quaternion.h"
#include "base/words.h"
#include "cocos/model/builder.h"

enum { RIG_VERSION = 1 };

gf_status gf_rig_find_bone(const gf_rig *rig, const char *name, const gf_json *at, size_t *out)
{
    if ((*out = gf_names_find(rig->bones, rig->bone_count, name)) != SIZE_MAX)
        return GF_OK;
    gf_nearest nearest = {.typed = name};
    for (size_t i = 0; i < rig->bone_count; i++)
        gf_nearest_offer(&nearest, rig->bones[i].name);
    return gf_json_fail(at, rig->error, "no bone is named \"%s\"%s", name, gf_nearest_suggest(&nearest, "").text);
}

gf_status gf_rig_vector(const gf_rig *rig, const gf_json *value, const char *name, gf_vec3 *out)
{
    float numbers[3] = {out->x, out->y, out->z};
    GF_TRY(gf_json_as_floats(value, name, 3, numbers, rig->error));
    *out = (gf_vec3){numbers[0], numbers[1], numbers[2]};
    return GF_OK;
}

static gf_status read_rotation(const gf_rig *rig, const gf_json *value, gf_quat *out)
{
    static const char *const keys[] = {"axis", "angle"};
    if (!gf_json_is(value, GF_JSON_OBJECT)) {
        float q[4] = {out->x, out->y, out->z, out->w};
        GF_TRY(gf_json_as_floats(value, "rotation", 4, q, rig->error));
        *out = (gf_quat){q[0], q[1], q[2], q[3]};
        return GF_OK;
    }
    gf_vec3 axis = {0, 0, 1};
    float degrees = 0;
    GF_TRY(gf_json_check_keys(value, "a rotation", keys, GF_COUNT(keys), rig->error));
    GF_TRY(gf_rig_vector(rig, GF_KEY(value, "axis"), &axis));
    GF_TRY(gf_json_as_float(GF_KEY(value, "angle"), &degrees, rig->error));
    if (axis.x == 0 && axis.y == 0 && axis.z == 0)
        return gf_json_fail(value, rig->error, "a rotation's \"axis\" cannot be [0, 0, 0]");
    *out = gf_quat_from_axis(axis, degrees);
    return GF_OK;
}

/* Overwrites what the bone or the key gives. */
static gf_status read_place(const gf_rig *rig, const gf_json *json, gf_bone_place *place)
{
    const gf_json *scale = gf_json_find(json, "scale");
    GF_TRY(read_rotation(rig, gf_json_find(json, "rotation"), &place->rotation));
    GF_TRY(gf_rig_vector(rig, GF_KEY(json, "offset"), &place->offset));
    GF_TRY(gf_json_as_float(GF_KEY(json, "length"), &place->length, rig->error));
    if (!gf_json_is(scale, GF_JSON_NUMBER))
        return gf_rig_vector(rig, scale, "scale", &place->scale);
    GF_TRY(gf_json_as_float(scale, "scale", &place->scale.x, rig->error));
    place->scale.y = place->scale.z = place->scale.x;
    return GF_OK;
}

typedef gf_status item_reader(gf_rig *rig, const gf_json *item);

/* The builder knows nothing of lines, so its failures get that of the item. */
static gf_status read_each(gf_rig *rig, const gf_json *list, const char *name, item_reader *read)
{
    GF_TRY(gf_json_expect(list, name, GF_JSON_ARRAY, rig->error));
    for (size_t i = 0; i < gf_json_count(list); i++)
        GF_TRY(gf_at_line(read(rig, &list->items[i]), (int)list->items[i].line, rig->error));
    return GF_OK;
}

static gf_status note_bone(gf_rig *rig, const gf_json *json)
{
    static const char *const keys[] = {"name", "parent", "rotation", "offset", "length", "scale"};
    gf_name_entry *entry = &rig->bones[rig->bone_count];
    entry->index = rig->bone_count++;
    GF_TRY(gf_json_check_keys(json, "a bone", keys, GF_COUNT(keys), rig->error));
    GF_TRY(gf_json_require(json, "a bone", "name", rig->error));
    return gf_json_as_string(GF_KEY(json, "name"), &entry->name, rig->error);
}

static gf_status read_bone(gf_rig *rig, const gf_json *json)
{
    const char *name = gf_json_find(json, "name")->string, *parent_name = NULL;
    const gf_json *given = gf_json_find(json, "parent");
    size_t index = rig->reader->model->node_count, parent = GF_NO_PARENT;
    if (gf_names_find(rig->bones, rig->bone_count, name) != index)
        return gf_json_fail(json, rig->error, "two bones are named \"%s\"", name);
    if (given && !gf_json_is(given, GF_JSON_NULL)) {
        GF_TRY(gf_json_as_string(given, "parent", &parent_name, rig->error));
        GF_TRY(gf_rig_find_bone(rig, parent_name, given, &parent));
        if (parent >= index)
            return gf_json_fail(given, rig->error,
                                "\"%s\" must come before its child \"%s\", so bones can form no cycle", parent_name,
                                name);
    }
    gf_bone_place rest = gf_bone_place_defaults();
    GF_TRY(read_place(rig, json, &rest));
    return gf_model_builder_add_bone(rig->builder, name, parent, &rest, rig->error);
}

static gf_status read_key(gf_rig *rig, const gf_json *json)
{
    static const char *const keys[] = {"time", "rotation", "offset", "length", "scale"};
    const gf_placement *rest = &rig->reader->model->nodes[rig->keyed_bone].rest;
    gf_bone_place place = {rest->rotation, rest->translation, rest->scale, rest->length};
    float seconds = 0;
    GF_TRY(gf_json_check_keys(json, "a key", keys, GF_COUNT(keys), rig->error));
    GF_TRY(gf_json_require(json, "a key", "time", rig->error));
    GF_TRY(gf_json_as_float(GF_KEY(json, "time"), &seconds, rig->error));
    GF_TRY(read_place(rig, json, &place));
    return gf_model_builder_add_key(rig->builder, rig->keyed_bone, seconds, &place, rig->error);
}

static gf_status read_clip(gf_rig *rig, const gf_json *json)
{
    static const char *const keys[] = {"name", "length", "keys"};
    const gf_json *tracks = gf_json_find(json, "keys");
    const char *name = "";
    float length = 0;
    GF_TRY(gf_json_check_keys(json, "a clip", keys, GF_COUNT(keys), rig->error));
    GF_TRY(gf_json_as_string(GF_KEY(json, "name"), &name, rig->error));
    GF_TRY(gf_json_as_float(GF_KEY(json, "length"), &length, rig->error));
    GF_TRY(gf_json_expect(tracks, "keys", GF_JSON_OBJECT, rig->error));
    GF_TRY(gf_model_builder_add_clip(rig->builder, name, length, rig->error));
    for (size_t i = 0; i < gf_json_count(tracks); i++) {
        const gf_json_member *track = &tracks->members[i];
        GF_TRY(gf_rig_find_bone(rig, track->key, &track->value, &rig->keyed_bone));
        GF_TRY(read_each(rig, &track->value, track->key, read_key));
    }
    return GF_OK;
}

/* The version is judged first, as a later one may have keys that this does not know. */
static gf_status check_header(const gf_rig *rig, const gf_json *root)
{
    static const char *const keys[] = {"format", "version", "bones", "meshes", "clips"};
    static const char *const formats[] = {"gfrig"};
    int version = RIG_VERSION, format;
    GF_TRY(gf_json_as_int(GF_KEY(root, "version"), 1, INT32_MAX, &version, rig->error));
    if (version > RIG_VERSION)
        return gf_json_fail(gf_json_find(root, "version"), rig->error,
                            "the rig is of version %d, and goldframe %s reads only %d", version, GF_VERSION,
                            RIG_VERSION);
    GF_TRY(gf_json_check_keys(root, "a rig", keys, GF_COUNT(keys), rig->error));
    return gf_json_as_word(GF_KEY(root, "format"), formats, GF_COUNT(formats), &format, rig->error);
}

static gf_status read_rig(gf_rig *rig, const gf_json *root)
{
    GF_TRY(check_header(rig, root));
    GF_ALLOC_SCRATCH(rig->reader, rig->bones, gf_json_count(gf_json_find(root, "bones")));
    GF_TRY(read_each(rig, GF_KEY(root, "bones"), note_bone));
    gf_names_sort(rig->bones, rig->bone_count);
    GF_TRY(read_each(rig, GF_KEY(root, "bones"), read_bone));
    GF_TRY(read_each(rig, GF_KEY(root, "meshes"), gf_rig_read_mesh));
    GF_TRY(read_each(rig, GF_KEY(root, "clips"), read_clip));
    return gf_model_builder_complete(rig->builder, rig->error);
}

gf_status gf_read_rig(gf_model_reader *reader, const gf_json *root)
{
    gf_rig rig = {.reader = reader, .error = reader->error};
    reader->model->format = "gfrig 1";
    GF_TRY(gf_model_builder_for(reader->model, &rig.builder, reader->error));
    gf_status status = read_rig(&rig, root);
    gf_model_builder_destroy(rig.builder);
    return status;
}
