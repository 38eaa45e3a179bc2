/* The 22 effects, each a function from (buffers, parameters, time) to buffers.
 *
 * The caller sees to it that the grid is of the effect's kind and has at least its columns and rows, that the float
 * mode is the exact one, and that Lens3D and ShatteredTiles3D run only once. Any value of t or of a key is safe. */
#ifndef GF_COCOS_GRID_EFFECTS_H
#define GF_COCOS_GRID_EFFECTS_H

#include <goldframe/grid.h>

#include "cocos/engine/random.h"

/* Each effect reads only what it needs. */
typedef struct gf_effect_params {
    int columns, rows; /* the effect's own: on a larger grid it writes the bottom left part. A flip ignores them */

    int waves, twirls, jumps;
    float amplitude;
    float amplitude_rate; /* 1, unless a wrapper sets it */
    bool horizontal, vertical;
    gf_vec2 position;
    float radius, lens_effect;
    int range; /* not negative */
    bool shake_z;

    gf_vec2 split_distance;      /* how far SplitRows (x) and SplitCols (y) have moved at t = 1 */
    gf_random *random;           /* for the shaky and shattered effects */
    const uint32_t *permutation; /* of columns * rows tiles, for ShuffleTiles and TurnOffTiles */
    gf_isa isa;                  /* one that this CPU has, or GF_ISA_BEST */

    bool page_swings;    /* PageTurn3D also swings the page about its left edge, as from Cocos2d-x 3 */
    bool last_row_fades; /* FadeOutDownTiles removes the bottom row too, as from Cocos2d-x 3 */
} gf_effect_params;

typedef void gf_effect(const gf_grid_view *view, const gf_effect_params *params, float t);

/* On a mesh. */
gf_effect gf_effect_waves3d, gf_effect_liquid, gf_effect_waves, gf_effect_ripple3d, gf_effect_lens3d, gf_effect_twirl,
    gf_effect_shaky3d, gf_effect_flip_x3d, gf_effect_flip_y3d, gf_effect_page_turn3d;

/* On tiles. */
gf_effect gf_effect_shaky_tiles3d, gf_effect_shattered_tiles3d, gf_effect_shuffle_tiles, gf_effect_turn_off_tiles,
    gf_effect_fade_out_tr_tiles, gf_effect_fade_out_bl_tiles, gf_effect_fade_out_up_tiles,
    gf_effect_fade_out_down_tiles, gf_effect_waves_tiles3d, gf_effect_jump_tiles3d, gf_effect_split_rows,
    gf_effect_split_cols;

/* Fills `permutation` with 0..count-1 in the engine's shuffled order, by `count` draws. Reseeding is the caller's. */
void gf_effect_permute(uint32_t *permutation, size_t count, gf_random *random);

#endif
