#include "verify/range/sample.h"

#define ALWAYS_INLINE static inline __attribute__((always_inline))

enum {
    WEIGHT_ONE = 256,  /* filter weights have eight bits */
    NEARLY_HALF = 120, /* of a level, in weights */
    BORDER = -1,       /* in place of a column or a row */
    USUAL_TAPS = 4,
    MAX_TAPS = 16 /* along one axis; a box that is longer says nothing about the colour */
};

/* The texels under an interval. The interval begins `start` past the first, and ends `end` past the last but one. */
typedef struct taps {
    int count;
    uint16_t start, end;
    int texel[MAX_TAPS];
} taps;

static int wrap_texel(int texel, int size, gf_wrap wrap)
{
    if (wrap == GF_WRAP_CLAMP)
        return gf_clamp_int(texel, 0, size - 1);
    int period = wrap == GF_WRAP_MIRROR ? 2 * size : size;
    texel = (texel % period + period) % period;
    return texel < size ? texel : period - 1 - texel;
}

/* A renderer may round a place to a weight either way, so the interval grows outwards to whole weights. */
ALWAYS_INLINE bool find_taps(gf_interval place, int size, gf_wrap wrap, bool has_border, gf_filter filter, taps *out)
{
    /* Keeps places positive, so that casts round down. Any farther out, a renderer's fixed point overflows. */
    const int64_t origin = 1 << 30;
    double scale = size * WEIGHT_ONE, shift = (double)(origin - (filter == GF_FILTER_LINEAR ? WEIGHT_ONE / 2 : 0));
    double from = place.low * scale + shift, to = place.high * scale + shift;
    if (!(from > 0 && to < 2 * (double)origin && to - from < (MAX_TAPS - 3) * WEIGHT_ONE))
        return false;
    int64_t low = (int64_t)from, high = (int64_t)to + 1;
    int64_t first = low >> 8, last = (high + (filter == GF_FILTER_LINEAR ? WEIGHT_ONE - 1 : 0)) >> 8;
    out->count = (int)(last - first) + 1;
    out->start = (uint16_t)(low & 255);
    out->end = (uint16_t)(high - (last - 1) * WEIGHT_ONE);
    int texel = (int)(first - (origin >> 8));
    if (out->count <= USUAL_TAPS && texel >= 0 && texel + USUAL_TAPS <= size) {
        for (int i = 0; i < USUAL_TAPS; i++)
            out->texel[i] = texel + i;
        return true;
    }
    for (int i = 0; i < out->count; i++, texel++)
        out->texel[i] = texel >= 0 && texel < size ? texel : has_border ? BORDER : wrap_texel(texel, size, wrap);
    return true;
}

ALWAYS_INLINE gf_range folded_texel(const gf_texels *texels, int x, int y)
{
    const gf_area *drawn = &texels->drawn;
    if (x == BORDER || y == BORDER)
        return gf_range_fold(gf_range_unpack(texels->border));
    if (texels->exact)
        return gf_range_fold(gf_range_of_bytes(texels->exact + 4 * ((size_t)y * (size_t)texels->width + (size_t)x)));
    unsigned column = (unsigned)(x - drawn->left), row = (unsigned)(y - drawn->bottom);
    unsigned columns = (unsigned)(drawn->right - drawn->left);
    if (column >= columns || row >= (unsigned)(drawn->top - drawn->bottom))
        return gf_range_fold(gf_range_of_bytes(&texels->elsewhere));
    return gf_range_fold(gf_range_unpack(texels->ranges[(size_t)row * columns + column]));
}

/* Gains eight bits. */
static inline gf_range lerp(gf_range a, gf_range b, uint16_t weight)
{
    return (a << 8) + (b - a) * weight; /* the difference may wrap round, but the sum does not */
}

/* The second lerp plus `bias`, rounded down to a whole level. Its sixteen-bit inputs go through a byte at a time. */
static inline gf_range lerp_again(gf_range a, gf_range b, uint16_t weight, uint16_t bias)
{
    return (lerp(a >> 8, b >> 8, weight) + (lerp(a & 255, b & 255, weight) >> 8) + bias) >> 8;
}

/* The rows and columns of texel centres cut the box into pieces, and a bilinear filter has its extremes at their
 * corners. All is folded, so only minima are needed. */
ALWAYS_INLINE gf_range filter_box(const gf_texels *texels, const taps *u, const taps *v, int columns, int rows,
                                  gf_rounding rounding)
{
    const uint16_t bias = rounding == GF_ROUND_EXACT_MIX ? NEARLY_HALF : 0;
    gf_range grid[MAX_TAPS][MAX_TAPS];
    gf_range least_texel = (gf_range){0} + 255, least = least_texel;
#pragma GCC unroll 3
    for (int y = 0; y < rows; y++) {
        gf_range *row = grid[y];
#pragma GCC unroll 3
        for (int x = 0; x < columns; x++) {
            row[x] = folded_texel(texels, u->texel[x], v->texel[y]);
            least_texel = gf_lanes_min(least_texel, row[x]);
        }
        gf_range at_start = lerp(row[0], row[1], u->start);
        row[columns - 1] = lerp(row[columns - 2], row[columns - 1], u->end);
        row[0] = at_start;
        for (int x = 1; x < columns - 1; x++)
            row[x] <<= 8;
    }
#pragma GCC unroll 3
    for (int x = 0; x < columns; x++) {
        least = gf_lanes_min(least, lerp_again(grid[0][x], grid[1][x], v->start, bias));
        least = gf_lanes_min(least, lerp_again(grid[rows - 2][x], grid[rows - 1][x], v->end, bias));
        for (int y = 1; y < rows - 1; y++)
            least = gf_lanes_min(least, (grid[y][x] + bias) >> 8);
    }
    if (rounding != GF_ROUND_EITHER_WAY)
        return gf_range_fold(least);
    /* Each lerp may truncate, but none leaves the texels' own range: so a flat area is judged exactly. */
    return gf_range_fold(gf_lanes_max(least - 1, least_texel));
}

/* A tie may go either way. */
static inline gf_range nearest_lerp(gf_range a, gf_range b, uint16_t weight)
{
    return (lerp(a, b, weight) + (WEIGHT_ONE / 2 - 1)) >> 8;
}

ALWAYS_INLINE gf_range least_along(const gf_range *values, const taps *along, int count)
{
    gf_range least = gf_lanes_min(nearest_lerp(values[0], values[1], along->start),
                                  nearest_lerp(values[count - 2], values[count - 1], along->end));
    for (int i = 1; i < count - 1; i++)
        least = gf_lanes_min(least, values[i]);
    return least;
}

/* For a filter that rounds each row's mix to the nearest level, and then the mix of those. */
ALWAYS_INLINE gf_range filter_in_steps(const gf_texels *texels, const taps *u, const taps *v, int columns, int rows)
{
    gf_range row[MAX_TAPS], mixed[MAX_TAPS];
#pragma GCC unroll 3
    for (int y = 0; y < rows; y++) {
#pragma GCC unroll 3
        for (int x = 0; x < columns; x++)
            row[x] = folded_texel(texels, u->texel[x], v->texel[y]);
        mixed[y] = least_along(row, u, columns);
    }
    return gf_range_fold(least_along(mixed, v, rows));
}

ALWAYS_INLINE gf_range filter_linearly(const gf_texels *texels, const taps *u, const taps *v, int columns, int rows,
                                       gf_rounding rounding)
{
    return rounding == GF_ROUND_EACH_STEP ? filter_in_steps(texels, u, v, columns, rows)
                                          : filter_box(texels, u, v, columns, rows, rounding);
}

static gf_range mark_texels(const gf_mask *marked, const taps *u, const taps *v)
{
    for (int y = 0; y < v->count; y++)
        for (int x = 0; x < u->count; x++)
            if (u->texel[x] != BORDER && v->texel[y] != BORDER)
                gf_mask_add(marked, u->texel[x], v->texel[y]);
    return GF_ANY_COLOR;
}

static gf_range any_texel_of(const gf_texels *texels, const taps *u, const taps *v)
{
    gf_range least = (gf_range){0} + 255;
    for (int y = 0; y < v->count; y++)
        for (int x = 0; x < u->count; x++)
            least = gf_lanes_min(least, folded_texel(texels, u->texel[x], v->texel[y]));
    return gf_range_fold(least);
}

static gf_range nearest_texel(const gf_texels *texels, const taps *u, const taps *v)
{
    if (!texels->tie_break || u->count > 2 || v->count > 2)
        return any_texel_of(texels, u, v);
    return gf_range_fold(
        folded_texel(texels, u->texel[texels->tie_break % u->count], v->texel[texels->tie_break / 2 % v->count]));
}

gf_range gf_sample(const gf_texels *texels, const gf_draw_desc *draw, gf_rounding rounding, gf_interval u,
                   gf_interval v)
{
    taps across, up;
    if (!find_taps(u, texels->width, draw->wrap_u, texels->has_border_u, draw->filter, &across) ||
        !find_taps(v, texels->height, draw->wrap_v, texels->has_border_v, draw->filter, &up))
        return GF_ANY_COLOR;
    if (texels->marked)
        return mark_texels(texels->marked, &across, &up);
    if (draw->filter == GF_FILTER_NEAREST)
        return nearest_texel(texels, &across, &up);
    if (across.count < 2 || up.count < 2)
        return any_texel_of(texels, &across, &up);
    /* The usual boxes, unrolled: between four texels, around a texel's centre, and across a row or a column of centres.
     */
    if (across.count == 2 && up.count == 2)
        return filter_linearly(texels, &across, &up, 2, 2, rounding);
    if (across.count == 3 && up.count == 3)
        return filter_linearly(texels, &across, &up, 3, 3, rounding);
    if (across.count == 2 && up.count == 3)
        return filter_linearly(texels, &across, &up, 2, 3, rounding);
    if (across.count == 3 && up.count == 2)
        return filter_linearly(texels, &across, &up, 3, 2, rounding);
    return filter_linearly(texels, &across, &up, across.count, up.count, rounding);
}

uint8_t gf_sample_unknown(const gf_texels *texels, const gf_draw_desc *draw, gf_interval u, gf_interval v)
{
    const gf_area *drawn = &texels->drawn;
    taps across, up;
    uint8_t unknown = 0;
    if (!find_taps(u, texels->width, draw->wrap_u, texels->has_border_u, draw->filter, &across) ||
        !find_taps(v, texels->height, draw->wrap_v, texels->has_border_v, draw->filter, &up))
        return 0;
    for (const int *y = up.texel; y < up.texel + up.count; y++)
        for (const int *x = across.texel; x < across.texel + across.count && !unknown; x++)
            if (*x >= drawn->left && *x < drawn->right && *y >= drawn->bottom && *y < drawn->top)
                unknown = texels->unknown[(*y - drawn->bottom) * (drawn->right - drawn->left) + *x - drawn->left];
    return unknown;
}

const struct gf_split_texel *gf_sample_split(const gf_texels *texels, const gf_draw_desc *draw, gf_interval u,
                                             gf_interval v)
{
    const gf_area *drawn = &texels->drawn;
    const double s = (u.low + u.high) / 2, t = (v.low + v.high) / 2;
    taps across = {0}, up = {0};
    if (!find_taps((gf_interval){s, s}, texels->width, draw->wrap_u, texels->has_border_u, GF_FILTER_NEAREST,
                   &across) ||
        !find_taps((gf_interval){t, t}, texels->height, draw->wrap_v, texels->has_border_v, GF_FILTER_NEAREST, &up))
        return NULL;
    int x = across.texel[0], y = up.texel[0];
    if (x < drawn->left || x >= drawn->right || y < drawn->bottom || y >= drawn->top)
        return NULL;
    return texels->splits[(y - drawn->bottom) * (drawn->right - drawn->left) + x - drawn->left];
}
