#include "tools/fit/pyramid.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "render/image/image.h"

#include <math.h>
#include <stdlib.h>

enum { CHANNELS = 4, RUN = 256 }; /* so many products fit an int32_t, and the compiler makes vectors of a fixed count */

static size_t side_at(int side, int level)
{
    return (size_t)((side - 1) >> (level + 1)) + 1;
}

static size_t frame_length(const gf_pyramid *pyramid, int level)
{
    return side_at(pyramid->width, level) * side_at(pyramid->height, level) * CHANNELS;
}

gf_status gf_pyramid_create(int width, int height, size_t frame_count, gf_pyramid *out, gf_error *error)
{
    *out = (gf_pyramid){.width = width, .height = height};
    for (int level = 0; level < GF_PYRAMID_LEVELS; level++) {
        out->lengths[level] = (frame_count * frame_length(out, level) + RUN - 1) / RUN * RUN;
        if (!(out->levels[level] = gf_alloc(out->lengths[level], sizeof(int16_t))))
            return gf_fail_memory(error);
    }
    return GF_OK;
}

void gf_pyramid_free(gf_pyramid *pyramid)
{
    for (int level = 0; level < GF_PYRAMID_LEVELS; level++)
        gf_free(pyramid->levels[level]);
}

static uint64_t word_at(const void *data)
{
    uint64_t word;
    memcpy(&word, data, sizeof word);
    return word;
}

/* Each word is two pixels. The result has a sum in each of three 16-bit lanes, in an order that does not matter. */
static uint64_t sum_pixels(uint64_t upper, uint64_t lower)
{
    const uint64_t even = 0x00ff00ff00ff00ff;
    uint64_t red_blue = (upper & even) + (lower & even), green = (upper >> 8 & even) + (lower >> 8 & even);
    return (uint32_t)(red_blue + (red_blue >> 32)) | (uint64_t)(uint16_t)(green + (green >> 32)) << 32;
}

static void halve_frame(const gf_image *frame, int16_t *out)
{
    for (int y = 0; y < frame->height; y += 2) {
        const uint8_t *upper = gf_image_at(frame, 0, y),
                      *lower = gf_image_at(frame, 0, gf_min_int(y + 1, frame->height - 1));
        for (int left = frame->width; left > 0; left -= 2, upper += 8, lower += 8, out += CHANNELS) {
            uint64_t wanted = left > 1 ? UINT64_MAX : UINT32_MAX; /* an image has slack after its last pixel */
            uint64_t sum = sum_pixels(word_at(upper) & wanted, word_at(lower) & wanted);
            memcpy(out, &sum, sizeof sum);
        }
    }
}

static void halve_level(const int16_t *from, size_t width, size_t height, int16_t *out)
{
    for (size_t y = 0; y < height; y += 2) {
        const int16_t *upper = from + y * width * CHANNELS, *lower = upper + (y + 1 < height ? width * CHANNELS : 0);
        for (size_t x = 0; x < width; x += 2, out += CHANNELS) {
            size_t left = x * CHANNELS, right = left + (x + 1 < width ? CHANNELS : 0);
            uint64_t sum =
                word_at(upper + left) + word_at(upper + right) + word_at(lower + left) + word_at(lower + right);
            sum = sum >> 2 & 0x3fff3fff3fff3fff;
            memcpy(out, &sum, sizeof sum);
        }
    }
}

static void add_activity(int16_t *pixels, const int16_t *still, size_t length)
{
    for (size_t at = 0; at < length; at += CHANNELS)
        pixels[at + 3] = (int16_t)(abs(pixels[at] - still[at]) + abs(pixels[at + 1] - still[at + 1]) +
                                   abs(pixels[at + 2] - still[at + 2]));
}

void gf_pyramid_set_frame(gf_pyramid *pyramid, size_t index, const gf_image *frame, const gf_pyramid *still)
{
    int16_t *finer = pyramid->levels[0] + index * frame_length(pyramid, 0);
    halve_frame(frame, finer);
    for (int level = 1; level < GF_PYRAMID_LEVELS; level++) {
        int16_t *coarser = pyramid->levels[level] + index * frame_length(pyramid, level);
        halve_level(finer, side_at(pyramid->width, level - 1), side_at(pyramid->height, level - 1), coarser);
        if (level == 1 && still)
            add_activity(coarser, still->levels[level], frame_length(pyramid, level));
        finer = coarser;
    }
}

double gf_pyramid_product(const gf_pyramid *a, const gf_pyramid *b, const gf_pyramid *origin, int level)
{
    int64_t sum = 0;
    for (size_t at = 0; at < origin->lengths[level]; at += RUN) {
        const int16_t *x = a->levels[level] + at, *y = b->levels[level] + at, *zero = origin->levels[level] + at;
        int32_t part = 0;
        for (int i = 0; i < RUN; i++)
            part += (int16_t)(x[i] - zero[i]) * (int16_t)(y[i] - zero[i]);
        sum += part;
    }
    return (double)sum;
}

double gf_pyramid_activity(const gf_pyramid *pyramid, size_t index, int most)
{
    size_t length = frame_length(pyramid, 1);
    int64_t sum = 0;
    for (size_t at = index * length; at < (index + 1) * length; at += CHANNELS)
        sum += gf_min_int(pyramid->levels[1][at + 3], most);
    return (double)sum;
}

/* The change in activity from one column or row to the next, summed along it. */
static double edge_strength(const int16_t *line, size_t to_next, size_t length, size_t along)
{
    int sum = 0;
    for (size_t at = 3; at < length * along; at += along)
        sum += abs(line[at + to_next] - line[at]);
    return sum;
}

static double relative_miss(double a, double b)
{
    return fabs(a - b) / (a + b + 1);
}

static double compare_edges(const gf_pyramid *a, const gf_pyramid *b, size_t lines, size_t to_next, size_t length,
                            size_t along, double *place_miss)
{
    double sum_x = 0, sum_y = 0, xx = 0, yy = 0, xy = 0, count = (double)lines - 1;
    for (size_t at = 0; at < (lines - 1) * to_next; at += to_next) {
        double x = edge_strength(a->levels[1] + at, to_next, length, along);
        double y = edge_strength(b->levels[1] + at, to_next, length, along);
        sum_x += x, sum_y += y, xx += x * x, yy += y * y, xy += x * y;
    }
    double spread = (count * xx - sum_x * sum_x) * (count * yy - sum_y * sum_y);
    *place_miss = spread > 0 ? 1 - (count * xy - sum_x * sum_y) / sqrt(spread) : 1; /* 1 less their correlation */
    return relative_miss(sum_x, sum_y);
}

void gf_pyramid_compare_statistics(const gf_pyramid *a, const gf_pyramid *b, double misses[GF_STATISTICS])
{
    static const int ceilings[] = {128, 512, INT16_MAX}; /* which tell a little change everywhere from a few gaps */
    size_t width = side_at(a->width, 1), height = side_at(a->height, 1);
    misses[0] = compare_edges(a, b, width, CHANNELS, height, width * CHANNELS, &misses[1]) +
                compare_edges(a, b, height, width * CHANNELS, width, CHANNELS, &misses[2]);
    for (size_t i = 0; i < GF_COUNT(ceilings); i++)
        misses[0] += relative_miss(gf_pyramid_activity(a, 0, ceilings[i]), gf_pyramid_activity(b, 0, ceilings[i]));
}
