#include "verify/range/mask.h"

#include "base/minmax.h"
#include "render/image/image.h"

#include <math.h>
#include <stdlib.h>

enum { SAMPLE_PIXELS = 2048, SQUARES = 512 };

gf_status gf_mask_init(gf_mask *mask, int width, int height, gf_error *error)
{
    *mask = (gf_mask){width, height, gf_alloc((size_t)width + 1, (size_t)height), NULL};
    if (!mask->pixels)
        return gf_fail_memory(error);
    mask->rows = mask->pixels + (size_t)width * (size_t)height;
    return GF_OK;
}

void gf_mask_free(gf_mask *mask)
{
    gf_free(mask->pixels);
    *mask = (gf_mask){0};
}

static int side_for(const gf_mask *mask, int count)
{
    return gf_max_int(1, (int)sqrt((double)mask->width * mask->height / count));
}

void gf_mask_add_sample(const gf_mask *mask)
{
    /* Each is somewhere in its square, so that the sample does not fall in step with a grid's tiles. */
    int side = side_for(mask, SAMPLE_PIXELS);
    uint32_t scatter = 0;
    for (int bottom = 0; bottom < mask->height; bottom += side) {
        scatter += 0x9e3779b9u;
        int y = bottom + (int)(scatter >> 16) % gf_min_int(side, mask->height - bottom);
        for (int left = 0; left < mask->width; left += side) {
            scatter += 0x9e3779b9u;
            gf_mask_add(mask, left + (int)(scatter >> 16) % gf_min_int(side, mask->width - left), y);
        }
    }
}

size_t gf_mask_add_differing(const gf_mask *mask, const gf_image *a, const gf_image *b, bool ignore_alpha)
{
    size_t count = 0, channels = ignore_alpha ? 3 : 4;
    for (int y = 0; y < mask->height; y++) {
        const uint8_t *p = gf_image_at(a, 0, y), *q = gf_image_at(b, 0, y);
        if (memcmp(p, q, 4 * (size_t)mask->width) == 0)
            continue;
        for (int x = 0; x < mask->width; x++, p += 4, q += 4) {
            if (memcmp(p, q, 3) != 0 || p[channels - 1] != q[channels - 1]) {
                gf_mask_add(mask, x, mask->height - 1 - y);
                count++;
            }
        }
    }
    return count;
}

void gf_mask_add_most_differing(const gf_mask *mask, const gf_image *a, const gf_image *b, bool ignore_alpha)
{
    int side = side_for(mask, SQUARES);
    for (int top = 0; top < mask->height; top += side) {
        for (int left = 0; left < mask->width; left += side) {
            int most = 0, most_x = 0, most_y = 0, right = gf_min_int(left + side, mask->width);
            for (int y = top; y < gf_min_int(top + side, mask->height); y++) {
                const uint8_t *p = gf_image_at(a, left, y), *q = gf_image_at(b, left, y);
                for (int x = left; x < right; x++, p += 4, q += 4) {
                    int apart =
                        abs(p[0] - q[0]) + abs(p[1] - q[1]) + abs(p[2] - q[2]) + (ignore_alpha ? 0 : abs(p[3] - q[3]));
                    if (apart > most) {
                        most = apart;
                        most_x = x;
                        most_y = y;
                    }
                }
            }
            if (most)
                gf_mask_add(mask, most_x, mask->height - 1 - most_y);
        }
    }
}
