/* A range of colours, and arithmetic on ranges that holds however a renderer rounds each product. */
#ifndef GF_VERIFY_RANGE_RANGE_H
#define GF_VERIFY_RANGE_RANGE_H

#include <goldframe/draw.h>

#include "verify/range/tolerance.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* The least red, green, blue and alpha, and then the greatest, each 0 to 255. */
typedef uint16_t gf_range __attribute__((vector_size(16)));

/* The same, as it is stored. */
typedef uint8_t gf_packed_range __attribute__((vector_size(8)));

enum { GF_LOW = 0, GF_HIGH = 4, GF_ALPHA = 3 };

#define GF_ANY_COLOR ((gf_range){0, 0, 0, 0, 255, 255, 255, 255})

static inline gf_range gf_range_unpack(gf_packed_range packed)
{
#ifdef __SSE2__ /* gcc 12 takes five instructions for this one */
    return (gf_range)_mm_unpacklo_epi8(_mm_set_epi64x(0, (long long)packed), _mm_setzero_si128());
#else
    return __builtin_convertvector(packed, gf_range);
#endif
}

static inline gf_packed_range gf_range_pack(gf_range range)
{
    return __builtin_convertvector(range, gf_packed_range);
}

static inline gf_range gf_range_of_bytes(const void *rgba)
{
    uint32_t color;
    memcpy(&color, rgba, sizeof color);
    return gf_range_unpack((gf_packed_range)((uint64_t)color << 32 | color));
}

static inline bool gf_range_equal(gf_range a, gf_range b)
{
    typedef uint64_t halves __attribute__((vector_size(16)));
    halves difference = (halves)(a ^ b);
    return (difference[0] | difference[1]) == 0;
}

/* The lesser and the greater of each of the eight numbers. They compare as signed, for which SSE2 has instructions. */
static inline gf_range gf_lanes_min(gf_range a, gf_range b)
{
    for (int i = 0; i < 8; i++)
        a[i] = (uint16_t)((int16_t)a[i] < (int16_t)b[i] ? (int16_t)a[i] : (int16_t)b[i]);
    return a;
}

static inline gf_range gf_lanes_max(gf_range a, gf_range b)
{
    for (int i = 0; i < 8; i++)
        a[i] = (uint16_t)((int16_t)a[i] > (int16_t)b[i] ? (int16_t)a[i] : (int16_t)b[i]);
    return a;
}

/* Counts the greatest colour down from 255, or back. In a folded range, less is wider in all eight numbers. */
static inline gf_range gf_range_fold(gf_range range)
{
    return range ^ GF_ANY_COLOR;
}

static inline gf_range gf_range_hull(gf_range a, gf_range b)
{
    return gf_range_fold(gf_lanes_min(gf_range_fold(a), gf_range_fold(b)));
}

static inline gf_range gf_range_swap_ends(gf_range r)
{
    return (gf_range){r[4], r[5], r[6], r[7], r[0], r[1], r[2], r[3]};
}

static inline gf_range gf_range_one_minus(gf_range range)
{
    return gf_range_swap_ends(range) ^ 255;
}

static inline gf_range gf_range_alpha(gf_range r)
{
    return (gf_range){r[3], r[3], r[3], r[3], r[7], r[7], r[7], r[7]};
}

/* Divides by 255, rounding down. */
static inline gf_range gf_range_levels(gf_range product)
{
    return (product + 1 + (product >> 8)) >> 8;
}

/* a * b / 255, rounded outwards, so that factors of 0 and 1 stay exact. */
static inline gf_range gf_range_multiply(gf_range a, gf_range b)
{
    return gf_range_levels(a * b + (gf_range){0, 0, 0, 0, 254, 254, 254, 254});
}

static inline gf_range gf_range_add(gf_range a, gf_range b)
{
    return gf_lanes_min(a + b, (gf_range){0} + 255);
}

/* a * b / 255, for a renderer that does not keep the fraction. */
static inline gf_range gf_range_product(gf_range a, gf_range b, gf_rounding rounding)
{
    /* llvmpipe's way of dividing takes a few products that are just past a half down. */
    if (rounding == GF_ROUND_EACH_STEP)
        return gf_range_levels(a * b + (gf_range){126, 126, 126, 126, 127, 127, 127, 127});
    return gf_range_multiply(a, b);
}

/* A colour in a variable of the fragment shader. lowp is accurate to 1/256, but holds 0 and 1 exactly. */
static inline gf_range gf_range_as_stored(gf_range color, const gf_tolerance *tolerance)
{
    if (!tolerance->has_lowp_colors)
        return color;
    gf_range folded = gf_range_fold(color);
    return gf_range_fold(folded - ((gf_range)(folded > 0) & (gf_range)(folded < 255) & 1));
}

static inline gf_range gf_range_tint(gf_range color, gf_range texel, const gf_tolerance *tolerance)
{
    color = gf_range_as_stored(color, tolerance);
    texel = gf_range_as_stored(texel, tolerance);
    return gf_range_as_stored(gf_range_product(color, texel, tolerance->blend), tolerance);
}

static inline gf_range gf_range_factor(gf_blend_factor factor, gf_range source, gf_range target,
                                       const gf_color *constant)
{
    switch (factor) {
    case GF_BLEND_ZERO:
        return (gf_range){0};
    case GF_BLEND_ONE:
        return (gf_range){0} + 255;
    case GF_BLEND_SRC_COLOR:
        return source;
    case GF_BLEND_ONE_MINUS_SRC_COLOR:
        return gf_range_one_minus(source);
    case GF_BLEND_SRC_ALPHA:
        return gf_range_alpha(source);
    case GF_BLEND_ONE_MINUS_SRC_ALPHA:
        return gf_range_one_minus(gf_range_alpha(source));
    case GF_BLEND_DST_ALPHA:
        return gf_range_alpha(target);
    case GF_BLEND_ONE_MINUS_DST_ALPHA:
        return gf_range_one_minus(gf_range_alpha(target));
    case GF_BLEND_DST_COLOR:
        return target;
    case GF_BLEND_ONE_MINUS_DST_COLOR:
        return gf_range_one_minus(target);
    case GF_BLEND_SRC_ALPHA_SATURATE:
        return gf_lanes_min(gf_range_alpha(source), gf_range_one_minus(gf_range_alpha(target))) |
               (gf_range){0, 0, 0, 255, 0, 0, 0, 255};
    case GF_BLEND_CONSTANT_COLOR:
        return gf_range_of_bytes(constant);
    case GF_BLEND_ONE_MINUS_CONSTANT_COLOR:
        return gf_range_of_bytes(constant) ^ 255;
    case GF_BLEND_CONSTANT_ALPHA:
        return gf_range_alpha(gf_range_of_bytes(constant));
    case GF_BLEND_ONE_MINUS_CONSTANT_ALPHA:
        return gf_range_alpha(gf_range_of_bytes(constant)) ^ 255;
    }
    return GF_ANY_COLOR;
}

/* The sum of two products, as the nearest level. Within a tenth of a level of a tie, it may go either way. */
static inline gf_range gf_range_round_sum(gf_range a, gf_range b)
{
    gf_range room = 255 * 255 - a, fits = (gf_range)(b < room);
    return gf_range_levels(a + ((b & fits) | (room & ~fits)) + (gf_range){102, 102, 102, 102, 153, 153, 153, 153});
}

#endif
