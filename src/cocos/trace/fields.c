#include "cocos/trace/fields.h"

#include "cocos/grid/grid.h"
#include "cocos/node/node.h"

enum { MOST_GRID_FIELDS = 5, MOST_NODE_FIELDS = 11 };

static void tell_floats(gf_trace_sink *sink, const char *key, gf_attribute rows, size_t count, size_t width)
{
    rows.stride = rows.stride ? rows.stride : width * sizeof(float);
    if (rows.data)
        sink->floats(sink, key, rows, count, width);
}

static void tell_pair(gf_trace_sink *sink, const char *key, gf_vec2 pair)
{
    tell_floats(sink, key, (gf_attribute){&pair, 0}, 1, 2);
}

static void tell_grid(gf_trace_sink *sink, const gf_trace_grid *grid)
{
    size_t columns = (size_t)grid->columns, rows = (size_t)grid->rows;
    size_t vertex_count = grid->kind == GF_GRID_MESH ? (columns + 1) * (rows + 1) : 4 * columns * rows;
    sink->open(sink, "grid", MOST_GRID_FIELDS);
    sink->word(sink, "kind", gf_json_of_string(gf_grid_kind_name(grid->kind)));
    sink->counts(sink, "size", (uint32_t[]){(uint32_t)columns, (uint32_t)rows}, GF_INDEX_U32, 2);
    tell_floats(sink, "vertices", grid->vertices, vertex_count, 3);
    tell_floats(sink, "texcoords", grid->texcoords, vertex_count, 2);
    if (grid->indices)
        sink->counts(sink, "indices", grid->indices, grid->index_type, 6 * columns * rows);
    sink->close(sink);
}

static void tell_model(gf_trace_sink *sink, const gf_node_state *state)
{
    tell_floats(sink, "vertices", (gf_attribute){state->vertices, 0}, state->vertex_count, 3);
    if (state->bone_count > 0 && (!state->bone_names || !state->bone_frames))
        return;
    sink->open(sink, "bones", state->bone_count);
    for (size_t i = 0; i < state->bone_count; i++)
        tell_floats(sink, state->bone_names[i] ? state->bone_names[i] : "", (gf_attribute){state->bone_frames[i].m, 0},
                    1, 16);
    sink->close(sink);
}

void gf_trace_tell_node(gf_trace_sink *sink, const gf_node_state *state, const gf_trace_grid *grid)
{
    sink->open(sink, state->name, MOST_NODE_FIELDS);
    tell_pair(sink, "position", state->position);
    sink->number(sink, "rotation", state->rotation);
    tell_pair(sink, "scale", state->scale);
    tell_pair(sink, "skew", state->skew);
    sink->word(sink, "visible", gf_json_of_bool(state->visible));
    if (state->running_actions != GF_TRACE_UNKNOWN)
        sink->count(sink, "running_actions", state->running_actions);
    if (gf_node_type_has_color(state->type, state->cascades)) {
        sink->counts(sink, "color", (uint32_t[]){state->color.r, state->color.g, state->color.b}, GF_INDEX_U32, 3);
        sink->count(sink, "opacity", state->color.a);
    }
    const gf_grid_view *view = state->grid;
    if (grid)
        tell_grid(sink, grid);
    else if (view)
        tell_grid(sink, &(gf_trace_grid){.kind = view->kind,
                                         .columns = view->columns,
                                         .rows = view->rows,
                                         .indices = view->indices,
                                         .vertices = {view->current, 0},
                                         .texcoords = {view->texcoords, 0}});
    if (state->type == GF_NODE_MODEL)
        tell_model(sink, state);
    sink->close(sink);
}

gf_status gf_trace_tell_nodes(gf_trace_sink *sink, const gf_stage *stage, gf_error *error)
{
    for (gf_node node = gf_stage_next_named(stage, (gf_node){0}); gf_node_exists(stage, node);
         node = gf_stage_next_named(stage, node)) {
        gf_node_state state = gf_node_state_defaults();
        GF_TRY(gf_node_get_state(stage, node, &state, error));
        gf_trace_tell_node(sink, &state, NULL);
    }
    return GF_OK;
}
