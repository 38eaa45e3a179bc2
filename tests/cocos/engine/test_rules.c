/* For each rule, a scene that shows something under the rule's engine, and does not with that one rule off. */
#include "support/stage.h"

#include "cocos/scene/scene.h"
#include "cocos/trace/trace.h"
#include "file/io/number.h"
#include "render/draw/list.h"
#include "render/image/image.h"

#include <math.h>

static const char *folder;

/* A triangle that one clip slides along x, and another along y. */
static const char bundle[] =
    "{'version': '0.7', 'meshes': [{'attributes': [{'size': 3, 'type': 'GL_FLOAT', 'attribute': "
    "'VERTEX_ATTRIB_POSITION'}],"
    "'vertices': [0,0,0, 40,0,0, 0,40,0], 'parts': [{'id': 'p', 'type': 'TRIANGLES', 'indices': [0,1,2]}]}],"
    "'materials': [{'id': 'm'}], 'nodes': [{'id': 'n', 'skeleton': false, 'transform': [1,0,0,0, 0,1,0,0, 0,0,1,0, "
    "0,0,0,1],"
    "'parts': [{'meshpartid': 'p', 'materialid': 'm'}]}], 'animations': ["
    "{'id': 'x', 'length': 1, 'bones': [{'boneId': 'n', 'keyframes': [{'keytime': 0, 'translation': [0,0,0]},"
    "{'keytime': 1, 'translation': [8,0,0]}]}]},"
    "{'id': 'y', 'length': 1, 'bones': [{'boneId': 'n', 'keyframes': [{'keytime': 0, 'translation': [0,6,0]}]}]}]}";

static const char sheet[] =
    "<plist version='1.0'><dict><key>frames</key><dict><key>f</key><dict><key>aliases</key><array/>"
    "<key>spriteOffset</key><string>{0,0}</string><key>spriteSize</key><string>{2,2}</string>"
    "<key>spriteSourceSize</key><string>{2,2}</string><key>textureRect</key><string>{{0,0},{2,2}}</string>"
    "<key>textureRotated</key><false/><key>anchor</key><string>{0,0}</string></dict>"
    "<key>p</key><dict><key>textureRect</key><string>{{0,0},{2,2}}</string><key>triangles</key><string>0 1 2</string>"
    "<key>vertices</key><string>7 0 0 2 2 2</string><key>verticesUV</key><string>0 0 0 2 2 2</string></dict>"
    "<key>g</key><dict><key>spriteOffset</key><string>{5,0}</string><key>spriteSize</key><string>{2,2}</string>"
    "<key>spriteSourceSize</key><string>{2,2}</string><key>textureRect</key><string>{{0,0},{2,2}}</string></dict></"
    "dict>"
    "<key>metadata</key><dict><key>format</key><integer>3</integer>"
    "<key>size</key><string>{2,2}</string><key>pixelFormat</key><string>I8</string>"
    "<key>textureFileName</key><string>two.png</string></dict></dict></plist>";

static int make_assets(void **state)
{
    /* Red above; half-transparent green below. */
    static const uint8_t pixels[] = {255, 0, 0, 255, 255, 0, 0, 255, 0, 255, 0, 127, 0, 255, 0, 127};
    folder = test_folder();
    gf_image *image;
    assert_ok(gf_image_from_pixels(2, 2, pixels, 0, &image, &test_error));
    assert_ok(gf_image_save(image, test_format("%s/two.png", folder), NULL, &test_error));
    assert_ok(gf_image_save(image, test_format("%s/two.tga", folder), NULL, &test_error));
    gf_image_destroy(image);
    test_write_text(folder, "slide.c3t", test_requote(bundle));
    test_write_text(folder, "sheet.plist", test_requote(sheet));
    return 0;
}

static void describe_draws(const gf_draw_list *list, gf_buffer *out)
{
    static const char *const depth_names[] = {"off", "less", "less-equal"};
    for (const gf_pass *pass = list->passes; pass < list->passes + list->pass_count; pass++) {
        for (size_t i = 0; i < pass->draw_count; i++) {
            const gf_draw_desc *draw = &list->draws[pass->first_draw + i].desc;
            gf_vec3 first = gf_draw_position(draw, 0);
            gf_buffer_printf(out, "<%s: %s %s, depth %s, from %s,%s,%s>", pass->desc.target ? "grab" : "window",
                             gf_blend_factor_name(draw->blend.source), gf_blend_factor_name(draw->blend.destination),
                             depth_names[draw->depth_test], gf_float_text(first.x).text, gf_float_text(first.y).text,
                             gf_float_text(roundf(first.z)).text);
        }
    }
}

/* The frame's trace, its draws and its bottom left pixel; or why the scene was refused. */
static const char *observe(const char *keys, int frame, gf_engine engine, gf_rules toggled)
{
    const char *text = test_requote(test_format("{'size': [48, 32], 'fps': 4, 'frames': 20, %s}", keys));
    gf_scene_options options = gf_scene_options_defaults();
    options.engine = engine;
    gf_scene *scene;
    if (gf_scene_parse(text, strlen(text), test_format("%s/scene.json", folder), &options,
                       &(gf_scene_extras){.toggled_rules = toggled}, &scene, &test_error) != GF_OK)
        return test_format("refused: %s", test_error.cause);
    gf_buffer seen = {0};
    gf_draw_list *list;
    assert_ok(gf_draw_list_create(&list, &test_error));
    assert_ok(gf_scene_draw(scene, frame, list, &test_error));
    assert_ok(gf_trace_line(&seen, gf_scene_stage(scene), frame, &test_error));
    describe_draws(list, &seen);
    gf_image *picture = test_render_list(list);
    const uint8_t *pixel = gf_image_at(picture, 0, picture->height - 1);
    gf_buffer_printf(&seen, " %dx%d, pixel %d,%d,%d.", picture->width, picture->height, pixel[0], pixel[1], pixel[2]);
    const char *result = test_format("%s", seen.data);
    gf_buffer_free(&seen);
    gf_image_destroy(picture);
    gf_draw_list_destroy(list);
    gf_scene_destroy(scene);
    return result;
}

/* clang-format off */
#define IT(keys) "'nodes': [{'name': 'it', " keys "}]"
#define RUNS(actions) IT("'actions': [" actions "]")
#define LAYER "{'type': 'color'}"
#define MODEL "'type': 'model', 'file': 'slide.c3t'"
#define SPRITE(file) "'type': 'sprite', 'image': '" file "', 'anchor': [0, 0]"
#define FLAT "{'type': 'Waves3D', 'amplitude': 0, 'grid': [1, 1]}"
#define TURN "{'type': 'RotateBy', 'duration': 1, 'angle': 8}"
#define MOVE "{'type': 'MoveBy', 'duration': 1, 'position': [8, 0]}"
#define QUARTER_TILT "{'type': 'OrbitCamera', 'duration': 1, 'angle_z': 90}"

static const struct {
    const char *keys;
    int frame;
    const char *shown;
} cases[GF_RULE_COUNT] = {
    /* A layer that starts just short of the first pixel's centre, which 2.0.2's enlargement would move it past. */
    [GF_RULE_EXACT_PROJECTION] = {IT("'type': 'color', 'position': [0.52, 0]"), 0, "pixel 0,0,0."},
    [GF_RULE_QUATERNION_TRANSFORM] = {IT("'type': 'color', 'position': [3, 4]"), 0, "from 3,4,0>"},
    [GF_RULE_SCALE_Z] = {IT("'scale': 2, 'children': [{'type': 'color', 'actions': [" QUARTER_TILT "]}]"), 0, ",-48>"},
    [GF_RULE_CAMERA_ALWAYS] = {IT("'children': [{'type': 'color', 'position': [5, 0]}], 'actions': [" FLAT ", " QUARTER_TILT "]"),
                               0, ",5>"},
    [GF_RULE_SPRITE_STRETCHES] = {IT("'type': 'sprite', 'image': 'two.png', 'size': [-40, -40], 'anchor': [0, 0]"), 0, "pixel 0,0,0."},
    [GF_RULE_SHEET_ANCHOR] = {IT("'type': 'sprite', 'atlas': 'sheet.plist', 'frame': 'f'"), 0, "from 0,0,0>"},
    [GF_RULE_SHEET_PIXEL_FORMAT] = {IT("'type': 'sprite', 'atlas': 'sheet.plist', 'frame': 'f'"), 0, "pixel 75,75,75."},
    [GF_RULE_SHEET_POLYGONS] = {IT("'type': 'sprite', 'atlas': 'sheet.plist', 'frame': 'p', 'anchor': [0, 0]"), 0, "from 7,2,0>"},
    [GF_RULE_PREMULTIPLY_COLOR_PNG_ONLY] = {IT(SPRITE("two.tga")), 0, "<window: SRC_ALPHA "},
    [GF_RULE_TGA_UPSIDE_DOWN] = {IT(SPRITE("two.tga")), 0, "pixel 255,0,0."},
    [GF_RULE_SPRITE_CULLING] = {IT(SPRITE("two.png") ", 'position': [60, 0]"), 0, "}}}\n 48x32"},
    [GF_RULE_DEPTH_LESS] = {"'depth_test': true, 'nodes': [" LAYER ", {" MODEL "}]", 0, "depth less, from 0,0,0> "},
    [GF_RULE_SCREEN_DENSITY] = {"'frame_size': [96, 64], 'content_scale': 2", 0, " 96x64"},

    [GF_RULE_NODE_GRID] = {IT("'type': 'color', 'actions': [" FLAT "]"), 0, "put a 'node' around this 'color'"},
    [GF_RULE_GRID_RECT] = {IT("'grid_rect': [5, 6, 7, 8], 'actions': [" FLAT "]"), 0, "[5,6,0,5,14,0,12,6,0,12,14,0]"},
    [GF_RULE_GRID_COVERS_TEXTURE] = {RUNS(FLAT), 0, "[0,0,0,0,32,0,64,0,0,64,32,0]"},
    [GF_RULE_GRAB_KEEPS_TRANSFORM] = {IT("'position': [7, 0], 'children': [{'children': [" LAYER "], 'actions': [" FLAT "]}]"),
                                      0, "pixel 0,0,0."},
    [GF_RULE_PAGE_TURN_DEPTH] = {RUNS("{'type': 'PageTurn3D'}"), 0, "depth less,"},
    [GF_RULE_PAGE_TURN_SWINGS] = {"'background': [9, 9, 9, 255], " IT("'children': [" LAYER "], 'actions': [{'type': 'PageTurn3D'}]"),
                                  6, "pixel 9,9,9."},
    [GF_RULE_FADE_DOWN_LAST_ROW] = {RUNS("{'type': 'FadeOutDownTiles', 'grid': [1, 1], 'duration': 1}"), 4,
                                    "[0,0,0,0,0,0,0,0,0,0,0,0]"},
    [GF_RULE_BLIT_OWN_BLEND] = {RUNS("{'type': 'SplitRows'}"), 0, "<window: ONE ZERO"},

    [GF_RULE_MICROSECOND_CLOCK] = {IT("'type': 'color', 'actions': [{'type': 'FadeOut', 'duration': 1}]"), 0, "'opacity':254"},
    [GF_RULE_ZERO_DURATION] = {RUNS("{'type': 'RotateBy', 'duration': 0, 'angle': 8}"), 0, "'rotation':8,"},
    [GF_RULE_LIST_OF_ONE_PAIRED] = {RUNS("{'type': 'EaseBackOut', 'action': {'type': 'Sequence', 'actions': [" TURN "]}}"), 3,
                                    "'rotation':8,"},
    [GF_RULE_SEQUENCE_REWINDS] = {RUNS("{'type': 'ReverseTime', 'action': {'type': 'Sequence', 'actions': [" MOVE ", "
                                       "{'type': 'RotateBy', 'duration': 1.1, 'angle': 8}]}}"), 6, "'rotation':0,"},
    [GF_RULE_REPEAT_RESTARTS] = {RUNS("{'type': 'Repeat', 'times': 2, 'action': {'type': 'SplitRows', 'rows': 1, 'duration': 1}}"),
                                 9, "[0,0,0,64,0,0,0,32,0,64,32,0]"},
    [GF_RULE_FOREVER_WRAPS_EXCESS] = {RUNS("{'type': 'RepeatForever', 'action': {'type': 'RotateBy', 'duration': 0.1, 'angle': 10}}"),
                                      1, "'rotation':15.000"},
    [GF_RULE_MOVES_ADD_UP] = {RUNS(MOVE ", " MOVE), 4, "'position':[16,0]"},
    [GF_RULE_FADE_FROM_CURRENT] = {IT("'type': 'color', 'opacity': 100, 'actions': [{'type': 'FadeIn', 'duration': 1}]"), 2,
                                   "'opacity':177"},
    [GF_RULE_BLINK_RESTORES] = {RUNS("{'type': 'Blink', 'duration': 0.5, 'blinks': 1}") ", 'events': [{'frame': 9, 'node': 'it', "
                                "'call': 'run', 'action': {'type': 'Blink', 'duration': 0.1, 'blinks': 1}}]", 12, "'visible':true"},
    [GF_RULE_EXPONENTIAL_ENDS] = {RUNS("{'type': 'EaseExponentialInOut', 'action': " TURN "}"), 4, "'rotation':8,"},
    [GF_RULE_IN_OUT_REVERSES_RATE] = {RUNS("{'type': 'EaseInOut', 'rate': 0.5, 'reverse': true, 'action': " TURN "}"), 1,
                                      "'rotation':-1.0000"},
    [GF_RULE_LATER_ACTIONS] = {RUNS("{'type': 'RemoveSelf'}"), 0, "'nodes':{}"},
    [GF_RULE_SPLINE_SPANS] = {RUNS("{'type': 'CardinalSplineTo', 'duration': 1, 'tension': 1, 'points': [[0, 0], [8, 0]]}"), 2,
                              "'position':[4"},
    [GF_RULE_ANIMATE_CATCHES_UP] = {IT(SPRITE("two.png") ", 'actions': [{'type': 'Animate', 'atlas': 'sheet.plist', "
                                       "'frames': ['f', 'f', 'g'], 'delay': 0.01}]"), 1, "from 5,0,0>"},
    [GF_RULE_CASCADING] = {IT("'cascade_opacity': true, 'opacity': 100, 'children': [" LAYER "]"), 0, "pixel 100,100,100."},

    [GF_RULE_MODELS_FIRST] = {"'nodes': [{'type': 'color', 'color': [0, 0, 255]}, {" MODEL "}]", 0, "pixel 0,0,255."},
    [GF_RULE_GROUP_WHILE_ACTIVE] = {"'nodes': [{'type': 'color', 'color': [0, 0, 255]}, {'children': [{" MODEL "}], "
                                    "'actions': [{'type': 'StopGrid'}]}]", 0, "pixel 0,0,255."},
    [GF_RULE_BUNDLE_DRAWING] = {IT(MODEL), 0, "<window: SRC_ALPHA ONE_MINUS_SRC_ALPHA"},
    [GF_RULE_BUNDLE_UNBLENDED] = {IT(MODEL), 0, "<window: ONE ZERO"},
    [GF_RULE_NEAREST_KEY] = {IT(MODEL ", 'actions': [{'type': 'Animate3D'}]"), 3, "'vertices':[8,0,0,"},
    [GF_RULE_CROSS_FADE] = {IT(MODEL ", 'actions': [{'type': 'Sequence', 'actions': [{'type': 'Animate3D', 'duration': 0.9}, "
                               "{'type': 'Animate3D', 'clip': 'y'}]}]"), 4, "'vertices':[4,3,0,"},
};
/* clang-format on */

static void each_rule_shows_and_is_missed_when_it_is_off(void **state)
{
    static const gf_rule only_in_4_0[] = {GF_RULE_BLIT_OWN_BLEND, GF_RULE_ZERO_DURATION, GF_RULE_GROUP_WHILE_ACTIVE,
                                          GF_RULE_BUNDLE_UNBLENDED};
    int wrong = 0;
    for (gf_rule rule = 0; rule < GF_RULE_COUNT; rule++) {
        gf_engine engine = GF_ENGINE_3_17;
        for (size_t i = 0; i < GF_COUNT(only_in_4_0); i++)
            engine = only_in_4_0[i] == rule ? GF_ENGINE_4_0 : engine;
        assert_non_null(cases[rule].keys);
        const char *shown = test_requote(cases[rule].shown);
        const char *with = observe(cases[rule].keys, cases[rule].frame, engine, 0);
        const char *without = observe(cases[rule].keys, cases[rule].frame, engine, gf_rule_bit(rule));
        if (!strstr(with, shown) || strstr(without, shown)) {
            print_error("%s should decide %s\nwith: %.900s\nwithout: %.900s\n", gf_rule_name(rule), shown, with,
                        without);
            wrong++;
        }
    }
    assert_int_equal(wrong, 0);
}

static void the_engines_differ_by_just_these_rules(void **state)
{
    assert_int_equal(gf_engine_rules(GF_ENGINE_2_0_2), 0);
    gf_rules dropped = gf_engine_rules(GF_ENGINE_3_17) & ~gf_engine_rules(GF_ENGINE_4_0);
    assert_int_equal(dropped, gf_rule_bit(GF_RULE_DEPTH_LESS) | gf_rule_bit(GF_RULE_MICROSECOND_CLOCK));
    assert_int_equal(gf_engine_rules(GF_ENGINE_AXMOL_2),
                     gf_engine_rules(GF_ENGINE_4_0) & ~gf_rule_bit(GF_RULE_BUNDLE_UNBLENDED));
}

static void the_manual_lists_every_rule(void **state)
{
    const char *page = test_read("docs/reference/engines.md", NULL);
    for (gf_rule rule = 0; rule < GF_RULE_COUNT; rule++)
        assert_contains(page, test_format("| `%s` |", gf_rule_name(rule)));
}

static void a_key_that_an_engine_lacks_names_those_that_have_it(void **state)
{
    static const char *const keys[] = {"'frame_size': [48, 32]", "'content_scale': 1", IT("'grid_rect': [0, 0, 0, 0]")};
    for (size_t i = 0; i < GF_COUNT(keys); i++)
        assert_contains(observe(keys[i], 0, GF_ENGINE_2_0_2, 0), "that do are \"3.17\", \"4.0\", \"axmol-2\"");
    assert_contains(observe("'engine': 'axmol'", 0, GF_ENGINE_DEFAULT, 0), "\"2.0.2\", \"3.17\", \"4.0\", \"axmol-2\"");
    assert_contains(observe("'engine': 4.0, " RUNS("{'type': 'SplitRows'}"), 0, GF_ENGINE_DEFAULT, 0), "ONE ZERO");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_shows_and_is_missed_when_it_is_off),
        cmocka_unit_test(the_engines_differ_by_just_these_rules),
        cmocka_unit_test(the_manual_lists_every_rule),
        cmocka_unit_test(a_key_that_an_engine_lacks_names_those_that_have_it),
    };
    return cmocka_run_group_tests(tests, make_assets, NULL);
}
