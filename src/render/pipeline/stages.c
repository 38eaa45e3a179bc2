/* The scalar stages, a pixel at a time. They define the pixels. */
#include "render/pipeline/deep.h"

#include "base/cpu.h"

static void interpolate(const gf_packet *packet, const gf_input_planes *planes, const gf_interpolant *inputs,
                        size_t count, uint64_t lanes)
{
    GF_EACH_LANE(lane, lanes) {
        int column = gf_column_of(packet, lane), row = gf_row_of(packet, lane);
        float w = 1 / gf_plane_at(gf_input_plane(planes, GF_PLANE_Q), column, row);
        for (const gf_interpolant *input = inputs; input < inputs + count; input++) {
            size_t at = input->plane;
            if (planes->is_constant[at])
                input->to->u[lane] = planes->bits[at];
            else
                input->to->f[lane] =
                    gf_plane_at(gf_input_plane(planes, at), column, row) * (planes->is_linear[at] ? 1 : w);
        }
    }
}

static void write_pixels(const gf_draw_state *state, const gf_packet *packet, const gf_shaded *shaded)
{
    const gf_band *band = packet->band;
    const gf_lanes *const *color = shaded->color;
    GF_EACH_LANE(lane, packet->covered) {
        int column = gf_column_of(packet, lane), row = gf_row_of(packet, lane);
        gf_fragment fragment = {.result = shaded->kept >> lane & 1 ? GF_FRAGMENT_DRAWN : GF_FRAGMENT_DISCARDED,
                                .color = {gf_byte_of(color[0]->f[lane]), gf_byte_of(color[1]->f[lane]),
                                          gf_byte_of(color[2]->f[lane]), gf_byte_of(color[3]->f[lane])},
                                .depth = gf_depth_of(shaded->z->f[lane])};
        gf_fragment_write(state, &fragment, band->pixels + (size_t)(row - band->top) * band->stride + column,
                          state->output->uses_depths ? band->depths + gf_depth_index(column, row - band->top) : NULL);
        if (band->watch && band->watch->column == column && band->watch->row == row)
            band->watch->on_fragment(band->watch->context, state->number, packet->triangles[lane / GF_BLOCK_LANES],
                                     &fragment);
    }
}

static void sample(const gf_texture *texture, const gf_lanes *u, const gf_lanes *v, uint64_t lanes, gf_lanes *texels)
{
    GF_EACH_LANE(lane, lanes)
        gf_put_in_lane(texels, lane,
                       gf_sample_taps(texture, gf_taps_at(&texture->u, texture->nearest, u->f[lane]),
                                      gf_taps_at(&texture->v, texture->nearest, v->f[lane])));
}

static void mix(gf_lanes *texels, const gf_lanes *others, const gf_lanes *weights, uint64_t lanes)
{
    GF_EACH_LANE(lane, lanes)
        gf_put_in_lane(texels, lane,
                       gf_mix(gf_color_in_lane(texels, lane), gf_color_in_lane(others, lane), weights->i[lane]));
}

static void unpack(const gf_lanes *texels, unsigned channel, uint64_t lanes, gf_lanes *result)
{
    GF_EACH_LANE(lane, lanes)
        result->f[lane] = (float)(texels->u[lane] >> 8 * channel & 255) * GF_BYTE_TO_FLOAT;
}

static void mix_deep(gf_lanes texels[4], const gf_lanes others[4], const gf_lanes *weights, uint64_t lanes)
{
    GF_EACH_LANE(lane, lanes)
        gf_deep_put(texels, lane, gf_deep_mix(gf_deep_in(texels, lane), gf_deep_in(others, lane), weights->i[lane]));
}

const gf_stages gf_stages_scalar = {NULL, interpolate, NULL,          write_pixels, sample,
                                    mix,  unpack,      gf_deep_write, NULL,         mix_deep};

const gf_stages *gf_stages_for(gf_isa isa)
{
    return GF_TABLE_FOR(isa, gf_stages);
}
