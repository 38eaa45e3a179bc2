#include "support/test.h"

#include "tools/cpp_lines.h"

/* Without the first line, which names the engine. */
static const char *lines_of_scene(const gf_stage_desc *stage, const char *scene_text)
{
    gf_arena arena = {0};
    gf_buffer out = {0};
    gf_json *scene;
    assert_ok(gf_json_parse_text(&arena, scene_text, 1, &scene, &test_error));
    gf_cpp_lines_write(&out, scene, stage);
    const char *text = test_format("%s", strchr(out.data, '\n') + 1);
    gf_buffer_free(&out);
    gf_arena_free(&arena);
    return text;
}

static const char *lines_for(gf_engine engine, const char *action)
{
    gf_stage_desc stage = gf_stage_defaults();
    stage.engine = engine;
    return lines_of_scene(&stage, test_format("{\"nodes\": [{\"name\": \"a b\", \"actions\": [%s]}]}", action));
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
                        "// Note: Lens3D loses its lens effect when this engine reverses it.\n"
                        "auto action1 = Lens3D::create(3.0f, Size(15, 10), Vec2(240.0f, 160.0f), 240.0f);\n"
                        "action1->setLensEffect(2.0f);\n"
                        "a_b->runAction(EaseIn::create(Sequence::create(\n"
                        "    StopGrid::create(),\n"
                        "    action1->reverse(),\n"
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
    static const char scene[] = "{\"events\": [{\"frame\": 3, \"node\": \"n\", \"call\": \"Pause\"},"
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

int main(void)
{
    const struct CMUnitTest tests[] = {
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
