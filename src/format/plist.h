/* Apple's XML property lists, read into the same tree as JSON. <data> and <date> become strings. */
#ifndef GF_FORMAT_PLIST_H
#define GF_FORMAT_PLIST_H

#include "format/json.h"

gf_status gf_plist_parse(gf_arena *arena, const void *data, size_t size, gf_json *out, gf_error *error);

#endif
