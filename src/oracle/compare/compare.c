#include "oracle/compare/compare.h"

#include "base/minmax.h"
#include "file/io/number.h"
#include "render/image/image.h"

#include <inttypes.h>
#include <stdlib.h>

enum { BLOCK_PIXELS = 32, SMALL_PATCH = 24, FRAME_MARGIN = 6 };

static const gf_color magenta = {255, 0, 255, 255}, blue = {70, 130, 255, 255}, frame_color = {0, 150, 70, 255};

/* Rows come in order, so the box never grows upwards. */
static void count_pixel(gf_comparison *result, int x, int y)
{
    if (result->counted++ == 0) {
        result->box.x = x;
        result->box.y = y;
    }
    int right = gf_max_int(result->box.x + result->box.width, x + 1);
    result->box.x = gf_min_int(result->box.x, x);
    result->box.width = right - result->box.x;
    result->box.height = y + 1 - result->box.y;
}

static void compare_pixel(gf_comparison *result, const uint8_t *expected, const uint8_t *actual, int x, int y,
                          int max_diff)
{
    int difference = gf_pixel_difference(expected, actual);
    result->changed++;
#pragma GCC unroll 4
    for (int channel = 0; channel < 4; channel++)
        result->total_error += abs(expected[channel] - actual[channel]);
    if (difference > max_diff) {
        count_pixel(result, x, y);
        result->transparent += !expected[3] && !actual[3];
    }
    if (difference > result->largest) {
        result->largest = difference;
        result->worst_x = x;
        result->worst_y = y;
        memcpy(&result->worst_expected, expected, 4);
        memcpy(&result->worst_actual, actual, 4);
    }
}

gf_comparison gf_comparison_begin(int width, int height, int actual_width, int actual_height)
{
    bool same_size = width == actual_width && height == actual_height;
    return (gf_comparison){.matches = same_size,
                           .same_size = same_size,
                           .width = width,
                           .height = height,
                           .actual_width = actual_width,
                           .actual_height = actual_height};
}

void gf_comparison_add_row(gf_comparison *result, int y, const uint8_t *expected, const uint8_t *actual,
                           gf_compare_limits limits)
{
    if (memcmp(expected, actual, (size_t)result->width * 4) == 0)
        return;
    gf_comparison sums = *result; /* the pixels cannot alias a copy, so it stays in registers */
    for (int start = 0; start < result->width; start += BLOCK_PIXELS) {
        int end = gf_min_int(start + BLOCK_PIXELS, result->width);
        if (memcmp(expected + start * 4, actual + start * 4, (size_t)(end - start) * 4) == 0)
            continue;
        for (int x = start; x < end; x++)
            if (memcmp(expected + x * 4, actual + x * 4, 4) != 0)
                compare_pixel(&sums, expected + x * 4, actual + x * 4, x, y, limits.max_diff);
    }
    *result = sums;
    result->matches = result->counted <= limits.max_pixels;
}

gf_comparison gf_compare(const gf_image *expected, const gf_image *actual, gf_compare_limits limits)
{
    gf_comparison result = gf_comparison_begin(expected->width, expected->height, actual->width, actual->height);
    for (int y = 0; result.same_size && y < result.height; y++)
        gf_comparison_add_row(&result, y, gf_image_at(expected, 0, y), gf_image_at(actual, 0, y), limits);
    return result;
}

static void describe_counted(const gf_comparison *c, const gf_deep_difference *worst, const char *scale, gf_buffer *out)
{
    int64_t total = (int64_t)c->width * c->height;
    gf_buffer_printf(out, "%" PRId64 " of %" PRId64 " pixels %s", c->counted, total,
                     c->counted == 1 ? "differs" : "differ");
    if (c->counted < c->changed)
        gf_buffer_add_text(out, " past the tolerance");
    if (c->counted * 10000 < total)
        gf_buffer_add_text(out, " (under 0.01%)");
    else
        gf_buffer_printf(out, " (%s%%)", gf_fixed_text(100.0 * (double)c->counted / (double)total, 2).text);
    const int *want = worst->expected, *got = worst->actual;
    gf_buffer_printf(out,
                     ", by up to %d%s, within %dx%d at %d,%d; pixel %d,%d is (%d, %d, %d, %d), not (%d, %d, %d, %d)",
                     worst->largest, scale, c->box.width, c->box.height, c->box.x, c->box.y, worst->worst_x,
                     worst->worst_y, got[0], got[1], got[2], got[3], want[0], want[1], want[2], want[3]);
    if (c->transparent == c->counted)
        gf_buffer_add_text(out, "; only fully transparent pixels differ");
}

void gf_comparison_describe_deep(const gf_comparison *comparison, const gf_deep_difference *deep, gf_buffer *out)
{
    const gf_comparison *c = comparison;
    gf_color want = c->worst_expected, got = c->worst_actual;
    gf_deep_difference plain = {
        c->largest, c->worst_x, c->worst_y, {want.r, want.g, want.b, want.a}, {got.r, got.g, got.b, got.a}};
    const gf_deep_difference *worst = deep->largest ? deep : &plain;
    const char *scale = deep->largest ? " of 65535 (16-bit)" : "";
    if (!c->same_size)
        gf_buffer_printf(out, "the size is %dx%d, not %dx%d", c->actual_width, c->actual_height, c->width, c->height);
    else if (c->counted)
        describe_counted(c, worst, scale, out);
    else if (c->changed)
        gf_buffer_printf(out, "within the tolerance: %" PRId64 " %s by up to %d%s", c->changed,
                         c->changed == 1 ? "pixel differs" : "pixels differ", worst->largest, scale);
    else
        gf_buffer_add_text(out, "identical");
}

void gf_comparison_describe(const gf_comparison *comparison, gf_buffer *out)
{
    gf_comparison_describe_deep(comparison, &(gf_deep_difference){0}, out);
}

static gf_color mark_for(const uint8_t *expected, const uint8_t *actual, int max_diff)
{
    if (memcmp(expected, actual, 4) == 0) {
        uint8_t pale = (uint8_t)(176 + (expected[0] * 77 + expected[1] * 150 + expected[2] * 29) * 80 / 65536);
        return (gf_color){pale, pale, pale, 255};
    }
    if (gf_pixel_difference(expected, actual) <= max_diff)
        return blue;
    int difference = gf_color_difference(expected, actual);
    return difference ? (gf_color){255, (uint8_t)gf_max_int(0, 144 - difference * 3), 0, 255} : magenta;
}

static void draw_frame(gf_image *picture, const gf_comparison *c)
{
    int left = c->box.x - FRAME_MARGIN, right = c->box.x + c->box.width - 1 + FRAME_MARGIN;
    int top = c->box.y - FRAME_MARGIN, bottom = c->box.y + c->box.height - 1 + FRAME_MARGIN;
    for (int y = gf_max_int(top, 0); y <= gf_min_int(bottom, picture->height - 1); y++)
        for (int x = gf_max_int(left, 0); x <= gf_min_int(right, picture->width - 1); x++)
            if (x == left || x == right || y == top || y == bottom)
                memcpy(gf_image_at(picture, x, y), &frame_color, 4);
}

gf_status gf_difference_picture(const gf_image *expected, const gf_image *actual, gf_compare_limits limits,
                                gf_image **out, gf_error *error)
{
    int shared_width = gf_min_int(expected->width, actual->width),
        shared_height = gf_min_int(expected->height, actual->height);
    GF_TRY(gf_image_create_unset(gf_max_int(expected->width, actual->width),
                                 gf_max_int(expected->height, actual->height), out, error));
    gf_image *picture = *out;
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++) {
            gf_color mark = x < shared_width && y < shared_height
                                ? mark_for(gf_image_at(expected, x, y), gf_image_at(actual, x, y), limits.max_diff)
                                : magenta;
            memcpy(gf_image_at(picture, x, y), &mark, 4);
        }
    }
    gf_comparison result = gf_compare(expected, actual, limits);
    if (result.counted && result.box.width <= SMALL_PATCH && result.box.height <= SMALL_PATCH)
        draw_frame(picture, &result);
    return GF_OK;
}
