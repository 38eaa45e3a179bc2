#define _DEFAULT_SOURCE /* wait4 */
#include "bench.h"

#include "file/io/file.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>

extern char **environ;

static gf_status run_program(const char *const *words, FILE *messages, bench_exit *out, gf_error *error)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 1, "/dev/null", O_WRONLY, 0);
    posix_spawn_file_actions_adddup2(&actions, fileno(messages), 2);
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

gf_status bench_spawn(const char *const *words, bench_exit *out, gf_error *error)
{
    FILE *messages = tmpfile();
    if (!messages)
        return gf_fail_errno(error, errno, "a temporary file", "make");
    gf_status status = run_program(words, messages, out, error);
    if ((status != GF_OK || (out && out->status > 1)) && fseek(messages, 0, SEEK_SET) == 0)
        for (char line[1024]; fgets(line, sizeof line, messages);)
            fputs(line, stderr);
    fclose(messages);
    return status;
}

int bench_report_peak(const char *path, const char *const *words)
{
    bench_exit ended;
    return bench_spawn(words, &ended, NULL) != GF_OK || ended.status > 1 ||
           gf_file_write(path, &ended.peak_bytes, sizeof ended.peak_bytes, NULL) != GF_OK;
}

gf_status bench_peak_megabytes(const bench *run, const char *const *words, double *out, gf_error *error)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/peak", run->folder);
    const char *all_words[32] = {run->self, "peak", path};
    for (size_t i = 0; words[i] && i + 4 < GF_COUNT(all_words); i++)
        all_words[i + 3] = words[i];
    GF_TRY(bench_spawn(all_words, NULL, error));
    gf_buffer report = {0};
    size_t bytes = 0;
    gf_status status = gf_file_read(path, sizeof bytes, &report, error);
    if (status == GF_OK)
        memcpy(&bytes, report.data, report.size);
    gf_buffer_free(&report);
    *out = (double)bytes / 1e6;
    return status;
}
