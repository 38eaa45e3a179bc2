/* Starts a game through the supervisor, and ends it. */
#define _GNU_SOURCE
#include "game/record/run_state.h"

#include "file/io/file.h"
#include "game/record/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* A multiple of any page size. */
enum { PLAN_ALIGNMENT = 65536 };

gf_status gf_game_run_create(const gf_game *game, bool *uses_egl, gf_game_run **out, gf_error *error)
{
    gf_game_run *run = *out = gf_alloc(1, sizeof *run);
    if (!run)
        return gf_fail_memory(error);
    run->game = game;
    run->uses_egl = uses_egl;
    run->frame = -game->skip;
    for (int i = 0; i < FILES; i++)
        run->files[i] = -1;
    return GF_OK;
}

void gf_close_file(int *file)
{
    if (*file >= 0)
        close(*file);
    *file = -1;
}

__attribute__((weak)) void gf_game_note_supervisor(pid_t supervisor, bool is_running)
{
    (void)supervisor, (void)is_running;
}

void gf_game_run_stop(gf_game_run *run)
{
    if (run->supervisor > 0) {
        gf_file_defer_stop(true);
        shutdown(run->files[SUPERVISOR], SHUT_WR);
        while (waitpid(run->supervisor, NULL, 0) < 0 && errno == EINTR)
            continue;
        gf_game_note_supervisor(run->supervisor, false);
        gf_file_defer_stop(false);
    }
    run->supervisor = 0;
    for (int i = OUTPUT; i <= ERRORS; i++)
        if (run->files[i] >= 0)
            gf_tail_read(&run->tails[i], run->files[i]);
    for (int i = 0; i < FILES; i++)
        gf_close_file(&run->files[i]);
}

void gf_game_run_destroy(gf_game_run *run)
{
    if (!run)
        return;
    gf_game_run_stop(run);
    if (run->pixels)
        munmap(run->pixels, 2 * gf_frame_room(run->image.width, run->image.height));
    gf_arena_free(&run->arena);
    gf_free(run);
}

static bool write_plan(gf_game_run *run)
{
    const gf_game *game = run->game;
    size_t head = offsetof(gf_plan, input), events = game->input_count * sizeof(gf_input);
    run->pixels_at = (int64_t)((head + events) / PLAN_ALIGNMENT + 1) * PLAN_ALIGNMENT;
    gf_plan plan = {game->fps, game->skip, game->length, run->pixels_at, (int32_t)game->input_count};
    int file = run->files[SHARED] = memfd_create("goldframe", MFD_CLOEXEC);
    return file >= 0 && write(file, &plan, head) == (ssize_t)head &&
           write(file, game->input, events) == (ssize_t)events;
}

static bool listen_at(int *out, int type, const char *name, const char *ending)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int length = snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "%s%s", name, ending);
    socklen_t size = (socklen_t)(offsetof(struct sockaddr_un, sun_path) + 1 + (size_t)length);
    int file = *out = socket(AF_UNIX, type | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    return file >= 0 && bind(file, (struct sockaddr *)&address, size) == 0 && listen(file, 64) == 0;
}

/* In a session of its own, out of the reach of Ctrl-C, with no signal ignored or blocked. Returns an errno. */
static int spawn(gf_game_run *run, const gf_launch *launch, const int standard[3])
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t all, none;
    sigfillset(&all);
    sigemptyset(&none);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    int failure = 0;
    for (int i = 0; i < 3 && !failure; i++)
        failure = posix_spawn_file_actions_adddup2(&actions, standard[i], i);
    gf_file_defer_stop(true);
    if (!failure)
        failure = posix_spawn(&run->supervisor, launch->arguments[0], &actions, &attributes,
                              (char *const *)launch->arguments, (char *const *)launch->variables);
    if (!failure)
        gf_game_note_supervisor(run->supervisor, true);
    gf_file_defer_stop(false);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

gf_status gf_game_run_start(gf_game_run *run, gf_error *error)
{
    gf_launch launch;
    gf_status status = gf_launch_prepare(&run->arena, run->game, *run->uses_egl, &launch, error);
    if (status != GF_OK) {
        run->fault = status == GF_ERROR_ARGUMENT ? "launch" : NULL;
        return status;
    }
    int control[2] = {-1, -1}, output[2] = {-1, -1}, errors[2] = {-1, -1};
    bool ready =
        write_plan(run) && listen_at(&run->files[LISTENER], SOCK_SEQPACKET, launch.socket_name, "") &&
        (!launch.tracer || listen_at(&run->files[TRACE_LISTENER], SOCK_STREAM, launch.socket_name, GF_TRACE_SOCKET)) &&
        socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, control) == 0 && pipe2(output, O_CLOEXEC) == 0 &&
        pipe2(errors, O_CLOEXEC) == 0 && fcntl(output[0], F_SETFL, O_NONBLOCK) == 0 &&
        fcntl(errors[0], F_SETFL, O_NONBLOCK) == 0;
    int theirs[] = {control[1], output[1], errors[1]}, failure = ready ? spawn(run, &launch, theirs) : errno;
    run->files[SUPERVISOR] = control[0];
    run->files[OUTPUT] = output[0];
    run->files[ERRORS] = errors[0];
    for (size_t i = 0; i < GF_COUNT(theirs); i++)
        gf_close_file(&theirs[i]);
    return failure ? gf_fail_errno(error, failure, launch.arguments[0], "start it") : GF_OK;
}
