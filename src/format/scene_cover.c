/* How many pixels a frame's triangles cover, one on top of another. No size in a file tells that: a large `range` or
 * `amplitude` can stretch each of a million cells over the whole window. */
#include "base/limits.h"
#include "draw/list.h"
#include "format/scene_parts.h"

#include <math.h>

enum { SAMPLES_OF_A_DRAW = 251 };

/* The share of the viewport, along one axis, that three corners span. All of it if the triangle passes the eye. */
static float share_spanned(const float at[3], const float w[3])
{
    float low = 1, high = -1;
    int below = 0, above = 0, behind = 0;
    for (int i = 0; i < 3; i++) {
        if (!isfinite(at[i]) || !isfinite(w[i]))
            return 0;
        below += at[i] < -w[i];
        above += at[i] > w[i];
        behind += w[i] <= 0;
        float place = at[i] <= -w[i] ? -1 : at[i] >= w[i] ? 1 : at[i] / w[i];
        low = place < low ? place : low;
        high = place > high ? place : high;
    }
    return below == 3 || above == 3 || behind == 3 ? 0 : behind ? 1 : (high - low) / 2;
}

/* A triangle counts as half of its box, so that a quad counts as its area. */
static double share_covered(const gf_draw_desc *draw, size_t triangle)
{
    float x[3], y[3], w[3];
    for (size_t i = 0; i < 3; i++) {
        gf_vec4 corner = gf_mat4_apply(&draw->matrix, gf_draw_position(draw, gf_draw_index(draw, 3 * triangle + i)));
        x[i] = corner.x;
        y[i] = corner.y;
        w[i] = corner.w;
    }
    return 0.5 * share_spanned(x, w) * share_spanned(y, w);
}

/* From about so many evenly spaced triangles of each draw. With none, each counts as the most that it could. */
static double draw_cover(const gf_draw_desc *draw, size_t samples, double enough)
{
    size_t triangles = draw->index_count / 3;
    if (samples == 0)
        return 0.5 * (double)triangles;
    size_t step = triangles / samples + 1;
    double shares = 0;
    for (size_t i = 0; i < triangles && shares <= enough; i += step)
        shares += (double)step * share_covered(draw, i);
    return shares;
}

static bool covers_more(const gf_draw_list *list, size_t samples, double most)
{
    double pixels = 0;
    for (size_t i = 0; i < list->pass_count; i++) {
        const gf_pass *pass = &list->passes[i];
        double viewport = (double)pass->desc.viewport.width * pass->desc.viewport.height;
        for (size_t k = 0; k < pass->draw_count && pixels <= most; k++)
            pixels += viewport * draw_cover(&list->draws[pass->first_draw + k].desc, samples, most / viewport);
    }
    return pixels > most;
}

gf_status gf_scene_check_cover(const gf_scene *scene, const gf_draw_list *list, gf_error *error)
{
    double share = GF_MAX_PLAYED_COVER / scene->frame_count;
    double most = share < GF_MAX_FRAME_COVER ? share : GF_MAX_FRAME_COVER;
    /* The first two only spare an ordinary frame the full count. */
    if (!covers_more(list, 0, most) || !covers_more(list, SAMPLES_OF_A_DRAW, most) ||
        !covers_more(list, SIZE_MAX, most))
        return GF_OK;
    return gf_fail(error, GF_ERROR_LIMIT,
                   "the triangles, one on top of another, cover over %.0f pixels, the most for a frame of this scene; "
                   "is a range, an amplitude or a scale far too large?",
                   most);
}
