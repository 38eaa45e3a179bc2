#include "support/test.h"

#include "tools/export/cpp_export.h"

/* Without the first line, which names the engine. */
static const char *lines_of_scene(const gf_stage_desc *stage, const char *scene_text)
{
    gf_arena arena = {0};
    gf_buffer out = {0};
    gf_json *scene;
    assert_ok(gf_json_parse_text(&arena, scene_text, 1, &scene, &test_error));
    gf_cpp_export(&out, scene, stage);
    const char *text = test_format("%s", strchr(out.data, '\n') + 1);
    gf_buffer_free(&out);
    gf_arena_free(&arena);
    return text;
}

static const char *lines_for(gf_engine engine, const char *action)
{
    gf_stage_desc stage = gf_stage_defaults();
    stage.engine = engine;
    return lines_of_scene(&stage, test_format("{\"nodes\": [{\"name\": \"a_b\", \"actions\": [%s]}, "
                                              "{\"name\": \"x_y\"}, {\"name\": \"x\"}]}",
                                              action));
}

/* The arguments stand as in the engines' headers: those of 2.0, and those of 3.x and Axmol. */
static void every_effect_is_made_as_its_header_declares(void **state)
{
    static const char *const rows[][3] = {
        {"Shaky3D", "5, false, ccg(15, 10), 3.0f", "3.0f, Size(15, 10), 5, false"},
        {"Waves3D", "5, 40.0f, ccg(15, 10), 3.0f", "3.0f, Size(15, 10), 5, 40.0f"},
        {"FlipX3D", "3.0f", "3.0f"},
        {"FlipY3D", "3.0f", "3.0f"},
        {"Lens3D", "ccp(240.0f, 160.0f), 240.0f, ccg(15, 10), 3.0f",
         "3.0f, Size(15, 10), Vec2(240.0f, 160.0f), 240.0f"},
        {"Ripple3D", "ccp(240.0f, 160.0f), 240.0f, 4, 160.0f, ccg(32, 24), 3.0f",
         "3.0f, Size(32, 24), Vec2(240.0f, 160.0f), 240.0f, 4, 160.0f"},
        {"Liquid", "4, 20.0f, ccg(16, 12), 3.0f", "3.0f, Size(16, 12), 4, 20.0f"},
        {"Waves", "4, 20.0f, true, true, ccg(16, 12), 3.0f", "3.0f, Size(16, 12), 4, 20.0f, true, true"},
        {"Twirl", "ccp(240.0f, 160.0f), 1, 2.5f, ccg(12, 8), 3.0f", "3.0f, Size(12, 8), Vec2(240.0f, 160.0f), 1, 2.5f"},
        {"PageTurn3D", "ccg(15, 10), 3.0f", "3.0f, Size(15, 10)"},
        {"ShakyTiles3D", "5, false, ccg(16, 12), 3.0f", "3.0f, Size(16, 12), 5, false"},
        {"ShatteredTiles3D", "5, false, ccg(16, 12), 3.0f", "3.0f, Size(16, 12), 5, false"},
        {"ShuffleTiles", "25, ccg(16, 12), 3.0f", "3.0f, Size(16, 12), 25"},
        {"FadeOutTRTiles", "ccg(16, 12), 3.0f", "3.0f, Size(16, 12)"},
        {"FadeOutBLTiles", "ccg(16, 12), 3.0f", "3.0f, Size(16, 12)"},
        {"FadeOutUpTiles", "ccg(16, 12), 3.0f", "3.0f, Size(16, 12)"},
        {"FadeOutDownTiles", "ccg(16, 12), 3.0f", "3.0f, Size(16, 12)"},
        {"TurnOffTiles", "25, ccg(48, 32), 3.0f", "3.0f, Size(48, 32), 25"},
        {"WavesTiles3D", "4, 120.0f, ccg(15, 10), 3.0f", "3.0f, Size(15, 10), 4, 120.0f"},
        {"JumpTiles3D", "2, 30.0f, ccg(15, 10), 3.0f", "3.0f, Size(15, 10), 2, 30.0f"},
        {"SplitRows", "9, 3.0f", "3.0f, 9"},
        {"SplitCols", "9, 3.0f", "3.0f, 9"},
    };
    for (size_t i = 0; i < GF_COUNT(rows); i++) {
        const char *action = test_format("{\"type\": \"%s\"}", rows[i][0]);
        assert_string_equal(lines_for(GF_ENGINE_2_0_2, action),
                            test_format("a_b->runAction(CC%s::create(%s));\n", rows[i][0], rows[i][1]));
        assert_string_equal(lines_for(GF_ENGINE_4_0, action),
                            test_format("a_b->runAction(%s::create(%s));\n", rows[i][0], rows[i][2]));
    }
}

static void each_engine_has_its_own_order_of_arguments(void **state)
{
    static const char ripple[] = "{\"TYPE\": \"ccripple3d\", \"Amplitude\": 12.5}";
    assert_string_equal(
        lines_for(GF_ENGINE_2_0_2, ripple),
        "a_b->runAction(CCRipple3D::create(ccp(240.0f, 160.0f), 240.0f, 4, 12.5f, ccg(32, 24), 3.0f));\n");
    assert_string_equal(
        lines_for(GF_ENGINE_3_17, ripple),
        "a_b->runAction(Ripple3D::create(3.0f, Size(32, 24), Vec2(240.0f, 160.0f), 240.0f, 4, 12.5f));\n");
    assert_contains(lines_for(GF_ENGINE_2_0_2, "{\"type\": \"Waves\", \"vertical\": false}"),
                    "CCWaves::create(4, 20.0f, true, false, ccg(16, 12), 3.0f)");
    assert_contains(lines_for(GF_ENGINE_4_0, "{\"type\": \"JumpBy\", \"duration\": 1, \"position\": [1, 2], "
                                             "\"height\": 3, \"jumps\": 4}"),
                    "JumpBy::create(1.0f, Vec2(1.0f, 2.0f), 3.0f, 4)");
}

static void what_create_does_not_take_is_set_first(void **state)
{
    assert_string_equal(lines_for(GF_ENGINE_3_17, "{\"type\": \"EaseIn\", \"rate\": 2, \"action\": {\"type\": "
                                                  "\"Sequence\", \"actions\": [{\"type\": \"StopGrid\"}, {\"type\": "
                                                  "\"Lens3D\", \"lens_effect\": 2, \"reverse\": true}]}}"),
                        "auto action1 = Lens3D::create(3.0f, Size(15, 10), Vec2(240.0f, 160.0f), 240.0f);\n"
                        "action1->setLensEffect(2.0f);\n"
                        "a_b->runAction(EaseIn::create(Sequence::create(\n"
                        "    StopGrid::create(),\n"
                        "    ReverseTime::create(action1),\n"
                        "    nullptr), 2.0f));\n");
    assert_contains(lines_for(GF_ENGINE_2_0_2, "{\"type\": \"BezierBy\", \"duration\": 1, \"control1\": [1, 2], "
                                               "\"control2\": [3, 4], \"position\": [5, 6]}"),
                    "curve1.endPosition = ccp(5.0f, 6.0f);\na_b->runAction(CCBezierBy::create(1.0f, curve1));");
    assert_contains(lines_for(GF_ENGINE_3_17, "{\"type\": \"Animate3D\", \"clip\": \"a\\\"\", \"from\": 1, \"to\": 3}"),
                    "Animate3D::create(Animation3D::create(modelFile, \"a\\042\"), 1.0f, 2.0f)");
}

static void a_clip_gets_its_speed_and_quality(void **state)
{
    static const char clip[] =
        "{\"type\": \"Animate3D\", \"duration\": 2, \"quality\": \"High\", \"reverse\": true, \"tag\": 4}";
    assert_string_equal(lines_for(GF_ENGINE_3_17, clip),
                        "auto action1 = Animate3D::create(Animation3D::create(modelFile));\n"
                        "action1->setSpeed(action1->getDuration() / 2.0f);\n"
                        "auto action2 = action1->reverse();\n"
                        "action2->setQuality(Animate3DQuality::QUALITY_HIGH);\n"
                        "action2->setTag(4);\n"
                        "a_b->runAction(action2);\n");
    assert_contains(lines_for(GF_ENGINE_2_0_2, clip),
                    "is not in this engine, and is written as in 3.17.\nauto action1 = Animate3D::");
}

static void old_variables_have_the_types_that_the_engine_returns(void **state)
{
    assert_contains(
        lines_for(GF_ENGINE_2_0_2, "{\"type\": \"Spawn\", \"tag\": 1, \"actions\": [{\"type\": \"Liquid\"}]}"),
        "CCFiniteTimeAction *action1 = CCSpawn::create(");
    assert_contains(lines_for(GF_ENGINE_2_0_2, "{\"type\": \"Liquid\", \"tag\": 1, \"reverse\": true}"),
                    "CCActionInterval *action1 = CCLiquid::create(");
    assert_contains(lines_for(GF_ENGINE_2_0_2, "{\"type\": \"Show\", \"tag\": 1, \"reverse\": true}"),
                    "CCFiniteTimeAction *action1 = CCShow::create()->reverse();");
}

static void what_the_engine_gets_wrong_is_noted(void **state)
{
    assert_contains(lines_for(GF_ENGINE_2_0_2, "{\"type\": \"Shaky3D\", \"range\": 0}"),
                    "// Note: Shaky3D divides by zero");
    assert_contains(lines_for(GF_ENGINE_3_17, "{\"type\": \"Twirl\", \"twirls\": -1}"),
                    "// Note: Twirl takes no negative");
    assert_contains(lines_for(GF_ENGINE_4_0,
                              "{\"type\": \"AccelAmplitude\", \"duration\": 2, \"action\": {\"type\": \"FlipX3D\"}}"),
                    "at each tick instead.\na_b->runAction(AccelAmplitude::create(FlipX3D::create(3.0f), 2.0f));");
}

static void settings_and_events_are_written_too(void **state)
{
    static const char scene[] =
        "{\"nodes\": [{\"name\": \"n\"}], \"events\": [{\"frame\": 3, \"node\": \"n\", \"call\": \"Pause\"},"
        "{\"frame\": 4, \"node\": \"n\", \"call\": \"stop_tag\", \"tag\": 7}]}";
    gf_stage_desc stage = gf_stage_defaults();
    stage.projection = GF_PROJECTION_2D;
    stage.depth_test = true;
    stage.engine = GF_ENGINE_2_0_2;
    assert_string_equal(lines_of_scene(&stage, scene),
                        "CCDirector::sharedDirector()->setProjection(kCCDirectorProjection2D);\n"
                        "CCDirector::sharedDirector()->setDepthTest(true);\n"
                        "// at frame 3:\nn->pauseSchedulerAndActions();\n// at frame 4:\nn->stopActionByTag(7);\n");
    stage.engine = GF_ENGINE_4_0;
    assert_contains(lines_of_scene(&stage, scene), "->setDepthWrite(true);\n// at frame 3:\nn->pause();");
}

static void points_frames_and_targets_are_made_first(void **state)
{
    assert_string_equal(
        lines_for(GF_ENGINE_2_0_2,
                  "{\"type\": \"CardinalSplineBy\", \"duration\": 2, \"tension\": 0, \"points\": [[1, 2]]}"),
        "CCPointArray *points1 = CCPointArray::create(1);\n"
        "points1->addControlPoint(ccp(1.0f, 2.0f));\n"
        "a_b->runAction(CCCardinalSplineBy::create(2.0f, points1, 0.0f));\n");
    assert_string_equal(
        lines_for(GF_ENGINE_3_17,
                  "{\"type\": \"Animate\", \"atlas\": \"s.plist\", \"frames\": [\"f\"], \"delay\": 0.5}"),
        "SpriteFrameCache::getInstance()->addSpriteFramesWithFile(\"s.plist\");\n"
        "Animation *animation1 = Animation::create();\n"
        "animation1->addSpriteFrame(SpriteFrameCache::getInstance()->getSpriteFrameByName(\"f\"));\n"
        "animation1->setDelayPerUnit(0.5f);\n"
        "animation1->setLoops(1);\n"
        "a_b->runAction(Animate::create(animation1));\n");
    assert_string_equal(
        lines_for(GF_ENGINE_3_17,
                  "{\"type\": \"TargetedAction\", \"action\": {\"type\": \"RemoveSelf\"}, \"target\": \"x_y\"}"),
        "a_b->runAction(TargetedAction::create(x_y, RemoveSelf::create()));\n");
    assert_contains(lines_for(GF_ENGINE_3_17, "{\"type\": \"Follow\", \"target\": \"x\", \"rect\": [0, 0, 9, 8]}"),
                    "Follow::create(x, Rect(0.0f, 0.0f, 9.0f, 8.0f))");
}

/* Single quotes stand for double ones. */
static const char *later_lines(const gf_stage_desc *given, const char *scene)
{
    gf_stage_desc stage = given ? *given : gf_stage_defaults();
    stage.engine = GF_ENGINE_3_17;
    char *text = (char *)test_format("%s", scene);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    return lines_of_scene(&stage, text);
}

static const char *later_action(const char *action)
{
    return later_lines(NULL, test_format("{'nodes': [{'name': 'n', 'actions': [%s]}]}", action));
}

static void every_node_has_a_legal_variable_of_its_own(void **state)
{
    static const char *const rows[][2] = {
        {"a-b", "node1"},    {"a.b", "node2"},   {"a_b", "a_b"},    {"按钮", "node4"},    {"背景", "node5"},
        {"switch", "node6"}, {"node1", "node7"}, {"Show", "show"},  {"action1", "node9"}, {"2up", "node10"},
        {"c d", "c_d"},      {"c  d", "node12"}, {"x\\n\\\\", "x_"}};
    const char *nodes = "", *expected = "";
    for (size_t i = 0; i < GF_COUNT(rows); i++) {
        nodes = test_format("%s{'name': '%s', 'actions': [{'type': 'Show'}]},", nodes, rows[i][0]);
        if (strcmp(rows[i][0], rows[i][1]) != 0)
            expected = test_format("%s// %s is the node \"%s\".\n", expected, rows[i][1], rows[i][0]);
        expected = test_format("%s%s->runAction(Show::create());\n", expected, rows[i][1]);
    }
    assert_string_equal(later_lines(NULL, test_format("{'nodes': [%s]}", nodes)), expected);
    assert_string_equal(later_lines(NULL, "{'nodes': [{'children': [{}, {'cascade_color': true}]}]}"),
                        "// node3 is the node /nodes/0/children/1.\nnode3->setCascadeColorEnabled(true);\n");
}

static void the_engine_never_reverses_a_fade(void **state)
{
    assert_string_equal(later_action("{'type': 'FadeIn', 'duration': 1, 'reverse': true}"),
                        "n->runAction(FadeOut::create(1.0f));\n");
    assert_string_equal(
        later_action("{'type': 'Repeat', 'times': 2, 'reverse': true, 'action': {'type': 'FadeOut', 'duration': 1}}"),
        "n->runAction(Repeat::create(ReverseTime::create(FadeIn::create(1.0f)), 2)->reverse());\n");
    assert_string_equal(
        later_action("{'type': 'ReverseTime', 'reverse': true, 'action': {'type': 'FadeOut', 'duration': 1}}"),
        "n->runAction(ReverseTime::create(FadeOut::create(1.0f))->reverse());\n");
}

static void a_grid_past_the_indices_and_a_copied_lens_are_noted(void **state)
{
    assert_null(strstr(
        later_action("{'type': 'Liquid', 'grid': [255, 255]}, {'type': 'TurnOffTiles', 'grid': [128, 128]}"), "Note"));
    assert_contains(later_action("{'type': 'Liquid', 'grid': [256, 255]}"), "over 65,536 vertices");
    assert_contains(later_action("{'type': 'TurnOffTiles', 'grid': [129, 128]}"), "over 65,536 vertices");
    assert_contains(later_action("{'type': 'SplitRows', 'rows': 16385}"), "over 65,536 vertices");
    assert_contains(
        later_action("{'type': 'Repeat', 'times': 2, 'reverse': true, 'action': {'type': 'Lens3D', 'lens_effect': 2}}"),
        "// Note: Lens3D loses");
}

static void models_bones_rectangles_and_the_camera_are_set(void **state)
{
    assert_string_equal(
        later_lines(
            NULL,
            "{'nodes': [{'name': 'g', 'grid_rect': [1, 2, 3, 4]}, {'name': 'm', 'type': 'model', 'file': 'm.c3b', "
            "'position': [1, 2], 'position3d': [1, 1, 1], 'rotation3d': {'axis': [0, 1, 0], 'angle': 60}, 'scale3d': "
            "2, "
            "'actions': [{'type': 'Animate3D'}], 'children': [{'name': 's', 'type': 'model', 'file': 's.c3b', "
            "'bone': 'hand', 'rotation3d': [0, 0, 90]}]}]}"),
        "g->setGridRect(Rect(1.0f, 2.0f, 3.0f, 4.0f));\n"
        "// Note: m starts with the transform of its file's mesh, if that is merged into the model; unless it is the "
        "identity, make the next calls on a parent node.\n"
        "m->setPosition3D(Vec3(2.0f, 3.0f, 1.0f));\n"
        "m->setRotationQuat(Quaternion(Vec3(0.0f, 1.0f, 0.0f), MATH_DEG_TO_RAD(60.0f)));\n"
        "m->setScale(2.0f);\n"
        "m->runAction(Animate3D::create(Animation3D::create(\"m.c3b\")));\n"
        "m->getAttachNode(\"hand\")->addChild(s);\n"
        "// Note: s starts with the transform of its file's mesh, if that is merged into the model; unless it is the "
        "identity, make the next calls on a parent node.\n"
        "s->setRotation3D(Vec3(0.0f, 0.0f, 90.0f));\n");
    const char *lacking = later_lines(
        NULL, "{'nodes': [{'name': 'm', 'type': 'model', 'file': 'm.glb', 'shading': 'headlight', "
              "'scale3d': 2, 'rotation': 5, 'actions': [{'type': 'ScaleTo', 'duration': 1, 'scale': 1}]}]}");
    static const char *const notes[] = {"m is a glTF", "m lacks the headlight", "m has one transform",
                                        "ScaleTo acts outside"};
    for (size_t i = 0; i < GF_COUNT(notes); i++)
        assert_contains(lacking, notes[i]);
    gf_stage_desc stage = gf_stage_defaults();
    stage.camera = (gf_camera){.eye = {0, 10, 0}, .fov = 40};
    assert_contains(later_lines(&stage, "{}"),
                    "createPerspective(40.0f, 1.5f, 0.1f, 1000.0f);\n"
                    "sceneCamera->setPosition3D(Vec3(0.0f, 10.0f, 0.0f));\n"
                    "sceneCamera->lookAt(Vec3(0.0f, 0.0f, 0.0f), Vec3(0.0f, 0.0f, -1.0f));\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_node_has_a_legal_variable_of_its_own),
        cmocka_unit_test(the_engine_never_reverses_a_fade),
        cmocka_unit_test(a_grid_past_the_indices_and_a_copied_lens_are_noted),
        cmocka_unit_test(models_bones_rectangles_and_the_camera_are_set),
        cmocka_unit_test(points_frames_and_targets_are_made_first),
        cmocka_unit_test(each_engine_has_its_own_order_of_arguments),
        cmocka_unit_test(every_effect_is_made_as_its_header_declares),
        cmocka_unit_test(what_create_does_not_take_is_set_first),
        cmocka_unit_test(a_clip_gets_its_speed_and_quality),
        cmocka_unit_test(old_variables_have_the_types_that_the_engine_returns),
        cmocka_unit_test(what_the_engine_gets_wrong_is_noted),
        cmocka_unit_test(settings_and_events_are_written_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
