/* The source of a plugin to start from. */
#ifndef GF_TOOLS_PLUGIN_STARTER_H
#define GF_TOOLS_PLUGIN_STARTER_H

#include "base/memory.h"

/* For "fx/my_swirl.c": that, "fx/my_swirl.so", "MySwirl", and the shell command that makes the second from the first.
 */
typedef struct gf_starter {
    const char *source, *library, *effect, *build_line;
} gf_starter;

/* `path` may end in .c, in .so or in neither. No file is replaced. */
gf_status gf_starter_write(gf_arena *arena, const char *path, gf_starter *out, gf_error *error);

#endif
