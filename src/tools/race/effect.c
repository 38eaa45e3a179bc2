/* A race on one of a scene's effects: alone, at all the times that its eases reach, and over what the scene shows
 * before anything moves. */
#include "tools/race/races.h"

#include <goldframe/renderer.h>

#include "cocos/action/task.h"
#include "cocos/scene/parts.h"
#include "cocos/scene/scene.h"
#include "render/image/image.h"

enum { OVERSHOOT_FRAMES = 8 }; /* at each end */

typedef struct fixture {
    gf_arena arena;
    gf_draw_list *list;
    gf_renderer *renderer;
    gf_image *frame, *picture;
    gf_action *effect;
} fixture;

/* The race's window is its picture, so that has a pixel for each point. */
static gf_status draw_picture(fixture *self, gf_scene *scene, gf_error *error)
{
    gf_stage_desc stage = gf_scene_desc(scene);
    gf_renderer_desc renderer = gf_renderer_defaults();
    renderer.threads = 1;
    GF_TRY(gf_scene_rewind(scene, error));
    GF_TRY(gf_draw_list_create(&self->list, error));
    GF_TRY(gf_stage_draw(gf_scene_stage(scene), self->list, error));
    GF_TRY(gf_renderer_create(&renderer, &self->renderer, error));
    GF_TRY(gf_image_create(stage.frame_width, stage.frame_height, &self->frame, error));
    GF_TRY(gf_renderer_draw(self->renderer, self->list, self->frame, error));
    GF_TRY(gf_image_create(stage.width, stage.height, &self->picture, error));
    for (int y = 0; y < stage.height; y++)
        for (int x = 0; x < stage.width; x++)
            memcpy(gf_image_at(self->picture, x, y),
                   gf_image_at(self->frame, x * stage.frame_width / stage.width, y * stage.frame_height / stage.height),
                   4);
    return GF_OK;
}

static gf_value value_of(const gf_json *action, const gf_key *key, gf_stage_desc stage)
{
    const gf_json *given = gf_json_find(action, key->name);
    if (given)
        return gf_value_from_json(given);
    gf_value_kind kind = key->kind == GF_KEY_BOOL ? GF_VALUE_BOOL : key->count > 1 ? GF_VALUE_NUMBERS : GF_VALUE_NUMBER;
    if (key->when_absent == GF_DEFAULT_CENTRE)
        return (gf_value){kind, 2, {stage.width / 2.0, stage.height / 2.0}, NULL};
    return (gf_value){kind, (size_t)key->count, {key->fallback[0], key->fallback[1]}, NULL};
}

static gf_status choose_times(fixture *self, const gf_effect_use *use, gf_race_desc *desc, gf_error *error)
{
    float *times = gf_arena_alloc(&self->arena, (size_t)desc->frames + 2 * (size_t)OVERSHOOT_FRAMES, sizeof *times);
    if (!times)
        return gf_fail_memory(error);
    int count = 0;
    for (int i = OVERSHOOT_FRAMES; i > 0 && use->earliest < 0; i--)
        times[count++] = use->earliest * (float)i / OVERSHOOT_FRAMES;
    for (int i = 0; i < desc->frames; i++)
        times[count++] = (float)i / (float)(desc->frames - 1);
    for (int i = 1; i <= OVERSHOOT_FRAMES && use->latest > 1; i++)
        times[count++] = 1 + (use->latest - 1) * (float)i / OVERSHOOT_FRAMES;
    desc->times = times;
    desc->frames = count;
    return GF_OK;
}

static gf_status run(fixture *self, gf_loop_race *race, gf_scene *scene, gf_race_desc desc, gf_error *error)
{
    const gf_plugin_loop *loop = race->loop;
    gf_stage_desc stage = gf_scene_desc(scene);
    GF_TRY(draw_picture(self, scene, error));
    GF_TRY(gf_action_from_json(race->action, &scene->assets, &self->effect, error));
    gf_action_set_bool(self->effect, "reverse", false);
    if (!(desc.candidate_user = gf_arena_alloc(&self->arena, 1, loop->params_size)))
        return gf_fail_memory(error);
    for (const gf_key *key = loop->keys; key->name; key++) {
        gf_value value = value_of(race->action, gf_key_find(loop->effect->keys, key->name), stage);
        GF_TRY(gf_key_store(key, &value, desc.candidate_user, error));
    }
    GF_TRY(choose_times(self, &race->use, &desc, error));
    desc.grid_rect = race->grid_rect;
    desc.candidate = loop->run;
    desc.effect = self->effect;
    desc.effect_type = loop->effect->user;
    desc.picture = self->picture;
    desc.engine = stage.engine;
    return gf_race(&desc, &race->result, NULL, error);
}

gf_status gf_loop_race_run_effect(gf_loop_race *race, gf_scene *scene, gf_race_desc desc, gf_error *error)
{
    if (!race->loop->effect->user && (race->loop->effect->traits & GF_TRAIT_ONCE))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s writes its vertices only once, so it has no loop to race",
                       race->loop->effect->name);
    fixture self = {0};
    gf_status status = run(&self, race, scene, desc, error);
    gf_action_destroy(self.effect);
    gf_image_destroy(self.picture);
    gf_image_destroy(self.frame);
    gf_renderer_destroy(self.renderer);
    gf_draw_list_destroy(self.list);
    gf_arena_free(&self.arena);
    return status;
}
