/* The one table of action types. A new effect is one function in grid/ and one row in effect_types.c. */
#ifndef GF_COCOS_ACTION_TYPES_H
#define GF_COCOS_ACTION_TYPES_H

#include <goldframe/action.h>

#include "cocos/action/keys.h"
#include "cocos/grid/effects.h"

typedef enum gf_action_family {
    GF_FAMILY_EFFECT,       /* the 22 */
    GF_FAMILY_GRID_CONTROL, /* StopGrid and ReuseGrid */
    GF_FAMILY_WRAPPER,      /* of an effect's amplitude */
    GF_FAMILY_CONTAINER,
    GF_FAMILY_EASE,
    GF_FAMILY_PROPERTY,
    GF_FAMILY_INSTANT,
    GF_FAMILY_MODEL,
    GF_FAMILY_USER,
} gf_action_family;

typedef struct gf_action_type {
    const char *name;
    gf_action_family family;
    const char *summary;
    const gf_key *keys; /* "action" or "actions" among them, but not those of gf_common_action_keys */
    const struct gf_behaviour *behaviour;
    const char *opposite; /* the type that its reverse has, if that is another */

    /* What sets this type apart from others of the same behaviour. */
    gf_effect *effect;
    gf_grid_kind grid_kind;
    float (*curve)(float t, float parameter); /* of an ease or a wrapper */
    float degree;                             /* of an ease that is a fixed power */
    unsigned traits;
    bool is_later; /* only the engines with GF_RULE_LATER_ACTIONS have it */
    const gf_action_type_desc *user;
} gf_action_type;

/* The first half of the table, ending in a row with no name. */
extern const gf_action_type gf_effect_types[];

/* "tag" and "reverse". */
extern const gf_key gf_common_action_keys[];

/* The built-in types, family by family, and then NULL. */
const gf_action_type *gf_action_type_at(size_t index);

/* A built-in type by name, in any letter case and with or without "CC"; NULL if there is none. */
const gf_action_type *gf_action_type_find(const char *name);

bool gf_action_type_is(const gf_action_type *type, const char *name);

/* What an effect has before its keys: a grid of one cell, at its full amplitude. */
static inline gf_effect_params gf_effect_bare_params(void)
{
    return (gf_effect_params){.columns = 1, .rows = 1, .amplitude_rate = 1};
}

/* What an effect's keys come to when all are left out, in a window of that size: for running its vertex loop alone.
 * The generator, the permutation and the instruction set are left for the caller. */
gf_effect_params gf_effect_default_params(const gf_action_type *type, gf_vec2 window);

#endif
