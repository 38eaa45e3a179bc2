/* The exponential, the logarithm and the power of trig.h. */
#include "base/trig.h"

#include "base/error.h"
#include "base/polynomial.h"

#include <math.h>

/* The first part has 32 bits, so its product with an exponent is exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

/* e to a power past this, either way, is zero or infinite as a float. */
#define BEYOND_FLOATS 110

enum { MOST_MULTIPLICATIONS = 8, PRECISE_TERMS = 18 };

/* An unevaluated sum, with twice the bits of a double. */
typedef struct pair {
    double high, low;
} pair;

static double twos_in(double x)
{
    return gf_nearest_whole(x * (1 / (LN2_HIGH + LN2_LOW)));
}

float gf_exp(float x)
{
    static const double taylor[] = {1.0 / 2,       1.0 / 6,        1.0 / 24,        1.0 / 120,
                                    1.0 / 720,     1.0 / 5040,     1.0 / 40320,     1.0 / 362880,
                                    1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800};
    if (!(fabsf(x) < BEYOND_FLOATS))
        return x < 0 ? 0 : x * INFINITY;
    double twos = twos_in(x), rest = x - twos * LN2_HIGH - twos * LN2_LOW;
    return (float)ldexp(1 + (rest + rest * rest * gf_polynomial(taylor, GF_COUNT(taylor), rest)), (int)twos);
}

/* For a positive, finite x. With x = m * 2^n and s = (m - 1) / (m + 1), log m is twice the area tangent of s. */
static double logarithm(double x)
{
    static const double taylor[] = {2.0 / 3,  2.0 / 5,  2.0 / 7,  2.0 / 9,  2.0 / 11,
                                    2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19, 2.0 / 21};
    int twos;
    double mantissa = frexp(x, &twos);
    if (mantissa * mantissa < 0.5) {
        mantissa *= 2;
        twos--;
    }
    double excess = mantissa - 1, s = excess / (mantissa + 1);
    /* 2s = excess - s * excess, and the excess is exact. */
    double shortfall = s * (excess - s * s * gf_polynomial(taylor, GF_COUNT(taylor), s * s));
    return twos * LN2_HIGH + excess - (shortfall - twos * LN2_LOW);
}

float gf_log(float x)
{
    if (x > 0)
        return isinf(x) ? x : (float)logarithm(x);
    return x == 0 ? -INFINITY : NAN;
}

static pair exact_sum(double a, double b)
{
    double sum = a + b, from_b = sum - a;
    return (pair){sum, (a - (sum - from_b)) + (b - from_b)};
}

static pair pair_plus(pair a, double b)
{
    pair sum = exact_sum(a.high, b);
    return exact_sum(sum.high, sum.low + a.low);
}

static pair pair_times(pair a, pair b)
{
    double product = a.high * b.high;
    return exact_sum(product, fma(a.high, b.high, -product) + (a.high * b.low + a.low * b.high));
}

static pair precise_exp(pair x)
{
    double twos = twos_in(x.high);
    pair rest = pair_plus(pair_plus(x, -twos * LN2_HIGH), -twos * LN2_LOW), sum = {1, 0};
    for (int n = PRECISE_TERMS; n > 0; n--) {
        pair nth = {1.0 / n, fma(-n, 1.0 / n, 1) / n};
        sum = pair_plus(pair_times(pair_times(sum, rest), nth), 1);
    }
    return (pair){ldexp(sum.high, (int)twos), ldexp(sum.low, (int)twos)};
}

/* One step of Newton's method from a double's worth of it. */
static pair precise_log(double x, double rough)
{
    pair ratio = pair_times((pair){x, 0}, precise_exp((pair){-rough, 0}));
    return exact_sum(rough, pair_plus(ratio, -1).high);
}

/* A power such as (17/32)^6 lies exactly halfway between two floats, so both ways here give such results exactly. */
static double positive_power(double base, double exponent)
{
    if (exponent >= 1 && exponent <= MOST_MULTIPLICATIONS && exponent == (int)exponent) {
        double power = base;
        for (int n = (int)exponent; n > 1; n--)
            power *= base;
        return power;
    }
    if (base == 1)
        return 1;
    if (base == 0 || isinf(base))
        return (base > 1) == (exponent > 0) ? INFINITY : 0;
    double rough = logarithm(base);
    if (fabs(rough * exponent) > BEYOND_FLOATS)
        return rough * exponent > 0 ? INFINITY : 0;
    return precise_exp(pair_times(precise_log(base, rough), (pair){exponent, 0})).high;
}

float gf_pow(float base, float exponent)
{
    if (exponent == 0 || base == 1)
        return 1;
    if (isnan(base) || isnan(exponent))
        return NAN;
    float size = (float)positive_power(fabsf(base), exponent);
    if (!signbit(base))
        return size;
    if (truncf(exponent) != exponent)
        return base == 0 || isinf(base) ? size : NAN;
    return truncf(exponent / 2) * 2 == exponent ? size : -size;
}
