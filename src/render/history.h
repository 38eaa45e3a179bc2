/* Everything that happened to one pixel, as told by the scalar kernels while they draw its band. */
#ifndef GF_RENDER_HISTORY_H
#define GF_RENDER_HISTORY_H

#include "render/raster/kernels.h"

typedef struct gf_pixel_event {
    size_t pass;          /* in list->passes */
    bool is_clear;        /* if so, only fragment.before and fragment.after are set */
    size_t draw;          /* in list->draws */
    size_t triangle;      /* within the draw */
    gf_fragment fragment; /* its `after` is the pixel from then on, whatever its result */
} gf_pixel_event;

/* In the order of drawing. With no events, the pixel is transparent black. */
typedef struct gf_pixel_history {
    gf_pixel_event *events;
    size_t count, capacity;
} gf_pixel_history;

/* `row` counts from the top of the frame, but from the bottom of any other target. A fragment's taps count likewise,
 * so follow a blit into its grab by asking for a tap of draw->texture_target, and keep the events of earlier passes.
 * Each call draws the frame once. The caller frees *out with gf_pixel_history_free; on failure it is empty. */
gf_status gf_pixel_history_of(const gf_draw_list *list, gf_target target, int column, int row, gf_pixel_history *out,
                              gf_error *error);
void gf_pixel_history_free(gf_pixel_history *history);

/* Draws the list on this thread, only for what the watch is told. */
gf_status gf_raster_watch(const gf_draw_list *list, const gf_watch *watch, gf_error *error);

#endif
