/* What frames.sum notes of a game's draws, and the causes that two such sets of notes show.
 *
 * Notes are kept for each program within each debug group, for each texture and for each uniform's name, and never for
 * each draw, so their size does not grow with the number of draws. docs/reference/formats.md lists them. */
#ifndef GF_GAME_INSPECT_NOTES_H
#define GF_GAME_INSPECT_NOTES_H

#include "game/state/machine.h"
#include "oracle/diagnose/causes.h"

/* A node is named KIND:NAME@GROUP, where either of the last two parts may be missing. */
enum {
    /* Of the draws of a "program", and of each "clear" and "copy". */
    GF_NOTE_COUNT = 'n', /* the number itself */
    GF_NOTE_VERTICES = 'v',
    GF_NOTE_SHADER = 's',
    GF_NOTE_BINDINGS = 't',
    GF_NOTE_SAMPLING = 'f',
    GF_NOTE_TARGET = 'g',
    GF_NOTE_VIEWPORT = 'w',
    GF_NOTE_SCISSOR = 'c',
    GF_NOTE_BLENDING = 'b',
    GF_NOTE_TESTS = 'd',
    GF_NOTE_CLEAR = 'k',

    GF_NOTE_TEXELS = 'x', /* of a "texture" */
    GF_NOTE_VALUES = 'u', /* of a "uniform" */

    /* Of the whole frame. */
    GF_NOTE_ORDER = 'o',
    GF_NOTE_INPUT = 'i',
};

typedef struct gf_draw_notes gf_draw_notes;

gf_status gf_draw_notes_create(gf_draw_notes **out, gf_error *error);
void gf_draw_notes_destroy(gf_draw_notes *notes);

/* Forgets every frame. The names that it has given to a sum stay valid. */
void gf_draw_notes_restart(gf_draw_notes *notes);

gf_status gf_draw_notes_add(gf_draw_notes *notes, const gf_drawn *drawn, gf_error *error);

/* `input` is the bytes of the events that came before this frame. */
gf_status gf_draw_notes_end_frame(gf_draw_notes *notes, int frame, const void *input, size_t size, gf_error *error);

gf_status gf_draw_notes_record(const gf_draw_notes *notes, gf_sum *sum, gf_error *error);

/* changes.c */
void gf_causes_from_draw_notes(const gf_sum *stored, const gf_sum *drawn, gf_causes *causes);

#endif
