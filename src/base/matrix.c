#include "base/matrix.h"

gf_mat4 gf_mat4_identity(void)
{
    return gf_mat4_translation(0, 0, 0);
}

gf_mat4 gf_mat4_translation(float x, float y, float z)
{
    return (gf_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1}};
}

gf_mat4 gf_mat4_orthographic(float width, float height, float depth)
{
    return (gf_mat4){{2 / width, 0, 0, 0, 0, 2 / height, 0, 0, 0, 0, -1 / depth, 0, -1, -1, 0, 1}};
}

gf_mat4 gf_mat4_multiply(const gf_mat4 *a, const gf_mat4 *b)
{
    gf_mat4 product;
    for (int column = 0; column < 4; column++) {
        const float *right = b->m + 4 * column;
        for (int row = 0; row < 4; row++) {
            const float *left = a->m + row;
            product.m[4 * column + row] =
                left[0] * right[0] + left[4] * right[1] + left[8] * right[2] + left[12] * right[3];
        }
    }
    return product;
}

gf_mat4 gf_mat4_scaling(float x, float y, float z)
{
    return (gf_mat4){{[0] = x, [5] = y, [10] = z, [15] = 1}};
}

gf_mat4 gf_mat4_view(gf_vec3 eye, gf_vec3 side, gf_vec3 up, gf_vec3 back)
{
    return (gf_mat4){{side.x, up.x, back.x, 0, side.y, up.y, back.y, 0, side.z, up.z, back.z, 0,
                      -gf_vec3_dot(side, eye), -gf_vec3_dot(up, eye), -gf_vec3_dot(back, eye), 1}};
}
