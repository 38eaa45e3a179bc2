/* Compares the nodes of one line of another engine's trace with ours, and words the first difference. */
#ifndef GF_ORACLE_TRACE_TRACE_NODE_H
#define GF_ORACLE_TRACE_TRACE_NODE_H

#include "file/json/json.h"
#include "oracle/trace/foreign_trace.h"

/* Each is the object under "nodes". On a difference, fills all of `fault` but its frame. Adds to `tally`. */
bool gf_trace_nodes_match(const gf_json *theirs, const gf_json *ours, double tolerance, gf_trace_fault *fault,
                          gf_trace_tally *tally);

/* Keys may have any letter case, so of "scale" and "Scale" only one would be compared. */
bool gf_trace_repeats_key(const gf_json *object, size_t index);

/* Records what is lacking, followed by the name in quotes, unless the line already has as bad a gap. */
void gf_trace_tally_gap(gf_trace_tally *tally, gf_trace_gap gap, const char *lacking, const char *name);

#endif
