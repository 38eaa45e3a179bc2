/* Undoes the filters of several rows at once. Each pixel waits for the one on its left, so a row alone leaves the
 * processor idle. Here each row has a lane, and runs one pixel behind the row above it. */
#include "file/codec/png/paeth.h"
#include "file/codec/png/png.h"

typedef uint32_t pixels __attribute__((vector_size(16)));

#define INLINE static inline __attribute__((always_inline))

enum { LANES = 4, GROUPS = GF_PNG_WAVEFRONT_ROWS / LANES };

/* Four rows. Each mask has the lanes whose filter uses that prediction. */
typedef struct group {
    gf_byte16 by_left, by_up, by_mean, by_paeth;
    gf_byte16 left, corner;
} group;

typedef struct wavefront {
    const uint8_t *filtered, *above;
    uint8_t *out;
    size_t stride, width;
} wavefront;

INLINE uint32_t load(const uint8_t *at)
{
    uint32_t pixel;
    memcpy(&pixel, at, sizeof pixel);
    return pixel;
}

INLINE gf_byte16 push(uint32_t first, gf_byte16 rest)
{
#if defined(__SSE2__)
    return (gf_byte16)(pixels){first} | (gf_byte16)_mm_slli_si128((__m128i)rest, 4);
#else
    return (gf_byte16)(pixels){first, ((pixels)rest)[0], ((pixels)rest)[1], ((pixels)rest)[2]};
#endif
}

/* Row r does its pixel `step` - r. A lane that has not reached its row yet is given zeroes, and so gives them. */
INLINE void advance(wavefront w, group groups[GROUPS], size_t channels, size_t step, bool is_inside)
{
    uint32_t above = is_inside || step < w.width ? load(w.above + 4 * step) : 0;
#pragma GCC unroll 2
    for (size_t g = 0; g < GROUPS; g++) {
        uint32_t own[LANES];
#pragma GCC unroll 4
        for (size_t row = g * LANES; row < (g + 1) * LANES; row++)
            own[row % LANES] =
                is_inside || step - row < w.width ? load(w.filtered + row * w.stride + (step - row) * channels) : 0;
        group *rows = &groups[g];
        gf_byte16 left = rows->left, up = push(above, left), mean = (left & up) + ((left ^ up) >> 1);
        above = ((pixels)left)[LANES - 1];
        rows->left = (gf_byte16)(pixels){own[0], own[1], own[2], own[3]} +
                     ((left & rows->by_left) | (up & rows->by_up) | (mean & rows->by_mean)) +
                     (gf_paeth(left, up, rows->corner) & rows->by_paeth);
        rows->corner = up;
        pixels done = (pixels)rows->left | (channels == 3 ? 0xFF000000 : 0);
        _Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "alpha is the high byte");
#pragma GCC unroll 4
        for (size_t row = g * LANES; row < (g + 1) * LANES; row++)
            if (is_inside || step - row < w.width)
                memcpy(w.out + 4 * (row * w.width + step - row), &(uint32_t){done[row % LANES]}, 4);
    }
}

INLINE void sweep(wavefront w, group groups[GROUPS], size_t channels)
{
    for (size_t step = 0; step < w.width + GF_PNG_WAVEFRONT_ROWS - 1; step++) {
        for (; step >= GF_PNG_WAVEFRONT_ROWS && step < w.width; step++)
            advance(w, groups, channels, step, true);
        advance(w, groups, channels, step, false);
    }
}

void gf_png_unfilter_wavefront(const uint8_t *rows, int channels, const uint8_t *above, uint8_t *out, size_t width)
{
    wavefront w = {rows + 1, above, out, 1 + (size_t)channels * width, width};
    group groups[GROUPS];
    for (size_t g = 0; g < GROUPS; g++, rows += LANES * w.stride) {
        pixels filters = {rows[0], rows[w.stride], rows[2 * w.stride], rows[3 * w.stride]};
        groups[g] = (group){.by_left = (gf_byte16)(filters == GF_PNG_SUB),
                            .by_up = (gf_byte16)(filters == GF_PNG_UP),
                            .by_mean = (gf_byte16)(filters == GF_PNG_AVERAGE),
                            .by_paeth = (gf_byte16)(filters == GF_PNG_PAETH)};
    }
    if (channels == 4)
        sweep(w, groups, 4);
    else
        sweep(w, groups, 3);
}
