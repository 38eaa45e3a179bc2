/* One run of a game whose GL calls goldframe draws as they come. None of them is kept. */
#ifndef GF_GAME_RECORD_REPLAY_H
#define GF_GAME_RECORD_REPLAY_H

#include "game/apitrace/player.h"
#include "game/record/run.h"

/* Zero, with the first three set, is one that has not begun. */
typedef struct gf_replay {
    const gf_game *game;
    gf_game_run *run;
    gf_machine_options options;

    int window_size[2]; /* learnt at frame 0, and kept for the next run */
    gf_player player;
    gf_image *image;
    const char *fault; /* as gf_game_run_fault, or "unsupported" */
} gf_replay;

/* As gf_game_run_next. But if the calls hinted at the wrong size for the window, as when a game shrinks it while
 * loading, frame 0 of the first run is NULL, and another run must be begun. */
gf_status gf_replay_next(gf_replay *replay, const gf_image **out, gf_error *error);

/* Leaves the run, and makes it one that has not begun. */
void gf_replay_free(gf_replay *replay);

#endif
