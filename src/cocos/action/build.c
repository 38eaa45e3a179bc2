/* From a description to the tasks of a run. */
#include "base/limits.h"
#include "cocos/action/behaviours.h"
#include "cocos/action/description.h"
#include "cocos/action/manager.h"

/* The values of gf_common_action_keys. */
typedef struct common_args {
    int tag;
    bool reverse;
} common_args;

const gf_key gf_common_action_keys[] = {
    {"tag", GF_KEY_INT, 1, offsetof(common_args, tag), .fallback = {GF_NO_TAG},
     .help = "a number by which to stop it; -1 is none"},
    {"reverse", GF_KEY_BOOL, 1, offsetof(common_args, reverse), .help = "run what the engine's reverse() returns"},
    {0},
};

/* What some engines pair a list of one with. */
static const gf_action_type nothing = {.name = "nothing", .behaviour = &gf_nothing_behaviour};

/* ---- Reversing ---- */

static gf_status reverse_one(gf_task **slot, gf_task_context *context)
{
    gf_task *task = *slot;
    if (gf_task_has(task, GF_TRAIT_GOAL))
        return gf_fail(context->error, GF_ERROR_ARGUMENT,
                       "%s has no reverse, since it does not know its starting value; use its ...By form, or "
                       "ReverseTime",
                       task->type->name);
    if (task->type->opposite)
        task->type = gf_action_type_find(task->type->opposite);
    if (task->type->behaviour->reverse)
        GF_TRY(task->type->behaviour->reverse(slot, context));
    return *slot == task ? gf_task_recompute(task, context) : GF_OK;
}

/* Turns a task that has never been started into what the engine's reverse() returns. */
static gf_status reverse_tree(gf_task **slot, gf_task_context *context)
{
    /* Lists every place in the tree, parents first, and then goes through them backward. */
    gf_task ***slots = NULL;
    size_t count = 0, capacity = 0;
    gf_status status = GF_RESERVE(slots, capacity, 1) ? GF_OK : gf_fail_memory(context->error);
    if (status == GF_OK)
        slots[count++] = slot;
    for (size_t i = 0; i < count && status == GF_OK; i++) {
        gf_task *task = *slots[i];
        if (!GF_RESERVE(slots, capacity, count + 2))
            status = gf_fail_memory(context->error);
        if (status != GF_OK || task->type->behaviour == &gf_reverse_time_behaviour)
            continue;
        if (task->first)
            slots[count++] = &task->first;
        if (task->second)
            slots[count++] = &task->second;
    }
    while (count > 0 && status == GF_OK) {
        int line = (*slots[--count])->line;
        status = gf_at_line(reverse_one(slots[count], context), line, context->error);
    }
    gf_free(slots);
    (*slot)->tag = GF_NO_TAG;
    return status;
}

/* ---- Keys ---- */

static gf_status find_type(const char *name, const gf_action_type **out, const gf_task_context *context)
{
    *out = gf_manager_find_type(context->manager, name);
    if (*out)
        return GF_OK;
    gf_nearest nearest = {.typed = gf_starts_with_word(name, "CC") ? name + 2 : name};
    for (size_t i = 0; gf_manager_type_at(context->manager, i); i++)
        gf_nearest_offer(&nearest, gf_manager_type_at(context->manager, i)->name);
    return gf_fail(context->error, GF_ERROR_ARGUMENT, "there is no action \"%.100s\"%s", name,
                   gf_nearest_suggest(&nearest, "; `goldframe list` names them all, and --plugin adds your own").text);
}

static gf_status fail_unknown_key(const gf_action_type *type, const char *name, gf_error *error)
{
    gf_nearest nearest = {.typed = name};
    for (const gf_key *key = type->keys; key->name; key++)
        gf_nearest_offer(&nearest, key->name);
    for (const gf_key *key = gf_common_action_keys; key->name; key++)
        gf_nearest_offer(&nearest, key->name);
    return gf_key_fail_unknown(type->name, name, &nearest, error);
}

static gf_status store_setting(gf_task *task, common_args *common, const gf_action *action, size_t index,
                               gf_error *error)
{
    const gf_setting *setting = &action->settings[index];
    const gf_key *own = gf_key_find(task->type->keys, setting->key);
    const gf_key *key = own ? own : gf_key_find(gf_common_action_keys, setting->key);
    if (!key)
        return fail_unknown_key(task->type, setting->key, error);
    for (size_t i = 0; i < index; i++)
        if (gf_same_word(action->settings[i].key, setting->key))
            return gf_fail(error, GF_ERROR_ARGUMENT, "%s has the key \"%s\" twice", task->type->name, key->name);
    return gf_key_store(key, &setting->value, own ? gf_task_fields(task, key) : common, error);
}

static bool is_given(const gf_action *action, const gf_key *key)
{
    if (key->kind == GF_KEY_ACTION || key->kind == GF_KEY_ACTIONS)
        return action->child_count > 0;
    if (key->kind == GF_KEY_POINTS)
        return action->point_count > 0;
    /* Frames that are given in code need no sheet. */
    return gf_action_has(action, key->name) ||
           (action->frame_count > 0 && (key->kind == GF_KEY_NAMES || key->kind == GF_KEY_PATH));
}

static gf_status check_presence(const gf_action_type *type, const gf_action *action, gf_error *error)
{
    size_t most_children = 0;
    for (const gf_key *key = type->keys; key->name; key++) {
        if (key->kind == GF_KEY_ACTION || key->kind == GF_KEY_ACTIONS)
            most_children = key->kind == GF_KEY_ACTION ? 1 : SIZE_MAX;
        if (key->when_absent == GF_DEFAULT_REQUIRED && !is_given(action, key))
            return gf_fail(error, GF_ERROR_ARGUMENT, "%s needs \"%s\": %s", type->name, key->name, key->help);
    }
    if (action->child_count > most_children)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s takes %s action, but was given %zu", type->name,
                       most_children ? "one" : "no", action->child_count);
    if (action->callback && type->behaviour != &gf_call_behaviour)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s takes no callback; CallFunc does", type->name);
    if (action->point_count && type->behaviour != &gf_spline_behaviour)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s takes no points; the splines do", type->name);
    if (action->frame_count && type->behaviour != &gf_animate_behaviour)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s takes no frames; Animate does", type->name);
    return GF_OK;
}

static gf_status store_keys(gf_task *task, common_args *common, const gf_action *action, gf_task_context *context)
{
    gf_vec2 centre = {context->window->size.x / 2, context->window->size.y / 2};
    GF_TRY(gf_task_store_defaults(task, centre, &context->run->arena, context->error));
    for (size_t i = 0; i < action->setting_count; i++)
        GF_TRY(gf_at_line(store_setting(task, common, action, i, context->error), action->settings[i].line,
                          context->error));
    return check_presence(task->type, action, context->error);
}

/* ---- Building ---- */

/* Where a part stands within a top-level action. */
typedef struct nesting {
    int depth;
    double laps; /* of the Repeats around it, multiplied */
} nesting;

/* Counts a part towards the limits, and moves `within` inside it. */
static gf_status count_part(gf_task *task, nesting *within, gf_task_context *context)
{
    if (++within->depth > GF_MAX_NESTING)
        return gf_fail(context->error, GF_ERROR_LIMIT, "actions may be nested at most %d deep", GF_MAX_NESTING);
    if (task->type->behaviour == &gf_repeat_behaviour)
        within->laps *= task->args.count;
    if (within->laps > GF_MAX_REPEATS)
        return gf_fail(context->error, GF_ERROR_LIMIT, "these nested Repeats come to %.0f laps; the most is %d",
                       within->laps, GF_MAX_REPEATS);
    size_t cells = (size_t)task->args.effect.columns * (size_t)task->args.effect.rows;
    context->manager->total_cells += cells;
    task->cells_or_frames = task->type->behaviour == &gf_animate_behaviour ? task->state.animate.count : cells;
    return GF_OK;
}

static gf_status build(const gf_action *action, nesting within, gf_task **out, gf_task_context *context);

/* [a, b, c] is ((a, b), c): the rounding of every split depends on this shape. */
static gf_status fold_list(const gf_action *action, nesting within, gf_task **list, gf_task_context *context)
{
    const gf_task *model = *list;
    gf_task *next;
    GF_TRY(build(action->first_child, within, list, context));
    for (const gf_action *child = action->first_child->next_sibling; child; child = child->next_sibling) {
        GF_TRY(build(child, within, &next, context));
        GF_TRY(gf_task_create_container(model->type, model->line, *list, next, list, context));
    }
    if (action->child_count > 1)
        return model->type->behaviour == &gf_sequence_behaviour ? gf_sequence_index(*list, action->child_count, context)
                                                                : GF_OK;
    /* The pair is made under every engine, so that it checks its one action. */
    GF_TRY(gf_task_create(&nothing, model->line, &next, context));
    GF_TRY(gf_task_create_container(model->type, model->line, *list, next, &next, context));
    if (gf_context_has_rule(context, GF_RULE_LIST_OF_ONE_PAIRED))
        *list = next;
    return GF_OK;
}

static gf_status build_unplaced(const gf_action *action, nesting within, gf_task **out, gf_task_context *context)
{
    if (!action || action->out_of_memory)
        return gf_fail_memory(context->error);
    if (action->added_twice)
        return gf_fail(context->error, GF_ERROR_ARGUMENT, "%.100s was given an action that is in a container already",
                       action->type);
    const gf_action_type *type;
    common_args common = {GF_NO_TAG, false};
    GF_TRY(find_type(action->type, &type, context));
    if (type->is_later)
        GF_TRY(gf_rule_require(context->window->rules, GF_RULE_LATER_ACTIONS, type->name, context->error));
    GF_TRY(gf_task_create(type, action->line, out, context));
    GF_TRY(store_keys(*out, &common, action, context));
    if (type->behaviour->prepare)
        GF_TRY(type->behaviour->prepare(*out, action, context));
    GF_TRY(count_part(*out, &within, context));

    if (type->behaviour == &gf_sequence_behaviour || type->behaviour == &gf_spawn_behaviour) {
        GF_TRY(fold_list(action, within, out, context));
    } else {
        if (action->first_child)
            GF_TRY(build(action->first_child, within, &(*out)->first, context));
        GF_TRY(gf_task_recompute(*out, context));
    }
    if (common.reverse)
        GF_TRY(reverse_tree(out, context));
    if (gf_action_has(action, "tag"))
        (*out)->tag = common.tag;
    return GF_OK;
}

static gf_status build(const gf_action *action, nesting within, gf_task **out, gf_task_context *context)
{
    gf_tree_node *node = context->node; /* a TargetedAction changes it, for its child */
    gf_status status = build_unplaced(action, within, out, context);
    context->node = node;
    return gf_at_line(status, action ? action->line : 0, context->error);
}

gf_status gf_build(const gf_action *action, gf_task **out, gf_task_context *context)
{
    return build(action, (nesting){.laps = 1}, out, context);
}
