/* Small helpers that the whole rasterizer shares. */
#ifndef GF_RASTER_NUMBERS_H
#define GF_RASTER_NUMBERS_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

static inline int gf_lesser(int a, int b)
{
    return a < b ? a : b;
}

static inline int gf_greater(int a, int b)
{
    return a > b ? a : b;
}

static inline size_t gf_lesser_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* How many pieces of that size it takes to hold `count`. */
static inline size_t gf_pieces(size_t count, size_t piece)
{
    return (count + piece - 1) / piece;
}

/* The nearest integer within low..high, ties to even. NaN gives `low`. */
static inline int32_t gf_round_within(float value, float low, float high)
{
    value = value > low ? value : low;
    return (int32_t)lrintf(value < high ? value : high);
}

/* Any place is safe, even one outside the array. */
static inline void gf_prefetch(const void *array, ptrdiff_t bytes)
{
    __builtin_prefetch((const void *)((uintptr_t)array + (uintptr_t)bytes)); /* NOLINT(performance-no-int-to-ptr) */
}

#endif
