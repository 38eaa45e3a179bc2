/* The actions that take no time. They act at each update, whatever its t. */
#include "base/limits.h"
#include "cocos/action/behaviours.h"
#include "cocos/action/description.h"
#include "cocos/action/manager.h"

const gf_behaviour gf_nothing_behaviour = {.timing = GF_INSTANT};

static gf_status show(gf_task *task, float t, gf_task_context *context)
{
    (void)t;
    context->node->properties.visible = !gf_task_has(task, GF_TRAIT_SECOND_OF_TWO);
    return GF_OK;
}

const gf_behaviour gf_show_behaviour = {.timing = GF_INSTANT, .update = show};

static gf_status toggle(gf_task *task, float t, gf_task_context *context)
{
    (void)task, (void)t;
    context->node->properties.visible = !context->node->properties.visible;
    return GF_OK;
}

const gf_behaviour gf_toggle_behaviour = {.timing = GF_INSTANT, .update = toggle};

static gf_status place(gf_task *task, float t, gf_task_context *context)
{
    (void)t;
    context->node->properties.position = task->args.position;
    return GF_OK;
}

const gf_behaviour gf_place_behaviour = {.timing = GF_INSTANT, .update = place};

gf_status gf_require_sprite(gf_task *task, const gf_action *action, gf_task_context *context)
{
    (void)action;
    if (context->node->desc.type != GF_NODE_SPRITE)
        return gf_fail(context->error, GF_ERROR_ARGUMENT, "%s works only on a sprite, and this is a \"%s\"",
                       task->type->name, gf_node_type_names[context->node->desc.type]);
    return GF_OK;
}

static gf_status reverse_flip(gf_task **slot, gf_task_context *context)
{
    (void)context;
    (*slot)->args.flip = !(*slot)->args.flip;
    return GF_OK;
}

static gf_status flip(gf_task *task, float t, gf_task_context *context)
{
    (void)t;
    gf_node_properties *properties = &context->node->properties;
    bool *flipped = gf_task_has(task, GF_TRAIT_SECOND_OF_TWO) ? &properties->flip_y : &properties->flip_x;
    /* The engine lays the quad out again, and only now notices a size that was set since. */
    if (*flipped != task->args.flip)
        context->node->laid_out_size = properties->size;
    *flipped = task->args.flip;
    return GF_OK;
}

const gf_behaviour gf_flip_behaviour = {
    .timing = GF_INSTANT, .prepare = gf_require_sprite, .reverse = reverse_flip, .update = flip};

static gf_status prepare_remove(gf_task *task, const gf_action *action, gf_task_context *context)
{
    (void)task, (void)action;
    context->run->may_end_others = context->manager->may_remove_nodes = true;
    return GF_OK;
}

static gf_status remove_self(gf_task *task, float t, gf_task_context *context)
{
    (void)task, (void)t;
    context->run->removes_nodes = true;
    gf_manager_remove_node(context->manager, context->node);
    return GF_OK;
}

const gf_behaviour gf_remove_behaviour = {.timing = GF_INSTANT, .prepare = prepare_remove, .update = remove_self};

static gf_status prepare_call(gf_task *task, const gf_action *action, gf_task_context *context)
{
    task->state.call.callback = action->callback;
    task->state.call.user = action->user;
    if (!task->args.label)
        return action->callback ? GF_OK : gf_fail(context->error, GF_ERROR_ARGUMENT, "CallFunc needs \"label\"");
    task->args.label = gf_arena_string(&context->run->arena, task->args.label);
    return task->args.label ? GF_OK : gf_fail_memory(context->error);
}

/* The label is copied, since the action may be gone by the end of the tick; but only once, however often it fires. */
static gf_status record_label(gf_task *task, const gf_task_context *context)
{
    gf_manager *manager = context->manager;
    if ((manager->label_bytes += strlen(task->args.label) + 1) > GF_MAX_LABEL_BYTES)
        return gf_fail(context->error, GF_ERROR_LIMIT,
                       "the labels of one tick's CallFuncs may come to at most %d bytes", GF_MAX_LABEL_BYTES);
    if (task->state.call.recorded_in != manager->tick || !task->state.call.recorded) {
        task->state.call.recorded = gf_arena_string(&manager->label_texts, task->args.label);
        task->state.call.recorded_in = manager->tick;
    }
    if (!task->state.call.recorded || !GF_RESERVE(manager->labels, manager->label_capacity, manager->label_count + 1))
        return gf_fail_memory(context->error);
    manager->labels[manager->label_count++] = task->state.call.recorded;
    return GF_OK;
}

static gf_status call(gf_task *task, float t, gf_task_context *context)
{
    (void)t;
    if (task->args.label)
        GF_TRY(record_label(task, context));
    if (task->state.call.callback)
        task->state.call.callback(context->manager->stage, context->node->id, task->state.call.user);
    return GF_OK;
}

const gf_behaviour gf_call_behaviour = {.timing = GF_INSTANT, .prepare = prepare_call, .update = call};
