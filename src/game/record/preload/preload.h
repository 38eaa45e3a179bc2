/* The library that is preloaded into a game to make it repeat. It lives in another program, so it shares no code with
 * the rest, needs only libc, and has the global state that the functions it replaces have. */
#ifndef GF_GAME_RECORD_PRELOAD_PRELOAD_H
#define GF_GAME_RECORD_PRELOAD_PRELOAD_H

#include "game/record/protocol.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <time.h>

#define EXPORT __attribute__((visibility("default")))
#define THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

typedef struct surface {
    uintptr_t id;
    int width, height;
    bool is_egl;
    void *(*find)(const char *name); /* a GL function */
} surface;

/* lookup.c */

void *real_dlsym(void *handle, const char *name);
void *next_symbol(void *_Atomic *cache, const char *name);

/* The function that ours of that name hides. */
#define NEXT(name)                                                                                                     \
    ({                                                                                                                 \
        static void *_Atomic cache;                                                                                    \
        (__typeof__(&(name)))next_symbol(&cache, #name);                                                               \
    })

/* Whether a library is loaded that has one of these in its path. The list ends with NULL. */
bool has_library(const char *const *names);

typedef struct span {
    uintptr_t start, end;
} span;

/* Where the first library with that in its path is loaded, or zeros. An empty name gives the program. */
span find_library(const char *name);

static inline bool is_inside(span where, const void *address)
{
    return (uintptr_t)address >= where.start && (uintptr_t)address < where.end;
}

/* Whether this process could be the game, and not a script or a tool that was started along with it. */
bool is_graphical(void);

/* The driver's own, from the library that the tracer uses. */
void *driver_function(const char *name);

/* False if this thread has none. */
bool find_current_surface(surface *out);

bool is_swapping(void);

/* tracer.c */

typedef enum tracer_kind { NO_TRACER, GLX_TRACER, EGL_TRACER } tracer_kind;

tracer_kind our_tracer(void);
bool is_in_tracer(const void *address);
bool is_trace_path(const char *path, const char *mode);
FILE *open_trace(void);
bool is_trace_full(void);

/* Nothing that is called after this reaches the launcher whole. */
void flush_trace(void);

/* driver.c. What the tracer gets in place of one of the driver's functions, which may be NULL. */
void *pinned_function(const char *name, void *real);

/* After a swap, since the next frame may be in another window. */
void forget_window(void);

/* frame.c */

/* To the socket whose name has that ending. Returns -1 if nothing listens. */
int connect_to_launcher(int type, const char *ending);

bool waits_for_launcher(void);

void before_swap(const surface *window);
void after_swap(const surface *window);

/* As the game looks for events: sends the input of its first frame, once it has a window to take it. */
void send_first_input(void);

/* Tells the launcher, and ends the game. */
_Noreturn void give_up(const char *why);

/* pixels.c */

void name_driver(const surface *window, char *out, size_t size);

/* Whether the colour to clear with is still the one that GL starts with. */
bool has_initial_clear_color(const surface *window);

/* Leaves GL's state as it was. The bottom row comes first. Returns whether they are BGRA, rather than RGBA. */
bool read_pixels(const surface *window, void *out);

/* capture.c. These two stand either side of the driver's swap, and leave the frame in `out` as the launcher takes it.
 */

void begin_capture(const surface *window, uint8_t *out, uint8_t *scratch);
void end_capture(const surface *window);

/* xlib.c */

void *x_function(void *_Atomic *cache, const char *name);
#define X(name)                                                                                                        \
    ({                                                                                                                 \
        static void *_Atomic cache;                                                                                    \
        (__typeof__(&(name)))x_function(&cache, #name);                                                                \
    })

/* Ours in place of one of Xlib's functions, or else `real`. */
void *replace_x_function(const char *name, void *real);

/* input.c */

/* Whether there is an X server, and it shows no window of that size. */
bool is_hidden(const surface *window);
/* Whether input that is sent before the first swap would reach the game. */
bool takes_first_input(const surface *window);
/* False if no window is shown. */
bool focus_window(const surface *window);
/* Returns once the X server has sent the game all that it has for it. */
void wait_for_server(void);
void send_input(const gf_input *events, int count);
/* Whether any has been sent since the last call. */
bool take_news_of_input(void);

/* clock.c. Times are in nanoseconds since the game began. */

#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)

/* A timer, or a thread other than the one that draws, that waits for the game's clock. */
typedef struct waiter {
    int64_t deadline;
    pthread_cond_t *condition; /* on which it waits, if any */
    sem_t alarm;               /* posted when it is due */
    atomic_bool due;
    int64_t real_deadline, released_at;
    unsigned rank; /* of its thread, by when that first waited; it settles ties */
    struct waiter *next;

    bool is_timer; /* it adds each tick to `ticks`, an eventfd */
    int ticks;
    int64_t interval; /* or 0, for a single tick */
} waiter;

int64_t game_time(void);
int64_t real_time(clockid_t clock);
struct timespec real_deadline_in(int64_t duration);
void real_sleep(int64_t duration);
int64_t from_timespec(const struct timespec *time);
struct timespec to_timespec(int64_t time);

static inline bool is_valid_time(const struct timespec *time)
{
    return time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < SECOND;
}

/* A time that was worked out from any of the game's clocks. */
int64_t from_deadline(const struct timespec *deadline);

/* The main thread, until another one swaps. */
bool is_drawing_thread(void);
void become_drawing_thread(void);

/* False unless this thread draws. While it holds the clock, the next one to draw waits at its first swap, and the clock
 * is wanted. The holder then lets go, and does the rest of its waiting as any other thread. */
bool hold_clock(void);
void let_go_of_clock(void);
bool is_clock_wanted(void);

/* These move the clock on, until it is wanted, and let the other threads do all that falls due. The first does nothing
 * unless this thread draws, and the second is for whoever holds the clock. */
void advance_clock(int64_t time);
void advance_held_clock(int64_t time);

/* The drawing thread waits in steps, since another may end the wait when its own sleep is over. */
static inline int64_t next_step(int64_t left)
{
    return left < 10 * MILLISECOND ? left : 10 * MILLISECOND;
}

/* For the others. end_wait takes a waiter, and suits pthread_cleanup_push. */
void begin_wait(waiter *self);
void end_wait(void *self);

/* Those two start and stop a timer as well. This is 0 once it has no more ticks to give. */
int64_t time_left(const waiter *timer);

/* The next tick of any timer, or else that time. */
int64_t first_tick_before(int64_t time);

/* For the watchdog. The first is the clock as the drawing thread has it, and the second is that thread's CPU time. */
int64_t clock_time(void);
int64_t drawing_work(void);

/* These two end waits whose real time has passed: all of them, or the one that the clock would reach first. The
 * second says whether it did, and moves the clock only for a timer. */
void release_all_overdue(void);
bool release_first_overdue(void);

/* watchdog.c */

bool start_watchdog(void);

/* threads.c */

typedef enum scan { GAME_THREADS, WITH_DRIVER, ALL_THREADS, IGNORE_RUNNING } scan;

/* These return once the game's other threads have nothing to do, or the clock is wanted. The first does nothing unless
 * this thread draws, and the second is for whoever holds the clock. */
void wait_for_threads(void);
void wait_until_idle(scan kind);

/* One that takes none of the game's signals. */
bool start_own_thread(pthread_t *out, const pthread_attr_t *attributes, void *(*start)(void *), void *argument);

/* This thread has given the X server or the launcher work, so it is not idle if it sleeps while they do it. */
void note_request(void);

/* Its CPU time. */
int64_t thread_work(pid_t id);

/* Whether any other thread is running, the driver's included. */
bool any_thread_runs(void);

bool server_runs(void);

/* process.c */

enum { PATH_ROOM = 128 };

pid_t id_for_caller(pid_t real, const void *caller);
pid_t real_id(pid_t id);
const char *real_path(const char *path, char room[PATH_ROOM]);

/* waits.c */

static inline int with_errno(int number)
{
    if (number != 0)
        errno = number;
    return number != 0 ? -1 : 0;
}

/* Returns 0, or EINTR. */
int sleep_until(int64_t deadline);

/* One try at something that can be tried again with nothing lost. Returns 0 or an errno. */
typedef int attempt(const void *object, const struct timespec *real_deadline);

/* For a thread that does not draw. */
int try_until_due(int64_t deadline, attempt *try, const void *object);

long wait_on_futex(const long arguments[6]);

#endif
