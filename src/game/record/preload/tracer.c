/* Stands behind apitrace's wrapper. The trace goes to the launcher and to no file, and the wrapper neither writes to
 * the game's stderr nor takes over its signals. */
#include "game/record/preload/preload.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

static struct {
    atomic_bool is_known;
    tracer_kind kind;
    span code;
} tracer;

static atomic_int trace = -1;
static bool is_child;

/* One that a game's own script preloads, to keep a trace, is left alone. */
tracer_kind our_tracer(void)
{
    if (!tracer.is_known) {
        const char *path = getenv("TRACE_FILE");
        span glx = find_library("/" GF_GLX_TRACER);
        tracer.code = glx.end ? glx : find_library("/" GF_EGL_TRACER);
        if (tracer.code.end && path && strcmp(path, GF_TRACE_PATH) == 0)
            tracer.kind = glx.end ? GLX_TRACER : EGL_TRACER;
        tracer.is_known = true;
    }
    return tracer.kind;
}

bool is_in_tracer(const void *address)
{
    return our_tracer() && is_inside(tracer.code, address);
}

/* A child would write its copy of what the wrapper holds into the game's trace. */
static void leave_trace(void)
{
    int nothing = NEXT(openat)(AT_FDCWD, "/dev/null", O_WRONLY | O_CLOEXEC);
    dup3(nothing, trace, O_CLOEXEC);
    close(nothing);
    is_child = true;
}

/* In a child, the wrapper starts a file with a name of its own. */
bool is_trace_path(const char *path, const char *mode)
{
    const char *extension = is_child && path && mode[0] == 'w' ? strrchr(path, '.') : NULL;
    return path && our_tracer() && (strcmp(path, GF_TRACE_PATH) == 0 || (extension && !strcmp(extension, ".trace")));
}

FILE *open_trace(void)
{
    /* The launcher stops listening once it knows which process is the game. */
    trace = connect_to_launcher(SOCK_STREAM, GF_TRACE_SOCKET);
    if (trace < 0)
        trace = NEXT(openat)(AT_FDCWD, "/dev/null", O_WRONLY | O_CLOEXEC);
    setsockopt(trace, SOL_SOCKET, SO_SNDBUF, &(int){GF_TRACE_CHUNK_BYTES}, sizeof(int));
    pthread_atfork(NULL, NULL, leave_trace);
    return NEXT(fdopen)(trace, "wb");
}

bool is_trace_full(void)
{
    return trace >= 0 && NEXT(poll)(&(struct pollfd){trace, POLLOUT, 0}, 1, 0) == 0;
}

/* The wrappers have no call that flushes, but they write out each chunk that is full. */
void flush_trace(void)
{
    size_t size = 2 * (size_t)GF_TRACE_CHUNK_BYTES;
    void (*mark)(int, const void *) = real_dlsym(RTLD_DEFAULT, "glStringMarkerGREMEDY");
    char *padding = malloc(size);
    if (!mark || !padding)
        give_up("apitrace's wrapper cannot be made to write out its last calls");
    memset(padding, ' ', size);
    mark((int)size, padding);
    free(padding);
}

/* The wrapper's log is a copy of stderr. */
EXPORT FILE *fdopen(int file, const char *mode)
{
    if (mode[0] != 'a' || !is_in_tracer(__builtin_return_address(0)))
        return NEXT(fdopen)(file, mode);
    close(file);
    return NEXT(fopen)("/dev/null", "we");
}

/* The handlers that it sets as it is loaded would bury a crash under a backtrace. */
EXPORT int sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    bool is_ignored = trace < 0 && is_in_tracer(__builtin_return_address(0));
    return NEXT(sigaction)(number, is_ignored ? NULL : action, old);
}

static void flush_at_exit(void *unused)
{
    (void)unused;
    static atomic_flag is_done = ATOMIC_FLAG_INIT;
    if (trace >= 0 && !is_child && !atomic_flag_test_and_set(&is_done))
        flush_trace();
}

/* The wrapper's destructors would free its buffers under a thread that is still calling GL, and a game that quit would
 * seem to have crashed. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
int __cxa_atexit(void (*function)(void *), void *argument, void *library);
EXPORT int __cxa_atexit(void (*function)(void *), void *argument, void *library)
{
    return NEXT(__cxa_atexit)(is_in_tracer(library) ? flush_at_exit : function, argument, library);
}
/* NOLINTEND(bugprone-reserved-identifier) */
