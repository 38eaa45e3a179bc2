/* Triangles that need no sampling: those of one colour, and those whose rows are rows of the texture. */
#ifndef GF_RASTER_VECTOR_ROWS_H
#define GF_RASTER_VECTOR_ROWS_H

#include "raster/aligned.h"
#include "raster/vector/cover.h"

enum { LINE_BYTES = 64, LINE_PIXELS = LINE_BYTES / sizeof(gf_color), LONG_ROW = 4 * LINE_PIXELS };

typedef struct row_paint {
    words color, clear_color;
    const gf_draw_desc *draw;
    ptrdiff_t row_step, stride; /* to the next row of texels, and of pixels */
    blend_kind kind;
    bool tinted;
} row_paint;

/* `count` is at most LANES, and texels may be read past it. `fresh` pixels stand for the clear colour. */
INLINE words row_result(const row_paint *paint, const gf_color *pixels, const gf_color *texels, int count, bool fresh)
{
    words source = texels ? load(texels) : paint->color;
    if (paint->tinted)
        source = tint(source, paint->color);
    if (hides_target(paint->kind, source, (1u << count) - 1))
        return source;
    words target = fresh ? paint->clear_color : count < LANES ? load_some(pixels, count) : load(pixels);
    return blend(paint->draw, paint->kind, source, target);
}

INLINE void draw_pixels(const row_paint *paint, gf_color *pixels, const gf_color *texels, int from, int to, bool fresh)
{
    for (; from + LANES <= to; from += LANES)
        store(pixels + from, row_result(paint, pixels + from, texels ? texels + from : NULL, LANES, fresh));
    if (from < to)
        store_some(pixels + from, row_result(paint, pixels + from, texels ? texels + from : NULL, to - from, fresh),
                   to - from);
}

/* Copies whole cache lines for as long as their texels hide the target, and gives the column that it stopped at. */
INLINE int copy_lines(const row_paint *paint, gf_color *pixels, const gf_color *texels, int from, int to, bool streams)
{
    for (; from + LINE_PIXELS <= to; from += LINE_PIXELS) {
        words line[LINE_PIXELS / LANES], common_bits = ~(words){0};
        prefetch(texels + from, paint->row_step);
        if (!streams)
            prefetch(pixels + from, paint->stride);
        UNROLLED
        for (int i = 0; i < LINE_PIXELS / LANES; i++)
            common_bits &= line[i] = load(texels + from + i * LANES);
        if (!hides_target(paint->kind, common_bits, ALL_LANES))
            break;
        UNROLLED
        for (int i = 0; i < LINE_PIXELS / LANES; i++)
            (streams ? stream : store)(pixels + from + i * LANES, line[i]);
    }
    return from;
}

/* Lines that are streamed need never be fetched. */
APART void draw_row(const row_paint *shared, gf_color *pixels, const gf_color *texels, int count, bool fresh,
                    bool streams)
{
    const row_paint paint = *shared;
    int done = 0;
    if (texels && !paint.tinted && count >= LONG_ROW) {
        done = (int)(-(uintptr_t)pixels % LINE_BYTES / sizeof *pixels);
        draw_pixels(&paint, pixels, texels, 0, done, fresh);
        done = streams ? copy_lines(&paint, pixels, texels, done, count, true)
                       : copy_lines(&paint, pixels, texels, done, count, false);
    }
    draw_pixels(&paint, pixels, texels, done, count, fresh);
}

static void draw_rows(gf_band *band, const gf_paint *paint, gf_box box, const gf_span *spans, gf_alignment source,
                      bool may_stream)
{
    const row_paint how = {splat_color(paint->color),
                           splat_color(band->clear_color),
                           paint->draw,
                           source.row_step,
                           (ptrdiff_t)band->stride,
                           blend_kind_of(paint->draw->blend),
                           source.texel && !is_white(paint->color)};
    for (int i = 0, row = box.top - band->top; i < box.bottom - box.top; i++, row++) {
        int count = spans[i].right - spans[i].left;
        if (count <= 0)
            continue;
        gf_color *pixels = band->pixels + (size_t)row * band->stride + spans[i].left;
        const gf_color *texels = source.texel ? source.texel + i * source.row_step + (spans[i].left - box.left) : NULL;
        bool fresh = gf_band_claim(band, row, spans[i], fill);
        draw_row(&how, pixels, texels, count, fresh, fresh && may_stream);
    }
}

/* False, with nothing drawn, if the triangle is not of that kind. */
static bool draw_by_rows(workspace *work, const gf_triangle *triangle, size_t lane)
{
    const gf_paint *paint = work->paint;
    gf_band *band = work->band;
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
    gf_span spans[GF_BAND_ROWS];
    gf_triangle_spans(triangle, band->view->rows_run_down, box, spans);
    draw_rows(band, paint, box, spans, source, work->may_stream);
    return true;
}

#endif
