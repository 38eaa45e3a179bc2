/* What `goldframe info` says of an apitrace file. */
#ifndef GF_GAME_APITRACE_SUMMARY_H
#define GF_GAME_APITRACE_SUMMARY_H

#include "base/buffer.h"

/* Draws the trace, and prints its frames, draws, programs and warnings. A refusal is part of that, and no failure. */
gf_status gf_apitrace_summarize(const char *path, bool as_json, gf_buffer *out, gf_error *error);

#endif
