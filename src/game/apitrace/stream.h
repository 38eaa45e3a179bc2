/* The bytes of an apitrace file, unpacked from snappy or gzip a piece at a time. It never seeks. */
#ifndef GF_GAME_APITRACE_STREAM_H
#define GF_GAME_APITRACE_STREAM_H

#include "base/error.h"

/* Where the packed bytes come from. `read` waits for at least one byte, and gives 0 only at the end. */
typedef struct gf_byte_source {
    gf_status (*read)(void *context, void *data, size_t room, size_t *size, gf_error *error);
    void *context;
} gf_byte_source;

/* For a file or a pipe. `descriptor` must outlast the source. */
gf_byte_source gf_byte_source_of_descriptor(int *descriptor);

typedef struct gf_apitrace_stream gf_apitrace_stream;

gf_status gf_apitrace_stream_create(gf_byte_source source, gf_apitrace_stream **out, gf_error *error);
void gf_apitrace_stream_destroy(gf_apitrace_stream *stream);

/* The next piece, which lasts until the next call. Its size is 0 only at the end. */
gf_status gf_apitrace_stream_next(gf_apitrace_stream *stream, const uint8_t **data, size_t *size, gf_error *error);

/* Whether the end came in the middle of a piece. */
bool gf_apitrace_stream_is_cut(const gf_apitrace_stream *stream);

#endif
