#include "game/apitrace/stream.h"

#include "base/limits.h"
#include "base/memory.h"

#include <errno.h>
#include <snappy-c.h>
#include <unistd.h>
#include <zlib.h>

enum { GZIP_PIECE = 256 * 1024, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

typedef enum packing { UNKNOWN, SNAPPY, GZIP, ENDED } packing;

struct gf_apitrace_stream {
    gf_byte_source source;
    packing packing;
    bool is_cut, has_inflater;
    z_stream inflater;
    uint8_t *packed, *unpacked;
    size_t packed_capacity, unpacked_capacity;
};

static gf_status read_descriptor(void *context, void *data, size_t room, size_t *size, gf_error *error)
{
    ssize_t got;
    do
        got = read(*(const int *)context, data, room);
    while (got < 0 && errno == EINTR);
    *size = got < 0 ? 0 : (size_t)got;
    return got < 0 ? gf_fail_errno(error, errno, NULL, "read") : GF_OK;
}

gf_byte_source gf_byte_source_of_descriptor(int *descriptor)
{
    return (gf_byte_source){read_descriptor, descriptor};
}

gf_status gf_apitrace_stream_create(gf_byte_source source, gf_apitrace_stream **out, gf_error *error)
{
    if (!(*out = gf_alloc(1, sizeof **out)))
        return gf_fail_memory(error);
    (*out)->source = source;
    return GF_OK;
}

void gf_apitrace_stream_destroy(gf_apitrace_stream *stream)
{
    if (!stream)
        return;
    if (stream->has_inflater)
        inflateEnd(&stream->inflater);
    gf_free(stream->packed);
    gf_free(stream->unpacked);
    gf_free(stream);
}

/* Reads `wanted` bytes into `packed`, or as many as are left. */
static gf_status read_packed(gf_apitrace_stream *stream, size_t wanted, size_t *size, gf_error *error)
{
    *size = 0;
    if (!GF_RESERVE(stream->packed, stream->packed_capacity, wanted))
        return gf_fail_memory(error);
    for (size_t got = 1; got && *size < wanted; *size += got)
        GF_TRY(stream->source.read(stream->source.context, stream->packed + *size, wanted - *size, &got, error));
    return GF_OK;
}

static gf_status end(gf_apitrace_stream *stream, bool is_cut)
{
    stream->packing = ENDED;
    stream->is_cut = is_cut;
    return GF_OK;
}

static gf_status read_magic(gf_apitrace_stream *stream, gf_error *error)
{
    size_t size;
    if (!GF_RESERVE(stream->packed, stream->packed_capacity, GZIP_PIECE) ||
        !GF_RESERVE(stream->unpacked, stream->unpacked_capacity, GZIP_PIECE))
        return gf_fail_memory(error);
    GF_TRY(read_packed(stream, 2, &size, error));
    if (size == 2 && memcmp(stream->packed, "at", 2) == 0) {
        stream->packing = SNAPPY;
        return GF_OK;
    }
    if (size < 2 || memcmp(stream->packed, "\x1f\x8b", 2) != 0)
        return gf_fail(error, GF_ERROR_FORMAT,
                       size ? "this is not an apitrace file packed with snappy or gzip; `apitrace repack --snappy` "
                              "converts its other kinds"
                            : "the file is empty");
    if (inflateInit2(&stream->inflater, GZIP_WINDOW_BITS) != Z_OK)
        return gf_fail_memory(error);
    stream->has_inflater = true;
    stream->inflater.next_in = stream->packed;
    stream->inflater.avail_in = 2;
    stream->packing = GZIP;
    return GF_OK;
}

/* A chunk is its packed length, in four bytes with the lowest first, and then that many bytes. */
static gf_status next_chunk(gf_apitrace_stream *stream, size_t *size, gf_error *error)
{
    size_t got, length = 0, unpacked;
    GF_TRY(read_packed(stream, 4, &got, error));
    if (got < 4)
        return end(stream, got > 0);
    for (int i = 3; i >= 0; i--)
        length = length << 8 | stream->packed[i];
    /* A crash of the machine can leave zeros where the last chunks should be. */
    if (length == 0)
        return end(stream, true);
    if (length > GF_MAX_APITRACE_CHUNK_BYTES)
        return gf_fail(error, GF_ERROR_FORMAT, "a chunk claims %zu bytes; the file is damaged", length);
    GF_TRY(read_packed(stream, length, &got, error));
    if (got < length)
        return end(stream, true);
    const char *packed = (const char *)stream->packed;
    bool is_sound =
        snappy_uncompressed_length(packed, length, &unpacked) == SNAPPY_OK && unpacked <= GF_MAX_APITRACE_CHUNK_BYTES;
    if (is_sound && !GF_RESERVE(stream->unpacked, stream->unpacked_capacity, unpacked))
        return gf_fail_memory(error);
    if (!is_sound || snappy_uncompress(packed, length, (char *)stream->unpacked, &unpacked) != SNAPPY_OK)
        return gf_fail(error, GF_ERROR_FORMAT, "a chunk cannot be unpacked; the file is damaged");
    *size = unpacked;
    return GF_OK;
}

static gf_status next_inflated(gf_apitrace_stream *stream, size_t *size, gf_error *error)
{
    z_stream *inflater = &stream->inflater;
    size_t got = inflater->avail_in;
    if (!got) {
        GF_TRY(stream->source.read(stream->source.context, stream->packed, GZIP_PIECE, &got, error));
        inflater->next_in = stream->packed;
        inflater->avail_in = (uInt)got;
    }
    inflater->next_out = stream->unpacked;
    inflater->avail_out = GZIP_PIECE;
    int result = inflate(inflater, Z_NO_FLUSH);
    *size = GZIP_PIECE - inflater->avail_out;
    if (result == Z_STREAM_END || (!got && !*size))
        return end(stream, result != Z_STREAM_END);
    if (result == Z_MEM_ERROR)
        return gf_fail_memory(error);
    return result == Z_OK ? GF_OK : gf_fail(error, GF_ERROR_FORMAT, "the gzip data are damaged");
}

gf_status gf_apitrace_stream_next(gf_apitrace_stream *stream, const uint8_t **data, size_t *size, gf_error *error)
{
    *size = 0;
    if (stream->packing == UNKNOWN)
        GF_TRY(read_magic(stream, error));
    while (!*size && stream->packing != ENDED)
        GF_TRY((stream->packing == SNAPPY ? next_chunk : next_inflated)(stream, size, error));
    *data = stream->unpacked;
    return GF_OK;
}

bool gf_apitrace_stream_is_cut(const gf_apitrace_stream *stream)
{
    return stream->is_cut;
}
