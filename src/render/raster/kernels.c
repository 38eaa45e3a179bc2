#include "render/raster/kernels.h"

#include "base/cpu.h"

const gf_kernels *gf_kernels_for(gf_isa isa)
{
    return GF_TABLE_FOR(isa, gf_kernels);
}

void gf_clear_depths(uint32_t *words, size_t count, uint32_t bits, uint32_t value, gf_fill *fill)
{
    if (bits == UINT32_MAX)
        fill(words, count, value);
    else if (bits)
        for (uint32_t *block = words; block < words + count; block += GF_BAND_ROWS)
            for (int i = 0; i < GF_BAND_ROWS; i++) /* a fixed count, which compilers vectorise */
                block[i] = (block[i] & ~bits) | (value & bits);
}

void gf_band_flush_clear(gf_band *band, gf_fill *fill)
{
    if (!band->clear_pending)
        return;
    uint32_t value;
    memcpy(&value, &band->clear_color, sizeof value);
    for (int row = 0; row < band->rows; row++) {
        gf_color *pixels = band->pixels + (size_t)row * band->stride;
        gf_span written = band->written[row];
        fill(pixels, (size_t)written.left, value);
        fill(pixels + written.right, band->stride - (size_t)written.right, value);
    }
    band->clear_pending = false;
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
        gf_band_flush_clear(band, fill);
    return band->clear_pending;
}
