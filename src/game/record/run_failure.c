/* Says how a game failed, with the end of its output. */
#define _GNU_SOURCE
#include "game/record/run_state.h"

#include "file/io/number.h"

#include <errno.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/wait.h>

moment gf_game_run_when(const gf_game_run *run)
{
    moment now = {"before it drew a frame"};
    bool has_drawn = run->frame > -run->game->skip;
    if (run->frame < 0 && has_drawn)
        snprintf(now.text, sizeof now.text, "after %d of the %d frames to skip", run->frame + run->game->skip,
                 run->game->skip);
    else if (has_drawn)
        snprintf(now.text, sizeof now.text, "in frame %d of %d", run->frame, run->game->length);
    return now;
}

gf_status gf_game_run_fail(gf_game_run *run, const char *fault, gf_error *error, const char *format, ...)
{
    gf_game_run_stop(run);
    char text[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    /* That is the loader's warning, for a game that a script started. */
    bool is_32_bit = !run->has_connected && strstr(run->tails[ERRORS].text, "wrong ELF class");
    gf_buffer words = {0};
    gf_tail_quote(&run->tails[ERRORS], "stderr", &words);
    gf_tail_quote(&run->tails[OUTPUT], "stdout", &words);
    gf_status status = fault ? GF_ERROR_ARGUMENT : GF_ERROR_UNAVAILABLE;
    gf_error_set(error, status, "%s%s%s", text,
                 is_32_bit ? "; goldframe's library cannot be preloaded into a 32-bit program" : "",
                 gf_buffer_text(&words));
    gf_buffer_free(&words);
    run->fault = fault;
    run->failure = *error;
    return status;
}

gf_status gf_game_run_fail_as_ended(gf_game_run *run, gf_error *error)
{
    gf_ending ending;
    if (recv(run->files[SUPERVISOR], &ending, sizeof ending, 0) != sizeof ending)
        return gf_game_run_fail(run, NULL, error, GF_SUPERVISOR_NAME " was ended from outside");
    int value = ending.value;
    if (run->frame == run->game->length)
        return gf_game_run_fail(run, "launch", error,
                                "apitrace saw none of the game's GL calls; record it with --driver");
    if (ending.kind == GF_ENDING_NO_FOLDER)
        return gf_game_run_fail(run, NULL, error, "cannot make a temporary folder for the game: %s",
                                strerrordesc_np(value));
    if (ending.kind == GF_ENDING_NO_SERVER)
        return gf_game_run_fail(run, NULL, error, "Xvfb %s", run->has_connected ? "died" : "did not start");
    if (ending.kind == GF_ENDING_NO_GAME)
        return gf_game_run_fail(run, "launch", error, "the game cannot be started: %s: %s", run->game->command[0],
                                value == ENOENT ? "its interpreter was not found; a script must not have CRLF line ends"
                                : value == ENOEXEC
                                    ? "it is neither a program for this machine nor a script that begins with #!"
                                    : strerrordesc_np(value));
    /* A shell passes on the signal that killed its child as 128 more. */
    int number = WIFSIGNALED(value) ? WTERMSIG(value) : WEXITSTATUS(value) - 128;
    bool has_tried_gl = run->traced && run->frame == -run->game->skip;
    const char *advice = has_tried_gl ? "; if it needs more of GL than goldframe offers, record it with --driver" : "";
    if (number > 0 && sigabbrev_np(number))
        return gf_game_run_fail(run, "crash", error, "the game crashed %s, with SIG%s (%s)%s",
                                gf_game_run_when(run).text, sigabbrev_np(number), sigdescr_np(number), advice);
    return gf_game_run_fail(run, "quit", error, "the game quit %s, with exit code %d%s", gf_game_run_when(run).text,
                            WEXITSTATUS(value), advice);
}

gf_status gf_game_run_fail_as_silent(gf_game_run *run, gf_error *error)
{
    gf_number_text limit = gf_double_text(run->game->timeout);
    if (run->frame == -run->game->skip)
        return gf_game_run_fail(
            run, "hang", error,
            "the game never drew: it swapped no buffers with GLX or EGL within the \"timeout\" of %s s. It may "
            "not use GL, or have a single buffer, or be started by a script that loses LD_PRELOAD, as one does that "
            "runs a static or setgid program",
            limit.text);
    if (run->files[GAME] < 0)
        return gf_game_run_fail(run, "quit", error, "the game quit %s, though what started it goes on",
                                gf_game_run_when(run).text);
    return gf_game_run_fail(run, "hang", error,
                            "the game hung %s: it swapped no buffers within the \"timeout\" of %s s. One that draws "
                            "only when something changes needs \"input\" in every frame",
                            gf_game_run_when(run).text, limit.text);
}

bool gf_game_run_has_failed(const gf_game_run *run, gf_error *error)
{
    if (run->fault && run->failure.message[0])
        *error = run->failure;
    return !run->supervisor;
}

const char *gf_game_run_fault(const gf_game_run *run)
{
    return run->fault;
}
