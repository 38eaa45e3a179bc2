/* Commands as whole processes on one thread, each against the command that is its floor. */
#include <goldframe/picture.h>

#include "art.h"
#include "base/cpu.h"
#include "effect.h"
#include "file/io/file.h"

#include <stdio.h>

enum { MOST_WORDS = 16, SHEET_SIDE = 4096, SHEET_CASES = 10, NODES = 20000 };

/* In a word, "@" at the start stands for the folder of these files. */
typedef struct row {
    const char *name, *floor_name;
    const char *before[MOST_WORDS], *ours[MOST_WORDS], *floor[MOST_WORDS];
    double most; /* times the floor's cost; 0 for no target */
    bool weighs_memory;
} row;

#define RENDER_SHEET "render", "@sheet/0", "--frames", "5", "-o", "@frame.png"
#define RENDER_PHOTO "render", "@photo", "--frames", "0-19"
#define TRACE_GRID "trace", "@grid", "-o", "@grid.jsonl"

static const row rows[] = {
    {"check of ten cases that share a sheet",
     "one case",
     {"check", "@sheet", "--update"},
     {"check", "@sheet"},
     {"check", "@sheet/0"},
     2,
     false},
    {"compare, with a large sheet",
     "render",
     {NULL},
     {"compare", "@sheet/0", "--engine", "2.0.2", "--engine", "3.17"},
     {RENDER_SHEET},
     3,
     true},
    {"sweep of eight values, with a large sheet",
     "render",
     {NULL},
     {"sweep", "@sheet/0", "--vary", "amplitude=1:8:1", "--frames", "5", "-o", "@sweep.png"},
     {RENDER_SHEET},
     1.5,
     true},
    {"explain of a pixel, 1920x1080",
     "render",
     {NULL},
     {"explain", "@photo", "--frames", "15", "--pixel", "900,500"},
     {"render", "@photo", "--frames", "15", "-o", "@frame.png"},
     2,
     false},
    {"check --update of a photograph",
     "check",
     {"check", "@photo", "--update"},
     {"check", "@fresh", "--update"},
     {"check", "@photo"},
     1.5,
     false},
    {"render of 20 frames to PNG",
     "to a pipe",
     {NULL},
     {RENDER_PHOTO, "-o", "@frames"},
     {RENDER_PHOTO, "-o", "-"},
     3,
     false},
    {"render of 20 frames to JPEG",
     "to a pipe",
     {NULL},
     {RENDER_PHOTO, "-o", "@jpegs", "--format", "jpg"},
     {RENDER_PHOTO, "-o", "-"},
     4,
     false},
    {"writing a trace", "render to a pipe", {NULL}, {TRACE_GRID}, {"render", "@grid", "-o", "-"}, 0, false},
    {"judging a trace",
     "writing it",
     {TRACE_GRID},
     {"verify", "@grid", "--trace", "@grid.jsonl"},
     {TRACE_GRID},
     0,
     false},
    {"judging a trace of 20,000 nodes in reverse",
     "in order",
     {"trace", "@nodes", "-o", "@nodes.jsonl"},
     {"verify", "@reversed", "--trace", "@nodes.jsonl"},
     {"verify", "@nodes", "--trace", "@nodes.jsonl"},
     2,
     false},
};

typedef struct command {
    const bench *run;
    const char *words[MOST_WORDS + 6];
    char paths[MOST_WORDS][BENCH_PATH_BYTES];
} command;

static command *spell(const bench *run, const char *const *words, command *out)
{
    *out = (command){.run = run, .words = {run->command}};
    size_t i = 0;
    for (; words[i]; i++) {
        snprintf(out->paths[i], sizeof out->paths[i], "%s/commands/%s", run->folder, words[i] + 1);
        out->words[i + 1] = words[i][0] == '@' ? out->paths[i] : words[i];
    }
    const char *const flags[] = {"--threads", "1", "--isa", gf_isa_name(run->isa)};
    memcpy((void *)&out->words[i + 1], (const void *)flags, sizeof flags);
    return out;
}

/* `compare` ends with 1 when the engines differ. */
static gf_status spawn(void *context, int round, gf_error *error)
{
    (void)round;
    const command *what = context;
    bench_exit ended;
    GF_TRY(bench_spawn(what->words, &ended, error));
    if (ended.status > (strcmp(what->words[1], "compare") == 0))
        return gf_fail(error, GF_ERROR_IO, "%s ended with status %d", what->words[1], ended.status);
    return GF_OK;
}

/* An update leaves alone the goldens that are right, so they are removed before each. */
static gf_status remove_goldens(void *context, int round, gf_error *error)
{
    (void)round;
    char folder[BENCH_PATH_BYTES];
    snprintf(folder, sizeof folder, "%s/commands/fresh", ((const command *)context)->run->folder);
    return bench_spawn((const char *const[]){"find", folder, "-type", "f", "!", "-name", "scene.json", "-delete", NULL},
                       NULL, error);
}

static gf_status write_case(const bench *run, const char *name, gf_buffer *scene, gf_error *error)
{
    char path[BENCH_PATH_BYTES];
    snprintf(path, sizeof path, "%s/commands/%s/scene.json", run->folder, name);
    gf_status status = gf_buffer_status(scene, error);
    if (status == GF_OK)
        status = gf_folder_make_for(path, error);
    if (status == GF_OK)
        status = gf_file_write(path, scene->data, scene->size, error);
    gf_buffer_free(scene);
    return status;
}

static gf_status write_waves(const bench *run, const char *name, const char *settings, const char *picture,
                             const char *grid, gf_error *error)
{
    gf_buffer scene = {0};
    gf_buffer_printf(
        &scene,
        "{%s, \"nodes\": [{\"name\": \"stage\", \"children\": [{\"type\": \"sprite\", \"image\": \"../../%s%s\", "
        "\"anchor\": [0, 0]}], \"actions\": [{\"type\": \"Waves3D\", \"grid\": %s}]}]}\n",
        settings, strchr(name, '/') ? "../" : "", gf_path_name(picture), grid);
    return write_case(run, name, &scene, error);
}

static gf_status write_nodes(const bench *run, const char *name, bool reversed, gf_error *error)
{
    gf_buffer scene = {0};
    gf_buffer_add_text(&scene, "{\"frames\": 2, \"nodes\": [");
    for (int i = 0; i < NODES; i++)
        gf_buffer_printf(&scene, "{\"name\": \"n%d\"}%s", reversed ? NODES - 1 - i : i, i + 1 < NODES ? "," : "]}\n");
    return write_case(run, name, &scene, error);
}

static gf_status write_sheet(const bench *run, char path[BENCH_PATH_BYTES], gf_error *error)
{
    snprintf(path, BENCH_PATH_BYTES, "%s/sheet.png", run->folder);
    if (gf_file_kind_of(path) == GF_FILE_REGULAR)
        return GF_OK;
    gf_image *sheet;
    GF_TRY(bench_ball(SHEET_SIDE, &sheet, error));
    gf_status status = gf_image_save(sheet, path, NULL, error);
    gf_image_destroy(sheet);
    return status;
}

static gf_status write_cases(const bench *run, gf_error *error)
{
    const char *large = "\"size\": [1920, 1080], \"frames\": 60";
    char sheet[BENCH_PATH_BYTES], photo[BENCH_PATH_BYTES], name[32];
    GF_TRY(write_sheet(run, sheet, error));
    GF_TRY(bench_photo_file(run, 1920, 1080, photo, error));
    for (int i = 0; i < SHEET_CASES; i++) {
        snprintf(name, sizeof name, "sheet/%d", i);
        GF_TRY(write_waves(run, name, "\"size\": [480, 320], \"frames\": 10", sheet, "[15, 10]", error));
    }
    GF_TRY(write_waves(run, "photo", large, photo, "[15, 10]", error));
    GF_TRY(write_waves(run, "fresh", large, photo, "[15, 10]", error));
    GF_TRY(write_waves(run, "grid", "\"size\": [480, 320], \"frames\": 60", photo, "[64, 48]", error));
    GF_TRY(write_nodes(run, "nodes", false, error));
    return write_nodes(run, "reversed", true, error);
}

static gf_status race(bench *run, const row *raced, gf_error *error)
{
    command ours, floor;
    if (raced->before[0])
        GF_TRY(spawn(spell(run, raced->before, &ours), 0, error));
    bench_row sides = {.ours = {spawn, spell(run, raced->floor, &floor), NULL},
                       .peer = {spawn, spell(run, raced->ours, &ours), NULL}};
    if (strcmp(raced->ours[1], "@fresh") == 0)
        sides.peer.prepare = remove_goldens;
    bench_result time;
    GF_TRY(bench_measure(&sides, run->seconds, &time, error));
    double megabytes = 0, floor_megabytes = 0;
    char target[32] = "", memory[64] = "";
    if (raced->weighs_memory) {
        GF_TRY(bench_peak_megabytes(run, ours.words, &megabytes, error));
        GF_TRY(bench_peak_megabytes(run, floor.words, &floor_megabytes, error));
        snprintf(memory, sizeof memory, "; %.0f MB against %.0f", megabytes, floor_megabytes);
    }
    if (raced->most > 0)
        snprintf(target, sizeof target, ", at most %g", raced->most);
    bench_note(run, raced->most == 0 || (time.ratio <= raced->most && megabytes <= raced->most * floor_megabytes),
               raced->name, "%.2fx the time of %s (%.2f to %.2f)%s; %.0f ms%s", time.ratio, raced->floor_name, time.low,
               time.high, target, 1000 * time.peer, memory);
    return GF_OK;
}

gf_status bench_rows_commands(bench *run, gf_error *error)
{
    bool has_cases = false;
    for (size_t i = 0; i < GF_COUNT(rows); i++) {
        char name[96];
        row named = rows[i];
        snprintf(name, sizeof name, "command: %s", named.name);
        named.name = name;
        if (!bench_wants(run, name))
            continue;
        if (!has_cases)
            GF_TRY(write_cases(run, error));
        has_cases = true;
        GF_TRY(race(run, &named, error));
    }
    return GF_OK;
}
