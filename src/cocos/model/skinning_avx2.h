/* A matrix is two registers, of two columns each, so nothing needs gathering or transposing. */
#ifndef GF_COCOS_MODEL_SKINNING_AVX2_H
#define GF_COCOS_MODEL_SKINNING_AVX2_H

#include "cocos/model/skinning.h"

#include <immintrin.h>

typedef struct gf_matrix_avx2 {
    __m256 left, right;
} gf_matrix_avx2;

/* gf_skin_matrix. `influences` is the job's, given apart so that it can be a constant. */
static inline __attribute__((always_inline)) gf_matrix_avx2 gf_skin_matrix_avx2(const gf_skin_job *job, size_t vertex,
                                                                                size_t influences)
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
    return (gf_matrix_avx2){left, right};
}

#endif
