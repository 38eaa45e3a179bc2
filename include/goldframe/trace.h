/* Writing traces: JSON Lines, one line a frame, with the state of each named node.
 *
 * With this an engine records its own nodes and buffers, for `goldframe verify --trace` and `check --from` to judge. */
#ifndef GOLDFRAME_TRACE_H
#define GOLDFRAME_TRACE_H

#include "node.h"

typedef struct gf_trace_writer gf_trace_writer;

/* For a state's running_actions, if your engine cannot say: it is left out, and so is not judged. */
#define GF_TRACE_UNKNOWN SIZE_MAX

/* An engine's own grid buffers, as they go to glDrawElements. Their counts follow from the kind and the size. */
typedef struct gf_trace_grid {
    gf_grid_kind kind;
    int columns, rows;
    gf_index_type index_type;
    const void *indices;    /* any of these three may be NULL, to leave it out of the trace */
    gf_attribute vertices;  /* three floats; needed in each frame that is to be judged */
    gf_attribute texcoords; /* two floats */
} gf_trace_grid;

static inline gf_trace_grid gf_trace_grid_defaults(void)
{
    gf_trace_grid grid = GF_ZERO;
    return grid;
}

/* Begins a trace, which appears at `path` only when gf_trace_finish succeeds. */
GF_API gf_status gf_trace_create(const char *path, gf_trace_writer **out, gf_error *error);

/* Frees the writer. A trace that was not finished is thrown away. */
GF_API void gf_trace_destroy(gf_trace_writer *writer);

/* Begins the line of a frame. Frames must rise. Those that are not to be judged, and fire no call, may be left out. */
GF_API gf_status gf_trace_begin_frame(gf_trace_writer *writer, int frame, gf_error *error);

/* Records a node in this frame; it must have a name. `grid`, unless it is NULL, stands in for the state's own.
 * A float that is NaN or infinite is written as null, and is judged to be wrong. */
GF_API gf_status gf_trace_add_node(gf_trace_writer *writer, const gf_node_state *state, const gf_trace_grid *grid,
                                   gf_error *error);

/* Records that the CallFunc with this label fired in this frame's tick. */
GF_API gf_status gf_trace_add_call(gf_trace_writer *writer, const char *label, gf_error *error);

/* Records all of a stage's named nodes, and its calls, in this frame. */
GF_API gf_status gf_trace_add_stage(gf_trace_writer *writer, const gf_stage *stage, gf_error *error);

GF_API gf_status gf_trace_finish(gf_trace_writer *writer, gf_error *error);

#endif
