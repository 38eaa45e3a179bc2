#include "raster/fragment.h"

static const gf_color white = {255, 255, 255, 255};

static float plane_at(gf_plane plane, int column, int row)
{
    return fmaf(plane.per_row, (float)row, fmaf(plane.per_column, (float)column, plane.origin));
}

/* Brings a coordinate into 0..1, where wrapping whole texels would not do. */
static float fold(const gf_texture_axis *axis, float u)
{
    if (axis->wrap == GF_WRAP_MIRROR)
        return fabsf(u - 2 * rintf(u * 0.5f));
    if (axis->wrap == GF_WRAP_REPEAT && !gf_axis_wraps_by_mask(axis))
        return u - floorf(u);
    return u;
}

static int wrap_texel(const gf_texture_axis *axis, int texel)
{
    if (axis->wrap == GF_WRAP_REPEAT)
        texel = (texel % axis->size + axis->size) % axis->size;
    return gf_lesser(gf_greater(texel, 0), axis->stored - 1);
}

static gf_taps taps_at(const gf_texture_axis *axis, bool nearest, float u)
{
    float texels = fold(axis, u) * (float)axis->size, lowest = gf_axis_wraps_by_mask(axis) ? -GF_FARTHEST_STEP : 0;
    int steps = gf_round_within((nearest ? floorf(texels) : texels) * GF_TEXEL_STEPS, lowest, GF_FARTHEST_STEP);
    if (!nearest)
        steps -= GF_TEXEL_STEPS / 2; /* a texel's colour is at its centre */
    return (gf_taps){wrap_texel(axis, steps >> 8), wrap_texel(axis, (steps >> 8) + 1), steps & 255};
}

static uint8_t mix_channel(int a, int b, int weight)
{
    return (uint8_t)(a + (((b - a) * weight + 128) >> 8));
}

static gf_color mix(gf_color a, gf_color b, int weight)
{
    return (gf_color){mix_channel(a.r, b.r, weight), mix_channel(a.g, b.g, weight), mix_channel(a.b, b.b, weight),
                      mix_channel(a.a, b.a, weight)};
}

static gf_color sample(const gf_texture *texture, gf_taps columns, gf_taps rows)
{
    const gf_color *first = texture->texels + (size_t)rows.first * texture->stride;
    const gf_color *second = texture->texels + (size_t)rows.second * texture->stride;
    return mix(mix(first[columns.first], first[columns.second], columns.weight),
               mix(second[columns.first], second[columns.second], columns.weight), rows.weight);
}

static uint8_t tint_channel(int texel, int color)
{
    return (uint8_t)((texel * color + 127) / 255);
}

static gf_color tint(gf_color texel, gf_color color)
{
    return (gf_color){tint_channel(texel.r, color.r), tint_channel(texel.g, color.g), tint_channel(texel.b, color.b),
                      tint_channel(texel.a, color.a)};
}

static gf_color shade(gf_color texel, const gf_planes *planes, int column, int row, float w)
{
    uint8_t channels[4] = {texel.r, texel.g, texel.b, texel.a};
    for (int i = 0; i < 4; i++) {
        float color = plane_at(planes->color[i], column, row) * w;
        channels[i] = (uint8_t)gf_round_within((float)channels[i] * color, 0, 255);
    }
    return (gf_color){channels[0], channels[1], channels[2], channels[3]};
}

static gf_color grey(uint8_t level)
{
    return (gf_color){level, level, level, level};
}

static gf_color one_minus(gf_color color)
{
    return (gf_color){(uint8_t)~color.r, (uint8_t)~color.g, (uint8_t)~color.b, (uint8_t)~color.a};
}

static gf_color blend_factor(gf_blend_factor factor, gf_color source, gf_color target, gf_color constant)
{
    switch (factor) {
    case GF_BLEND_ZERO:
        return grey(0);
    case GF_BLEND_ONE:
        return white;
    case GF_BLEND_SRC_COLOR:
        return source;
    case GF_BLEND_ONE_MINUS_SRC_COLOR:
        return one_minus(source);
    case GF_BLEND_SRC_ALPHA:
        return grey(source.a);
    case GF_BLEND_ONE_MINUS_SRC_ALPHA:
        return one_minus(grey(source.a));
    case GF_BLEND_DST_ALPHA:
        return grey(target.a);
    case GF_BLEND_ONE_MINUS_DST_ALPHA:
        return one_minus(grey(target.a));
    case GF_BLEND_DST_COLOR:
        return target;
    case GF_BLEND_ONE_MINUS_DST_COLOR:
        return one_minus(target);
    case GF_BLEND_CONSTANT_COLOR:
        return constant;
    case GF_BLEND_ONE_MINUS_CONSTANT_COLOR:
        return one_minus(constant);
    case GF_BLEND_CONSTANT_ALPHA:
        return grey(constant.a);
    case GF_BLEND_ONE_MINUS_CONSTANT_ALPHA:
        return one_minus(grey(constant.a));
    case GF_BLEND_SRC_ALPHA_SATURATE:
        break;
    }
    uint8_t room = (uint8_t)gf_lesser(source.a, 255 - target.a);
    return (gf_color){room, room, room, 255};
}

/* Nearly product / 255. Each of a blend's two products is rounded by itself. */
static int to_byte(int product)
{
    return (product + (product >> 8) + 128) >> 8;
}

static uint8_t blend_channel(int source, int source_factor, int target, int target_factor)
{
    return (uint8_t)gf_lesser(to_byte(source * source_factor) + to_byte(target * target_factor), 255);
}

static gf_color blend(const gf_draw_desc *draw, gf_color source, gf_color target)
{
    gf_color s = blend_factor(draw->blend.source, source, target, draw->blend_color);
    gf_color t = blend_factor(draw->blend.destination, source, target, draw->blend_color);
    return (gf_color){blend_channel(source.r, s.r, target.r, t.r), blend_channel(source.g, s.g, target.g, t.g),
                      blend_channel(source.b, s.b, target.b, t.b), blend_channel(source.a, s.a, target.a, t.a)};
}

static gf_fate fate_of(const gf_paint *paint, const gf_fragment *fragment)
{
    if (fragment->color.a < paint->draw->alpha_cutoff)
        return GF_FATE_FAILED_CUTOFF;
    if (!paint->tests_depth)
        return GF_FATE_DRAWN;
    bool passes = paint->draw->depth_test == GF_DEPTH_LESS ? fragment->depth < fragment->depth_before
                                                           : fragment->depth <= fragment->depth_before;
    return passes ? GF_FATE_DRAWN : GF_FATE_FAILED_DEPTH;
}

gf_fragment gf_fragment_draw(const gf_paint *paint, const gf_planes *planes, int column, int row, gf_color *pixel,
                             uint32_t *depth)
{
    gf_fragment fragment = {.texel = white, .before = *pixel, .depth_before = paint->tests_depth ? *depth : 0};
    float z = plane_at(planes->z, column, row), w = 1 / plane_at(planes->q, column, row);
    fragment.depth = (uint32_t)gf_round_within(z * GF_FARTHEST_DEPTH, 0, GF_FARTHEST_DEPTH);
    fragment.texcoord = (gf_vec2){plane_at(planes->uq, column, row) * w, plane_at(planes->vq, column, row) * w};

    const gf_texture *texture = &paint->texture;
    if (texture->texels) {
        fragment.columns = taps_at(&texture->u, texture->nearest, fragment.texcoord.x);
        fragment.rows = taps_at(&texture->v, texture->nearest, fragment.texcoord.y);
        fragment.texel = sample(texture, fragment.columns, fragment.rows);
    }
    fragment.color = paint->shaded ? shade(fragment.texel, planes, column, row, w) : tint(fragment.texel, paint->color);

    fragment.fate = fate_of(paint, &fragment);
    if (fragment.fate == GF_FATE_DRAWN) {
        *pixel = blend(paint->draw, fragment.color, *pixel);
        if (paint->writes_depth)
            *depth = fragment.depth;
    }
    fragment.after = *pixel;
    return fragment;
}
