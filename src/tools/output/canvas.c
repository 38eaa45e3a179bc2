#include "tools/output/canvas.h"

#include "base/minmax.h"
#include "render/image/image.h"

#include <stb/stb_easy_font.h>

void gf_canvas_fill(gf_image *canvas, int x, int y, int width, int height, gf_color color)
{
    int right = gf_clamp_int(x + width, 0, canvas->width), bottom = gf_clamp_int(y + height, 0, canvas->height);
    for (int row = gf_clamp_int(y, 0, bottom); row < bottom; row++)
        for (int column = gf_clamp_int(x, 0, right); column < right; column++)
            memcpy(gf_image_at(canvas, column, row), &color, sizeof color);
}

static char printable(char letter)
{
    return (char)(letter >= ' ' && letter <= '~' ? letter : '?');
}

static int letter_width(char letter)
{
    return stb_easy_font_width((char[]){printable(letter), '\0'});
}

void gf_canvas_text(gf_image *canvas, int x, int y, const char *text, int scale, gf_color color)
{
    for (; *text && x < canvas->width; x += letter_width(*text++) * scale) {
        float corners[32][4][4];
        int count = stb_easy_font_print(0, 0, (char[]){printable(*text), '\0'}, NULL, corners, sizeof corners);
        for (int i = 0; i < count; i++) {
            const float *first = corners[i][0], *opposite = corners[i][2];
            gf_canvas_fill(canvas, x + (int)first[0] * scale, y + (int)first[1] * scale,
                           (int)(opposite[0] - first[0]) * scale, (int)(opposite[1] - first[1]) * scale, color);
        }
    }
}

int gf_text_width(const char *text, int scale)
{
    int width = 0;
    for (; *text; text++)
        width += letter_width(*text);
    return width * scale;
}

static void average(const gf_image *picture, int x, int y, int side, uint8_t out[3])
{
    int right = gf_clamp_int(x + side, 0, picture->width), bottom = gf_clamp_int(y + side, 0, picture->height);
    uint64_t count = (uint64_t)(right - x) * (uint64_t)(bottom - y), sums[3] = {0};
    for (int row = y; row < bottom; row++)
        for (int column = x; column < right; column++)
            for (int channel = 0; channel < 3; channel++)
                sums[channel] += gf_image_at(picture, column, row)[channel];
    for (int channel = 0; channel < 3 && count; channel++)
        out[channel] = (uint8_t)((sums[channel] + count / 2) / count);
}

void gf_canvas_paste(gf_image *canvas, int x, int y, const gf_image *picture, int shrink)
{
    int width = gf_shrunk(picture->width, shrink), height = gf_shrunk(picture->height, shrink);
    for (int row = 0; row < height; row++) {
        uint8_t *pixel = gf_image_at(canvas, x, y + row);
        for (int column = 0; column < width; column++, pixel += 4) {
            if (shrink == 1)
                memcpy(pixel, gf_image_at(picture, column, row), 4);
            else
                average(picture, column * shrink, row * shrink, shrink, pixel);
            pixel[3] = 255;
        }
    }
}
