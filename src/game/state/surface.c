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
    **slot = (gf_gl_surface){.width = width, .height = height, .format = format};
    return GF_OK;
}

static size_t bytes_of(const gf_gl_surface *surface)
{
    return (size_t)surface->width * (size_t)surface->height * 4;
}

static void destroy(gf_machine *machine, gf_gl_surface *surface)
{
    machine->bytes -= sizeof *surface + (surface->image || surface->depth ? bytes_of(surface) : 0);
    gf_history_forget(machine, surface);
    gf_image_destroy(surface->image);
    gf_image_destroy(surface->clamped);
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
    if (!(gf_format_channels(format) & GF_CHANNEL_ALPHA))
        gf_format_reduce(format, surface->image->pixels, bytes_of(surface) / 4);
    return GF_OK;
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

void gf_surface_touch(gf_machine *machine, gf_gl_surface *surface, bool is_drawn, bool covers_all)
{
    surface->version = ++machine->version;
    surface->is_drawn = is_drawn || (surface->is_drawn && !covers_all);
    if (covers_all) {
        gf_free(surface->refusal);
        surface->refusal = NULL;
        gf_image_destroy(surface->clamped);
        surface->clamped = NULL;
        surface->wrong_pixels = 0;
    }
}

gf_status gf_surface_absorb(gf_gl_surface *surface, gf_status status, gf_error *error)
{
    if (status != GF_ERROR_UNAVAILABLE || (surface && surface->is_window))
        return status;
    return surface ? gf_keep_refusal(&surface->refusal, error) : GF_OK;
}
