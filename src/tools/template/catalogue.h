/* The tables of actions and keys, as JSON for other programs. */
#ifndef GF_TOOLS_TEMPLATE_CATALOGUE_H
#define GF_TOOLS_TEMPLATE_CATALOGUE_H

#include "base/buffer.h"
#include "cocos/action/types.h"

/* "effect", "ease" and so on. */
const char *gf_family_name(gf_action_family family);

/* Every action and transition with its keys, and the keys that all actions share: what `list --json` prints. */
void gf_catalogue_write(gf_buffer *out);

/* The JSON Schema (draft 7) of a scene file. */
void gf_schema_write(gf_buffer *out);

#endif
