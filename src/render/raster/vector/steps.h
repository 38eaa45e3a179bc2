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

/* Steps that are a whole texel apart. */
typedef struct unscaled {
    int first, direction; /* the direction is 0 if they are not known to be */
} unscaled;

/* A short cut past find_steps, for a sprite at its own size. The plane is exactly linear but for four roundings, so
 * the most that any place can be off is known from the first. */
INLINE unscaled bound_steps(gf_plane plane, float w, const gf_texture *texture, bool of_rows, box_side side)
{
    const gf_texture_axis *axis = of_rows ? &texture->v : &texture->u;
    const double scale = (double)w * axis->size, origin = plane.origin * scale;
    const double slope = (of_rows ? plane.per_row : plane.per_column) * scale;
    const double lean = (of_rows ? plane.per_column : plane.per_row) * scale;
    const double start = slope * side.first + lean * side.near + origin;
    if (!(start >= 0 && start < axis->stored))
        return (unscaled){0};
    const int direction = slope < 0 ? -1 : 1, span = side.end - 1 - side.first, half = GF_TEXEL_STEPS / 2;
    const int centre = texture->nearest ? (int)start * GF_TEXEL_STEPS + half : (int)(start * GF_TEXEL_STEPS + 0.5);
    const double error = fabs(start - (double)centre / GF_TEXEL_STEPS) + fabs(slope - direction) * span +
                         fabs(lean) * (side.far - side.near) +
                         (fabs(slope) * side.end + fabs(lean) * side.far + fabs(origin)) * 0x1.1p-22;
    const int first = centre - half, last = first + direction * span * GF_TEXEL_STEPS;
    const bool holds = error < (texture->nearest ? 0.5 : 0.5 / GF_TEXEL_STEPS) && gf_min_int(first, last) >= 0 &&
                       gf_max_int(first, last) <= (axis->stored - 1) * GF_TEXEL_STEPS;
    return (unscaled){first, holds ? direction : 0};
}

/* bound_steps, if `count` triangles from `lane` on agree. */
INLINE unscaled find_unscaled(const workspace *work, size_t lane, size_t count, bool of_rows, box_side side)
{
    unscaled found = {0};
    for (size_t i = 0; i < count; i++) {
        unscaled next = bound_steps(plane_in_lane(of_rows ? &work->set.vq : &work->set.uq, lane + i),
                                    1 / work->set.q.origin[lane + i], &work->state->texture, of_rows, side);
        if (!next.direction || (i > 0 && (next.first != found.first || next.direction != found.direction)))
            return (unscaled){0};
        found = next;
    }
    return found;
}

/* As find_steps, which it calls only if they are not `known`. If it finds them to be unscaled, they are known then. */
INLINE bool list_steps(const workspace *work, size_t lane, size_t count, bool of_rows, box_side side, unscaled *known,
                       int32_t *out)
{
    const bool is_known = known->direction;
    if (!is_known && !find_steps(work, lane, count, of_rows, side, out))
        return false;
    const int last = side.end - 1 - side.first;
    const unscaled even = is_known ? *known : (unscaled){out[0], out[last] < out[0] ? -1 : 1};
    ints differences = {0};
    for (int at = 0; at <= last; at += LANES) {
        ints steps = even.first + min_lanes(lane_numbers() + at, splat(last)) * (even.direction * GF_TEXEL_STEPS);
        if (is_known)
            store(out + at, (words)steps);
        else
            differences |= steps ^ (ints)load(out + at);
    }
    if (is_zero(differences))
        *known = even;
    return true;
}

#endif
