/* The calls of a game that goldframe draws. */
#include "game/record/run_state.h"

#include "oracle/timing.h"

#include <unistd.h>

static gf_status start_over(gf_game_run *run, gf_error *error)
{
    gf_close_file(&run->files[TRACE]);
    run->starts_over = true;
    return gf_fail(error, GF_ERROR_IO, "this trace is not the game's");
}

/* Only a swap tells which of GLX and EGL a game uses, since a script may start it and SDL may load either. */
static gf_status change_tracer(gf_game_run *run, gf_error *error)
{
    if (run->has_changed_tracer || run->frame > -run->game->skip)
        return gf_game_run_fail(run, "launch", error,
                                "the game swaps with both GLX and EGL, which only --driver can record");
    gf_game_run_stop(run);
    *run->uses_egl = !*run->uses_egl;
    run->has_changed_tracer = true;
    run->has_connected = false;
    run->traced = run->blank_swaps = 0;
    memset(run->tails, 0, sizeof run->tails);
    return start_over(run, error);
}

static gf_status read_trace(void *context, void *data, size_t room, size_t *size, gf_error *error)
{
    gf_game_run *run = context;
    if (!run->supervisor)
        GF_TRY(gf_game_run_start(run, error));
    for (*size = 0; !*size;) {
        if (run->frame == run->game->length && run->files[TRACE] < 0 && run->traced == run->process)
            return GF_OK;
        gf_swap swap;
        heard what;
        GF_TRY(gf_game_run_wait(run, &swap, &what, error));
        if (what == HEARD_SWAP) {
            if ((bool)swap.is_egl != *run->uses_egl)
                return change_tracer(run, error);
            GF_TRY(gf_game_run_count_swap(run, &swap, error));
            if (run->traced != run->process && run->files[TRACE] >= 0)
                return start_over(run, error);
            if (run->traced == run->process && run->files[TRACE] >= 0)
                gf_close_file(&run->files[TRACE_LISTENER]);
            continue;
        }
        ssize_t got = read(run->files[TRACE], data, room);
        *size = got > 0 ? (size_t)got : 0;
        if (got == 0 && !run->has_connected)
            return start_over(run, error);
        if (got == 0)
            gf_close_file(&run->files[TRACE]);
    }
    return GF_OK;
}

gf_byte_source gf_game_run_trace(gf_game_run *run)
{
    return (gf_byte_source){read_trace, run};
}

gf_status gf_game_run_frame_of_swap(gf_game_run *run, int swaps, int *frame, bool *is_blank, gf_error *error)
{
    /* The game tells of a swap before its tracer does. */
    while (run->blank_swaps + run->game->skip + run->frame < swaps) {
        gf_swap swap;
        heard what;
        GF_TRY(gf_game_run_wait(run, &swap, &what, error));
        if (what != HEARD_SWAP)
            return gf_game_run_fail(run, "launch", error,
                                    "the game swaps a window that is not current; record it with --driver");
        GF_TRY(gf_game_run_count_swap(run, &swap, error));
    }
    *is_blank = swaps <= run->blank_swaps;
    *frame = swaps - 1 - run->blank_swaps - run->game->skip;
    return GF_OK;
}

bool gf_game_run_is_ending(gf_game_run *run, gf_error *error)
{
    run->deadline = gf_wall_seconds() + EXIT_SECONDS;
    gf_error why;
    for (gf_status status = GF_OK; status == GF_OK;) {
        char rest[4096];
        gf_swap swap;
        heard what;
        if (run->frame == run->game->length || gf_wall_seconds() > run->deadline)
            return false;
        double deadline = run->deadline;
        status = gf_game_run_wait(run, &swap, &what, &why);
        if (status == GF_OK && what == HEARD_SWAP)
            status = gf_game_run_count_swap(run, &swap, &why);
        else if (status == GF_OK && read(run->files[TRACE], rest, sizeof rest) <= 0)
            gf_close_file(&run->files[TRACE]);
        run->deadline = deadline;
    }
    bool has_ended = run->fault && (strcmp(run->fault, "quit") == 0 || strcmp(run->fault, "crash") == 0);
    *error = has_ended ? why : *error;
    return has_ended;
}

void gf_game_run_window_size(const gf_game_run *run, int out[2])
{
    out[0] = run->first.width;
    out[1] = run->first.height;
}

bool gf_game_run_starts_over(gf_game_run *run)
{
    bool starts_over = run->starts_over;
    run->starts_over = false;
    return starts_over;
}
