/* Apple's property lists, XML or binary, read into the same tree as JSON. <data> and <date> become strings, which are
 * empty from a binary one. Of a repeated key, the last counts. */
#ifndef GF_COCOS_IMPORT_PLIST_H
#define GF_COCOS_IMPORT_PLIST_H

#include "file/json/json.h"

gf_status gf_plist_parse(gf_arena *arena, const void *data, size_t size, gf_json *out, gf_error *error);

/* Its values have no line. */
gf_status gf_binary_plist_parse(gf_arena *arena, const uint8_t *data, size_t size, gf_json *out, gf_error *error);

#endif
