/* Turns a triangle into fragments that hold whatever a lawful renderer may make of it. */
#ifndef GF_ORACLE_VERIFY_TRIANGLE_H
#define GF_ORACLE_VERIFY_TRIANGLE_H

#include "oracle/verify/outline.h"
#include "oracle/verify/pixel.h"

/* Some rows of a target. */
typedef struct gf_strip {
    gf_area area;
    gf_pixels pixels; /* row by row, from the bottom */
} gf_strip;

static inline size_t gf_strip_at(const gf_strip *strip, int x, int y)
{
    const gf_area *area = &strip->area;
    return (size_t)(y - area->bottom) * (size_t)(area->right - area->left) + (size_t)(x - area->left);
}

/* What the triangles of one draw share. */
typedef struct gf_draw_setting {
    const gf_draw *draw;
    size_t number;           /* in its list */
    const gf_texels *texels; /* NULL if it has no texture */
    const gf_law *law;
    gf_viewport view;
    gf_depth_test depth_test;
} gf_draw_setting;

void gf_strip_draw_triangle(const gf_strip *strip, const gf_draw_setting *setting, size_t triangle);

#endif
