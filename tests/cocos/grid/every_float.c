/* Tries the vector sine, cosine and arcsine against the scalar ones on every float that they take. */
#include "base/trig.h"
#include "cocos/grid/sine_avx2.h"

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

static size_t differs(const char *function, float x, float vector, float scalar)
{
    if (bits_of(vector) == bits_of(scalar))
        return 0;
    printf("%s of %a is %a, not %a\n", function, x, vector, scalar);
    return 1;
}

/* The last batch ends on the limit itself, since one angle past it would send the whole batch the scalar way. */
static size_t count_differences(uint32_t first, uint32_t sign)
{
    float angles[BATCH], alone[BATCH], sines[BATCH], cosines[BATCH], arcsines[BATCH];
    for (uint32_t k = 0; k < BATCH; k++) {
        uint32_t bits = (first + k < bits_of(GF_FAST_ANGLE) ? first + k : bits_of(GF_FAST_ANGLE)) | sign;
        memcpy(&angles[k], &bits, sizeof bits);
    }
    gf_sines_avx2(angles, BATCH, alone);
    gf_sines_and_cosines_avx2(angles, BATCH, sines, cosines);
    gf_arcsines_avx2(angles, BATCH, arcsines);

    size_t differences = 0;
    for (size_t k = 0; k < BATCH; k++) {
        float x = angles[k], sine = gf_sin(x);
        differences += differs("sin", x, alone[k], sine) + differs("sin with cos", x, sines[k], sine) +
                       differs("cos", x, cosines[k], gf_cos(x));
        if (x >= -1 && x <= 1)
            differences += differs("asin", x, arcsines[k], gf_asin(x));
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
    printf("%zu results differ\n", differences);
    return differences != 0;
}

#else

int main(void)
{
    puts("Only x86-64 has a vector sine.");
    return 3;
}

#endif
