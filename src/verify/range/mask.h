/* The pixels of a target whose ranges are wanted. Wherever a mask is taken, NULL stands for all pixels. */
#ifndef GF_VERIFY_RANGE_MASK_H
#define GF_VERIFY_RANGE_MASK_H

#include <goldframe/image.h>

#include "base/memory.h"

#include <string.h>

/* Rows count from the bottom. */
typedef struct gf_mask {
    int width, height;
    uint8_t *pixels; /* 1 or 0 */
    uint8_t *rows;   /* 1 for each row that has a wanted pixel; in the same allocation */
} gf_mask;

/* Starts with no pixel. Zero may be freed. */
gf_status gf_mask_init(gf_mask *mask, int width, int height, gf_error *error);
void gf_mask_free(gf_mask *mask);

static inline void gf_mask_add(const gf_mask *mask, int x, int y)
{
    mask->pixels[(size_t)y * (size_t)mask->width + (size_t)x] = mask->rows[y] = 1;
}

static inline bool gf_mask_has(const gf_mask *mask, int x, int y)
{
    return mask->pixels[(size_t)y * (size_t)mask->width + (size_t)x];
}

static inline bool gf_mask_has_rows(const gf_mask *mask, int bottom, int top)
{
    return bottom < top && (!mask || memchr(mask->rows + bottom, 1, (size_t)(top - bottom)));
}

/* The first wanted column of a row from x on, or `past`. */
static inline int gf_mask_next(const gf_mask *mask, int x, int y, int past)
{
    if (!mask || x >= past)
        return x;
    const uint8_t *row = mask->pixels + (size_t)y * (size_t)mask->width;
    if (!mask->rows[y])
        return past;
    const uint8_t *found = row[x] ? row + x : memchr(row + x, 1, (size_t)(past - x));
    return found ? (int)(found - row) : past;
}

/* Adds a few thousand pixels that are spread evenly, or all of a small frame. */
void gf_mask_add_sample(const gf_mask *mask);

/* Adds the pixels in which two images of the mask's size differ, and returns their count. */
size_t gf_mask_add_differing(const gf_mask *mask, const gf_image *a, const gf_image *b, bool ignore_alpha);

/* Cuts the frame into a few hundred squares, and adds the pixel that differs most in each. */
void gf_mask_add_most_differing(const gf_mask *mask, const gf_image *a, const gf_image *b, bool ignore_alpha);

#endif
