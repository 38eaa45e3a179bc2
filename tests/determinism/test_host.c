/* What a host program has set changes no pixel, vertex, trace or frames.sum, and is left as it was. */
#include "support/test.h"

#include "compatibility/tour.h"
#include "determinism/sums.h"

#include <fenv.h>
#include <float.h>
#include <locale.h>

#if defined(__x86_64__)
#include <xmmintrin.h>
#endif

/* Between them, these cases read every kind of file. */
static const char *const cases[] = {"engine-3.17-sprite-sheet-content-scale",
                                    "engine-3.17-cross-fade",
                                    "action-easeelastic",
                                    "control-orbitcamera-with-grid",
                                    "node-jpeg",
                                    "node-tga",
                                    "node-png-kinds",
                                    "model-fork-glb",
                                    "model-worm-swell",
                                    "model-materials",
                                    "model-arm-containers"};

typedef struct arithmetic {
    float results[4];
    int rounding;
} arithmetic;

/* Tells the modes apart by what they do. The results are volatile too, or the sums could move past a change of mode. */
static arithmetic probe(void)
{
    volatile float one = 1, three = 3, smallest = FLT_MIN, denormal = 1e-40f;
    volatile float results[] = {one / three, -one / three, smallest / three, denormal * 1e30f};
    return (arithmetic){{results[0], results[1], results[2], results[3]}, fegetround()};
}

static bool same_arithmetic(arithmetic a, arithmetic b)
{
    uint32_t first[4], second[4];
    memcpy(first, a.results, sizeof first);
    memcpy(second, b.results, sizeof second);
    return memcmp(first, second, sizeof first) == 0 && a.rounding == b.rounding;
}

static void nothing_changes(void)
{
    arithmetic before = probe();
    const char *scratch = test_folder();
    for (const tour_leg *leg = tour_legs; leg->name; leg++) {
        if (tour_walk(leg, scratch, &test_error) != GF_OK)
            fail_msg("%s: %s", leg->name, test_error.message);
        if (!same_arithmetic(probe(), before))
            fail_msg("%s changed the floating-point mode", leg->name);
    }
    for (size_t i = 0; i < GF_COUNT(cases); i++)
        assert_ok(test_check_sum(test_format("golden/%s", cases[i]), 20, &test_error));
    assert_true(same_arithmetic(probe(), before));
}

static void a_decimal_comma(void **state)
{
    assert_int_equal(setenv("LOCPATH", test_format("%s/locales", getenv("GOLDFRAME_BUILD")), 1), 0);
    assert_non_null(setlocale(LC_ALL, "de_DE.ISO-8859-1"));
    assert_string_equal(test_format("%.1f", 1.5), "1,5");
    nothing_changes();
    assert_string_equal(test_format("%.1f", 1.5), "1,5");
}

static void each_rounding_mode(void **state)
{
    static const int modes[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    for (size_t i = 0; i < GF_COUNT(modes); i++) {
        assert_int_equal(fesetround(modes[i]), 0);
        nothing_changes();
    }
}

static void flush_to_zero(void **state)
{
    arithmetic usual = probe();
#if defined(__x86_64__)
    _mm_setcsr(_mm_getcsr() | 0x8040);
#elif defined(__aarch64__)
    __asm__ volatile("msr fpcr, %0" : : "r"((uint64_t)1 << 24) : "memory");
#else
    skip();
#endif
    assert_false(same_arithmetic(probe(), usual));
    nothing_changes();
}

static int put_back(void **state)
{
    return fesetenv(FE_DFL_ENV) || !setlocale(LC_ALL, "C");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_decimal_comma, put_back),
        cmocka_unit_test_teardown(each_rounding_mode, put_back),
        cmocka_unit_test_teardown(flush_to_zero, put_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
