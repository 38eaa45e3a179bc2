#include "file/codec/texture/container.h"

#include "base/endian.h"
#include "base/minmax.h"
#include "file/io/text.h"

#include <stdio.h>

enum { MOST_LEVELS = 32 };

/* A format's number, or a run of them. It has a decoder, or else a name to be refused by. */
typedef struct code {
    uint64_t first, last;
    gf_texel_format format;
    const char *refused;
} code;

/* clang-format off */
#define READ(number, format) {number, number, GF_TEXELS_##format, NULL}
#define REFUSED(first, last, name) {first, last, GF_TEXELS_RGBA8888, name}
#define CHARS(a, b, c, d) ((uint64_t)(a) | (uint64_t)(b) << 8 | (uint64_t)(c) << 16 | (uint64_t)(d) << 24)
#define CHANNELS(a, b, c, d, w, x, y, z) (CHARS(a, b, c, d) | CHARS(w, x, y, z) << 32)
/* clang-format on */

static gf_status find_format(const code *codes, size_t count, uint64_t number, size_t place, gf_container *out,
                             gf_error *error)
{
    char unknown[32];
    snprintf(unknown, sizeof unknown, "0x%llX", (unsigned long long)number);
    const char *name = unknown;
    for (size_t i = 0; i < count && name == unknown; i++) {
        if (number >= codes[i].first && number <= codes[i].last) {
            out->format = codes[i].format;
            name = codes[i].refused;
        }
    }
    if (!name)
        return GF_OK;
    return gf_at_byte(gf_fail(error, GF_ERROR_FORMAT,
                              "the texture's pixel format is %s, which cannot be read; export it as PNG, or with ETC1, "
                              "PVRTC or S3TC",
                              name),
                      place, error);
}

/* Takes the size, and the end of the levels if they follow each other with no gap. */
static gf_status lay_out(uint32_t width, uint32_t height, size_t place, gf_container *out, gf_error *error)
{
    GF_TRY(gf_at_byte(gf_image_check_size("texture", width, height, error), place, error));
    out->width = (int)width;
    out->height = (int)height;
    out->end = out->start;
    for (uint32_t level = 0; level == 0 || (level < out->levels && level < MOST_LEVELS && (width | height) >> level);
         level++)
        out->end +=
            gf_texels_size(out->format, gf_max_int(out->width >> level, 1), gf_max_int(out->height >> level, 1));
    return GF_OK;
}

static uint32_t word_at(const uint8_t *data, size_t place)
{
    return gf_little_endian(data + place, 4);
}

gf_status gf_pvr2_header(const uint8_t *data, size_t size, gf_container *out, gf_error *error)
{
    enum { HEIGHT = 4, WIDTH = 8, FORMAT = 16, DATA_LENGTH = 20, HEADER = 52 };
    static const code codes[] = {READ(0x10, RGBA4444), READ(0x11, RGBA5551), READ(0x12, RGBA8888),
                                 READ(0x13, RGB565),   READ(0x15, RGB888),   READ(0x16, I8),
                                 READ(0x17, AI88),     READ(0x18, PVRTC2),   READ(0x19, PVRTC4),
                                 READ(0x1A, BGRA8888), READ(0x1B, A8),       READ(0x36, ETC1),
                                 READ(0x20, DXT1),     READ(0x22, DXT3),     REFUSED(0x14, 0x14, "RGB555"),
                                 READ(0x24, DXT5)};
    if (size < HEADER)
        return gf_fail_truncated(size, error);
    *out = (gf_container){.start = HEADER, .levels = 1};
    GF_TRY(find_format(codes, GF_COUNT(codes), data[FORMAT], FORMAT, out, error));
    GF_TRY(lay_out(word_at(data, WIDTH), word_at(data, HEIGHT), HEIGHT, out, error));
    /* The engine takes whatever follows the first level for more of them. */
    uint64_t end = (uint64_t)HEADER + word_at(data, DATA_LENGTH);
    if (end > out->end) {
        out->levels = 2;
        out->end = end;
    }
    return GF_OK;
}

gf_status gf_pvr3_header(const uint8_t *data, size_t size, gf_container *out, gf_error *error)
{
    enum { FLAGS = 4, FORMAT = 8, HEIGHT = 24, WIDTH = 28, LEVELS = 44, METADATA = 48, HEADER = 52, PREMULTIPLIED = 2 };
    static const code codes[] = {READ(0, PVRTC2),
                                 READ(1, PVRTC2),
                                 READ(2, PVRTC4),
                                 READ(3, PVRTC4),
                                 READ(6, ETC1),
                                 READ(7, DXT1),
                                 READ(9, DXT3),
                                 READ(11, DXT5),
                                 READ(CHANNELS('r', 'g', 'b', 'a', 8, 8, 8, 8), RGBA8888),
                                 READ(CHANNELS('b', 'g', 'r', 'a', 8, 8, 8, 8), BGRA8888),
                                 READ(CHANNELS('r', 'g', 'b', 'a', 4, 4, 4, 4), RGBA4444),
                                 READ(CHANNELS('r', 'g', 'b', 'a', 5, 5, 5, 1), RGBA5551),
                                 READ(CHANNELS('r', 'g', 'b', 0, 5, 6, 5, 0), RGB565),
                                 READ(CHANNELS('r', 'g', 'b', 0, 8, 8, 8, 0), RGB888),
                                 READ(CHANNELS('a', 0, 0, 0, 8, 0, 0, 0), A8),
                                 READ(CHANNELS('l', 0, 0, 0, 8, 0, 0, 0), I8),
                                 READ(CHANNELS('l', 'a', 0, 0, 8, 8, 0, 0), AI88),
                                 REFUSED(4, 5, "PVRTC-II"),
                                 REFUSED(8, 10, "DXT2 or DXT4"),
                                 REFUSED(12, 15, "one of BC4 to BC7"),
                                 REFUSED(22, 24, "ETC2"),
                                 REFUSED(25, 26, "EAC"),
                                 REFUSED(27, 50, "ASTC")};
    if (size < HEADER)
        return gf_fail_truncated(size, error);
    *out = (gf_container){.start = (uint64_t)HEADER + word_at(data, METADATA),
                          .levels = word_at(data, LEVELS),
                          .is_premultiplied = data[FLAGS] & PREMULTIPLIED};
    uint64_t format = word_at(data, FORMAT) | (uint64_t)word_at(data, FORMAT + 4) << 32;
    GF_TRY(find_format(codes, GF_COUNT(codes), format, FORMAT, out, error));
    return lay_out(word_at(data, WIDTH), word_at(data, HEIGHT), HEIGHT, out, error);
}

gf_status gf_pkm_header(const uint8_t *data, size_t size, gf_container *out, gf_error *error)
{
    enum { FORMAT = 6, PADDED_WIDTH = 8, PADDED_HEIGHT = 10, WIDTH = 12, HEIGHT = 14, HEADER = 16 };
    static const code codes[] = {READ(0, ETC1), REFUSED(1, 4, "ETC2"), REFUSED(5, 8, "EAC"), REFUSED(9, 11, "ETC2")};
    if (size < HEADER)
        return gf_fail_truncated(size, error);
    *out = (gf_container){.start = HEADER};
    GF_TRY(find_format(codes, GF_COUNT(codes), gf_big_endian(data + FORMAT, 2), FORMAT, out, error));
    uint32_t width = gf_big_endian(data + WIDTH, 2), height = gf_big_endian(data + HEIGHT, 2);
    if (gf_big_endian(data + PADDED_WIDTH, 2) - width > 3 || gf_big_endian(data + PADDED_HEIGHT, 2) - height > 3)
        return gf_at_byte(gf_fail(error, GF_ERROR_FORMAT, "the header is damaged: its two sizes disagree"),
                          PADDED_WIDTH, error);
    return lay_out(width, height, WIDTH, out, error);
}

gf_status gf_dds_header(const uint8_t *data, size_t size, gf_container *out, gf_error *error)
{
    enum { HEIGHT = 12, WIDTH = 16, LEVELS = 28, FORMAT = 84, HEADER = 128, DX10_HEADER = 148 };
    static const code codes[] = {READ(CHARS('D', 'X', 'T', '1'), DXT1),
                                 READ(CHARS('D', 'X', 'T', '3'), DXT3),
                                 READ(CHARS('D', 'X', 'T', '5'), DXT5),
                                 REFUSED(0, 0, "uncompressed DDS"),
                                 REFUSED(CHARS('D', 'X', 'T', '2'), CHARS('D', 'X', 'T', '2'), "DXT2"),
                                 REFUSED(CHARS('D', 'X', 'T', '4'), CHARS('D', 'X', 'T', '4'), "DXT4"),
                                 REFUSED(CHARS('A', 'T', 'I', '1'), CHARS('A', 'T', 'I', '1'), "BC4"),
                                 REFUSED(CHARS('A', 'T', 'I', '2'), CHARS('A', 'T', 'I', '2'), "BC5")};
    static const code dx10_codes[] = {{70, 72, GF_TEXELS_DXT1, NULL}, {73, 75, GF_TEXELS_DXT3, NULL},
                                      {76, 78, GF_TEXELS_DXT5, NULL}, REFUSED(79, 84, "BC4 or BC5"),
                                      REFUSED(94, 96, "BC6H"),        REFUSED(97, 99, "BC7")};
    bool is_dx10 = size >= HEADER && word_at(data, FORMAT) == CHARS('D', 'X', '1', '0');
    *out = (gf_container){.start = is_dx10 ? DX10_HEADER : HEADER};
    if (size < out->start)
        return gf_fail_truncated(size, error);
    out->levels = word_at(data, LEVELS);
    GF_TRY(is_dx10 ? find_format(dx10_codes, GF_COUNT(dx10_codes), word_at(data, HEADER), HEADER, out, error)
                   : find_format(codes, GF_COUNT(codes), word_at(data, FORMAT), FORMAT, out, error));
    return lay_out(word_at(data, WIDTH), word_at(data, HEIGHT), HEIGHT, out, error);
}

gf_status gf_ktx_header(const uint8_t *data, size_t size, gf_container *out, gf_error *error)
{
    enum { ORDER = 12, TYPE = 16, FORMAT = 24, INTERNAL = 28, WIDTH = 36, HEIGHT = 40, LEVELS = 56, METADATA = 60 };
    enum { HEADER = 64, LEVEL_HEADER = 4, UNSIGNED_BYTE = 0x1401 };
    static const code compressed[] = {REFUSED(0x8C92, 0x8C93, "ATC"),  REFUSED(0x87EE, 0x87EE, "ATC"),
                                      REFUSED(0x9270, 0x9273, "EAC"),  REFUSED(0x9274, 0x9279, "ETC2"),
                                      REFUSED(0x93B0, 0x93E9, "ASTC"), REFUSED(0x8E8C, 0x8E8F, "BC6H or BC7")};
    static const code plain[] = {READ((uint64_t)UNSIGNED_BYTE << 32 | 0x1908, RGBA8888),
                                 REFUSED(0, UINT64_MAX, "uncompressed KTX other than RGBA8888")};
    if (size < HEADER)
        return gf_fail_truncated(size, error);
    uint32_t (*read)(const uint8_t *, size_t) = data[ORDER] == 1 ? gf_little_endian : gf_big_endian;
    *out = (gf_container){.start = (uint64_t)HEADER + read(data + METADATA, 4) + LEVEL_HEADER,
                          .levels = read(data + LEVELS, 4)};
    uint64_t type = read(data + TYPE, 4);
    if (type)
        GF_TRY(find_format(plain, GF_COUNT(plain), type << 32 | read(data + FORMAT, 4), TYPE, out, error));
    else if (!gf_texel_format_of_gl(read(data + INTERNAL, 4), &out->format))
        return find_format(compressed, GF_COUNT(compressed), read(data + INTERNAL, 4), INTERNAL, out, error);
    GF_TRY(lay_out(read(data + WIDTH, 4), read(data + HEIGHT, 4), WIDTH, out, error));
    out->end += out->levels > 1 ? (uint64_t)LEVEL_HEADER * (out->levels - 1) : 0;
    return GF_OK;
}
