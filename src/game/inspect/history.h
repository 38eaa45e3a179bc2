/* The calls of one frame that touched one pixel of a game's window, or of a target that a call read. */
#ifndef GF_GAME_INSPECT_HISTORY_H
#define GF_GAME_INSPECT_HISTORY_H

#include "base/buffer.h"
#include "game/state/machine.h"
#include "oracle/diagnose/causes.h"

typedef enum gf_history_form {
    GF_HISTORY_TEXT,
    GF_HISTORY_JSON,
    GF_HISTORY_TOP /* only the last call that changed the pixel, in a few words */
} gf_history_form;

/* Each pixel that is followed into a target costs another play. */
enum { GF_MOST_FOLLOWED = 6, GF_MOST_TAPS = 64 };

/* A target's pixel, as one call found it; y is from the bottom. With no serial, the window's, and y is from the top. */
typedef struct gf_watched_pixel {
    int x, y;
    uint64_t serial, call;
    uint32_t texture; /* GL's number, or 0 if the call is a copy */
} gf_watched_pixel;

/* Set the first four, and zero the rest. */
typedef struct gf_call_history {
    gf_watched_pixel pixel;
    int frame; /* for a target, it becomes the last one that touched the pixel */
    gf_history_form form;
    const gf_causes *causes; /* or NULL. The top call is given with its values of the uniforms that these name. */

    gf_buffer steps;
    gf_watched_pixel reads[GF_MOST_FOLLOWED]; /* the latest that the steps took from targets */
    size_t read_count;

    /* Of the call under way. In text, it is printed only before its first fragment. */
    gf_buffer call;
    int call_frame;
    bool is_watching, is_call_printed;
    gf_watched_pixel sampled[GF_MAX_SAMPLERS]; /* with no serial, unless it is a target */
    struct {
        int sampler, x, y;
    } taps[GF_MOST_TAPS]; /* of the next fragment */
    size_t tap_count;
} gf_call_history;

/* For gf_machine_hooks.on_draw, in every frame. End the pipeline's watch before the history is freed. */
gf_status gf_call_history_add(gf_call_history *history, gf_pipeline *pipeline, const gf_drawn *drawn, gf_error *error);

/* Adds a target's history to those that are printed with the window's. */
gf_status gf_call_history_print_target(const gf_call_history *history, gf_buffer *targets, gf_error *error);

/* `color` is the finished frame's. */
gf_status gf_call_history_print(const gf_call_history *history, gf_color color, const char *targets, gf_buffer *out,
                                gf_error *error);
void gf_call_history_free(gf_call_history *history);

#endif
