/* The fast way to write a PNG: the filter Up on every row, a strip that fits the cache at a time, and then ISA-L's
 * level 1, or for flat art, sparse_deflate.h. */
#include "format/png.h"

#include "base/memory.h"
#include "format/sparse_deflate.h"
#include "image/image.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

enum { STRIP_BYTES = 256 * 1024, OUTPUT_STEP = 2 * STRIP_BYTES, SAMPLE_STEP = 31, BUSY_SHARE = 16 };

typedef uint8_t bytes __attribute__((vector_size(16)));

typedef struct compressor {
    bool is_sparse;
    gf_sparse_deflate sparse;
    struct isal_zstream stream;
    _Alignas(64) uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
    uint8_t strip[GF_DEFLATE_WINDOW + STRIP_BYTES]; /* the end of the last one comes first */
    uint8_t rows[];                                 /* two, for alpha that has been changed */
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

static void filter_up(uint8_t *out, const uint8_t *row, const uint8_t *above, size_t size)
{
    *out++ = GF_PNG_UP;
    size_t i = 0;
    for (; i + sizeof(bytes) <= size; i += sizeof(bytes)) {
        bytes own, up;
        memcpy(&own, row + i, sizeof own);
        memcpy(&up, above + i, sizeof up);
        own -= up;
        memcpy(out + i, &own, sizeof own);
    }
    for (; i < size; i++)
        out[i] = (uint8_t)(row[i] - above[i]);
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

static gf_status compress_rows(compressor *c, const gf_image *image, gf_alpha alpha, gf_buffer *out, gf_error *error)
{
    size_t row_bytes = (size_t)image->width * 4, filled = 0;
    const uint8_t *above = memset(c->rows + row_bytes, 0, row_bytes);
    for (int y = 0; y < image->height; y++) {
        if (filled + 1 + row_bytes > STRIP_BYTES) {
            GF_TRY(compress_strip(c, filled, false, out, error));
            filled = 0;
        }
        const uint8_t *row = gf_image_at(image, 0, y);
        if (alpha != GF_ALPHA_KEEP) {
            uint8_t *changed = c->rows + (size_t)(y & 1) * row_bytes;
            gf_alpha_convert(changed, row, (size_t)image->width, alpha);
            row = changed;
        }
        filter_up(c->strip + GF_DEFLATE_WINDOW + filled, row, above, row_bytes);
        filled += 1 + row_bytes;
        above = row;
    }
    return compress_strip(c, filled, true, out, error);
}

/* Whether few pixels would be left to code one by one, going by some rows. */
static bool is_flat(const gf_image *image)
{
    size_t busy = 0, seen = 0;
    for (int y = 1; y < image->height; y += SAMPLE_STEP, seen += (size_t)image->width) {
        const uint8_t *row = gf_image_at(image, 0, y), *above = gf_image_at(image, 0, y - 1);
        uint32_t own, up, last_change = 0;
        for (int x = 0; x < image->width; x++, last_change = own - up) {
            memcpy(&own, row + x * 4, 4);
            memcpy(&up, above + x * 4, 4);
            busy += own - up != last_change;
        }
    }
    return busy * BUSY_SHARE < seen;
}

gf_status gf_png_add_pixels(gf_buffer *out, const gf_image *image, gf_alpha alpha, gf_error *error)
{
    compressor *c = gf_alloc_aligned(sizeof *c + 2 * (size_t)image->width * 4, 1);
    if (!c)
        return gf_fail_memory(error);
    c->is_sparse = is_flat(image);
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

gf_status gf_png_encode_fast(const gf_image *image, gf_alpha alpha, gf_buffer *out, gf_error *error)
{
    gf_png_add_header(out, image->width, image->height);
    size_t chunk = gf_png_begin_chunk(out, "IDAT");
    GF_TRY(gf_png_add_pixels(out, image, alpha, error));
    gf_png_end_chunk(out, chunk);
    gf_png_end_chunk(out, gf_png_begin_chunk(out, "IEND"));
    return gf_buffer_status(out, error);
}
