/* The actions that name another node. As in the engine, they keep it even once it has left the tree. */
#include "base/matrix.h"
#include "base/minmax.h"
#include "cocos/action/behaviours.h"
#include "cocos/action/manager.h"

static gf_status find_target(gf_task *task, const gf_action *action, gf_task_context *context)
{
    (void)action;
    gf_tree_node *target;
    GF_TRY(gf_tree_require(context->manager->tree, task->args.target, &target, context->error));
    target->keeps_name |= context->manager->is_dry_run;
    task->state.target = gf_tree_node_retain(target);
    return GF_OK;
}

static void release_target(gf_task *task)
{
    if (task->state.target)
        gf_tree_node_release(task->state.target);
}

/* ---- TargetedAction ---- */

/* What is built from here on is its child, and acts on the target. */
static gf_status prepare_targeted(gf_task *task, const gf_action *action, gf_task_context *context)
{
    GF_TRY(find_target(task, action, context));
    context->node = task->state.target;
    return GF_OK;
}

static gf_status update_targeted(gf_task *task, float t, gf_task_context *context)
{
    gf_then(context, GF_UPDATE, task->first, t);
    return GF_OK;
}

const gf_behaviour gf_targeted_behaviour = {.prepare = prepare_targeted,
                                            .recompute = gf_take_childs_duration,
                                            .start = gf_task_start_children,
                                            .update = update_targeted,
                                            .release = release_target};

/* ---- Follow ---- */

typedef struct range {
    float low, high;
} range;

/* Where the follower may go on one axis. A world that is smaller than the window is centred. */
static range range_within(float start, float extent, float window)
{
    float low = window - (start + extent), high = 0 - start, middle = (low + high) / 2;
    return low > high ? (range){middle, middle} : (range){low, high};
}

static void step_follow(gf_task *task, float dt, gf_task_context *context)
{
    (void)dt;
    gf_vec2 window = context->window->size;
    gf_vec2 wanted = gf_vec2_subtract((gf_vec2){window.x / 2, window.y / 2}, task->state.target->properties.position);
    gf_rect world = task->args.rect;
    if (!gf_rect_is_zero(world)) {
        range x = range_within(world.x, world.width, window.x), y = range_within(world.y, world.height, window.y);
        if (x.low == x.high && y.low == y.high)
            return;
        wanted = (gf_vec2){gf_clamp_float(wanted.x, x.low, x.high), gf_clamp_float(wanted.y, y.low, y.high)};
    }
    context->node->properties.position = wanted;
}

static bool target_is_gone(const gf_task *task)
{
    return task->state.target->destroyed;
}

const gf_behaviour gf_follow_behaviour = {.timing = GF_DRIVER,
                                          .prepare = find_target,
                                          .step = step_follow,
                                          .done = target_is_gone,
                                          .release = release_target};
