/* Playing a scene: its events, its fixed ticks, and how long it lasts. */
#include "base/float_mode.h"
#include "base/limits.h"
#include "cocos/scene/parts.h"
#include "cocos/stage/stage.h"

#include <stdio.h>

enum { FRAMES_OF_AN_ENDLESS_SCENE = 120 };

/* Finds a mistake in an event on loading, and not when its frame comes. */
static gf_status dry_run_event(gf_scene *scene, gf_stage *stage, const gf_event *event, gf_error *error)
{
    gf_tree_node *node;
    GF_TRY(gf_at_key(gf_tree_require(&stage->tree, event->fields.node, &node, error), event->json, "node", error));
    if (event->fields.call != GF_EVENT_RUN)
        return GF_OK;
    gf_action *action;
    GF_TRY(gf_action_from_json(gf_json_find(event->json, "action"), &scene->assets, &action, error));
    gf_status status = gf_manager_dry_run(&stage->manager, node, action, error);
    gf_action_destroy(action);
    return status;
}

static gf_status restart(gf_scene *scene, bool skips_vertices, gf_error *error)
{
    GF_TRY(scene->stage ? gf_stage_reset(scene->stage, error)
                        : gf_stage_create_toggled(&scene->stage_desc, scene->toggled_rules, &scene->stage, error));
    gf_stage *stage = scene->stage;
    scene->frame = -1;
    scene->next_event = 0;
    scene->needs_rewind = true;
    stage->manager.skips_vertices = skips_vertices;
    for (size_t i = 0; i < scene->user_type_count; i++)
        GF_TRY(gf_stage_add_action_type(stage, &scene->user_types[i], error));
    GF_TRY(gf_scene_populate(scene, stage, error));
    for (size_t i = 0; i < scene->event_count; i++)
        GF_TRY(dry_run_event(scene, stage, &scene->events[i], error));
    scene->needs_rewind = false;
    return GF_OK;
}

gf_status gf_scene_rewind(gf_scene *scene, gf_error *error)
{
    return restart(scene, false, error);
}

static gf_status apply_event(gf_scene *scene, const gf_event *event, gf_error *error)
{
    gf_stage *stage = scene->stage;
    gf_node node = gf_stage_find(stage, event->fields.node);
    if (!gf_node_exists(stage, node)) /* it has been removed, and so runs nothing more */
        return GF_OK;
    switch ((gf_event_call)event->fields.call) {
    case GF_EVENT_PAUSE:
        gf_node_pause(stage, node);
        break;
    case GF_EVENT_RESUME:
        gf_node_resume(stage, node);
        break;
    case GF_EVENT_STOP_ALL:
        gf_node_stop_all(stage, node);
        break;
    case GF_EVENT_STOP_TAG:
        gf_stage_stop_action(stage, gf_node_find_action(stage, node, event->fields.tag));
        break;
    case GF_EVENT_RUN:
        return gf_run_json_action(&scene->assets, stage, node, gf_json_find(event->json, "action"), error);
    }
    return GF_OK;
}

static void add_frame_to_place(int frame, gf_error *error)
{
    if (!error)
        return;
    char line[sizeof error->place];
    snprintf(line, sizeof line, "%s", error->place);
    error->place[0] = '\0';
    gf_error_place(error, "%s%sframe %d", line, line[0] ? ", " : "", frame);
}

static gf_status advance(gf_scene *scene, gf_error *error)
{
    gf_status status = GF_OK;
    scene->frame++;
    while (status == GF_OK && scene->next_event < scene->event_count &&
           scene->events[scene->next_event].fields.frame == scene->frame)
        status = apply_event(scene, &scene->events[scene->next_event++], error);
    if (status == GF_OK)
        status = gf_stage_tick(scene->stage, 1 / scene->fps, error);
    scene->needs_rewind = status != GF_OK;
    if (scene->needs_rewind)
        add_frame_to_place(scene->frame, error);
    return status;
}

static gf_status seek(gf_scene *scene, int frame, gf_error *error)
{
    if (frame < 0 || frame >= scene->frame_count)
        return gf_fail(error, GF_ERROR_ARGUMENT, "there is no frame %d; the scene's frames are 0 to %d", frame,
                       scene->frame_count - 1);
    if (frame < scene->frame || scene->needs_rewind)
        GF_TRY(gf_scene_rewind(scene, error));
    while (scene->frame < frame)
        GF_TRY(advance(scene, error));
    return GF_OK;
}

gf_status gf_scene_seek(gf_scene *scene, int frame, gf_error *error)
{
    if (scene->stage->calls_in_progress > 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a callback may not seek in its own scene");
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = seek(scene, frame, error);
    gf_float_mode_leave(callers);
    return gf_in_file(status, scene->path, error);
}

gf_status gf_scene_draw(gf_scene *scene, int frame, gf_draw_list *list, gf_error *error)
{
    GF_TRY(gf_scene_seek(scene, frame, error));
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = gf_stage_draw(scene->stage, list, error);
    if (status == GF_OK)
        status = gf_scene_check_overdraw(list, error);
    gf_float_mode_leave(callers);
    if (status != GF_OK) {
        add_frame_to_place(frame, error);
        gf_error_file(error, scene->path);
    }
    return status;
}

static gf_status fail_too_long(const gf_remaining_actions *remaining, gf_error *error)
{
    return gf_at_line(gf_fail(error, GF_ERROR_LIMIT,
                              "this action would make the scene last over %d frames; shorten it, or give \"frames\"",
                              GF_MAX_FRAMES),
                      remaining->line_of_longest, error);
}

static gf_status count_frames(gf_scene *scene, gf_error *error)
{
    bool any_finite = false, any_endless = false;
    for (;;) {
        gf_remaining_actions remaining = gf_manager_remaining(&scene->stage->manager);
        any_finite |= remaining.finite > 0;
        any_endless |= remaining.endless > 0;
        bool events_remain = scene->next_event < scene->event_count;
        if (!events_remain && remaining.finite == 0)
            break;
        /* The margin is for the drift of a float clock; within it, playing on decides. */
        if (scene->frame + 1 == GF_MAX_FRAMES || (!events_remain && !scene->stage->manager.may_remove_nodes &&
                                                  remaining.longest * scene->fps > 1.01 * GF_MAX_FRAMES))
            return fail_too_long(&remaining, error);
        GF_TRY(advance(scene, error));
    }
    int least = any_endless && !any_finite ? FRAMES_OF_AN_ENDLESS_SCENE : 1;
    scene->frame_count = scene->frame + 1 > least ? scene->frame + 1 : least;
    return GF_OK;
}

gf_status gf_scene_dry_run(gf_scene *scene, gf_error *error)
{
    GF_TRY(restart(scene, true, error));
    gf_scene_totals totals = gf_scene_add_up(scene);
    scene->longest_trace_line = gf_totals_longest_trace_line(&totals);
    GF_TRY(gf_totals_check(&totals, 1, error));
    if (scene->frame_count == 0)
        GF_TRY(count_frames(scene, error));
    return gf_totals_check(&totals, scene->frame_count, error);
}
