/* The actions that set a node's position: moves, jumps and Beziers. */
#include "action/behaviours.h"
#include "base/trig.h"

#include <math.h>

static gf_vec2 minus(gf_vec2 a, gf_vec2 b)
{
    return (gf_vec2){a.x - b.x, a.y - b.y};
}

static gf_status start_path(gf_task *task, gf_turn *turn)
{
    gf_vec2 start = turn->node->properties.position;
    gf_vec2 origin = gf_task_has(task, GF_TRAIT_GOAL) ? start : (gf_vec2){0, 0};
    task->state.move.start = task->state.move.last = start;
    task->state.move.delta = minus(task->args.position, origin);
    task->state.move.control1 = minus(task->args.control1, origin);
    task->state.move.control2 = minus(task->args.control2, origin);
    return GF_OK;
}

static gf_status reverse_path(gf_task **slot, gf_turn *turn)
{
    (void)turn;
    gf_action_args *args = &(*slot)->args;
    gf_vec2 control1 = args->control1;
    args->control1 = minus(args->control2, args->position);
    args->control2 = minus(control1, args->position);
    args->position = (gf_vec2){-args->position.x, -args->position.y};
    return GF_OK;
}

static gf_status place_at(gf_task *task, gf_vec2 offset, const gf_turn *turn)
{
    gf_vec2 *position = &turn->node->properties.position, *start = &task->state.move.start;
    if (gf_turn_holds(turn, GF_RULE_MOVES_ADD_UP)) {
        gf_vec2 moved_by_others = minus(*position, task->state.move.last);
        *start = (gf_vec2){start->x + moved_by_others.x, start->y + moved_by_others.y};
    }
    *position = task->state.move.last = (gf_vec2){start->x + offset.x, start->y + offset.y};
    return GF_OK;
}

static gf_status update_move(gf_task *task, float t, gf_turn *turn)
{
    gf_vec2 delta = task->state.move.delta;
    return place_at(task, (gf_vec2){delta.x * t, delta.y * t}, turn);
}

static gf_status update_jump(gf_task *task, float t, gf_turn *turn)
{
    gf_vec2 delta = task->state.move.delta;
    float within = fmodf(t * (float)task->args.count, 1);
    return place_at(task, (gf_vec2){delta.x * t, task->args.height * 4 * within * (1 - within) + delta.y * t}, turn);
}

static gf_status update_bezier(gf_task *task, float t, gf_turn *turn)
{
    gf_vec2 first = task->state.move.control1, second = task->state.move.control2, end = task->state.move.delta;
    float rest = 1 - t;
    float a = 3 * t * (rest * rest), b = 3 * (t * t) * rest, c = gf_pow(t, 3);
    return place_at(task, (gf_vec2){a * first.x + b * second.x + c * end.x, a * first.y + b * second.y + c * end.y},
                    turn);
}

const gf_behaviour gf_move_behaviour = {.reverse = reverse_path, .start = start_path, .update = update_move};
const gf_behaviour gf_jump_behaviour = {.reverse = reverse_path, .start = start_path, .update = update_jump};
const gf_behaviour gf_bezier_behaviour = {.reverse = reverse_path, .start = start_path, .update = update_bezier};
