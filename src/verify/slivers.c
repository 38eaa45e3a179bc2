#include "verify/slivers.h"

/* Less than this is allowed all over the triangle, which saves a test at each pixel. */
#define SLIGHT_ERROR (4 * GF_SETUP_ERROR)

static double span(gf_point a, gf_point b)
{
    return fabs(b.x - a.x) + fabs(b.y - a.y);
}

/* The piece's longest side is from a to b. */
static void add_piece(gf_slivers *slivers, const gf_outline *outline, gf_point a, gf_point b, gf_point c)
{
    gf_sliver sliver = {.dx = b.y - a.y, .dy = a.x - b.x, .at_origin = a.y * b.x - a.x * b.y};
    double twice_area = fabs(sliver.dx * c.x + sliver.dy * c.y + sliver.at_origin);
    if (twice_area <= outline->float_error * span(a, b))
        return; /* it lies within a seam */
    double width = gf_max_double(fabs(b.x - a.x), gf_max_double(fabs(c.x - a.x), fabs(c.x - b.x)));
    double height = gf_max_double(fabs(b.y - a.y), gf_max_double(fabs(c.y - a.y), fabs(c.y - b.y)));
    sliver.reach = twice_area + outline->position_error * span(a, b);
    sliver.error = gf_setup_error(width * height, twice_area);
    if (sliver.error > SLIGHT_ERROR && slivers->count < GF_SLIVERS_MAX)
        slivers->items[slivers->count++] = sliver;
    else
        slivers->elsewhere = gf_max_double(slivers->elsewhere, sliver.error);
}

void gf_slivers_find(const gf_outline *outline, gf_viewport view, gf_slivers *out)
{
    gf_point points[GF_OUTLINE_MAX_POINTS];
    int count = outline->clipped ? gf_outline_clip(outline, view, points) : 0;
    out->count = 0;
    out->elsewhere = outline->setup_error;
    for (int i = 2; i < count; i++)
        for (int j = 1; j < i; j++)
            for (int k = 0; k < j; k++) {
                gf_point a = points[i], b = points[j], c = points[k];
                if (span(a, b) >= gf_max_double(span(b, c), span(c, a)))
                    add_piece(out, outline, a, b, c);
                else if (span(b, c) >= span(c, a))
                    add_piece(out, outline, b, c, a);
                else
                    add_piece(out, outline, c, a, b);
            }
}
