/* Pixels as GL takes them, packed or compressed, turned into RGBA. */
#ifndef GF_FILE_CODEC_TEXTURE_TEXELS_H
#define GF_FILE_CODEC_TEXTURE_TEXELS_H

#include "base/error.h"
#include "render/image/image.h"

/* The packed formats are little-endian, with the first channel of the name in the top bits. */
typedef enum gf_texel_format {
    GF_TEXELS_RGBA8888,
    GF_TEXELS_BGRA8888,
    GF_TEXELS_RGB888,
    GF_TEXELS_RGBA4444,
    GF_TEXELS_RGBA5551,
    GF_TEXELS_RGB565,
    GF_TEXELS_A8, /* black, with that alpha */
    GF_TEXELS_I8,
    GF_TEXELS_AI88,
    GF_TEXELS_DXT1_RGB, /* opaque black where DXT1 is transparent */
    GF_TEXELS_DXT1,
    GF_TEXELS_DXT3,
    GF_TEXELS_DXT5,
    GF_TEXELS_ETC1,
    GF_TEXELS_PVRTC2,
    GF_TEXELS_PVRTC4
} gf_texel_format;

/* From the internal format of glCompressedTexImage2D. False if there is no decoder for it. */
bool gf_texel_format_of_gl(uint32_t internal_format, gf_texel_format *out);

bool gf_texels_have_alpha(gf_texel_format format);

/* The bytes of one level, whose rows have no padding. The sides must be within an image's limits. */
size_t gf_texels_size(gf_texel_format format, int width, int height);

/* Makes an image of one level; the data's first row is the image's first. Fails if `size` is too small, or if a side of
 * PVRTC is no power of two. */
gf_status gf_texels_decode(gf_texel_format format, const void *data, size_t size, int width, int height, gf_image **out,
                           gf_error *error);

/* From a channel of up to eight bits to 0..255, as GL widens it. */
static inline uint8_t gf_widen(uint32_t value, int bits)
{
    uint32_t most = (1u << bits) - 1;
    return (uint8_t)(((value & most) * 255 + most / 2) / most);
}

#endif
