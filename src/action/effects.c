/* The actions that give a node a grid and move it, and the life of that grid. */
#include "action/behaviours.h"
#include "action/manager.h"
#include "grid/grid.h"

static gf_status expect_grid(gf_task *task, const gf_action *action, gf_turn *turn)
{
    (void)action;
    gf_node_type type = turn->node->desc.type;
    if (type != GF_NODE_PLAIN && gf_turn_holds(turn, GF_RULE_NODE_GRID))
        return gf_fail(turn->error, GF_ERROR_ARGUMENT,
                       "in this engine only a NodeGrid can run %s; put a \"node\" round this \"%s\", and run it there",
                       task->type->name, gf_node_type_names[type]);
    turn->node->grid.expected = true;
    return GF_OK;
}

gf_status gf_effect_prepare(gf_task *task, const gf_action *action, gf_turn *turn)
{
    GF_TRY(gf_grid_check_size(task->args.effect.columns, task->args.effect.rows, turn->error));
    return expect_grid(task, action, turn);
}

static gf_status fail_misfit(const gf_task *task, const char *how, const gf_turn *turn)
{
    const gf_grid_view *view = gf_grid_get_view(turn->node->grid.buffers);
    return gf_fail(turn->error, GF_ERROR_ARGUMENT, "%s needs a %s grid of %dx%d, but %s the %s grid of %dx%d from %s",
                   task->type->name, gf_grid_kind_name(task->type->grid_kind), task->args.effect.columns,
                   task->args.effect.rows, how, gf_grid_kind_name(view->kind), view->columns, view->rows,
                   turn->node->grid.maker);
}

static gf_status reuse_grid(const gf_task *task, const gf_turn *turn)
{
    gf_node_grid *grid = &turn->node->grid;
    const gf_grid_view *view = gf_grid_get_view(grid->buffers);
    if (!grid->active)
        return gf_fail(turn->error, GF_ERROR_ARGUMENT,
                       "ReuseGrid asks %s to keep the grid from %s, but StopGrid ended it", task->type->name,
                       grid->maker);
    if (view->kind != task->type->grid_kind || view->columns != task->args.effect.columns ||
        view->rows != task->args.effect.rows)
        return fail_misfit(task, "ReuseGrid keeps", turn);
    gf_grid_reuse(grid->buffers);
    grid->reuses--;
    return GF_OK;
}

gf_status gf_effect_take_grid(const gf_task *task, gf_turn *turn)
{
    gf_node_grid *grid = &turn->node->grid;
    if (grid->reuses > 0)
        return reuse_grid(task, turn);
    gf_grid_desc desc = gf_grid_defaults();
    desc.kind = task->type->grid_kind;
    desc.columns = task->args.effect.columns;
    desc.rows = task->args.effect.rows;
    desc.rect = gf_window_grid_rect(turn->window, turn->node->properties.grid_rect);
    desc.texture_width = turn->window->texture_width;
    desc.texture_height = turn->window->texture_height;
    gf_grid *buffers;
    GF_TRY((turn->manager->skips_vertices ? gf_grid_create_hollow : gf_grid_create)(&desc, &buffers, turn->error));
    if (grid->buffers != grid->lent)
        gf_grid_destroy(grid->buffers);
    grid->buffers = buffers;
    grid->maker = task->type->name;
    grid->reuses = 0; /* a negative "times" may have left it below that */
    grid->active = true;
    grid->needs_depth = gf_task_has(task, GF_TRAIT_TURNS_PAGE) && gf_turn_holds(turn, GF_RULE_PAGE_TURN_DEPTH);
    return GF_OK;
}

/* An effect writes to whichever grid the node has now, which a later effect may have replaced. */
gf_status gf_effect_find_grid(const gf_task *task, const gf_turn *turn, const gf_grid_view **out)
{
    const gf_grid_view *view = *out = gf_grid_get_view(turn->node->grid.buffers);
    if (view->kind != task->type->grid_kind || view->columns < task->args.effect.columns ||
        view->rows < task->args.effect.rows)
        return fail_misfit(task, "while it runs the node has got", turn);
    return GF_OK;
}

static void release_effect(gf_task *task)
{
    gf_free(task->state.effect.permutation);
    task->state.effect.permutation = NULL;
}

static gf_status shuffle(gf_task *task, const gf_turn *turn)
{
    size_t tiles = (size_t)task->args.effect.columns * (size_t)task->args.effect.rows;
    release_effect(task);
    task->state.effect.permutation = gf_alloc(tiles, sizeof(uint32_t));
    if (!task->state.effect.permutation)
        return gf_fail_memory(turn->error);
    if (task->args.seed != -1)
        gf_random_seed(&turn->manager->random, (uint32_t)task->args.seed);
    gf_effect_permute(task->state.effect.permutation, tiles, &turn->manager->random);
    turn->manager->used_random = true;
    return GF_OK;
}

static gf_status start_effect(gf_task *task, gf_turn *turn)
{
    GF_TRY(gf_effect_take_grid(task, turn));
    return gf_task_has(task, GF_TRAIT_SHUFFLES) && !turn->manager->skips_vertices ? shuffle(task, turn) : GF_OK;
}

static gf_status update_effect(gf_task *task, float t, gf_turn *turn)
{
    if (task->state.effect.spent)
        return GF_OK;
    const gf_grid_view *view;
    GF_TRY(gf_effect_find_grid(task, turn, &view));
    task->state.effect.spent = gf_task_has(task, GF_TRAIT_ONCE);
    turn->manager->used_random |= gf_task_has(task, GF_TRAIT_SHAKES);
    gf_effect_params params = task->args.effect;
    params.split_distance = turn->window->scaled_size;
    params.random = &turn->manager->random;
    params.permutation = task->state.effect.permutation;
    params.isa = turn->manager->isa;
    params.page_swings = gf_turn_holds(turn, GF_RULE_PAGE_TURN_SWINGS);
    params.last_row_fades = gf_turn_holds(turn, GF_RULE_FADE_DOWN_LAST_ROW);
    if (!turn->manager->skips_vertices)
        task->type->effect(view, &params, t);
    return GF_OK;
}

static void stop_effect(gf_task *task, gf_turn *turn)
{
    (void)turn;
    release_effect(task);
}

const gf_behaviour gf_effect_behaviour = {.prepare = gf_effect_prepare,
                                          .reverse = gf_reverse_by_time,
                                          .start = start_effect,
                                          .update = update_effect,
                                          .stop = stop_effect,
                                          .release = release_effect};

/* ---- StopGrid and ReuseGrid, which act when they are started ---- */

static gf_status stop_grid(gf_task *task, gf_turn *turn)
{
    (void)task;
    turn->node->grid.active = false;
    return GF_OK;
}

static gf_status add_reuses(gf_task *task, gf_turn *turn)
{
    if (turn->node->grid.active)
        turn->node->grid.reuses += task->args.count;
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

static gf_status settle_wrapper(gf_task *task, gf_turn *turn)
{
    const gf_action_type *type = wrapped_effect(task)->type;
    if (!type->user && !(type->effect && gf_key_find(type->keys, "amplitude")))
        return gf_fail(turn->error, GF_ERROR_ARGUMENT,
                       "%s needs an effect that has an \"amplitude\", and %s is not one", task->type->name, type->name);
    gf_task_set_duration(task, task->args.duration, turn);
    return GF_OK;
}

static gf_status update_wrapper(gf_task *task, float t, gf_turn *turn)
{
    wrapped_effect(task)->args.effect.amplitude_rate = task->type->curve(t, task->args.shape);
    gf_then(turn, GF_UPDATE, task->first, t);
    return GF_OK;
}

const gf_behaviour gf_wrapper_behaviour = {
    .settle = settle_wrapper, .start = gf_task_start_children, .update = update_wrapper};
