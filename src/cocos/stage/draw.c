#include "cocos/stage/draw.h"

#include "cocos/model/pose.h"
#include "cocos/node/polygon.h"
#include "cocos/node/quad.h"
#include "cocos/node/transform.h"
#include "cocos/stage/mipmap.h"
#include "render/draw/list.h"

#include <math.h>

static bool has_rule(const gf_render_state *state, gf_rule rule)
{
    return gf_has_rule(state->rules, rule);
}

static gf_depth_test depth_function(const gf_render_state *state)
{
    bool less = has_rule(state, GF_RULE_DEPTH_LESS) && (!state->stage->desc.depth_test || state->carried.drew_model);
    return less ? GF_DEPTH_LESS : GF_DEPTH_LESS_EQUAL;
}

/* A grab has no depth buffer. */
static gf_depth_test depth_test_if(const gf_render_state *state, bool wanted)
{
    return wanted && state->target == GF_TARGET_FRAME ? depth_function(state) : GF_DEPTH_OFF;
}

/* A camera that looks along y gives a matrix of NaNs, which GL leaves undefined, so nothing is drawn. */
static gf_status add(const gf_render_state *state, const gf_draw_desc *draw, gf_draw_origin origin)
{
    return gf_all_finite(draw->matrix.m, 16) ? gf_draw_list_add_with_origin(state->list, draw, &origin, state->error)
                                             : GF_OK;
}

/* The engine's own rough test, which can drop a tilted sprite that would have shown. */
static bool is_culled(const gf_render_state *state, const gf_tree_node *node, const gf_mat4 *modelview)
{
    gf_vec2 half = {node->properties.size.x / 2, node->properties.size.y / 2}, window = state->stage->window.size;
    gf_vec4 centre = gf_mat4_apply(modelview, (gf_vec3){half.x, half.y, 0});
    bool has_view = state->target == GF_TARGET_FRAME && !has_rule(state, GF_RULE_GRAB_KEEPS_TRANSFORM);
    centre = gf_mat4_apply(has_view ? &state->director : &state->to_window, (gf_vec3){centre.x, centre.y, centre.z});
    float x = (centre.x / centre.w + 1) * 0.5f * window.x, y = (centre.y / centre.w + 1) * 0.5f * window.y;
    const float *m = modelview->m;
    float reach_x = fabsf(m[0] * half.x) + fabsf(m[4] * half.y), reach_y = fabsf(m[1] * half.x) + fabsf(m[5] * half.y);
    return !(x >= -reach_x && x <= window.x + reach_x && y >= -reach_y && y <= window.y + reach_y);
}

/* Gives the draw all of its vertices but their positions, which it returns; NULL if memory runs out. */
static gf_vec3 *lay_out(gf_arena *arena, const gf_tree_node *node, const gf_window *window, gf_draw_desc *draw)
{
    gf_quad *quad = gf_arena_alloc(arena, 1, sizeof *quad);
    if (!quad)
        return NULL;
    *quad = gf_node_quad(node, window);
    draw->color = quad->color;
    bool is_sprite = node->desc.type == GF_NODE_SPRITE;
    const gf_polygon *polygon = is_sprite ? node->desc.polygon : NULL;
    if (!polygon) {
        draw->vertex_count = 4;
        draw->texcoords.data = is_sprite ? quad->texcoords : NULL;
        draw->index_type = GF_INDEX_U16;
        draw->indices = quad->indices;
        draw->index_count = 6;
        return quad->positions;
    }
    draw->vertex_count = polygon->vertex_count;
    draw->texcoords.data = gf_arena_copy(arena, polygon->texcoords, polygon->vertex_count, sizeof(gf_vec2));
    draw->index_type = GF_INDEX_U32;
    draw->indices = gf_arena_copy(arena, polygon->indices, polygon->index_count, sizeof(uint32_t));
    draw->index_count = polygon->index_count;
    gf_vec3 *positions = gf_arena_alloc(arena, polygon->vertex_count, sizeof *positions);
    if (!positions || !draw->texcoords.data || !draw->indices)
        return NULL;
    gf_node_place_polygon(node, positions);
    return positions;
}

static gf_status draw_quad(gf_render_state *state, const gf_tree_node *node, const gf_mat4 *modelview)
{
    bool is_sprite = node->desc.type == GF_NODE_SPRITE;
    /* The engine culls only for its default camera. */
    if (is_sprite && has_rule(state, GF_RULE_SPRITE_CULLING) && !state->stage->window.has_camera &&
        is_culled(state, node, modelview))
        return GF_OK;
    state->carried.blend = node->properties.blend;
    if (!state->list)
        return GF_OK;

    gf_draw_desc draw = gf_draw_defaults();
    gf_vec3 *positions = lay_out(&state->list->arena, node, &state->stage->window, &draw);
    if (!positions)
        return gf_fail_memory(state->error);
    if (has_rule(state, GF_RULE_QUATERNION_TRANSFORM)) {
        for (size_t i = 0; i < draw.vertex_count; i++) {
            gf_vec4 placed = gf_mat4_apply(modelview, positions[i]);
            positions[i] = (gf_vec3){placed.x, placed.y, placed.z};
        }
        draw.matrix = state->projection;
    } else {
        draw.matrix = gf_mat4_multiply(&state->projection, modelview);
    }
    draw.positions = (gf_attribute){positions, sizeof *positions};
    if (is_sprite) {
        const gf_window *window = &state->stage->window;
        draw.texcoords.stride = sizeof(gf_vec2);
        draw.texture = node->desc.image;
        draw.texture =
            gf_nearest_mipmap(&draw, state->target == GF_TARGET_FRAME ? window->frame_viewport : window->grab_viewport);
        draw.filter = node->desc.filter;
    }
    draw.blend = node->properties.blend;
    draw.depth_test = depth_test_if(state, state->stage->desc.depth_test);
    draw.label = node->label;
    return add(state, &draw, (gf_draw_origin){.kind = is_sprite ? GF_DRAW_SPRITE : GF_DRAW_COLOR});
}

static gf_bundle_rules bundle_rules(const gf_render_state *state)
{
    bool as_engine = has_rule(state, GF_RULE_BUNDLE_DRAWING);
    gf_bundle_rules rules = {.mirror_shows_inside = as_engine, .ignores_colors = as_engine};
    if (as_engine)
        rules.blend = GF_BUNDLE_BLEND_STRAIGHT;
    if (has_rule(state, GF_RULE_BUNDLE_UNBLENDED))
        rules.blend = GF_BUNDLE_BLEND_NONE;
    return rules;
}

static gf_status draw_model(gf_render_state *state, const gf_tree_node *node, const gf_mat4 *modelview)
{
    const gf_node_desc *desc = &node->desc;
    state->carried.drew_model = true;
    if (gf_model_is_bundle(desc->model) && has_rule(state, GF_RULE_BUNDLE_DRAWING))
        state->carried.blend = (gf_blend){GF_BLEND_SRC_ALPHA, GF_BLEND_ONE_MINUS_SRC_ALPHA};
    if (!state->list)
        return GF_OK;

    gf_model_style style = gf_model_style_defaults();
    style.projection = state->projection;
    style.model_view = gf_node_apply_3d(node, modelview, state->rules);
    style.color = gf_tree_node_shown_color(node);
    const gf_window *window = &state->stage->window;
    if (window->has_camera && state->target == GF_TARGET_FRAME && has_rule(state, GF_RULE_GRAB_KEEPS_TRANSFORM)) {
        /* The headlight, and the order of blended parts, need the view apart from the projection. */
        style.projection = window->camera_projection;
        style.model_view = gf_engine_multiply(&window->camera_view, &style.model_view, state->rules);
    }
    style.depth_test = depth_test_if(state, true);
    if (state->target != GF_TARGET_FRAME && !has_rule(state, GF_RULE_MODELS_FIRST)) {
        /* No engine has a model in its own grab. Here it gets the room and the depth buffer that it needs. */
        gf_vec2 size = window->scaled_size;
        style.projection = gf_mat4_orthographic(size.x, size.y, GF_FLAT_DEPTH);
        style.depth_test = depth_function(state);
    }
    style.draw = desc->draw;
    style.shading = desc->shading;
    style.show_bones = desc->show_bones;
    style.replace_texture = desc->untextured || desc->image;
    style.texture = desc->untextured ? NULL : desc->image;
    style.label = node->label;
    style.hide = desc->hide;
    style.hide_count = desc->hide_count;
    if (!gf_all_finite(style.model_view.m, 16))
        return GF_OK;
    return gf_pose_draw_as(node->pose, state->list, &style, bundle_rules(state), state->error);
}

gf_status gf_draw_node(gf_render_state *state, const gf_tree_node *node, const gf_mat4 *modelview)
{
    if (node->desc.type == GF_NODE_PLAIN)
        return GF_OK;
    return (node->desc.type == GF_NODE_MODEL ? draw_model : draw_quad)(state, node, modelview);
}

gf_status gf_draw_grid(const gf_render_state *state, const gf_tree_node *node, gf_target grab, const gf_mat4 *modelview)
{
    if (!state->list)
        return GF_OK;
    const gf_grid_view *grid = gf_grid_get_view(node->grid.buffers);
    bool is_mesh = grid->kind == GF_GRID_MESH;
    gf_draw_desc draw = gf_draw_defaults();
    draw.vertex_count = grid->vertex_count;
    draw.positions.data = grid->current;
    draw.texcoords.data = grid->texcoords;
    draw.indices = grid->indices;
    draw.index_count = grid->index_count;
    draw.matrix = gf_engine_multiply(&state->projection, modelview, state->rules);
    draw.texture_target = grab;
    /* Before 4.0 the blit sets no blend function, and so has that of whatever was drawn last. */
    draw.blend = state->carried.blend;
    if (has_rule(state, GF_RULE_BLIT_OWN_BLEND))
        draw.blend = is_mesh ? (gf_blend){GF_BLEND_SRC_ALPHA, GF_BLEND_ONE_MINUS_SRC_ALPHA}
                             : (gf_blend){GF_BLEND_ONE, GF_BLEND_ZERO};
    draw.depth_test = depth_test_if(state, state->stage->desc.depth_test || node->grid.needs_depth);
    draw.label = node->label;
    return add(state, &draw,
               (gf_draw_origin){.kind = is_mesh ? GF_DRAW_MESH_GRID : GF_DRAW_TILED_GRID,
                                .columns = grid->columns,
                                .rows = grid->rows});
}
