/* A trace's lines, for those who send them somewhere other than a file. */
#ifndef GF_COCOS_TRACE_TRACE_H
#define GF_COCOS_TRACE_TRACE_H

#include <goldframe/trace.h>

#include "base/buffer.h"
#include "file/json/json.h"

/* Appends the stage's line, with its newline. */
gf_status gf_trace_line(gf_buffer *out, const gf_stage *stage, int frame, gf_error *error);

/* The "nodes" and "calls" of that line, as reading it would give them, except that a number's double is its float
 * widened. It borrows names, and so lasts until the stage changes. */
gf_status gf_trace_tree(gf_arena *arena, const gf_stage *stage, gf_json *out, gf_error *error);

#endif
