/* A game's trace, drawn by goldframe and by `glretrace -b` on llvmpipe: whole processes, on one thread. */
#include "bench.h"

#include "base/cpu.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

enum { PATH_BYTES = 1024 };

typedef struct game {
    const char *row, *name;
    const char *love_folder; /* NULL for the demo, which is built beside goldframe */
    int frames;
    double target;
} game;

static const game games[] = {
    {"game: trace of LOVE's sprites, 120 frames", "sprites", "bench/sprites", 120, 2},
    {"game: trace of the SDL2 demo, 120 frames", "demo", NULL, 120, 2},
    {"game: trace of LOVE's full-screen shaders, 20 frames", "shaders", "bench/shaders", 20, 1},
};
static const char memory_row[] = "game: memory for 1,200 frames, against 120";

/* The X server's own time is counted for neither side. */
static gf_status start_display(pid_t *server, gf_error *error)
{
    int ends[2];
    if (pipe(ends) != 0)
        return gf_fail_errno(error, errno, "Xvfb", "run");
    char end[16], display[16] = ":";
    snprintf(end, sizeof end, "%d", ends[1]);
    const char *words[] = {"Xvfb",         "-displayfd", end,   "-screen",  "0",
                           "1280x1024x24", "-nolisten",  "tcp", "-noreset", NULL};
    int refusal = posix_spawnp(server, words[0], NULL, NULL, (char *const *)words, environ);
    close(ends[1]);
    FILE *answer = fdopen(ends[0], "r");
    bool is_up = answer && fgets(display + 1, sizeof display - 1, answer);
    if (answer)
        fclose(answer);
    if (refusal || !is_up)
        return gf_fail_errno(error, refusal ? refusal : EIO, "Xvfb", "run");
    display[strcspn(display, "\n")] = '\0';
    setenv("DISPLAY", display, 1);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    return GF_OK;
}

static gf_status record(const bench *run, const game *played, int frames, char *trace, gf_error *error)
{
    static const char script[] =
        "HOME=$(dirname \"$0\") SDL_VIDEODRIVER=x11 LP_NO_RAST=1 exec apitrace trace -o \"$0\" "
        "\"$@\" 2>\"$0.log\"";
    char length[16], demo[PATH_BYTES];
    snprintf(length, sizeof length, "%d", frames);
    snprintf(trace, PATH_BYTES, "%s/%s-%d.trace", run->folder, played->name, frames);
    snprintf(demo, sizeof demo, "%.*sdemo-game", (int)(strlen(run->command) - strlen("goldframe")), run->command);
    const char *on_love[] = {"sh", "-c", script, trace, "love", played->love_folder, length, NULL};
    const char *alone[] = {"sh", "-c", script, trace, demo, length, NULL};
    return bench_spawn(played->love_folder ? on_love : alone, NULL, error);
}

static gf_status spawn(void *words, int round, gf_error *error)
{
    (void)round;
    return bench_spawn(words, NULL, error);
}

/* Every frame is drawn, and the last is written out. */
static gf_status measure(bench *run, const game *played, bool for_memory, gf_error *error)
{
    char trace[PATH_BYTES];
    const char *ours[] = {run->command,          "render", trace, "--frames", "last", "--threads", "1", "--isa",
                          gf_isa_name(run->isa), "-o",     "-",   NULL};
    const char *peer[] = {"glretrace", "-b", trace, NULL};
    GF_TRY(record(run, played, played->frames, trace, error));
    if (!for_memory) {
        bench_row row = {played->row, "glretrace", {spawn, ours, NULL}, {spawn, peer, NULL}, .target = played->target};
        return bench_race(run, &row, error);
    }
    double brief, lengthy;
    GF_TRY(bench_peak_megabytes(run, ours, &brief, error));
    GF_TRY(record(run, played, 10 * played->frames, trace, error));
    GF_TRY(bench_peak_megabytes(run, ours, &lengthy, error));
    bench_note(run, lengthy <= 1.1 * brief, memory_row, "%.1f MB against %.1f, at most 1.1x", lengthy, brief);
    return GF_OK;
}

gf_status bench_rows_games(bench *run, gf_error *error)
{
    pid_t server = 0;
    gf_status status = GF_OK;
    for (size_t i = 0; i <= GF_COUNT(games) && status == GF_OK; i++) {
        bool for_memory = i == GF_COUNT(games);
        if (!bench_wants(run, for_memory ? memory_row : games[i].row))
            continue;
        if (!server)
            status = start_display(&server, error);
        if (status == GF_OK)
            status = measure(run, &games[for_memory ? 1 : i], for_memory, error);
    }
    if (server > 0 && kill(server, SIGTERM) == 0)
        waitpid(server, NULL, 0);
    return status;
}
