/* The readers and writers behind file/codec/picture.h. A reader that fails may leave an image in *out, for its caller
 * to destroy. If `out` is NULL, it stops as soon as it knows the size. */
#ifndef GF_FILE_CODEC_CODECS_H
#define GF_FILE_CODEC_CODECS_H

#include "file/codec/picture.h"
#include "file/io/text.h"
#include "render/image/image.h"

gf_status gf_png_decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error);
gf_status gf_jpeg_decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error);
gf_status gf_bmp_decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error);
gf_status gf_tga_decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error);
gf_status gf_webp_decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error);

/* A TGA has no signature: this says whether its header makes sense. */
bool gf_is_tga(const uint8_t *data, size_t size);

/* These add a whole file to `out`. */
gf_status gf_png_encode(const gf_image *image, gf_save_alpha alpha, bool compact, gf_buffer *out, gf_error *error);
gf_status gf_jpeg_encode(const gf_image *image, int quality, gf_buffer *out, gf_error *error);
gf_status gf_stb_encode(const gf_image *image, gf_picture_format format, gf_buffer *out, gf_error *error);

/* Checks the size that a header claims, and notes it. */
static inline gf_status gf_picture_claims(int64_t width, int64_t height, gf_picture_facts *facts, gf_error *error)
{
    GF_TRY(gf_image_check_size("image", width, height, error));
    facts->pixels = (uint64_t)(width * height);
    return GF_OK;
}

#endif
