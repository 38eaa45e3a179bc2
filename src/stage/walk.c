/* The order in which the engine visits nodes, and the grab and the blit of a node that has a grid. */
#include "base/matrix.h"
#include "image/image.h"
#include "node/transform.h"
#include "stage/painter.h"

/* Where models are drawn first, a group is gone through twice. */
typedef enum sweep { EVERYTHING, MODELS_ONLY, ALL_BUT_MODELS } sweep;

static gf_status visit(gf_painter *painter, const gf_tree_node *node, const gf_mat4 *parent, sweep which);

static gf_status begin_pass(gf_painter *painter, gf_target target, gf_viewport viewport, const gf_color *clear_color)
{
    painter->target = target;
    if (!painter->list)
        return GF_OK;
    gf_pass_desc pass = gf_pass_defaults();
    pass.target = target;
    pass.viewport = viewport;
    pass.has_depth = target == GF_TARGET_FRAME ||
                     (painter->stage->tree.model_count > 0 && !gf_holds(painter->rules, GF_RULE_MODELS_FIRST));
    pass.clear = clear_color != NULL;
    if (clear_color)
        pass.clear_color = *clear_color;
    return gf_draw_list_add_pass(painter->list, &pass, painter->error);
}

static gf_status visit_contents(gf_painter *painter, const gf_tree_node *node, const gf_mat4 *modelview, sweep which)
{
    size_t i = 0;
    for (; i < node->child_count && node->children[i]->properties.z < 0; i++)
        GF_TRY(visit(painter, node->children[i], modelview, which));
    if (which == EVERYTHING || (which == MODELS_ONLY) == (node->desc.type == GF_NODE_MODEL))
        GF_TRY(gf_paint_node(painter, node, modelview));
    for (; i < node->child_count; i++)
        GF_TRY(visit(painter, node->children[i], modelview, which));
    return GF_OK;
}

static gf_status grab_and_blit(gf_painter *painter, const gf_tree_node *node, const gf_mat4 *modelview, sweep which)
{
    const gf_window *window = &painter->stage->window;
    gf_target outer = painter->target, grab = outer + 1;
    if (painter->list) {
        GF_TRY(gf_image_check_size("grid's texture, which rounds the window up to powers of two,",
                                   window->texture_width, window->texture_height, painter->error));
        GF_TRY(gf_draw_list_add_target(painter->list, window->texture_width, window->texture_height, &grab,
                                       painter->error));
    }
    GF_TRY(begin_pass(painter, grab, window->grab_viewport, &(gf_color){0}));
    painter->projection = gf_mat4_box(window->scaled_size.x, window->scaled_size.y, 1);
    GF_TRY(visit_contents(painter, node, modelview, which));

    /* The engine goes back to the window's viewport and projection even if the target is an outer grab. */
    GF_TRY(begin_pass(painter, outer, window->frame_viewport, NULL));
    painter->projection = painter->director;
    bool tilts = node->camera.fresh && !gf_holds(painter->rules, GF_RULE_CAMERA_ALWAYS);
    gf_mat4 blit = tilts ? gf_node_apply_camera(node, &painter->base, painter->rules) : painter->base;
    return gf_paint_grid(painter, node, grab, &blit);
}

static bool is_group(const gf_painter *painter, const gf_tree_node *node)
{
    if (!gf_holds(painter->rules, GF_RULE_MODELS_FIRST) || painter->stage->tree.model_count == 0)
        return false;
    return !node->parent || node->grid.active ||
           (node->grid.expected && !gf_holds(painter->rules, GF_RULE_GROUP_WHILE_ACTIVE));
}

static gf_status visit(gf_painter *painter, const gf_tree_node *node, const gf_mat4 *parent, sweep which)
{
    bool begins_group = is_group(painter, node);
    if (!node->properties.visible || (begins_group && which == MODELS_ONLY))
        return GF_OK;

    bool forgets_ancestors = node->grid.active && !gf_holds(painter->rules, GF_RULE_GRAB_KEEPS_TRANSFORM);
    bool with_camera = !node->grid.active || gf_holds(painter->rules, GF_RULE_CAMERA_ALWAYS);
    gf_mat4 modelview = forgets_ancestors ? gf_mat4_identity() : *parent;
    /* With nothing to draw, only culling asks where a node is. */
    if (painter->list || gf_holds(painter->rules, GF_RULE_SPRITE_CULLING))
        modelview = gf_node_apply_transform(node, &modelview, with_camera, painter->rules);

    if (begins_group) {
        GF_TRY(visit_contents(painter, node, &modelview, MODELS_ONLY));
        which = ALL_BUT_MODELS;
    }
    return (node->grid.active ? grab_and_blit : visit_contents)(painter, node, &modelview, which);
}

gf_status gf_stage_walk(const gf_stage *stage, gf_draw_list *list, gf_carried *left, gf_error *error)
{
    gf_rules rules = stage->window.rules;
    gf_view view = gf_window_view(&stage->window, stage->tree.model_count > 0);
    gf_painter painter = {.stage = stage, .rules = rules, .list = list, .error = error, .carried = stage->before};
    painter.to_window = gf_engine_multiply(&view.projection, &view.first_view, rules);
    /* With the view in the projection, the modelview can pass into a grab unchanged. */
    bool view_in_projection = gf_holds(rules, GF_RULE_GRAB_KEEPS_TRANSFORM);
    painter.director = view_in_projection ? gf_engine_multiply(&view.projection, &view.view, rules) : view.projection;
    painter.projection = view_in_projection ? painter.to_window : view.projection;
    painter.base = view_in_projection ? gf_mat4_identity() : view.view;

    GF_TRY(begin_pass(&painter, GF_TARGET_FRAME, stage->window.frame_viewport, &stage->desc.background));
    GF_TRY(visit(&painter, stage->tree.root, &painter.base, EVERYTHING));
    *left = painter.carried;
    return GF_OK;
}
