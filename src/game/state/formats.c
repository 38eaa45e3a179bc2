#include "game/state/context.h"

/* clang-format off */
#define NUMBERED(number, text, kind) {.value = (number), .name = (text), .base = GL_##kind}
#define FORMAT(id, kind, bits) {.value = GL_##id, .name = "GL_" #id, .base = GL_##kind, .flags = (bits)}
#define PACKED(id, kind, ...) {.value = GL_##id, .name = "GL_" #id, .base = GL_##kind, .bits = {__VA_ARGS__}}
#define DEEP(id, kind, kept) {.value = GL_##id, .name = "GL_" #id, .base = GL_##kind, .precision = GF_PRECISION_##kept}
#define REFUSED(id) {.value = GL_##id, .name = "GL_" #id, .base = GL_RGBA, .flags = GF_FORMAT_UNSUPPORTED}

static const gf_format formats[] = {
    FORMAT(RGBA, RGBA, 0), FORMAT(RGBA8, RGBA, 0), FORMAT(BGRA, RGBA, 0), NUMBERED(0x93A1, "GL_BGRA8_EXT", RGBA),
    FORMAT(RGB, RGB, 0), FORMAT(RGB8, RGB, 0), FORMAT(RG, RG, 0), FORMAT(RG8, RG, 0),
    FORMAT(RED, RED, 0), FORMAT(R8, RED, 0), FORMAT(ALPHA, ALPHA, 0), FORMAT(ALPHA8, ALPHA, 0),
    FORMAT(LUMINANCE, LUMINANCE, 0), FORMAT(LUMINANCE8, LUMINANCE, 0),
    FORMAT(LUMINANCE_ALPHA, LUMINANCE_ALPHA, 0), FORMAT(LUMINANCE8_ALPHA8, LUMINANCE_ALPHA, 0),
    FORMAT(INTENSITY, INTENSITY, 0), FORMAT(INTENSITY8, INTENSITY, 0),

    /* GL 1.0 gave the number of channels. */
    NUMBERED(1, "1", LUMINANCE), NUMBERED(2, "2", LUMINANCE_ALPHA), NUMBERED(3, "3", RGB), NUMBERED(4, "4", RGBA),

    /* A driver is free to leave these uncompressed. */
    FORMAT(COMPRESSED_RGB, RGB, 0), FORMAT(COMPRESSED_RGBA, RGBA, 0),

    PACKED(RGB565, RGB, 5, 6, 5, 0), PACKED(RGB5, RGB, 5, 5, 5, 0), PACKED(RGBA4, RGBA, 4, 4, 4, 4),
    PACKED(RGB5_A1, RGBA, 5, 5, 5, 1),

    /* Old GL's sizes are only wishes. These are what llvmpipe grants. */
    PACKED(RGB4, RGB, 4, 4, 4, 0), PACKED(RGBA2, RGBA, 4, 4, 4, 4), PACKED(R3_G3_B2, RGB, 3, 3, 2, 0),
    PACKED(LUMINANCE4_ALPHA4, LUMINANCE_ALPHA, 4, 4, 4, 4), FORMAT(LUMINANCE6_ALPHA2, LUMINANCE_ALPHA, 0),
    FORMAT(ALPHA4, ALPHA, 0), FORMAT(LUMINANCE4, LUMINANCE, 0), FORMAT(INTENSITY4, INTENSITY, 0),

    FORMAT(SRGB, RGB, GF_FORMAT_SRGB), FORMAT(SRGB8, RGB, GF_FORMAT_SRGB),
    FORMAT(SRGB_ALPHA, RGBA, GF_FORMAT_SRGB), FORMAT(SRGB8_ALPHA8, RGBA, GF_FORMAT_SRGB),

    DEEP(RGBA16F, RGBA, HALF), DEEP(RGB16F, RGB, HALF), DEEP(RG16F, RG, HALF), DEEP(R16F, RED, HALF),
    DEEP(RGBA32F, RGBA, FLOAT), DEEP(RGB32F, RGB, FLOAT), DEEP(RG32F, RG, FLOAT), DEEP(R32F, RED, FLOAT),
    DEEP(RGBA16, RGBA, UNORM16), DEEP(RGB16, RGB, UNORM16), DEEP(RG16, RG, UNORM16), DEEP(R16, RED, UNORM16),
    DEEP(RGB10_A2, RGBA, UNORM10), DEEP(R11F_G11F_B10F, RGB, FLOAT11),

    FORMAT(DEPTH_COMPONENT, DEPTH_COMPONENT, GF_FORMAT_DEPTH),
    FORMAT(DEPTH_COMPONENT16, DEPTH_COMPONENT, GF_FORMAT_DEPTH),
    FORMAT(DEPTH_COMPONENT24, DEPTH_COMPONENT, GF_FORMAT_DEPTH),
    FORMAT(DEPTH_COMPONENT32, DEPTH_COMPONENT, GF_FORMAT_DEPTH),
    FORMAT(DEPTH_COMPONENT32F, DEPTH_COMPONENT, GF_FORMAT_DEPTH),
    FORMAT(DEPTH_STENCIL, DEPTH_STENCIL, GF_FORMAT_DEPTH | GF_FORMAT_STENCIL),
    FORMAT(DEPTH24_STENCIL8, DEPTH_STENCIL, GF_FORMAT_DEPTH | GF_FORMAT_STENCIL),
    FORMAT(DEPTH32F_STENCIL8, DEPTH_STENCIL, GF_FORMAT_DEPTH | GF_FORMAT_STENCIL),
    FORMAT(STENCIL_INDEX, STENCIL_INDEX, GF_FORMAT_STENCIL), FORMAT(STENCIL_INDEX8, STENCIL_INDEX, GF_FORMAT_STENCIL),

    REFUSED(RGB9_E5), REFUSED(R8UI), REFUSED(R16UI), REFUSED(R32UI), REFUSED(RGBA8UI),
    REFUSED(RGBA32UI), REFUSED(COMPRESSED_RED_RGTC1),
    REFUSED(COMPRESSED_RG_RGTC2), REFUSED(COMPRESSED_RGBA_BPTC_UNORM), REFUSED(COMPRESSED_RGB8_ETC2),
    REFUSED(COMPRESSED_RGBA8_ETC2_EAC), REFUSED(COMPRESSED_RGBA_ASTC_4x4_KHR),
};
/* clang-format on */

static bool is_srgb_s3tc(uint32_t value)
{
    return value >= GL_COMPRESSED_SRGB_S3TC_DXT1_EXT && value <= GL_COMPRESSED_SRGB_ALPHA_S3TC_DXT5_EXT;
}

bool gf_format_is_compressed(uint32_t value, gf_texel_format *out)
{
    return gf_texel_format_of_gl(
        is_srgb_s3tc(value) ? value - GL_COMPRESSED_SRGB_S3TC_DXT1_EXT + GL_COMPRESSED_RGB_S3TC_DXT1_EXT : value, out);
}

gf_format gf_format_of(uint32_t value)
{
    for (size_t i = 0; i < GF_COUNT(formats); i++)
        if (formats[i].value == value)
            return formats[i];
    gf_texel_format texels;
    if (gf_format_is_compressed(value, &texels))
        return (gf_format){.value = value,
                           .name = "a compressed format",
                           .base = gf_texels_have_alpha(texels) ? GL_RGBA : GL_RGB,
                           .flags = is_srgb_s3tc(value) ? GF_FORMAT_SRGB : 0};
    return (gf_format){.value = value, .base = GL_RGBA, .flags = GF_FORMAT_UNSUPPORTED};
}

unsigned gf_format_channels(const gf_format *format)
{
    switch (format->base) {
    case GL_RED:
        return GF_CHANNEL_RED;
    case GL_RG:
        return GF_CHANNEL_RED | GF_CHANNEL_GREEN;
    case GL_RGB:
    case GL_LUMINANCE:
        return GF_CHANNEL_ALL & ~GF_CHANNEL_ALPHA;
    case GL_ALPHA:
        return GF_CHANNEL_ALPHA;
    default:
        return GF_CHANNEL_ALL;
    }
}

static bool is_grey(const gf_format *format)
{
    return format->base == GL_LUMINANCE || format->base == GL_LUMINANCE_ALPHA || format->base == GL_INTENSITY;
}

void gf_format_reduce_floats(const gf_format *format, float color[4])
{
    if (is_grey(format))
        color[1] = color[2] = color[0];
    unsigned channels = gf_format_channels(format);
    for (int c = 0; c < 4; c++)
        if (!(channels >> c & 1))
            color[c] = (float)(c == 3);
}

void gf_format_reduce(const gf_format *format, uint8_t *pixels, size_t count)
{
    uint8_t *end = pixels + count * 4;
    for (int c = 0; c < 4; c++) {
        unsigned most = (1u << format->bits[c]) - 1;
        for (uint8_t *p = pixels + c; most && p < end; p += 4)
            *p = gf_widen((*p * most + 127) / 255, format->bits[c]);
    }
    if (format->base == GL_RGBA)
        return;
    for (uint8_t *p = pixels; is_grey(format) && p < end; p += 4) {
        p[1] = p[2] = p[0];
        p[3] = format->base == GL_INTENSITY ? p[0] : p[3];
    }
    unsigned channels = gf_format_channels(format);
    for (int c = 0; c < 4; c++)
        for (uint8_t *p = pixels + c; !(channels >> c & 1) && p < end; p += 4)
            *p = c == 3 ? 255 : 0;
}
