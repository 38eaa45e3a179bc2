/* What plugins register. */
#ifndef GF_TOOLS_PLUGIN_CONTENTS_H
#define GF_TOOLS_PLUGIN_CONTENTS_H

#include <goldframe/plugin.h>

#include "base/memory.h"
#include "cocos/action/types.h"

enum { GF_MAX_PLUGIN_ITEMS = 256 }; /* of types, and of loops */

typedef struct gf_plugin_loop {
    const char *name;
    gf_vertex_function *run;
    const gf_action_type *effect; /* NULL for skinning */
    const gf_key *keys;           /* those of the effect's that it takes, with the offsets of its own struct */
    size_t params_size;
} gf_plugin_loop;

/* Zero is empty. */
typedef struct gf_plugin_contents {
    gf_arena arena;
    gf_action_type *types[GF_MAX_PLUGIN_ITEMS];
    const gf_action_type_desc *descs[GF_MAX_PLUGIN_ITEMS]; /* the same, for gf_scene_options */
    size_t type_count;
    gf_plugin_loop loops[GF_MAX_PLUGIN_ITEMS];
    size_t loop_count;
} gf_plugin_contents;

typedef void gf_plugin_entry(gf_plugin *plugin);

/* Calls a plugin's function, and adds what it registers. */
gf_status gf_plugin_contents_add(gf_plugin_contents *contents, gf_plugin_entry *entry, gf_error *error);

/* One of its types, or else a built-in one, or NULL. */
const gf_action_type *gf_plugin_contents_find(const gf_plugin_contents *contents, const char *name);

#endif
