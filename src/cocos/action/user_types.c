/* The types of action that a program adds. */
#include "base/limits.h"
#include "cocos/action/behaviours.h"
#include "cocos/action/key_rows.h"
#include "cocos/action/manager.h"
#include "cocos/grid/grid.h"

/* A user's type has "duration", then "grid" if it is an effect, and then its params. */
static size_t built_in_key_count(const gf_action_type_desc *user)
{
    return user->is_effect ? 2 : 1;
}

void *gf_task_fields(gf_task *task, const gf_key *key)
{
    const gf_action_type *type = task->type;
    return type->user && key >= type->keys + built_in_key_count(type->user) ? task->state.effect.params : &task->args;
}

gf_status gf_task_store_defaults(gf_task *task, gf_vec2 centre, gf_arena *arena, gf_error *error)
{
    task->args.effect = gf_effect_bare_params();
    if (task->type->user) {
        task->state.effect.params = gf_arena_alloc(arena, 1, task->type->user->params_size);
        if (!task->state.effect.params)
            return gf_fail_memory(error);
    }
    for (const gf_key *key = task->type->keys; key->name; key++)
        gf_key_store_default(key, centre, gf_task_fields(task, key));
    return GF_OK;
}

static void call_user(gf_action_function *function, gf_task *task, float t, const gf_grid_view *view,
                      const gf_task_context *context)
{
    function(&(gf_action_call){.stage = context->manager->stage,
                               .node = context->node->id,
                               .t = t,
                               .amplitude_rate = task->args.effect.amplitude_rate,
                               .grid = view,
                               .params = task->state.effect.params,
                               .user = task->type->user->user});
}

static gf_status prepare_user(gf_task *task, const gf_action *action, gf_task_context *context)
{
    return task->type->user->is_effect ? gf_effect_prepare(task, action, context) : GF_OK;
}

static gf_status start_user(gf_task *task, gf_task_context *context)
{
    const gf_action_type_desc *user = task->type->user;
    if (user->is_effect)
        GF_TRY(gf_effect_take_grid(task, context));
    if (user->start && !context->manager->skips_vertices)
        call_user(user->start, task, 0, NULL, context);
    return GF_OK;
}

static gf_status update_user(gf_task *task, float t, gf_task_context *context)
{
    const gf_action_type_desc *user = task->type->user;
    const gf_grid_view *view = NULL;
    if (user->is_effect)
        GF_TRY(gf_effect_find_grid(task, context, &view));
    if (context->manager->skips_vertices)
        return GF_OK;
    /* The function may run another effect on this node, which replaces the grid that it is writing. */
    gf_node_grid *grid = &context->node->grid;
    grid->lent = grid->buffers;
    call_user(user->update, task, t, view, context);
    if (grid->lent != grid->buffers)
        gf_grid_destroy(grid->lent);
    grid->lent = NULL;
    return GF_OK;
}

static const gf_behaviour user_behaviour = {
    .prepare = prepare_user, .reverse = gf_reverse_by_time, .start = start_user, .update = update_user};

const gf_action_type *gf_manager_type_at(const gf_manager *manager, size_t index)
{
    return index < manager->user_type_count ? manager->user_types[index]
                                            : gf_action_type_at(index - manager->user_type_count);
}

/* A program's own types come first, so that a built-in one of a later release cannot take a name from it. */
const gf_action_type *gf_manager_find_type(const gf_manager *manager, const char *name)
{
    for (size_t i = 0; i < manager->user_type_count; i++)
        if (gf_action_type_is(manager->user_types[i], name))
            return manager->user_types[i];
    return gf_action_type_find(name);
}

gf_status gf_action_type_desc_copy(gf_arena *arena, const gf_action_type_desc *given, gf_action_type_desc *out,
                                   gf_error *error)
{
    *out = given ? *given : gf_action_type_defaults();
    if (!out->name || !out->name[0] || !out->update || (out->param_count && !out->params))
        return gf_fail(error, GF_ERROR_ARGUMENT, "an action type needs a name, an update function, and its params");
    if (out->param_count > GF_MAX_PARAMS || out->params_size > GF_MAX_PARAMS_BYTES)
        return gf_fail(error, GF_ERROR_LIMIT, "an action type may have at most %d params, in %d bytes", GF_MAX_PARAMS,
                       GF_MAX_PARAMS_BYTES);
    gf_param *params = gf_arena_copy(arena, out->params, out->param_count, sizeof(gf_param));
    out->params = params;
    out->name = gf_arena_string(arena, out->name);
    bool copied = params && out->name;
    for (size_t i = 0; copied && i < out->param_count; i++) {
        params[i].name = gf_arena_string(arena, params[i].name ? params[i].name : "");
        copied = params[i].name != NULL;
    }
    return copied ? GF_OK : gf_fail_memory(error);
}

/* Appends the key of one param to `keys`, and tries its default. */
static gf_status add_key(const gf_action_type_desc *user, const gf_param *param, gf_key *keys, size_t count,
                         gf_error *error)
{
    static const struct {
        gf_key_kind kind;
        int count;
        size_t bytes;
    } shapes[] = {[GF_PARAM_FLOAT] = {GF_KEY_FLOAT, 1, sizeof(float)},
                  [GF_PARAM_INT] = {GF_KEY_INT, 1, sizeof(int)},
                  [GF_PARAM_BOOL] = {GF_KEY_BOOL, 1, sizeof(bool)},
                  [GF_PARAM_POINT] = {GF_KEY_FLOAT, 2, sizeof(gf_vec2)}};
    static const char *const reserved[] = {"", "type", "tag", "reverse", "action", "actions", "description"};
    bool taken = gf_key_find(keys, param->name) != NULL;
    for (size_t i = 0; i < GF_COUNT(reserved); i++)
        taken |= gf_same_word(param->name, reserved[i]);
    if (taken)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s cannot have a param named \"%s\": the name is taken", user->name,
                       param->name);
    if ((size_t)param->type >= GF_COUNT(shapes) || param->offset > user->params_size ||
        shapes[param->type].bytes > user->params_size - param->offset)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the param \"%s\" of %s does not fit in its params_size of %zu",
                       param->name, user->name, user->params_size);
    gf_key *key = &keys[count];
    *key = (gf_key){param->name,
                    shapes[param->type].kind,
                    shapes[param->type].count,
                    param->offset,
                    .fallback = {param->fallback[0], param->fallback[1]},
                    .help = ""};
    for (int i = 0; i < key->count && key->kind != GF_KEY_BOOL; i++)
        GF_TRY(gf_key_check_number(key, key->fallback[i], error));
    return GF_OK;
}

gf_status gf_action_type_make(gf_arena *arena, const gf_action_type_desc *desc, gf_action_type **out, gf_error *error)
{
    gf_action_type_desc *user = gf_arena_alloc(arena, 1, sizeof *user);
    gf_action_type *type = gf_arena_alloc(arena, 1, sizeof *type);
    if (!user || !type)
        return gf_fail_memory(error);
    GF_TRY(gf_action_type_desc_copy(arena, desc, user, error));
    if (user->is_effect) {
        if (user->grid_kind != GF_GRID_MESH && user->grid_kind != GF_GRID_TILED)
            return gf_fail(error, GF_ERROR_ARGUMENT, "%d is not a gf_grid_kind", (int)user->grid_kind);
        GF_TRY(gf_grid_check_size(user->columns, user->rows, error));
    }

    size_t count = built_in_key_count(user);
    gf_key *keys = gf_arena_alloc(arena, count + user->param_count + 1, sizeof *keys);
    if (!keys)
        return gf_fail_memory(error);
    memcpy(keys, (gf_key[]){EFFECT_DURATION, GRID(user->columns, user->rows)}, count * sizeof *keys);
    for (size_t i = 0; i < user->param_count; i++)
        GF_TRY(add_key(user, &user->params[i], keys, count++, error));
    *type = (gf_action_type){user->name,  GF_FAMILY_USER, "", keys, &user_behaviour, .grid_kind = user->grid_kind,
                             .user = user};
    *out = type;
    return GF_OK;
}

gf_status gf_manager_add_type(gf_manager *manager, const gf_action_type_desc *desc, gf_error *error)
{
    gf_action_type *type;
    GF_TRY(gf_action_type_make(&manager->user_type_data, desc, &type, error));
    const gf_action_type *namesake = gf_manager_find_type(manager, type->name);
    if (namesake && namesake->user)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the action type \"%s\" has been added already", namesake->name);
    if (!GF_RESERVE(manager->user_types, manager->user_type_capacity, manager->user_type_count + 1))
        return gf_fail_memory(error);
    manager->user_types[manager->user_type_count++] = type;
    return GF_OK;
}
