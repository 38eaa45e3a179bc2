#include "cocos/trace/trace.h"

#include "cocos/grid/grid.h"
#include "cocos/trace/fields.h"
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

typedef struct printer {
    gf_trace_sink sink;
    gf_buffer *out;
} printer;

static gf_buffer *after_key(gf_trace_sink *sink, const char *key)
{
    gf_buffer *out = ((printer *)sink)->out;
    gf_json_write_key(out, key);
    return out;
}

static void print_opening(gf_trace_sink *sink, const char *key, size_t most_members)
{
    (void)most_members;
    gf_buffer_add(after_key(sink, key), "{", 1);
}

static void print_closing(gf_trace_sink *sink)
{
    gf_buffer_add(((printer *)sink)->out, "}", 1);
}

static void print_word(gf_trace_sink *sink, const char *key, gf_json word)
{
    gf_json_write(after_key(sink, key), &word, GF_JSON_COMPACT);
}

static void print_count(gf_trace_sink *sink, const char *key, size_t count)
{
    char text[GF_NUMBER_TEXT];
    gf_buffer_add(after_key(sink, key), text, (size_t)(gf_count_print(count, text) - text));
}

static void print_number(gf_trace_sink *sink, const char *key, float number)
{
    gf_json_write_float(after_key(sink, key), number);
}

/* These are half of a grid's numbers, and printf would take longer over them than all the rest takes. */
static void print_counts(gf_trace_sink *sink, const char *key, const void *counts, gf_index_type type, size_t count)
{
    const gf_draw_desc indexed = {.index_type = type, .indices = counts};
    gf_buffer *out = after_key(sink, key);
    char text[2048], *at = text;
    *at++ = '[';
    for (size_t i = 0; i < count; i++) {
        at = gf_count_print(gf_draw_index(&indexed, i), at);
        *at++ = i + 1 < count ? ',' : ']';
        if (i + 1 == count || at + GF_NUMBER_TEXT > text + sizeof text) {
            gf_buffer_add(out, text, (size_t)(at - text));
            at = text;
        }
    }
}

static void print_floats(gf_trace_sink *sink, const char *key, gf_attribute rows, size_t count, size_t width)
{
    gf_json_write_float_rows(after_key(sink, key), rows.data, rows.stride, count, width);
}

static printer printer_to(gf_buffer *out)
{
    return (printer){{print_opening, print_closing, print_word, print_count, print_number, print_counts, print_floats},
                     out};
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
    printer nodes = printer_to(line);
    GF_TRY(gf_trace_tell_nodes(&nodes.sink, stage, error));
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
    printer nodes = printer_to(&writer->line);
    gf_trace_tell_node(&nodes.sink, &node, grid ? &buffers : NULL);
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
