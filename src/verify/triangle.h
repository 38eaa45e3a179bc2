/* Rasterizes a triangle into fragments whose ranges include whatever a conformant renderer may produce. */
#ifndef GF_VERIFY_TRIANGLE_H
#define GF_VERIFY_TRIANGLE_H

#include "verify/outline.h"
#include "verify/range/pixel.h"

/* Some rows of a target. */
typedef struct gf_strip {
    gf_area area;
    gf_pixels pixels;      /* row by row, from the bottom */
    const gf_mask *wanted; /* of the whole target; the other pixels hold nothing of use */
} gf_strip;

static inline size_t gf_strip_at(const gf_strip *strip, int x, int y)
{
    const gf_area *area = &strip->area;
    return (size_t)(y - area->bottom) * (size_t)(area->right - area->left) + (size_t)(x - area->left);
}

/* What the triangles of one draw share. */
typedef struct gf_draw_context {
    const gf_draw *draw;
    size_t number;           /* in its list */
    const gf_texels *texels; /* NULL if it has no texture */
    const gf_tolerance *tolerance;
    gf_viewport view;
    gf_fixed_state state;
    gf_area scissor;               /* the whole target, if there is no such test */
    gf_recorded_primitive omitted; /* as in gf_deriver */
    bool is_followed;              /* by strokes.c; known only if something is omitted */
} gf_draw_context;

void gf_strip_draw_triangle(const gf_strip *strip, const gf_draw_context *context, size_t triangle);

#endif
