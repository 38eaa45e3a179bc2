/* Splines, the later eases and Animate, from code; and long Sequences. */
#include "support/stage.h"

#include <math.h>

static gf_vec2 position_after(gf_engine engine, const char *action, int eighths)
{
    test_play play = test_play_begin(engine, GF_NODE_PLAIN);
    test_play_run(play, action);
    test_play_tick(play, 1 + eighths, 0.125f);
    gf_vec2 position = test_play_state(play).position;
    gf_stage_destroy(play.stage);
    return position;
}

static void the_later_eases_have_their_powers(void **state)
{
    static const struct {
        const char *name;
        float halfway;
    } rows[] = {{"QuadraticActionIn", 8},
                {"CubicActionOut", 28},
                {"QuarticActionIn", 2},
                {"QuinticActionOut", 31},
                {"CircleActionInOut", 16}};
    for (size_t i = 0; i < GF_COUNT(rows); i++) {
        const char *action = test_format(
            "{'type': 'Ease%s', 'action': {'type': 'MoveBy', 'duration': 1, 'position': [32, 0]}}", rows[i].name);
        assert_true(position_after(GF_ENGINE_4_0, action, 4).x == rows[i].halfway);
    }
}

static void a_spline_passes_its_points_at_even_times(void **state)
{
    static const char spline[] = "{'type': 'CatmullRomBy', 'duration': 1, 'points': [[0, 0], [16, 0], [32, 32]]}";
    gf_vec2 quarter = position_after(GF_ENGINE_4_0, spline, 2);
    assert_true(quarter.x == 7.5f && quarter.y == -1);
    assert_true(position_after(GF_ENGINE_4_0, spline, 4).x == 16);
    assert_true(position_after(GF_ENGINE_4_0, spline, 6).x < 31);
    assert_true(position_after(GF_ENGINE_2_0_2, spline, 6).x > 31);
    assert_true(position_after(GF_ENGINE_4_0, "{'type': 'CatmullRomTo', 'duration': 1, 'points': [[4, 8]]}", 4).y == 8);
}

static gf_status run_once(test_play play, gf_action *action)
{
    gf_status status = gf_node_run(play.stage, play.node, action, NULL, &test_error);
    gf_action_destroy(action);
    return status;
}

static void points_and_controls_can_be_given_in_code(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_4_0, GF_NODE_PLAIN);
    gf_action *spline = gf_action_create("CatmullRomTo"), *ease = gf_action_create("EaseBezierAction");
    gf_action_set_number(spline, "duration", 1);
    assert_int_equal(gf_node_run(play.stage, play.node, spline, NULL, &test_error), GF_ERROR_ARGUMENT);
    assert_contains(test_error.message, "needs \"points\"");
    for (int i = 0; i < 3; i++)
        gf_action_add_point(spline, (float)(10 * i), 3);
    gf_action_set_numbers(ease, "controls", (double[]){0.5, 0, 1, 1}, 4);
    assert_ok(run_once(play, gf_action_add(ease, spline)));
    test_play_tick(play, 1, 0);
    assert_true(test_play_state(play).position.x == 10);
    assert_int_not_equal(test_play_try(play, "{'type': 'CatmullRomTo', 'duration': 1, 'points': [[1, 2], [3]]}"),
                         GF_OK);
    assert_contains(test_error.message, "only some are [x, y]");
    gf_stage_destroy(play.stage);
}

static test_play begin_sprite(gf_engine engine, gf_node_desc *sprite)
{
    test_play play = test_play_begin(engine, GF_NODE_PLAIN);
    gf_image *image;
    assert_ok(gf_image_create(8, 8, &image, &test_error));
    *sprite = gf_node_defaults(GF_NODE_SPRITE);
    sprite->image = image;
    assert_ok(gf_node_create(play.stage, play.node, sprite, &play.node, &test_error));
    gf_image_destroy(image);
    return play;
}

static gf_node_properties properties_of(test_play play)
{
    gf_node_properties properties = gf_node_properties_empty();
    assert_ok(gf_node_get_properties(play.stage, play.node, &properties, &test_error));
    return properties;
}

/* Frame k is k + 1 points wide, and only the second has a pivot. */
static const char *widths_shown(gf_engine engine, double delay, bool reverse)
{
    gf_node_desc sprite;
    test_play play = begin_sprite(engine, &sprite);
    gf_action *animate = gf_action_create("Animate");
    gf_action_set_number(animate, "delay", delay);
    gf_action_set_number(animate, "loops", 2);
    gf_action_set_bool(animate, "reverse", reverse);
    for (int k = 0; k < 4; k++) {
        sprite.rect = (gf_rect){0, 0, (float)(k + 1), 8};
        gf_action_add_frame(animate, &sprite, k == 1 ? &(gf_vec2){0.25f, 0} : NULL);
    }
    assert_ok(run_once(play, animate));
    const char *widths = "";
    while (test_play_state(play).running_actions) {
        test_play_tick(play, 1, 0.25f);
        widths = test_format("%s%d", widths, (int)properties_of(play).size.x);
    }
    assert_true(properties_of(play).anchor.x == 0.25f);
    gf_stage_destroy(play.stage);
    return widths;
}

static void animate_shows_each_frame_when_it_is_due(void **state)
{
    assert_string_equal(widths_shown(GF_ENGINE_4_0, 0.25, false), "123412344");
    assert_string_equal(widths_shown(GF_ENGINE_4_0, 0.25, true), "432143211");
    assert_string_equal(widths_shown(GF_ENGINE_4_0, 0.125, false), "13134");
    assert_string_equal(widths_shown(GF_ENGINE_2_0_2, 0.125, false), "12123");
}

static void a_parsed_animate_reads_its_sheet_as_the_stage_does(void **state)
{
#define PIVOTED(frame)                                                                                                 \
    "{'type': 'Animate', 'atlas': 'golden/images/sheet-pivot.plist', 'frames': ['" frame "'], 'delay': 1}"
    for (gf_engine engine = GF_ENGINE_2_0_2; engine <= GF_ENGINE_3_17; engine++) {
        gf_node_desc sprite;
        test_play play = begin_sprite(engine, &sprite);
        test_play_run(play, PIVOTED("pivoted"));
        test_play_tick(play, 1, 0);
        assert_true(properties_of(play).size.x > 8);
        assert_int_equal(properties_of(play).anchor.y == 0.5f, engine == GF_ENGINE_2_0_2);
        assert_int_not_equal(test_play_try(play, PIVOTED("pivotted")), GF_OK);
        assert_contains(test_error.message, "\"pivoted\"");
        gf_stage_destroy(play.stage);
    }
}

static void animate_keeps_the_picture_that_replaces_its_sheets(void **state)
{
#define QUARTERS "'atlas': 'golden/images/quarters.plist'"
#define OTHER ", 'image': 'golden/images/card-b.png'"
#define ANIMATE(keys) ", 'frame': '1', 'actions': [{'type': 'Animate', 'frames': ['4'], 'delay': 1, " QUARTERS keys "}]"
    static const char *const sprites[] = {OTHER ", 'frame': '4'", OTHER ANIMATE(""), ANIMATE(OTHER), ANIMATE("")};
    gf_image *pictures[GF_COUNT(sprites)];
    for (size_t i = 0; i < GF_COUNT(sprites); i++) {
        gf_scene *scene;
        const char *text = test_format("{'size': [32, 32], 'nodes': [{'type': 'sprite', " QUARTERS "%s}]}", sprites[i]);
        assert_ok(gf_scene_load_text(test_requote(text), NULL, NULL, &scene, &test_error));
        pictures[i] = test_render_frame(scene, 0);
        gf_scene_destroy(scene);
        assert_int_equal(test_same_pixels(pictures[0], pictures[i]), i < 3);
    }
    for (size_t i = 0; i < GF_COUNT(sprites); i++)
        gf_image_destroy(pictures[i]);
}

/* The same steps as one list, or as the pairs that the list folds into. */
static gf_action *many_steps(bool as_pairs)
{
    gf_action *list = gf_action_create("Sequence");
    for (int i = 0; i < 200; i++) {
        gf_action *step = gf_action_create(i % 7 == 3 ? "ToggleVisibility" : "RotateBy");
        if (i % 7 != 3) {
            gf_action_set_number(step, "duration", i * 37 % 11 / 90.0);
            gf_action_set_number(step, "angle", i % 5 - 1.7);
        }
        if (as_pairs && i >= 2)
            list = gf_action_add(gf_action_create("Sequence"), list);
        gf_action_add(list, step);
    }
    return list;
}

static void a_long_sequence_has_the_bits_of_its_pairs(void **state)
{
    static const char *const wrappers[] = {NULL, "RepeatForever", "ReverseTime", "EaseBounceOut"};
    for (int variant = 0; variant < 3 * 2 * 4; variant++) {
        test_play plays[2];
        for (int as_pairs = 0; as_pairs < 2; as_pairs++) {
            gf_action *action = many_steps(as_pairs);
            gf_action_set_bool(action, "reverse", variant / 3 % 2);
            if (wrappers[variant / 6])
                action = gf_action_add(gf_action_create(wrappers[variant / 6]), action);
            plays[as_pairs] = test_play_begin((gf_engine)(GF_ENGINE_2_0_2 + variant % 3), GF_NODE_PLAIN);
            assert_ok(run_once(plays[as_pairs], action));
        }
        for (int tick = 0; tick < 700; tick++) {
            for (int i = 0; i < 2; i++)
                test_play_tick(plays[i], 1, tick % 150 == 100 ? 0.3f : TEST_DT);
            gf_node_state list = test_play_state(plays[0]), pairs = test_play_state(plays[1]);
            assert_true(list.rotation == pairs.rotation && list.visible == pairs.visible);
        }
        assert_true(fabsf(test_play_state(plays[0]).rotation) > 0);
        for (int i = 0; i < 2; i++)
            gf_stage_destroy(plays[i].stage);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_later_eases_have_their_powers),
        cmocka_unit_test(a_spline_passes_its_points_at_even_times),
        cmocka_unit_test(points_and_controls_can_be_given_in_code),
        cmocka_unit_test(animate_shows_each_frame_when_it_is_due),
        cmocka_unit_test(a_parsed_animate_reads_its_sheet_as_the_stage_does),
        cmocka_unit_test(animate_keeps_the_picture_that_replaces_its_sheets),
        cmocka_unit_test(a_long_sequence_has_the_bits_of_its_pairs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
