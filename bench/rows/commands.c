/* Commands as whole processes on one thread, each against the command that is its floor. */
#include "base/cpu.h"
#include "effect.h"
#include "file/io/file.h"
#include "inputs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <wordexp.h>

/* Each text is a line for the shell, in which $G is goldframe, and $ONE chooses one thread and the instruction set. */
typedef struct row {
    const char *name, *ours, *floor_name, *floor;
    const char *setup;  /* run once, and not timed */
    const char *before; /* run before each of ours, and not timed */
    double most;        /* times the floor's cost; 0 for no target */
    bool weighs_memory;
    bool differs; /* ours may end with 1 */
} row;

#define RENDER_SHEET "$G render sheet/0 --frames 5 -o frame.png $ONE"
#define RENDER_PHOTO "$G render photo --frames 0-19 $ONE"
#define DEMO_GAME "${G%/*}/demo-game"
#define RECORD_GAME "rm -rf game; $G record game --length 60 -- " DEMO_GAME

/* These run in the folder of the inputs. */
static const row single_rows[] = {
    {"check of ten cases that share a 4096x4096 sheet", "$G check sheet $ONE", "one case", "$G check sheet/0 $ONE",
     "$G check sheet --update", .most = 2},
    {"check of ten cases that share a model", "$G check model $ONE", "one case", "$G check model/0 $ONE",
     .setup = "$G check model --update"},
    {"compare of the small crowd, which tries each rule", "$G compare small/crowd --engine 2.0.2 --engine 3.17 $ONE",
     "render to a pipe", "$G render small/crowd -o - $ONE", .differs = true},
    {"compare, with the large sheet", "$G compare sheet/0 --engine 2.0.2 --engine 3.17 $ONE", "render of a frame",
     RENDER_SHEET, .most = 3, .weighs_memory = true, .differs = true},
    {"sweep of eight values, with the large sheet",
     "$G sweep sheet/0 --vary amplitude=1:8:1 --frames 5 -o sweep.png $ONE", "render of a frame", RENDER_SHEET,
     .most = 1.5, .weighs_memory = true},
    {"explain of a pixel, 1920x1080", "$G explain photo --frames 15 --pixel 900,500 $ONE", "render of its frame",
     "$G render photo --frames 15 -o frame.png $ONE", .most = 2},
    {"check --update of 60 frames of a 1080p photograph", "$G check fresh --update $ONE", "check",
     "$G check photo $ONE", "$G check photo --update", "rm -f fresh/*.png fresh/frames.sum", .most = 1.5},
    {"render of 20 frames at 1080p to PNG", RENDER_PHOTO " -o frames", "to a pipe", RENDER_PHOTO " -o -", .most = 3},
    {"render of 20 frames at 1080p to JPEG", RENDER_PHOTO " -o jpegs --format jpg", "to a pipe", RENDER_PHOTO " -o -",
     .most = 4},
    {"verify --trace of 20,000 nodes in reverse", "$G verify reversed --trace nodes.jsonl $ONE", "in order",
     "$G verify nodes --trace nodes.jsonl $ONE", "$G trace nodes -o nodes.jsonl", .most = 2},
    {"record of the demo game, 60 frames", "$G record new --length 60 -- " DEMO_GAME, "check", "$G check game $ONE",
     RECORD_GAME, .before = "rm -rf new"},
    {"explain of a pixel of that game", "$G explain game --frames 30 --pixel 240,160 $ONE", "render of its frame",
     "$G render game --frames 30 -o - $ONE", .setup = RECORD_GAME},
    {"list --schema", "$G list --schema", "--version", .floor = "$G --version"},
    {"help --man", "$G help --man", "--version", .floor = "$G --version"},
    {"--version", "$G --version", "true", .floor = "true"},
};

#define PIPE_CROWD "$G render crowd -o - $ONE"
#define PIPE_FRAME "$G render crowd --frames 5 -o - $ONE"
#define CHECK_CROWD "$G check crowd $ONE"
#define UPDATE_CROWD "$G check crowd --update"
#define TRACE_CROWD "$G trace crowd -o crowd.jsonl $ONE"
#define TRACE_TUBE "$G trace tube.gltf -o tube.jsonl $ONE"
#define SHOOT "$G render crowd --frames 4-5 -o shots"
#define FAIL_SUITE "rm -rf report suite/*/*.png suite/*/frames.sum; ! $G check suite --report report"

/* These run in its folders "small" and "large". */
static const row sized_rows[] = {
    {"render of the crowd to a pipe", PIPE_CROWD, "its frame 5", .floor = PIPE_FRAME},
    {"render of the crowd to PNG", "$G render crowd -o frames $ONE", "to a pipe", .floor = PIPE_CROWD},
    {"render of the crowd to APNG", "$G render crowd -o crowd.apng $ONE", "to a pipe", .floor = PIPE_CROWD},
    {"render of the crowd to MP4, with ffmpeg's time", "$G render crowd --frames 4-5 -o crowd.mp4 $ONE", "to a pipe",
     .floor = "$G render crowd --frames 4-5 -o - $ONE"},
    {"render of a Sequence of 1,000 steps", "$G render sequence -o - $ONE", "its first frame",
     .floor = "$G render sequence --frames 0 -o - $ONE"},
    {"render that stops 1,000 actions by their tags", "$G render tags -o - $ONE", "--version", .floor = "$G --version"},
    {"render of 1,000 frames of a sheet", "$G render atlas -o - $ONE", "--version", .floor = "$G --version"},
    {"render again of 50 frames and 50 files", "$G render files -o again $ONE", "to a pipe",
     .floor = "$G render files -o - $ONE"},
    {"render --overlay grid of the tube", "$G render tube.gltf --overlay grid -o - $ONE", "no overlay",
     .floor = "$G render tube.gltf -o - $ONE"},
    {"check of the crowd", CHECK_CROWD, "render to a pipe", PIPE_CROWD, .setup = UPDATE_CROWD},
    {"check --report of the crowd, failing", CHECK_CROWD " --set amplitude=9 --report failed", "passing", CHECK_CROWD,
     UPDATE_CROWD, .differs = true},
    {"explain of a pixel of the crowd", "$G explain crowd --frames 5 --pixel 300,200 $ONE", "render of its frame",
     .floor = PIPE_FRAME},
    {"sweep of four values of the crowd", "$G sweep crowd --vary amplitude=1:4:1 --frames 5 -o sweep.png $ONE",
     "render of that frame", .floor = PIPE_FRAME},
    {"verify of a frame of the crowd", "$G verify crowd gl --frames 5 $ONE", "render of that frame", PIPE_FRAME,
     .setup = "$G render crowd --frames 5 --backend gl -o gl"},
    {"bench of a frame of the crowd", "$G bench crowd --frames 5 --repetitions 3 $ONE", "render of that frame",
     .floor = PIPE_FRAME},
    {"trace of the crowd", TRACE_CROWD, "copying the file", "cp crowd.jsonl copy.jsonl", .setup = TRACE_CROWD},
    {"verify --trace of the crowd", "$G verify crowd --trace crowd.jsonl $ONE", "trace", TRACE_CROWD,
     .setup = TRACE_CROWD},
    {"trace of the tube", TRACE_TUBE, "copying the file", "cp tube.jsonl copy.jsonl", .setup = TRACE_TUBE},
    {"verify --trace of the tube", "$G verify tube.gltf --trace tube.jsonl $ONE", "trace", TRACE_TUBE,
     .setup = TRACE_TUBE},
    {"info of the tube", "$G info tube.gltf", "with no textures", .floor = "$G info tube.gltf --no-textures"},
    {"init of the tube", "$G init tube.gltf new", "info", "$G info tube.gltf", .before = "rm -rf new"},
    {"race of the tube's skinning", "$G race tube.gltf --plugin ../../skinning.so --min-speedup 0.01 --isa $ISA",
     "render to a pipe", .floor = "$G render tube.gltf -o - $ONE"},
    {"diff of two like folders of frames", "$G diff shots same --threads 1", "diff -r", "diff -r shots same",
     .setup = SHOOT "; rm -rf same; cp -r shots same"},
    {"diff -o of two unlike folders of frames", "$G diff shots other -o differences --threads 1", "with no -o",
     "$G diff shots other --threads 1", SHOOT "; $G render crowd --frames 4-5 --set amplitude=9 -o other",
     .differs = true},
    {"merge of the suite's report", "$G merge report -o merged", "copying it", "cp -rT report copy", FAIL_SUITE,
     .differs = true},
    {"accept of the suite's report", "$G accept report --all", "copying it", "cp -rT report copy", FAIL_SUITE,
     .before = "rm -f suite/*/*.png suite/*/frames.sum"},
};

typedef struct command {
    const row *source;
    const char *folder, *before;
    wordexp_t words;
} command;

static gf_status enter(const char *folder, gf_error *error)
{
    return chdir(folder) == 0 ? GF_OK : gf_fail_errno(error, errno, folder, "enter");
}

static gf_status run_shell(const char *folder, const char *line, gf_error *error)
{
    GF_TRY(enter(folder, error));
    return line ? bench_spawn((const char *const[]){"sh", "-c", line, NULL}, NULL, error) : GF_OK;
}

static gf_status prepare(void *context, int round, gf_error *error)
{
    (void)round;
    const command *what = context;
    return run_shell(what->folder, what->before, error);
}

static const char *const *words_of(const command *what)
{
    return (const char *const *)what->words.we_wordv;
}

static gf_status spawn(void *context, int round, gf_error *error)
{
    (void)round;
    const command *what = context;
    bench_exit ended;
    GF_TRY(bench_spawn(words_of(what), &ended, error));
    if (ended.status > what->source->differs)
        return gf_fail(error, GF_ERROR_IO, "%s: a command ended with status %d", what->source->name, ended.status);
    return GF_OK;
}

/* No shell is timed: the words are expanded here. */
static gf_status set_up(const row *raced, const char *folder, command sides[2], bench_row *out, gf_error *error)
{
    for (int i = 0; i < 2; i++) {
        sides[i] = (command){raced, folder, i ? NULL : raced->before, {0}};
        if (wordexp(i ? raced->floor : raced->ours, &sides[i].words, WRDE_NOCMD) != 0)
            return gf_fail(error, GF_ERROR_ARGUMENT, "%s: a command cannot be expanded", raced->name);
    }
    *out =
        (bench_row){raced->name,           raced->floor_name, {spawn, &sides[0], prepare}, {spawn, &sides[1], prepare},
                    .target = raced->most, .is_floor = true};
    return run_shell(folder, raced->setup, error);
}

static gf_status weigh(bench *run, const command sides[2], double most, gf_error *error)
{
    double ours, floor;
    GF_TRY(bench_peak_megabytes(run, words_of(&sides[0]), &ours, error));
    GF_TRY(bench_peak_megabytes(run, words_of(&sides[1]), &floor, error));
    bench_note(run, ours <= most * floor, "its memory", "%.0f MB against %.0f, at most %g times", ours, floor, most);
    return GF_OK;
}

static gf_status race(bench *run, row raced, bool has_sizes, gf_error *error)
{
    char name[96], folders[2][BENCH_PATH_BYTES];
    snprintf(name, sizeof name, "command: %s", raced.name);
    raced.name = name;
    if (!bench_wants(run, name))
        return GF_OK;
    GF_TRY(bench_write_inputs(run, error));
    command sides[2][2] = {0};
    bench_row rows[2];
    gf_status status = GF_OK;
    for (int i = 0; i <= has_sizes && status == GF_OK; i++) {
        snprintf(folders[i], sizeof folders[i], "%s/inputs/%s", run->folder, !has_sizes ? "" : i ? "large" : "small");
        status = set_up(&raced, folders[i], sides[i], &rows[i], error);
    }
    if (status == GF_OK)
        status = has_sizes ? bench_race_sizes(run, rows, error) : bench_race(run, rows, error);
    if (status == GF_OK && raced.weighs_memory)
        status = weigh(run, sides[0], raced.most, error);
    for (int i = 0; i < 4; i++)
        wordfree(&sides[i / 2][i % 2].words);
    return status;
}

gf_status bench_rows_commands(bench *run, gf_error *error)
{
    char root[BENCH_PATH_BYTES], one[64];
    if (!getcwd(root, sizeof root))
        return gf_fail_errno(error, errno, ".", "name");
    snprintf(one, sizeof one, "--threads 1 --isa %s", gf_isa_name(run->isa));
    setenv("G", run->command, 1);
    setenv("ONE", one, 1);
    setenv("ISA", gf_isa_name(run->isa), 1);
    gf_status status = GF_OK;
    for (size_t i = 0; i < GF_COUNT(single_rows) && status == GF_OK; i++)
        status = race(run, single_rows[i], false, error);
    for (size_t i = 0; i < GF_COUNT(sized_rows) && status == GF_OK; i++)
        status = race(run, sized_rows[i], true, error);
    GF_TRY(enter(root, error));
    return status;
}
