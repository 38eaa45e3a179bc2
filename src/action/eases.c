/* An ease passes its child's time through a curve. */
#include "action/behaviours.h"

#include <math.h>

static gf_status settle_ease(gf_task *task, gf_turn *turn)
{
    if (gf_task_has(task, GF_TRAIT_NEEDS_PERIOD) && task->args.shape == 0)
        return gf_fail(turn->error, GF_ERROR_ARGUMENT, "the \"period\" of %s may not be 0", task->type->name);
    gf_task_set_duration(task, task->first->duration, turn);
    return gf_require_timed_child(task, turn);
}

static gf_status reverse_ease(gf_task **slot, gf_turn *turn)
{
    gf_task *task = *slot;
    if (gf_task_has(task, GF_TRAIT_INVERTS_RATE) ||
        (gf_task_has(task, GF_TRAIT_RATE_IN_OUT) && gf_turn_holds(turn, GF_RULE_IN_OUT_REVERSES_RATE)))
        task->args.shape = 1 / task->args.shape;
    return GF_OK;
}

static gf_status update_ease(gf_task *task, float t, gf_turn *turn)
{
    bool passes = (t == 0 || t == 1) && gf_task_has(task, GF_TRAIT_SHORT_OF_ENDS) &&
                  gf_turn_holds(turn, GF_RULE_EXPONENTIAL_ENDS);
    float eased = passes ? t : task->type->curve(t, task->args.shape);
    if (isnan(eased))
        return gf_fail(turn->error, GF_ERROR_ARGUMENT,
                       "%s has no value at t = %g, to which an ease round it overshoots", task->type->name, (double)t);
    gf_then(turn, GF_UPDATE, task->first, eased);
    return GF_OK;
}

const gf_behaviour gf_ease_behaviour = {
    .settle = settle_ease, .reverse = reverse_ease, .start = gf_task_start_children, .update = update_ease};
