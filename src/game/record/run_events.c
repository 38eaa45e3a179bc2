/* Hears a running game: its swaps, its trace, its output and its end. */
#define _GNU_SOURCE
#include "game/record/run_state.h"

#include "oracle/timing.h"

#include <errno.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

/* -1 unless it is this user's. */
static int accept_ours(int listener, pid_t *process)
{
    int file = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    if (getsockopt(file, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid())
        gf_close_file(&file);
    *process = peer.pid;
    return file;
}

/* The first of this user's processes to swap is the game. It is sent the shared file. */
static void admit(gf_game_run *run)
{
    int file = accept_ours(run->files[LISTENER], &run->process);
    if (file < 0)
        return;
    _Alignas(struct cmsghdr) char control[CMSG_SPACE(sizeof(int))] = {0};
    struct iovec byte = {"", 1};
    struct msghdr message = {
        .msg_iov = &byte, .msg_iovlen = 1, .msg_control = control, .msg_controllen = sizeof control};
    struct cmsghdr *rights = (struct cmsghdr *)control;
    *rights = (struct cmsghdr){.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    memcpy(CMSG_DATA(rights), &run->files[SHARED], sizeof(int));
    sendmsg(file, &message, MSG_NOSIGNAL);
    run->files[GAME] = file;
    run->has_connected = true;
    gf_close_file(&run->files[LISTENER]);
}

static gf_status hear_game(gf_game_run *run, gf_swap *out, heard *what, gf_error *error)
{
    ssize_t size = recv(run->files[GAME], out, sizeof *out, 0);
    /* A reset says only that our last answer went unread, and a frame may still follow it. */
    if (size < 0 && (errno == ECONNRESET || errno == EINTR))
        return GF_OK;
    if (size != sizeof *out) {
        gf_close_file(&run->files[GAME]);
        run->deadline = gf_wall_seconds() + EXIT_SECONDS;
        return GF_OK;
    }
    *what = HEARD_SWAP;
    out->text[sizeof out->text - 1] = '\0';
    if (out->failed)
        return gf_game_run_fail(run, "launch", error, "the game cannot be recorded %s: %s", gf_game_run_when(run).text,
                                out->text);
    gf_game_run_reset_timeout(run);
    return GF_OK;
}

/* One trace is read at a time. Once the game is known, only its own is. */
static void admit_trace(gf_game_run *run)
{
    run->files[TRACE] = accept_ours(run->files[TRACE_LISTENER], &run->traced);
    if (run->has_connected && run->traced != run->process)
        gf_close_file(&run->files[TRACE]);
}

gf_status gf_game_run_wait(gf_game_run *run, gf_swap *swap, heard *what, gf_error *error)
{
    for (*what = HEARD_NOTHING; *what == HEARD_NOTHING;) {
        struct pollfd files[HEARD];
        for (int i = 0; i < HEARD; i++)
            files[i] = (struct pollfd){run->files[i], POLLIN, 0};
        if (run->files[TRACE] >= 0)
            files[TRACE_LISTENER].fd = -1;
        double left = run->deadline - gf_wall_seconds();
        if (poll(files, HEARD, left <= 0 ? 0 : (int)(left * 1000) + 1) < 0)
            continue;
        for (int i = OUTPUT; i <= ERRORS; i++)
            if (files[i].revents && !gf_tail_read(&run->tails[i], run->files[i]))
                gf_close_file(&run->files[i]);
        if (files[GAME].revents)
            GF_TRY(hear_game(run, swap, what, error));
        else if (files[LISTENER].revents)
            admit(run);
        else if (files[TRACE].revents && (left > 0 || run->frame == run->game->length))
            *what = HEARD_TRACE;
        else if (files[TRACE_LISTENER].revents)
            admit_trace(run);
        else if (files[SUPERVISOR].revents)
            return gf_game_run_fail_as_ended(run, error);
        else if (left <= 0)
            return gf_game_run_fail_as_silent(run, error);
    }
    return GF_OK;
}

gf_status gf_game_run_count_swap(gf_game_run *run, const gf_swap *swap, gf_error *error)
{
    if (swap->is_blank) {
        run->blank_swaps++;
        return GF_OK;
    }
    if (run->frame++ <= 0)
        run->first = *swap;
    if (run->frame > 0 && gf_image_check_size("window", swap->width, swap->height, NULL) != GF_OK)
        return gf_game_run_fail(run, "size", error, "the game's window cannot be %dx%d", swap->width, swap->height);
    if (swap->width == run->first.width && swap->height == run->first.height)
        return GF_OK;
    return gf_game_run_fail(
        run, "size", error,
        "the game changed its window's size in frame %d, from %dx%d to %dx%d; a case has one size, so give "
        "a \"skip\" of %d or a \"length\" of %d",
        swap->frame, run->first.width, run->first.height, swap->width, swap->height, run->game->skip + swap->frame,
        swap->frame);
}

void gf_game_run_reset_timeout(gf_game_run *run)
{
    run->deadline = gf_wall_seconds() + run->game->timeout;
}
