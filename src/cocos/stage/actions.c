/* The public calls on running actions. */
#include "base/float_mode.h"
#include "base/limits.h"
#include "cocos/stage/stage.h"

gf_status gf_node_run(gf_stage *stage, gf_node node, const gf_action *action, gf_action_id *out, gf_error *error)
{
    gf_action_id unwanted;
    out = out ? out : &unwanted;
    *out = (gf_action_id){0};
    gf_tree_node *found;
    GF_TRY(gf_stage_node(stage, node, &found, error));
    if (stage->calls_in_progress >= GF_MAX_NESTING)
        return gf_fail(error, GF_ERROR_LIMIT, "start functions may run one another at most %d deep", GF_MAX_NESTING);
    gf_float_mode callers = gf_float_mode_enter();
    stage->calls_in_progress++;
    gf_status status = gf_manager_run(&stage->manager, found, action, out, error);
    stage->calls_in_progress--;
    gf_stage_free_destroyed(stage);
    gf_float_mode_leave(callers);
    return status;
}

gf_action_id gf_node_find_action(const gf_stage *stage, gf_node node, int tag)
{
    const gf_tree_node *found = gf_tree_get(&stage->tree, node);
    const gf_run *run = found ? gf_manager_find(&stage->manager, found, tag) : NULL;
    return run ? run->id : (gf_action_id){0};
}

bool gf_stage_action_is_running(const gf_stage *stage, gf_action_id action)
{
    return gf_manager_get(&stage->manager, action) != NULL;
}

void gf_stage_stop_action(gf_stage *stage, gf_action_id action)
{
    gf_run *run = gf_manager_get(&stage->manager, action);
    if (run)
        gf_manager_remove(&stage->manager, run);
}

void gf_node_stop_all(gf_stage *stage, gf_node node)
{
    gf_tree_node *found = gf_tree_get(&stage->tree, node);
    if (found)
        gf_manager_remove_all(&stage->manager, found);
}

static void set_paused(const gf_stage *stage, gf_node node, bool paused)
{
    const gf_tree_node *found = gf_tree_get(&stage->tree, node);
    if (found && found->entry)
        found->entry->paused = paused;
}

void gf_node_pause(gf_stage *stage, gf_node node)
{
    set_paused(stage, node, true);
}

void gf_node_resume(gf_stage *stage, gf_node node)
{
    set_paused(stage, node, false);
}

gf_status gf_stage_add_action_type(gf_stage *stage, const gf_action_type_desc *desc, gf_error *error)
{
    return gf_manager_add_type(&stage->manager, desc, error);
}
