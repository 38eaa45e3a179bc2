/* PNG's Paeth predictor for sixteen bytes, in the compiler's portable vectors. */
#ifndef GF_FILE_CODEC_PNG_PAETH_H
#define GF_FILE_CODEC_PNG_PAETH_H

#include <stdint.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

typedef uint8_t gf_byte16 __attribute__((vector_size(16)));

/* a - b, or 0 where b is the larger. */
static inline gf_byte16 gf_byte16_excess(gf_byte16 a, gf_byte16 b)
{
#if defined(__SSE2__)
    return (gf_byte16)_mm_subs_epu8((__m128i)a, (__m128i)b);
#else
    return (a - b) & (gf_byte16)(a > b);
#endif
}

/* The neighbour nearest to left + up - corner. The corner wins only if the other two lie on opposite sides of it, and
 * the farther is less than twice as far from it as the nearer. */
static inline gf_byte16 gf_paeth(gf_byte16 left, gf_byte16 up, gf_byte16 corner)
{
    gf_byte16 left_over = gf_byte16_excess(left, corner), up_over = gf_byte16_excess(up, corner);
    gf_byte16 to_left = up_over | gf_byte16_excess(corner, up), to_up = left_over | gf_byte16_excess(corner, left);
    gf_byte16 left_lag = gf_byte16_excess(to_left, to_up), to_corner = left_lag | gf_byte16_excess(to_up, to_left);
    gf_byte16 on_one_side = (gf_byte16)((left_over == 0) == (up_over == 0)), left_wins = (gf_byte16)(left_lag == 0);
    gf_byte16 corner_loses = (gf_byte16)(gf_byte16_excess((to_left - left_lag) & ~on_one_side, to_corner) == 0);
    return (((left & left_wins) | (up & ~left_wins)) & corner_loses) | (corner & ~corner_loses);
}

#endif
