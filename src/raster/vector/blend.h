/* Tint and blending, a pixel to each lane. */
#ifndef GF_RASTER_VECTOR_BLEND_H
#define GF_RASTER_VECTOR_BLEND_H

typedef enum blend_kind { BLEND_REPLACE, BLEND_PREMULTIPLIED, BLEND_STRAIGHT, BLEND_OTHER } blend_kind;

INLINE blend_kind blend_kind_of(gf_blend blend)
{
    if (blend.source == GF_BLEND_ONE && blend.destination == GF_BLEND_ZERO)
        return BLEND_REPLACE;
    if (blend.destination != GF_BLEND_ONE_MINUS_SRC_ALPHA)
        return BLEND_OTHER;
    return blend.source == GF_BLEND_ONE         ? BLEND_PREMULTIPLIED
           : blend.source == GF_BLEND_SRC_ALPHA ? BLEND_STRAIGHT
                                                : BLEND_OTHER;
}

static void fill(void *values, size_t count, uint32_t value)
{
    const words all = (words)splat((int32_t)value);
    size_t done = 0;
    for (; done + LANES <= count; done += LANES)
        store((uint32_t *)values + done, all);
    if (done < count)
        store_some((uint32_t *)values + done, all, (int)(count - done));
}

INLINE bool is_white(gf_color color)
{
    return (color.r & color.g & color.b & color.a) == 255;
}

INLINE shorts tint_half(shorts texels, shorts color)
{
    shorts product = texels * color + 128;
    return (product + (product >> 8)) >> 8;
}

INLINE words tint(words texels, words color)
{
    colors wide = widen(texels);
    return narrow((colors){tint_half(wide.low, widen(color).low), tint_half(wide.high, widen(color).low)});
}

INLINE words shade(words texels, const floats color[4])
{
    words pixels = {0};
    UNROLLED
    for (unsigned i = 0; i < 4; i++)
        pixels |= (words)round_within(to_floats((ints)(texels >> (8 * i) & 255)) * color[i], 0, 255) << (8 * i);
    return pixels;
}

/* GL numbers each ONE_MINUS factor just after its fellow. */
INLINE words blend_factors(gf_blend_factor factor, words source, words target, words constant)
{
    if (factor == GF_BLEND_SRC_ALPHA_SATURATE)
        return (words)lesser((ints)(source >> 24), (ints)(~target >> 24)) * 0x010101 | 0xff000000;
    bool is_one_minus = (factor + (factor >= GF_BLEND_CONSTANT_COLOR)) & 1;
    words factors = {0};
    switch (factor - is_one_minus) {
    case GF_BLEND_SRC_COLOR:
        factors = source;
        break;
    case GF_BLEND_SRC_ALPHA:
        factors = alphas(source);
        break;
    case GF_BLEND_DST_COLOR:
        factors = target;
        break;
    case GF_BLEND_DST_ALPHA:
        factors = alphas(target);
        break;
    case GF_BLEND_CONSTANT_COLOR:
        factors = constant;
        break;
    case GF_BLEND_CONSTANT_ALPHA:
        factors = alphas(constant);
        break;
    default:
        break;
    }
    return is_one_minus ? ~factors : factors;
}

static words blend_by_any_factors(const gf_draw_desc *draw, words source, words target)
{
    words constant = splat_color(draw->blend_color);
    return add_saturated(weigh(source, blend_factors(draw->blend.source, source, target, constant)),
                         weigh(target, blend_factors(draw->blend.destination, source, target, constant)));
}

/* Whether the lanes in `mask` simply take the source's colour. */
INLINE bool hides_target(blend_kind kind, words source, unsigned mask)
{
    return kind == BLEND_REPLACE || (kind != BLEND_OTHER && !(negatives((ints)(source >> 24) - 255) & mask));
}

INLINE words blend(const gf_draw_desc *draw, blend_kind kind, words source, words target)
{
    if (kind == BLEND_REPLACE)
        return source;
    if (kind == BLEND_OTHER)
        return blend_by_any_factors(draw, source, target);
    return add_saturated(kind == BLEND_STRAIGHT ? weigh(source, alphas(source)) : source,
                         weigh(target, ~alphas(source)));
}

#endif
