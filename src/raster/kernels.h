/* The inner loops: one table for each instruction set, all giving the scalar table's bytes. */
#ifndef GF_RASTER_KERNELS_H
#define GF_RASTER_KERNELS_H

#include "raster/fragment.h"

enum {
    GF_BAND_ROWS = 16,
    GF_BLOCK_SIDE = 4, /* a kernel may rewrite, unchanged, any pixel in the same aligned square as one that it draws */
};

/* Is told of every fragment at one pixel. */
typedef struct gf_watch {
    gf_target target;
    int column, row;
    void (*see)(void *context, size_t draw, size_t triangle, const gf_fragment *fragment);
    void *context;
} gf_watch;

/* Some rows of a target, which one thread has to itself. */
typedef struct gf_band {
    gf_color *pixels; /* of row `top` */
    size_t stride;    /* in pixels; a multiple of GF_BLOCK_SIDE */
    uint32_t *depths; /* stride * GF_BAND_ROWS, in an order of the kernel's choosing; NULL if no paint tests them */
    int top;
    gf_box scissor; /* the view's, cut down to these rows */
    const gf_view *view;
    const gf_paint *paints;
    size_t first_draw;     /* the list's number for paints[0] */
    const gf_watch *watch; /* NULL unless it is on this target */
    void *scratch;         /* the thread's own scratch_bytes, at first zero */
} gf_band;

typedef struct gf_kernels {
    size_t scratch_bytes;

    /* gf_project, for vertices first..first+count-1. */
    void (*project)(const gf_view *view, const gf_paint *paint, size_t first, size_t count, gf_vertex_slot *out);

    /* Sets `count` 32-bit values. */
    void (*fill)(void *values, size_t count, uint32_t value);

    /* Draws triangles[picks[0]], triangles[picks[1]] and so on, in that order. */
    void (*draw)(const gf_band *band, const gf_triangle *triangles, const uint32_t *picks, size_t count);
} gf_kernels;

/* A build has only those of its own kind of processor. */
extern const gf_kernels gf_kernels_scalar, gf_kernels_avx2, gf_kernels_avx512, gf_kernels_neon;

/* `isa` is one that gf_isa_resolve gave. */
const gf_kernels *gf_kernels_for(gf_isa isa);

#endif
