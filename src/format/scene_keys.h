/* The keys of a scene file, but for the actions' (action/types.h). "$schema" and "description" are ignored anywhere. */
#ifndef GF_FORMAT_SCENE_KEYS_H
#define GF_FORMAT_SCENE_KEYS_H

#include "action/keys.h"

extern const gf_key gf_scene_keys[];
extern const gf_key gf_node_keys[];  /* only_for counts the words of "type" */
extern const gf_key gf_event_keys[]; /* only_for counts the words of "call" */

#endif
