#include "support/floats.h"
#include "support/test.h"

#include "base/trig.h"

#include <float.h>
#include <math.h>

static float rounded_acos(float x)
{
    return (float)gf_acos_double(x);
}

static const struct {
    const char *name;
    float (*ours)(float);
    double (*libm)(double);
} functions[] = {{"sin", gf_sin, sin},         {"cos", gf_cos, cos}, {"tan", gf_tan, tan}, {"asin", gf_asin, asin},
                 {"acos", rounded_acos, acos}, {"exp", gf_exp, exp}, {"log", gf_log, log}};

static const float edges[] = {0,        FLT_TRUE_MIN,
                              FLT_MIN,  0.25f,
                              0.5f,     0.99999994f,
                              1,        1.0000001f,
                              1.5f,     GF_PI / 2,
                              2,        3,
                              GF_PI,    6,
                              88.7f,    88.8f,
                              103.9f,   104,
                              0x1p20f,  0x1.fffffep19f,
                              16777215, 0x1.f37c8ap95f,
                              FLT_MAX,  INFINITY,
                              NAN};

static float edge(size_t index)
{
    return index % 2 ? -edges[index / 2] : edges[index / 2];
}

static void check_functions(float x)
{
    for (size_t k = 0; k < GF_COUNT(functions); k++) {
        float got = functions[k].ours(x), want = (float)functions[k].libm(x);
        if (!test_same_float(got, want))
            fail_msg("%s(%a) is %a, not %a", functions[k].name, x, got, want);
    }
}

static void check_power(float base, float exponent)
{
    float got = gf_pow(base, exponent), want = (float)pow((double)base, (double)exponent);
    if (!test_same_float(got, want))
        fail_msg("pow(%a, %a) is %a, not %a", base, exponent, got, want);
}

static void edge_cases_are_as_in_c(void **state)
{
    for (size_t a = 0; a < 2 * GF_COUNT(edges); a++) {
        check_functions(edge(a));
        for (size_t b = 0; b < 2 * GF_COUNT(edges); b++)
            check_power(edge(a), edge(b));
    }
}

static void check_random_floats(uint32_t number)
{
    uint64_t seed = number;
    check_functions(test_any_float(&seed));
    check_functions(test_random_float(&seed, -1, 1));
    check_functions(test_random_float(&seed, -110, 110));
    check_power(test_any_float(&seed), test_random_float(&seed, -2, 2));
    check_power(test_random_float(&seed, 0, 2), test_random_float(&seed, -30, 30));
    check_power(test_random_float(&seed, -9, 9), (float)test_random_int(&seed, -12, 12));
}

static void each_is_the_double_result_rounded(void **state)
{
    test_cases(50000, check_random_floats);
}

static void powers_halfway_between_floats_round_to_even(void **state)
{
    assert_true(gf_pow(17.0f / 32, 6) == 24137568 * 0x1p-30f); /* 17^6 is 24137569 */
    assert_true(gf_pow(7, 9) == 40353608.0f);
    for (int root = 257; root < 323; root += 2) /* each cube has 25 bits */
        check_power((float)(root * root), 1.5f);
}

static void check_doubles(uint32_t number)
{
    uint64_t seed = number;
    double angle = test_random_float(&seed, -7, 7) / 1.1, cosine = test_random_float(&seed, -1, 1) / 1.0000001;
    assert_true(fabs(gf_sin_double(angle) / sin(angle) - 1) < 4 * DBL_EPSILON);
    assert_true(fabs(gf_cos_double(angle) / cos(angle) - 1) < 4 * DBL_EPSILON);
    assert_true(fabs(gf_acos_double(cosine) / acos(cosine) - 1) < 4 * DBL_EPSILON);
}

static void the_doubles_are_within_a_few_last_places(void **state)
{
    test_cases(20000, check_doubles);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(edge_cases_are_as_in_c),
        cmocka_unit_test(each_is_the_double_result_rounded),
        cmocka_unit_test(powers_halfway_between_floats_round_to_even),
        cmocka_unit_test(the_doubles_are_within_a_few_last_places),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
