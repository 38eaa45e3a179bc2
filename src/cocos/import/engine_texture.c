#include "cocos/import/engine_texture.h"

bool gf_engine_premultiplies(gf_picture_facts facts, bool color_png_only)
{
    if (!facts.has_alpha || facts.format >= GF_PICTURE_PVR)
        return false;
    return !color_png_only || facts.format == GF_PICTURE_WEBP || (facts.format == GF_PICTURE_PNG && !facts.is_grey);
}

/* Keeps the top bits of each channel. One that has none is full. */
static void cut_to_bits(gf_image *image, const int bits[4])
{
    uint8_t levels[4][256];
    for (int channel = 0; channel < 4; channel++)
        for (uint32_t level = 0; level < 256; level++)
            levels[channel][level] = bits[channel] ? gf_widen(level >> (8 - bits[channel]), bits[channel]) : 255;
    for (uint8_t *pixel = image->pixels, *end = pixel + gf_image_bytes(image); pixel < end; pixel += 4)
        for (int channel = 0; channel < 4; channel++)
            pixel[channel] = levels[channel][pixel[channel]];
}

static void make_grey(gf_image *image, bool has_alpha, gf_texel_format format)
{
    for (gf_color *pixel = (gf_color *)image->pixels, *end = pixel + gf_image_bytes(image) / 4; pixel < end; pixel++) {
        uint8_t grey = (uint8_t)((299 * pixel->r + 587 * pixel->g + 114 * pixel->b + 500) / 1000);
        if (format == GF_TEXELS_A8)
            *pixel = (gf_color){0, 0, 0, has_alpha ? pixel->a : grey};
        else
            *pixel = (gf_color){grey, grey, grey, format == GF_TEXELS_AI88 ? pixel->a : 255};
    }
}

void gf_engine_convert(gf_image *image, gf_picture_facts facts, gf_texel_format format)
{
    static const int bits[][4] = {[GF_TEXELS_RGB888] = {8, 8, 8, 0},
                                  [GF_TEXELS_RGBA4444] = {4, 4, 4, 4},
                                  [GF_TEXELS_RGBA5551] = {5, 5, 5, 1},
                                  [GF_TEXELS_RGB565] = {5, 6, 5, 0}};
    /* The engine has no way from I8 to A8. */
    if (facts.keeps_format || (format == GF_TEXELS_A8 && facts.is_grey && !facts.has_alpha))
        return;
    if (format >= GF_TEXELS_A8)
        make_grey(image, facts.has_alpha, format);
    else if (bits[format][0])
        cut_to_bits(image, bits[format]);
}
