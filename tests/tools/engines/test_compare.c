#include "support/commands.h"
#include "support/stage.h"

static const char *write_scene(const char *keys)
{
    return test_write_text(test_folder(), "scene.json",
                           test_requote(test_format("{'size': [64, 32], 'projection': '2d', %s}", keys)));
}

static void a_scene_that_no_rule_touches_plays_alike(void **state)
{
    const char *scene = write_scene("'frames': 3, 'nodes': [{'name': 'it', 'type': 'color', 'size': [9, 9]}]");
    test_output output = test_run("goldframe compare %s --engine 2.0.2 --engine axmol-2", scene);
    assert_exit(output, 0);
    assert_contains(output.out, "plays alike under 2.0.2 and axmol-2");
}

static void it_names_the_first_frame_and_only_the_rule_behind_it(void **state)
{
    const char *scene = write_scene(
        "'frames': 9, 'nodes': [{'name': 'it', 'type': 'color', 'opacity': 100}], 'events': [{'frame': 5, 'node': 'it',"
        "'call': 'run', 'action': {'type': 'FadeIn', 'duration': 1}}]");
    const char *folder = test_folder();
    test_output output = test_run("goldframe compare %s --engine 4.0 --json -o %s/side.png", scene, folder);
    assert_exit(output, 1);
    assert_contains(output.out, test_requote("'first_picture':{'frame':5,'pixels':2048,'largest':100,'rules':["
                                             "{'name':'fade-from-current','engine':'4.0','pixels':2048}]}"));
    assert_contains(output.out, test_requote("'first_state':{'frame':5,'key':'opacity','node':'it'"));

    gf_image *picture;
    assert_ok(gf_image_load(test_format("%s/side.png", folder), &picture, NULL, &test_error));
    int width = gf_image_width(picture);
    const uint8_t *row = gf_image_pixels(picture) + (size_t)(gf_image_height(picture) - 16) * (size_t)width * 4;
    assert_true(row[(size_t)width / 6 * 4] == 0 && row[(size_t)width / 2 * 4] == 100);
    gf_image_destroy(picture);
}

static void a_change_of_length_counts_though_no_picture_shows_it(void **state)
{
    const char *scene = write_scene("'nodes': [{'actions': [{'type': 'DelayTime', 'duration': 1}]}]");
    test_output output = test_run("goldframe compare %s --engine 2.0.2 --engine 3.17", scene);
    assert_exit(output, 1);
    assert_contains(output.out, "It lasts 62 frames under 2.0.2, and 61 under 3.17\n  microsecond-clock: in 3.17");
}

static void the_page_turn_is_blamed_on_its_curve(void **state)
{
    const char *folder = test_folder();
    test_output output =
        test_run("goldframe compare PageTurn3D --engine 2.0.2 --engine 3.17 --frames 0,40 -o %s", folder);
    assert_exit(output, 1);
    assert_contains(output.out, "by up to 255\n  page-turn-swings (");
    assert_true(test_exists(test_format("%s/0000.png", folder)) && test_exists(test_format("%s/0040.png", folder)));
    assert_refused(test_run("goldframe compare PageTurn3D --engine 3.17 -o %s/a.gif", folder), "writes a folder, or");
}

static void bad_usage_and_scenes_are_exit_2(void **state)
{
    assert_exit(test_run("goldframe compare Waves3D"), 2);
    assert_contains(test_run("goldframe compare Waves3D --engine 2.0.2").err, "both engines are 2.0.2");
    assert_exit(test_run("goldframe compare Waves3D --engine axmol --engine 3.17"), 2);
    test_output output = test_run("goldframe compare %s --engine 3.17",
                                  write_scene("'nodes': [{'type': 'color', 'actions': [{'type': 'Waves'}]}]"));
    assert_exit(output, 2);
    assert_contains(output.err, "under 3.17: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_that_no_rule_touches_plays_alike),
        cmocka_unit_test(it_names_the_first_frame_and_only_the_rule_behind_it),
        cmocka_unit_test(a_change_of_length_counts_though_no_picture_shows_it),
        cmocka_unit_test(the_page_turn_is_blamed_on_its_curve),
        cmocka_unit_test(bad_usage_and_scenes_are_exit_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
