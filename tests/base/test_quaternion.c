#include "support/models.h"

#include "base/quaternion.h"

#include <math.h>

static gf_vec3 random_vector(uint64_t *state, float low, float high)
{
    float x = test_random_float(state, low, high), y = test_random_float(state, low, high);
    return (gf_vec3){x, y, test_random_float(state, low, high)};
}

static void turns_are_anticlockwise(void **state)
{
    gf_mat4 matrix = gf_mat4_compose((gf_vec3){0, 0, 5}, gf_quat_from_axis((gf_vec3){0, 0, 3}, 90), (gf_vec3){2, 1, 1});
    gf_vec4 moved = gf_mat4_apply(&matrix, (gf_vec3){1, 0, 0});
    assert_near(((gf_vec3){moved.x, moved.y, moved.z}), 0, 2, 5, 1e-6f);
    assert_true(gf_quat_from_axis((gf_vec3){0, 0, 0}, 90).w == 1);
    assert_true(gf_quat_normalize((gf_quat){0, 0, 0, 0}).w == 1);
}

static void check_slerp(uint32_t number)
{
    uint64_t state = number;
    gf_vec3 axis = random_vector(&state, -1, 1);
    float from = test_random_float(&state, -360, 360), u = test_random_float(&state, 0, 1);
    float span = test_random_float(&state, -179, 179) / (number % 4 ? 1.0f : 5000.0f);
    /* A whole turn more is the same rotation, on the far side. */
    gf_quat end = gf_quat_from_axis(axis, from + span + (number % 2 ? 360.0f : 0.0f));
    gf_quat got = gf_quat_slerp(gf_quat_from_axis(axis, from), end, u), want = gf_quat_from_axis(axis, from + u * span);
    float side = gf_quat_dot(got, want) < 0 ? -1 : 1;
    assert_near(((gf_vec3){got.x * side, got.y * side, got.z * side}), want.x, want.y, want.z, 2e-6f);
    assert_true(gf_quat_dot(got, end) > 0);
}

static void slerp_keeps_its_speed_the_short_way(void **state)
{
    test_cases(400, check_slerp);
}

static void check_decompose(uint32_t number)
{
    uint64_t state = number;
    gf_vec3 translation = random_vector(&state, -9, 9), scale = random_vector(&state, -3, 3);
    gf_vec3 axis = random_vector(&state, -1, 1);
    gf_quat rotation = gf_quat_from_axis(axis, test_random_float(&state, 0, 360));
    gf_mat4 matrix = gf_mat4_compose(translation, rotation, scale);
    gf_mat4_decompose(&matrix, &translation, &rotation, &scale);
    gf_mat4 again = gf_mat4_compose(translation, rotation, scale);
    for (int i = 0; i < 16; i++)
        assert_true(fabsf(again.m[i] - matrix.m[i]) < 1e-5f);
}

static void a_matrix_comes_apart_and_together_again(void **state)
{
    test_cases(400, check_decompose);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(turns_are_anticlockwise),
        cmocka_unit_test(slerp_keeps_its_speed_the_short_way),
        cmocka_unit_test(a_matrix_comes_apart_and_together_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
