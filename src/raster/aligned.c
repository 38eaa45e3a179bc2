#include "raster/aligned.h"

/* Finds the texel under the box's first pixel, if each column and row from there moves it by just these amounts.
 * The plane is linear and the bound on its four roundings is convex, so the corners speak for the whole box. */
static bool follows(const gf_texture_axis *axis, bool nearest, gf_plane plane, double w, gf_box box, int per_column,
                    int per_row, int *first)
{
    const double scale = w * axis->size, rounding = 1.01 / (1 << 24), leeway = nearest ? 0.5 : 0.5 / GF_TEXEL_STEPS;
    double texel = 0;
    for (int corner = 0; corner < 4; corner++) {
        int column = corner & 1 ? box.right - 1 : box.left, row = corner & 2 ? box.bottom - 1 : box.top;
        double partial = ((double)plane.per_column * column + plane.origin) * scale;
        double exact = partial + (double)plane.per_row * row * scale;
        if (corner == 0)
            texel = floor(exact);
        double wanted = texel + per_column * (column - box.left) + per_row * (row - box.top);
        double worst = fabs(exact - (wanted + 0.5)) + (fabs(partial) + 3 * fabs(exact)) * rounding;
        if (!(worst < leeway && wanted >= 0 && wanted < axis->stored))
            return false;
    }
    *first = (int)texel;
    return true;
}

bool gf_find_alignment(const gf_texture *texture, const gf_planes *planes, gf_box box, gf_alignment *out)
{
    float w = 1 / planes->q.origin;
    int column, row, direction = planes->vq.per_row < 0 ? -1 : 1;
    if (!follows(&texture->u, texture->nearest, planes->uq, w, box, 1, 0, &column) ||
        !follows(&texture->v, texture->nearest, planes->vq, w, box, 0, direction, &row))
        return false;
    *out = (gf_alignment){texture->texels + (size_t)row * texture->stride + column,
                          direction * (ptrdiff_t)texture->stride};
    return true;
}
