/* PNG through libpng: reading every kind of file, and writing small ones. */
#include "format/png.h"

#include "base/memory.h"
#include "image/image.h"

#include <png.h>

/* Kept outside the functions that call setjmp, so that it is intact after a jump. */
typedef struct session {
    png_structp png;
    png_infop info;
    const uint8_t *data;
    size_t size, offset;
    gf_buffer *out;
    bool out_of_memory;
    gf_status status;
    gf_error *error;
} session;

static png_voidp allocate(png_structp png, png_alloc_size_t size)
{
    void *memory = gf_alloc(size, 1);
    if (!memory)
        ((session *)png_get_mem_ptr(png))->out_of_memory = true;
    return memory;
}

static void release(png_structp png, png_voidp memory)
{
    (void)png;
    gf_free(memory);
}

static void on_error(png_structp png, png_const_charp message)
{
    session *s = png_get_error_ptr(png);
    if (s->out_of_memory) {
        s->status = gf_fail_memory(s->error);
    } else if (s->status == GF_OK) {
        s->status = gf_fail(s->error, GF_ERROR_FORMAT, "the PNG is damaged: %s", message);
        gf_error_place(s->error, "byte %zu", s->offset);
    }
    png_longjmp(png, 1);
}

/* libpng only warns when the compressed rows fail their checksum. */
static void on_warning(png_structp png, png_const_charp message)
{
    if (strstr(message, "incorrect data check") || strstr(message, "ADLER32") || strstr(message, "tRNS: CRC"))
        on_error(png, message);
}

static void read_bytes(png_structp png, png_bytep to, size_t size)
{
    session *s = png_get_io_ptr(png);
    if (size > s->size - s->offset) {
        s->status = gf_fail_truncated(s->size, s->error);
        png_error(png, "truncated");
    }
    memcpy(to, s->data + s->offset, size);
    s->offset += size;
}

static gf_status read_image(session *s, gf_image **out, gf_picture_facts *facts)
{
    png_structp png = s->png;
    png_set_read_fn(png, s, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1); /* all but the pixels and tRNS */
    png_read_info(png, s->info);
    png_uint_32 width = png_get_image_width(png, s->info), height = png_get_image_height(png, s->info);
    GF_TRY(gf_picture_claims(width, height, facts, s->error));
    if (!out)
        return GF_OK;
    int color = png_get_color_type(png, s->info);
    facts->is_grey = !(color & PNG_COLOR_MASK_COLOR);
    facts->has_alpha = (color & PNG_COLOR_MASK_ALPHA) || png_get_valid(png, s->info, PNG_INFO_tRNS);

    png_set_expand(png);
    png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, s->info);
    GF_TRY(gf_image_create_unset((int)width, (int)height, out, s->error));
    for (int pass = 0; pass < passes; pass++)
        for (int y = 0; y < (int)height; y++)
            png_read_row(png, gf_image_at(*out, 0, y), NULL);
    png_read_end(png, NULL);
    return GF_OK;
}

static gf_status try_reading(session *s, gf_image **out, gf_picture_facts *facts)
{
    if (setjmp(png_jmpbuf(s->png)))
        return s->status;
    return read_image(s, out, facts);
}

gf_status gf_png_decode_any(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error)
{
    if (size >= 16 && memcmp(data + 12, "CgBI", 4) == 0)
        return gf_fail(error, GF_ERROR_FORMAT,
                       "this is Apple's CgBI variant of PNG, from an app bundle; use the original");
    if (size >= GF_PNG_SIGNATURE_BYTES && memcmp(data, GF_PNG_SIGNATURE, GF_PNG_SIGNATURE_BYTES) != 0)
        return gf_fail(error, GF_ERROR_FORMAT,
                       "the PNG's signature is damaged, as when it is copied or checked out as text");
    session s = {.data = data, .size = size, .error = error};
    s.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &s, on_error, on_warning, &s, allocate, release);
    s.info = png_create_info_struct(s.png);
    gf_status status = s.info ? try_reading(&s, out, facts) : gf_fail_memory(error);
    png_destroy_read_struct(&s.png, &s.info, NULL);
    return status;
}

static gf_status decode_plain(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts)
{
    gf_png_rows *rows;
    gf_png_shape shape;
    GF_TRY(gf_png_rows_open(data, size, &rows, &shape));
    facts->has_alpha = shape.has_alpha;
    facts->pixels = (uint64_t)shape.width * (uint64_t)shape.height;
    gf_status status = gf_image_create_unset(shape.width, shape.height, out, NULL);
    for (int y = 0; y < shape.height && status == GF_OK; y++)
        status = gf_png_rows_next(rows, y ? gf_image_at(*out, 0, y - 1) : NULL, gf_image_at(*out, 0, y));
    gf_png_rows_close(rows);
    return status;
}

gf_status gf_png_decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error)
{
    if (!out)
        return gf_png_decode_any(data, size, NULL, facts, error);
    gf_status status = decode_plain(data, size, out, facts);
    if (status != GF_ERROR_FORMAT)
        return status == GF_OK ? GF_OK : gf_fail_memory(error);
    gf_image_destroy(*out);
    *out = NULL;
    return gf_png_decode_any(data, size, out, facts, error);
}

static void write_bytes(png_structp png, png_bytep data, size_t size)
{
    gf_buffer_add(((session *)png_get_io_ptr(png))->out, data, size);
}

static void flush_nothing(png_structp png)
{
    (void)png;
}

static void write_image(session *s, const gf_image *image, int filters)
{
    png_set_write_fn(s->png, s, write_bytes, flush_nothing);
    png_set_compression_buffer_size(s->png, (size_t)1 << 18);
    png_set_filter(s->png, 0, filters);
    png_set_IHDR(s->png, s->info, (png_uint_32)image->width, (png_uint_32)image->height, 8, PNG_COLOR_TYPE_RGBA,
                 PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(s->png, s->info);
    for (int y = 0; y < image->height; y++)
        png_write_row(s->png, gf_image_at(image, 0, y));
    png_write_end(s->png, NULL);
}

static gf_status try_writing(session *s, const gf_image *image, int filters)
{
    if (setjmp(png_jmpbuf(s->png)))
        return s->status;
    write_image(s, image, filters);
    return gf_buffer_status(s->out, s->error);
}

static gf_status encode(const gf_image *image, int filters, gf_buffer *out, gf_error *error)
{
    session s = {.out = out, .error = error};
    s.png = png_create_write_struct_2(PNG_LIBPNG_VER_STRING, &s, on_error, on_warning, &s, allocate, release);
    s.info = png_create_info_struct(s.png);
    gf_status status = s.info ? try_writing(&s, image, filters) : gf_fail_memory(error);
    png_destroy_write_struct(&s.png, &s.info);
    return status;
}

gf_status gf_png_encode_compact(const gf_image *image, gf_buffer *out, gf_error *error)
{
    size_t start = out->size;
    GF_TRY(encode(image, PNG_ALL_FILTERS, out, error));
    size_t filtered_size = out->size - start;
    if (filtered_size > gf_image_bytes(image) / 4)
        return GF_OK;
    /* Flat art often packs better with no filter at all; a photograph never does. */
    gf_buffer unfiltered = {0};
    gf_status status = encode(image, PNG_FILTER_NONE, &unfiltered, error);
    if (status == GF_OK && unfiltered.size < filtered_size) {
        gf_buffer_truncate(out, start);
        gf_buffer_add(out, unfiltered.data, unfiltered.size);
    }
    gf_buffer_free(&unfiltered);
    return status;
}
