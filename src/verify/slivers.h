/* A renderer that finds a triangle's gradients in floats loses digits if the triangle is long, thin and slanted: its
 * area is then a small difference of large products. Clipping can make such slivers out of a sound triangle. */
#ifndef GF_VERIFY_SLIVERS_H
#define GF_VERIFY_SLIVERS_H

#include "verify/outline.h"

#include <math.h>

enum { GF_SLIVERS_MAX = 16 };

/* The points where |dx·x + dy·y + at_origin| is at most `reach`. */
typedef struct gf_sliver {
    double dx, dy, at_origin, reach;
    double error;
} gf_sliver;

/* Each error is relative to the values that are interpolated. */
typedef struct gf_slivers {
    gf_sliver items[GF_SLIVERS_MAX];
    int count;
    double elsewhere;
} gf_slivers;

/* Allows for every way of cutting what clipping leaves into triangles. */
void gf_slivers_find(const gf_outline *outline, gf_viewport view, gf_slivers *out);

static inline double gf_slivers_error(const gf_slivers *slivers, double x, double y)
{
    double error = slivers->elsewhere;
    for (int i = 0; i < slivers->count; i++) {
        const gf_sliver *sliver = &slivers->items[i];
        if (fabs(sliver->dx * x + sliver->dy * y + sliver->at_origin) <= sliver->reach)
            error = gf_max_double(error, sliver->error);
    }
    return error;
}

#endif
