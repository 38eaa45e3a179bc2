#include "tools/race/races.h"

#include "cocos/scene/scene.h"
#include "tools/plugin/plugins.h"

typedef struct search {
    gf_arena *arena;
    const gf_plugin_loop *loop;
    gf_loop_race **end;
    gf_scene *scene;
    gf_effect_use use;
    int found; /* for this loop */
} search;

static gf_status add_race(search *find, const gf_json *action, gf_rect grid_rect, gf_error *error)
{
    gf_loop_race *race = gf_arena_alloc(find->arena, 1, sizeof *race);
    const char *name =
        find->found++ ? gf_arena_printf(find->arena, "%s.%d", find->loop->name, find->found) : find->loop->name;
    if (!race || !name)
        return gf_fail_memory(error);
    *race =
        (gf_loop_race){.name = name, .loop = find->loop, .action = action, .use = find->use, .grid_rect = grid_rect};
    *find->end = race;
    find->end = &race->next;
    return GF_OK;
}

static gf_status add_effect(search *find, const gf_json *action, gf_error *error)
{
    if (!find->found)
        GF_TRY(gf_effect_use_find(find->arena, find->scene, find->loop->effect->name, &find->use, error));
    for (size_t i = 0; i < find->use.rect_count; i++)
        GF_TRY(add_race(find, action, find->use.rects[i], error));
    return GF_OK;
}

static gf_status find_effects(search *find, const gf_json *value, bool is_action, gf_error *error)
{
    const gf_json *type = is_action ? gf_json_find(value, "type") : NULL;
    if (type && type->type == GF_JSON_STRING && gf_known_action_find(type->string) == find->loop->effect)
        return add_effect(find, value, error);
    for (size_t i = 0; value && i < gf_json_count(value); i++) {
        if (value->type == GF_JSON_ARRAY) {
            GF_TRY(find_effects(find, &value->items[i], is_action, error));
        } else {
            const gf_json_member *member = &value->members[i];
            GF_TRY(find_effects(find, &member->value, gf_starts_with_word(member->key, "action"), error));
        }
    }
    return GF_OK;
}

gf_status gf_loop_races_find(gf_arena *arena, gf_scene *scene, gf_loop_race **out, gf_error *error)
{
    const gf_plugin_contents *plugins = gf_plugins_contents();
    search find = {.arena = arena, .end = out, .scene = scene};
    *out = NULL;
    for (size_t i = 0; i < plugins->loop_count; i++) {
        find.loop = &plugins->loops[i];
        bool is_skinned = false;
        find.found = 0;
        GF_TRY(find.loop->effect ? find_effects(&find, gf_scene_json(scene), false, error)
                                 : gf_scene_has_skinning(scene, &is_skinned, error));
        if (is_skinned)
            GF_TRY(add_race(&find, NULL, (gf_rect){0}, error));
    }
    return GF_OK;
}

gf_status gf_loop_race_run(gf_loop_race *race, gf_scene *scene, const gf_loop_race_options *options, gf_error *error)
{
    gf_race_desc desc = gf_race_defaults();
    desc.isa = options->isa;
    desc.profile = options->profile;
    desc.max_error = options->max_error;
    race->fault = (gf_error){0};
    gf_error said = {0};
    gf_status status = (race->action ? gf_loop_race_run_effect : gf_loop_race_run_skinning)(race, scene, desc, &said);
    if (status == GF_ERROR_MISMATCH) {
        race->fault = said;
        return GF_OK;
    }
    return status == GF_OK ? GF_OK : gf_propagate(&said, error);
}
