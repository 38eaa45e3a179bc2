/* The parts of PNG that we do ourselves, for speed: chunks, filters, and plain 8-bit rows. libpng does the rest. */
#ifndef GF_FILE_CODEC_PNG_PNG_H
#define GF_FILE_CODEC_PNG_PNG_H

#include "base/endian.h"
#include "file/codec/codecs.h"

#define GF_PNG_SIGNATURE "\x89PNG\r\n\x1A\n"

enum { GF_PNG_SIGNATURE_BYTES = 8, GF_PNG_HEADER_BYTES = 13, GF_PNG_CHUNK_OVERHEAD = 12 };
enum { GF_PNG_RGB = 2, GF_PNG_RGBA = 6 };
enum { GF_PNG_NONE, GF_PNG_SUB, GF_PNG_UP, GF_PNG_AVERAGE, GF_PNG_PAETH };

static inline uint32_t gf_png_number(const uint8_t *at)
{
    return gf_big_endian(at, 4);
}

static inline bool gf_png_chunk_is(const uint8_t *chunk, const char *type)
{
    return memcmp(chunk + 4, type, 4) == 0;
}

static inline const uint8_t *gf_png_chunk_after(const uint8_t *chunk)
{
    return chunk + GF_PNG_CHUNK_OVERHEAD + gf_png_number(chunk);
}

/* Whether it is whole, and passes its checksum. */
bool gf_png_chunk_is_sound(const uint8_t *chunk, const uint8_t *end);

/* False for a file that is no PNG. */
bool gf_png_is_animated(const uint8_t *data, size_t size);

/* Writing. A chunk is begun, filled by adding to the buffer, and ended at the offset that beginning returned. */
void gf_png_add_number(gf_buffer *out, uint32_t number);
size_t gf_png_begin_chunk(gf_buffer *out, const char *type);
void gf_png_end_chunk(gf_buffer *out, size_t start);

/* The signature, and the header of an 8-bit RGBA image. */
void gf_png_add_header(gf_buffer *out, int width, int height);

/* The zlib stream of an image's filtered rows. */
gf_status gf_png_add_pixels(gf_buffer *out, const gf_image *image, gf_save_alpha alpha, bool compact, gf_error *error);

/* gf_png_decode by libpng alone. */
gf_status gf_png_decode_any(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error);

/* A 16-bit file's high bytes and low bytes. After a failure, too, the caller destroys both. */
gf_status gf_png_decode_deep(const uint8_t *data, size_t size, gf_image **high, gf_image **low, gf_error *error);

/* Reading a plain file row by row: 8-bit RGB or RGBA, not interlaced, with no tRNS. For any other, and for a damaged
 * one, these give GF_ERROR_FORMAT and no message: libpng is to read it, or to say what is wrong. */
typedef struct gf_png_rows gf_png_rows;

typedef struct gf_png_shape {
    int width, height;
    bool has_alpha;
} gf_png_shape;

gf_status gf_png_rows_open(const uint8_t *data, size_t size, gf_png_rows **out, gf_png_shape *shape);
void gf_png_rows_close(gf_png_rows *rows);

/* Writes the next `count` rows as RGBA, with no gap. It is fastest with a multiple of GF_PNG_WAVEFRONT_ROWS. `above` is
 * the row before them, or NULL for the first; both need GF_IMAGE_SLACK bytes after them that may be read. Reading the
 * last row checks the stream's checksum. */
gf_status gf_png_rows_next(gf_png_rows *rows, const uint8_t *above, uint8_t *out, int count);

/* Filters a row of RGBA by GF_PNG_UP or GF_PNG_PAETH. All three rows need GF_IMAGE_SLACK bytes after them. */
void gf_png_filter(int filter, const uint8_t *row, const uint8_t *above, uint8_t *out, size_t width);

/* Undoes a row's filter, and widens it from `channels` (3 or 4) to RGBA. May read a byte past `filtered`. */
void gf_png_unfilter(int filter, const uint8_t *filtered, int channels, const uint8_t *above, uint8_t *out,
                     size_t width);

enum { GF_PNG_WAVEFRONT_ROWS = 8 };

/* The same for so many rows, each of which begins with its filter's byte. */
void gf_png_unfilter_wavefront(const uint8_t *rows, int channels, const uint8_t *above, uint8_t *out, size_t width);

#endif
