/* Actions that hold others. Only the drivers step their child; the rest update theirs directly. */
#include "action/behaviours.h"
#include "action/build.h"

#include <math.h>

static gf_status refuse_drivers(const gf_task *task, const gf_turn *turn)
{
    const gf_task *driver = gf_task_timing(task->first) == GF_DRIVER ? task->first : task->second;
    if (driver && gf_task_timing(driver) == GF_DRIVER)
        return gf_fail(turn->error, GF_ERROR_ARGUMENT,
                       "%s cannot hold a %s, which has no duration; run it as a top-level action", task->type->name,
                       driver->type->name);
    return GF_OK;
}

gf_status gf_require_timed_child(const gf_task *task, const gf_turn *turn)
{
    if (gf_task_timing(task->first) == GF_INSTANT)
        return gf_fail(
            turn->error, GF_ERROR_ARGUMENT,
            "%s needs an action that takes time, and %s is an instant; put it in a Sequence with a DelayTime",
            task->type->name, task->first->type->name);
    return refuse_drivers(task, turn);
}

/* ---- Sequence ---- */

static gf_status settle_sequence(gf_task *task, gf_turn *turn)
{
    gf_task_set_duration(task, task->first->duration + task->second->duration, turn);
    task->state.sequence.split = task->duration == 0 ? 0 : task->first->duration / task->duration;
    return refuse_drivers(task, turn);
}

static gf_status reverse_sequence(gf_task **slot, gf_turn *turn)
{
    (void)turn;
    gf_task *task = *slot, *first = task->first;
    task->first = task->second;
    task->second = first;
    return GF_OK;
}

static gf_status start_sequence(gf_task *task, gf_turn *turn)
{
    (void)turn;
    task->state.sequence.last = NULL;
    return GF_OK;
}

static gf_status update_sequence(gf_task *task, float t, gf_turn *turn)
{
    float split = task->state.sequence.split;
    gf_task *last = task->state.sequence.last, *child = t < split ? task->first : task->second;
    float child_t = t < split ? (split == 0 ? 1 : t / split) : (split == 1 ? 1 : (t - split) / (1 - split));
    task->state.sequence.last = child;
    if (child == last) {
        if (!gf_task_is_done(child))
            gf_then(turn, GF_UPDATE, child, child_t);
        return GF_OK;
    }
    if (child == task->second) {
        /* The first child always gets its end, even if one tick jumps over it. */
        if (!last)
            gf_then(turn, GF_START, task->first, 0);
        gf_then(turn, GF_UPDATE, task->first, 1);
        gf_then(turn, GF_STOP, task->first, 0);
    } else if (last && gf_turn_holds(turn, GF_RULE_SEQUENCE_REWINDS)) {
        gf_then(turn, GF_UPDATE, last, 0);
        gf_then(turn, GF_STOP, last, 0);
    }
    gf_then(turn, GF_START, child, 0);
    gf_then(turn, GF_UPDATE, child, child_t);
    return GF_OK;
}

const gf_behaviour gf_sequence_behaviour = {
    .settle = settle_sequence, .reverse = reverse_sequence, .start = start_sequence, .update = update_sequence};

/* ---- Spawn ---- */

static gf_status settle_spawn(gf_task *task, gf_turn *turn)
{
    GF_TRY(refuse_drivers(task, turn));
    gf_task **shorter = task->first->duration < task->second->duration ? &task->first : &task->second;
    float longest = (shorter == &task->first ? task->second : task->first)->duration;
    gf_task_set_duration(task, longest, turn);
    if ((*shorter)->duration == longest)
        return GF_OK;
    gf_task *pad;
    GF_TRY(gf_build_delay(longest - (*shorter)->duration, &pad, turn));
    return gf_build_container("Sequence", *shorter, pad, shorter, turn);
}

static gf_status update_spawn(gf_task *task, float t, gf_turn *turn)
{
    gf_then(turn, GF_UPDATE, task->first, t);
    gf_then(turn, GF_UPDATE, task->second, t);
    return GF_OK;
}

const gf_behaviour gf_spawn_behaviour = {
    .settle = settle_spawn, .start = gf_task_start_children, .update = update_spawn};

/* ---- Repeat ---- */

static gf_status settle_repeat(gf_task *task, gf_turn *turn)
{
    gf_task_set_duration(task, task->first->duration * (float)task->args.count, turn);
    task->state.repeat.lap = task->duration == 0 ? 0 : task->first->duration / task->duration;
    return refuse_drivers(task, turn);
}

static gf_status start_repeat(gf_task *task, gf_turn *turn)
{
    task->state.repeat.laps = 0;
    task->state.repeat.boundary = task->state.repeat.lap;
    return gf_task_start_children(task, turn);
}

static bool repeat_is_done(const gf_task *task)
{
    return task->state.repeat.laps == task->args.count;
}

/* Finishes one lap if t has passed it, and comes back for more; otherwise shows the lap that has begun. */
static void finish_laps(gf_task *task, float t, gf_turn *turn)
{
    gf_task *child = task->first;
    bool restarts = gf_turn_holds(turn, GF_RULE_REPEAT_RESTARTS);
    float lap = task->state.repeat.lap, boundary = task->state.repeat.boundary;
    if (!repeat_is_done(task) && (t > boundary || t >= 1 || (restarts && t == boundary))) {
        int laps = ++task->state.repeat.laps;
        task->state.repeat.boundary = restarts ? lap * (float)(laps + 1) : boundary + lap;
        gf_then(turn, GF_UPDATE, child, 1);
        gf_then(turn, GF_STOP, child, 0);
        if (restarts || !repeat_is_done(task))
            gf_then(turn, GF_START, child, 0);
        gf_then(turn, GF_RESUME, task, t);
    } else if (gf_task_timing(child) != GF_INSTANT) {
        /* The engine forgets to scale this time by the number of laps, so the first frame of a lap lags. Rounding
         * can also take it just below 0, where a Sequence would fire a leading instant twice; that is mended. */
        float into_lap = t - (boundary - lap);
        gf_then(turn, repeat_is_done(task) ? GF_STOP : GF_UPDATE, child, into_lap > 0 ? into_lap : 0);
    }
}

static gf_status update_repeat(gf_task *task, float t, gf_turn *turn)
{
    if (repeat_is_done(task))
        return GF_OK;
    if (t < task->state.repeat.boundary && t < 1)
        gf_then(turn, GF_UPDATE, task->first, fmodf(t * (float)task->args.count, 1));
    else
        finish_laps(task, t, turn);
    return GF_OK;
}

const gf_behaviour gf_repeat_behaviour = {.settle = settle_repeat,
                                          .start = start_repeat,
                                          .update = update_repeat,
                                          .resume = finish_laps,
                                          .done = repeat_is_done};

/* ---- RepeatForever ---- */

static gf_status settle_forever(gf_task *task, gf_turn *turn)
{
    return gf_require_timed_child(task, turn);
}

static void step_forever(gf_task *task, float dt, gf_turn *turn)
{
    gf_then(turn, GF_STEP, task->first, dt);
    gf_then(turn, GF_RESUME, task, 0);
}

static void begin_next_lap(gf_task *task, float unused, gf_turn *turn)
{
    (void)unused;
    gf_task *child = task->first;
    if (!gf_task_is_done(child) || child->duration == 0)
        return;
    float excess = child->elapsed - child->duration;
    if (excess > child->duration && gf_turn_holds(turn, GF_RULE_FOREVER_WRAPS_EXCESS))
        excess = fmodf(excess, child->duration);
    gf_then(turn, GF_START, child, 0);
    gf_then(turn, GF_STEP, child, 0); /* a first step ignores its dt */
    gf_then(turn, GF_STEP, child, excess);
}

static bool never_done(const gf_task *task)
{
    (void)task;
    return false;
}

const gf_behaviour gf_forever_behaviour = {.timing = GF_DRIVER,
                                           .settle = settle_forever,
                                           .start = gf_task_start_children,
                                           .step = step_forever,
                                           .resume = begin_next_lap,
                                           .done = never_done};

/* ---- Speed ---- */

static gf_status settle_speed(gf_task *task, gf_turn *turn)
{
    return task->first->type->behaviour == &gf_forever_behaviour ? GF_OK : gf_require_timed_child(task, turn);
}

static void step_speed(gf_task *task, float dt, gf_turn *turn)
{
    gf_then(turn, GF_STEP, task->first, dt * task->args.speed);
}

static bool child_is_done(const gf_task *task)
{
    return gf_task_is_done(task->first);
}

const gf_behaviour gf_speed_behaviour = {.timing = GF_DRIVER,
                                         .settle = settle_speed,
                                         .start = gf_task_start_children,
                                         .step = step_speed,
                                         .done = child_is_done};

/* ---- ReverseTime ---- */

static gf_status settle_reverse_time(gf_task *task, gf_turn *turn)
{
    gf_task_set_duration(task, task->first->duration, turn);
    return refuse_drivers(task, turn);
}

static gf_status unwrap(gf_task **slot, gf_turn *turn)
{
    (void)turn;
    *slot = (*slot)->first;
    return GF_OK;
}

static gf_status update_reverse_time(gf_task *task, float t, gf_turn *turn)
{
    gf_then(turn, GF_UPDATE, task->first, 1 - t);
    return GF_OK;
}

const gf_behaviour gf_reverse_time_behaviour = {
    .settle = settle_reverse_time, .reverse = unwrap, .start = gf_task_start_children, .update = update_reverse_time};

gf_status gf_reverse_by_time(gf_task **slot, gf_turn *turn)
{
    return gf_build_container("ReverseTime", *slot, NULL, slot, turn);
}
