/* AVX-512's way to a block's texels. Unless a texture is much shrunk, the 64 taps lie in one window of 8x8 texels.
 * Each pixel has two taps in an even row of it and two in an odd row, so with two registers for each kind of row,
 * one permute picks each tap. Mixing a to b by w gives the very bytes of mixing b to a by 256 - w. */
#ifndef GF_RENDER_RASTER_VECTOR_WINDOW_H
#define GF_RENDER_RASTER_VECTOR_WINDOW_H

#define WINDOW_SIDE 8

typedef struct texel_window {
    ints even_places, odd_places; /* of the left taps */
    words weights;                /* times -128: of the odd row in the low half, and of the right tap in the high */
    uint32_t corner;              /* column << 16 | row */
} texel_window;

/* Bytes `first` and `first` + 1 of each lane: t's in the low half, and s's in the high. */
INLINE native pack_halves(ints s, ints t, int first)
{
    words order = (words)(lane_numbers() & 3) * 0x04040404 + (uint32_t)(0x01000100 + first * 0x01010101);
    return _mm512_mask_shuffle_epi8((native)(t >> 8 * first), 0xcccccccccccccccc, (native)s, (native)order);
}

/* Centres the window on the block, with its top row at most `lowest_top`. The low three bytes of s and t are steps.
 * False if the taps of the lanes in `mask` do not fit. */
INLINE bool find_window(ints s, ints t, unsigned mask, int lowest_top, texel_window *out)
{
    words taps = (words)pack_halves(s, t, 1);
    native centre = _mm512_avg_epu16((native)permute(taps, splat(0)), (native)permute(taps, splat(LANES - 1)));
    native corner =
        _mm512_min_epu16(_mm512_subs_epu16(centre, (native)splat(0x00030003)), (native)splat(lowest_top | ~0xffff));
    words inside = (words)((shorts)taps - (shorts)corner);
    __mmask32 starts_odd = _mm512_test_epi16_mask((native)inside, (native)splat(1));
    native places = _mm512_madd_epi16((native)(inside & ~1u), (native)splat(1 << 16 | WINDOW_SIDE / 2));
    native weights = _mm512_maddubs_epi16(pack_halves(s, t, 0), (native)splat(0x00800080));
    out->odd_places = (ints)places;
    out->even_places = (ints)_mm512_mask_add_epi16(places, starts_odd, places, (native)splat(WINDOW_SIDE));
    out->weights = (words)_mm512_mask_mov_epi16(weights, starts_odd, (native)(0x8000 - (shorts)weights));
    out->corner = ((words)corner)[0];
    native excess = _mm512_subs_epu16((native)inside, (native)splat((WINDOW_SIDE - 2) * 0x00010001));
    return !_mm512_mask_test_epi32_mask((__mmask16)mask, excess, excess);
}

INLINE const gf_color *window_start(const texel_window *window, const gf_color *texels, size_t stride)
{
    return texels + (window->corner & 0xffff) * stride + (window->corner >> 16);
}

/* Blocks side by side share cache lines, so each takes its turn at one row that is `ahead` texels further on. */
INLINE void prefetch_window(const gf_color *start, ptrdiff_t stride, ptrdiff_t ahead, size_t turn)
{
    UNROLLED
    for (int row = 0; row < WINDOW_SIDE; row++)
        prefetch(start, row * stride + WINDOW_SIDE / 2);
    prefetch(start, ahead + (ptrdiff_t)(turn % BLOCK_ROWS + 2) * stride + WINDOW_SIDE - 1);
}

INLINE texel_pair pick_taps(const gf_color *first, size_t step, const gf_color *fourth, ints places)
{
    native a = join(_mm256_loadu_si256((const void *)first), _mm256_loadu_si256((const void *)(first + step)));
    native b = join(_mm256_loadu_si256((const void *)(first + 2 * step)), _mm256_loadu_si256((const void *)fourth));
    return (texel_pair){widen((words)_mm512_permutex2var_epi32(a, (native)places, b)),
                        widen((words)_mm512_permutex2var_epi32(a, (native)(places + 1), b))};
}

/* The even rows' taps, and the odd rows'. At the lowest top the eighth row is past the texture, and weighs nothing. */
INLINE void load_window(const texel_window *window, const gf_color *texels, size_t stride, int lowest_top,
                        texel_pair rows[2])
{
    const gf_color *first = window_start(window, texels, stride), *seventh = first + 6 * stride;
    const gf_color *last = (int)(window->corner & 0xffff) < lowest_top ? seventh + stride : seventh;
    rows[0] = pick_taps(first, 2 * stride, seventh, window->even_places);
    rows[1] = pick_taps(first + stride, 2 * stride, last, window->odd_places);
}

/* As `spread`, for each lane's high half. */
INLINE colors spread_high(words values)
{
    __m128i first = _mm_setr_epi8(2, 3, 2, 3, 2, 3, 2, 3, 6, 7, 6, 7, 6, 7, 6, 7);
    __m128i last = _mm_setr_epi8(10, 11, 10, 11, 10, 11, 10, 11, 14, 15, 14, 15, 14, 15, 14, 15);
    return (colors){shuffle((native)values, first), shuffle((native)values, last)};
}

#endif
