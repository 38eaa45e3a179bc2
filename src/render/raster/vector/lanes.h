/* The vector kernels are written once, in the compiler's vector types. An instruction set's header defines LANES and
 * block_mask, includes this, and supplies the few operations below, which C has no operator for.
 *
 * A vector holds a block of pixels, four wide: each quad of lanes is one row. A mask has one bit for each lane. */
#ifndef GF_RENDER_RASTER_VECTOR_LANES_H
#define GF_RENDER_RASTER_VECTOR_LANES_H

#include "render/raster/kernels.h"

#ifndef INLINE
#define INLINE static inline __attribute__((always_inline))
#define APART static __attribute__((noinline)) /* so that its loop has the registers to itself */
#define UNROLLED _Pragma("GCC unroll 16")
#define PAIRED _Pragma("GCC unroll 2")
#endif

enum { BLOCK_COLUMNS = 4, BLOCK_ROWS = LANES / 4, ALL_LANES = (1 << LANES) - 1 };

/* A tile is 8x4 blocks, numbered row by row. */
enum { TILE_COLUMNS = 32, TILE_ROWS = LANES, TILE_BLOCKS = 32 };

typedef float floats __attribute__((vector_size(4 * LANES)));
typedef int32_t ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t words __attribute__((vector_size(4 * LANES))); /* pixels, and sums that may wrap */
typedef uint16_t shorts __attribute__((vector_size(4 * LANES)));

/* Pixels at 16 bits a channel: the first two of each quad, and the last two. */
typedef struct colors {
    shorts low, high;
} colors;

/* The left and right texels of one row of a bilinear sample. */
typedef struct texel_pair {
    colors left, right;
} texel_pair;

INLINE ints splat(int32_t value);
INLINE floats fused(floats a, floats b, floats c);                /* a * b + c, rounded once */
INLINE floats clamp_lanes(floats value, floats low, floats high); /* NaN gives `low` */
INLINE floats round_down(floats value);
INLINE floats round_even(floats value);
INLINE ints nearest_int(floats value);
INLINE ints min_lanes(ints a, ints b);
INLINE ints max_lanes(ints a, ints b);

INLINE unsigned negatives(ints value);
INLINE words pick(unsigned mask, words set, words clear);
INLINE words permute(words value, ints places); /* each lane takes value[its place] */

/* The bits that are at least `first`, which is 0 to 32. */
INLINE words bits_from(ints first);

/* From a tile's rows to its blocks' masks. Gives a bit for each mask that is not 0. */
INLINE uint32_t split_tile(words rows, block_mask masks[TILE_BLOCKS]);
INLINE uint32_t full_blocks(const block_mask masks[TILE_BLOCKS]); /* a bit for each mask that is ALL_LANES */
INLINE words load_masks(const block_mask masks[LANES]);           /* one to each lane */

/* In each quad: a0 b0 a1 b1, and a2 b2 a3 b3. */
INLINE words zip_low(words a, words b);
INLINE words zip_high(words a, words b);

INLINE words load_quads(const void *const from[BLOCK_ROWS]);
INLINE void store_quads(void *const to[BLOCK_ROWS], words value);

/* The first `count` lanes, fewer than all. No other memory is touched. */
INLINE words load_some(const void *from, int count);
INLINE void store_some(void *to, words value, int count);

/* A store that bypasses the cache, to an aligned place. Others see it only after end_streaming. */
INLINE void stream(void *to, words value);
INLINE void end_streaming(void);

INLINE colors widen(words pixels);
INLINE words narrow(colors wide);                /* saturates */
INLINE colors spread(ints values);               /* each lane's low half, in all four channels */
INLINE shorts scale_rounded(shorts a, shorts b); /* (a * b + 2^14) >> 15, signed */

/* These work on each byte. */
INLINE words alphas(words pixels);
INLINE words weigh(words pixels, words factors);              /* (p + (p >> 8) + 128) >> 8 of the product p */
INLINE words weigh_by_transparency(words pixels, words over); /* weigh(pixels, ~alphas(over)) */
INLINE words add_saturated(words a, words b);
INLINE words subtract_saturated(words a, words b);

/* For each lane, texels[offsets[lane]] and the one after it. */
INLINE texel_pair load_pairs(const gf_color *texels, const uint32_t offsets[LANES]);

INLINE floats splat_float(float value)
{
    int32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return (floats)splat(bits);
}

INLINE floats to_floats(ints value)
{
    return __builtin_convertvector(value, floats);
}

INLINE floats magnitude(floats value)
{
    return (floats)((ints)value & INT32_MAX);
}

INLINE ints round_clamped(floats value, float low, float high)
{
    return nearest_int(clamp_lanes(value, splat_float(low), splat_float(high)));
}

/* `condition` comes from comparing vectors. */
INLINE ints choose(ints condition, ints yes, ints no)
{
    return (condition & yes) | (~condition & no);
}

INLINE ints lane_numbers(void)
{
    static const int32_t numbers[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    ints lanes;
    memcpy(&lanes, numbers, sizeof lanes);
    return lanes;
}

INLINE words load(const void *from)
{
    words value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(void *to, words value)
{
    memcpy(to, &value, sizeof value);
}

INLINE words splat_color(gf_color color)
{
    int32_t bits;
    memcpy(&bits, &color, sizeof bits);
    return (words)splat(bits);
}

/* Within each quad, as a 4x4 matrix. */
INLINE void transpose(words rows[4])
{
    words a = zip_low(rows[0], rows[2]), b = zip_low(rows[1], rows[3]);
    words c = zip_high(rows[0], rows[2]), d = zip_high(rows[1], rows[3]);
    rows[0] = zip_low(a, b);
    rows[1] = zip_high(a, b);
    rows[2] = zip_low(c, d);
    rows[3] = zip_high(c, d);
}

/* Reads four 32-bit fields from one record for each lane, into one vector for each field. */
INLINE void load_fields(const void *const records[LANES], size_t offset, words fields[4])
{
    UNROLLED
    for (int i = 0; i < 4; i++) {
        const void *quads[BLOCK_ROWS];
        UNROLLED
        for (int quad = 0; quad < BLOCK_ROWS; quad++)
            quads[quad] = (const char *)records[4 * quad + i] + offset;
        fields[i] = load_quads(quads);
    }
    transpose(fields);
}

/* Four words from each of BLOCK_ROWS places, `stride` bytes apart. */
INLINE words load_block(const void *first, size_t stride)
{
    const void *rows[BLOCK_ROWS];
    UNROLLED
    for (size_t row = 0; row < BLOCK_ROWS; row++)
        rows[row] = (const char *)first + row * stride;
    return load_quads(rows);
}

INLINE void store_block(void *first, size_t stride, words value)
{
    void *rows[BLOCK_ROWS];
    UNROLLED
    for (size_t row = 0; row < BLOCK_ROWS; row++)
        rows[row] = (char *)first + row * stride;
    store_quads(rows, value);
}

INLINE void prefetch(const gf_color *pixels, ptrdiff_t offset)
{
    gf_prefetch(pixels, offset * (ptrdiff_t)sizeof *pixels);
}

/* Only as far as the second-level cache. */
INLINE void prefetch_far(const gf_color *pixels, ptrdiff_t offset)
{
    uintptr_t address = (uintptr_t)pixels + (uintptr_t)offset * sizeof *pixels;
    __builtin_prefetch((const void *)address, 0, 2); /* NOLINT(performance-no-int-to-ptr) */
}

INLINE int64_t pair_at(const gf_color *texels, uint32_t offset)
{
    int64_t pair;
    memcpy(&pair, texels + offset, sizeof pair);
    return pair;
}

#endif
