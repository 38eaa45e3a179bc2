/* What a framebuffer draws into, and clearing it. */
#include "game/state/draw/draw.h"

static gf_gl_surface *surface_of(const gf_attachment *attachment)
{
    const gf_texture_object *texture = attachment->texture;
    bool exists = texture && attachment->face < gf_surface_count(texture, attachment->level);
    return exists ? texture->surfaces[attachment->level][attachment->face] : NULL;
}

static bool is_complete(const gf_context *context, const gf_framebuffer_object *framebuffer, gf_attached *out)
{
    bool has_any = false;
    for (int i = 0; i < GF_ATTACHMENTS; i++) {
        const gf_attachment *attachment = &framebuffer->attachments[i];
        const gf_gl_surface *surface = surface_of(attachment);
        if (!attachment->texture)
            continue;
        has_any = true;
        if (attachment->texture->unsupported) {
            out->unsupported = attachment->texture->unsupported;
            continue;
        }
        if (attachment->is_whole)
            out->unsupported = "drawing into all the layers or faces of a texture";
        unsigned needed = i == GF_ATTACH_DEPTH ? GF_FORMAT_DEPTH : i == GF_ATTACH_STENCIL ? GF_FORMAT_STENCIL : 0;
        unsigned has = surface ? surface->format.flags & (GF_FORMAT_DEPTH | GF_FORMAT_STENCIL) : 0;
        if (!surface || (needed ? !(has & needed) : has))
            return false;
        uint32_t base = surface->format.base;
        if (base == GL_ALPHA || base == GL_LUMINANCE || base == GL_LUMINANCE_ALPHA || base == GL_INTENSITY) {
            if (context->is_es)
                return false;
            out->unsupported = "a target of alpha, luminance or intensity";
        }
    }
    out->depth = surface_of(&framebuffer->attachments[GF_ATTACH_DEPTH]);
    out->stencil = surface_of(&framebuffer->attachments[GF_ATTACH_STENCIL]);
    return has_any;
}

static gf_gl_surface *color_of(const gf_framebuffer_object *framebuffer, uint32_t buffer)
{
    return buffer == GL_NONE ? NULL : surface_of(&framebuffer->attachments[buffer - GL_COLOR_ATTACHMENT0]);
}

static bool attach_window(const gf_drawable *window, gf_attached *out)
{
    if (!window || !window->color)
        return false;
    out->colors[0] = window->color;
    out->depth = window->lacks_depth ? NULL : window->depth;
    out->stencil = window->lacks_stencil ? NULL : window->depth;
    return true;
}

void gf_narrow_scissor(bool *has_scissor, gf_viewport *scissor, gf_viewport within)
{
    const gf_viewport box = *has_scissor ? *scissor : within;
    int left = gf_max_int(box.x, within.x), bottom = gf_max_int(box.y, within.y);
    double right = gf_min_double((double)box.x + box.width, within.x + within.width);
    double top = gf_min_double((double)box.y + box.height, within.y + within.height);
    *scissor = (gf_viewport){left, bottom, (int)gf_max_double(right - left, 0), (int)gf_max_double(top - bottom, 0)};
    *has_scissor = true;
}

static void keep_in_attachments(const gf_framebuffer_object *framebuffer, gf_attached *out)
{
    gf_viewport common = {0, 0, INT32_MAX, INT32_MAX};
    for (int i = 0; i < GF_ATTACHMENTS; i++) {
        const gf_gl_surface *surface = surface_of(&framebuffer->attachments[i]);
        common.width = surface ? gf_min_int(common.width, surface->width) : common.width;
        common.height = surface ? gf_min_int(common.height, surface->height) : common.height;
    }
    for (int i = 0; i < GF_MAX_DRAW_BUFFERS; i++)
        if (out->colors[i] && (out->colors[i]->width > common.width || out->colors[i]->height > common.height))
            gf_narrow_scissor(&out->has_scissor, &out->scissor, common);
}

bool gf_attached_for_drawing(const gf_context *context, gf_attached *out)
{
    const gf_framebuffer_object *framebuffer = context->draw_framebuffer;
    *out = (gf_attached){.has_scissor = gf_is_enabled(context, GF_CAP_SCISSOR_TEST), .scissor = context->fixed.scissor};
    if (!(framebuffer ? is_complete(context, framebuffer, out) : attach_window(context->window, out)))
        return false;
    for (int i = 0; framebuffer && i < GF_MAX_DRAW_BUFFERS; i++)
        out->colors[i] = color_of(framebuffer, framebuffer->draw_buffers[i]);
    if (framebuffer)
        keep_in_attachments(framebuffer, out);
    else if (context->window_draw_buffer == GL_NONE)
        out->colors[0] = NULL;
    return true;
}

bool gf_attached_for_reading(const gf_context *context, gf_attached *out)
{
    const gf_framebuffer_object *framebuffer = context->read_framebuffer;
    *out = (gf_attached){0};
    if (!framebuffer) {
        uint32_t buffer = context->window_read_buffer;
        if (buffer == GL_FRONT || buffer == GL_FRONT_LEFT || buffer == GL_LEFT)
            out->unsupported = "copying from GL_FRONT";
        return attach_window(context->read_window, out);
    }
    out->colors[0] = color_of(framebuffer, framebuffer->read_buffer);
    return is_complete(context, framebuffer, out);
}

const gf_srgb *gf_srgb_of(const gf_machine *machine, const gf_gl_surface *color, const gf_drawable *window)
{
    const gf_context *context = machine->context;
    if (!color || !gf_is_enabled(context, GF_CAP_SRGB))
        return NULL;
    bool is_srgb = color->is_window ? !context->is_es || window->is_srgb : color->format.flags & GF_FORMAT_SRGB;
    return is_srgb ? &machine->srgb : NULL;
}

gf_status gf_make_target(gf_machine *machine, gf_gl_surface *color, gf_gl_surface *depth, gf_framebuffer *out,
                         gf_error *error)
{
    *out = (gf_framebuffer){0};
    if (color) {
        GF_TRY(gf_surface_allocate(machine, color, error));
        out->color = color->image;
        out->has_no_alpha = !(gf_format_channels(&color->format) & GF_CHANNEL_ALPHA);
        out->precision = color->format.precision;
        out->srgb = gf_srgb_of(machine, color, machine->context->window);
        out->is_window = color->is_window;
    }
    if (depth) {
        GF_TRY(gf_surface_allocate(machine, depth, error));
        out->depth = depth->depth;
        out->has_depth = depth->format.flags & GF_FORMAT_DEPTH;
        out->has_stencil = depth->format.flags & GF_FORMAT_STENCIL;
        out->is_window = depth->is_window;
    }
    return GF_OK;
}

gf_status gf_report_drawn(gf_machine *machine, gf_drawn *drawn, gf_error *error)
{
    const gf_machine_hooks *hooks = &machine->options.hooks;
    const gf_context *context = machine->context;
    if (!hooks->on_draw)
        return GF_OK;
    drawn->frame = machine->frame;
    drawn->call = machine->call;
    drawn->group = gf_buffer_text(&context->groups);
    drawn->target_label = context->draw_framebuffer ? context->draw_framebuffer->object.label : NULL;
    return hooks->on_draw(hooks->context, drawn, error);
}

static gf_status clear_pair(gf_machine *machine, gf_clear_call clear, const float *levels, gf_gl_surface *color,
                            gf_gl_surface *depth, const gf_attached *attached, gf_error *error)
{
    const char *unsupported = attached->unsupported;
    if (!(clear.clears_color = color != NULL) && !clear.clears_depth && !clear.stencil_mask)
        return GF_OK;
    if (color) {
        unsigned stored = gf_format_channels(&color->format);
        gf_surface_touch(machine, color, true, gf_clear_covers(&clear, color) && !(clear.masked_channels & stored));
        if (color->format.bits[0])
            gf_format_reduce(&color->format, (uint8_t *)&clear.color, 1);
        memcpy(clear.deep_color, levels, sizeof clear.deep_color);
        gf_surface_note_range(color, (gf_box){0, 0, color->width, color->height}, levels);
        clear.masked_channels |= ~stored & (GF_CHANNEL_GREEN | GF_CHANNEL_BLUE);
    }
    bool writes_depth = depth && (clear.clears_depth || clear.stencil_mask);
    if (writes_depth)
        gf_surface_touch(machine, depth, true,
                         gf_clear_covers(&clear, depth) &&
                             (clear.clears_depth || !(depth->format.flags & GF_FORMAT_DEPTH)) &&
                             (clear.stencil_mask == 255 || !(depth->format.flags & GF_FORMAT_STENCIL)));
    gf_framebuffer target;
    gf_status status = unsupported ? gf_refuse(machine, error, "%s", unsupported)
                                   : gf_make_target(machine, color, depth, &target, error);
    if (status != GF_OK) {
        GF_TRY(gf_surface_absorb(color, status, error));
        return gf_surface_absorb(writes_depth ? depth : NULL, status, error);
    }
    if (target.srgb)
        clear.color = gf_srgb_encode(target.srgb, levels);
    gf_drawn drawn = {.kind = GF_DRAWN_CLEAR, .target = &target, .serial = color ? color->serial : 0, .clear = &clear};
    GF_TRY(gf_report_drawn(machine, &drawn, error));
    if (machine->history)
        GF_TRY(gf_history_clear(machine, &clear, target.srgb ? NULL : levels, color ? color : attached->colors[0],
                                depth, error));
    return gf_pipeline_clear(machine->pipeline, &target, &clear, error);
}

gf_status gf_machine_clear(gf_machine *machine, const gf_clear_values *values, gf_error *error)
{
    const gf_context *context = machine->context;
    const gf_fixed_state *fixed = &context->fixed;
    gf_attached attached;
    GF_TRY(gf_raise_refusal(machine->unknown_call, error));
    if (gf_is_enabled(context, GF_CAP_DISCARD) || !gf_attached_for_drawing(context, &attached))
        return GF_OK;
    gf_clear_call only_color = {.number = machine->call->number,
                                .color = gf_color_of_floats(values->color),
                                .depth = gf_clamp_float(values->depth, 0, 1),
                                .stencil = values->stencil,
                                .scissor_test = attached.has_scissor,
                                .scissor = attached.scissor};
    gf_clear_call all = only_color, only_stencil = only_color;
    all.clears_depth = attached.depth && values->mask & GL_DEPTH_BUFFER_BIT && fixed->depth_write;
    if (attached.stencil && values->mask & GL_STENCIL_BUFFER_BIT)
        (attached.stencil == attached.depth ? &all : &only_stencil)->stencil_mask = fixed->stencil[0].write_mask;
    for (int i = 0; i < GF_MAX_DRAW_BUFFERS; i++) {
        bool is_cleared = values->mask & GL_COLOR_BUFFER_BIT && values->draw_buffers >> i & 1;
        all.masked_channels = only_color.masked_channels = context->masked_channels[i];
        GF_TRY(clear_pair(machine, i ? only_color : all, values->color, is_cleared ? attached.colors[i] : NULL,
                          i ? NULL : attached.depth, &attached, error));
    }
    only_stencil.masked_channels = context->masked_channels[0];
    return clear_pair(machine, only_stencil, values->color, NULL, attached.stencil, &attached, error);
}
