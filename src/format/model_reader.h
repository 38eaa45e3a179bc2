/* What the readers of the model formats share. */
#ifndef GF_FORMAT_MODEL_READER_H
#define GF_FORMAT_MODEL_READER_H

#include "format/json_read.h"
#include "format/model_file.h"

typedef struct gf_bytes {
    const uint8_t *data;
    size_t size;
} gf_bytes;

/* An unsigned little-endian number of up to four bytes, and a float of four. */
static inline uint32_t gf_little_endian(const uint8_t *bytes, size_t size)
{
    uint32_t value = 0;
    while (size-- > 0)
        value = value << 8 | bytes[size];
    return value;
}

static inline float gf_little_endian_float(const uint8_t *bytes)
{
    uint32_t bits = gf_little_endian(bytes, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A picture, decoded at most once for each alpha mode. */
typedef struct gf_texture_slot {
    const gf_image *prepared[GF_ALPHA_MODE_BLEND + 1];
} gf_texture_slot;

typedef struct gf_model_reader {
    gf_model *model;
    gf_model_options options;
    const char *folder; /* of the model's file; NULL if no file may be opened */
    gf_arena scratch;   /* freed when the load ends */
    uint64_t allowance; /* numbers that may still be decoded */
    size_t texels;      /* of all the textures so far */
    struct gf_named_file *named_files;
    gf_error *error;
} gf_model_reader;

/* Each fills reader->model, which is empty, and leaves the sealing to its caller. */
gf_status gf_read_glb(gf_model_reader *reader, gf_bytes file);
gf_status gf_read_gltf(gf_model_reader *reader, const gf_json *root);
gf_status gf_read_c3b(gf_model_reader *reader, gf_bytes file);
gf_status gf_read_c3t(gf_model_reader *reader, const gf_json *root);
gf_status gf_read_rig(gf_model_reader *reader, const gf_json *root);

/* Zeroed room in the model, or in the scratch arena, for `pointer`'s own type; returns from the caller on failure. */
#define GF_TAKE(reader, arena, pointer, count)                                                                         \
    do {                                                                                                               \
        if (!((pointer) = gf_arena_alloc(arena, count, sizeof *(pointer)))) /* NOLINT(bugprone-sizeof-expression) */   \
            return gf_fail_memory((reader)->error);                                                                    \
    } while (0)
#define GF_KEEP(reader, pointer, count) GF_TAKE(reader, &(reader)->model->arena, pointer, count)
#define GF_SCRATCH(reader, pointer, count) GF_TAKE(reader, &(reader)->scratch, pointer, count)

/* A few bytes can describe billions of zeros, or one array a million times over. So a reader pays for what it decodes
 * out of an allowance, which grows with the bytes that it has been given. */
void gf_reader_earn(gf_model_reader *reader, size_t bytes);
gf_status gf_reader_spend(gf_model_reader *reader, uint64_t numbers);

/* A mesh is decoded once, but is posed for every node that shows it, so each part is paid for too. */
gf_status gf_reader_add_part(gf_model_reader *reader, const gf_part *part);

/* The contents of a "data:" URI, or of a file beside the model, in the scratch arena. With `escaped`, a name's %20 and
 * the like are decoded, unless only the name as it stands exists. */
gf_status gf_reader_fetch(gf_model_reader *reader, const char *name, bool escaped, gf_bytes *out);

/* A texture that the model keeps, prepared for the alpha mode. */
gf_status gf_reader_texture_in(gf_model_reader *reader, gf_bytes picture, gf_texture_slot *slot, gf_alpha_mode mode,
                               const gf_image **out);
gf_status gf_reader_texture_named(gf_model_reader *reader, const char *name, bool escaped, gf_alpha_mode mode,
                                  const gf_image **out);

#endif
