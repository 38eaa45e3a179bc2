#include "support/commands.h"

static void actions_are_listed_with_their_defaults(void **state)
{
    assert_contains(test_run("goldframe list | grep ' Waves3D '").out,
                    "duration=3  grid=[15, 10]  waves=5  amplitude=40");
    assert_contains(test_run("goldframe list lens3d").out, "position=centre");
    assert_contains(test_run("goldframe list TransitionPageTurn").out, "backward=false");
    assert_refused(test_run("goldframe list Twril"), "did you mean Twirl?");
    assert_string_equal(test_run("goldframe list --json | grep -c '\"family\": \"effect\"'").out, "22\n");
}

static void the_schema_takes_good_scenes_and_refuses_bad_ones(void **state)
{
    static const char *const bad[] = {
        "{\"sise\": [4, 4]}",
        "{\"engine\": \"5\"}",
        "{\"nodes\": [{\"image\": \"a.png\"}]}",
        "{\"nodes\": [{\"children\": [{\"type\": \"sprit\"}]}]}",
        "{\"nodes\": [{\"actions\": [{\"type\": \"Waves4D\"}]}]}",
        "{\"nodes\": [{\"actions\": [{\"type\": \"Waves3D\", \"radius\": 1}]}]}",
        "{\"nodes\": [{\"actions\": [{\"type\": \"CCWaves3D\", \"grid\": [0, 1]}]}]}",
        "{\"nodes\": [{\"actions\": [{\"type\": \"EaseSineIn\", \"action\": {\"type\": \"MoveBy\"}}]}]}",
        "{\"events\": [{\"frame\": 1, \"node\": \"a\", \"call\": \"pause\", \"tag\": 1}]}",
    };
    const char *folder = test_workshop();
    for (size_t i = 0; i < GF_COUNT(bad); i++)
        test_write_text(folder, test_format("bad/%zu.json", i), bad[i]);
    static const char validate[] = "/usr/bin/python3 \"$repository/tests/cli/validate_scenes.py\"";
    assert_exit(test_do("%s goldframe wave.json \"$repository\"/golden/*/scene.json", validate), 0);
    assert_string_equal(test_do("%s goldframe bad/* | wc -l", validate).out, test_format("%zu\n", GF_COUNT(bad)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(actions_are_listed_with_their_defaults),
        cmocka_unit_test(the_schema_takes_good_scenes_and_refuses_bad_ones),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
