/* Between sRGB's levels and linear light, by tables. */
#ifndef GF_RENDER_PIPELINE_SRGB_H
#define GF_RENDER_PIPELINE_SRGB_H

#include "render/shader/shader.h"

#include <goldframe/image.h>

/* So many that no two levels begin within one. */
enum { GF_SRGB_STEPS = 4096 };

typedef struct gf_srgb {
    float linear[256];
    float ends[256];                   /* the light at which the next level is the nearer */
    uint8_t levels[GF_SRGB_STEPS + 1]; /* at the start of each step of light */
} gf_srgb;

/* Call it in the exact float mode. */
void gf_srgb_init(gf_srgb *srgb);

/* The nearest level. NaN gives 0. */
static inline uint8_t gf_srgb_level(const gf_srgb *srgb, float light)
{
    light = light > 0 ? light < 1 ? light : 1 : 0;
    uint8_t level = srgb->levels[(int)(light * GF_SRGB_STEPS)];
    return (uint8_t)(level + (light >= srgb->ends[level]));
}

/* Alpha is never converted. */
gf_color gf_srgb_encode(const gf_srgb *srgb, const float color[4]);

static inline void gf_srgb_decode(const gf_srgb *srgb, const uint8_t bytes[4], float out[4])
{
    out[0] = srgb->linear[bytes[0]];
    out[1] = srgb->linear[bytes[1]];
    out[2] = srgb->linear[bytes[2]];
    out[3] = (float)bytes[3] * GF_BYTE_TO_FLOAT;
}

#endif
