/* The files that hold a texture as a GPU takes it: PVR 2 and 3, PKM, DDS and KTX. */
#ifndef GF_FILE_CODEC_TEXTURE_CONTAINER_H
#define GF_FILE_CODEC_TEXTURE_CONTAINER_H

#include "file/codec/texture/texels.h"

/* What a header says. The largest level of the first face is the picture. */
typedef struct gf_container {
    gf_texel_format format;
    int width, height;
    uint32_t levels;
    bool is_premultiplied;
    uint64_t start, end; /* of that level's bytes, and of all the levels'; the file may be shorter */
} gf_container;

/* Each reads the header of a file that has its signature. A format that has no decoder is refused by name. */
gf_status gf_pvr2_header(const uint8_t *data, size_t size, gf_container *out, gf_error *error);
gf_status gf_pvr3_header(const uint8_t *data, size_t size, gf_container *out, gf_error *error);
gf_status gf_pkm_header(const uint8_t *data, size_t size, gf_container *out, gf_error *error);
gf_status gf_dds_header(const uint8_t *data, size_t size, gf_container *out, gf_error *error);
gf_status gf_ktx_header(const uint8_t *data, size_t size, gf_container *out, gf_error *error);

#endif
