#include "support/stage.h"

#include <pthread.h>

static const gf_engine engines[] = {GF_ENGINE_2_0_2, GF_ENGINE_3_17, GF_ENGINE_4_0};
static const float rates[] = {24, 30, 60, 144};

static int last_tick(gf_engine engine, float duration)
{
    test_play play = test_play_begin(engine, GF_NODE_PLAIN);
    test_play_run(play, test_format("{'type': 'DelayTime', 'duration': %.9g}", (double)duration));
    int tick = -1;
    for (; test_play_state(play).running_actions > 0; tick++)
        test_play_tick(play, 1, TEST_DT);
    gf_stage_destroy(play.stage);
    return tick;
}

static void a_running_float_sum_decides_the_last_tick(void **state)
{
    static const struct {
        float duration;
        int ticks[3];
    } rows[] = {{0, {1, 0, 0}},       {0.1f, {6, 6, 6}},    {0.5f, {30, 30, 30}}, {1, {61, 60, 61}},
                {1.5f, {91, 90, 91}}, {3, {181, 181, 181}}, {5, {300, 300, 300}}};
    for (size_t row = 0; row < GF_COUNT(rows); row++)
        for (size_t i = 0; i < GF_COUNT(engines); i++)
            assert_int_equal(last_tick(engines[i], rows[row].duration), rows[row].ticks[i]);
}

typedef struct tally {
    int laps, after, laps_before_after;
} tally;

static void count_lap(gf_stage *stage, gf_node node, void *user)
{
    ((tally *)user)->laps++;
}

static void count_after(gf_stage *stage, gf_node node, void *user)
{
    tally *counts = user;
    counts->after++;
    counts->laps_before_after = counts->laps;
}

static gf_action *call(gf_callback *callback, tally *counts)
{
    gf_action *action = gf_action_create("CallFunc");
    gf_action_set_callback(action, callback, counts);
    return action;
}

static gf_action *delay(double seconds)
{
    gf_action *action = gf_action_create("DelayTime");
    gf_action_set_number(action, "duration", seconds);
    return action;
}

static gf_action *sequence(gf_action *first, gf_action *second)
{
    return gf_action_add(gf_action_add(gf_action_create("Sequence"), first), second);
}

typedef enum lap_shape { BARE_CALL, DELAY_THEN_CALL, CALL_THEN_DELAY } lap_shape;

static void check_repeat(test_play play, lap_shape shape, int times, double seconds, float fps, bool followed)
{
    tally counts = {0};
    gf_action *lap = call(count_lap, &counts);
    if (shape != BARE_CALL)
        lap = shape == DELAY_THEN_CALL ? sequence(delay(seconds), lap) : sequence(lap, delay(seconds));
    gf_action *action = gf_action_add(gf_action_create("Repeat"), lap);
    gf_action_set_number(action, "times", times);
    if (followed)
        action = sequence(action, call(count_after, &counts));
    gf_action_id id;
    assert_ok(gf_node_run(play.stage, play.node, action, &id, &test_error));
    gf_action_destroy(action);
    for (int tick = 0; tick < times * seconds * fps + 4 && gf_stage_action_is_running(play.stage, id); tick++)
        test_play_tick(play, 1, 1 / fps);
    if (counts.laps != times || counts.after != followed || (followed && counts.laps_before_after != times) ||
        gf_stage_action_is_running(play.stage, id))
        fail_msg("shape %d, %d times %g s at %g fps: %d laps, then %d", shape, times, seconds, (double)fps, counts.laps,
                 counts.after);
}

static void a_repeat_fires_exactly_n_times_and_what_follows_runs(void **state)
{
    for (size_t engine = 0; engine < GF_COUNT(engines); engine++) {
        test_play play = test_play_begin(engines[engine], GF_NODE_PLAIN);
        for (int times = 1; times <= 30; times++) {
            for (size_t rate = 0; rate < 2 * GF_COUNT(rates); rate++) {
                check_repeat(play, BARE_CALL, times, 0, rates[rate / 2], rate % 2);
                for (int hundredths = 1; hundredths <= 20; hundredths++) {
                    check_repeat(play, DELAY_THEN_CALL, times, hundredths / 100.0, rates[rate / 2], rate % 2);
                    check_repeat(play, CALL_THEN_DELAY, times, hundredths / 100.0, rates[rate / 2], rate % 2);
                }
            }
        }
        gf_stage_destroy(play.stage);
    }
}

static void repeat_forever_fires_once_a_lap(void **state)
{
    for (size_t i = 0; i < 2 * GF_COUNT(engines) * GF_COUNT(rates); i++) {
        test_play play = test_play_begin(engines[i / 2 % 3], GF_NODE_PLAIN);
        int fps = (int)rates[i / 6], call_first = (int)(i % 2);
        tally counts = {0};
        gf_action *lap = call(count_lap, &counts);
        gf_action *action = gf_action_add(gf_action_create("RepeatForever"),
                                          call_first ? sequence(lap, delay(1)) : sequence(delay(1), lap));
        assert_ok(gf_node_run(play.stage, play.node, action, NULL, &test_error));
        gf_action_destroy(action);
        test_play_tick(play, fps / 2, 1 / (float)fps);
        for (int laps = 0; laps < 50; laps++) {
            assert_int_equal(counts.laps, laps + call_first);
            test_play_tick(play, fps, 1 / (float)fps);
        }
        gf_stage_destroy(play.stage);
    }
}

static void a_repeated_move_goes_exactly_its_laps(void **state)
{
    for (int times = 1; times <= 12; times++) {
        test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
        test_play_run(play, test_format("{'type': 'Repeat', 'times': %d, 'action': {'type': 'MoveBy', 'duration': 0.1, "
                                        "'position': [8, 0]}}",
                                        times));
        test_play_tick(play, 6 * times + 2, TEST_DT);
        assert_int_equal(test_play_state(play).running_actions, 0);
        assert_float_equal(test_play_state(play).position.x, 8 * (float)times, 0);
        gf_stage_destroy(play.stage);
    }
}

static void a_tick_that_jumps_over_children_still_runs_them(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    test_play_run(play, "{'type': 'Sequence', 'actions': [{'type': 'MoveBy', 'duration': 1, 'position': [10, 0]},"
                        "{'type': 'CallFunc', 'label': 'a'}, {'type': 'MoveBy', 'duration': 1, 'position': [0, 20]},"
                        "{'type': 'CallFunc', 'label': 'b'}, {'type': 'RotateBy', 'duration': 2, 'angle': 80}]}");
    test_play_tick(play, 2, 3);
    gf_node_state now = test_play_state(play);
    assert_true(now.position.x == 10 && now.position.y == 20 && now.rotation == 40);
    assert_string_equal(test_play_calls(play), "ab");
    gf_stage_destroy(play.stage);
}

static void the_reverse_of_a_spawn_makes_the_shorter_child_wait(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    test_play_run(play,
                  "{'type': 'Spawn', 'reverse': true, 'actions': [{'type': 'RotateBy', 'duration': 1, 'angle': 8},"
                  "{'type': 'MoveBy', 'duration': 2, 'position': [16, 0]}]}");
    test_play_tick(play, 2, 1);
    assert_true(test_play_state(play).rotation == 0 && test_play_state(play).position.x == -8);
    test_play_tick(play, 1, 0.5f);
    assert_true(test_play_state(play).rotation == -4 && test_play_state(play).position.x == -12);
    gf_stage_destroy(play.stage);
}

typedef struct long_list {
    const char *type;
    bool reverse;
    float x;
} long_list;

static void *play_long_list(void *argument)
{
    long_list *list = argument;
    test_play play = test_play_begin(GF_ENGINE_3_17, GF_NODE_PLAIN);
    gf_action *action = gf_action_create(list->type);
    gf_action_set_bool(action, "reverse", list->reverse);
    for (int i = 0; i < 10000; i++) {
        gf_action *step = gf_action_create("MoveBy");
        gf_action_set_number(step, "duration", 0.01);
        gf_action_set_pair(step, "position", 1, 0);
        gf_action_add(action, step);
    }
    assert_ok(gf_node_run(play.stage, play.node, action, NULL, &test_error));
    gf_action_destroy(action);
    test_play_tick(play, 12, 10);
    list->x = test_play_state(play).running_actions == 0 ? test_play_state(play).position.x : 0;
    gf_stage_destroy(play.stage);
    return NULL;
}

static void a_list_of_ten_thousand_needs_no_deep_stack(void **state)
{
    long_list lists[] = {{"Sequence", false, 0}, {"Sequence", true, 0}, {"Spawn", false, 0}, {"Spawn", true, 0}};
    pthread_attr_t small_stack;
    pthread_attr_init(&small_stack);
    assert_int_equal(pthread_attr_setstacksize(&small_stack, 256 * 1024), 0);
    for (size_t i = 0; i < GF_COUNT(lists); i++) {
        pthread_t thread;
        assert_int_equal(pthread_create(&thread, &small_stack, play_long_list, &lists[i]), 0);
        pthread_join(thread, NULL);
        float expected = lists[i].reverse ? -10000 : 10000;
        assert_float_equal(lists[i].x, expected, 0.01);
    }
    pthread_attr_destroy(&small_stack);
}

#define WAIT "{'type': 'DelayTime', 'duration': 1}"
#define FOREVER "{'type': 'RepeatForever', 'action': " WAIT "}"

static void what_the_engine_would_crash_on_is_refused(void **state)
{
    static const char *const rows[][2] = {
        {"{'type': 'Sequence', 'actions': []}", "Sequence needs \"actions\""},
        {"{'type': 'Sequence', 'actions': [" FOREVER "]}", "Sequence cannot hold a RepeatForever"},
        {"{'type': 'Spawn', 'actions': [" WAIT ", " FOREVER "]}", "Spawn cannot hold a RepeatForever"},
        {"{'type': 'RepeatForever', 'action': {'type': 'Show'}}", "Show is an instant"},
        {"{'type': 'EaseSineIn', 'action': " FOREVER "}", "cannot hold"},
        {"{'type': 'Speed', 'speed': 2, 'action': {'type': 'Speed', 'speed': 2, 'action': " WAIT "}}", "cannot hold"},
        {"{'type': 'Repeat', 'times': 0, 'action': " WAIT "}", "\"times\" must be at least 1"},
        {"{'type': 'Repeat', 'times': 1e9, 'action': " WAIT "}", "\"times\" must be at most 1000000"},
        {"{'type': 'Repeat', 'times': 1e4, 'action': {'type': 'Repeat', 'times': 1e4, 'action': " WAIT "}}",
         "100000000 laps"},
        {"{'type': 'DelayTime', 'duration': -1}", "at least 0"},
        {"{'type': 'DelayTime', 'duration': 1e30}", "at most 1000000"},
        {"{'type': 'EaseIn', 'rate': 0, 'action': " WAIT "}", "\"rate\" must be above 0"},
        {"{'type': 'EaseElasticIn', 'period': 0, 'action': " WAIT "}", "may not be 0"},
        {"{'type': 'ScaleBy', 'duration': 1, 'scale': 0, 'reverse': true}", "ScaleBy 0 has no reverse"},
        {"{'type': 'Sequence', 'reverse': true, 'actions': [" WAIT
         ",\n{'type': 'FadeTo', 'duration': 1, 'opacity': 1}]}",
         "line 2: FadeTo has no reverse"},
        {"{'type': 'FlipX', 'flip': true}", "only on a sprite"},
        {"{'type': 'Animate3D'}", "only on a model"},
        {"{'type': 'CallFunc'}", "needs \"label\""},
        {"{'type': 'AccelAmplitude', 'duration': 1, 'action': {'type': 'Lens3D'}}", "Lens3D is not one"},
    };
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    for (size_t i = 0; i < GF_COUNT(rows); i++) {
        assert_int_not_equal(test_play_try(play, rows[i][0]), GF_OK);
        assert_contains(test_error.message, rows[i][1]);
    }
    assert_int_equal(test_play_state(play).running_actions, 0);
    gf_stage_destroy(play.stage);
}

static void a_root_of_an_overshoot_is_an_error_at_that_update(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    test_play_run(play, "{'type': 'EaseBackIn', 'action': {'type': 'EaseIn', 'rate': 0.5, 'action': " WAIT "}}");
    test_play_tick(play, 1, 0.1f);
    assert_fails(gf_stage_tick(play.stage, 0.1f, &test_error), GF_ERROR_ARGUMENT, "EaseIn has no value at t = -0.01");
    assert_int_equal(test_play_state(play).running_actions, 0);
    gf_stage_destroy(play.stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_running_float_sum_decides_the_last_tick),
        cmocka_unit_test(a_repeat_fires_exactly_n_times_and_what_follows_runs),
        cmocka_unit_test(repeat_forever_fires_once_a_lap),
        cmocka_unit_test(a_repeated_move_goes_exactly_its_laps),
        cmocka_unit_test(a_tick_that_jumps_over_children_still_runs_them),
        cmocka_unit_test(the_reverse_of_a_spawn_makes_the_shorter_child_wait),
        cmocka_unit_test(a_list_of_ten_thousand_needs_no_deep_stack),
        cmocka_unit_test(what_the_engine_would_crash_on_is_refused),
        cmocka_unit_test(a_root_of_an_overshoot_is_an_error_at_that_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
