/* The commonest triangles by far are the halves of a sprite that is upright and at its own size. Such a sprite is
 * recognised once, so that no band need set its triangles up. */
#ifndef GF_RENDER_RASTER_SPRITE_H
#define GF_RENDER_RASTER_SPRITE_H

#include "render/raster/fragment.h"

enum { GF_NARROWEST_SPRITE = 14 }; /* anything narrower is quicker as triangles */

/* Where a sprite's columns or rows lie in its texture, in GF_TEXEL_STEPS to a texel, before they are stopped at the
 * outermost centres. */
typedef struct gf_steps {
    int first, direction; /* each is a whole texel from the one before */
} gf_steps;

static inline gf_steps gf_steps_after(gf_steps steps, int places)
{
    return (gf_steps){steps.first + steps.direction * places * GF_TEXEL_STEPS, steps.direction};
}

typedef struct gf_sprite {
    gf_box box;
    gf_steps across, down;
} gf_sprite;

/* Whether a fragment depends on nothing but its texel and its pixel, so that a box may be drawn in any order. */
static inline bool gf_may_draw_boxes(const gf_draw_state *state)
{
    return !state->program && !state->shaded && !state->output->uses_depths && !state->output->tests_late;
}

/* How many of `count` triangles, from the first, make one sprite. It is 0 unless their very fragments are proved to be
 * the sprite's. */
size_t gf_find_sprite(const gf_draw_state *state, const gf_triangle *triangles, size_t count, bool rows_run_down,
                      gf_sprite *out);

#endif
