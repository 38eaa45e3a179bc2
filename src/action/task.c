/* The life cycle and the clock that all actions share. */
#include "action/task.h"

#include "action/manager.h"

#include <float.h>

static const float microsecond = 1e-6f;

void gf_task_set_duration(gf_task *task, float duration, const gf_turn *turn)
{
    if (gf_turn_holds(turn, GF_RULE_ZERO_DURATION))
        task->duration = duration;
    else if (gf_turn_holds(turn, GF_RULE_MICROSECOND_CLOCK))
        task->duration = duration > microsecond ? duration : microsecond;
    else
        task->duration = duration == 0 ? FLT_EPSILON : duration;
}

bool gf_task_is_done(const gf_task *task)
{
    const gf_behaviour *behaviour = task->type->behaviour;
    if (behaviour->done)
        return behaviour->done(task);
    return behaviour->timing == GF_INSTANT || (task->stepped && task->elapsed >= task->duration);
}

gf_status gf_task_start_children(gf_task *task, gf_turn *turn)
{
    gf_then(turn, GF_START, task->first, 0);
    if (task->second)
        gf_then(turn, GF_START, task->second, 0);
    return GF_OK;
}

/* Advances a timed task, and returns how far along it is. Elapsed time is a running float sum, which decides the tick
 * on which an action ends. */
static float advance_clock(gf_task *task, float dt, const gf_turn *turn)
{
    if (task->stepped)
        task->elapsed += dt;
    else
        task->elapsed = gf_turn_holds(turn, GF_RULE_MICROSECOND_CLOCK) ? microsecond : 0;
    task->stepped = true;
    if (task->duration == 0)
        return task->elapsed >= 0 ? 1 : 0;
    float t = task->elapsed / (task->duration > FLT_EPSILON ? task->duration : FLT_EPSILON);
    return t > 1 ? 1 : t > 0 ? t : 0;
}

static void step(gf_task *task, float dt, gf_turn *turn)
{
    if (gf_task_timing(task) == GF_DRIVER)
        task->type->behaviour->step(task, dt, turn);
    else
        gf_then(turn, GF_UPDATE, task, gf_task_timing(task) == GF_INSTANT ? 1 : advance_clock(task, dt, turn));
}

static void stop(gf_task *task, gf_turn *turn)
{
    task->running = false;
    if (task->type->behaviour->stop)
        task->type->behaviour->stop(task, turn);
    if (task->first && task->first->running)
        gf_then(turn, GF_STOP, task->first, 0);
    if (task->second && task->second->running)
        gf_then(turn, GF_STOP, task->second, 0);
}

static gf_status make_call(gf_call call, gf_turn *turn)
{
    gf_task *task = call.task;
    const gf_behaviour *behaviour = task->type->behaviour;
    if (call.verb == GF_START) {
        task->running = true;
        task->stepped = false;
        task->elapsed = 0;
        return behaviour->start ? behaviour->start(task, turn) : GF_OK;
    }
    if (!task->running)
        return GF_OK;
    if (call.verb == GF_UPDATE)
        return behaviour->update ? behaviour->update(task, call.value, turn) : GF_OK;
    if (call.verb == GF_STEP)
        step(task, call.value, turn);
    else if (call.verb == GF_RESUME)
        behaviour->resume(task, call.value, turn);
    else
        stop(task, turn);
    return GF_OK;
}

gf_status gf_perform(gf_manager *manager, gf_run *run, gf_verb verb, float value, gf_error *error)
{
    gf_turn turn = gf_manager_turn(manager, run, error);
    /* A callback that runs an action comes back in here, and uses the stack above what is waiting. */
    size_t base = manager->waiting_count;
    gf_call call = {run->root, verb, value};
    gf_status status;
    for (;;) {
        turn.call_count = 0;
        status = make_call(call, &turn);
        if (status != GF_OK || run->node->destroyed)
            break;
        if (!GF_RESERVE(manager->waiting, manager->waiting_capacity, manager->waiting_count + GF_MOST_CALLS)) {
            status = gf_fail_memory(error);
            break;
        }
        while (turn.call_count > 0)
            manager->waiting[manager->waiting_count++] = turn.calls[--turn.call_count];
        if (manager->waiting_count == base)
            break;
        call = manager->waiting[--manager->waiting_count];
    }
    manager->waiting_count = base;
    return gf_at_line(status, call.task->line, error);
}
