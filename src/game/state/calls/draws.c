/* The calls that draw: from arrays, from indices, and between glBegin and glEnd. */
#include "game/state/calls/calls.h"

/* A variant has the index of each of these arguments, or 0 if the function lacks it. */
#define ARGUMENTS(count, instances, base_vertex) ((count) | (instances) << 4 | (base_vertex) << 8)

static int optional(const gf_gl_call *call, int shift, int otherwise)
{
    int at = call->function->variant >> shift & 15;
    return at ? gf_arg_int(call, at) : otherwise;
}

static gf_draw_request request_of(gf_machine *machine, const gf_gl_call *call)
{
    return (gf_draw_request){.mode = gf_arg_uint(call, 0),
                             .count = optional(call, 0, 0),
                             .instances = optional(call, 4, 1),
                             .first = optional(call, 8, 0),
                             .arrays = machine->context->vertex_array->arrays};
}

static gf_status draw_from_arrays(gf_machine *machine, const gf_draw_request *request, gf_error *error)
{
    const gf_context *context = machine->context;
    if (context->is_core && context->vertex_array == context->default_vertex_array)
        return GF_OK;
    return gf_machine_draw(machine, request, error);
}

GF_HANDLER(draw_arrays)
{
    gf_draw_request request = request_of(machine, call);
    return request.first >= 0 ? draw_from_arrays(machine, &request, error) : GF_OK;
}

static gf_status draw_indexed(gf_machine *machine, gf_draw_request *request, uint32_t type, const gf_gl_value *pointer,
                              gf_error *error)
{
    const gf_buffer_object *buffer = machine->context->vertex_array->elements;
    uint64_t offset = (uint64_t)gf_value_integer(pointer), size = 0;
    if (pointer->kind == GF_VALUE_BLOB) {
        request->indices = (const uint8_t *)pointer->bytes;
        size = pointer->size;
    } else if (buffer && offset < buffer->size) {
        request->indices = buffer->bytes + offset;
        request->index_refusal = buffer->refusal;
        size = buffer->size - offset;
    }
    if ((type != GL_UNSIGNED_BYTE && type != GL_UNSIGNED_SHORT && type != GL_UNSIGNED_INT) || !size)
        return GF_OK;
    request->index_size = gf_number_size(type);
    request->indices_present = size / request->index_size;
    return draw_from_arrays(machine, request, error);
}

/* The type and the pointer follow the count. */
GF_HANDLER(draw_elements)
{
    gf_draw_request request = request_of(machine, call);
    int at = call->function->variant & 15;
    return draw_indexed(machine, &request, gf_arg_uint(call, at + 1), &call->arguments[at + 2], error);
}

static int item_of(const gf_gl_call *call, int argument, size_t index)
{
    return (int32_t)(uint32_t)gf_value_integer(gf_value_item(&call->arguments[argument], index));
}

GF_HANDLER(multi_draw_arrays)
{
    gf_draw_request request = request_of(machine, call);
    for (size_t i = 0; i < gf_value_count(&call->arguments[2]); i++) {
        request.first = item_of(call, 1, i);
        request.count = item_of(call, 2, i);
        if (request.first >= 0)
            GF_TRY(draw_from_arrays(machine, &request, error));
    }
    return GF_OK;
}

GF_HANDLER(multi_draw_elements)
{
    for (size_t i = 0; i < gf_value_count(&call->arguments[1]); i++) {
        gf_draw_request request = request_of(machine, call);
        request.count = item_of(call, 1, i);
        request.first = item_of(call, 5, i);
        GF_TRY(draw_indexed(machine, &request, gf_arg_uint(call, 2), gf_value_item(&call->arguments[3], i), error));
    }
    return GF_OK;
}

static void begin_mode(gf_context *context, uint32_t mode)
{
    if (mode > GL_PATCHES || context->is_core || context->is_es)
        return;
    context->is_in_begin = true;
    context->begin_mode = mode;
    gf_buffer_truncate(&context->begun, 0);
    gf_buffer_truncate(&context->earlier_materials, 0);
}

GF_HANDLER(begin)
{
    begin_mode(machine->context, gf_arg_uint(call, 0));
    return GF_OK;
}

gf_status gf_add_vertex(gf_machine *machine, gf_error *error)
{
    gf_context *context = machine->context;
    if (context->begun.size + context->earlier_materials.size >= machine->options.most_bytes - machine->bytes)
        return gf_machine_spend(machine, UINT64_MAX, error);
    gf_buffer_add(&context->begun, context->current, sizeof context->current);
    return gf_buffer_status(&context->begun, error);
}

GF_HANDLER(end)
{
    gf_context *context = machine->context;
    if (!context->is_in_begin)
        return GF_OK;
    context->is_in_begin = false;
    gf_buffer_object vertices = {.bytes = (uint8_t *)context->begun.data, .size = context->begun.size};
    gf_array arrays[GF_ARRAYS];
    for (size_t i = 0; i < GF_ARRAYS; i++)
        arrays[i] = (gf_array){.is_enabled = true,
                               .size = 4,
                               .type = GL_FLOAT,
                               .stride = sizeof context->current,
                               .offset = i * sizeof context->current[0],
                               .buffer = &vertices};
    gf_draw_request request = {.mode = context->begin_mode,
                               .count = (int)(vertices.size / sizeof context->current),
                               .instances = 1,
                               .arrays = arrays};
    gf_status status = gf_machine_draw(machine, &request, error);
    gf_buffer_truncate(&context->earlier_materials, 0);
    return status;
}

GF_HANDLER(rectangle)
{
    static const int corners[4][2] = {{0, 1}, {2, 1}, {2, 3}, {0, 3}};
    gf_context *context = machine->context;
    begin_mode(context, GL_QUADS);
    for (int i = 0; i < 4 && context->is_in_begin; i++) {
        context->current[0] =
            (gf_attribute_value){{gf_arg_float(call, corners[i][0]), gf_arg_float(call, corners[i][1]), 0, 1}};
        GF_TRY(gf_add_vertex(machine, error));
    }
    return end(machine, call, error);
}

const gf_function_row gf_draw_functions[] = {
    {"glDrawArrays", draw_arrays, ARGUMENTS(2, 0, 1)},
    {"glDrawArraysInstanced", draw_arrays, ARGUMENTS(2, 3, 1)},
    {"glDrawElements", draw_elements, ARGUMENTS(1, 0, 0)},
    {"glDrawElementsBaseVertex", draw_elements, ARGUMENTS(1, 0, 4)},
    {"glDrawElementsInstanced", draw_elements, ARGUMENTS(1, 4, 0)},
    {"glDrawElementsInstancedBaseVertex", draw_elements, ARGUMENTS(1, 4, 5)},
    {"glDrawRangeElements", draw_elements, ARGUMENTS(3, 0, 0)},
    {"glDrawRangeElementsBaseVertex", draw_elements, ARGUMENTS(3, 0, 6)},
    {"glMultiDrawArrays", multi_draw_arrays, 0},
    {"glMultiDrawElements", multi_draw_elements, 0},
    {"glMultiDrawElementsBaseVertex", multi_draw_elements, 0},
    {"glBegin", begin, 0},
    {"glEnd", end, 0},
    {"glRectf", rectangle, 0},
    {"glRectd", rectangle, 0},
    {"glRecti", rectangle, 0},
    {"glRects", rectangle, 0},
    {0},
};
