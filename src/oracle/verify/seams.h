/* The one place where the verifier gives way to a renderer that is not watertight. */
#ifndef GF_ORACLE_VERIFY_SEAMS_H
#define GF_ORACLE_VERIFY_SEAMS_H

#include "oracle/verify/triangle.h"

/* Clipping leaves a polygon, which a renderer cuts into triangles as it likes. softpipe may draw a centre that lies on
 * such a cut twice, never, or from a sliver with wild values. So anything is allowed within float error of a slanted
 * line between two of the polygon's points: about a thousandth of a pixel. */
void gf_strip_open_seams(const gf_strip *strip, const gf_outline *outline, gf_viewport view);

#endif
