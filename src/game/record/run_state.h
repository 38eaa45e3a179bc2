/* What the parts of a run share. */
#ifndef GF_GAME_RECORD_RUN_STATE_H
#define GF_GAME_RECORD_RUN_STATE_H

#include "game/record/run.h"
#include "game/record/tail.h"
#include "render/image/image.h"

#include <sys/types.h>

/* Each is -1 while it is closed. They are heard in this order, so that a game's last words and its last frame
 * come before the news of its end. */
enum { OUTPUT, ERRORS, GAME, LISTENER, TRACE, TRACE_LISTENER, SUPERVISOR, HEARD, SHARED = HEARD, FILES };

/* What a game that has begun to quit is given to end. A script that started it may go on. */
enum { EXIT_SECONDS = 5 };

typedef enum heard { HEARD_NOTHING, HEARD_SWAP, HEARD_TRACE } heard;

struct gf_game_run {
    const gf_game *game;
    gf_arena arena;
    pid_t supervisor, process, traced; /* the last two are the game, and what writes the trace */
    double deadline;
    int files[FILES];
    gf_tail tails[2]; /* of OUTPUT and ERRORS */
    int64_t pixels_at;
    uint8_t *pixels; /* both frames */
    gf_image image;  /* one of them */
    int blank_swaps;
    int frame; /* the one that is awaited; below 0 while it is skipped */
    bool has_connected, has_changed_tracer, starts_over, *uses_egl;
    const char *fault;
    gf_error failure;
    gf_swap first;
};

/* run_process.c */

gf_status gf_game_run_start(gf_game_run *run, gf_error *error);
void gf_close_file(int *file);

/* run_events.c */

/* Waits for a swap, or for more of the trace. */
gf_status gf_game_run_wait(gf_game_run *run, gf_swap *swap, heard *what, gf_error *error);

/* Moves on to the next frame. It fails if the window's size has changed. */
gf_status gf_game_run_count_swap(gf_game_run *run, const gf_swap *swap, gf_error *error);

/* run_failure.c */

typedef struct moment {
    char text[64];
} moment;

/* As in "in frame 3 of 6". */
moment gf_game_run_when(const gf_game_run *run);

/* Ends the game first, so that all that it wrote has come. `fault` is NULL if the machine is to blame. */
GF_PRINTF(4, 5)
gf_status gf_game_run_fail(gf_game_run *run, const char *fault, gf_error *error, const char *format, ...);

/* When the supervisor has spoken, and when the time is up. */
gf_status gf_game_run_fail_as_ended(gf_game_run *run, gf_error *error);
gf_status gf_game_run_fail_as_silent(gf_game_run *run, gf_error *error);

#endif
