/* The names that a game gives to its objects and to groups of calls, for debuggers. */
#include "game/state/calls/calls.h"

#include "base/limits.h"

#include <stdio.h>

GF_HANDLER(label_object)
{
    gf_context *context = machine->context;
    uint32_t kind = gf_arg_uint(call, 0);
    const gf_table *table = kind == GL_TEXTURE                                    ? &context->shared->textures
                            : kind == GL_FRAMEBUFFER                              ? &context->framebuffers
                            : kind == GL_PROGRAM || kind == GL_PROGRAM_OBJECT_EXT ? &context->shared->programs
                                                                                  : NULL;
    gf_object *object = table ? gf_table_find(table, gf_arg_uint(call, 1)) : NULL;
    if (!object)
        return GF_OK;
    char label[GF_MAX_NAME_BYTES];
    (void)snprintf(label, sizeof label, "%s", gf_value_text(&call->arguments[3]));
    gf_free(object->label);
    object->label = label[0] ? gf_copy_string(label) : NULL;
    return object->label || !label[0] ? GF_OK : gf_fail_memory(error);
}

/* The variant is the index of the text. */
GF_HANDLER(push_group)
{
    gf_context *context = machine->context;
    if (context->group_count == GF_COUNT(context->group_starts))
        return GF_OK;
    context->group_starts[context->group_count++] = context->groups.size;
    gf_buffer_printf(&context->groups, "%s%.*s", context->groups.size ? "/" : "", GF_MAX_NAME_BYTES,
                     gf_value_text(&call->arguments[call->function->variant]));
    return gf_buffer_status(&context->groups, error);
}

GF_HANDLER(pop_group)
{
    gf_context *context = machine->context;
    if (context->group_count)
        gf_buffer_truncate(&context->groups, context->group_starts[--context->group_count]);
    return GF_OK;
}

const gf_function_row gf_label_functions[] = {
    {"glObjectLabel", label_object, 0},
    {"glLabelObject", label_object, 0},
    {"glPushDebugGroup", push_group, 3},
    {"glPushGroupMarker", push_group, 1},
    {"glPopDebugGroup", pop_group, 0},
    {"glPopGroupMarker", pop_group, 0},
    {0},
};
