/* The inner loops: one table for each instruction set, all giving the scalar table's bytes. */
#ifndef GF_RENDER_RASTER_KERNELS_H
#define GF_RENDER_RASTER_KERNELS_H

#include "render/raster/fragment.h"
#include "render/raster/sprite.h"

enum {
    GF_BAND_ROWS = 16,
    GF_BLOCK_SIDE = 4, /* a kernel may rewrite, unchanged, any pixel in the same aligned square as one that it draws */
};

/* A band's depths lie in columns of blocks, so that those of any block are side by side. */
static inline uint32_t gf_depth_index(int column, int row_in_band)
{
    return (uint32_t)((column & -GF_BLOCK_SIDE) * GF_BAND_ROWS + row_in_band * GF_BLOCK_SIDE +
                      (column & (GF_BLOCK_SIDE - 1)));
}

static inline size_t gf_band_depth_count(int width)
{
    return gf_div_ceil((size_t)width, GF_BLOCK_SIDE) * GF_BLOCK_SIDE * GF_BAND_ROWS;
}

/* A callback that receives every fragment drawn at one pixel; or, with a mask, at each pixel that it marks, and
 * then the rest of the target is not drawn. */
typedef struct gf_watch {
    gf_target target;
    int column, row;
    const bool *mask;
    size_t mask_width;
    void (*on_fragment)(void *context, size_t draw, size_t triangle, const gf_fragment *fragment);
    void *context;
} gf_watch;

/* Sets `count` 32-bit values. */
typedef void gf_fill(void *values, size_t count, uint32_t value);

/* Sets those bits of each word as they are in `value`. `count` is a multiple of GF_BAND_ROWS. */
void gf_clear_depths(uint32_t *words, size_t count, uint32_t bits, uint32_t value, gf_fill *fill);

/* The pixels of a thread's next band, and the texels that it will likely want. Memory is fastest when it is read in
 * order, so they are prefetched from end to end, bit by bit, while this band is drawn. */
typedef struct gf_lookahead {
    const gf_color *pixels, *texels;            /* the same, until a texture is known */
    ptrdiff_t pixel_offset, texel_offset, left; /* in pixels */
} gf_lookahead;

/* Some rows of a target, which one thread has to itself. */
typedef struct gf_band {
    gf_color *pixels; /* of row `top` */
    size_t stride;    /* in pixels; a multiple of GF_BLOCK_SIDE if there are triangles */
    int top, rows;
    gf_lookahead ahead;
    bool outgrows_cache; /* the whole target is larger than the cache */
    uint32_t *depths;    /* by gf_depth_index; NULL if no draw tests them */

    /* While a clear is pending, only the `written` spans hold pixels; the rest counts as clear_color. */
    bool clear_pending;
    gf_color clear_color;
    gf_span written[GF_BAND_ROWS];

    gf_box whole_scissor, scissor; /* of the triangles being drawn, and that cut down to these rows */
    bool rows_run_down;
    const gf_draw_state *states;
    bool any_shaded;       /* some draw has vertex colours */
    const gf_watch *watch; /* NULL unless it is on this target */
    void *scratch;         /* the thread's own scratch_bytes, at first zero */
} gf_band;

/* Carries out a pending clear, on the pixels that have not been written. */
void gf_band_flush_clear(gf_band *band, gf_fill *fill);

/* Marks a span as written. True if the clear is still pending, so the caller must write all of the span. Otherwise
 * the clear has been flushed. */
bool gf_band_claim(gf_band *band, int row_in_band, gf_span span, gf_fill *fill);

typedef struct gf_kernels {
    size_t scratch_bytes;

    /* gf_project, for vertices first..first+count-1. */
    void (*project)(const gf_view *view, const gf_draw_state *state, size_t first, size_t count, gf_vertex_slot *out);

    gf_fill *fill;

    /* Draws triangles[order[0]], triangles[order[1]] and so on, in that order. */
    void (*draw)(gf_band *band, const gf_triangle *triangles, const uint32_t *order, size_t count);

    /* NULL in the scalar table, which takes no short cuts. `is_alone` if nothing else is drawn in the band. */
    void (*draw_sprite)(gf_band *band, const gf_draw_state *state, const gf_sprite *sprite, bool is_alone);
} gf_kernels;

/* A build has only those of its own kind of processor. */
extern const gf_kernels gf_kernels_scalar, gf_kernels_avx2, gf_kernels_avx512, gf_kernels_neon;

/* `isa` is one that gf_isa_resolve gave. */
const gf_kernels *gf_kernels_for(gf_isa isa);

#endif
