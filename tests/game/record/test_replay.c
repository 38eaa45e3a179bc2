/* What is particular to games that goldframe draws. */
#include "support/commands.h"

#define PROBE "$GOLDFRAME_BUILD/tests/game/record/probe"
#define RECORD "goldframe record case --length 6 "

static void the_frames_are_the_drivers_and_nothing_is_left_behind(void **state)
{
    static const char *const games[] = {PROBE " split count", PROBE " egl forks", PROBE " symbol forks",
                                        PROBE " hidden count",
                                        ("sh -c '\"$0\" symbol lost; exec \"$0\" symbol count' " PROBE)};
    test_workshop();
    assert_exit(test_do("goldframe record mesa --length 6 --driver -- " PROBE " symbol count && "
                        "grep -q '\"pixels\": \"driver\"' mesa/game.json && mkdir run"),
                0);
    for (size_t i = 0; i < GF_COUNT(games); i++) {
        assert_exit(test_do(RECORD "--folder run -- %s && cmp mesa/0005.png case/0005.png", games[i]), 0);
        assert_string_equal(test_do("ls -A run; grep driver case/*.json case/*.sum").out, "");
    }
}

static void a_window_has_its_real_size_though_no_call_says_so(void **state)
{
    test_workshop();
    assert_exit(test_do("goldframe record mesa --length 6 --skip 5 --driver -- " PROBE " symbol shrink"), 0);
    assert_contains(test_do(RECORD "--skip 5 -- " PROBE " symbol shrink").out, "of 40x60");
    assert_exit(test_do("cmp mesa/0005.png case/0005.png && goldframe check case"), 0);
    assert_refused(test_do("goldframe record last --length 4 -- " PROBE " symbol shrink"), "size in frame 3");
}

static void every_driver_gives_the_same_answers(void **state)
{
    static const char *const ways[] = {"symbol", "egl"};
    for (size_t i = 0; i < GF_COUNT(ways); i++) {
        test_workshop();
        assert_exit(test_do(RECORD "--env GALLIUM_DRIVER=softpipe -- " PROBE " %s driver && "
                                   "sed -i s/softpipe/llvmpipe/ case/game.json && goldframe check case",
                            ways[i]),
                    0);
    }
}

static void a_game_finds_only_the_compressed_formats_that_are_drawn(void **state)
{
    test_workshop();
    assert_exit(test_do(RECORD "-- " PROBE " symbol formats"), 0);
}

static void a_block_is_bound_by_its_number_and_its_members_are_uniforms(void **state)
{
    test_workshop();
    assert_exit(test_do("goldframe record case --length 3 -- " PROBE " symbol block-shader"), 0);
    const char *explain = "goldframe explain case --frames 2 --pixel 15,15";
    assert_contains(test_do("%s", explain).out, "Look.levels = [1,0.4]");
    assert_contains(test_do("%s", explain).out, "final colour (255, 102, 0, ");
    assert_contains(test_do("%s --set 'uniform.Look.levels[1]=0.6'", explain).out, "final colour (255, 153, 0, ");
    test_output output =
        test_do("sed -i 's/\"length\"/\"env\": {\"DIM\": \"1\"}, &/' case/game.json && goldframe check case");
    assert_exit(output, 1);
    assert_contains(output.out, "Look.levels");
}

static void reading_back_is_refused_and_the_driver_suggested(void **state)
{
    test_workshop();
    test_output output = test_do(RECORD "--skip 1 -- " PROBE " symbol read");
    assert_refused(output, "(glReadPixels): reading pixels back is not supported");
    assert_contains(output.err, "frame 1, call");
    assert_contains(output.err, "--driver");
    assert_exit(test_do(RECORD "--driver -- " PROBE " symbol read && goldframe check case"), 0);
    output = test_do("sed -i 's/\"driver\"/\"goldframe\"/' case/game.json && goldframe check case");
    assert_exit(output, 1);
    assert_contains(output.out, "reading pixels back");
}

static void a_shader_that_the_driver_rejects_is_not_drawn_with(void **state)
{
    test_workshop();
    assert_exit(test_do("goldframe record case --length 1 -- " PROBE " symbol shader && "
                        "goldframe record mesa --length 1 --driver -- " PROBE " symbol bad-shader && "
                        "sed -i 's/\"shader\"/\"bad-shader\"/' case/game.json"),
                0);
    assert_exit(test_do("goldframe check case"), 1);
    assert_exit(test_do("goldframe check case --update && cmp mesa/0000.png case/0000.png"), 0);
}

static void a_window_has_only_the_buffers_that_the_game_got(void **state)
{
    test_workshop();
    assert_exit(test_do("goldframe record case --length 1 -- " PROBE " symbol tested-shader && "
                        "goldframe record mesa --length 1 --driver -- " PROBE " symbol tested-shader && "
                        "cmp mesa/0000.png case/0000.png"),
                0);
}

static void a_missing_apitrace_names_its_package(void **state)
{
    test_workshop();
    test_output output = test_do("GOLDFRAME_APITRACE=. " RECORD "-- " PROBE " symbol count");
    assert_exit(output, 3);
    assert_contains(output.err, "install apitrace-tracers");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_frames_are_the_drivers_and_nothing_is_left_behind),
        cmocka_unit_test(a_window_has_its_real_size_though_no_call_says_so),
        cmocka_unit_test(every_driver_gives_the_same_answers),
        cmocka_unit_test(a_game_finds_only_the_compressed_formats_that_are_drawn),
        cmocka_unit_test(a_block_is_bound_by_its_number_and_its_members_are_uniforms),
        cmocka_unit_test(reading_back_is_refused_and_the_driver_suggested),
        cmocka_unit_test(a_shader_that_the_driver_rejects_is_not_drawn_with),
        cmocka_unit_test(a_window_has_only_the_buffers_that_the_game_got),
        cmocka_unit_test(a_missing_apitrace_names_its_package),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
