/* Draws frames side by side, one on each thread, so that ticking, drawing and encoding all overlap.
 * Memory grows with the threads, never with the frames. */
#ifndef GF_TOOLS_PLAYBACK_H
#define GF_TOOLS_PLAYBACK_H

#include <goldframe/renderer.h>

#include "base/buffer.h"

typedef struct gf_shot {
    size_t index;
    const gf_draw_list *list;
    gf_image *frame;    /* may be changed */
    gf_buffer *encoded; /* empty at first: for `process` to leave something for `deliver` */
} gf_shot;

typedef gf_status gf_shot_function(void *context, const gf_shot *shot, gf_error *error);

typedef struct gf_playback {
    size_t count;
    int width, height; /* of the largest frame, to bound the memory */
    gf_renderer_desc renderer;
    const char *label; /* of the progress bar; NULL for none */
    void *context;

    /* Fills the list for a shot. Called in order, one at a time. */
    gf_status (*prepare)(void *context, size_t index, gf_draw_list *list, gf_error *error);
    gf_shot_function *process; /* on any thread, several at once; may be NULL */
    gf_shot_function *deliver; /* in order, one at a time; may be NULL */
} gf_playback;

/* The error is that of the first shot that failed. Every shot before it has been delivered. */
gf_status gf_playback_run(const gf_playback *playback, gf_error *error);

/* Makes *frame, which may be NULL, an image of the list's size, unless it is one already. */
gf_status gf_frame_fit(const gf_draw_list *list, gf_image **frame, gf_error *error);

#endif
