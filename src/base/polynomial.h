/* What the series of trig.c and power.c share. */
#ifndef GF_BASE_POLYNOMIAL_H
#define GF_BASE_POLYNOMIAL_H

#include <stddef.h>

/* coefficients[0] + coefficients[1] * x + ... */
static inline double gf_polynomial(const double *coefficients, size_t count, double x)
{
    double sum = coefficients[count - 1];
#pragma GCC unroll 24
    for (size_t k = count - 1; k > 0; k--)
        sum = sum * x + coefficients[k - 1];
    return sum;
}

/* For |x| < 2^51: a sum of that size has no room for a fraction. */
static inline double gf_nearest_whole(double x)
{
    return x + 0x1.8p52 - 0x1.8p52;
}

#endif
