#include "render/raster/sprite.h"

enum { MOST_TRIANGLES = 8 }; /* that clipping is likely to make of two */

/* A texcoord is exactly linear but for four roundings: the two of gf_plane_at, and the products with w and with the
 * size. So the steps are known if the exact values at the corners are far enough from a tie. The direction is 0 if
 * they are not. */
static gf_steps prove_steps(gf_plane plane, float w, const gf_texture *texture, bool of_rows, gf_box box)
{
    const gf_texture_axis *axis = of_rows ? &texture->v : &texture->u;
    const double scale = (double)w * axis->size, per_column = plane.per_column * scale, per_row = plane.per_row * scale;
    const int columns = box.right - 1 - box.left, rows = box.bottom - 1 - box.top, span = of_rows ? rows : columns;
    const double inner = per_column * box.left + plane.origin * scale, start = inner + per_row * box.top;
    if (!(start >= 0 && start < axis->stored))
        return (gf_steps){0};
    const double slope = of_rows ? per_row : per_column;
    const int direction = slope < 0 ? -1 : 1, half = GF_TEXEL_STEPS / 2;
    const int centre = texture->nearest ? (int)start * GF_TEXEL_STEPS + half : (int)(start * GF_TEXEL_STEPS + 0.5);
    const gf_steps steps = {centre - half, direction};
    const int last = gf_steps_after(steps, span).first;
    const int lowest = gf_min_int(steps.first, last), highest = gf_max_int(steps.first, last);

    const double drift = (slope - direction) * span / 2, lean = (of_rows ? per_column * columns : per_row * rows) / 2;
    const double farthest = fabs(start - (double)centre / GF_TEXEL_STEPS + drift + lean) + fabs(drift) + fabs(lean);
    const double rounding =
        (gf_max_double(fabs(inner), fabs(inner + per_column * columns)) + 3 * ((double)highest / GF_TEXEL_STEPS + 1)) *
        0x1.1p-24;
    const int overhang = axis->wrap == GF_WRAP_CLAMP ? half : 0;
    const bool holds = farthest + rounding < (texture->nearest ? 0.5 : 0.5 / GF_TEXEL_STEPS) && lowest >= -overhang &&
                       highest <= (axis->stored - 1) * GF_TEXEL_STEPS + overhang;
    return holds ? steps : (gf_steps){0};
}

/* The steps of one triangle of a sprite, if they are proved, and the same as any that were found before. */
static bool agree(gf_steps *found, gf_steps next, int offset)
{
    const gf_steps before = *found;
    *found = gf_steps_after(next, -offset);
    return next.direction &&
           (!before.direction || (before.first == found->first && before.direction == next.direction));
}

static bool add_triangle(gf_sprite *sprite, const gf_triangle *triangle, const gf_texture *texture)
{
    const gf_box box = gf_triangle_bounds(triangle, sprite->box);
    if (gf_box_is_empty(box))
        return true;
    const gf_planes planes = gf_triangle_planes(triangle, false);
    const gf_plane q = planes.q;
    return q.per_column == 0 && q.per_row == 0 && q.origin > 0x1p-40f && q.origin < 0x1p40f &&
           agree(&sprite->across, prove_steps(planes.uq, 1 / q.origin, texture, false, box),
                 box.left - sprite->box.left) &&
           agree(&sprite->down, prove_steps(planes.vq, 1 / q.origin, texture, true, box), box.top - sprite->box.top);
}

size_t gf_find_sprite(const gf_draw_state *state, const gf_triangle *triangles, size_t count, bool rows_run_down,
                      gf_sprite *out)
{
    const gf_vertex_slot *const *corners = triangles->corners;
    if (!state->texture.texels || !gf_may_draw_boxes(state) || corners[0]->vertex.q != corners[1]->vertex.q)
        return 0;
    size_t most = 1;
    while (most < gf_min_size(count, MOST_TRIANGLES) && triangles[most].state == triangles->state &&
           triangles[most].number - triangles->number <= 1)
        most++;
    const gf_triangle *parts[MOST_TRIANGLES];
    for (size_t i = 0; i < most; i++)
        parts[i] = &triangles[i];
    *out = (gf_sprite){0};
    if (!gf_make_rectangle(parts, most, rows_run_down, state->output->scissor, &out->box) ||
        out->box.right - out->box.left < GF_NARROWEST_SPRITE)
        return 0;
    for (size_t i = 0; i < most; i++)
        if (!add_triangle(out, &triangles[i], &state->texture))
            return 0;
    return out->across.direction ? most : 0;
}
