/* Where an upright sprite's columns and rows lie in its texture, in GF_TEXEL_STEPS to a texel. */
#ifndef GF_RENDER_RASTER_VECTOR_STEPS_H
#define GF_RENDER_RASTER_VECTOR_STEPS_H

#include "render/raster/vector/tiles.h"

/* Places along one side of the box: first..end-1, on each of the lines from `near` to `far` across them. */
typedef struct box_side {
    int first, end, near, far;
} box_side;

INLINE bool is_zero(ints value)
{
    return !negatives(value != 0);
}

/* As gf_taps_at has them, stopped at the outermost centres. Lanes that were stopped get bits in *stopped. */
INLINE ints upright_steps(const gf_texture_axis *axis, bool nearest, floats u, ints *stopped)
{
    floats texels = u * (float)axis->size;
    ints steps = round_clamped((nearest ? round_down(texels) : texels) * (float)GF_TEXEL_STEPS, -GF_TEXEL_STEPS,
                               GF_TEXEL_STEP_MAX);
    steps -= nearest ? 0 : GF_TEXEL_STEPS / 2;
    ints within = min_lanes(max_lanes(steps, splat(0)), splat((axis->stored - 1) * GF_TEXEL_STEPS));
    *stopped |= steps ^ within;
    return within;
}

/* Gives the steps of each column, or of each row, if all of `count` triangles from `lane` on have the same ones
 * throughout the box. Every operation from a place to its steps is monotonic, so a line whose two ends agree is the
 * same all along. */
INLINE bool find_steps(const workspace *work, size_t lane, size_t count, bool of_rows, box_side side, int32_t *out)
{
    const gf_texture *texture = &work->state->texture;
    const gf_texture_axis axis = of_rows ? texture->v : texture->u;
    const bool nearest = texture->nearest;
    const floats near = to_floats(splat(side.near)), far = to_floats(splat(side.far));
    ints differences = {0}, stopped = {0};
    for (size_t i = 0; i < count; i++) {
        const plane_lanes plane = in_all_lanes(of_rows ? &work->set.vq : &work->set.uq, lane + i);
        const floats w = splat_float(1 / work->set.q.origin[lane + i]);
        const bool leans = (of_rows ? plane.per_column : plane.per_row)[0] != 0;
        for (int at = 0; at < side.end - side.first; at += LANES) {
            floats places = to_floats(min_lanes(lane_numbers() + (side.first + at), splat(side.end - 1)));
            floats u = of_rows ? plane_at(plane, near, places) : plane_at(plane, places, near);
            ints steps = upright_steps(&axis, nearest, u * w, &stopped);
            if (leans) {
                u = of_rows ? plane_at(plane, far, places) : plane_at(plane, places, far);
                differences |= steps ^ upright_steps(&axis, nearest, u * w, &stopped);
            }
            if (i > 0)
                differences |= steps ^ (ints)load(out + at);
            else
                store(out + at, (words)steps);
        }
    }
    return is_zero(axis.wrap == GF_WRAP_CLAMP ? differences : differences | stopped);
}

/* Those of `count` places, from place `at` on. Past the end, the last repeats. */
INLINE ints steps_from(gf_steps steps, int at, int count)
{
    return steps.first + min_lanes(lane_numbers() + at, splat(count - 1)) * (steps.direction * GF_TEXEL_STEPS);
}

/* Fills `out` to a whole number of vectors. */
INLINE void list_steps(gf_steps steps, int count, const gf_texture_axis *axis, int32_t *out)
{
    const ints last = splat((axis->stored - 1) * GF_TEXEL_STEPS);
    for (int at = 0; at < count; at += LANES)
        store(out + at, (words)min_lanes(max_lanes(steps_from(steps, at, count), splat(0)), last));
}

/* The reverse of list_steps. The direction is 0 if they are not a whole texel apart. */
INLINE gf_steps even_steps(const int32_t *listed, int count)
{
    const gf_steps even = {listed[0], listed[count - 1] < listed[0] ? -1 : 1};
    ints differences = {0};
    for (int at = 0; at < count; at += LANES)
        differences |= (ints)load(listed + at) ^ steps_from(even, at, count);
    return is_zero(differences) ? even : (gf_steps){0};
}

#endif
