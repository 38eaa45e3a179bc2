#include "art.h"

#include "base/error.h"
#include "base/minmax.h"
#include "render/image/image.h"

#include <math.h>

/* -1 to 1. */
static float noise(int x, int y, int layer)
{
    uint32_t bits = (uint32_t)x * 0x9e3779b1u ^ (uint32_t)y * 0x85ebca77u ^ (uint32_t)layer * 0xc2b2ae3du;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 12) * 0x297a2d39u;
    return (float)(bits >> 16) / 32768 - 1;
}

static float smooth_noise(int x, int y, int size, int layer)
{
    int column = x / size, row = y / size;
    float across = (float)(x % size) / (float)size, down = (float)(y % size) / (float)size;
    float upper = noise(column, row, layer) * (1 - across) + noise(column + 1, row, layer) * across;
    float lower = noise(column, row + 1, layer) * (1 - across) + noise(column + 1, row + 1, layer) * across;
    return upper * (1 - down) + lower * down;
}

static uint8_t to_byte(float value)
{
    return (uint8_t)gf_clamp_float(value, 0, 255);
}

gf_status bench_photo(int width, int height, gf_image **out, gf_error *error)
{
    GF_TRY(gf_image_create(width, height, out, error));
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            float light =
                128 + 60 * smooth_noise(x, y, 61, 0) + 25 * smooth_noise(x, y, 13, 1) + 14 * smooth_noise(x, y, 3, 2);
            uint8_t *pixel = gf_image_at(*out, x, y);
            for (int i = 0; i < 3; i++)
                pixel[i] = to_byte(light + 40 * smooth_noise(x, y, 97, 3 + i) + 4 * noise(x, y, 6 + i));
            pixel[3] = 255;
        }
    }
    return GF_OK;
}

gf_status bench_ball(int side, gf_image **out, gf_error *error)
{
    GF_TRY(bench_photo(side, side, out, error));
    float radius = (float)side / 2;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            gf_image_at(*out, x, y)[3] = to_byte(512 * (1 - hypotf((float)x - radius, (float)y - radius) / radius));
    gf_image_premultiply(*out);
    return GF_OK;
}
