/* The rows of the grid actions. The defaults are the parameters of the engine's own effects test. */
#include "cocos/action/behaviours.h"
#include "cocos/action/key_rows.h"

#include <float.h>

_Static_assert(offsetof(gf_effect_params, rows) == offsetof(gf_effect_params, columns) + sizeof(int),
               "\"grid\" writes the two as a pair");

/* clang-format off */
#define COUNT(name, field, value, text) KEY(name, INT, 1, effect.field, .fallback = {value}, USUAL(0, 20), .help = (text))
#define WAVES(value) COUNT("waves", waves, value, "how many waves pass during the action")
#define AMPLITUDE(value, high, text) \
    KEY("amplitude", FLOAT, 1, effect.amplitude, .fallback = {value}, USUAL(0, high), .help = (text))
#define HEIGHT(value) AMPLITUDE(value, 200, "how far it rises and sinks, in points")
#define SWAY(value) AMPLITUDE(value, 100, "how far it sways, in points")
#define CENTRE KEY("position", FLOAT, 2, effect.position, .when_absent = GF_DEFAULT_CENTRE, .help = "its centre, in points")
#define RADIUS KEY("radius", FLOAT, 1, effect.radius, .fallback = {240}, USUAL(0, 600), .help = "its reach, in points")
#define SHAKE \
    KEY("range", INT, 1, effect.range, .fallback = {5}, RANGE(0, 1000000000), USUAL(0, 40), \
        .help = "the most that a corner is moved, in points"), \
    KEY("shake_z", BOOL, 1, effect.shake_z, .help = "move corners in z too")
#define SEED KEY("seed", SEED, 1, seed, .fallback = {25}, RANGE(INT32_MIN, UINT32_MAX), USUAL(-1, 100), \
                 .help = "reseeds the scene's generator at each start; -1 does not")
#define STRIPS(name, field) \
    KEY(name, INT, 1, effect.field, .fallback = {9}, RANGE(1, GF_MAX_GRID_CELLS), USUAL(1, 40), .help = "how many strips")

#define EFFECT(type, function, kind, flags, text, ...) \
    {type, GF_FAMILY_EFFECT, text, KEYS(__VA_ARGS__), &gf_effect_behaviour, \
     .effect = gf_effect_##function, .grid_kind = GF_GRID_##kind, .traits = (flags)}

#define WRAPPER(type, function, text) \
    {type, GF_FAMILY_WRAPPER, text, \
     KEYS(DURATION, ACTION, KEY("rate", FLOAT, 1, shape, .fallback = {1}, RANGE(0, FLT_MAX), USUAL(0.1, 5), \
                                .help = "the power that the ramp is raised to")), \
     &gf_wrapper_behaviour, .curve = (function)}

const gf_action_type gf_effect_types[] = {
    EFFECT("Shaky3D", shaky3d, MESH, GF_TRAIT_SHAKES, "shakes the vertices at random",
           EFFECT_DURATION, GRID(15, 10), SHAKE),
    EFFECT("Waves3D", waves3d, MESH, 0, "rolls diagonal waves through z",
           EFFECT_DURATION, GRID(15, 10), WAVES(5), HEIGHT(40)),
    EFFECT("FlipX3D", flip_x3d, MESH, 0, "turns the picture over, left to right", EFFECT_DURATION),
    EFFECT("FlipY3D", flip_y3d, MESH, 0, "turns the picture over, bottom to top", EFFECT_DURATION),
    EFFECT("Lens3D", lens3d, MESH, GF_TRAIT_ONCE, "raises a still dome",
           EFFECT_DURATION, GRID(15, 10), CENTRE, RADIUS,
           KEY("lens_effect", FLOAT, 1, effect.lens_effect, .fallback = {0.7}, USUAL(0, 2), .help = "its strength")),
    EFFECT("Ripple3D", ripple3d, MESH, 0, "sends rings out from a point",
           EFFECT_DURATION, GRID(32, 24), CENTRE, RADIUS, WAVES(4), HEIGHT(160)),
    EFFECT("Liquid", liquid, MESH, 0, "sways the inside, and holds the border",
           EFFECT_DURATION, GRID(16, 12), WAVES(4), SWAY(20)),
    EFFECT("Waves", waves, MESH, 0, "sways the whole picture",
           EFFECT_DURATION, GRID(16, 12), WAVES(4), SWAY(20),
           KEY("horizontal", BOOL, 1, effect.horizontal, .fallback = {1}, .help = "waves that run along x, and move y"),
           KEY("vertical", BOOL, 1, effect.vertical, .fallback = {1}, .help = "waves that run along y, and move x")),
    EFFECT("Twirl", twirl, MESH, 0, "winds the picture round a point, and back",
           EFFECT_DURATION, GRID(12, 8), CENTRE, COUNT("twirls", twirls, 1, "how many times it winds one way and then the other"),
           AMPLITUDE(2.5, 10, "how far it turns, in tenths of a radian for each cell from the middle")),
    EFFECT("PageTurn3D", page_turn3d, MESH, GF_TRAIT_TURNS_PAGE, "curls the picture away like a page",
           EFFECT_DURATION, GRID(15, 10)),

    EFFECT("ShakyTiles3D", shaky_tiles3d, TILED, GF_TRAIT_SHAKES, "shakes each tile's corners at random",
           EFFECT_DURATION, GRID(16, 12), SHAKE),
    EFFECT("ShatteredTiles3D", shattered_tiles3d, TILED, GF_TRAIT_SHAKES | GF_TRAIT_ONCE, "shakes the tiles once",
           EFFECT_DURATION, GRID(16, 12), SHAKE),
    EFFECT("ShuffleTiles", shuffle_tiles, TILED, GF_TRAIT_SHUFFLES, "slides each tile to another's place",
           EFFECT_DURATION, GRID(16, 12), SEED),
    EFFECT("FadeOutTRTiles", fade_out_tr_tiles, TILED, 0, "shrinks the tiles away, toward the top right",
           EFFECT_DURATION, GRID(16, 12)),
    EFFECT("FadeOutBLTiles", fade_out_bl_tiles, TILED, 0, "shrinks the tiles away, toward the bottom left",
           EFFECT_DURATION, GRID(16, 12)),
    EFFECT("FadeOutUpTiles", fade_out_up_tiles, TILED, 0, "shrinks the rows away, upward",
           EFFECT_DURATION, GRID(16, 12)),
    EFFECT("FadeOutDownTiles", fade_out_down_tiles, TILED, 0, "shrinks the rows away, downward",
           EFFECT_DURATION, GRID(16, 12)),
    EFFECT("TurnOffTiles", turn_off_tiles, TILED, GF_TRAIT_SHUFFLES, "turns the tiles off in random order",
           EFFECT_DURATION, GRID(48, 32), SEED),
    EFFECT("WavesTiles3D", waves_tiles3d, TILED, 0, "lifts whole tiles on diagonal waves",
           EFFECT_DURATION, GRID(15, 10), WAVES(4), HEIGHT(120)),
    EFFECT("JumpTiles3D", jump_tiles3d, TILED, 0, "lifts and sinks the tiles as a chequerboard",
           EFFECT_DURATION, GRID(15, 10), COUNT("jumps", jumps, 2, "how many jumps during the action"), HEIGHT(30)),
    EFFECT("SplitRows", split_rows, TILED, 0, "slides rows out to the left and the right",
           EFFECT_DURATION, STRIPS("rows", rows)),
    EFFECT("SplitCols", split_cols, TILED, 0, "slides columns out downward and upward",
           EFFECT_DURATION, STRIPS("cols", columns)),

    {"StopGrid", GF_FAMILY_GRID_CONTROL, "stops drawing the node through its grid", NO_KEYS,
     .behaviour = &gf_stop_grid_behaviour},
    {"ReuseGrid", GF_FAMILY_GRID_CONTROL, "makes later effects start from the grid's present shape",
     KEYS(KEY("times", INT, 1, count, .fallback = {1}, USUAL(0, 5), .help = "how many effects")),
     .behaviour = &gf_reuse_grid_behaviour},

    WRAPPER("AccelAmplitude", gf_amplitude_rising, "raises an effect's amplitude from nothing"),
    WRAPPER("DeccelAmplitude", gf_amplitude_falling, "lowers an effect's amplitude to nothing"),
    WRAPPER("AccelDeccelAmplitude", gf_amplitude_rising_and_falling, "raises an effect's amplitude, and lowers it"),
    {0},
};
/* clang-format on */
