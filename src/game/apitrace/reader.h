/* Reads the calls of an apitrace file, versions 4 to 6, in memory that does not grow with its length. */
#ifndef GF_GAME_APITRACE_READER_H
#define GF_GAME_APITRACE_READER_H

#include "game/apitrace/stream.h"
#include "game/state/call.h"

typedef struct gf_apitrace_reader gf_apitrace_reader;

/* Reads nothing yet. With `names_only`, calls have no strings, blobs or arrays, which is quicker. */
gf_status gf_apitrace_reader_create(gf_byte_source source, bool names_only, gf_apitrace_reader **out, gf_error *error);
void gf_apitrace_reader_destroy(gf_apitrace_reader *reader);

/* The next call to return, which lasts until the next read; NULL at the end. Of the calls that never returned, only a
 * swap is given, because a game that is stopped is stopped there. */
gf_status gf_apitrace_read(gf_apitrace_reader *reader, const gf_gl_call **out, gf_error *error);

/* After the end: whether it came in the middle of a chunk or an event, or in a call before any swap. */
bool gf_apitrace_is_cut(const gf_apitrace_reader *reader);

#endif
