/* Triangles that need no sampling: those of one colour, and those whose rows are rows of the texture. */
#ifndef GF_RENDER_RASTER_VECTOR_ROWS_H
#define GF_RENDER_RASTER_VECTOR_ROWS_H

#include "render/raster/kernels.h"
#include "render/raster/vector/cover.h"

enum { LINE_BYTES = 64, LINE_PIXELS = LINE_BYTES / sizeof(gf_color), LONG_ROW = 4 * LINE_PIXELS };

typedef struct row_state {
    words color, clear_color;
    blender blender;
    ptrdiff_t row_step, stride; /* to the next row of texels, and of pixels */
    gf_blend_kind kind;
    bool tinted;
} row_state;

/* `count` is at most LANES, and texels may be read past it. `fresh` pixels stand for the clear colour. */
INLINE words row_result(const row_state *state, const gf_color *pixels, const gf_color *texels, int count, bool fresh)
{
    words source = texels ? load(texels) : state->color;
    if (state->tinted)
        source = tint(source, state->color);
    if (hides_target(state->kind, source, (1u << count) - 1))
        return source;
    words target = fresh ? state->clear_color : count < LANES ? load_some(pixels, count) : load(pixels);
    return blend(&state->blender, state->kind, source, target);
}

INLINE void draw_pixels(const row_state *state, gf_color *pixels, const gf_color *texels, int from, int to, bool fresh)
{
    for (; from + LANES <= to; from += LANES)
        store(pixels + from, row_result(state, pixels + from, texels ? texels + from : NULL, LANES, fresh));
    if (from < to)
        store_some(pixels + from, row_result(state, pixels + from, texels ? texels + from : NULL, to - from, fresh),
                   to - from);
}

/* Copies whole cache lines for as long as their texels hide the target, and gives the column that it stopped at. */
INLINE int copy_lines(const row_state *state, gf_color *pixels, const gf_color *texels, int from, int to, bool streams)
{
    for (; from + LINE_PIXELS <= to; from += LINE_PIXELS) {
        words line[LINE_PIXELS / LANES], common_bits = ~(words){0};
        prefetch(texels + from, state->row_step);
        if (!streams)
            prefetch(pixels + from, state->stride);
        UNROLLED
        for (int i = 0; i < LINE_PIXELS / LANES; i++)
            common_bits &= line[i] = load(texels + from + i * LANES);
        if (!hides_target(state->kind, common_bits, ALL_LANES))
            break;
        UNROLLED
        for (int i = 0; i < LINE_PIXELS / LANES; i++)
            (streams ? stream : store)(pixels + from + i * LANES, line[i]);
    }
    return from;
}

/* Lines that are streamed need never be fetched. */
APART void draw_row(const row_state *shared, gf_color *pixels, const gf_color *texels, int count, bool fresh,
                    bool streams)
{
    const row_state state = *shared;
    int done = 0;
    if (texels && !state.tinted && count >= LONG_ROW) {
        done = (int)(-(uintptr_t)pixels % LINE_BYTES / sizeof *pixels);
        draw_pixels(&state, pixels, texels, 0, done, fresh);
        done = streams ? copy_lines(&state, pixels, texels, done, count, true)
                       : copy_lines(&state, pixels, texels, done, count, false);
    }
    draw_pixels(&state, pixels, texels, done, count, fresh);
}

/* Without `spans`, all of the box is drawn. `corner` is the texel of its first pixel, or NULL for a flat colour. */
static void draw_rows(gf_band *band, const gf_draw_state *state, gf_box box, const gf_span *spans,
                      const gf_color *corner, ptrdiff_t row_step, bool may_stream)
{
    const row_state how = {
        splat_color(state->color), splat_color(band->clear_color), blender_of(state->output),        row_step,
        (ptrdiff_t)band->stride,   state->output->blend_kind,      corner && !is_white(state->color)};
    for (int i = 0, row = box.top - band->top; i < box.bottom - box.top; i++, row++) {
        gf_span span = spans ? spans[i] : (gf_span){box.left, box.right};
        int count = span.right - span.left;
        if (count <= 0)
            continue;
        gf_color *pixels = band->pixels + (size_t)row * band->stride + span.left;
        const gf_color *texels = corner ? corner + i * row_step + (span.left - box.left) : NULL;
        bool fresh = gf_band_claim(band, row, span, fill);
        draw_row(&how, pixels, texels, count, fresh, fresh && may_stream);
    }
}

#endif
