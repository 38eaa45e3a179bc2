#include "file/codec/picture_total.h"

#include "base/limits.h"
#include "file/io/file.h"

/* With a premultiplied copy of each picture, the first is 128 MB. */
enum { PIXELS_ALWAYS_DECODED = 4096 * 4096, PIXELS_FOR_A_BYTE = 8 };

gf_status gf_picture_count(gf_picture_total *total, const void *data, size_t size, gf_picture_facts *facts,
                           gf_error *error)
{
    GF_TRY(gf_picture_measure(data, size, facts, error));
    total->pixels += facts->pixels;
    total->file_bytes += size;
    if (!total->decodes_all && total->pixels > PIXELS_ALWAYS_DECODED + PIXELS_FOR_A_BYTE * total->file_bytes)
        total->headers_only = true;
    return GF_OK;
}

gf_status gf_picture_decode_counted(gf_picture_total *total, const void *data, size_t size, gf_image **out,
                                    gf_picture_facts *facts, gf_error *error)
{
    *out = NULL;
    GF_TRY(gf_picture_count(total, data, size, facts, error));
    return total->headers_only ? gf_image_create(1, 1, out, error) : gf_picture_decode(data, size, out, facts, error);
}

gf_status gf_picture_load_counted(gf_picture_total *total, const char *path, gf_image **out, gf_picture_facts *facts,
                                  gf_error *error)
{
    *out = NULL;
    gf_buffer file;
    GF_TRY(gf_file_read(path, GF_MAX_FILE_BYTES, &file, error));
    gf_status status = gf_picture_decode_counted(total, file.data, file.size, out, facts, error);
    gf_buffer_free(&file);
    return gf_in_file(status, path, error);
}
