/* The inside of a gf_action: what was asked for, not yet checked against any type. */
#ifndef GF_COCOS_ACTION_DESCRIPTION_H
#define GF_COCOS_ACTION_DESCRIPTION_H

#include <goldframe/action.h>

#include "base/memory.h"
#include "cocos/action/keys.h"
#include "cocos/node/node.h"

typedef struct gf_setting {
    char *key;
    gf_value value; /* owns its text */
    int line;
} gf_setting;

struct gf_task;
struct gf_task_context;

/* Turns an Animate's names into frames, which the caller releases. How a sheet is read depends on the stage, so this
 * waits until the action is run. */
typedef gf_status gf_frames_loader(const gf_action *action, const struct gf_task *task,
                                   const struct gf_task_context *context, gf_sprite_frame *frames);

struct gf_action {
    char *type;
    int line; /* in a file, or 0 */
    gf_setting *settings;
    size_t setting_count, setting_capacity;
    gf_action *first_child, *last_child, *next_sibling;
    size_t child_count;
    gf_callback *callback;
    void *user;
    gf_model *clip_source;
    gf_vec2 *points;
    size_t point_count, point_capacity;
    gf_sprite_frame *frames; /* given in code */
    size_t frame_count, frame_capacity;

    /* Frames that were given in JSON. */
    gf_arena arena;
    const char **names;
    size_t name_count;
    gf_frames_loader *load_frames;
    struct gf_assets *assets; /* that outlive the description, or NULL */

    const gf_action *container; /* which owns it */
    bool out_of_memory, added_twice;
};

bool gf_action_has(const gf_action *action, const char *key);

/* Appends a setting even if the key is there already, so that a file's repeated key is found when it is checked. */
void gf_action_append(gf_action *action, const char *key, gf_value value, int line);

#endif
