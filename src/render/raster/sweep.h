/* One trip over a surface, band by band on all threads: any pending clear, and then the binned triangles. */
#ifndef GF_RENDER_RASTER_SWEEP_H
#define GF_RENDER_RASTER_SWEEP_H

#include "base/pool.h"
#include "render/raster/bins.h"
#include "render/raster/targets.h"

typedef struct gf_sweeper {
    const gf_kernels *kernels;
    gf_pool *pool;
    struct gf_sweep_scratch *scratch; /* one for each of the pool's threads */
} gf_sweeper;

/* `threads` is as gf_pool_create takes it. Free it even if this fails. */
gf_status gf_sweeper_init(gf_sweeper *sweeper, const gf_kernels *kernels, int threads, gf_error *error);
void gf_sweeper_free(gf_sweeper *sweeper);

typedef struct gf_band_sweep {
    gf_surface *surface;
    const gf_bins *bins;
    size_t bins_count; /* 0 for a clear alone */
    const gf_draw_state *states;
    bool rows_run_down, any_shaded;
    bool uses_depths; /* if not, their clear stays pending */
    bool is_one_run;
    bool is_sparse;        /* little of the surface is drawn, so no band is prefetched */
    const gf_watch *watch; /* the bands that it is in are drawn by the scalar kernels */

    /* Draws a run of triangles whose state has a program. */
    void (*draw_program)(void *context, int worker, gf_band *band, const gf_triangle *triangles, const uint32_t *order,
                         size_t count);
    void *context;
} gf_band_sweep;

static inline size_t gf_count_bands(const gf_surface *surface)
{
    return gf_div_ceil((size_t)surface->stored.height, GF_BAND_ROWS);
}

/* Lists one of the sweep's bins by band, once it has all its triangles. These two are false if memory runs out. */
bool gf_sweep_list(const gf_sweeper *sweeper, const gf_band_sweep *sweep, gf_bins *bins);
bool gf_sweep_bands(const gf_sweeper *sweeper, const gf_band_sweep *sweep);

#endif
