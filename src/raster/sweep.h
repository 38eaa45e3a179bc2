/* One trip over a surface, band by band on all threads: any clear that it owes, and then binned triangles. */
#ifndef GF_RASTER_SWEEP_H
#define GF_RASTER_SWEEP_H

#include "raster/bins.h"

/* One thread's memory. Zero is empty. */
typedef struct gf_workbench {
    void *kernel_scratch;
    gf_color *pixels; /* stands in for a band that is not a whole number of blocks */
    uint32_t *depths; /* for a surface that keeps none */
    size_t capacity;  /* of each of those two */
} gf_workbench;

typedef struct gf_sweep {
    const gf_kernels *kernels;
    gf_workbench *benches; /* one for each of the pool's threads */
    gf_surface *surface;
    const gf_batch *batch; /* NULL for a clear alone */
    const gf_bins *bins;
    size_t bins_count;
    const gf_watch *watch;
    size_t shares; /* a job takes one of so many shares of the bands that are left */
} gf_sweep;

static inline size_t gf_band_count(const gf_surface *surface)
{
    return gf_pieces((size_t)surface->stored.height, GF_BAND_ROWS);
}

static inline size_t gf_band_stride(const gf_surface *surface)
{
    return gf_pieces(surface->stride, GF_BLOCK_SIDE) * GF_BLOCK_SIDE;
}

/* False for want of memory. */
bool gf_sweep_run(gf_sweep *sweep, gf_pool *pool);
void gf_workbench_free(gf_workbench *bench);

#endif
