/* The fast way to read a plain PNG: ISA-L inflates a strip that fits the cache, and its rows are unfiltered from there.
 */
#include "file/codec/png/png.h"

#include "base/memory.h"
#include "render/image/image.h"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

enum { STRIP_BYTES = 256 * 1024, STAGE_BYTES = 128 * 1024 };

struct gf_png_rows {
    struct inflate_state inflater;
    const uint8_t *next_chunk;
    gf_png_shape shape;
    int channels, rows_left;
    bool is_flat;  /* so most of its bytes are zero, which a row alone can skip */
    size_t stride; /* of a filtered row, with its filter byte */
    size_t strip_rows;
    uint8_t *strip, *next_row, *strip_end;
    uint8_t *zero_row;
    uint8_t stage[STAGE_BYTES];
};

bool gf_png_chunk_is_sound(const uint8_t *chunk, const uint8_t *end)
{
    size_t left = (size_t)(end - chunk);
    if (left < GF_PNG_CHUNK_OVERHEAD || gf_png_number(chunk) > left - GF_PNG_CHUNK_OVERHEAD)
        return false;
    return crc32_gzip_refl(0, chunk + 4, gf_png_number(chunk) + 4) == gf_png_number(gf_png_chunk_after(chunk) - 4);
}

static bool changes_no_pixel(const uint8_t *chunk)
{
    for (int i = 4; i < 8; i++)
        if ((chunk[i] | 0x20) < 'a' || (chunk[i] | 0x20) > 'z')
            return false;
    return chunk[4] >= 'a' && !gf_png_chunk_is(chunk, "tRNS");
}

/* Checks every chunk up to IEND, and returns the first of its one run of IDATs; or NULL. */
static const uint8_t *find_pixels(const uint8_t *chunk, const uint8_t *end)
{
    const uint8_t *first = NULL, *after_last = NULL;
    for (; gf_png_chunk_is_sound(chunk, end); chunk = gf_png_chunk_after(chunk)) {
        if (gf_png_chunk_is(chunk, "IEND"))
            return first;
        if (gf_png_chunk_is(chunk, "IDAT") && (!first || chunk == after_last)) {
            first = first ? first : chunk;
            after_last = gf_png_chunk_after(chunk);
        } else if (!changes_no_pixel(chunk)) {
            break;
        }
    }
    return NULL;
}

static bool read_header(const uint8_t *chunk, const uint8_t *end, gf_png_shape *shape)
{
    if (!gf_png_chunk_is_sound(chunk, end) || !gf_png_chunk_is(chunk, "IHDR") ||
        gf_png_number(chunk) != GF_PNG_HEADER_BYTES)
        return false;
    uint32_t width = gf_png_number(chunk + 8), height = gf_png_number(chunk + 12);
    uint8_t depth = chunk[16], color = chunk[17], compression = chunk[18], filtering = chunk[19], interlace = chunk[20];
    if (gf_image_check_size("image", width, height, NULL) != GF_OK)
        return false;
    *shape = (gf_png_shape){(int)width, (int)height, color == GF_PNG_RGBA};
    return depth == 8 && (color == GF_PNG_RGB || color == GF_PNG_RGBA) && !compression && !filtering && !interlace;
}

gf_status gf_png_rows_open(const uint8_t *data, size_t size, gf_png_rows **out, gf_png_shape *shape)
{
    *out = NULL;
    if (size < GF_PNG_SIGNATURE_BYTES || memcmp(data, GF_PNG_SIGNATURE, GF_PNG_SIGNATURE_BYTES) != 0)
        return GF_ERROR_FORMAT;
    const uint8_t *header = data + GF_PNG_SIGNATURE_BYTES, *end = data + size;
    const uint8_t *pixels = read_header(header, end, shape) ? find_pixels(gf_png_chunk_after(header), end) : NULL;
    if (!pixels)
        return GF_ERROR_FORMAT;

    int channels = shape->has_alpha ? 4 : 3;
    size_t stride = (size_t)shape->width * (size_t)channels + 1, row_bytes = (size_t)shape->width * 4;
    gf_png_rows *rows = gf_alloc_aligned(sizeof *rows + STRIP_BYTES + row_bytes + GF_IMAGE_SLACK, 1);
    if (!rows)
        return GF_ERROR_MEMORY;
    isal_inflate_init(&rows->inflater);
    rows->inflater.crc_flag = ISAL_ZLIB;
    rows->next_chunk = pixels;
    rows->shape = *shape;
    rows->channels = channels;
    rows->rows_left = shape->height;
    rows->stride = stride;
    rows->is_flat = size < stride * (size_t)shape->height / 8;
    rows->strip_rows = STRIP_BYTES / stride;
    if (rows->strip_rows > GF_PNG_WAVEFRONT_ROWS)
        rows->strip_rows -= rows->strip_rows % GF_PNG_WAVEFRONT_ROWS;
    rows->strip = rows->next_row = rows->strip_end = (uint8_t *)(rows + 1);
    rows->zero_row = memset(rows->strip + STRIP_BYTES, 0, row_bytes + GF_IMAGE_SLACK);
    *out = rows;
    return GF_OK;
}

void gf_png_rows_close(gf_png_rows *rows)
{
    gf_free(rows);
}

/* Each call of the inflater copies its 32 kB window, so the 8 kB chunks that libpng writes are gathered first. */
static void feed(gf_png_rows *rows)
{
    struct inflate_state *inflater = &rows->inflater;
    inflater->next_in = rows->stage;
    for (; gf_png_chunk_is(rows->next_chunk, "IDAT"); rows->next_chunk = gf_png_chunk_after(rows->next_chunk)) {
        uint32_t length = gf_png_number(rows->next_chunk);
        if (inflater->avail_in + length > STAGE_BYTES && inflater->avail_in)
            return;
        if (length > STAGE_BYTES)
            inflater->next_in = (uint8_t *)rows->next_chunk + 8;
        else
            memcpy(rows->stage + inflater->avail_in, rows->next_chunk + 8, length);
        inflater->avail_in += length;
    }
}

/* Inflates until the room is full or the stream has ended; false if it is damaged or runs out. */
static bool inflate_into(gf_png_rows *rows, uint8_t *to, size_t room)
{
    struct inflate_state *inflater = &rows->inflater;
    inflater->next_out = to;
    inflater->avail_out = (uint32_t)room;
    while (inflater->avail_out && inflater->block_state != ISAL_BLOCK_FINISH) {
        if (!inflater->avail_in)
            feed(rows);
        uint32_t had_in = inflater->avail_in, had_out = inflater->avail_out;
        if (isal_inflate(inflater) != ISAL_DECOMP_OK)
            return false;
        if (inflater->avail_in == had_in && inflater->avail_out == had_out)
            return inflater->block_state == ISAL_BLOCK_FINISH;
    }
    return true;
}

static bool next_strip(gf_png_rows *rows)
{
    bool is_last = (size_t)rows->rows_left <= rows->strip_rows;
    size_t bytes = (is_last ? (size_t)rows->rows_left : rows->strip_rows) * rows->stride;
    rows->next_row = rows->strip;
    rows->strip_end = rows->strip + bytes;
    if (!inflate_into(rows, rows->strip, bytes) || rows->inflater.avail_out)
        return false;
    *rows->strip_end = 0;
    uint8_t excess;
    return !is_last || (inflate_into(rows, &excess, 1) && rows->inflater.avail_out);
}

static bool suits_wavefront(const gf_png_rows *rows, int count)
{
    if (rows->is_flat || count < GF_PNG_WAVEFRONT_ROWS ||
        (size_t)(rows->strip_end - rows->next_row) < GF_PNG_WAVEFRONT_ROWS * rows->stride)
        return false;
    int paeth_rows = 0;
    for (size_t i = 0; i < GF_PNG_WAVEFRONT_ROWS; i++) {
        int filter = rows->next_row[i * rows->stride];
        if (filter > GF_PNG_PAETH)
            return false;
        paeth_rows += filter == GF_PNG_PAETH;
    }
    return 2 * paeth_rows >= GF_PNG_WAVEFRONT_ROWS; /* the other filters are quicker alone */
}

gf_status gf_png_rows_next(gf_png_rows *rows, const uint8_t *above, uint8_t *out, int count)
{
    size_t width = (size_t)rows->shape.width;
    for (above = above ? above : rows->zero_row; count > 0; above = out - 4 * width) {
        if (!rows->rows_left || (rows->next_row == rows->strip_end && !next_strip(rows)) ||
            *rows->next_row > GF_PNG_PAETH)
            return GF_ERROR_FORMAT;
        int done = suits_wavefront(rows, count) ? GF_PNG_WAVEFRONT_ROWS : 1;
        if (done > 1)
            gf_png_unfilter_wavefront(rows->next_row, rows->channels, above, out, width);
        else
            gf_png_unfilter(*rows->next_row, rows->next_row + 1, rows->channels, above, out, width);
        rows->next_row += (size_t)done * rows->stride;
        rows->rows_left -= done;
        count -= done;
        out += (size_t)done * 4 * width;
    }
    return GF_OK;
}
