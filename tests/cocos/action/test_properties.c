/* Each action's value at chosen times, worked out from its formula. */
#include "support/stage.h"

#include "cocos/action/types.h"
#include "cocos/trace/trace.h"

#include <math.h>

/* The trace of a colour layer at (100, 50), turned by 10 and tinted, after that action has run for so long. */
static const char *trace_after(const char *action, float seconds)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_COLOR);
    gf_node_properties properties = gf_node_properties_empty();
    assert_ok(gf_node_get_properties(play.stage, play.node, &properties, &test_error));
    properties.position = (gf_vec2){100, 50};
    properties.rotation = 10;
    properties.scale = (gf_vec3){2, 4, 1};
    properties.skew = (gf_vec2){200, 200};
    properties.color = (gf_color){200, 100, 0, 100};
    assert_ok(gf_node_set_properties(play.stage, play.node, &properties, &test_error));
    test_play_run(play, action);
    test_play_tick(play, 2, seconds);
    gf_buffer line = {0};
    assert_ok(gf_trace_line(&line, play.stage, 1, &test_error));
    const char *text = test_format("%s", line.data);
    gf_buffer_free(&line);
    gf_stage_destroy(play.stage);
    return text;
}

static void property_actions_follow_their_formulas(void **state)
{
    static const struct {
        const char *keys;
        float t;
        const char *expected;
    } rows[] = {
        {"'MoveBy', 'position': [8, -4]", 0.25f, "'position':[102,49]"},
        {"'MoveBy', 'position': [8, -4], 'reverse': true", 0.25f, "'position':[98,51]"},
        {"'MoveTo', 'position': [0, 0]", 0.5f, "'position':[50,25]"},
        {"'JumpBy', 'position': [8, 4], 'height': 10, 'jumps': 2", 0.25f, "'position':[102,61]"},
        {"'JumpTo', 'position': [108, 54], 'height': 10, 'jumps': 2", 0.5f, "'position':[104,52]"},
        {"'BezierBy', 'control1': [8, 0], 'control2': [0, 16], 'position': [8, 8]", 0.5f, "'position':[104,57]"},
        {"'BezierBy', 'control1': [8, 0], 'control2': [0, 16], 'position': [8, 8], 'reverse': true", 0.5f,
         "'position':[96,49]"},
        {"'BezierTo', 'control1': [108, 50], 'control2': [100, 66], 'position': [108, 58]", 0.5f,
         "'position':[104,57]"},
        {"'RotateBy', 'angle': 720", 0.5f, "'rotation':370,"},
        {"'RotateTo', 'angle': 270", 1, "'rotation':-90,"},
        {"'RotateTo', 'angle': 720", 1, "'rotation':360,"},
        {"'ScaleTo', 'scale': 1", 0.5f, "'scale':[1.5,2.5]"},
        {"'ScaleBy', 'scale': [2, 4], 'reverse': true", 1, "'scale':[1,1]"},
        {"'SkewBy', 'skew': [10, 10]", 1, "'skew':[30,210]"},
        {"'SkewTo', 'skew': [0, 0]", 0.5f, "'skew':[10,280]"},
        {"'FadeIn'", 0.25f, "'opacity':63}"},
        {"'FadeIn', 'reverse': true", 0.25f, "'opacity':191}"},
        {"'FadeTo', 'opacity': 200", 0.5f, "'opacity':150}"},
        {"'TintTo', 'color': [0, 0, 255]", 0.5f, "'color':[100,50,127]"},
        {"'TintBy', 'color': [100, -101, 5]", 1, "'color':[44,255,5]"},
        {"'TintBy', 'color': [100, 50, 0], 'reverse': true", 1, "'color':[100,50,0]"},
        {"'Blink', 'blinks': 2", 0.125f, "'visible':false"},
        {"'Blink', 'blinks': 2", 0.375f, "'visible':true"},
    };
    for (size_t i = 0; i < GF_COUNT(rows); i++)
        assert_contains(trace_after(test_format("{'duration': 1, 'type': %s}", rows[i].keys), rows[i].t),
                        test_requote(rows[i].expected));
}

static void instants_act_at_their_first_step(void **state)
{
    assert_contains(trace_after("{'type': 'Place', 'position': [1, 2]}", 0), "\"position\":[1,2]");
    assert_contains(trace_after("{'type': 'Show', 'reverse': true}", 0), "\"visible\":false,\"running_actions\":0");
    assert_contains(trace_after("{'type': 'Hide', 'reverse': true}", 0), "\"visible\":true");
    assert_contains(trace_after("{'type': 'ToggleVisibility'}", 0), "\"visible\":false");
}

static float eased(const char *keys, bool reverse, float t)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    test_play_run(play,
                  test_format("{'type': %s, 'reverse': %s, 'action': {'type': 'RotateBy', 'duration': 1, 'angle': 1}}",
                              keys, reverse ? "true" : "false"));
    test_play_tick(play, 2, t);
    float value = test_play_state(play).rotation;
    gf_stage_destroy(play.stage);
    return value;
}

static void eases_follow_their_curves(void **state)
{
    static const struct {
        const char *keys;
        double at_quarter, at_three_quarters, at_end;
    } rows[] = {
        {"'EaseIn', 'rate': 2", 0.0625, 0.5625, 1},
        {"'EaseOut', 'rate': 2", 0.5, 0.8660254, 1},
        {"'EaseInOut', 'rate': 3", 0.0625, 0.9375, 1},
        {"'EaseSineIn'", 0.0761205, 0.6173166, 1},
        {"'EaseSineOut'", 0.3826834, 0.9238795, 1},
        {"'EaseSineInOut'", 0.1464466, 0.8535534, 1},
        {"'EaseExponentialIn'", 0.0045243, 0.1757767, 0.999},
        {"'EaseExponentialOut'", 0.8232233, 0.9944757, 1},
        {"'EaseExponentialInOut'", 0.015625, 0.984375, 0.9995117},
        {"'EaseBackIn'", -0.0641366, 0.1825903, 1},
        {"'EaseBackOut'", 0.8174097, 1.0641366, 1},
        {"'EaseBackInOut'", -0.0996818, 1.0996818, 1},
        {"'EaseBounceIn'", 0.0273438, 0.5273438, 1},
        {"'EaseBounceOut'", 0.4726563, 0.9726563, 1},
        {"'EaseBounceInOut'", 0.1171875, 0.8828125, 1},
        {"'EaseElasticIn'", -0.0055243, 0.0883883, 1},
        {"'EaseElasticOut'", 0.9116117, 1.0055243, 1},
        {"'EaseElasticInOut'", -0.0078125, 1.0078125, 1},
        {"'EaseElasticInOut', 'period': 0", 0.0119694, 0.9880306, 1},
    };
    for (size_t i = 0; i < GF_COUNT(rows); i++) {
        const double expected[] = {rows[i].at_quarter, rows[i].at_three_quarters, rows[i].at_end};
        const float times[] = {0.25f, 0.75f, 1};
        for (size_t j = 0; j < GF_COUNT(times); j++)
            if (fabs(eased(rows[i].keys, false, times[j]) - expected[j]) > 1e-6)
                fail_msg("%s at %g is %.7f", rows[i].keys, (double)times[j],
                         (double)eased(rows[i].keys, false, times[j]));
    }
}

static void an_ease_reverses_into_its_opposite(void **state)
{
    assert_true(eased("'EaseIn', 'rate': 2", true, 0.25f) == -0.5f);
    assert_true(eased("'EaseInOut', 'rate': 3", true, 0.25f) == -0.0625f);
    static const char *const families[] = {"Sine", "Exponential", "Back", "Bounce", "Elastic"};
    for (size_t i = 0; i < GF_COUNT(families); i++) {
        const char *in = test_format("'Ease%sIn'", families[i]), *out = test_format("'Ease%sOut'", families[i]);
        assert_true(eased(in, true, 0.3f) == -eased(out, false, 0.3f));
        assert_true(eased(out, true, 0.3f) == -eased(in, false, 0.3f));
    }
}

static void every_row_of_the_table_is_whole(void **state)
{
    size_t effects = 0;
    for (size_t i = 0; gf_action_type_at(i); i++) {
        const gf_action_type *type = gf_action_type_at(i);
        assert_ptr_equal(gf_action_type_find(test_format("cc%s", type->name)), type);
        assert_true(type->summary[0] && type->behaviour);
        assert_true(!type->opposite || strcmp(gf_action_type_find(type->opposite)->opposite, type->name) == 0);
        for (const gf_key *key = type->keys; key->name; key++)
            assert_true(key->help[0] && gf_key_find(type->keys, key->name) == key);
        effects += type->family == GF_FAMILY_EFFECT;
    }
    assert_int_equal(effects, 22);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(property_actions_follow_their_formulas),
        cmocka_unit_test(instants_act_at_their_first_step),
        cmocka_unit_test(eases_follow_their_curves),
        cmocka_unit_test(an_ease_reverses_into_its_opposite),
        cmocka_unit_test(every_row_of_the_table_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
