/* Eight lanes: a block is 4x2 pixels. */
#ifndef GF_RENDER_RASTER_VECTOR_AVX2_H
#define GF_RENDER_RASTER_VECTOR_AVX2_H

#include <stdint.h>

#define LANES 8
#define X86(name) _mm256_##name
typedef __m256i native;
typedef uint8_t block_mask;

#include "render/raster/vector/lanes.h"
#include "render/raster/vector/x86.h"

INLINE floats round_down(floats value)
{
    return _mm256_floor_ps(value);
}

INLINE floats round_even(floats value)
{
    return _mm256_round_ps(value, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}

INLINE unsigned negatives(ints value)
{
    return (unsigned)_mm256_movemask_ps((floats)value);
}

INLINE words permute(words value, ints places)
{
    return (words)_mm256_permutevar8x32_epi32((native)value, (native)places);
}

INLINE words pick(unsigned mask, words set, words clear)
{
    words in_signs = (words)splat((int32_t)mask) << (words)(31 - lane_numbers());
    return (words)_mm256_blendv_ps((floats)clear, (floats)set, (floats)in_signs);
}

INLINE uint32_t split_tile(words rows, block_mask masks[TILE_BLOCKS])
{
    shorts blocks =
        swap_middle_nibbles(shuffle((native)rows, _mm_setr_epi8(0, 4, 1, 5, 2, 6, 3, 7, 8, 12, 9, 13, 10, 14, 11, 15)));
    store(masks, (words)blocks);
    return ~(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8((native)blocks, (native)splat(0)));
}

INLINE uint32_t full_blocks(const block_mask masks[TILE_BLOCKS])
{
    return (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8((native)load(masks), (native)splat(-1)));
}

INLINE words load_masks(const block_mask masks[LANES])
{
    return (words)_mm256_cvtepu8_epi32(_mm_loadl_epi64((const void *)masks));
}

INLINE words load_quads(const void *const from[BLOCK_ROWS])
{
    return (words)_mm256_loadu2_m128i(from[1], from[0]);
}

INLINE void store_quads(void *const to[BLOCK_ROWS], words value)
{
    _mm256_storeu2_m128i(to[1], to[0], (native)value);
}

INLINE words load_some(const void *from, int count)
{
    return (words)_mm256_maskload_epi32(from, (native)(lane_numbers() - count));
}

INLINE void store_some(void *to, words value, int count)
{
    _mm256_maskstore_epi32(to, (native)(lane_numbers() - count), (native)value);
}

INLINE void stream(void *to, words value)
{
    _mm256_stream_si256(to, (native)value);
}

INLINE native load_two_pairs_a_quad(const gf_color *texels, const uint32_t *first)
{
    return load_four_pairs(texels, first);
}

#endif
