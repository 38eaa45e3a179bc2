/* The calls of one frame that touched one pixel of a game's window. */
#ifndef GF_GAME_INSPECT_HISTORY_H
#define GF_GAME_INSPECT_HISTORY_H

#include "base/buffer.h"
#include "game/state/machine.h"

typedef enum gf_history_form {
    GF_HISTORY_TEXT,
    GF_HISTORY_JSON,
    GF_HISTORY_TOP /* only the last call that changed the pixel, in a few words */
} gf_history_form;

/* Set the first three, and zero the rest. */
typedef struct gf_call_history {
    int x, y;
    gf_history_form form;

    gf_buffer steps;
    gf_buffer call; /* what is known of the call under way; in text, it is printed only before its first fragment */
    bool is_call_printed;
} gf_call_history;

/* For gf_machine_hooks.on_draw. End the pipeline's watch before the history is freed. */
gf_status gf_call_history_add(gf_call_history *history, gf_pipeline *pipeline, const gf_drawn *drawn, gf_error *error);

/* `shown` is the finished frame. */
gf_status gf_call_history_print(const gf_call_history *history, int frame, const gf_image *shown, gf_buffer *out,
                                gf_error *error);
void gf_call_history_free(gf_call_history *history);

#endif
