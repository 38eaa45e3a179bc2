/* Four lanes: a block is 4x1 pixels. */
#ifndef GF_RENDER_RASTER_VECTOR_NEON_H
#define GF_RENDER_RASTER_VECTOR_NEON_H

#include <stdint.h>

#define LANES 4
typedef uint8_t block_mask;

#include "render/raster/vector/lanes.h"

INLINE ints splat(int32_t value)
{
    return vdupq_n_s32(value);
}

INLINE floats fused(floats a, floats b, floats c)
{
    return vfmaq_f32(c, a, b);
}

/* vmaxnmq_f32 would let a signalling NaN through. */
INLINE floats clamp_lanes(floats value, floats low, floats high)
{
    return vminq_f32(vbslq_f32(vcgtq_f32(value, low), value, low), high);
}

INLINE floats round_down(floats value)
{
    return vrndmq_f32(value);
}

INLINE floats round_even(floats value)
{
    return vrndnq_f32(value);
}

INLINE ints nearest_int(floats value)
{
    return vcvtnq_s32_f32(value);
}

INLINE ints min_lanes(ints a, ints b)
{
    return vminq_s32(a, b);
}

INLINE ints max_lanes(ints a, ints b)
{
    return vmaxq_s32(a, b);
}

INLINE unsigned negatives(ints value)
{
    return vaddvq_u32(vcltzq_s32(value) & (words){1, 2, 4, 8});
}

INLINE words permute(words value, ints places)
{
    return (words)vqtbl1q_u8((uint8x16_t)value, (uint8x16_t)((words)places * 0x04040404 + 0x03020100));
}

INLINE words pick(unsigned mask, words set, words clear)
{
    return vbslq_u32(vtstq_u32(vdupq_n_u32(mask), (words){1, 2, 4, 8}), set, clear);
}

INLINE words zip_low(words a, words b)
{
    return vzip1q_u32(a, b);
}

INLINE words zip_high(words a, words b)
{
    return vzip2q_u32(a, b);
}

INLINE uint32_t full_blocks(const block_mask masks[TILE_BLOCKS])
{
    uint32_t full = 0;
    for (int i = 0; i < TILE_BLOCKS; i++)
        full |= (uint32_t)(masks[i] == ALL_LANES) << i;
    return full;
}

INLINE words load_masks(const block_mask masks[LANES])
{
    return (words){masks[0], masks[1], masks[2], masks[3]};
}

INLINE words load_quads(const void *const from[BLOCK_ROWS])
{
    return load(from[0]);
}

INLINE void store_quads(void *const to[BLOCK_ROWS], words value)
{
    store(to[0], value);
}

INLINE words load_some(const void *from, int count)
{
    words value = {0};
    memcpy(&value, from, (size_t)count * sizeof(uint32_t));
    return value;
}

INLINE void store_some(void *to, words value, int count)
{
    memcpy(to, &value, (size_t)count * sizeof(uint32_t));
}

INLINE void stream(void *to, words value)
{
    store(to, value);
}

INLINE void end_streaming(void)
{
}

INLINE colors widen(words pixels)
{
    return (colors){vmovl_u8(vget_low_u8((uint8x16_t)pixels)), vmovl_high_u8((uint8x16_t)pixels)};
}

INLINE words narrow(colors wide)
{
    return (words)vqmovn_high_u16(vqmovn_u16(wide.low), wide.high);
}

INLINE colors spread(ints values)
{
    words doubled = (words)vtrn1q_u16((shorts)values, (shorts)values);
    return (colors){(shorts)zip_low(doubled, doubled), (shorts)zip_high(doubled, doubled)};
}

INLINE words alphas(words pixels)
{
    return (words)vqtbl1q_u8((uint8x16_t)pixels, (uint8x16_t){3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15});
}

INLINE words weigh(words pixels, words factors)
{
    shorts low = vmull_u8(vget_low_u8((uint8x16_t)pixels), vget_low_u8((uint8x16_t)factors));
    shorts high = vmull_high_u8((uint8x16_t)pixels, (uint8x16_t)factors);
    return (words)vrshrn_high_n_u16(vrshrn_n_u16(vsraq_n_u16(low, low, 8), 8), vsraq_n_u16(high, high, 8), 8);
}

INLINE words weigh_by_transparency(words pixels, words over)
{
    return weigh(pixels, ~alphas(over));
}

INLINE words subtract_saturated(words a, words b)
{
    return (words)vqsubq_u8((uint8x16_t)a, (uint8x16_t)b);
}

INLINE words add_saturated(words a, words b)
{
    return (words)vqaddq_u8((uint8x16_t)a, (uint8x16_t)b);
}

INLINE words bits_from(ints first)
{
    return vshlq_u32(vdupq_n_u32(UINT32_MAX), first);
}

INLINE uint32_t split_tile(words rows, block_mask masks[TILE_BLOCKS])
{
    uint8x16_t even = (uint8x16_t)rows & 15, odd = (uint8x16_t)rows >> 4;
    store(masks, (words)vzip1q_u8(even, odd));
    store(masks + 16, (words)vzip2q_u8(even, odd));
    /* Each byte gets its two blocks' bits, at the place that they have among its row's eight. */
    words bits = ((words)vtstq_u8(even, even) & 0x40100401) | ((words)vtstq_u8(odd, odd) & 0x80200802);
    return vaddvq_u32((bits * 0x01010101) >> 24 << (words){0, 8, 16, 24});
}

INLINE shorts scale_rounded(shorts a, shorts b)
{
    return (shorts)vqrdmulhq_s16((int16x8_t)a, (int16x8_t)b);
}

INLINE texel_pair load_pairs(const gf_color *texels, const uint32_t offsets[LANES])
{
    words low = (words)(int64x2_t){pair_at(texels, offsets[0]), pair_at(texels, offsets[1])};
    words high = (words)(int64x2_t){pair_at(texels, offsets[2]), pair_at(texels, offsets[3])};
    return (texel_pair){widen(vuzp1q_u32(low, high)), widen(vuzp2q_u32(low, high))};
}

#endif
