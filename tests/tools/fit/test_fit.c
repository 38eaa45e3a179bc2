#include "support/commands.h"

#define ART " --image a.png "
#define FRAMES " --set duration=0.5 --frames 4,11,23 "

static void draw_shots(const char *scene, const char *hidden)
{
    test_workshop();
    assert_exit(test_do("goldframe render %s" ART FRAMES "-o shots %s", scene, hidden), 0);
}

static test_output fit(const char *scene, const char *flags)
{
    return test_do("goldframe fit %s shots" ART "--set duration=0.5 %s", scene, flags);
}

static void hidden_values_are_found(void **state)
{
    static const char *const cases[][3] = {
        {"Twirl", "--set 'position=[30,41]' --set twirls=2 --set amplitude=1.25\n",
         "--vary position=0:96 --vary twirls=1:4 --vary amplitude=0:3"},
        {"Waves", "--set amplitude=6.5 --set vertical=false --set /nodes/0/actions/0/grid/0=7\n",
         "--vary amplitude=12:0 --vary vertical=false:true --vary /nodes/0/actions/0/grid/0=2:12"},
        {"ShuffleTiles", "--set /nodes/0/actions/0/seed=73\n", "--vary /nodes/0/actions/0/seed=0:100"},
    };
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        draw_shots(cases[i][0], cases[i][1]);
        test_output found = fit(cases[i][0], cases[i][2]);
        assert_exit(found, 0);
        assert_contains(found.out, test_format("%smean error: 0.0000 ", cases[i][1]));
    }
}

/* Each has thousands of combinations, of which the tries that are allowed can draw only a small share. */
static void a_random_effect_is_found_with_its_grid(void **state)
{
    static const char *const cases[][3] = {
        {"Shaky3D", "--set range=3 --set 'grid=[7,4]'\n", "--vary range=0:40 --vary grid=2:14"},
        {"TurnOffTiles", "--set /nodes/0/actions/0/seed=61 --set 'grid=[5,7]'\n",
         "--vary /nodes/0/actions/0/seed=0:100 --vary grid=2:14"},
    };
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        draw_shots(cases[i][0], cases[i][1]);
        test_output found = fit(cases[i][0], test_format("%s --tries 800 --threads 1", cases[i][2]));
        assert_contains(found.out, test_format("%smean error: 0.0000 ", cases[i][1]));
        assert_string_equal(found.out, fit(cases[i][0], test_format("%s --tries 800 --threads 3", cases[i][2])).out);
    }
}

static void a_duration_may_outlast_the_scenes_own(void **state)
{
    test_workshop();
    assert_exit(test_do("goldframe render wave.json --set duration=1.25 -o shots"), 0);
    test_output found = test_do("goldframe fit wave.json shots --vary duration=0.2:2 --json");
    assert_exit(found, 0);
    assert_contains(found.out, "\"values\":{\"duration\":1.25},\"fits\":true,\"ambiguous\":[],\"mean_error\":0,");
}

static void a_count_that_trades_with_the_duration_is_not_settled(void **state)
{
    draw_shots("Waves", "--set waves=3 --set amplitude=6");
    const char *command = "goldframe fit Waves shots" ART "--set amplitude=6 --vary waves=1:6 --json --vary duration=";
    assert_contains(test_do("%s0.4:1", command).out, "\"ambiguous\":[\"waves\",\"duration\"]");
    assert_contains(test_do("%s0.45:0.55", command).out, "\"ambiguous\":[]");
}

static void a_bad_fit_is_told_and_is_the_same_on_any_threads(void **state)
{
    draw_shots("Liquid", "--set amplitude=9");
    test_output bad = fit("Waves", "--vary amplitude=0:20 --vary waves=1:6 --tries 300 --threads 1");
    assert_exit(bad, 1);
    assert_contains(bad.err, "these values fit badly");
    assert_string_equal(
        bad.out, fit("Waves", "--vary amplitude=0:20 --vary waves=1:6 --tries 300 --threads 3 --isa scalar").out);
    assert_contains(fit("Liquid", "--vary amplitude=6:8 --tries 100").err, "amplitude is at an end of its range");
    assert_exit(fit("Liquid", "--vary amplitude=6:8 --tries 100 --max-error 200"), 0);
    assert_contains(fit("Liquid", "--vary amplitude=0:20 --vary tag=1:9").out, "do not settle tag");
}

static void a_case_is_fitted_to_its_own_goldens(void **state)
{
    test_workshop();
    test_output found = test_do("cp a.png art2.png && goldframe init Liquid case --image art2.png --set duration=0.3 "
                                "--set waves=1 --set amplitude=3 >log && "
                                "goldframe check --update case >log && goldframe fit case case --vary amplitude=0:10");
    assert_contains(found.out, "--set amplitude=3\nmean error: 0.0000 levels of 255, in 5 frames");
}

static void mistakes_are_named(void **state)
{
    draw_shots("Twirl", "");
    static const char *const mistakes[][2] = {
        {"", "--vary must say"},
        {"--vary amplitude=1,2", "KEY=FROM:TO"},
        {"--vary amplitude=0:8:2", "KEY=FROM:TO"},
        {"--vary 'position=[0,0]:5'", "KEY=FROM:TO"},
        {"--vary amplitude=2:2", "is no range"},
        {"--vary amplitude=0:1 --vary Amplitude=0:2", "given twice"},
        {"--vary amplitud=0:1", "did you mean \"amplitude\"?"},
        {"--vary twirls=0.5:3", "twirls"},
        {"--vary 'grid=[0,1]:[4,4]'", "grid"},
        {"--vary twirls=1:3 --frames 5", "no picture of frame 5"},
        {"--vary twirls=1:3 --frames 4,11,12", "no picture of frame 12"},
        {"--vary twirls=1:3 --set /size=[48,32]", "is 96x64, and the scene's frames are 48x32"},
    };
    for (size_t i = 0; i < GF_COUNT(mistakes); i++)
        assert_refused(fit("Twirl", mistakes[i][0]), mistakes[i][1]);
    assert_refused(test_do("mkdir none && goldframe fit Twirl none --vary twirls=1:3"), "none has no frames");
    assert_refused(test_do("goldframe fit Twirl a.png --vary twirls=1:3"), "not a folder");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hidden_values_are_found),
        cmocka_unit_test(a_random_effect_is_found_with_its_grid),
        cmocka_unit_test(a_duration_may_outlast_the_scenes_own),
        cmocka_unit_test(a_count_that_trades_with_the_duration_is_not_settled),
        cmocka_unit_test(a_bad_fit_is_told_and_is_the_same_on_any_threads),
        cmocka_unit_test(a_case_is_fitted_to_its_own_goldens),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
