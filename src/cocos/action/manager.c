#include "cocos/action/manager.h"

#include "base/limits.h"
#include "cocos/action/behaviours.h"

static void free_run(gf_run *run)
{
    for (gf_task *task = run->owners; task; task = task->next_owner)
        task->type->behaviour->release(task);
    gf_arena_free(&run->arena);
    gf_free(run);
}

static gf_tag_bucket *bucket_of(const gf_manager *manager, const gf_tree_node *node, int tag)
{
    uint64_t key = (uint64_t)node->id.index << 32 | (uint32_t)tag, hash = key * 0x9e3779b97f4a7c15u >> 32;
    return &manager->buckets[hash * manager->bucket_count >> 32];
}

static void add_tag(gf_manager *manager, gf_run *run)
{
    if (run->root->tag == GF_NO_TAG)
        return;
    gf_tag_bucket *bucket = bucket_of(manager, run->node, run->root->tag);
    run->older = bucket->newest;
    run->newer = NULL;
    *(bucket->newest ? &bucket->newest->newer : &bucket->oldest) = run;
    bucket->newest = run;
    manager->tagged_count++;
}

static void remove_tag(gf_manager *manager, const gf_run *run)
{
    if (run->root->tag == GF_NO_TAG)
        return;
    gf_tag_bucket *bucket = bucket_of(manager, run->node, run->root->tag);
    *(run->older ? &run->older->newer : &bucket->oldest) = run->newer;
    *(run->newer ? &run->newer->older : &bucket->newest) = run->older;
    manager->tagged_count--;
}

/* Keeps at least as many buckets as tags, with one more of those. */
static bool reserve_tag(gf_manager *manager)
{
    if (manager->tagged_count < manager->bucket_count)
        return true;
    size_t count = 2 * manager->bucket_count + 16;
    gf_tag_bucket *buckets = gf_alloc(count, sizeof *buckets);
    if (!buckets)
        return false;
    gf_free(manager->buckets);
    manager->buckets = buckets;
    manager->bucket_count = count;
    manager->tagged_count = 0;
    for (const gf_entry *entry = manager->first; entry; entry = entry->next)
        for (gf_run *run = entry->first; run; run = run->next)
            add_tag(manager, run);
    return true;
}

static void drop_if_empty(gf_manager *manager, gf_entry *entry)
{
    if (entry->first || entry == manager->stepping)
        return;
    *(entry->previous ? &entry->previous->next : &manager->first) = entry->next;
    *(entry->next ? &entry->next->previous : &manager->last) = entry->previous;
    entry->node->entry = NULL;
    gf_free(entry);
}

static void discard(gf_manager *manager, gf_run *run)
{
    gf_entry *entry = run->node->entry;
    *(run->previous ? &run->previous->next : &entry->first) = run->next;
    *(run->next ? &run->next->previous : &entry->last) = run->previous;
    remove_tag(manager, run);
    free_run(run);
    drop_if_empty(manager, entry);
}

void gf_manager_remove(gf_manager *manager, gf_run *run)
{
    gf_run_mark_removed(manager, run);
    if (!run->busy)
        discard(manager, run);
}

void gf_manager_remove_all(gf_manager *manager, gf_tree_node *node)
{
    for (gf_run *run = node->entry ? node->entry->first : NULL, *next; run; run = next) {
        next = run->next;
        gf_manager_remove(manager, run);
    }
}

static void stop_subtree(gf_manager *manager, gf_tree_node *node)
{
    gf_manager_remove_all(manager, node);
    for (size_t i = 0; i < node->child_count; i++)
        stop_subtree(manager, node->children[i]);
}

void gf_manager_remove_node(gf_manager *manager, gf_tree_node *node)
{
    if (node->destroyed || !node->parent)
        return;
    stop_subtree(manager, node);
    gf_tree_remove(manager->tree, node);
}

void gf_manager_free(gf_manager *manager)
{
    for (gf_entry *entry = manager->first, *next; entry; entry = next) {
        next = entry->next;
        gf_manager_remove_all(manager, entry->node);
    }
    gf_slots_free(&manager->ids);
    gf_free(manager->buckets);
    gf_free(manager->waiting);
    gf_free(manager->labels);
    gf_arena_free(&manager->label_texts);
    gf_free(manager->user_types);
    gf_arena_free(&manager->user_type_data);
}

static gf_status make_run(gf_manager *manager, gf_tree_node *node, const gf_action *action, gf_run **out,
                          gf_error *error)
{
    gf_run *run = gf_alloc(1, sizeof *run);
    if (!run)
        return gf_fail_memory(error);
    run->node = node;
    gf_task_context context = gf_manager_context(manager, run, error);
    gf_status status = gf_build(action, &run->root, &context);
    if (status != GF_OK) {
        free_run(run);
        return status;
    }
    *out = run;
    return GF_OK;
}

gf_status gf_manager_dry_run(gf_manager *manager, gf_tree_node *node, const gf_action *action, gf_error *error)
{
    gf_run *run;
    manager->is_dry_run = true;
    gf_status status = make_run(manager, node, action, &run, error);
    manager->is_dry_run = false;
    if (status == GF_OK)
        free_run(run);
    return status;
}

static bool add_run(gf_manager *manager, gf_run *run)
{
    if (run->root->tag != GF_NO_TAG && !reserve_tag(manager))
        return false;
    gf_entry *entry = run->node->entry;
    if (!entry) {
        entry = gf_alloc(1, sizeof *entry);
        if (!entry)
            return false;
        *entry = (gf_entry){.node = run->node, .previous = manager->last};
        *(manager->last ? &manager->last->next : &manager->first) = entry;
        manager->last = run->node->entry = entry;
    }
    if (!gf_slots_add(&manager->ids, run, &run->id.index, &run->id.generation)) {
        drop_if_empty(manager, entry);
        return false;
    }
    run->previous = entry->last;
    *(entry->last ? &entry->last->next : &entry->first) = run;
    entry->last = run;
    entry->count++;
    add_tag(manager, run);
    return true;
}

/* Starts or steps a run, and removes it if that fails or ends it. Gives the run that then follows it in its list. */
static gf_status drive(gf_manager *manager, gf_run *run, gf_verb verb, float dt, gf_run **next, gf_error *error)
{
    run->busy = true;
    gf_status status = gf_perform(manager, run, verb, dt, error);
    bool ended = verb == GF_STEP && status == GF_OK && !run->removed && gf_task_is_done(run->root);
    if (ended)
        status = gf_perform(manager, run, GF_STOP, 0, error);
    if (ended || status != GF_OK)
        gf_manager_remove(manager, run);
    run->busy = false;
    *next = run->next;
    if (run->removed)
        discard(manager, run);
    return status;
}

gf_status gf_manager_run(gf_manager *manager, gf_tree_node *node, const gf_action *action, gf_action_id *out,
                         gf_error *error)
{
    /* A callback that runs itself again would otherwise keep one tick going for ever. */
    if (manager->stepping && ++manager->runs_this_tick > GF_MAX_CHAINED_RUNS)
        return gf_fail(error, GF_ERROR_LIMIT, "callbacks may run at most %d actions in one tick", GF_MAX_CHAINED_RUNS);
    gf_run *run, *next;
    GF_TRY(make_run(manager, node, action, &run, error));
    if (!add_run(manager, run)) {
        free_run(run);
        return gf_fail_memory(error);
    }
    gf_action_id id = run->id;
    GF_TRY(drive(manager, run, GF_START, 0, &next, error));
    *out = id;
    return GF_OK;
}

static gf_status step_entry(gf_manager *manager, const gf_entry *entry, float dt, gf_error *error)
{
    for (gf_run *run = entry->paused ? NULL : entry->first; run;)
        GF_TRY(drive(manager, run, GF_STEP, dt, &run, error));
    return GF_OK;
}

gf_status gf_manager_tick(gf_manager *manager, float dt, gf_error *error)
{
    manager->tick++;
    manager->label_count = manager->label_bytes = manager->runs_this_tick = manager->starts_this_tick = 0;
    gf_arena_reset(&manager->label_texts);
    gf_status status = GF_OK;
    for (gf_entry *entry = manager->first, *next; entry && status == GF_OK; entry = next) {
        manager->stepping = entry;
        status = step_entry(manager, entry, dt, error);
        manager->stepping = NULL;
        next = entry->next;
        drop_if_empty(manager, entry);
    }
    return status;
}

gf_run *gf_manager_get(const gf_manager *manager, gf_action_id id)
{
    return gf_slots_get(&manager->ids, id.index, id.generation);
}

gf_run *gf_manager_find(const gf_manager *manager, const gf_tree_node *node, int tag)
{
    gf_run *run = manager->buckets ? bucket_of(manager, node, tag)->oldest : NULL;
    while (run && (run->removed || run->node != node || run->root->tag != tag))
        run = run->newer;
    return run;
}

gf_remaining_actions gf_manager_remaining(const gf_manager *manager)
{
    gf_remaining_actions remaining = {0};
    for (const gf_entry *entry = manager->first; entry; entry = entry->next) {
        for (const gf_run *run = entry->paused ? NULL : entry->first; run; run = run->next) {
            bool has_speed = run->root->type->behaviour == &gf_speed_behaviour;
            const gf_task *timed = has_speed ? run->root->first : run->root;
            double speed = has_speed ? run->root->args.speed : 1;
            if (speed <= 0 || (gf_task_timing(timed) == GF_DRIVER && !gf_task_is_done(timed))) {
                remaining.endless++;
                continue;
            }
            remaining.finite++;
            double left = ((double)timed->duration - timed->elapsed) / speed;
            if (left > remaining.longest) {
                remaining.longest = left;
                remaining.line_of_longest = run->root->line;
            }
        }
    }
    return remaining;
}
