/* For tests that compare floats by their bits. */
#ifndef GF_TESTS_SUPPORT_FLOATS_H
#define GF_TESTS_SUPPORT_FLOATS_H

#include "support/test.h"

#include <math.h>

/* Tells the two zeros apart, but not one NaN from another: which one an operation gives is up to the processor. */
static inline bool test_same_float(float a, float b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

/* Any 32 bits: as often huge or tiny as ordinary, and now and then denormal or NaN. */
static inline float test_any_float(uint64_t *state)
{
    uint32_t bits = test_random(state);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
