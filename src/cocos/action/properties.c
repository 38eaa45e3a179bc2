/* The timed actions that set a node's properties. Most capture a start and a change when they are started. */
#include "base/matrix.h"
#include "base/trig.h"
#include "cocos/action/behaviours.h"
#include "cocos/node/transform.h"

#include <float.h>
#include <math.h>

static void set_tween(gf_task *task, int component, float start, float delta)
{
    task->state.tween.start[component] = start;
    task->state.tween.delta[component] = delta;
}

static float tween(const gf_task *task, int component, float t)
{
    return task->state.tween.start[component] + task->state.tween.delta[component] * t;
}

/* A ...To takes the short way round, but wraps only once: from 0, a goal of 720 ends at 360. */
static void set_angle_tween(gf_task *task, int component, float start, float angle)
{
    if (gf_task_has(task, GF_TRAIT_GOAL)) {
        angle -= start;
        angle = angle > 180 ? angle - 360 : angle < -180 ? angle + 360 : angle;
    }
    set_tween(task, component, start, angle);
}

/* As the engine's cast does, this wraps rather than clamps. */
static uint8_t to_byte(float value)
{
    int whole = isfinite(value) ? (int)fmodf(value, 256) : 0;
    return (uint8_t)whole;
}

/* A ...By has only one of these keys, and the others are 0. */
static gf_status negate(gf_task **slot, gf_task_context *context)
{
    (void)context;
    gf_action_args *args = &(*slot)->args;
    args->angle = -args->angle;
    args->skew = (gf_vec2){-args->skew.x, -args->skew.y};
    for (int i = 0; i < 3; i++)
        args->color[i] = -args->color[i];
    return GF_OK;
}

static gf_status start_rotate(gf_task *task, gf_task_context *context)
{
    float rotation = context->node->properties.rotation;
    set_angle_tween(task, 0, gf_task_has(task, GF_TRAIT_GOAL) ? fmodf(rotation, 360) : rotation, task->args.angle);
    return GF_OK;
}

static gf_status update_rotate(gf_task *task, float t, gf_task_context *context)
{
    context->node->properties.rotation = tween(task, 0, t);
    return GF_OK;
}

const gf_behaviour gf_rotate_behaviour = {.reverse = negate, .start = start_rotate, .update = update_rotate};

static gf_status start_skew(gf_task *task, gf_task_context *context)
{
    gf_vec2 skew = context->node->properties.skew;
    set_angle_tween(task, 0, fmodf(skew.x, 180), task->args.skew.x); /* 180, not 360, in every engine */
    set_angle_tween(task, 1, fmodf(skew.y, 360), task->args.skew.y);
    return GF_OK;
}

static gf_status update_skew(gf_task *task, float t, gf_task_context *context)
{
    context->node->properties.skew = (gf_vec2){tween(task, 0, t), tween(task, 1, t)};
    return GF_OK;
}

const gf_behaviour gf_skew_behaviour = {.reverse = negate, .start = start_skew, .update = update_skew};

static gf_status invert_scale(gf_task **slot, gf_task_context *context)
{
    gf_vec3 *scale = &(*slot)->args.scale;
    if (scale->x == 0 || scale->y == 0)
        return gf_fail(context->error, GF_ERROR_ARGUMENT, "ScaleBy 0 has no reverse");
    *scale = (gf_vec3){1 / scale->x, 1 / scale->y, 1 / scale->z};
    return GF_OK;
}

static gf_status start_scale(gf_task *task, gf_task_context *context)
{
    gf_vec3 from = context->node->properties.scale, to = task->args.scale;
    if (!gf_task_has(task, GF_TRAIT_GOAL))
        to = (gf_vec3){from.x * to.x, from.y * to.y, from.z * to.z};
    set_tween(task, 0, from.x, to.x - from.x);
    set_tween(task, 1, from.y, to.y - from.y);
    set_tween(task, 2, from.z, to.z - from.z);
    return GF_OK;
}

static gf_status update_scale(gf_task *task, float t, gf_task_context *context)
{
    context->node->properties.scale = (gf_vec3){tween(task, 0, t), tween(task, 1, t), tween(task, 2, t)};
    return GF_OK;
}

const gf_behaviour gf_scale_behaviour = {.reverse = invert_scale, .start = start_scale, .update = update_scale};

static gf_status start_fade(gf_task *task, gf_task_context *context)
{
    float from = context->node->properties.color.a;
    int to = gf_task_has(task, GF_TRAIT_GOAL)            ? task->args.opacity
             : gf_task_has(task, GF_TRAIT_SECOND_OF_TWO) ? 0
                                                         : 255;
    set_tween(task, 0, from, (float)to - from);
    return GF_OK;
}

static gf_status update_fade(gf_task *task, float t, gf_task_context *context)
{
    bool from_current = gf_task_has(task, GF_TRAIT_GOAL) || gf_context_has_rule(context, GF_RULE_FADE_FROM_CURRENT);
    float opacity = from_current ? tween(task, 0, t) : 255 * (gf_task_has(task, GF_TRAIT_SECOND_OF_TWO) ? 1 - t : t);
    if (gf_tree_node_has_color(context->node))
        context->node->properties.color.a = to_byte(opacity);
    return GF_OK;
}

const gf_behaviour gf_fade_behaviour = {.start = start_fade, .update = update_fade};

static gf_status start_tint(gf_task *task, gf_task_context *context)
{
    gf_color color = context->node->properties.color;
    const int from[3] = {color.r, color.g, color.b};
    for (int i = 0; i < 3; i++)
        set_tween(task, i, (float)from[i],
                  (float)(task->args.color[i] - (gf_task_has(task, GF_TRAIT_GOAL) ? from[i] : 0)));
    return GF_OK;
}

static gf_status update_tint(gf_task *task, float t, gf_task_context *context)
{
    gf_color *color = &context->node->properties.color;
    if (gf_tree_node_has_color(context->node))
        *color =
            (gf_color){to_byte(tween(task, 0, t)), to_byte(tween(task, 1, t)), to_byte(tween(task, 2, t)), color->a};
    return GF_OK;
}

const gf_behaviour gf_tint_behaviour = {.reverse = negate, .start = start_tint, .update = update_tint};

static gf_status start_blink(gf_task *task, gf_task_context *context)
{
    task->state.was_visible = context->node->properties.visible;
    return GF_OK;
}

static gf_status update_blink(gf_task *task, float t, gf_task_context *context)
{
    float period = 1 / (float)task->args.count;
    if (!gf_task_is_done(task) || gf_context_has_rule(context, GF_RULE_BLINK_RESTORES))
        context->node->properties.visible = fmodf(t, period) > period / 2;
    return GF_OK;
}

static void stop_blink(gf_task *task, gf_task_context *context)
{
    if (gf_context_has_rule(context, GF_RULE_BLINK_RESTORES))
        context->node->properties.visible = task->state.was_visible;
}

const gf_behaviour gf_blink_behaviour = {.start = start_blink, .update = update_blink, .stop = stop_blink};

static gf_status update_orbit(gf_task *task, float t, gf_task_context *context)
{
    const gf_action_args *args = &task->args;
    /* So short a radius leaves only a turn about the anchor. */
    float radius = (args->radius + args->delta_radius * t) * FLT_EPSILON;
    float polar = gf_radians(args->angle_z) + gf_radians(args->delta_angle_z) * t;
    float azimuth = gf_radians(args->angle_x) + gf_radians(args->delta_angle_x) * t;
    gf_node_camera *camera = &context->node->camera;
    camera->eye = (gf_vec3){gf_sin(polar) * gf_cos(azimuth) * radius, gf_sin(polar) * gf_sin(azimuth) * radius,
                            gf_cos(polar) * radius};
    camera->moved = camera->pending = true;
    return GF_OK;
}

const gf_behaviour gf_orbit_behaviour = {.reverse = gf_reverse_by_time, .update = update_orbit};

/* ---- Moves, jumps and Beziers ---- */

static gf_status start_path(gf_task *task, gf_task_context *context)
{
    gf_vec2 start = context->node->properties.position;
    gf_vec2 origin = gf_task_has(task, GF_TRAIT_GOAL) ? start : (gf_vec2){0, 0};
    task->state.move.start = task->state.move.last = start;
    task->state.move.delta = gf_vec2_subtract(task->args.position, origin);
    task->state.move.control1 = gf_vec2_subtract(task->args.control1, origin);
    task->state.move.control2 = gf_vec2_subtract(task->args.control2, origin);
    return GF_OK;
}

static gf_status reverse_path(gf_task **slot, gf_task_context *context)
{
    (void)context;
    gf_action_args *args = &(*slot)->args;
    gf_vec2 control1 = args->control1;
    args->control1 = gf_vec2_subtract(args->control2, args->position);
    args->control2 = gf_vec2_subtract(control1, args->position);
    args->position = (gf_vec2){-args->position.x, -args->position.y};
    return GF_OK;
}

static gf_status place_at(gf_task *task, gf_vec2 offset, const gf_task_context *context)
{
    gf_vec2 *position = &context->node->properties.position, *start = &task->state.move.start;
    if (gf_context_has_rule(context, GF_RULE_MOVES_ADD_UP)) {
        gf_vec2 moved_by_others = gf_vec2_subtract(*position, task->state.move.last);
        *start = gf_vec2_add(*start, moved_by_others);
    }
    *position = task->state.move.last = gf_vec2_add(*start, offset);
    return GF_OK;
}

static gf_status update_move(gf_task *task, float t, gf_task_context *context)
{
    gf_vec2 delta = task->state.move.delta;
    return place_at(task, (gf_vec2){delta.x * t, delta.y * t}, context);
}

static gf_status update_jump(gf_task *task, float t, gf_task_context *context)
{
    gf_vec2 delta = task->state.move.delta;
    float within = fmodf(t * (float)task->args.count, 1);
    return place_at(task, (gf_vec2){delta.x * t, task->args.height * 4 * within * (1 - within) + delta.y * t}, context);
}

static gf_status update_bezier(gf_task *task, float t, gf_task_context *context)
{
    gf_vec2 first = task->state.move.control1, second = task->state.move.control2, end = task->state.move.delta;
    float rest = 1 - t;
    float a = 3 * t * (rest * rest), b = 3 * (t * t) * rest, c = gf_pow(t, 3);
    return place_at(task, (gf_vec2){a * first.x + b * second.x + c * end.x, a * first.y + b * second.y + c * end.y},
                    context);
}

const gf_behaviour gf_move_behaviour = {.reverse = reverse_path, .start = start_path, .update = update_move};
const gf_behaviour gf_jump_behaviour = {.reverse = reverse_path, .start = start_path, .update = update_jump};
const gf_behaviour gf_bezier_behaviour = {.reverse = reverse_path, .start = start_path, .update = update_bezier};
