#include "game/state/context.h"
#include "game/state/history.h"

gf_status gf_surface_define(gf_machine *machine, gf_gl_surface **slot, int width, int height, gf_format format,
                            gf_error *error)
{
    gf_surface_drop(machine, *slot);
    *slot = NULL;
    if (width <= 0 || height <= 0)
        return GF_OK;
    GF_TRY(gf_machine_spend(machine, sizeof **slot, error));
    if (!(*slot = gf_alloc(1, sizeof **slot)))
        return gf_fail_memory(error);
    **slot = (gf_gl_surface){.width = width, .height = height, .serial = ++machine->surface_count, .format = format};
    return GF_OK;
}

static size_t bytes_with(const gf_gl_surface *surface, bool has_floats)
{
    return (size_t)surface->width * (size_t)surface->height * (has_floats ? 4 + 4 * sizeof(float) : 4);
}

static size_t bytes_of(const gf_gl_surface *surface)
{
    return bytes_with(surface, surface->format.precision);
}

static void drop_decoded(gf_machine *machine, gf_gl_surface *surface)
{
    machine->bytes -= surface->decoded ? bytes_with(surface, true) : 0;
    gf_image_destroy(surface->decoded);
    surface->decoded = NULL;
}

static void destroy(gf_machine *machine, gf_gl_surface *surface)
{
    machine->bytes -= sizeof *surface + (surface->image || surface->depth ? bytes_of(surface) : 0);
    gf_history_forget(machine, surface);
    gf_image_destroy(surface->image);
    drop_decoded(machine, surface);
    if (surface->depth)
        gf_depth_buffer_destroy(surface->depth);
    gf_free(surface->refusal);
    gf_free(surface);
}

void gf_surface_drop(gf_machine *machine, gf_gl_surface *surface)
{
    if (surface && surface->depth) {
        surface->next_dead = machine->dead_surfaces;
        machine->dead_surfaces = surface;
    } else if (surface) {
        destroy(machine, surface);
    }
}

void gf_surfaces_collect(gf_machine *machine)
{
    while (machine->dead_surfaces) {
        gf_gl_surface *surface = machine->dead_surfaces;
        machine->dead_surfaces = surface->next_dead;
        destroy(machine, surface);
    }
}

gf_status gf_surface_allocate(gf_machine *machine, gf_gl_surface *surface, gf_error *error)
{
    const gf_format *format = &surface->format;
    if (surface->image || surface->depth)
        return GF_OK;
    if (format->flags & GF_FORMAT_UNSUPPORTED)
        return format->name ? gf_refuse(machine, error, "the format %s", format->name)
                            : gf_refuse(machine, error, "the format 0x%04X", format->value);
    GF_TRY(gf_image_check_size("texture or target", surface->width, surface->height, error));
    GF_TRY(gf_machine_spend(machine, bytes_of(surface), error));
    if (format->flags & (GF_FORMAT_DEPTH | GF_FORMAT_STENCIL))
        return gf_depth_buffer_create(surface->width, surface->height, &surface->depth, error);
    GF_TRY(gf_image_create(surface->width, surface->height, &surface->image, error));
    if (format->precision)
        GF_TRY(gf_deep_create(surface->image, NULL, error));
    if (gf_format_channels(format) & GF_CHANNEL_ALPHA)
        return GF_OK;
    gf_format_reduce(format, surface->image->pixels, gf_image_bytes(surface->image) / 4);
    for (size_t at = 3; format->precision && at < gf_image_bytes(surface->image); at += 4)
        surface->image->floats[at] = 1;
    return GF_OK;
}

void gf_surface_note_range(gf_gl_surface *surface, gf_box box, const float color[4])
{
    bool is_within = true;
    for (int c = 0; c < 4; c++) /* half a level is only the rounding of a blend */
        is_within &= color[c] > -0.5f / 255 && color[c] < 255.5f / 255;
    if (is_within || !gf_format_is_float(&surface->format))
        return;
    const gf_box was = surface->beyond.right ? surface->beyond : box;
    surface->beyond = (gf_box){gf_min_int(was.left, box.left), gf_min_int(was.top, box.top),
                               gf_max_int(was.right, box.right), gf_max_int(was.bottom, box.bottom)};
}

void gf_surface_store(gf_gl_surface *surface, int column, int row, const float color[4])
{
    float kept[4] = {color[0], color[1], color[2], color[3]};
    gf_format_reduce_floats(&surface->format, kept);
    gf_surface_note_range(surface, (gf_box){column, row, column + 1, row + 1}, kept);
    gf_deep_store(surface->image, surface->format.precision, column, row, kept);
}

gf_status gf_surface_use(gf_machine *machine, gf_gl_surface *surface, gf_error *error)
{
    if (!surface->refusal)
        return gf_surface_allocate(machine, surface, error);
    *error = *surface->refusal;
    return GF_ERROR_UNAVAILABLE;
}

gf_status gf_surface_flush(gf_machine *machine, gf_gl_surface *surface, gf_error *error)
{
    GF_TRY(gf_surface_allocate(machine, surface, error));
    return surface->image ? gf_pipeline_flush_image(machine->pipeline, surface->image, error)
                          : gf_pipeline_flush(machine->pipeline, error);
}

gf_status gf_surface_decode(gf_machine *machine, gf_gl_surface *surface, gf_error *error)
{
    if (surface->decoded && surface->decoded_version == surface->version)
        return GF_OK;
    drop_decoded(machine, surface);
    GF_TRY(gf_surface_flush(machine, surface, error));
    GF_TRY(gf_machine_spend(machine, bytes_with(surface, true), error));
    GF_TRY(gf_image_copy(surface->image, &surface->decoded, error));
    GF_TRY(gf_deep_create(surface->decoded, NULL, error));
    for (size_t at = 0; at < gf_image_bytes(surface->image); at += 4)
        gf_srgb_decode(&machine->srgb, surface->image->pixels + at, surface->decoded->floats + at);
    surface->decoded_version = surface->version;
    return GF_OK;
}

void gf_surface_touch(gf_machine *machine, gf_gl_surface *surface, bool is_drawn, bool covers_all)
{
    surface->version = ++machine->version;
    surface->is_drawn = is_drawn || (surface->is_drawn && !covers_all);
    if (covers_all) {
        gf_free(surface->refusal);
        surface->refusal = NULL;
        surface->beyond = (gf_box){0};
        surface->has_rounded_texels = false;
    }
}

gf_status gf_surface_absorb(gf_gl_surface *surface, gf_status status, gf_error *error)
{
    if (status != GF_ERROR_UNAVAILABLE || (surface && surface->is_window))
        return status;
    return surface ? gf_keep_refusal(&surface->refusal, error) : GF_OK;
}
