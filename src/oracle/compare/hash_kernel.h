/* xxHash, inlined, for each file that builds it with an instruction set of its own: Debian's shared library is held
 * to SSE2, and would take as long to hash a frame as the rasterizer takes to draw it. */
#ifndef GF_ORACLE_COMPARE_HASH_KERNEL_H
#define GF_ORACLE_COMPARE_HASH_KERNEL_H

#include "oracle/compare/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* The hash of `head` and then `data`. */
typedef gf_hash gf_hash_kernel(const void *head, size_t head_size, const void *data, size_t size);

gf_hash_kernel gf_hash_avx2, gf_hash_avx512;

static inline void gf_put_little_endian(uint8_t bytes[4], uint32_t number)
{
    /* Written out, since gcc makes one store of this, but not of a loop. */
    bytes[0] = (uint8_t)number;
    bytes[1] = (uint8_t)(number >> 8);
    bytes[2] = (uint8_t)(number >> 16);
    bytes[3] = (uint8_t)(number >> 24);
}

static inline gf_hash gf_hash_digest(const XXH3_state_t *state)
{
    XXH128_hash_t hash = XXH3_128bits_digest(state);
    return (gf_hash){hash.high64, hash.low64};
}

static inline gf_hash gf_hash_here(const void *head, size_t head_size, const void *data, size_t size)
{
    XXH3_state_t state = {0};
    XXH3_128bits_reset(&state);
    XXH3_128bits_update(&state, head, head_size);
    XXH3_128bits_update(&state, data, size);
    return gf_hash_digest(&state);
}

#endif
