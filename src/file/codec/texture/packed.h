/* A picture file that has been compressed whole: with gzip, or as Cocos2d-x's .ccz. */
#ifndef GF_FILE_CODEC_TEXTURE_PACKED_H
#define GF_FILE_CODEC_TEXTURE_PACKED_H

#include "base/buffer.h"

/* "gz" or "ccz", by the first bytes; else NULL. */
const char *gf_packing_of(const uint8_t *data, size_t size);

/* Adds the contents to `out`, but stops once it has `enough` bytes. The caller frees `out`, even on failure. */
gf_status gf_unpack(const uint8_t *data, size_t size, size_t enough, gf_buffer *out, gf_error *error);

#endif
