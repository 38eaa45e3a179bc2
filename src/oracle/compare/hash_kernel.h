/* xxHash, inlined, for each file that builds it with an instruction set of its own: Debian's shared library is held
 * to SSE2, and would take as long to hash a frame as the rasterizer takes to draw it. */
#ifndef GF_ORACLE_COMPARE_HASH_KERNEL_H
#define GF_ORACLE_COMPARE_HASH_KERNEL_H

#include "oracle/compare/hash.h"
#include "render/image/image.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

gf_hash gf_hash_image_avx2(const gf_image *image);
gf_hash gf_hash_image_avx512(const gf_image *image);

static inline void gf_put_little_endian(uint8_t bytes[4], uint32_t number)
{
    for (int i = 0; i < 4; i++)
        bytes[i] = (uint8_t)(number >> (8 * i));
}

static inline gf_hash gf_hash_digest(const XXH3_state_t *state)
{
    XXH128_hash_t hash = XXH3_128bits_digest(state);
    return (gf_hash){hash.high64, hash.low64};
}

static inline gf_hash gf_hash_image_here(const gf_image *image)
{
    uint8_t size[8];
    gf_put_little_endian(size, (uint32_t)image->width);
    gf_put_little_endian(size + 4, (uint32_t)image->height);
    XXH3_state_t state = {0};
    XXH3_128bits_reset(&state);
    XXH3_128bits_update(&state, size, sizeof size);
    XXH3_128bits_update(&state, image->pixels, gf_image_bytes(image));
    return gf_hash_digest(&state);
}

#endif
