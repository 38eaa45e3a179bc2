/* A run of a batch's triangles: clipped, culled, and listed by the bands that they touch. */
#ifndef GF_RASTER_BINS_H
#define GF_RASTER_BINS_H

#include "raster/batch.h"

typedef struct gf_band_range {
    uint16_t first, last;
} gf_band_range;

/* Zero is empty. Its memory is kept from one use to the next. */
typedef struct gf_bins {
    gf_triangle *triangles;
    gf_band_range *ranges; /* of each triangle */
    uint32_t *picks;       /* band b has those from starts[b] up to starts[b + 1] */
    uint32_t *starts;
    size_t count, triangle_capacity, range_capacity, pick_capacity, start_capacity;
    gf_arena cut_corners;
    bool failed; /* for want of memory */
} gf_bins;

/* Replaces the contents with the batch's triangles first..end-1. */
void gf_bins_fill(gf_bins *bins, const gf_batch *batch, size_t first, size_t end, size_t band_count);
void gf_bins_free(gf_bins *bins);

#endif
