#include "cocos/trace/trace.h"

#include "cocos/grid/grid.h"
#include "cocos/node/node.h"
#include "file/io/file.h"
#include "file/io/number.h"
#include "file/json/json_write.h"
#include "render/draw/list.h"

struct gf_trace_writer {
    gf_file_writer *file;
    gf_buffer line, calls;
    int frame; /* -1 before the first */
    gf_status failure;
};

static void write_pair(gf_buffer *out, const char *key, gf_vec2 pair)
{
    gf_json_write_key(out, key);
    gf_json_write_floats(out, (float[]){pair.x, pair.y}, 2);
}

static void write_attribute(gf_buffer *out, const char *key, gf_attribute attribute, size_t count, size_t width)
{
    if (!attribute.data)
        return;
    attribute.stride = attribute.stride ? attribute.stride : width * sizeof(float);
    gf_json_write_key(out, key);
    gf_json_write_float_rows(out, attribute.data, attribute.stride, count, width);
}

/* These are half of a grid's numbers, and printf would take longer over them than all the rest takes. */
static void write_indices(gf_buffer *out, const gf_draw_desc *indexed, size_t count)
{
    char text[2048], *at = text;
    gf_buffer_add_text(out, ",\"indices\":[");
    for (size_t i = 0; i < count; i++) {
        at = gf_count_print((uint32_t)gf_draw_index(indexed, i), at);
        *at++ = i + 1 < count ? ',' : ']';
        if (i + 1 == count || at + GF_NUMBER_TEXT > text + sizeof text) {
            gf_buffer_add(out, text, (size_t)(at - text));
            at = text;
        }
    }
}

static void write_grid(gf_buffer *out, const gf_trace_grid *grid)
{
    size_t columns = (size_t)grid->columns, rows = (size_t)grid->rows;
    size_t vertex_count = grid->kind == GF_GRID_MESH ? (columns + 1) * (rows + 1) : 4 * columns * rows;
    gf_buffer_printf(out, ",\"grid\":{\"kind\":\"%s\",\"size\":[%zu,%zu]", gf_grid_kind_name(grid->kind), columns,
                     rows);
    write_attribute(out, "vertices", grid->vertices, vertex_count, 3);
    write_attribute(out, "texcoords", grid->texcoords, vertex_count, 2);
    if (grid->indices)
        write_indices(out, &(gf_draw_desc){.index_type = grid->index_type, .indices = grid->indices},
                      6 * columns * rows);
    gf_buffer_add_text(out, "}");
}

static void write_model(gf_buffer *out, const gf_node_state *state)
{
    write_attribute(out, "vertices", (gf_attribute){state->vertices, 0}, state->vertex_count, 3);
    if (state->bone_count > 0 && (!state->bone_names || !state->bone_frames))
        return;
    gf_buffer_add_text(out, ",\"bones\":{");
    for (size_t i = 0; i < state->bone_count; i++) {
        gf_json_write_key(out, state->bone_names[i] ? state->bone_names[i] : "");
        gf_json_write_floats(out, state->bone_frames[i].m, 16);
    }
    gf_buffer_add_text(out, "}");
}

static void write_node(gf_buffer *out, const gf_node_state *state, const gf_trace_grid *grid)
{
    gf_json_write_key(out, state->name);
    gf_buffer_add_text(out, "{");
    write_pair(out, "position", state->position);
    gf_json_write_key(out, "rotation");
    gf_json_write_float(out, state->rotation);
    write_pair(out, "scale", state->scale);
    write_pair(out, "skew", state->skew);
    gf_buffer_printf(out, ",\"visible\":%s", state->visible ? "true" : "false");
    if (state->running_actions != GF_TRACE_UNKNOWN)
        gf_buffer_printf(out, ",\"running_actions\":%zu", state->running_actions);
    if (gf_node_type_has_color(state->type, state->cascades))
        gf_buffer_printf(out, ",\"color\":[%d,%d,%d],\"opacity\":%d", state->color.r, state->color.g, state->color.b,
                         state->color.a);
    const gf_grid_view *view = state->grid;
    if (grid)
        write_grid(out, grid);
    else if (view)
        write_grid(out, &(gf_trace_grid){.kind = view->kind,
                                         .columns = view->columns,
                                         .rows = view->rows,
                                         .indices = view->indices,
                                         .vertices = {view->current, 0},
                                         .texcoords = {view->texcoords, 0}});
    if (state->type == GF_NODE_MODEL)
        write_model(out, state);
    gf_buffer_add_text(out, "}");
}

/* A line is written in two parts, since nodes and calls may come in any order. */
static void begin_line(gf_buffer *line, int frame)
{
    gf_buffer_printf(line, "{\"frame\":%d,\"nodes\":{", frame);
}

static void write_call(gf_buffer *calls, const char *label)
{
    gf_buffer_add_text(calls, calls->size ? "," : "");
    gf_json_write_string(calls, label);
}

static gf_status end_line(gf_buffer *line, const gf_buffer *calls, gf_error *error)
{
    if (calls->size)
        gf_buffer_printf(line, "},\"calls\":[%s]}\n", calls->data);
    else
        gf_buffer_add_text(line, "}}\n");
    GF_TRY(gf_buffer_status(calls, error));
    return gf_buffer_status(line, error);
}

static gf_status write_stage(gf_buffer *line, gf_buffer *calls, const gf_stage *stage, gf_error *error)
{
    for (gf_node node = gf_stage_next_named(stage, (gf_node){0}); gf_node_exists(stage, node);
         node = gf_stage_next_named(stage, node)) {
        gf_node_state state = gf_node_state_defaults();
        GF_TRY(gf_node_get_state(stage, node, &state, error));
        write_node(line, &state, NULL);
    }
    size_t count;
    const char *const *labels = gf_stage_calls(stage, &count);
    for (size_t i = 0; i < count; i++)
        write_call(calls, labels[i]);
    return GF_OK;
}

gf_status gf_trace_line(gf_buffer *out, const gf_stage *stage, int frame, gf_error *error)
{
    gf_buffer calls = {0};
    begin_line(out, frame);
    gf_status status = write_stage(out, &calls, stage, error);
    if (status == GF_OK)
        status = end_line(out, &calls, error);
    gf_buffer_free(&calls);
    return status;
}

gf_status gf_trace_create(const char *path, gf_trace_writer **out, gf_error *error)
{
    *out = NULL;
    gf_trace_writer *writer = gf_alloc(1, sizeof *writer);
    if (!writer)
        return gf_fail_memory(error);
    writer->frame = -1;
    gf_status status = gf_file_begin(path, &writer->file, error);
    if (status == GF_OK)
        *out = writer;
    else
        gf_free(writer);
    return status;
}

void gf_trace_destroy(gf_trace_writer *writer)
{
    if (!writer)
        return;
    gf_file_abandon(writer->file);
    gf_buffer_free(&writer->line);
    gf_buffer_free(&writer->calls);
    gf_free(writer);
}

static gf_status check_open(const gf_trace_writer *writer, bool needs_frame, gf_error *error)
{
    if (writer->failure != GF_OK)
        return gf_fail(error, writer->failure, "an earlier line of the trace could not be written");
    if (!writer->file)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the trace has been finished");
    if (needs_frame && writer->frame < 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "call gf_trace_begin_frame first");
    return GF_OK;
}

static gf_status flush_line(gf_trace_writer *writer, gf_error *error)
{
    if (writer->frame < 0)
        return GF_OK;
    writer->failure = end_line(&writer->line, &writer->calls, error);
    if (writer->failure == GF_OK)
        writer->failure = gf_file_add(writer->file, writer->line.data, writer->line.size, error);
    gf_buffer_truncate(&writer->line, 0);
    gf_buffer_truncate(&writer->calls, 0);
    return writer->failure;
}

gf_status gf_trace_begin_frame(gf_trace_writer *writer, int frame, gf_error *error)
{
    GF_TRY(check_open(writer, false, error));
    if (frame <= writer->frame)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a trace's frames must rise: the next is %d at least, not %d",
                       writer->frame + (writer->frame < INT32_MAX), frame);
    GF_TRY(flush_line(writer, error));
    writer->frame = frame;
    begin_line(&writer->line, frame);
    return gf_buffer_status(&writer->line, error);
}

gf_status gf_trace_add_node(gf_trace_writer *writer, const gf_node_state *state, const gf_trace_grid *grid,
                            gf_error *error)
{
    gf_node_state node = state ? *state : gf_node_state_defaults();
    gf_trace_grid buffers = grid ? *grid : gf_trace_grid_defaults();
    GF_TRY(check_open(writer, true, error));
    if (!node.name)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a traced node needs a name");
    if (grid)
        GF_TRY(gf_grid_check_size(buffers.columns, buffers.rows, error));
    if ((unsigned)buffers.kind > GF_GRID_TILED || (unsigned)buffers.index_type > GF_INDEX_U16)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a traced grid's kind or index_type is none of its GF_ values");
    write_node(&writer->line, &node, grid ? &buffers : NULL);
    return gf_buffer_status(&writer->line, error);
}

gf_status gf_trace_add_call(gf_trace_writer *writer, const char *label, gf_error *error)
{
    GF_TRY(check_open(writer, true, error));
    write_call(&writer->calls, label ? label : "");
    return gf_buffer_status(&writer->calls, error);
}

gf_status gf_trace_add_stage(gf_trace_writer *writer, const gf_stage *stage, gf_error *error)
{
    GF_TRY(check_open(writer, true, error));
    GF_TRY(write_stage(&writer->line, &writer->calls, stage, error));
    return gf_buffer_status(&writer->line, error);
}

gf_status gf_trace_finish(gf_trace_writer *writer, gf_error *error)
{
    GF_TRY(check_open(writer, false, error));
    GF_TRY(flush_line(writer, error));
    gf_file_writer *file = writer->file;
    writer->file = NULL;
    return gf_file_commit(file, error);
}
