/* Minimum, maximum, clamp and rounded-up division. */
#ifndef GF_BASE_MINMAX_H
#define GF_BASE_MINMAX_H

#include <stddef.h>
#include <stdint.h>

/* Defines gf_min_NAME, gf_max_NAME and gf_clamp_NAME. If either argument is NaN, min and max give `b`, as x86's
 * instructions do; clamp gives `low`. */
#define GF_DEFINE_MINMAX(name, type)                                                                                   \
    static inline type gf_min_##name(type a, type b)                                                                   \
    {                                                                                                                  \
        return a < b ? a : b;                                                                                          \
    }                                                                                                                  \
    static inline type gf_max_##name(type a, type b)                                                                   \
    {                                                                                                                  \
        return a > b ? a : b;                                                                                          \
    }                                                                                                                  \
    static inline type gf_clamp_##name(type value, type low, type high)                                                \
    {                                                                                                                  \
        return gf_min_##name(gf_max_##name(value, low), high);                                                         \
    }

GF_DEFINE_MINMAX(int, int)
GF_DEFINE_MINMAX(size, size_t)
GF_DEFINE_MINMAX(float, float)
GF_DEFINE_MINMAX(double, double)

static inline size_t gf_div_ceil(size_t count, size_t divisor)
{
    return (count + divisor - 1) / divisor;
}

/* Two levels of 0 to 255, multiplied and rounded down. */
static inline uint8_t gf_byte_product(uint8_t a, uint8_t b)
{
    return (uint8_t)(a * b / 255);
}

#endif
