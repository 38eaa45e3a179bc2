/* PNG's filters, undone a pixel at a time in the compiler's portable vectors: SSE2 on x86-64, NEON on ARM. */
#include "file/codec/png/png.h"

typedef uint8_t bytes __attribute__((vector_size(16)));
typedef int16_t lanes __attribute__((vector_size(16)));
typedef uint32_t pixels __attribute__((vector_size(16)));

#define INLINE static inline __attribute__((always_inline))

static const uint8_t nothing[32];
static const bytes opaque = {0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255};

INLINE bytes load_pixel(const uint8_t *at)
{
    uint32_t pixel;
    memcpy(&pixel, at, sizeof pixel);
    return (bytes)(pixels){pixel};
}

INLINE void store_pixel(uint8_t *at, bytes pixel, int channels)
{
    uint32_t first = ((pixels)(channels == 3 ? pixel | opaque : pixel))[0];
    memcpy(at, &first, sizeof first);
}

#if defined(__SSE2__)

#include <emmintrin.h>

INLINE lanes widen(bytes pixel)
{
    return (lanes)_mm_unpacklo_epi8((__m128i)pixel, _mm_setzero_si128());
}

INLINE bytes narrow(lanes pixel)
{
    return (bytes)_mm_packus_epi16((__m128i)pixel, (__m128i)pixel);
}

INLINE lanes larger(lanes a, lanes b)
{
    return (lanes)_mm_max_epi16((__m128i)a, (__m128i)b);
}

#else

INLINE lanes widen(bytes pixel)
{
    return (lanes){pixel[0], pixel[1], pixel[2], pixel[3]};
}

INLINE bytes narrow(lanes pixel)
{
    return (bytes){(uint8_t)pixel[0], (uint8_t)pixel[1], (uint8_t)pixel[2], (uint8_t)pixel[3]};
}

INLINE lanes larger(lanes a, lanes b)
{
    return a ^ ((a ^ b) & (b > a));
}

#endif

INLINE lanes choose(lanes mask, lanes if_set, lanes if_clear)
{
    return (if_set & mask) | (if_clear & ~mask);
}

/* The neighbour nearest to left + up - corner. Each pixel waits for the one on its left, so that comes in last: for a
 * given up and corner, left wins except in one interval, in whose near half the corner wins and in the far half, up. */
INLINE lanes paeth(lanes left, lanes up, lanes corner)
{
    lanes rise = up - corner, falls = rise >> 15, height = larger(rise, -rise);
    lanes across = ((left - corner) ^ falls) - falls; /* mirrored, so that up is never below the corner */
    lanes left_loses = (across > -2 * height) & (across < height);
    lanes corner_wins = across < -(height >> 1);
    return choose(left_loses, choose(corner_wins, corner, up), left);
}

INLINE void undo_paeth(const uint8_t *filtered, int channels, const uint8_t *above, uint8_t *out, size_t width)
{
    lanes left = {0}, corner = {0};
    for (size_t x = 0; x < width; x++, filtered += channels) {
        /* Where left is the corner, up is predicted; and if nothing is added to it, so it goes on. */
        if (x % 8 == 1 && memcmp(out + x * 4 - 4, above + x * 4 - 4, 4) == 0) {
            size_t start = x;
            for (; x + 8 < width && memcmp(filtered, nothing, 8 * (size_t)channels) == 0;
                 x += 8, filtered += 8 * channels)
                memcpy(out + x * 4, above + x * 4, 32);
            if (x != start)
                left = corner = widen(load_pixel(above + x * 4 - 4));
        }
        lanes up = widen(load_pixel(above + x * 4));
        left = (lanes)((bytes)paeth(left, up, corner) + (bytes)widen(load_pixel(filtered)));
        corner = up;
        store_pixel(out + x * 4, narrow(left), channels);
    }
}

INLINE void undo_average(const uint8_t *filtered, int channels, const uint8_t *above, uint8_t *out, size_t width)
{
    lanes left = {0};
    for (size_t x = 0; x < width; x++, filtered += channels) {
        lanes mean = (left + widen(load_pixel(above + x * 4))) >> 1;
        left = (lanes)((bytes)mean + (bytes)widen(load_pixel(filtered)));
        store_pixel(out + x * 4, narrow(left), channels);
    }
}

INLINE void undo_sub(const uint8_t *filtered, int channels, uint8_t *out, size_t width)
{
    bytes left = {0};
    for (size_t x = 0; x < width; x++, filtered += channels) {
        left += load_pixel(filtered);
        store_pixel(out + x * 4, left, channels);
    }
}

/* With no `above`, this is the filter None. */
INLINE void undo_up(const uint8_t *filtered, int channels, const uint8_t *above, uint8_t *out, size_t width)
{
    size_t x = 0;
    for (; channels == 4 && x + 4 <= width; x += 4, filtered += sizeof(bytes)) {
        bytes four, up = {0};
        memcpy(&four, filtered, sizeof four);
        if (above)
            memcpy(&up, above + x * 4, sizeof up);
        four += up;
        memcpy(out + x * 4, &four, sizeof four);
    }
    for (; x < width; x++, filtered += channels)
        store_pixel(out + x * 4, load_pixel(filtered) + (above ? load_pixel(above + x * 4) : (bytes){0}), channels);
}

INLINE void unfilter(int filter, const uint8_t *filtered, int channels, const uint8_t *above, uint8_t *out,
                     size_t width)
{
    if (filter == GF_PNG_PAETH)
        undo_paeth(filtered, channels, above, out, width);
    else if (filter == GF_PNG_AVERAGE)
        undo_average(filtered, channels, above, out, width);
    else if (filter == GF_PNG_SUB)
        undo_sub(filtered, channels, out, width);
    else
        undo_up(filtered, channels, filter == GF_PNG_UP ? above : NULL, out, width);
}

void gf_png_unfilter(int filter, const uint8_t *filtered, int channels, const uint8_t *above, uint8_t *out,
                     size_t width)
{
    if (channels == 4)
        unfilter(filter, filtered, 4, above, out, width);
    else
        unfilter(filter, filtered, 3, above, out, width);
}
