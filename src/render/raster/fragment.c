#include "render/raster/fragment.h"

static const gf_color white = {255, 255, 255, 255};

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
    return gf_min_int(gf_max_int(texel, 0), axis->stored - 1);
}

gf_taps gf_taps_at(const gf_texture_axis *axis, bool nearest, float u)
{
    float texels = fold(axis, u) * (float)axis->size, lowest = gf_axis_wraps_by_mask(axis) ? -GF_TEXEL_STEP_MAX : 0;
    int steps = gf_round_clamped((nearest ? floorf(texels) : texels) * GF_TEXEL_STEPS, lowest, GF_TEXEL_STEP_MAX);
    if (!nearest)
        steps -= GF_TEXEL_STEPS / 2; /* a texel's colour is at its centre */
    return (gf_taps){wrap_texel(axis, steps >> 8), wrap_texel(axis, (steps >> 8) + 1), steps & 255};
}

static uint8_t mix_channel(int a, int b, int weight)
{
    return (uint8_t)(a + (((b - a) * weight + 128) >> 8));
}

gf_color gf_mix(gf_color a, gf_color b, int weight)
{
    return (gf_color){mix_channel(a.r, b.r, weight), mix_channel(a.g, b.g, weight), mix_channel(a.b, b.b, weight),
                      mix_channel(a.a, b.a, weight)};
}

gf_color gf_sample_taps(const gf_texture *texture, gf_taps columns, gf_taps rows)
{
    const gf_color *first = texture->texels + (size_t)rows.first * texture->stride;
    const gf_color *second = texture->texels + (size_t)rows.second * texture->stride;
    return gf_mix(gf_mix(first[columns.first], first[columns.second], columns.weight),
                  gf_mix(second[columns.first], second[columns.second], columns.weight), rows.weight);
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

static gf_color map_texel(gf_color texel, const gf_texel_map *map, gf_color color)
{
    const uint8_t given[4] = {texel.r, texel.g, texel.b, texel.a};
    uint8_t channels[4];
    for (int i = 0; i < 4; i++) {
        channels[i] = (uint8_t)((given[map->sources[i]] & map->kept >> 8 * i) | map->ones >> 8 * i);
        if (map->is_scaled)
            channels[i] = gf_byte_of((float)channels[i] * GF_BYTE_TO_FLOAT * map->scales[0][i] * map->scales[1][i]);
    }
    texel = (gf_color){channels[0], channels[1], channels[2], channels[3]};
    return map->is_scaled ? texel : tint(texel, color);
}

static gf_color shade(gf_color texel, const gf_planes *planes, bool is_straight, int column, int row, float w)
{
    uint8_t channels[4] = {texel.r, texel.g, texel.b, texel.a};
    for (int i = 0; i < 4; i++) {
        float color = gf_plane_at(planes->color[i], column, row) * w;
        if (is_straight && i < 3)
            color *= gf_plane_at(planes->color[3], column, row) * w;
        channels[i] = (uint8_t)gf_round_clamped((float)channels[i] * color, 0, 255);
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
    uint8_t room = (uint8_t)gf_min_int(source.a, 255 - target.a);
    return (gf_color){room, room, room, 255};
}

/* Nearly product / 255. Each of a blend's two products is rounded by itself. */
static int to_byte(int product)
{
    return (product + (product >> 8) + 128) >> 8;
}

static uint8_t blend_channel(gf_blend_equation equation, int source, int source_factor, int target, int target_factor)
{
    if (equation == GF_EQUATION_MIN || equation == GF_EQUATION_MAX)
        return (uint8_t)(equation == GF_EQUATION_MIN ? gf_min_int(source, target) : gf_max_int(source, target));
    int a = to_byte(source * source_factor), b = to_byte(target * target_factor);
    int sum = equation == GF_EQUATION_ADD ? a + b : equation == GF_EQUATION_SUBTRACT ? a - b : b - a;
    return (uint8_t)gf_clamp_int(sum, 0, 255);
}

static gf_color blend_by(gf_blend_func func, gf_color source, gf_color target, gf_color constant)
{
    gf_color s = blend_factor(func.source, source, target, constant);
    gf_color t = blend_factor(func.destination, source, target, constant);
    return (gf_color){blend_channel(func.equation, source.r, s.r, target.r, t.r),
                      blend_channel(func.equation, source.g, s.g, target.g, t.g),
                      blend_channel(func.equation, source.b, s.b, target.b, t.b),
                      blend_channel(func.equation, source.a, s.a, target.a, t.a)};
}

static gf_color blend(const gf_fixed_state *fixed, gf_color source, gf_color target)
{
    gf_color result = blend_by(fixed->color_blend, source, target, fixed->blend_color);
    if (!gf_blend_funcs_equal(fixed->color_blend, fixed->alpha_blend))
        result.a = blend_by(fixed->alpha_blend, source, target, fixed->blend_color).a;
    unsigned masked = fixed->masked_channels;
    return (gf_color){masked & GF_CHANNEL_RED ? target.r : result.r, masked & GF_CHANNEL_GREEN ? target.g : result.g,
                      masked & GF_CHANNEL_BLUE ? target.b : result.b, masked & GF_CHANNEL_ALPHA ? target.a : result.a};
}

/* GL's number for a function has a bit for each of less, equal and greater. */
static bool compares(gf_compare_func func, uint32_t incoming, uint32_t stored)
{
    return func & (incoming < stored ? 1 : incoming == stored ? 2 : 4);
}

static uint32_t stencil_after(gf_stencil_op op, uint32_t stored, uint32_t reference)
{
    switch (op) {
    case GF_STENCIL_ZERO:
        return 0;
    case GF_STENCIL_INVERT:
        return ~stored;
    case GF_STENCIL_REPLACE:
        return reference;
    case GF_STENCIL_INCREMENT:
        return stored + (stored < 255);
    case GF_STENCIL_DECREMENT:
        return stored - (stored > 0);
    case GF_STENCIL_INCREMENT_WRAP:
        return stored + 1;
    case GF_STENCIL_DECREMENT_WRAP:
        return stored - 1;
    case GF_STENCIL_KEEP:
        break;
    }
    return stored;
}

static gf_fragment_result test_depth_and_stencil(const gf_fixed_state *fixed, bool is_back, uint32_t incoming,
                                                 uint32_t *word)
{
    uint32_t depth = *word & GF_FARTHEST_DEPTH, stencil = *word >> GF_STENCIL_SHIFT;
    gf_fragment_result result = !fixed->depth_test || compares(fixed->depth_func, incoming, depth)
                                    ? GF_FRAGMENT_DRAWN
                                    : GF_FRAGMENT_FAILED_DEPTH;
    if (fixed->stencil_test) {
        const gf_stencil *face = &fixed->stencil[is_back];
        if (!compares(face->func, face->reference & face->read_mask, stencil & face->read_mask))
            result = GF_FRAGMENT_FAILED_STENCIL;
        gf_stencil_op op = result == GF_FRAGMENT_DRAWN          ? face->pass
                           : result == GF_FRAGMENT_FAILED_DEPTH ? face->depth_fail
                                                                : face->fail;
        stencil ^= (stencil ^ stencil_after(op, stencil, face->reference)) & face->write_mask;
    }
    if (result == GF_FRAGMENT_DRAWN && fixed->depth_test && fixed->depth_write)
        depth = incoming;
    *word = stencil << GF_STENCIL_SHIFT | depth;
    return result;
}

void gf_fragment_write(const gf_draw_state *state, gf_fragment *fragment, gf_color *pixel, uint32_t *depth)
{
    const gf_output *output = state->output;
    fragment->before = *pixel;
    fragment->depth_before = output->uses_depths ? *depth & GF_FARTHEST_DEPTH : 0;
    if (fragment->result == GF_FRAGMENT_DRAWN &&
        !compares(output->fixed.alpha_func, fragment->color.a, output->fixed.alpha_reference))
        fragment->result = GF_FRAGMENT_FAILED_CUTOFF;
    if (fragment->result == GF_FRAGMENT_DRAWN && state->opaque_after_cutoff)
        fragment->color.a = 255;
    if (fragment->result == GF_FRAGMENT_DRAWN && output->uses_depths)
        fragment->result = test_depth_and_stencil(&output->fixed, state->is_back, fragment->depth, depth);
    if (fragment->result == GF_FRAGMENT_DRAWN)
        *pixel = blend(&output->fixed, fragment->color, *pixel);
    fragment->after = *pixel;
}

gf_fragment gf_fragment_draw(const gf_draw_state *state, const gf_planes *planes, int column, int row, gf_color *pixel,
                             uint32_t *depth)
{
    gf_fragment fragment = {.texel = white, .depth = gf_depth_of(gf_plane_at(planes->z, column, row))};
    float w = 1 / gf_plane_at(planes->q, column, row);
    fragment.texcoord = (gf_vec2){gf_plane_at(planes->uq, column, row) * w, gf_plane_at(planes->vq, column, row) * w};

    const gf_texture *texture = &state->texture;
    if (texture->texels) {
        fragment.columns = gf_taps_at(&texture->u, texture->nearest, fragment.texcoord.x);
        fragment.rows = gf_taps_at(&texture->v, texture->nearest, fragment.texcoord.y);
        fragment.texel = gf_sample_taps(texture, fragment.columns, fragment.rows);
    }
    fragment.color = state->shaded ? shade(fragment.texel, planes, state->straight_colors, column, row, w)
                     : state->map  ? map_texel(fragment.texel, state->map, state->color)
                                   : tint(fragment.texel, state->color);
    gf_fragment_write(state, &fragment, pixel, depth);
    return fragment;
}

const char *gf_fragment_result_name(gf_fragment_result result)
{
    static const char *const names[] = {[GF_FRAGMENT_DRAWN] = "drawn",
                                        [GF_FRAGMENT_FAILED_CUTOFF] = "failed_cutoff",
                                        [GF_FRAGMENT_FAILED_DEPTH] = "failed_depth",
                                        [GF_FRAGMENT_FAILED_STENCIL] = "failed_stencil",
                                        [GF_FRAGMENT_DISCARDED] = "discarded"};
    return names[result];
}
