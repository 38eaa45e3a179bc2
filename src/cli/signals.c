#include "cli/signals.h"

#include "base/limits.h"
#include "file/io/file.h"
#include "game/record/run.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/wait.h>
#include <unistd.h>

static atomic_int deferrals, stop_signal;
static _Atomic(const char *) lasting_file; /* a command writes at most one animation or trace */
/* A thread has at most two runs of a game at one time. */
static _Atomic pid_t supervisors[2 * GF_MAX_THREADS];

static void unblock(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

/* They would clean up after our end too, but whoever waits for us would then find their folders still there. */
static void end_games(void)
{
    for (size_t i = 0; i < GF_COUNT(supervisors); i++) {
        pid_t supervisor = supervisors[i];
        if (supervisor)
            kill(supervisor, SIGTERM);
    }
    for (size_t i = 0; i < GF_COUNT(supervisors); i++)
        for (pid_t supervisor = supervisors[i]; supervisor && waitpid(supervisor, NULL, 0) < 0 && errno == EINTR;)
            continue;
}

static void stop_if_due(void)
{
    int number = stop_signal;
    if (!number || deferrals > 0)
        return;
    const char *path = lasting_file;
    if (path)
        unlink(path);
    end_games();
    (void)signal(number, SIG_DFL);
    unblock(number);
    (void)raise(number);
    _exit(128 + number); /* a container's first process outlives the signal */
}

void gf_file_defer_stop(bool defer)
{
    if (defer) {
        deferrals++;
        if (!stop_signal)
            return;
    }
    deferrals--;
    stop_if_due();
    /* No new file is begun; the last thread to finish its own ends the process. */
    while (stop_signal)
        pause();
}

void gf_file_remove_on_stop(const char *path)
{
    lasting_file = path;
}

void gf_game_note_supervisor(pid_t supervisor, bool is_running)
{
    for (size_t i = 0; i < GF_COUNT(supervisors); i++) {
        pid_t expected = is_running ? 0 : supervisor;
        if (atomic_compare_exchange_strong(&supervisors[i], &expected, is_running ? supervisor : 0))
            return;
    }
}

static void on_stop(int number)
{
    stop_signal = number;
    stop_if_due();
}

/* A closed pipe must end us quietly even if the parent ignored or blocked the signal, and a limit on file size must be
 * an error that can be reported and cleaned up after. */
void gf_signals_install(void)
{
    static const int stops[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < GF_COUNT(stops); i++) {
        struct sigaction inherited, action = {.sa_handler = on_stop, .sa_flags = SA_RESTART};
        sigemptyset(&action.sa_mask);
        if (stops[i] == SIGPIPE || (sigaction(stops[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN))
            sigaction(stops[i], &action, NULL);
    }
    unblock(SIGPIPE);
    (void)signal(SIGXFSZ, SIG_IGN);
}
