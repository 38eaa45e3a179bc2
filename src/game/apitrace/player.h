/* Plays an apitrace stream through the state machine, a frame at a time. */
#ifndef GF_GAME_APITRACE_PLAYER_H
#define GF_GAME_APITRACE_PLAYER_H

#include "game/apitrace/reader.h"
#include "game/state/machine.h"

typedef struct gf_player {
    gf_apitrace_reader *reader;
    gf_machine *machine;
    int frames;       /* given so far */
    bool has_swapped; /* the last of them ended with a swap */
} gf_player;

/* Reads nothing yet. Free it even if this fails. Zero is a freed one. */
gf_status gf_player_init(gf_player *player, gf_byte_source source, const gf_machine_options *options, gf_error *error);
void gf_player_free(gf_player *player);

/* Draws up to the next swap, and gives the window, which lasts until the next call; or NULL at the end. A whole trace
 * with no swap has one frame. It enters the exact float mode itself, and `error` must not be NULL. */
gf_status gf_player_next(gf_player *player, const gf_image **window, gf_error *error);

/* Makes *frame, which may be NULL or of another size, a copy of a window as a screen shows it: opaque. */
gf_status gf_player_show(const gf_image *window, gf_image **frame, gf_error *error);

#endif
