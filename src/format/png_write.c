/* The fast way to write a PNG: one filter and one compressor, chosen from a few rows, and run on a strip that fits the
 * cache at a time. */
#include "format/png.h"

#include "base/memory.h"
#include "format/sparse_deflate.h"
#include "image/image.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

enum { STRIP_BYTES = 256 * 1024, OUTPUT_STEP = 2 * STRIP_BYTES, SAMPLE_STEP = 31 };
enum { SPARSE_PERCENT = 2, DRAWN_PERCENT = 50 };

typedef struct compressor {
    int filter;
    bool is_sparse;
    gf_sparse_deflate sparse;
    struct isal_zstream stream;
    _Alignas(64) uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
    uint8_t strip[GF_DEFLATE_WINDOW + STRIP_BYTES + GF_IMAGE_SLACK]; /* the end of the last one comes first */
    uint8_t rows[];                                                  /* two, for alpha that has been changed */
} compressor;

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

static gf_status compress_strip(compressor *c, size_t size, bool is_last, gf_buffer *out, gf_error *error)
{
    if (c->is_sparse) {
        gf_sparse_deflate_add(&c->sparse, c->strip + GF_DEFLATE_WINDOW, size);
        if (is_last)
            gf_sparse_deflate_end(&c->sparse);
        else
            memmove(c->strip, c->strip + size, GF_DEFLATE_WINDOW);
        return gf_buffer_status(out, error);
    }
    c->stream.next_in = c->strip + GF_DEFLATE_WINDOW;
    c->stream.avail_in = (uint32_t)size;
    c->stream.end_of_stream = is_last;
    do {
        c->stream.next_out = gf_buffer_extend(out, OUTPUT_STEP);
        c->stream.avail_out = OUTPUT_STEP;
        if (!c->stream.next_out)
            return gf_fail_memory(error);
        int result = isal_deflate(&c->stream);
        gf_buffer_truncate(out, out->size - c->stream.avail_out);
        if (result != COMP_OK)
            return gf_fail(error, GF_ERROR_UNAVAILABLE, "ISA-L failed to compress, with code %d", result);
    } while (c->stream.avail_in || (is_last && c->stream.internal_state.state != ZSTATE_END));
    return GF_OK;
}

static gf_status compress_rows(compressor *c, const gf_image *image, gf_save_alpha alpha, gf_buffer *out,
                               gf_error *error)
{
    size_t row_bytes = (size_t)image->width * 4, filled = 0;
    const uint8_t *above = memset(c->rows + row_bytes, 0, row_bytes);
    for (int y = 0; y < image->height; y++) {
        if (filled + 1 + row_bytes > STRIP_BYTES) {
            GF_TRY(compress_strip(c, filled, false, out, error));
            filled = 0;
        }
        const uint8_t *row = gf_image_at(image, 0, y);
        if (alpha != GF_SAVE_ALPHA_KEEP) {
            uint8_t *changed = c->rows + (size_t)(y & 1) * row_bytes;
            gf_alpha_convert(changed, row, (size_t)image->width, alpha);
            row = changed;
        }
        uint8_t *filtered = c->strip + GF_DEFLATE_WINDOW + filled;
        *filtered = (uint8_t)c->filter;
        gf_png_filter(c->filter, row, above, filtered + 1, (size_t)image->width);
        filled += 1 + row_bytes;
        above = row;
    }
    return compress_strip(c, filled, true, out, error);
}

/* Goes by the share of pixels that Paeth does not predict. On a photograph Paeth saves a tenth, which is not worth its
 * slow reading; on drawn art, whose edges it follows, a quarter. */
static void choose_method(compressor *c, const gf_image *image)
{
    size_t busy = 0, seen = 0, width = (size_t)image->width;
    for (int y = 1; y < image->height; y += SAMPLE_STEP, seen += width) {
        gf_png_filter(GF_PNG_PAETH, gf_image_at(image, 0, y), gf_image_at(image, 0, y - 1), c->strip, width);
        for (size_t x = 0; x < width; x++)
            busy += memcmp(c->strip + x * 4, "\0\0\0\0", 4) != 0;
    }
    c->filter = busy * 100 < seen * DRAWN_PERCENT ? GF_PNG_PAETH : GF_PNG_UP;
    c->is_sparse = busy * 100 < seen * SPARSE_PERCENT;
}

gf_status gf_png_add_pixels(gf_buffer *out, const gf_image *image, gf_save_alpha alpha, gf_error *error)
{
    compressor *c = gf_alloc_aligned(sizeof *c + 2 * (size_t)image->width * 4 + GF_IMAGE_SLACK, 1);
    if (!c)
        return gf_fail_memory(error);
    choose_method(c, image);
    if (c->is_sparse) {
        gf_sparse_deflate_begin(&c->sparse, out);
    } else {
        isal_deflate_init(&c->stream);
        c->stream.gzip_flag = IGZIP_ZLIB;
        c->stream.level = 1;
        c->stream.level_buf = c->tables;
        c->stream.level_buf_size = sizeof c->tables;
    }
    gf_status status = compress_rows(c, image, alpha, out, error);
    gf_free(c);
    return status;
}

gf_status gf_png_encode_fast(const gf_image *image, gf_save_alpha alpha, gf_buffer *out, gf_error *error)
{
    gf_png_add_header(out, image->width, image->height);
    size_t chunk = gf_png_begin_chunk(out, "IDAT");
    GF_TRY(gf_png_add_pixels(out, image, alpha, error));
    gf_png_end_chunk(out, chunk);
    gf_png_end_chunk(out, gf_png_begin_chunk(out, "IEND"));
    return gf_buffer_status(out, error);
}
