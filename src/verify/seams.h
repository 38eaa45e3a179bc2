/* The one allowance that the verifier makes for a renderer that is not watertight. */
#ifndef GF_VERIFY_SEAMS_H
#define GF_VERIFY_SEAMS_H

#include "verify/triangle.h"

/* Clipping leaves a polygon, which a renderer may triangulate in any way. softpipe may draw a pixel whose centre is on
 * such a diagonal twice, never, or with wild values. So pixels within float error (about 0.001 px) of a slanted line
 * between two of the polygon's points are not checked. */
void gf_strip_skip_seams(const gf_strip *strip, const gf_outline *outline, gf_viewport view);

#endif
