/* Sixteen lanes: a block is 4x4 pixels. */
#ifndef GF_RENDER_RASTER_VECTOR_AVX512_H
#define GF_RENDER_RASTER_VECTOR_AVX512_H

#include <stdint.h>

#define LANES 16
#define X86(name) _mm512_##name
typedef __m512i native;
typedef uint16_t block_mask;

#include "render/raster/vector/lanes.h"
#include "render/raster/vector/x86.h"

INLINE native join(__m256i low, __m256i high)
{
    return _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

INLINE floats round_down(floats value)
{
    return _mm512_floor_ps(value);
}

/* At -O0 this is a macro, in which gcc 12 warns of its own mask. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"
INLINE floats round_even(floats value)
{
    return _mm512_mask_roundscale_ps(value, ALL_LANES, value, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}
#pragma GCC diagnostic pop

INLINE unsigned negatives(ints value)
{
    return _mm512_movepi32_mask((native)value);
}

INLINE words permute(words value, ints places)
{
    return (words)_mm512_permutexvar_epi32((native)places, (native)value);
}

INLINE words pick(unsigned mask, words set, words clear)
{
    return (words)_mm512_mask_mov_epi32((native)clear, (__mmask16)mask, (native)set);
}

INLINE uint32_t split_tile(words rows, block_mask masks[TILE_BLOCKS])
{
    shorts halves =
        swap_middle_nibbles(shuffle((native)rows, _mm_setr_epi8(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15)));
    native blocks =
        (native)shuffle((native)halves, _mm_setr_epi8(0, 2, 1, 3, 4, 6, 5, 7, 8, 10, 9, 11, 12, 14, 13, 15));
    store(masks, (words)blocks);
    return _mm512_test_epi16_mask(blocks, blocks);
}

INLINE uint32_t full_blocks(const block_mask masks[TILE_BLOCKS])
{
    native missing = (native)~load(masks);
    return ~(uint32_t)_mm512_test_epi16_mask(missing, missing);
}

INLINE words load_masks(const block_mask masks[LANES])
{
    return (words)_mm512_cvtepu16_epi32(_mm256_loadu_si256((const void *)masks));
}

INLINE words load_quads(const void *const from[BLOCK_ROWS])
{
    native value = _mm512_castsi128_si512(_mm_loadu_si128(from[0]));
    value = _mm512_inserti32x4(value, _mm_loadu_si128(from[1]), 1);
    value = _mm512_inserti32x4(value, _mm_loadu_si128(from[2]), 2);
    return (words)_mm512_inserti32x4(value, _mm_loadu_si128(from[3]), 3);
}

INLINE void store_quads(void *const to[BLOCK_ROWS], words value)
{
    _mm_storeu_si128(to[0], _mm512_castsi512_si128((native)value));
    _mm_storeu_si128(to[1], _mm512_extracti32x4_epi32((native)value, 1));
    _mm_storeu_si128(to[2], _mm512_extracti32x4_epi32((native)value, 2));
    _mm_storeu_si128(to[3], _mm512_extracti32x4_epi32((native)value, 3));
}

INLINE words load_some(const void *from, int count)
{
    return (words)_mm512_maskz_loadu_epi32((__mmask16)((1 << count) - 1), from);
}

INLINE void store_some(void *to, words value, int count)
{
    _mm512_mask_storeu_epi32(to, (__mmask16)((1 << count) - 1), (native)value);
}

INLINE void stream(void *to, words value)
{
    _mm512_stream_si512(to, (native)value);
}

INLINE native load_two_pairs_a_quad(const gf_color *texels, const uint32_t *first)
{
    return join(load_four_pairs(texels, first), load_four_pairs(texels, first + 8));
}

#include "render/raster/vector/window.h"

#endif
