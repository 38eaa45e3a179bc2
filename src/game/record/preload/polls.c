/* Waits for files, with a time limit, by the game's clock. */
#include "game/record/preload/preload.h"

#include <poll.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/select.h>

/* The arguments of any of these calls. `look` makes the real one, which may be made again and again. */
typedef struct watch {
    int (*look)(const struct watch *self, const struct timespec *real_limit);
    const sigset_t *signals;
    nfds_t count;
    struct pollfd *files;
    int set;
    struct epoll_event *events;
    fd_set *sets[3];
    const fd_set *given_sets;
    int *ready;
} watch;

static int look_for(const watch *self, int64_t duration)
{
    struct timespec limit = to_timespec(duration > 0 ? duration : 0);
    return self->look(self, &limit);
}

static int try_files(const void *files, const struct timespec *real_deadline)
{
    const watch *self = files;
    *self->ready = look_for(self, from_timespec(real_deadline) - real_time(CLOCK_MONOTONIC));
    return *self->ready == 0 ? ETIMEDOUT : *self->ready < 0 ? errno : 0;
}

/* Files become ready in real time, so the drawing thread really waits, as far as each tick of a timer. A time-out
 * counts only once the X server and the other threads have had their turn, which on a busy machine may be later. */
static int wait_for_files(watch *self, const struct timespec *limit)
{
    if (!limit || !is_valid_time(limit) || from_timespec(limit) == 0)
        return self->look(self, limit);
    int64_t deadline = game_time() + from_timespec(limit);
    int ready = 0;
    while (is_drawing_thread()) {
        int64_t until = first_tick_before(deadline);
        if ((ready = look_for(self, until - game_time())) != 0)
            return ready;
        if (is_graphical())
            wait_for_server();
        wait_for_threads();
        if ((ready = look_for(self, 0)) != 0)
            return ready;
        advance_clock(until);
        if (game_time() >= deadline)
            return look_for(self, 0);
    }
    self->ready = &ready;
    int result = try_until_due(deadline, try_files, self);
    return ready < 0 ? with_errno(result) : ready;
}

static bool is_sleep(nfds_t count, const struct timespec *limit, const sigset_t *signals)
{
    return count == 0 && !signals && limit && is_valid_time(limit) && from_timespec(limit) > 0;
}

static int look_with_poll(const watch *self, const struct timespec *limit)
{
    return NEXT(ppoll)(self->files, self->count, limit, self->signals);
}

EXPORT int ppoll(struct pollfd *files, nfds_t count, const struct timespec *limit, const sigset_t *signals)
{
    if (is_sleep(count, limit, signals))
        return with_errno(sleep_until(game_time() + from_timespec(limit)));
    return wait_for_files(&(watch){look_with_poll, signals, count, .files = files}, limit);
}

EXPORT int poll(struct pollfd *files, nfds_t count, int milliseconds)
{
    struct timespec limit = to_timespec(milliseconds * MILLISECOND);
    return ppoll(files, count, milliseconds < 0 ? NULL : &limit, NULL);
}

/* What _FORTIFY_SOURCE makes of those two. */
EXPORT int checked_poll(struct pollfd *files, nfds_t count, int milliseconds) __asm__("__poll_chk");
int checked_poll(struct pollfd *files, nfds_t count, int milliseconds)
{
    return poll(files, count, milliseconds);
}

EXPORT int checked_ppoll(struct pollfd *files, nfds_t count, const struct timespec *limit,
                         const sigset_t *signals) __asm__("__ppoll_chk");
int checked_ppoll(struct pollfd *files, nfds_t count, const struct timespec *limit, const sigset_t *signals)
{
    return ppoll(files, count, limit, signals);
}

static size_t set_size(nfds_t count)
{
    return (count + 7) / 8;
}

/* A time-out empties the sets. */
static int look_with_select(const watch *self, const struct timespec *limit)
{
    for (int i = 0; i < 3; i++)
        if (self->sets[i])
            memcpy(self->sets[i], &self->given_sets[i], set_size(self->count));
    return NEXT(pselect)((int)self->count, self->sets[0], self->sets[1], self->sets[2], limit, self->signals);
}

EXPORT int pselect(int count, fd_set *reading, fd_set *writing, fd_set *failing, const struct timespec *limit,
                   const sigset_t *signals)
{
    if (count < 0 || count > FD_SETSIZE)
        return NEXT(pselect)(count, reading, writing, failing, limit, signals);
    if (is_sleep((nfds_t)count, limit, signals))
        return with_errno(sleep_until(game_time() + from_timespec(limit)));
    fd_set given[3];
    watch self = {look_with_select, signals, (nfds_t)count, .sets = {reading, writing, failing}, .given_sets = given};
    for (int i = 0; i < 3; i++)
        if (self.sets[i])
            memcpy(&given[i], self.sets[i], set_size(self.count));
    return wait_for_files(&self, limit);
}

/* It leaves the time that is left in the limit, and takes a million microseconds or more. */
EXPORT int select(int count, fd_set *reading, fd_set *writing, fd_set *failing, struct timeval *limit)
{
    if (!limit)
        return pselect(count, reading, writing, failing, NULL, NULL);
    struct timespec time = {limit->tv_sec + limit->tv_usec / 1000000, limit->tv_usec % 1000000 * MICROSECOND};
    int64_t deadline = game_time() + (is_valid_time(&time) ? from_timespec(&time) : 0);
    int ready = pselect(count, reading, writing, failing, &time, NULL);
    time = to_timespec(ready != 0 && deadline > game_time() ? deadline - game_time() : 0);
    *limit = (struct timeval){time.tv_sec, time.tv_nsec / MICROSECOND};
    return ready;
}

static int look_with_epoll(const watch *self, const struct timespec *limit)
{
    int milliseconds = limit ? (int)((from_timespec(limit) + MILLISECOND - 1) / MILLISECOND) : -1;
    return NEXT(epoll_pwait)(self->set, self->events, (int)self->count, milliseconds, self->signals);
}

EXPORT int epoll_pwait(int set, struct epoll_event *events, int count, int milliseconds, const sigset_t *signals)
{
    struct timespec limit = to_timespec(milliseconds * MILLISECOND);
    return wait_for_files(&(watch){look_with_epoll, signals, (nfds_t)count, .set = set, .events = events},
                          milliseconds < 0 ? NULL : &limit);
}

EXPORT int epoll_wait(int set, struct epoll_event *events, int count, int milliseconds)
{
    return epoll_pwait(set, events, count, milliseconds, NULL);
}
