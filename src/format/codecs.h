/* The readers and writers behind format/picture.h. A reader that fails may leave an image in *out, for its caller to
 * destroy. If `out` is NULL, it stops as soon as it knows the size. */
#ifndef GF_FORMAT_CODECS_H
#define GF_FORMAT_CODECS_H

#include "format/picture.h"
#include "image/image.h"

gf_status gf_png_decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error);
gf_status gf_jpeg_decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error);
gf_status gf_bmp_decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error);
gf_status gf_tga_decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error);

/* A TGA has no signature: this says whether its header makes sense. */
bool gf_is_tga(const uint8_t *data, size_t size);

/* These add a whole file to `out`. */
gf_status gf_png_encode_fast(const gf_image *image, gf_save_alpha alpha, gf_buffer *out, gf_error *error);
gf_status gf_png_encode_compact(const gf_image *image, gf_buffer *out, gf_error *error);
gf_status gf_stb_encode(const gf_image *image, gf_picture_format format, int quality, gf_buffer *out, gf_error *error);

/* Checks the size that a header claims, and notes it. */
static inline gf_status gf_picture_claims(int64_t width, int64_t height, gf_picture_facts *facts, gf_error *error)
{
    GF_TRY(gf_image_check_size("image", width, height, error));
    facts->pixels = (uint64_t)(width * height);
    return GF_OK;
}

/* Readers count a file's size as the place where it fell short. */
static inline gf_status gf_fail_truncated(size_t size, gf_error *error)
{
    gf_error_set(error, GF_ERROR_FORMAT, "the file ends early: it is truncated");
    gf_error_place(error, "byte %zu", size);
    return GF_ERROR_FORMAT;
}

#endif
