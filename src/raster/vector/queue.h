/* Blocks that wait to be shaded, in order. Triangles that share a block without overlapping share its place in the
 * queue, so shading works on full vectors however small the triangles are. */
#ifndef GF_RASTER_VECTOR_QUEUE_H
#define GF_RASTER_VECTOR_QUEUE_H

#include "base/error.h"
#include "base/limits.h"
#include "raster/vector/blend.h"
#include "raster/vector/sample.h"

enum {
    QUEUE_LENGTH = 16384 / LANES,
    CLOSED = 0, /* a place that is always full, so nothing joins it */
    FIRST_PLACE = 1,
    SAMPLES_AHEAD = 8,
    MOST_BAND_PIXELS = (GF_MAX_IMAGE_SIDE + 32) * GF_BAND_ROWS,
};

typedef struct block_queue {
    floats u[QUEUE_LENGTH], v[QUEUE_LENGTH];
    floats color[QUEUE_LENGTH][4]; /* in a shaded draw */
    ints depth[QUEUE_LENGTH];      /* if the test must wait for the alpha cutoff */
    uint32_t depth_at[QUEUE_LENGTH];
    uint32_t pixel_at[QUEUE_LENGTH]; /* in the band */
    uint32_t masks[QUEUE_LENGTH];
    size_t end;
    uint16_t latest[MOST_BAND_PIXELS / BLOCK_COLUMNS]; /* each block's newest place, by pixel_at */
} block_queue;

/* Gives the lanes that pass. */
INLINE unsigned test_depth(const gf_paint *paint, uint32_t *stored, ints depth, unsigned mask)
{
    words before = load(stored);
    mask &= negatives(depth - (ints)before - (paint->draw->depth_test == GF_DEPTH_LESS_EQUAL));
    if (paint->writes_depth)
        store(stored, pick(mask, (words)depth, before));
    return mask;
}

INLINE unsigned test_cutoff(const gf_band *band, const gf_paint *paint, const block_queue *queue, size_t place,
                            words source)
{
    unsigned mask = queue->masks[place] & ~negatives((ints)(source >> 24) - paint->draw->alpha_cutoff);
    return paint->tests_depth ? test_depth(paint, band->depths + queue->depth_at[place], queue->depth[place], mask)
                              : mask;
}

/* A `plain` paint has a texture that is bilinear and clamped; a `bare` one neither colours nor cuts its texels. */
INLINE void shade_blocks(const gf_band *band, const gf_paint *paint, block_queue *queue, bool plain, bool bare)
{
    const bool textured = plain || bare || paint->texture.texels, tinted = !bare && !is_white(paint->color);
    const sampler source = sampler_of(&paint->texture);
    const blend_kind kind = blend_kind_of(paint->draw->blend);
    const colors color = widen(splat_color(paint->color));
    const size_t end = queue->end, stride = band->stride * sizeof(gf_color);
    gf_color *const pixels = band->pixels;
    _Alignas(floats) sample_plan plans[2 * SAMPLES_AHEAD];

    for (size_t ahead = FIRST_PLACE; ahead < end + SAMPLES_AHEAD; ahead++) {
        if (textured && ahead < end) {
            sample_plan *plan = &plans[ahead % GF_COUNT(plans)];
            plan_sample(&source, plain, queue->u[ahead], queue->v[ahead], queue->masks[ahead], plan);
            prefetch_sample(&source, plan);
        }
        if (ahead < FIRST_PLACE + SAMPLES_AHEAD)
            continue;
        size_t place = ahead - SAMPLES_AHEAD;
        colors fragments = textured ? sample(&source, plain, &plans[place % GF_COUNT(plans)]) : widen(~(words){0});
        if (!bare && paint->shaded)
            fragments = widen(shade(narrow(fragments), queue->color[place]));
        else if (tinted)
            fragments = tint(fragments, color);
        words result = narrow(fragments);
        unsigned mask =
            !bare && paint->draw->alpha_cutoff ? test_cutoff(band, paint, queue, place, result) : queue->masks[place];

        size_t at = queue->pixel_at[place];
        queue->latest[at / BLOCK_COLUMNS] = CLOSED;
        words target = load_block(pixels + at, stride);
        if (!hides_target(kind, result, mask))
            result = blend(paint->draw, kind, fragments, target);
        store_block(pixels + at, stride, pick(mask, result, target));
    }
}

static void shade_queue(const gf_band *band, const gf_paint *paint, block_queue *queue)
{
    if (queue->end == FIRST_PLACE)
        return;
    bool plain = paint->texture.texels && is_plain(&paint->texture);
    bool bare = paint->texture.texels && !paint->shaded && is_white(paint->color) && !paint->draw->alpha_cutoff;
    if (plain && bare)
        shade_blocks(band, paint, queue, true, true);
    else if (plain)
        shade_blocks(band, paint, queue, true, false);
    else
        shade_blocks(band, paint, queue, false, false);
    queue->end = FIRST_PLACE;
}

#endif
