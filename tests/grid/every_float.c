/* Tries the vector sine and cosine against the scalar ones on every float that they take. */
#include "base/trig.h"
#include "grid/sine_avx2.h"

#include <goldframe/base.h>

#include <stdio.h>

#if defined(__x86_64__)

enum { BATCH = 1024 };

static uint32_t bits_of(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

/* The last batch ends on the limit itself, since one angle past it would send the whole batch the scalar way. */
static size_t count_differences(uint32_t first, uint32_t sign)
{
    float angles[BATCH], alone[BATCH], sines[BATCH], cosines[BATCH];
    for (uint32_t k = 0; k < BATCH; k++) {
        uint32_t bits = (first + k < bits_of(GF_FAST_ANGLE) ? first + k : bits_of(GF_FAST_ANGLE)) | sign;
        memcpy(&angles[k], &bits, sizeof bits);
    }
    gf_sines_avx2(angles, BATCH, alone);
    gf_sines_and_cosines_avx2(angles, BATCH, sines, cosines);

    size_t differences = 0;
    for (size_t k = 0; k < BATCH; k++) {
        uint32_t sine = bits_of(gf_sin(angles[k])), cosine = bits_of(gf_cos(angles[k]));
        if (bits_of(alone[k]) != sine || bits_of(sines[k]) != sine || bits_of(cosines[k]) != cosine) {
            printf("%a: the sines are %a and %a, and the cosine is %a\n", angles[k], alone[k], sines[k], cosines[k]);
            differences++;
        }
    }
    return differences;
}

int main(void)
{
    if (!gf_isa_available(GF_ISA_AVX2)) {
        puts("This CPU has no AVX2.");
        return 3;
    }
    size_t differences = 0;
    for (uint32_t first = 0; first <= bits_of(GF_FAST_ANGLE); first += BATCH)
        differences += count_differences(first, 0) + count_differences(first, bits_of(-0.0f));
    printf("%zu angles differ\n", differences);
    return differences != 0;
}

#else

int main(void)
{
    puts("Only x86-64 has a vector sine.");
    return 3;
}

#endif
