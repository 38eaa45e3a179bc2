/* Paths in a report. JSON holds only Unicode, and a folder from an old archive may have a name that is not UTF-8. */
#ifndef GF_TOOLS_REPORT_PATHS_H
#define GF_TOOLS_REPORT_PATHS_H

#include "base/buffer.h"
#include "file/json/json.h"

/* The path with each byte that is not UTF-8 spelt out, as in "caf\xe9": most often the path itself. NULL if memory ran
 * out. */
const char *gf_readable_path(gf_arena *arena, const char *path);

/* Writes a string; or, if the path is not UTF-8, a list of its bytes. */
void gf_report_write_path(gf_buffer *out, const char *path);

/* Takes either form, and gives "" for anything else. NULL if memory ran out. */
const char *gf_report_read_path(gf_arena *arena, const gf_json *value);

/* Whether both exist, and the path is the folder or lies in it once links and dots have been followed. */
bool gf_path_lies_inside(const char *path, const char *folder);

#endif
