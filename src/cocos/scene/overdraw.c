/* The limit on overdraw. No size in a file tells of it: a large `range` can stretch each of a million tiles over the
 * whole window. */
#include "base/limits.h"
#include "base/minmax.h"
#include "cocos/scene/parts.h"
#include "render/draw/list.h"

enum { SAMPLING_STEP = 97 }; /* a prime, so that it keeps to no one column of a grid */

/* The share of the viewport that half of a triangle's box covers, so that a quad counts as its area. A triangle that
 * reaches behind the eye is taken to span the viewport. */
static double share_covered(const gf_draw_desc *draw, size_t triangle)
{
    float left = 1, right = -1, bottom = 1, top = -1;
    int behind = 0, outside = 15; /* a bit for each side of the viewport that every corner lies beyond */
    for (size_t i = 3 * triangle; i < 3 * triangle + 3; i++) {
        gf_vec4 corner = gf_mat4_apply(&draw->matrix, gf_draw_position(draw, gf_draw_index(draw, i)));
        if (!gf_vec4_is_finite(corner))
            return 0;
        behind += corner.w <= 0;
        outside &= (corner.x < -corner.w) | (corner.x > corner.w) << 1 | (corner.y < -corner.w) << 2 |
                   (corner.y > corner.w) << 3;
        float x = gf_clamp_float(corner.x / corner.w, -1, 1), y = gf_clamp_float(corner.y / corner.w, -1, 1);
        left = gf_min_float(left, x), right = gf_max_float(right, x);
        bottom = gf_min_float(bottom, y), top = gf_max_float(top, y);
    }
    return outside || behind == 3 ? 0 : behind ? 0.5 : (right - left) * (top - bottom) / 8;
}

/* Each triangle that is measured stands for `step` of them. */
static bool covers_too_much(const gf_draw_list *list, size_t step)
{
    double pixels = 0;
    size_t next = 0;
    for (const gf_pass *pass = list->passes; pass < list->passes + list->pass_count; pass++) {
        double weight = (double)step * pass->desc.viewport.width * pass->desc.viewport.height;
        for (size_t i = 0; i < pass->draw_count; i++) {
            const gf_draw_desc *draw = &list->draws[pass->first_draw + i].desc;
            for (; next < draw->index_count / 3; next += step)
                if ((pixels += weight * share_covered(draw, next)) > GF_MAX_OVERDRAW)
                    return true;
            next -= draw->index_count / 3;
        }
    }
    return false;
}

gf_status gf_scene_check_overdraw(const gf_draw_list *list, gf_error *error)
{
    if (!covers_too_much(list, SAMPLING_STEP) || !covers_too_much(list, 1))
        return GF_OK;
    return gf_fail(error, GF_ERROR_LIMIT,
                   "the triangles, one on top of another, cover over %.0f pixels; is a range, an amplitude or a scale "
                   "far too large?",
                   GF_MAX_OVERDRAW);
}
