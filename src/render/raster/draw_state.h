/* A draw's state, worked out once into the form that the kernels read. */
#ifndef GF_RENDER_RASTER_DRAW_STATE_H
#define GF_RENDER_RASTER_DRAW_STATE_H

#include "base/minmax.h"
#include "render/draw/list.h"
#include "render/draw/state.h"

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

/* Columns left..right-1 of rows top..bottom-1. Rows are numbered as they lie in memory. */
typedef struct gf_box {
    int left, top, right, bottom;
} gf_box;

static inline bool gf_boxes_equal(gf_box a, gf_box b)
{
    return a.left == b.left && a.top == b.top && a.right == b.right && a.bottom == b.bottom;
}

static inline bool gf_box_is_empty(gf_box box)
{
    return box.left >= box.right || box.top >= box.bottom;
}

/* The part of one that is in the other, which may be empty. */
static inline gf_box gf_box_within(gf_box a, gf_box b)
{
    return (gf_box){gf_max_int(a.left, b.left), gf_max_int(a.top, b.top), gf_min_int(a.right, b.right),
                    gf_min_int(a.bottom, b.bottom)};
}

/* The smallest box that holds both. */
static inline gf_box gf_box_around(gf_box a, gf_box b)
{
    if (gf_box_is_empty(a) || gf_box_is_empty(b))
        return gf_box_is_empty(b) ? a : b;
    return (gf_box){gf_min_int(a.left, b.left), gf_min_int(a.top, b.top), gf_max_int(a.right, b.right),
                    gf_max_int(a.bottom, b.bottom)};
}

/* The part of `within` that one of GL's rectangles covers; all zero if that is nothing. */
gf_box gf_box_cut(gf_box within, gf_viewport rectangle, int target_height, bool rows_run_down);

typedef enum gf_blend_kind {
    GF_KIND_REPLACE,
    GF_KIND_PREMULTIPLIED,
    GF_KIND_OVER,     /* by alpha, and an opaque fragment hides the target */
    GF_KIND_BY_ALPHA, /* it adds, and each channel's factors are 0, 1, the fragment's alpha, or 1 minus that */
    GF_KIND_OTHER
} gf_blend_kind;

/* Each channel's factor is (alpha & from_alpha) ^ inverted. */
typedef struct gf_alpha_factors {
    uint32_t from_alpha, inverted;
} gf_alpha_factors;

/* The fixed state on one target. */
typedef struct gf_output {
    gf_fixed_state fixed; /* its tests are on only if the target has their buffers */
    gf_box scissor;       /* all that may be drawn */
    bool uses_depths;     /* for the depth or the stencil test */
    bool tests_late;      /* it has more than a depth test of LESS or LESS_EQUAL */
    gf_blend_kind blend_kind;
    gf_alpha_factors source_factors, target_factors;
    uint32_t masked_bits; /* of a pixel */
} gf_output;

/* `within` is the part of the viewport that is on the target. */
void gf_output_prepare(gf_output *out, const gf_fixed_state *fixed, gf_box within, int target_height,
                       bool rows_run_down);

/* What a shader's fast form does to a texel, if a tint by bytes is not all of it. */
typedef struct gf_texel_map {
    bool is_swizzled, is_scaled;
    uint8_t sources[4];  /* the channel that each takes, before... */
    uint32_t kept, ones; /* ...the whole is ANDed and ORed with these */
    float scales[2][4];  /* in place of the tint: each channel, in 0..1, is multiplied by one and then the other */
} gf_texel_map;

typedef struct gf_draw_state {
    const gf_draw_desc *draw; /* for its vertices; NULL unless it is from a list */
    const gf_output *output;
    gf_texture texture;
    const gf_texel_map *map;          /* only with a texture, and usually NULL */
    const struct gf_program *program; /* if not NULL, this colours the fragments, and no kernel here can */
    size_t number;                    /* for a watch */
    uint32_t run;   /* the kernels take triangles together if this is the same: so is the scissor, and states ascend */
    gf_color color; /* of every vertex, unless `shaded` */
    bool shaded;    /* the vertices differ in colour (Gouraud shading) */
    bool straight_colors, opaque_after_cutoff; /* as in gf_draw_desc */
    bool is_back;                              /* set only if the two faces are treated differently */
} gf_draw_state;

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

/* `target_texture` is read only if the draw samples a target. The caller sets the output, the number and the run. */
gf_draw_state gf_draw_state_of(const gf_pass_desc *pass, const gf_draw_desc *draw, const gf_texture *target_texture);

#endif
