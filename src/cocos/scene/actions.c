/* From an action's JSON to its description. Its keys are checked when it is run, against the table of types. */
#include "base/limits.h"
#include "cocos/action/description.h"
#include "cocos/action/task.h"
#include "cocos/scene/parts.h"
#include "file/json/json_read.h"

#include <math.h>

static gf_status read_action(const gf_json *json, int depth, gf_assets *assets, gf_action *parent, gf_action **out,
                             gf_error *error);

static gf_status read_children(const gf_key *key, const gf_json *value, int depth, gf_assets *assets, gf_action *action,
                               gf_error *error)
{
    gf_action *child;
    if (key->kind == GF_KEY_ACTION)
        return read_action(value, depth + 1, assets, action, &child, error);
    GF_TRY(gf_json_expect(value, key->name, GF_JSON_ARRAY, error));
    for (size_t i = 0; i < value->count; i++)
        GF_TRY(read_action(&value->items[i], depth + 1, assets, action, &child, error));
    return GF_OK;
}

static gf_status read_clip_source(const gf_json *value, gf_assets *assets, gf_action *action, gf_error *error)
{
    const gf_model *source;
    gf_status status = gf_assets_model(assets, value->string, true, &source, error);
    if (status == GF_OK)
        gf_action_set_clip_source(action, source);
    else
        gf_error_nest(error, "\"file\"");
    return gf_at_line(status, gf_line_of(value), error);
}

static gf_status load_frames_from(gf_assets *assets, const gf_action *action, const gf_task *task,
                                  const gf_task_context *context, gf_sprite_frame *frames)
{
    bool straight_alpha = gf_assets_kept_straight(assets, context->node->desc.image);
    const char *image = task->args.image;
    if (!image && context->node->atlas && strcmp(context->node->atlas, task->args.atlas) == 0)
        image = context->node->atlas_image;
    for (size_t i = 0; i < action->name_count; i++) {
        gf_node_desc sprite = gf_node_defaults(GF_NODE_SPRITE);
        gf_vec2 anchor = {NAN, NAN};
        GF_TRY(gf_assets_sheet_frame(assets, task->args.atlas, image, action->names[i], straight_alpha,
                                     context->window->content_scale, &sprite, &anchor, context->error));
        frames[i] = gf_sprite_frame_copy(&sprite, isnan(anchor.x) ? NULL : &anchor);
    }
    return GF_OK;
}

static gf_status load_frames(const gf_action *action, const gf_task *task, const gf_task_context *context,
                             gf_sprite_frame *frames)
{
    gf_assets own = {.folder = ".", .rules = context->window->rules, .pictures.decodes_all = true};
    gf_status status = load_frames_from(action->assets ? action->assets : &own, action, task, context, frames);
    gf_assets_free(&own);
    if (status != GF_OK)
        gf_error_nest(context->error, "\"atlas\"");
    return status;
}

static gf_status read_frame_names(const gf_json *list, gf_assets *assets, gf_action *action, gf_error *error)
{
    action->names = gf_arena_alloc(&action->arena, list->count, sizeof(const char *));
    if (!action->names)
        return gf_fail_memory(error);
    for (size_t i = 0; i < list->count; i++)
        if (!(action->names[i] = gf_arena_string(&action->arena, list->items[i].string)))
            return gf_fail_memory(error);
    action->name_count = list->count;
    action->load_frames = load_frames;
    action->assets = assets;
    return GF_OK;
}

static void read_points(const gf_json *list, gf_action *action)
{
    for (size_t i = 0; i < list->count; i++)
        gf_action_add_point(action, (float)list->items[i].items[0].number, (float)list->items[i].items[1].number);
}

static gf_status read_members(const gf_json *json, int depth, gf_assets *assets, gf_action *action, gf_error *error)
{
    /* A user's type, which is not known here, holds no actions and names no files. */
    const gf_action_type *type = gf_action_type_find(action->type);
    const gf_json *type_value = gf_json_find(json, "type");
    for (size_t i = 0; i < json->count; i++) {
        const gf_json_member *member = &json->members[i];
        if (&member->value == type_value || gf_key_is_ignored(member->key))
            continue;
        if (gf_same_word(member->key, "type"))
            return gf_json_fail(&member->value, error, "an action has the key \"type\" twice");
        gf_value value = gf_value_from_json(&member->value);
        gf_action_append(action, member->key, value, member->value.line ? member->line : GF_LINE_OVERRIDE);
        const gf_key *key = type ? gf_key_find(type->keys, member->key) : NULL;
        if (key && (key->kind == GF_KEY_ACTION || key->kind == GF_KEY_ACTIONS))
            GF_TRY(read_children(key, &member->value, depth, assets, action, error));
        if (key && key->kind == GF_KEY_POINTS && value.kind == GF_VALUE_POINTS)
            read_points(&member->value, action);
        if (key && key->kind == GF_KEY_NAMES && value.kind == GF_VALUE_NAMES)
            GF_TRY(read_frame_names(&member->value, assets, action, error));
        if (key && key->kind == GF_KEY_PATH && type->family == GF_FAMILY_MODEL && member->value.type == GF_JSON_STRING)
            GF_TRY(read_clip_source(&member->value, assets, action, error));
    }
    return GF_OK;
}

static gf_status fail_without_type(const gf_json *json, gf_error *error)
{
    gf_nearest nearest = {.typed = "type"};
    for (size_t i = 0; i < json->count; i++)
        gf_nearest_offer(&nearest, json->members[i].key);
    if (nearest.word && nearest.distance <= 1)
        return gf_json_fail(json, error, "an action has no key \"%s\"; did you mean \"type\"?", nearest.word);
    return gf_json_fail(json, error, "an action needs a \"type\", such as \"Waves3D\"");
}

/* Even on failure *out may be set; it belongs to `parent`, if there is one. */
static gf_status read_action(const gf_json *json, int depth, gf_assets *assets, gf_action *parent, gf_action **out,
                             gf_error *error)
{
    if (json->type != GF_JSON_OBJECT)
        return gf_json_fail(json, error, "an action must be an object, such as {\"type\": \"Waves3D\"}, not %s",
                            gf_json_type_name(json->type));
    if (depth > GF_MAX_NESTING)
        return gf_at_line(gf_fail(error, GF_ERROR_LIMIT, "actions may be nested at most %d deep", GF_MAX_NESTING),
                          gf_line_of(json), error);
    const char *type = NULL;
    GF_TRY(gf_json_as_string(GF_KEY(json, "type"), &type, error));
    if (!type)
        return fail_without_type(json, error);
    *out = gf_action_create(type);
    if (!*out)
        return gf_fail_memory(error);
    (*out)->line = gf_line_of(gf_json_find(json, "type"));
    if (parent)
        gf_action_add(parent, *out);
    return read_members(json, depth, assets, *out, error);
}

gf_status gf_action_from_json(const gf_json *json, gf_assets *assets, gf_action **out, gf_error *error)
{
    *out = NULL;
    gf_status status = read_action(json, 1, assets, NULL, out, error);
    if (status != GF_OK) {
        gf_action_destroy(*out);
        *out = NULL;
    }
    return status;
}

gf_status gf_run_json_action(gf_assets *assets, gf_stage *stage, gf_node node, const gf_json *json, gf_error *error)
{
    gf_action *action;
    GF_TRY(gf_action_from_json(json, assets, &action, error));
    gf_status status = gf_node_run(stage, node, action, NULL, error);
    gf_action_destroy(action);
    return status;
}

static void forget_assets(gf_action *action)
{
    action->assets = NULL;
    for (gf_action *child = action->first_child; child; child = child->next_sibling)
        forget_assets(child);
}

gf_status gf_action_parse(const char *json, gf_action **out, gf_error *error)
{
    *out = NULL;
    gf_assets assets = {.folder = "."};
    gf_json *tree;
    gf_status status = gf_assets_parse(&assets, json, &tree, error);
    if (status == GF_OK)
        status = gf_action_from_json(tree, &assets, out, error);
    if (status == GF_OK)
        forget_assets(*out);
    gf_assets_free(&assets);
    return status;
}
