#include "file/codec/texture/texels.h"

#include "base/minmax.h"
#include "file/codec/texture/blocks.h"

static const struct layout {
    int block_width, block_height, block_bytes;
    bool has_alpha;
} layouts[] = {
    [GF_TEXELS_RGBA8888] = {1, 1, 4, true}, [GF_TEXELS_BGRA8888] = {1, 1, 4, true},
    [GF_TEXELS_RGB888] = {1, 1, 3, false},  [GF_TEXELS_RGBA4444] = {1, 1, 2, true},
    [GF_TEXELS_RGBA5551] = {1, 1, 2, true}, [GF_TEXELS_RGB565] = {1, 1, 2, false},
    [GF_TEXELS_A8] = {1, 1, 1, true},       [GF_TEXELS_I8] = {1, 1, 1, false},
    [GF_TEXELS_AI88] = {1, 1, 2, true},     [GF_TEXELS_DXT1_RGB] = {4, 4, 8, false},
    [GF_TEXELS_DXT1] = {4, 4, 8, true},     [GF_TEXELS_DXT3] = {4, 4, 16, true},
    [GF_TEXELS_DXT5] = {4, 4, 16, true},    [GF_TEXELS_ETC1] = {4, 4, 8, false},
    [GF_TEXELS_PVRTC2] = {8, 4, 8, true},   [GF_TEXELS_PVRTC4] = {4, 4, 8, true},
};

bool gf_texel_format_of_gl(uint32_t internal_format, gf_texel_format *out)
{
    static const struct {
        uint32_t name;
        gf_texel_format format;
    } known[] = {{0x83F0, GF_TEXELS_DXT1_RGB}, {0x83F1, GF_TEXELS_DXT1},   {0x83F2, GF_TEXELS_DXT3},
                 {0x83F3, GF_TEXELS_DXT5},     {0x8D64, GF_TEXELS_ETC1},   {0x8C00, GF_TEXELS_PVRTC4},
                 {0x8C01, GF_TEXELS_PVRTC2},   {0x8C02, GF_TEXELS_PVRTC4}, {0x8C03, GF_TEXELS_PVRTC2}};
    for (size_t i = 0; i < GF_COUNT(known); i++) {
        if (known[i].name == internal_format) {
            *out = known[i].format;
            return true;
        }
    }
    return false;
}

bool gf_texels_have_alpha(gf_texel_format format)
{
    return layouts[format].has_alpha;
}

size_t gf_texels_size(gf_texel_format format, int width, int height)
{
    const struct layout *layout = &layouts[format];
    size_t least = format >= GF_TEXELS_PVRTC2 ? 2 : 1;
    return gf_max_size(gf_div_ceil((size_t)width, (size_t)layout->block_width), least) *
           gf_max_size(gf_div_ceil((size_t)height, (size_t)layout->block_height), least) * (size_t)layout->block_bytes;
}

/* Eight 16-bit pixels, or one channel of each. */
typedef uint16_t words __attribute__((vector_size(16)));
enum { LANES = 8 };

/* As gf_widen, with no division. */
static inline words widened(words value, int bits)
{
    value &= (uint16_t)((1 << bits) - 1);
    return bits == 6   ? (value * 259 + 33) >> 6
           : bits == 5 ? (value * 527 + 23) >> 6
                       : value * (uint16_t)(bits == 4 ? 17 : 255);
}

static inline void unpack_eight(gf_texel_format format, words v, uint8_t *to)
{
    words red_green, blue_alpha;
    if (format == GF_TEXELS_RGBA4444) {
        red_green = widened(v >> 12, 4) | widened(v >> 8, 4) << 8;
        blue_alpha = widened(v >> 4, 4) | widened(v, 4) << 8;
    } else if (format == GF_TEXELS_RGBA5551) {
        red_green = widened(v >> 11, 5) | widened(v >> 6, 5) << 8;
        blue_alpha = widened(v >> 1, 5) | widened(v, 1) << 8;
    } else {
        red_green = widened(v >> 11, 5) | widened(v >> 5, 6) << 8;
        blue_alpha = widened(v, 5) | 0xFF00;
    }
    uint16_t pixels[LANES][2];
    for (int i = 0; i < LANES; i++) {
        pixels[i][0] = red_green[i];
        pixels[i][1] = blue_alpha[i];
    }
    memcpy(to, pixels, sizeof pixels);
}

static void unpack_words(gf_texel_format format, const uint8_t *data, gf_image *image)
{
    size_t count = gf_image_bytes(image) / 4, done = 0;
    words eight = {0};
    for (; done + LANES <= count; done += LANES) {
        memcpy(&eight, data + 2 * done, sizeof eight);
        unpack_eight(format, eight, image->pixels + 4 * done);
    }
    uint8_t last[4 * LANES];
    words rest = {0};
    memcpy(&rest, data + 2 * done, 2 * (count - done));
    unpack_eight(format, rest, last);
    memcpy(image->pixels + 4 * done, last, 4 * (count - done));
}

static void unpack_bytes(gf_texel_format format, const uint8_t *from, gf_image *image)
{
    gf_color *pixel = (gf_color *)image->pixels, *end = pixel + gf_image_bytes(image) / 4;
    for (int step = layouts[format].block_bytes; pixel < end; pixel++, from += step) {
        if (format == GF_TEXELS_BGRA8888)
            *pixel = (gf_color){from[2], from[1], from[0], from[3]};
        else if (format == GF_TEXELS_RGB888)
            *pixel = (gf_color){from[0], from[1], from[2], 255};
        else if (format == GF_TEXELS_A8)
            *pixel = (gf_color){0, 0, 0, from[0]};
        else
            *pixel = (gf_color){from[0], from[0], from[0], format == GF_TEXELS_AI88 ? from[1] : 255};
    }
}

static void decode_blocks(gf_texel_format format, const uint8_t *data, gf_image *image)
{
    for (int y = 0; y < image->height; y += 4) {
        for (int x = 0; x < image->width; x += 4, data += layouts[format].block_bytes) {
            gf_color block[16];
            if (format == GF_TEXELS_ETC1)
                gf_etc1_block(data, block);
            else
                gf_s3tc_block(format, data, block);
            for (int row = 0; row < 4 && y + row < image->height; row++) {
                if (x + 4 <= image->width)
                    memcpy(gf_image_at(image, x, y + row), block + (ptrdiff_t)row * 4, 4 * sizeof *block);
                else
                    memcpy(gf_image_at(image, x, y + row), block + (ptrdiff_t)row * 4,
                           (size_t)(image->width - x) * sizeof *block);
            }
        }
    }
}

static void decode(gf_texel_format format, const uint8_t *data, gf_image *image)
{
    if (format == GF_TEXELS_RGBA8888)
        memcpy(image->pixels, data, gf_image_bytes(image));
    else if (format >= GF_TEXELS_RGBA4444 && format <= GF_TEXELS_RGB565)
        unpack_words(format, data, image);
    else if (format < GF_TEXELS_DXT1_RGB)
        unpack_bytes(format, data, image);
    else if (format < GF_TEXELS_PVRTC2)
        decode_blocks(format, data, image);
    else
        gf_pvrtc_decode(data, layouts[format].block_width, image);
}

gf_status gf_texels_decode(gf_texel_format format, const void *data, size_t size, int width, int height, gf_image **out,
                           gf_error *error)
{
    *out = NULL;
    GF_TRY(gf_image_check_size("texture", width, height, error));
    if (format >= GF_TEXELS_PVRTC2 && (width & (width - 1) || height & (height - 1)))
        return gf_fail(error, GF_ERROR_FORMAT, "the texture is %dx%d, but the sides of PVRTC are powers of two", width,
                       height);
    size_t needed = gf_texels_size(format, width, height);
    if (size < needed)
        return gf_fail(error, GF_ERROR_FORMAT,
                       "the texture is truncated: %dx%d pixels need %zu bytes, but there are %zu", width, height,
                       needed, size);
    GF_TRY(gf_image_create_unset(width, height, out, error));
    decode(format, data, *out);
    return GF_OK;
}
