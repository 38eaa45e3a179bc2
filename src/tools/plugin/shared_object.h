/* Loading a plugin's file. */
#ifndef GF_TOOLS_PLUGIN_SHARED_OBJECT_H
#define GF_TOOLS_PLUGIN_SHARED_OBJECT_H

#include "tools/plugin/contents.h"

/* The code is never unloaded. With `as_copy` it is that of the file as it is now, whatever was loaded from that path
 * before, and whatever is written there later. */
gf_status gf_shared_object_open(const char *path, bool as_copy, gf_plugin_entry **out, gf_error *error);

#endif
