/* Converts pixels from the game's memory to RGBA8, or to floats. */
#include "game/state/calls/calls.h"

#include "file/codec/texture/texels.h"
#include "render/raster/fragment.h"

/* The channel that each number of a pixel goes to. Luminance goes to red, and from there to green and blue. */
static const struct layout {
    uint32_t format;
    int count, channels[4];
} layouts[] = {
    {GL_RGBA, 4, {0, 1, 2, 3}},
    {GL_BGRA, 4, {2, 1, 0, 3}},
    {GL_ABGR_EXT, 4, {3, 2, 1, 0}},
    {GL_RGB, 3, {0, 1, 2}},
    {GL_BGR, 3, {2, 1, 0}},
    {GL_RG, 2, {0, 1}},
    {GL_RED, 1, {0}},
    {GL_GREEN, 1, {1}},
    {GL_BLUE, 1, {2}},
    {GL_ALPHA, 1, {3}},
    {GL_LUMINANCE, 1, {0}},
    {GL_LUMINANCE_ALPHA, 2, {0, 3}},
    {GL_SRGB, 3, {0, 1, 2}},
    {GL_SRGB_ALPHA, 4, {0, 1, 2, 3}},
    {GL_DEPTH_COMPONENT, 1, {0}},
};

/* The first number is in the highest bits of a word, or if it is reversed, in the lowest. */
static const struct packing {
    uint32_t type, word;
    bool is_reversed;
    int bits[4];
} packings[] = {
    {GL_UNSIGNED_SHORT_5_6_5, GL_UNSIGNED_SHORT, false, {5, 6, 5, 0}},
    {GL_UNSIGNED_SHORT_5_6_5_REV, GL_UNSIGNED_SHORT, true, {5, 6, 5, 0}},
    {GL_UNSIGNED_SHORT_4_4_4_4, GL_UNSIGNED_SHORT, false, {4, 4, 4, 4}},
    {GL_UNSIGNED_SHORT_4_4_4_4_REV, GL_UNSIGNED_SHORT, true, {4, 4, 4, 4}},
    {GL_UNSIGNED_SHORT_5_5_5_1, GL_UNSIGNED_SHORT, false, {5, 5, 5, 1}},
    {GL_UNSIGNED_SHORT_1_5_5_5_REV, GL_UNSIGNED_SHORT, true, {5, 5, 5, 1}},
    {GL_UNSIGNED_INT_8_8_8_8, GL_UNSIGNED_INT, false, {8, 8, 8, 8}},
    {GL_UNSIGNED_INT_2_10_10_10_REV, GL_UNSIGNED_INT, true, {10, 10, 10, 2}},
    {GL_UNSIGNED_BYTE_3_3_2, GL_UNSIGNED_BYTE, false, {3, 3, 2, 0}},
};

typedef struct converter {
    struct layout layout;
    const struct packing *packing;
    uint32_t type;
    size_t pixel_size;
} converter;

static bool choose_converter(const gf_pixel_data *data, converter *out)
{
    *out = (converter){.type = data->type == GL_UNSIGNED_INT_8_8_8_8_REV ? GL_UNSIGNED_BYTE : data->type};
    for (size_t i = 0; i < GF_COUNT(layouts); i++)
        if (layouts[i].format == data->format)
            out->layout = layouts[i];
    for (size_t i = 0; i < GF_COUNT(packings); i++)
        if (packings[i].type == data->type && out->layout.count == (packings[i].bits[3] ? 4 : 3))
            out->packing = &packings[i];
    out->pixel_size =
        out->packing ? gf_number_size(out->packing->word) : gf_number_size(out->type) * (size_t)out->layout.count;
    return out->pixel_size;
}

/* A word's number of that index, in its low bits. */
static uint32_t field_of(const converter *how, const uint8_t *from, int index)
{
    const struct packing *packing = how->packing;
    int bits = packing->bits[index], used = 0;
    for (int i = 0; i < index; i++)
        used += packing->bits[i];
    int shift = packing->is_reversed ? used : (int)how->pixel_size * 8 - used - bits;
    return (uint32_t)gf_number_read(packing->word, from) >> shift & ((1u << bits) - 1);
}

static void convert_packed(const converter *how, const uint8_t *from, uint8_t *to)
{
    for (int i = 0; i < how->layout.count; i++) {
        int bits = how->packing->bits[i], dropped = gf_max_int(bits - 8, 0);
        to[how->layout.channels[i]] = gf_widen(field_of(how, from, i) >> dropped, bits - dropped);
    }
}

static bool is_luminance(const converter *how)
{
    return how->layout.format == GL_LUMINANCE || how->layout.format == GL_LUMINANCE_ALPHA;
}

static void store_floats(const converter *how, const uint8_t *from, gf_gl_surface *to, int x, int y)
{
    float color[4] = {0, 0, 0, 1};
    for (int i = 0; i < how->layout.count; i++)
        color[how->layout.channels[i]] =
            how->packing ? (float)field_of(how, from, i) / (float)((1u << how->packing->bits[i]) - 1)
                         : gf_number_normalize(how->type,
                                               gf_number_read(how->type, from + (size_t)i * gf_number_size(how->type)));
    if (is_luminance(how))
        color[1] = color[2] = color[0];
    gf_surface_store(to, x, y, color);
}

static void store_depth(const converter *how, const uint8_t *from, gf_gl_surface *to, int x, int y)
{
    uint32_t *word = gf_depth_buffer_at(to->depth, x, y);
    *word = (*word & ~GF_DEPTH_BITS) | gf_depth_of(gf_number_normalize(how->type, gf_number_read(how->type, from)));
}

static void convert_row(const converter *how, const uint8_t *from, uint8_t *to, size_t count)
{
    if (how->type == GL_UNSIGNED_BYTE && how->layout.format == GL_RGBA) {
        memcpy(to, from, count * 4);
        return;
    }
    for (size_t x = 0; x < count; x++)
        memcpy(to + x * 4, (const uint8_t[]){0, 0, 0, 255}, 4);
    for (size_t x = 0; how->packing && x < count; x++)
        convert_packed(how, from + x * how->pixel_size, to + x * 4);
    size_t step = how->pixel_size, number_size = gf_number_size(how->type);
    for (int i = 0; !how->packing && i < how->layout.count; i++) {
        const uint8_t *in = from + (size_t)i * number_size;
        uint8_t *out = to + how->layout.channels[i];
        for (size_t x = 0; how->type == GL_UNSIGNED_BYTE && x < count; x++)
            out[x * 4] = in[x * step];
        for (size_t x = 0; how->type != GL_UNSIGNED_BYTE && x < count; x++)
            out[x * 4] = gf_unit_to_byte(gf_number_normalize(how->type, gf_number_read(how->type, in + x * step)));
    }
    if (is_luminance(how))
        for (size_t x = 0; x < count; x++)
            to[x * 4 + 1] = to[x * 4 + 2] = to[x * 4];
}

gf_status gf_convert_pixels(gf_machine *machine, const gf_pixel_data *data, gf_gl_surface *to, int x, int y,
                            gf_error *error)
{
    const gf_unpack_state *state = &machine->context->unpack;
    converter how;
    if (!choose_converter(data, &how) || !to->depth == (data->format == GL_DEPTH_COMPONENT))
        return gf_refuse(machine, error, "the pixel format 0x%04X with the type 0x%04X", data->format, data->type);
    if (state->swaps_bytes && data->type != GL_UNSIGNED_BYTE)
        return gf_refuse(machine, error, "GL_UNPACK_SWAP_BYTES");
    size_t width = (size_t)data->width, alignment = (size_t)state->alignment;
    size_t stride = (state->row_length ? (size_t)state->row_length : width) * how.pixel_size;
    stride = gf_div_ceil(stride, alignment) * alignment;
    /* In doubles, which cannot overflow. */
    double skipped = state->skip_rows;
    if (data->has_layers)
        skipped +=
            ((double)state->skip_images + data->layer) * (state->image_height ? state->image_height : data->height);
    double needed = (skipped + data->height - 1) * (double)stride +
                    ((double)state->skip_pixels + data->width) * (double)how.pixel_size;
    if (needed > (double)data->size)
        return gf_refuse(machine, error, "a picture with fewer bytes than its size needs");
    const uint8_t *from = data->bytes + (size_t)skipped * stride + (size_t)state->skip_pixels * how.pixel_size;
    bool is_reduced = to->format.bits[0] || to->format.base != data->format;
    for (int row = 0; row < data->height; row++) {
        if (to->format.precision || to->depth) {
            for (size_t i = 0; i < width; i++)
                (to->depth ? store_depth : store_floats)(&how, from + (size_t)row * stride + i * how.pixel_size, to,
                                                         x + (int)i, y + row);
            continue;
        }
        uint8_t *pixels = gf_image_at(to->image, x, y + row);
        convert_row(&how, from + (size_t)row * stride, pixels, width);
        if (is_reduced)
            gf_format_reduce(&to->format, pixels, width);
    }
    return GF_OK;
}
