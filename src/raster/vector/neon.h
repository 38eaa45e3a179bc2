/* Four lanes: a block is 4x1 pixels. */
#ifndef GF_RASTER_VECTOR_NEON_H
#define GF_RASTER_VECTOR_NEON_H

#define LANES 4

#include "raster/vector/lanes.h"

INLINE ints splat(int32_t value)
{
    return vdupq_n_s32(value);
}

INLINE floats fused(floats a, floats b, floats c)
{
    return vfmaq_f32(c, a, b);
}

/* vmaxnmq_f32 would let a signalling NaN through. */
INLINE floats within(floats value, floats low, floats high)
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

INLINE ints lesser(ints a, ints b)
{
    return vminq_s32(a, b);
}

INLINE ints greater(ints a, ints b)
{
    return vmaxq_s32(a, b);
}

INLINE unsigned negatives(ints value)
{
    return vaddvq_u32(vcltzq_s32(value) & (words){1, 2, 4, 8});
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

INLINE words repeat_quad(const void *from)
{
    return load(from);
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

INLINE shorts alphas(shorts wide)
{
    return (shorts)vqtbl1q_u8((uint8x16_t)wide, (uint8x16_t){6, 7, 6, 7, 6, 7, 6, 7, 14, 15, 14, 15, 14, 15, 14, 15});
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
