/* A trace's lines, for those who send them somewhere other than a file. */
#ifndef GF_COCOS_TRACE_TRACE_H
#define GF_COCOS_TRACE_TRACE_H

#include <goldframe/trace.h>

#include "base/buffer.h"

/* Appends the stage's line, with its newline. */
gf_status gf_trace_line(gf_buffer *out, const gf_stage *stage, int frame, gf_error *error);

#endif
