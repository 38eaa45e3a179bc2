/* The vector stages, from the same parts as the rasterizer's kernels. Include it after one instruction set's header. */
#ifndef GF_RENDER_PIPELINE_STAGES_VECTOR_H
#define GF_RENDER_PIPELINE_STAGES_VECTOR_H

#include "render/pipeline/stages.h"
#include "render/raster/vector/blend.h"
#include "render/raster/vector/sample.h"
#include "render/raster/vector/tests.h"

enum { VECTORS = GF_SHADER_LANES / LANES };

INLINE unsigned mask_at(uint64_t lanes, size_t at)
{
    return lanes >> at & ALL_LANES;
}

INLINE floats floats_at(const gf_lanes *values, size_t at)
{
    return (floats)load(values->f + at);
}

static void cover(const gf_small_edges *edges, int across, int down, uint16_t *masks)
{
    ints first[3];
    UNROLLED
    for (int i = 0; i < 3; i++)
        first[i] =
            edges->origin[i] + edges->per_column[i] * (lane_numbers() & 3) + edges->per_row[i] * (lane_numbers() >> 2);
    for (int row = 0; row < 4 * down; row += 4) {
        for (int column = 0; column < 4 * across; column += 4) {
            unsigned outside = 0;
            UNROLLED
            for (int part = 0; part < 4; part += BLOCK_ROWS) {
                ints signs = {0};
                UNROLLED
                for (int i = 0; i < 3; i++)
                    signs |= first[i] + (edges->per_column[i] * column + edges->per_row[i] * (row + part));
                outside |= negatives(signs) << 4 * part;
            }
            *masks++ = (uint16_t)~outside;
        }
    }
}

/* From a value for each block to one for each lane from `at` on. */
INLINE ints of_blocks(const int values[GF_PACKET_BLOCKS], size_t at)
{
    ints first = splat(values[at / GF_BLOCK_LANES]);
    if (LANES <= GF_BLOCK_LANES)
        return first;
    return (ints)pick(0xff, (words)first, (words)splat(values[(at + LANES - 1) / GF_BLOCK_LANES]));
}

INLINE floats plane_over(gf_plane plane, floats columns, floats rows)
{
    return fused(splat_float(plane.per_row), rows,
                 fused(splat_float(plane.per_column), columns, splat_float(plane.origin)));
}

INLINE void interpolate_vectors(const gf_packet *packet, const gf_input_planes *planes, const gf_interpolant *inputs,
                                size_t count, uint64_t lanes, size_t first, size_t vectors)
{
    floats columns[VECTORS], rows[VECTORS], w[VECTORS];
    UNROLLED
    for (size_t i = 0, at = first; i < vectors; i++, at += LANES) {
        columns[i] = to_floats(of_blocks(packet->columns, at) + (lane_numbers() & 3));
        rows[i] = to_floats(of_blocks(packet->rows, at) + ((lane_numbers() + (int)(at % GF_BLOCK_LANES)) >> 2 & 1));
        w[i] = 1.0f / plane_over(gf_input_plane(planes, GF_PLANE_Q), columns[i], rows[i]);
    }
    for (const gf_interpolant *input = inputs; input < inputs + count; input++) {
        const gf_plane plane = gf_input_plane(planes, input->plane);
        const bool is_constant = planes->is_constant[input->plane], is_linear = planes->is_linear[input->plane];
        const words bits = (words)splat((int32_t)planes->bits[input->plane]);
        uint32_t *to = input->to->u + first;
        UNROLLED
        for (size_t i = 0; i < vectors; i++, to += LANES) {
            words value = is_constant ? bits
                          : is_linear ? (words)plane_over(plane, columns[i], rows[i])
                                      : (words)(plane_over(plane, columns[i], rows[i]) * w[i]);
            store(to, vectors == 1 && LANES > GF_BLOCK_LANES ? pick(mask_at(lanes, first), value, load(to)) : value);
        }
    }
}

static void interpolate(const gf_packet *packet, const gf_input_planes *planes, const gf_interpolant *inputs,
                        size_t count, uint64_t lanes)
{
    if (lanes == UINT64_MAX) {
        interpolate_vectors(packet, planes, inputs, count, lanes, 0, VECTORS);
        return;
    }
    for (size_t at = (size_t)__builtin_ctzll(lanes) / LANES * LANES; at < GF_SHADER_LANES && mask_at(lanes, at);
         at += LANES)
        interpolate_vectors(packet, planes, inputs, count, lanes, at, 1);
}

/* Where each quad of the lanes from `at` on lies in the band's pixels, or in its depths. */
INLINE void find_quads(const gf_packet *packet, size_t at, bool of_depths, void *places[BLOCK_ROWS])
{
    const gf_band *band = packet->band;
    UNROLLED
    for (size_t i = 0; i < BLOCK_ROWS; i++) {
        size_t quad = at / BLOCK_COLUMNS + i;
        int column = packet->columns[quad / 2] & -BLOCK_COLUMNS,
            row = packet->rows[quad / 2] - band->top + (int)(quad % 2);
        places[i] = of_depths ? (void *)(band->depths + gf_depth_index(column, row))
                              : (void *)(band->pixels + (size_t)row * band->stride + column);
    }
}

INLINE unsigned test_vector(const gf_draw_state *state, const gf_packet *packet, const gf_lanes *z, size_t at,
                            unsigned mask)
{
    void *places[BLOCK_ROWS];
    find_quads(packet, at, true, places);
    words word = load_quads((const void *const *)places);
    ints depth = round_clamped(floats_at(z, at) * (float)GF_FARTHEST_DEPTH, 0, GF_FARTHEST_DEPTH);
    mask = test_depth_and_stencil(&state->output->fixed, state->is_back, &word, depth, mask);
    store_quads(places, word);
    return mask;
}

static uint64_t test(const gf_draw_state *state, const gf_packet *packet)
{
    uint64_t passed = 0;
    for (size_t at = 0; at < GF_SHADER_LANES; at += LANES)
        if (mask_at(packet->covered, at))
            passed |= (uint64_t)test_vector(state, packet, &packet->z, at, mask_at(packet->covered, at)) << at;
    return passed;
}

static void write_pixels(const gf_draw_state *state, const gf_packet *packet, const gf_shaded *shaded)
{
    const gf_output *output = state->output;
    const blender how = blender_of(output);
    const gf_blend_kind kind = output->blend_kind;
    const gf_shaded from = *shaded;
    const bool tests_alpha = output->fixed.alpha_func != GF_FUNC_ALWAYS, tests = output->uses_depths && !from.is_tested;
    for (size_t at = 0; at < GF_SHADER_LANES; at += LANES) {
        unsigned mask = mask_at(from.kept, at);
        if (!mask)
            continue;
        words source = {0};
        UNROLLED
        for (unsigned i = 0; i < 4; i++)
            source |= bytes_of(floats_at(from.color[i], at)) << (8 * i);
        if (tests_alpha)
            mask &= test_alpha(&output->fixed, source);
        if (tests)
            mask = test_vector(state, packet, from.z, at, mask);
        void *places[BLOCK_ROWS];
        find_quads(packet, at, false, places);
        if (mask != ALL_LANES || !hides_target(kind, source, ALL_LANES)) {
            words target = load_quads((const void *const *)places);
            source = pick(mask, blend(&how, kind, source, target), target);
        }
        store_quads(places, source);
    }
}

INLINE void sample_vectors(const gf_texture *texture, bool plain, const gf_lanes *u, const gf_lanes *v, uint64_t lanes,
                           gf_lanes *texels)
{
    const sampler source = sampler_of(texture);
    sample_plan plans[VECTORS];
    for (size_t at = 0; at < GF_SHADER_LANES; at += LANES)
        if (mask_at(lanes, at))
            plan_sample(&source, plain, floats_at(u, at), floats_at(v, at), mask_at(lanes, at), &plans[at / LANES]);
    for (size_t at = 0; at < GF_SHADER_LANES; at += LANES) {
        unsigned mask = mask_at(lanes, at);
        if (!mask)
            continue;
        words found = narrow(sample(&source, plain, &plans[at / LANES]));
        store(texels->u + at, mask == ALL_LANES ? found : pick(mask, found, load(texels->u + at)));
    }
}

static void sample_lanes(const gf_texture *texture, const gf_lanes *u, const gf_lanes *v, uint64_t lanes,
                         gf_lanes *texels)
{
    if (is_plain(texture))
        sample_vectors(texture, true, u, v, lanes, texels);
    else
        sample_vectors(texture, false, u, v, lanes, texels);
}

static void mix(gf_lanes *texels, const gf_lanes *others, const gf_lanes *weights, uint64_t lanes)
{
    for (size_t at = 0; at < GF_SHADER_LANES; at += LANES) {
        words first = load(texels->u + at);
        texel_pair pair = {widen(first), widen(load(others->u + at))};
        words mixed = narrow(mix_columns(pair, spread((ints)(load(weights->u + at) << 7))));
        store(texels->u + at, pick(mask_at(lanes, at), mixed, first));
    }
}

static void unpack(const gf_lanes *texels, unsigned channel, uint64_t lanes, gf_lanes *result)
{
    (void)lanes;
    UNROLLED
    for (size_t at = 0; at < GF_SHADER_LANES; at += LANES)
        store(result->f + at, (words)unit_channel(load(texels->u + at), channel));
}

#include "render/pipeline/deep_vector.h"

#define VECTOR_STAGES                                                                                                  \
    {                                                                                                                  \
        cover, interpolate, test, write_pixels, sample_lanes, mix, unpack, write_deep, sample_deep, mix_deep           \
    }

#endif
