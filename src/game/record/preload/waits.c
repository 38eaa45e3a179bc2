/* Sleeps, and waits with a time limit, by the game's clock. */
#include "game/record/preload/preload.h"

#include <errno.h>
#include <linux/futex.h>
#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

/* Returns 0, or EINTR. */
static int sleep_until(int64_t deadline)
{
    if (is_drawing_thread()) {
        /* A script that starts a server and gives it a second needs a real one. */
        if (!is_graphical() && deadline > game_time())
            real_sleep(deadline - game_time());
        advance_clock(deadline);
        if (is_drawing_thread())
            return 0;
    }
    /* A timer that is left with less than a nanosecond to go asks for none, again and again. */
    int64_t soonest = game_time() + MICROSECOND;
    waiter self = {.deadline = deadline > soonest ? deadline : soonest};
    begin_wait(&self);
    pthread_cleanup_push(end_wait, &self);
    if (!self.due)
        sem_wait(&self.alarm);
    pthread_cleanup_pop(true);
    return self.due ? 0 : EINTR;
}

EXPORT int clock_nanosleep(clockid_t clock, int flags, const struct timespec *time, struct timespec *left)
{
    (void)clock;
    if (time->tv_sec < 0 || time->tv_nsec < 0 || time->tv_nsec >= SECOND)
        return EINVAL;
    int64_t deadline = flags & TIMER_ABSTIME ? from_deadline(time) : game_time() + from_timespec(time);
    int old_errno = errno, result = sleep_until(deadline);
    if (result != 0 && left && !(flags & TIMER_ABSTIME))
        *left = to_timespec(deadline > game_time() ? deadline - game_time() : 0);
    errno = old_errno;
    return result;
}

static int with_errno(int number)
{
    if (number != 0)
        errno = number;
    return number != 0 ? -1 : 0;
}

EXPORT int nanosleep(const struct timespec *duration, struct timespec *left)
{
    return with_errno(clock_nanosleep(CLOCK_MONOTONIC, 0, duration, left));
}

EXPORT int thrd_sleep(const struct timespec *duration, struct timespec *left)
{
    return nanosleep(duration, left);
}

EXPORT int usleep(useconds_t microseconds)
{
    return with_errno(sleep_until(game_time() + (int64_t)microseconds * 1000));
}

EXPORT unsigned sleep(unsigned seconds)
{
    struct timespec duration = {.tv_sec = seconds};
    return nanosleep(&duration, &duration) == 0 ? 0 : (unsigned)duration.tv_sec;
}

/* One try at something that can be tried again with nothing lost. Returns 0 or an errno. */
typedef int attempt(const void *object, const struct timespec *real_deadline);

static int try_until(int64_t deadline, attempt *try, const void *object)
{
    while (wait_for_threads(), is_drawing_thread()) {
        int64_t left = deadline - game_time(), step = next_step(left);
        struct timespec soon = real_deadline_in(step);
        int result = try(object, &soon);
        if (result != ETIMEDOUT || left <= 0)
            return result;
        advance_clock(game_time() + step);
    }
    waiter self = {.deadline = deadline};
    volatile int result;
    begin_wait(&self);
    pthread_cleanup_push(end_wait, &self);
    do {
        struct timespec soon = real_deadline_in(self.due ? 0 : 2 * MILLISECOND);
        result = try(object, &soon);
    } while (result == ETIMEDOUT && !self.due);
    pthread_cleanup_pop(true);
    return result;
}

static int try_semaphore(const void *semaphore, const struct timespec *real_deadline)
{
    return NEXT(sem_clockwait)((sem_t *)semaphore, CLOCK_MONOTONIC, real_deadline) == 0 ? 0 : errno;
}

EXPORT int sem_timedwait(sem_t *semaphore, const struct timespec *deadline)
{
    return with_errno(try_until(from_deadline(deadline), try_semaphore, semaphore));
}

EXPORT int sem_clockwait(sem_t *semaphore, clockid_t clock, const struct timespec *deadline)
{
    (void)clock;
    return sem_timedwait(semaphore, deadline);
}

static int try_mutex(const void *mutex, const struct timespec *real_deadline)
{
    return NEXT(pthread_mutex_clocklock)((pthread_mutex_t *)mutex, CLOCK_MONOTONIC, real_deadline);
}

EXPORT int pthread_mutex_timedlock(pthread_mutex_t *mutex, const struct timespec *deadline)
{
    return try_until(from_deadline(deadline), try_mutex, mutex);
}

EXPORT int pthread_mutex_clocklock(pthread_mutex_t *mutex, clockid_t clock, const struct timespec *deadline)
{
    (void)clock;
    return pthread_mutex_timedlock(mutex, deadline);
}

static int try_futex(const void *arguments, const struct timespec *real_deadline)
{
    const long *given = arguments;
    long bits = (given[1] & FUTEX_CMD_MASK) == FUTEX_WAIT ? (long)FUTEX_BITSET_MATCH_ANY : given[5];
    long operation = FUTEX_WAIT_BITSET | (given[1] & FUTEX_PRIVATE_FLAG);
    return NEXT(syscall)(SYS_futex, given[0], operation, given[2], real_deadline, 0L, bits) == 0 ? 0 : errno;
}

/* C++'s futures, Rust and GLib wait so. */
long wait_on_futex(const long arguments[6])
{
    const struct timespec *time = (const struct timespec *)arguments[3]; /* NOLINT(performance-no-int-to-ptr) */
    bool is_relative = (arguments[1] & FUTEX_CMD_MASK) == FUTEX_WAIT;
    return with_errno(
        try_until(is_relative ? game_time() + from_timespec(time) : from_deadline(time), try_futex, arguments));
}

/* Files become ready in real time, so these really wait. A time-out counts only once the X server and the other
 * threads have had their turn, which on a busy machine may be later; so each then looks once more. */
static bool looks_again(int ready, int64_t duration)
{
    if (ready != 0 || duration <= 0 || !is_drawing_thread())
        return false;
    if (is_graphical())
        wait_for_server();
    wait_for_threads();
    return true;
}

static int after_time_out(int ready, int64_t duration)
{
    if (ready == 0)
        advance_clock(game_time() + duration);
    return ready;
}

EXPORT int ppoll(struct pollfd *files, nfds_t count, const struct timespec *limit, const sigset_t *signals)
{
    int64_t duration = limit ? from_timespec(limit) : 0;
    if (count == 0 && duration > 0 && !signals)
        return with_errno(sleep_until(game_time() + duration));
    int ready = NEXT(ppoll)(files, count, limit, signals);
    return looks_again(ready, duration) ? after_time_out(NEXT(poll)(files, count, 0), duration) : ready;
}

EXPORT int poll(struct pollfd *files, nfds_t count, int milliseconds)
{
    struct timespec limit = to_timespec(milliseconds * MILLISECOND);
    return ppoll(files, count, milliseconds < 0 ? NULL : &limit, NULL);
}

EXPORT int select(int count, fd_set *reading, fd_set *writing, fd_set *failing, struct timeval *limit)
{
    int64_t duration = limit ? from_timespec(&(struct timespec){limit->tv_sec, limit->tv_usec * 1000}) : 0;
    if (count == 0 && duration > 0) {
        *limit = (struct timeval){0};
        return with_errno(sleep_until(game_time() + duration));
    }
    /* A time-out empties the sets, and leaves no time in the limit. */
    fd_set *sets[] = {reading, writing, failing}, kept[3];
    size_t size = count > 0 && count <= FD_SETSIZE ? ((size_t)count + 7) / 8 : 0;
    for (int i = 0; i < 3; i++)
        if (sets[i])
            memcpy(&kept[i], sets[i], size);
    int ready = NEXT(select)(count, reading, writing, failing, limit);
    if (!looks_again(ready, duration))
        return ready;
    for (int i = 0; i < 3; i++)
        if (sets[i])
            memcpy(sets[i], &kept[i], size);
    return after_time_out(NEXT(select)(count, reading, writing, failing, limit), duration);
}

EXPORT int epoll_wait(int set, struct epoll_event *events, int count, int milliseconds)
{
    int64_t duration = milliseconds * MILLISECOND;
    int ready = NEXT(epoll_wait)(set, events, count, milliseconds);
    return looks_again(ready, duration) ? after_time_out(NEXT(epoll_wait)(set, events, count, 0), duration) : ready;
}
