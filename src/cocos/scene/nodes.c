/* From a scene's "nodes" to the nodes of a stage. */
#include "base/float_mode.h"
#include "cocos/scene/parts.h"
#include "cocos/stage/stage.h"
#include "file/json/json_read.h"
#include "render/draw/list.h"

typedef struct made_node {
    gf_node id;
    const gf_json *actions;
} made_node;

typedef struct builder {
    gf_assets *assets;
    gf_stage *stage;
    made_node *actors; /* those that have actions, each before its children */
    size_t actor_count, actor_capacity;
    gf_error *error;
} builder;

/* An asset's own file and place go inside the scene's. */
static gf_status at_asset(gf_status status, const gf_json *json, const char *key, gf_error *error)
{
    if (status != GF_OK)
        gf_error_nest(error, "\"%s\"", key);
    return gf_at_key(status, json, key, error);
}

static gf_status describe_sprite(builder *build, const gf_json *json, gf_node_fields *fields, gf_node_desc *desc)
{
    gf_assets *assets = build->assets;
    gf_error *error = build->error;
    bool has_rect = gf_json_find(json, "rect") != NULL;
    desc->filter = (gf_filter)fields->filter;
    fields->sprite_anchor = (gf_vec2){0.5f, 0.5f};
    if (fields->atlas || fields->frame) {
        if (!fields->atlas || !fields->frame || has_rect)
            return gf_json_fail(json, error, "a sprite takes \"atlas\" and \"frame\" together, and then no \"rect\"");
        return at_asset(gf_assets_sheet_frame(assets, fields->atlas, fields->image, fields->frame,
                                              fields->straight_alpha, build->stage->desc.content_scale, desc,
                                              &fields->sprite_anchor, error),
                        json, "atlas", error);
    }
    if (!fields->image)
        return gf_json_fail(json, error, "a sprite needs \"image\", or \"atlas\" and \"frame\"");
    if (fields->rect.width < 0 || fields->rect.height < 0)
        return gf_json_fail(gf_json_find(json, "rect"), error,
                            "\"rect\" is [x, y, width, height], with no negative side");
    desc->rect = fields->rect;
    /* In a file an empty rect is empty wherever it lies; to a descriptor, one at the origin means the whole image. */
    if (has_rect && gf_rect_is_zero(desc->rect))
        desc->rect.x = 1;
    return at_asset(gf_assets_sprite(assets, fields->image, fields->straight_alpha, desc, error), json, "image", error);
}

static gf_status read_hidden(gf_arena *arena, const gf_json *list, gf_node_desc *desc, gf_error *error)
{
    if (!list)
        return GF_OK;
    GF_TRY(gf_json_expect(list, "hide", GF_JSON_ARRAY, error));
    const char **names = (const char **)gf_arena_alloc(arena, list->count, sizeof *names);
    if (!names)
        return gf_fail_memory(error);
    for (size_t i = 0; i < list->count; i++)
        GF_TRY(gf_json_as_string(&list->items[i], "hide", &names[i], error));
    desc->hide = names;
    desc->hide_count = list->count;
    return GF_OK;
}

static gf_status describe_model(builder *build, const gf_json *json, const gf_node_fields *fields, gf_node_desc *desc)
{
    gf_assets *assets = build->assets;
    gf_error *error = build->error;
    bool retextured = gf_json_find(json, "texture") != NULL;
    desc->untextured = retextured && !fields->texture;
    desc->draw = (gf_primitive)fields->draw;
    desc->shading = (gf_shading)fields->shading;
    desc->show_bones = fields->bones;
    GF_TRY(at_asset(gf_assets_model(assets, fields->file, retextured, &desc->model, error), json, "file", error));
    GF_TRY(read_hidden(&assets->arena, gf_json_find(json, "hide"), desc, error));
    if (!fields->texture)
        return GF_OK;
    return at_asset(gf_assets_model_texture(assets, desc->model, fields->texture, &desc->image, error), json, "texture",
                    error);
}

static gf_status read_blend_factor(const gf_json *json, gf_blend_factor *out, gf_error *error)
{
    if (json->type != GF_JSON_STRING)
        return gf_json_fail_type(json, "blend", "two names in quotes, such as [\"SRC_ALPHA\", \"ONE\"]", error);
    gf_nearest nearest = {.typed = gf_starts_with_word(json->string, "GL_") ? json->string + 3 : json->string};
    for (size_t i = 0; gf_blend_factor_at(i, out); i++) {
        if (gf_same_word(nearest.typed, gf_blend_factor_name(*out)))
            return GF_OK;
        gf_nearest_offer(&nearest, gf_blend_factor_name(*out));
    }
    return gf_json_fail(json, error, "there is no blend factor \"%.60s\"; the nearest is \"%s\"", json->string,
                        nearest.word);
}

static gf_status read_blend(const gf_json *json, gf_blend *out, gf_error *error)
{
    if (!json)
        return GF_OK;
    if (json->type != GF_JSON_ARRAY || json->count != 2)
        return gf_json_fail_type(json, "blend", "a source and a destination factor, such as [\"SRC_ALPHA\", \"ONE\"]",
                                 error);
    GF_TRY(read_blend_factor(&json->items[0], &out->source, error));
    GF_TRY(read_blend_factor(&json->items[1], &out->destination, error));
    return gf_at_line(gf_blend_check(*out, error), gf_line_of(json), error);
}

static gf_status check_cascading(const gf_json *json, const gf_node_fields *fields, gf_rules rules, gf_error *error)
{
    const gf_node_properties *properties = &fields->properties;
    const char *key = properties->cascade_opacity ? "cascade_opacity" : "cascade_color";
    if (properties->cascade_opacity || properties->cascade_color)
        return gf_at_key(gf_rule_require(rules, GF_RULE_CASCADING, key, error), json, key, error);
    key = gf_json_find(json, "opacity") ? "opacity" : "color";
    if (fields->type == GF_NODE_PLAIN && gf_json_find(json, key))
        return gf_json_fail(gf_json_find(json, key), error,
                            "a node whose \"type\" is \"node\" has no \"%s\" without \"cascade_%s\"; one whose "
                            "\"type\" is \"sprite\" or \"color\" does",
                            key, key);
    return GF_OK;
}

/* The defaults depend on the type and the image, so the keys are read once more, over what the new node has. */
static gf_status set_properties(const builder *build, const gf_json *json, gf_node_fields *fields, gf_node node)
{
    gf_error *error = build->error;
    gf_node_properties *properties = &fields->properties;
    *properties = gf_node_properties_empty();
    GF_TRY(gf_node_get_properties(build->stage, node, properties, error));
    if (fields->type == GF_NODE_SPRITE)
        properties->anchor = fields->sprite_anchor;
    GF_TRY(gf_fields_read(json, "a node", gf_node_keys, "type", fields, error));
    properties->color = (gf_color){(uint8_t)fields->color[0], (uint8_t)fields->color[1], (uint8_t)fields->color[2],
                                   (uint8_t)fields->opacity};
    GF_TRY(check_cascading(json, fields, build->stage->window.rules, error));
    GF_TRY(read_blend(gf_json_find(json, "blend"), &properties->blend, error));
    GF_TRY(gf_rotation_from_json(gf_json_find(json, "rotation3d"), &properties->rotation3d, error));
    if (gf_json_find(json, "grid_rect"))
        GF_TRY(gf_at_key(gf_rule_require(build->stage->window.rules, GF_RULE_GRID_RECT, "grid_rect", error), json,
                         "grid_rect", error));
    return gf_at_key(gf_node_set_properties(build->stage, node, properties, error), json, "grid_rect", error);
}

/* So that an Animate of the same sheet shows the same picture. */
static gf_status keep_atlas_image(const builder *build, const gf_node_fields *fields, gf_node id)
{
    gf_tree_node *node;
    GF_TRY(gf_stage_node(build->stage, id, &node, build->error));
    node->atlas_image = gf_arena_string(&node->names, fields->image);
    node->atlas = gf_arena_string(&node->names, fields->atlas);
    return node->atlas && node->atlas_image ? GF_OK : gf_fail_memory(build->error);
}

static gf_status make_node(builder *build, const gf_json *json, gf_node parent, gf_node *out)
{
    gf_error *error = build->error;
    gf_node_fields fields = {0};
    gf_fields_set_defaults(gf_node_keys, &fields);
    GF_TRY(gf_fields_read(json, "a node", gf_node_keys, "type", &fields, error));
    gf_node_desc desc = gf_node_defaults((gf_node_type)fields.type);
    desc.name = fields.name;
    if (desc.type == GF_NODE_SPRITE)
        GF_TRY(describe_sprite(build, json, &fields, &desc));
    if (desc.type == GF_NODE_MODEL)
        GF_TRY(describe_model(build, json, &fields, &desc));
    desc.bone = fields.bone;
    if (desc.bone) { /* tried first, so that a failure has this key's line */
        gf_tree_node *above;
        GF_TRY(gf_stage_node(build->stage, parent, &above, error));
        GF_TRY(gf_at_key(gf_tree_node_find_bone(above, desc.bone, &(uint32_t){0}, error), json, "bone", error));
    }
    GF_TRY(gf_at_key(gf_node_create(build->stage, parent, &desc, out, error), json, desc.hide_count ? "hide" : "name",
                     error));
    GF_TRY(set_properties(build, json, &fields, *out));
    if (fields.atlas && fields.image)
        GF_TRY(keep_atlas_image(build, &fields, *out));

    const gf_json *actions = gf_json_find(json, "actions");
    if (!actions)
        return GF_OK;
    GF_TRY(gf_json_expect(actions, "actions", GF_JSON_ARRAY, error));
    if (!GF_RESERVE(build->actors, build->actor_capacity, build->actor_count + 1))
        return gf_fail_memory(error);
    build->actors[build->actor_count++] = (made_node){*out, actions};
    return GF_OK;
}

static gf_status make_nodes(builder *build, const gf_json *list, const char *key, gf_node parent);

static gf_status make_subtree(builder *build, const gf_json *json, gf_node parent, gf_node *out)
{
    GF_TRY(make_node(build, json, parent, out));
    return make_nodes(build, GF_KEY(json, "children"), *out);
}

static gf_status make_nodes(builder *build, const gf_json *list, const char *key, gf_node parent)
{
    GF_TRY(gf_json_expect(list, key, GF_JSON_ARRAY, build->error));
    for (size_t i = 0; i < gf_json_count(list); i++) {
        gf_node node;
        GF_TRY(make_subtree(build, &list->items[i], parent, &node));
    }
    return GF_OK;
}

static gf_status start_actions(const builder *build)
{
    for (const made_node *actor = build->actors; actor < build->actors + build->actor_count; actor++)
        for (size_t i = 0; i < actor->actions->count; i++)
            GF_TRY(gf_run_json_action(build->assets, build->stage, actor->id, &actor->actions->items[i], build->error));
    return GF_OK;
}

/* Counted first, since making so many can take seconds if each goes in before all its siblings. */
static gf_status count_nodes(const gf_json *list, size_t *count, gf_error *error)
{
    for (size_t i = 0; gf_json_is(list, GF_JSON_ARRAY) && i < list->count; i++) {
        GF_TRY(gf_at_line(gf_tree_check_count(++*count, error), gf_line_of(&list->items[i]), error));
        GF_TRY(count_nodes(gf_json_find(&list->items[i], "children"), count, error));
    }
    return GF_OK;
}

gf_status gf_scene_populate(gf_scene *scene, gf_stage *stage, gf_error *error)
{
    builder build = {.assets = &scene->assets, .stage = stage, .error = error};
    GF_TRY(count_nodes(gf_json_find(scene->json, "nodes"), &(size_t){0}, error));
    gf_status status = make_nodes(&build, GF_KEY(scene->json, "nodes"), gf_stage_root(stage));
    if (status == GF_OK && build.actors)
        status = start_actions(&build);
    gf_free(build.actors);
    return status;
}

static gf_status parse_subtree(builder *build, const char *text, gf_node parent, gf_node *out)
{
    gf_json *json;
    GF_TRY(gf_assets_parse(build->assets, text, &json, build->error));
    GF_TRY(make_subtree(build, json, parent, out));
    return build->actors ? start_actions(build) : GF_OK;
}

gf_status gf_node_parse(gf_stage *stage, gf_node parent, const char *json, gf_node *out, gf_error *error)
{
    gf_assets assets = {.folder = ".", .rules = stage->window.rules, .pictures.decodes_all = true};
    builder build = {.assets = &assets, .stage = stage, .error = error};
    gf_node node = {0};
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = parse_subtree(&build, json, parent, &node);
    gf_float_mode_leave(callers);
    if (status != GF_OK)
        gf_node_destroy(stage, node);
    if (out)
        *out = status == GF_OK ? node : (gf_node){0};
    gf_free(build.actors);
    gf_assets_free(&assets);
    return status;
}
