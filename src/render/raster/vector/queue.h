/* Blocks that wait to be shaded, in order. Triangles that share a block without overlapping share its place in the
 * queue, so shading works on full vectors however small the triangles are. */
#ifndef GF_RENDER_RASTER_VECTOR_QUEUE_H
#define GF_RENDER_RASTER_VECTOR_QUEUE_H

#include "base/limits.h"

enum {
    QUEUE_LENGTH = 16000 / LANES, /* not a power of two, or its arrays would fall in the same cache sets */
    PLACE_SHIFT = 16,
    CLOSED = 0,                                                               /* no lane is free, so nothing joins it */
    MAX_BAND_QUADS = (GF_MAX_IMAGE_SIDE + 32) / BLOCK_COLUMNS * GF_BAND_ROWS, /* with the padding of its rows */
};

typedef struct block_queue {
    floats texcoords[QUEUE_LENGTH][2];
    floats color[QUEUE_LENGTH][4];   /* in a shaded draw */
    ints depth[QUEUE_LENGTH];        /* if the tests are late */
    uint32_t depth_at[QUEUE_LENGTH]; /* likewise */
    uint32_t masks[QUEUE_LENGTH];
    uint32_t quads[QUEUE_LENGTH]; /* each block's first, counted along the band's memory */
    size_t end;
    uint32_t latest[MAX_BAND_QUADS]; /* each block's newest place << PLACE_SHIFT, and the lanes still free there */
} block_queue;

#endif
