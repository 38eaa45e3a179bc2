#include "base/trig.h"

#include "base/error.h"

#include <float.h>
#include <math.h>

/* coefficients[0] + coefficients[1] * x + ... */
static inline double polynomial(const double *coefficients, size_t count, double x)
{
    double sum = coefficients[count - 1];
#pragma GCC unroll 24
    for (size_t k = count - 1; k > 0; k--)
        sum = sum * x + coefficients[k - 1];
    return sum;
}

/* For |x| < 2^51: a sum of that size has no room for a fraction. */
static inline double nearest_whole(double x)
{
    return x + 0x1.8p52 - 0x1.8p52;
}

#define HALF_PI 0x1.921fb54442d18p+0
#define HALF_PI_REST 0x1.1a62633145c07p-54
#define LARGE_ANGLE 0x1p20

/* An angle as a count of quarter turns and a rest of at most an eighth of a turn either way. */
typedef struct reduced_angle {
    uint32_t quarters;
    double rest;
} reduced_angle;

/* pi/2 is taken off in three parts. The first two have 33 bits, so their products with the count are exact. */
static reduced_angle reduce_small(double angle)
{
    double count = nearest_whole(angle * (1 / HALF_PI));
    double rest = angle - count * 0x1.921fb544p+0 - count * 0x1.0b4611a6p-34 - count * 0x1.3198a2e037073p-69;
    return (reduced_angle){(uint32_t)(int32_t)count, rest};
}

/* The 32 bits of 2/pi that begin at the one worth 2^-first. */
static uint32_t bits_of_two_over_pi(int first)
{
    static const uint32_t words[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1, 0xf534ddc0,
                                     0xdb629599, 0x3c439041, 0xfe5163ab, 0xdebbc561};
    int at = first + 31;
    uint64_t pair = (uint64_t)words[at / 32] << 32 | words[at / 32 + 1];
    return (uint32_t)(pair >> (32 - at % 32));
}

/* Payne and Hanek's way: multiply in integers by just those bits of 2/pi that do not give whole turns. */
static reduced_angle reduce_large(float angle)
{
    int exponent;
    uint64_t mantissa = (uint64_t)(frexpf(fabsf(angle), &exponent) * 0x1p24f);
    uint64_t limbs[4], carry = 0;
    for (int k = 3; k >= 0; k--) {
        carry += mantissa * bits_of_two_over_pi(exponent - 25 + 32 * k);
        limbs[k] = carry & UINT32_MAX;
        carry >>= 32;
    }

    /* The top two bits count quarters; adding half of one rounds the count to the nearest. */
    const uint64_t quarter = UINT64_C(1) << 62;
    uint64_t high = (limbs[0] << 32 | limbs[1]) + quarter / 2, low = limbs[2] << 32 | limbs[3];
    uint32_t quarters = (uint32_t)(high / quarter);
    int64_t fraction = (int64_t)(high % quarter) - (int64_t)(quarter / 2);
    double rest = ((double)fraction + (double)low * 0x1p-64) * 0x1p-62 * HALF_PI;
    return angle < 0 ? (reduced_angle){0 - quarters, -rest} : (reduced_angle){quarters, rest};
}

static reduced_angle reduce(double angle)
{
    if (fabs(angle) < LARGE_ANGLE)
        return reduce_small(angle);
    return fabs(angle) <= FLT_MAX ? reduce_large((float)angle) : (reduced_angle){0, NAN};
}

static double sine_near_zero(double x)
{
    static const double taylor[] = {-1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
                                    -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000};
    return x + x * (x * x) * polynomial(taylor, GF_COUNT(taylor), x * x);
}

static double cosine_near_zero(double x)
{
    static const double taylor[] = {-1.0 / 2,       1.0 / 24,        -1.0 / 720,         1.0 / 40320,
                                    -1.0 / 3628800, 1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000};
    return 1 + x * x * polynomial(taylor, GF_COUNT(taylor), x * x);
}

static double sine_of(reduced_angle angle)
{
    double value = angle.quarters & 1 ? cosine_near_zero(angle.rest) : sine_near_zero(angle.rest);
    return angle.quarters & 2 ? -value : value;
}

static double cosine_of(reduced_angle angle)
{
    angle.quarters++;
    return sine_of(angle);
}

double gf_sin_double(double radians)
{
    return radians == 0 ? radians : sine_of(reduce(radians));
}

double gf_cos_double(double radians)
{
    return cosine_of(reduce(radians));
}

float gf_sin(float radians)
{
    return (float)gf_sin_double(radians);
}

float gf_cos(float radians)
{
    return (float)gf_cos_double(radians);
}

float gf_tan(float radians)
{
    reduced_angle angle = reduce(radians);
    return radians == 0 ? radians : (float)(sine_of(angle) / cosine_of(angle));
}

/* For |x| <= 1/2. The coefficient of x^(2n+1) is C(2n, n) / (4^n (2n + 1)). */
static double arcsine_near_zero(double x)
{
    static const double taylor[] = {0.16666666666666666,   0.075,
                                    0.044642857142857144,  0.030381944444444444,
                                    0.022372159090909092,  0.017352764423076924,
                                    0.01396484375,         0.011551800896139705,
                                    0.009761609529194078,  0.008390335809616815,
                                    0.0073125258735988454, 0.006447210311889649,
                                    0.005740037670841924,  0.005153309682319905,
                                    0.004660143486915096,  0.004240907093679363,
                                    0.003880964558837669,  0.0035692053938259347,
                                    0.003297059503473485,  0.0030578216492580306,
                                    0.002846178401108942,  0.00265787063820729,
                                    0.0024894486782468836, 0.002338091892111975};
    return x + x * (x * x) * polynomial(taylor, GF_COUNT(taylor), x * x);
}

/* For x >= 1/2, by the half angle. Past 1 the root makes it NaN. */
static double arccosine_near_one(double x)
{
    return 2 * arcsine_near_zero(sqrt((1 - x) / 2));
}

float gf_asin(float x)
{
    if (fabsf(x) <= 0.5f)
        return (float)arcsine_near_zero(x);
    return copysignf((float)(HALF_PI - (arccosine_near_one(fabsf(x)) - HALF_PI_REST)), x);
}

double gf_acos_double(double x)
{
    if (fabs(x) <= 0.5)
        return HALF_PI - (arcsine_near_zero(x) - HALF_PI_REST);
    return x > 0 ? arccosine_near_one(x) : 2 * HALF_PI - (arccosine_near_one(-x) - 2 * HALF_PI_REST);
}

/* The first part has 32 bits, so its product with an exponent is exact. */
#define LN2_HIGH 0x1.62e42feep-1
#define LN2_LOW 0x1.a39ef35793c76p-33

/* e to a power past this, either way, is zero or infinite as a float. */
#define BEYOND_FLOATS 110

enum { MAX_MULTIPLICATIONS = 8, PRECISE_TERMS = 18 };

/* An unevaluated sum, with twice the bits of a double. */
typedef struct pair {
    double high, low;
} pair;

static double twos_in(double x)
{
    return nearest_whole(x * (1 / (LN2_HIGH + LN2_LOW)));
}

float gf_exp(float x)
{
    static const double taylor[] = {1.0 / 2,       1.0 / 6,        1.0 / 24,        1.0 / 120,
                                    1.0 / 720,     1.0 / 5040,     1.0 / 40320,     1.0 / 362880,
                                    1.0 / 3628800, 1.0 / 39916800, 1.0 / 479001600, 1.0 / 6227020800};
    if (!(fabsf(x) < BEYOND_FLOATS))
        return x < 0 ? 0 : x * INFINITY;
    double twos = twos_in(x), rest = x - twos * LN2_HIGH - twos * LN2_LOW;
    return (float)ldexp(1 + (rest + rest * rest * polynomial(taylor, GF_COUNT(taylor), rest)), (int)twos);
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
    double shortfall = s * (excess - s * s * polynomial(taylor, GF_COUNT(taylor), s * s));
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
    if (exponent >= 1 && exponent <= MAX_MULTIPLICATIONS && exponent == (int)exponent) {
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
