/* Reading every kind of PNG, through libpng. */
#include "file/codec/png/png.h"

#include "base/memory.h"
#include "render/image/image.h"

#include <png.h>

/* Kept outside the functions that call setjmp, so that it is intact after a jump. */
typedef struct session {
    png_structp png;
    png_infop info;
    const uint8_t *data;
    size_t size, offset;
    gf_image **low; /* for the low bytes of 16-bit samples; NULL drops them */
    uint8_t *deep_row;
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

/* libpng only warns of these checksums, and which of them depends on its version. */
static void on_warning(png_structp png, png_const_charp message)
{
    if (strstr(message, "incorrect data check") || strstr(message, "ADLER32") || strstr(message, "tRNS: CRC") ||
        strstr(message, "IEND: "))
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

/* The row goes in as well as out, since each pass of an interlaced file fills only some of its pixels. */
static void read_deep_row(session *s, uint8_t *high, uint8_t *low, size_t samples)
{
    for (size_t i = 0; i < samples; i++) {
        s->deep_row[2 * i] = high[i];
        s->deep_row[2 * i + 1] = low[i];
    }
    png_read_row(s->png, s->deep_row, NULL);
    for (size_t i = 0; i < samples; i++) {
        high[i] = s->deep_row[2 * i];
        low[i] = s->deep_row[2 * i + 1];
    }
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
    if (!s->low)
        png_set_strip_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, UINT16_MAX, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, s->info);
    GF_TRY(gf_image_create_unset((int)width, (int)height, out, s->error));
    if (s->low) {
        GF_TRY(gf_image_create_unset((int)width, (int)height, s->low, s->error));
        s->deep_row = gf_alloc(width, 8);
        if (!s->deep_row)
            return gf_fail_memory(s->error);
    }
    for (int pass = 0; pass < passes; pass++) {
        for (int y = 0; y < (int)height; y++) {
            if (s->low)
                read_deep_row(s, gf_image_at(*out, 0, y), gf_image_at(*s->low, 0, y), (size_t)width * 4);
            else
                png_read_row(png, gf_image_at(*out, 0, y), NULL);
        }
    }
    png_read_end(png, NULL);
    return GF_OK;
}

static gf_status try_reading(session *s, gf_image **out, gf_picture_facts *facts)
{
    if (setjmp(png_jmpbuf(s->png)))
        return s->status;
    return read_image(s, out, facts);
}

static gf_status decode(const uint8_t *data, size_t size, gf_image **out, gf_image **low, gf_picture_facts *facts,
                        gf_error *error)
{
    if (size >= 16 && memcmp(data + 12, "CgBI", 4) == 0)
        return gf_fail(error, GF_ERROR_FORMAT,
                       "this is Apple's CgBI variant of PNG, from an app bundle; use the original");
    if (size >= GF_PNG_SIGNATURE_BYTES && memcmp(data, GF_PNG_SIGNATURE, GF_PNG_SIGNATURE_BYTES) != 0)
        return gf_fail(error, GF_ERROR_FORMAT,
                       "the PNG's signature is damaged, as when it is copied or checked out as text");
    session s = {.data = data, .size = size, .low = low, .error = error};
    s.png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, &s, on_error, on_warning, &s, allocate, release);
    s.info = png_create_info_struct(s.png);
    gf_status status = s.info ? try_reading(&s, out, facts) : gf_fail_memory(error);
    png_destroy_read_struct(&s.png, &s.info, NULL);
    gf_free(s.deep_row);
    return status;
}

gf_status gf_png_decode_any(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error)
{
    return decode(data, size, out, NULL, facts, error);
}

gf_status gf_png_decode_deep(const uint8_t *data, size_t size, gf_image **high, gf_image **low, gf_error *error)
{
    return decode(data, size, high, low, &(gf_picture_facts){0}, error);
}

static gf_status decode_plain(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts)
{
    gf_png_rows *rows;
    gf_png_shape shape;
    GF_TRY(gf_png_rows_open(data, size, &rows, &shape));
    facts->has_alpha = shape.has_alpha;
    facts->pixels = (uint64_t)shape.width * (uint64_t)shape.height;
    gf_status status = gf_image_create_unset(shape.width, shape.height, out, NULL);
    if (status == GF_OK)
        status = gf_png_rows_next(rows, NULL, (*out)->pixels, shape.height);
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
