/* Buffer objects, and their maps. A mapped buffer is written to by the tracer's memcpy, in windows.c. */
#include "game/state/calls/calls.h"

static gf_buffer_object **slot_of(gf_context *context, uint32_t target)
{
    static const uint32_t targets[] = {
        [GF_BIND_ARRAY] = GL_ARRAY_BUFFER,
        [GF_BIND_UNIFORM] = GL_UNIFORM_BUFFER,
        [GF_BIND_PACK] = GL_PIXEL_PACK_BUFFER,
        [GF_BIND_UNPACK] = GL_PIXEL_UNPACK_BUFFER,
        [GF_BIND_COPY_READ] = GL_COPY_READ_BUFFER,
        [GF_BIND_COPY_WRITE] = GL_COPY_WRITE_BUFFER,
        [GF_BIND_FEEDBACK] = GL_TRANSFORM_FEEDBACK_BUFFER,
        [GF_BIND_TEXTURE] = GL_TEXTURE_BUFFER,
    };
    if (target == GL_ELEMENT_ARRAY_BUFFER)
        return &context->vertex_array->elements;
    size_t i = 0;
    while (i < GF_COUNT(targets) && targets[i] != target)
        i++;
    return &context->buffers[i];
}

static gf_buffer_object *bound(gf_machine *machine, const gf_gl_call *call, int argument)
{
    return *slot_of(machine->context, gf_arg_uint(call, argument));
}

static bool contains(const gf_buffer_object *buffer, uint64_t offset, uint64_t size)
{
    return buffer && offset <= buffer->size && size <= buffer->size - offset;
}

static gf_status bind_name(gf_machine *machine, uint32_t target, uint32_t name, gf_error *error)
{
    gf_table *table = &machine->context->shared->buffers;
    gf_buffer_object *buffer = name ? gf_table_get(machine, table, &gf_buffer_type, name, error) : NULL;
    gf_object_bind(slot_of(machine->context, target), buffer);
    return name && !buffer ? error->status : GF_OK;
}

GF_HANDLER(bind_buffer)
{
    return bind_name(machine, gf_arg_uint(call, 0), gf_arg_uint(call, 1), error);
}

/* glBindBufferBase has no offset, which reads as 0. */
GF_HANDLER(bind_range)
{
    gf_context *context = machine->context;
    uint32_t target = gf_arg_uint(call, 0), index = gf_arg_uint(call, 1);
    GF_TRY(bind_name(machine, target, gf_arg_uint(call, 2), error));
    gf_buffer_range *range = NULL;
    if (target == GL_UNIFORM_BUFFER && index < GF_UNIFORM_BINDINGS)
        range = &context->uniform_buffers[index];
    if (target == GL_TRANSFORM_FEEDBACK_BUFFER && index < GF_FEEDBACK_BINDINGS)
        range = &context->feedback_buffers[index];
    if (range) {
        gf_object_bind(&range->buffer, bound(machine, call, 0));
        range->offset = gf_arg_size(call, 3);
    }
    return GF_OK;
}

static void unbind(gf_buffer_object **slot, const gf_buffer_object *buffer)
{
    if (*slot == buffer)
        gf_object_bind(slot, NULL);
}

GF_HANDLER(delete_buffers)
{
    gf_context *context = machine->context;
    for (size_t n = 0; n < gf_value_count(&call->arguments[1]); n++) {
        uint32_t name = (uint32_t)gf_value_integer(&call->arguments[1].items[n]);
        gf_buffer_object *buffer = gf_table_find(&context->shared->buffers, name);
        if (!buffer)
            continue;
        gf_buffer_unmap(buffer);
        for (int i = 0; i < GF_BUFFER_TARGETS; i++)
            unbind(&context->buffers[i], buffer);
        for (int i = 0; i < GF_UNIFORM_BINDINGS; i++)
            unbind(&context->uniform_buffers[i].buffer, buffer);
        for (int i = 0; i < GF_ARRAYS; i++)
            unbind(&context->vertex_array->arrays[i].buffer, buffer);
        unbind(&context->vertex_array->elements, buffer);
        gf_table_remove(&context->shared->buffers, name);
    }
    return GF_OK;
}

/* The variant is true for glBufferStorage. */
GF_HANDLER(buffer_data)
{
    gf_buffer_object *buffer = bound(machine, call, 0);
    if (!buffer || buffer->is_immutable || gf_value_integer(&call->arguments[1]) < 0)
        return GF_OK;
    GF_TRY(gf_buffer_store(buffer, gf_arg_size(call, 1), &call->arguments[2], error));
    buffer->is_immutable = call->function->variant;
    return GF_OK;
}

GF_HANDLER(buffer_sub_data)
{
    gf_buffer_object *buffer = bound(machine, call, 0);
    const gf_gl_value *data = &call->arguments[3];
    if (data->kind == GF_VALUE_BLOB && data->size && contains(buffer, gf_arg_size(call, 1), data->size))
        memcpy(gf_buffer_edit(buffer) + gf_arg_size(call, 1), data->bytes, data->size);
    return GF_OK;
}

GF_HANDLER(copy_buffer)
{
    gf_buffer_object *from = bound(machine, call, 0), *to = bound(machine, call, 1);
    uint64_t from_offset = gf_arg_size(call, 2), to_offset = gf_arg_size(call, 3), size = gf_arg_size(call, 4);
    if (!size || !contains(from, from_offset, size) || !contains(to, to_offset, size))
        return GF_OK;
    memmove(gf_buffer_edit(to) + to_offset, from->bytes + from_offset, size);
    return gf_raise_refusal(from->refusal, error) == GF_OK ? GF_OK : gf_keep_refusal(&to->refusal, error);
}

/* The variant is true for glMapBufferRange. */
GF_HANDLER(map_buffer)
{
    gf_buffer_object *buffer = bound(machine, call, 0);
    uint64_t address = (uint64_t)gf_value_integer(&call->result);
    if (!buffer || !address)
        return GF_OK;
    bool is_range = call->function->variant;
    uint64_t offset = is_range ? gf_arg_size(call, 1) : 0, size = is_range ? gf_arg_size(call, 2) : buffer->size;
    if (!contains(buffer, offset, size))
        return GF_OK;
    gf_buffer_unmap(buffer);
    buffer->map_address = address;
    buffer->map_offset = offset;
    buffer->map_size = size;
    buffer->next_mapped = machine->mapped;
    machine->mapped = buffer;
    return GF_OK;
}

GF_HANDLER(unmap_buffer)
{
    if (bound(machine, call, 0))
        gf_buffer_unmap(bound(machine, call, 0));
    return GF_OK;
}

GF_HANDLER(begin_feedback)
{
    gf_refusal_set(machine, error, "transform feedback");
    for (int i = 0; i < GF_FEEDBACK_BINDINGS; i++)
        if (machine->context->feedback_buffers[i].buffer)
            GF_TRY(gf_keep_refusal(&machine->context->feedback_buffers[i].buffer->refusal, error));
    return GF_OK;
}

const gf_function_row gf_buffer_functions[] = {
    {"glBindBuffer", bind_buffer, 0},
    {"glBindBufferBase", bind_range, 0},
    {"glBindBufferRange", bind_range, 0},
    {"glDeleteBuffers", delete_buffers, 0},
    {"glBufferData", buffer_data, false},
    {"glBufferStorage", buffer_data, true},
    {"glBufferSubData", buffer_sub_data, 0},
    {"glCopyBufferSubData", copy_buffer, 0},
    {"glMapBuffer", map_buffer, false},
    {"glMapBufferRange", map_buffer, true},
    {"glUnmapBuffer", unmap_buffer, 0},
    {"glBeginTransformFeedback", begin_feedback, 0},
    {0},
};
