/* Images for tests of files and comparison. */
#ifndef GF_TESTS_SUPPORT_PICTURES_H
#define GF_TESTS_SUPPORT_PICTURES_H

#include "file/codec/png/apng.h"
#include "render/image/image.h"

/* Noise, gradients and flat runs, in all four channels. */
gf_image *test_picture(int width, int height, uint64_t seed);

gf_image *test_load_picture(const char *path);

/* Writes folder/name, making folders on the way, and returns its path. */
const char *test_save_picture(const char *folder, const char *name, const gf_image *image);

void assert_same_picture(const gf_image *expected, const gf_image *actual);

/* Writes a PNG whose header claims that size, with the rows of an 8x8 one. Gives its path. */
const char *test_write_hollow_png(const char *folder, const char *name, uint32_t side);

/* Writes a 16-bit RGBA PNG of one pixel. Gives its path. */
const char *test_write_deep_png(const char *folder, const char *name, const uint16_t rgba[4]);

/* Writes an animated PNG of 8x8 test pictures, one for each digit of `seeds`. Gives its path. */
const char *test_write_animation(const char *folder, const char *name, const char *seeds, double fps);

gf_status test_apng_add(gf_apng *apng, const gf_image *frame, gf_error *error);

#endif
