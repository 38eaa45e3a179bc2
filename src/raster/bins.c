#include "raster/bins.h"

#include "raster/clip.h"

enum { VERTEX_BYTES_AHEAD = 1024 }; /* a mesh's triangles mostly take its vertices in order */

/* What stays the same for all the triangles of a draw. */
typedef struct binner {
    gf_bins *bins;
    const gf_view *view;
    const gf_paint *paint;
    gf_box scissor;
    int facing; /* the sign of area that culling keeps; 0 for either */
} binner;

static bool make_room(gf_bins *bins, size_t more)
{
    if (!GF_RESERVE(bins->triangles, bins->triangle_capacity, bins->count + more) ||
        !GF_RESERVE(bins->ranges, bins->range_capacity, bins->count + more))
        bins->failed = true;
    return !bins->failed;
}

/* Writes it as bins->triangles[count] if it may show, and gives the new count. */
static inline __attribute__((always_inline)) size_t add_triangle(const binner *self, size_t count, gf_triangle triangle)
{
    const gf_vertex_slot *a = triangle.corners[0], *b = triangle.corners[1], *c = triangle.corners[2];
    int64_t area = gf_snapped_area(&a->vertex, &b->vertex, &c->vertex);
    gf_box box = gf_triangle_bounds(&triangle, self->scissor);
    if (area == 0 || area * self->facing < 0 || box.top >= box.bottom)
        return count;
    gf_triangle *kept = &self->bins->triangles[count];
    kept->corners[0] = area > 0 ? a : b;
    kept->corners[1] = area > 0 ? b : a;
    kept->corners[2] = c;
    kept->paint = triangle.paint;
    kept->number = triangle.number;
    self->bins->ranges[count] = (gf_band_range){(uint16_t)((unsigned)box.top / GF_BAND_ROWS),
                                                (uint16_t)((unsigned)(box.bottom - 1) / GF_BAND_ROWS)};
    return count + 1;
}

/* NULL for a corner that has no place. */
static const gf_vertex_slot *place_corner(const binner *self, const gf_triangle *whole, const gf_polygon_corner *corner)
{
    if (corner->original != GF_CUT_CORNER)
        return whole->corners[corner->original];
    gf_vertex_slot *slot = gf_arena_alloc(&self->bins->cut_corners, gf_slots_per_vertex(self->paint), sizeof *slot);
    self->bins->failed |= !slot;
    return slot && gf_project_cut(self->view, self->paint, &corner->vertex, slot) ? slot : NULL;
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
    if (all || (any & GF_NOT_FINITE) || !make_room(self->bins, still_to_come + GF_MOST_CORNERS))
        return;

    gf_polygon polygon;
    polygon.count = 3;
    for (int i = 0; i < 3; i++) {
        size_t index = gf_draw_index(self->paint->draw, 3 * (size_t)whole.number + (size_t)i);
        polygon.corners[i] = (gf_polygon_corner){gf_clip_vertex_of(self->paint, index), i};
    }
    gf_clip(&polygon, any);

    const gf_vertex_slot *placed[GF_MOST_CORNERS];
    for (int i = 0; i < polygon.count; i++) {
        placed[i] = place_corner(self, &whole, &polygon.corners[i]);
        if (i >= 2 && placed[0] && placed[i - 1] && placed[i])
            self->bins->count =
                add_triangle(self, self->bins->count,
                             (gf_triangle){{placed[i - 1], placed[i], placed[0]}, whole.paint, whole.number});
    }
}

/* Triangles first..end-1 of one draw. `indexing` has only its index type and indices. */
static inline __attribute__((always_inline)) void add_indexed(const binner *shared, const gf_draw_desc *indexing,
                                                              const gf_vertex_slot *slots, uint32_t paint, size_t first,
                                                              size_t end)
{
    const binner self = *shared;
    size_t step = gf_slots_per_vertex(self.paint), count = self.bins->count;
    for (size_t number = first; number < end; number++) {
        const gf_vertex_slot *a = slots + gf_draw_index(indexing, 3 * number) * step;
        const gf_vertex_slot *b = slots + gf_draw_index(indexing, 3 * number + 1) * step;
        const gf_vertex_slot *c = slots + gf_draw_index(indexing, 3 * number + 2) * step;
        gf_prefetch(b, VERTEX_BYTES_AHEAD);
        if (gf_lesser(a->vertex.snapped_x, gf_lesser(b->vertex.snapped_x, c->vertex.snapped_x)) != GF_OUTSIDE) {
            count = add_triangle(&self, count, (gf_triangle){{a, b, c}, paint, (uint32_t)number});
            continue;
        }
        self.bins->count = count;
        add_clipped(shared, (gf_triangle){{a, b, c}, paint, (uint32_t)number}, end - number);
        count = self.bins->count;
    }
    self.bins->count = count;
}

/* The batch's triangles first..end-1, which are all of one draw. */
static void add_part(gf_bins *bins, const gf_batch *batch, size_t draw_number, size_t first, size_t end)
{
    const gf_paint *paint = &batch->paints[draw_number];
    const gf_draw_desc *draw = paint->draw;
    int front = batch->view.rows_run_down ? 1 : -1;
    const binner self = {bins, &batch->view, paint, batch->view.scissor,
                         draw->cull == GF_CULL_BACK    ? front
                         : draw->cull == GF_CULL_FRONT ? -front
                                                       : 0};
    gf_batch_start start = batch->starts[draw_number];
    if (!make_room(bins, end - first))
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

/* A counting sort, which keeps the triangles of each band in order. */
static bool list_by_band(gf_bins *bins, size_t band_count)
{
    if (!GF_RESERVE(bins->starts, bins->start_capacity, band_count + 2))
        return false;
    uint32_t *starts = memset(bins->starts, 0, (band_count + 2) * sizeof *starts);
    const gf_band_range *ranges = bins->ranges;
    const uint32_t count = (uint32_t)bins->count;
    for (uint32_t i = 0; i < count; i++) {
        starts[ranges[i].first + 1]++;
        starts[ranges[i].last + 2]--;
    }
    /* From the change in the count at each band, to where the band before it ends. Filling then moves that along. */
    uint32_t in_band = 0, total = 0;
    for (size_t band = 0; band < band_count; band++) {
        in_band += starts[band + 1];
        starts[band + 1] = total;
        total += in_band;
    }
    if (!GF_RESERVE(bins->picks, bins->pick_capacity, total))
        return false;
    uint32_t *picks = bins->picks;
    for (uint32_t i = 0; i < count; i++)
        for (size_t band = ranges[i].first, last = ranges[i].last; band <= last; band++)
            picks[starts[band + 1]++] = i;
    return true;
}

void gf_bins_fill(gf_bins *bins, const gf_batch *batch, size_t first, size_t end, size_t band_count)
{
    bins->count = 0;
    bins->failed = false;
    gf_arena_reset(&bins->cut_corners);
    for (size_t draw = gf_batch_draw_at(batch, (gf_batch_start){SIZE_MAX, first}); first < end; draw++) {
        size_t to = gf_lesser_size(batch->starts[draw + 1].triangle, end);
        if (first < to)
            add_part(bins, batch, draw, first, to);
        first = to;
    }
    bins->failed = bins->failed || !list_by_band(bins, band_count);
}

void gf_bins_free(gf_bins *bins)
{
    gf_free(bins->triangles);
    gf_free(bins->ranges);
    gf_free(bins->picks);
    gf_free(bins->starts);
    gf_arena_free(&bins->cut_corners);
}
