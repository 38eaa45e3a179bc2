/* Upright sprites, in which all of a column shares its taps and its weight, and so does all of a row. Those are
 * found once for a band. The sprite is then drawn in strips one vector wide, and each texel row is filtered once. */
#ifndef GF_RENDER_RASTER_VECTOR_UPRIGHT_H
#define GF_RENDER_RASTER_VECTOR_UPRIGHT_H

#include "render/raster/vector/rows.h"

enum {
    MAX_TEXEL_ROWS = 2 * GF_BAND_ROWS + 1,
    COPIED_WIDTH = 256, /* from here on, texels that line up with pixels are better taken a row at a time */
};

/* Places along one side of the box: first..end-1, on each of the lines from `near` to `far` across them. */
typedef struct box_side {
    int first, end, near, far;
} box_side;

INLINE bool is_zero(ints value)
{
    return !negatives(value != 0);
}

/* As gf_taps_at has them, stopped at the outermost centres. Lanes that were stopped get bits in *stopped. */
INLINE ints upright_steps(const gf_texture_axis *axis, bool nearest, floats u, ints *stopped)
{
    floats texels = u * (float)axis->size;
    ints steps = round_clamped((nearest ? round_down(texels) : texels) * (float)GF_TEXEL_STEPS, -GF_TEXEL_STEPS,
                               GF_TEXEL_STEP_MAX);
    steps -= nearest ? 0 : GF_TEXEL_STEPS / 2;
    ints within = min_lanes(max_lanes(steps, splat(0)), splat((axis->stored - 1) * GF_TEXEL_STEPS));
    *stopped |= steps ^ within;
    return within;
}

/* Gives the steps of each column, or of each row, if all of `count` triangles from `lane` on have the same ones
 * throughout the box. Every operation from a place to its steps is monotonic, so a line whose two ends agree is the
 * same all along. */
INLINE bool find_steps(const workspace *work, size_t lane, size_t count, bool of_rows, box_side side, int32_t *out)
{
    const gf_texture *texture = &work->state->texture;
    const gf_texture_axis axis = of_rows ? texture->v : texture->u;
    const bool nearest = texture->nearest;
    const floats near = to_floats(splat(side.near)), far = to_floats(splat(side.far));
    ints differences = {0}, stopped = {0};
    for (size_t i = 0; i < count; i++) {
        const plane_lanes plane = in_all_lanes(of_rows ? &work->set.vq : &work->set.uq, lane + i);
        const floats w = splat_float(1 / work->set.q.origin[lane + i]);
        const bool leans = (of_rows ? plane.per_column : plane.per_row)[0] != 0;
        for (int at = 0; at < side.end - side.first; at += LANES) {
            floats places = to_floats(min_lanes(lane_numbers() + (side.first + at), splat(side.end - 1)));
            floats u = of_rows ? plane_at(plane, near, places) : plane_at(plane, places, near);
            ints steps = upright_steps(&axis, nearest, u * w, &stopped);
            if (leans) {
                u = of_rows ? plane_at(plane, far, places) : plane_at(plane, places, far);
                differences |= steps ^ upright_steps(&axis, nearest, u * w, &stopped);
            }
            if (i > 0)
                differences |= steps ^ (ints)load(out + at);
            else
                store(out + at, (words)steps);
        }
    }
    return is_zero(axis.wrap == GF_WRAP_CLAMP ? differences : differences | stopped);
}

/* Whether the steps are whole texels, each `direction` on from the last. */
INLINE bool is_one_to_one(const int32_t *steps, int count, int direction)
{
    ints differences = {0};
    for (int at = 0; at < count; at += LANES) {
        ints places = min_lanes(lane_numbers() + at, splat(count - 1));
        differences |= (ints)load(steps + at) ^ ((steps[0] >> 8) + places * direction) * GF_TEXEL_STEPS;
    }
    return is_zero(differences);
}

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

APART void draw_strips(const strips *self, gf_color *pixels, int left, int width, const int32_t *column_steps,
                       gf_lookahead *ahead)
{
    const gf_draw_state *state = self->state;
    const bool is_plain_blend =
        !state->map && is_white(state->color) && state->output->blend_kind == GF_KIND_PREMULTIPLIED;
    gf_span whole = {0, width}; /* the columns that every row covers */
    for (int row = 0; self->spans && row < self->rows; row++)
        whole = (gf_span){gf_max_int(whole.left, self->spans[row].left - left),
                          gf_min_int(whole.right, self->spans[row].right - left)};
    colors mixed[MAX_TEXEL_ROWS + 1];
    for (int at = 0; at < width; at += LANES) {
        const strip_source source = source_of_strip(self, column_steps + at, mixed);
        if (!is_plain_blend || at < whole.left || at + LANES > whole.right) {
            const strip_source copy = source; /* so that the plain loops keep theirs in registers */
            blend_any_strip(self, &copy, pixels + at, left + at, gf_min_int(width - at, LANES));
        } else if (source.mixed) {
            blend_plain_strip(self, true, &source, pixels + at, ahead);
        } else {
            blend_plain_strip(self, false, &source, pixels + at, ahead);
        }
    }
}

/* Draws `count` triangles from `lane` on, which together cover `spans`, or else all of the box. False, with nothing
 * drawn, if they are not upright. */
static bool draw_upright_box(workspace *work, size_t lane, size_t count, gf_box box, const gf_span *spans)
{
    gf_band *band = work->band;
    const gf_draw_state *state = work->state;
    const gf_texture *texture = &state->texture;
    const int width = box.right - box.left, rows = box.bottom - box.top;
    int32_t row_steps[GF_BAND_ROWS], *column_steps = work->column_steps;
    if (!find_steps(work, lane, count, true, (box_side){box.top, box.bottom, box.left, box.right - 1}, row_steps) ||
        !find_steps(work, lane, count, false, (box_side){box.left, box.right, box.top, box.bottom - 1}, column_steps))
        return false;
    const int direction = row_steps[rows - 1] < row_steps[0] ? -1 : 1;
    const int first = row_steps[direction < 0 ? rows - 1 : 0] >> 8;
    const int last = (row_steps[direction < 0 ? 0 : rows - 1] + GF_TEXEL_STEPS - 1) >> 8;
    if (last - first >= MAX_TEXEL_ROWS)
        return false;

    finish_tiles(work);
    if (width >= COPIED_WIDTH && !state->map && is_one_to_one(row_steps, rows, direction) &&
        is_one_to_one(column_steps, width, 1)) {
        const gf_color *corner =
            texture->texels + (size_t)(row_steps[0] >> 8) * texture->stride + (column_steps[0] >> 8);
        const ptrdiff_t row_step = direction * (ptrdiff_t)texture->stride;
        draw_rows(band, state, box, spans, corner, row_step, work->may_stream);
        band->ahead.texels = corner;
        band->ahead.texel_offset = row_step * (direction < 0 ? rows + GF_BAND_ROWS - 1 : rows);
        return true;
    }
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
                column_steps, &band->ahead);
    return true;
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
    if (state->shaded || state->output->uses_depths || state->output->tests_late)
        return 0;
    const unsigned fit = state->texture.texels ? set->upright : set->level;
    if (!(fit >> lane & 1))
        return 0;

    gf_box box;
    if (lane + 1 < count && fit >> (lane + 1) & 1 && triangles[lane]->state == triangles[lane + 1]->state &&
        gf_make_rectangle(triangles[lane], triangles[lane + 1], band->rows_run_down, band->scissor, &box) &&
        draw_box(work, lane, 2, box, NULL))
        return 2;

    gf_span spans[GF_BAND_ROWS];
    box = gf_triangle_bounds(triangles[lane], band->scissor);
    gf_triangle_spans(triangles[lane], band->rows_run_down, box, spans);
    gf_span all = gf_span_around(spans, box.bottom - box.top);
    return draw_box(work, lane, 1, (gf_box){all.left, box.top, all.right, box.bottom}, spans);
}

#endif
