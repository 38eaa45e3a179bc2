#include "support/test.h"

#include "cocos/engine/random.h"

static void check_draws(uint32_t seed, uint32_t first, uint32_t fifth, uint32_t thousandth)
{
    gf_random random;
    gf_random_seed(&random, seed);
    uint32_t draws[1000];
    for (size_t k = 0; k < GF_COUNT(draws); k++)
        draws[k] = gf_random_next(&random);
    assert_int_equal(draws[0], first);
    assert_int_equal(draws[4], fifth);
    assert_int_equal(draws[999], thousandth);
}

static void known_seeds_give_known_draws(void **state)
{
    check_draws(1, 1804289383, 1957747793, 1143565421);
    check_draws(0, 1804289383, 1957747793, 1143565421);
    check_draws(25, 2017252061, 699158960, 2056447446);
}

#ifdef __GLIBC__
static void check_against_glibc(uint32_t number)
{
    static const uint32_t edges[] = {INT32_MAX, UINT32_C(1) << 31, (UINT32_C(1) << 31) + 1, UINT32_MAX};
    uint64_t state = number;
    uint32_t seed = number < GF_COUNT(edges) ? edges[number] : test_random(&state);
    gf_random random;
    gf_random_seed(&random, seed);
    srand(seed);
    for (int k = 0; k < 100; k++)
        assert_int_equal(gf_random_next(&random), rand());
}

static void any_seed_gives_what_glibc_does(void **state)
{
    test_cases(500, check_against_glibc);
}
#endif

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_seeds_give_known_draws),
#ifdef __GLIBC__
        cmocka_unit_test(any_seed_gives_what_glibc_does),
#endif
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
