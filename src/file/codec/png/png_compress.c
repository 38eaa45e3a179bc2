/* Filtering and compressing a PNG's rows. One filter and one compressor are chosen by trying them on a few rows. */
#include "file/codec/png/png.h"

#include "base/memory.h"
#include "base/minmax.h"
#include "file/codec/png/huffman.h"
#include "render/image/image.h"

#include <libdeflate.h>

enum { STRIP_BYTES = 256 * 1024 }; /* fits the cache */
enum { OUTPUT_STEP = 2 * STRIP_BYTES, BAND_ROWS = 4 };

/* How far back a match may lie, as a power of two. In a long run ISA-L takes distant matches, which cost more bits. */
enum { NO_MATCHES = 0, PIXEL_WINDOW = 2, FULL_WINDOW = 15 };

typedef struct compressor {
    const gf_image *image;
    gf_save_alpha alpha;
    size_t stride; /* of a filtered row, with the byte that names its filter */
    gf_huffman huffman;
    struct isal_zstream stream;
    _Alignas(64) uint8_t tables[ISAL_DEF_LVL1_DEFAULT];
    uint8_t strip[STRIP_BYTES + GF_IMAGE_SLACK];
    uint8_t rows[]; /* two, for alpha that has been changed */
} compressor;

/* Row -1 is all zeroes. */
static const uint8_t *saved_row(compressor *c, int y)
{
    uint8_t *room = c->rows + (size_t)(y & 1) * (c->stride - 1);
    if (y < 0)
        return memset(room, 0, c->stride - 1);
    if (c->alpha == GF_SAVE_ALPHA_KEEP)
        return gf_image_at(c->image, 0, y);
    gf_alpha_convert(room, gf_image_at(c->image, 0, y), (size_t)c->image->width, c->alpha);
    return room;
}

/* Filters `count` rows from `first` on, or those that remain, and returns their bytes. */
static size_t filter_rows(compressor *c, int filter, int first, int count, uint8_t *out)
{
    count = gf_min_int(count, c->image->height - first);
    const uint8_t *above = saved_row(c, first - 1);
    for (int y = first; y < first + count; y++, out += c->stride) {
        const uint8_t *row = saved_row(c, y);
        *out = (uint8_t)filter;
        if (filter == GF_PNG_NONE)
            memcpy(out + 1, row, c->stride - 1);
        else
            gf_png_filter(filter, row, above, out + 1, (size_t)c->image->width);
        above = row;
    }
    return (size_t)count * c->stride;
}

static void begin_isal(compressor *c, int window)
{
    isal_deflate_init(&c->stream);
    c->stream.gzip_flag = IGZIP_ZLIB_NO_HDR;
    c->stream.hist_bits = (uint16_t)window;
    c->stream.level = 1;
    c->stream.level_buf = c->tables;
    c->stream.level_buf_size = sizeof c->tables;
}

static gf_status add_by_isal(compressor *c, size_t size, bool is_last, gf_buffer *out, gf_error *error)
{
    c->stream.next_in = c->strip;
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

static gf_status add_in_strips(compressor *c, int filter, int window, gf_buffer *out, gf_error *error)
{
    bool finds_matches = window != NO_MATCHES;
    gf_buffer_add(out, GF_ZLIB_HEADER, 2);
    if (finds_matches)
        begin_isal(c, window);
    else
        gf_huffman_begin(&c->huffman, out);
    for (int y = 0, rows = (int)(STRIP_BYTES / c->stride); y < c->image->height; y += rows) {
        size_t size = filter_rows(c, filter, y, rows, c->strip);
        if (finds_matches)
            GF_TRY(add_by_isal(c, size, y + rows >= c->image->height, out, error));
        else
            gf_huffman_add(&c->huffman, c->strip, size, out);
    }
    if (!finds_matches)
        gf_huffman_end(&c->huffman, out);
    return gf_buffer_status(out, error);
}

static gf_status add_by_libdeflate(compressor *c, int filter, int level, gf_buffer *out, gf_error *error)
{
    size_t size = (size_t)c->image->height * c->stride;
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(level);
    uint8_t *filtered = deflater ? gf_alloc_aligned(size + GF_IMAGE_SLACK, 1) : NULL;
    size_t room = filtered ? libdeflate_zlib_compress_bound(deflater, size) : 0;
    void *to = filtered ? gf_buffer_extend(out, room) : NULL;
    if (to) {
        filter_rows(c, filter, 0, c->image->height, filtered);
        gf_buffer_truncate(out, out->size - room + libdeflate_zlib_compress(deflater, filtered, size, to, room));
    }
    gf_free(filtered);
    libdeflate_free_compressor(deflater);
    return to ? GF_OK : gf_fail_memory(error);
}

/* Fills the strip with evenly spaced bands of rows, at most one row in `thinning`, and returns their bytes. */
static size_t sample_rows(compressor *c, int filter, int band, int thinning)
{
    int height = c->image->height, most_rows = (int)(STRIP_BYTES / c->stride);
    band = gf_min_int(band, most_rows);
    int bands = gf_clamp_int(height / band / thinning, 1, most_rows / band);
    size_t size = 0;
    for (int i = 0; i < bands; i++)
        size += filter_rows(c, filter, (2 * i + 1) * gf_max_int(height - band, 0) / (2 * bands), band, c->strip + size);
    return size;
}

/* The bytes that ISA-L makes of the strip. `out` is only borrowed. */
static gf_status try_matches(compressor *c, int window, size_t size, gf_buffer *out, size_t *compressed,
                             gf_error *error)
{
    size_t start = out->size;
    begin_isal(c, window);
    GF_TRY(add_by_isal(c, size, true, out, error));
    *compressed = out->size - start;
    gf_buffer_truncate(out, start);
    return GF_OK;
}

/* On a photograph Paeth saves a tenth over Up, which is not worth its slower writing and reading. */
static gf_status add_quickly(compressor *c, gf_buffer *out, gf_error *error)
{
    if ((size_t)c->image->height * c->stride < STRIP_BYTES) /* too small for a sample to tell */
        return add_in_strips(c, GF_PNG_PAETH, FULL_WINDOW, out, error);
    size_t size = sample_rows(c, GF_PNG_UP, 2, 24), with_matches, with_runs;
    GF_TRY(try_matches(c, FULL_WINDOW, size, out, &with_matches, error));
    if (gf_huffman_fit(&c->huffman, c->strip, size) <= with_matches + with_matches / 8)
        return add_in_strips(c, GF_PNG_UP, NO_MATCHES, out, error);
    GF_TRY(try_matches(c, PIXEL_WINDOW, size, out, &with_runs, error));
    return add_in_strips(c, GF_PNG_PAETH, with_runs < with_matches ? PIXEL_WINDOW : FULL_WINDOW, out, error);
}

/* Flat art often packs better with no filter, by amounts that a sample misjudges. It is quick to compress twice. */
static gf_status add_flat_art(compressor *c, gf_buffer *out, gf_error *error)
{
    size_t start = out->size;
    GF_TRY(add_by_libdeflate(c, GF_PNG_PAETH, 7, out, error));
    size_t first = out->size - start;
    GF_TRY(add_by_libdeflate(c, GF_PNG_NONE, 7, out, error));
    size_t second = out->size - start - first;
    if (second < first)
        memmove(out->data + start, out->data + start + first, second);
    gf_buffer_truncate(out, start + gf_min_size(first, second));
    return GF_OK;
}

static gf_status add_compactly(compressor *c, gf_buffer *out, gf_error *error)
{
    size_t unfiltered, filtered, with_runs;
    GF_TRY(try_matches(c, FULL_WINDOW, sample_rows(c, GF_PNG_NONE, BAND_ROWS, 1), out, &unfiltered, error));
    size_t size = sample_rows(c, GF_PNG_PAETH, BAND_ROWS, 1);
    GF_TRY(try_matches(c, FULL_WINDOW, size, out, &filtered, error));
    size_t best = gf_min_size(filtered, unfiltered);
    if (gf_huffman_fit(&c->huffman, c->strip, size) <= best - best / 32)
        return add_in_strips(c, GF_PNG_PAETH, NO_MATCHES, out, error);
    if (best < size / 9)
        return add_flat_art(c, out, error);
    GF_TRY(try_matches(c, PIXEL_WINDOW, size, out, &with_runs, error));
    if (with_runs <= best - best / 7) /* about what libdeflate would save */
        return add_in_strips(c, GF_PNG_PAETH, PIXEL_WINDOW, out, error);
    int level = best < size / 4 ? 6 : 3; /* a longer search gains little in a busy picture */
    return add_by_libdeflate(c, filtered < unfiltered ? GF_PNG_PAETH : GF_PNG_NONE, level, out, error);
}

gf_status gf_png_add_pixels(gf_buffer *out, const gf_image *image, gf_save_alpha alpha, bool compact, gf_error *error)
{
    size_t row_bytes = (size_t)image->width * 4;
    compressor *c = gf_alloc_aligned(sizeof *c + 2 * row_bytes + GF_IMAGE_SLACK, 1);
    if (!c)
        return gf_fail_memory(error);
    c->image = image;
    c->alpha = alpha;
    c->stride = 1 + row_bytes;
    gf_status status = compact ? add_compactly(c, out, error) : add_quickly(c, out, error);
    gf_free(c);
    return status;
}
