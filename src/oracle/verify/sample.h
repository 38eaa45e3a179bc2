/* The colours that sampling a texture may give, when the place is known only to lie in a box. */
#ifndef GF_ORACLE_VERIFY_SAMPLE_H
#define GF_ORACLE_VERIFY_SAMPLE_H

#include "oracle/verify/range.h"

/* Whole pixels, with y up. Right and top are just past the box. */
typedef struct gf_area {
    int left, bottom, right, top;
} gf_area;

static inline bool gf_area_is_empty(gf_area area)
{
    return area.left >= area.right || area.bottom >= area.top;
}

static inline gf_area gf_area_overlap(gf_area a, gf_area b)
{
    return (gf_area){a.left > b.left ? a.left : b.left, a.bottom > b.bottom ? a.bottom : b.bottom,
                     a.right < b.right ? a.right : b.right, a.top < b.top ? a.top : b.top};
}

/* An image, whose texels are known; or an earlier target, whose texels are ranges. */
typedef struct gf_texels {
    int width, height;
    const uint8_t *exact;
    gf_packed_range *ranges; /* those of `drawn`, row by row */
    gf_area drawn;
    gf_color elsewhere;
} gf_texels;

typedef struct gf_interval {
    double low, high;
} gf_interval;

/* u and v are texcoords. They need not be finite. */
gf_range gf_sample(const gf_texels *texels, const gf_draw_desc *draw, gf_interval u, gf_interval v);

#endif
