/* Numbers in files, of up to four bytes, at any alignment. */
#ifndef GF_BASE_ENDIAN_H
#define GF_BASE_ENDIAN_H

#include <goldframe/base.h>

static inline uint32_t gf_little_endian(const uint8_t *bytes, size_t size)
{
    uint32_t value = bytes[0];
    value |= size > 1 ? (uint32_t)bytes[1] << 8 : 0;
    value |= size > 2 ? (uint32_t)bytes[2] << 16 : 0;
    return value | (size > 3 ? (uint32_t)bytes[3] << 24 : 0);
}

static inline uint32_t gf_big_endian(const uint8_t *bytes, size_t size)
{
    return __builtin_bswap32(gf_little_endian(bytes, size)) >> (32 - 8 * size);
}

#endif
