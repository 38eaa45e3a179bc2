#include "cocos/engine/rules.h"

#include "base/error.h"
#include "base/words.h"

#include <stdio.h>

enum { V3_17 = 1 << GF_ENGINE_3_17, V4_0 = 1 << GF_ENGINE_4_0 };
enum { FROM_4_0 = V4_0 | 1 << GF_ENGINE_AXMOL_2 }; /* Axmol was forked from 4.0 */

/* Cocos2d-x 2.0.2 is the engine in which none of these holds. */
static const struct {
    const char *name;
    unsigned engines;
    const char *summary;
} rules_table[GF_RULE_COUNT] = {
    [GF_RULE_EXACT_PROJECTION] =
        {"exact-projection", V3_17 | FROM_4_0,
         "under \"3d\" the plane z = 0 is drawn exactly 1:1, and the near and far planes differ"},
    [GF_RULE_QUATERNION_TRANSFORM] =
        {"quaternion-transform", V3_17 | FROM_4_0,
         "rotation goes through a quaternion and quads are placed on the CPU, which changes last bits"},
    [GF_RULE_SCALE_Z] = {"scale-z", V3_17 | FROM_4_0, "a scale of one number scales z too"},
    [GF_RULE_CAMERA_ALWAYS] = {"camera-always", V3_17 | FROM_4_0,
                               "a node's camera is part of its transform, grid or no grid"},
    [GF_RULE_SPRITE_STRETCHES] = {"sprite-stretches", V3_17 | FROM_4_0, "a sprite's size stretches its picture"},
    [GF_RULE_SHEET_ANCHOR] = {"sheet-anchor", V3_17 | FROM_4_0,
                              "a pivot in a sprite sheet becomes the sprite's anchor"},
    [GF_RULE_SHEET_PIXEL_FORMAT] = {"sheet-pixel-format", V3_17 | FROM_4_0,
                                    "a sprite sheet's picture is converted to its pixelFormat"},
    [GF_RULE_SHEET_POLYGONS] = {"sheet-polygons", V3_17 | FROM_4_0,
                                "a frame that is packed as a polygon is drawn as its triangles"},
    [GF_RULE_PREMULTIPLY_COLOR_PNG_ONLY] = {"premultiply-color-png-only", V3_17 | FROM_4_0,
                                            "a grey PNG or a TGA keeps its straight alpha"},
    [GF_RULE_TGA_UPSIDE_DOWN] = {"tga-upside-down", V3_17 | FROM_4_0, "a TGA is held upside down"},
    [GF_RULE_SPRITE_CULLING] = {"sprite-culling", V3_17 | FROM_4_0,
                                "a sprite that seems to be off screen is not drawn, and sets no blend function"},
    [GF_RULE_DEPTH_LESS] = {"depth-less", V3_17,
                            "the depth function is GL_LESS once a model has been drawn, or if depth_test is off"},
    [GF_RULE_SCREEN_DENSITY] = {"screen-density", V3_17 | FROM_4_0, "frame_size and content_scale exist"},

    [GF_RULE_NODE_GRID] = {"node-grid", V3_17 | FROM_4_0, "only a plain node, as a NodeGrid, may run a grid action"},
    [GF_RULE_GRID_RECT] = {"grid-rect", V3_17 | FROM_4_0, "grid_rect exists"},
    [GF_RULE_GRID_COVERS_TEXTURE] = {"grid-covers-texture", V3_17 | FROM_4_0,
                                     "a grid covers the whole power-of-two off-screen target, not the window"},
    [GF_RULE_GRAB_KEEPS_TRANSFORM] =
        {"grab-keeps-transform", V3_17 | FROM_4_0,
         "ancestors' transforms apply under a grid, and what is drawn after a nested grid is kept"},
    [GF_RULE_PAGE_TURN_DEPTH] = {"page-turn-depth", V3_17 | FROM_4_0,
                                 "a grid made by PageTurn3D is always depth-tested"},
    [GF_RULE_PAGE_TURN_SWINGS] = {"page-turn-swings", V3_17 | FROM_4_0,
                                  "PageTurn3D has a different curve, and swings about the page's left edge"},
    [GF_RULE_FADE_DOWN_LAST_ROW] = {"fade-down-last-row", V3_17 | FROM_4_0,
                                    "FadeOutDownTiles removes the bottom row too"},
    [GF_RULE_BLIT_OWN_BLEND] =
        {"blit-own-blend", FROM_4_0,
         "a mesh grid is blended by SRC_ALPHA and a tiled one not at all, whatever was drawn before"},

    [GF_RULE_MICROSECOND_CLOCK] = {"microsecond-clock", V3_17,
                                   "an action's first step is at one microsecond, and no action is shorter than that"},
    [GF_RULE_ZERO_DURATION] = {"zero-duration", FROM_4_0, "a duration of 0 stays 0, and is over at the first step"},
    [GF_RULE_LIST_OF_ONE_PAIRED] = {"list-of-one-paired", V3_17 | FROM_4_0,
                                    "a Sequence or Spawn of one action is still a container"},
    [GF_RULE_SEQUENCE_REWINDS] = {"sequence-rewinds", V3_17 | FROM_4_0,
                                  "a Sequence that runs backward rewinds and stops the action that it leaves"},
    [GF_RULE_REPEAT_RESTARTS] = {"repeat-restarts", V3_17 | FROM_4_0,
                                 "a Repeat ends a lap on its boundary, and starts its action once more after the last"},
    [GF_RULE_FOREVER_WRAPS_EXCESS] = {"forever-wraps-excess", V3_17 | FROM_4_0,
                                      "RepeatForever drops the whole laps that a tick jumps over"},
    [GF_RULE_MOVES_ADD_UP] = {"moves-add-up", V3_17 | FROM_4_0, "moves, jumps and Beziers that run together add up"},
    [GF_RULE_FADE_FROM_CURRENT] = {"fade-from-current", V3_17 | FROM_4_0,
                                   "FadeIn and FadeOut start from the node's opacity"},
    [GF_RULE_BLINK_RESTORES] = {"blink-restores", V3_17 | FROM_4_0, "Blink leaves the node as visible as it found it"},
    [GF_RULE_EXPONENTIAL_ENDS] = {"exponential-ends", V3_17 | FROM_4_0, "EaseExponentialInOut reaches both its ends"},
    [GF_RULE_IN_OUT_REVERSES_RATE] = {"in-out-reverses-rate", V3_17 | FROM_4_0, "the reverse of EaseInOut has 1/rate"},
    [GF_RULE_LATER_ACTIONS] = {"later-actions", V3_17 | FROM_4_0,
                               "RemoveSelf and the eases with Action in their names exist"},
    [GF_RULE_SPLINE_SPANS] = {"spline-spans", V3_17 | FROM_4_0,
                              "a spline takes its whole duration, and its last point does not bend its start"},
    [GF_RULE_ANIMATE_CATCHES_UP] = {"animate-catches-up", V3_17 | FROM_4_0,
                                    "Animate may pass over several frames in one tick"},
    [GF_RULE_CASCADING] = {"cascading", V3_17 | FROM_4_0, "cascade_opacity and cascade_color exist"},

    [GF_RULE_MODELS_FIRST] =
        {"models-first", V3_17 | FROM_4_0,
         "models are drawn before the rest of their group, and are not affected by the nearest grid above them"},
    [GF_RULE_GROUP_WHILE_ACTIVE] = {"group-while-active", FROM_4_0,
                                    "a NodeGrid is a group only while its grid is active"},
    [GF_RULE_BUNDLE_DRAWING] =
        {"bundle-drawing", V3_17 | FROM_4_0,
         "a bundle ignores its colours, is blended by SRC_ALPHA, and shows its inside when mirrored"},
    [GF_RULE_BUNDLE_UNBLENDED] = {"bundle-unblended", V4_0, "a bundle is not blended"},
    [GF_RULE_NEAREST_KEY] = {"nearest-key", V3_17 | FROM_4_0, "a bundle's clip takes the nearest key by default"},
    [GF_RULE_CROSS_FADE] = {"cross-fade", V3_17 | FROM_4_0,
                            "a bundle's clips are averaged, and a new one fades in over a tenth of a second"},
};

static const struct {
    const char *name;
    gf_engine engine;
} names[] = {
    {"2.0.2", GF_ENGINE_2_0_2},
    {"3.17", GF_ENGINE_3_17},
    {"4.0", GF_ENGINE_4_0},
    {"axmol-2", GF_ENGINE_AXMOL_2},
};

gf_rules gf_engine_rules(gf_engine engine)
{
    gf_rules rules = 0;
    for (gf_rule rule = 0; rule < GF_RULE_COUNT; rule++)
        if (rules_table[rule].engines & (1u << engine))
            rules |= gf_rule_bit(rule);
    return rules;
}

const char *gf_rule_name(gf_rule rule)
{
    return rules_table[rule].name;
}

const char *gf_rule_summary(gf_rule rule)
{
    return rules_table[rule].summary;
}

const char *gf_engine_name_at(size_t index)
{
    return index < GF_COUNT(names) ? names[index].name : NULL;
}

const char *gf_engine_name(gf_engine engine)
{
    for (size_t i = 0; i < GF_COUNT(names); i++)
        if (names[i].engine == engine)
            return names[i].name;
    return engine == GF_ENGINE_DEFAULT ? names[0].name : NULL;
}

gf_status gf_engine_resolve(gf_engine wanted, gf_engine *out, gf_error *error)
{
    if (!gf_engine_name(wanted))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%d is not a gf_engine", (int)wanted);
    *out = wanted == GF_ENGINE_DEFAULT ? names[0].engine : wanted;
    return GF_OK;
}

const char *gf_rule_engine_at(gf_rule rule, size_t index)
{
    for (size_t i = 0; i < GF_COUNT(names); i++)
        if ((rules_table[rule].engines & (1u << names[i].engine)) && index-- == 0)
            return names[i].name;
    return NULL;
}

typedef struct name_list {
    char text[128];
} name_list;

static name_list list_names(unsigned engines)
{
    name_list list = {""};
    size_t length = 0;
    for (size_t i = 0; i < GF_COUNT(names); i++)
        if (engines & (1u << names[i].engine))
            length += (size_t)snprintf(list.text + length, sizeof list.text - length, "%s\"%s\"", length ? ", " : "",
                                       names[i].name);
    return list;
}

gf_status gf_engine_from_name(const char *name, gf_engine *out, gf_error *error)
{
    for (size_t i = 0; name && i < GF_COUNT(names); i++) {
        if (gf_same_word(name, names[i].name)) {
            *out = names[i].engine;
            return GF_OK;
        }
    }
    return gf_fail(error, GF_ERROR_ARGUMENT, "there is no engine \"%.60s\"; the choices are %s", name ? name : "",
                   list_names(~0u).text);
}

gf_status gf_rule_require(gf_rules rules, gf_rule rule, const char *key, gf_error *error)
{
    if (gf_has_rule(rules, rule))
        return GF_OK;
    return gf_fail(error, GF_ERROR_ARGUMENT, "this engine has no \"%s\"; the engines that do are %s", key,
                   list_names(rules_table[rule].engines).text);
}
