/* Sleeps, and waits with a time limit, by the game's clock. */
#include "game/record/preload/preload.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <threads.h>
#include <unistd.h>

int sleep_until(int64_t deadline)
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
    if (!is_valid_time(time))
        return EINVAL;
    int64_t deadline = flags & TIMER_ABSTIME ? from_deadline(time) : game_time() + from_timespec(time);
    int old_errno = errno, result = sleep_until(deadline);
    if (result != 0 && left && !(flags & TIMER_ABSTIME))
        *left = to_timespec(deadline > game_time() ? deadline - game_time() : 0);
    errno = old_errno;
    return result;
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

int try_until_due(int64_t deadline, attempt *try, const void *object)
{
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
    return try_until_due(deadline, try, object);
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
