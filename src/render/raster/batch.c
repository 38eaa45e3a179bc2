#include "render/raster/batch.h"

#include "render/raster/drawn_box.h"
#include "render/raster/vertex.h"

enum { DRAWS_PER_BATCH = 16384, SLOTS_PER_BATCH = 256 * 1024, SLOTS_PER_JOB = 4096 };

static bool make_room_for_slots(gf_batch *batch, size_t count)
{
    if (count <= batch->slot_capacity)
        return true;
    gf_free(batch->slots);
    batch->slots = gf_alloc_aligned(count, sizeof *batch->slots);
    batch->slot_capacity = batch->slots ? count : 0;
    return batch->slots != NULL;
}

static const gf_draw_state *add_state(gf_batch *batch, const gf_targets *targets, const gf_pass *pass, size_t index)
{
    const gf_draw_desc *draw = &targets->list->draws[batch->first_draw + index].desc;
    gf_fixed_state fixed = gf_fixed_state_of(&pass->desc, draw);
    gf_output *output = &batch->outputs[index];
    gf_output_prepare(output, &fixed, batch->view.scissor, targets->list->targets[pass->desc.target].height,
                      batch->view.rows_run_down);
    gf_draw_state *state = &batch->states[index];
    *state = gf_draw_state_of(&pass->desc, draw, &targets->surfaces[draw->texture_target].texture);
    state->output = output;
    state->number = batch->first_draw + index;
    if (index > 0)
        state->run = state[-1].run + !gf_boxes_equal(output->scissor, output[-1].scissor);
    bool is_two_sided = gf_stencil_is_two_sided(&fixed);
    if (is_two_sided) {
        gf_draw_state *back = state + batch->back_offset;
        *back = *state;
        back->is_back = true;
        back->run = ~state->run;
    }
    batch->is_one_run &= state->run == 0 && !is_two_sided;
    batch->uses_depths |= output->uses_depths;
    batch->any_shaded |= state->shaded;
    return state;
}

bool gf_batch_begin(gf_batch *batch, const gf_targets *targets, const gf_pass *pass, size_t first_draw, bool trims)
{
    size_t most = gf_min_size(pass->first_draw + pass->draw_count - first_draw, DRAWS_PER_BATCH), count = 0;
    if (!GF_RESERVE(batch->states, batch->state_capacity, 2 * most) ||
        !GF_RESERVE(batch->outputs, batch->output_capacity, most) ||
        !GF_RESERVE(batch->starts, batch->start_capacity, most + 1))
        return false;
    batch->view = gf_view_of(targets->list, &pass->desc);
    batch->first_draw = first_draw;
    batch->uses_depths = batch->any_shaded = false;
    batch->is_one_run = true;
    batch->sampled_box = NULL;
    batch->back_offset = (uint32_t)most;

    gf_batch_start next = {0, 0};
    for (; count < most && next.slot < SLOTS_PER_BATCH && !batch->sampled_box; count++) {
        const gf_draw_desc *draw = &targets->list->draws[first_draw + count].desc;
        const gf_box *sampled_box = trims ? gf_box_sampled_by(targets, pass, draw) : NULL;
        if (sampled_box && count > 0)
            break;
        batch->sampled_box = sampled_box;
        const gf_draw_state *state = add_state(batch, targets, pass, count);
        batch->starts[count] = next;
        /* An even start keeps a shaded vertex's two slots in one job. */
        next.slot +=
            2 * gf_div_ceil(gf_min_size(draw->vertex_count, draw->index_count) * gf_slots_per_vertex(state), 2);
        next.triangle += draw->index_count / 3;
    }
    batch->starts[count] = next;
    batch->draw_count = count;
    return make_room_for_slots(batch, next.slot);
}

size_t gf_batch_draw_at(const gf_batch *batch, gf_batch_start place)
{
    size_t low = 0, high = batch->draw_count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (batch->starts[middle].slot <= place.slot && batch->starts[middle].triangle <= place.triangle)
            low = middle;
        else
            high = middle;
    }
    return low;
}

typedef struct projection {
    gf_batch *batch;
    const gf_kernels *kernels;
} projection;

/* The part of one draw that has the batch's slots from..to-1. */
static void project_part(const projection *work, size_t draw_number, size_t from, size_t to)
{
    const gf_batch *batch = work->batch;
    const gf_draw_state *state = &batch->states[draw_number];
    const gf_draw_desc *draw = state->draw;
    size_t step = gf_slots_per_vertex(state), start = batch->starts[draw_number].slot;
    size_t first = (from - start) / step;
    size_t end = gf_min_size((to - start) / step, gf_min_size(draw->vertex_count, draw->index_count));
    if (gf_is_projected_by_corner(draw)) {
        for (size_t corner = first; corner < end; corner++)
            gf_project(&batch->view, state, gf_draw_index(draw, corner), &batch->slots[start + corner * step]);
    } else if (first < end) {
        work->kernels->project(&batch->view, state, first, end - first, &batch->slots[from]);
    }
}

static void project_job(void *context, size_t job, int worker)
{
    (void)worker;
    const projection *work = context;
    const gf_batch *batch = work->batch;
    size_t from = job * SLOTS_PER_JOB;
    size_t end = gf_min_size(from + SLOTS_PER_JOB, batch->starts[batch->draw_count].slot);
    for (size_t draw = gf_batch_draw_at(batch, (gf_batch_start){from, SIZE_MAX}); from < end; draw++) {
        size_t to = gf_min_size(batch->starts[draw + 1].slot, end);
        project_part(work, draw, from, to);
        from = to;
    }
}

void gf_batch_project(gf_batch *batch, const gf_kernels *kernels, gf_pool *pool)
{
    size_t jobs = gf_div_ceil(batch->starts[batch->draw_count].slot, SLOTS_PER_JOB);
    gf_pool_run(pool, jobs, project_job, &(projection){batch, kernels});
}

void gf_batch_free(gf_batch *batch)
{
    gf_free(batch->states);
    gf_free(batch->outputs);
    gf_free(batch->starts);
    gf_free(batch->slots);
}

enum { VERTEX_BYTES_AHEAD = 1024 }; /* a mesh's triangles mostly take its vertices in order */

/* What stays the same for all the triangles of a draw. */
typedef struct binner {
    gf_bins *bins;
    const gf_view *view;
    const gf_draw_state *state;
    gf_box scissor;
    int facing;           /* the sign of area that culling keeps; 0 for either */
    uint32_t back_offset; /* from its state to that of its back faces */
} binner;

/* Writes it as bins->triangles[count] if it may show, and gives the new count. */
static inline __attribute__((always_inline)) size_t add_triangle(const binner *self, size_t count, gf_triangle triangle)
{
    const gf_vertex_slot *a = triangle.corners[0], *b = triangle.corners[1], *c = triangle.corners[2];
    int64_t area = gf_snapped_area(&a->vertex, &b->vertex, &c->vertex);
    gf_box box = gf_triangle_bounds(&triangle, self->scissor);
    if (area == 0 || area * self->facing < 0 || box.top >= box.bottom)
        return count;
    if (self->back_offset && (area > 0) != self->view->rows_run_down)
        triangle.state += self->back_offset;
    gf_bins_put(self->bins, count, triangle, area, box);
    return count + 1;
}

/* NULL for a corner that has no place. */
static const gf_vertex_slot *place_corner(const binner *self, const gf_triangle *whole, const gf_polygon_corner *corner)
{
    if (corner->original != GF_CUT_CORNER)
        return whole->corners[corner->original];
    gf_vertex_slot *slot = gf_arena_alloc(&self->bins->cut_corners, gf_slots_per_vertex(self->state), sizeof *slot);
    self->bins->failed |= !slot;
    return slot && gf_project_cut(self->view, self->state, &corner->vertex, slot) ? slot : NULL;
}

static __attribute__((noinline)) void add_clipped(const binner *self, gf_triangle whole, size_t still_to_come)
{
    int any = 0, all = ~0;
    for (int i = 0; i < 3; i++) {
        const gf_vertex *corner = &whole.corners[i]->vertex;
        int outcode = corner->snapped_x == GF_OUTSIDE ? corner->snapped_y : 0;
        any |= outcode;
        all &= outcode;
    }
    if (all || (any & GF_NOT_FINITE) || !gf_bins_make_room(self->bins, still_to_come + GF_POLYGON_MAX_CORNERS))
        return;

    gf_polygon polygon;
    polygon.count = 3;
    for (int i = 0; i < 3; i++) {
        size_t index = gf_draw_index(self->state->draw, 3 * (size_t)whole.number + (size_t)i);
        polygon.corners[i] = (gf_polygon_corner){gf_clip_vertex_of(self->state, index), i};
    }
    gf_clip(&polygon, any);

    const gf_vertex_slot *placed[GF_POLYGON_MAX_CORNERS];
    for (int i = 0; i < polygon.count; i++) {
        placed[i] = place_corner(self, &whole, &polygon.corners[i]);
        if (i >= 2 && placed[0] && placed[i - 1] && placed[i])
            self->bins->count =
                add_triangle(self, self->bins->count,
                             (gf_triangle){{placed[i - 1], placed[i], placed[0]}, whole.state, whole.number});
    }
}

/* Triangles first..end-1 of one draw. `indexing` has only its index type and indices. */
static inline __attribute__((always_inline)) void add_indexed(const binner *shared, const gf_draw_desc *indexing,
                                                              const gf_vertex_slot *slots, uint32_t state, size_t first,
                                                              size_t end)
{
    const binner self = *shared;
    size_t step = gf_slots_per_vertex(self.state), count = self.bins->count;
    for (size_t number = first; number < end; number++) {
        const gf_vertex_slot *a = slots + gf_draw_index(indexing, 3 * number) * step;
        const gf_vertex_slot *b = slots + gf_draw_index(indexing, 3 * number + 1) * step;
        const gf_vertex_slot *c = slots + gf_draw_index(indexing, 3 * number + 2) * step;
        gf_prefetch(b, VERTEX_BYTES_AHEAD);
        if (gf_min_int(a->vertex.snapped_x, gf_min_int(b->vertex.snapped_x, c->vertex.snapped_x)) != GF_OUTSIDE) {
            count = add_triangle(&self, count, (gf_triangle){{a, b, c}, state, (uint32_t)number});
            continue;
        }
        self.bins->count = count;
        add_clipped(shared, (gf_triangle){{a, b, c}, state, (uint32_t)number}, end - number);
        count = self.bins->count;
    }
    self.bins->count = count;
}

/* The batch's triangles first..end-1, which are all of one draw. */
static void add_part(gf_bins *bins, const gf_batch *batch, size_t draw_number, size_t first, size_t end)
{
    const gf_draw_state *state = &batch->states[draw_number];
    const gf_draw_desc *draw = state->draw;
    int front = batch->view.rows_run_down ? 1 : -1;
    const binner self = {bins,
                         &batch->view,
                         state,
                         state->output->scissor,
                         draw->cull == GF_CULL_BACK    ? front
                         : draw->cull == GF_CULL_FRONT ? -front
                                                       : 0,
                         gf_stencil_is_two_sided(&state->output->fixed) ? batch->back_offset : 0};
    gf_batch_start start = batch->starts[draw_number];
    if (!gf_bins_make_room(bins, end - first))
        return;
    const gf_vertex_slot *slots = batch->slots + start.slot;
    const void *indices = gf_is_projected_by_corner(draw) ? NULL : draw->indices;
    first -= start.triangle;
    end -= start.triangle;
    if (indices && draw->index_type == GF_INDEX_U32)
        add_indexed(&self, &(gf_draw_desc){.indices = indices}, slots, (uint32_t)draw_number, first, end);
    else
        add_indexed(&self, &(gf_draw_desc){.indices = indices, .index_type = GF_INDEX_U16}, slots,
                    (uint32_t)draw_number, first, end);
}

void gf_bins_fill(gf_bins *bins, const gf_batch *batch, size_t first, size_t end)
{
    bins->count = 0;
    bins->failed = false;
    gf_arena_reset(&bins->cut_corners);
    for (size_t draw = gf_batch_draw_at(batch, (gf_batch_start){SIZE_MAX, first}); first < end; draw++) {
        size_t to = gf_min_size(batch->starts[draw + 1].triangle, end);
        if (first < to)
            add_part(bins, batch, draw, first, to);
        first = to;
    }
    if (batch->sampled_box)
        gf_bins_trim(bins, batch);
}
