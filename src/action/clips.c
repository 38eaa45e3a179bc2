/* Animate3D: plays a slice of a clip on a model, and cross-fades with the one before it. */
#include "action/behaviours.h"
#include "action/description.h"
#include "action/manager.h"
#include "model/pose.h"

enum { QUALITY_LOW = 1 }; /* its place among the words of "quality" */

static const float fade_seconds = 0.1f;

static bool engine_plays(const gf_turn *turn, gf_rule rule)
{
    return gf_model_is_bundle(turn->node->desc.model) && gf_turn_holds(turn, rule);
}

static gf_status choose_clip(gf_task *task, const gf_action *action, const gf_turn *turn)
{
    const gf_model *model = turn->node->desc.model;
    if (task->args.file && !action->clip_source)
        return gf_fail(turn->error, GF_ERROR_ARGUMENT, "in code, give \"file\" by gf_action_set_clip_source");
    gf_model *source = task->state.clip.source = gf_model_hold(action->clip_source ? action->clip_source : model);
    task->state.clip.index = (size_t)task->args.clip.index;
    if (task->args.clip.name)
        GF_TRY(gf_model_find_clip(source, task->args.clip.name, &task->state.clip.index, turn->error));
    return gf_model_check_clip(model, source, task->state.clip.index, turn->error);
}

static gf_status prepare_clip(gf_task *task, const gf_action *action, gf_turn *turn)
{
    if (turn->node->desc.type != GF_NODE_MODEL)
        return gf_fail(turn->error, GF_ERROR_ARGUMENT, "Animate3D works only on a model, and this is a \"%s\"",
                       gf_node_type_names[turn->node->desc.type]);
    GF_TRY(choose_clip(task, action, turn));
    float length = gf_model_clip_length(task->state.clip.source, task->state.clip.index);
    float from = task->args.from, to = gf_action_has(action, "to") && task->args.to < length ? task->args.to : length;
    if (from > to)
        return gf_fail(turn->error, GF_ERROR_ARGUMENT, "\"from\" is %g s, which is past %s, at %g s", (double)from,
                       to < length ? "\"to\"" : "the end of the clip", (double)to);
    task->state.clip.span = to - from;
    if (!gf_action_has(action, "duration"))
        task->args.duration = to - from;
    task->state.clip.nearest =
        gf_action_has(action, "quality") ? task->args.quality == QUALITY_LOW : engine_plays(turn, GF_RULE_NEAREST_KEY);
    task->state.clip.player = ++turn->manager->players;
    return GF_OK;
}

static gf_status reverse_clip(gf_task **slot, gf_turn *turn)
{
    (void)turn;
    (*slot)->state.clip.reversed = !(*slot)->state.clip.reversed;
    return GF_OK;
}

static void make_current(gf_task *task, const gf_turn *turn)
{
    task->state.clip.fade = GF_FADE_NONE;
    turn->node->current_clip = task;
    turn->node->current_clip_run = turn->run;
}

static void begin_fade(gf_task *task, gf_fade fade)
{
    task->state.clip.fade = fade;
    task->state.clip.clock = task->state.clip.previous = 0;
}

static gf_status start_clip(gf_task *task, gf_turn *turn)
{
    gf_task *current = turn->node->current_clip;
    if (!current || current == task || !engine_plays(turn, GF_RULE_CROSS_FADE)) {
        make_current(task, turn);
        return GF_OK;
    }
    begin_fade(current, GF_FADE_OUT);
    begin_fade(task, GF_FADE_IN);
    gf_clip_forget_current(turn->node);
    return GF_OK;
}

/* Advances a cross-fade, and returns the clip's weight. */
static float advance_fade(gf_task *task, float t, const gf_turn *turn)
{
    if (task->state.clip.fade == GF_FADE_NONE)
        return 1;
    if (task->state.clip.previous > 0)
        task->state.clip.clock += (t - task->state.clip.previous) * task->duration;
    task->state.clip.previous = t;
    float faded = task->state.clip.clock / fade_seconds;
    if (task->state.clip.fade == GF_FADE_OUT) {
        if (faded >= 1 && task == turn->run->root)
            gf_manager_remove(turn->manager, turn->run);
        return 1 - faded;
    }
    if (faded < 1)
        return faded;
    make_current(task, turn);
    return 1;
}

static gf_status update_clip(gf_task *task, float t, gf_turn *turn)
{
    gf_clip_sample sample = {
        .who = task->state.clip.player,
        .source = task->state.clip.source,
        .clip = task->state.clip.index,
        .from = task->args.from,
        .span = task->state.clip.span,
        .t = task->state.clip.reversed ? 1 - t : t,
        .weight = advance_fade(task, t, turn),
        .nearest = task->state.clip.nearest,
        .replaces = !engine_plays(turn, GF_RULE_CROSS_FADE),
    };
    if (!turn->manager->skips_vertices)
        gf_pose_leave(turn->node->pose, &sample);
    return GF_OK;
}

static void stop_clip(gf_task *task, gf_turn *turn)
{
    if (turn->node->current_clip == task)
        gf_clip_forget_current(turn->node);
}

static void release_clip(gf_task *task)
{
    gf_model_destroy(task->state.clip.source);
}

const gf_behaviour gf_clip_behaviour = {.prepare = prepare_clip,
                                        .reverse = reverse_clip,
                                        .start = start_clip,
                                        .update = update_clip,
                                        .stop = stop_clip,
                                        .release = release_clip};
