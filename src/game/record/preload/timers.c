/* A timerfd that ticks by the game's clock. The game gets an eventfd, which is read and polled in just the same way. */
#include "game/record/preload/preload.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

typedef struct timer {
    _Atomic pid_t owner; /* 0 if the slot is free. A child of vfork shares this memory, but not the files. */
    atomic_int file;
    waiter waiting; /* its `ticks` is a copy of the file, so none goes astray however the game closes its own */
} timer;

static timer timers[256];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static timer *timer_of(int file)
{
    for (timer *each = timers; each < timers + sizeof timers / sizeof *timers; each++)
        if (each->owner && each->file == file && each->owner == NEXT(getpid)())
            return each;
    return NULL;
}

static void forget_timer(int file)
{
    timer *found = timer_of(file);
    if (!found)
        return;
    end_wait(&found->waiting);
    NEXT(close)(found->waiting.ticks);
    found->owner = 0;
}

EXPORT int close(int file)
{
    forget_timer(file);
    return NEXT(close)(file);
}

EXPORT int timerfd_create(clockid_t clock, int flags)
{
    (void)clock;
    int file = eventfd(0, flags); /* the flags have the same values */
    if (file < 0)
        return -1;
    forget_timer(file);
    pthread_mutex_lock(&lock);
    timer *slot = timers, *end = timers + sizeof timers / sizeof *timers;
    while (slot < end && slot->owner)
        slot++;
    int copy = slot < end ? fcntl(file, F_DUPFD_CLOEXEC, 3) : -1;
    if (copy >= 0) {
        slot->waiting = (waiter){.due = true, .is_timer = true, .ticks = copy};
        slot->file = file;
        slot->owner = NEXT(getpid)();
    }
    pthread_mutex_unlock(&lock);
    if (copy >= 0)
        return file;
    close(file);
    return with_errno(EMFILE);
}

EXPORT int timerfd_gettime(int file, struct itimerspec *out)
{
    const timer *found = timer_of(file);
    if (!found)
        return NEXT(timerfd_gettime)(file, out);
    *out = (struct itimerspec){to_timespec(found->waiting.interval), to_timespec(time_left(&found->waiting))};
    return 0;
}

EXPORT int timerfd_settime(int file, int flags, const struct itimerspec *setting, struct itimerspec *old)
{
    timer *found = timer_of(file);
    if (!found)
        return NEXT(timerfd_settime)(file, flags, setting, old);
    const struct itimerspec given = *setting;
    if (!is_valid_time(&given.it_value) || !is_valid_time(&given.it_interval))
        return with_errno(EINVAL);
    waiter *waiting = &found->waiting;
    pthread_mutex_lock(&lock);
    if (old)
        timerfd_gettime(file, old);
    end_wait(waiting);
    if (NEXT(poll)(&(struct pollfd){waiting->ticks, POLLIN, 0}, 1, 0) > 0)
        eventfd_read(waiting->ticks, &(eventfd_t){0});
    int64_t first = from_timespec(&given.it_value);
    waiting->deadline = flags & TFD_TIMER_ABSTIME ? from_deadline(&given.it_value) : game_time() + first;
    waiting->interval = from_timespec(&given.it_interval);
    waiting->due = true;
    if (first)
        begin_wait(waiting);
    pthread_mutex_unlock(&lock);
    return 0;
}
