/* A PNG file's chunks. */
#include "file/codec/png/png.h"

#include <isa-l/crc.h>

static void put_number(uint8_t *at, uint32_t number)
{
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(number >> (24 - 8 * i));
}

void gf_png_add_number(gf_buffer *out, uint32_t number)
{
    uint8_t *at = gf_buffer_extend(out, 4);
    if (at)
        put_number(at, number);
}

size_t gf_png_begin_chunk(gf_buffer *out, const char *type)
{
    size_t start = out->size;
    gf_png_add_number(out, 0);
    gf_buffer_add(out, type, 4);
    return start;
}

void gf_png_end_chunk(gf_buffer *out, size_t start)
{
    if (out->failed)
        return;
    uint8_t *chunk = (uint8_t *)out->data + start;
    size_t length = out->size - start - 8;
    put_number(chunk, (uint32_t)length);
    gf_png_add_number(out, crc32_gzip_refl(0, chunk + 4, length + 4));
}

void gf_png_add_header(gf_buffer *out, int width, int height)
{
    static const uint8_t plain_rgba[] = {8, GF_PNG_RGBA, 0, 0, 0};
    gf_buffer_add(out, GF_PNG_SIGNATURE, GF_PNG_SIGNATURE_BYTES);
    size_t chunk = gf_png_begin_chunk(out, "IHDR");
    gf_png_add_number(out, (uint32_t)width);
    gf_png_add_number(out, (uint32_t)height);
    gf_buffer_add(out, plain_rgba, sizeof plain_rgba);
    gf_png_end_chunk(out, chunk);
}

gf_status gf_png_encode(const gf_image *image, gf_save_alpha alpha, bool compact, gf_buffer *out, gf_error *error)
{
    gf_png_add_header(out, image->width, image->height);
    size_t chunk = gf_png_begin_chunk(out, "IDAT");
    GF_TRY(gf_png_add_pixels(out, image, alpha, compact, error));
    gf_png_end_chunk(out, chunk);
    gf_png_end_chunk(out, gf_png_begin_chunk(out, "IEND"));
    return gf_buffer_status(out, error);
}
