#include "base/quaternion.h"

#include "base/trig.h"

#include <math.h>

double gf_quat_dot(gf_quat a, gf_quat b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z + (double)a.w * b.w;
}

static gf_quat unit(double x, double y, double z, double w)
{
    double length = sqrt(x * x + y * y + z * z + w * w);
    if (!(length > 0) || isinf(length))
        return GF_QUAT_IDENTITY;
    return (gf_quat){(float)(x / length), (float)(y / length), (float)(z / length), (float)(w / length)};
}

gf_quat gf_quat_normalize(gf_quat q)
{
    return unit(q.x, q.y, q.z, q.w);
}

gf_quat gf_quat_from_axis(gf_vec3 axis, float degrees)
{
    double length = sqrt((double)axis.x * axis.x + (double)axis.y * axis.y + (double)axis.z * axis.z);
    if (!(length > 0))
        return GF_QUAT_IDENTITY;
    double sine = gf_sin_double(degrees * GF_HALF_DEGREE) / length;
    return unit(axis.x * sine, axis.y * sine, axis.z * sine, gf_cos_double(degrees * GF_HALF_DEGREE));
}

gf_quat gf_quat_from_euler(gf_vec3 degrees)
{
    double sx = gf_sin_double(degrees.x * GF_HALF_DEGREE), cx = gf_cos_double(degrees.x * GF_HALF_DEGREE);
    double sy = gf_sin_double(degrees.y * GF_HALF_DEGREE), cy = gf_cos_double(degrees.y * GF_HALF_DEGREE);
    double sz = 0 - gf_sin_double(degrees.z * GF_HALF_DEGREE), cz = gf_cos_double(degrees.z * GF_HALF_DEGREE);
    /* The turn about y after that about x, and then the turn about z after both. */
    double x = cy * sx, y = sy * cx, z = 0 - sy * sx, w = cy * cx;
    return unit(cz * x - sz * y, cz * y + sz * x, cz * z + sz * w, cz * w - sz * z);
}

gf_quat gf_quat_slerp(gf_quat a, gf_quat b, float u)
{
    double dot = gf_quat_dot(a, b), cosine = fabs(dot), of_a = 1.0 - u, of_b = u;
    /* Closer than this, the arc and its chord agree to more bits than a float has. */
    if (cosine < 1 - 1e-6) {
        double angle = gf_acos_double(cosine);
        of_a = gf_sin_double(of_a * angle);
        of_b = gf_sin_double(of_b * angle);
    }
    if (dot < 0)
        of_a = -of_a;
    return unit(of_a * a.x + of_b * b.x, of_a * a.y + of_b * b.y, of_a * a.z + of_b * b.z, of_a * a.w + of_b * b.w);
}

gf_mat4 gf_mat4_compose(gf_vec3 translation, gf_quat rotation, gf_vec3 scale)
{
    float x = rotation.x, y = rotation.y, z = rotation.z, w = rotation.w;
    float xx = 2 * x * x, yy = 2 * y * y, zz = 2 * z * z;
    float xy = 2 * x * y, xz = 2 * x * z, yz = 2 * y * z;
    float wx = 2 * w * x, wy = 2 * w * y, wz = 2 * w * z;
    return (gf_mat4){{(1 - yy - zz) * scale.x, (xy + wz) * scale.x, (xz - wy) * scale.x, 0, /* x axis */
                      (xy - wz) * scale.y, (1 - xx - zz) * scale.y, (yz + wx) * scale.y, 0, /* y axis */
                      (xz + wy) * scale.z, (yz - wx) * scale.z, (1 - xx - yy) * scale.z, 0, /* z axis */
                      translation.x, translation.y, translation.z, 1}};
}

double gf_mat4_determinant3(const gf_mat4 *matrix)
{
    const float *m = matrix->m;
    return m[0] * ((double)m[5] * m[10] - (double)m[6] * m[9]) - m[1] * ((double)m[4] * m[10] - (double)m[6] * m[8]) +
           m[2] * ((double)m[4] * m[9] - (double)m[5] * m[8]);
}

/* Each case is the quaternion times four times one of its components. The largest loses the fewest digits. */
static gf_quat rotation_of(const double x[3], const double y[3], const double z[3])
{
    if (x[0] + y[1] + z[2] > 0)
        return unit(y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]);
    if (x[0] >= y[1] && x[0] >= z[2])
        return unit(1 + x[0] - y[1] - z[2], y[0] + x[1], z[0] + x[2], y[2] - z[1]);
    if (y[1] >= z[2])
        return unit(y[0] + x[1], 1 - x[0] + y[1] - z[2], z[1] + y[2], z[0] - x[2]);
    return unit(z[0] + x[2], z[1] + y[2], 1 - x[0] - y[1] + z[2], x[1] - y[0]);
}

void gf_mat4_decompose(const gf_mat4 *matrix, gf_vec3 *translation, gf_quat *rotation, gf_vec3 *scale)
{
    double axes[3][3], lengths[3];
    for (int axis = 0; axis < 3; axis++) {
        const float *column = matrix->m + 4 * axis;
        double x = column[0], y = column[1], z = column[2];
        lengths[axis] = sqrt(x * x + y * y + z * z);
        if (axis == 0 && gf_mat4_determinant3(matrix) < 0)
            lengths[axis] = -lengths[axis];
        for (int row = 0; row < 3; row++)
            axes[axis][row] = lengths[axis] != 0 ? column[row] / lengths[axis] : (double)(row == axis);
    }
    *translation = (gf_vec3){matrix->m[12], matrix->m[13], matrix->m[14]};
    *rotation = rotation_of(axes[0], axes[1], axes[2]);
    *scale = (gf_vec3){(float)lengths[0], (float)lengths[1], (float)lengths[2]};
}
