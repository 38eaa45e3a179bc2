/* Blits, copies into textures, and reading pixels back. */
#include "game/state/calls/calls.h"

static gf_corners corners_at(const gf_gl_call *call, int first)
{
    return (gf_corners){{gf_arg_int(call, first), gf_arg_int(call, first + 1)},
                        {gf_arg_int(call, first + 2), gf_arg_int(call, first + 3)}};
}

GF_HANDLER(blit)
{
    gf_context *context = machine->context;
    uint32_t mask = gf_arg_uint(call, 8), filter = gf_arg_uint(call, 9);
    gf_attached from, to;
    if ((filter != GL_NEAREST && (filter != GL_LINEAR || mask & ~(uint32_t)GL_COLOR_BUFFER_BIT)) ||
        !gf_attached_for_reading(context, &from) || !gf_attached_for_drawing(context, &to))
        return GF_OK;
    gf_copy copy = {.from = corners_at(call, 0), .to = corners_at(call, 4), .is_linear = filter == GL_LINEAR};
    copy.scissor = to.has_scissor ? &to.scissor : NULL;
    copy.unsupported = from.unsupported ? from.unsupported : to.unsupported;
    copy.decodes = gf_srgb_of(machine, from.colors[0], context->read_window);
    for (int i = 0; mask & GL_COLOR_BUFFER_BIT && i < GF_MAX_DRAW_BUFFERS; i++) {
        copy.encodes = gf_srgb_of(machine, to.colors[i], context->window);
        GF_TRY(gf_copy_pixels(machine, &copy, from.colors[0], to.colors[i], error));
    }
    copy.decodes = copy.encodes = false;
    copy.bits = GF_DEPTH_BITS;
    if (mask & GL_DEPTH_BUFFER_BIT)
        GF_TRY(gf_copy_pixels(machine, &copy, from.depth, to.depth, error));
    copy.bits = ~GF_DEPTH_BITS;
    return mask & GL_STENCIL_BUFFER_BIT ? gf_copy_pixels(machine, &copy, from.stencil, to.stencil, error) : GF_OK;
}

/* The call's arguments from `at` on are the x, y, width and height to read. */
static gf_status copy_into(gf_machine *machine, const gf_attached *from, int at, gf_gl_surface *to, int x, int y,
                           gf_error *error)
{
    gf_corners box = corners_at(machine->call, at);
    int64_t width = box.end[0], height = box.end[1];
    gf_copy copy = {.from = {{box.start[0], box.start[1]}, {box.start[0] + width, box.start[1] + height}},
                    .to = {{x, y}, {x + width, y + height}},
                    .bits = GF_DEPTH_BITS,
                    .unsupported = from->unsupported ? from->unsupported : gf_unsupported_transfer(machine->context)};
    return gf_copy_pixels(machine, &copy, to && to->format.flags & GF_FORMAT_DEPTH ? from->depth : from->colors[0], to,
                          error);
}

GF_HANDLER(copy_image)
{
    int face, level = gf_arg_int(call, 1), width = gf_arg_int(call, 5), height = gf_arg_int(call, 6);
    gf_texture_object *texture = gf_texture_of_call(machine, false, &face);
    gf_attached from;
    if (!gf_can_define_level(texture, level, width, height) || !gf_attached_for_reading(machine->context, &from))
        return GF_OK;
    /* The level that is replaced may be the very one that is read. */
    gf_gl_surface *fresh = NULL, **slot = &texture->surfaces[level][face];
    GF_TRY(gf_surface_define(machine, &fresh, width, height, gf_format_of(gf_arg_uint(call, 2)), error));
    gf_status status = copy_into(machine, &from, 3, fresh, 0, 0, error);
    gf_surface_drop(machine, *slot);
    *slot = fresh;
    return status == GF_OK ? gf_level_changed(machine, texture, level, error) : status;
}

/* The variant is 1 if a layer follows the x and y. */
GF_HANDLER(copy_sub_image)
{
    int face, x = gf_arg_int(call, 2), y = gf_arg_int(call, 3), at = 4 + call->function->variant;
    uint32_t level = gf_arg_uint(call, 1);
    gf_texture_object *texture = gf_texture_of_call(machine, call->function->variant, &face);
    face = call->function->variant ? gf_arg_int(call, 4) : face;
    bool exists = texture && level < GF_MAX_LEVELS && face >= 0 && face < gf_surface_count(texture, (int)level);
    gf_gl_surface *to = exists ? texture->surfaces[level][face] : NULL;
    gf_attached from;
    if (!to || !gf_surface_contains(to, x, y, gf_arg_int(call, at + 2), gf_arg_int(call, at + 3)) ||
        !gf_attached_for_reading(machine->context, &from))
        return GF_OK;
    GF_TRY(copy_into(machine, &from, at, to, x, y, error));
    return gf_level_changed(machine, texture, (int)level, error);
}

GF_HANDLER(read_back)
{
    if (machine->options.refuses_read_back)
        return gf_refuse(machine, error, "reading pixels back");
    gf_machine_warn(machine, GF_WARN_READ_BACK);
    gf_buffer_object *buffer = machine->context->buffers[GF_BIND_PACK];
    if (!buffer)
        return GF_OK;
    gf_refusal_set(machine, error, "drawing from a buffer that pixels were read into");
    return gf_keep_refusal(&buffer->refusal, error);
}

const gf_function_row gf_copy_functions[] = {
    {"glBlitFramebuffer", blit, 0},
    {"glCopyTexImage2D", copy_image, 0},
    {"glCopyTexSubImage2D", copy_sub_image, 0},
    {"glCopyTexSubImage3D", copy_sub_image, 1},
    {"glReadPixels", read_back, 0},
    {"glReadnPixels", read_back, 0},
    {"glGetTexImage", read_back, 0},
    {"glGetnTexImage", read_back, 0},
    {"glGetTextureImage", read_back, 0},
    {0},
};
