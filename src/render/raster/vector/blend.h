/* Tint and blending, a pixel to each lane. */
#ifndef GF_RENDER_RASTER_VECTOR_BLEND_H
#define GF_RENDER_RASTER_VECTOR_BLEND_H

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
        pixels |= (words)round_clamped(to_floats((ints)(texels >> (8 * i) & 255)) * color[i], 0, 255) << (8 * i);
    return pixels;
}

INLINE floats unit_channel(words pixels, unsigned channel)
{
    return to_floats((ints)(pixels >> (8 * channel) & 255)) * GF_BYTE_TO_FLOAT;
}

INLINE words bytes_of(floats channel)
{
    return (words)round_clamped(channel * 255.0f, 0, 255);
}

INLINE words map_texels(words texels, const gf_texel_map *map, words color)
{
    if (map->is_swizzled) {
        words moved = {0};
        UNROLLED
        for (unsigned i = 0; i < 4; i++)
            moved |= (texels >> (8u * map->sources[i]) & 255) << (8 * i);
        texels = (moved & map->kept) | map->ones;
    }
    if (!map->is_scaled)
        return tint(texels, color);
    words pixels = {0};
    UNROLLED
    for (unsigned i = 0; i < 4; i++)
        pixels |= bytes_of(unit_channel(texels, i) * map->scales[0][i] * map->scales[1][i]) << (8 * i);
    return pixels;
}

/* GL numbers each ONE_MINUS_X factor just after X. */
INLINE words blend_factors(gf_blend_factor factor, words source, words target, words constant)
{
    if (factor == GF_BLEND_SRC_ALPHA_SATURATE)
        return (words)min_lanes((ints)(source >> 24), (ints)(~target >> 24)) * 0x010101 | 0xff000000;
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

INLINE words blend_by(gf_blend_func func, words source, words target, words constant)
{
    if (func.equation == GF_EQUATION_MIN)
        return source - subtract_saturated(source, target);
    if (func.equation == GF_EQUATION_MAX)
        return target + subtract_saturated(source, target);
    words a = weigh(source, blend_factors(func.source, source, target, constant));
    words b = weigh(target, blend_factors(func.destination, source, target, constant));
    return func.equation == GF_EQUATION_ADD        ? add_saturated(a, b)
           : func.equation == GF_EQUATION_SUBTRACT ? subtract_saturated(a, b)
                                                   : subtract_saturated(b, a);
}

static words blend_in_any_way(const gf_output *output, words source, words target)
{
    const gf_fixed_state *fixed = &output->fixed;
    words constant = splat_color(fixed->blend_color), result = blend_by(fixed->color_blend, source, target, constant);
    if (!gf_blend_funcs_equal(fixed->color_blend, fixed->alpha_blend))
        result ^= (result ^ blend_by(fixed->alpha_blend, source, target, constant)) & 0xff000000;
    return result ^ ((result ^ target) & output->masked_bits);
}

/* A blend's constants, as vectors. */
typedef struct blender {
    words source_from_alpha, source_inverted, target_from_alpha, target_inverted;
    const gf_output *output;
} blender;

INLINE blender blender_of(const gf_output *output)
{
    const words zero = {0};
    return (blender){zero + output->source_factors.from_alpha, zero + output->source_factors.inverted,
                     zero + output->target_factors.from_alpha, zero + output->target_factors.inverted, output};
}

/* Whether the lanes in `mask` simply take the source's colour. */
INLINE bool hides_target(gf_blend_kind kind, words source, unsigned mask)
{
    return kind == GF_KIND_REPLACE || (kind <= GF_KIND_OVER && !(negatives((ints)(source >> 24) - 255) & mask));
}

INLINE words blend(const blender *self, gf_blend_kind kind, words source, words target)
{
    if (kind == GF_KIND_REPLACE)
        return source;
    if (kind == GF_KIND_PREMULTIPLIED)
        return add_saturated(source, weigh_by_transparency(target, source));
    if (kind == GF_KIND_OTHER)
        return blend_in_any_way(self->output, source, target);
    words alpha = alphas(source);
    return add_saturated(weigh(source, (alpha & self->source_from_alpha) ^ self->source_inverted),
                         weigh(target, (alpha & self->target_from_alpha) ^ self->target_inverted));
}

#endif
