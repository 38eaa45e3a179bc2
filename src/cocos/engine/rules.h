/* What an engine is: the set of named rules by which it departs from Cocos2d-x 2.0.2.
 *
 * Code asks whether a rule holds, never which engine it follows. Any mix of rules can be run, so that `compare` can
 * try them one at a time. To add an engine, add its rules and its row in rules.c. */
#ifndef GF_COCOS_ENGINE_RULES_H
#define GF_COCOS_ENGINE_RULES_H

#include <goldframe/stage.h>

typedef enum gf_rule {
    GF_RULE_EXACT_PROJECTION,
    GF_RULE_QUATERNION_TRANSFORM,
    GF_RULE_SCALE_Z,
    GF_RULE_CAMERA_ALWAYS,
    GF_RULE_SPRITE_STRETCHES,
    GF_RULE_SHEET_ANCHOR,
    GF_RULE_SHEET_PIXEL_FORMAT,
    GF_RULE_SHEET_POLYGONS,
    GF_RULE_PREMULTIPLY_COLOR_PNG_ONLY,
    GF_RULE_TGA_UPSIDE_DOWN,
    GF_RULE_SPRITE_CULLING,
    GF_RULE_DEPTH_LESS,
    GF_RULE_SCREEN_DENSITY,

    GF_RULE_NODE_GRID,
    GF_RULE_GRID_RECT,
    GF_RULE_GRID_COVERS_TEXTURE,
    GF_RULE_GRAB_KEEPS_TRANSFORM,
    GF_RULE_PAGE_TURN_DEPTH,
    GF_RULE_PAGE_TURN_SWINGS,
    GF_RULE_FADE_DOWN_LAST_ROW,
    GF_RULE_BLIT_OWN_BLEND,

    GF_RULE_MICROSECOND_CLOCK,
    GF_RULE_ZERO_DURATION,
    GF_RULE_LIST_OF_ONE_PAIRED,
    GF_RULE_SEQUENCE_REWINDS,
    GF_RULE_REPEAT_RESTARTS,
    GF_RULE_FOREVER_WRAPS_EXCESS,
    GF_RULE_MOVES_ADD_UP,
    GF_RULE_FADE_FROM_CURRENT,
    GF_RULE_BLINK_RESTORES,
    GF_RULE_EXPONENTIAL_ENDS,
    GF_RULE_IN_OUT_REVERSES_RATE,
    GF_RULE_LATER_ACTIONS,
    GF_RULE_SPLINE_SPANS,
    GF_RULE_ANIMATE_CATCHES_UP,
    GF_RULE_CASCADING,

    GF_RULE_MODELS_FIRST,
    GF_RULE_GROUP_WHILE_ACTIVE,
    GF_RULE_BUNDLE_DRAWING,
    GF_RULE_BUNDLE_UNBLENDED,
    GF_RULE_NEAREST_KEY,
    GF_RULE_CROSS_FADE,

    GF_RULE_COUNT
} gf_rule;

typedef uint64_t gf_rules;

static inline gf_rules gf_rule_bit(gf_rule rule)
{
    return (gf_rules)1 << rule;
}

static inline bool gf_has_rule(gf_rules rules, gf_rule rule)
{
    return (rules & gf_rule_bit(rule)) != 0;
}

/* Turns GF_ENGINE_DEFAULT into 2.0.2, and fails for a value that is no engine. */
gf_status gf_engine_resolve(gf_engine wanted, gf_engine *out, gf_error *error);
gf_rules gf_engine_rules(gf_engine engine);

/* Every name that an engine goes by, and then NULL. */
const char *gf_engine_name_at(size_t index);

const char *gf_rule_name(gf_rule rule);    /* "page-turn-swings" */
const char *gf_rule_summary(gf_rule rule); /* what holds under it, in a sentence */

/* The names of the engines in which a rule holds, and then NULL. */
const char *gf_rule_engine_at(gf_rule rule, size_t index);

/* For a key that only some engines have: fails, and names them, unless the rule holds. */
gf_status gf_rule_require(gf_rules rules, gf_rule rule, const char *key, gf_error *error);

#endif
