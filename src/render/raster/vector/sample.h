/* Bilinear and nearest sampling of one block. It takes two steps, so that texels can be on their way between them. */
#ifndef GF_RENDER_RASTER_VECTOR_SAMPLE_H
#define GF_RENDER_RASTER_VECTOR_SAMPLE_H

typedef enum fetch_method { FETCH_PAIRS, FETCH_WINDOW, FETCH_ACROSS_SEAM } fetch_method;

typedef struct sample_plan {
    union {
        struct {
            uint32_t offsets[LANES];          /* of the first taps */
            ints column_weights, row_weights; /* of the second taps, times 128 and -128, in 16 bits */
            ints column_steps, row_steps;     /* to the second taps; only across a seam */
        };
#ifdef WINDOW_SIDE
        texel_window window;
#endif
    };
    fetch_method method;
} sample_plan;

/* A texture's constants, as vectors. */
typedef struct sampler {
    floats column_scale, row_scale, last_column, last_row; /* in steps */
    ints stride, last_first_row;
    const gf_color *texels, *second_row;
    ptrdiff_t ahead;
    size_t row_step;
#ifdef WINDOW_SIDE
    int lowest_top;
#endif
    const gf_texture *texture;
} sampler;

INLINE bool is_plain(const gf_texture *texture)
{
    return !texture->nearest && texture->u.wrap == GF_WRAP_CLAMP && texture->v.wrap == GF_WRAP_CLAMP;
}

INLINE sampler sampler_of(const gf_texture *texture)
{
    const gf_texture_axis *u = &texture->u, *v = &texture->v;
    return (sampler){.column_scale = splat_float((float)(u->size * GF_TEXEL_STEPS)),
                     .row_scale = splat_float((float)(v->size * GF_TEXEL_STEPS)),
                     .last_column = splat_float((float)u->stored * GF_TEXEL_STEPS - 128),
                     .last_row = splat_float((float)v->stored * GF_TEXEL_STEPS - 128),
                     .stride = splat((int32_t)texture->stride),
                     .last_first_row = splat(gf_max_int(v->stored - 2, 0)),
                     .texels = texture->texels,
                     .second_row = v->stored > 1 ? texture->texels + texture->stride : texture->texels,
                     .ahead = texture->ahead,
                     .row_step = texture->stride,
#ifdef WINDOW_SIDE
                     .lowest_top = v->stored - (WINDOW_SIDE - 1),
#endif
                     .texture = texture};
}

/* Stopping the coordinate at the outermost centres gives the same colour as stopping each tap at the edge. The sum
 * is rounded to a whole number, which is then in its low three bytes. */
INLINE ints plain_steps(floats u, floats scale, floats last)
{
    return (ints)(clamp_lanes(u * scale, splat_float(128), last) + (0x1p23f - 128));
}

/* Any wrap and filter. A repeating axis gives steps up to its very end, where the second tap is texel 0. */
INLINE ints wrapped_steps(const gf_texture_axis *axis, bool nearest, floats u)
{
    bool by_mask = gf_axis_wraps_by_mask(axis);
    if (axis->wrap == GF_WRAP_MIRROR)
        u = magnitude(u - 2.0f * round_even(u * 0.5f));
    else if (axis->wrap == GF_WRAP_REPEAT && !by_mask)
        u -= round_down(u);
    floats texels = u * (float)axis->size;
    ints steps = round_clamped((nearest ? round_down(texels) : texels) * (float)GF_TEXEL_STEPS,
                               by_mask ? -GF_TEXEL_STEP_MAX : 0, GF_TEXEL_STEP_MAX);
    steps -= nearest ? 0 : GF_TEXEL_STEPS / 2;
    int period = axis->size * GF_TEXEL_STEPS;
    if (by_mask)
        return steps & (period - 1);
    if (axis->wrap == GF_WRAP_REPEAT)
        return steps + (period & (steps < 0)) - (period & (steps >= period));
    return min_lanes(max_lanes(steps, splat(0)), splat(period - GF_TEXEL_STEPS));
}

INLINE ints is_past_last_centre(const gf_texture_axis *axis, ints steps)
{
    return (axis->size - 1) * GF_TEXEL_STEPS - steps;
}

/* Gives the first taps, and in *step the way to the second. */
INLINE ints seam_taps(const gf_texture_axis *axis, ints steps, ints *step)
{
    ints last = splat(axis->stored - 1), first = min_lanes(steps >> 8, last), next = (steps >> 8) + 1;
    *step = min_lanes(next & (next < axis->size), last) - first;
    return first;
}

static void plan_across_seam(const sampler *self, ints s, ints t, sample_plan *plan)
{
    ints columns = seam_taps(&self->texture->u, s, &plan->column_steps);
    ints rows = seam_taps(&self->texture->v, t, &plan->row_steps);
    plan->row_steps *= self->stride;
    store(plan->offsets, (words)(rows * self->stride + columns));
    plan->column_weights = (s & 255) * 128;
    plan->row_weights = (t & 255) * -128;
    plan->method = FETCH_ACROSS_SEAM;
}

INLINE void plan_sample(const sampler *self, bool plain, floats u, floats v, unsigned mask, sample_plan *plan)
{
    const gf_texture *texture = self->texture;
    ints s, t;
    if (plain) {
        s = plain_steps(u, self->column_scale, self->last_column);
        t = plain_steps(v, self->row_scale, self->last_row);
    } else {
        s = wrapped_steps(&texture->u, texture->nearest, u);
        t = wrapped_steps(&texture->v, texture->nearest, v);
        if (negatives(is_past_last_centre(&texture->u, s) | is_past_last_centre(&texture->v, t)) & mask) {
            plan_across_seam(self, s, t, plan);
            return;
        }
        s = min_lanes(s, splat((texture->u.stored - 1) * GF_TEXEL_STEPS));
        t = min_lanes(t, splat((texture->v.stored - 1) * GF_TEXEL_STEPS));
    }
#ifdef WINDOW_SIDE
    plan->method = FETCH_WINDOW;
    if (__builtin_expect(self->lowest_top >= 0 && find_window(s, t, mask, self->lowest_top, &plan->window), true))
        return;
#endif
    s &= 0xffffff;
    t &= 0xffffff;
    /* The texel after the last column is read, but weighs nothing. There is no row after the last, so that one is
     * taken as a second tap at full weight. */
    ints columns = s >> 8, rows = min_lanes(t >> 8, self->last_first_row);
    store(plan->offsets, (words)(rows * self->stride + columns));
    plan->column_weights = (ints)((shorts)s << 8 >> 1);
    plan->row_weights = (ints)((words)((rows << 8) - t) << 7);
    plan->method = FETCH_PAIRS;
}

/* Blocks side by side share cache lines, so each takes its turn at one row for the next band. */
INLINE void prefetch_sample(const sampler *self, const sample_plan *plan, size_t turn)
{
#ifdef WINDOW_SIDE
    if (plan->method == FETCH_WINDOW) {
        prefetch_window(window_start(&plan->window, self->texels, self->row_step), (ptrdiff_t)self->row_step,
                        self->ahead, turn);
        return;
    }
#endif
    uint32_t offset = plan->offsets[turn % BLOCK_ROWS * BLOCK_COLUMNS];
    UNROLLED
    for (int row = 0; row < BLOCK_ROWS; row++)
        prefetch(self->second_row, plan->offsets[row * BLOCK_COLUMNS + row]);
    prefetch(self->texels, self->ahead + offset);
}

static void load_across_seam(const gf_color *texels, const sample_plan *plan, words taps[4])
{
    gf_color found[4][LANES];
    for (int lane = 0; lane < LANES; lane++) {
        const gf_color *first = texels + plan->offsets[lane], *below = first + plan->row_steps[lane];
        found[0][lane] = *first;
        found[1][lane] = first[plan->column_steps[lane]];
        found[2][lane] = *below;
        found[3][lane] = below[plan->column_steps[lane]];
    }
    memcpy(taps, found, sizeof found);
}

/* a + (((b - a) * weight + 128) >> 8). mix_rows negates both factors, so that a weight of 256 fits. */
INLINE colors mix_columns(texel_pair pair, colors weights)
{
    return (colors){pair.left.low + scale_rounded(pair.right.low - pair.left.low, weights.low),
                    pair.left.high + scale_rounded(pair.right.high - pair.left.high, weights.high)};
}

INLINE colors mix_rows(colors a, colors b, colors weights)
{
    return (colors){a.low + scale_rounded(a.low - b.low, weights.low),
                    a.high + scale_rounded(a.high - b.high, weights.high)};
}

INLINE colors sample(const sampler *self, bool plain, const sample_plan *plan)
{
    texel_pair rows[2];
#ifdef WINDOW_SIDE
    if (__builtin_expect(plan->method == FETCH_WINDOW, true)) {
        load_window(&plan->window, self->texels, self->row_step, self->lowest_top, rows);
        colors across = spread_high(plan->window.weights);
        return mix_rows(mix_rows(rows[0].left, rows[0].right, across), mix_rows(rows[1].left, rows[1].right, across),
                        spread((ints)plan->window.weights));
    }
#endif
    if (!plain && plan->method == FETCH_ACROSS_SEAM) {
        words taps[4];
        load_across_seam(self->texels, plan, taps);
        rows[0] = (texel_pair){widen(taps[0]), widen(taps[1])};
        rows[1] = (texel_pair){widen(taps[2]), widen(taps[3])};
    } else {
        rows[0] = load_pairs(self->texels, plan->offsets);
        rows[1] = load_pairs(self->second_row, plan->offsets);
    }
    colors across = spread(plan->column_weights);
    return mix_rows(mix_columns(rows[0], across), mix_columns(rows[1], across), spread(plan->row_weights));
}

#endif
