/* Rotations, and the matrices that are made of a translation, a rotation and a scale. */
#ifndef GF_BASE_QUATERNION_H
#define GF_BASE_QUATERNION_H

#include <goldframe/base.h>

#define GF_QUAT_IDENTITY ((gf_quat){0, 0, 0, 1})

/* In doubles, since between keys half a turn apart the sign of a tiny product picks the way round. */
double gf_quat_dot(gf_quat a, gf_quat b);

/* Of unit length; the identity if q has no length. */
gf_quat gf_quat_normalize(gf_quat q);

/* Anticlockwise about an axis of any length; the identity if it has none. */
gf_quat gf_quat_from_axis(gf_vec3 axis, float degrees);

/* gf_quat_euler, for a caller that is in the exact float mode. */
gf_quat gf_quat_from_euler(gf_vec3 degrees);

/* At constant speed from a to b, the short way. The result is on b's side: it is a that is negated, if need be. */
gf_quat gf_quat_slerp(gf_quat a, gf_quat b, float u);

/* T * R * S. The rotation is taken to be of unit length. */
gf_mat4 gf_mat4_compose(gf_vec3 translation, gf_quat rotation, gf_vec3 scale);

/* The other way, for a matrix without shear. A mirror goes into the scale's x. */
void gf_mat4_decompose(const gf_mat4 *matrix, gf_vec3 *translation, gf_quat *rotation, gf_vec3 *scale);

/* The determinant of the upper left 3x3, which is negative if the matrix mirrors. */
double gf_mat4_determinant3(const gf_mat4 *matrix);

#endif
