#include "verify/seams.h"

#include <math.h>

static void skip_seam(const gf_strip *strip, gf_area area, gf_point a, gf_point b, double width)
{
    double dx = b.x - a.x, dy = b.y - a.y;
    if (fabs(dx) <= width || fabs(dy) <= width)
        return;
    double run = dx / dy, reach = width * (1 + fabs(run));
    gf_narrow_to_centres((gf_interval){gf_min_double(a.y, b.y) - width, gf_max_double(a.y, b.y) + width}, &area.bottom,
                         &area.top);
    for (int row = area.bottom; row < area.top; row++) {
        double x = a.x + (row + 0.5 - a.y) * run;
        int first = area.left, past = area.right;
        gf_narrow_to_centres((gf_interval){x - reach, x + reach}, &first, &past);
        for (int column = first; column < past; column++)
            gf_pixel_allow_anything(&strip->pixels, gf_strip_at(strip, column, row));
    }
}

void gf_strip_skip_seams(const gf_strip *strip, const gf_outline *outline, gf_viewport view)
{
    gf_point points[GF_OUTLINE_MAX_POINTS];
    int count = gf_outline_clip(outline, view, points);
    for (int i = 1; i < count; i++)
        for (int k = 0; k < i; k++)
            skip_seam(strip, outline->area, points[k], points[i], outline->float_error);
}
