/* A pixel at a time, with no short cuts. */
#include "render/raster/kernels.h"

static void project(const gf_view *view, const gf_draw_state *state, size_t first, size_t count, gf_vertex_slot *out)
{
    for (size_t i = 0; i < count; i++)
        gf_project(view, state, first + i, out + i * gf_slots_per_vertex(state));
}

static void fill(void *values, size_t count, uint32_t value)
{
    for (size_t i = 0; i < count; i++)
        memcpy((char *)values + i * sizeof value, &value, sizeof value);
}

static void draw_triangle(const gf_band *band, const gf_triangle *triangle)
{
    const gf_draw_state *state = &band->states[triangle->state];
    const gf_watch *watch = band->watch;
    gf_planes planes = gf_triangle_planes(triangle, state->shaded);
    gf_box box = gf_triangle_bounds(triangle, band->scissor);
    gf_span spans[GF_BAND_ROWS];
    gf_triangle_spans(triangle, band->rows_run_down, box, spans);

    for (int row = box.top; row < box.bottom; row++) {
        gf_span span = spans[row - box.top];
        for (int column = span.left; column < span.right; column++) {
            if (watch && watch->mask && !watch->mask[(size_t)row * watch->mask_width + (size_t)column])
                continue;
            size_t at = (size_t)(row - band->top) * band->stride + (size_t)column;
            uint32_t *depth =
                state->output->uses_depths ? &band->depths[gf_depth_index(column, row - band->top)] : NULL;
            gf_fragment fragment = gf_fragment_draw(state, &planes, column, row, &band->pixels[at], depth);
            if (watch && (watch->mask || (watch->column == column && watch->row == row)))
                watch->on_fragment(watch->context, state->number, triangle->number, &fragment);
        }
    }
}

static void draw(gf_band *band, const gf_triangle *triangles, const uint32_t *order, size_t count)
{
    gf_band_flush_clear(band, fill);
    for (size_t i = 0; i < count; i++)
        draw_triangle(band, &triangles[order[i]]);
}

const gf_kernels gf_kernels_scalar = {.project = project, .fill = fill, .draw = draw};
