/* Creating, ticking and drawing a stage. */
#include "cocos/stage/stage.h"

#include "base/cpu.h"
#include "base/float_mode.h"

#include <math.h>

static gf_status set_up(gf_stage *stage, const gf_stage_desc *given, gf_rules toggled, gf_error *error)
{
    gf_stage_desc *desc = &stage->desc;
    *desc = given ? *given : gf_stage_defaults();
    GF_TRY(gf_engine_resolve(desc->engine, &desc->engine, error));
    GF_TRY(gf_isa_resolve(desc->isa, &desc->isa, error));
    GF_TRY(gf_window_make(desc, gf_engine_rules(desc->engine) ^ toggled, &stage->window, error));
    stage->manager = (gf_manager){.stage = stage, .tree = &stage->tree, .window = &stage->window, .isa = desc->isa};
    gf_random_seed(&stage->manager.random, desc->seed);
    stage->before = stage->after = (gf_carried_state){.blend = {GF_BLEND_ONE, GF_BLEND_ONE_MINUS_SRC_ALPHA}};

    gf_node_desc plain = gf_node_defaults(GF_NODE_PLAIN);
    gf_tree_node *root;
    GF_TRY(gf_tree_node_make(&plain, &stage->window, &root, error));
    return gf_tree_add(&stage->tree, NULL, root, error);
}

gf_status gf_stage_create_toggled(const gf_stage_desc *desc, gf_rules toggled, gf_stage **out, gf_error *error)
{
    *out = gf_alloc(1, sizeof **out);
    if (!*out)
        return gf_fail_memory(error);
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = set_up(*out, desc, toggled, error);
    gf_float_mode_leave(callers);
    if (status != GF_OK) {
        gf_stage_destroy(*out);
        *out = NULL;
    }
    return status;
}

gf_status gf_stage_create(const gf_stage_desc *desc, gf_stage **out, gf_error *error)
{
    return gf_stage_create_toggled(desc, 0, out, error);
}

static void free_contents(gf_stage *stage)
{
    gf_manager_free(&stage->manager);
    gf_tree_free(&stage->tree);
}

void gf_stage_destroy(gf_stage *stage)
{
    if (stage)
        free_contents(stage);
    gf_free(stage);
}

gf_status gf_stage_reset(gf_stage *stage, gf_error *error)
{
    gf_stage *fresh;
    GF_TRY(gf_stage_create_toggled(&stage->desc, stage->window.rules ^ gf_engine_rules(stage->desc.engine), &fresh,
                                   error));
    free_contents(stage);
    *stage = *fresh;
    stage->manager.stage = stage;
    stage->manager.tree = &stage->tree;
    stage->manager.window = &stage->window;
    gf_free(fresh);
    return GF_OK;
}

gf_status gf_stage_get_desc(const gf_stage *stage, gf_stage_desc *desc, gf_error *error)
{
    (void)error;
    *desc = stage->desc;
    return GF_OK;
}

void gf_stage_free_destroyed(gf_stage *stage)
{
    if (stage->calls_in_progress == 0)
        gf_tree_free_destroyed(&stage->tree);
}

static gf_status update_subtree(gf_tree_node *node, bool visited, gf_error *error)
{
    visited = visited && node->properties.visible;
    if (visited) {
        node->camera.fresh = node->camera.pending;
        node->camera.pending = false;
    }
    if (node->pose)
        GF_TRY(gf_tree_node_pose(node, error));
    for (size_t i = 0; i < node->child_count; i++)
        GF_TRY(update_subtree(node->children[i], visited, error));
    return GF_OK;
}

/* In the engine, drawing a frame changes what the next one looks like. Here the tick does all of that, so that a frame
 * is the same whether or not those before it were drawn. */
static gf_status finish_frame(gf_stage *stage, gf_error *error)
{
    GF_TRY(update_subtree(stage->tree.root, true, error));
    stage->before = stage->after;
    return gf_stage_walk(stage, NULL, &stage->after, error);
}

gf_status gf_stage_tick(gf_stage *stage, float dt, gf_error *error)
{
    if (stage->calls_in_progress > 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a callback may not tick its own stage");
    if (!isfinite(dt) || dt < 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "dt is %g; it must be finite, and not negative", (double)dt);
    gf_float_mode callers = gf_float_mode_enter();
    stage->calls_in_progress++;
    gf_status status = gf_manager_tick(&stage->manager, dt, error);
    stage->calls_in_progress--;
    gf_stage_free_destroyed(stage);
    if (status == GF_OK && !stage->manager.skips_vertices)
        status = finish_frame(stage, error);
    gf_float_mode_leave(callers);
    return status;
}

gf_status gf_stage_draw(const gf_stage *stage, gf_draw_list *list, gf_error *error)
{
    GF_TRY(gf_draw_list_begin(list, stage->desc.frame_width, stage->desc.frame_height, error));
    gf_carried_state left;
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = gf_stage_walk(stage, list, &left, error);
    gf_float_mode_leave(callers);
    return status;
}

const char *const *gf_stage_calls(const gf_stage *stage, size_t *count)
{
    *count = stage->manager.label_count;
    return stage->manager.labels;
}

uint32_t gf_stage_random(gf_stage *stage)
{
    stage->manager.used_random = true;
    return gf_random_next(&stage->manager.random);
}
