/* What the files of golden/formats/ draw, against values that are worked out from what went into them. */
#include "support/models.h"
#include "support/stage.h"

#include "cocos/import/atlas.h"
#include "render/image/image.h"

static const char *folder;

static gf_status try_node(const char *engine, const char *keys, gf_scene **out)
{
    return test_scene_try(
        folder,
        test_format("{'engine': '%s', 'size': [112, 48], 'projection': '2d', 'background': [0, 0, 0, 0],"
                    "'nodes': [{'anchor': [0, 0], %s}]}",
                    engine, keys),
        NULL, out);
}

/* x and y are from the top left of a picture of 32 x 32. */
static void assert_shows(const char *engine, const char *keys, int x, int y, gf_color expected, int tolerance)
{
    gf_scene *scene;
    assert_ok(try_node(engine, keys, &scene));
    gf_image *frame = test_render_frame(scene, gf_scene_frame_count(scene) - 1);
    const uint8_t *p = gf_image_at(frame, x, y + 16), wanted[] = {expected.r, expected.g, expected.b, expected.a};
    for (int i = 0; i < 4; i++)
        if (abs(p[i] - wanted[i]) > tolerance)
            fail_msg("%s: at %d,%d it is %d,%d,%d,%d", keys, x, y, p[0], p[1], p[2], p[3]);
    gf_image_destroy(frame);
    gf_scene_destroy(scene);
}

#define COLOR(...) ((gf_color){__VA_ARGS__})
#define COPIED "'type': 'sprite', 'blend': ['ONE', 'ZERO'], "
#define CLEAR COLOR(0, 0, 0, 0)

/* `changes` is a script for sed. */
static void edit(const char *from, const char *changes, const char *to)
{
    assert_exit(test_run("cd %s && sed '%s' %s >%s", folder, changes, from, to), 0);
}

/* At 29,16 the picture is 232,128,90,182, or 165,91,64 once premultiplied. */
static void a_sheet_is_premultiplied_and_then_cut_to_its_pixel_format(void **state)
{
    static const struct {
        const char *name, *image;
        gf_color color;
    } formats[] = {{"RGBA8888", "badge.png", {165, 91, 64, 182}},
                   {"PVRTC4", "badge.png", {165, 91, 64, 182}},
                   {"RGBA4444", "badge.png", {170, 85, 68, 187}},
                   {"RGB565", "badge.png", {165, 89, 66, 255}},
                   {"RGBA5551", "badge.png", {165, 90, 66, 255}},
                   {"RGB5A1", "badge.png", {165, 90, 66, 255}},
                   {"RGB888", "badge.png", {165, 91, 64, 255}},
                   {"A8", "badge.png", {0, 0, 0, 182}},
                   {"ALPHA", "badge.png", {0, 0, 0, 182}},
                   {"I8", "badge.png", {110, 110, 110, 255}},
                   {"AI88", "badge.png", {110, 110, 110, 182}},
                   {"ALPHA_INTENSITY", "badge.png", {110, 110, 110, 182}},
                   {"RGBA8888", "lossless.webp", {165, 91, 64, 182}},
                   {"RGBA4444", "premultiplied.pvr.gz", {170, 85, 68, 187}},
                   {"I8", "rgba4444.pvr.ccz", {238, 136, 85, 187}}};
    for (size_t i = 0; i < GF_COUNT(formats); i++) {
        edit("sheet.plist", test_format("s/RGBA8888/%s/; s/badge.png/gone.png/", formats[i].name), "a.plist");
        const char *keys = test_format(COPIED "'atlas': 'a.plist', 'frame': 'whole', 'image': '%s'", formats[i].image);
        assert_shows("3.17", keys, 29, 16, formats[i].color, 0);
    }
    assert_shows("2.0.2", COPIED "'atlas': 'a8.plist', 'frame': 'whole'", 29, 16, COLOR(165, 91, 64, 182), 0);
}

static void only_its_own_flag_makes_a_pvr_premultiplied(void **state)
{
    const char *const names[] = {"rgba4444.pvr.ccz", "premultiplied.pvr.gz", "dxt5.dds", "lossy.webp"};
    for (size_t i = 0; i < 2 * GF_COUNT(names); i++) {
        gf_image *texture;
        bool premultiplied;
        assert_ok(gf_texture_load(test_format("%s/%s", folder, names[i / 2]), i % 2 ? GF_ENGINE_3_17 : GF_ENGINE_2_0_2,
                                  &texture, &premultiplied, &test_error));
        assert_int_equal(premultiplied, i / 2 % 2);
        gf_image_destroy(texture);
    }
    gf_scene *scene;
    assert_exit(test_run("cd %s && cp etc1.pkm two.pkm && cp etc1.pkm two.pkm@alpha", folder), 0);
    assert_fails(try_node("3.17", COPIED "'image': 'two.pkm'", &scene), GF_ERROR_FORMAT, "alpha in a second file");
}

/* Level n of the file is all 250 - 40n. */
static void a_small_sprite_takes_the_nearest_mipmap(void **state)
{
    static const struct {
        const char *scale;
        uint8_t grey;
    } cases[] = {{"2", 250},    {"0.72", 250},       {"0.7", 210},     {"0.36", 210},
                 {"0.35", 170}, {"[1, 0.125]", 130}, {"[0.03, 1]", 50}};
    for (size_t i = 0; i < GF_COUNT(cases); i++)
        assert_shows("3.17", test_format(COPIED "'image': 'mipmaps.pvr', 'scale': %s", cases[i].scale), 0, 31,
                     COLOR(cases[i].grey, cases[i].grey, cases[i].grey, 255), 0);
}

static void a_polygon_shows_its_triangles_alone(void **state)
{
    const char *arrow = COPIED "'atlas': 'sheet.plist', 'frame': 'arrow'";
    assert_shows("3.17", arrow, 22, 16, COLOR(176, 128, 90, 255), 0);
    assert_shows("3.17", arrow, 20, 23, CLEAR, 0);
    assert_shows("2.0.2", arrow, 20, 23, COLOR(160, 184, 90, 255), 0);
    assert_shows("3.17", test_format("%s, 'flip_x': true, 'flip_y': true", arrow), 9, 15, COLOR(176, 128, 90, 255), 0);
    assert_shows("3.17",
                 COPIED
                 "'atlas': 'sheet.plist', 'frame': 'whole', 'actions': [{'type': 'Animate', 'atlas': 'sheet.plist',"
                 "'frames': ['whole', 'arrow'], 'delay': 0.02}]",
                 20, 23, CLEAR, 0);
}

static void the_last_of_a_repeated_key_counts(void **state)
{
    edit("sheet.plist", "s/<key>whole</<key>arrow</", "a.plist");
    assert_shows("3.17", COPIED "'atlas': 'a.plist', 'frame': 'arrow'", 20, 23, COLOR(160, 184, 90, 255), 0);
    edit("materials.gltf", "s/\"baseColorFactor\"/&: [1, 0, 0, 1], &/", "a.gltf");
    assert_shows("3.17", "'type': 'model', 'file': 'a.gltf'", 8, 8, COLOR(128, 128, 128, 255), 0);
    edit("figure.c3t", "s/\"version\"/&: \"0.4\", &/", "a.c3t");
    gf_scene *scene;
    assert_fails(try_node("3.17", "'type': 'model', 'file': 'a.c3t'", &scene), GF_ERROR_FORMAT, "is repeated");
}

static void a_damaged_binary_plist_has_its_place(void **state)
{
    gf_arena arena = {0};
    gf_atlas atlas;
    size_t size;
    const char *file = test_read("golden/formats/a8.plist", &size);
    for (size_t cut = 6; cut < size; cut++)
        assert_fails(gf_atlas_parse(&arena, file, cut, &atlas, &test_error), GF_ERROR_FORMAT, "byte ");
    /* Forty arrays, each of which holds the next twice. */
    enum { ARRAYS = 40, TABLE = 8 + 3 * ARRAYS + 1, TRAILER = TABLE + ARRAYS + 1 };
    uint8_t bomb[TRAILER + 32] = "bplist00";
    for (size_t i = 0; i <= ARRAYS; i++)
        memcpy(bomb + 8 + 3 * i, (uint8_t[]){i < ARRAYS ? 0xA2 : 9, (uint8_t)(i + 1), (uint8_t)(i + 1)}, 3);
    for (size_t i = 0; i <= ARRAYS; i++)
        bomb[TABLE + i] = (uint8_t)(8 + 3 * i);
    bomb[TRAILER + 6] = bomb[TRAILER + 7] = 1;
    bomb[TRAILER + 15] = ARRAYS + 1;
    bomb[TRAILER + 31] = TABLE;
    assert_fails(gf_atlas_parse(&arena, bomb, sizeof bomb, &atlas, &test_error), GF_ERROR_LIMIT,
                 "out of all proportion");
    gf_arena_free(&arena);
}

static void a_skinned_part_follows_its_bones_alone(void **state)
{
    gf_pose *pose = test_pose_at(test_model_file("golden/formats/figure.c3t"), 0.1f);
    for (size_t part = 0; part < 3; part++)
        assert_vertex(pose, 4 * part, 8, 16 * (float)part, 0);
    gf_pose_destroy(pose);
    /* The last skinned node's transform is the whole model's, so no part floats off. */
    edit("figure.c3t", "s/\\(\"hat\", \"skel[^]]*\\)0, 0, 0, 1]/\\1 3, 0, 0, 1]/", "a.c3t");
    pose = test_pose_at(test_model_file(test_format("%s/a.c3t", folder)), 0.1f);
    for (size_t part = 0; part < 3; part++)
        assert_vertex(pose, 4 * part, 11, 16 * (float)part, 0);
    gf_pose_destroy(pose);
    /* A sole top-level mesh is the model itself, and so its keys move it. */
    edit("figure.c3t",
         "s/{\"id\": \"body\", \"skel.*\\({\"id\": \"head\", \"skel.*\\){\"id\": \"group\".*\\({\"id\": "
         "\"root\"\\)/\\1\\2/",
         "a.c3t");
    pose = test_pose_at(test_model_file(test_format("%s/a.c3t", folder)), 0.1f);
    assert_vertex(pose, 0, 8, 25, 0);
    gf_pose_destroy(pose);
}

/* The meshes are those of figure.c3t, each a square of 16 with a corner at (0, 0), (0, 16) or (0, 32). Its clip ends
 * with "root" at (8, 0), "head" at (0, 9) and "group" at (5, 5). */
#define NODE(id, x, rest) "{'id': '" id "', 'transform': [1,0,0,0, 0,1,0,0, 0,0,1,0, " #x ",0,0,1], " rest "}"
#define MESH(id, x, bones, rest)                                                                                       \
    NODE(id, x, "'skeleton': false, 'parts': [{'meshpartid': '" id "', 'materialid': 'm'" bones "}]" rest)
#define SKINNED ", 'bones': [{'node': 'root', 'transform': [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,0,1]}]"
#define ROOT(rest) NODE("root", 0, "'skeleton': true" rest)

static const char *figure_with(const char *nodes)
{
    edit("figure.c3t",
         test_format("s/\"nodes\": .*\"animations\"/\"nodes\": [%s], \"animations\"/; s/dxt5.dds//",
                     test_requote(nodes)),
         "a.c3t");
    return test_format("%s/a.c3t", folder);
}

/* Cocos2d-x 3.17.2 draws such files so. */
static void an_only_child_is_merged_into_the_model(void **state)
{
    const char *in_group = NODE("group", -20, "'skeleton': false, 'children': [" MESH("head", 10, "", "") "]");
    gf_pose *pose =
        test_pose_at(test_model_file(figure_with(test_format("%s, " MESH("body", 3, "", ""), in_group))), 0.1f);
    assert_vertex(pose, 0, 10, 16, 0);
    assert_vertex(pose, 4, 13, 0, 0);
    gf_pose_destroy(pose);
    const char *in_mesh = MESH("body", 3, "", ", 'children': [" MESH("head", 10, "", "") "]");
    pose = test_pose_at(test_model_file(figure_with(in_mesh)), 0.1f);
    assert_vertex(pose, 0, 10, 9, 0);
    assert_vertex(pose, 4, 10, 25, 0);
    gf_pose_destroy(pose);
}

#define FIGURE "'type': 'model', 'file': 'a.c3t', 'children': [{'type': 'color', 'color': [255, 0, 0], 'bone': 'root', "

static void what_a_bone_carries_moves_with_the_whole_bundle(void **state)
{
    const char *nodes = MESH("body", 40, SKINNED, "") ", " ROOT(", 'children': [" MESH("hat", 1, "", "") "]");
    gf_pose *pose = test_pose_at(test_model_file(figure_with(nodes)), 0.1f);
    assert_vertex(pose, 0, 48, 0, 0);
    assert_vertex(pose, 4, 49, 32, 0);
    gf_pose_destroy(pose);
    assert_shows("3.17", FIGURE "'position': [20, 0], 'size': [4, 4]}]", 62, 30, COLOR(255, 0, 0, 255), 0);
}

static void an_old_skin_with_no_bones_is_no_skin(void **state)
{
    size_t size;
    const char *unnamed = test_read("golden/formats/static.c3b", &size);
    gf_buffer named = {0};
    gf_buffer_add(&named, unnamed, size - 68);
    gf_buffer_add(&named, "\4\0\0\0skin", 8);
    gf_buffer_add(&named, unnamed + size - 68, 68);
    test_write(folder, "named.c3b", named.data, named.size);
    gf_buffer_free(&named);
    assert_shows("3.17", "'type': 'model', 'file': 'static.c3b'", 10, 20, COLOR(255, 255, 255, 255), 0);
    assert_shows("3.17", "'type': 'model', 'file': 'named.c3b'", 10, 20, COLOR(255, 255, 255, 255), 0);
}

#define PANES "'type': 'model', 'file': 'materials.gltf', 'shading': 'headlight'"

static void gltf_materials_follow_the_specification(void **state)
{
    assert_shows("3.17", PANES, 8, 8, COLOR(128, 128, 128, 255), 0);
    assert_shows("3.17", PANES, 24, 8, COLOR(128, 128, 128, 255), 0);
    assert_shows("3.17", PANES, 40, 8, COLOR(159, 159, 159, 255), 0);
    assert_shows("3.17", PANES, 48 + 11, 16, COLOR(88, 61, 41, 255), 1); /* 180,128,90, times 0.2159 in linear light */
    assert_shows("3.17", PANES, 64, 0, CLEAR, 0);
    assert_shows("3.17", PANES, 78, 16, COLOR(228, 128, 90, 255), 0); /* where its alpha is 207 */
    assert_shows("3.17", PANES, 88, 8, COLOR(0, 255, 0, 255), 0);
    assert_shows("3.17", PANES, 104, 8, COLOR(56, 0, 64, 120), 1); /* 17/32 of the way from red to clear blue */
    edit("materials.gltf",
         "s/\"baseColorFactor[^]]*], \\(\"baseColorTexture\\)/\\1/; s/\"material\": 3, \"attributes\": {/&\"COLOR_0\": "
         "3, /",
         "a.gltf");
    assert_shows("3.17", "'type': 'model', 'file': 'a.gltf'", 48 + 11, 16, COLOR(88, 61, 41, 255), 1);
    edit("materials.gltf", "s/\"MASK\", \"pbr/\"MASK\", \"alphaCutoff\": 0, \"pbr/", "a.gltf");
    assert_shows("3.17", "'type': 'model', 'file': 'a.gltf'", 64, 0, COLOR(4, 0, 90, 255), 0);
}

static void meshes_are_hidden_by_name(void **state)
{
    assert_shows("3.17", PANES ", 'hide': ['lit', 'factor-mesh']", 8, 8, CLEAR, 0);
    assert_shows("3.17", PANES ", 'hide': ['lit', 'factor-mesh']", 24, 8, COLOR(128, 128, 128, 255), 0);
    assert_shows("3.17", PANES ", 'hide': ['lit', 'factor-mesh']", 40, 8, CLEAR, 0);
    gf_scene *scene;
    assert_fails(try_node("3.17", PANES ", 'hide': ['tintd']", &scene), GF_ERROR_ARGUMENT, "the nearest is \"tinted\"");
}

static void every_command_takes_them(void **state)
{
    assert_exit(test_run("cd %s && goldframe init Waves3D a --image rgba4444.pvr.ccz --set /size=[32,32] && "
                         "goldframe init house.obj b --set /size=[32,32] && goldframe check --update a b && "
                         "goldframe check a b && test -f a/rgba4444.pvr.ccz",
                         folder),
                0);
    assert_contains(test_run("goldframe info golden/formats/house.obj").out, "Wavefront OBJ");
    test_output cut =
        test_run("cd %s && head -c 99 etc1.ktx >cut.ktx && goldframe render Waves3D --image cut.ktx -o o", folder);
    assert_exit(cut, 2);
    assert_contains(cut.err, "cut.ktx: byte 99");
}

static int copy_files(void **state)
{
    folder = test_folder();
    return test_run("cp golden/formats/* %s", folder).status;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_is_premultiplied_and_then_cut_to_its_pixel_format),
        cmocka_unit_test(only_its_own_flag_makes_a_pvr_premultiplied),
        cmocka_unit_test(a_small_sprite_takes_the_nearest_mipmap),
        cmocka_unit_test(a_polygon_shows_its_triangles_alone),
        cmocka_unit_test(the_last_of_a_repeated_key_counts),
        cmocka_unit_test(a_damaged_binary_plist_has_its_place),
        cmocka_unit_test(a_skinned_part_follows_its_bones_alone),
        cmocka_unit_test(an_only_child_is_merged_into_the_model),
        cmocka_unit_test(what_a_bone_carries_moves_with_the_whole_bundle),
        cmocka_unit_test(an_old_skin_with_no_bones_is_no_skin),
        cmocka_unit_test(gltf_materials_follow_the_specification),
        cmocka_unit_test(meshes_are_hidden_by_name),
        cmocka_unit_test(every_command_takes_them),
    };
    return cmocka_run_group_tests(tests, copy_files, NULL);
}
