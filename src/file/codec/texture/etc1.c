/* ETC1, by OES_compressed_ETC1_RGB8_texture. */
#include "base/endian.h"
#include "base/minmax.h"
#include "file/codec/texture/blocks.h"

/* One channel of the base colour of a half of the block. */
static int base_of(uint32_t byte, bool is_differential, int half)
{
    if (!is_differential)
        return gf_replicate(half ? byte : byte >> 4, 4);
    uint32_t difference = (byte & 3) - (byte & 4);
    return gf_replicate((byte >> 3) + (half ? difference : 0), 5);
}

static uint8_t saturated(int level)
{
    return (uint8_t)gf_clamp_int(level, 0, 255);
}

void gf_etc1_block(const uint8_t *block, gf_color out[16])
{
    static const int modifiers[8][2] = {{2, 8}, {5, 17}, {9, 29}, {13, 42}, {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    bool is_differential = block[3] & 2, is_flipped = block[3] & 1;
    gf_color palettes[2][4];
    for (int half = 0; half < 2; half++) {
        const int *sizes = modifiers[block[3] >> (half ? 2 : 5) & 7];
        int r = base_of(block[0], is_differential, half), g = base_of(block[1], is_differential, half),
            b = base_of(block[2], is_differential, half);
        for (int code = 0; code < 4; code++) {
            int step = code & 2 ? -sizes[code & 1] : sizes[code & 1];
            palettes[half][code] = (gf_color){saturated(r + step), saturated(g + step), saturated(b + step), 255};
        }
    }
    /* The codes run down the columns. */
    uint32_t codes = gf_big_endian(block + 4, 4);
    for (int x = 0; x < 4; x++)
        for (int y = 0; y < 4; y++, codes >>= 1)
            out[y * 4 + x] = palettes[(is_flipped ? y : x) / 2][(codes >> 15 & 2) | (codes & 1)];
}
