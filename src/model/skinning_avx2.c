/* A matrix is two registers, of two columns each, so nothing needs gathering or transposing. */
#include "model/skinning.h"

#include <immintrin.h>

/* Gives the terms of x and z in the low half, and those of y and the translation in the high one. */
static inline __attribute__((always_inline)) __m256 halves(const gf_skin_job *job, size_t vertex, size_t influences)
{
    const uint32_t *joints = job->joints + vertex * influences;
    const float *weights = job->weights + vertex * influences;
    const float *matrix = job->palette[joints[0]].m;
    __m256 weight = _mm256_broadcast_ss(weights);
    __m256 left = _mm256_mul_ps(_mm256_loadu_ps(matrix), weight);
    __m256 right = _mm256_mul_ps(_mm256_loadu_ps(matrix + 8), weight);
#pragma GCC unroll 4
    for (size_t k = 1; k < influences; k++) {
        matrix = job->palette[joints[k]].m;
        weight = _mm256_broadcast_ss(weights + k);
        left = _mm256_add_ps(left, _mm256_mul_ps(_mm256_loadu_ps(matrix), weight));
        right = _mm256_add_ps(right, _mm256_mul_ps(_mm256_loadu_ps(matrix + 8), weight));
    }
    __m256 xyz = _mm256_broadcast_ps((const __m128 *)(const void *)&job->positions[vertex]);
    __m256 xy = _mm256_permutevar_ps(xyz, _mm256_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1));
    __m256 z1 = _mm256_blend_ps(_mm256_permute_ps(xyz, 0xAA), _mm256_set1_ps(1), 0xF0);
    return _mm256_add_ps(_mm256_mul_ps(left, xy), _mm256_mul_ps(right, z1));
}

/* Each store spills one float, which the next vertex overwrites. */
static inline __attribute__((always_inline)) size_t skin(gf_skin_job job, size_t influences, gf_vec3 *out)
{
    size_t v = 0;
    for (; v + 1 < job.vertex_count; v++) {
        __m256 terms = halves(&job, v, influences);
        _mm_storeu_ps(&out[v].x, _mm_add_ps(_mm256_castps256_ps128(terms), _mm256_extractf128_ps(terms, 1)));
    }
    return v;
}

void gf_skin_avx2(const gf_skin_job *job, gf_vec3 *out)
{
    gf_skin_rest(job, job->influences == 4 ? skin(*job, 4, out) : skin(*job, job->influences, out), out);
}
