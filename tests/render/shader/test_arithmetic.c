#include "support/test.h"

#include "base/cpu.h"
#include "render/shader/operations.h"

#include <math.h>

static void every_instruction_set_and_folding_give_the_same_bits(void **state)
{
    const gf_isa sets[] = {GF_ISA_SCALAR, GF_ISA_AVX2, GF_ISA_AVX512, GF_ISA_NEON};
    gf_isa isa;
    for (size_t i = 0; i < GF_COUNT(sets); i++)
        if (gf_isa_resolve(sets[i], &isa, NULL) == GF_OK)
            assert_int_equal(hash_operations(isa, false), OPERATIONS_HASH);
    assert_int_equal(hash_operations(GF_ISA_SCALAR, true), OPERATIONS_HASH);
}

static float of(gf_op op, double given)
{
    float x = (float)given;
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    bits = gf_fold(op, bits, 0, 0);
    memcpy(&x, &bits, sizeof bits);
    return x;
}

static void the_functions_are_accurate(void **state)
{
    uint64_t random = 1;
    for (int i = 0; i < 100000; i++) {
        double angle = test_random_float(&random, -8000, 8000), x = test_random_float(&random, -126, 127);
        double positive = i % 2 ? exp2f((float)x) : test_random_float(&random, 0.5f, 2);
        assert_true(fabs(of(GF_OP_SIN, angle) - sin(angle)) < 2e-7 && fabs(of(GF_OP_COS, angle) - cos(angle)) < 2e-7);
        assert_true(fabs(of(GF_OP_EXP2, x) / exp2(x) - 1) < 2e-7);
        assert_true(fabs(of(GF_OP_LOG2, positive) - log2(positive)) <= 3e-7 * fabs(log2(positive)));
    }
    assert_true(of(GF_OP_EXP2, 3) == 8 && of(GF_OP_EXP2, -200) == 0 && isinf(of(GF_OP_EXP2, 200)));
    assert_true(of(GF_OP_LOG2, 8) == 3 && of(GF_OP_LOG2, 0) == -INFINITY && isnan(of(GF_OP_LOG2, -1)));
    assert_true(of(GF_OP_SIN, 0) == 0 && of(GF_OP_COS, 0) == 1 && fabsf(of(GF_OP_SIN, 1e30f)) <= 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_and_folding_give_the_same_bits),
        cmocka_unit_test(the_functions_are_accurate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
