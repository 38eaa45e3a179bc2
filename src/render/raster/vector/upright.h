/* Upright sprites, in which all of a column shares its taps and its weight, and so does all of a row. Those are
 * found once for a band. The sprite is then drawn in strips one vector wide, and each texel row is filtered once. */
#ifndef GF_RENDER_RASTER_VECTOR_UPRIGHT_H
#define GF_RENDER_RASTER_VECTOR_UPRIGHT_H

#include "render/raster/vector/rows.h"
#include "render/raster/vector/steps.h"

enum {
    MAX_TEXEL_ROWS = 2 * GF_BAND_ROWS + 1,
    COPIED_WIDTH = 256, /* from here on, texels that line up with pixels are better taken a row at a time */
};

/* What the strips of one box share. Its rows are numbered from the box's top, and its texel rows from `texels`. */
typedef struct strips {
    const gf_draw_state *state;
    const gf_span *spans; /* NULL if all of the box is covered */
    const gf_color *texels;
    size_t stride, texture_stride;
    int rows, texel_rows;
    bool mixes_rows;
    int32_t first_taps[GF_BAND_ROWS], row_weights[GF_BAND_ROWS]; /* the weight times -128, in both halves */
} strips;

/* One strip's texels: `mixed` has each texel row, with its columns mixed. Without it, they are `places` in a vector
 * that is loaded from `texels`. */
typedef struct strip_source {
    const colors *mixed;
    const gf_color *texels;
    ints places;
} strip_source;

INLINE words strip_texels(const strips *self, bool is_mixed, const strip_source *source, int row)
{
    size_t tap = (uint32_t)self->first_taps[row];
    if (!is_mixed)
        return permute(load(source->texels + tap * self->texture_stride), source->places);
    shorts weight = (shorts)splat(self->row_weights[row]);
    return narrow(mix_rows(source->mixed[tap], source->mixed[tap + 1], (colors){weight, weight}));
}

/* The usual strip: whole, untinted and premultiplied. A branch on its texels would cost more than it saved. */
INLINE void blend_plain_strip(const strips *self, bool is_mixed, const strip_source *source, gf_color *pixels,
                              gf_lookahead *ahead)
{
    const size_t stride = self->stride;
    const int rows = self->rows;
    gf_lookahead next = *ahead;
    const ptrdiff_t step = lookahead_step(&next, rows);
    PAIRED
    for (int row = 0; row < rows; row++, pixels += stride) {
        fetch_ahead(&next, step);
        store(pixels, blend(NULL, GF_KIND_PREMULTIPLIED, strip_texels(self, is_mixed, source, row), load(pixels)));
    }
    *ahead = next;
}

APART void blend_any_strip(const strips *self, const strip_source *source, gf_color *pixels, int column, int count)
{
    const gf_draw_state *state = self->state;
    const gf_span *spans = self->spans;
    const gf_texel_map *map = state->map;
    const blender how = blender_of(state->output);
    const gf_blend_kind kind = state->output->blend_kind;
    const words color = splat_color(state->color);
    const bool tinted = !is_white(state->color), is_mixed = source->mixed;
    const ints columns = lane_numbers() + column;
    for (int row = 0, rows = self->rows; row < rows; row++, pixels += self->stride) {
        if (spans && (spans[row].right <= column || spans[row].left >= column + count))
            continue;
        words texels = strip_texels(self, is_mixed, source, row);
        texels = map ? map_texels(texels, map, color) : tinted ? tint(texels, color) : texels;
        words target = count < LANES ? load_some(pixels, count) : load(pixels);
        words result = blend(&how, kind, texels, target);
        if (spans)
            result = pick(negatives(~(columns - spans[row].left) & (columns - spans[row].right)), result, target);
        if (count < LANES)
            store_some(pixels, result, count);
        else
            store(pixels, result);
    }
}

/* Fills `mixed` for a strip whose columns have these steps, unless one load holds the only taps that count. */
INLINE strip_source source_of_strip(const strips *self, const int32_t *column_steps, colors *mixed)
{
    const ints steps = (ints)load(column_steps), weights = (steps & 255) * 128;
    const int first = gf_min_int(column_steps[0], column_steps[LANES - 1]) >> 8;
    const ints places = (steps >> 8) - first;
    const bool is_in_one_load = !negatives(LANES - 1 - places);
    const gf_color *texels = self->texels + first;
    if (is_in_one_load && !self->mixes_rows && is_zero(weights))
        return (strip_source){NULL, texels, places};

    const colors across = spread(weights);
    const size_t stride = self->texture_stride;
    const int rows = self->texel_rows;
    if (is_zero(places - lane_numbers())) {
        for (int row = 0; row < rows; row++, texels += stride)
            mixed[row] = mix_columns((texel_pair){widen(load(texels)), widen(load(texels + 1))}, across);
    } else if (is_in_one_load) {
        for (int row = 0; row < rows; row++, texels += stride)
            mixed[row] = mix_columns(
                (texel_pair){widen(permute(load(texels), places)), widen(permute(load(texels + 1), places))}, across);
    } else {
        uint32_t offsets[LANES];
        store(offsets, (words)places);
        for (int row = 0; row < rows; row++, texels += stride)
            mixed[row] = mix_columns(load_pairs(texels, offsets), across);
    }
    mixed[rows] = (colors){{0}, {0}}; /* a second tap past the last row weighs nothing */
    return (strip_source){mixed, NULL, places};
}

INLINE bool is_plain_blend(const gf_draw_state *state)
{
    return !state->map && is_white(state->color) && state->output->blend_kind == GF_KIND_PREMULTIPLIED;
}

APART void draw_strips(const strips *self, gf_color *pixels, int left, int width, const int32_t *column_steps,
                       gf_lookahead *ahead)
{
    const bool plain = is_plain_blend(self->state);
    gf_span whole = {0, width}; /* the columns that every row covers */
    for (int row = 0; self->spans && row < self->rows; row++)
        whole = (gf_span){gf_max_int(whole.left, self->spans[row].left - left),
                          gf_min_int(whole.right, self->spans[row].right - left)};
    colors mixed[MAX_TEXEL_ROWS + 1];
    for (int at = 0; at < width; at += LANES) {
        const strip_source source = source_of_strip(self, column_steps + at, mixed);
        if (!plain || at < whole.left || at + LANES > whole.right) {
            const strip_source copy = source; /* so that the plain loops keep theirs in registers */
            blend_any_strip(self, &copy, pixels + at, left + at, gf_min_int(width - at, LANES));
        } else if (source.mixed) {
            blend_plain_strip(self, true, &source, pixels + at, ahead);
        } else {
            blend_plain_strip(self, false, &source, pixels + at, ahead);
        }
    }
}

/* A whole box of texels that line up with pixels, untinted and premultiplied. A row's last vector overlaps the one
 * before it, as some processors are slow to store part of one. */
APART void blend_plain_box(gf_band *band, gf_box box, const gf_color *texels, ptrdiff_t row_step)
{
    const int width = box.right - box.left, rows = box.bottom - box.top, last = width - LANES;
    const size_t stride = band->stride;
    gf_color *pixels = band->pixels + (size_t)(box.top - band->top) * stride + box.left;
    gf_lookahead ahead = band->ahead;
    const ptrdiff_t step = lookahead_step(&ahead, rows * (last / LANES + 1));
    for (int row = 0; row < rows; row++, pixels += stride) {
        const gf_color *from = texels + row * row_step;
        if (last < 0) {
            store_some(pixels, blend(NULL, GF_KIND_PREMULTIPLIED, load(from), load_some(pixels, width)), width);
            continue;
        }
        const words end = blend(NULL, GF_KIND_PREMULTIPLIED, load(from + last), load(pixels + last));
        fetch_ahead(&ahead, step);
        for (int at = 0; at < last; at += LANES) {
            fetch_ahead(&ahead, step);
            store(pixels + at, blend(NULL, GF_KIND_PREMULTIPLIED, load(from + at), load(pixels + at)));
        }
        store(pixels + last, end);
    }
    band->ahead = ahead;
}

/* Draws the box if its texels line up with pixels, and strips would not be quicker. */
INLINE bool draw_lined_up(workspace *work, gf_box box, const gf_span *spans, gf_steps across, gf_steps down)
{
    gf_band *band = work->band;
    const gf_draw_state *state = work->state;
    const bool is_wide = box.right - box.left >= COPIED_WIDTH;
    if (across.direction != 1 || !down.direction || (across.first | down.first) % GF_TEXEL_STEPS || state->map ||
        !(is_wide || (!spans && is_plain_blend(state))))
        return false;
    const ptrdiff_t stride = (ptrdiff_t)state->texture.stride, row_step = down.direction * stride;
    const gf_color *corner = state->texture.texels + (down.first >> 8) * stride + (across.first >> 8);
    finish_tiles(work);
    if (is_wide) {
        draw_rows(band, state, box, spans, corner, row_step, work->may_stream);
        band->ahead.texels = corner;
        band->ahead.texel_offset = row_step * (box.bottom - box.top + (row_step < 0 ? GF_BAND_ROWS - 1 : 0));
    } else {
        gf_band_flush_clear(band, fill);
        blend_plain_box(band, box, corner, row_step);
    }
    return true;
}

/* Draws a box whose columns have the workspace's steps. False, with nothing drawn, if it has too many texel rows. */
static bool draw_listed(workspace *work, gf_box box, const gf_span *spans, const int32_t *row_steps)
{
    gf_band *band = work->band;
    const gf_draw_state *state = work->state;
    const gf_texture *texture = &state->texture;
    const int width = box.right - box.left, rows = box.bottom - box.top;
    const int direction = row_steps[rows - 1] < row_steps[0] ? -1 : 1;
    const int first = row_steps[direction < 0 ? rows - 1 : 0] >> 8;
    const int last = (row_steps[direction < 0 ? 0 : rows - 1] + GF_TEXEL_STEPS - 1) >> 8;
    if (last - first >= MAX_TEXEL_ROWS)
        return false;

    finish_tiles(work);
    strips plan;
    ints any_steps = {0};
    for (int row = 0; row < rows; row += LANES) {
        ints steps = (ints)load(row_steps + row);
        words weights = (words)((steps & 255) * -128);
        store(plan.first_taps + row, (words)((steps >> 8) - first));
        store(plan.row_weights + row, weights << 16 | (weights & 0xffff));
        any_steps |= steps;
    }
    plan.state = state;
    plan.spans = spans;
    plan.texels = texture->texels + (size_t)first * texture->stride;
    plan.stride = band->stride;
    plan.texture_stride = texture->stride;
    plan.rows = rows;
    plan.texel_rows = last - first + 1;
    plan.mixes_rows = !is_zero(any_steps & 255);
    gf_band_flush_clear(band, fill);
    draw_strips(&plan, band->pixels + (size_t)(box.top - band->top) * band->stride + box.left, box.left, width,
                work->column_steps, &band->ahead);
    return true;
}

/* Draws the band's part of a sprite. */
INLINE void draw_sprite_box(workspace *work, const gf_sprite *sprite)
{
    const gf_box all = sprite->box, box = gf_box_within(all, work->band->scissor);
    const gf_steps across = gf_steps_after(sprite->across, box.left - all.left);
    const gf_steps down = gf_steps_after(sprite->down, box.top - all.top);
    if (gf_box_is_empty(box) || draw_lined_up(work, box, NULL, across, down))
        return;
    int32_t row_steps[GF_BAND_ROWS];
    list_steps(across, box.right - box.left, &work->state->texture.u, work->column_steps);
    list_steps(down, box.bottom - box.top, &work->state->texture.v, row_steps);
    draw_listed(work, box, NULL, row_steps);
}

/* Draws `count` triangles from `lane` on, which together cover `spans`, or else all of the box. False, with nothing
 * drawn, if they are not upright. */
static bool draw_upright_box(workspace *work, size_t lane, size_t count, gf_box box, const gf_span *spans)
{
    const box_side columns = {box.left, box.right, box.top, box.bottom - 1};
    const box_side lines = {box.top, box.bottom, box.left, box.right - 1};
    int32_t row_steps[GF_BAND_ROWS];
    return find_steps(work, lane, count, true, lines, row_steps) &&
           find_steps(work, lane, count, false, columns, work->column_steps) &&
           (draw_lined_up(work, box, spans, even_steps(work->column_steps, box.right - box.left),
                          even_steps(row_steps, box.bottom - box.top)) ||
            draw_listed(work, box, spans, row_steps));
}

/* As draw_upright_box, for a flat colour too. */
static bool draw_box(workspace *work, size_t lane, size_t count, gf_box box, const gf_span *spans)
{
    if (gf_box_is_empty(box))
        return true;
    if (work->state->texture.texels)
        return draw_upright_box(work, lane, count, box, spans);
    finish_tiles(work);
    draw_rows(work->band, work->state, box, spans, NULL, 0, work->may_stream);
    return true;
}

/* Draws a level triangle, and the next with it if the two make a rectangle. Gives how many it drew, which may be 0. */
static size_t draw_level(workspace *work, const gf_triangle *const *triangles, size_t lane, size_t count)
{
    const gf_draw_state *state = work->state;
    const gf_band *band = work->band;
    const triangle_lanes *set = &work->set;
    if (!gf_may_draw_boxes(state))
        return 0;
    const unsigned fit = state->texture.texels ? set->upright : set->level;
    if (!(fit >> lane & 1))
        return 0;

    gf_box box;
    if (lane + 1 < count && fit >> (lane + 1) & 1 && triangles[lane]->state == triangles[lane + 1]->state &&
        gf_make_rectangle(triangles + lane, 2, band->rows_run_down, band->scissor, &box) &&
        draw_box(work, lane, 2, box, NULL))
        return 2;

    gf_span spans[GF_BAND_ROWS];
    box = gf_triangle_bounds(triangles[lane], band->scissor);
    gf_triangle_spans(triangles[lane], band->rows_run_down, box, spans);
    gf_span all = gf_span_around(spans, box.bottom - box.top);
    return draw_box(work, lane, 1, (gf_box){all.left, box.top, all.right, box.bottom}, spans);
}

#endif
