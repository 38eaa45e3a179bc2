/* The rows of every action that needs no grid. */
#include "action/behaviours.h"
#include "action/curves.h"
#include "action/key_rows.h"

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
#define JUMPS KEY("height", FLOAT, 1, height, REQUIRED, USUAL(-200, 200), .help = "of each jump, in points"), \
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
                                .help = "of one swing, as a share of the duration"))
#define EASE(type, function, text, table, ...) \
    {type, GF_FAMILY_EASE, text, table, &gf_ease_behaviour, .curve = gf_ease_##function, __VA_ARGS__}

const gf_action_type gf_other_types[] = {
    TYPE("Sequence", CONTAINER, sequence, "plays actions one after another", KEYS(ACTIONS), PLAIN),
    TYPE("Spawn", CONTAINER, spawn, "plays actions together", KEYS(ACTIONS), PLAIN),
    TYPE("Repeat", CONTAINER, repeat, "plays an action several times",
         KEYS(ACTION, KEY("times", INT, 1, count, REQUIRED, RANGE(1, GF_MAX_REPEATS), USUAL(1, 10), .help = "how many laps")),
         PLAIN),
    TYPE("RepeatForever", CONTAINER, forever, "plays an action without end", KEYS(ACTION), PLAIN),
    TYPE("Speed", CONTAINER, speed, "runs an action's clock faster or slower",
         KEYS(ACTION, KEY("speed", FLOAT, 1, speed, REQUIRED, USUAL(0.1, 4), .help = "1 is as it was")), PLAIN),
    TYPE("ReverseTime", CONTAINER, reverse_time, "plays an action backward", KEYS(ACTION), PLAIN),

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

    TYPE("DelayTime", PROPERTY, delay, "waits", KEYS(DURATION), PLAIN),
    TYPE("MoveTo", PROPERTY, move, "moves to a position", KEYS(DURATION, TO), GOAL),
    TYPE("MoveBy", PROPERTY, move, "moves by an offset", KEYS(DURATION, BY), PLAIN),
    TYPE("JumpTo", PROPERTY, jump, "hops to a position", KEYS(DURATION, TO, JUMPS), GOAL),
    TYPE("JumpBy", PROPERTY, jump, "hops by an offset", KEYS(DURATION, BY, JUMPS), PLAIN),
    TYPE("BezierTo", PROPERTY, bezier, "follows a curve to a position", KEYS(DURATION, CONTROLS, TO), GOAL),
    TYPE("BezierBy", PROPERTY, bezier, "follows a curve of offsets", KEYS(DURATION, CONTROLS, BY), PLAIN),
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
    TYPE("OrbitCamera", PROPERTY, orbit, "swings the node's camera about its anchor",
         KEYS(DURATION,
              ORBIT("radius", radius, 1, -2, 2, "of the orbit; only its sign shows"),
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
    TYPE("CallFunc", INSTANT, call, "notes a label in the trace; in code, calls a function",
         KEYS(KEY("label", TEXT, 1, label, DERIVED, .help = "what the trace's calls show; needed in a scene file")), PLAIN),

    TYPE("Animate3D", MODEL, clip, "plays a clip on a model",
         KEYS(KEY("clip", CLIP, 1, clip, RANGE(0, INT32_MAX), .help = "its name or its index"),
              KEY("from", FLOAT, 1, from, RANGE(0, FLT_MAX), USUAL(0, 10), .help = "where the slice starts, in seconds"),
              KEY("to", FLOAT, 1, to, DERIVED, RANGE(0, FLT_MAX), USUAL(0, 10),
                  .help = "where the slice ends; by default, where the clip does"),
              SECONDS(DERIVED, .help = "its length in seconds; by default, the slice's own"),
              KEY("file", PATH, 1, file, DERIVED, .help = "another model to take the clip from, matching bones by name"),
              KEY("quality", WORD, 1, quality, DERIVED, .words = qualities,
                  .help = "low takes the nearest key, and is the default for a bundle from 3.17")), PLAIN),
    {0},
};
/* clang-format on */
