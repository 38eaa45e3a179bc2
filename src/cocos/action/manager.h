/* The action manager: which actions run on which nodes, and the order in which a tick steps them. */
#ifndef GF_COCOS_ACTION_MANAGER_H
#define GF_COCOS_ACTION_MANAGER_H

#include "base/memory.h"
#include "cocos/action/task.h"
#include "cocos/node/tree.h"

/* One top-level action. */
struct gf_run {
    gf_action_id id;
    gf_tree_node *node;
    gf_arena arena; /* its tasks */
    gf_task *root, *owners;
    gf_run *previous, *next;
    gf_run *older, *newer; /* in its bucket, if it has a tag */
    bool busy;             /* in a call: if that removes it, it stays in its list until the call returns */
    bool removed;          /* it gets no further step, and no stop */
    bool may_end_others;   /* it holds a RemoveSelf, or a clip that may fade another out */
    bool removes_nodes;    /* a RemoveSelf of it has fired, and so it finishes its step even if its node is gone */
};

/* A node that has actions. The entry goes, with its pause, as soon as it has none. */
typedef struct gf_entry {
    gf_tree_node *node;
    gf_run *first, *last;
    size_t count; /* of those not removed */
    bool paused;
    struct gf_entry *previous, *next;
} gf_entry;

/* The tagged runs whose node and tag have one hash. */
typedef struct gf_tag_bucket {
    gf_run *oldest, *newest;
} gf_tag_bucket;

/* Set the first five fields, and zero the rest. */
struct gf_manager {
    gf_stage *stage; /* only passed on to users' functions */
    gf_tree *tree;
    const gf_window *window;
    gf_isa isa;
    gf_random random;
    bool used_random, may_remove_nodes;
    bool is_dry_run;      /* the action being built is only checked now, and run later */
    bool skips_vertices;  /* only the clock matters: grids and models get no buffers */
    uint64_t total_cells; /* of every action that was ever built, for a scene's limits */

    void (*observer)(gf_call call, void *user); /* is told of each call before it is made; may be NULL */
    void *observer_user;

    gf_entry *first, *last;
    gf_entry *stepping; /* is not dropped until it has been stepped */
    gf_slots ids;
    gf_tag_bucket *buckets;
    size_t bucket_count, tagged_count;
    uint64_t tick, players; /* serial numbers */
    size_t runs_this_tick, starts_this_tick;

    gf_call *waiting;
    size_t waiting_count, waiting_capacity;

    const char **labels; /* of this tick's CallFuncs */
    size_t label_count, label_capacity, label_bytes;
    gf_arena label_texts;

    const gf_action_type **user_types;
    size_t user_type_count, user_type_capacity;
    gf_arena user_type_data;
};

void gf_manager_free(gf_manager *manager);

gf_status gf_manager_run(gf_manager *manager, gf_tree_node *node, const gf_action *action, gf_action_id *out,
                         gf_error *error);

/* Fails as gf_manager_run would for a wrong description, but starts nothing. The node learns if it is a NodeGrid, and
 * the action's targets will be found by name even once they have been removed. */
gf_status gf_manager_dry_run(gf_manager *manager, gf_tree_node *node, const gf_action *action, gf_error *error);

gf_status gf_manager_tick(gf_manager *manager, float dt, gf_error *error);

gf_run *gf_manager_get(const gf_manager *manager, gf_action_id id);
gf_run *gf_manager_find(const gf_manager *manager, const gf_tree_node *node, int tag);
void gf_manager_remove(gf_manager *manager, gf_run *run);
void gf_manager_remove_all(gf_manager *manager, gf_tree_node *node);

/* Takes a subtree out of the tree, with all its actions. Nothing for the root, or for a node that is out already. */
void gf_manager_remove_node(gf_manager *manager, gf_tree_node *node);

/* The actions that are not paused, by whether they will end. */
typedef struct gf_remaining_actions {
    size_t finite, endless;
    double longest; /* the seconds that the slowest finite one still needs, roughly */
    int line_of_longest;
} gf_remaining_actions;

gf_remaining_actions gf_manager_remaining(const gf_manager *manager);

static inline gf_task_context gf_manager_context(gf_manager *manager, gf_run *run, gf_error *error)
{
    return (gf_task_context){
        .manager = manager, .run = run, .node = run->node, .window = manager->window, .error = error};
}

/* ---- user_types.c: the types that a stage knows, which are the built-in ones and those that a program adds ---- */

/* Checks a descriptor, and makes its type in the arena. */
gf_status gf_action_type_make(gf_arena *arena, const gf_action_type_desc *desc, gf_action_type **out, gf_error *error);

gf_status gf_manager_add_type(gf_manager *manager, const gf_action_type_desc *desc, gf_error *error);

/* As gf_action_type_at and gf_action_type_find, with the added types too. */
const gf_action_type *gf_manager_type_at(const gf_manager *manager, size_t index);
const gf_action_type *gf_manager_find_type(const gf_manager *manager, const char *name);

/* The struct that a key's offset counts from: the task's args, or a user's params. */
void *gf_task_fields(gf_task *task, const gf_key *key);

/* Gives a new task the defaults of all its keys. A user's params are made in the arena. */
gf_status gf_task_store_defaults(gf_task *task, gf_vec2 centre, gf_arena *arena, gf_error *error);

/* Copies a descriptor, with its names and params, so that the caller's need not last. */
gf_status gf_action_type_desc_copy(gf_arena *arena, const gf_action_type_desc *given, gf_action_type_desc *out,
                                   gf_error *error);

#endif
