#include "support/test.h"

#include "oracle/timing.h"

#include <math.h>

static void an_outlier_moves_neither_the_median_nor_the_spread(void **state)
{
    double samples[] = {11, 1000, 9, 10, 12};
    gf_summary summary = gf_summarize(samples, GF_COUNT(samples));
    assert_true(summary.least == 9 && summary.median == 11 && summary.mean == 208.4);
    assert_true(fabs(summary.spread - 1.4826) < 1e-9);
    assert_true(fabs(summary.deviation - 442.52) < 0.01);
}

static void few_samples_are_summed_up_too(void **state)
{
    double one[] = {3}, two[] = {4, 2};
    assert_true(gf_summarize(one, 0).median == 0);
    gf_summary single = gf_summarize(one, 1), pair = gf_summarize(two, 2);
    assert_true(single.median == 3 && single.low == 3 && single.high == 3);
    assert_true(single.spread == 0 && single.deviation == 0);
    assert_true(pair.median == 3 && pair.low == 2 && pair.high == 4);
}

static void the_interval_holds_the_true_median_19_times_in_20(void **state)
{
    uint64_t seed = 1;
    for (size_t count = 6; count <= 96; count *= 2) {
        int held = 0;
        for (int trial = 0; trial < 2000; trial++) {
            double samples[96];
            for (size_t k = 0; k < count; k++)
                samples[k] = 1 / test_random_float(&seed, 0.001f, 0.999f); /* a long tail, and a median of 2 */
            gf_summary summary = gf_summarize(samples, count);
            held += summary.low <= 2 && 2 <= summary.high;
        }
        assert_in_range(held, 1880, 1985);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outlier_moves_neither_the_median_nor_the_spread),
        cmocka_unit_test(few_samples_are_summed_up_too),
        cmocka_unit_test(the_interval_holds_the_true_median_19_times_in_20),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
