/* The inside of a gf_action: what was asked for, not yet checked against any type. */
#ifndef GF_ACTION_DESCRIPTION_H
#define GF_ACTION_DESCRIPTION_H

#include <goldframe/action.h>

#include "action/keys.h"

typedef struct gf_setting {
    char *key;
    gf_value value; /* owns its text */
    int line;
} gf_setting;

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
    const gf_action *container; /* which owns it */
    bool out_of_memory, added_twice;
};

bool gf_action_has(const gf_action *action, const char *key);

/* Appends a setting even if the key is there already, so that a file's repeated key is found when it is checked. */
void gf_action_append(gf_action *action, const char *key, gf_value value, int line);

#endif
