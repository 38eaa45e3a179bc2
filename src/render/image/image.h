/* The inside of a gf_image. */
#ifndef GF_RENDER_IMAGE_IMAGE_H
#define GF_RENDER_IMAGE_IMAGE_H

#include <goldframe/image.h>

#include <stdatomic.h>

/* Zero bytes that follow the last pixel, so that a vector load which starts inside the image is always safe. */
enum { GF_IMAGE_SLACK = 64 };

struct gf_image {
    int width, height;
    uint8_t *pixels; /* starts on a cache line */
    float *floats;   /* four for each pixel, in a game's texture or target of over 8 bits a channel; or NULL */
    atomic_int ref_count;
    gf_image *smaller; /* the next mipmap of its file, which it owns and which a copy lacks; or NULL */
};

/* Fails unless the size is within the limits. `what` names the thing in the message: "image", "window". */
gf_status gf_image_check_size(const char *what, int64_t width, int64_t height, gf_error *error);

/* For a caller that is about to write every pixel. */
gf_status gf_image_create_unset(int width, int height, gf_image **out, gf_error *error);

gf_status gf_image_copy(const gf_image *image, gf_image **out, gf_error *error);

/* Adds a reference, which gf_image_destroy releases. NULL gives NULL. */
gf_image *gf_image_retain(const gf_image *image);

void gf_image_flip_rows(gf_image *image);

static inline size_t gf_image_bytes(const gf_image *image)
{
    return (size_t)image->width * (size_t)image->height * 4;
}

static inline uint8_t *gf_image_at(const gf_image *image, int x, int y)
{
    return image->pixels + ((size_t)y * (size_t)image->width + (size_t)x) * 4;
}

static inline float *gf_image_floats_at(const gf_image *image, int x, int y)
{
    return image->floats + ((size_t)y * (size_t)image->width + (size_t)x) * 4;
}

/* Makes *image, which may be NULL, one of that size, unless it is already. Its pixels are left unset. */
gf_status gf_image_fit(int width, int height, gf_image **image, gf_error *error);

#endif
