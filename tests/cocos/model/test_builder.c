/* The bone model, through the public calls. */
#include "support/models.h"

#include "base/quaternion.h"

#include <fenv.h>
#include <math.h>

static gf_model_builder *new_builder(void)
{
    gf_model_builder *builder;
    assert_ok(gf_model_builder_create(&builder, &test_error));
    return builder;
}

static gf_model *finish(gf_model_builder *builder)
{
    gf_model *model;
    assert_ok(gf_model_builder_finish(builder, &model, &test_error));
    gf_model_builder_destroy(builder);
    return model;
}

static gf_bone_place place(float x, float degrees, float length)
{
    gf_bone_place made = gf_bone_place_defaults();
    made.offset.x = x;
    made.rotation = gf_quat_from_axis((gf_vec3){0, 0, 1}, degrees);
    made.length = length;
    return made;
}

static void add_bone(gf_model_builder *builder, size_t parent, gf_bone_place rest)
{
    assert_ok(gf_model_builder_add_bone(builder, NULL, parent, &rest, &test_error));
}

static void add_key(gf_model_builder *builder, size_t bone, float seconds, gf_bone_place keyed)
{
    assert_ok(gf_model_builder_add_key(builder, bone, seconds, &keyed, &test_error));
}

/* A mesh of one vertex. */
static gf_status add_point(gf_model_builder *builder, gf_vec3 position, size_t influences, const uint32_t *bones,
                           const float *weights)
{
    gf_mesh_desc mesh = gf_mesh_defaults();
    mesh.vertex_count = 1;
    mesh.positions = &position;
    mesh.indices = (const uint32_t[]){0, 0, 0};
    mesh.index_count = 3;
    mesh.influences = influences;
    mesh.bones = bones;
    mesh.weights = weights;
    return gf_model_builder_add_mesh(builder, &mesh, &test_error);
}

static void add_follower(gf_model_builder *builder, gf_vec3 position, uint32_t bone, float weight)
{
    assert_ok(add_point(builder, position, 1, &bone, &weight));
}

static void a_vertex_goes_into_its_bone_and_then_out(void **state)
{
    gf_model_builder *builder = new_builder();
    add_bone(builder, GF_NO_PARENT, place(1, 0, 1));
    add_follower(builder, (gf_vec3){2, 0, 0}, 0, 5);
    add_follower(builder, (gf_vec3){2, 0, 0}, 0, 0);
    assert_ok(add_point(builder, (gf_vec3){3, 0, 0}, 0, NULL, NULL));
    assert_ok(gf_model_builder_add_clip(builder, "turn", 0, &test_error));
    add_key(builder, 0, 0, place(1, 90, 7));
    gf_pose *pose = test_pose_at(finish(builder), 0);
    assert_vertex(pose, 0, 1, 1, 0);
    assert_vertex(pose, 1, 2, 0, 0);
    assert_vertex(pose, 2, 3, 0, 0);
    gf_pose_destroy(pose);
}

static void a_length_moves_the_children_and_the_nearest_key_holds(void **state)
{
    const float times[] = {-5, 1, 1.5f, 2, 9}, heads[] = {2.5f, 2.5f, 3.5f, 4.5f, 4.5f};
    gf_model_builder *builder = new_builder();
    add_bone(builder, GF_NO_PARENT, place(0, 90, 1));
    add_bone(builder, 0, place(0.5f, 0, 1));
    assert_ok(gf_model_builder_add_clip(builder, "grow", 0, &test_error));
    add_key(builder, 0, 1, place(0, 90, 2));
    add_key(builder, 0, 2, place(0, 90, 4));
    gf_model *model = finish(builder);
    assert_true(gf_model_clip_length(model, 0) == 2);
    for (size_t i = 0; i < GF_COUNT(times); i++) {
        gf_pose *pose = test_pose_at(gf_model_retain(model), times[i]);
        gf_mat4 frame = gf_pose_bone(pose, 1);
        gf_vec3 low, high;
        gf_pose_bounds(pose, &low, &high);
        assert_near(((gf_vec3){frame.m[12], frame.m[13], frame.m[14]}), 0, heads[i], 0, 1e-5f);
        assert_near(high, 0, heads[i] + 1, 0, 1e-5f);
        gf_pose_destroy(pose);
    }
    gf_model_destroy(model);
}

static void check_rest(uint32_t number)
{
    enum { BONES = 7 };
    uint64_t state = number;
    uint32_t bones[BONES];
    float weights[BONES];
    gf_model_builder *builder = new_builder();
    for (uint32_t i = 0; i < BONES; i++) {
        gf_bone_place rest = place(test_random_float(&state, -1, 1), 0, test_random_float(&state, 0, 2));
        rest.rotation = (gf_quat){test_random_float(&state, -2, 2), 0.3f, test_random_float(&state, -2, 2), 1};
        rest.scale.y = test_random_float(&state, 0.7f, 1.5f);
        add_bone(builder, i % 4 ? test_random(&state) % i : GF_NO_PARENT, rest);
        bones[i] = i;
        weights[i] = test_random_float(&state, 0, 3);
    }
    assert_ok(add_point(builder, (gf_vec3){1, -2, 3}, BONES, bones, weights));
    gf_pose *pose = test_rest_pose(finish(builder));
    assert_vertex(pose, 0, 1, -2, 3);
    gf_pose_destroy(pose);
}

static void at_rest_no_vertex_moves(void **state)
{
    test_cases(100, check_rest);
}

/* Every joint bends alike, so the chain lies along half of a regular polygon. */
static gf_pose *bend_chain(uint32_t count)
{
    gf_model_builder *builder = new_builder();
    for (size_t i = 0; i < count; i++)
        add_bone(builder, i ? i - 1 : GF_NO_PARENT, place(0, 0, 1));
    add_follower(builder, (gf_vec3){(float)count, 0, 0}, count - 1, 1);
    assert_ok(gf_model_builder_add_clip(builder, "bend", 0, &test_error));
    for (size_t i = 0; i < count; i++) {
        add_key(builder, i, 0, place(0, 0, 1));
        add_key(builder, i, 1, place(0, 360 / (float)count, 1));
    }
    return test_pose_at(finish(builder), 0.5f);
}

static void chains_of_61_and_300_bones_bend_to_the_tip(void **state)
{
    const uint32_t counts[] = {61, 300};
    for (size_t i = 0; i < GF_COUNT(counts); i++) {
        gf_pose *pose = bend_chain(counts[i]);
        float height = (float)(1 / tan(acos(0) / counts[i]));
        assert_near(gf_pose_vertices(pose, NULL)[0], -1, height, 0, 2e-5f * (float)counts[i]);
        gf_pose_destroy(pose);
    }
}

static void the_hosts_rounding_mode_changes_nothing(void **state)
{
    gf_pose *usual = test_pose_at(test_model_file("golden/models/fork.gfrig"), 0.3f);
    fesetround(FE_UPWARD);
    gf_pose *upward = test_pose_at(test_model_file("golden/models/fork.gfrig"), 0.3f);
    assert_int_equal(fegetround(), FE_UPWARD);
    fesetround(FE_TONEAREST);
    size_t count;
    const gf_vec3 *vertices = gf_pose_vertices(usual, &count);
    assert_memory_equal(vertices, gf_pose_vertices(upward, NULL), count * sizeof *vertices);
    gf_pose_destroy(usual);
    gf_pose_destroy(upward);
}

static void mistakes_are_named_and_leave_the_builder_usable(void **state)
{
    gf_model_builder *builder = new_builder();
    gf_error *error = &test_error;
    gf_bone_place flat = place(0, 0, 1), not_finite = place(NAN, 0, 1);
    flat.scale.z = 0;
    assert_fails(gf_model_builder_add_bone(builder, "a", 0, NULL, error), GF_ERROR_ARGUMENT, "only 0 have been added");
    assert_fails(gf_model_builder_add_bone(builder, "a", GF_NO_PARENT, &flat, error), GF_ERROR_ARGUMENT, "scale");
    assert_fails(gf_model_builder_add_bone(builder, "a", GF_NO_PARENT, &not_finite, error), GF_ERROR_ARGUMENT,
                 "finite");
    add_bone(builder, GF_NO_PARENT, place(0, 0, 1));
    assert_fails(add_point(builder, (gf_vec3){0, 0, 0}, 1, &(uint32_t){1}, &(float){1}), GF_ERROR_ARGUMENT, "bone 1");
    assert_fails(add_point(builder, (gf_vec3){0, 0, 0}, 1, &(uint32_t){0}, &(float){-1}), GF_ERROR_ARGUMENT, "weights");
    assert_fails(add_point(builder, (gf_vec3){0, 0, 0}, 1, NULL, NULL), GF_ERROR_ARGUMENT, "bones and weights");
    assert_fails(add_point(builder, (gf_vec3){0, INFINITY, 0}, 0, NULL, NULL), GF_ERROR_ARGUMENT, "position");
    assert_fails(gf_model_builder_add_mesh(builder, NULL, error), GF_ERROR_ARGUMENT, "needs vertices");
    assert_fails(gf_model_builder_add_key(builder, 0, 0, NULL, error), GF_ERROR_ARGUMENT, "needs a clip");
    assert_fails(gf_model_builder_add_clip(builder, "c", -1, error), GF_ERROR_ARGUMENT, "length");
    assert_ok(gf_model_builder_add_clip(builder, "c", 3, error));
    assert_fails(gf_model_builder_add_key(builder, 1, 0, NULL, error), GF_ERROR_ARGUMENT, "bone 1");
    add_key(builder, 0, 1, place(0, 0, 1));
    assert_fails(gf_model_builder_add_key(builder, 0, 1, NULL, error), GF_ERROR_ARGUMENT, "rise");

    gf_model *model;
    assert_ok(gf_model_builder_finish(builder, &model, error));
    assert_fails(gf_model_builder_add_clip(builder, "late", 0, error), GF_ERROR_ARGUMENT, "already finished");
    assert_true(model->part_count == 0 && gf_model_bone_count(model) == 1 && gf_model_clip_length(model, 0) == 3);
    assert_string_equal(gf_model_bone_name(model, 0), "#0");
    assert_null(gf_model_bone_name(model, 1));
    assert_null(gf_model_clip_name(model, 1));
    gf_model_destroy(model);
    gf_model_builder_destroy(builder);
}

static void a_texture_is_copied_and_prepared(void **state)
{
    gf_image *image;
    assert_ok(gf_image_from_pixels(1, 1, (uint8_t[]){200, 100, 0, 127}, 0, &image, &test_error));
    gf_model_builder *builder = new_builder();
    gf_mesh_desc mesh = gf_mesh_defaults();
    mesh.vertex_count = 3;
    mesh.positions = (const gf_vec3[3]){{0, 0, 0}};
    mesh.texture = image;
    mesh.alpha_mode = GF_ALPHA_MODE_BLEND;
    assert_fails(gf_model_builder_add_mesh(builder, &mesh, &test_error), GF_ERROR_ARGUMENT, "texture coordinates");
    mesh.texcoords = (const gf_vec2[3]){{0, 0}};
    assert_ok(gf_model_builder_add_mesh(builder, &mesh, &test_error));
    gf_model *model = finish(builder);
    assert_int_equal(model->image_count, 1);
    assert_int_equal(gf_image_pixels(model->parts[0].material.texture)[0], 100);
    assert_int_equal(gf_image_pixels(image)[0], 200);
    gf_image_destroy(image);
    gf_model_destroy(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_vertex_goes_into_its_bone_and_then_out),
        cmocka_unit_test(a_length_moves_the_children_and_the_nearest_key_holds),
        cmocka_unit_test(at_rest_no_vertex_moves),
        cmocka_unit_test(chains_of_61_and_300_bones_bend_to_the_tip),
        cmocka_unit_test(the_hosts_rounding_mode_changes_nothing),
        cmocka_unit_test(mistakes_are_named_and_leave_the_builder_usable),
        cmocka_unit_test(a_texture_is_copied_and_prepared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
