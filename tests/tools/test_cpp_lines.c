#include "support/test.h"

#include "tools/cpp_lines.h"

/* Without the first line, which names the engine. */
static const char *lines_for(gf_engine engine, const char *action)
{
    gf_arena arena = {0};
    gf_buffer out = {0};
    gf_json *scene;
    gf_stage_desc stage = gf_stage_defaults();
    stage.engine = engine;
    assert_ok(gf_json_parse_text(&arena, test_format("{\"nodes\": [{\"name\": \"a b\", \"actions\": [%s]}]}", action),
                                 1, &scene, &test_error));
    gf_cpp_lines_write(&out, scene, &stage);
    const char *text = test_format("%s", strchr(out.data, '\n') + 1);
    gf_buffer_free(&out);
    gf_arena_free(&arena);
    return text;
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
    assert_contains(lines_for(GF_ENGINE_2_0_2, "{\"type\": \"SplitRows\"}"), "CCSplitRows::create(9, 3.0f)");
    assert_contains(lines_for(GF_ENGINE_4_0, "{\"type\": \"FlipX3D\"}"), "FlipX3D::create(3.0f)");
    assert_contains(lines_for(GF_ENGINE_4_0, "{\"type\": \"ShuffleTiles\"}"), "create(3.0f, Size(16, 12), 25)");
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
                        "    action1->reverse(),\n"
                        "    nullptr), 2.0f));\n");
    assert_contains(lines_for(GF_ENGINE_2_0_2, "{\"type\": \"BezierBy\", \"duration\": 1, \"control1\": [1, 2], "
                                               "\"control2\": [3, 4], \"position\": [5, 6]}"),
                    "curve1.endPosition = ccp(5.0f, 6.0f);\na_b->runAction(CCBezierBy::create(1.0f, curve1));");
    assert_contains(lines_for(GF_ENGINE_3_17, "{\"type\": \"Animate3D\", \"clip\": \"a\\\"\", \"from\": 1, \"to\": 3}"),
                    "Animate3D::create(Animation3D::create(modelFile, \"a\\042\"), 1.0f, 2.0f)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_engine_has_its_own_order_of_arguments),
        cmocka_unit_test(what_create_does_not_take_is_set_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
