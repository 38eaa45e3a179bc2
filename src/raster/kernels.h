/* The inner loops: one table for each instruction set, all giving the scalar table's bytes. */
#ifndef GF_RASTER_KERNELS_H
#define GF_RASTER_KERNELS_H

#include "raster/band.h"

typedef struct gf_kernels {
    size_t scratch_bytes;

    /* gf_project, for vertices first..first+count-1. */
    void (*project)(const gf_view *view, const gf_paint *paint, size_t first, size_t count, gf_vertex_slot *out);

    gf_fill *fill;

    /* Draws triangles[picks[0]], triangles[picks[1]] and so on, in that order. */
    void (*draw)(gf_band *band, const gf_triangle *triangles, const uint32_t *picks, size_t count);
} gf_kernels;

/* A build has only those of its own kind of processor. */
extern const gf_kernels gf_kernels_scalar, gf_kernels_avx2, gf_kernels_avx512, gf_kernels_neon;

/* `isa` is one that gf_isa_resolve gave. */
const gf_kernels *gf_kernels_for(gf_isa isa);

#endif
