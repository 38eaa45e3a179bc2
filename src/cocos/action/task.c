/* The life cycle and the clock that all actions share. */
#include "cocos/action/task.h"

#include "base/limits.h"
#include "base/minmax.h"
#include "cocos/action/manager.h"

#include <float.h>
#include <math.h>

static const float microsecond = 1e-6f;

void gf_task_set_duration(gf_task *task, float duration, const gf_task_context *context)
{
    if (gf_context_has_rule(context, GF_RULE_ZERO_DURATION))
        task->duration = duration;
    else if (gf_context_has_rule(context, GF_RULE_MICROSECOND_CLOCK))
        task->duration = gf_max_float(duration, microsecond);
    else
        task->duration = duration == 0 ? FLT_EPSILON : duration;
}

gf_status gf_task_create(const gf_action_type *type, int line, gf_task **out, gf_task_context *context)
{
    gf_task *task = gf_arena_alloc(&context->run->arena, 1, sizeof *task);
    if (!task)
        return gf_fail_memory(context->error);
    task->type = type;
    task->node = context->node;
    task->line = line;
    task->tag = GF_NO_TAG;
    if (type->behaviour->release) {
        task->next_owner = context->run->owners;
        context->run->owners = task;
    }
    *out = task;
    return GF_OK;
}

gf_status gf_task_recompute(gf_task *task, gf_task_context *context)
{
    const gf_behaviour *behaviour = task->type->behaviour;
    if (behaviour->recompute)
        GF_TRY(behaviour->recompute(task, context));
    else if (behaviour->timing == GF_TIMED)
        gf_task_set_duration(task, task->args.duration, context);
    if (!isfinite(task->duration))
        return gf_fail(context->error, GF_ERROR_LIMIT, "%s lasts longer than a float can hold", task->type->name);
    return GF_OK;
}

gf_status gf_task_create_container(const gf_action_type *type, int line, gf_task *first, gf_task *second, gf_task **out,
                                   gf_task_context *context)
{
    GF_TRY(gf_task_create(type, line, out, context));
    (*out)->first = first;
    (*out)->second = second;
    return gf_task_recompute(*out, context);
}

bool gf_task_is_done(const gf_task *task)
{
    const gf_behaviour *behaviour = task->type->behaviour;
    if (behaviour->done)
        return behaviour->done(task);
    return behaviour->timing == GF_INSTANT || (task->stepped && task->elapsed >= task->duration);
}

gf_status gf_task_start_children(gf_task *task, gf_task_context *context)
{
    gf_then(context, GF_START, task->first, 0);
    if (task->second)
        gf_then(context, GF_START, task->second, 0);
    return GF_OK;
}

float gf_task_fraction(const gf_task *task, float elapsed)
{
    if (task->duration == 0)
        return elapsed >= 0 ? 1 : 0;
    return gf_clamp_float(elapsed / gf_max_float(task->duration, FLT_EPSILON), 0, 1);
}

/* Advances a timed task, and returns how far along it is. Elapsed time is a running float sum, which decides the tick
 * on which an action ends. */
static float advance_clock(gf_task *task, float dt, const gf_task_context *context)
{
    if (task->stepped)
        task->elapsed += dt;
    else
        task->elapsed = gf_context_has_rule(context, GF_RULE_MICROSECOND_CLOCK) ? microsecond : 0;
    task->stepped = true;
    task->dt = dt;
    return gf_task_fraction(task, task->elapsed);
}

static void step(gf_task *task, float dt, gf_task_context *context)
{
    if (gf_task_timing(task) == GF_DRIVER)
        task->type->behaviour->step(task, dt, context);
    else
        gf_then(context, GF_UPDATE, task, gf_task_timing(task) == GF_INSTANT ? 1 : advance_clock(task, dt, context));
}

static void stop(gf_task *task, gf_task_context *context)
{
    task->running = false;
    if (task->type->behaviour->stop)
        task->type->behaviour->stop(task, context);
    if (task->first && task->first->running)
        gf_then(context, GF_STOP, task->first, 0);
    if (task->second && task->second->running)
        gf_then(context, GF_STOP, task->second, 0);
}

/* Repeats, a Speed and an elastic ease multiply each other, so no size in a file tells how often an action starts. */
static gf_status count_start(const gf_task *task, const gf_task_context *context)
{
    gf_manager *manager = context->manager;
    if (!manager->stepping || (manager->starts_this_tick += 1 + task->cells_or_frames) <= GF_MAX_TICK_STARTS)
        return GF_OK;
    return gf_fail(context->error, GF_ERROR_LIMIT,
                   "actions start over %d times in one tick, counting each cell of a grid; does one repeat too fast?",
                   GF_MAX_TICK_STARTS);
}

static gf_status make_call(gf_call call, gf_task_context *context)
{
    gf_task *task = call.task;
    const gf_behaviour *behaviour = task->type->behaviour;
    context->node = task->node;
    if (context->manager->observer)
        context->manager->observer(call, context->manager->observer_user);
    if (call.verb == GF_START) {
        GF_TRY(count_start(task, context));
        task->running = true;
        task->stepped = false;
        task->elapsed = 0;
        return behaviour->start ? behaviour->start(task, context) : GF_OK;
    }
    if (!task->running)
        return GF_OK;
    if (call.verb == GF_UPDATE)
        return behaviour->update ? behaviour->update(task, call.value, context) : GF_OK;
    if (call.verb == GF_STEP)
        step(task, call.value, context);
    else if (call.verb == GF_RESUME)
        behaviour->resume(task, call.value, context);
    else
        stop(task, context);
    return GF_OK;
}

void gf_run_mark_removed(gf_manager *manager, gf_run *run)
{
    if (run->removed)
        return;
    run->removed = true;
    run->node->entry->count--;
    gf_slots_remove(&manager->ids, run->id.index);
}

gf_status gf_perform(gf_manager *manager, gf_run *run, gf_verb verb, float value, gf_error *error)
{
    gf_task_context context = gf_manager_context(manager, run, error);
    /* A callback that runs an action comes back in here, and uses the stack above what is waiting. */
    size_t base = manager->waiting_count;
    gf_call call = {run->root, verb, value};
    gf_status status;
    for (;;) {
        context.call_count = 0;
        status = make_call(call, &context);
        if (status != GF_OK || (run->node->destroyed && !run->removes_nodes))
            break;
        if (!GF_RESERVE(manager->waiting, manager->waiting_capacity, manager->waiting_count + GF_TASK_MAX_CALLS)) {
            status = gf_fail_memory(error);
            break;
        }
        while (context.call_count > 0)
            manager->waiting[manager->waiting_count++] = context.calls[--context.call_count];
        if (manager->waiting_count == base)
            break;
        call = manager->waiting[--manager->waiting_count];
    }
    manager->waiting_count = base;
    return gf_at_line(status, call.task->line, error);
}
