/* What `goldframe bench` measures, and how it reports it. */
#ifndef GF_TOOLS_BENCH_BENCH_H
#define GF_TOOLS_BENCH_BENCH_H

#include <goldframe/renderer.h>
#include <goldframe/scene.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "file/json/json.h"
#include "oracle/source.h"
#include "oracle/timing.h"

enum { GF_MAX_REPETITIONS = 1000 };

/* What fell behind is measured so many times more, since the machine may only have been busy. */
enum { GF_SECOND_CHANCES = 2 };

/* Two runs of one program differ by about this much however steady each is, since their memory lies differently. */
#define GF_LEAST_NOISE 0.1

/* A figure beside a row's times. */
typedef struct gf_counter {
    const char *name;
    double value;
} gf_counter;

/* Seconds that have passed, and seconds that the process has worked. */
typedef struct gf_elapsed {
    double real, cpu;
} gf_elapsed;

/* One piece of work. Its times are seconds for one iteration, which is one frame. */
typedef struct gf_bench_row {
    struct gf_bench_row *next;
    const char *name;
    const char *item; /* "vertex" or "pixel" */
    double items;     /* in one iteration */
    size_t iterations;
    double *real, *cpu; /* for each repetition */
    size_t count;

    const gf_counter *counters; /* ends with {0}; may be NULL */
    const char *failure;        /* why it fails a gate; NULL or "" if it does not */

    gf_summary baseline; /* of its CPU times; all zero if there is none */
} gf_bench_row;

/* Set the options and zero the rest; free the arena at the end. */
typedef struct gf_bench {
    size_t repetitions;
    const char *const *filters; /* globs for the rows' names; with none, every row is measured */
    size_t filter_count;
    bool *filter_fits; /* for each filter, set once a row matches it */
    bool only_slower;  /* measure again just the rows that fell behind their baselines */

    gf_arena arena;
    gf_bench_row *first, *last;
} gf_bench;

/* ---- Measuring. The repetitions of several rows take turns, so that a slow spell shows as spread in all. ---- */

/* Every effect's vertex loop, the plugins' too, and skinning, at several sizes. */
gf_status gf_bench_loops(gf_bench *bench, gf_isa isa, gf_error *error);

/* "NAME/update", "NAME/draw" and "NAME/encode". There is at least one frame, and they rise. */
gf_status gf_bench_scene(gf_bench *bench, const char *name, gf_scene *scene, const int *frames, size_t frame_count,
                         gf_renderer *renderer, gf_error *error);

/* "NAME/draw", for a source that draws its frames in order: all of them from `first` to `last`. */
gf_status gf_bench_source(gf_bench *bench, const char *name, gf_source *source, int first, int last, gf_error *error);

/* Gives the row "subject/part", empty, or NULL if it is not to be measured. */
gf_status gf_bench_open_row(gf_bench *bench, const char *subject, const char *part, gf_bench_row **out,
                            gf_error *error);

gf_elapsed gf_timer_start(void);
gf_elapsed gf_elapsed_since(gf_elapsed start);

/* Adds a repetition, which took `elapsed` for all the row's iterations. */
void gf_bench_record(gf_bench_row *row, gf_elapsed elapsed);

gf_summary gf_bench_summary(const gf_bench_row *row, const double *times);

/* ---- Baselines ---- */

/* Reads Google Benchmark's JSON, and gives its list of runs. */
gf_status gf_baseline_load(gf_arena *arena, const char *path, const gf_json **out, gf_error *error);

/* Gives each row its baseline. Stops at a row for which the runs have none, and returns it; else NULL. */
const gf_bench_row *gf_baseline_apply(gf_bench *bench, const gf_json *runs);

/* A counter of the run of that name; 0 if there is none, or if the run failed. */
double gf_baseline_counter(const gf_json *runs, const char *name, const char *counter);

/* Whether the row is slower than its baseline by more than the noise of both. */
bool gf_bench_is_slower(const gf_bench_row *row);
size_t gf_bench_count_slower(const gf_bench *bench);

/* ---- Reports ---- */

void gf_bench_write_table(const gf_bench *bench, gf_buffer *out);

/* `setting` says what did the work, such as the renderer's name. */
void gf_bench_write_json(const gf_bench *bench, const char *program, const char *setting, gf_buffer *out);

#endif
