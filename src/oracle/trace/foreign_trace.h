/* Judges another engine's trace against ours, a frame at a time:
 *
 *     for each frame, after its tick:
 *         if (gf_foreign_trace_next_frame(trace) == frame)
 *             gf_foreign_trace_judge(trace, our_line, tolerance, &fault, error);
 *
 * If a next frame is left after the scene's last, the trace is longer than the scene. */
#ifndef GF_ORACLE_TRACE_FOREIGN_TRACE_H
#define GF_ORACLE_TRACE_FOREIGN_TRACE_H

#include "file/json/json.h"

#define GF_DEFAULT_TRACE_TOLERANCE 0.001

typedef struct gf_foreign_trace gf_foreign_trace;

/* The first thing that is off in a frame. */
typedef struct gf_trace_fault {
    int frame;
    char node[256];  /* empty if the fault is in `calls` */
    char part[320];  /* "grid vertex (3, 4)", "tile (2, 0), top left corner", "bone \"hand\"", "rotation" */
    char text[1024]; /* all but the frame: node "stage": grid vertex (3, 4): z is 7.5, not 7; off by 0.5 */
} gf_trace_fault;

/* What a line leaves out, from the least to the worst. */
typedef enum gf_trace_gap {
    GF_TRACE_NO_GAP,
    GF_TRACE_GAP_OF_BREVITY, /* all its nodes, or vertices: that keeps a long trace small between the frames that count
                              */
    GF_TRACE_GAP_OF_LOSS     /* one node among others, or its calls */
} gf_trace_gap;

/* How much of a line was judged. */
typedef struct gf_trace_tally {
    size_t compared;   /* values */
    gf_trace_gap gap;  /* the worst */
    char lacking[400]; /* the first of that kind: vertices for the grid of node "stage" */
} gf_trace_tally;

/* JSON Lines, plain or gzipped, read a line at a time. A trace with no line is an error. `longest_line` is the
 * source's `longest_trace_line`. */
gf_status gf_foreign_trace_open(const char *path, size_t longest_line, gf_foreign_trace **out, gf_error *error);
void gf_foreign_trace_close(gf_foreign_trace *trace);

/* The frame of the line that waits to be judged; -1 after the last. */
int gf_foreign_trace_next_frame(const gf_foreign_trace *trace);

/* Compares the waiting line with `ours`, our own trace's line of that frame, and moves on. Gives GF_ERROR_MISMATCH and
 * fills `fault` if something is off by more than `tolerance`; any other failure means that the file is damaged. */
gf_status gf_foreign_trace_judge(gf_foreign_trace *trace, const gf_json *ours, double tolerance, gf_trace_fault *fault,
                                 gf_error *error);

/* Of the line that was judged last. */
const gf_trace_tally *gf_foreign_trace_tally(const gf_foreign_trace *trace);

#endif
