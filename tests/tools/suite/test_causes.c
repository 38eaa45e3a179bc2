/* Each test plants one change, and reads the log. */
#include "support/cases.h"

#include "support/pictures.h"

static const char *folder, *case_folder;

static int bless(void **state)
{
    static const char *original;
    original = original ? original : test_blessed("a");
    folder = test_folder();
    case_folder = test_format("%s/golden/a", folder);
    return test_run("cp -r '%s/golden' '%s'", original, folder).status;
}

static void plant(const char *from, const char *to)
{
    test_edit(case_folder, "scene.json", from, to);
}

/* `kinds` lists every cause's kind and subject, so that a false claim fails as a missing one does. */
static const char *failed_log(int first_bad, const char *kinds)
{
    test_output json = test_run_in(folder, "goldframe check --json");
    assert_exit(json, 1);
    const json_t *result = json_array_get(json_object_get(test_json(json.out), "cases"), 0), *cause;
    const char *found = "";
    for (size_t i = 0; (cause = json_array_get(json_object_get(result, "causes"), i)); i++) {
        const char *subject = json_string_value(json_object_get(cause, "subject"));
        found = test_format("%s%s%s%s%s", found, i ? " " : "", json_string_value(json_object_get(cause, "kind")),
                            subject ? ":" : "", subject ? subject : "");
    }
    if (strcmp(found, kinds) != 0)
        fail_msg("the causes are \"%s\", not \"%s\"\n%s", found, kinds, json.err);
    assert_int_equal(json_integer_value(json_object_get(result, "first_bad_frame")), first_bad);
    const char *log = test_run_in(folder, "goldframe check").out;
    assert_contains(log, test_format("FAIL a: first bad frame %d; ", first_bad));
    return log;
}

static void recolour(const char *name, int percent, int offset)
{
    gf_image *art = test_load_picture(test_format("%s/%s", case_folder, name));
    for (size_t i = 0; i < gf_image_bytes(art); i++)
        art->pixels[i] = (uint8_t)(i % 4 == 3 ? 255 : art->pixels[i] * percent / 100 + offset);
    test_save_picture(case_folder, name, art);
    gf_image_destroy(art);
}

static void a_parameter(void **state)
{
    plant("\"amplitude\": 3", "\"amplitude\": 5");
    const char *log = failed_log(2, "geometry node:stage difference under");
    assert_contains(log, "node \"stage\" changed: its grid vertices, from frame 2");
    assert_contains(log, "\"stage\", grid cells (0, 0) to (3, 3); \"card\"");
}

static void a_removal_and_a_camera(void **state)
{
    const char *elsewhere = test_folder();
    test_write_text(
        elsewhere, "scene.json",
        "{\"engine\": \"3.17\", \"size\": [8, 8], \"frames\": 9, \"camera\": {\"eye\": [0, 0, 30], \"target\": [0, 0, "
        "0]},"
        "\"nodes\": [{\"name\": \"gone\", \"type\": \"color\"}, {\"name\": \"kept\", \"position\": [1, 1]}],"
        "\"events\": [{\"frame\": 5, \"node\": \"gone\", \"call\": \"run\", \"action\": {\"type\": \"RemoveSelf\"}}]}");
    assert_exit(test_run_in(elsewhere, "goldframe check --update ."), 0);
    const char *log = test_run_in(elsewhere, "goldframe check . --set /events/0/frame=3").out;
    assert_contains(log, "node \"gone\" changed: its removal (it leaves the scene at another time), from frame 3");
    assert_null(strstr(log, "kept"));
    assert_contains(test_run_in(elsewhere, "goldframe check . --set /camera/fov=20").out, "the scene's camera changed");
}

static void a_moved_sprite(void **state)
{
    plant("[80, 50]", "[83, 48]");
    const char *log = failed_log(0, "geometry node:badge difference shift under");
    assert_contains(log, "node \"badge\" changed: its transform");
    assert_contains(log, "within 19x18 at 72,6");
    assert_contains(log, "just shifted 3 pixels right and 2 pixels down");
    assert_contains(log, "under the bad pixels: \"badge\"");
}

static void a_sprite_moved_half_a_pixel(void **state)
{
    plant("[32, 32]", "[31.5, 32]");
    assert_contains(failed_log(0, "geometry node:card difference shift under"), "about 0.5 pixels left");
}

static void a_moved_node_with_no_name(void **state)
{
    plant("[70, 28]", "[69, 28]");
    assert_contains(failed_log(0, "geometry difference shift under"), "but no named node's transform");
}

static void a_recoloured_image(void **state)
{
    recolour("badge.png", -100, 255);
    const char *log = failed_log(0, "pixels asset:badge.png difference under");
    assert_contains(log, "only the pixels changed");
    assert_contains(log, "asset \"badge.png\" changed");
}

static void a_darker_image(void **state)
{
    recolour("card.png", 100, -20);
    assert_contains(failed_log(0, "pixels asset:card.png difference tone under"), "uniformly darker, by 20 levels");
}

static void a_tint(void **state)
{
    plant("\"badge.png\",", "\"badge.png\", \"color\": [204, 204, 204],");
    const char *log = failed_log(0, "pixels node:badge difference tone under");
    assert_contains(log, "its colour, opacity or blend function");
    assert_contains(log, "uniformly darker, by 20%");
}

static void a_bent_bone(void **state)
{
    test_edit(case_folder, "arm.gfrig", "\"angle\": 40", "\"angle\": 80");
    const char *log = failed_log(3, "geometry asset:arm.gfrig node:arm difference under");
    assert_contains(log, "node \"arm\" changed: its pose");
    assert_contains(log, "bone \"lower\"");
    assert_lacks(log, "upper");
}

static void a_delay_of_one_frame(void **state)
{
    plant("\"frame\": 2", "\"frame\": 3");
    plant("\"frame\": 2", "\"frame\": 3");
    assert_contains(failed_log(2, "timing geometry node:stage node:arm difference under"),
                    "the frames are right, but 1 frame late");
}

static void one_node_late_while_another_is_on_time(void **state)
{
    plant("2, \"node\": \"arm\"", "5, \"node\": \"arm\"");
    assert_contains(failed_log(4, "geometry node:arm timing:arm difference under"),
                    "node \"arm\" is right, but 3 frames late");
}

static void a_delay_time_whose_frames_differ_in_their_rounding(void **state)
{
    plant("{\"type\": \"Waves\"", "{\"type\": \"Sequence\", \"actions\": [{\"type\": \"DelayTime\", \"duration\": "
                                  "0.01668}, {\"type\": \"Waves\"");
    plant("\"amplitude\": 3}", "\"amplitude\": 3}]}");
    plant("2, \"node\": \"arm\"", "3, \"node\": \"arm\"");
    assert_contains(
        test_run_in(folder, "goldframe check").out,
        "the frames are right, but 1 frame late: with that offset, 2 bad pictures are the same but for rounding");
}

static void a_slower_move_is_not_taken_for_a_delay(void **state)
{
    test_write_text(
        case_folder, "scene.json",
        "{\"size\": [80, 8], \"frames\": 40, \"capture\": [30], \"nodes\": [{\"type\": \"color\", \"size\": [8, 8], "
        "\"actions\": [{\"type\": \"MoveBy\", \"duration\": 1, \"position\": [120, 0]}]}]}");
    assert_exit(test_run_in(folder, "goldframe check --update"), 0);
    plant("120", "112.5");
    const char *log = test_run_in(folder, "goldframe check").out;
    assert_contains(log, "one picture looks 2 frames late");
    assert_lacks(log, "the frames are right");
}

static void two_frames_early(void **state)
{
    plant("\"frame\": 2", "\"frame\": 0");
    plant("\"frame\": 2", "\"frame\": 0");
    assert_contains(failed_log(0, "timing geometry node:stage node:arm difference under"), "2 frames early");
}

static void a_fault_in_a_frame_that_has_no_picture(void **state)
{
    plant("\"events\": [",
          "\"events\": [{\"frame\": 13, \"node\": \"badge\", \"call\": \"run\", \"action\": {\"type\": "
          "\"Hide\"}}, {\"frame\": 14, \"node\": \"badge\", \"call\": \"run\", \"action\": {\"type\": "
          "\"Show\"}},");
    const char *log = failed_log(13, "geometry node:badge");
    assert_contains(log, "1 of 30 frames is bad");
    assert_contains(log, "its visibility or drawing order, from frame 13");
    assert_contains(log, "goldframe render golden/a --frames 13");
}

static void a_missing_sprite_is_not_taken_for_a_shift(void **state)
{
    plant("\"badge.png\",", "\"badge.png\", \"visible\": false,");
    assert_contains(failed_log(0, "geometry node:badge difference under"), "only the background");
}

static void another_background(void **state)
{
    plant("70, 255]", "70, 254]");
    assert_contains(failed_log(0, "pixels state difference tone under"), "only the alpha differs");
}

static void another_size(void **state)
{
    plant("[96, 64]", "[100, 64]");
    assert_contains(failed_log(0, "size geometry node:stage difference"), "size is 100x64, and was 96x64");
}

static void bless_as_it_is(void)
{
    assert_exit(test_run_in(folder, "goldframe check --update"), 0);
}

/* Both files stay in use, and no vertex moves. */
static void two_images_swapped(void **state)
{
    assert_exit(test_run_in(case_folder, "cp badge.png dark.png"), 0);
    recolour("dark.png", 50, 0);
    plant("{\"type\": \"color\", \"color\": [200, 160, 60],", "{\"type\": \"sprite\", \"image\": \"dark.png\",");
    plant("[70, 28]", "[4, 4]");
    bless_as_it_is();
    plant("dark.png", "badge.png");
    plant("badge.png", "dark.png");
    assert_contains(failed_log(0, "pixels node:badge difference under"), "node \"badge\" changed: its image");

    plant("\"name\": \"badge\", ", "");
    bless_as_it_is();
    plant("badge.png", "dark.png");
    plant("dark.png", "badge.png");
    assert_contains(failed_log(0, "pixels state difference under"), "another image is drawn in some place");
}

static void another_part_of_an_image(void **state)
{
    plant("\"badge.png\",", "\"card.png\", \"rect\": [0, 0, 16, 16],");
    bless_as_it_is();
    plant("[0, 0, 16, 16]", "[30, 30, 16, 16]");
    assert_contains(failed_log(0, "geometry node:badge difference under"), "the part of it that is shown");
}

static void a_harmless_change_does_not_hide_the_cause(void **state)
{
    plant("\"name\": \"badge\"", "\"name\": \"medal\"");
    plant("70, 255]", "70, 254]");
    failed_log(0, "pixels node:badge node:medal state difference tone under");
}

static void a_larger_frame_is_not_blamed_on_the_renderer(void **state)
{
    test_write_text(case_folder, "scene.json", "{\"engine\": \"3.17\", \"size\": [8, 8], \"frame_size\": [8, 8]}");
    bless_as_it_is();
    plant("[8, 8]}", "[16, 16]}");
    failed_log(0, "size pixels difference");
}

static void a_cut_sum_is_not_blamed_on_the_pictures(void **state)
{
    assert_exit(test_run_in(case_folder, "sed -i '/^002/d' frames.sum"), 0);
    failed_log(20, "frame-count");
}

static void bless_with_default_captures(void)
{
    plant("\"capture\": [0, 10, 20, 29], ", "");
    assert_exit(test_run_in(folder, "goldframe check --update --prune"), 0);
}

static void frames_that_are_newly_captured_are_not_taken_for_bad(void **state)
{
    bless_with_default_captures();
    plant("\"frames\": 30", "\"frames\": 41");
    assert_contains(failed_log(30, "frame-count missing"), "4 captured frames' pictures are missing: 10,20,30,40\n");
}

static void a_scene_of_another_length_is_compared_with_its_former_pictures(void **state)
{
    bless_with_default_captures();
    plant("\"frames\": 30", "\"frames\": 41");
    plant("\"amplitude\": 3", "\"amplitude\": 4");
    assert_contains(failed_log(2, "frame-count geometry node:stage difference shift under missing"), "- frame 7: ");
    assert_exit(test_run_in(folder, "goldframe check --report report; test -f report/cases/*/0007-expected.png && "
                                    "goldframe accept report a && goldframe check"),
                0);
}

/* The sheet fills its grab, but the one tile that is left of it covers few of the bad pixels. */
static void a_speck_in_a_grid_is_not_said_to_be_under_the_bad_pixels(void **state)
{
    test_write_text(case_folder, "scene.json",
                    "{\"size\": [32, 32], \"fps\": 16, \"frames\": 64, \"capture\": [63], \"nodes\": ["
                    "{\"name\": \"wall\", \"type\": \"color\", \"color\": [90, 0, 0]},"
                    "{\"children\": [{\"name\": \"sheet\", \"type\": \"color\", \"opacity\": 99}],"
                    " \"actions\": [{\"type\": \"TurnOffTiles\", \"duration\": 4, \"grid\": [8, 8]}]}]}");
    bless_as_it_is();
    assert_contains(test_run_in(folder,
                                "goldframe render golden/a --frames 63 --set /nodes/0/visible=false -o a.png && "
                                "goldframe render golden/a --frames 63 --set /nodes/0/visible=false "
                                "--set /nodes/1/visible=false -o b.png; goldframe diff a.png b.png")
                        .out,
                    "16 of 1024 pixels");
    plant("[90, 0, 0]", "[0, 90, 0]");
    assert_contains(failed_log(0, "pixels node:wall difference under"), "under the bad pixels: \"wall\"\n");
}

static void the_suggested_commands_work(void **state)
{
    plant("[80, 50]", "[83, 48]");
    test_output more = test_run_in(folder, "goldframe check | sed -n 's/^  to see more: //p' | sh");
    assert_exit(more, 0);
    assert_contains(more.out, "final colour");
    assert_exit(test_run_in(folder, "goldframe check | sed -n 's/^  to accept: //p' | sh && goldframe check"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_parameter, bless),
        cmocka_unit_test(a_removal_and_a_camera),
        cmocka_unit_test_setup(a_moved_sprite, bless),
        cmocka_unit_test_setup(a_sprite_moved_half_a_pixel, bless),
        cmocka_unit_test_setup(a_moved_node_with_no_name, bless),
        cmocka_unit_test_setup(a_recoloured_image, bless),
        cmocka_unit_test_setup(a_darker_image, bless),
        cmocka_unit_test_setup(a_tint, bless),
        cmocka_unit_test_setup(a_bent_bone, bless),
        cmocka_unit_test_setup(a_delay_of_one_frame, bless),
        cmocka_unit_test_setup(one_node_late_while_another_is_on_time, bless),
        cmocka_unit_test_setup(a_delay_time_whose_frames_differ_in_their_rounding, bless),
        cmocka_unit_test_setup(a_slower_move_is_not_taken_for_a_delay, bless),
        cmocka_unit_test_setup(two_frames_early, bless),
        cmocka_unit_test_setup(a_fault_in_a_frame_that_has_no_picture, bless),
        cmocka_unit_test_setup(a_missing_sprite_is_not_taken_for_a_shift, bless),
        cmocka_unit_test_setup(another_background, bless),
        cmocka_unit_test_setup(another_size, bless),
        cmocka_unit_test_setup(two_images_swapped, bless),
        cmocka_unit_test_setup(another_part_of_an_image, bless),
        cmocka_unit_test_setup(a_harmless_change_does_not_hide_the_cause, bless),
        cmocka_unit_test_setup(a_larger_frame_is_not_blamed_on_the_renderer, bless),
        cmocka_unit_test_setup(a_cut_sum_is_not_blamed_on_the_pictures, bless),
        cmocka_unit_test_setup(frames_that_are_newly_captured_are_not_taken_for_bad, bless),
        cmocka_unit_test_setup(a_scene_of_another_length_is_compared_with_its_former_pictures, bless),
        cmocka_unit_test_setup(a_speck_in_a_grid_is_not_said_to_be_under_the_bad_pixels, bless),
        cmocka_unit_test_setup(the_suggested_commands_work, bless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
