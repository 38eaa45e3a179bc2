/* The actions that take nodes out of the tree, or name other nodes. */
#include "support/stage.h"

#define LATER "'engine': '3.17', 'size': [100, 60], 'fps': 4, "
#define WAIT(seconds) "{'type': 'DelayTime', 'duration': " #seconds "}"
#define GO "{'type': 'RemoveSelf'}"
#define MOVE "{'type': 'MoveBy', 'duration': 1, 'position': [8, 0]}"
#define CALL(label) "{'type': 'CallFunc', 'label': '" label "'}"
#define LIST(actions) "{'type': 'Sequence', 'actions': [" actions "]}"

static test_play at_frame(gf_scene *scene, int frame, const char *name)
{
    assert_ok(gf_scene_seek(scene, frame, &test_error));
    return (test_play){gf_scene_stage(scene), gf_stage_find(gf_scene_stage(scene), name)};
}

static const char *refusal(const char *keys)
{
    gf_scene *scene;
    assert_int_not_equal(test_scene_try(test_folder(), test_format("{%s}", keys), NULL, &scene), GF_OK);
    return test_error.message;
}

static void a_removed_node_finishes_its_step_and_takes_no_more_events(void **state)
{
    gf_scene *scene =
        test_scene("{" LATER "'nodes': [{'name': 'it', 'children': [{'name': 'child'}], 'actions': [" LIST(
            WAIT(0.4) "," GO "," CALL("same") "," WAIT(90000) "," CALL(
                "never")) "]}],"
                          "'events': [{'frame': 4, 'node': 'child', 'call': 'run', 'action': " CALL("late") "}]}");
    assert_int_equal(gf_scene_frame_count(scene), 5);
    test_play play = at_frame(scene, 1, "child");
    assert_true(gf_node_exists(play.stage, play.node));
    assert_string_equal(test_play_calls(at_frame(scene, 2, "it")), "same");
    assert_false(gf_node_exists(play.stage, play.node));
    assert_string_equal(test_play_calls(at_frame(scene, 4, "it")), "");
    gf_scene_destroy(scene);
}

static void a_target_outlives_its_removal(void **state)
{
    gf_scene *scene =
        test_scene("{" LATER "'nodes': [{'name': 'prey', 'position': [10, 20], 'actions': [" GO "]}, {'name': 'it'},"
                   "{'actions': [{'type': 'TargetedAction', 'target': 'prey', 'action': " LIST(
                       MOVE "," GO "," CALL("done")) "}]}],"
                                                     "'events': [{'frame': 6, 'node': 'it', 'call': 'run', 'action': "
                                                     "{'type': 'Follow', 'target': 'prey'}}]}");
    assert_string_equal(test_play_calls(at_frame(scene, 4, "it")), "done");
    gf_node_state it = test_play_state(at_frame(scene, 6, "it"));
    assert_true(it.position.x == 50 - 18 && it.position.y == 30 - 20);
    assert_int_equal(it.running_actions, 0);
    gf_scene_destroy(scene);
}

static void a_scene_lasts_until_its_follower_has_seen_the_target_go(void **state)
{
    gf_scene *scene = test_scene("{" LATER "'nodes': [{'actions': [{'type': 'Follow', 'target': 'prey'}]},"
                                 "{'name': 'prey', 'actions': [" LIST(MOVE "," GO) "]}]}");
    assert_int_equal(gf_scene_frame_count(scene), 6);
    gf_scene_destroy(scene);
}

static void a_targeted_action_is_checked_against_its_target(void **state)
{
#define TARGETED(target, action)                                                                                       \
    "'nodes': [{'name': 'plain'}, {'actions': [{'type': 'TargetedAction', 'target': '" target "', 'action': " action   \
    "}]}]"
    assert_contains(refusal(TARGETED("plane", MOVE)), "no node is named \"plane\"; did you mean \"plain\"?");
    assert_contains(refusal(TARGETED("plain", "{'type': 'FlipX', 'flip': true}")), "only on a sprite");
    assert_contains(refusal(TARGETED("plain", "{'type': 'Follow', 'target': 'plain'}")), "cannot hold a Follow");
    gf_scene *scene = test_scene("{" LATER TARGETED("plain", "{'type': 'Waves3D'}") "}");
    assert_non_null(test_play_state(at_frame(scene, 0, "plain")).grid);
    gf_scene_destroy(scene);
}

static void what_an_engine_lacks_is_refused_by_name(void **state)
{
    assert_contains(refusal("'nodes': [{'actions': [" GO "]}]"),
                    "has no \"RemoveSelf\"; the engines that do are \"3.17\"");
    assert_contains(refusal("'nodes': [{'actions': [{'type': 'EaseCircleActionIn', 'action': " MOVE "}]}]"),
                    "has no \"EaseCircleActionIn\"");
    assert_contains(refusal("'nodes': [{'cascade_color': true}]"), "has no \"cascade_color\"");
    assert_contains(refusal(LATER "'nodes': [{'opacity': 9}]"), "without \"cascade_opacity\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_removed_node_finishes_its_step_and_takes_no_more_events),
        cmocka_unit_test(a_target_outlives_its_removal),
        cmocka_unit_test(a_scene_lasts_until_its_follower_has_seen_the_target_go),
        cmocka_unit_test(a_targeted_action_is_checked_against_its_target),
        cmocka_unit_test(what_an_engine_lacks_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
