/* The CPU back end. A pass goes: project vertices, clip and bin triangles, then draw each band of rows by itself. */
#ifndef GF_RENDER_RASTER_RASTER_H
#define GF_RENDER_RASTER_RASTER_H

#include "render/raster/kernels.h"

typedef struct gf_raster gf_raster;

/* `threads` is as gf_pool_create takes it. The kernels must outlive the rasterizer. */
gf_status gf_raster_create(const gf_kernels *kernels, int threads, gf_raster **out, gf_error *error);
void gf_raster_destroy(gf_raster *raster);

/* `frame` has the list's size. `watch` may be NULL. */
gf_status gf_raster_draw(gf_raster *raster, const gf_draw_list *list, gf_image *frame, const gf_watch *watch,
                         gf_error *error);

/* See gf_renderer_reuse_grab. */
void gf_raster_reuse_grab(gf_raster *raster, bool reuses);

#endif
