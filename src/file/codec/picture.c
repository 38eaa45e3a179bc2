#include "file/codec/picture.h"
#include "base/minmax.h"

#include "base/words.h"
#include "file/codec/codecs.h"
#include "file/codec/picture_total.h"
#include "file/codec/texture/container.h"
#include "file/codec/texture/packed.h"
#include "file/io/text.h"
#include "render/image/image.h"

static bool has_at(const uint8_t *data, size_t size, size_t offset, const char *sign)
{
    return size >= offset + strlen(sign) && memcmp(data + offset, sign, strlen(sign)) == 0;
}

static const struct container_sign {
    size_t offset;
    const char *sign;
    gf_picture_format format;
    gf_status (*read_header)(const uint8_t *data, size_t size, gf_container *out, gf_error *error);
} containers[] = {{0, "PVR\3", GF_PICTURE_PVR, gf_pvr3_header},
                  {44, "PVR!", GF_PICTURE_PVR, gf_pvr2_header},
                  {0, "PKM ", GF_PICTURE_PKM, gf_pkm_header},
                  {0, "DDS ", GF_PICTURE_DDS, gf_dds_header},
                  {1, "KTX 11", GF_PICTURE_KTX, gf_ktx_header}};

/* The engines take mipmaps from PVR and DDS, where they follow each other with no gap. */
static gf_status decode_levels(const gf_container *header, bool takes_mipmaps, const uint8_t *data, gf_image **out,
                               gf_error *error)
{
    int width = header->width, height = header->height;
    size_t at = header->start;
    for (gf_image **level = out;; level = &(*level)->smaller) {
        GF_TRY(gf_at_byte(gf_texels_decode(header->format, data + at, header->end - at, width, height, level, error),
                          at, error));
        if (!takes_mipmaps || (width == 1 && height == 1))
            return GF_OK;
        at += gf_texels_size(header->format, width, height);
        width = gf_max_int(width / 2, 1);
        height = gf_max_int(height / 2, 1);
        if (gf_texels_size(header->format, width, height) > header->end - at)
            return GF_OK;
    }
}

static gf_status decode_container(const struct container_sign *kind, const uint8_t *data, size_t size, gf_image **out,
                                  gf_picture_facts *facts, gf_error *error)
{
    gf_container header;
    GF_TRY(kind->read_header(data, size, &header, error));
    GF_TRY(gf_picture_claims(header.width, header.height, facts, error));
    facts->format = kind->format;
    if (!out)
        return GF_OK;
    if (header.end > size)
        return gf_fail_truncated(size, error);
    gf_texel_format format = header.format;
    facts->has_alpha = gf_texels_have_alpha(format);
    facts->is_grey = format == GF_TEXELS_I8 || format == GF_TEXELS_AI88;
    facts->is_premultiplied = header.is_premultiplied;
    facts->keeps_format =
        header.levels > 1 || !(facts->is_grey || format == GF_TEXELS_RGBA8888 || format == GF_TEXELS_RGB888);
    return decode_levels(&header, kind->format != GF_PICTURE_KTX, data, out, error);
}

static gf_status decode_bare(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error)
{
    if (has_at(data, size, 1, "PNG") || has_at(data, size, 12, "IHDR")) {
        facts->format = GF_PICTURE_PNG;
        return gf_png_decode(data, size, out, facts, error);
    }
    if (has_at(data, size, 0, "\xFF\xD8")) {
        facts->format = GF_PICTURE_JPEG;
        return gf_jpeg_decode(data, size, out, facts, error);
    }
    if (has_at(data, size, 0, "BM")) {
        facts->format = GF_PICTURE_BMP;
        return gf_bmp_decode(data, size, out, facts, error);
    }
    if (has_at(data, size, 0, "RIFF") && has_at(data, size, 8, "WEBP")) {
        facts->format = GF_PICTURE_WEBP;
        return gf_webp_decode(data, size, out, facts, error);
    }
    for (size_t i = 0; i < GF_COUNT(containers); i++)
        if (has_at(data, size, containers[i].offset, containers[i].sign))
            return decode_container(&containers[i], data, size, out, facts, error);
    if (gf_is_tga(data, size)) {
        facts->format = GF_PICTURE_TGA;
        return gf_tga_decode(data, size, out, facts, error);
    }
    if (size > 4 && size < 48 && memcmp(data, "4\0\0\0", 4) == 0) /* PVR 2 begins with its header's length */
        return gf_fail_truncated(size, error);
    const char *content = gf_describe_content(data, size);
    return gf_fail(error, GF_ERROR_FORMAT, "not a " GF_PICTURE_FORMATS " picture%s%s", content ? ": the file is " : "",
                   content ? content : "");
}

static gf_status decode_packed(const uint8_t *data, size_t size, size_t enough, gf_image **out, gf_picture_facts *facts,
                               gf_error *error)
{
    gf_buffer bare = {0};
    gf_status status = gf_unpack(data, size, enough, &bare, error);
    if (status == GF_OK) {
        status = decode_bare((const uint8_t *)gf_buffer_text(&bare), bare.size, out, facts, error);
        if (status != GF_OK)
            gf_error_nest(error, "once unpacked");
    }
    gf_buffer_free(&bare);
    return status;
}

static gf_status decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error)
{
    enum { USUAL_HEADER = 1024 };
    facts->packing = gf_packing_of(data, size);
    if (!facts->packing)
        return decode_bare(data, size, out, facts, error);
    if (!out && decode_packed(data, size, USUAL_HEADER, NULL, facts, NULL) == GF_OK)
        return GF_OK;
    return decode_packed(data, size, SIZE_MAX, out, facts, error);
}

const char *gf_picture_ending(gf_picture_format format)
{
    static const char *const endings[] = {"png", "jpg", "tga", "bmp", "webp", "pvr", "pkm", "dds", "ktx"};
    return endings[format];
}

gf_status gf_picture_decode(const void *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error)
{
    *out = NULL;
    gf_picture_facts found = {0};
    gf_status status = decode(data, size, out, &found, error);
    if (status != GF_OK) {
        gf_image_destroy(*out);
        *out = NULL;
    } else if (facts) {
        *facts = found;
    }
    return status;
}

gf_status gf_picture_measure(const void *data, size_t size, gf_picture_facts *facts, gf_error *error)
{
    *facts = (gf_picture_facts){0};
    return decode(data, size, NULL, facts, error);
}

gf_status gf_picture_load(const char *path, gf_image **out, gf_picture_facts *facts, gf_error *error)
{
    gf_picture_total total = {.decodes_all = true};
    return gf_picture_load_counted(&total, path, out, facts ? facts : &(gf_picture_facts){0}, error);
}

gf_status gf_image_load(const char *path, gf_image **out, bool *has_alpha, gf_error *error)
{
    *out = NULL;
    if (!path)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the path is NULL");
    gf_picture_facts facts = {0};
    GF_TRY(gf_picture_load(path, out, &facts, error));
    gf_picture_straighten(*out, facts);
    gf_image_destroy((*out)->smaller); /* the caller may change the pixels */
    (*out)->smaller = NULL;
    if (has_alpha)
        *has_alpha = facts.has_alpha;
    return GF_OK;
}

bool gf_picture_format_of(const char *path, gf_picture_format *format)
{
    static const struct {
        const char *ending;
        gf_picture_format format;
    } endings[] = {{".png", GF_PICTURE_PNG},
                   {".jpg", GF_PICTURE_JPEG},
                   {".jpeg", GF_PICTURE_JPEG},
                   {".tga", GF_PICTURE_TGA},
                   {".bmp", GF_PICTURE_BMP}};
    for (size_t i = 0; i < GF_COUNT(endings); i++) {
        if (gf_ends_with_word(path, endings[i].ending)) {
            if (format)
                *format = endings[i].format;
            return true;
        }
    }
    return false;
}

bool gf_is_art_name(const char *path)
{
    static const char *const endings[] = {".ccz", ".dds", ".ktx", ".pkm", ".pvr", ".pvr.gz", ".webp"};
    return gf_ends_with_any(path, endings, GF_COUNT(endings)) || gf_picture_format_of(path, NULL);
}

bool gf_is_picture_name(const char *path)
{
    static const char *const endings[] = {".apng", ".astc", ".avif", ".exr",  ".gif",  ".hdr", ".heic", ".heif", ".ico",
                                          ".jfif", ".jp2",  ".jxl",  ".ktx2", ".pam",  ".pbm", ".pfm",  ".pgm",  ".pnm",
                                          ".ppm",  ".psd",  ".qoi",  ".raw",  ".rgba", ".tif", ".tiff"};
    return gf_ends_with_any(path, endings, GF_COUNT(endings)) || gf_is_art_name(path);
}

static void make_opaque(uint8_t *to, const uint8_t *from, size_t size)
{
    typedef uint8_t bytes __attribute__((vector_size(16)));
    const bytes opaque = {0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0, 255};
    size_t i = 0;
    for (bytes four; i + sizeof four <= size; i += sizeof four) {
        memcpy(&four, from + i, sizeof four);
        four |= opaque;
        memcpy(to + i, &four, sizeof four);
    }
    for (; i < size; i++)
        to[i] = from[i] | opaque[i % 4];
}

/* Additive blending can leave more colour than alpha, which straight alpha cannot hold. */
static void divide_by_alpha(uint8_t *pixel)
{
    unsigned alpha = pixel[3];
    for (int channel = 0; channel < 3; channel++) {
        unsigned straight = alpha ? (pixel[channel] * 255u + alpha / 2) / alpha : 0;
        pixel[channel] = (uint8_t)(straight < 255 ? straight : 255);
    }
}

void gf_alpha_convert(uint8_t *to, const uint8_t *from, size_t pixel_count, gf_save_alpha mode)
{
    if (mode == GF_SAVE_ALPHA_OPAQUE) {
        make_opaque(to, from, pixel_count * 4);
        return;
    }
    memmove(to, from, pixel_count * 4);
    for (size_t i = 0; mode == GF_SAVE_ALPHA_STRAIGHT && i < pixel_count; i++)
        if (to[i * 4 + 3] != 255)
            divide_by_alpha(to + i * 4);
}

void gf_picture_straighten(gf_image *image, gf_picture_facts facts)
{
    if (facts.is_premultiplied)
        gf_alpha_convert(image->pixels, image->pixels, gf_image_bytes(image) / 4, GF_SAVE_ALPHA_STRAIGHT);
}

static gf_status read_options(const gf_save_options *given, gf_save_options *options, gf_error *error)
{
    *options = given ? *given : gf_save_options_defaults();
    if ((unsigned)options->alpha > GF_SAVE_ALPHA_STRAIGHT)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%d is not a gf_save_alpha", (int)options->alpha);
    if (options->quality < 1 || options->quality > 100)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the quality is %d; it must be from 1 to 100", options->quality);
    return GF_OK;
}

gf_status gf_picture_encode(const gf_image *image, gf_picture_format format, const gf_save_options *options,
                            gf_buffer *out, gf_error *error)
{
    gf_save_options chosen;
    GF_TRY(read_options(options, &chosen, error));
    if (format == GF_PICTURE_PNG)
        return gf_png_encode(image, chosen.alpha, chosen.compact, out, error);
    gf_image *changed = NULL;
    if (chosen.alpha == GF_SAVE_ALPHA_STRAIGHT || (chosen.alpha == GF_SAVE_ALPHA_OPAQUE && format != GF_PICTURE_JPEG)) {
        GF_TRY(gf_image_create_unset(image->width, image->height, &changed, error));
        gf_alpha_convert(changed->pixels, image->pixels, gf_image_bytes(image) / 4, chosen.alpha);
        image = changed;
    }
    gf_status status = format == GF_PICTURE_JPEG ? gf_jpeg_encode(image, chosen.quality, out, error)
                                                 : gf_stb_encode(image, format, out, error);
    gf_image_destroy(changed);
    return status;
}
