#include "file/codec/texture/packed.h"

#include "base/endian.h"
#include "base/limits.h"
#include "base/memory.h"
#include "base/minmax.h"
#include "file/io/text.h"

#include <isa-l/igzip_lib.h>

enum { CCZ_METHOD = 4, CCZ_VERSION = 6, CCZ_LENGTH = 12, CCZ_HEADER = 16, MOST_DEFLATE_RATIO = 1032 };

const char *gf_packing_of(const uint8_t *data, size_t size)
{
    if (size >= 4 && (memcmp(data, "CCZ!", 4) == 0 || memcmp(data, "CCZp", 4) == 0))
        return "ccz";
    return size >= 4 && memcmp(data, "\x1F\x8B", 2) == 0 ? "gz" : NULL;
}

static gf_status check_ccz(const uint8_t *data, size_t size, gf_error *error)
{
    if (data[3] == 'p')
        return gf_at_byte(gf_fail(error, GF_ERROR_FORMAT,
                                  "the file is an encrypted .ccz; export it again with no content protection"),
                          3, error);
    if (size < CCZ_HEADER)
        return gf_fail_truncated(size, error);
    uint32_t method = gf_big_endian(data + CCZ_METHOD, 2), version = gf_big_endian(data + CCZ_VERSION, 2);
    if (method != 0 || version > 2)
        return gf_at_byte(gf_fail(error, GF_ERROR_FORMAT,
                                  "the .ccz has method %u and version %u; only method 0, zlib, up to version 2 is read",
                                  method, version),
                          CCZ_METHOD, error);
    return GF_OK;
}

/* `step` is how much to make room for at first. */
static gf_status inflate_all(struct inflate_state *state, size_t size, size_t step, size_t enough, gf_buffer *out,
                             gf_error *error)
{
    for (; state->block_state != ISAL_BLOCK_FINISH && out->size < enough; step = out->size) {
        step = gf_min_size(step, gf_min_size(enough, (size_t)GF_MAX_FILE_BYTES + 1) - out->size);
        if (!(state->next_out = gf_buffer_extend(out, step)))
            return gf_fail_memory(error);
        state->avail_out = (uint32_t)step;
        int result = isal_inflate(state);
        gf_buffer_truncate(out, out->size - state->avail_out);
        if (result != ISAL_DECOMP_OK)
            return gf_at_byte(gf_fail(error, GF_ERROR_FORMAT, "the compressed data is damaged, here or earlier"),
                              size - state->avail_in, error);
        if (out->size > GF_MAX_FILE_BYTES)
            return gf_fail(error, GF_ERROR_LIMIT, "the file unpacks to over %d bytes", GF_MAX_FILE_BYTES);
        if (state->avail_out && state->block_state != ISAL_BLOCK_FINISH)
            return gf_fail_truncated(size, error);
    }
    return GF_OK;
}

gf_status gf_unpack(const uint8_t *data, size_t size, size_t enough, gf_buffer *out, gf_error *error)
{
    bool is_ccz = data[0] == 'C';
    if (is_ccz)
        GF_TRY(check_ccz(data, size, error));
    struct inflate_state *state = gf_alloc_aligned(1, sizeof *state);
    if (!state)
        return gf_fail_memory(error);
    isal_inflate_init(state);
    size_t start = is_ccz ? CCZ_HEADER : 0;
    state->crc_flag = is_ccz ? ISAL_ZLIB : ISAL_GZIP;
    state->next_in = (uint8_t *)data + start;
    state->avail_in = (uint32_t)(size - start);
    size_t stated = is_ccz ? gf_big_endian(data + CCZ_LENGTH, 4) : gf_little_endian(data + size - 4, 4);
    gf_status status = inflate_all(state, size, gf_min_size(stated, size * MOST_DEFLATE_RATIO) + 1, enough, out, error);
    gf_free(state);
    if (status == GF_OK && is_ccz && out->size > stated)
        return gf_at_byte(
            gf_fail(error, GF_ERROR_FORMAT, "the .ccz holds more than the %zu bytes that it states", stated),
            CCZ_LENGTH, error);
    return status;
}
