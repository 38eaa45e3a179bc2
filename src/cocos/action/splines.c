/* The cardinal splines. A Catmull-Rom spline is one whose tension is a half. */
#include "base/matrix.h"
#include "base/minmax.h"
#include "cocos/action/behaviours.h"
#include "cocos/action/description.h"
#include "cocos/action/manager.h"

static bool is_relative(const gf_task *task)
{
    return gf_task_has(task, GF_TRAIT_SECOND_OF_TWO);
}

static gf_status prepare_spline(gf_task *task, const gf_action *action, gf_task_context *context)
{
    for (size_t i = 0; i < action->point_count; i++)
        if (!isfinite(action->points[i].x) || !isfinite(action->points[i].y))
            return gf_fail(context->error, GF_ERROR_ARGUMENT, "point %zu of \"points\" is not a finite float", i);
    if (!gf_key_find(task->type->keys, "tension"))
        task->args.shape = 0.5f;
    task->state.spline.count = action->point_count;
    task->state.spline.points =
        gf_arena_copy(&context->run->arena, action->points, action->point_count, sizeof(gf_vec2));
    return task->state.spline.points ? GF_OK : gf_fail_memory(context->error);
}

static gf_status reverse_spline(gf_task **slot, gf_task_context *context)
{
    (void)context;
    gf_vec2 *points = (*slot)->state.spline.points;
    size_t last = (*slot)->state.spline.count - 1;
    for (size_t i = 0; i < last - i; i++) {
        gf_vec2 swapped = points[i];
        points[i] = points[last - i];
        points[last - i] = swapped;
    }
    if (!is_relative(*slot))
        return GF_OK;
    /* The engine adds up the legs, and starts from minus the old first point. */
    gf_vec2 previous = points[0];
    points[0] = gf_vec2_subtract((gf_vec2){0, 0}, points[last]);
    for (size_t i = 1; i <= last; i++) {
        gf_vec2 leg = gf_vec2_subtract(points[i], previous);
        previous = points[i];
        points[i] = gf_vec2_add(points[i - 1], leg);
    }
    return GF_OK;
}

static gf_status start_spline(gf_task *task, gf_task_context *context)
{
    task->state.spline.start = task->state.spline.last = context->node->properties.position;
    task->state.spline.moved_by_others = (gf_vec2){0, 0};
    return GF_OK;
}

/* The Hermite basis at u, gathered for each of the four points round a span. */
static void find_shares(float u, float tension, float shares[4])
{
    float square = u * u, cube = square * u, slope = (1 - tension) / 2;
    shares[0] = slope * (2 * square - cube - u);
    shares[1] = slope * (square - cube) + (2 * cube - 3 * square + 1);
    shares[2] = slope * (cube - 2 * square + u) + (3 * square - 2 * cube);
    shares[3] = slope * (cube - square);
}

static gf_vec2 point_at(const gf_task *task, float t, bool ends_on_time)
{
    float last = (float)(task->state.spline.count - 1);
    float span_time = 1 / (ends_on_time ? gf_max_float(last, 1) : last + 1);
    float span = t == 1 ? last : truncf(t / span_time), shares[4];
    find_shares(t == 1 ? 1 : (t - span_time * span) / span_time, task->args.shape, shares);
    gf_vec2 sum = {0, 0};
    for (int i = 0; i < 4; i++) {
        float index = span + (float)(i - 1);
        /* 2.0.2 counts without a sign, so for it the point before the first is the last. */
        bool is_past_end = !(index < last) || (index < 0 && !ends_on_time);
        gf_vec2 point =
            task->state.spline.points[is_past_end ? task->state.spline.count - 1 : (size_t)gf_max_float(index, 0)];
        sum = gf_vec2_add(sum, (gf_vec2){point.x * shares[i], point.y * shares[i]});
    }
    return sum;
}

static gf_status update_spline(gf_task *task, float t, gf_task_context *context)
{
    gf_vec2 *position = &context->node->properties.position;
    gf_vec2 point = point_at(task, t, gf_context_has_rule(context, GF_RULE_SPLINE_SPANS));
    gf_vec2 moved = gf_vec2_subtract(*position, task->state.spline.last);
    /* An update that finds the node where it left it adds nothing, so the node snaps back to the bare path. */
    if ((moved.x != 0 || moved.y != 0) && gf_context_has_rule(context, GF_RULE_MOVES_ADD_UP)) {
        task->state.spline.moved_by_others = gf_vec2_add(task->state.spline.moved_by_others, moved);
        point = gf_vec2_add(point, task->state.spline.moved_by_others);
    }
    *position = task->state.spline.last = is_relative(task) ? gf_vec2_add(point, task->state.spline.start) : point;
    return GF_OK;
}

const gf_behaviour gf_spline_behaviour = {
    .prepare = prepare_spline, .reverse = reverse_spline, .start = start_spline, .update = update_spline};
