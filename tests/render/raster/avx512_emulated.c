/* SIMDe stands in for the instructions. What its version 0.7 lacks, or does not round as they do, is written here. */
#include "avx512_emulated.h"

#define SIMDE_ENABLE_NATIVE_ALIASES
#define SIMDE_NO_NATIVE
#include <simde/x86/avx512.h>

typedef uint32_t emulated_words __attribute__((vector_size(64)));
typedef float emulated_floats __attribute__((vector_size(64)));

#define EACH_LANE(type, expression)                                                                                    \
    type result;                                                                                                       \
    for (int i = 0; i < 16; i++)                                                                                       \
        result[i] = (expression);                                                                                      \
    return result

static emulated_floats emulated_fmadd(emulated_floats a, emulated_floats b, emulated_floats c)
{
    EACH_LANE(emulated_floats, fmaf(a[i], b[i], c[i]));
}

static emulated_floats emulated_floor(emulated_floats a)
{
    EACH_LANE(emulated_floats, floorf(a[i]));
}

static emulated_floats emulated_round(emulated_floats a)
{
    EACH_LANE(emulated_floats, rintf(a[i]));
}

static emulated_words emulated_convert(emulated_floats a)
{
    EACH_LANE(emulated_words, fabsf(a[i]) < 0x1p31f ? (uint32_t)lrintf(a[i]) : 0x80000000);
}

static emulated_words emulated_high_products(emulated_words a, emulated_words b)
{
    EACH_LANE(emulated_words, ((a[i] >> 16) * (b[i] >> 16) & 0xffff0000) | (a[i] & 0xffff) * (b[i] & 0xffff) >> 16);
}

static emulated_words emulated_widen(__m256i a)
{
    uint16_t shorts[16];
    memcpy(shorts, &a, sizeof shorts);
    EACH_LANE(emulated_words, shorts[i]);
}

static emulated_words emulated_masked_load(unsigned mask, const void *from)
{
    emulated_words result = {0};
    for (size_t i = 0; i < 16; i++)
        if (mask >> i & 1)
            memcpy((char *)&result + 4 * i, (const char *)from + 4 * i, 4);
    return result;
}

static void emulated_masked_store(void *to, unsigned mask, emulated_words value)
{
    for (size_t i = 0; i < 16; i++)
        if (mask >> i & 1)
            memcpy((char *)to + 4 * i, (const char *)&value + 4 * i, 4);
}

/* SIMDe's own wants an alignment that the instruction does not. */
static __m128 emulated_load_high(__m128 low, const void *from)
{
    memcpy((char *)&low + 8, from, 8);
    return low;
}

/* SIMDe's own shifts into the sign of an int. */
static uint32_t emulated_test_shorts(emulated_words a, emulated_words b)
{
    uint32_t mask = 0;
    for (int i = 0; i < 32; i++)
        mask |= (uint32_t)(((a[i / 2] & b[i / 2]) >> i % 2 * 16 & 0xffff) != 0) << i;
    return mask;
}

/* NOLINTBEGIN(bugprone-reserved-identifier): these are the instructions' own names. */
#undef _mm512_fmadd_ps
#undef _mm512_floor_ps
#undef _mm512_mask_roundscale_ps
#undef _mm512_cvtps_epi32
#undef _mm512_cvtepu16_epi32
#undef _mm512_maskz_loadu_epi32
#undef _mm512_mask_storeu_epi32
#undef _mm_loadh_pi
#undef _mm512_mulhi_epu16
#undef _mm512_madd_epi16
#undef _mm512_test_epi16_mask
#define _mm512_fmadd_ps emulated_fmadd
#define _mm512_floor_ps emulated_floor
#define _mm512_mask_roundscale_ps(kept, mask, a, mode) emulated_round(a)
#define _mm512_cvtps_epi32 emulated_convert
#define _mm512_cvtepu16_epi32 emulated_widen
#define _mm512_maskz_loadu_epi32 emulated_masked_load
#define _mm512_mask_storeu_epi32(to, mask, a) emulated_masked_store(to, mask, (emulated_words)(a))
#define _mm512_madd_epi16 simde_mm512_madd_epi16
#define _mm512_mulhi_epu16(a, b) (__m512i) emulated_high_products((emulated_words)(a), (emulated_words)(b))
#define _mm512_test_epi16_mask(a, b) emulated_test_shorts((emulated_words)(a), (emulated_words)(b))
#define _mm512_stream_si512 _mm512_store_si512
#define _mm_loadh_pi emulated_load_high
#define __mmask16 simde__mmask16
#define __mmask32 simde__mmask32
/* NOLINTEND(bugprone-reserved-identifier) */

/* Left to itself the compiler inlines less, and is done much sooner. */
#define INLINE static inline
#define APART static
#define UNROLLED
#define PAIRED
#include "render/raster/vector/avx512.h"

#include "render/raster/vector/table.h"

const gf_kernels test_kernels_avx512_emulated = VECTOR_KERNELS;
