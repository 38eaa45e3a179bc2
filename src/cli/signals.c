#include "cli/signals.h"

#include "file/io/file.h"

#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static atomic_int deferrals, stop_signal;
static _Atomic(const char *) lasting_file; /* a command writes at most one animation or trace */

static void unblock(int number)
{
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, number);
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
}

static void stop_if_due(void)
{
    int number = stop_signal;
    if (!number || deferrals > 0)
        return;
    const char *path = lasting_file;
    if (path)
        unlink(path);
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
