#include "support/models.h"

#include <math.h>

const char *test_requoted(const char *text)
{
    char *json = (char *)test_format("%s", text);
    for (char *quote = strchr(json, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return json;
}

static gf_status parse(const char *text, gf_model **out)
{
    const char *json = test_requoted(text);
    return gf_model_parse(json, strlen(json), NULL, (gf_model_options){0}, out, &test_error);
}

gf_model *test_model(const char *json)
{
    gf_model *model;
    assert_ok(parse(json, &model));
    return model;
}

gf_model *test_model_file(const char *path)
{
    gf_model *model;
    assert_ok(gf_model_load(path, &model, &test_error));
    return model;
}

gf_status test_try_model(const char *json)
{
    gf_model *model;
    gf_status status = parse(json, &model);
    assert_true((status == GF_OK) == (model != NULL));
    gf_model_destroy(model);
    return status;
}

gf_pose *test_rest_pose(gf_model *model)
{
    gf_pose *pose;
    assert_ok(gf_pose_create(model, GF_ISA_BEST, &pose, &test_error));
    gf_model_destroy(model);
    return pose;
}

gf_pose *test_pose_at(gf_model *model, float seconds)
{
    gf_pose *pose = test_rest_pose(model);
    assert_ok(gf_pose_add_clip(pose, NULL, 0, seconds, 1, &test_error));
    assert_ok(gf_pose_update(pose, &test_error));
    return pose;
}

void test_near(gf_vec3 actual, gf_vec3 expected, float tolerance, const char *file, int line)
{
    if (!(fabsf(actual.x - expected.x) <= tolerance && fabsf(actual.y - expected.y) <= tolerance &&
          fabsf(actual.z - expected.z) <= tolerance))
        fail_msg("%s:%d: (%g, %g, %g) is not (%g, %g, %g)", file, line, actual.x, actual.y, actual.z, expected.x,
                 expected.y, expected.z);
}

bool test_same_model(const gf_model *a, const gf_model *b)
{
    gf_buffer first = {0}, second = {0};
    gf_model_serialize(a, &first);
    gf_model_serialize(b, &second);
    bool same = first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
    gf_buffer_free(&first);
    gf_buffer_free(&second);
    return same;
}

void test_exercise_model(const gf_model *model)
{
    gf_pose *pose = test_rest_pose(gf_model_retain(model));
    gf_draw_list *list;
    for (size_t clip = 0; clip < model->clip_count; clip++)
        assert_ok(gf_pose_add_clip(pose, NULL, clip, model->clips[clip].length * 0.4f, 1, &test_error));
    assert_ok(gf_pose_update(pose, &test_error));
    assert_ok(gf_draw_list_create(&list, &test_error));
    assert_ok(gf_draw_list_begin(list, 16, 16, &test_error));
    assert_ok(gf_draw_list_add_pass(list, NULL, &test_error));
    gf_model_style style = gf_model_style_defaults();
    style.shading = GF_SHADING_HEADLIGHT;
    style.show_bones = true;
    for (int draw = GF_PRIMITIVE_TRIANGLES; draw <= GF_PRIMITIVE_POINTS; draw++) {
        style.draw = (gf_primitive)draw;
        assert_ok(gf_pose_draw(pose, list, &style, &test_error));
    }
    gf_draw_list_destroy(list);
    gf_pose_destroy(pose);
}
