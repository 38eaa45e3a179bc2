#define _GNU_SOURCE
#include "game/record/run.h"

#include "base/minmax.h"
#include "file/io/number.h"
#include "game/record/launch.h"
#include "game/record/tail.h"
#include "oracle/timing.h"
#include "render/image/image.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each is -1 while it is closed. They are heard in this order, so that a game's last words and its last frame
 * come before the news of its end. */
enum { OUTPUT, ERRORS, GAME, LISTENER, TRACE, TRACE_LISTENER, SUPERVISOR, HEARD, SHARED = HEARD, FILES };

typedef enum heard { HEARD_NOTHING, HEARD_SWAP, HEARD_TRACE } heard;

/* A multiple of any page size. */
enum { PLAN_ALIGNMENT = 65536 };

/* Of a game that has hung up, while a script that started it goes on. */
static const double EXIT_SECONDS = 5;

struct gf_game_run {
    const gf_game *game;
    gf_arena arena;
    pid_t supervisor, process, traced; /* the last two are the game, and what writes the trace */
    double deadline;
    int files[FILES];
    gf_tail tails[2]; /* of OUTPUT and ERRORS */
    int64_t pixels_at;
    const uint8_t *pixels;
    gf_image *image;
    int frame; /* the one that is awaited; below 0 while it is skipped */
    bool has_connected, has_changed_tracer, starts_over, *uses_egl;
    const char *fault;
    gf_swap first;
};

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

static void close_file(int *file)
{
    if (*file >= 0)
        close(*file);
    *file = -1;
}

void gf_game_run_stop(gf_game_run *run)
{
    if (run->supervisor > 0) {
        shutdown(run->files[SUPERVISOR], SHUT_WR);
        while (waitpid(run->supervisor, NULL, 0) < 0 && errno == EINTR)
            continue;
    }
    run->supervisor = 0;
    if (run->pixels)
        munmap((void *)run->pixels, gf_image_bytes(run->image));
    run->pixels = NULL;
    for (int i = OUTPUT; i <= ERRORS; i++)
        if (run->files[i] >= 0)
            gf_tail_read(&run->tails[i], run->files[i]);
    for (int i = 0; i < FILES; i++)
        close_file(&run->files[i]);
}

void gf_game_run_destroy(gf_game_run *run)
{
    if (!run)
        return;
    gf_game_run_stop(run);
    gf_image_destroy(run->image);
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
    if (!failure)
        failure = posix_spawn(&run->supervisor, launch->arguments[0], &actions, &attributes,
                              (char *const *)launch->arguments, (char *const *)launch->variables);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

static gf_status start(gf_game_run *run, gf_error *error)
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
        close_file(&theirs[i]);
    return failure ? gf_fail_errno(error, failure, launch.arguments[0], "start it") : GF_OK;
}

/* -1 unless it is this user's. */
static int accept_ours(int listener, pid_t *process)
{
    int file = accept4(listener, NULL, NULL, SOCK_CLOEXEC);
    struct ucred peer = {0};
    socklen_t size = sizeof peer;
    if (getsockopt(file, SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 || peer.uid != geteuid())
        close_file(&file);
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
    close_file(&run->files[LISTENER]);
}

typedef struct moment {
    char text[64];
} moment;

static moment when(const gf_game_run *run)
{
    moment now = {"before it drew a frame"};
    if (run->frame < 0 && run->has_connected)
        snprintf(now.text, sizeof now.text, "after %d of the %d frames to skip", run->frame + run->game->skip,
                 run->game->skip);
    else if (run->has_connected)
        snprintf(now.text, sizeof now.text, "in frame %d of %d", run->frame, run->game->length);
    return now;
}

/* Ends the game first, so that all that it wrote has come. `fault` is NULL if the machine is to blame. */
static GF_PRINTF(4, 5) gf_status fail(gf_game_run *run, const char *fault, gf_error *error, const char *format, ...)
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
    return status;
}

static gf_status fail_as_ended(gf_game_run *run, gf_error *error)
{
    gf_ending ending;
    if (recv(run->files[SUPERVISOR], &ending, sizeof ending, 0) != sizeof ending)
        return fail(run, NULL, error, GF_SUPERVISOR_NAME " was ended from outside");
    int value = ending.value;
    if (run->frame == run->game->length)
        return fail(run, "launch", error, "apitrace saw none of the game's GL calls; record it with --driver");
    if (ending.kind == GF_ENDING_NO_FOLDER)
        return fail(run, NULL, error, "cannot make a temporary folder for the game: %s", strerrordesc_np(value));
    if (ending.kind == GF_ENDING_NO_SERVER)
        return fail(run, NULL, error, "Xvfb %s", run->has_connected ? "died" : "did not start");
    if (ending.kind == GF_ENDING_NO_GAME)
        return fail(run, "launch", error, "the game cannot be started: %s: %s", run->game->command[0],
                    value == ENOENT    ? "its interpreter was not found; a script must not have CRLF line ends"
                    : value == ENOEXEC ? "it is neither a program for this machine nor a script that begins with #!"
                                       : strerrordesc_np(value));
    /* A shell passes on the signal that killed its child as 128 more. */
    int number = WIFSIGNALED(value) ? WTERMSIG(value) : WEXITSTATUS(value) - 128;
    if (number > 0 && sigabbrev_np(number))
        return fail(run, "crash", error, "the game crashed %s, with SIG%s (%s)", when(run).text, sigabbrev_np(number),
                    sigdescr_np(number));
    bool has_tried_gl = run->traced && !run->has_connected;
    return fail(run, "quit", error, "the game quit %s, with exit code %d%s", when(run).text, WEXITSTATUS(value),
                has_tried_gl ? "; if it needs more of GL than goldframe offers, record it with --driver" : "");
}

static gf_status fail_as_silent(gf_game_run *run, gf_error *error)
{
    gf_number_text limit = gf_double_text(run->game->timeout);
    if (!run->has_connected)
        return fail(run, "hang", error,
                    "the game never drew: it swapped no buffers with GLX or EGL within the \"timeout\" of %s s. It may "
                    "not use GL, or be started in a way that loses LD_PRELOAD, or be static",
                    limit.text);
    if (run->files[GAME] < 0)
        return fail(run, "quit", error, "the game quit %s, though what started it goes on", when(run).text);
    return fail(run, "hang", error, "the game hung %s: it swapped no buffers within the \"timeout\" of %s s",
                when(run).text, limit.text);
}

static gf_status hear_game(gf_game_run *run, gf_swap *out, heard *what, gf_error *error)
{
    ssize_t size = recv(run->files[GAME], out, sizeof *out, 0);
    /* A reset says only that our last answer went unread, and a frame may still follow it. */
    if (size < 0 && (errno == ECONNRESET || errno == EINTR))
        return GF_OK;
    if (size != sizeof *out) {
        close_file(&run->files[GAME]);
        run->deadline = gf_wall_seconds() + EXIT_SECONDS;
        return GF_OK;
    }
    *what = HEARD_SWAP;
    out->text[sizeof out->text - 1] = '\0';
    if (out->failed)
        return fail(run, "launch", error, "the game cannot be recorded %s: %s", when(run).text, out->text);
    gf_game_run_reset_timeout(run);
    return GF_OK;
}

/* One trace is read at a time. Once the game is known, only its own is. */
static void admit_trace(gf_game_run *run)
{
    run->files[TRACE] = accept_ours(run->files[TRACE_LISTENER], &run->traced);
    if (run->has_connected && run->traced != run->process)
        close_file(&run->files[TRACE]);
}

/* Waits for a swap, or for more of the trace. */
static gf_status wait_for_game(gf_game_run *run, gf_swap *swap, heard *what, gf_error *error)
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
                close_file(&run->files[i]);
        if (files[GAME].revents)
            GF_TRY(hear_game(run, swap, what, error));
        else if (files[LISTENER].revents)
            admit(run);
        else if (files[TRACE].revents && (left > 0 || run->frame == run->game->length))
            *what = HEARD_TRACE;
        else if (files[TRACE_LISTENER].revents)
            admit_trace(run);
        else if (files[SUPERVISOR].revents)
            return fail_as_ended(run, error);
        else if (left <= 0)
            return fail_as_silent(run, error);
    }
    return GF_OK;
}

static gf_status count_swap(gf_game_run *run, const gf_swap *swap, gf_error *error)
{
    if (run->frame++ <= 0)
        run->first = *swap;
    if (run->frame > 0 && gf_image_check_size("window", swap->width, swap->height, NULL) != GF_OK)
        return fail(run, "size", error, "the game's window cannot be %dx%d", swap->width, swap->height);
    if (swap->width == run->first.width && swap->height == run->first.height)
        return GF_OK;
    return fail(run, "size", error,
                "the game changed its window's size in frame %d, from %dx%d to %dx%d; a case has one size, so give "
                "a \"skip\" of %d or a \"length\" of %d",
                swap->frame, run->first.width, run->first.height, swap->width, swap->height,
                run->game->skip + swap->frame, swap->frame);
}

static gf_status start_over(gf_game_run *run, gf_error *error)
{
    close_file(&run->files[TRACE]);
    run->starts_over = true;
    return gf_fail(error, GF_ERROR_IO, "this trace is not the game's");
}

/* Only a swap tells which of GLX and EGL a game uses, since a script may start it and SDL may load either. */
static gf_status change_tracer(gf_game_run *run, gf_error *error)
{
    if (run->has_changed_tracer || run->frame > -run->game->skip)
        return fail(run, "launch", error, "the game swaps with both GLX and EGL, which only --driver can record");
    gf_game_run_stop(run);
    *run->uses_egl = !*run->uses_egl;
    run->has_changed_tracer = true;
    run->has_connected = false;
    run->traced = 0;
    memset(run->tails, 0, sizeof run->tails);
    return start_over(run, error);
}

static gf_status read_trace(void *context, void *data, size_t room, size_t *size, gf_error *error)
{
    gf_game_run *run = context;
    if (!run->supervisor)
        GF_TRY(start(run, error));
    for (*size = 0; !*size;) {
        if (run->frame == run->game->length && run->files[TRACE] < 0 && run->traced == run->process)
            return GF_OK;
        gf_swap swap;
        heard what;
        GF_TRY(wait_for_game(run, &swap, &what, error));
        if (what == HEARD_SWAP) {
            if ((bool)swap.is_egl != *run->uses_egl)
                return change_tracer(run, error);
            GF_TRY(count_swap(run, &swap, error));
            if (run->traced != run->process && run->files[TRACE] >= 0)
                return start_over(run, error);
            if (run->traced == run->process && run->files[TRACE] >= 0)
                close_file(&run->files[TRACE_LISTENER]);
            continue;
        }
        ssize_t got = read(run->files[TRACE], data, room);
        *size = got > 0 ? (size_t)got : 0;
        if (got == 0 && !run->has_connected)
            return start_over(run, error);
        if (got == 0)
            close_file(&run->files[TRACE]);
    }
    return GF_OK;
}

gf_byte_source gf_game_run_trace(gf_game_run *run)
{
    return (gf_byte_source){read_trace, run};
}

gf_status gf_game_run_window_size(gf_game_run *run, int frame, int out[2], gf_error *error)
{
    /* The game tells of a swap before its tracer does. */
    while (run->frame <= frame) {
        gf_swap swap;
        heard what;
        GF_TRY(wait_for_game(run, &swap, &what, error));
        if (what != HEARD_SWAP)
            return fail(run, "launch", error, "the game swaps a window that is not current; record it with --driver");
        GF_TRY(count_swap(run, &swap, error));
    }
    out[0] = run->first.width;
    out[1] = run->first.height;
    return GF_OK;
}

void gf_game_run_reset_timeout(gf_game_run *run)
{
    run->deadline = gf_wall_seconds() + run->game->timeout;
}

bool gf_game_run_starts_over(gf_game_run *run)
{
    bool starts_over = run->starts_over;
    run->starts_over = false;
    return starts_over;
}

bool gf_game_run_has_failed(const gf_game_run *run)
{
    return !run->supervisor;
}

static gf_status map_pixels(gf_game_run *run, const gf_swap *swap, gf_error *error)
{
    GF_TRY(gf_image_create_unset(swap->width, swap->height, &run->image, error));
    void *pixels = mmap(NULL, gf_image_bytes(run->image), PROT_READ, MAP_SHARED, run->files[SHARED], run->pixels_at);
    if (pixels == MAP_FAILED)
        return gf_fail_memory(error);
    run->pixels = pixels;
    return GF_OK;
}

/* Red and blue are the low bytes of a pixel's two halves, so BGRA needs those swapped. A window shows no alpha,
 * whatever its buffer holds. */
static void copy_pixels(gf_game_run *run, bool is_bgra)
{
    typedef uint16_t halves __attribute__((vector_size(16), aligned(4), may_alias));
    const halves low = (halves){0} + 0xff, high = {0xff00, 0, 0xff00, 0, 0xff00, 0, 0xff00, 0}, opaque = ~(low | high);
    int width = run->image->width, height = run->image->height;
    for (int y = 0; y < height; y++) {
        const uint8_t *from = run->pixels + 4 * (size_t)y * (size_t)width;
        uint8_t *to = gf_image_at(run->image, 0, height - 1 - y);
        const uint8_t *next = gf_image_at(run->image, 0, gf_max_int(height - 2 - y, 0));
        int at = 0;
        for (; is_bgra && at + 16 <= 4 * width; at += 16) {
            halves four = *(const halves *)(from + at);
            __builtin_prefetch(next + at, 1);
            *(halves *)(to + at) =
                (__builtin_shufflevector(four, four, 1, 0, 3, 2, 5, 4, 7, 6) & low) | (four & high) | opaque;
        }
        for (int red = is_bgra ? 2 : 0; at < 4 * width; at += 4)
            memcpy(to + at, (uint8_t[]){from[at + red], from[at + 1], from[at + 2 - red], 255}, 4);
    }
}

gf_status gf_game_run_next(gf_game_run *run, const gf_image **out, gf_error *error)
{
    if (!run->supervisor)
        GF_TRY(start(run, error));
    gf_game_run_reset_timeout(run);
    gf_swap swap;
    do {
        heard what;
        GF_TRY(wait_for_game(run, &swap, &what, error));
        GF_TRY(count_swap(run, &swap, error));
    } while (run->frame <= 0);

    if (!run->image)
        GF_TRY(map_pixels(run, &swap, error));
    copy_pixels(run, swap.is_bgra);
    if (run->frame == run->game->length)
        gf_game_run_stop(run);
    else
        send(run->files[GAME], "", 1, MSG_NOSIGNAL);
    *out = run->image;
    return GF_OK;
}

const char *gf_game_run_fault(const gf_game_run *run)
{
    return run->fault;
}

const char *gf_game_run_driver(const gf_game_run *run)
{
    return run->first.text;
}
