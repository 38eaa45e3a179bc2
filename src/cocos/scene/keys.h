/* The keys of a scene file, but for the actions' (cocos/action/types.h). "$schema" and "description" are ignored
 * anywhere. */
#ifndef GF_COCOS_SCENE_KEYS_H
#define GF_COCOS_SCENE_KEYS_H

#include "cocos/action/keys.h"

extern const gf_key gf_scene_keys[];
extern const gf_key gf_node_keys[];                                          /* only_for counts the words of "type" */
extern const gf_key gf_event_keys[], gf_camera_keys[], gf_axis_angle_keys[]; /* only_for counts the words of "call" */

#endif
