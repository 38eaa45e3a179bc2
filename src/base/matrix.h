/* 4x4 matrices, with the engine's order of operations: pixels depend on their last bits. */
#ifndef GF_BASE_MATRIX_H
#define GF_BASE_MATRIX_H

#include <goldframe/base.h>

typedef struct gf_vec4 {
    float x, y, z, w;
} gf_vec4;

gf_mat4 gf_mat4_identity(void);
gf_mat4 gf_mat4_translation(float x, float y, float z);

/* Maps 0..width, 0..height and depth..-depth each to -1..1. */
gf_mat4 gf_mat4_box(float width, float height, float depth);

/* a * b, so b acts first. Each entry sums its four terms by rising index. */
gf_mat4 gf_mat4_multiply(const gf_mat4 *a, const gf_mat4 *b);

static inline gf_vec4 gf_mat4_apply(const gf_mat4 *matrix, gf_vec3 p)
{
    const float *m = matrix->m;
    return (gf_vec4){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12], m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                     m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14], m[3] * p.x + m[7] * p.y + m[11] * p.z + m[15]};
}

#endif
