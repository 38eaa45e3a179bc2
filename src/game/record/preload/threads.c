/* Threads are not scheduled, but the drawing thread waits for the others whenever it starts one or moves the clock. So
 * work that is handed to a loader is done by the next frame, however slow the machine is. */
#include "game/record/preload/preload.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Those that the drawing thread does not wait for: the driver's, which GL waits for, and any that never rest. */
static struct {
    pid_t id;
    bool is_drivers;
} ignored[512];
static size_t ignored_count;

static pid_t server;
static atomic_bool others_have_asked;

int64_t thread_work(pid_t id)
{
    /* This is how Linux numbers a thread's clock. */
    return real_time((clockid_t)(~(unsigned)id << 3 | 6));
}

static bool is_ignored(pid_t id, scan kind)
{
    for (size_t i = 0; i < ignored_count; i++)
        if (ignored[i].id == id)
            return kind != WITH_DRIVER || !ignored[i].is_drivers;
    return false;
}

static bool thread_runs(int tasks, pid_t id, scan kind)
{
    char path[32], text[64];
    snprintf(path, sizeof path, tasks == AT_FDCWD ? "/proc/%d/stat" : "%d/stat", id);
    int file = NEXT(openat)(tasks, path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ssize_t size = read(file, text, sizeof text - 1);
    close(file);
    text[size > 0 ? size : 0] = '\0';
    const char *name_end = strrchr(text, ')');
    bool runs = name_end && (name_end[2] == 'R' || name_end[2] == 'D');
    bool is_drivers = strstr(text, "(llvmpipe-");
    bool ignore = (kind == GAME_THREADS && is_drivers) || (kind == IGNORE_RUNNING && runs);
    if (ignore && ignored_count < sizeof ignored / sizeof *ignored) {
        ignored[ignored_count].id = id;
        ignored[ignored_count++].is_drivers = is_drivers;
    }
    return runs;
}

/* With no opendir, whose allocations would make the game's addresses depend on how often this looks. If none runs,
 * *work is the CPU time of them all. */
static bool scan_threads(scan kind, int64_t *work)
{
    *work = 0;
    _Alignas(struct dirent64) char entries[2048];
    int tasks = NEXT(openat)(AT_FDCWD, "/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (tasks < 0)
        return false;
    pid_t self = gettid();
    bool any = false;
    for (ssize_t size; (size = getdents64(tasks, entries, sizeof entries)) > 0;) {
        for (ssize_t at = 0; at < size && (!any || kind == IGNORE_RUNNING);) {
            const struct dirent64 *entry = (const void *)(entries + at);
            pid_t id = (pid_t)strtol(entry->d_name, NULL, 10);
            if (id > 0 && id != self && (kind == ALL_THREADS || !is_ignored(id, kind))) {
                any |= thread_runs(tasks, id, kind);
                *work += thread_work(id);
            }
            at += entry->d_reclen;
        }
    }
    close(tasks);
    return any;
}

bool any_thread_runs(void)
{
    return scan_threads(ALL_THREADS, &(int64_t){0});
}

static __attribute__((constructor)) void note_server(void)
{
    const char *id = getenv(GF_SERVER_VARIABLE);
    server = id ? (pid_t)strtol(id, NULL, 10) : 0;
}

bool server_runs(void)
{
    return thread_runs(AT_FDCWD, server, ALL_THREADS);
}

static int64_t work_of_others(void)
{
    return real_time(CLOCK_PROCESS_CPUTIME_ID) - real_time(CLOCK_THREAD_CPUTIME_ID);
}

void note_request(void)
{
    if (!is_drawing_thread())
        others_have_asked = true;
}

/* Threads are looked at one by one, so two that hand work back and forth may each be caught asleep. They are idle once
 * none has run between two looks. Many that poll may never be, so the looks are counted. */
static bool is_any_busy(scan kind, bool *has_asked)
{
    enum { MOST_LOOKS = 32 };
    int64_t before = 0, work;
    for (int looks = 0; looks < MOST_LOOKS; looks++, before = work) {
        if (scan_threads(kind, &work))
            return true;
        if (looks > 0 && work == before)
            break;
        *has_asked |= atomic_exchange(&others_have_asked, false);
        if (*has_asked && (is_trace_full() || server_runs()))
            return true;
    }
    return false;
}

void wait_until_idle(scan kind)
{
    /* In CPU time, so that load does not matter. Where one thread spins, more are likely to. */
    static int64_t patience = 5 * SECOND;
    int old_errno = errno;
    int64_t began = work_of_others(), pause = MILLISECOND / 50;
    bool has_asked = false;
    while (!is_clock_wanted() && is_any_busy(kind, &has_asked)) {
        if (work_of_others() - began > patience) {
            scan_threads(IGNORE_RUNNING, &(int64_t){0});
            patience = SECOND / 4;
            break;
        }
        real_sleep(pause);
        pause = pause < MILLISECOND ? pause * 2 : pause;
    }
    errno = old_errno;
}

void wait_for_threads(void)
{
    if (!hold_clock())
        return;
    wait_until_idle(GAME_THREADS);
    let_go_of_clock();
}

bool start_own_thread(pthread_t *out, const pthread_attr_t *attributes, void *(*start)(void *), void *argument)
{
    sigset_t all, old;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &old);
    bool has_started = NEXT(pthread_create)(out, attributes, start, argument) == 0;
    pthread_sigmask(SIG_SETMASK, &old, NULL);
    return has_started;
}

EXPORT int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*start)(void *), void *argument)
{
    int result = NEXT(pthread_create)(thread, attributes, start, argument);
    if (result == 0 && is_drawing_thread() && is_graphical())
        wait_for_threads();
    return result;
}
