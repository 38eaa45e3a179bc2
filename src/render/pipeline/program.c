/* Cuts triangles into blocks, and takes them through the shader a packet at a time. */
#include "render/pipeline/program.h"

#include "render/pipeline/lookup.h"

#include <stdlib.h>

enum {
    WIDE_ROW = 32,
    PACKET_COLUMNS = GF_SHADER_LANES / 4,
    SMALL_SQUARES = 16,               /* across its bounds, in a triangle whose every square is tried */
    SMALL_SIDE = 1024 * GF_SUBPIXELS, /* of such a triangle, so that its edges' values fit 32 bits */
};

typedef float quad __attribute__((vector_size(16)));
typedef int32_t quad_bits __attribute__((vector_size(16)));

typedef struct packer {
    gf_packet packet;
    size_t block_count;
    size_t first_block; /* the first that the present triangle has yet to interpolate */

    gf_input_planes planes; /* of the present triangle */
    uint32_t triangle;
    gf_interpolant inputs[GF_SHADER_INPUTS + 1];
    size_t input_count, varying_count;

    gf_program_scratch *thread;
    const gf_band *band;
    const gf_draw_state *state;
    const gf_stages *stages;
    gf_shaded shaded;
} packer;

static void tell_texel(const packer *self, const gf_pipeline_watch *watch, const gf_lookup *lookup)
{
    const gf_sampler *sampler = &self->state->program->samplers[lookup->sampler];
    int column, row;
    GF_EACH_LANE(lane, self->packet.covered & lookup->lanes)
        if (gf_column_of(&self->packet, lane) == watch->column && gf_row_of(&self->packet, lane) == watch->row &&
            gf_texel_under(sampler, lookup, lane, &column, &row))
            watch->on_texel(watch->context, lookup->sampler, column, row);
}

static void look_up(void *context, const gf_lookup *lookup)
{
    const packer *self = context;
    if (self->state->program->watch)
        tell_texel(self, self->state->program->watch, lookup);
    gf_look_up(self->stages, &self->state->program->samplers[lookup->sampler], lookup);
}

static void put_plane(gf_input_planes *planes, size_t index, gf_plane plane)
{
    planes->per_column[index] = plane.per_column;
    planes->per_row[index] = plane.per_row;
    planes->origin[index] = plane.origin;
}

static quad_bits load_quad(const void *from)
{
    quad_bits value;
    memcpy(&value, from, sizeof value);
    return value;
}

static void store_quad(void *to, quad_bits value)
{
    memcpy(to, &value, sizeof value);
}

/* gf_plane_through and gf_is_constant, for four varyings at a time. A vertex has room for a multiple of four. */
static void set_up(packer *self, const gf_triangle *triangle)
{
    gf_input_planes *planes = &self->planes;
    const gf_vertex_slot *const *corners = triangle->corners;
    const gf_vertex *a = &corners[0]->vertex, *b = &corners[1]->vertex, *c = &corners[2]->vertex;
    const gf_gradients g = gf_gradients_of(a, b, c);
    put_plane(planes, GF_PLANE_Z, gf_plane_through(&g, a->z, b->z, c->z));
    put_plane(planes, GF_PLANE_Q, gf_plane_through(&g, a->q, b->q, c->q));
    self->triangle = triangle->number;
    for (size_t slot = 0; slot < self->varying_count; slot += 4) {
        const quad_bits is_linear = load_quad(planes->is_linear + slot);
        quad_bits bits[3];
        quad values[3];
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) {
            bits[i] = load_quad(gf_varyings_of(corners[i]) + slot);
            values[i] =
                (quad)((bits[i] & is_linear) | ((quad_bits)((quad)bits[i] * corners[i]->vertex.q) & ~is_linear));
        }
        quad a01 = values[0] - values[1], a20 = values[2] - values[0];
        quad per_column = a01 * g.y20 - a20 * g.y01, per_row = a20 * g.x01 - a01 * g.x20;
        store_quad(planes->per_column + slot, (quad_bits)per_column);
        store_quad(planes->per_row + slot, (quad_bits)per_row);
        store_quad(planes->origin + slot, (quad_bits)(values[0] - (per_column * g.x0 + per_row * g.y0)));
        store_quad(planes->is_constant + slot, (bits[0] == bits[1]) & (bits[0] == bits[2]));
        store_quad(planes->bits + slot, bits[0]);
    }
}

static void interpolate(packer *self)
{
    size_t count = self->block_count - self->first_block;
    if (count > 0)
        self->stages->interpolate(&self->packet, &self->planes, self->inputs, self->input_count,
                                  UINT64_MAX >> (GF_SHADER_LANES - count * GF_BLOCK_LANES)
                                                    << self->first_block * GF_BLOCK_LANES);
    self->first_block = self->block_count;
}

static uint64_t whole_quads(uint64_t lanes)
{
    lanes |= (lanes & 0x5555555555555555) << 1 | (lanes >> 1 & 0x5555555555555555);
    return lanes | (lanes & 0x0f0f0f0f0f0f0f0f) << 4 | (lanes >> 4 & 0x0f0f0f0f0f0f0f0f);
}

static void shade(packer *self)
{
    gf_program_scratch *thread = self->thread;
    gf_shaded *shaded = &self->shaded;
    shaded->kept = shaded->is_tested ? self->stages->test(self->state, &self->packet) : self->packet.covered;
    if (shaded->kept && self->state->number < thread->endless_draw) {
        uint64_t lanes = self->state->program->needs_quads ? whole_quads(shaded->kept) : shaded->kept;
        if (!gf_shader_run(&thread->scratch, &lanes))
            thread->endless_draw = self->state->number;
        shaded->kept &= lanes;
        if (self->state->program->deep)
            self->stages->write_deep(self->state->program->deep, self->state, &self->packet, shaded);
        else
            self->stages->write(self->state, &self->packet, shaded);
    }
    self->packet.covered = self->block_count = self->first_block = 0;
}

static inline void put_block(packer *self, size_t block, int column, int row)
{
    self->packet.columns[block] = column;
    self->packet.rows[block] = row;
    self->packet.triangles[block] = self->triangle;
}

static inline void add_block(packer *self, int column, int row, unsigned mask)
{
    put_block(self, self->block_count, column, row);
    self->packet.covered |= (uint64_t)mask << self->block_count * GF_BLOCK_LANES;
    if (++self->block_count == GF_PACKET_BLOCKS) {
        interpolate(self);
        shade(self);
    }
}

/* Makes the count of blocks even, with one that covers nothing in the other half of the last one's square. */
static void pair_last_block(packer *self)
{
    size_t count = self->block_count;
    if (count % 2)
        add_block(self, self->packet.columns[count - 1], self->packet.rows[count - 1] ^ 2, 0);
}

static inline void add_square(packer *self, int column, int row, unsigned mask)
{
    for (; mask; mask >>= GF_BLOCK_LANES, row += 2) {
        size_t last = (self->block_count - 1) % GF_PACKET_BLOCKS;
        if (!(mask & 255))
            continue;
        if (self->block_count % 2 && self->packet.columns[last] == column && self->packet.rows[last] == row)
            pair_last_block(self);
        add_block(self, column, row, mask & 255);
    }
}

/* PACKET_COLUMNS of four rows, all covered, when the packet is empty. */
static void add_whole_packet(packer *self, int column, int row)
{
#pragma GCC unroll 8
    for (int block = 0; block < GF_PACKET_BLOCKS; block++)
        put_block(self, (size_t)block, column + block / 2 * 4, row + block % 2 * 2);
    self->packet.covered = UINT64_MAX;
    self->block_count = GF_PACKET_BLOCKS;
    interpolate(self);
    shade(self);
}

static unsigned pixels_before(int end, int column)
{
    return (1u << gf_clamp_int(end - column, 0, 4)) - 1;
}

/* Four rows. Its blocks go two to a square, whose texels lie close together. */
static void add_squares(packer *self, const gf_span spans[4], int row)
{
    gf_span any = {INT32_MAX, 0}, all = {0, INT32_MAX};
    for (int i = 0; i < 4; i++) {
        all = (gf_span){gf_max_int(all.left, spans[i].left), gf_min_int(all.right, spans[i].right)};
        if (spans[i].left < spans[i].right)
            any = (gf_span){gf_min_int(any.left, spans[i].left), gf_max_int(any.right, spans[i].right)};
    }
    bool is_wide = all.right - all.left >= WIDE_ROW;
    for (int column = any.left & -4; column < any.right; column += 4) {
        if (is_wide && column >= all.left && column + 4 <= all.right) {
            pair_last_block(self);
            for (; self->block_count == 0 && column + PACKET_COLUMNS + 4 <= all.right; column += PACKET_COLUMNS)
                add_whole_packet(self, column, row);
            add_square(self, column, row, 0xffff);
            continue;
        }
        unsigned mask = 0;
        for (int i = 0; i < 4; i++)
            mask |= (pixels_before(spans[i].right, column) & ~pixels_before(spans[i].left, column)) << 4 * i;
        add_square(self, column, row, mask);
    }
}

static void add_by_spans(packer *self, const gf_triangle *triangle, gf_box box)
{
    const gf_band *band = self->band;
    gf_span spans[GF_BAND_ROWS] = {{0}};
    gf_triangle_spans(triangle, band->rows_run_down, box, spans + (box.top - band->top));
    set_up(self, triangle);
    for (int row = box.top & -4; row < box.bottom; row += 4)
        add_squares(self, spans + (row - band->top), row);
}

/* The rows of a square that are before `end`. */
static unsigned rows_before(int end, int row)
{
    return (1u << 4 * gf_clamp_int(end - row, 0, 4)) - 1;
}

/* False, with nothing added, if the triangle is not small. */
static bool add_small(packer *self, const gf_triangle *triangle, gf_box box)
{
    const int left = box.left & -4, top = box.top & -4, across = (box.right - left + 3) / 4,
              down = (box.bottom - top + 3) / 4;
    if (!self->stages->cover || across > SMALL_SQUARES)
        return false;
    gf_small_edges edges;
    for (int i = 0; i < 3; i++) {
        gf_edge edge = gf_edge_between(&triangle->corners[i]->vertex, &triangle->corners[(i + 1) % 3]->vertex,
                                       self->band->rows_run_down);
        if (llabs(edge.per_column) + llabs(edge.per_row) > SMALL_SIDE)
            return false;
        edges.per_column[i] = (int32_t)edge.per_column;
        edges.per_row[i] = (int32_t)edge.per_row;
        edges.origin[i] = (int32_t)(edge.origin + edge.per_column * left + edge.per_row * top);
    }
    uint16_t masks[SMALL_SQUARES * GF_BAND_ROWS / 4];
    self->stages->cover(&edges, across, down, masks);
    /* Only the squares at its rim can reach out of the box. */
    const unsigned first_column = ~pixels_before(box.left, left) % 16 * 0x1111,
                   last_column = pixels_before(box.right, left + 4 * (across - 1)) * 0x1111;
    uint64_t filled = 0;
    for (int row = 0; row < down; row++) {
        const unsigned in_rows = rows_before(box.bottom, top + 4 * row) & ~rows_before(box.top, top + 4 * row);
        uint16_t *in_row = masks + row * across;
        in_row[0] &= (uint16_t)first_column;
        in_row[across - 1] &= (uint16_t)last_column;
        for (int column = 0; column < across; column++)
            filled |= (uint64_t)((in_row[column] &= (uint16_t)in_rows) != 0) << (row * SMALL_SQUARES + column);
    }
    if (filled)
        set_up(self, triangle);
    GF_EACH_LANE(square, filled) {
        int row = (int)(square / SMALL_SQUARES), column = (int)(square % SMALL_SQUARES);
        add_square(self, left + 4 * column, top + 4 * row, masks[row * across + column]);
    }
    return true;
}

static size_t plane_of(const gf_program *program, size_t slot)
{
    if (slot < program->varying_count)
        return slot;
    if (slot >= GF_IN_FRAG_COORD && slot < GF_IN_FRAG_COORD + 4)
        return GF_PLANE_X + (slot - GF_IN_FRAG_COORD);
    if (program->has_point_coord && (slot == GF_IN_POINT_COORD || slot == GF_IN_POINT_COORD + 1))
        return program->varying_count + (slot - GF_IN_POINT_COORD);
    return slot == GF_IN_FRONT_FACING ? GF_PLANE_FACING : GF_PLANE_ZERO;
}

/* All of the planes that is the same for every triangle. */
static void list_inputs(packer *self, const gf_shader_info *info)
{
    const gf_program *program = self->state->program;
    gf_input_planes *planes = &self->planes;
    self->varying_count = program->varying_count + (program->has_point_coord ? 2 : 0);
    for (size_t slot = 0; slot < gf_div_ceil(self->varying_count, 4) * 4; slot++)
        planes->is_linear[slot] = -(slot >= program->varying_count ||
                                    (program->interpolations && program->interpolations[slot] == GF_NOPERSPECTIVE));
    for (size_t i = GF_PLANE_X; i < GF_PLANE_COUNT; i++) {
        put_plane(planes, i, (gf_plane){i == GF_PLANE_X ? 1.0f : 0, i == GF_PLANE_Y ? 1.0f : 0, 0.5f});
        planes->is_linear[i] = -1;
        planes->is_constant[i] = -(i >= GF_PLANE_FACING);
        planes->bits[i] = i == GF_PLANE_FACING && !self->state->is_back ? UINT32_MAX : 0;
    }
    if (self->band->rows_run_down)
        put_plane(planes, GF_PLANE_Y, (gf_plane){0, -1, (float)program->target_height - 0.5f});

    size_t count = 0;
    for (; count < info->input_count; count++)
        self->inputs[count] =
            (gf_interpolant){plane_of(program, info->inputs[count]), self->thread->scratch.inputs[info->inputs[count]]};
    if (self->state->output->uses_depths || self->stages == &gf_stages_scalar)
        self->inputs[count++] = (gf_interpolant){GF_PLANE_Z, &self->packet.z};
    self->input_count = count;
}

static void bind(packer *self)
{
    static const gf_lanes zeros;
    gf_program_scratch *thread = self->thread;
    gf_shader_scratch *scratch = &thread->scratch;
    const gf_shader *shader = self->state->program->shader;
    scratch->sample = look_up;
    scratch->context = self;
    scratch->rows_go_down = self->band->rows_run_down;
    if (thread->bound != shader)
        gf_shader_bind(scratch, shader, NULL, thread->isa);
    thread->bound = shader;

    const gf_shader_info *info = gf_shader_describe(shader);
    list_inputs(self, info);
    const gf_output *output = self->state->output;
    for (int i = 0; i < 4; i++)
        self->shaded.color[i] = scratch->outputs[GF_OUT_COLOR + i] ? scratch->outputs[GF_OUT_COLOR + i] : &zeros;
    self->shaded.z =
        info->writes_depth && scratch->outputs[GF_OUT_DEPTH] ? scratch->outputs[GF_OUT_DEPTH] : &self->packet.z;
    /* A loop that does not end is an error even where it is hidden, since the scalar stages would meet it. */
    self->shaded.is_tested = self->stages->test && output->uses_depths && output->fixed.alpha_func == GF_FUNC_ALWAYS &&
                             !info->discards && !info->writes_depth && !info->has_loops;
}

void gf_program_draw(gf_program_scratch *thread, gf_band *band, const gf_triangle *triangles, const uint32_t *order,
                     size_t count)
{
    packer self; /* too large to zero for every run */
    self.packet.covered = self.block_count = self.first_block = 0;
    self.thread = thread;
    self.band = self.packet.band = band;
    self.state = &band->states[triangles[order[0]].state];
    self.stages = band->watch ? &gf_stages_scalar : gf_stages_for(thread->isa);
    bind(&self);
    gf_band_flush_clear(band, gf_kernels_for(thread->isa)->fill);
    for (size_t i = 0; i < count; i++) {
        const gf_triangle *triangle = &triangles[order[i]];
        gf_box box = gf_triangle_bounds(triangle, band->scissor);
        if (!add_small(&self, triangle, box))
            add_by_spans(&self, triangle, box);
        interpolate(&self);
        /* A watch is to hear of one fragment's texels at a time. */
        if (i + 1 < count && !band->watch)
            continue;
        pair_last_block(&self);
        if (self.block_count > 0)
            shade(&self);
    }
}
