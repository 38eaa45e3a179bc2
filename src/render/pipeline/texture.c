#include "render/pipeline/texture.h"

#include "render/pipeline/deep.h"

size_t gf_depth_buffer_words(const gf_depth_buffer *buffer)
{
    return gf_div_ceil((size_t)buffer->height, GF_BAND_ROWS) * gf_band_depth_count(buffer->width);
}

gf_status gf_depth_buffer_create(int width, int height, gf_depth_buffer **out, gf_error *error)
{
    *out = NULL;
    GF_TRY(gf_image_check_size("depth buffer", width, height, error));
    gf_depth_buffer buffer = {width, height, NULL, UINT32_MAX, 0};
    buffer.words = gf_alloc_aligned(gf_depth_buffer_words(&buffer), sizeof *buffer.words);
    *out = buffer.words ? gf_alloc(1, sizeof buffer) : NULL;
    if (!*out) {
        gf_free(buffer.words);
        return gf_fail_memory(error);
    }
    **out = buffer;
    return GF_OK;
}

void gf_depth_buffer_destroy(gf_depth_buffer *buffer)
{
    if (buffer)
        gf_free(buffer->words);
    gf_free(buffer);
}

static size_t index_of(const gf_depth_buffer *buffer, int column, int row)
{
    return (size_t)row / GF_BAND_ROWS * gf_band_depth_count(buffer->width) + gf_depth_index(column, row % GF_BAND_ROWS);
}

uint32_t *gf_depth_buffer_at(gf_depth_buffer *buffer, int column, int row)
{
    if (buffer->clear_bits)
        gf_clear_depths(buffer->words, gf_depth_buffer_words(buffer), buffer->clear_bits, buffer->clear_word,
                        gf_kernels_scalar.fill);
    buffer->clear_bits = 0;
    return buffer->words + index_of(buffer, column, row);
}

float gf_depth_buffer_read(const gf_depth_buffer *buffer, int column, int row)
{
    uint32_t word =
        buffer->clear_bits & GF_FARTHEST_DEPTH ? buffer->clear_word : buffer->words[index_of(buffer, column, row)];
    return (float)(word & GF_FARTHEST_DEPTH) / GF_FARTHEST_DEPTH;
}

/* gf_mix with a weight of a half. */
static uint32_t mean_of(uint32_t a, uint32_t b)
{
    return (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7f);
}

static void halve(const gf_image *from, gf_image *to)
{
    for (int row = 0; row < to->height; row++) {
        for (int column = 0; column < to->width; column++) {
            uint32_t upper[2], lower[2];
            memcpy(upper, gf_image_at(from, 2 * column, 2 * row), sizeof upper);
            memcpy(lower, gf_image_at(from, 2 * column, 2 * row + 1), sizeof lower);
            uint32_t mean = mean_of(mean_of(upper[0], upper[1]), mean_of(lower[0], lower[1]));
            memcpy(gf_image_at(to, column, row), &mean, sizeof mean);
        }
    }
}

static gf_color sample_bytes(const gf_image *image, gf_taps columns, gf_taps rows)
{
    gf_texture texture = {.texels = (const gf_color *)image->pixels, .stride = (size_t)image->width};
    return gf_sample_taps(&texture, columns, rows);
}

/* A bilinear sample at each texel's centre, which for even sides is the mean of four. */
void gf_texture_reduce(const gf_reduction *how, gf_image *to)
{
    const gf_image *from = how->from, *behind = how->behind;
    if (!from->floats && !behind && from->width == 2 * to->width && from->height == 2 * to->height) {
        halve(from, to);
        return;
    }
    const gf_texture_axis across = {from->width, from->width, GF_WRAP_CLAMP};
    const gf_texture_axis down = {from->height, from->height, GF_WRAP_CLAMP};
    for (int row = 0; row < to->height; row++) {
        gf_taps rows = gf_taps_at(&down, false, ((float)row + 0.5f) / (float)to->height);
        for (int column = 0; column < to->width; column++) {
            gf_taps columns = gf_taps_at(&across, false, ((float)column + 0.5f) / (float)to->width);
            gf_color *bytes = (gf_color *)gf_image_at(to, column, row);
            if (!from->floats) {
                *bytes = sample_bytes(from, columns, rows);
                *bytes = behind ? gf_mix(*bytes, sample_bytes(behind, columns, rows), how->weight) : *bytes;
                continue;
            }
            gf_rgba mean = gf_deep_sample_taps(from, columns, rows);
            mean = behind ? gf_deep_mix(mean, gf_deep_sample_taps(behind, columns, rows), how->weight) : mean;
            const float color[] = {mean[0], mean[1], mean[2], mean[3]};
            if (how->srgb)
                *bytes = gf_srgb_encode(how->srgb, color);
            else
                gf_deep_store(to, how->precision, column, row, color);
        }
    }
}
