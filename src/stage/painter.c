#include "stage/painter.h"

#include "base/quaternion.h"
#include "draw/list.h"
#include "model/pose.h"
#include "node/quad.h"
#include "node/transform.h"

#include <math.h>

static bool holds(const gf_painter *painter, gf_rule rule)
{
    return gf_holds(painter->rules, rule);
}

static gf_depth_test depth_function(const gf_painter *painter)
{
    bool less = holds(painter, GF_RULE_DEPTH_LESS) && (!painter->stage->desc.depth_test || painter->carried.drew_model);
    return less ? GF_DEPTH_LESS : GF_DEPTH_LESS_EQUAL;
}

/* A grab has no depth buffer. */
static gf_depth_test depth_test_if(const gf_painter *painter, bool wanted)
{
    return wanted && painter->target == GF_TARGET_FRAME ? depth_function(painter) : GF_DEPTH_OFF;
}

/* A camera that looks along y has none, and what GL would make of it is not defined. */
static bool is_finite(const gf_mat4 *matrix)
{
    for (int i = 0; i < 16; i++)
        if (!isfinite(matrix->m[i]))
            return false;
    return true;
}

static gf_status add(const gf_painter *painter, const gf_draw_desc *draw, gf_draw_origin origin)
{
    return is_finite(&draw->matrix) ? gf_draw_list_add_traced(painter->list, draw, &origin, painter->error) : GF_OK;
}

/* The engine's own rough test, which can drop a tilted sprite that would have shown. */
static bool is_culled(const gf_painter *painter, const gf_tree_node *node, const gf_mat4 *modelview)
{
    gf_vec2 half = {node->properties.size.x / 2, node->properties.size.y / 2}, window = painter->stage->window.size;
    gf_vec4 centre = gf_mat4_apply(modelview, (gf_vec3){half.x, half.y, 0});
    bool has_view = painter->target == GF_TARGET_FRAME && !holds(painter, GF_RULE_GRAB_KEEPS_TRANSFORM);
    centre =
        gf_mat4_apply(has_view ? &painter->director : &painter->to_window, (gf_vec3){centre.x, centre.y, centre.z});
    float x = (centre.x / centre.w + 1) * 0.5f * window.x, y = (centre.y / centre.w + 1) * 0.5f * window.y;
    const float *m = modelview->m;
    float reach_x = fabsf(m[0] * half.x) + fabsf(m[4] * half.y), reach_y = fabsf(m[1] * half.x) + fabsf(m[5] * half.y);
    return !(x >= -reach_x && x <= window.x + reach_x && y >= -reach_y && y <= window.y + reach_y);
}

static gf_status paint_quad(gf_painter *painter, const gf_tree_node *node, const gf_mat4 *modelview)
{
    bool is_sprite = node->desc.type == GF_NODE_SPRITE;
    if (is_sprite && holds(painter, GF_RULE_SPRITE_CULLING) && is_culled(painter, node, modelview))
        return GF_OK;
    painter->carried.blend = node->properties.blend;
    if (!painter->list)
        return GF_OK;

    gf_quad *quad = gf_arena_alloc(&painter->list->arena, 1, sizeof *quad);
    if (!quad)
        return gf_fail_memory(painter->error);
    *quad = gf_node_quad(node, &painter->stage->window);
    gf_draw_desc draw = gf_draw_defaults();
    if (holds(painter, GF_RULE_QUATERNION_TRANSFORM)) {
        for (int i = 0; i < 4; i++) {
            gf_vec4 placed = gf_mat4_apply(modelview, quad->positions[i]);
            quad->positions[i] = (gf_vec3){placed.x, placed.y, placed.z};
        }
        draw.matrix = painter->projection;
    } else {
        draw.matrix = gf_mat4_multiply(&painter->projection, modelview);
    }
    draw.vertex_count = 4;
    draw.positions.data = quad->positions;
    draw.color = quad->color;
    draw.index_type = GF_INDEX_U16;
    draw.indices = quad->indices;
    draw.index_count = 6;
    if (is_sprite) {
        draw.texcoords.data = quad->texcoords;
        draw.texture = node->desc.image;
        draw.filter = node->desc.filter;
    }
    draw.blend = node->properties.blend;
    draw.depth_test = depth_test_if(painter, painter->stage->desc.depth_test);
    draw.label = node->label;
    return add(painter, &draw, (gf_draw_origin){.kind = is_sprite ? GF_DRAW_SPRITE : GF_DRAW_COLOR});
}

static gf_bundle_rules bundle_rules(const gf_painter *painter)
{
    bool as_engine = holds(painter, GF_RULE_BUNDLE_DRAWING);
    gf_bundle_rules rules = {.mirror_shows_inside = as_engine, .ignores_colors = as_engine};
    if (as_engine)
        rules.blend = GF_BUNDLE_BLEND_STRAIGHT;
    if (holds(painter, GF_RULE_BUNDLE_UNBLENDED))
        rules.blend = GF_BUNDLE_BLEND_NONE;
    return rules;
}

static gf_status paint_model(gf_painter *painter, const gf_tree_node *node, const gf_mat4 *modelview)
{
    const gf_node_desc *desc = &node->desc;
    painter->carried.drew_model = true;
    if (gf_model_is_bundle(desc->model) && holds(painter, GF_RULE_BUNDLE_DRAWING))
        painter->carried.blend = (gf_blend){GF_BLEND_SRC_ALPHA, GF_BLEND_ONE_MINUS_SRC_ALPHA};
    if (!painter->list)
        return GF_OK;

    const gf_node_properties *properties = &node->properties;
    gf_mat4 local =
        gf_mat4_compose(properties->position3d, gf_quat_normalize(properties->rotation3d), properties->scale3d);
    gf_model_style style = gf_model_style_defaults();
    style.projection = painter->projection;
    style.model_view = gf_engine_multiply(modelview, &local, painter->rules);
    style.depth_test = depth_test_if(painter, true);
    if (painter->target != GF_TARGET_FRAME && !holds(painter, GF_RULE_MODELS_FIRST)) {
        /* No engine has a model in its own grab. Here it gets the room and the depth buffer that it needs. */
        gf_vec2 size = painter->stage->window.scaled_size;
        style.projection = gf_mat4_box(size.x, size.y, GF_FLAT_DEPTH);
        style.depth_test = depth_function(painter);
    }
    style.draw = desc->draw;
    style.shading = desc->shading;
    style.show_bones = desc->show_bones;
    style.replace_texture = desc->untextured || desc->image;
    style.texture = desc->untextured ? NULL : desc->image;
    style.label = node->label;
    if (!is_finite(&style.model_view))
        return GF_OK;
    return gf_pose_draw_as(node->pose, painter->list, &style, bundle_rules(painter), painter->error);
}

gf_status gf_paint_node(gf_painter *painter, const gf_tree_node *node, const gf_mat4 *modelview)
{
    if (node->desc.type == GF_NODE_PLAIN)
        return GF_OK;
    return (node->desc.type == GF_NODE_MODEL ? paint_model : paint_quad)(painter, node, modelview);
}

gf_status gf_paint_grid(const gf_painter *painter, const gf_tree_node *node, gf_target grab, const gf_mat4 *modelview)
{
    if (!painter->list)
        return GF_OK;
    const gf_grid_view *grid = gf_grid_get_view(node->grid.buffers);
    bool is_mesh = grid->kind == GF_GRID_MESH;
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = grid->vertex_count;
    draw.positions.data = grid->current;
    draw.texcoords.data = grid->texcoords;
    draw.indices = grid->indices;
    draw.index_count = grid->index_count;
    draw.matrix = gf_engine_multiply(&painter->projection, modelview, painter->rules);
    draw.texture_target = grab;
    /* Before 4.0 the blit sets no blend function, and so has that of whatever was drawn last. */
    draw.blend = painter->carried.blend;
    if (holds(painter, GF_RULE_BLIT_OWN_BLEND))
        draw.blend = is_mesh ? (gf_blend){GF_BLEND_SRC_ALPHA, GF_BLEND_ONE_MINUS_SRC_ALPHA}
                             : (gf_blend){GF_BLEND_ONE, GF_BLEND_ZERO};
    draw.depth_test = depth_test_if(painter, painter->stage->desc.depth_test || node->grid.needs_depth);
    draw.label = node->label;
    return add(painter, &draw,
               (gf_draw_origin){.kind = is_mesh ? GF_DRAW_MESH_GRID : GF_DRAW_TILED_GRID,
                                .columns = grid->columns,
                                .rows = grid->rows});
}
