#include "support/floats.h"

#include "base/cpu.h"
#include "cocos/model/headlight.h"
#include "cocos/model/pose.h"

enum { MOST_VERTICES = 40, MOST_INFLUENCES = 9, JOINTS = 12, GUARD = 2 };

static gf_skin_kernel *vector_kernel;
static gf_isa best;

static void check_headlight(const gf_skin_job *skin, bool is_skinned)
{
    gf_headlight_job job = {skin->vertex_count, skin->positions, is_skinned ? skin : NULL,
                            gf_normal_matrix_of(&skin->palette[0]), gf_normal_matrix_of(&skin->palette[1])};
    float want[MOST_VERTICES + GUARD] = {0}, got[MOST_VERTICES + GUARD] = {0};
    gf_headlight_vertices(&job, GF_ISA_SCALAR, want);
    gf_headlight_vertices(&job, best, got);
    assert_memory_equal(got, want, sizeof got);
}

static void check_kernel(uint32_t number)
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
    gf_vec3 got[MOST_VERTICES + GUARD] = {0};
    vector_kernel(&job, got);
    for (size_t v = 0; v < GF_COUNT(got); v++)
        assert_true(test_same_float(got[v].x, want[v].x) && test_same_float(got[v].y, want[v].y) &&
                    test_same_float(got[v].z, want[v].z));
    check_headlight(&job, number % 3 != 0);
    gf_free(positions);
}

/* AVX-512 skins with the AVX2 kernel, so a machine has one vector kernel or none. */
static void the_vector_kernel_gives_the_scalar_bits(void **state)
{
    assert_ok(gf_isa_resolve(GF_ISA_BEST, &best, &test_error));
    if (best == GF_ISA_SCALAR)
        skip();
    vector_kernel = gf_skin_kernel_for(best);
    assert_true(vector_kernel != gf_skin_scalar);
    test_cases(2000, check_kernel);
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

static void check_morph(uint32_t number)
{
    enum { MOST_TARGETS = 11 };
    uint64_t state = number;
    gf_vec3 offsets[MOST_TARGETS + 1][MOST_VERTICES], got[MOST_VERTICES];
    gf_morph_target targets[MOST_TARGETS];
    float weights[MOST_TARGETS];
    for (size_t t = 0; t <= MOST_TARGETS; t++)
        for (size_t v = 0; v < MOST_VERTICES; v++)
            offsets[t][v] = (gf_vec3){test_random_float(&state, -9, 9), test_random_float(&state, -9, 9), (float)v};
    for (size_t t = 0; t < MOST_TARGETS; t++) {
        targets[t] = (gf_morph_target){.positions = offsets[t]};
        weights[t] = test_random(&state) % 4 ? test_random_float(&state, -1, 1) : 0;
    }
    gf_mesh mesh = {.vertex_count = 1 + number % MOST_VERTICES,
                    .positions = offsets[MOST_TARGETS],
                    .target_count = 1 + number % MOST_TARGETS,
                    .targets = targets};
    gf_model model = {.nodes = &(gf_model_node){0}};
    gf_pose_morph(&(gf_pose){.model = &model, .morph_weights = weights}, &(gf_part){.mesh = &mesh}, false, got);
    for (size_t v = 0; v < mesh.vertex_count; v++) {
        gf_vec3 want = mesh.positions[v];
        for (size_t t = 0; t < mesh.target_count; t++)
            want = (gf_vec3){want.x + weights[t] * offsets[t][v].x, want.y + weights[t] * offsets[t][v].y,
                             want.z + weights[t] * offsets[t][v].z};
        assert_true(got[v].x == want.x && got[v].y == want.y && got[v].z == want.z);
    }
}

static void morph_targets_are_added_in_order(void **state)
{
    test_cases(200, check_morph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_vector_kernel_gives_the_scalar_bits),
        cmocka_unit_test(morph_targets_are_added_in_order),
        cmocka_unit_test(a_vertex_is_the_weighted_sum_of_its_joints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
