/* The pixel buffer: frames, goldens and textures. */
#ifndef GOLDFRAME_IMAGE_H
#define GOLDFRAME_IMAGE_H

#include "base.h"

/* RGBA, a byte a channel, top row first, with no gap between rows. As a texture, v = 0 is the first row in memory. */
typedef struct gf_image gf_image;

/* Makes an image of transparent black. The caller frees *out with gf_image_destroy. */
GF_API gf_status gf_image_create(int width, int height, gf_image **out, gf_error *error);

/* Makes an image from a copy of RGBA bytes. `top_row` points at the top row and `stride` is the bytes from one row to
 * the next one down: 0 means width * 4. For what glReadPixels gives, pass its last row and a negative stride. */
GF_API gf_status gf_image_from_pixels(int width, int height, const void *top_row, ptrdiff_t stride, gf_image **out,
                                      gf_error *error);

/* Releases the caller's reference. A node or a draw list that uses the image keeps it alive for as long as it needs it.
 */
GF_API void gf_image_destroy(gf_image *image);

GF_API int gf_image_width(const gf_image *image);
GF_API int gf_image_height(const gf_image *image);

/* width * height * 4 bytes, valid for the life of the image. An edit shows in every node and draw list that holds it.
 */
GF_API const uint8_t *gf_image_pixels(const gf_image *image);
GF_API uint8_t *gf_image_edit(gf_image *image);

/* Multiplies colour by alpha as the engine does when it loads a file: (c * (alpha + 1)) >> 8. */
GF_API void gf_image_premultiply(gf_image *image);

#endif
