#include "cocos/grid/sine_avx2.h"

#include "base/error.h"
#include "base/trig.h"

#include <immintrin.h>

/* A series is one long chain of dependent steps, so several go side by side to keep the processor busy. */
enum { LANES = 4, CHAINS = 4 };

#define PI_HIGH 0x1.921fb54442d18p+1
#define PI_LOW 0x1.1a62633145c07p-53

/* These are the coefficients of (f(x) - 1) / x^2 in x^2, for f = sin(x) / x or cos(x). They are fitted at Chebyshev
 * nodes, to angles of a quarter or an eighth of a turn either way. */
static const double sine_to_a_quarter[] = {-0x1.55555555554a7p-3, 0x1.111111110a79ap-7,   -0x1.a01a019a8ab5fp-13,
                                           0x1.71de381482074p-19, -0x1.ae635a6afc0cdp-26, 0x1.60e783d48ed3cp-33,
                                           -0x1.9f2d74a17614ep-41};
static const double sine_to_an_eighth[] = {-0x1.5555555555547p-3, 0x1.111111110f5fap-7,   -0x1.a01a019bd14b7p-13,
                                           0x1.71de3548a2b52p-19, -0x1.ae5e461dfa190p-26, 0x1.5d8ab7194ee46p-33};
static const double cosine_to_an_eighth[] = {-0x1.fffffffffff92p-2, 0x1.555555554efdbp-5,   -0x1.6c16c164107d7p-10,
                                             0x1.a019f82a6d8d1p-16, -0x1.27df4d58eef70p-22, 0x1.1b8e0d20f316dp-29};

/* Likewise for f = asin(x) / x, up to a half. */
static const double arcsine_to_a_half[] = {0x1.555555555535dp-3, 0x1.3333333371bafp-4,  0x1.6db6db4151785p-5,
                                           0x1.f1c72c6a33dd8p-6, 0x1.6e89f2845477bp-6,  0x1.1c6bdd8c3f67ap-6,
                                           0x1.c6ffc28719805p-7, 0x1.8ead9dfd40a38p-7,  0x1.acbdf776acac1p-8,
                                           0x1.3f352f389759dp-6, -0x1.08844e5fff633p-6, 0x1.04f172390140ep-5};

typedef struct reduced_angles {
    __m256d rest[CHAINS], square[CHAINS];
    __m256i steps[CHAINS]; /* in the low bits */
} reduced_angles;

/* Takes off the nearest multiple of `step` times pi. */
static inline reduced_angles reduce(const float *angles, double step)
{
    const __m256d no_fraction = _mm256_set1_pd(0x1.8p52);
    reduced_angles reduced;
#pragma GCC unroll 4
    for (int c = 0; c < CHAINS; c++) {
        __m256d angle = _mm256_cvtps_pd(_mm_loadu_ps(angles + LANES * c));
        __m256d raised = _mm256_fmadd_pd(angle, _mm256_set1_pd(1 / (step * PI_HIGH)), no_fraction);
        __m256d steps = _mm256_sub_pd(raised, no_fraction);
        __m256d rest = _mm256_fnmadd_pd(steps, _mm256_set1_pd(step * PI_HIGH), angle);
        reduced.rest[c] = rest = _mm256_fnmadd_pd(steps, _mm256_set1_pd(step * PI_LOW), rest);
        reduced.square[c] = _mm256_mul_pd(rest, rest);
        reduced.steps[c] = _mm256_castpd_si256(raised);
    }
    return reduced;
}

static inline void series(const double *coefficients, size_t count, const __m256d *square, __m256d *sum)
{
#pragma GCC unroll 4
    for (int c = 0; c < CHAINS; c++)
        sum[c] = _mm256_set1_pd(coefficients[count - 1]);
#pragma GCC unroll 12
    for (size_t k = count - 1; k > 0; k--)
#pragma GCC unroll 4
        for (int c = 0; c < CHAINS; c++)
            sum[c] = _mm256_fmadd_pd(sum[c], square[c], _mm256_set1_pd(coefficients[k - 1]));
#pragma GCC unroll 4
    for (int c = 0; c < CHAINS; c++)
        sum[c] = _mm256_fmadd_pd(sum[c], square[c], _mm256_set1_pd(1));
}

/* Moves one bit of each lane to where a double has its sign. */
static inline __m256d bit_as_sign(__m256i lanes, int bit)
{
    return _mm256_castsi256_pd(_mm256_slli_epi64(_mm256_srli_epi64(lanes, bit), 63));
}

static inline void store_signed(float *to, __m256d value, __m256d sign)
{
    _mm_storeu_ps(to, _mm256_cvtpd_ps(_mm256_xor_pd(value, sign)));
}

/* By their bits, so that a NaN counts as large. */
static bool are_small(const float *angles, size_t count)
{
    __m256i largest = _mm256_setzero_si256();
    for (size_t k = 0; k < count; k += 8) {
        __m256i bits = _mm256_castps_si256(_mm256_loadu_ps(angles + k));
        largest = _mm256_max_epi32(largest, _mm256_and_si256(bits, _mm256_set1_epi32(INT32_MAX)));
    }
    return !_mm256_movemask_epi8(_mm256_cmpgt_epi32(largest, _mm256_castps_si256(_mm256_set1_ps(GF_FAST_ANGLE))));
}

static void one_by_one(float (*function)(float), const float *angles, size_t count, float *results)
{
    for (size_t k = 0; k < count; k++)
        results[k] = function(angles[k]);
}

void gf_sines_avx2(const float *angles, size_t count, float *sines)
{
    if (!are_small(angles, count)) {
        one_by_one(gf_sin, angles, count, sines);
        return;
    }
    for (size_t k = 0; k < count; k += (size_t)LANES * CHAINS) {
        reduced_angles halves = reduce(angles + k, 1);
        __m256d ratio[CHAINS];
        series(sine_to_a_quarter, GF_COUNT(sine_to_a_quarter), halves.square, ratio);
#pragma GCC unroll 4
        for (int c = 0; c < CHAINS; c++)
            store_signed(sines + k + LANES * c, _mm256_mul_pd(ratio[c], halves.rest[c]),
                         bit_as_sign(halves.steps[c], 0));
    }
}

void gf_sines_and_cosines_avx2(const float *angles, size_t count, float *sines, float *cosines)
{
    if (!are_small(angles, count)) {
        one_by_one(gf_sin, angles, count, sines);
        one_by_one(gf_cos, angles, count, cosines);
        return;
    }
    for (size_t k = 0; k < count; k += (size_t)LANES * CHAINS) {
        reduced_angles quarters = reduce(angles + k, 0.5);
        __m256d ratio[CHAINS], cosine[CHAINS];
        series(sine_to_an_eighth, GF_COUNT(sine_to_an_eighth), quarters.square, ratio);
        series(cosine_to_an_eighth, GF_COUNT(cosine_to_an_eighth), quarters.square, cosine);
#pragma GCC unroll 4
        for (int c = 0; c < CHAINS; c++) {
            __m256d sine = _mm256_mul_pd(ratio[c], quarters.rest[c]);
            __m256d odd = bit_as_sign(quarters.steps[c], 0), second_half = bit_as_sign(quarters.steps[c], 1);
            store_signed(sines + k + LANES * c, _mm256_blendv_pd(sine, cosine[c], odd), second_half);
            store_signed(cosines + k + LANES * c, _mm256_blendv_pd(cosine[c], sine, odd),
                         _mm256_xor_pd(second_half, odd));
        }
    }
}

/* Past a half it goes by the half angle: asin x = pi/2 - 2 asin sqrt((1 - x) / 2). */
void gf_arcsines_avx2(const float *sines, size_t count, float *angles)
{
    const __m256d sign_bit = _mm256_set1_pd(-0.0), half = _mm256_set1_pd(0.5);
    for (size_t k = 0; k < count; k += (size_t)LANES * CHAINS) {
        __m256d sine[CHAINS], steep[CHAINS], square[CHAINS], small[CHAINS], ratio[CHAINS];
#pragma GCC unroll 4
        for (int c = 0; c < CHAINS; c++) {
            sine[c] = _mm256_cvtps_pd(_mm_loadu_ps(sines + k + LANES * c));
            __m256d size = _mm256_andnot_pd(sign_bit, sine[c]);
            steep[c] = _mm256_cmp_pd(size, half, _CMP_GT_OQ);
            square[c] = _mm256_blendv_pd(_mm256_mul_pd(size, size), _mm256_fnmadd_pd(size, half, half), steep[c]);
            small[c] = _mm256_sqrt_pd(square[c]);
        }
        series(arcsine_to_a_half, GF_COUNT(arcsine_to_a_half), square, ratio);
#pragma GCC unroll 4
        for (int c = 0; c < CHAINS; c++) {
            __m256d angle = _mm256_mul_pd(ratio[c], small[c]);
            __m256d complement = _mm256_fnmadd_pd(angle, _mm256_set1_pd(2), _mm256_set1_pd(PI_HIGH / 2));
            store_signed(angles + k + LANES * c, _mm256_blendv_pd(angle, complement, steep[c]),
                         _mm256_and_pd(sine[c], sign_bit));
        }
    }
}
