/* The game's clock. Only the drawing thread moves it: at a swap, when it sleeps, and when it spins on the time. Other
 * threads that sleep are woken by this clock, so timers and audio keep step with the frames. */
#include "game/record/preload/preload.h"

#include <sys/eventfd.h>
#include <sys/time.h>
#include <sys/timeb.h>
#include <sys/times.h>
#include <unistd.h>

#define START_DATE (INT64_C(1577880000) * SECOND) /* noon on 1 January 2020, UTC */
#define START_UPTIME (1000 * SECOND)
#define FOREVER (INT64_MAX / 2)

/* A thread that has read one time so often is waiting for it to change. Each read then takes a microsecond. */
enum { SPIN_READS = 20000, SPIN_STEP = 1000 };

static _Atomic int64_t now;
static _Atomic pid_t drawing_thread;
static atomic_bool advancing, is_changing_hands;
static atomic_int holds;
static atomic_uint catch_ups; /* waits that were over as they began, in which a thread may seem idle for a moment */

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static waiter *waiters;
static bool has_watchdog;

static THREAD_LOCAL struct {
    pid_t id;
    unsigned rank;
    int64_t woke_for, woke_at; /* the deadline of its last wait, and the clock when that ended */
    int64_t last_read, reads;
} thread;

int64_t from_timespec(const struct timespec *time)
{
    return time->tv_sec >= FOREVER / SECOND ? FOREVER : time->tv_sec * SECOND + time->tv_nsec;
}

struct timespec to_timespec(int64_t time)
{
    return (struct timespec){time / SECOND, time % SECOND};
}

int64_t from_deadline(const struct timespec *deadline)
{
    int64_t time = from_timespec(deadline);
    return time - (time > START_DATE / 2 ? START_DATE : START_UPTIME);
}

int64_t real_time(clockid_t clock)
{
    struct timespec time = {0};
    NEXT(clock_gettime)(clock, &time);
    return from_timespec(&time);
}

struct timespec real_deadline_in(int64_t duration)
{
    return to_timespec(real_time(CLOCK_MONOTONIC) + (duration > 0 ? duration : 0));
}

void real_sleep(int64_t duration)
{
    struct timespec time = to_timespec(duration);
    NEXT(nanosleep)(&time, NULL);
}

/* The main thread, until another swaps. */
static pid_t drawing_id(void)
{
    pid_t none = 0;
    if (!drawing_thread)
        atomic_compare_exchange_strong(&drawing_thread, &none, getpid());
    return drawing_thread;
}

bool is_drawing_thread(void)
{
    if (!thread.id)
        thread.id = gettid();
    return thread.id == drawing_id();
}

bool hold_clock(void)
{
    holds++;
    if (is_drawing_thread())
        return true;
    holds--;
    return false;
}

void let_go_of_clock(void)
{
    holds--;
}

bool is_clock_wanted(void)
{
    return is_changing_hands;
}

void become_drawing_thread(void)
{
    if (is_drawing_thread())
        return;
    is_changing_hands = true;
    drawing_thread = thread.id;
    /* A thread that was cancelled never lets go. */
    for (int tries = 0; tries < 20000 && holds > 0; tries++)
        real_sleep(MILLISECOND / 20);
    is_changing_hands = false;
    wait_for_threads();
}

/* A thread that a step of the clock woke lives through that step from its own deadline on, so that it gets as many
 * short sleeps as fit. One that the watchdog woke is ahead of the clock. */
int64_t game_time(void)
{
    int64_t time = now;
    return thread.woke_for > time || (advancing && thread.woke_at == time && !is_drawing_thread()) ? thread.woke_for
                                                                                                   : time;
}

/* With the lock held. Gives all the ticks that are due, and at least one. */
static void tick(waiter *timer)
{
    int64_t count = timer->interval && now > timer->deadline ? 1 + (now - timer->deadline) / timer->interval : 1;
    timer->deadline += count * timer->interval;
    timer->real_deadline = real_time(CLOCK_MONOTONIC) + timer->interval;
    timer->due = !timer->interval;
    eventfd_write(timer->ticks, (eventfd_t)count);
}

/* With the lock held. */
static void release(waiter *one)
{
    if (one->is_timer) {
        tick(one);
        return;
    }
    one->released_at = now;
    one->due = true;
    sem_post(&one->alarm);
    if (one->condition)
        pthread_cond_broadcast(one->condition);
}

/* With the lock held. The waiter that the clock reaches first, other than `spared`; or NULL. */
static waiter *first_waiter(const waiter *spared)
{
    waiter *first = NULL;
    for (waiter *each = waiters; each; each = each->next)
        if (!each->due && each != spared &&
            (!first || each->deadline < first->deadline ||
             (each->deadline == first->deadline && each->rank < first->rank)))
            first = each;
    return first;
}

/* Wakes the waiters that are due by either time, and says whether there were any. */
static bool release_waiters(int64_t time, int64_t real)
{
    bool any = false;
    pthread_mutex_lock(&lock);
    for (waiter *each = waiters; each; each = each->next) {
        /* A broadcast is repeated, since it is lost on a thread that has not begun to wait. */
        if (each->due && each->condition)
            pthread_cond_broadcast(each->condition);
        if (!each->due && (each->deadline <= time || each->real_deadline <= real)) {
            release(each);
            any = true;
        }
    }
    pthread_mutex_unlock(&lock);
    return any;
}

/* Wakes the first waiter that is due by `time`, and moves the clock on as far as the next one. */
static bool give_turn(int64_t time)
{
    pthread_mutex_lock(&lock);
    waiter *first = first_waiter(NULL), *second = first_waiter(first);
    bool is_due = first && first->deadline <= time;
    if (is_due) {
        int64_t end = second && second->deadline < time ? second->deadline : time;
        end = first->is_timer ? first->deadline : end;
        now = end > now ? end : now;
        release(first);
    }
    pthread_mutex_unlock(&lock);
    return is_due;
}

/* Some waits look at their alarm only now and then, and seem idle meanwhile. */
static bool any_waiter_is_late(void)
{
    bool late = false;
    pthread_mutex_lock(&lock);
    for (const waiter *each = waiters; each; each = each->next)
        late |= each->due && !each->condition && !each->is_timer;
    pthread_mutex_unlock(&lock);
    return late;
}

static void wait_for_released(void)
{
    for (bool again = true; again;) {
        unsigned seen = catch_ups;
        /* One that was interrupted by a signal's handler may never come back. */
        for (int tries = 0; tries < 20000 && any_waiter_is_late(); tries++)
            real_sleep(MILLISECOND / 20);
        wait_until_idle(GAME_THREADS);
        again = seen != catch_ups;
    }
}

/* Sleepers take turns, in the clock's order, since one may look at another's work, as a mixer does at a decoder's. A
 * turn costs real time, so after many in one step the rest run together. */
void advance_held_clock(int64_t time)
{
    enum { MOST_TURNS = 64 };
    wait_until_idle(GAME_THREADS);
    if (time <= now || time > FOREVER)
        return;
    advancing = true;
    for (int turns = 0; turns < MOST_TURNS && !is_changing_hands && give_turn(time); turns++)
        wait_for_released();
    if (!is_changing_hands) {
        now = time;
        if (release_waiters(time, 0))
            wait_for_released();
    }
    advancing = false;
}

void advance_clock(int64_t time)
{
    if (!hold_clock())
        return;
    advance_held_clock(time);
    let_go_of_clock();
}

int64_t clock_time(void)
{
    return now;
}

int64_t drawing_work(void)
{
    return thread_work(drawing_id());
}

void release_all_overdue(void)
{
    release_waiters(now, real_time(CLOCK_MONOTONIC));
}

bool release_first_overdue(void)
{
    if (any_waiter_is_late())
        return false;
    pthread_mutex_lock(&lock);
    const waiter *first = first_waiter(NULL);
    int64_t time = first && first->real_deadline <= real_time(CLOCK_MONOTONIC) ? first->deadline : now;
    /* Whoever reads a timer goes on to read the clock, and would wait again if that had not moved. */
    if (first && first->is_timer && time > now)
        now = time;
    pthread_mutex_unlock(&lock);
    return release_waiters(time, 0);
}

void begin_wait(waiter *self)
{
    sem_init(&self->alarm, 0, 0);
    self->real_deadline = real_time(CLOCK_MONOTONIC) + (self->deadline - game_time());
    pthread_mutex_lock(&lock);
    if (!has_watchdog)
        has_watchdog = start_watchdog();
    static unsigned ranks;
    self->rank = thread.rank = thread.rank ? thread.rank : ++ranks;
    self->released_at = now;
    self->due = self->deadline <= self->released_at || self->deadline <= game_time();
    catch_ups += self->due && self->deadline > game_time();
    if (self->due && self->is_timer)
        tick(self);
    self->next = waiters;
    waiters = self;
    pthread_mutex_unlock(&lock);
}

void end_wait(void *self)
{
    waiter *ended = self, **link = &waiters;
    pthread_mutex_lock(&lock);
    while (*link && *link != ended)
        link = &(*link)->next;
    if (*link)
        *link = ended->next;
    pthread_mutex_unlock(&lock);
    if (ended->due && !ended->is_timer && ended->deadline > thread.woke_for) {
        thread.woke_for = ended->deadline > thread.last_read ? ended->deadline : thread.last_read;
        thread.woke_at = ended->released_at;
    }
}

int64_t time_left(const waiter *timer)
{
    pthread_mutex_lock(&lock);
    int64_t left = timer->due ? 0 : timer->deadline > game_time() ? timer->deadline - game_time() : 1;
    pthread_mutex_unlock(&lock);
    return left;
}

int64_t first_tick_before(int64_t time)
{
    pthread_mutex_lock(&lock);
    for (const waiter *each = waiters; each; each = each->next)
        if (each->is_timer && !each->due && each->deadline > now && each->deadline < time)
            time = each->deadline;
    pthread_mutex_unlock(&lock);
    return time;
}

static void forget_other_threads(void)
{
    lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    waiters = NULL;
    has_watchdog = false;
    holds = 0;
    drawing_thread = thread.id = 0;
}

static __attribute__((constructor)) void prepare_for_forks(void)
{
    pthread_atfork(NULL, NULL, forget_other_threads);
}

static int64_t read_clock(clockid_t clock)
{
    int64_t time = game_time();
    thread.reads = time == thread.last_read ? thread.reads + 1 : 0;
    if (thread.reads >= SPIN_READS) {
        time += SPIN_STEP;
        if (is_drawing_thread())
            now = time;
        else
            thread.woke_for = time;
    }
    thread.last_read = time;
    if (clock == CLOCK_REALTIME || clock == CLOCK_REALTIME_COARSE || clock == CLOCK_TAI)
        return time + START_DATE;
    bool is_cpu_time = clock < 0 || clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
    return is_cpu_time ? time : time + START_UPTIME;
}

EXPORT int clock_gettime(clockid_t clock, struct timespec *out)
{
    *out = to_timespec(read_clock(clock));
    return 0;
}

/* Under another name, since libc declares that `out` is never NULL, and yet allows it. */
EXPORT int get_time_of_day(struct timeval *out, struct timezone *zone) __asm__("gettimeofday");
int get_time_of_day(struct timeval *out, struct timezone *zone)
{
    int64_t time = read_clock(CLOCK_REALTIME);
    if (out)
        *out = (struct timeval){time / SECOND, time % SECOND / 1000};
    if (zone)
        *zone = (struct timezone){0};
    return 0;
}

EXPORT time_t time(time_t *out)
{
    time_t seconds = read_clock(CLOCK_REALTIME) / SECOND;
    if (out)
        *out = seconds;
    return seconds;
}

EXPORT int timespec_get(struct timespec *out, int base)
{
    clock_gettime(CLOCK_REALTIME, out);
    return base;
}

EXPORT int ftime(struct timeb *out)
{
    int64_t time = read_clock(CLOCK_REALTIME);
    *out = (struct timeb){.time = time / SECOND, .millitm = (unsigned short)(time % SECOND / MILLISECOND)};
    return 0;
}

EXPORT clock_t clock(void)
{
    return read_clock(CLOCK_PROCESS_CPUTIME_ID) / (SECOND / CLOCKS_PER_SEC);
}

EXPORT clock_t times(struct tms *out)
{
    int64_t tick = SECOND / sysconf(_SC_CLK_TCK), time = read_clock(CLOCK_PROCESS_CPUTIME_ID);
    if (out)
        *out = (struct tms){.tms_utime = time / tick};
    return (time + START_UPTIME) / tick;
}
