#include "support/stage.h"

#include <math.h>

#define SPIN "{'type': 'RotateBy', 'duration': 8, 'angle': 8, 'tag': 1}"

static test_play add_node(test_play play)
{
    assert_ok(gf_node_create(play.stage, gf_stage_root(play.stage), NULL, &play.node, &test_error));
    return play;
}

static void run_callback(test_play play, gf_callback *callback, void *user)
{
    gf_action *action = gf_action_create("CallFunc");
    gf_action_set_callback(action, callback, user);
    assert_ok(gf_node_run(play.stage, play.node, action, NULL, &test_error));
    gf_action_destroy(action);
}

static void a_tag_finds_the_oldest_top_level_action(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    test_play_run(play, "{'type': 'RepeatForever', 'action': " SPIN "}");
    assert_false(gf_stage_action_is_running(play.stage, gf_node_find_action(play.stage, play.node, 1)));
    assert_false(gf_stage_action_is_running(play.stage, gf_node_find_action(play.stage, play.node, -1)));
    test_play_run(play,
                  "{'type': 'Sequence', 'actions': [{'type': 'MoveBy', 'duration': 8, 'position': [8, 0], 'tag': 1}]}");
    test_play_run(play, SPIN);
    test_play_tick(play, 2, 1);
    gf_action_id oldest = gf_node_find_action(play.stage, play.node, 1);
    gf_stage_stop_action(play.stage, oldest);
    test_play_run(play, SPIN); /* takes the freed slot */
    gf_stage_stop_action(play.stage, oldest);
    test_play_tick(play, 1, 1);
    assert_true(test_play_state(play).position.x == 1 && test_play_state(play).running_actions == 3);
    gf_stage_destroy(play.stage);
}

static void many_tags_keep_their_nodes_and_their_order(void **state)
{
    enum { TAGS = 50, COUNT = 2 * TAGS * 3 };
    test_play first = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN), plays[] = {first, add_node(first)};
    gf_action_id ids[COUNT];
    for (int i = 0; i < COUNT; i++) {
        gf_action *action = gf_action_create("DelayTime");
        gf_action_set_number(action, "duration", 1);
        gf_action_set_number(action, "tag", i / 2 % TAGS * 7 - 100);
        assert_ok(gf_node_run(first.stage, plays[i % 2].node, action, &ids[i], &test_error));
        gf_action_destroy(action);
    }
    for (int step = 0; step < COUNT; step++) {
        int i = step ^ 3; /* not the oldest of all, but of its node and tag */
        gf_action_id found = gf_node_find_action(first.stage, plays[i % 2].node, i / 2 % TAGS * 7 - 100);
        assert_memory_equal(&found, &ids[i], sizeof found);
        gf_stage_stop_action(first.stage, found);
    }
    assert_false(gf_stage_action_is_running(first.stage, gf_node_find_action(first.stage, first.node, -100)));
    gf_stage_destroy(first.stage);
}

static void a_pause_lasts_only_while_the_node_has_actions(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    test_play_run(play, SPIN);
    test_play_tick(play, 2, 1);
    gf_node_pause(play.stage, play.node);
    test_play_tick(play, 3, 1);
    gf_node_resume(play.stage, play.node);
    test_play_tick(play, 1, 1);
    assert_true(test_play_state(play).rotation == 2);

    gf_node_pause(play.stage, play.node);
    gf_node_stop_all(play.stage, play.node);
    test_play_run(play, SPIN);
    test_play_tick(play, 2, 1);
    assert_true(test_play_state(play).rotation == 3);
    gf_stage_destroy(play.stage);
}

static void run_on_all_three(gf_stage *stage, gf_node node, void *user)
{
    for (int i = 0; i < 3; i++)
        test_play_run(((test_play *)user)[i], test_format("{'type': 'CallFunc', 'label': '%d'}", i));
}

static void what_a_callback_adds_behind_it_waits_a_tick(void **state)
{
    test_play plays[3] = {test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN)};
    plays[1] = add_node(plays[0]);
    plays[2] = add_node(plays[0]);
    test_play_run(plays[0], SPIN);
    run_callback(plays[1], run_on_all_three, plays);
    test_play_tick(plays[0], 1, 1);
    assert_string_equal(test_play_calls(plays[0]), "12");
    test_play_tick(plays[0], 1, 1);
    assert_string_equal(test_play_calls(plays[0]), "0");
    gf_stage_destroy(plays[0].stage);
}

static void stop_tagged(gf_stage *stage, gf_node node, void *user)
{
    gf_stage_stop_action(stage, gf_node_find_action(stage, node, 1));
}

static void destroy_own_node(gf_stage *stage, gf_node node, void *user)
{
    gf_node_destroy(stage, node);
}

static void removing_an_action_skips_no_other(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN), doomed = add_node(play), last = add_node(play);
    run_callback(play, stop_tagged, NULL);
    test_play_run(play, "{'type': 'CallFunc', 'label': 'stopped', 'tag': 1}");
    test_play_run(play, "{'type': 'CallFunc', 'label': 'a'}");
    run_callback(doomed, destroy_own_node, NULL);
    test_play_run(doomed, "{'type': 'CallFunc', 'label': 'destroyed'}");
    test_play_run(last, "{'type': 'CallFunc', 'label': 'b'}");
    test_play_tick(play, 1, 1);
    assert_string_equal(test_play_calls(play), "ab");
    assert_fails(test_play_try(doomed, SPIN), GF_ERROR_ARGUMENT, "destroyed");
    gf_stage_destroy(play.stage);
}

static void tick_again(gf_stage *stage, gf_node node, void *user)
{
    *(gf_status *)user = gf_stage_tick(stage, 1, &test_error);
}

static void run_again(gf_stage *stage, gf_node node, void *user)
{
    gf_node_run(stage, node, user, NULL, &test_error);
}

static void a_callback_cannot_keep_a_tick_going(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    gf_status inner = GF_OK;
    run_callback(play, tick_again, &inner);
    assert_ok(gf_stage_tick(play.stage, 1, NULL));
    assert_fails(inner, GF_ERROR_ARGUMENT, "may not tick");

    gf_action *action = gf_action_create("CallFunc");
    gf_action_set_callback(action, run_again, action);
    run_again(play.stage, play.node, action);
    assert_ok(gf_stage_tick(play.stage, 1, NULL));
    assert_contains(test_error.message, "at most 1000000 actions in one tick");
    gf_action_destroy(action);
    gf_stage_destroy(play.stage);
}

static void a_description_reports_its_mistakes_when_it_is_run(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    gf_action *waves = gf_action_create("Waves3D"), *repeat = gf_action_add(gf_action_create("RepeatForever"), waves);
    gf_action_set_text(waves, "amplitude", "high");
    assert_fails(gf_node_run(play.stage, play.node, repeat, NULL, &test_error), GF_ERROR_ARGUMENT,
                 "\"amplitude\" must be a number, not the text \"high\"");
    gf_action_set_number(waves, "amplitude", NAN);
    assert_fails(gf_node_run(play.stage, play.node, repeat, NULL, &test_error), GF_ERROR_ARGUMENT, "not NaN");
    gf_action_set_number(waves, "Amplitude", 3);
    assert_ok(gf_node_run(play.stage, play.node, repeat, NULL, &test_error));
    gf_action_set_triple(waves, "grid", 1, 2, 3);
    assert_fails(gf_node_run(play.stage, play.node, repeat, NULL, &test_error), GF_ERROR_ARGUMENT, "a list of 2");
    gf_action_add(repeat, waves);
    assert_fails(gf_node_run(play.stage, play.node, repeat, NULL, &test_error), GF_ERROR_ARGUMENT, "container already");
    assert_fails(gf_node_run(play.stage, play.node, NULL, NULL, &test_error), GF_ERROR_MEMORY, "memory");
    gf_action_destroy(repeat);

    gf_action *inner = gf_action_create("Spawn"), *outer = gf_action_add(gf_action_create("Sequence"), inner);
    gf_action_add(inner, outer);
    assert_fails(gf_node_run(play.stage, play.node, outer, NULL, &test_error), GF_ERROR_ARGUMENT, "container already");
    gf_action_destroy(outer);

    gf_action *deep = gf_action_create("Show");
    for (int i = 0; i < 100000; i++)
        deep = gf_action_add(gf_action_create("ReverseTime"), deep);
    assert_fails(gf_node_run(play.stage, play.node, deep, NULL, &test_error), GF_ERROR_LIMIT, "nested at most 256");
    gf_action_destroy(deep);
    gf_stage_destroy(play.stage);
}

/* ---- Random trees of actions, whose callbacks meddle with everything ---- */

enum { NODES = 6, REMEMBERED = 512, MOST_MEDDLING = 150 };

typedef struct world {
    uint64_t random;
    gf_stage *stage;
    gf_node nodes[NODES];
    struct {
        gf_action_id id;
        gf_node node;
    } runs[REMEMBERED];
    int run_count, meddled;
} world;

static int pick(world *here, int count)
{
    return test_random_int(&here->random, 0, count - 1);
}

static void meddle(gf_stage *stage, gf_node node, void *user);

static gf_action *random_action(world *here, int depth)
{
    static const char *const leaves[] = {"CallFunc",  "CallFunc",     "CallFunc", "Meddler",
                                         "DelayTime", "FadeIn",       "Waves3D",  "StopGrid",
                                         "ReuseGrid", "ShuffleTiles", "Hide",     "OrbitCamera"};
    static const char *const containers[] = {"Sequence",      "Spawn",       "Sequence",      "Repeat",
                                             "EaseBackInOut", "ReverseTime", "RepeatForever", "Speed"};
    bool is_leaf = depth == 4 || pick(here, 3) == 0;
    const char *type = is_leaf ? leaves[pick(here, GF_COUNT(leaves))] : containers[pick(here, depth ? 6 : 8)];
    gf_action *action = gf_action_create(type);
    gf_action_set_number(action, "tag", pick(here, 3));
    gf_action_set_bool(action, "reverse", pick(here, 5) == 0);
    if (strcmp(type, "CallFunc") == 0)
        gf_action_set_callback(action, meddle, here);
    else if (is_leaf && !strstr("StopGrid ReuseGrid Hide", type))
        gf_action_set_number(action, "duration", pick(here, 4) * 0.05);
    else if (strcmp(type, "Repeat") == 0 || strcmp(type, "Speed") == 0)
        gf_action_set_number(action, type[0] == 'R' ? "times" : "speed", 1 + pick(here, 3));
    int children = is_leaf ? 0 : strstr("Sequence Spawn", type) ? 1 + pick(here, 3) : 1;
    while (children-- > 0)
        gf_action_add(action, random_action(here, depth + 1));
    return action;
}

/* Some random actions are invalid, and some meet a grid that does not fit: both must fail cleanly. */
static void run_something(world *here, gf_node node)
{
    gf_action *action = random_action(here, 0);
    gf_action_id id;
    gf_status status = gf_node_run(here->stage, node, action, &id, NULL);
    gf_action_destroy(action);
    assert_true(status == GF_OK || status == GF_ERROR_ARGUMENT);
    assert_true(here->run_count < REMEMBERED);
    here->runs[here->run_count].id = id;
    here->runs[here->run_count++].node = node;
}

static void meddle(gf_stage *stage, gf_node node, void *user)
{
    world *here = user;
    assert_true(gf_node_exists(stage, node));
    if (here->meddled++ >= MOST_MEDDLING)
        return;
    gf_node *other = &here->nodes[pick(here, NODES)], victim = pick(here, 2) ? node : *other;
    int deed = pick(here, 12);
    if (deed < 5)
        run_something(here, victim);
    else if (deed == 5)
        gf_node_stop_all(stage, victim);
    else if (deed == 6)
        gf_stage_stop_action(stage, gf_node_find_action(stage, victim, pick(here, 3)));
    else if (deed == 7 || deed == 8)
        (deed == 7 ? gf_node_pause : gf_node_resume)(stage, victim);
    else if (deed == 9)
        gf_node_destroy(stage, victim);
    else if (!gf_node_exists(stage, *other))
        assert_ok(gf_node_create(stage, node, NULL, other, &test_error));
}

static void meddling_effect(const gf_action_call *call)
{
    meddle(call->stage, call->node, call->user);
    if (call->grid)
        call->grid->current[call->grid->vertex_count - 1].z = call->t;
}

static void check_counts(const world *here)
{
    for (int i = 0; i < NODES; i++) {
        size_t running = 0;
        for (int j = 0; j < here->run_count; j++)
            running += memcmp(&here->runs[j].node, &here->nodes[i], sizeof(gf_node)) == 0 &&
                       gf_stage_action_is_running(here->stage, here->runs[j].id);
        gf_node_state state = gf_node_state_defaults();
        gf_node_get_state(here->stage, here->nodes[i], &state, NULL);
        assert_int_equal(state.running_actions, running);
    }
}

static int meddled_in_all;

static void check_meddling(uint32_t number)
{
    test_play play = test_play_begin((gf_engine)(1 + number % 3), GF_NODE_PLAIN);
    world here = {.random = number, .stage = play.stage};
    gf_action_type_desc meddler = gf_action_type_defaults();
    meddler.name = "Meddler";
    meddler.is_effect = true;
    meddler.start = meddler.update = meddling_effect;
    meddler.user = &here;
    assert_ok(gf_stage_add_action_type(play.stage, &meddler, &test_error));
    for (int i = 0; i < NODES; i++)
        assert_ok(gf_node_create(play.stage, i < 3 ? play.node : here.nodes[i - 3], NULL, &here.nodes[i], &test_error));
    for (int i = 0; i < 2 * NODES; i++)
        run_something(&here, here.nodes[i % NODES]);
    gf_draw_list *list;
    assert_ok(gf_draw_list_create(&list, &test_error));
    for (int tick = 0; tick < 25; tick++) {
        gf_node *node = &here.nodes[tick % NODES];
        if (!gf_node_exists(play.stage, *node))
            assert_ok(gf_node_create(play.stage, play.node, NULL, node, &test_error));
        run_something(&here, *node);
        gf_status status = gf_stage_tick(play.stage, test_random_float(&here.random, 0, 0.06f), NULL);
        assert_true(status == GF_OK || status == GF_ERROR_ARGUMENT);
        assert_ok(gf_stage_draw(play.stage, list, &test_error));
        check_counts(&here);
    }
    meddled_in_all += here.meddled;
    gf_draw_list_destroy(list);
    gf_stage_destroy(play.stage);
}

static void callbacks_may_meddle_with_the_manager(void **state)
{
    test_cases(600, check_meddling);
    assert_true(meddled_in_all > 10000 || getenv("GOLDFRAME_TEST_CASE"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tag_finds_the_oldest_top_level_action),
        cmocka_unit_test(many_tags_keep_their_nodes_and_their_order),
        cmocka_unit_test(a_pause_lasts_only_while_the_node_has_actions),
        cmocka_unit_test(what_a_callback_adds_behind_it_waits_a_tick),
        cmocka_unit_test(removing_an_action_skips_no_other),
        cmocka_unit_test(a_callback_cannot_keep_a_tick_going),
        cmocka_unit_test(a_description_reports_its_mistakes_when_it_is_run),
        cmocka_unit_test(callbacks_may_meddle_with_the_manager),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
