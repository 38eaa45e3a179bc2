/* Animate: shows a sprite's frames one after another. */
#include "cocos/action/behaviours.h"
#include "cocos/action/description.h"
#include "cocos/action/manager.h"

#include <math.h>

static gf_status prepare_animate(gf_task *task, const gf_action *action, gf_task_context *context)
{
    GF_TRY(gf_require_sprite(task, action, context));
    if (action->frame_count && (action->name_count || task->args.atlas || task->args.image))
        return gf_fail(context->error, GF_ERROR_ARGUMENT,
                       "Animate takes its frames from an \"atlas\" or from gf_action_add_frame, not from both");
    size_t count = action->frame_count + action->name_count;
    gf_sprite_frame *frames = task->state.animate.frames = gf_arena_alloc(&context->run->arena, count, sizeof *frames);
    if (!frames)
        return gf_fail_memory(context->error);
    task->state.animate.count = count;
    task->args.duration = (float)count * task->args.delay * (float)task->args.count;
    if (action->name_count)
        GF_TRY(action->load_frames(action, task, context, frames));
    for (size_t i = 0; i < action->frame_count; i++)
        frames[i] = gf_sprite_frame_copy(&action->frames[i].sprite,
                                         action->frames[i].has_anchor ? &action->frames[i].anchor : NULL);
    for (size_t i = 0; i < count; i++)
        GF_TRY(gf_sprite_frame_complete(&frames[i], context->window, context->error));
    return GF_OK;
}

static gf_status reverse_animate(gf_task **slot, gf_task_context *context)
{
    (void)context;
    gf_sprite_frame *first = (*slot)->state.animate.frames, *last = first + (*slot)->state.animate.count - 1;
    for (; first < last; first++, last--) {
        gf_sprite_frame swapped = *first;
        *first = *last;
        *last = swapped;
    }
    return GF_OK;
}

static gf_status start_animate(gf_task *task, gf_task_context *context)
{
    (void)context;
    task->state.animate.next = 0;
    task->state.animate.loops = 0;
    return GF_OK;
}

/* The rounding of this decides the tick on which a frame comes. */
static bool next_is_due(const gf_task *task, float t)
{
    float count = (float)task->state.animate.count, loop = count * task->args.delay;
    return task->state.animate.next < task->state.animate.count &&
           (float)task->state.animate.next * (loop / count) / loop <= t;
}

static gf_status update_animate(gf_task *task, float t, gf_task_context *context)
{
    if (t < 1) {
        t *= (float)task->args.count;
        if (floorf(t) > (float)task->state.animate.loops) {
            task->state.animate.loops++;
            task->state.animate.next = 0;
        }
        t = fmodf(t, 1);
    }
    while (next_is_due(task, t)) {
        gf_tree_node_show_frame(context->node, &task->state.animate.frames[task->state.animate.next++]);
        if (!gf_context_has_rule(context, GF_RULE_ANIMATE_CATCHES_UP))
            break;
    }
    return GF_OK;
}

static void release_animate(gf_task *task)
{
    for (size_t i = 0; i < task->state.animate.count; i++)
        gf_sprite_frame_release(&task->state.animate.frames[i]);
}

const gf_behaviour gf_animate_behaviour = {.prepare = prepare_animate,
                                           .reverse = reverse_animate,
                                           .start = start_animate,
                                           .update = update_animate,
                                           .release = release_animate};
