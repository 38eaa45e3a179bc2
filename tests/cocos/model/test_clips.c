/* Several clips on one pose: mixing, what stays, and clips from another model. */
#include "support/models.h"

#include <math.h>

enum { SLIDE_A, LIFT_A, SLIDE_B, TURN, SAME_TURN_FAR_SIDE };

/* Vertex 0 is at bone a's head, 1 at bone b's, and 2 at a's tail. */
static const char *const two_bones =
    "{'format': 'gfrig', 'bones': [{'name': 'a'}, {'name': 'b'}], 'meshes': [{'faces': [[0, 1, 2]], 'vertices': ["
    "{'position': [0, 0, 0], 'weights': {'a': 1}}, {'position': [0, 0, 0], 'weights': {'b': 1}},"
    "{'position': [1, 0, 0], 'weights': {'a': 1}}]}], 'clips': ["
    "{'name': 'slide a', 'keys': {'a': [{'time': 0}, {'time': 1, 'offset': [8, 0, 0]}]}},"
    "{'name': 'lift a', 'keys': {'a': [{'time': 0}, {'time': 1, 'offset': [0, 8, 0]}]}},"
    "{'name': 'slide b', 'keys': {'b': [{'time': 0}, {'time': 1, 'offset': [8, 0, 0]}]}},"
    "{'keys': {'a': [{'time': 0, 'rotation': {'angle': 90}}]}},"
    "{'keys': {'a': [{'time': 0, 'rotation': {'angle': 450}}]}}]}";

static void offer(gf_pose *pose, size_t clip, float seconds, float weight)
{
    assert_ok(gf_pose_add_clip(pose, NULL, clip, seconds, weight, &test_error));
}

static void leave(gf_pose *pose, gf_clip_sample sample)
{
    sample.source = pose->model;
    sample.span = sample.weight = 1;
    gf_pose_queue_clip(pose, &sample);
}

static void update(gf_pose *pose)
{
    assert_ok(gf_pose_update(pose, &test_error));
}

static void each_bone_gets_the_mean_of_the_clips_that_key_it(void **state)
{
    gf_pose *pose = test_rest_pose(test_model(two_bones));
    offer(pose, SLIDE_A, 1, 3);
    offer(pose, LIFT_A, 1, 1);
    offer(pose, SLIDE_B, 0.5f, 0.1f);
    offer(pose, TURN, 0, 0);
    update(pose);
    assert_vertex(pose, 0, 6, 2, 0);
    assert_vertex(pose, 1, 4, 0, 0);
    update(pose);
    assert_vertex(pose, 0, 6, 2, 0);
    offer(pose, TURN, 0, 1);
    offer(pose, SAME_TURN_FAR_SIDE, 0, 1);
    update(pose);
    assert_vertex(pose, 2, 0, 1, 0);
    assert_vertex(pose, 1, 0, 0, 0);
    assert_fails(gf_pose_add_clip(pose, NULL, 0, NAN, 1, &test_error), GF_ERROR_ARGUMENT, "finite");
    assert_fails(gf_pose_add_clip(pose, NULL, 5, 0, 1, &test_error), GF_ERROR_ARGUMENT, "no clip 5");
    gf_pose_destroy(pose);
}

static void a_player_leaves_only_its_last_sample(void **state)
{
    gf_pose *pose = test_rest_pose(test_model(two_bones));
    for (int replaces = 0; replaces < 2; replaces++) {
        leave(pose, (gf_clip_sample){.player = 1, .clip = SLIDE_A, .t = 1, .replaces = replaces});
        leave(pose, (gf_clip_sample){.player = 2, .clip = LIFT_A, .t = 1, .replaces = replaces});
        leave(pose, (gf_clip_sample){.player = 1, .clip = SLIDE_A, .t = 0.25f, .replaces = replaces});
        leave(pose, (gf_clip_sample){.player = 3, .clip = SLIDE_B, .t = 1, .replaces = replaces});
        update(pose);
        assert_vertex(pose, 0, replaces ? 2 : 1, replaces ? 0 : 4, 0);
        assert_vertex(pose, 1, 8, 0, 0);
    }
    gf_pose_destroy(pose);
}

static void low_quality_takes_the_later_key_only_past_the_middle(void **state)
{
    gf_pose *pose = test_rest_pose(test_model(two_bones));
    leave(pose, (gf_clip_sample){.player = 1, .clip = SLIDE_A, .t = 0.5f, .nearest = true});
    leave(pose, (gf_clip_sample){.player = 2, .clip = SLIDE_B, .t = 0.501f, .nearest = true});
    update(pose);
    assert_vertex(pose, 0, 0, 0, 0);
    assert_vertex(pose, 1, 8, 0, 0);
    gf_pose_destroy(pose);
}

static void a_pose_outlasts_a_clip_that_ended_but_not_one_cut_short(void **state)
{
    for (int ended = 0; ended < 2; ended++) {
        gf_pose *pose = test_rest_pose(test_model(two_bones));
        leave(pose, (gf_clip_sample){.player = 1, .clip = SLIDE_A, .t = ended ? 1 : 0.5f});
        update(pose);
        update(pose);
        assert_vertex(pose, 0, ended ? 8 : 4, 0, 0);
        leave(pose, (gf_clip_sample){.player = 2, .clip = SLIDE_B, .t = 0.5f});
        update(pose);
        assert_vertex(pose, 0, ended ? 8 : 0, 0, 0);
        gf_pose_destroy(pose);
    }
}

static void another_models_clip_is_matched_by_name(void **state)
{
    gf_pose *pose = test_rest_pose(test_model(two_bones));
    gf_model *other = test_model("{'format': 'gfrig', 'bones': [{'name': 'b'}, {'name': 'c'}], 'clips': ["
                                 "{'keys': {'b': [{'time': 0, 'offset': [0, 0, 3]}], 'c': [{'time': 0}]}},"
                                 "{'name': 'odd', 'keys': {'c': [{'time': 0}]}}]}");
    assert_fails(gf_pose_add_clip(pose, other, 1, 0, 1, &test_error), GF_ERROR_ARGUMENT, "\"odd\" keys no bone");
    assert_ok(gf_pose_add_clip(pose, other, 0, 0, 1, &test_error));
    gf_model_destroy(other);
    update(pose);
    assert_vertex(pose, 0, 0, 0, 0);
    assert_vertex(pose, 1, 0, 0, 3);
    gf_pose_destroy(pose);
}

static void clips_are_found_by_name(void **state)
{
    gf_model *model = test_model(two_bones);
    size_t clip;
    assert_ok(gf_model_find_clip(model, "Slide B", &clip, &test_error));
    assert_int_equal(clip, SLIDE_B);
    assert_fails(gf_model_find_clip(model, "run", &clip, &test_error), GF_ERROR_ARGUMENT, "\"slide a\", \"lift a\"");
    gf_model_destroy(model);
}

/* The "vertices" of one frame of the worm, whose two clips key different bones. */
static const char *traced_vertices(const char *events, int frame)
{
    const char *folder = test_folder();
    const char *json = test_format(
        "{'frames': 12, 'nodes': [{'type': 'model', 'name': 'm', 'file': 'Worm.glb'}], 'events': [%s]}", events);
    const char *scene = test_write_text(folder, "scene.json", test_requoted(json));
    test_output traced =
        test_run("cp golden/models/Worm.glb %s && goldframe trace %s --frames %d", folder, scene, frame);
    assert_exit(traced, 0);
    const char *start = strstr(traced.out, "\"vertices\"");
    assert_non_null(start);
    return test_format("%.*s", (int)strcspn(start, "]"), start);
}

static void swapping_clips_every_three_frames_gives_each_its_own_pose(void **state)
{
    const char *swaps[4], *all = "";
    for (int i = 0; i < 4; i++) {
        swaps[i] =
            test_format("{'frame': %d, 'node': 'm', 'call': 'stop_all'}, {'frame': %d, 'node': 'm', 'call': 'run',"
                        "'action': {'type': 'Animate3D', 'clip': %d, 'from': 0.5}},",
                        3 * i, 3 * i, i % 2);
        all = test_format("%s%s", all, swaps[i]);
    }
    for (int frame = 3; frame < 12; frame += 2)
        assert_string_equal(traced_vertices(all, frame), traced_vertices(swaps[frame / 3], frame));
    assert_string_not_equal(traced_vertices(all, 4), traced_vertices(all, 7));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_bone_gets_the_mean_of_the_clips_that_key_it),
        cmocka_unit_test(a_player_leaves_only_its_last_sample),
        cmocka_unit_test(low_quality_takes_the_later_key_only_past_the_middle),
        cmocka_unit_test(a_pose_outlasts_a_clip_that_ended_but_not_one_cut_short),
        cmocka_unit_test(another_models_clip_is_matched_by_name),
        cmocka_unit_test(clips_are_found_by_name),
        cmocka_unit_test(swapping_clips_every_three_frames_gives_each_its_own_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
