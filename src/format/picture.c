#include "format/picture.h"

#include "base/limits.h"
#include "base/words.h"
#include "format/codecs.h"
#include "format/file.h"
#include "format/picture_meter.h"
#include "format/text.h"
#include "image/image.h"

static bool has_at(const uint8_t *data, size_t size, size_t offset, const char *sign)
{
    return size >= offset + strlen(sign) && memcmp(data + offset, sign, strlen(sign)) == 0;
}

static gf_status decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error)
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
    if (gf_is_tga(data, size)) {
        facts->format = GF_PICTURE_TGA;
        return gf_tga_decode(data, size, out, facts, error);
    }
    const char *content = gf_describe_content(data, size);
    return gf_fail(error, GF_ERROR_FORMAT, "not a PNG, JPEG, TGA or BMP picture%s%s", content ? ": the file is " : "",
                   content ? content : "");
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

gf_status gf_picture_load_metered(gf_picture_meter *meter, const char *path, gf_image **out, gf_picture_facts *facts,
                                  gf_error *error)
{
    *out = NULL;
    gf_buffer file;
    GF_TRY(gf_file_read(path, GF_MAX_FILE_BYTES, &file, error));
    gf_status status = gf_meter_decode(meter, file.data, file.size, out, facts, error);
    gf_buffer_free(&file);
    if (status != GF_OK)
        gf_error_file(error, path);
    return status;
}

gf_status gf_picture_load(const char *path, gf_image **out, gf_picture_facts *facts, gf_error *error)
{
    return gf_picture_load_metered(NULL, path, out, facts, error);
}

gf_status gf_image_load(const char *path, gf_image **out, bool *has_alpha, gf_error *error)
{
    *out = NULL;
    if (!path)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the path is NULL");
    gf_picture_facts facts = {0};
    GF_TRY(gf_picture_load(path, out, &facts, error));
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

static gf_status read_options(const gf_save_options *given, gf_save_options *options, gf_error *error)
{
    *options = gf_save_options_defaults();
    GF_TRY(gf_read_desc(options, sizeof *options, given, "gf_save_options", error));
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
    if (format == GF_PICTURE_PNG && !chosen.compact)
        return gf_png_encode_fast(image, chosen.alpha, out, error);
    gf_image *changed = NULL;
    if (chosen.alpha != GF_SAVE_ALPHA_KEEP) {
        GF_TRY(gf_image_create_unset(image->width, image->height, &changed, error));
        gf_alpha_convert(changed->pixels, image->pixels, gf_image_bytes(image) / 4, chosen.alpha);
        image = changed;
    }
    gf_status status = format == GF_PICTURE_PNG ? gf_png_encode_compact(image, out, error)
                                                : gf_stb_encode(image, format, chosen.quality, out, error);
    gf_image_destroy(changed);
    return status;
}

gf_status gf_image_save(const gf_image *image, const char *path, const gf_save_options *options, gf_error *error)
{
    if (!image || !path)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the %s is NULL", image ? "path" : "image");
    gf_picture_format format;
    gf_buffer file = {0};
    gf_status status = gf_picture_format_of(path, &format)
                           ? gf_picture_encode(image, format, options, &file, error)
                           : gf_fail(error, GF_ERROR_ARGUMENT, "a picture's name must end in .png, .bmp, .tga or .jpg");
    if (status == GF_OK)
        status = gf_file_write(path, file.data, file.size, error);
    gf_buffer_free(&file);
    if (status != GF_OK)
        gf_error_file(error, path);
    return status;
}
