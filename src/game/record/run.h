/* One run of a game, on an X server of its own, whose frames are taken in order. The game is at most one frame ahead,
 * or a few mebibytes of its trace. Runs share nothing, so any number may go on side by side. */
#ifndef GF_GAME_RECORD_RUN_H
#define GF_GAME_RECORD_RUN_H

#include <goldframe/image.h>

#include "game/apitrace/stream.h"
#include "game/record/game.h"

#include <sys/types.h>

typedef struct gf_game_run gf_game_run;

/* Starts nothing yet. `game` must outlive the run. So must *uses_egl, which says which of apitrace's wrappers to try
 * first, and learns the right one. */
gf_status gf_game_run_create(const gf_game *game, bool *uses_egl, gf_game_run **out, gf_error *error);

/* Ends the game and all that it started, and deletes its HOME. That happens too if this process dies. */
void gf_game_run_destroy(gf_game_run *run);

/* This does nothing; a program that handles signals may define its own. It is told when a supervisor starts and ends,
 * while gf_file_defer_stop holds. One that gets SIGTERM ends its game, and deletes its folder before it leaves. */
void gf_game_note_supervisor(pid_t supervisor, bool is_running);

/* Ends the game early. */
void gf_game_run_stop(gf_game_run *run);

/* Where the driver draws, waits for the next frame, which is opaque, and lasts until the next call. The game has ended
 * by the time that its last frame is given. After a failure, the run can only be asked for its fault, and destroyed. */
gf_status gf_game_run_next(gf_game_run *run, const gf_image **out, gf_error *error);

/* Where goldframe draws, the game's calls. The first read starts the game. */
gf_byte_source gf_game_run_trace(gf_game_run *run);

/* Which frame ended with the last of so many swaps, which have been read from the trace; unless it was a blank one,
 * which is no frame. It fails if the window's size is not that of frame 0. */
gf_status gf_game_run_frame_of_swap(gf_game_run *run, int swaps, int *frame, bool *is_blank, gf_error *error);

/* After its trace has broken off. Waits a little, and if the game quits or crashes meanwhile, `error` says so. */
bool gf_game_run_is_ending(gf_game_run *run, gf_error *error);

/* Once frame 0 has ended. */
void gf_game_run_window_size(const gf_game_run *run, int out[2]);

/* From now, the game has its "timeout" for a frame. */
void gf_game_run_reset_timeout(gf_game_run *run);

/* True, once, after a read that failed only because the trace was not the game's: it was that of a tool which a script
 * ran first, or of the wrong wrapper. The next read begins another. */
bool gf_game_run_starts_over(gf_game_run *run);

/* If it was the game that failed, `error` gets the run's own words, without the place that a reader gave them. */
bool gf_game_run_has_failed(const gf_game_run *run, gf_error *error);

/* If it was the game that failed, how: "launch", "crash", "quit", "hang" or "size". Otherwise NULL. */
const char *gf_game_run_fault(const gf_game_run *run);

/* What drew the frames, once there has been one. */
const char *gf_game_run_driver(const gf_game_run *run);

#endif
