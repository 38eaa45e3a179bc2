/* If the drawing thread waits for one that waits for the clock, as in a game that draws at each tick of a timer,
 * neither would go on. So while the clock stands and nothing runs, waits end in real time. They end one by one, in the
 * clock's order, and none once the drawing thread has woken, so a slow machine gets the same ticks as a fast one. */
#include "game/record/preload/preload.h"

/* In CPU time. After that the drawing thread is taken to be spinning on something that a sleeper will do. */
#define MOST_WORK (5 * SECOND)

/* The threads are looked at twice, since the server or the launcher may have just woken one. */
static bool is_all_idle(void)
{
    int64_t work = drawing_work();
    return !any_thread_runs() && !waits_for_launcher() && !server_runs() && !any_thread_runs() &&
           drawing_work() == work;
}

static void *watch_for_stalls(void *unused)
{
    /* The game may be waiting for something outside it. One that keeps stalling gets less and less time to prove it. */
    int64_t patience = 300 * MILLISECOND;
    for (;;) {
        int64_t seen = clock_time(), began = real_time(CLOCK_PROCESS_CPUTIME_ID);
        int64_t idle_since = real_time(CLOCK_MONOTONIC), stalled_at = -1;
        for (int64_t pause = patience / 4; real_sleep(pause), clock_time() == seen;) {
            int64_t real = real_time(CLOCK_MONOTONIC);
            bool is_stalled = drawing_work() == stalled_at;
            pause = is_stalled ? MILLISECOND / 2 : patience / 4;
            if (real_time(CLOCK_PROCESS_CPUTIME_ID) - began > MOST_WORK) {
                release_all_overdue();
                pause = MILLISECOND;
            } else if (!is_all_idle()) {
                idle_since = real;
            } else if (is_stalled || real - idle_since >= patience) {
                int64_t work = drawing_work();
                if (!release_first_overdue())
                    continue;
                patience = is_stalled || patience < 4 * MILLISECOND ? patience : patience / 2;
                stalled_at = work;
                idle_since = real;
                pause = MILLISECOND / 2;
            }
        }
    }
    return unused;
}

bool start_watchdog(void)
{
    return start_own_thread(&(pthread_t){0}, NULL, watch_for_stalls, NULL);
}
