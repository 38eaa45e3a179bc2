/* JPEG through libjpeg-turbo, whose integer transform gives the same pixels on every CPU. */
#include "file/codec/codecs.h"

#include "base/limits.h"
#include "render/image/image.h"

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include <jerror.h>

typedef struct session {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_compress_struct writer;
    struct jpeg_destination_mgr destination;
    gf_buffer *file;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    size_t size;
    bool ran_out; /* libjpeg has been given an end marker that the file lacks */
    gf_status status;
    gf_error *error;
} session;

static void on_error(j_common_ptr jpeg)
{
    session *s = jpeg->client_data;
    int code = jpeg->err->msg_code;
    if (code == JERR_OUT_OF_MEMORY) {
        s->status = gf_fail_memory(s->error);
    } else if (s->ran_out || code == JERR_INPUT_EOF) {
        s->status = gf_fail_truncated(s->size, s->error);
    } else {
        char message[JMSG_LENGTH_MAX];
        jpeg->err->format_message(jpeg, message);
        s->status =
            gf_fail(s->error, GF_ERROR_FORMAT, "the JPEG cannot be %s: %s", s->file ? "written" : "read", message);
    }
    longjmp(s->escape, 1);
}

/* libjpeg only warns of damage, and makes up the missing pixels. These few warnings cost no pixel. */
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    if (code == JWRN_JPEG_EOF)
        ((session *)jpeg->client_data)->ran_out = true;
    else if (level < 0 && code != JWRN_EXTRANEOUS_DATA && code != JWRN_JFIF_MAJOR && code != JWRN_ADOBE_XFORM &&
             code != JWRN_NOT_SEQUENTIAL)
        on_error(jpeg);
}

/* Real files have about ten scans. Each walks the whole image, and may take a few bytes to ask for. */
static void on_progress(j_common_ptr jpeg)
{
    session *s = jpeg->client_data;
    if (s->jpeg.input_scan_number > GF_MAX_JPEG_SCANS) {
        s->status = gf_fail(s->error, GF_ERROR_LIMIT, "the JPEG has too many scans; the most is %d", GF_MAX_JPEG_SCANS);
        longjmp(s->escape, 1);
    }
}

/* A Huffman scan that falls short gives a warning. One that is missing gives none, nor does an arithmetic one. */
static bool has_every_scan(j_decompress_ptr jpeg)
{
    for (int component = 0; component < jpeg->num_components; component++) {
        if (!jpeg->comp_info[component].quant_table)
            return false;
        for (int i = 0; jpeg->progressive_mode && i < DCTSIZE2; i++)
            if (jpeg->coef_bits[component][i] != 0)
                return false;
    }
    return !jpeg->arith_code;
}

static gf_status read_image(session *s, const uint8_t *data, gf_image **out, gf_picture_facts *facts)
{
    j_decompress_ptr jpeg = &s->jpeg;
    jpeg_create_decompress(jpeg);
    jpeg->progress = &s->progress;
    jpeg_mem_src(jpeg, data, s->size);
    jpeg_read_header(jpeg, TRUE);
    GF_TRY(gf_picture_claims(jpeg->image_width, jpeg->image_height, facts, s->error));
    if (!out)
        return GF_OK;
    if (jpeg->num_components == 4)
        return gf_fail(s->error, GF_ERROR_FORMAT, "the JPEG is CMYK; save it as RGB");
    facts->is_grey = jpeg->num_components == 1;
    jpeg->out_color_space = JCS_EXT_RGBA;
    jpeg->dct_method = JDCT_ISLOW;
    jpeg->do_block_smoothing = FALSE;
    jpeg_start_decompress(jpeg);
    GF_TRY(gf_image_create_unset((int)jpeg->output_width, (int)jpeg->output_height, out, s->error));
    while (jpeg->output_scanline < jpeg->output_height) {
        JSAMPROW row = gf_image_at(*out, 0, (int)jpeg->output_scanline);
        jpeg_read_scanlines(jpeg, &row, 1);
    }
    if (s->ran_out && !has_every_scan(jpeg))
        return gf_fail_truncated(s->size, s->error);
    jpeg_finish_decompress(jpeg);
    return GF_OK;
}

static gf_status try_reading(session *s, const uint8_t *data, gf_image **out, gf_picture_facts *facts)
{
    if (setjmp(s->escape))
        return s->status;
    return read_image(s, data, out, facts);
}

gf_status gf_jpeg_decode(const uint8_t *data, size_t size, gf_image **out, gf_picture_facts *facts, gf_error *error)
{
    session s = {.size = size, .error = error, .progress.progress_monitor = on_progress};
    s.jpeg.err = jpeg_std_error(&s.errors);
    s.jpeg.client_data = &s;
    s.errors.error_exit = on_error;
    s.errors.emit_message = on_message;
    gf_status status = try_reading(&s, data, out, facts);
    jpeg_destroy_decompress(&s.jpeg);
    return status;
}

static boolean grow_file(j_compress_ptr jpeg)
{
    enum { STEP = 64 * 1024 };
    session *s = jpeg->client_data;
    s->destination.next_output_byte = gf_buffer_extend(s->file, STEP);
    s->destination.free_in_buffer = STEP;
    if (!s->destination.next_output_byte)
        ERREXIT1(jpeg, JERR_OUT_OF_MEMORY, 0);
    return TRUE;
}

static void begin_file(j_compress_ptr jpeg)
{
    grow_file(jpeg);
}

static void end_file(j_compress_ptr jpeg)
{
    session *s = jpeg->client_data;
    gf_buffer_truncate(s->file, s->file->size - s->destination.free_in_buffer);
}

static gf_status try_writing(session *s, const gf_image *image, int quality)
{
    if (setjmp(s->escape))
        return s->status;
    j_compress_ptr jpeg = &s->writer;
    jpeg_create_compress(jpeg);
    jpeg->dest = &s->destination;
    jpeg->image_width = (JDIMENSION)image->width;
    jpeg->image_height = (JDIMENSION)image->height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBA;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, quality, TRUE);
    if (quality > 90) /* colour keeps its full resolution */
        jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    while (jpeg->next_scanline < jpeg->image_height) {
        JSAMPROW row = gf_image_at(image, 0, (int)jpeg->next_scanline);
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    return GF_OK;
}

gf_status gf_jpeg_encode(const gf_image *image, int quality, gf_buffer *out, gf_error *error)
{
    session s = {.file = out, .error = error};
    s.destination = (struct jpeg_destination_mgr){
        .init_destination = begin_file, .empty_output_buffer = grow_file, .term_destination = end_file};
    s.writer.err = jpeg_std_error(&s.errors);
    s.writer.client_data = &s;
    s.errors.error_exit = on_error;
    s.errors.emit_message = on_message;
    gf_status status = try_writing(&s, image, quality);
    jpeg_destroy_compress(&s.writer);
    return status;
}
