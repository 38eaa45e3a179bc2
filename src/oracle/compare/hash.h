/* XXH3-128, of frames and of anything else. docs/reference/formats.md gives the bytes that each stored hash covers. */
#ifndef GF_ORACLE_COMPARE_HASH_H
#define GF_ORACLE_COMPARE_HASH_H

#include <goldframe/image.h>

typedef struct gf_hash {
    uint64_t high, low;
} gf_hash;

enum { GF_HASH_DIGITS = 32 };

/* As `xxhsum -H2` prints it. */
typedef struct gf_hash_text {
    char digits[GF_HASH_DIGITS + 1];
} gf_hash_text;

/* Width and height as little-endian 32-bit numbers, and then the RGBA rows, top first. `isa` must be available, and
 * changes only the speed. */
gf_hash gf_hash_image(const gf_image *image, gf_isa isa);

gf_hash gf_hash_bytes(const void *data, size_t size);

/* Hashes a serialisation that is made piece by piece, and never held whole. */
typedef struct gf_hasher gf_hasher;

gf_status gf_hasher_create(gf_hasher **out, gf_error *error);
void gf_hasher_destroy(gf_hasher *hasher);

void gf_hasher_add(gf_hasher *hasher, const void *data, size_t size);

/* Four bytes, little-endian. */
void gf_hasher_add_number(gf_hasher *hasher, uint32_t number);

/* Each one's IEEE bits as a number, but -0 as +0 and every NaN as 0x7fc00000: machines differ in a NaN's sign. */
void gf_hasher_add_floats(gf_hasher *hasher, const float *values, size_t count);

/* Its bytes and a NUL. */
void gf_hasher_add_text(gf_hasher *hasher, const char *text);

/* The hash of all that was added since the last call. */
gf_hash gf_hasher_finish(gf_hasher *hasher);

static inline bool gf_same_hash(gf_hash a, gf_hash b)
{
    return a.high == b.high && a.low == b.low;
}

gf_hash_text gf_hash_print(gf_hash hash);

#endif
