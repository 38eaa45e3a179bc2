/* What one pixel of a target may hold, as fragments arrive.
 *
 * Where a fragment may or may not be drawn, the pixel keeps both outcomes apart, as candidates. One range around both
 * would let through every colour between them. */
#ifndef GF_ORACLE_VERIFY_PIXEL_H
#define GF_ORACLE_VERIFY_PIXEL_H

#include "oracle/verify/range.h"

enum { GF_MOST_CANDIDATES = 4, GF_FAR_DEPTH = 1 << 30 };

typedef struct gf_depth_range {
    int32_t low, high; /* 0 to GF_FAR_DEPTH */
    uint32_t plane; /* unless 0: names a plane parallel to the screen, whose depth is the same wherever it is drawn */
} gf_depth_range;

/* A `side` names an edge that passes too near the pixel's centre to call, and its lowest bit the side of the edge that
 * the centre is taken to be on. Triangles that share the edge must agree on that, which is how cracks are caught. */
typedef struct gf_candidate {
    gf_packed_range color;
    gf_depth_range depth;
    uint32_t side; /* 0: none */
} gf_candidate;

/* Nearly every pixel has one candidate, so the rest are kept where they take no room in the cache. */
typedef struct gf_pixels {
    gf_candidate *first;
    gf_candidate (*others)[GF_MOST_CANDIDATES - 1];
    uint8_t *other_count;
} gf_pixels;

typedef struct gf_fragment {
    gf_range color;
    gf_depth_range depth;
    uint32_t side; /* unless 0: it is drawn only if the centre is on this side */
    bool optional; /* it may be left out for some other reason */
} gf_fragment;

/* `test` stands in for the draw's own, which is off in a pass with no depth buffer. */
void gf_pixel_draw(const gf_pixels *pixels, size_t at, const gf_fragment *fragment, const gf_draw_desc *draw,
                   gf_depth_test test);

/* Gives up on the pixel: it may hold anything. */
void gf_pixel_allow_anything(const gf_pixels *pixels, size_t at);

/* One range around all its candidates. */
static inline gf_range gf_pixel_hull(const gf_pixels *pixels, size_t at)
{
    gf_range hull = gf_range_unpack(pixels->first[at].color);
    for (int i = 0; i < pixels->other_count[at]; i++)
        hull = gf_range_hull(hull, gf_range_unpack(pixels->others[at][i].color));
    return hull;
}

#endif
