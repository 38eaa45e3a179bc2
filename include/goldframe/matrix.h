/* Matrices and rotations, for placing models and cameras. They give the same bits on every machine.
 *
 *     style.projection = gf_mat4_perspective(45, 4.0f / 3, 0.1f, 100);
 *     style.model_view = gf_mat4_product(gf_mat4_look_at(eye, target, up), gf_pose_bone(pose, hand));
 *
 * Angles are in degrees. */
#ifndef GOLDFRAME_MATRIX_H
#define GOLDFRAME_MATRIX_H

#include "base.h"

GF_API gf_mat4 gf_mat4_identity(void);
GF_API gf_mat4 gf_mat4_translation(float x, float y, float z);
GF_API gf_mat4 gf_mat4_scaling(float x, float y, float z);

/* The quaternion need not be of unit length. */
GF_API gf_mat4 gf_mat4_rotation(gf_quat rotation);

/* a * b, so b acts first. */
GF_API gf_mat4 gf_mat4_product(gf_mat4 a, gf_mat4 b);

/* False, leaving *out alone, if the matrix has no inverse that floats can hold. */
GF_API bool gf_mat4_invert(gf_mat4 matrix, gf_mat4 *out);

/* The matrix times (x, y, z, 1), divided by its w. */
GF_API gf_vec3 gf_mat4_transform_point(gf_mat4 matrix, gf_vec3 point);

/* As gluPerspective: `fov` is the whole angle from bottom to top, and `aspect` is width over height. */
GF_API gf_mat4 gf_mat4_perspective(float fov, float aspect, float z_near, float z_far);

/* As gluLookAt. It has NaNs if the eye is at the target, or looks along `up`. */
GF_API gf_mat4 gf_mat4_look_at(gf_vec3 eye, gf_vec3 target, gf_vec3 up);

/* Anticlockwise about an axis of any length; no rotation if it has none. */
GF_API gf_quat gf_quat_axis_angle(gf_vec3 axis, float degrees);

/* As the engine's setRotation3D: anticlockwise about x, then anticlockwise about y, and then clockwise about z. */
GF_API gf_quat gf_quat_euler(float x, float y, float z);

#endif
