/* The plugins that this process has loaded. Code is loaded for a whole process, so there is one set, and every scene
 * that the tools open knows its types. It changes only while no other thread is using it. */
#ifndef GF_TOOLS_PLUGIN_PLUGINS_H
#define GF_TOOLS_PLUGIN_PLUGINS_H

#include "base/buffer.h"
#include "tools/plugin/contents.h"

/* Loads those in GOLDFRAME_PLUGINS, and then these; a file that is named twice is loaded once. The paths must last.
 * Only with `may_change` is it safe to overwrite the files afterwards. */
gf_status gf_plugins_load(const char *const *paths, size_t count, bool may_change, gf_error *error);

/* Loads them again if any file has changed. What came from the earlier ones stays good. A failure leaves those in use,
 * and is repeated until the files change again. */
gf_status gf_plugins_reload(bool *changed, gf_error *error);

/* Each file's path, and then NULL. */
const char *gf_plugin_path_at(size_t index);

/* Adds "--plugin FILE" for each, to a shell command. */
void gf_plugins_add_flags(gf_buffer *command);

const gf_plugin_contents *gf_plugins_contents(void);

/* As gf_action_type_at and gf_action_type_find, with the plugins' types after the built-in ones. Those have `user`, and
 * their effects are of GF_FAMILY_EFFECT. */
const gf_action_type *gf_known_action_at(size_t index);
const gf_action_type *gf_known_action_find(const char *name);

#endif
