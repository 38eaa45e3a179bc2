#include "render/image/image.h"

#include "base/error.h"
#include "base/limits.h"
#include "base/memory.h"

#include <inttypes.h>

gf_status gf_image_check_size(const char *what, int64_t width, int64_t height, gf_error *error)
{
    if (width < 1 || height < 1)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the %s is %" PRId64 "x%" PRId64 "; each side must be at least 1",
                       what, width, height);
    if (width > GF_MAX_IMAGE_SIDE || height > GF_MAX_IMAGE_SIDE || width * height > GF_MAX_IMAGE_PIXELS)
        return gf_fail(error, GF_ERROR_LIMIT,
                       "the %s is %" PRId64 "x%" PRId64 "; the most is %d a side, and %d pixels in all", what, width,
                       height, GF_MAX_IMAGE_SIDE, GF_MAX_IMAGE_PIXELS);
    return GF_OK;
}

gf_status gf_image_create_unset(int width, int height, gf_image **out, gf_error *error)
{
    *out = NULL;
    GF_TRY(gf_image_check_size("image", width, height, error));
    gf_image *image = gf_alloc(1, sizeof *image);
    if (!image)
        return gf_fail_memory(error);
    image->width = width;
    image->height = height;
    image->pixels = gf_alloc_aligned(gf_image_bytes(image) + GF_IMAGE_SLACK, 1);
    if (!image->pixels) {
        gf_free(image);
        return gf_fail_memory(error);
    }
    memset(image->pixels + gf_image_bytes(image), 0, GF_IMAGE_SLACK);
    atomic_init(&image->ref_count, 1);
    *out = image;
    return GF_OK;
}

gf_status gf_image_create(int width, int height, gf_image **out, gf_error *error)
{
    GF_TRY(gf_image_create_unset(width, height, out, error));
    memset((*out)->pixels, 0, gf_image_bytes(*out));
    return GF_OK;
}

gf_status gf_image_from_pixels(int width, int height, const void *top_row, ptrdiff_t stride, gf_image **out,
                               gf_error *error)
{
    *out = NULL;
    ptrdiff_t row_bytes = (ptrdiff_t)width * 4;
    if (stride == 0)
        stride = row_bytes;
    if (!top_row)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the pixels are NULL");
    if (stride < row_bytes && stride > -row_bytes)
        return gf_fail(error, GF_ERROR_ARGUMENT, "a stride of %td bytes is less than a row of %d RGBA pixels", stride,
                       width);
    GF_TRY(gf_image_create_unset(width, height, out, error));
    for (int y = 0; y < height; y++)
        memcpy(gf_image_at(*out, 0, y), (const uint8_t *)top_row + y * stride, (size_t)row_bytes);
    return GF_OK;
}

gf_status gf_image_copy(const gf_image *image, gf_image **out, gf_error *error)
{
    return gf_image_from_pixels(image->width, image->height, image->pixels, 0, out, error);
}

gf_image *gf_image_retain(const gf_image *image)
{
    gf_image *held = (gf_image *)image;
    if (held)
        atomic_fetch_add(&held->ref_count, 1);
    return held;
}

void gf_image_destroy(gf_image *image)
{
    if (!image || atomic_fetch_sub(&image->ref_count, 1) > 1)
        return;
    gf_image_destroy(image->smaller);
    gf_free(image->pixels);
    gf_free(image->floats);
    gf_free(image);
}

int gf_image_width(const gf_image *image)
{
    return image->width;
}

int gf_image_height(const gf_image *image)
{
    return image->height;
}

const uint8_t *gf_image_pixels(const gf_image *image)
{
    return image->pixels;
}

uint8_t *gf_image_edit(gf_image *image)
{
    return image->pixels;
}

void gf_image_premultiply(gf_image *image)
{
    uint8_t *end = image->pixels + gf_image_bytes(image);
    for (uint8_t *pixel = image->pixels; pixel < end; pixel += 4)
        if (pixel[3] != 255)
            for (int channel = 0; channel < 3; channel++)
                pixel[channel] = (uint8_t)((pixel[channel] * (pixel[3] + 1)) >> 8);
}

void gf_image_flip_rows(gf_image *image)
{
    for (int top = 0, bottom = image->height - 1; top < bottom; top++, bottom--) {
        uint8_t *upper = gf_image_at(image, 0, top), *lower = gf_image_at(image, 0, bottom);
        for (int i = 0; i < image->width * 4; i++) {
            uint8_t kept = upper[i];
            upper[i] = lower[i];
            lower[i] = kept;
        }
    }
}

gf_status gf_image_fit(int width, int height, gf_image **image, gf_error *error)
{
    if (*image && (*image)->width == width && (*image)->height == height)
        return GF_OK;
    gf_image_destroy(*image);
    return gf_image_create_unset(width, height, image, error);
}
