#include "support/floats.h"

#include "model/skinning.h"

enum { MOST_VERTICES = 40, MOST_INFLUENCES = 9, JOINTS = 12, GUARD = 2 };

static void check_kernels(uint32_t number)
{
    uint64_t state = number;
    size_t count = (size_t)test_random_int(&state, 0, MOST_VERTICES);
    size_t influences = number % 2 ? 4 : (size_t)test_random_int(&state, 1, MOST_INFLUENCES);
    /* Of just the right size, so that a sanitiser sees a read past the end. */
    gf_vec3 *positions = gf_alloc(count, sizeof *positions);
    uint32_t joints[MOST_VERTICES * MOST_INFLUENCES];
    float weights[MOST_VERTICES * MOST_INFLUENCES];
    gf_mat4 palette[JOINTS];
    for (size_t v = 0; v < count; v++)
        positions[v] = (gf_vec3){test_random_float(&state, -9, 9), test_random_float(&state, -9, 9), (float)v};
    for (size_t i = 0; i < GF_COUNT(joints); i++) {
        joints[i] = test_random(&state) % JOINTS;
        weights[i] = test_random_float(&state, 0, 1);
    }
    for (int i = 0; i < JOINTS * 16; i++)
        palette[i / 16].m[i % 16] = number % 5 ? test_random_float(&state, -2, 2) : test_any_float(&state);

    gf_skin_job job = {count, influences, positions, joints, weights, palette};
    gf_vec3 want[MOST_VERTICES + GUARD] = {0};
    gf_skin_scalar(&job, want);
    for (int isa = GF_ISA_AVX2; isa <= GF_ISA_NEON; isa++) {
        gf_vec3 got[MOST_VERTICES + GUARD] = {0};
        gf_skin_kernel_for(gf_isa_available((gf_isa)isa) ? (gf_isa)isa : GF_ISA_SCALAR)(&job, got);
        for (size_t v = 0; v < GF_COUNT(got); v++)
            assert_true(test_same_float(got[v].x, want[v].x) && test_same_float(got[v].y, want[v].y) &&
                        test_same_float(got[v].z, want[v].z));
    }
    gf_free(positions);
}

static void every_kernel_gives_the_scalar_bits(void **state)
{
    test_cases(2000, check_kernels);
}

static void a_vertex_is_the_weighted_sum_of_its_joints(void **state)
{
    const gf_mat4 palette[] = {{{0, 1, 0, 0, -1, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1}},
                               {{2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 8, 0, 4, 1}}};
    gf_vec3 out;
    gf_skin_scalar(&(gf_skin_job){1, 2, &(gf_vec3){1, 2, 3}, (uint32_t[]){1, 0}, (float[]){0.25f, 0.75f}, palette},
                   &out);
    assert_true(out.x == 1 && out.y == 1.75f && out.z == 4.75f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_gives_the_scalar_bits),
        cmocka_unit_test(a_vertex_is_the_weighted_sum_of_its_joints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
