#include "cocos/model/skinning_avx2.h"

/* Gives the terms of x and z in the low half, and those of y and the translation in the high one. */
static inline __attribute__((always_inline)) __m256 halves(const gf_skin_job *job, size_t vertex, size_t influences)
{
    gf_matrix_avx2 sum = gf_skin_matrix_avx2(job, vertex, influences);
    __m256 xyz = _mm256_broadcast_ps((const __m128 *)(const void *)&job->positions[vertex]);
    __m256 xy = _mm256_permutevar_ps(xyz, _mm256_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1));
    __m256 z1 = _mm256_blend_ps(_mm256_permute_ps(xyz, 0xAA), _mm256_set1_ps(1), 0xF0);
    return _mm256_add_ps(_mm256_mul_ps(sum.left, xy), _mm256_mul_ps(sum.right, z1));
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
