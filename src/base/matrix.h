/* 4x4 matrices, with the engine's order of operations: pixels depend on their last bits. */
#ifndef GF_BASE_MATRIX_H
#define GF_BASE_MATRIX_H

#include <goldframe/matrix.h>

#include <math.h>

typedef struct gf_vec4 {
    float x, y, z, w;
} gf_vec4;

/* gf_mat4_ortho, for a caller that is in the exact float mode. */
gf_mat4 gf_mat4_orthographic(float width, float height, float depth);

/* The view from an eye that has these three unit axes. */
gf_mat4 gf_mat4_view(gf_vec3 eye, gf_vec3 side, gf_vec3 up, gf_vec3 back);

/* a * b, so b acts first. Each entry sums its four terms by rising index. */
gf_mat4 gf_mat4_multiply(const gf_mat4 *a, const gf_mat4 *b);

static inline gf_vec2 gf_vec2_add(gf_vec2 a, gf_vec2 b)
{
    return (gf_vec2){a.x + b.x, a.y + b.y};
}

static inline gf_vec2 gf_vec2_subtract(gf_vec2 a, gf_vec2 b)
{
    return (gf_vec2){a.x - b.x, a.y - b.y};
}

static inline float gf_vec3_dot(gf_vec3 a, gf_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline gf_vec3 gf_vec3_subtract(gf_vec3 a, gf_vec3 b)
{
    return (gf_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline gf_vec3 gf_vec3_cross(gf_vec3 a, gf_vec3 b)
{
    return (gf_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline gf_vec3 gf_vec3_unit(gf_vec3 v)
{
    float inverse = 1 / sqrtf(gf_vec3_dot(v, v));
    return (gf_vec3){v.x * inverse, v.y * inverse, v.z * inverse};
}

/* The index of the first number that is not finite, or `count` if all are. */
static inline size_t gf_first_not_finite(const float *numbers, size_t count)
{
    size_t i = 0;
    while (i < count && isfinite(numbers[i]))
        i++;
    return i;
}

static inline bool gf_all_finite(const float *numbers, size_t count)
{
    return gf_first_not_finite(numbers, count) == count;
}

static inline bool gf_vec4_is_finite(gf_vec4 v)
{
    return isfinite(v.x) && isfinite(v.y) && isfinite(v.z) && isfinite(v.w);
}

static inline gf_vec4 gf_mat4_apply(const gf_mat4 *matrix, gf_vec3 p)
{
    const float *m = matrix->m;
    return (gf_vec4){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12], m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                     m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14], m[3] * p.x + m[7] * p.y + m[11] * p.z + m[15]};
}

#endif
