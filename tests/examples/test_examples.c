#include "support/test.h"

#define EXAMPLE "\"$GOLDFRAME_BUILD\"/examples/"

static void expect_picture(const char *example, const char *arguments)
{
    const char *drawn = test_format("%s/drawn.png", test_folder());
    assert_exit(test_run(EXAMPLE "%s %s %s", example, arguments, drawn), 0);
    assert_exit(test_run("goldframe diff docs/examples/golden/%s.png %s", example, drawn), 0);
}

static void a_custom_effect_plays_from_a_scene_file(void **state)
{
    expect_picture("custom_effect", "docs/examples/custom_effect.json");
}

static void own_buffers_are_drawn(void **state)
{
    expect_picture("own_buffers", "");
}

static void the_golden_tests_pass_and_can_fail(void **state)
{
    static const char *const programs[] = {"golden_test", "golden_test_cpp"};
    for (size_t i = 0; i < GF_COUNT(programs); i++) {
        assert_exit(test_run("unset GOLDFRAME_UPDATE; " EXAMPLE "%s", programs[i]), 0);
        const char *folder = test_folder();
        test_output failed =
            test_run("unset GOLDFRAME_UPDATE; cp -r --parents golden/images docs/examples/golden %s && cd %s && "
                     "cp docs/examples/golden/custom_effect.png docs/examples/golden/waving_card.png && " EXAMPLE "%s",
                     folder, folder, programs[i]);
        assert_exit(failed, 1);
        assert_contains(failed.err, "pixels differ");
        assert_true(test_exists(test_format("%s/docs/examples/golden/waving_card.diff.png", folder)));
    }
}

static void a_cheap_sine_passes_and_a_cheaper_one_is_caught(void **state)
{
    assert_exit(test_run(EXAMPLE "cheap_sine"), 0);
}

static void an_arm_built_in_code_mixes_two_clips(void **state)
{
    assert_string_equal(test_run(EXAMPLE "bend_arm").out, "the hand is at 1.600, 0.800\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_custom_effect_plays_from_a_scene_file),
        cmocka_unit_test(own_buffers_are_drawn),
        cmocka_unit_test(the_golden_tests_pass_and_can_fail),
        cmocka_unit_test(a_cheap_sine_passes_and_a_cheaper_one_is_caught),
        cmocka_unit_test(an_arm_built_in_code_mixes_two_clips),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
