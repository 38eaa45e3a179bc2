/* `goldframe fit` as a whole process: hidden values of thirteen effects, from three frames that we or llvmpipe drew. */
#include "base/cpu.h"
#include "effect.h"
#include "file/io/file.h"
#include "file/json/json.h"

#include <math.h>
#include <stdio.h>

#define POSITION(hidden)                                                                                               \
    {                                                                                                                  \
        "position", hidden, "[0,0]:[480,320]"                                                                          \
    }
#define GRID(hidden)                                                                                                   \
    {                                                                                                                  \
        "grid", hidden, "[4,4]:[32,24]"                                                                                \
    }

enum { MOST_KEYS = 4, MOST_SECONDS = 10 };

typedef struct hidden_key {
    const char *name, *value, *range;
} hidden_key;

static const struct puzzle {
    const char *effect;
    hidden_key keys[MOST_KEYS + 1];
} puzzles[] = {
    {"Ripple3D",
     {POSITION("[187.5,203]"), {"radius", "213.4", "50:400"}, {"waves", "6", "1:10"}, {"amplitude", "91.7", "10:200"}}},
    {"Lens3D", {POSITION("[301.2,118]"), {"radius", "163", "50:400"}, {"lens_effect", "0.83", "0.1:2"}}},
    {"Twirl", {POSITION("[205,141.6]"), {"twirls", "3", "1:6"}, {"amplitude", "1.37", "0:5"}}},
    {"Waves3D", {{"waves", "7", "1:10"}, {"amplitude", "27.3", "0:100"}, GRID("[11,7]")}},
    {"Liquid", {{"waves", "3", "1:10"}, {"amplitude", "31.9", "0:60"}, GRID("[21,9]")}},
    {"Waves", {{"amplitude", "13.6", "0:60"}, {"duration", "3.42", "2.2:6"}}},
    {"WavesTiles3D", {{"waves", "2", "1:10"}, {"amplitude", "73.5", "0:200"}, GRID("[19,13]")}},
    {"JumpTiles3D", {{"jumps", "5", "1:8"}, {"amplitude", "44.2", "0:100"}, GRID("[9,17]")}},
    {"ShuffleTiles", {{"seed", "61", "0:100"}, {"duration", "2.77", "2.2:6"}}},
    {"PageTurn3D", {{"duration", "4.13", "2.2:6"}, GRID("[13,8]")}},
    {"Shaky3D", {{"range", "7", "0:40"}, GRID("[11,7]")}},
    {"ShakyTiles3D", {{"range", "13", "0:40"}, GRID("[21,9]")}},
    {"TurnOffTiles", {{"seed", "12", "0:100"}, {"duration", "3.7", "2.2:6"}, GRID("[28,11]")}},
};

static gf_status run_shell(const gf_buffer *command, gf_error *error)
{
    GF_TRY(gf_buffer_status(command, error));
    return bench_spawn((const char *const[]){"sh", "-c", command->data, NULL}, NULL, error);
}

/* The largest error of its numbers, as a share of the hidden one. */
static double error_of(const gf_json *found, const gf_json *hidden, int *count)
{
    if (hidden->type == GF_JSON_NUMBER) {
        ++*count;
        return gf_json_is(found, GF_JSON_NUMBER) ? fabs(found->number / hidden->number - 1) : INFINITY;
    }
    double worst = 0;
    for (size_t i = 0; i < hidden->count; i++)
        worst = fmax(worst, error_of(gf_json_item(found, i), gf_json_item(hidden, i), count));
    return worst;
}

static gf_status judge(bench *run, const char *name, const struct puzzle *puzzle, double seconds, gf_arena *arena,
                       gf_error *error)
{
    gf_json *answer, *hidden;
    GF_TRY(gf_json_load(arena, gf_path_join(arena, run->folder, "fit.json"), 4096, &answer, error));
    double worst = 0;
    int count = 0;
    for (const hidden_key *key = puzzle->keys; key->name; key++) {
        GF_TRY(gf_json_parse_text(arena, key->value, 0, &hidden, error));
        worst = fmax(worst, error_of(gf_json_get(gf_json_get(answer, "values"), key->name), hidden, &count));
    }
    bench_note(run, worst <= 0.01 && seconds < MOST_SECONDS, name,
               "%d values within %.3f%%, at most 1; %.0f tries in %.2f s of CPU, at most %d", count, 100 * worst,
               gf_json_get(answer, "tries")->number, seconds, MOST_SECONDS);
    return GF_OK;
}

static gf_status solve(bench *run, const char *name, const struct puzzle *puzzle, const char *backend, gf_arena *arena,
                       gf_error *error)
{
    char photo[BENCH_PATH_BYTES];
    GF_TRY(bench_photo_file(run, 480, 320, photo, error));
    gf_buffer draw = {0}, fit = {0};
    gf_buffer_printf(&draw, "'%s' render %s --image '%s' --backend %s --frames 23,71,128 -o '%s/shots' 2>/dev/null",
                     run->command, puzzle->effect, photo, backend, run->folder);
    gf_buffer_printf(&fit, "'%s' fit %s '%s/shots' --image '%s' --isa %s --max-error 255 --json >'%s/fit.json'",
                     run->command, puzzle->effect, run->folder, photo, gf_isa_name(run->isa), run->folder);
    for (const hidden_key *key = puzzle->keys; key->name; key++) {
        gf_buffer_printf(&draw, " --set '%s=%s'", key->name, key->value);
        gf_buffer_printf(&fit, " --vary '%s=%s'", key->name, key->range);
    }
    gf_status status = run_shell(&draw, error);
    double start = bench_children_seconds();
    if (status == GF_OK)
        status = run_shell(&fit, error);
    gf_buffer_free(&draw);
    gf_buffer_free(&fit);
    GF_TRY(status);
    return judge(run, name, puzzle, bench_children_seconds() - start, arena, error);
}

gf_status bench_rows_fit(bench *run, gf_error *error)
{
    for (size_t i = 0; i < 2 * GF_COUNT(puzzles); i++) {
        char name[64];
        snprintf(name, sizeof name, "fit: %s, %s frames", puzzles[i / 2].effect, i % 2 ? "llvmpipe's" : "our");
        gf_arena arena = {0};
        gf_status status =
            bench_wants(run, name) ? solve(run, name, &puzzles[i / 2], i % 2 ? "gl" : "cpu", &arena, error) : GF_OK;
        gf_arena_free(&arena);
        GF_TRY(status);
    }
    return GF_OK;
}
