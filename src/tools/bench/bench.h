/* What `goldframe bench` measures, and how it reports it. */
#ifndef GF_TOOLS_BENCH_BENCH_H
#define GF_TOOLS_BENCH_BENCH_H

#include <goldframe/renderer.h>
#include <goldframe/scene.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "format/json.h"
#include "oracle/timing.h"

enum { GF_MAX_REPETITIONS = 1000 };

/* Seconds that have passed, and seconds that the process has worked. */
typedef struct gf_lap {
    double real, cpu;
} gf_lap;

/* One piece of work. Its times are seconds for one iteration, which is one frame. */
typedef struct gf_bench_row {
    struct gf_bench_row *next;
    const char *name;
    const char *item; /* "vertex" or "pixel" */
    double items;     /* in one iteration */
    size_t iterations;
    double *real, *cpu; /* for each repetition */
    size_t count;

    gf_summary baseline; /* of its CPU times; all zero if there is none */
} gf_bench_row;

/* Set the options and zero the rest; free the arena at the end. */
typedef struct gf_bench {
    size_t repetitions;
    const char *const *filters; /* globs for the rows' names; with none, every row is measured */
    size_t filter_count;
    bool only_slower; /* measure again just the rows that fell behind their baselines */

    gf_arena arena;
    gf_bench_row *first, *last;
} gf_bench;

/* ---- Measuring. The repetitions of several rows take turns, so that a slow spell shows as spread in all. ---- */

/* Every effect's vertex loop, and skinning, at several sizes. */
gf_status gf_bench_loops(gf_bench *bench, gf_isa isa, gf_error *error);

/* "NAME/update", "NAME/draw" and "NAME/encode". There is at least one frame, and they rise. */
gf_status gf_bench_scene(gf_bench *bench, const char *name, gf_scene *scene, const int *frames, size_t frame_count,
                         gf_renderer *renderer, gf_error *error);

/* Gives the row "subject/part", empty, or NULL if it is not to be measured. */
gf_status gf_bench_open_row(gf_bench *bench, const char *subject, const char *part, gf_bench_row **out,
                            gf_error *error);

gf_lap gf_lap_start(void);
gf_lap gf_lap_since(gf_lap start);

/* Adds a repetition, which took `lap` for all the row's iterations. */
void gf_bench_record(gf_bench_row *row, gf_lap lap);

gf_summary gf_bench_summary(const gf_bench_row *row, const double *times);

/* ---- Baselines ---- */

/* Reads Google Benchmark's JSON, and gives its list of runs. */
gf_status gf_baseline_load(gf_arena *arena, const char *path, const gf_json **out, gf_error *error);

/* Gives each row its baseline, if the runs have one, and returns how many did. */
size_t gf_baseline_apply(gf_bench *bench, const gf_json *runs);

/* Whether the row is slower than its baseline by more than the noise of both. */
bool gf_bench_is_slower(const gf_bench_row *row);
size_t gf_bench_count_slower(const gf_bench *bench);

/* ---- Reports ---- */

void gf_bench_write_table(const gf_bench *bench, gf_buffer *out);

/* `setting` says what did the work, such as the renderer's name. */
void gf_bench_write_json(const gf_bench *bench, const char *program, const char *setting, gf_buffer *out);

#endif
