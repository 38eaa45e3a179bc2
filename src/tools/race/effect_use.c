/* A loop that is right on the plain effect may be wrong on what the scene makes of it, so the scene is watched. */
#include "tools/race/races.h"

#include "cocos/scene/parts.h"
#include "cocos/stage/stage.h"

#include <math.h>

typedef struct watch {
    const char *effect;
    gf_effect_use use;
    size_t capacity;
    const char *obstacle;
    bool is_out_of_memory;
} watch;

static void add_rect(watch *self, gf_rect rect)
{
    gf_effect_use *use = &self->use;
    for (size_t i = use->rect_count; i-- > 0;)
        if (memcmp((void *)&use->rects[i], (void *)&rect, sizeof rect) == 0)
            return;
    if (GF_RESERVE(use->rects, self->capacity, use->rect_count + 1))
        use->rects[use->rect_count++] = rect;
    else
        self->is_out_of_memory = true;
}

static void observe(gf_call call, void *user)
{
    watch *self = user;
    const gf_task *task = call.task;
    if (strcmp(task->type->name, self->effect) != 0)
        return;
    if (call.verb == GF_START && task->node->grid.reuses > 0)
        self->obstacle = "ReuseGrid gives it another effect's vertices";
    if (call.verb != GF_UPDATE)
        return;
    if (task->args.effect.amplitude_rate != 1)
        self->obstacle = "a wrapper changes its amplitude, of which a loop is not told";
    self->use.earliest = fminf(self->use.earliest, call.value);
    self->use.latest = fmaxf(self->use.latest, call.value);
    add_rect(self, task->node->properties.grid_rect);
}

gf_status gf_effect_use_find(gf_arena *arena, gf_scene *scene, const char *effect, gf_effect_use *out, gf_error *error)
{
    watch self = {.effect = effect, .use.latest = 1};
    GF_TRY(gf_scene_rewind(scene, error));
    gf_manager *manager = &gf_scene_stage(scene)->manager;
    manager->observer = observe;
    manager->observer_user = &self;
    gf_status status = gf_scene_seek(scene, gf_scene_frame_count(scene) - 1, error);
    gf_scene_stage(scene)->manager.observer = NULL;
    if (!self.use.rect_count)
        add_rect(&self, (gf_rect){0});
    *out = self.use;
    out->rects = gf_arena_copy(arena, self.use.rects, self.use.rect_count, sizeof(gf_rect));
    gf_free(self.use.rects);
    GF_TRY(status);
    if (!out->rects || self.is_out_of_memory)
        return gf_fail_memory(error);
    if (self.obstacle)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "%s cannot be raced as this scene runs it: %s; use a scene without that", effect, self.obstacle);
    return GF_OK;
}
