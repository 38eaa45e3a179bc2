/* Shades the queued blocks into the band. It takes a run of blocks at a time through one short loop for each step,
 * since a processor can overlap the iterations of a short loop but not those of a long one. */
#ifndef GF_RENDER_RASTER_VECTOR_SHADE_H
#define GF_RENDER_RASTER_VECTOR_SHADE_H

#include "render/raster/vector/blend.h"
#include "render/raster/vector/queue.h"
#include "render/raster/vector/sample.h"
#include "render/raster/vector/tests.h"

static void fill(void *values, size_t count, uint32_t value)
{
    const words all = (words)splat((int32_t)value);
    size_t done = 0;
    for (; done + LANES <= count; done += LANES)
        store((uint32_t *)values + done, all);
    if (done < count)
        store_some((uint32_t *)values + done, all, (int)(count - done));
}

enum {
    RUN_LENGTH = 256 / LANES,
    NEAR_TEXELS = 256 * 1024, /* a texture that is no larger stays so near that prefetching it does not pay */
};

typedef struct run {
    size_t first, count; /* places in the queue */
    sample_plan plans[RUN_LENGTH];
    words fragments[RUN_LENGTH];
    words common_bits; /* set only where all the fragments have them set */
} run;

INLINE void plan_blocks(const gf_texture *texture, bool plain, const block_queue *queue, run *next)
{
    const sampler source = sampler_of(texture);
    const size_t first = next->first, count = next->count;
    PAIRED
    for (size_t i = 0; i < count; i++)
        plan_sample(&source, plain, queue->texcoords[first + i][0], queue->texcoords[first + i][1],
                    queue->masks[first + i], &next->plans[i]);
}

APART void plan_run(const gf_texture *texture, const block_queue *queue, run *next)
{
    if (is_plain(texture))
        plan_blocks(texture, true, queue, next);
    else
        plan_blocks(texture, false, queue, next);
}

INLINE void sample_blocks(const gf_texture *texture, bool plain, bool prefetches, run *now, const run *next)
{
    const sampler source = sampler_of(texture);
    const size_t count = now->count;
    words common_bits = ~(words){0};
    for (size_t i = 0; i < count; i++) {
        if (prefetches)
            prefetch_sample(&source, &next->plans[i], i);
        common_bits &= now->fragments[i] = narrow(sample(&source, plain, &now->plans[i]));
    }
    now->common_bits = common_bits;
}

APART void sample_run(const gf_texture *texture, run *now, const run *next)
{
    if (!is_plain(texture))
        sample_blocks(texture, false, true, now, next);
    else if (texture->stride * (size_t)texture->v.stored > NEAR_TEXELS)
        sample_blocks(texture, true, true, now, next);
    else
        sample_blocks(texture, true, false, now, next);
}

APART void premultiply_run(block_queue *queue, const run *now)
{
    for (size_t place = now->first; place < now->first + now->count; place++)
        for (int channel = 0; channel < 3; channel++)
            queue->color[place][channel] *= queue->color[place][3];
}

static void color_run(const gf_draw_state *state, const block_queue *queue, run *now)
{
    words color = splat_color(state->color), *fragments = now->fragments;
    const size_t count = now->count;
    if (state->texture.texels && !state->shaded && is_white(state->color))
        return;
    words common_bits = ~(words){0};
    for (size_t i = 0; i < count; i++) {
        words texels = state->texture.texels ? fragments[i] : ~(words){0};
        fragments[i] = state->shaded ? shade(texels, queue->color[now->first + i]) : tint(texels, color);
        common_bits &= fragments[i];
    }
    now->common_bits = common_bits;
}

APART void map_run(const gf_draw_state *state, run *now)
{
    const gf_texel_map map = *state->map;
    words color = splat_color(state->color), common_bits = ~(words){0};
    for (size_t i = 0, count = now->count; i < count; i++)
        common_bits &= now->fragments[i] = map_texels(now->fragments[i], &map, color);
    now->common_bits = common_bits;
}

APART void test_run(const gf_band *band, const gf_draw_state *state, block_queue *queue, const run *now)
{
    const gf_fixed_state fixed = state->output->fixed;
    const depth_test plain = depth_test_of(band, &fixed);
    const bool is_plain_depth = fixed.depth_test && !fixed.stencil_test &&
                                (fixed.depth_func == GF_FUNC_LESS || fixed.depth_func == GF_FUNC_LESS_EQUAL);
    for (size_t i = 0, place = now->first; i < now->count; i++, place++) {
        unsigned mask = queue->masks[place] & test_alpha(&fixed, now->fragments[i]);
        if (is_plain_depth) {
            mask = test_depth(&plain, queue->depth_at[place], queue->depth[place], mask);
        } else if (fixed.depth_test || fixed.stencil_test) {
            uint32_t *stored = band->depths + queue->depth_at[place];
            words word = load(stored);
            mask = test_depth_and_stencil(&fixed, state->is_back, &word, queue->depth[place], mask);
            store(stored, word);
        }
        queue->masks[place] = mask;
    }
}

/* The step for the next `count` calls of fetch_ahead, which is 0 once the whole band is on its way. */
INLINE ptrdiff_t lookahead_step(gf_lookahead *ahead, ptrdiff_t count)
{
    const ptrdiff_t step = ahead->left > 0 ? LANES : 0;
    ahead->left -= count * step;
    return step;
}

INLINE void fetch_ahead(gf_lookahead *ahead, ptrdiff_t step)
{
    prefetch_far(ahead->pixels, ahead->pixel_offset += step);
    prefetch_far(ahead->texels, ahead->texel_offset += step);
}

INLINE void blend_blocks(gf_band *band, const gf_output *output, gf_blend_kind kind, bool full, block_queue *queue,
                         const run *now)
{
    const blender how = blender_of(output);
    const size_t stride = band->stride * sizeof(gf_color), count = now->count;
    const uint32_t *quads = queue->quads + now->first, *masks = queue->masks + now->first;
    gf_color *const pixels = band->pixels;
    gf_lookahead ahead = band->ahead;
    const ptrdiff_t step = lookahead_step(&ahead, (ptrdiff_t)count);
    PAIRED
    for (size_t i = 0; i < count; i++) {
        size_t quad = quads[i];
        gf_color *corner = pixels + quad * BLOCK_COLUMNS;
        words target = load_block(corner, stride), result = blend(&how, kind, now->fragments[i], target);
        store_block(corner, stride, full ? result : pick(masks[i], result, target));
        queue->latest[quad] = CLOSED;
        fetch_ahead(&ahead, step);
    }
    band->ahead = ahead;
}

/* Whether it has all its blocks, and each of them all its pixels. */
INLINE bool is_full(const block_queue *queue, const run *now)
{
    if (now->count < RUN_LENGTH)
        return false;
    words common = ~(words){0};
    UNROLLED
    for (size_t i = 0; i < RUN_LENGTH; i += LANES)
        common &= load(queue->masks + now->first + i);
    return !negatives((ints)common - ALL_LANES);
}

APART void blend_run(gf_band *band, const gf_output *output, block_queue *queue, const run *now)
{
    gf_blend_kind kind = output->blend_kind;
    bool hides = hides_target(kind, now->common_bits, ALL_LANES);
    if (hides && is_full(queue, now))
        blend_blocks(band, output, GF_KIND_REPLACE, true, queue, now);
    else if (hides)
        blend_blocks(band, output, GF_KIND_REPLACE, false, queue, now);
    else if (kind == GF_KIND_PREMULTIPLIED)
        blend_blocks(band, output, GF_KIND_PREMULTIPLIED, false, queue, now);
    else if (kind != GF_KIND_OTHER)
        blend_blocks(band, output, GF_KIND_BY_ALPHA, false, queue, now);
    else
        blend_blocks(band, output, GF_KIND_OTHER, false, queue, now);
}

static void begin_run(const gf_draw_state *state, const block_queue *queue, size_t first, run *next)
{
    next->first = first;
    next->count = gf_min_size(queue->end - first, RUN_LENGTH);
    if (state->texture.texels && next->count > 0)
        plan_run(&state->texture, queue, next);
}

/* Each run is planned one turn early, so that its texels are fetched while the run before it is sampled. */
static void shade_queue(gf_band *band, const gf_draw_state *state, block_queue *queue, run runs[2])
{
    gf_band_flush_clear(band, fill);
    begin_run(state, queue, 0, &runs[0]);
    for (size_t turn = 0; runs[turn].count > 0; turn ^= 1) {
        run *now = &runs[turn], *next = &runs[turn ^ 1];
        begin_run(state, queue, now->first + now->count, next);
        if (state->texture.texels)
            sample_run(&state->texture, now, next);
        if (state->straight_colors)
            premultiply_run(queue, now);
        if (state->map)
            map_run(state, now);
        else
            color_run(state, queue, now);
        if (state->output->tests_late)
            test_run(band, state, queue, now);
        for (size_t i = 0; state->opaque_after_cutoff && i < now->count; i++)
            now->fragments[i] |= 0xff000000;
        blend_run(band, state->output, queue, now);
    }
    queue->end = 0;
}

#endif
