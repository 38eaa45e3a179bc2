/* Where a triangle lands, in doubles, and how far from there a conformant renderer may put it. */
#ifndef GF_VERIFY_OUTLINE_H
#define GF_VERIFY_OUTLINE_H

#include "render/draw/list.h"
#include "verify/range/sample.h"
#include "verify/range/tolerance.h"

/* A point in clip space, with bounds on its float error. */
typedef struct gf_corner {
    double x, y, z, w;
    double x_error, y_error, z_error; /* of each coordinate's distance from w */
} gf_corner;

typedef struct gf_point {
    double x, y;
} gf_point;

enum { GF_OUTLINE_MAX_POINTS = 3 + 6 };

typedef struct gf_outline {
    size_t vertices[3];
    gf_corner corners[3];
    gf_area area;          /* the pixels that it may touch */
    double float_error;    /* pixels, along each axis */
    double position_error; /* float_error plus subpixel snapping */
    double depth_error;
    double setup_error;       /* as in slivers.h, of the outline as a whole */
    double min_w, depth_span; /* of the part that may show */
    bool sliver;              /* so thin that it may face either way */
    bool clipped;             /* when computed in floats */
    bool passes_near_or_far;  /* likewise */
    bool meets_near_or_far;   /* or is within its error of one */
} gf_outline;

/* False if the triangle can touch no pixel of `within`. */
bool gf_outline_find(const gf_draw *draw, size_t triangle, gf_viewport view, gf_area within,
                     const gf_tolerance *tolerance, gf_outline *out);

/* The polygon that clipping leaves, in pixels; returns its count of points. */
int gf_outline_clip(const gf_outline *outline, gf_viewport view, gf_point points[GF_OUTLINE_MAX_POINTS]);

/* A corner's place in pixels, times its w. */
static inline gf_point gf_corner_pixels(const gf_corner *corner, gf_viewport view)
{
    return (gf_point){(corner->x + corner->w) * view.width / 2 + view.x * corner->w,
                      (corner->y + corner->w) * view.height / 2 + view.y * corner->w};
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
