/* Blocks that wait to be shaded, in order. Triangles that share a block without overlapping share its place in the
 * queue, so shading works on full vectors however small the triangles are. */
#ifndef GF_RASTER_VECTOR_QUEUE_H
#define GF_RASTER_VECTOR_QUEUE_H

#include "base/limits.h"

enum {
    QUEUE_LENGTH = 16384 / LANES,
    CLOSED = 0, /* a place that is always full, so nothing joins it */
    FIRST_PLACE = 1,
    BLOCK_NUMBERS = GF_MAX_IMAGE_SIDE / BLOCK_COLUMNS * GF_BAND_ROWS,
};

/* Names a block by its first quad. A band's quads are numbered down one column of blocks, and then down the next. */
typedef uint16_t block_number;
_Static_assert(BLOCK_NUMBERS - 1 <= UINT16_MAX, "every block needs a number");

typedef struct block_queue {
    floats u[QUEUE_LENGTH], v[QUEUE_LENGTH];
    floats color[QUEUE_LENGTH][4]; /* in a shaded draw */
    ints depth[QUEUE_LENGTH];      /* if the test must wait for the alpha cutoff */
    uint32_t masks[QUEUE_LENGTH];
    block_number blocks[QUEUE_LENGTH];
    size_t end;
    uint16_t latest[BLOCK_NUMBERS]; /* each block's newest place */
} block_queue;

INLINE unsigned block_at(int column, int row_in_band)
{
    return (unsigned)(column * (GF_BAND_ROWS / BLOCK_COLUMNS) + row_in_band);
}

INLINE size_t column_of(size_t block)
{
    return block / GF_BAND_ROWS * BLOCK_COLUMNS;
}

INLINE size_t row_of(size_t block)
{
    return block % GF_BAND_ROWS;
}

/* A paint's depth state, as values that a loop can keep in registers. */
typedef struct depth_test {
    uint32_t *depths; /* in the order of the quads */
    ints lets_ties_pass;
    unsigned writes;
} depth_test;

INLINE depth_test depth_test_of(const gf_band *band, const gf_paint *paint)
{
    return (depth_test){band->depths, splat(paint->draw->depth_test == GF_DEPTH_LESS_EQUAL),
                        paint->writes_depth ? ALL_LANES : 0};
}

/* Gives the lanes that pass. */
INLINE unsigned test_depth(const depth_test *test, size_t block, ints depth, unsigned mask)
{
    uint32_t *stored = test->depths + block * BLOCK_COLUMNS;
    words before = load(stored);
    mask &= negatives(depth - (ints)before - test->lets_ties_pass);
    store(stored, pick(mask & test->writes, (words)depth, before));
    return mask;
}

#endif
