#include "render/renderer.h"

#include "base/cpu.h"
#include "base/error.h"
#include "render/draw/check.h"
#include "render/image/image.h"
#include "render/raster/raster.h"

#include <stdio.h>

/* It has one back end or the other. */
struct gf_renderer {
    gf_raster *raster;
    gf_gl *gl;
    char raster_name[32];
};

static gf_status open_back_end(gf_renderer *renderer, const gf_renderer_desc *desc, gf_error *error)
{
    if (desc->backend == GF_BACKEND_GL)
        return gf_gl_create(&renderer->gl, error);
    if (desc->backend != GF_BACKEND_CPU)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%d is not a gf_backend", (int)desc->backend);
    gf_isa isa;
    GF_TRY(gf_isa_resolve(desc->isa, &isa, error));
    snprintf(renderer->raster_name, sizeof renderer->raster_name, "goldframe cpu (%s)", gf_isa_name(isa));
    return gf_raster_create(gf_kernels_for(isa), desc->threads, &renderer->raster, error);
}

gf_status gf_renderer_create(const gf_renderer_desc *desc, gf_renderer **out, gf_error *error)
{
    *out = NULL;
    gf_renderer_desc known = desc ? *desc : gf_renderer_defaults();
    gf_renderer *renderer = gf_alloc(1, sizeof *renderer);
    if (!renderer)
        return gf_fail_memory(error);
    gf_status status = open_back_end(renderer, &known, error);
    if (status == GF_OK)
        *out = renderer;
    else
        gf_renderer_destroy(renderer);
    return status;
}

void gf_renderer_destroy(gf_renderer *renderer)
{
    if (!renderer)
        return;
    gf_raster_destroy(renderer->raster);
    gf_gl_destroy(renderer->gl);
    gf_free(renderer);
}

gf_status gf_renderer_draw(gf_renderer *renderer, const gf_draw_list *list, gf_image *frame, gf_error *error)
{
    GF_TRY(gf_draw_list_check_begun(list, error));
    int width = gf_draw_list_width(list), height = gf_draw_list_height(list);
    if (!frame)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the frame is NULL; make a %dx%d image to draw into", width, height);
    if (frame->width != width || frame->height != height)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the frame is %dx%d, but the draw list is for %dx%d", frame->width,
                       frame->height, width, height);
    for (size_t i = 0; i < list->draw_count; i++)
        if (list->draws[i].desc.texture == frame)
            return gf_fail(error, GF_ERROR_ARGUMENT,
                           "the frame is also the texture of draw %zu; draw into another image", i);
    if (renderer->gl)
        return gf_gl_draw(renderer->gl, list, frame, error);
    return gf_raster_draw(renderer->raster, list, frame, NULL, error);
}

const char *gf_renderer_name(const gf_renderer *renderer)
{
    return renderer->gl ? gf_gl_name(renderer->gl) : renderer->raster_name;
}

gf_gl *gf_renderer_gl(gf_renderer *renderer)
{
    return renderer->gl;
}

void gf_renderer_reuse_grab(gf_renderer *renderer, bool reuses)
{
    if (renderer->raster)
        gf_raster_reuse_grab(renderer->raster, reuses);
}
