#include "support/stage.h"

#include "render/draw/list.h"

static gf_node add(gf_stage *stage, gf_node parent, gf_node_type type, const char *name)
{
    gf_node_desc desc = gf_node_defaults(type);
    gf_node node;
    desc.name = name;
    assert_ok(gf_node_create(stage, parent, &desc, &node, &test_error));
    return node;
}

static void set_z(gf_stage *stage, const char *name, int z)
{
    gf_node_properties properties = gf_node_properties_empty();
    assert_ok(gf_node_get_properties(stage, gf_stage_find(stage, name), &properties, &test_error));
    properties.z = z;
    assert_ok(gf_node_set_properties(stage, gf_stage_find(stage, name), &properties, &test_error));
}

static const char *drawing_order(const gf_stage *stage)
{
    gf_draw_list *list;
    const char *order = "";
    assert_ok(gf_draw_list_create(&list, &test_error));
    assert_ok(gf_stage_draw(stage, list, &test_error));
    for (size_t i = 0; i < list->draw_count; i++)
        order = test_format("%s%s%s", order, i ? " " : "", list->draws[i].desc.label);
    gf_draw_list_destroy(list);
    return order;
}

static void children_are_drawn_by_z_and_then_by_age(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_COLOR);
    add(play.stage, play.node, GF_NODE_COLOR, "a");
    add(play.stage, add(play.stage, play.node, GF_NODE_PLAIN, NULL), GF_NODE_COLOR, NULL);
    add(play.stage, play.node, GF_NODE_COLOR, "b");
    assert_string_equal(drawing_order(play.stage), "it a it/node[1]/color[0] b");
    set_z(play.stage, "b", -1);
    set_z(play.stage, "a", 1);
    assert_string_equal(drawing_order(play.stage), "b it it/node[1]/color[0] a");
    set_z(play.stage, "b", 1);
    assert_string_equal(drawing_order(play.stage), "it it/node[1]/color[0] a b");
    gf_stage_destroy(play.stage);
}

static void a_destroyed_node_takes_its_subtree_and_frees_its_name(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    gf_node root = gf_stage_root(play.stage), child = add(play.stage, play.node, GF_NODE_PLAIN, "child");
    for (int i = 0; i < 100; i++)
        add(play.stage, i % 2 ? root : child, GF_NODE_PLAIN, test_format("%d", i));
    test_play_run((test_play){play.stage, child}, "{'type': 'Waves3D'}");
    gf_node_destroy(play.stage, play.node);
    gf_node_destroy(play.stage, play.node);
    gf_node_destroy(play.stage, root);
    add(play.stage, root, GF_NODE_PLAIN, "child");
    assert_false(gf_node_exists(play.stage, child));
    for (int i = 0; i < 100; i++)
        assert_int_equal(gf_node_exists(play.stage, gf_stage_find(play.stage, test_format("%d", i))), i % 2);
    int named = 0;
    for (gf_node node = {0}; gf_node_exists(play.stage, node = gf_stage_next_named(play.stage, node));)
        named++;
    assert_int_equal(named, 51);
    test_play_tick(play, 1, 1);
    gf_stage_destroy(play.stage);
}

static void misuse_gets_a_message(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    gf_node_desc desc = gf_node_defaults(GF_NODE_SPRITE);
    assert_fails(gf_node_create(play.stage, play.node, &desc, NULL, &test_error), GF_ERROR_ARGUMENT, "needs an image");
    desc = gf_node_defaults(GF_NODE_PLAIN);
    desc.name = "it";
    assert_fails(gf_node_create(play.stage, play.node, &desc, NULL, &test_error), GF_ERROR_ARGUMENT,
                 "two nodes are named");
    assert_fails(gf_node_create(play.stage, gf_stage_find(play.stage, "x"), NULL, NULL, &test_error), GF_ERROR_ARGUMENT,
                 "not the id of a node");
    assert_fails(gf_stage_tick(play.stage, -1, &test_error), GF_ERROR_ARGUMENT, "not negative");
    gf_status status = GF_OK;
    int depth = 1;
    for (gf_node node = play.node; (status = gf_node_create(play.stage, node, NULL, &node, &test_error)) == GF_OK;)
        depth++;
    assert_fails(status, GF_ERROR_LIMIT, "nested at most 256");
    assert_int_equal(depth, 256);
    gf_stage_destroy(play.stage);

    gf_stage_desc stage = gf_stage_defaults();
    stage.content_scale = 2;
    assert_fails(gf_stage_create(&stage, &play.stage, &test_error), GF_ERROR_ARGUMENT, "\"3.17\"");
    assert_null(play.stage);
}

static void a_camera_on_the_y_axis_or_at_the_origin_draws_nothing(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_COLOR);
    test_play_run(play, "{'type': 'OrbitCamera', 'duration': 1, 'radius': 0}");
    assert_string_equal(drawing_order(play.stage), "it");
    test_play_tick(play, 1, 0);
    assert_string_equal(drawing_order(play.stage), "");
    gf_stage_destroy(play.stage);
}

static void a_subtree_can_be_written_as_in_a_scene_and_walked(void **state)
{
    test_play play = test_play_begin(GF_ENGINE_3_17, GF_NODE_PLAIN);
    const char *text =
        test_requote("{'name': 'top', 'children': [{'name': 'card', 'type': 'sprite', 'image': "
                     "'golden/images/card-small.png', 'actions': [{'type': 'Place', 'position': [3, 4]}]},"
                     "{'name': 'under', 'type': 'color', 'z': -1}]}");
    gf_node top;
    assert_ok(gf_node_parse(play.stage, play.node, text, &top, &test_error));
    test_play_tick(play, 1, 0);
    assert_string_equal(drawing_order(play.stage), "under card");
    gf_node card = gf_node_child(play.stage, top, 1);
    assert_float_equal(test_play_state((test_play){play.stage, card}).position.y, 4, 0);
    assert_true(gf_node_equal(gf_node_parent(play.stage, card), top));
    assert_false(gf_node_equal(card, top));
    assert_false(gf_node_exists(play.stage, gf_node_child(play.stage, top, 2)));
    assert_false(gf_node_exists(play.stage, gf_node_parent(play.stage, gf_stage_root(play.stage))));

    text = test_requote("{'name': 'half', 'children': [{'actions': [{'type': 'Wavs'}]}]}");
    assert_fails(gf_node_parse(play.stage, play.node, text, &top, &test_error), GF_ERROR_ARGUMENT, "\"Waves\"");
    assert_false(gf_node_exists(play.stage, top) || gf_node_exists(play.stage, gf_stage_find(play.stage, "half")));
    gf_stage_destroy(play.stage);
}

static void siblings_keep_their_order_as_they_come_and_go(void **state)
{
    enum { MOST = 40 };
    test_play play = test_play_begin(GF_ENGINE_2_0_2, GF_NODE_PLAIN);
    struct {
        const char *name;
        int z;
    } order[MOST];
    int count = 0;
    uint64_t random = 1;
    for (int turn = 0; turn < 2000; turn++) {
        int deed = count == 0 ? 0 : test_random_int(&random, count == MOST, 2), z = test_random_int(&random, -2, 2);
        const char *name = test_format("%d", turn);
        if (deed == 0) {
            add(play.stage, play.node, GF_NODE_PLAIN, name);
        } else {
            int place = turn % 2 ? 0 : test_random_int(&random, 0, count - 1);
            name = order[place].name;
            z = z == order[place].z ? 3 + z : z;
            memmove(order + place, order + place + 1, (size_t)(--count - place) * sizeof *order);
        }
        if (deed == 1) {
            gf_node_destroy(play.stage, gf_stage_find(play.stage, name));
        } else {
            set_z(play.stage, name, z);
            int place = count++;
            for (; place > 0 && order[place - 1].z > z; place--)
                order[place] = order[place - 1];
            order[place].name = name;
            order[place].z = z;
        }
        for (int i = 0; i < count; i++)
            assert_true(gf_node_equal(gf_node_child(play.stage, play.node, (size_t)i),
                                      gf_stage_find(play.stage, order[i].name)));
    }
    gf_stage_destroy(play.stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(children_are_drawn_by_z_and_then_by_age),
        cmocka_unit_test(a_destroyed_node_takes_its_subtree_and_frees_its_name),
        cmocka_unit_test(misuse_gets_a_message),
        cmocka_unit_test(a_camera_on_the_y_axis_or_at_the_origin_draws_nothing),
        cmocka_unit_test(a_subtree_can_be_written_as_in_a_scene_and_walked),
        cmocka_unit_test(siblings_keep_their_order_as_they_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
