/* Children on bones, blended clips, Euler angles, cameras, and what C can ask of a model. */
#include "support/stage.h"

#include "render/draw/list.h"
#include "render/image/image.h"

#include <math.h>

#define ARM "'type': 'model', 'file': 'golden/models/arm.gfrig'"

static void assert_at(gf_vec3 point, float x, float y, float z)
{
    if (!(fabsf(point.x - x) < 1e-3f && fabsf(point.y - y) < 1e-3f && fabsf(point.z - z) < 1e-3f))
        fail_msg("(%g, %g, %g) should be (%g, %g, %g)", point.x, point.y, point.z, x, y, z);
}

static gf_status try_scene(const char *keys, gf_scene **out)
{
    return gf_scene_load_text(test_requote(test_format("{'size': [200, 100], 'fps': 4, %s}", keys)), NULL, NULL, out,
                              &test_error);
}

static gf_scene *scene_of(const char *keys)
{
    gf_scene *scene;
    assert_ok(try_scene(keys, &scene));
    return scene;
}

static const char *refusal(const char *keys)
{
    gf_scene *scene;
    assert_int_not_equal(try_scene(keys, &scene), GF_OK);
    return test_error.message;
}

/* Where in the window the first vertex of the last draw falls. */
static gf_vec3 last_corner(const char *keys, int frame)
{
    gf_scene *scene = scene_of(keys);
    gf_draw_list *list;
    assert_ok(gf_draw_list_create(&list, &test_error));
    assert_ok(gf_scene_draw(scene, frame, list, &test_error));
    const gf_draw_desc *draw = &list->draws[list->draw_count - 1].desc;
    gf_vec3 clip = gf_mat4_transform_point(draw->matrix, gf_draw_position(draw, 0));
    gf_draw_list_destroy(list);
    gf_scene_destroy(scene);
    return (gf_vec3){(clip.x + 1) * 100, (clip.y + 1) * 50, 0};
}

static gf_pose *posed(const char *path, gf_model **model, const float weights[2], float seconds)
{
    gf_pose *pose;
    assert_ok(gf_model_load(path, model, &test_error));
    assert_ok(gf_pose_create(*model, GF_ISA_BEST, &pose, &test_error));
    for (size_t clip = 0; clip < 2 && clip < gf_model_clip_count(*model); clip++)
        assert_ok(gf_pose_add_clip(pose, NULL, clip, seconds, weights[clip], &test_error));
    assert_ok(gf_pose_update(pose, &test_error));
    gf_model_destroy(*model);
    return pose;
}

static void a_child_stands_in_its_bones_frame(void **state)
{
    gf_model *model;
    gf_pose *pose = posed("golden/models/arm.gfrig", &model, (float[]){1, 0}, 0.5f);
    size_t hand;
    assert_ok(gf_model_find_bone(model, "hand", &hand, &test_error));
    gf_vec3 held = gf_mat4_transform_point(gf_pose_bone(pose, hand), (gf_vec3){1, 2, 0});
    gf_pose_destroy(pose);
    static const char *const engines[] = {"2.0.2", "3.17", "4.0"};
    for (size_t i = 0; i < GF_COUNT(engines); i++) {
        const char *keys =
            test_format("'engine': '%s', 'projection': '2d', 'nodes': [{" ARM ", 'position': [50, 20], 'scale3d': 10,"
                        "'rotation3d': [0, 0, 90], 'actions': [{'type': 'Animate3D'}],"
                        "'children': [{'type': 'color', 'bone': 'hand', 'position': [1, 2], 'size': [1, 1]}]}]",
                        engines[i]);
        assert_at(last_corner(keys, 2), 50 + 10 * held.y, 20 - 10 * held.x, 0);
    }
    assert_contains(refusal("'nodes': [{" ARM ", 'children': [{\n'bone': 'hnad'}]}]"),
                    "line 2: no bone is named \"hnad\"; the nearest is \"hand\"");
    assert_contains(refusal("'nodes': [{'bone': 'hand'}]"), "parent is no model");
}

static void weights_blend_clips_in_any_order(void **state)
{
    static const char *const lists[] = {
        "{'type': 'Animate3D', 'weight': 0.25}, {'type': 'Animate3D', 'clip': 1, 'weight': 0.75}",
        "{'type': 'Animate3D', 'clip': 1, 'weight': 3}, {'type': 'Animate3D'}",
    };
    gf_model *model;
    gf_pose *pose = posed("golden/models/arm.gfrig", &model, (float[]){1, 3}, 0.5f);
    for (size_t i = 0; i < GF_COUNT(lists); i++) {
        gf_scene *scene = scene_of(test_format("'nodes': [{'name': 'it', " ARM ", 'actions': [%s]}]", lists[i]));
        assert_ok(gf_scene_seek(scene, 2, &test_error));
        gf_node_state it =
            test_play_state((test_play){gf_scene_stage(scene), gf_stage_find(gf_scene_stage(scene), "it")});
        const gf_vec3 *expected = gf_pose_vertices(pose, NULL);
        for (size_t v = 0; v < it.vertex_count; v++)
            assert_at(it.vertices[v], expected[v].x, expected[v].y, expected[v].z);
        gf_scene_destroy(scene);
    }
    gf_pose_destroy(pose);
}

static void a_camera_looks_at_its_target(void **state)
{
#define SEEN(camera, corner)                                                                                           \
    "'engine': '3.17', 'camera': {" camera "}, 'nodes': [{'type': 'color', 'position': " corner "}]"
    assert_at(last_corner(SEEN("'eye': [9, 40, 70], 'target': [5, 6, 0]", "[5, 6]"), 0), 100, 50, 0);
    assert_at(last_corner(SEEN("'eye': [0, 0, 10], 'target': [0, 0, 0], 'fov': 90", "[10, 5]"), 0), 150, 75, 0);
    assert_at(last_corner(SEEN("'eye': [0, 10, 0], 'target': [0, 0, 0], 'fov': 90", "[10, 0]"), 0), 150, 50, 0);
    assert_contains(refusal(SEEN("'eye': [1, 2, 3], 'target': [1, 2, 3]", "[0, 0]")), "must be apart");
    assert_contains(refusal(SEEN("'eye': [0, 0, 1], 'target': [0, 0, 0], 'up': [0, 0, 2]", "[0, 0]")), "line of sight");
    assert_contains(refusal(SEEN("'eye': [0, 0, 1], 'target': [0, 0, 0], 'near': 200", "[0, 0]")), "below its \"far\"");
    assert_contains(refusal("'projection': '2d', " SEEN("'eye': [0, 0, 1], 'target': [0, 0, 0]", "[0, 0]")),
                    "must be \"3d\"");
}

static void a_group_fades_and_tints_its_models(void **state)
{
    int levels[2][2];
    for (int cascades = 0; cascades < 2; cascades++) {
        gf_scene *scene = scene_of(test_format(
            "'engine': '3.17', 'nodes': [{%s 'children': [{" ARM ", 'position': [50, 50], 'scale3d': 20}]}]",
            cascades ? "'cascade_opacity': true, 'cascade_color': true, 'opacity': 51, 'color': [255, 0, 255]," : ""));
        gf_image *frame = test_render_frame(scene, 0);
        for (int channel = 0; channel < 2; channel++)
            levels[cascades][channel] = gf_image_at(frame, 100, 50)[channel];
        gf_image_destroy(frame);
        gf_scene_destroy(scene);
    }
    assert_true(levels[0][0] > 100 && levels[0][1] > 100);
    assert_in_range(levels[1][0], levels[0][0] / 5, levels[0][0] / 5 + 1);
    assert_int_equal(levels[1][1], 0);
}

static void the_matrix_helpers_agree_with_one_another(void **state)
{
    gf_mat4 about_x = gf_mat4_rotation(gf_quat_axis_angle((gf_vec3){1, 0, 0}, 20));
    gf_mat4 about_y = gf_mat4_rotation(gf_quat_axis_angle((gf_vec3){0, 1, 0}, 50));
    gf_mat4 about_z = gf_mat4_rotation(gf_quat_axis_angle((gf_vec3){0, 0, 1}, -70));
    gf_vec3 point = {1, 2, 3},
            turned = gf_mat4_transform_point(gf_mat4_product(about_z, gf_mat4_product(about_y, about_x)), point);
    assert_at(gf_mat4_transform_point(gf_mat4_rotation(gf_quat_euler(20, 50, 70)), point), turned.x, turned.y,
              turned.z);

    gf_mat4 view = gf_mat4_look_at((gf_vec3){5, 0, 0}, (gf_vec3){0, 0, 0}, (gf_vec3){0, 1, 0});
    gf_mat4 all = gf_mat4_product(gf_mat4_perspective(90, 2, 1, 9), view), inverse = gf_mat4_identity();
    assert_at(gf_mat4_transform_point(all, (gf_vec3){4, 1, -2}), 1, 1, -1);
    assert_true(gf_mat4_invert(all, &inverse));
    assert_at(gf_mat4_transform_point(inverse, (gf_vec3){0, 0, 1}), -4, 0, 0);
    assert_false(gf_mat4_invert(gf_mat4_scaling(1, 0, 1), &inverse));
}

static void a_models_buffers_are_enough_to_skin_it(void **state)
{
    static const char *const paths[] = {"golden/models/Fork.glb", "golden/models/fork.gfrig", "golden/models/flag.c3t"};
    for (size_t file = 0; file < GF_COUNT(paths); file++) {
        gf_model *model;
        gf_pose *pose = posed(paths[file], &model, (float[]){1, 0}, 0.4f);
        gf_mesh_view mesh = gf_model_mesh(model, 0);
        assert_true(gf_model_mesh_count(model) == 1 && mesh.vertex_count > 0 &&
                    gf_model_mesh(model, 1).vertex_count == 0);
        for (size_t v = 0; v < mesh.vertex_count; v++) {
            gf_vec3 sum = {0, 0, 0};
            for (size_t i = v * mesh.influences; i < (v + 1) * mesh.influences; i++) {
                uint32_t joint = mesh.joints[i];
                gf_mat4 skin = gf_mat4_product(gf_pose_bone(pose, gf_model_joint_bone(model, 0, joint)),
                                               mesh.inverse_binds[joint]);
                gf_vec3 moved = gf_mat4_transform_point(gf_pose_palette(pose, 0)[joint], mesh.positions[v]);
                if (!strstr(paths[file], ".c3t")) /* whose mesh has a transform of its own */
                    assert_at(gf_mat4_transform_point(skin, mesh.positions[v]), moved.x, moved.y, moved.z);
                sum = (gf_vec3){sum.x + mesh.weights[i] * moved.x, sum.y + mesh.weights[i] * moved.y,
                                sum.z + mesh.weights[i] * moved.z};
            }
            assert_at(gf_pose_vertices(pose, NULL)[mesh.first_vertex + v], sum.x, sum.y, sum.z);
        }
        gf_pose_destroy(pose);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_child_stands_in_its_bones_frame),
        cmocka_unit_test(weights_blend_clips_in_any_order),
        cmocka_unit_test(a_camera_looks_at_its_target),
        cmocka_unit_test(a_group_fades_and_tints_its_models),
        cmocka_unit_test(the_matrix_helpers_agree_with_one_another),
        cmocka_unit_test(a_models_buffers_are_enough_to_skin_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
