/* Some rows of a target, which one thread has to itself. */
#ifndef GF_RASTER_BAND_H
#define GF_RASTER_BAND_H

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

/* Sets `count` 32-bit values. */
typedef void gf_fill(void *values, size_t count, uint32_t value);

typedef struct gf_band {
    gf_color *pixels; /* of row `top` */
    size_t stride;    /* in pixels; a multiple of GF_BLOCK_SIDE if there are triangles */
    int top, rows;
    ptrdiff_t ahead;     /* from a pixel to its fellow in the next band that this thread draws, for prefetching; or 0 */
    bool outgrows_cache; /* the whole target does */
    uint32_t *depths;    /* stride * GF_BAND_ROWS, in an order of the kernel's choosing; NULL if no paint tests them */

    /* While a clear is owed, only these spans hold pixels, and all the rest stands for clear_color. */
    bool owes_clear;
    gf_color clear_color;
    gf_span written[GF_BAND_ROWS];

    gf_box scissor; /* the view's, cut down to these rows */
    const gf_view *view;
    const gf_paint *paints;
    bool any_shaded;       /* among the paints */
    size_t first_draw;     /* the list's number for paints[0] */
    const gf_watch *watch; /* NULL unless it is on this target */
    void *scratch;         /* the thread's own scratch_bytes, at first zero */
} gf_band;

/* Makes every pixel real. */
void gf_band_settle(gf_band *band, gf_fill *fill);

/* True if the span still stands for clear_color, and the caller must now write all of it. If not, settles the band. */
bool gf_band_claim(gf_band *band, int row_in_band, gf_span span, gf_fill *fill);

#endif
