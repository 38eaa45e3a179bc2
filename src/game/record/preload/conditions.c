/* Waits on a condition, with a time limit, by the game's clock. */
#include "game/record/preload/preload.h"

#include <errno.h>
#include <threads.h>

/* The drawing thread cannot leave its wait to move the clock, since it would miss a signal. So another does that. */
typedef struct timekeeper {
    pthread_t thread;
    pthread_cond_t *condition;
    int64_t deadline;
    sem_t ended;
    atomic_bool due;
    bool has_stack;
} timekeeper;

/* Whether a game waits at all may be chance, and a new stack would move its addresses. */
static _Alignas(4096) char stack[4 << 20];
static atomic_flag is_stack_taken = ATOMIC_FLAG_INIT;

/* In real time. */
static bool ends_within(timekeeper *self, int64_t duration)
{
    struct timespec soon = real_deadline_in(duration);
    return NEXT(sem_clockwait)(&self->ended, CLOCK_MONOTONIC, &soon) == 0;
}

static void *keep_time(void *argument)
{
    timekeeper *self = argument;
    for (int64_t step = 1; step > 0 && !is_clock_wanted(); advance_held_clock(clock_time() + step)) {
        step = next_step(self->deadline - clock_time());
        /* The wait may be the driver's own, for a fence. */
        wait_until_idle(WITH_DRIVER);
        if (ends_within(self, step)) {
            let_go_of_clock();
            return NULL;
        }
    }
    self->due = true;
    pthread_cond_broadcast(self->condition);
    let_go_of_clock();
    /* A broadcast is lost on a thread that has not begun to wait. */
    while (!ends_within(self, MILLISECOND))
        pthread_cond_broadcast(self->condition);
    return NULL;
}

static bool start_timekeeper(timekeeper *self)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    self->has_stack = !atomic_flag_test_and_set(&is_stack_taken);
    if (self->has_stack)
        pthread_attr_setstack(&attributes, stack, sizeof stack);
    sem_init(&self->ended, 0, 0);
    /* The game's thread-local data may not fit in ours. */
    bool has_started = start_own_thread(&self->thread, &attributes, keep_time, self) ||
                       start_own_thread(&self->thread, NULL, keep_time, self);
    pthread_attr_destroy(&attributes);
    return has_started;
}

static void end_timekeeper(void *argument)
{
    timekeeper *self = argument;
    sem_post(&self->ended);
    pthread_join(self->thread, NULL);
    if (self->has_stack)
        atomic_flag_clear(&is_stack_taken);
}

/* With the clock held. If another thread begins to draw, this wakes for nothing, as any such wait may. */
static int wait_while_drawing(pthread_cond_t *condition, pthread_mutex_t *mutex, int64_t deadline)
{
    timekeeper keeper = {.condition = condition, .deadline = deadline};
    if (!start_timekeeper(&keeper))
        give_up("it can start no more threads");
    volatile bool is_due;
    pthread_cleanup_push(end_timekeeper, &keeper);
    pthread_cond_wait(condition, mutex);
    is_due = keeper.due;
    pthread_cleanup_pop(true);
    return is_due && game_time() >= deadline ? ETIMEDOUT : 0;
}

EXPORT int pthread_cond_timedwait(pthread_cond_t *condition, pthread_mutex_t *mutex, const struct timespec *deadline)
{
    if (hold_clock())
        return wait_while_drawing(condition, mutex, from_deadline(deadline));
    waiter self = {.deadline = from_deadline(deadline), .condition = condition};
    begin_wait(&self);
    pthread_cleanup_push(end_wait, &self);
    if (self.due) {
        pthread_mutex_unlock(mutex);
        pthread_mutex_lock(mutex);
    } else {
        pthread_cond_wait(condition, mutex);
    }
    pthread_cleanup_pop(true);
    return self.due ? ETIMEDOUT : 0;
}

EXPORT int pthread_cond_clockwait(pthread_cond_t *condition, pthread_mutex_t *mutex, clockid_t clock,
                                  const struct timespec *deadline)
{
    (void)clock;
    return pthread_cond_timedwait(condition, mutex, deadline);
}

EXPORT int cnd_timedwait(cnd_t *condition, mtx_t *mutex, const struct timespec *deadline)
{
    int result = pthread_cond_timedwait((pthread_cond_t *)condition, (pthread_mutex_t *)mutex, deadline);
    return result == 0 ? thrd_success : result == ETIMEDOUT ? thrd_timedout : thrd_error;
}
