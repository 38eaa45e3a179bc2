/* Framebuffer objects, renderbuffers and clears. */
#include "game/state/calls/calls.h"

#include "base/limits.h"

GF_HANDLER(bind_framebuffer)
{
    gf_context *context = machine->context;
    uint32_t target = gf_arg_uint(call, 0), name = gf_arg_uint(call, 1);
    gf_framebuffer_object *framebuffer = NULL;
    if (name && !(framebuffer = gf_table_get(machine, &context->framebuffers, &gf_framebuffer_type, name, error)))
        return error->status;
    if (target == GL_FRAMEBUFFER || target == GL_DRAW_FRAMEBUFFER)
        gf_object_bind(&context->draw_framebuffer, framebuffer);
    if (target == GL_FRAMEBUFFER || target == GL_READ_FRAMEBUFFER)
        gf_object_bind(&context->read_framebuffer, framebuffer);
    return GF_OK;
}

GF_HANDLER(delete_framebuffers)
{
    gf_context *context = machine->context;
    for (size_t n = 0; n < gf_value_count(&call->arguments[1]); n++) {
        uint32_t name = (uint32_t)gf_value_integer(&call->arguments[1].items[n]);
        const gf_framebuffer_object *framebuffer = gf_table_find(&context->framebuffers, name);
        if (context->draw_framebuffer == framebuffer)
            gf_object_bind(&context->draw_framebuffer, NULL);
        if (context->read_framebuffer == framebuffer)
            gf_object_bind(&context->read_framebuffer, NULL);
        gf_table_remove(&context->framebuffers, name);
    }
    return GF_OK;
}

GF_HANDLER(bind_renderbuffer)
{
    gf_context *context = machine->context;
    uint32_t name = gf_arg_uint(call, 1);
    gf_texture_object *found = NULL;
    if (name && !(found = gf_table_get(machine, &context->shared->renderbuffers, &gf_texture_type, name, error)))
        return error->status;
    gf_object_bind(&context->renderbuffer, found);
    return GF_OK;
}

GF_HANDLER(delete_renderbuffers)
{
    gf_context *context = machine->context;
    for (size_t n = 0; n < gf_value_count(&call->arguments[1]); n++) {
        uint32_t name = (uint32_t)gf_value_integer(&call->arguments[1].items[n]);
        const gf_texture_object *found = gf_table_find(&context->shared->renderbuffers, name);
        if (context->renderbuffer == found)
            gf_object_bind(&context->renderbuffer, NULL);
        gf_detach_texture(context, found);
        gf_table_remove(&context->shared->renderbuffers, name);
    }
    return GF_OK;
}

/* The variant is 1 if a number of samples comes before the format. */
GF_HANDLER(renderbuffer_storage)
{
    gf_texture_object *renderbuffer = machine->context->renderbuffer;
    int at = 1 + call->function->variant, width = gf_arg_int(call, at + 1), height = gf_arg_int(call, at + 2);
    if (!gf_can_define_level(renderbuffer, 0, width, height))
        return GF_OK;
    renderbuffer->unsupported = at == 2 && gf_arg_int(call, 1) > 0 ? "a multisampled renderbuffer" : NULL;
    return gf_surface_define(machine, &renderbuffer->surfaces[0][0], width, height, gf_format_of(gf_arg_uint(call, at)),
                             error);
}

/* The call's first two arguments name the framebuffer and the place. */
static gf_status attach(gf_context *context, const gf_gl_call *call, gf_texture_object *texture, int level, int face,
                        bool is_whole)
{
    gf_framebuffer_object *framebuffer =
        gf_arg_uint(call, 0) == GL_READ_FRAMEBUFFER ? context->read_framebuffer : context->draw_framebuffer;
    uint32_t place = gf_arg_uint(call, 1);
    for (uint32_t i = 0; framebuffer && level >= 0 && level < GF_MAX_LEVELS && i < GF_ATTACHMENTS; i++) {
        uint32_t own = i == GF_ATTACH_DEPTH     ? GL_DEPTH_ATTACHMENT
                       : i == GF_ATTACH_STENCIL ? GL_STENCIL_ATTACHMENT
                                                : GL_COLOR_ATTACHMENT0 + i;
        if (place != own && !(place == GL_DEPTH_STENCIL_ATTACHMENT && i >= GF_ATTACH_DEPTH))
            continue;
        gf_object_bind(&framebuffer->attachments[i].texture, texture);
        framebuffer->attachments[i].level = level;
        framebuffer->attachments[i].face = face;
        framebuffer->attachments[i].is_whole = is_whole;
    }
    return GF_OK;
}

GF_HANDLER(attach_renderbuffer)
{
    gf_texture_object *found = gf_table_find(&machine->context->shared->renderbuffers, gf_arg_uint(call, 3));
    return found || !gf_arg_uint(call, 3) ? attach(machine->context, call, found, 0, 0, false) : GF_OK;
}

/* The variant is the index of the texture: 3 if its target comes first, and otherwise 2. A layer may follow its level.
 */
GF_HANDLER(attach_texture)
{
    int at = call->function->variant;
    gf_texture_object *found = gf_table_find(&machine->context->shared->textures, gf_arg_uint(call, at));
    uint32_t face = 0;
    if (found && found->kind == GF_TEXTURE_CUBE)
        face = at == 3 ? gf_arg_uint(call, 2) - GL_TEXTURE_CUBE_MAP_POSITIVE_X : gf_arg_uint(call, 4);
    if (found && gf_has_layers(found))
        face = gf_arg_uint(call, at + 2);
    if ((!found && gf_arg_uint(call, at)) || face >= GF_MAX_GL_LAYERS)
        return GF_OK;
    bool is_whole = at == 2 && call->arguments[4].kind == GF_VALUE_NULL && found &&
                    (gf_has_layers(found) || found->kind == GF_TEXTURE_CUBE);
    return attach(machine->context, call, found, found ? gf_arg_int(call, at + 1) : 0, (int)face, is_whole);
}

static bool is_color_attachment(uint32_t value)
{
    return value - GL_COLOR_ATTACHMENT0 < GF_MAX_DRAW_BUFFERS;
}

/* The variant is the index of the buffer, or of a list of them. */
GF_HANDLER(draw_buffers)
{
    gf_framebuffer_object *framebuffer = machine->context->draw_framebuffer;
    uint32_t buffers[GF_MAX_DRAW_BUFFERS];
    for (size_t i = 0; i < GF_MAX_DRAW_BUFFERS; i++) {
        buffers[i] = (uint32_t)gf_value_integer(gf_value_item(&call->arguments[call->function->variant], i));
        if (buffers[i] != GL_NONE && is_color_attachment(buffers[i]) != (framebuffer != NULL))
            return GF_OK;
    }
    if (framebuffer)
        memcpy(framebuffer->draw_buffers, buffers, sizeof buffers);
    else
        machine->context->window_draw_buffer = buffers[0];
    return GF_OK;
}

GF_HANDLER(read_buffer)
{
    gf_framebuffer_object *framebuffer = machine->context->read_framebuffer;
    if (framebuffer && (gf_arg_uint(call, 0) == GL_NONE || is_color_attachment(gf_arg_uint(call, 0))))
        framebuffer->read_buffer = gf_arg_uint(call, 0);
    if (!framebuffer && !is_color_attachment(gf_arg_uint(call, 0)))
        machine->context->window_read_buffer = gf_arg_uint(call, 0);
    return GF_OK;
}

/* The driver's answer may tell what the window lacks. */
GF_HANDLER(describe_attachment)
{
    gf_drawable *window = machine->context->window;
    uint32_t buffer = gf_arg_uint(call, 1), key = gf_arg_uint(call, 2);
    const gf_gl_value *answer = &call->arguments[3];
    if (!window || machine->context->draw_framebuffer || gf_arg_uint(call, 0) == GL_READ_FRAMEBUFFER ||
        !gf_value_count(answer) || gf_value_integer(answer->items))
        return GF_OK;
    window->lacks_depth |= buffer == GL_DEPTH && key == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE;
    window->lacks_stencil |= buffer == GL_STENCIL && key == GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE;
    if (window->color && (buffer == GL_BACK || buffer == GL_FRONT_LEFT) && key == GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE)
        window->color->lacks_alpha = true;
    return GF_OK;
}

GF_HANDLER(clear)
{
    const gf_context *context = machine->context;
    uint32_t mask = gf_arg_uint(call, 0);
    if (mask & ~(uint32_t)(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT | GL_ACCUM_BUFFER_BIT))
        return GF_OK;
    gf_clear_values values = {mask, ~0u, context->clear_color, context->clear_depth, context->clear_stencil};
    return gf_machine_clear(machine, &values, error);
}

GF_HANDLER(clear_buffer)
{
    uint32_t buffer = gf_arg_uint(call, 0), index = gf_arg_uint(call, 1);
    const gf_gl_value *given = &call->arguments[2];
    float color[4];
    for (size_t c = 0; c < 4; c++)
        color[c] = (float)gf_value_real(gf_value_item(given, c));
    gf_clear_values values = {.color = color, .depth = color[0]};
    if (buffer == GL_COLOR && index < GF_MAX_DRAW_BUFFERS)
        values.mask = GL_COLOR_BUFFER_BIT, values.draw_buffers = 1u << index;
    if (buffer == GL_DEPTH || buffer == GL_DEPTH_STENCIL)
        values.mask = GL_DEPTH_BUFFER_BIT;
    if (buffer == GL_STENCIL || buffer == GL_DEPTH_STENCIL)
        values.mask |= GL_STENCIL_BUFFER_BIT;
    values.stencil = (uint8_t)gf_value_integer(buffer == GL_STENCIL ? gf_value_item(given, 0) : &call->arguments[3]);
    return gf_machine_clear(machine, &values, error);
}

const gf_function_row gf_framebuffer_functions[] = {
    {"glBindFramebuffer", bind_framebuffer, 0},
    {"glDeleteFramebuffers", delete_framebuffers, 0},
    {"glBindRenderbuffer", bind_renderbuffer, 0},
    {"glDeleteRenderbuffers", delete_renderbuffers, 0},
    {"glRenderbufferStorage", renderbuffer_storage, 0},
    {"glRenderbufferStorageMultisample", renderbuffer_storage, 1},
    {"glFramebufferRenderbuffer", attach_renderbuffer, 0},
    {"glFramebufferTexture1D", attach_texture, 3},
    {"glFramebufferTexture2D", attach_texture, 3},
    {"glFramebufferTexture3D", attach_texture, 3},
    {"glFramebufferTexture", attach_texture, 2},
    {"glFramebufferTextureLayer", attach_texture, 2},
    {"glDrawBuffer", draw_buffers, 0},
    {"glDrawBuffers", draw_buffers, 1},
    {"glReadBuffer", read_buffer, 0},
    {"glGetFramebufferAttachmentParameteriv", describe_attachment, 0},
    {"glClear", clear, 0},
    {"glClearBufferfv", clear_buffer, 0},
    {"glClearBufferiv", clear_buffer, 0},
    {"glClearBufferuiv", clear_buffer, 0},
    {"glClearBufferfi", clear_buffer, 0},
    {0},
};
