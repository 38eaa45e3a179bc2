#include "raster/band.h"

void gf_band_settle(gf_band *band, gf_fill *fill)
{
    if (!band->owes_clear)
        return;
    uint32_t value;
    memcpy(&value, &band->clear_color, sizeof value);
    for (int row = 0; row < band->rows; row++) {
        gf_color *pixels = band->pixels + (size_t)row * band->stride;
        gf_span written = band->written[row];
        fill(pixels, (size_t)written.left, value);
        fill(pixels + written.right, band->stride - (size_t)written.right, value);
    }
    band->owes_clear = false;
}

bool gf_band_claim(gf_band *band, int row_in_band, gf_span span, gf_fill *fill)
{
    gf_span *written = &band->written[row_in_band];
    if (written->left == written->right)
        *written = span;
    else if (span.left == written->right)
        written->right = span.right;
    else if (span.right == written->left)
        written->left = span.left;
    else
        gf_band_settle(band, fill);
    return band->owes_clear;
}
