/* A recorded game's points, lines and fills. */
#ifndef GF_VERIFY_PRIMITIVES_H
#define GF_VERIFY_PRIMITIVES_H

#include "verify/triangle.h"

/* The pixels of `within` that one of them may touch. */
gf_area gf_primitive_area(const gf_draw_context *context, size_t primitive, gf_area within);

void gf_strip_draw_primitive(const gf_strip *strip, const gf_draw_context *context, size_t primitive);

#endif
