/* Bundles. One small model is written in every binary version: a triangle, skinned to the second of two bones. */
#include "support/models.h"
#include "support/pictures.h"

#include <math.h>

static void word(gf_buffer *out, size_t value)
{
    gf_buffer_add(out, &(uint32_t){(uint32_t)value}, 4);
}

static void text(gf_buffer *out, const char *string)
{
    word(out, strlen(string));
    gf_buffer_add_text(out, string);
}

#define FLOATS(out, ...) gf_buffer_add(out, (const float[]){__VA_ARGS__}, sizeof((const float[]){__VA_ARGS__}))

static void shift(gf_buffer *out, float x, float y, float z)
{
    gf_buffer_add(out, gf_mat4_translation(x, y, z).m, sizeof(gf_mat4));
}

static void write_mesh(gf_buffer *out, int version)
{
    const struct {
        size_t usage, size;
        const char *name;
    } attributes[] = {
        {0, 3, "POSITION"}, {9, 1, "TANGENT"}, {2, 2, "TEX_COORD"}, {4, 4, "BLEND_WEIGHT"}, {5, 4, "BLEND_INDEX"}};
    if (version > 1)
        word(out, 1);
    word(out, GF_COUNT(attributes));
    for (size_t i = 0; i < GF_COUNT(attributes); i++) {
        if (version == 1)
            word(out, attributes[i].usage);
        word(out, attributes[i].size);
        if (version > 1) {
            text(out, "GL_FLOAT");
            text(out, test_format("VERTEX_ATTRIB_%s", attributes[i].name));
        }
    }
    /* No triangle uses vertex 0; and the third weight, which follows a 0, does not count. */
    word(out, 4 * 14);
    for (int v = 0; v < 4; v++)
        FLOATS(out, (float)v, 1, 0, NAN, 0, 0.25f, 1, 0, 0.5f, 0, 0, 0, 99, 0);
    if (version > 1) {
        word(out, 1);
        text(out, "triangle");
    }
    word(out, 3);
    gf_buffer_add(out, (uint16_t[]){3, 1, 2}, 6);
    if (version >= 6)
        FLOATS(out, [5] = 0);
}

static void write_material(gf_buffer *out, int version)
{
    if (version == 1) {
        text(out, "skin.tga");
        return;
    }
    word(out, 1);
    text(out, "paint");
    FLOATS(out, [13] = 0);
    word(out, 2);
    for (int i = 0; i < 2; i++) {
        text(out, "map");
        text(out, i ? "skin.tga" : "bumps.png");
        FLOATS(out, 0, 0, 1, 1);
        text(out, i ? "DIFFUSE" : "NORMAL");
        text(out, "REPEAT");
        text(out, "CLAMP");
    }
}

static void write_joints(gf_buffer *out)
{
    word(out, 1);
    text(out, "tip");
    shift(out, 0, -3, 0);
}

static void write_node(gf_buffer *out, const char *name, bool is_marked, float y, float z)
{
    text(out, name);
    gf_buffer_add(out, &(uint8_t){is_marked}, 1);
    shift(out, 0, y, z);
}

static void write_nodes(gf_buffer *out, int version)
{
    if (version == 1) {
        text(out, "skin");
        shift(out, 9, 9, 9);
        write_joints(out);
        text(out, "root");
        shift(out, 0, 1, 0);
        word(out, 1);
        text(out, "tip");
        text(out, "root");
        shift(out, 0, 2, 0);
        return;
    }
    word(out, 2);
    write_node(out, "body", false, 0, 7);
    word(out, 1);
    text(out, "triangle");
    text(out, "paint");
    write_joints(out);
    gf_buffer_add(out, (uint32_t[]){1, 1, 0, 0}, 16); /* one UV mapping, of one texture; no children */
    write_node(out, "root", false, 1, 0);
    gf_buffer_add(out, (uint32_t[]){0, 1}, 8);
    write_node(out, "tip", true, 2, 0);
    gf_buffer_add(out, (uint32_t[]){0, 0}, 8);
}

/* Over two seconds the tip's scale goes from 1 to 3. It has no translation, or one of 0. */
static void write_clip(gf_buffer *out, int version)
{
    if (version == 3 || version == 4)
        word(out, 1);
    text(out, "grow");
    FLOATS(out, 2);
    word(out, 1);
    text(out, "tip");
    word(out, 2);
    for (int key = 0; key < 2; key++) {
        float scale = key ? 3 : 1;
        FLOATS(out, (float)key);
        if (version < 4) {
            FLOATS(out, 0, 0, 0, 1, scale, scale, scale, 0, 0, 0);
        } else {
            gf_buffer_add(out, "\2", 1);
            FLOATS(out, scale, scale, scale);
        }
    }
}

static gf_buffer bundle_of(int version)
{
    void (*const writers[])(gf_buffer *, int) = {write_clip, write_nodes, write_material, write_mesh};
    const size_t types[] = {3, version == 1 ? 36 : 2, 16, 34}, table_end = 10 + 4 * 13;
    gf_buffer out = {0}, sections = {0};
    gf_buffer_add(&out, (uint8_t[]){'C', '3', 'B', 0, 0, (uint8_t)version}, 6);
    word(&out, 4);
    for (size_t i = 0; i < 4; i++) {
        gf_buffer_add_text(&sections, "slack");
        text(&out, "x");
        word(&out, types[i]);
        word(&out, table_end + sections.size);
        writers[i](&sections, version);
    }
    gf_buffer_add(&out, sections.data, sections.size);
    gf_buffer_free(&sections);
    return out;
}

static gf_status parse(const void *data, size_t size, gf_model **out)
{
    return gf_model_parse(data, size, NULL, (gf_model_options){.skip_textures = true}, out, &test_error);
}

static void every_binary_version_gives_the_same_pose(void **state)
{
    for (int version = 1; version <= 10; version++) {
        gf_buffer file = bundle_of(version);
        gf_model *model;
        if (version == 2 || version == 10) {
            assert_fails(parse(file.data, file.size, &model), GF_ERROR_FORMAT, "byte 4: the version is 0.");
        } else {
            assert_ok(parse(file.data, file.size, &model));
            assert_true(model->vertex_count == 3 && model->bone_count == 2 && model->parts[0].mesh->indices[0] == 2);
            float z = version > 6 ? 7 : 0;
            gf_pose *rest = test_rest_pose(gf_model_retain(model)), *pose = test_pose_at(model, 1);
            assert_vertex(rest, 0, 1, 1, z);
            assert_vertex(pose, 2, 6, -3, z);
            gf_pose_destroy(rest);
            gf_pose_destroy(pose);
        }
        gf_buffer_free(&file);
    }
}

static void a_tga_is_held_upside_down_and_premultiplied_by_the_engines_rule(void **state)
{
    const char *folder = test_folder();
    gf_buffer file = bundle_of(7);
    const char *path = test_write(folder, "a.c3b", file.data, file.size);
    gf_model *model;
    gf_image *picture = test_picture(8, 8, 2), *replacement;
    assert_fails(gf_model_load(path, &model, &test_error), GF_ERROR_IO, "skin.tga");
    const char *texture = test_save_picture(folder, "skin.tga", picture);
    gf_image_flip_rows(picture);
    for (int premultiplied = 0; premultiplied < 2; premultiplied++) {
        gf_model_options options = {.premultiply_only_color_png = !premultiplied};
        assert_ok(gf_model_load_with(path, options, &model, &test_error));
        assert_ok(gf_model_load_texture(model, texture, options, &replacement, &test_error));
        const gf_part *part = model->parts;
        assert_same_picture(picture, part->material.texture);
        assert_same_picture(picture, replacement);
        assert_true(part->material.wrap_u == GF_WRAP_REPEAT && part->material.wrap_v == GF_WRAP_CLAMP);
        assert_true(part->mesh->texcoords[0].y == 0.75f);
        gf_image_premultiply(picture);
        gf_image_destroy(replacement);
        gf_model_destroy(model);
    }
    gf_image_destroy(picture);
    gf_buffer_free(&file);
}

static void a_cut_or_a_count_of_four_billion_is_refused_at_its_byte(void **state)
{
    for (int version = 1; version <= 7; version += 3) {
        gf_buffer file = bundle_of(version);
        gf_model *model;
        for (size_t size = 4; size < file.size; size++)
            assert_fails(parse(file.data, size, &model), GF_ERROR_FORMAT, "byte ");
        /* As a float, these bytes are a NaN. */
        for (size_t at = 6; at + 4 <= file.size; at++) {
            char kept[4];
            memcpy(kept, file.data + at, 4);
            memset(file.data + at, 0xFF, 4);
            if (parse(file.data, file.size, &model) == GF_OK)
                test_exercise_model(model);
            else
                assert_contains(test_error.place, "byte ");
            gf_model_destroy(model);
            memcpy(file.data + at, kept, 4);
        }
        gf_buffer_free(&file);
    }
}

static const char *text_bundle(const char *version, const char *nodes)
{
    return test_format(
        "{'version': '%s', 'meshes': [{'attributes': [{'size': 3, 'attribute': 'VERTEX_ATTRIB_POSITION'},"
        "{'size': 2, 'attribute': 'VERTEX_ATTRIB_TEX_COORD'}], 'vertices': [1, 0, 0, 0, 0],"
        "'parts': [{'id': 'p', 'indices': [0, 0, 0]}, {'id': 'bad', 'indices': [0, 1, 0]}]}],\n"
        "'materials': [{'id': 'm', 'textures': [{'type': 'DIFFUSE', 'filename': 'Map #1'}]}],"
        "'animations': [{'length': 1, 'bones': [{'boneId': 'n',"
        "'keyframes': [{'keytime': 0, 'translation': [0, 0, 1]}]}]}],\n"
        "'nodes': [%s]}",
        version, nodes);
}

static void a_keyed_node_keeps_its_transform_and_a_keyed_bone_does_not(void **state)
{
    const char *node = "'id': 'n', 'parts': [{'meshpartid': 'p', 'materialid': 'm'}],"
                       "'transform': [2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 5, 0, 1]";
    const struct {
        const char *version, *nodes;
        gf_vec3 vertex;
    } cases[] = {
        {"0.7", test_format("{%s}", node), {2, 5, 2}},
        {"0.6", test_format("{%s}", node), {1, 0, 1}},
        {"0.6", test_format("{%s}, {}", node), {2, 5, 2}},
        {"0.9", test_format("{'skeleton': true, 'children': [{%s}]}", node), {1, 0, 1}},
    };
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        gf_pose *pose = test_pose_at(test_model(text_bundle(cases[i].version, cases[i].nodes)), 0);
        assert_vertex(pose, 0, cases[i].vertex.x, cases[i].vertex.y, cases[i].vertex.z);
        gf_pose_destroy(pose);
    }
}

static void faults_in_text_have_their_line(void **state)
{
    assert_fails(test_try_model(text_bundle("1.2", "")), GF_ERROR_FORMAT, "the version is \"1.2\"");
    assert_fails(test_try_model(text_bundle("0.7", "{'parts': [{'meshpartid': 'q'}]}")), GF_ERROR_FORMAT,
                 "line 3: no mesh has a part named \"q\"");
    assert_fails(test_try_model(text_bundle("0.7", "{'parts': [{'meshpartid': 'bad'}]}")), GF_ERROR_FORMAT,
                 "line 1: index 1 of part \"bad\" is 1");
    assert_fails(test_try_model(text_bundle("0.7", "{'transform': [1]}")), GF_ERROR_FORMAT, "line 3: \"transform\"");
}

/* The fuzzer starts from these two. */
static void the_stored_samples_are_what_this_file_writes(void **state)
{
    for (int version = 1; version <= 7; version += 6) {
        gf_buffer file = bundle_of(version);
        size_t size;
        const char *stored = test_read(test_format("tests/cocos/import/samples/triangle-0.%d.c3b", version), &size);
        assert_int_equal(size, file.size);
        assert_memory_equal(stored, file.data, size);
        gf_buffer_free(&file);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_binary_version_gives_the_same_pose),
        cmocka_unit_test(a_tga_is_held_upside_down_and_premultiplied_by_the_engines_rule),
        cmocka_unit_test(a_cut_or_a_count_of_four_billion_is_refused_at_its_byte),
        cmocka_unit_test(a_keyed_node_keeps_its_transform_and_a_keyed_bone_does_not),
        cmocka_unit_test(faults_in_text_have_their_line),
        cmocka_unit_test(the_stored_samples_are_what_this_file_writes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
