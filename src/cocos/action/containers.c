/* Actions that hold others. Only the drivers step their child; the rest update theirs directly. */
#include "base/minmax.h"
#include "base/trig.h"
#include "cocos/action/behaviours.h"

#include <math.h>

const gf_behaviour gf_delay_behaviour = {.timing = GF_TIMED};

/* The types of tasks that no description asks for: the padding in a Spawn, and reversals. */
static const gf_action_type delay_type = {"DelayTime", GF_FAMILY_PROPERTY, .behaviour = &gf_delay_behaviour};
static const gf_action_type sequence_type = {"Sequence", GF_FAMILY_CONTAINER, .behaviour = &gf_sequence_behaviour};
static const gf_action_type reverse_time_type = {"ReverseTime", GF_FAMILY_CONTAINER,
                                                 .behaviour = &gf_reverse_time_behaviour};

gf_status gf_refuse_drivers(const gf_task *task, const gf_task_context *context)
{
    const gf_task *driver = gf_task_timing(task->first) == GF_DRIVER ? task->first : task->second;
    if (driver && gf_task_timing(driver) == GF_DRIVER)
        return gf_fail(context->error, GF_ERROR_ARGUMENT,
                       "%s cannot hold a %s, which has no duration; run it as a top-level action", task->type->name,
                       driver->type->name);
    return GF_OK;
}

gf_status gf_take_childs_duration(gf_task *task, gf_task_context *context)
{
    gf_task_set_duration(task, task->first->duration, context);
    return gf_refuse_drivers(task, context);
}

static gf_status require_timed_child(gf_task *task, gf_task_context *context)
{
    if (gf_task_timing(task->first) == GF_INSTANT)
        return gf_fail(
            context->error, GF_ERROR_ARGUMENT,
            "%s needs an action that takes time, and %s is an instant; put it in a Sequence with a DelayTime",
            task->type->name, task->first->type->name);
    return gf_refuse_drivers(task, context);
}

/* ---- Spawn ---- */

static gf_status recompute_spawn(gf_task *task, gf_task_context *context)
{
    GF_TRY(gf_refuse_drivers(task, context));
    gf_task **shorter = task->first->duration < task->second->duration ? &task->first : &task->second;
    float longest = (shorter == &task->first ? task->second : task->first)->duration;
    gf_task_set_duration(task, longest, context);
    if ((*shorter)->duration == longest)
        return GF_OK;
    gf_task *pad;
    GF_TRY(gf_task_create(&delay_type, 0, &pad, context));
    pad->args.duration = longest - (*shorter)->duration;
    GF_TRY(gf_task_recompute(pad, context));
    return gf_task_create_container(&sequence_type, (*shorter)->line, *shorter, pad, shorter, context);
}

static gf_status update_spawn(gf_task *task, float t, gf_task_context *context)
{
    gf_then(context, GF_UPDATE, task->first, t);
    gf_then(context, GF_UPDATE, task->second, t);
    return GF_OK;
}

const gf_behaviour gf_spawn_behaviour = {
    .recompute = recompute_spawn, .start = gf_task_start_children, .update = update_spawn};

/* ---- Repeat ---- */

static gf_status recompute_repeat(gf_task *task, gf_task_context *context)
{
    gf_task_set_duration(task, task->first->duration * (float)task->args.count, context);
    task->state.repeat.lap = task->duration == 0 ? 0 : task->first->duration / task->duration;
    return gf_refuse_drivers(task, context);
}

static gf_status start_repeat(gf_task *task, gf_task_context *context)
{
    task->state.repeat.laps = 0;
    task->state.repeat.boundary = task->state.repeat.lap;
    return gf_task_start_children(task, context);
}

static bool repeat_is_done(const gf_task *task)
{
    return task->state.repeat.laps == task->args.count;
}

/* Finishes one lap if t has passed it, and comes back for more; otherwise shows the lap that has begun. */
static void finish_laps(gf_task *task, float t, gf_task_context *context)
{
    gf_task *child = task->first;
    bool restarts = gf_context_has_rule(context, GF_RULE_REPEAT_RESTARTS);
    float lap = task->state.repeat.lap, boundary = task->state.repeat.boundary;
    if (!repeat_is_done(task) && (t > boundary || t >= 1 || (restarts && t == boundary))) {
        int laps = ++task->state.repeat.laps;
        task->state.repeat.boundary = restarts ? lap * (float)(laps + 1) : boundary + lap;
        gf_then(context, GF_UPDATE, child, 1);
        gf_then(context, GF_STOP, child, 0);
        if (restarts || !repeat_is_done(task))
            gf_then(context, GF_START, child, 0);
        gf_then(context, GF_RESUME, task, t);
    } else if (gf_task_timing(child) != GF_INSTANT) {
        /* The engine forgets to scale this time by the number of laps, so the first frame of a lap lags. Rounding
         * can also take it just below 0, where a Sequence would fire a leading instant twice; that is mended. */
        float into_lap = t - (boundary - lap);
        gf_then(context, repeat_is_done(task) ? GF_STOP : GF_UPDATE, child, gf_max_float(into_lap, 0));
    }
}

static gf_status update_repeat(gf_task *task, float t, gf_task_context *context)
{
    if (repeat_is_done(task))
        return GF_OK;
    if (t < task->state.repeat.boundary && t < 1)
        gf_then(context, GF_UPDATE, task->first, fmodf(t * (float)task->args.count, 1));
    else
        finish_laps(task, t, context);
    return GF_OK;
}

const gf_behaviour gf_repeat_behaviour = {.recompute = recompute_repeat,
                                          .start = start_repeat,
                                          .update = update_repeat,
                                          .resume = finish_laps,
                                          .done = repeat_is_done};

/* ---- RepeatForever ---- */

static void step_forever(gf_task *task, float dt, gf_task_context *context)
{
    gf_then(context, GF_STEP, task->first, dt);
    gf_then(context, GF_RESUME, task, 0);
}

static void begin_next_lap(gf_task *task, float unused, gf_task_context *context)
{
    (void)unused;
    gf_task *child = task->first;
    if (!gf_task_is_done(child) || child->duration == 0)
        return;
    float excess = child->elapsed - child->duration;
    if (excess > child->duration && gf_context_has_rule(context, GF_RULE_FOREVER_WRAPS_EXCESS))
        excess = fmodf(excess, child->duration);
    gf_then(context, GF_START, child, 0);
    gf_then(context, GF_STEP, child, 0); /* a first step ignores its dt */
    gf_then(context, GF_STEP, child, excess);
}

static bool never_done(const gf_task *task)
{
    (void)task;
    return false;
}

const gf_behaviour gf_forever_behaviour = {.timing = GF_DRIVER,
                                           .recompute = require_timed_child,
                                           .start = gf_task_start_children,
                                           .step = step_forever,
                                           .resume = begin_next_lap,
                                           .done = never_done};

/* ---- Speed ---- */

static gf_status recompute_speed(gf_task *task, gf_task_context *context)
{
    return task->first->type->behaviour == &gf_forever_behaviour ? GF_OK : require_timed_child(task, context);
}

static void step_speed(gf_task *task, float dt, gf_task_context *context)
{
    gf_then(context, GF_STEP, task->first, dt * task->args.speed);
}

static bool child_is_done(const gf_task *task)
{
    return gf_task_is_done(task->first);
}

const gf_behaviour gf_speed_behaviour = {.timing = GF_DRIVER,
                                         .recompute = recompute_speed,
                                         .start = gf_task_start_children,
                                         .step = step_speed,
                                         .done = child_is_done};

/* ---- ReverseTime ---- */

static gf_status unwrap(gf_task **slot, gf_task_context *context)
{
    (void)context;
    *slot = (*slot)->first;
    return GF_OK;
}

static gf_status update_reverse_time(gf_task *task, float t, gf_task_context *context)
{
    gf_then(context, GF_UPDATE, task->first, 1 - t);
    return GF_OK;
}

const gf_behaviour gf_reverse_time_behaviour = {.recompute = gf_take_childs_duration,
                                                .reverse = unwrap,
                                                .start = gf_task_start_children,
                                                .update = update_reverse_time};

gf_status gf_reverse_by_time(gf_task **slot, gf_task_context *context)
{
    return gf_task_create_container(&reverse_time_type, (*slot)->line, *slot, NULL, slot, context);
}

/* ---- The eases, which pass their child's time through a curve ---- */

static gf_status recompute_ease(gf_task *task, gf_task_context *context)
{
    if (gf_task_has(task, GF_TRAIT_NEEDS_PERIOD) && task->args.shape == 0)
        return gf_fail(context->error, GF_ERROR_ARGUMENT, "the \"period\" of %s may not be 0", task->type->name);
    gf_task_set_duration(task, task->first->duration, context);
    return require_timed_child(task, context);
}

static gf_status reverse_ease(gf_task **slot, gf_task_context *context)
{
    gf_task *task = *slot;
    if (gf_task_has(task, GF_TRAIT_INVERTS_RATE) ||
        (gf_task_has(task, GF_TRAIT_RATE_IN_OUT) && gf_context_has_rule(context, GF_RULE_IN_OUT_REVERSES_RATE)))
        task->args.shape = 1 / task->args.shape;
    return GF_OK;
}

static gf_status update_eased(gf_task *task, float t, float eased, gf_task_context *context)
{
    if (isnan(eased))
        return gf_fail(context->error, GF_ERROR_ARGUMENT,
                       "%s has no value at t = %g, which it reaches because an ease around it overshoots",
                       task->type->name, (double)t);
    gf_then(context, GF_UPDATE, task->first, eased);
    return GF_OK;
}

static gf_status update_ease(gf_task *task, float t, gf_task_context *context)
{
    bool passes = (t == 0 || t == 1) && gf_task_has(task, GF_TRAIT_SHORT_OF_ENDS) &&
                  gf_context_has_rule(context, GF_RULE_EXPONENTIAL_ENDS);
    float eased = passes ? t : task->type->curve(t, task->type->degree != 0 ? task->type->degree : task->args.shape);
    return update_eased(task, t, eased, context);
}

const gf_behaviour gf_ease_behaviour = {
    .recompute = recompute_ease, .reverse = reverse_ease, .start = gf_task_start_children, .update = update_ease};

static gf_status reverse_bezier_ease(gf_task **slot, gf_task_context *context)
{
    (void)context;
    float *controls = (*slot)->args.controls;
    const float reversed[] = {controls[3], controls[2], controls[1], controls[0]};
    memcpy(controls, reversed, sizeof reversed);
    return GF_OK;
}

static gf_status update_bezier_ease(gf_task *task, float t, gf_task_context *context)
{
    const float *controls = task->args.controls;
    float rest = 1 - t;
    const float shares[] = {gf_pow(rest, 3), 3 * t * (rest * rest), 3 * (t * t) * rest, gf_pow(t, 3)};
    float eased = 0;
    for (size_t i = 0; i < GF_COUNT(shares); i++)
        eased += shares[i] * controls[i];
    return update_eased(task, t, eased, context);
}

const gf_behaviour gf_bezier_ease_behaviour = {.recompute = recompute_ease,
                                               .reverse = reverse_bezier_ease,
                                               .start = gf_task_start_children,
                                               .update = update_bezier_ease};
