/* "capture": the frames that a golden case stores as pictures. */
#ifndef GF_ORACLE_CAPTURES_H
#define GF_ORACLE_CAPTURES_H

#include "file/json/json.h"

/* Gives them rising, each once; if `list` is NULL, five that are evenly spread. `noun` names their owner in messages.
 * If an option may have cut the frames short, the last stands in for any later one that the file names. */
gf_status gf_captures_read(gf_arena *arena, const gf_json *list, const char *noun, int frame_count, bool may_be_cut,
                           const int **out, size_t *out_count, gf_error *error);

#endif
