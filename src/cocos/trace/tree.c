/* A stage's line as a JSON tree. Printing it and reading it again would take longer than all the rest of judging. */
#include "cocos/stage/stage.h"
#include "cocos/trace/fields.h"
#include "cocos/trace/trace.h"
#include "file/io/text.h"
#include "file/json/json_write.h"
#include "render/draw/list.h"

#include <math.h>

typedef struct builder {
    gf_trace_sink sink;
    gf_arena *arena;
    gf_json *open[4]; /* the line, its nodes, a node, and its grid or bones */
    int depth;
    bool failed;
} builder;

/* A bundle's bone may have a name that is not UTF-8, which printing changes. */
static const char *as_printed(builder *build, const char *name)
{
    if (gf_is_utf8(name, strlen(name)))
        return name;
    gf_buffer text = {0};
    gf_json *read;
    gf_json_write_string(&text, name);
    build->failed |= text.failed || gf_json_parse_text(build->arena, text.data, 0, &read, NULL) != GF_OK;
    gf_buffer_free(&text);
    return build->failed ? name : read->string;
}

static gf_json *add(builder *build, const char *key, gf_json value)
{
    if (build->failed)
        return NULL;
    gf_json *object = build->open[build->depth];
    object->members[object->count] = (gf_json_member){.key = as_printed(build, key), .value = value};
    return &object->members[object->count++].value;
}

static void *allocate(builder *build, size_t count, size_t size)
{
    void *room = gf_arena_alloc(build->arena, count, size);
    build->failed |= !room;
    return room;
}

static gf_json *add_list(builder *build, const char *key, size_t count)
{
    gf_json *items = allocate(build, count, sizeof *items);
    return add(build, key, (gf_json){.type = GF_JSON_ARRAY, .count = (uint32_t)count, .items = items}) ? items : NULL;
}

static gf_json of_float(float value)
{
    return isfinite(value) ? (gf_json){.type = GF_JSON_NUMBER, .as_float = value, .number = value} : (gf_json){0};
}

static gf_json of_count(size_t count)
{
    return (gf_json){.type = GF_JSON_NUMBER, .as_float = (float)(uint32_t)count, .number = (uint32_t)count};
}

static void open_object(gf_trace_sink *sink, const char *key, size_t most_members)
{
    builder *build = (builder *)sink;
    gf_json object = {.type = GF_JSON_OBJECT, .members = allocate(build, most_members, sizeof(gf_json_member))};
    gf_json *added = add(build, key, object);
    build->open[++build->depth] = added;
}

static void close_object(gf_trace_sink *sink)
{
    ((builder *)sink)->depth--;
}

static void add_word(gf_trace_sink *sink, const char *key, gf_json word)
{
    add((builder *)sink, key, word);
}

static void add_count(gf_trace_sink *sink, const char *key, size_t count)
{
    add((builder *)sink, key, of_count(count));
}

static void add_number(gf_trace_sink *sink, const char *key, float number)
{
    add((builder *)sink, key, of_float(number));
}

static void add_counts(gf_trace_sink *sink, const char *key, const void *counts, gf_index_type type, size_t count)
{
    const gf_draw_desc indexed = {.index_type = type, .indices = counts};
    gf_json *items = add_list((builder *)sink, key, count);
    for (size_t i = 0; items && i < count; i++)
        items[i] = of_count(gf_draw_index(&indexed, i));
}

static void add_floats(gf_trace_sink *sink, const char *key, gf_attribute rows, size_t count, size_t width)
{
    gf_json *items = add_list((builder *)sink, key, count * width);
    for (size_t row = 0; items && row < count; row++)
        for (size_t i = 0; i < width; i++)
            *items++ = of_float(((const float *)gf_attribute_at(rows, row))[i]);
}

gf_status gf_trace_tree(gf_arena *arena, const gf_stage *stage, gf_json *out, gf_error *error)
{
    builder build = {
        {open_object, close_object, add_word, add_count, add_number, add_counts, add_floats}, arena, .open = {out}};
    *out = (gf_json){.type = GF_JSON_OBJECT, .members = allocate(&build, 2, sizeof(gf_json_member))};
    size_t count;
    const char *const *labels = gf_stage_calls(stage, &count);
    gf_json *calls = add_list(&build, "calls", count);
    for (size_t i = 0; calls && i < count; i++)
        calls[i] = gf_json_of_string(as_printed(&build, labels[i]));
    open_object(&build.sink, "nodes", stage->tree.named_count);
    GF_TRY(gf_trace_tell_nodes(&build.sink, stage, error));
    return build.failed ? gf_fail_memory(error) : GF_OK;
}
