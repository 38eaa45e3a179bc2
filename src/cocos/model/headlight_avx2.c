/* Four vertices at a time, one in each lane. */
#include "cocos/model/headlight.h"

#include "cocos/model/skinning_avx2.h"

#include <math.h>

#define INLINE static inline __attribute__((always_inline))

typedef struct directions {
    __m256d x, y, z;
} directions;

typedef struct normal_matrices {
    directions a, b, c;
} normal_matrices;

INLINE directions broadcast(gf_direction d)
{
    return (directions){_mm256_set1_pd(d.x), _mm256_set1_pd(d.y), _mm256_set1_pd(d.z)};
}

INLINE normal_matrices broadcast_matrix(const gf_normal_matrix *matrix)
{
    return (normal_matrices){broadcast(matrix->columns[0]), broadcast(matrix->columns[1]),
                             broadcast(matrix->columns[2])};
}

INLINE directions widen(__m128 x, __m128 y, __m128 z)
{
    return (directions){_mm256_cvtps_pd(x), _mm256_cvtps_pd(y), _mm256_cvtps_pd(z)};
}

/* From the first three floats of each. */
INLINE directions transpose(__m128 a, __m128 b, __m128 c, __m128 d)
{
    __m128 ab = _mm_unpacklo_ps(a, b), cd = _mm_unpacklo_ps(c, d);
    return widen(_mm_movelh_ps(ab, cd), _mm_movehl_ps(cd, ab),
                 _mm_movelh_ps(_mm_unpackhi_ps(a, b), _mm_unpackhi_ps(c, d)));
}

INLINE directions load_normals(const gf_vec3 *n)
{
    __m128 last = _mm_loadu_ps(&n[2].z);
    return transpose(_mm_loadu_ps(&n[0].x), _mm_loadu_ps(&n[1].x), _mm_loadu_ps(&n[2].x), _mm_permute_ps(last, 0x39));
}

/* Of widened floats, whose products are exact: so fusing one with the subtraction changes no bit. */
INLINE directions cross(directions a, directions b)
{
    return (directions){_mm256_fmsub_pd(a.y, b.z, a.z * b.y), _mm256_fmsub_pd(a.z, b.x, a.x * b.z),
                        _mm256_fmsub_pd(a.x, b.y, a.y * b.x)};
}

INLINE directions turn(normal_matrices m, directions n)
{
    return (directions){m.a.x * n.x + m.b.x * n.y + m.c.x * n.z, m.a.y * n.x + m.b.y * n.y + m.c.y * n.z,
                        m.a.z * n.x + m.b.z * n.y + m.c.z * n.z};
}

INLINE __m128 low(__m256 pair)
{
    return _mm256_castps256_ps128(pair);
}

INLINE __m128 high(__m256 pair)
{
    return _mm256_extractf128_ps(pair, 1);
}

INLINE normal_matrices skin_matrices(const gf_skin_job *skin, size_t v, size_t influences)
{
    gf_matrix_avx2 a = gf_skin_matrix_avx2(skin, v, influences), b = gf_skin_matrix_avx2(skin, v + 1, influences),
                   c = gf_skin_matrix_avx2(skin, v + 2, influences), d = gf_skin_matrix_avx2(skin, v + 3, influences);
    /* The first two columns are transposed together. */
    __m256 ab = _mm256_unpacklo_ps(a.left, b.left), cd = _mm256_unpacklo_ps(c.left, d.left);
    __m256 xs = _mm256_shuffle_ps(ab, cd, 0x44), ys = _mm256_shuffle_ps(ab, cd, 0xEE);
    __m256 zs = _mm256_shuffle_ps(_mm256_unpackhi_ps(a.left, b.left), _mm256_unpackhi_ps(c.left, d.left), 0x44);
    directions x = widen(low(xs), low(ys), low(zs)), y = widen(high(xs), high(ys), high(zs));
    directions z = transpose(low(a.right), low(b.right), low(c.right), low(d.right));
    return (normal_matrices){cross(y, z), cross(z, x), cross(x, y)};
}

/* A normal with no length is lit as one that faces the eye, which comes to exactly 1. */
INLINE __m128 light_on(directions n)
{
    __m256d length = _mm256_sqrt_pd(n.x * n.x + n.y * n.y + n.z * n.z);
    __m256d has_length = _mm256_and_pd(_mm256_cmp_pd(length, _mm256_setzero_pd(), _CMP_GT_OQ),
                                       _mm256_cmp_pd(length, _mm256_set1_pd(INFINITY), _CMP_LT_OQ));
    __m256d facing = _mm256_andnot_pd(_mm256_set1_pd(-0.0), n.z) / length;
    return GF_AMBIENT_LIGHT +
           (1 - GF_AMBIENT_LIGHT) * _mm256_cvtpd_ps(_mm256_blendv_pd(_mm256_set1_pd(1), facing, has_length));
}

/* With 0 influences there is no skin. */
INLINE size_t light_groups(const gf_headlight_job *job, size_t influences, float *light)
{
    const normal_matrices frame = broadcast_matrix(&job->frame), model_view = broadcast_matrix(&job->model_view);
    const gf_skin_job skin = influences ? *job->skin : (gf_skin_job){0}; /* a vector's store cannot change this copy */
    const gf_vec3 *normals = job->normals;
    size_t v = 0;
    for (size_t count = job->vertex_count; v + 4 <= count; v += 4) {
        directions n = turn(influences ? skin_matrices(&skin, v, influences) : frame, load_normals(normals + v));
        _mm_storeu_ps(light + v, light_on(turn(model_view, n)));
    }
    return v;
}

size_t gf_headlight_avx2(const gf_headlight_job *job, float *light)
{
    if (!job->skin)
        return light_groups(job, 0, light);
    return job->skin->influences == 4 ? light_groups(job, 4, light) : light_groups(job, job->skin->influences, light);
}
