/* Rig files, damaged files of every format, and the info command. */
#include "support/models.h"

#include <jansson.h>

static const char *const samples[] = {"golden/models/Worm.glb", "golden/models/Fork.glb", "golden/models/flag.c3t",
                                      "golden/models/arm.gfrig"};

static void a_rig_may_be_typed_loosely(void **state)
{
    gf_model *neat = test_model("{'format': 'gfrig', 'version': 1, 'bones': [{'name': 'a', 'scale': [2, 2, 2]}],"
                                "'meshes': [{'vertices': [{'position': [0, 0, 0]}, {'position': [1, 0, 0]},"
                                "{'position': [1, 1, 0]}, {'position': [0, 1, 0]}],"
                                "'faces': [[0, 1, 2], [0, 2, 3]], 'wrap': ['clamp', 'clamp']}]}");
    gf_model *loose = test_model("\xEF\xBB\xBF// mine\r\n{'Format': 'GFRIG',"
                                 "'Bones': [{'NAME': 'a', 'parent': null, 'scale': 2,},],\r\n"
                                 "'meshes': [{'vertices': [[0, 0, 0], [1.0, 0, 0], [1, 1e0, 0], [0, 1, 0]],"
                                 "'texture': null, 'faces': [[0, 1, 2.0, 3]], 'wrap': 'Clamp'}]}");
    gf_model *other = test_model_file("golden/models/cube.gfrig");
    assert_true(test_same_model(neat, loose));
    assert_false(test_same_model(neat, other));
    gf_model_destroy(neat);
    gf_model_destroy(loose);
    gf_model_destroy(other);
}

static void a_rigs_mistakes_have_their_line(void **state)
{
    const char *const faults[][2] = {
        {"'version': 2, 'morphs': []", "version 2"},
        {"'bone': []", "did you mean \"bones\""},
        {"'bones': [{'name': 'a'}, {'name': 'a'}]", "two bones are named \"a\""},
        {"'bones': [{'name': 'a', 'parent': 'b'}, {'name': 'b', 'parent': 'a'}]", "must come before"},
        {"'bones': [{'name': 'hand'}, {'name': 'b', 'parent': 'hnad'}]", "did you mean \"hand\""},
        {"'bones': [{'name': 'a', 'rotation': [0, 0, 0, 0]}]", "all zero"},
        {"'bones': [{'name': 'a', 'rotation': {'axis': [0, 0, 0]}}]", "axis"},
        {"'bones': [{'name': 'a'}], 'clips': [{'keys': {'a': [{'time': 2}, {'time': 1}]}}]", "which rise"},
        {"'clips': [{'keys': {'a': []}}]", "no bone is named \"a\""},
        {"'meshes': [{'faces': []}]", "vertices"},
        {"'meshes': [{'vertices': [[0, 0, 0]], 'faces': [[0, 0, 1]]}]", "face 0 uses vertex 1"},
        {"'meshes': [{'vertices': [[0, 0, 0]], 'faces': [0, 0, 0]}]", "three or more"},
        {"'meshes': [{'vertices': [[0, 0, 0], {'position': [0, 0, 0], 'uv': [0, 0]}], 'faces': []}]", "needs a \"uv\""},
        {"'meshes': [{'vertices': [[0, 0, 0]], 'faces': [], 'texture': 'a.png'}]", "needs a \"uv\""},
    };
    for (size_t i = 0; i < GF_COUNT(faults); i++) {
        assert_int_not_equal(test_try_model(test_format("{'format': 'gfrig',\n%s}", faults[i][0])), GF_OK);
        assert_contains(test_error.message, faults[i][1]);
        assert_string_equal(test_error.place, "line 2");
    }
}

/* Cuts a file short, or changes two bytes: mostly digits, which leave its JSON whole. */
static void check_damage(uint32_t number)
{
    uint64_t state = number;
    const char *path = samples[number % GF_COUNT(samples)];
    size_t size;
    char *data = (char *)test_read(path, &size);
    bool is_cut = number % 5 == 0;
    if (is_cut)
        size = 4 + test_random(&state) % (size - 6);
    for (int changed = 0; !is_cut && changed < 2;) {
        char *byte = data + test_random(&state) % size;
        bool is_digit = *byte >= '0' && *byte <= '9';
        if (is_digit || test_random(&state) % 32 == 0) {
            *byte = (char)(is_digit ? '0' + test_random(&state) % 10 : test_random(&state));
            changed++;
        }
    }
    gf_model *model;
    if (gf_model_parse(data, size, path, (gf_model_options){0}, &model, &test_error) == GF_OK) {
        assert_false(is_cut);
        test_exercise_model(model);
        gf_model_destroy(model);
    } else if (strcmp(test_error.file, path) != 0 || !test_error.place[0]) {
        fail_msg("no file or no place in: %s", test_error.message);
    }
}

static void a_damaged_file_is_refused_with_a_place_or_can_be_drawn(void **state)
{
    test_cases(2000, check_damage);
}

static void the_format_is_told_by_content(void **state)
{
    const char *folder = test_folder();
    assert_exit(test_run("cp golden/models/Worm.glb %s/a.c3t && goldframe info %s/a.c3t", folder, folder), 0);
    const char *const others[][3] = {
        {"a.glb", "version https://git-lfs.github.com/spec/v1\n", "Git LFS"},
        {"a.glb", "", "empty"},
        {"a.glb", "GLTF", "neither"},
        {"a.blend", "BLENDER-v304", "goldframe_export.py"},
        {"a.obj", "v 0 0 0", "OBJ"},
        {"a.json", "{\"nodes\": []}", "no model"},
    };
    for (size_t i = 0; i < GF_COUNT(others); i++) {
        test_output output = test_run("goldframe info %s", test_write_text(folder, others[i][0], others[i][1]));
        assert_exit(output, 2);
        assert_contains(output.err, others[i][2]);
    }
}

static void a_missing_texture_is_named_with_the_way_round_it(void **state)
{
    const char *folder = test_folder();
    const char *scene =
        test_write_text(folder, "scene.json", test_requoted("{'nodes': [{'type': 'model', 'file': 'flag.c3t'}]}"));
    test_output output = test_run("cp golden/models/flag.c3t %s && goldframe trace %s", folder, scene);
    assert_exit(output, 2);
    assert_contains(output.err, "balloon.tga");
    assert_contains(output.err, "\"texture\": null");
    assert_exit(test_run("goldframe trace %s --set /nodes/0/texture=null", scene), 0);
    assert_exit(test_run("goldframe info %s/flag.c3t --no-textures", folder), 0);
}

static void info_lists_meshes_bones_clips_and_bounds(void **state)
{
    const char *text = test_run("goldframe info golden/models/arm.gfrig").out;
    assert_contains(text, "\"arm\": 24 vertices, 44 triangles, up to 2 bones a vertex");
    assert_contains(text, "\"hand\", on \"fore\"");
    assert_contains(text, "\"reach\": 1.000 s");
    assert_contains(text, "4.8");
    json_t *report = json_loads(test_run("goldframe info --json golden/models/Worm.glb").out, 0, NULL);
    int influences = 0, targets = 0;
    const char *clip = "";
    double length = 0, right = 0;
    assert_int_equal(json_unpack(report, "{s:[{s:i, s:i}], s:[{s:s, s:F}], s:{s:[F]}}", "meshes", "influences",
                                 &influences, "morph_targets", &targets, "clips", "name", &clip, "length", &length,
                                 "bounds", "max", &right),
                     0);
    assert_true(influences == 6 && targets == 2 && length == 2 && right > 2.999 && right < 3.001);
    assert_string_equal(clip, "flex");
    json_decref(report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rig_may_be_typed_loosely),
        cmocka_unit_test(a_rigs_mistakes_have_their_line),
        cmocka_unit_test(a_damaged_file_is_refused_with_a_place_or_can_be_drawn),
        cmocka_unit_test(the_format_is_told_by_content),
        cmocka_unit_test(a_missing_texture_is_named_with_the_way_round_it),
        cmocka_unit_test(info_lists_meshes_bones_clips_and_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
