/* Blocks that wait to be shaded, in order. Triangles that share a block without overlapping share its place in the
 * queue, so shading works on full vectors however small the triangles are. */
#ifndef GF_RASTER_VECTOR_QUEUE_H
#define GF_RASTER_VECTOR_QUEUE_H

#include "base/limits.h"

enum {
    QUEUE_LENGTH = 16000 / LANES, /* not a power of two, or its arrays would fall in the same cache sets */
    PLACE_SHIFT = 16,
    CLOSED = 0, /* no lane is free, so nothing joins it */
    MOST_BAND_QUADS = (GF_MAX_IMAGE_SIDE + 32) / BLOCK_COLUMNS * GF_BAND_ROWS, /* with the padding of its rows */
};

typedef struct block_queue {
    floats texcoords[QUEUE_LENGTH][2];
    floats color[QUEUE_LENGTH][4];   /* in a shaded draw */
    ints depth[QUEUE_LENGTH];        /* if the test must wait for the alpha cutoff */
    uint32_t depth_at[QUEUE_LENGTH]; /* likewise */
    uint32_t masks[QUEUE_LENGTH];
    uint32_t quads[QUEUE_LENGTH]; /* each block's first, counted along the band's memory */
    size_t end;
    uint32_t latest[MOST_BAND_QUADS]; /* each block's newest place << PLACE_SHIFT, and the lanes still free there */
} block_queue;

/* Depths lie a whole block at a time, down one column of blocks and then down the next. */
INLINE uint32_t depth_index(int column, int row_in_band)
{
    return (uint32_t)(column * GF_BAND_ROWS + row_in_band * BLOCK_COLUMNS);
}

/* A paint's depth state, as values that a loop can keep in registers. */
typedef struct depth_test {
    uint32_t *depths;
    ints lets_ties_pass;
    unsigned writes;
} depth_test;

INLINE depth_test depth_test_of(const gf_band *band, const gf_paint *paint)
{
    return (depth_test){band->depths, splat(paint->draw->depth_test == GF_DEPTH_LESS_EQUAL),
                        paint->writes_depth ? ALL_LANES : 0};
}

/* Gives the lanes that pass. */
INLINE unsigned test_depth(const depth_test *test, size_t index, ints depth, unsigned mask)
{
    uint32_t *stored = test->depths + index;
    words before = load(stored);
    mask &= negatives(depth - (ints)before - test->lets_ties_pass);
    store(stored, pick(mask & test->writes, (words)depth, before));
    return mask;
}

#endif
