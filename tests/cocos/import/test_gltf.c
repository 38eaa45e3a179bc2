/* glTF, from small documents that are put together here. */
#include "support/models.h"
#include "support/pictures.h"

#include "render/draw/list.h"

#include <math.h>

enum { BYTE = 5120, UNSIGNED_BYTE, SHORT, UNSIGNED_SHORT, FLOAT = 5126 };

/* Accessor n has view n, which has buffer n. */
static struct {
    const char *buffers, *views, *accessors;
    int count;
} made;

static void add_data(const void *data, size_t size, const char *view_keys, const char *accessor_keys)
{
    const char *escaped = "";
    uint8_t bytes[128] = {0};
    assert_true(size <= sizeof bytes);
    memcpy(bytes, data, size);
    for (size_t i = 0; i < size; i++)
        escaped = test_format("%s%%%02X", escaped, bytes[i]);
    made.buffers = test_format("%s{'byteLength': %zu, 'uri': 'data:,%s'},", made.buffers, size, escaped);
    made.views = test_format("%s{'buffer': %d, 'byteLength': %zu, %s},", made.views, made.count, size, view_keys);
    made.accessors = test_format("%s{'bufferView': %d, %s},", made.accessors, made.count, accessor_keys);
    made.count++;
}

static const char *shape(const char *type, int component, size_t count)
{
    return test_format("'type': '%s', 'componentType': %d, 'count': %zu, 'normalized': %s", type, component, count,
                       component == BYTE || component == SHORT ? "true" : "false");
}

#define ADD(c_type, component, type, count, ...)                                                                       \
    add_data((const c_type[]){__VA_ARGS__}, sizeof((const c_type[]){__VA_ARGS__}), "", shape(type, component, count))
#define ADD_FLOATS(type, count, ...) ADD(float, FLOAT, type, count, __VA_ARGS__)

/* Every document begins with a triangle, as accessor 0. */
static int begin(void **state)
{
    made.buffers = made.views = made.accessors = "";
    made.count = 0;
    ADD_FLOATS("VEC3", 3, 1, 0, 0, 0, 1, 0, 0, 0, 1);
    return 0;
}

static const char *document(const char *attributes, const char *primitive, const char *nodes, const char *rest)
{
    return test_format("{'asset': {'version': '2.0'}, 'buffers': [%s],\n'bufferViews': [%s],\n'accessors': [%s],\n"
                       "'meshes': [{'primitives': [{'attributes': {%s}, %s}]}],\n'nodes': [%s],\n%s}",
                       made.buffers, made.views, made.accessors, *attributes ? attributes : "'POSITION': 0", primitive,
                       *nodes ? nodes : "{'mesh': 0}", rest);
}

static const char *animation(const char *path, const char *interpolation)
{
    return test_format("'animations': [{'channels': [{'sampler': 0, 'target': {'node': 0, 'path': '%s'}},"
                       "{'sampler': 0, 'target': {'path': 'pointer'}}],"
                       "'samplers': [{'input': 1, 'output': 2, 'interpolation': '%s'}]}]",
                       path, interpolation);
}

static void assert_first_vertex(const char *json, float seconds, gf_vec3 expected)
{
    gf_model *model = test_model(json);
    gf_pose *pose = model->clip_count ? test_pose_at(model, seconds) : test_rest_pose(model);
    assert_vertex(pose, 0, expected.x, expected.y, expected.z);
    gf_pose_destroy(pose);
}

static void a_clip_that_holds_a_node_at_rest_leaves_it_there(void **state)
{
    const char *nodes =
        "{'mesh': 0, 'translation': [5, 0, 0], 'scale': [2, 2, 2]}, {'children': [0], 'translation': [0, 1, 0]}";
    ADD_FLOATS("SCALAR", 2, 0, 1);
    ADD_FLOATS("VEC3", 2, 5, 0, 0, 5, 0, 0);
    assert_first_vertex(document("", "", nodes, ""), 0, (gf_vec3){7, 1, 0});
    assert_first_vertex(document("", "", nodes, animation("translation", "LINEAR")), 0.5f, (gf_vec3){7, 1, 0});
    nodes = "{'mesh': 0, 'matrix': [0, 2, 0, 0, -2, 0, 0, 0, 0, 0, 2, 0, 5, 0, 0, 1]}";
    assert_first_vertex(document("", "", nodes, animation("translation", "LINEAR")), 0.5f, (gf_vec3){5, 2, 0});
}

static void steps_hold_and_tangents_are_scaled_by_the_interval(void **state)
{
    ADD_FLOATS("SCALAR", 2, 1, 3);
    ADD_FLOATS("VEC3", 2, 0, 0, 0, 0, 4, 0);
    assert_first_vertex(document("", "", "", animation("translation", "STEP")), 2.9f, (gf_vec3){1, 0, 0});
    assert_first_vertex(document("", "", "", animation("translation", "STEP")), 3, (gf_vec3){1, 4, 0});
    assert_fails(test_try_model(document("", "", "", animation("translation", "CUBICSPLINE"))), GF_ERROR_FORMAT,
                 "animations[0], line 6: 2 CUBICSPLINE keys need 18 numbers");
    begin(state);
    ADD_FLOATS("SCALAR", 2, 1, 3);
    ADD_FLOATS("VEC3", 6, 9, 9, 9, 0, 0, 0, 0, 0, 4, 0, 0, -8, 0, 4, 0, 9, 9, 9);
    assert_first_vertex(document("", "", "", animation("translation", "CUBICSPLINE")), 2, (gf_vec3){1, 2, 3});
}

static void rounded_rotations_are_normalised(void **state)
{
    ADD_FLOATS("SCALAR", 2, 0, 3);
    ADD(int8_t, BYTE, "VEC4", 2, 0, 0, 0, -128, 0, 0, 90, 90);
    assert_first_vertex(document("", "", "", animation("rotation", "LINEAR")), 1, (gf_vec3){sqrtf(0.75f), 0.5f, 0});
}

static void a_skin_ignores_its_node_and_counts_every_set(void **state)
{
    const char *attributes = "'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2, 'JOINTS_1': 3, 'WEIGHTS_1': 2";
    const char *nodes = "{'mesh': 0, 'skin': 0, 'translation': [9, 9, 9]}, {'name': 'j', 'translation': [0, 2, 0]},"
                        "{'name': 'j', 'translation': [0, 0, 4]}, {'children': [1, 2], 'translation': [1, 0, 0]}";
    ADD(uint8_t, UNSIGNED_BYTE, "VEC4", 3, 0, 77, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS("VEC4", 3, 0.25f, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0);
    ADD(uint16_t, UNSIGNED_SHORT, "VEC4", 3, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    gf_pose *pose = test_rest_pose(test_model(document(attributes, "", nodes, "'skins': [{'joints': [2, 1]}]")));
    assert_vertex(pose, 0, 2, 1, 2);
    assert_vertex(pose, 1, 0, 1, 0);
    assert_string_equal(gf_model_bone_name(pose->model, 1), "j#2");
    gf_pose_destroy(pose);
    assert_fails(test_try_model(document(attributes, "", nodes, "'skins': [{'joints': [2]}]")), GF_ERROR_FORMAT,
                 "follows joint 1, but skins[0] has 1");
}

/* Blender writes a mirrored armature so: the mirror is in the vertices, and the skin undoes the node's. */
static void a_mirrored_node_turns_the_winding_of_a_skinned_mesh(void **state)
{
    ADD(uint8_t, UNSIGNED_BYTE, "VEC4", 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS("VEC4", 3, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
    gf_pose *pose = test_rest_pose(test_model(document(
        "'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2", "",
        "{'mesh': 0, 'skin': 0, 'scale': [-1, 1, 1]}, {'mesh': 0, 'skin': 0}, {}", "'skins': [{'joints': [2]}]")));
    gf_draw_list *list;
    gf_pass_desc pass = gf_pass_defaults();
    gf_model_style style = gf_model_style_defaults();
    assert_ok(gf_draw_list_create(&list, &test_error));
    assert_ok(gf_draw_list_begin(list, 1, 1, &test_error));
    assert_ok(gf_draw_list_add_pass(list, &pass, &test_error));
    assert_ok(gf_pose_draw(pose, list, &style, &test_error));
    assert_int_equal(list->draws[0].desc.cull, GF_CULL_FRONT);
    assert_int_equal(list->draws[1].desc.cull, GF_CULL_BACK);
    gf_draw_list_destroy(list);
    gf_pose_destroy(pose);
}

static void morph_weights_come_from_the_clip_or_else_the_node(void **state)
{
    const char *targets = "'targets': [{'POSITION': 0}, {'POSITION': 3}]", *node = "{'mesh': 0, 'weights': [1, 0.5]}";
    ADD_FLOATS("SCALAR", 2, 0, 1);
    ADD_FLOATS("SCALAR", 4, 0, 0, 0, 2);
    made.accessors = test_format("%s{%s, 'sparse': {'count': 1, 'indices': {'bufferView': 1, 'componentType': 5121},"
                                 "'values': {'bufferView': 0, 'byteOffset': 12}}}",
                                 made.accessors, shape("VEC3", FLOAT, 3));
    assert_first_vertex(document("", targets, "", ""), 0, (gf_vec3){1, 0, 0});
    assert_first_vertex(document("", targets, node, ""), 0, (gf_vec3){2, 0.5f, 0});
    assert_first_vertex(document("", targets, node, animation("weights", "LINEAR")), 0.5f, (gf_vec3){1, 1, 0});
}

static void quantized_attributes_may_have_a_stride(void **state)
{
    add_data((int16_t[]){9, 9, 9, 9, -32768, 32767, 0, 9, 0, 0, 0, 9}, 24, "'byteStride': 8",
             test_format("%s, 'byteOffset': 8", shape("VEC3", SHORT, 2)));
    ADD(uint16_t, UNSIGNED_SHORT, "VEC3", 1, 65535, 2, 3);
    const char *required = "'extensionsRequired': ['KHR_mesh_quantization']";
    assert_first_vertex(document("'POSITION': 1", "", "", required), 0, (gf_vec3){-1, 1, 0});
    assert_first_vertex(document("'POSITION': 2", "", "", required), 0, (gf_vec3){65535, 2, 3});
}

static void every_mode_becomes_separate_primitives(void **state)
{
    const char *const expected[] = {"01234", "0123", "0112233440", "01122334", "012", "012132234", "120230340"};
    ADD_FLOATS("VEC3", 5, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 2, 0);
    for (int mode = 0; mode < 7; mode++) {
        gf_model *model = test_model(document("'POSITION': 1", test_format("'mode': %d", mode), "", ""));
        const gf_mesh *mesh = model->parts[0].mesh;
        assert_int_equal(mesh->primitive, mode == 0  ? GF_PRIMITIVE_POINTS
                                          : mode < 4 ? GF_PRIMITIVE_LINES
                                                     : GF_PRIMITIVE_TRIANGLES);
        assert_int_equal(mesh->index_count, strlen(expected[mode]));
        for (size_t i = 0; i < mesh->index_count; i++)
            assert_int_equal('0' + mesh->indices[i], expected[mode][i]);
        test_exercise_model(model);
        gf_model_destroy(model);
    }
}

static size_t part_count(const char *json)
{
    gf_model *model = test_model(json);
    size_t count = model->part_count;
    gf_model_destroy(model);
    return count;
}

static void only_the_chosen_scene_is_shown(void **state)
{
    const char *nodes = "{'mesh': 0}, {'mesh': 0}, {'mesh': 0, 'children': [1]}";
    assert_int_equal(part_count(document("", "", nodes, "")), 3);
    assert_int_equal(part_count(document("", "", nodes, "'scenes': [{'nodes': [0]}, {'nodes': [2]}]")), 1);
    assert_int_equal(part_count(document("", "", nodes, "'scenes': [{}, {'nodes': [2]}], 'scene': 1")), 2);
    assert_int_equal(part_count(document("'NORMAL': 0", "", "", "")), 0);
    assert_int_equal(part_count("{'asset': {'version': '2.0'}}"), 0);
}

static void a_material_gives_its_texture_set_transform_and_sampler(void **state)
{
    ADD_FLOATS("VEC2", 3, 1, 0, 0, 1, 0, 0);
    const char *rest =
        "'materials': [{'alphaMode': 'MASK', 'alphaCutoff': 0.25, 'doubleSided': true, 'pbrMetallicRoughness': {"
        "'baseColorFactor': [1, 0.5, 0, 1], 'baseColorTexture': {'index': 0, 'texCoord': 1, 'extensions': {"
        "'KHR_texture_transform': {'offset': [0, 1], 'rotation': 1.57079633, 'scale': [2, 3]}}}}}],"
        "'textures': [{'source': 0, 'sampler': 0}], 'images': [{'uri': 'caf%C3%A9%20wall.png'}],"
        "'samplers': [{'magFilter': 9728, 'wrapS': 33071, 'wrapT': 33648}]";
    const char *json = document("'POSITION': 0, 'TEXCOORD_1': 1, 'COLOR_0': 0", "'material': 0", "", rest);
    const char *folder = test_folder(), *path = test_write_text(folder, "wall.gltf", test_requoted(json));
    gf_model *model;
    assert_fails(gf_model_load(path, &model, &test_error), GF_ERROR_IO, "café wall.png");
    assert_contains(test_error.message, "\"texture\": null");
    assert_ok(gf_model_load_with(path, (gf_model_options){.skip_textures = true}, &model, &test_error));
    gf_model_destroy(model);
    assert_int_equal(part_count(document("", "'material': 0", "", rest)), 1);

    gf_image *picture = test_picture(4, 4, 1);
    const char *texture = test_save_picture(folder, "café wall.png", picture);
    model = test_model_file(path);
    const gf_material *material = &model->parts[0].material;
    const gf_mesh *mesh = model->parts[0].mesh;
    assert_same_picture(picture, material->texture);
    assert_string_equal(model->files[1], texture);
    assert_true(material->double_sided && material->alpha_cutoff == 64 && fabsf(material->color.y - 0.73536f) < 1e-5f);
    assert_true(material->filter == GF_FILTER_NEAREST && material->wrap_u == GF_WRAP_CLAMP &&
                material->wrap_v == GF_WRAP_MIRROR);
    assert_near(((gf_vec3){mesh->texcoords[0].x, mesh->texcoords[0].y, 0}), 0, -1, 0, 1e-6f);
    assert_near(((gf_vec3){mesh->texcoords[1].x, mesh->texcoords[1].y, 0}), 3, 1, 0, 1e-6f);
    assert_true(mesh->colors[1].y == 1 && mesh->colors[1].z == 0 && mesh->colors[1].w == 1);
    gf_image_destroy(picture);
    gf_model_destroy(model);
}

static void faults_are_refused_with_their_place(void **state)
{
    ADD_FLOATS("VEC3", 3, 0, 0, 0, 0, NAN, 0, 0, 0, 0);
    ADD(uint8_t, UNSIGNED_BYTE, "SCALAR", 3, 0, 3, 1);
    ADD_FLOATS("VEC3", 4, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    ADD_FLOATS("VEC3", 4000000000, 0);
    add_data("abcd", 4, "'byteOffset': 2", shape("VEC3", BYTE, 1));
    made.accessors = test_format("%s{%s}", made.accessors, shape("VEC3", FLOAT, 30000000));
    const struct {
        const char *attributes, *primitive, *nodes, *rest, *message;
    } faults[] = {
        {"'POSITION': 1", "", "", "", "accessors[1], line 3: element 1 is NaN"},
        {"", "'indices': 2", "", "", "meshes[0], line 4: index 1 of accessors[2] is 3, but there are 3 vertices"},
        {"'POSITION': 3", "", "", "", "accessors[3], line 3: 4 elements at offset 0 run past the end"},
        {"'POSITION': 4", "", "", "", "accessors[4], line 3: \"count\" is 4000000000"},
        {"'POSITION': 5", "", "", "", "bufferViews[5], line 2: 4 bytes at offset 2 run past the end"},
        {"'POSITION': 6", "", "", "", "accessors[6], line 3: 90000000 more numbers"},
        {"'POSITION': 7", "", "", "", "meshes[0], line 4: \"POSITION\" refers to accessors[7], but there are 7"},
        {"'POSITION': 2", "", "", "", "where 3 are needed"},
        {"", "'indices': 0", "", "", "unsigned"},
        {"", "", "{'children': [1]}, {'children': [0]}", "", "nodes[0]: a cycle of nodes"},
        {"", "", "{'children': [2]}, {'children': [2]}, {}", "", "nodes[1], line 5: node 2 is already a child"},
        {"", "", "{'scale': [1, 1e99, 1]}", "", "nodes[0], line 5"},
        {"", "", "7", "", "nodes[0], line 5: this must be an object"},
        {"", "", "", "'extensionsRequired': ['KHR_draco_mesh_compression']", "requires KHR_draco_mesh_compression"},
    };
    for (size_t i = 0; i < GF_COUNT(faults); i++) {
        const char *json = document(faults[i].attributes, faults[i].primitive, faults[i].nodes, faults[i].rest);
        assert_int_not_equal(test_try_model(json), GF_OK);
        assert_contains(test_error.message, faults[i].message);
    }
    assert_ok(test_try_model(document("", "", "", "'extensionsRequired': ['KHR_lights_punctual']")));
    assert_fails(test_try_model("{'asset': {'version': '1.0'}}"), GF_ERROR_FORMAT, "glTF 1.0");
    made.buffers = "{'uri': 'https://example.invalid/a.bin', 'byteLength': 36}";
    assert_fails(test_try_model(document("", "", "", "")), GF_ERROR_IO, "nothing is fetched");
    made.buffers = "{'uri': 'data:application/gltf-buffer;base64,AAAA*', 'byteLength': 36}";
    assert_fails(test_try_model(document("", "", "", "")), GF_ERROR_FORMAT, "buffers[0], line 1: character 4");
    made.buffers = "{'uri': 'data:application/gltf-buffer;base64,AAAAAA==', 'byteLength': 36}";
    assert_fails(test_try_model(document("", "", "", "")), GF_ERROR_FORMAT, "ends early, after 4 bytes");
}

static void a_few_bytes_cannot_repeat_a_mesh_into_hundreds_of_megabytes(void **state)
{
    const char *nodes = "{'mesh': 0}";
    made.accessors = test_format("%s{%s}", made.accessors, shape("VEC3", FLOAT, 300000));
    for (int doubling = 0; doubling < 6; doubling++)
        nodes = test_format("%s, %s", nodes, nodes);
    assert_fails(test_try_model(document("'POSITION': 1", "", nodes, "")), GF_ERROR_LIMIT, "out of all proportion");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(a_clip_that_holds_a_node_at_rest_leaves_it_there, begin),
        cmocka_unit_test_setup(steps_hold_and_tangents_are_scaled_by_the_interval, begin),
        cmocka_unit_test_setup(rounded_rotations_are_normalised, begin),
        cmocka_unit_test_setup(a_skin_ignores_its_node_and_counts_every_set, begin),
        cmocka_unit_test_setup(a_mirrored_node_turns_the_winding_of_a_skinned_mesh, begin),
        cmocka_unit_test_setup(morph_weights_come_from_the_clip_or_else_the_node, begin),
        cmocka_unit_test_setup(quantized_attributes_may_have_a_stride, begin),
        cmocka_unit_test_setup(every_mode_becomes_separate_primitives, begin),
        cmocka_unit_test_setup(only_the_chosen_scene_is_shown, begin),
        cmocka_unit_test_setup(a_material_gives_its_texture_set_transform_and_sampler, begin),
        cmocka_unit_test_setup(faults_are_refused_with_their_place, begin),
        cmocka_unit_test_setup(a_few_bytes_cannot_repeat_a_mesh_into_hundreds_of_megabytes, begin),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
