/* From a draw's vertices to binned triangles, each with the state that it is to be drawn by. */
#include "render/pipeline/queue.h"

enum { MOST_TRIANGLES = 16384, CLIPPED_AT_ONCE = 6 /* the varyings that a gf_clip_vertex has room for */ };

typedef struct assembler {
    gf_pipeline *pipeline;
    const gf_draw_call *call;
    const gf_draw_state *state;
    gf_form form;
    gf_view view;
    float depth_scale, depth_centre;
    size_t floats, slots; /* of a vertex: those after its position, and all that it takes in memory */
    bool is_two_sided, has_flats, has_offset;
    bool failed; /* memory ran out */
} assembler;

static float *varyings_in(gf_vertex_slot *vertex)
{
    return (float *)(vertex + 1);
}

static gf_interpolation interpolation_of(const gf_draw_call *call, size_t slot)
{
    return call->interpolations && slot < call->varying_count ? call->interpolations[slot] : GF_SMOOTH;
}

static gf_vec4 position_of(const gf_draw_call *call, size_t index)
{
    gf_vec4 position;
    memcpy(&position, call->vertices + index * call->stride, sizeof position);
    return position;
}

static void put_outside(gf_vertex_slot *out, int outcode)
{
    out->vertex = (gf_vertex){.snapped_x = GF_OUTSIDE, .snapped_y = outcode};
}

/* The vertex has its varyings already. */
static void place(const assembler *self, float x, float y, float z, float q, gf_vertex_slot *out)
{
    out->vertex = (gf_vertex){.x = x, .y = y, .z = z, .q = q, .snapped_x = gf_snap(x), .snapped_y = gf_snap(y)};
    if (self->form.texture.texels) {
        out->vertex.uq = gf_varyings_of(out)[self->form.shader->u] * q;
        out->vertex.vq = gf_varyings_of(out)[self->form.shader->v] * q;
    }
    if (!isfinite(x) || !isfinite(y))
        put_outside(out, GF_NOT_FINITE);
}

static void project(const assembler *self, size_t index, gf_vertex_slot *out)
{
    const gf_draw_call *call = self->call;
    const gf_view *view = &self->view;
    gf_vec4 p = position_of(call, index);
    memcpy(varyings_in(out), call->vertices + index * call->stride + 4, self->floats * sizeof(float));
    if (call->is_in_window_space) {
        place(self, p.x, view->rows_run_down ? (float)self->pipeline->size.height - p.y : p.y, p.z, p.w, out);
        return;
    }
    int outcode = gf_outcode_of(p);
    float q = 1 / p.w;
    if (outcode)
        put_outside(out, outcode);
    else
        place(self, fmaf(p.x * q, view->scale.x, view->centre.x), fmaf(p.y * q, view->scale.y, view->centre.y),
              p.z * q * self->depth_scale + self->depth_centre, q, out);
}

static gf_vertex_slot *new_vertices(assembler *self, size_t count)
{
    gf_vertex_slot *vertices = gf_queue_alloc(self->pipeline, count * self->slots, sizeof *vertices);
    self->failed |= !vertices;
    return vertices;
}

/* Gives the triangle corners of its own, which may be changed. */
static gf_vertex_slot *own_corners(assembler *self, gf_triangle *triangle)
{
    gf_vertex_slot *copies = new_vertices(self, 3);
    for (size_t i = 0; copies && i < 3; i++)
        triangle->corners[i] = memcpy(copies + i * self->slots, triangle->corners[i], self->slots * sizeof *copies);
    return copies;
}

static void spread_flats(assembler *self, gf_triangle *triangle)
{
    gf_vertex_slot *copies = NULL;
    for (size_t slot = 0; slot < self->call->varying_count; slot++) {
        if (interpolation_of(self->call, slot) != GF_FLAT || gf_is_constant(triangle->corners, slot))
            continue;
        if (!copies && !(copies = own_corners(self, triangle)))
            return;
        for (size_t i = 0; i < 2; i++)
            memcpy(varyings_in(copies + i * self->slots) + slot, gf_varyings_of(triangle->corners[2]) + slot,
                   sizeof(float));
    }
}

/* A unit is two steps of depth, as in llvmpipe, so that one is always enough. */
static void offset_depths(assembler *self, gf_triangle *triangle)
{
    const gf_vertex *a = &triangle->corners[0]->vertex, *b = &triangle->corners[1]->vertex,
                    *c = &triangle->corners[2]->vertex;
    gf_gradients g = gf_gradients_of(a, b, c);
    gf_plane z = gf_plane_through(&g, a->z, b->z, c->z);
    float offset = self->call->offset_factor * gf_max_float(fabsf(z.per_column), fabsf(z.per_row)) +
                   self->call->offset_units * (2.0f / GF_FARTHEST_DEPTH);
    gf_vertex_slot *copies = own_corners(self, triangle);
    for (size_t i = 0; copies && i < 3; i++)
        copies[i * self->slots].vertex.z += offset;
}

static bool add_state(assembler *self, const gf_state_key *key)
{
    gf_pipeline *pipeline = self->pipeline;
    if (!GF_RESERVE(pipeline->states, pipeline->state_capacity, pipeline->state_count + 1))
        return false;
    gf_draw_state *state = &pipeline->states[pipeline->state_count];
    *state = *self->state;
    state->is_back = key->is_back;
    if (key->is_fast) {
        gf_texel_map map, *kept;
        state->program = NULL;
        state->texture = self->form.texture;
        if (gf_form_apply(&self->form, key->tint, &state->color, &map)) {
            if (!(state->map = kept = gf_queue_alloc(pipeline, 1, sizeof map)))
                return false;
            *kept = map;
        }
    }
    if (pipeline->state_count++ > 0)
        state->run = state[-1].run + (state->program || state[-1].program ||
                                      !gf_boxes_equal(state->output->scissor, state[-1].output->scissor));
    pipeline->uses_depths |= state->output->uses_depths;
    pipeline->key = *key;
    return pipeline->has_state = true;
}

static void add_triangle(assembler *self, gf_triangle triangle)
{
    const gf_draw_call *call = self->call;
    int64_t area =
        gf_snapped_area(&triangle.corners[0]->vertex, &triangle.corners[1]->vertex, &triangle.corners[2]->vertex);
    bool is_anticlockwise = (area > 0) == self->view.rows_run_down;
    bool is_back = !call->is_in_window_space && is_anticlockwise == call->front_is_clockwise;
    if (area == 0 || (!call->is_in_window_space && call->cull == (is_back ? GF_CULL_BACK : GF_CULL_FRONT)))
        return;
    gf_box box = gf_triangle_bounds(&triangle, self->state->output->scissor);
    if (box.top >= box.bottom || box.left >= box.right)
        return;
    if (self->has_offset)
        offset_depths(self, &triangle);

    gf_state_key key = {.is_back = is_back && self->is_two_sided};
    if (!(key.is_fast = gf_form_fits(&self->form, triangle.corners, key.tint)))
        memset(key.tint, 0, sizeof key.tint);
    gf_bins *bins = &self->pipeline->bins;
    if ((!self->pipeline->has_state || memcmp(&key, &self->pipeline->key, sizeof key) != 0) && !add_state(self, &key)) {
        self->failed = true;
        return;
    }
    triangle.state = (uint32_t)self->pipeline->state_count - 1;
    gf_bins_put(bins, bins->count++, triangle, area, box);
}

static float *clipped_varying(gf_clip_vertex *vertex, size_t index)
{
    return index == 0 ? &vertex->texcoord.x : index == 1 ? &vertex->texcoord.y : &vertex->color[index - 2];
}

/* Clips with the varyings from `first` on. One without perspective is linear in clip space once it is times w. */
static void clip_part(const assembler *self, const gf_triangle *whole, const size_t indices[3], int planes,
                      size_t first, gf_polygon *polygon)
{
    polygon->count = 3;
    for (int i = 0; i < 3; i++) {
        gf_polygon_corner *corner = &polygon->corners[i];
        *corner = (gf_polygon_corner){.vertex.position = position_of(self->call, indices[i]), .original = i};
        for (size_t slot = first; slot < gf_min_size(first + CLIPPED_AT_ONCE, self->floats); slot++)
            *clipped_varying(&corner->vertex, slot - first) =
                gf_varyings_of(whole->corners[i])[slot] *
                (interpolation_of(self->call, slot) == GF_NOPERSPECTIVE ? corner->vertex.position.w : 1);
    }
    gf_clip(polygon, planes);
}

static void take_part(const assembler *self, const gf_triangle *whole, gf_clip_vertex *cut, size_t first,
                      gf_vertex_slot *out)
{
    for (size_t slot = first; slot < gf_min_size(first + CLIPPED_AT_ONCE, self->floats); slot++) {
        float value = *clipped_varying(cut, slot - first);
        if (gf_is_constant(whole->corners, slot))
            memcpy(varyings_in(out) + slot, gf_varyings_of(whole->corners[0]) + slot, sizeof value);
        else
            varyings_in(out)[slot] =
                interpolation_of(self->call, slot) == GF_NOPERSPECTIVE ? value / cut->position.w : value;
    }
}

/* As gf_project_cut does. */
static const gf_vertex_slot *place_cut(const assembler *self, gf_vec4 p, gf_vertex_slot *out)
{
    const gf_view *view = &self->view;
    float q = 1 / p.w;
    place(self, p.x * q * view->scale.x + view->centre.x, p.y * q * view->scale.y + view->centre.y,
          p.z * q * self->depth_scale + self->depth_centre, q, out);
    return out->vertex.snapped_x == GF_OUTSIDE ? NULL : out;
}

static __attribute__((noinline)) void add_clipped(assembler *self, const gf_triangle *whole, const size_t indices[3],
                                                  int planes)
{
    gf_polygon polygon;
    gf_vertex_slot *cuts = NULL;
    for (size_t first = 0; first == 0 || first < self->floats; first += CLIPPED_AT_ONCE) {
        clip_part(self, whole, indices, planes, first, &polygon);
        if (polygon.count < 3 || (!cuts && !(cuts = new_vertices(self, (size_t)polygon.count))))
            return;
        for (int i = 0; i < polygon.count; i++)
            take_part(self, whole, &polygon.corners[i].vertex, first, cuts + (size_t)i * self->slots);
    }
    const gf_vertex_slot *placed[GF_POLYGON_MAX_CORNERS];
    for (int i = 0; i < polygon.count; i++) {
        const gf_polygon_corner *corner = &polygon.corners[i];
        placed[i] = corner->original != GF_CUT_CORNER
                        ? whole->corners[corner->original]
                        : place_cut(self, corner->vertex.position, cuts + (size_t)i * self->slots);
        if (i >= 2 && placed[0] && placed[i - 1] && placed[i])
            add_triangle(self, (gf_triangle){{placed[i - 1], placed[i], placed[0]}, 0, whole->number});
    }
}

static void assemble(assembler *self, const gf_vertex_slot *vertices, size_t number)
{
    gf_triangle triangle = {.number = (uint32_t)number};
    size_t indices[3];
    int any = 0, all = ~0;
    for (size_t i = 0; i < 3; i++) {
        indices[i] = self->call->indices ? self->call->indices[3 * number + i] : 3 * number + i;
        triangle.corners[i] = vertices + indices[i] * self->slots;
        const gf_vertex *corner = &triangle.corners[i]->vertex;
        int outcode = corner->snapped_x == GF_OUTSIDE ? corner->snapped_y : 0;
        any |= outcode;
        all &= outcode;
    }
    if (all || (any & GF_NOT_FINITE))
        return;
    if (self->has_flats)
        spread_flats(self, &triangle);
    if (any)
        add_clipped(self, &triangle, indices, any);
    else
        add_triangle(self, triangle);
}

gf_status gf_queue_triangles(gf_pipeline *pipeline, const gf_draw_call *call, const gf_draw_state *state,
                             gf_error *error)
{
    assembler self = {
        .pipeline = pipeline,
        .call = call,
        .state = state,
        .view = gf_view_in(pipeline->size, call->viewport, pipeline->target.is_window),
        .depth_scale = (call->depth_far - call->depth_near) / 2,
        .depth_centre = (call->depth_far + call->depth_near) / 2,
        .floats = call->varying_count + (call->has_point_coord ? 2 : 0),
        .is_two_sided = gf_stencil_is_two_sided(&state->output->fixed) ||
                        (state->program && gf_shader_reads_facing(state->program->shader)),
        .has_offset = !call->is_in_window_space && (call->offset_factor != 0 || call->offset_units != 0),
    };
    self.slots = 1 + gf_div_ceil(self.floats * sizeof(float), sizeof(gf_vertex_slot));
    if (state->program && !pipeline->uses_no_forms)
        self.form = gf_form_of(state->program);
    for (size_t slot = 0; slot < call->varying_count; slot++)
        self.has_flats |= interpolation_of(call, slot) == GF_FLAT;

    gf_vertex_slot *vertices = new_vertices(&self, call->vertex_count);
    for (size_t i = 0; vertices && i < call->vertex_count; i++)
        project(&self, i, vertices + i * self.slots);
    gf_bins *bins = &pipeline->bins;
    for (size_t number = 0; number < call->triangle_count && !self.failed; number++) {
        if (bins->count >= MOST_TRIANGLES)
            GF_TRY(gf_queue_draw(pipeline, error));
        if (bins->count + GF_POLYGON_MAX_CORNERS > gf_min_size(bins->triangle_capacity, bins->range_capacity) &&
            !gf_bins_make_room(bins, GF_POLYGON_MAX_CORNERS))
            return gf_fail_memory(error);
        assemble(&self, vertices, number);
    }
    return self.failed ? gf_fail_memory(error) : GF_OK;
}
