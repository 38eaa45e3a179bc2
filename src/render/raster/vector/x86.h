/* The operations that AVX2 and AVX-512 spell alike, but for X86(name) and the type `native`. */
#ifndef GF_RENDER_RASTER_VECTOR_X86_H
#define GF_RENDER_RASTER_VECTOR_X86_H

/* The texel pairs of lanes `first` and `first` + 1, and of the same two lanes in every later quad. */
INLINE native load_two_pairs_a_quad(const gf_color *texels, const uint32_t *first);

INLINE ints splat(int32_t value)
{
    return (ints)X86(set1_epi32)(value);
}

INLINE floats fused(floats a, floats b, floats c)
{
    return X86(fmadd_ps)(a, b, c);
}

/* Where either is NaN, these instructions give their second operand. */
INLINE floats clamp_lanes(floats value, floats low, floats high)
{
    return X86(min_ps)(X86(max_ps)(value, low), high);
}

INLINE ints nearest_int(floats value)
{
    return (ints)X86(cvtps_epi32)(value);
}

INLINE ints min_lanes(ints a, ints b)
{
    return (ints)X86(min_epi32)((native)a, (native)b);
}

INLINE ints max_lanes(ints a, ints b)
{
    return (ints)X86(max_epi32)((native)a, (native)b);
}

INLINE words zip_low(words a, words b)
{
    return (words)X86(unpacklo_epi32)((native)a, (native)b);
}

INLINE words zip_high(words a, words b)
{
    return (words)X86(unpackhi_epi32)((native)a, (native)b);
}

/* Rearranges the bytes of each quad; a negative place gives zero. */
INLINE shorts shuffle(native value, __m128i places)
{
    /* Built word by word, since the compiler does not fold a broadcast into a constant. */
    typedef uint32_t quad __attribute__((vector_size(16)));
    words in_every_quad = {0};
    UNROLLED
    for (int lane = 0; lane < LANES; lane++)
        in_every_quad[lane] = ((quad)places)[lane % 4];
    return (shorts)X86(shuffle_epi8)(value, (native)in_every_quad);
}

INLINE void end_streaming(void)
{
    _mm_sfence();
}

INLINE colors widen(words pixels)
{
    native zero = (native)splat(0);
    return (colors){(shorts)X86(unpacklo_epi8)((native)pixels, zero), (shorts)X86(unpackhi_epi8)((native)pixels, zero)};
}

INLINE words narrow(colors wide)
{
    return (words)X86(packus_epi16)((native)wide.low, (native)wide.high);
}

INLINE colors spread(ints values)
{
    return (colors){shuffle((native)values, _mm_setr_epi8(0, 1, 0, 1, 0, 1, 0, 1, 4, 5, 4, 5, 4, 5, 4, 5)),
                    shuffle((native)values, _mm_setr_epi8(8, 9, 8, 9, 8, 9, 8, 9, 12, 13, 12, 13, 12, 13, 12, 13))};
}

INLINE words alphas(words pixels)
{
    return (words)shuffle((native)pixels, _mm_setr_epi8(3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15));
}

/* The high half of 257 * pixel times 256 * factor is p + (p >> 8). */
INLINE words weigh(words pixels, words factors)
{
    native zero = (native)splat(0), p = (native)pixels, f = (native)factors;
    shorts low = (shorts)X86(mulhi_epu16)(X86(unpacklo_epi8)(p, p), X86(unpacklo_epi8)(zero, f));
    shorts high = (shorts)X86(mulhi_epu16)(X86(unpackhi_epi8)(p, p), X86(unpackhi_epi8)(zero, f));
    return narrow((colors){(low + 128) >> 8, (high + 128) >> 8});
}

/* With the even and the odd bytes apart, one vector of factors serves both. */
INLINE words weigh_by_transparency(words pixels, words over)
{
    shorts factors = shuffle((native)~over, _mm_setr_epi8(-1, 3, -1, 3, -1, 7, -1, 7, -1, 11, -1, 11, -1, 15, -1, 15));
    shorts even = shuffle((native)pixels, _mm_setr_epi8(0, 0, 2, 2, 4, 4, 6, 6, 8, 8, 10, 10, 12, 12, 14, 14));
    shorts odd = shuffle((native)pixels, _mm_setr_epi8(1, 1, 3, 3, 5, 5, 7, 7, 9, 9, 11, 11, 13, 13, 15, 15));
    even = (shorts)X86(mulhi_epu16)((native)even, (native)factors) + 128;
    odd = (shorts)X86(mulhi_epu16)((native)odd, (native)factors) + 128;
    return (words)(even >> 8 | (odd & 0xff00));
}

INLINE words add_saturated(words a, words b)
{
    return (words)X86(adds_epu8)((native)a, (native)b);
}

INLINE words subtract_saturated(words a, words b)
{
    return (words)X86(subs_epu8)((native)a, (native)b);
}

INLINE words bits_from(ints first)
{
    return (words)X86(sllv_epi32)((native)splat(-1), (native)first);
}

/* From the bytes of two rows, each of which spans two blocks, to a byte for each block. */
INLINE shorts swap_middle_nibbles(shorts value)
{
    shorts change = (value ^ value >> 4) & 0x00f0;
    return value ^ change ^ change << 4;
}

INLINE shorts scale_rounded(shorts a, shorts b)
{
    return (shorts)X86(mulhrs_epi16)((native)a, (native)b);
}

/* No gathers: they are slower than plain loads on AMD's processors, and on Intel's once patched for Downfall. */
INLINE texel_pair load_pairs(const gf_color *texels, const uint32_t offsets[LANES])
{
    __m128i lefts = _mm_setr_epi8(0, -1, 1, -1, 2, -1, 3, -1, 8, -1, 9, -1, 10, -1, 11, -1);
    __m128i rights = _mm_setr_epi8(4, -1, 5, -1, 6, -1, 7, -1, 12, -1, 13, -1, 14, -1, 15, -1);
    native low = load_two_pairs_a_quad(texels, offsets), high = load_two_pairs_a_quad(texels, offsets + 2);
    return (texel_pair){{shuffle(low, lefts), shuffle(high, lefts)}, {shuffle(low, rights), shuffle(high, rights)}};
}

INLINE __m128i load_two_pairs(const gf_color *texels, const uint32_t *first)
{
    __m128 low = _mm_castsi128_ps(_mm_cvtsi64_si128(pair_at(texels, first[0])));
    return _mm_castps_si128(_mm_loadh_pi(low, (const void *)(texels + first[1])));
}

/* load_two_pairs_a_quad, for two quads. */
INLINE __m256i load_four_pairs(const gf_color *texels, const uint32_t *first)
{
    return _mm256_set_m128i(load_two_pairs(texels, first + 4), load_two_pairs(texels, first));
}

#endif
