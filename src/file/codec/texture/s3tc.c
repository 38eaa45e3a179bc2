/* DXT1, DXT3 and DXT5, by EXT_texture_compression_s3tc. */
#include "base/endian.h"
#include "file/codec/texture/blocks.h"

static gf_color end_color(uint32_t bits)
{
    return (gf_color){gf_replicate(bits >> 11, 5), gf_replicate(bits >> 5, 6), gf_replicate(bits, 5), 255};
}

/* `parts` of a, and one of b. */
static inline gf_color mixed(gf_color a, gf_color b, int parts)
{
    return (gf_color){(uint8_t)((parts * a.r + b.r) / (parts + 1)), (uint8_t)((parts * a.g + b.g) / (parts + 1)),
                      (uint8_t)((parts * a.b + b.b) / (parts + 1)), 255};
}

static void decode_colors(gf_texel_format format, const uint8_t *block, gf_color out[16])
{
    uint32_t first = gf_little_endian(block, 2), second = gf_little_endian(block + 2, 2);
    gf_color palette[4] = {end_color(first), end_color(second)};
    if (first > second || format >= GF_TEXELS_DXT3) {
        palette[2] = mixed(palette[0], palette[1], 2);
        palette[3] = mixed(palette[1], palette[0], 2);
    } else {
        palette[2] = mixed(palette[0], palette[1], 1);
        palette[3].a = format == GF_TEXELS_DXT1_RGB ? 255 : 0;
    }
    uint32_t codes = gf_little_endian(block + 4, 4);
    for (int i = 0; i < 16; i++, codes >>= 2)
        out[i] = palette[codes & 3];
}

static void decode_alpha_ramp(const uint8_t *block, gf_color out[16])
{
    uint8_t ramp[8] = {block[0], block[1], 0, 0, 0, 0, 0, 255};
    if (block[0] > block[1])
        for (int i = 1; i < 7; i++)
            ramp[i + 1] = (uint8_t)(((7 - i) * block[0] + i * block[1]) / 7);
    else
        for (int i = 1; i < 5; i++)
            ramp[i + 1] = (uint8_t)(((5 - i) * block[0] + i * block[1]) / 5);
    uint64_t codes = gf_little_endian(block + 2, 2) | (uint64_t)gf_little_endian(block + 4, 4) << 16;
    for (int i = 0; i < 16; i++, codes >>= 3)
        out[i].a = ramp[codes & 7];
}

void gf_s3tc_block(gf_texel_format format, const uint8_t *block, gf_color out[16])
{
    decode_colors(format, format >= GF_TEXELS_DXT3 ? block + 8 : block, out);
    if (format == GF_TEXELS_DXT5)
        decode_alpha_ramp(block, out);
    for (int i = 0; format == GF_TEXELS_DXT3 && i < 16; i++)
        out[i].a = gf_replicate((uint32_t)block[i / 2] >> (i % 2 * 4), 4);
}
