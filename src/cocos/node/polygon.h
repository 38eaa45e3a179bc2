/* The inside of a gf_polygon. */
#ifndef GF_COCOS_NODE_POLYGON_H
#define GF_COCOS_NODE_POLYGON_H

#include <goldframe/node.h>

#include "base/memory.h"

#include <stdatomic.h>

struct gf_polygon {
    atomic_int ref_count;
    gf_arena arena;
    size_t vertex_count, index_count;
    const gf_vec2 *positions, *texcoords;
    const uint32_t *indices;
};

/* Adds a reference, which gf_polygon_destroy releases. NULL gives NULL. */
gf_polygon *gf_polygon_retain(const gf_polygon *polygon);

#endif
