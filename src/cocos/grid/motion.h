/* The terms that mesh and tiled effects share. The order of every operation is the engine's: it shows in pixels. */
#ifndef GF_COCOS_GRID_MOTION_H
#define GF_COCOS_GRID_MOTION_H

#include "base/trig.h"
#include "cocos/grid/effects.h"

#include <math.h>

/* How far a wave's angle advances for each point of distance. */
#define GF_WAVE_PER_POINT 0.01f
#define GF_RIPPLE_PER_POINT 0.1f

static inline float gf_length(float x, float y)
{
    return sqrtf(x * x + y * y);
}

/* The angle at time t of something that goes round `turns` times in all. */
static inline float gf_phase(float t, int turns)
{
    return GF_PI * t * (float)turns * 2;
}

static inline float gf_wave(const gf_effect_params *params, float angle)
{
    return gf_sin(angle) * params->amplitude * params->amplitude_rate;
}

static inline float gf_twirl_strength(const gf_effect_params *params)
{
    return 0.1f * params->amplitude * params->amplitude_rate;
}

/* A whole number from -range to range - 1. It takes one draw even if the range is 0. */
static inline float gf_jitter(const gf_effect_params *params)
{
    uint32_t draw = gf_random_next(params->random);
    return params->range > 0 ? (float)((int64_t)(draw % (2 * (uint32_t)params->range)) - params->range) : 0;
}

#endif
