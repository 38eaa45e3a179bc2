/* Empties the queue into the band. It goes a run of blocks at a time, through one short loop for each step, since a
 * processor can overlap the turns of a short loop but not those of a long one. */
#ifndef GF_RASTER_VECTOR_SHADE_H
#define GF_RASTER_VECTOR_SHADE_H

#include "raster/vector/blend.h"
#include "raster/vector/queue.h"
#include "raster/vector/sample.h"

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

static void color_run(const gf_paint *paint, const block_queue *queue, run *now)
{
    words color = splat_color(paint->color), *fragments = now->fragments;
    const size_t count = now->count;
    if (paint->texture.texels && !paint->shaded && is_white(paint->color))
        return;
    words common_bits = ~(words){0};
    for (size_t i = 0; i < count; i++) {
        words texels = paint->texture.texels ? fragments[i] : ~(words){0};
        fragments[i] = paint->shaded ? shade(texels, queue->color[now->first + i]) : tint(texels, color);
        common_bits &= fragments[i];
    }
    now->common_bits = common_bits;
}

static void cut_run(const gf_band *band, const gf_paint *paint, block_queue *queue, const run *now)
{
    const depth_test test = depth_test_of(band, paint);
    for (size_t i = 0, place = now->first; i < now->count; i++, place++) {
        unsigned mask = queue->masks[place] & ~negatives((ints)(now->fragments[i] >> 24) - paint->draw->alpha_cutoff);
        queue->masks[place] =
            paint->tests_depth ? test_depth(&test, queue->depth_at[place], queue->depth[place], mask) : mask;
    }
}

INLINE void blend_blocks(const gf_band *band, const gf_draw_desc *draw, blend_kind kind, bool full, block_queue *queue,
                         const run *now)
{
    const size_t stride = band->stride * sizeof(gf_color), count = now->count;
    const uint32_t *quads = queue->quads + now->first, *masks = queue->masks + now->first;
    gf_color *const pixels = band->pixels;
    ptrdiff_t ahead[BLOCK_ROWS]; /* blocks side by side share cache lines, so each fetches one row of the next band */
    for (size_t row = 0; row < BLOCK_ROWS; row++)
        ahead[row] = band->ahead + (ptrdiff_t)(row * band->stride);
    PAIRED
    for (size_t i = 0; i < count; i++) {
        size_t quad = quads[i];
        gf_color *corner = pixels + quad * BLOCK_COLUMNS;
        words target = load_block(corner, stride), result = blend(draw, kind, now->fragments[i], target);
        store_block(corner, stride, full ? result : pick(masks[i], result, target));
        queue->latest[quad] = CLOSED;
        prefetch(corner, ahead[i % BLOCK_ROWS]);
    }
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

APART void blend_run(const gf_band *band, const gf_draw_desc *draw, block_queue *queue, const run *now)
{
    blend_kind kind = blend_kind_of(draw->blend);
    bool hides = hides_target(kind, now->common_bits, ALL_LANES);
    if (hides && is_full(queue, now))
        blend_blocks(band, draw, BLEND_REPLACE, true, queue, now);
    else if (hides)
        blend_blocks(band, draw, BLEND_REPLACE, false, queue, now);
    else if (kind == BLEND_PREMULTIPLIED)
        blend_blocks(band, draw, BLEND_PREMULTIPLIED, false, queue, now);
    else if (kind == BLEND_STRAIGHT)
        blend_blocks(band, draw, BLEND_STRAIGHT, false, queue, now);
    else
        blend_blocks(band, draw, BLEND_OTHER, false, queue, now);
}

static void begin_run(const gf_paint *paint, const block_queue *queue, size_t first, run *next)
{
    next->first = first;
    next->count = gf_lesser_size(queue->end - first, RUN_LENGTH);
    if (paint->texture.texels && next->count > 0)
        plan_run(&paint->texture, queue, next);
}

/* Each run is planned one turn early, so that its texels are fetched while the run before it is sampled. */
static void shade_queue(gf_band *band, const gf_paint *paint, block_queue *queue, run runs[2])
{
    if (queue->end == 0)
        return;
    gf_band_settle(band, fill);
    begin_run(paint, queue, 0, &runs[0]);
    for (size_t turn = 0; runs[turn].count > 0; turn ^= 1) {
        run *now = &runs[turn], *next = &runs[turn ^ 1];
        begin_run(paint, queue, now->first + now->count, next);
        if (paint->texture.texels)
            sample_run(&paint->texture, now, next);
        color_run(paint, queue, now);
        if (paint->draw->alpha_cutoff)
            cut_run(band, paint, queue, now);
        blend_run(band, paint->draw, queue, now);
    }
    queue->end = 0;
}

#endif
