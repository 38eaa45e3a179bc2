/* The action manager: which actions run on which nodes, and the order in which a tick steps them. */
#ifndef GF_ACTION_MANAGER_H
#define GF_ACTION_MANAGER_H

#include "action/demand.h"
#include "base/memory.h"
#include "base/slots.h"

/* One top-level action. */
struct gf_run {
    gf_action_id id;
    gf_tree_node *node;
    gf_arena arena; /* its tasks */
    gf_task *root, *owners;
    gf_demand demand;
    gf_run *previous, *next;
    bool busy;    /* in a call: if that removes it, it stays in its list until the call returns */
    bool removed; /* it gets no further step, and no stop */
};

/* A node that has actions. The entry goes, with its pause, as soon as it has none. */
typedef struct gf_entry {
    gf_tree_node *node;
    gf_run *first, *last;
    size_t count; /* of those not removed */
    bool paused;
    struct gf_entry *previous, *next;
} gf_entry;

/* Set the first four fields, and zero the rest. */
struct gf_manager {
    gf_stage *stage; /* only passed on to users' functions */
    const gf_window *window;
    gf_isa isa;
    gf_random random;
    bool used_random;
    bool skips_vertices; /* only the clock matters: grids and models get no buffers */
    gf_demand demand;    /* of every action that was ever run or rehearsed */

    gf_entry *first, *last;
    gf_entry *stepping; /* is not dropped until its turn ends */
    gf_slots ids;
    uint64_t tick, players; /* serial numbers */
    size_t runs_this_tick;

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

/* Fails as gf_manager_run would for a wrong description, but starts nothing. The node learns if it is a NodeGrid. */
gf_status gf_manager_rehearse(gf_manager *manager, gf_tree_node *node, const gf_action *action, gf_error *error);

gf_status gf_manager_tick(gf_manager *manager, float dt, gf_error *error);

gf_run *gf_manager_get(const gf_manager *manager, gf_action_id id);
gf_run *gf_manager_find(const gf_tree_node *node, int tag);
void gf_manager_remove(gf_manager *manager, gf_run *run);
void gf_manager_remove_all(gf_manager *manager, gf_tree_node *node);

/* The actions that are not paused, by whether they will end. */
typedef struct gf_outlook {
    size_t finite, endless;
    double longest; /* the seconds that the slowest finite one still needs, roughly */
    int line_of_longest;
} gf_outlook;

gf_outlook gf_manager_outlook(const gf_manager *manager);

static inline gf_turn gf_manager_turn(gf_manager *manager, gf_run *run, gf_error *error)
{
    return (gf_turn){.manager = manager, .run = run, .node = run->node, .window = manager->window, .error = error};
}

#endif
