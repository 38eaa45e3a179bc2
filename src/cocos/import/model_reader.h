/* What the readers of the model formats share. */
#ifndef GF_COCOS_IMPORT_MODEL_READER_H
#define GF_COCOS_IMPORT_MODEL_READER_H

#include "base/endian.h"
#include "cocos/import/model_file.h"
#include "file/json/json_read.h"

typedef struct gf_bytes {
    const uint8_t *data;
    size_t size;
} gf_bytes;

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
    const char *folder;    /* of the model's file; NULL if no file may be opened */
    gf_arena scratch;      /* freed when the load ends */
    uint64_t numbers_left; /* numbers that may still be decoded */
    size_t texels;         /* of all the textures so far */
    struct gf_named_file *named_files;
    gf_error *error;
} gf_model_reader;

/* Each fills reader->model, which is empty, and leaves gf_model_finalize to its caller. */
gf_status gf_read_glb(gf_model_reader *reader, gf_bytes file);
gf_status gf_read_gltf(gf_model_reader *reader, const gf_json *root);
gf_status gf_read_c3b(gf_model_reader *reader, gf_bytes file);
gf_status gf_read_c3t(gf_model_reader *reader, const gf_json *root);
gf_status gf_read_obj(gf_model_reader *reader, gf_bytes file);
gf_status gf_read_rig(gf_model_reader *reader, const gf_json *root);

/* Zeroed room in the model, or in the scratch arena, for `pointer`'s own type; returns from the caller on failure. */
#define GF_ALLOC_IN(reader, arena, pointer, count)                                                                     \
    do {                                                                                                               \
        if (!((pointer) = gf_arena_alloc(arena, count, sizeof *(pointer)))) /* NOLINT(bugprone-sizeof-expression) */   \
            return gf_fail_memory((reader)->error);                                                                    \
    } while (0)
#define GF_ALLOC_IN_MODEL(reader, pointer, count) GF_ALLOC_IN(reader, &(reader)->model->arena, pointer, count)
#define GF_ALLOC_SCRATCH(reader, pointer, count) GF_ALLOC_IN(reader, &(reader)->scratch, pointer, count)

/* A few bytes can describe billions of zeros, or one array a million times over. So the numbers that are decoded are
 * counted, and are limited in proportion to the bytes that were read. */
void gf_reader_count_input(gf_model_reader *reader, size_t bytes);
gf_status gf_reader_count_output(gf_model_reader *reader, uint64_t numbers);

/* A mesh is decoded once, but is posed for every node that shows it, so each part counts too. */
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
