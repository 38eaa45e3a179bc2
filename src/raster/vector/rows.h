/* Triangles that need no sampling: those of one colour, and those whose rows are rows of the texture. */
#ifndef GF_RASTER_VECTOR_ROWS_H
#define GF_RASTER_VECTOR_ROWS_H

#include "raster/aligned.h"
#include "raster/vector/cover.h"

typedef struct row_paint {
    const gf_draw_desc *draw;
    blend_kind kind;
    bool tinted;
    words color;
} row_paint;

/* `count` is at most LANES. Texels may be read past it. */
INLINE void draw_run(const row_paint *paint, gf_color *pixels, const gf_color *texels, int count)
{
    words result = texels ? load(texels) : paint->color;
    if (paint->tinted)
        result = tint(result, paint->color);
    if (!hides_target(paint->kind, result, (1u << count) - 1))
        result = blend(paint->draw, paint->kind, result, count < LANES ? load_some(pixels, count) : load(pixels));
    if (count < LANES)
        store_some(pixels, result, count);
    else
        store(pixels, result);
}

static void draw_row(row_paint paint, gf_color *pixels, const gf_color *texels, int count)
{
    int done = 0;
    for (; done + LANES <= count; done += LANES)
        draw_run(&paint, pixels + done, texels ? texels + done : NULL, LANES);
    if (done < count)
        draw_run(&paint, pixels + done, texels ? texels + done : NULL, count - done);
}

/* False, with nothing drawn, if the triangle is not of that kind. */
static bool draw_by_rows(workspace *work, const gf_triangle *triangle, size_t lane)
{
    const gf_paint *paint = work->paint;
    const gf_band *band = work->band;
    if (paint->shaded || paint->tests_depth || paint->draw->alpha_cutoff)
        return false;
    gf_box box = gf_triangle_bounds(triangle, band->scissor);
    gf_planes planes = {.q = plane_in_lane(&work->set.q, lane),
                        .uq = plane_in_lane(&work->set.uq, lane),
                        .vq = plane_in_lane(&work->set.vq, lane)};
    gf_alignment source = {NULL, 0};
    if (paint->texture.texels && !gf_find_alignment(&paint->texture, &planes, box, &source))
        return false;

    finish_tiles(work);
    row_paint how = {paint->draw, blend_kind_of(paint->draw->blend), source.texel && !is_white(paint->color),
                     splat_color(paint->color)};
    gf_span spans[GF_BAND_ROWS];
    gf_triangle_spans(triangle, band->view->rows_run_down, box, spans);
    for (int i = 0; i < box.bottom - box.top; i++)
        if (spans[i].left < spans[i].right)
            draw_row(how, band->pixels + (size_t)(box.top + i - band->top) * band->stride + spans[i].left,
                     source.texel ? source.texel + i * source.row_step + (spans[i].left - box.left) : NULL,
                     spans[i].right - spans[i].left);
    return true;
}

#endif
