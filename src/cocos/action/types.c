/* The rows of every action that needs no grid, and finding a type in the whole table. */
#include "cocos/action/types.h"

#include "cocos/action/behaviours.h"
#include "cocos/action/key_rows.h"

#include <float.h>

static const char *const qualities[] = {"high", "low", NULL};

/* clang-format off */
#define TYPE(type, group, kind, text, table, ...) \
    {type, GF_FAMILY_##group, text, table, .behaviour = &gf_##kind##_behaviour, __VA_ARGS__}
#define PLAIN .traits = 0
#define GOAL .traits = GF_TRAIT_GOAL

#define ACTIONS {"actions", GF_KEY_ACTIONS, REQUIRED, .help = "a list of one action or more"}
#define POINT(name, field, text) KEY(name, FLOAT, 2, field, REQUIRED, .help = (text))
#define TO POINT("position", position, "where it ends")
#define BY POINT("position", position, "how far it goes")
#define TIMES(name, text) KEY(name, INT, 1, count, REQUIRED, RANGE(0, INT32_MAX), USUAL(0, 20), .help = (text))
#define JUMPS KEY("height", FLOAT, 1, height, REQUIRED, USUAL(-200, 200), .help = "the height of each jump, in points"), \
              TIMES("jumps", "how many")
#define CONTROLS POINT("control1", control1, "the first control point"), \
                 POINT("control2", control2, "the second control point")
#define ANGLE KEY("angle", FLOAT, 1, angle, REQUIRED, USUAL(-360, 360), .help = "degrees, clockwise")
#define SCALE KEY("scale", SCALE, 2, scale, REQUIRED, USUAL(0, 4), .help = "a number, or one each for x and y")
#define SKEW KEY("skew", FLOAT, 2, skew, REQUIRED, USUAL(-80, 80), .help = "degrees, for x and y")
#define COLOR(low, high, usual, text) KEY("color", INT, 3, color, REQUIRED, RANGE(low, high), USUAL(usual, 255), .help = (text))
#define ORBIT(name, field, value, low, high, text) KEY(name, FLOAT, 1, field, .fallback = {value}, USUAL(low, high), .help = (text))
#define FLIP KEYS(KEY("flip", BOOL, 1, flip, REQUIRED, .help = "whether it is then flipped"))

#define RATE KEYS(ACTION, KEY("rate", FLOAT, 1, shape, REQUIRED, RANGE(FLT_MIN, FLT_MAX), USUAL(0.2, 6), .help = "the power"))
#define PERIOD KEYS(ACTION, KEY("period", FLOAT, 1, shape, .fallback = {0.3}, USUAL(0.05, 1), \
                                .help = "the length of one swing, as a share of the duration"))
#define EASE(type, function, text, table, ...) \
    {type, GF_FAMILY_EASE, text, table, &gf_ease_behaviour, .curve = gf_ease_##function, __VA_ARGS__}
#define LATER .is_later = true
#define LATER_EASES(family, function, how, ...) \
    EASE("Ease" family "ActionIn", function##_in, "starts slowly, " how, KEYS(ACTION), __VA_ARGS__), \
    EASE("Ease" family "ActionOut", function##_out, "ends slowly, " how, KEYS(ACTION), __VA_ARGS__), \
    EASE("Ease" family "ActionInOut", function##_in_out, "starts and ends slowly, " how, KEYS(ACTION), __VA_ARGS__)

#define POINTS(text) {"points", GF_KEY_POINTS, REQUIRED, .help = (text)}
#define POSITIONS POINTS("the positions that it passes, each [x, y]")
#define OFFSETS POINTS("the offsets from its start that it passes, each [x, y]")
#define TENSION KEY("tension", FLOAT, 1, shape, REQUIRED, USUAL(-1, 1), .help = "0 is round, and 1 is straight lines")
#define RELATIVE .traits = GF_TRAIT_SECOND_OF_TWO
#define TARGET(text) KEY("target", TEXT, 1, target, REQUIRED, .help = (text))

static const gf_action_type other_types[] = {
    TYPE("Sequence", CONTAINER, sequence, "plays actions one after another", KEYS(ACTIONS), PLAIN),
    TYPE("Spawn", CONTAINER, spawn, "plays actions together", KEYS(ACTIONS), PLAIN),
    TYPE("Repeat", CONTAINER, repeat, "plays an action several times",
         KEYS(ACTION, KEY("times", INT, 1, count, REQUIRED, RANGE(1, GF_MAX_REPEATS), USUAL(1, 10), .help = "how many laps")),
         PLAIN),
    TYPE("RepeatForever", CONTAINER, forever, "plays an action without end", KEYS(ACTION), PLAIN),
    TYPE("Speed", CONTAINER, speed, "runs an action's clock faster or slower",
         KEYS(ACTION, KEY("speed", FLOAT, 1, speed, REQUIRED, USUAL(0.1, 4), .help = "the factor; 1 is normal speed")), PLAIN),
    TYPE("ReverseTime", CONTAINER, reverse_time, "plays an action backward", KEYS(ACTION), PLAIN),
    TYPE("TargetedAction", CONTAINER, targeted, "plays an action on another node",
         KEYS(TARGET("the name of that node"), ACTION), PLAIN),

    EASE("EaseIn", in, "starts slowly, by a power", RATE, .traits = GF_TRAIT_INVERTS_RATE),
    EASE("EaseOut", out, "ends slowly, by a root", RATE, .traits = GF_TRAIT_INVERTS_RATE),
    EASE("EaseInOut", in_out, "starts and ends slowly, by a power", RATE, .traits = GF_TRAIT_RATE_IN_OUT),
    EASE("EaseSineIn", sine_in, "starts gently", KEYS(ACTION), .opposite = "EaseSineOut"),
    EASE("EaseSineOut", sine_out, "ends gently", KEYS(ACTION), .opposite = "EaseSineIn"),
    EASE("EaseSineInOut", sine_in_out, "starts and ends gently", KEYS(ACTION), PLAIN),
    EASE("EaseExponentialIn", exponential_in, "starts very slowly", KEYS(ACTION), .opposite = "EaseExponentialOut"),
    EASE("EaseExponentialOut", exponential_out, "ends very slowly", KEYS(ACTION), .opposite = "EaseExponentialIn"),
    EASE("EaseExponentialInOut", exponential_in_out, "starts and ends very slowly", KEYS(ACTION),
         .traits = GF_TRAIT_SHORT_OF_ENDS),
    EASE("EaseBackIn", back_in, "draws back before it starts", KEYS(ACTION), .opposite = "EaseBackOut"),
    EASE("EaseBackOut", back_out, "overshoots its end", KEYS(ACTION), .opposite = "EaseBackIn"),
    EASE("EaseBackInOut", back_in_out, "draws back, and overshoots", KEYS(ACTION), PLAIN),
    EASE("EaseBounceIn", bounce_in, "bounces off its start", KEYS(ACTION), .opposite = "EaseBounceOut"),
    EASE("EaseBounceOut", bounce_out, "bounces on its end", KEYS(ACTION), .opposite = "EaseBounceIn"),
    EASE("EaseBounceInOut", bounce_in_out, "bounces at both ends", KEYS(ACTION), PLAIN),
    EASE("EaseElasticIn", elastic_in, "swings about its start", PERIOD, .opposite = "EaseElasticOut",
         .traits = GF_TRAIT_NEEDS_PERIOD),
    EASE("EaseElasticOut", elastic_out, "swings about its end", PERIOD, .opposite = "EaseElasticIn",
         .traits = GF_TRAIT_NEEDS_PERIOD),
    EASE("EaseElasticInOut", elastic_in_out, "swings about both ends", PERIOD, PLAIN),
    LATER_EASES("Quadratic", power, "by a square", .degree = 2, LATER),
    LATER_EASES("Cubic", power, "by a cube", .degree = 3, LATER),
    LATER_EASES("Quartic", power, "by a fourth power", .degree = 4, LATER),
    LATER_EASES("Quintic", power, "by a fifth power", .degree = 5, LATER),
    LATER_EASES("Circle", circle, "along a quarter circle", LATER),
    TYPE("EaseBezierAction", EASE, bezier_ease, "follows a cubic curve",
         KEYS(ACTION, KEY("controls", FLOAT, 4, controls, REQUIRED, USUAL(-1, 2),
                          .help = "the curve's start, its two control values, and its end")), LATER),

    TYPE("DelayTime", PROPERTY, delay, "waits", KEYS(DURATION), PLAIN),
    TYPE("MoveTo", PROPERTY, move, "moves to a position", KEYS(DURATION, TO), GOAL),
    TYPE("MoveBy", PROPERTY, move, "moves by an offset", KEYS(DURATION, BY), PLAIN),
    TYPE("JumpTo", PROPERTY, jump, "hops to a position", KEYS(DURATION, TO, JUMPS), GOAL),
    TYPE("JumpBy", PROPERTY, jump, "hops by an offset", KEYS(DURATION, BY, JUMPS), PLAIN),
    TYPE("BezierTo", PROPERTY, bezier, "follows a curve to a position", KEYS(DURATION, CONTROLS, TO), GOAL),
    TYPE("BezierBy", PROPERTY, bezier, "follows a curve of offsets", KEYS(DURATION, CONTROLS, BY), PLAIN),
    TYPE("CardinalSplineTo", PROPERTY, spline, "follows a spline through positions", KEYS(DURATION, POSITIONS, TENSION), PLAIN),
    TYPE("CardinalSplineBy", PROPERTY, spline, "follows a spline through offsets", KEYS(DURATION, OFFSETS, TENSION), RELATIVE),
    TYPE("CatmullRomTo", PROPERTY, spline, "follows a spline of tension 0.5 through positions", KEYS(DURATION, POSITIONS), PLAIN),
    TYPE("CatmullRomBy", PROPERTY, spline, "follows a spline of tension 0.5 through offsets", KEYS(DURATION, OFFSETS), RELATIVE),
    TYPE("Follow", PROPERTY, follow, "moves a layer so that another node stays in the middle of the window",
         KEYS(TARGET("the name of the node to follow"),
              KEY("rect", FLOAT, 4, rect, USUAL(-1000, 2000), .help = "x, y, width and height of the world; all zero is no bounds")),
         PLAIN),
    TYPE("RotateTo", PROPERTY, rotate, "turns to an angle, the short way", KEYS(DURATION, ANGLE), GOAL),
    TYPE("RotateBy", PROPERTY, rotate, "turns by an angle", KEYS(DURATION, ANGLE), PLAIN),
    TYPE("ScaleTo", PROPERTY, scale, "grows or shrinks to a scale", KEYS(DURATION, SCALE), GOAL),
    TYPE("ScaleBy", PROPERTY, scale, "multiplies the scale", KEYS(DURATION, SCALE), PLAIN),
    TYPE("SkewTo", PROPERTY, skew, "leans to two angles", KEYS(DURATION, SKEW), GOAL),
    TYPE("SkewBy", PROPERTY, skew, "leans by two angles", KEYS(DURATION, SKEW), PLAIN),
    TYPE("FadeIn", PROPERTY, fade, "raises the opacity to 255", KEYS(DURATION), .opposite = "FadeOut"),
    TYPE("FadeOut", PROPERTY, fade, "lowers the opacity to 0", KEYS(DURATION), .opposite = "FadeIn",
         .traits = GF_TRAIT_SECOND_OF_TWO),
    TYPE("FadeTo", PROPERTY, fade, "fades to an opacity",
         KEYS(DURATION, KEY("opacity", INT, 1, opacity, REQUIRED, RANGE(0, 255), USUAL(0, 255), .help = "0 to 255")), GOAL),
    TYPE("TintTo", PROPERTY, tint, "tints to a colour", KEYS(DURATION, COLOR(0, 255, 0, "red, green and blue")), GOAL),
    TYPE("TintBy", PROPERTY, tint, "adds to the colour, which wraps",
         KEYS(DURATION, COLOR(INT16_MIN, INT16_MAX, -255, "what to add to red, green and blue")), PLAIN),
    TYPE("Blink", PROPERTY, blink, "hides and shows the node", KEYS(DURATION, TIMES("blinks", "how many")), PLAIN),
    TYPE("Animate", PROPERTY, animate, "shows the frames of a sprite sheet one after another",
         KEYS(KEY("atlas", PATH, 1, atlas, REQUIRED, .help = "a .plist sprite sheet"),
              {"frames", GF_KEY_NAMES, REQUIRED, .help = "the names of its frames, in order"},
              KEY("delay", FLOAT, 1, delay, REQUIRED, RANGE(FLT_MIN, GF_MAX_SECONDS), USUAL(0.01, 1), .help = "seconds for each frame"),
              KEY("loops", INT, 1, count, .fallback = {1}, RANGE(1, GF_MAX_REPEATS), USUAL(1, 10), .help = "how many times"),
              KEY("image", PATH, 1, image, DERIVED,
                  .help = "a picture in place of the sheet's own; by default, the one that the sprite has for that sheet")),
         PLAIN),
    TYPE("OrbitCamera", PROPERTY, orbit, "swings the node's camera about its anchor",
         KEYS(DURATION,
              ORBIT("radius", radius, 1, -2, 2, "the radius of the orbit; only its sign affects the picture"),
              ORBIT("delta_radius", delta_radius, 0, -2, 2, "its change"),
              ORBIT("angle_z", angle_z, 0, -360, 360, "degrees from the z axis"),
              ORBIT("delta_angle_z", delta_angle_z, 0, -360, 360, "its change"),
              ORBIT("angle_x", angle_x, 0, -360, 360, "degrees from the x axis, about z"),
              ORBIT("delta_angle_x", delta_angle_x, 0, -360, 360, "its change")), PLAIN),

    TYPE("Show", INSTANT, show, "makes the node visible", NO_KEYS, .opposite = "Hide"),
    TYPE("Hide", INSTANT, show, "hides the node", NO_KEYS, .opposite = "Show", .traits = GF_TRAIT_SECOND_OF_TWO),
    TYPE("ToggleVisibility", INSTANT, toggle, "hides the node, or shows it", NO_KEYS, PLAIN),
    TYPE("Place", INSTANT, place, "sets the position", KEYS(POINT("position", position, "where")), PLAIN),
    TYPE("FlipX", INSTANT, flip, "sets a sprite's flip_x", FLIP, PLAIN),
    TYPE("FlipY", INSTANT, flip, "sets a sprite's flip_y", FLIP, .traits = GF_TRAIT_SECOND_OF_TWO),
    TYPE("RemoveSelf", INSTANT, remove, "takes the node and its children out of the scene", NO_KEYS, LATER),
    TYPE("CallFunc", INSTANT, call, "notes a label in the trace; in code, calls a function",
         KEYS(KEY("label", TEXT, 1, label, DERIVED, .help = "the text to add to the trace's calls; needed in a scene file")), PLAIN),

    TYPE("Animate3D", MODEL, clip, "plays a clip on a model",
         KEYS(KEY("clip", CLIP, 1, clip, RANGE(0, INT32_MAX), .help = "its name or its index"),
              KEY("from", FLOAT, 1, from, RANGE(0, FLT_MAX), USUAL(0, 10), .help = "where the slice starts, in seconds"),
              KEY("to", FLOAT, 1, to, DERIVED, RANGE(0, FLT_MAX), USUAL(0, 10),
                  .help = "where the slice ends; by default, where the clip does"),
              SECONDS(DERIVED, .help = "its length in seconds; by default, the slice's own"),
              KEY("file", PATH, 1, file, DERIVED, .help = "another model to take the clip from, matching bones by name"),
              KEY("quality", WORD, 1, quality, DERIVED, .words = qualities,
                  .help = "low takes the nearest key, and is the default for a bundle from 3.17"),
              KEY("weight", FLOAT, 1, weight, DERIVED, RANGE(0, 1000000), USUAL(0, 1),
                  .help = "blends it with the other clips that play, by this share")), PLAIN),
    {0},
};
/* clang-format on */

const gf_action_type *gf_action_type_at(size_t index)
{
    const gf_action_type *const halves[] = {gf_effect_types, other_types};
    for (size_t half = 0; half < GF_COUNT(halves); half++)
        for (const gf_action_type *type = halves[half]; type->name; type++)
            if (index-- == 0)
                return type;
    return NULL;
}

bool gf_action_type_is(const gf_action_type *type, const char *name)
{
    return gf_same_word(name, type->name) || (gf_starts_with_word(name, "CC") && gf_same_word(name + 2, type->name));
}

static const gf_action_type *find_in(const gf_action_type *type, const char *name)
{
    while (type->name && !gf_same_word(name, type->name))
        type++;
    return type->name ? type : NULL;
}

const gf_action_type *gf_action_type_find(const char *name)
{
    name += gf_starts_with_word(name, "CC") ? 2 : 0; /* as no built-in name does */
    const gf_action_type *type = find_in(other_types, name);
    return type ? type : find_in(gf_effect_types, name);
}

gf_effect_params gf_effect_default_params(const gf_action_type *type, gf_vec2 window)
{
    gf_action_args args = {.effect = gf_effect_bare_params()};
    for (const gf_key *key = type->keys; key->name; key++)
        gf_key_store_default(key, (gf_vec2){window.x / 2, window.y / 2}, &args);
    args.effect.split_distance = window;
    return args.effect;
}
