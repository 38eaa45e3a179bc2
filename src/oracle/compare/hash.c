#include "oracle/compare/hash.h"

#include "base/cpu.h"
#include "base/error.h"
#include "base/memory.h"
#include "base/minmax.h"
#include "oracle/compare/hash_kernel.h"
#include "render/image/image.h"

#include <inttypes.h>
#include <stdio.h>

struct gf_hasher {
    XXH3_state_t state;
    uint8_t pending[4096]; /* numbers gather here, since each update has a cost of its own */
    size_t pending_size;
};

static gf_hash_kernel *kernel_for(gf_isa isa)
{
#ifdef __x86_64__
    if (isa == GF_ISA_BEST)
        gf_isa_resolve(isa, &isa, NULL);
    if (isa == GF_ISA_AVX512)
        return gf_hash_avx512;
    if (isa == GF_ISA_AVX2)
        return gf_hash_avx2;
#endif
    (void)isa;
    return gf_hash_here;
}

gf_hash gf_hash_image(const gf_image *image, gf_isa isa)
{
    uint8_t size[8];
    gf_put_little_endian(size, (uint32_t)image->width);
    gf_put_little_endian(size + 4, (uint32_t)image->height);
    return kernel_for(isa)(size, sizeof size, image->pixels, gf_image_bytes(image));
}

gf_hash gf_hash_bytes(const void *data, size_t size)
{
    if (size > 1024 * 1024) /* enough to pay for asking the processor */
        return kernel_for(GF_ISA_BEST)("", 0, data, size);
    XXH128_hash_t hash = XXH3_128bits(data, size);
    return (gf_hash){hash.high64, hash.low64};
}

gf_status gf_hasher_create(gf_hasher **out, gf_error *error)
{
    gf_hasher *hasher = *out = gf_alloc_aligned(1, sizeof *hasher);
    if (!hasher)
        return gf_fail_memory(error);
    memset(hasher, 0, sizeof *hasher);
    XXH3_128bits_reset(&hasher->state);
    return GF_OK;
}

void gf_hasher_destroy(gf_hasher *hasher)
{
    gf_free(hasher);
}

static void flush(gf_hasher *hasher)
{
    XXH3_128bits_update(&hasher->state, hasher->pending, hasher->pending_size);
    hasher->pending_size = 0;
}

void gf_hasher_add(gf_hasher *hasher, const void *data, size_t size)
{
    flush(hasher);
    XXH3_128bits_update(&hasher->state, data, size);
}

void gf_hasher_add_number(gf_hasher *hasher, uint32_t number)
{
    if (hasher->pending_size == sizeof hasher->pending)
        flush(hasher);
    gf_put_little_endian(hasher->pending + hasher->pending_size, number);
    hasher->pending_size += 4;
}

void gf_hasher_add_floats(gf_hasher *hasher, const float *values, size_t count)
{
    while (count) {
        if (hasher->pending_size == sizeof hasher->pending)
            flush(hasher);
        size_t fitting = gf_min_size(count, (sizeof hasher->pending - hasher->pending_size) / 4);
        uint8_t *to = hasher->pending + hasher->pending_size;
        for (size_t i = 0; i < fitting; i++) {
            uint32_t bits;
            memcpy(&bits, values + i, sizeof bits);
            uint32_t magnitude = bits & 0x7fffffffU;
            gf_put_little_endian(to + 4 * i, magnitude == 0 ? 0 : magnitude > 0x7f800000U ? 0x7fc00000U : bits);
        }
        hasher->pending_size += 4 * fitting;
        values += fitting;
        count -= fitting;
    }
}

void gf_hasher_add_text(gf_hasher *hasher, const char *text)
{
    gf_hasher_add(hasher, text, strlen(text) + 1);
}

gf_hash gf_hasher_finish(gf_hasher *hasher)
{
    flush(hasher);
    gf_hash hash = gf_hash_digest(&hasher->state);
    XXH3_128bits_reset(&hasher->state);
    return hash;
}

gf_hash_text gf_hash_print(gf_hash hash)
{
    gf_hash_text text;
    snprintf(text.digits, sizeof text.digits, "%016" PRIx64 "%016" PRIx64, hash.high, hash.low);
    return text;
}
