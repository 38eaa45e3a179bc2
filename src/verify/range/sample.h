/* The colours that sampling a texture may give, when the place is known only to lie in a box. */
#ifndef GF_VERIFY_RANGE_SAMPLE_H
#define GF_VERIFY_RANGE_SAMPLE_H

#include "base/minmax.h"
#include "verify/range/mask.h"
#include "verify/range/range.h"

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
    return (gf_area){gf_max_int(a.left, b.left), gf_max_int(a.bottom, b.bottom), gf_min_int(a.right, b.right),
                     gf_min_int(a.top, b.top)};
}

static inline gf_area gf_area_around(gf_area a, gf_area b)
{
    if (gf_area_is_empty(a) || gf_area_is_empty(b))
        return gf_area_is_empty(a) ? b : a;
    return (gf_area){gf_min_int(a.left, b.left), gf_min_int(a.bottom, b.bottom), gf_max_int(a.right, b.right),
                     gf_max_int(a.top, b.top)};
}

/* An image, whose texels are known; or an earlier target, whose texels are ranges. */
typedef struct gf_texels {
    int width, height;
    const uint8_t *exact;
    gf_packed_range *ranges;              /* those of `drawn`, row by row */
    uint8_t *unknown;                     /* likewise, a gf_unknown for each; NULL if all are known */
    const struct gf_split_texel **splits; /* likewise, NULL for most; or NULL if the list has no strokes */
    gf_area drawn;
    gf_color elsewhere;
    bool has_border_u, has_border_v; /* in place of the draw's wrap mode */
    gf_packed_range border;
    const gf_mask *marked; /* if set, the ranges are not there yet, and sampling only marks those that it needs */
    int tie_break;         /* as in gf_deriver */
} gf_texels;

typedef struct gf_interval {
    double low, high;
} gf_interval;

/* u and v are texcoords. They need not be finite. */
gf_range gf_sample(const gf_texels *texels, const gf_draw_desc *draw, gf_rounding rounding, gf_interval u,
                   gf_interval v);

/* The gf_unknown of any texel that the same sample reads. */
uint8_t gf_sample_unknown(const gf_texels *texels, const gf_draw_desc *draw, gf_interval u, gf_interval v);

/* The texel in the middle of the same sample, if it is split. */
const struct gf_split_texel *gf_sample_split(const gf_texels *texels, const gf_draw_desc *draw, gf_interval u,
                                             gf_interval v);

#endif
