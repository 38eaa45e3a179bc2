#include "cocos/race/race_effect.h"

#include "cocos/action/behaviours.h"
#include "cocos/stage/stage.h"

/* Only a frame's first call may move the generator on, or the pictures would depend on how many calls were timed. */
static void update_effect(const gf_vertex_job *job)
{
    gf_race_effect *course = job->user;
    gf_manager *manager = &course->stage->manager;
    bool first_call = job->frame == course->next_frame;
    if (first_call)
        manager->random = course->random;
    /* An effect that is alone on its node has no way to fail. */
    gf_perform(manager, course->run, GF_UPDATE, job->t, NULL);
    if (first_call) {
        course->random = manager->random;
        course->next_frame++;
    }
}

static gf_status make_stage(const gf_race_desc *desc, gf_stage **out, gf_node *holder, gf_error *error)
{
    gf_stage_desc window = gf_stage_defaults();
    window.width = gf_image_width(desc->picture);
    window.height = gf_image_height(desc->picture);
    window.engine = desc->engine;
    window.isa = desc->isa;
    GF_TRY(gf_stage_create(&window, out, error));
    if (desc->effect_type)
        GF_TRY(gf_stage_add_action_type(*out, desc->effect_type, error));
    GF_TRY(gf_node_create(*out, gf_stage_root(*out), NULL, holder, error));
    gf_node_properties properties = gf_node_properties_empty();
    GF_TRY(gf_node_get_properties(*out, *holder, &properties, error));
    properties.grid_rect = desc->grid_rect;
    GF_TRY(gf_node_set_properties(*out, *holder, &properties, error));

    gf_node sprite;
    gf_node_desc picture = gf_node_defaults(GF_NODE_SPRITE);
    picture.image = desc->picture;
    picture.premultiplied = true;
    GF_TRY(gf_node_create(*out, *holder, &picture, &sprite, error));
    GF_TRY(gf_node_get_properties(*out, sprite, &properties, error));
    properties.anchor = (gf_vec2){0, 0};
    return gf_node_set_properties(*out, sprite, &properties, error);
}

/* Other containers may start their children again, and that would replace the grid. */
static gf_status check_is_effect(const gf_task *task, gf_error *error)
{
    while (task->type->family == GF_FAMILY_WRAPPER || task->type->behaviour == &gf_reverse_time_behaviour)
        task = task->first;
    if (task->type->family != GF_FAMILY_EFFECT && !(task->type->user && task->type->user->is_effect))
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "a race needs one of the 22 effects, or one of your own, and %s is not one", task->type->name);
    return GF_OK;
}

gf_status gf_race_effect_open(gf_race_effect *course, gf_race_desc *desc, gf_error *error)
{
    if (!desc->picture)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a race on an effect needs a picture");
    gf_node holder;
    gf_action_id id;
    GF_TRY(make_stage(desc, &course->stage, &holder, error));
    GF_TRY(gf_node_run(course->stage, holder, desc->effect, &id, error));
    course->run = gf_manager_get(&course->stage->manager, id);
    course->random = course->stage->manager.random;
    GF_TRY(check_is_effect(course->run->root, error));

    gf_node_state state = gf_node_state_defaults();
    GF_TRY(gf_node_get_state(course->stage, holder, &state, error));
    GF_TRY(gf_draw_list_create(&course->list, error));
    GF_TRY(gf_stage_draw(course->stage, course->list, error));
    course->grid = state.grid;

    desc->vertex_count = state.grid->vertex_count;
    desc->original = (gf_attribute){state.grid->original, 0};
    desc->current = state.grid->current;
    desc->current_stride = 0;
    desc->list = course->list;
    if (!desc->reference) {
        desc->reference = update_effect;
        desc->reference_user = course;
    }
    return GF_OK;
}

void gf_race_effect_free(gf_race_effect *course)
{
    gf_draw_list_destroy(course->list);
    gf_stage_destroy(course->stage);
}
