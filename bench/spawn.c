#define _DEFAULT_SOURCE /* wait4 */
#include "bench.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>

extern char **environ;

gf_status bench_spawn(const char *const *words, bench_exit *out, gf_error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int refusal = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (refusal)
        return gf_fail_errno(error, refusal, words[0], "run");

    int how;
    struct rusage usage;
    if (wait4(child, &how, 0, &usage) < 0)
        return gf_fail_errno(error, errno, words[0], "wait for");
    int status = WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
    if (out)
        *out = (bench_exit){status, (size_t)usage.ru_maxrss * 1024};
    else if (status != 0)
        return gf_fail(error, GF_ERROR_IO, "%s ended with status %d", words[0], status);
    return GF_OK;
}
