/* Where a triangle lands, in doubles, and how far from there a lawful renderer may put it. */
#ifndef GF_ORACLE_VERIFY_OUTLINE_H
#define GF_ORACLE_VERIFY_OUTLINE_H

#include "draw/list.h"
#include "oracle/verify/law.h"
#include "oracle/verify/sample.h"

/* A point of clip space, with what float arithmetic may have done to it. */
typedef struct gf_corner {
    double x, y, z, w;
    double x_error, y_error, z_error; /* of each coordinate's distance from w */
} gf_corner;

typedef struct gf_point {
    double x, y;
} gf_point;

enum { GF_MOST_OUTLINE_POINTS = 3 + 6 };

typedef struct gf_outline {
    size_t vertices[3];
    gf_corner corners[3];
    gf_area area;       /* the pixels that it may touch */
    double float_doubt; /* pixels, along each axis */
    double doubt;       /* the same, and snapping */
    double depth_doubt;
    double setup_error;         /* as in slivers.h, of the outline as a whole */
    double least_w, depth_span; /* of the part that may show */
    bool sliver;                /* so thin that it may face either way */
    bool clipped;               /* as float arithmetic has it */
    bool meets_near_or_far;
} gf_outline;

/* False if the triangle can touch no pixel of `within`. */
bool gf_outline_find(const gf_draw *draw, size_t triangle, gf_viewport view, gf_area within, const gf_law *law,
                     gf_outline *out);

/* The polygon that clipping leaves, in pixels; returns its count of points. */
int gf_outline_clip(const gf_outline *outline, gf_viewport view, gf_point points[GF_MOST_OUTLINE_POINTS]);

/* A corner's place in pixels, times its w. */
static inline gf_point gf_corner_pixels(const gf_corner *corner, gf_viewport view)
{
    return (gf_point){(corner->x + corner->w) * view.width / 2 + view.x * corner->w,
                      (corner->y + corner->w) * view.height / 2 + view.y * corner->w};
}

static inline double gf_larger(double a, double b)
{
    return a > b ? a : b;
}

static inline double gf_smaller(double a, double b)
{
    return a < b ? a : b;
}

/* A triangle with a level and an upright side fills half of its box, and nothing cancels in its area. */
static inline double gf_setup_error(double box_area, double twice_area)
{
    return box_area > twice_area ? GF_SETUP_ERROR * (box_area / twice_area - 1) : 0;
}

/* The pixels, from `first` to just before `past`, whose centres lie in an interval; which need not be finite. */
static inline void gf_narrow_to_centres(gf_interval interval, int *first, int *past)
{
    double low = interval.low - 0.5, high = interval.high - 0.5;
    if (low > *first)
        *first = low < *past ? (int)low + ((int)low < low) : *past;
    if (high < *past - 1)
        *past = high >= *first ? (int)high + 1 : *first;
}

#endif
