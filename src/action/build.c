#include "action/build.h"

#include "action/behaviours.h"
#include "action/description.h"
#include "action/manager.h"
#include "action/user_types.h"

#include <math.h>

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

static gf_status new_task(const gf_action_type *type, int line, gf_task **out, gf_turn *turn)
{
    gf_task *task = gf_arena_alloc(&turn->run->arena, 1, sizeof *task);
    if (!task)
        return gf_fail_memory(turn->error);
    task->type = type;
    task->line = line;
    task->tag = GF_NO_TAG;
    if (type->behaviour->release) {
        task->next_owner = turn->run->owners;
        turn->run->owners = task;
    }
    *out = task;
    return GF_OK;
}

static gf_status settle(gf_task *task, gf_turn *turn)
{
    const gf_behaviour *behaviour = task->type->behaviour;
    if (behaviour->settle)
        GF_TRY(behaviour->settle(task, turn));
    else if (behaviour->timing == GF_TIMED)
        gf_task_set_duration(task, task->args.duration, turn);
    if (!isfinite(task->duration))
        return gf_fail(turn->error, GF_ERROR_LIMIT, "%s lasts longer than a float can hold", task->type->name);
    return GF_OK;
}

static gf_status make_container(const gf_action_type *type, int line, gf_task *first, gf_task *second, gf_task **out,
                                gf_turn *turn)
{
    GF_TRY(new_task(type, line, out, turn));
    (*out)->first = first;
    (*out)->second = second;
    return settle(*out, turn);
}

gf_status gf_build_container(const char *type, gf_task *first, gf_task *second, gf_task **out, gf_turn *turn)
{
    return make_container(gf_action_type_find(type), first->line, first, second, out, turn);
}

gf_status gf_build_delay(float duration, gf_task **out, gf_turn *turn)
{
    GF_TRY(new_task(gf_action_type_find("DelayTime"), 0, out, turn));
    (*out)->args.duration = duration;
    return settle(*out, turn);
}

/* ---- Reversing ---- */

static gf_status reverse_one(gf_task **slot, gf_turn *turn)
{
    gf_task *task = *slot;
    if (gf_task_has(task, GF_TRAIT_GOAL))
        return gf_fail(turn->error, GF_ERROR_ARGUMENT,
                       "%s has no reverse, since it does not know where it set out from; use its ...By form, or "
                       "ReverseTime",
                       task->type->name);
    if (task->type->opposite)
        task->type = gf_action_type_find(task->type->opposite);
    if (task->type->behaviour->reverse)
        GF_TRY(task->type->behaviour->reverse(slot, turn));
    return *slot == task ? settle(task, turn) : GF_OK;
}

gf_status gf_build_reverse(gf_task **slot, gf_turn *turn)
{
    /* Lists every place in the tree, parents first, and then goes through them backward. */
    gf_task ***slots = NULL;
    size_t count = 0, capacity = 0;
    gf_status status = GF_RESERVE(slots, capacity, 1) ? GF_OK : gf_fail_memory(turn->error);
    if (status == GF_OK)
        slots[count++] = slot;
    for (size_t i = 0; i < count && status == GF_OK; i++) {
        gf_task *task = *slots[i];
        if (!GF_RESERVE(slots, capacity, count + 2))
            status = gf_fail_memory(turn->error);
        if (status != GF_OK || task->type->behaviour == &gf_reverse_time_behaviour)
            continue;
        if (task->first)
            slots[count++] = &task->first;
        if (task->second)
            slots[count++] = &task->second;
    }
    while (count > 0 && status == GF_OK) {
        int line = (*slots[--count])->line;
        status = gf_at_line(reverse_one(slots[count], turn), line, turn->error);
    }
    gf_free(slots);
    (*slot)->tag = GF_NO_TAG;
    return status;
}

/* ---- Keys ---- */

static gf_status find_type(const char *name, const gf_action_type **out, const gf_turn *turn)
{
    *out = gf_manager_find_type(turn->manager, name);
    if (*out)
        return GF_OK;
    gf_nearest nearest = {.typed = gf_starts_with_word(name, "CC") ? name + 2 : name};
    for (size_t i = 0; gf_manager_type_at(turn->manager, i); i++)
        gf_nearest_offer(&nearest, gf_manager_type_at(turn->manager, i)->name);
    if (gf_nearest_is_close(&nearest))
        return gf_fail(turn->error, GF_ERROR_ARGUMENT, "there is no action \"%.100s\"; did you mean \"%s\"?", name,
                       nearest.word);
    return gf_fail(turn->error, GF_ERROR_ARGUMENT, "there is no action \"%.100s\"; `goldframe list` names them all",
                   name);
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

static gf_status check_presence(const gf_action_type *type, const gf_action *action, gf_error *error)
{
    size_t most_children = 0;
    for (const gf_key *key = type->keys; key->name; key++) {
        bool holds_actions = key->kind == GF_KEY_ACTION || key->kind == GF_KEY_ACTIONS;
        if (holds_actions)
            most_children = key->kind == GF_KEY_ACTION ? 1 : SIZE_MAX;
        if (key->when_absent == GF_DEFAULT_REQUIRED &&
            (holds_actions ? action->child_count == 0 : !gf_action_has(action, key->name)))
            return gf_fail(error, GF_ERROR_ARGUMENT, "%s needs \"%s\": %s", type->name, key->name, key->help);
    }
    if (action->child_count > most_children)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s takes %s action, but was given %zu", type->name,
                       most_children ? "one" : "no", action->child_count);
    if (action->callback && type->behaviour != &gf_call_behaviour)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s takes no callback; CallFunc does", type->name);
    return GF_OK;
}

static gf_status store_keys(gf_task *task, common_args *common, const gf_action *action, gf_turn *turn)
{
    gf_vec2 centre = {turn->window->size.x / 2, turn->window->size.y / 2};
    GF_TRY(gf_task_store_defaults(task, centre, &turn->run->arena, turn->error));
    for (size_t i = 0; i < action->setting_count; i++)
        GF_TRY(gf_at_line(store_setting(task, common, action, i, turn->error), action->settings[i].line, turn->error));
    return check_presence(task->type, action, turn->error);
}

/* ---- Building ---- */

static gf_status build(const gf_action *action, gf_descent within, gf_task **out, gf_turn *turn);

/* [a, b, c] is ((a, b), c): the rounding of every split depends on this shape. */
static gf_status fold_list(const gf_action *action, gf_descent within, gf_task **list, gf_turn *turn)
{
    const gf_task *model = *list;
    gf_task *next;
    GF_TRY(build(action->first_child, within, list, turn));
    for (const gf_action *child = action->first_child->next_sibling; child; child = child->next_sibling) {
        GF_TRY(build(child, within, &next, turn));
        GF_TRY(make_container(model->type, model->line, *list, next, list, turn));
    }
    if (action->child_count > 1)
        return GF_OK;
    /* The pair is made under every engine, so that it checks its one action. */
    GF_TRY(new_task(&nothing, model->line, &next, turn));
    GF_TRY(make_container(model->type, model->line, *list, next, &next, turn));
    if (gf_turn_holds(turn, GF_RULE_LIST_OF_ONE_PAIRED))
        *list = next;
    return GF_OK;
}

static gf_status build_unplaced(const gf_action *action, gf_descent within, gf_task **out, gf_turn *turn)
{
    if (!action || action->out_of_memory)
        return gf_fail_memory(turn->error);
    if (action->added_twice)
        return gf_fail(turn->error, GF_ERROR_ARGUMENT, "%.100s was given an action that is in a container already",
                       action->type);
    const gf_action_type *type;
    common_args common = {GF_NO_TAG, false};
    GF_TRY(find_type(action->type, &type, turn));
    GF_TRY(new_task(type, action->line, out, turn));
    GF_TRY(store_keys(*out, &common, action, turn));
    if (type->behaviour->prepare)
        GF_TRY(type->behaviour->prepare(*out, action, turn));
    GF_TRY(gf_demand_add_part(&turn->run->demand, *out, &within, turn->error));

    if (type->behaviour == &gf_sequence_behaviour || type->behaviour == &gf_spawn_behaviour) {
        GF_TRY(fold_list(action, within, out, turn));
    } else {
        if (action->first_child)
            GF_TRY(build(action->first_child, within, &(*out)->first, turn));
        GF_TRY(settle(*out, turn));
    }
    if (common.reverse)
        GF_TRY(gf_build_reverse(out, turn));
    if (gf_action_has(action, "tag"))
        (*out)->tag = common.tag;
    return GF_OK;
}

static gf_status build(const gf_action *action, gf_descent within, gf_task **out, gf_turn *turn)
{
    return gf_at_line(build_unplaced(action, within, out, turn), action ? action->line : 0, turn->error);
}

gf_status gf_build(const gf_action *action, gf_task **out, gf_turn *turn)
{
    return build(action, (gf_descent){.laps = 1}, out, turn);
}
