#include "tools/diff/picture_source.h"

#include "base/limits.h"
#include "file/codec/png/picture_frames.h"
#include "file/io/file.h"
#include "oracle/compare/hash.h"

typedef struct picture_source {
    gf_source base;
    char *path;
    gf_buffer bytes;
    gf_picture_frames frames;
} picture_source;

static gf_status start(picture_source *picture, gf_error *error)
{
    gf_picture_frames_close(&picture->frames);
    return gf_picture_frames_open((const uint8_t *)gf_buffer_text(&picture->bytes), picture->bytes.size,
                                  &picture->frames, error);
}

static gf_status read_frame(gf_source *source, int number, gf_frame *out, gf_error *error)
{
    picture_source *picture = (picture_source *)source;
    if (number < picture->frames.number)
        GF_TRY(start(picture, error));
    while (picture->frames.number < number)
        GF_TRY(gf_picture_frames_next(&picture->frames, error));
    out->image = picture->frames.shown.high;
    source->width = out->image->width;
    source->height = out->image->height;
    return GF_OK;
}

static void close_picture(gf_source *source)
{
    picture_source *picture = (picture_source *)source;
    gf_picture_frames_close(&picture->frames);
    gf_buffer_free(&picture->bytes);
    gf_free(picture->path);
    gf_free(picture);
}

const gf_buffer *gf_picture_source_bytes(const gf_source *source)
{
    return &((const picture_source *)source)->bytes;
}

static gf_status fingerprint(const gf_source *source, gf_hasher *hasher, gf_error *error)
{
    (void)error;
    const gf_buffer *bytes = gf_picture_source_bytes(source);
    gf_hasher_add(hasher, bytes->data, bytes->size);
    return GF_OK;
}

static const gf_source_type picture_type = {
    .noun = "picture", .is_sequential = true, .read = read_frame, .close = close_picture, .fingerprint = fingerprint};

static gf_status load(picture_source *picture, const char *path, gf_error *error)
{
    picture->base = (gf_source){.type = &picture_type, .path = picture->path = gf_copy_string(path)};
    if (!picture->path)
        return gf_fail_memory(error);
    GF_TRY(gf_file_read(path, GF_MAX_FILE_BYTES, &picture->bytes, error));
    GF_TRY(start(picture, error));
    picture->base.frame_count = picture->frames.count;
    return GF_OK;
}

gf_status gf_picture_source_open(const char *path, gf_source **out, gf_error *error)
{
    *out = NULL;
    if (!path)
        return GF_OK;
    picture_source *picture = gf_alloc(1, sizeof *picture);
    if (!picture)
        return gf_fail_memory(error);
    gf_status status = load(picture, path, error);
    if (status == GF_OK) {
        *out = &picture->base;
    } else {
        gf_error_file(error, path);
        close_picture(&picture->base);
    }
    return status;
}
