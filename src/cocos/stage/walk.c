/* The order in which the engine visits nodes. A node that has a grid is drawn into an off-screen texture (the grab),
 * and the grid is then drawn with that texture (the blit). */
#include "base/matrix.h"
#include "cocos/node/transform.h"
#include "cocos/stage/draw.h"
#include "render/image/image.h"

/* Where models are drawn first, a group is gone through twice. */
typedef enum sweep { EVERYTHING, MODELS_ONLY, ALL_BUT_MODELS } sweep;

static gf_status visit(gf_render_state *state, const gf_tree_node *node, const gf_mat4 *parent, sweep which);

static gf_status begin_pass(gf_render_state *state, gf_target target, gf_viewport viewport, const gf_color *clear_color)
{
    state->target = target;
    if (!state->list)
        return GF_OK;
    gf_pass_desc pass = gf_pass_defaults();
    pass.target = target;
    pass.viewport = viewport;
    pass.has_depth = target == GF_TARGET_FRAME ||
                     (state->stage->tree.model_count > 0 && !gf_has_rule(state->rules, GF_RULE_MODELS_FIRST));
    pass.clear = clear_color != NULL;
    if (clear_color)
        pass.clear_color = *clear_color;
    return gf_draw_list_add_pass(state->list, &pass, state->error);
}

static gf_status visit_contents(gf_render_state *state, const gf_tree_node *node, const gf_mat4 *modelview, sweep which)
{
    size_t i = 0;
    for (; i < node->child_count && node->children[i]->properties.z < 0; i++)
        GF_TRY(visit(state, node->children[i], modelview, which));
    if (which == EVERYTHING || (which == MODELS_ONLY) == (node->desc.type == GF_NODE_MODEL))
        GF_TRY(gf_draw_node(state, node, modelview));
    for (; i < node->child_count; i++)
        GF_TRY(visit(state, node->children[i], modelview, which));
    return GF_OK;
}

static gf_status grab_and_blit(gf_render_state *state, const gf_tree_node *node, const gf_mat4 *modelview, sweep which)
{
    const gf_window *window = &state->stage->window;
    gf_target outer = state->target, grab = outer + 1;
    if (state->list) {
        GF_TRY(gf_image_check_size("grid's texture, which rounds the window up to powers of two,",
                                   window->texture_width, window->texture_height, state->error));
        GF_TRY(
            gf_draw_list_add_target(state->list, window->texture_width, window->texture_height, &grab, state->error));
    }
    GF_TRY(begin_pass(state, grab, window->grab_viewport, &(gf_color){0}));
    state->projection = gf_mat4_orthographic(window->scaled_size.x, window->scaled_size.y, 1);
    GF_TRY(visit_contents(state, node, modelview, which));

    /* The engine goes back to the window's viewport and projection even if the target is an outer grab. */
    GF_TRY(begin_pass(state, outer, window->frame_viewport, NULL));
    state->projection = state->director;
    bool tilts = node->camera.fresh && !gf_has_rule(state->rules, GF_RULE_CAMERA_ALWAYS);
    gf_mat4 blit = tilts ? gf_node_apply_camera(node, &state->base, state->rules) : state->base;
    return gf_draw_grid(state, node, grab, &blit);
}

static bool is_group(const gf_render_state *state, const gf_tree_node *node)
{
    if (!gf_has_rule(state->rules, GF_RULE_MODELS_FIRST) || state->stage->tree.model_count == 0)
        return false;
    return !node->parent || node->grid.active ||
           (node->grid.expected && !gf_has_rule(state->rules, GF_RULE_GROUP_WHILE_ACTIVE));
}

static gf_status visit(gf_render_state *state, const gf_tree_node *node, const gf_mat4 *parent, sweep which)
{
    bool begins_group = is_group(state, node);
    if (!node->properties.visible || (begins_group && which == MODELS_ONLY))
        return GF_OK;

    bool forgets_ancestors = node->grid.active && !gf_has_rule(state->rules, GF_RULE_GRAB_KEEPS_TRANSFORM);
    bool with_camera = !node->grid.active || gf_has_rule(state->rules, GF_RULE_CAMERA_ALWAYS);
    gf_mat4 modelview = forgets_ancestors ? gf_mat4_identity() : gf_node_apply_bone(node, parent, state->rules);
    /* With nothing to draw, only culling asks where a node is. */
    if (state->list || gf_has_rule(state->rules, GF_RULE_SPRITE_CULLING))
        modelview = gf_node_apply_transform(node, &modelview, with_camera, state->rules);

    if (begins_group) {
        GF_TRY(visit_contents(state, node, &modelview, MODELS_ONLY));
        which = ALL_BUT_MODELS;
    }
    return (node->grid.active ? grab_and_blit : visit_contents)(state, node, &modelview, which);
}

gf_status gf_stage_walk(const gf_stage *stage, gf_draw_list *list, gf_carried_state *left, gf_error *error)
{
    gf_rules rules = stage->window.rules;
    gf_view_matrices view = gf_window_view(&stage->window, stage->tree.model_count > 0);
    gf_render_state state = {.stage = stage, .rules = rules, .list = list, .error = error, .carried = stage->before};
    state.to_window = gf_engine_multiply(&view.projection, &view.first_view, rules);
    /* With the view in the projection, the modelview can pass into a grab unchanged. */
    bool view_in_projection = gf_has_rule(rules, GF_RULE_GRAB_KEEPS_TRANSFORM);
    state.director = view_in_projection ? gf_engine_multiply(&view.projection, &view.view, rules) : view.projection;
    state.projection = view_in_projection ? state.to_window : view.projection;
    state.base = view_in_projection ? gf_mat4_identity() : view.view;

    GF_TRY(begin_pass(&state, GF_TARGET_FRAME, stage->window.frame_viewport, &stage->desc.background));
    GF_TRY(visit(&state, stage->tree.root, &state.base, EVERYTHING));
    *left = state.carried;
    return GF_OK;
}
