/* Animate3D: plays a slice of a clip on a model, and cross-fades with the one before it. */
#include "cocos/action/behaviours.h"
#include "cocos/action/description.h"
#include "cocos/action/manager.h"
#include "cocos/model/pose.h"

enum { QUALITY_LOW = 1 }; /* its place among the words of "quality" */

static const float fade_seconds = 0.1f;

static bool engine_plays(const gf_task_context *context, gf_rule rule)
{
    return gf_model_is_bundle(context->node->desc.model) && gf_context_has_rule(context, rule);
}

static gf_status choose_clip(gf_task *task, const gf_action *action, const gf_task_context *context)
{
    const gf_model *model = context->node->desc.model;
    if (task->args.file && !action->clip_source)
        return gf_fail(context->error, GF_ERROR_ARGUMENT, "in code, give \"file\" by gf_action_set_clip_source");
    gf_model *source = task->state.clip.source = gf_model_retain(action->clip_source ? action->clip_source : model);
    task->state.clip.index = (size_t)task->args.clip.index;
    if (task->args.clip.name)
        GF_TRY(gf_model_find_clip(source, task->args.clip.name, &task->state.clip.index, context->error));
    return gf_model_check_clip(model, source, task->state.clip.index, context->error);
}

static gf_status prepare_clip(gf_task *task, const gf_action *action, gf_task_context *context)
{
    if (context->node->desc.type != GF_NODE_MODEL)
        return gf_fail(context->error, GF_ERROR_ARGUMENT, "Animate3D works only on a model, and this is a \"%s\"",
                       gf_node_type_names[context->node->desc.type]);
    GF_TRY(choose_clip(task, action, context));
    float length = gf_model_clip_length(task->state.clip.source, task->state.clip.index);
    float from = task->args.from, to = gf_action_has(action, "to") && task->args.to < length ? task->args.to : length;
    if (from > to)
        return gf_fail(context->error, GF_ERROR_ARGUMENT, "\"from\" is %g s, which is past %s, at %g s", (double)from,
                       to < length ? "\"to\"" : "the end of the clip", (double)to);
    task->state.clip.span = to - from;
    if (!gf_action_has(action, "duration"))
        task->args.duration = to - from;
    task->state.clip.nearest = gf_action_has(action, "quality") ? task->args.quality == QUALITY_LOW
                                                                : engine_plays(context, GF_RULE_NEAREST_KEY);
    task->state.clip.weighted = gf_action_has(action, "weight");
    context->run->may_end_others = true;
    task->state.clip.player = ++context->manager->players;
    return GF_OK;
}

static gf_status reverse_clip(gf_task **slot, gf_task_context *context)
{
    (void)context;
    (*slot)->state.clip.reversed = !(*slot)->state.clip.reversed;
    return GF_OK;
}

static void make_current(gf_task *task, const gf_task_context *context)
{
    task->state.clip.fade = GF_FADE_NONE;
    context->node->current_clip = task;
}

static void begin_fade(gf_task *task, gf_fade fade)
{
    task->state.clip.fade = fade;
    task->state.clip.clock = task->state.clip.previous = 0;
}

static gf_status start_clip(gf_task *task, gf_task_context *context)
{
    gf_task *current = context->node->current_clip;
    if (task->state.clip.weighted)
        return GF_OK;
    if (!current || current == task || !engine_plays(context, GF_RULE_CROSS_FADE)) {
        make_current(task, context);
        return GF_OK;
    }
    begin_fade(current, GF_FADE_OUT);
    begin_fade(task, GF_FADE_IN);
    context->node->current_clip = NULL;
    return GF_OK;
}

/* Advances a cross-fade, and returns the clip's weight. */
static float advance_fade(gf_task *task, float t, const gf_task_context *context)
{
    if (task->state.clip.fade == GF_FADE_NONE)
        return 1;
    if (task->state.clip.previous > 0)
        task->state.clip.clock += (t - task->state.clip.previous) * task->duration;
    task->state.clip.previous = t;
    float faded = task->state.clip.clock / fade_seconds;
    if (task->state.clip.fade == GF_FADE_OUT) {
        if (faded >= 1 && task == context->run->root)
            gf_run_mark_removed(context->manager, context->run);
        return 1 - faded;
    }
    if (faded < 1)
        return faded;
    make_current(task, context);
    return 1;
}

static gf_status update_clip(gf_task *task, float t, gf_task_context *context)
{
    gf_clip_sample sample = {
        .player = task->state.clip.player,
        .source = task->state.clip.source,
        .clip = task->state.clip.index,
        .from = task->args.from,
        .span = task->state.clip.span,
        .t = task->state.clip.reversed ? 1 - t : t,
        .weight = task->state.clip.weighted ? task->args.weight : advance_fade(task, t, context),
        .nearest = task->state.clip.nearest,
        .replaces = !task->state.clip.weighted && !engine_plays(context, GF_RULE_CROSS_FADE),
    };
    if (!context->manager->skips_vertices)
        gf_pose_queue_clip(context->node->pose, &sample);
    return GF_OK;
}

static void stop_clip(gf_task *task, gf_task_context *context)
{
    (void)context;
    if (task->node->current_clip == task)
        task->node->current_clip = NULL;
}

/* An action that is removed gets no stop. */
static void release_clip(gf_task *task)
{
    stop_clip(task, NULL);
    gf_model_destroy(task->state.clip.source);
}

const gf_behaviour gf_clip_behaviour = {.prepare = prepare_clip,
                                        .reverse = reverse_clip,
                                        .start = start_clip,
                                        .update = update_clip,
                                        .stop = stop_clip,
                                        .release = release_clip};
