/* The actions that give a node a grid and move it, and those that stop or reuse it. */
#include "cocos/action/behaviours.h"
#include "cocos/action/manager.h"
#include "cocos/grid/grid.h"

static gf_status expect_grid(gf_task *task, const gf_action *action, gf_task_context *context)
{
    (void)action;
    gf_node_type type = context->node->desc.type;
    if (type != GF_NODE_PLAIN && gf_context_has_rule(context, GF_RULE_NODE_GRID))
        return gf_fail(context->error, GF_ERROR_ARGUMENT,
                       "in this engine only a NodeGrid can run %s; put a \"node\" around this \"%s\", and run it there",
                       task->type->name, gf_node_type_names[type]);
    context->node->grid.expected = true;
    return GF_OK;
}

gf_status gf_effect_prepare(gf_task *task, const gf_action *action, gf_task_context *context)
{
    GF_TRY(gf_grid_check_size(task->args.effect.columns, task->args.effect.rows, context->error));
    return expect_grid(task, action, context);
}

static gf_status fail_wrong_grid(const gf_task *task, const char *how, const gf_task_context *context)
{
    const gf_grid_view *view = gf_grid_get_view(context->node->grid.buffers);
    return gf_fail(context->error, GF_ERROR_ARGUMENT,
                   "%s needs a %s grid of %dx%d, but %s the %s grid of %dx%d from %s", task->type->name,
                   gf_grid_kind_name(task->type->grid_kind), task->args.effect.columns, task->args.effect.rows, how,
                   gf_grid_kind_name(view->kind), view->columns, view->rows, context->node->grid.maker);
}

static gf_status reuse_grid(const gf_task *task, const gf_task_context *context)
{
    gf_node_grid *grid = &context->node->grid;
    const gf_grid_view *view = gf_grid_get_view(grid->buffers);
    if (!grid->active)
        return gf_fail(context->error, GF_ERROR_ARGUMENT,
                       "ReuseGrid asks %s to keep the grid from %s, but StopGrid ended it", task->type->name,
                       grid->maker);
    if (view->kind != task->type->grid_kind || view->columns != task->args.effect.columns ||
        view->rows != task->args.effect.rows)
        return fail_wrong_grid(task, "ReuseGrid keeps", context);
    gf_grid_reuse(grid->buffers);
    grid->reuses--;
    return GF_OK;
}

gf_status gf_effect_take_grid(const gf_task *task, gf_task_context *context)
{
    gf_node_grid *grid = &context->node->grid;
    if (grid->reuses > 0)
        return reuse_grid(task, context);
    gf_grid_desc desc = gf_grid_defaults();
    desc.kind = task->type->grid_kind;
    desc.columns = task->args.effect.columns;
    desc.rows = task->args.effect.rows;
    desc.rect = gf_window_grid_rect(context->window, context->node->properties.grid_rect);
    desc.texture_width = context->window->texture_width;
    desc.texture_height = context->window->texture_height;
    gf_grid *buffers;
    GF_TRY((context->manager->skips_vertices ? gf_grid_create_without_buffers : gf_grid_create)(&desc, &buffers,
                                                                                                context->error));
    if (grid->buffers != grid->lent)
        gf_grid_destroy(grid->buffers);
    grid->buffers = buffers;
    grid->maker = task->type->name;
    grid->reuses = 0; /* a negative "times" may have left it below that */
    grid->active = true;
    grid->needs_depth = gf_task_has(task, GF_TRAIT_TURNS_PAGE) && gf_context_has_rule(context, GF_RULE_PAGE_TURN_DEPTH);
    return GF_OK;
}

/* An effect writes to whichever grid the node has now, which a later effect may have replaced. */
gf_status gf_effect_find_grid(const gf_task *task, const gf_task_context *context, const gf_grid_view **out)
{
    const gf_grid_view *view = *out = gf_grid_get_view(context->node->grid.buffers);
    if (view->kind != task->type->grid_kind || view->columns < task->args.effect.columns ||
        view->rows < task->args.effect.rows)
        return fail_wrong_grid(task, "while it runs the node has got", context);
    return GF_OK;
}

static void release_effect(gf_task *task)
{
    gf_free(task->state.effect.permutation);
    task->state.effect.permutation = NULL;
}

static gf_status shuffle(gf_task *task, const gf_task_context *context)
{
    size_t tiles = (size_t)task->args.effect.columns * (size_t)task->args.effect.rows;
    release_effect(task);
    task->state.effect.permutation = gf_alloc(tiles, sizeof(uint32_t));
    if (!task->state.effect.permutation)
        return gf_fail_memory(context->error);
    if (task->args.seed != -1)
        gf_random_seed(&context->manager->random, (uint32_t)task->args.seed);
    gf_effect_permute(task->state.effect.permutation, tiles, &context->manager->random);
    context->manager->used_random = true;
    return GF_OK;
}

static gf_status start_effect(gf_task *task, gf_task_context *context)
{
    GF_TRY(gf_effect_take_grid(task, context));
    return gf_task_has(task, GF_TRAIT_SHUFFLES) && !context->manager->skips_vertices ? shuffle(task, context) : GF_OK;
}

static gf_status update_effect(gf_task *task, float t, gf_task_context *context)
{
    if (task->state.effect.spent)
        return GF_OK;
    const gf_grid_view *view;
    GF_TRY(gf_effect_find_grid(task, context, &view));
    task->state.effect.spent = gf_task_has(task, GF_TRAIT_ONCE);
    context->manager->used_random |= gf_task_has(task, GF_TRAIT_SHAKES);
    gf_effect_params params = task->args.effect;
    params.split_distance = context->window->scaled_size;
    params.random = &context->manager->random;
    params.permutation = task->state.effect.permutation;
    params.isa = context->manager->isa;
    params.page_swings = gf_context_has_rule(context, GF_RULE_PAGE_TURN_SWINGS);
    params.last_row_fades = gf_context_has_rule(context, GF_RULE_FADE_DOWN_LAST_ROW);
    if (!context->manager->skips_vertices)
        task->type->effect(view, &params, t);
    return GF_OK;
}

static void stop_effect(gf_task *task, gf_task_context *context)
{
    (void)context;
    release_effect(task);
}

const gf_behaviour gf_effect_behaviour = {.prepare = gf_effect_prepare,
                                          .reverse = gf_reverse_by_time,
                                          .start = start_effect,
                                          .update = update_effect,
                                          .stop = stop_effect,
                                          .release = release_effect};

/* ---- StopGrid and ReuseGrid, which act when they are started ---- */

static gf_status stop_grid(gf_task *task, gf_task_context *context)
{
    (void)task;
    context->node->grid.active = false;
    return GF_OK;
}

static gf_status add_reuses(gf_task *task, gf_task_context *context)
{
    if (context->node->grid.active)
        context->node->grid.reuses += task->args.count;
    return GF_OK;
}

const gf_behaviour gf_stop_grid_behaviour = {.timing = GF_INSTANT, .prepare = expect_grid, .start = stop_grid};
const gf_behaviour gf_reuse_grid_behaviour = {.timing = GF_INSTANT, .prepare = expect_grid, .start = add_reuses};

/* ---- The amplitude wrappers ---- */

static gf_task *wrapped_effect(const gf_task *wrapper)
{
    gf_task *effect = wrapper->first;
    while (effect->type->behaviour == &gf_reverse_time_behaviour)
        effect = effect->first;
    return effect;
}

static gf_status recompute_wrapper(gf_task *task, gf_task_context *context)
{
    const gf_action_type *type = wrapped_effect(task)->type;
    if (!type->user && !(type->effect && gf_key_find(type->keys, "amplitude")))
        return gf_fail(context->error, GF_ERROR_ARGUMENT,
                       "%s needs an effect that has an \"amplitude\", and %s is not one", task->type->name, type->name);
    gf_task_set_duration(task, task->args.duration, context);
    return GF_OK;
}

static gf_status update_wrapper(gf_task *task, float t, gf_task_context *context)
{
    wrapped_effect(task)->args.effect.amplitude_rate = task->type->curve(t, task->args.shape);
    gf_then(context, GF_UPDATE, task->first, t);
    return GF_OK;
}

const gf_behaviour gf_wrapper_behaviour = {
    .recompute = recompute_wrapper, .start = gf_task_start_children, .update = update_wrapper};
