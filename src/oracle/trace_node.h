/* Compares the nodes of one line of another engine's trace with ours, and words the first difference. */
#ifndef GF_ORACLE_TRACE_NODE_H
#define GF_ORACLE_TRACE_NODE_H

#include "format/json.h"
#include "oracle/foreign_trace.h"

/* Each is the object under "nodes". On a difference, fills all of `fault` but its frame. Adds to `tally`. */
bool gf_trace_nodes_match(const gf_json *theirs, const gf_json *ours, double tolerance, gf_trace_fault *fault,
                          gf_trace_tally *tally);

#endif
