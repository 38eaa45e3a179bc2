/* Comparing two images, pixel by pixel, in all four channels. */
#ifndef GF_ORACLE_COMPARE_COMPARE_H
#define GF_ORACLE_COMPARE_COMPARE_H

#include <goldframe/image.h>

#include "base/buffer.h"
#include "base/minmax.h"

#include <stdlib.h>

/* The largest difference between two RGBA pixels: in red, green or blue; and in any channel. */
static inline int gf_color_difference(const uint8_t *a, const uint8_t *b)
{
    return gf_max_int(abs(a[0] - b[0]), gf_max_int(abs(a[1] - b[1]), abs(a[2] - b[2])));
}

static inline int gf_pixel_difference(const uint8_t *a, const uint8_t *b)
{
    return gf_max_int(gf_color_difference(a, b), abs(a[3] - b[3]));
}

/* Zero is exact. */
typedef struct gf_compare_limits {
    int max_diff;       /* a pixel counts only if some channel is off by more than this */
    int64_t max_pixels; /* so many pixels may count */
} gf_compare_limits;

/* Places are in pixels from the top left. If the sizes differ, only they are filled in. */
typedef struct gf_comparison {
    bool matches;
    bool same_size;
    int width, height;               /* of the expected image */
    int actual_width, actual_height; /* of the actual one */
    int64_t changed;                 /* pixels that differ at all */
    int64_t counted;                 /* those that are past max_diff */
    int64_t transparent;             /* those of the counted whose alpha is 0 in both */
    int64_t total_error;             /* the sum of every channel's difference */
    struct {
        int x, y, width, height;
    } box;       /* around the counted pixels; zero if there is none */
    int largest; /* the largest difference in any channel, and the first pixel that has it: */
    int worst_x, worst_y;
    gf_color worst_expected, worst_actual;
} gf_comparison;

gf_comparison gf_compare(const gf_image *expected, const gf_image *actual, gf_compare_limits limits);

/* The same, for pictures that are never whole in memory: begin, and if the sizes are the same, add each row in order.
 */
gf_comparison gf_comparison_begin(int width, int height, int actual_width, int actual_height);
void gf_comparison_add_row(gf_comparison *result, int y, const uint8_t *expected, const uint8_t *actual,
                           gf_compare_limits limits);

/* Adds one line, with no newline: "212 of 153600 pixels differ (0.14%), by up to 37, within 20x14 at 301,88; ..." */
void gf_comparison_describe(const gf_comparison *comparison, gf_buffer *out);

/* The largest difference between two 16-bit pictures, of 65535, and the first pixel that has it. */
typedef struct gf_deep_difference {
    int largest, worst_x, worst_y;
    int expected[4], actual[4];
} gf_deep_difference;

/* The same line with those figures, unless deep->largest is 0. */
void gf_comparison_describe_deep(const gf_comparison *comparison, const gf_deep_difference *deep, gf_buffer *out);

/* An opaque picture of where they differ: the expected image, pale and grey; counted pixels from orange (slightly off)
 * to red (far off), or magenta where only alpha differs or only one image reaches; tolerated pixels blue. A frame is
 * drawn around a small patch of counted pixels, so that a single one can be found. */
gf_status gf_difference_picture(const gf_image *expected, const gf_image *actual, gf_compare_limits limits,
                                gf_image **out, gf_error *error);

#endif
