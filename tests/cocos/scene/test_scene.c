#include "support/stage.h"

#include "cocos/scene/scene.h"
#include "cocos/trace/trace.h"

#define RUNS(actions) "'nodes': [{'name': 'it', 'actions': [" actions "]}]"
#define WAIT(seconds) "{'type': 'DelayTime', 'duration': " #seconds "}"
#define FOREVER "{'type': 'RepeatForever', 'action': " WAIT(1) "}"

static const char *trace_of(gf_scene *scene, int frame)
{
    gf_buffer line = {0};
    assert_ok(gf_scene_seek(scene, frame, &test_error));
    assert_ok(gf_trace_line(&line, gf_scene_stage(scene), frame, &test_error));
    const char *text = test_format("%s", line.data);
    gf_buffer_free(&line);
    return text;
}

static void a_scene_lasts_until_its_last_action_and_event(void **state)
{
    static const struct {
        const char *keys;
        int frames;
    } rows[] = {
        {"", 1},
        {RUNS("{'type': 'Show'}"), 1},
        {RUNS("{'type': 'Waves3D'}"), 182},
        {"'engine': '3.17', " RUNS(WAIT(1)), 61},
        {RUNS(FOREVER), 120},
        {RUNS("{'type': 'Speed', 'speed': 0, 'action': " WAIT(1) "}"), 120},
        {RUNS("{'type': 'Speed', 'speed': 2, 'action': " WAIT(1) "}"), 31},
        {RUNS(FOREVER ", " WAIT(0.5)), 31},
        {RUNS("") ", 'events': [{'frame': 7, 'node': 'it', 'call': 'run', 'action': " WAIT(0.1) "}]", 14},
        {RUNS(WAIT(1e6)) ", 'events': [{'frame': 7, 'node': 'it', 'call': 'stop_all'}]", 8},
        {RUNS(WAIT(0.1)) ", 'events': [{'frame': 30, 'node': 'it', 'call': 'resume'}, {'frame': 2, 'node': 'it', "
                         "'call': 'pause'}]",
         35},
        {RUNS(WAIT(5)) ", 'events': [{'frame': 2, 'node': 'it', 'call': 'pause'}]", 3},
    };
    for (size_t i = 0; i < GF_COUNT(rows); i++) {
        gf_scene *scene = test_scene(test_format("{%s}", rows[i].keys));
        if (gf_scene_frame_count(scene) != rows[i].frames)
            fail_msg("%s has %d frames", rows[i].keys, gf_scene_frame_count(scene));
        gf_scene_destroy(scene);
    }
}

static void expect_captures(const char *text, const int *expected, size_t expected_count)
{
    gf_scene *scene = test_scene(text);
    size_t count;
    const int *captures = gf_scene_captures(scene, &count);
    assert_int_equal(count, expected_count);
    assert_memory_equal(captures, expected, count * sizeof(int));
    gf_scene_destroy(scene);
}

static void captures_are_spread_sorted_and_each_there_once(void **state)
{
    expect_captures("{'frames': 182}", (int[]){0, 45, 91, 136, 181}, 5);
    expect_captures("{'frames': 2}", (int[]){0, 1}, 2);
    expect_captures("{'frames': 9, 'capture': [8, 3, 3.0]}", (int[]){3, 8}, 2);
}

static void typing_habits_make_no_difference(void **state)
{
    const char *folder = test_folder();
    gf_image *image;
    assert_ok(gf_image_from_pixels(2, 1, "\xff\0\0\x80\0\xff\0\xff", 0, &image, &test_error));
    test_write_text(folder, "art/keep", "");
    assert_ok(gf_image_save(image, test_format("%s/art/new.png", folder), NULL, &test_error));
    gf_image_destroy(image);
    gf_scene *clean, *typed;
    assert_ok(test_scene_try(folder,
                             "{'size': [32, 24], 'projection': '2d', 'nodes': [{'name': 'it', 'type': 'sprite', "
                             "'image': 'art/new.png', 'scale': 9,"
                             "'filter': 'nearest', 'blend': ['SRC_ALPHA', 'ONE'], 'actions': [{'type': 'Waves', "
                             "'grid': [3, 2], 'waves': 5}]}]}",
                             NULL, &clean));
    assert_ok(test_scene_try(folder,
                             "\xEF\xBB\xBF// typed\r\n{'$schema': 'x', 'Size': [32.0, 2.4e1,], 'PROJECTION': '2D', "
                             "'nodes': [{'name': 'it',\r\n"
                             "'Type': 'CCSprite', 'image': 'art\\\\new.png', 'scale': [9, 9], 'description': 1, "
                             "'filter': 'Nearest', /* add */\r\n"
                             "'blend': ['GL_SRC_ALPHA', 'one'], 'actions': [{'Grid': [3, 2], 'TYPE': 'ccwaves', "
                             "'waves': 5.0, 'description': ''},]}],}",
                             NULL, &typed));
    assert_string_equal(trace_of(typed, 30), trace_of(clean, 30));
    gf_image *expected = test_render_frame(clean, 30), *drawn = test_render_frame(typed, 30);
    assert_true(test_same_pixels(drawn, expected));
    gf_image_destroy(expected);
    gf_image_destroy(drawn);
    gf_scene_destroy(clean);
    gf_scene_destroy(typed);
}

static void a_mistake_gets_the_file_the_line_and_the_cause(void **state)
{
    static const char *const rows[][2] = {
        {"[]", "line 1: a scene must be an object"},
        {"{'version': 2, 'novelty': 1}", "line 1: this scene is of version 2"},
        {"{\n'frmaes': 3}", "line 2: a scene has no key 'frmaes'; did you mean 'frames'?"},
        {"{'fps': 30,\n'FPS': 60}", "line 2: a scene has the key 'fps' twice"},
        {"{'fps': 0}", "line 1: 'fps' must be at least 0.001, not 0"},
        {"{'frames': 1.5}", "line 1: 'frames' must be a whole number, not 1.5"},
        {"{\n'size': [16000, 16000]}", "line 2: the window is 16000x16000; the most is"},
        {"{'size': [480]}", "line 1: 'size' must be a list of 2 numbers, not a list of 1"},
        {"{'size': ['480', 320]}", "line 1: 'size' must be a list of 2 numbers, not a list with other things"},
        {"{'projection': 'flat'}", "line 1: 'projection' must be '3d' or '2d', not the text 'flat'"},
        {"{'depth_test': 1}", "line 1: 'depth_test' must be true or false, not 1"},
        {"{'frames': 3, 'capture': [\n3]}", "line 2: 'capture' has frame 3, but the scene"},
        {"{'nodes': {}}", "line 1: 'nodes' must be a list"},
        {"{'nodes': [{\n'image': 'a.png'}]}", "line 2: a node whose 'type' is 'node' has no 'image'"},
        {"{'nodes': [{'type': 'sprite'}]}", "line 1: a sprite needs 'image'"},
        {"{'nodes': [{'type': 'sprite', 'atlas': 'a.plist'}]}", "line 1: a sprite takes 'atlas' and 'frame' together"},
        {"{'nodes': [{'type': 'sprite',\n'image': 'gone.png'}]}", "line 2: 'image': "},
        {"{'nodes': [{'type': 'sprite', 'image': 'a', 'rect': [0, 0, -1, 1]}]}",
         "line 1: 'rect' is [x, y, width, height]"},
        {"{'nodes': [{'type': 'model'}]}", "line 1: a node needs 'file'"},
        {"{'nodes': [{'type': 'color', 'opacity': 256}]}", "line 1: 'opacity' must be at most 255, not 256"},
        {"{'nodes': [{'type': 'color', 'blend': ['ONE', 'SRC_ALFA']}]}",
         "line 1: there is no blend factor 'SRC_ALFA'; the nearest is 'SRC_ALPHA'"},
        {"{'nodes': [{'type': 'color', 'blend': ['ONE', 'SRC_ALPHA_SATURATE']}]}",
         "line 1: SRC_ALPHA_SATURATE can only"},
        {"{'nodes': [{'rotation': 1e39}]}", "line 1: 'rotation' must be at most"},
        {"{'nodes': [{'name': 'a'},\n{'name': 'a'}]}", "line 2: two nodes are named 'a'"},
        {"{" RUNS("'Waves3D'") "}", "line 1: an action must be an object"},
        {"{" RUNS("{'tpye': 'Waves3D'}") "}", "line 1: an action has no key 'tpye'; did you mean 'type'?"},
        {"{" RUNS("{'type': 'Wave3D'}") "}", "line 1: there is no action 'Wave3D'; did you mean 'Waves3D'?"},
        {"{" RUNS("{'type': 'Waves3D',\n'amplitud': 1}") "}",
         "line 2: Waves3D has no key 'amplitud'; did you mean 'amplitude'?"},
        {"{" RUNS("{'type': 'Waves3D', 'waves': 1,\n'Waves': 2}") "}", "line 2: Waves3D has the key 'waves' twice"},
        {"{" RUNS("{'type': 'Waves3D',\n'grid': [0, 1]}") "}",
         "line 2: each number of 'grid' must be at least 1, not 0"},
        {"{" RUNS("{'type': 'Waves3D', 'grid': [40000, 25000]}") "}", "line 1: "},
        {"{" RUNS("{'type': 'Shaky3D', 'range': -1}") "}", "line 1: 'range' must be at least 0"},
        {"{" RUNS("{'type': 'MoveBy', 'duration': 1}") "}", "line 1: MoveBy needs 'position'"},
        {"{" RUNS("{'type': 'Repeat', 'times': 2, 'actions': []}") "}",
         "line 1: Repeat has no key 'actions'; did you mean 'action'?"},
        {"{" RUNS("\n" WAIT(1e5)) "}", "line 2: this action would make the scene last over 100000 frames"},
        {"{" RUNS(
             "{'type': 'Sequence', 'actions': [{'type': 'Waves3D'}, {'type': 'ReuseGrid'},\n{'type': 'Liquid'}]}") "}",
         "line 2, frame 181: Liquid needs"},
        {"{" RUNS("") ", 'events': [{'frame': 1, 'call': 'pause',\n'node': 'ti'}]}",
         "line 2: no node is named 'ti'; did you mean 'it'?"},
        {"{" RUNS("") ", 'events': [{'frame': 1, 'node': 'it', 'tag': 1}]}", "line 1: an event needs 'call'"},
        {"{" RUNS("") ", 'events': [{'frame': 1, 'node': 'it', 'call': 'stop_tag', 'tag': -1}]}", "line 1: the tag -1"},
        {"{'frames': 1, " RUNS(
             "") ", 'events': [{'frame': 9, 'node': 'it', 'call': 'run', 'action':\n{'type': 'FlipX'}}]}",
         "line 2: FlipX needs 'flip'"},
    };
    for (size_t i = 0; i < GF_COUNT(rows); i++) {
        gf_scene *scene;
        assert_int_not_equal(test_scene_try(test_folder(), rows[i][0], NULL, &scene), GF_OK);
        assert_null(scene);
        assert_contains(test_error.message, test_requote(test_format("scene.json: %s", rows[i][1])));
    }
}

static gf_status try_override(const char *override, gf_scene **scene)
{
    gf_scene_options options = gf_scene_options_defaults();
    options.overrides = &override;
    options.override_count = 1;
    return test_scene_try(
        test_folder(),
        "{'frames': 9, 'fps': 1, 'nodes': [{'children': [{'name': 'it', 'actions': [{'type': 'Sequence', 'actions': ["
        "{'type': 'RotateBy', 'duration': 1, 'angle': 5}, " WAIT(1) "]}, {'type': 'Waves3D'}]}]}]}",
        &options, scene);
}

static void an_override_takes_a_pointer_or_a_key_of_one_action(void **state)
{
    static const char *const taken[][2] = {
        {"angle=7", "'rotation':7,"},
        {"GRID=[1,2]", "'size':[1,2]"},
        {"/nodes/0/children/0/position=[3, 4]", "'position':[3,4]"},
        {"fps=8", "'rotation':1.25,"},
        {"/nodes/0/children/0/name=other", "{'other':"},
    };
    static const char *const refused[][2] = {
        {"duration=2",
         "--set duration=2: 3 actions have 'duration'; say which, as /nodes/0/children/0/actions/0/actions/0/duration"},
        {"amplitud=2", "did you mean 'amplitude'?"},
        {"amplitude=high", "--set: 'amplitude' must be a number, not the text 'high'"},
        {"opacity=2", "give its pointer"},
        {"/nodes/3/z=1", "--set /nodes/3/z=1: "},
        {"nodes/0/z=1", "starts with a slash"},
        {"grid=[1,", "--set grid=[1,: "},
        {"amplitude", "KEY=VALUE"},
    };
    gf_scene *scene;
    for (size_t i = 0; i < GF_COUNT(taken); i++) {
        assert_ok(try_override(taken[i][0], &scene));
        assert_contains(trace_of(scene, 2), test_requote(taken[i][1]));
        gf_scene_destroy(scene);
    }
    for (size_t i = 0; i < GF_COUNT(refused); i++) {
        assert_int_not_equal(try_override(refused[i][0], &scene), GF_OK);
        assert_contains(test_error.message, test_requote(refused[i][1]));
    }
}

static void events_come_just_before_their_tick_in_file_order(void **state)
{
    gf_scene *scene = test_scene("{'fps': 1, " RUNS(
        "{'type': 'RotateBy', 'duration': 8, 'angle': 8, 'tag': 4}") ", 'events': ["
                                                                     "{'frame': 3, 'node': 'it', 'call': 'run', "
                                                                     "'action': {'type': 'CallFunc', 'label': 'b'}},"
                                                                     "{'frame': 3, 'node': 'it', 'call': 'stop_tag', "
                                                                     "'tag': 4},"
                                                                     "{'frame': 1, 'node': 'it', 'call': 'run', "
                                                                     "'action': {'type': 'CallFunc', 'label': 'a'}},"
                                                                     "{'frame': 3, 'node': 'it', 'call': 'run', "
                                                                     "'action': {'type': 'CallFunc', 'label': 'c'}}]}");
    assert_contains(trace_of(scene, 3), test_requote("'rotation':2,"));
    assert_contains(trace_of(scene, 3), test_requote("'calls':['b','c']}\n"));
    assert_contains(trace_of(scene, 1), test_requote("'calls':['a']}\n"));
    assert_null(strstr(trace_of(scene, 2), "calls"));
    assert_fails(gf_scene_seek(scene, 4, &test_error), GF_ERROR_ARGUMENT, "frames are 0 to 3");
    gf_scene_destroy(scene);
}

static void a_capture_past_an_end_that_an_option_moved_is_the_last_frame(void **state)
{
    const char *folder = test_folder(), *text = "{'capture': [0, 61], " RUNS(WAIT(1)) "}";
    gf_scene_options later = gf_scene_options_defaults(), shorter = later, asked = later;
    later.engine = GF_ENGINE_3_17;
    shorter.overrides = &(const char *){"duration=0.5"};
    asked.overrides = &(const char *){"capture=[62]"};
    shorter.override_count = asked.override_count = 1;
    gf_scene *scene;
    size_t count;
    for (int i = 0; i < 2; i++) {
        assert_ok(test_scene_try(folder, text, i ? &later : &shorter, &scene));
        assert_int_equal(gf_scene_captures(scene, &count)[1], i ? 60 : 30);
        gf_scene_destroy(scene);
    }
    assert_fails(test_scene_try(folder, text, &asked, &scene), GF_ERROR_FORMAT, "has frame 62");
}

static void the_stage_and_its_ids_outlive_a_seek_backward(void **state)
{
    const char *text = test_requote("{" RUNS("{'type': 'RotateBy', 'duration': 1, 'angle': 60}") "}");
    gf_scene *scene;
    assert_fails(gf_scene_load_text("{\n5", "a/b.json", NULL, &scene, &test_error), GF_ERROR_FORMAT,
                 "a/b.json: line 2");
    assert_ok(gf_scene_load_text(text, NULL, NULL, &scene, &test_error));
    test_play play = {gf_scene_stage(scene), gf_stage_find(gf_scene_stage(scene), "it")};
    assert_ok(gf_scene_seek(scene, 30, &test_error));
    gf_node_destroy(play.stage, play.node);
    assert_ok(gf_scene_seek(scene, 10, &test_error));
    assert_ptr_equal(gf_scene_stage(scene), play.stage);
    assert_float_equal(test_play_state(play).rotation, 10, 1e-3);
    gf_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scene_lasts_until_its_last_action_and_event),
        cmocka_unit_test(captures_are_spread_sorted_and_each_there_once),
        cmocka_unit_test(typing_habits_make_no_difference),
        cmocka_unit_test(a_mistake_gets_the_file_the_line_and_the_cause),
        cmocka_unit_test(an_override_takes_a_pointer_or_a_key_of_one_action),
        cmocka_unit_test(events_come_just_before_their_tick_in_file_order),
        cmocka_unit_test(a_capture_past_an_end_that_an_option_moved_is_the_last_frame),
        cmocka_unit_test(the_stage_and_its_ids_outlive_a_seek_backward),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
