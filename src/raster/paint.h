/* A draw's state, worked out once into the form that the kernels read. */
#ifndef GF_RASTER_PAINT_H
#define GF_RASTER_PAINT_H

#include "draw/list.h"

/* One direction of a texture. */
typedef struct gf_texture_axis {
    int size;
    int stored; /* texels in memory; any beyond them are like the last */
    gf_wrap wrap;
} gf_texture_axis;

/* GF_IMAGE_SLACK bytes can be read past the last texel. */
typedef struct gf_texture {
    const gf_color *texels; /* NULL: no texture */
    size_t stride;          /* in texels */
    gf_texture_axis u, v;
    ptrdiff_t ahead; /* texels to those that the next band will likely want, for prefetching */
    bool nearest;
} gf_texture;

typedef struct gf_paint {
    const gf_draw_desc *draw;
    gf_texture texture;
    gf_color color;    /* of every vertex, unless `shaded` */
    bool shaded;       /* the vertices differ in colour */
    bool tests_depth;  /* the draw asks for it, and the pass has a depth buffer */
    bool writes_depth; /* likewise */
} gf_paint;

static inline gf_texture gf_texture_of(const gf_color *texels, size_t stride, gf_target_size size,
                                       gf_target_size stored)
{
    return (gf_texture){.texels = texels,
                        .stride = stride,
                        .u = {.size = size.width, .stored = stored.width},
                        .v = {.size = size.height, .stored = stored.height}};
}

static inline bool gf_axis_wraps_by_mask(const gf_texture_axis *axis)
{
    return axis->wrap == GF_WRAP_REPEAT && (axis->size & (axis->size - 1)) == 0;
}

static inline bool gf_draw_tests_depth(const gf_pass_desc *pass, const gf_draw_desc *draw)
{
    return pass->has_depth && draw->depth_test != GF_DEPTH_OFF;
}

/* `target_texture` is read only if the draw samples a target. */
gf_paint gf_paint_of(const gf_pass_desc *pass, const gf_draw_desc *draw, const gf_texture *target_texture);

#endif
