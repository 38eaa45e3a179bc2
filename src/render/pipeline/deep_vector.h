/* deep.c's commonest cases, with a pixel in each lane. Include it after find_quads. */
#ifndef GF_RENDER_PIPELINE_DEEP_VECTOR_H
#define GF_RENDER_PIPELINE_DEEP_VECTOR_H

#include "render/pipeline/deep.h"

INLINE floats choose_floats(ints condition, floats yes, floats no)
{
    return (floats)choose(condition, (ints)yes, (ints)no);
}

INLINE floats round_to_half(floats value)
{
    floats size = magnitude(value);
    size = choose_floats((size > 65504) & (size < INFINITY), splat_float(65504), size);
    size = choose_floats(size < 0x1p-14f, round_down(size * 0x1p24f) * 0x1p-24f, size);
    return (floats)(((ints)size & ~0x1fff) | ((ints)value & INT32_MIN));
}

INLINE floats weigh_by_alpha(const gf_deep_factor *how, int channel, floats color, floats alpha)
{
    floats weight = how->base[channel] + (floats)(((ints)alpha & how->source_alpha[channel]) ^ how->sign[channel]);
    return (floats)((ints)(color * weight) & (weight != 0));
}

INLINE void write_deep_vector(const gf_deep_target *how, const gf_packet *packet, const gf_shaded *shaded, size_t at)
{
    const unsigned mask = mask_at(shaded->kept, at);
    void *places[4][BLOCK_ROWS];
    words pixels[4], bytes = {0};
    UNROLLED
    for (int i = 0; i < 4; i++) {
        UNROLLED
        for (size_t quad = 0; quad < BLOCK_ROWS; quad++)
            places[i][quad] = gf_image_floats_at(how->image, gf_column_of(packet, at + 4 * quad) + i,
                                                 gf_row_of(packet, at + 4 * quad));
        pixels[i] = load_quads((const void *const *)places[i]);
    }
    transpose(pixels);
    const floats alpha = floats_at(shaded->color[3], at);
    UNROLLED
    for (int c = 0; c < 4; c++) {
        floats color = floats_at(shaded->color[c], at);
        if (how->blends)
            color = weigh_by_alpha(&how->factors[0], c, color, alpha) +
                    weigh_by_alpha(&how->factors[1], c, (floats)pixels[c], alpha);
        if (how->precision == GF_PRECISION_HALF)
            color = round_to_half(color);
        pixels[c] = pick(how->masked[c] ? 0 : mask, (words)color, pixels[c]);
        bytes |= bytes_of((floats)pixels[c]) << 8 * c;
    }
    transpose(pixels);
    UNROLLED
    for (int i = 0; i < 4; i++)
        store_quads(places[i], pixels[i]);
    find_quads(packet, at, false, places[0]);
    store_quads(places[0], pick(mask, bytes, load_quads((const void *const *)places[0])));
}

static void write_deep(const gf_deep_target *target, const gf_draw_state *state, const gf_packet *packet,
                       const gf_shaded *shaded)
{
    if (!target->is_by_alpha || target->precision < GF_PRECISION_HALF || gf_deep_needs_tests(state, packet, shaded)) {
        gf_deep_write(target, state, packet, shaded);
        return;
    }
    for (size_t at = 0; at < GF_SHADER_LANES; at += LANES) {
        if (!mask_at(shaded->kept, at))
            continue;
        bool is_inside = true;
        UNROLLED
        for (size_t lane = at + 3; lane < at + LANES; lane += 4)
            is_inside &=
                gf_column_of(packet, lane) < target->image->width && gf_row_of(packet, lane) < target->image->height;
        if (is_inside) {
            write_deep_vector(target, packet, shaded, at);
        } else {
            gf_shaded part = *shaded;
            part.kept &= (uint64_t)ALL_LANES << at;
            gf_deep_write(target, state, packet, &part);
        }
    }
}

/* Each quad's tap for its `index`th lane. */
INLINE floats load_taps(const float *first, const int32_t offsets[LANES], int index)
{
    const void *taps[BLOCK_ROWS];
    UNROLLED
    for (int quad = 0; quad < BLOCK_ROWS; quad++)
        taps[quad] = first + 4 * (size_t)offsets[4 * quad + index];
    return (floats)load_quads(taps);
}

INLINE floats mix_floats(floats a, floats b, floats weights)
{
    return choose_floats(weights != 0, a + (b - a) * weights, a);
}

/* Of a coordinate whose taps are all inside, in steps from the first texel's centre; or else negative. */
INLINE ints inner_steps(floats u, int size, bool nearest)
{
    floats texels = u * (float)size;
    ints is_inside = (texels >= 0.5f) & (texels < (float)size - 1);
    texels = choose_floats(is_inside, texels, splat_float(-1));
    return nearest ? nearest_int(round_down(texels)) * GF_TEXEL_STEPS
                   : nearest_int(texels * (float)GF_TEXEL_STEPS) - GF_TEXEL_STEPS / 2;
}

static uint64_t sample_deep(const gf_image *image, bool nearest, const gf_lanes *u, const gf_lanes *v, uint64_t lanes,
                            gf_lanes texels[4])
{
    const float *top = image->floats, *bottom = top + 4 * (size_t)image->width;
    uint64_t left = lanes;
    for (size_t at = 0; at < GF_SHADER_LANES; at += LANES) {
        ints s = inner_steps(floats_at(u, at), image->width, nearest),
             t = inner_steps(floats_at(v, at), image->height, nearest);
        const unsigned mask = mask_at(lanes, at) & ~negatives(s | t);
        if (!mask)
            continue;
        left &= ~((uint64_t)mask << at);
        int32_t offsets[LANES];
        store(offsets, pick(mask, (words)((t >> 8) * image->width + (s >> 8)), (words){0}));
        const words across = (words)(to_floats(s & 255) / GF_TEXEL_STEPS),
                    down = (words)(to_floats(t & 255) / GF_TEXEL_STEPS);
        words found[4];
        UNROLLED
        for (int i = 0; i < 4; i++) {
            const ints own = (lane_numbers() & ~3) + i;
            floats color = load_taps(top, offsets, i), weights = (floats)permute(across, own);
            if (!nearest)
                color =
                    mix_floats(mix_floats(color, load_taps(top + 4, offsets, i), weights),
                               mix_floats(load_taps(bottom, offsets, i), load_taps(bottom + 4, offsets, i), weights),
                               (floats)permute(down, own));
            found[i] = (words)color;
        }
        transpose(found);
        UNROLLED
        for (int c = 0; c < 4; c++)
            store(texels[c].u + at, pick(mask, found[c], load(texels[c].u + at)));
    }
    return left;
}

static void mix_deep(gf_lanes texels[4], const gf_lanes others[4], const gf_lanes *weights, uint64_t lanes)
{
    for (size_t at = 0; at < GF_SHADER_LANES; at += LANES) {
        floats parts = to_floats((ints)pick(mask_at(lanes, at), load(weights->u + at), (words){0})) / GF_TEXEL_STEPS;
        UNROLLED
        for (int c = 0; c < 4; c++)
            store(texels[c].u + at, (words)mix_floats(floats_at(&texels[c], at), floats_at(&others[c], at), parts));
    }
}

#endif
