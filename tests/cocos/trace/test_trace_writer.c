#include "support/stage.h"

#include "cocos/trace/trace.h"

static void an_engine_records_its_own_buffers(void **state)
{
    static const struct {
        float position[3], texcoord[2];
    } corners[] = {{{0, 0, 0}, {0, 0}}, {{0, 2, 0.1f}, {0, 1}}, {{4, 0, 0}, {1, 0}}, {{4, 2, 0}, {1, 1}}};
    static const uint16_t indices[] = {0, 2, 1, 2, 3, 1};
    gf_trace_grid grid = gf_trace_grid_defaults();
    grid.columns = grid.rows = 1;
    grid.vertices = (gf_attribute){corners[0].position, sizeof corners[0]};
    grid.texcoords = (gf_attribute){corners[0].texcoord, sizeof corners[0]};
    grid.indices = indices;
    grid.index_type = GF_INDEX_U16;
    gf_node_state node = gf_node_state_defaults();
    node.name = "a\"b";
    node.type = GF_NODE_SPRITE;

    const char *path = test_format("%s/trace.jsonl", test_folder());
    gf_trace_writer *writer;
    assert_ok(gf_trace_create(path, &writer, &test_error));
    assert_fails(gf_trace_add_call(writer, "early", &test_error), GF_ERROR_ARGUMENT, "gf_trace_begin_frame");
    assert_ok(gf_trace_begin_frame(writer, 2, &test_error));
    assert_ok(gf_trace_add_call(writer, "x", &test_error));
    assert_ok(gf_trace_add_node(writer, &node, &grid, &test_error));
    assert_fails(gf_trace_begin_frame(writer, 2, &test_error), GF_ERROR_ARGUMENT, "must rise");
    assert_ok(gf_trace_begin_frame(writer, 5, &test_error));
    assert_false(test_exists(path));
    assert_ok(gf_trace_finish(writer, &test_error));
    assert_fails(gf_trace_begin_frame(writer, 6, &test_error), GF_ERROR_ARGUMENT, "finished");
    gf_trace_destroy(writer);
    assert_string_equal(
        test_read(path, NULL),
        test_requote(
            "{'frame':2,'nodes':{'a\\'b':{'position':[0,0],'rotation':0,'scale':[1,1],'skew':[0,0],'visible':true,"
            "'running_actions':0,'color':[255,255,255],'opacity':255,'grid':{'kind':'mesh','size':[1,1],"
            "'vertices':[0,0,0,0,2,0.1,4,0,0,4,2,0],'texcoords':[0,0,0,1,1,0,1,1],'indices':[0,2,1,2,3,1]}}},'calls':['"
            "x']}\n"
            "{'frame':5,'nodes':{}}\n"));
}

static void a_recorded_stage_passes_verify(void **state)
{
    const char *folder = test_folder(), *path = test_format("%s/trace.jsonl", folder);
    gf_scene *scene;
    gf_trace_writer *writer;
    assert_ok(test_scene_try(folder,
                             "{'frames': 4, 'nodes': [{'name': 'it', 'actions': [{'type': 'Liquid'},"
                             "{'type': 'CallFunc', 'label': 'go'}]}]}",
                             NULL, &scene));
    assert_ok(gf_trace_create(path, &writer, &test_error));
    for (int frame = 0; frame < 4; frame++) {
        assert_ok(gf_scene_seek(scene, frame, &test_error));
        assert_ok(gf_trace_begin_frame(writer, frame, &test_error));
        assert_ok(gf_trace_add_stage(writer, gf_scene_stage(scene), &test_error));
    }
    assert_ok(gf_trace_finish(writer, &test_error));
    gf_trace_destroy(writer);
    gf_scene_destroy(scene);
    assert_exit(test_run("goldframe verify %s --trace %s", folder, path), 0);
    assert_exit(test_run("goldframe verify %s --trace %s --set amplitude=21", folder, path), 1);
}

static void a_trace_that_is_not_finished_leaves_the_old_one(void **state)
{
    const char *folder = test_folder(), *path = test_write_text(folder, "trace.jsonl", "old");
    gf_trace_writer *writer;
    assert_ok(gf_trace_create(path, &writer, &test_error));
    assert_ok(gf_trace_begin_frame(writer, 0, &test_error));
    assert_ok(gf_trace_begin_frame(writer, 1, &test_error));
    gf_trace_destroy(writer);
    assert_string_equal(test_read(path, NULL), "old");
    assert_string_equal(test_run("ls -A %s", folder).out, "trace.jsonl\n");
}

static void a_count_of_actions_that_is_unknown_is_not_judged(void **state)
{
    const char *folder = test_folder(), *path = test_format("%s/trace.jsonl", folder);
    test_write_text(
        folder, "scene.json",
        test_requote("{'frames': 1, 'nodes': [{'name': 'it', 'actions': [{'type': 'DelayTime', 'duration': 1}]}]}"));
    for (int known = 0; known < 2; known++) {
        gf_node_state node = gf_node_state_defaults();
        node.name = "it";
        node.running_actions = known ? 0 : GF_TRACE_UNKNOWN;
        gf_trace_writer *writer;
        assert_ok(gf_trace_create(path, &writer, &test_error));
        assert_ok(gf_trace_begin_frame(writer, 0, &test_error));
        assert_ok(gf_trace_add_node(writer, &node, NULL, &test_error));
        assert_ok(gf_trace_finish(writer, &test_error));
        gf_trace_destroy(writer);
        assert_exit(test_run("goldframe verify %s --trace %s", folder, path), known);
    }
}

static void nodes_may_come_in_any_order(void **state)
{
    const char *folder = test_folder(), *path = test_format("%s/trace.jsonl", folder);
    test_write_text(
        folder, "scene.json",
        "{\"frames\": 1, \"nodes\": [{\"name\": \"b\", \"rotation\": 2}, {\"name\": \"c\", \"rotation\": 3},"
        "{\"name\": \"a\", \"rotation\": 1}]}");
    for (int last = 2; last <= 3; last++) {
        test_write_text(folder, "trace.jsonl",
                        test_format("{\"frame\": 0, \"nodes\": {\"c\": {\"rotation\": 3}, \"a\": {\"rotation\": 1},"
                                    "\"b\": {\"rotation\": %d}}}\n",
                                    last));
        assert_exit(test_run("goldframe verify %s --trace %s", folder, path), last != 2);
    }
}

static void assert_same_value(const gf_json *tree, const gf_json *read)
{
    assert_non_null(read);
    assert_int_equal(tree->type, read->type);
    assert_int_equal(tree->count, read->count); /* or a number's bits, as a float */
    if (tree->type == GF_JSON_STRING)
        assert_string_equal(tree->string, read->string);
    if (tree->type == GF_JSON_BOOL)
        assert_int_equal(tree->boolean, read->boolean);
    for (size_t i = 0; i < gf_json_count(tree); i++) {
        if (tree->type == GF_JSON_ARRAY)
            assert_same_value(&tree->items[i], &read->items[i]);
        else
            assert_same_value(&tree->members[i].value, gf_json_get(read, tree->members[i].key));
    }
}

/* The grid is long enough for the printer to empty its buffer, and repeats enough for it to recall a text. */
static void the_tree_of_a_line_is_what_reading_the_line_gives(void **state)
{
    gf_scene *scene;
    const char *folder = test_folder();
    test_write_text(folder, "m.obj", "v 0 0 0.1\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    assert_ok(gf_scene_load_text(
        "{\"nodes\": [{\"name\": \"m\", \"type\": \"model\", \"file\": \"m.obj\", \"rotation\": -0.1}, "
        "{\"name\": \"<\", \"type\": \"color\", \"opacity\": 0, \"visible\": false, \"actions\": "
        "[{\"type\": \"Waves3D\", \"grid\": [70, 50]}, {\"type\": \"CallFunc\", \"label\": \"x\"}]}]}",
        test_format("%s/scene.json", folder), NULL, &scene, &test_error));
    gf_stage *stage = gf_scene_stage(scene);
    gf_node_desc desc = gf_node_defaults(GF_NODE_PLAIN);
    desc.name = "caf\xE9";
    assert_ok(gf_node_create(stage, gf_stage_root(stage), &desc, &(gf_node){0}, &test_error));
    assert_ok(gf_scene_seek(scene, 0, &test_error));

    gf_arena arena = {0};
    gf_buffer line = {0};
    gf_json tree, *read;
    assert_ok(gf_trace_tree(&arena, stage, &tree, &test_error));
    assert_ok(gf_trace_line(&line, stage, 0, &test_error));
    assert_ok(gf_json_parse_text(&arena, line.data, 0, &read, &test_error));
    assert_same_value(gf_json_get(&tree, "nodes"), gf_json_get(read, "nodes"));
    assert_same_value(gf_json_get(&tree, "calls"), gf_json_get(read, "calls"));
    gf_buffer_free(&line);
    gf_arena_free(&arena);
    gf_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_engine_records_its_own_buffers),
        cmocka_unit_test(the_tree_of_a_line_is_what_reading_the_line_gives),
        cmocka_unit_test(a_recorded_stage_passes_verify),
        cmocka_unit_test(nodes_may_come_in_any_order),
        cmocka_unit_test(a_trace_that_is_not_finished_leaves_the_old_one),
        cmocka_unit_test(a_count_of_actions_that_is_unknown_is_not_judged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
