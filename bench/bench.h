/* `make bench`: each row races goldframe against a peer or a floor, turn and turn about in one run. It prints the table
 * of docs/reference/performance.md.
 *
 * To add rows, write bench/rows/NAME.c, which is found by its name, and define in it
 *
 *     gf_status bench_rows_NAME(bench *run, gf_error *error)
 *
 * Every C file of this folder is linked in too. It all runs from the repository's root. */
#ifndef GF_BENCH_BENCH_H
#define GF_BENCH_BENCH_H

#include "base/error.h"

typedef struct bench {
    gf_isa isa;          /* that our side must use; never GF_ISA_BEST */
    double seconds;      /* to spend on each row that has a target; the others get a quarter */
    const char *only;    /* see bench_wants */
    const char *command; /* the path of the goldframe that was just built */
    const char *self;    /* the path of this program */
    const char *folder;  /* for files; it is there, and may hold those of an earlier run */
    int printed, missed; /* rows, and those under their target */
    bool has_inputs;     /* see inputs.h */
} bench;

/* One side of a race. `round` counts up from 0, and both sides are given each number: use it to pick a frame. */
typedef struct bench_side {
    gf_status (*work)(void *context, int round, gf_error *error); /* timed */
    void *context;
    gf_status (*prepare)(void *context, int round, gf_error *error); /* just before, and not timed; may be NULL */
} bench_side;

typedef struct bench_row {
    const char *name, *peer_name;
    bench_side ours, peer;
    double target;      /* the least ratio wanted with AVX-512; half of it with anything else. 0 for none */
    bool whole_target;  /* the target does not depend on the instruction set */
    bool by_wall_clock; /* otherwise by the CPU time of this process and of the children that it waits for */
    int turn;           /* rounds that each side has before the other has the same; 0 is 1 */

    /* The peer is simpler work on the same input. The ratio is then printed as a cost, and `target` is its most. */
    bool is_floor;
} bench_row;

typedef struct bench_result {
    double ours, peer;       /* median seconds */
    double ratio, low, high; /* the median of peer / ours in each round, and its 95% interval */
} bench_result;

/* False if ROWS= leaves that row out, so that setting it up can be skipped. */
bool bench_wants(const bench *run, const char *row_name);

/* Measures and prints a row, if it is wanted. */
gf_status bench_race(bench *run, const bench_row *row, gf_error *error);

/* The two halves of that. */
gf_status bench_measure(const bench_row *row, double seconds, bench_result *out, gf_error *error);
void bench_print(bench *run, const bench_row *row, bench_result result);

/* One row for the same work on a small input, and on one ten times as large. It misses if the time grows faster than
 * the job and the floor do. It takes its name from the first. */
gf_status bench_race_sizes(bench *run, const bench_row sizes[2], gf_error *error);

/* A line for a figure that is not a race, such as a size. If it is not `met`, it counts as a miss. */
void bench_note(bench *run, bool met, const char *name, const char *format, ...) GF_PRINTF(4, 5);

typedef struct bench_exit {
    int status;
    size_t peak_bytes; /* never less than this process had */
} bench_exit;

/* Runs a program, found by PATH, with its standard output thrown away, and its messages too unless it fails. `words`
 * ends with NULL. With `out` NULL, any exit status but 0 is a failure. */
gf_status bench_spawn(const char *const *words, bench_exit *out, gf_error *error);

/* The CPU time of all the programs that have been run so far. */
double bench_children_seconds(void);

/* The most memory that a program holds. A child's count starts from its parent's, so a fresh copy of this program
 * runs it, by way of bench_report_peak. It may exit with 1, as one that finds a difference does. */
gf_status bench_peak_megabytes(const bench *run, const char *const *words, double *out, gf_error *error);
int bench_report_peak(const char *path, const char *const *words);

#define ROWS(name) gf_status bench_rows_##name(bench *run, gf_error *error);
#include "bench_rows.inc"
#undef ROWS

#endif
