/* A pixel's history, written out for `explain`. */
#ifndef GF_TOOLS_EXPLAIN_PIXEL_HISTORY_H
#define GF_TOOLS_EXPLAIN_PIXEL_HISTORY_H

#include "oracle/source.h"

/* Adds the history as text, whose last line gives the frame's colour there, or as one line of JSON. */
gf_status gf_explain_pixel(gf_source *source, int frame, int x, int y, bool as_json, gf_buffer *out, gf_error *error);

#endif
