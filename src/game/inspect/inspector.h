/* What a game and a GL trace have in common as sources: a state machine whose draws are watched and altered. */
#ifndef GF_GAME_INSPECT_INSPECTOR_H
#define GF_GAME_INSPECT_INSPECTOR_H

#include "game/inspect/history.h"
#include "game/inspect/notes.h"
#include "game/inspect/uniforms.h"

/* Such a source's own struct begins with this, and sets `source`, `play` and `machine`. */
typedef struct gf_inspector {
    gf_source source;

    /* Draws up to that frame, which is drawn anew even if it was the last. */
    gf_status (*play)(gf_source *source, int number, const gf_image **out, gf_error *error);
    gf_machine *const *machine; /* where the source keeps the one that is playing, or NULL between plays */

    gf_machine_options options; /* for each such machine */
    gf_uniforms uniforms;
    gf_draw_notes *notes; /* if the source wants them */
    void (*warn)(const char *text);
    uint64_t warned[8]; /* hashes, so that a second play does not say it all again */

    int watched_frame;
    gf_call_history *history;
    gf_uniforms *listing;
} gf_inspector;

/* Takes --set, and refuses what only a scene takes. Free it even if this fails. */
gf_status gf_inspector_init(gf_inspector *inspector, const gf_source_options *options, const char *noun,
                            gf_error *error);
void gf_inspector_free(gf_inspector *inspector);

void gf_inspector_warn(gf_inspector *inspector, const char *text);

/* For the source's type. No frame is given until some draw, perhaps of a later frame, has used each --set. */
gf_status gf_inspector_read(gf_source *source, int number, gf_frame *out, gf_error *error);
gf_status gf_inspector_explain(gf_source *source, int number, int x, int y, bool as_json, gf_buffer *out,
                               gf_error *error);
gf_status gf_inspector_locate(gf_source *source, const gf_difference *difference, gf_causes *causes, gf_error *error);

/* NULL unless goldframe draws that source from GL calls. */
gf_inspector *gf_inspector_of(gf_source *source);

/* Reads a frame, and has a zeroed *out learn the uniforms of its draws. */
gf_status gf_inspector_list(gf_inspector *inspector, int number, gf_frame *frame, gf_uniforms *out, gf_error *error);

#endif
