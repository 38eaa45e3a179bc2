#include "render/pipeline/srgb.h"

#include "base/trig.h"
#include "render/pipeline/stages.h"

static float light_of(float level)
{
    float value = level / 255;
    return value <= 0.04045f ? value / 12.92f : gf_pow((value + 0.055f) / 1.055f, 2.4f);
}

void gf_srgb_init(gf_srgb *srgb)
{
    for (int level = 0; level < 256; level++) {
        srgb->linear[level] = light_of((float)level);
        srgb->ends[level] = light_of((float)level + 0.5f);
    }
    uint8_t level = 0;
    for (int step = 0; step <= GF_SRGB_STEPS; step++) {
        while ((float)step / GF_SRGB_STEPS >= srgb->ends[level])
            level++;
        srgb->levels[step] = level;
    }
}

gf_color gf_srgb_encode(const gf_srgb *srgb, const float color[4])
{
    return (gf_color){gf_srgb_level(srgb, color[0]), gf_srgb_level(srgb, color[1]), gf_srgb_level(srgb, color[2]),
                      gf_byte_of(color[3])};
}
