/* The public matrix calls that round, each of which enters the exact float mode. */
#include "base/float_mode.h"
#include "base/matrix.h"
#include "base/quaternion.h"
#include "base/trig.h"

/* Keeps a function's arithmetic between its caller's two changes of mode. */
#define OUT_OF_LINE __attribute__((noinline))

/* The store to memory that the compiler must make keeps the call on this side of the change of mode. */
#define RETURN_EXACTLY(type, call)                                                                                     \
    gf_float_mode callers = gf_float_mode_enter();                                                                     \
    volatile type result = call;                                                                                       \
    gf_float_mode_leave(callers);                                                                                      \
    return result

gf_mat4 gf_mat4_rotation(gf_quat rotation)
{
    RETURN_EXACTLY(gf_mat4, gf_mat4_compose((gf_vec3){0, 0, 0}, gf_quat_normalize(rotation), (gf_vec3){1, 1, 1}));
}

gf_mat4 gf_mat4_product(gf_mat4 a, gf_mat4 b)
{
    RETURN_EXACTLY(gf_mat4, gf_mat4_multiply(&a, &b));
}

gf_quat gf_quat_axis_angle(gf_vec3 axis, float degrees)
{
    RETURN_EXACTLY(gf_quat, gf_quat_from_axis(axis, degrees));
}

gf_quat gf_quat_euler(float x, float y, float z)
{
    RETURN_EXACTLY(gf_quat, gf_quat_from_euler((gf_vec3){x, y, z}));
}

/* Gauss-Jordan elimination, in doubles, with the largest pivot. */
static OUT_OF_LINE bool invert(const gf_mat4 *matrix, gf_mat4 *out)
{
    double rows[4][8] = {{0}};
    for (int i = 0; i < 16; i++) {
        rows[i % 4][i / 4] = matrix->m[i];
        rows[i % 4][4 + i / 4] = i % 4 == i / 4;
    }
    for (int column = 0; column < 4; column++) {
        int best = column;
        for (int row = column + 1; row < 4; row++)
            best = fabs(rows[row][column]) > fabs(rows[best][column]) ? row : best;
        double pivot = rows[best][column];
        if (pivot == 0)
            return false;
        for (int i = 0; i < 8; i++) {
            double scaled = rows[best][i] / pivot;
            rows[best][i] = rows[column][i];
            rows[column][i] = scaled;
        }
        for (int row = 0; row < 4; row++) {
            double factor = row == column ? 0 : rows[row][column];
            for (int i = 0; i < 8; i++)
                rows[row][i] -= factor * rows[column][i];
        }
    }
    gf_mat4 inverse;
    for (int i = 0; i < 16; i++)
        inverse.m[i] = (float)rows[i % 4][4 + i / 4];
    if (!gf_all_finite(inverse.m, 16))
        return false;
    *out = inverse;
    return true;
}

bool gf_mat4_invert(gf_mat4 matrix, gf_mat4 *out)
{
    RETURN_EXACTLY(bool, invert(&matrix, out));
}

static OUT_OF_LINE gf_vec3 transform_point(const gf_mat4 *matrix, gf_vec3 point)
{
    gf_vec4 moved = gf_mat4_apply(matrix, point);
    return (gf_vec3){moved.x / moved.w, moved.y / moved.w, moved.z / moved.w};
}

gf_vec3 gf_mat4_transform_point(gf_mat4 matrix, gf_vec3 point)
{
    RETURN_EXACTLY(gf_vec3, transform_point(&matrix, point));
}

static OUT_OF_LINE gf_mat4 perspective(float fov, float aspect, double near, double far)
{
    double half = fov * GF_HALF_DEGREE, cotangent = gf_cos_double(half) / gf_sin_double(half);
    return (gf_mat4){{[0] = (float)(cotangent / aspect),
                      [5] = (float)cotangent,
                      [10] = (float)((far + near) / (near - far)),
                      [11] = -1,
                      [14] = (float)(2 * far * near / (near - far))}};
}

gf_mat4 gf_mat4_perspective(float fov, float aspect, float z_near, float z_far)
{
    RETURN_EXACTLY(gf_mat4, perspective(fov, aspect, z_near, z_far));
}

static OUT_OF_LINE gf_mat4 look_at(gf_vec3 eye, gf_vec3 target, gf_vec3 up)
{
    gf_vec3 back = gf_vec3_unit(gf_vec3_subtract(eye, target)), side = gf_vec3_unit(gf_vec3_cross(up, back));
    return gf_mat4_view(eye, side, gf_vec3_cross(back, side), back);
}

gf_mat4 gf_mat4_look_at(gf_vec3 eye, gf_vec3 target, gf_vec3 up)
{
    RETURN_EXACTLY(gf_mat4, look_at(eye, target, up));
}
