/* Counts the pictures of one scene or model. A few kilobytes of PNG can decode to gigabytes, so once the pixels are out
 * of proportion to the files, only headers are read. If that load passes the limits, the caller loads again in full. */
#ifndef GF_FILE_CODEC_PICTURE_TOTAL_H
#define GF_FILE_CODEC_PICTURE_TOTAL_H

#include "file/codec/picture.h"

typedef struct gf_picture_total {
    bool decodes_all;  /* set this for the second load */
    bool headers_only; /* pictures have been given as one pixel */
    uint64_t pixels, file_bytes;
} gf_picture_total;

/* gf_picture_measure, counted. */
gf_status gf_picture_count(gf_picture_total *total, const void *data, size_t size, gf_picture_facts *facts,
                           gf_error *error);

/* gf_picture_decode and gf_picture_load, counted. */
gf_status gf_picture_decode_counted(gf_picture_total *total, const void *data, size_t size, gf_image **out,
                                    gf_picture_facts *facts, gf_error *error);
gf_status gf_picture_load_counted(gf_picture_total *total, const char *path, gf_image **out, gf_picture_facts *facts,
                                  gf_error *error);

/* Whether a load that ended with `status` must be done again. Any other error may be due to a one-pixel picture. */
static inline bool gf_needs_second_load(const gf_picture_total *total, gf_status status)
{
    return total->headers_only && status != GF_ERROR_LIMIT && status != GF_ERROR_MEMORY;
}

#endif
