/* Reading what another engine left: the names of its pictures, and its trace. */
#include "oracle/trace/foreign_trace.h"
#include "support/test.h"
#include "tools/cases/recording.h"

/* The frame numbers that a folder with those names gives, or the error. */
static const char *frames_of(const char *names)
{
    const char *folder = test_folder(), *found = "";
    gf_recording frames;
    assert_exit(test_run("cd %s && touch %s", folder, names), 0);
    if (gf_recording_find(folder, NULL, NULL, &frames, &test_error) != GF_OK)
        found = test_error.cause;
    else
        for (size_t i = 0; i < frames.count; i++)
            found = test_format("%s%s%d", found, i ? " " : "", frames.frames[i].frame);
    gf_recording_free(&frames);
    return found;
}

static void untidy_names_give_their_frames(void **state)
{
    assert_string_equal(frames_of("0100.png frame_45.png Shot2-007.PNG 9.bmp"), "7 9 45 100");
    assert_string_equal(frames_of("waves3d_12@2x.png '0045 (1).png' f3_480x320.png"), "3 12 45");
    assert_string_equal(frames_of("run7_0045_v2.png run7_0003_v2.png"), "3 45");
    assert_string_equal(frames_of("card.png waves3d.png notes5.txt ._0001.png 0002.png 0003.jpg"), "2");
    assert_contains(frames_of("0045.png frame_45.png"), "0045.png and frame_45.png are both frame 45");
}

/* JSON is written here with ' for ". */
static const char *json(const char *text)
{
    char *copy = (char *)test_format("%s", text);
    for (char *quote = copy; (quote = strchr(quote, '\''));)
        *quote = '"';
    return copy;
}

static const char ours[] =
    "{'frame': 0, 'calls': ['a'], 'nodes': {"
    "'mesh': {'position': [1, 2], 'rotation': 0, 'visible': true, 'running_actions': 1, 'grid': {'kind': 'mesh',"
    " 'size': [1, 1], 'vertices': [0,0,0, 0,1,0, 1,0,0, 1,1,7], 'texcoords': [0,0, 0,1, 1,0, 1,1], 'indices': "
    "[0,2,1]}},"
    "'tiles': {'grid': {'kind': 'tiled', 'size': [1, 2], 'vertices': [0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,2,0,"
    " 0,0,0], 'texcoords': [], 'indices': []}},"
    "'hero': {'opacity': 9, 'vertices': [1,2,3], 'bones': {'hand': [1,0,0,0, 0,1,0,0, 0,0,1,0, 5,6,7,1]}}}}";

static gf_trace_fault fault;

/* Judges every line against `ours`, up to the first that fails. */
static gf_status judge_file(const char *path)
{
    gf_arena arena = {0};
    gf_json *our_line;
    assert_ok(gf_json_parse_text(&arena, json(ours), 0, &our_line, &test_error));
    gf_foreign_trace *trace;
    gf_status status = gf_foreign_trace_open(path, 1 << 20, &trace, &test_error);
    while (status == GF_OK && gf_foreign_trace_next_frame(trace) >= 0)
        status = gf_foreign_trace_judge(trace, our_line, GF_DEFAULT_TRACE_TOLERANCE, &fault, &test_error);
    gf_foreign_trace_close(trace);
    gf_arena_free(&arena);
    return status;
}

static gf_status judge_text(const char *text)
{
    return judge_file(test_write_text(test_folder(), "trace.jsonl", json(text)));
}

static gf_status judge_nodes(const char *nodes)
{
    return judge_text(test_format("{'frame': 4, 'nodes': {%s}}", nodes));
}

static void what_is_left_out_or_near_matches(void **state)
{
    assert_ok(judge_text(ours));
    assert_ok(judge_nodes("'mesh': {'Position': [1.0009, 2], 'visible': 1}, 'hero': null"));
    assert_ok(judge_nodes("'mesh': {'running_actions': 1, 'grid': {'kind': 'mesh'}}"));
}

static void the_first_thing_that_is_off_is_named(void **state)
{
    static const char *const cases[][2] = {
        {"'mesh': {'position': [1, 2.002]}", "node \"mesh\": position y is 2.002, but should be 2: off by 0.002"},
        {"'mesh': {'grid': {'vertices': [0,0,0, 0,1,0, 1.5,0,0, 1,1,9]}}",
         "grid vertex (1, 0), number 2, x is 1.5, but should be 1: off by 0.5; 2 of 12 numbers are off, by up to 2"},
        {"'tiles': {'grid': {'vertices': [0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,0,0, 0,3,0, 0,0,0]}}",
         "tile (0, 1), number 1, top left corner, y is 3"},
        {"'mesh': {'grid': {'texcoords': [0,0, 0,1.0001, 1,0, 1,1]}}", "grid vertex (0, 1), number 1, v"},
        {"'mesh': {'grid': {'indices': [0,1,2]}}", "grid index 1, of triangle 0, is 1, but should be 2"},
        {"'mesh': {'grid': {'vertices': [0]}}", "grid vertices has 1 number, but should have 12"},
        {"'mesh': {'grid': {'kind': 'tiled'}}", "grid kind is tiled, but should be mesh"},
        {"'mesh': {'running_actions': 1}", "grid is missing"},
        {"'hero': {'grid': {}}", "grid is active"},
        {"'hero': {'vertices': [1,2,4], 'bones': {'hand': [1,0,0,0, 0,1,0,0, 0,0,1,0, 5,8,7,1]}}",
         "bone \"hand\", translation y is 8, but should be 6: off by 2"},
        {"'hero': {'vertices': [1,2,4]}", "vertex 0, z is 4"},
        {"'hero': {'opacity': 9.0005}", "opacity is 9.0005"},
        {"'mesh': {'visible': false}", "visible is false, but should be true"},
        {"'mesh': {'rotation': '0'}", "rotation is a string, but should be a number"},
        {"'mesh': {'position': [1, null]}", "position y is null, as a NaN is written, but should be 2"},
        {"'mesh': {'rotation': 0, 'Rotation': 9}", "is there twice"},
        {"'mesh': {'rotation': null}", "rotation is null"},
        {"'mesh': {'visible': null}", "visible is null"},
        {"'mesh': {'grid': {'vertices': null}}", "grid vertices is null"},
        {"'mesh': {'running_actions': 1, 'grid': null}", "grid is missing"},
        {"'hero': {'bones': {'hand': null}}", "bone \"hand\" is null"},
        {"'mesh': {'positon': [1, 2]}", "did you mean \"position\"?"},
        {"'hero': {'bones': {'hnad': [0]}}", "did you mean \"hand\"?"},
        {"'tile': {}", "did you mean \"tiles\"?"},
    };
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        assert_fails(judge_nodes(cases[i][0]), GF_ERROR_MISMATCH, cases[i][1]);
        assert_int_equal(fault.frame, 4);
    }
}

static void a_trace_with_any_calls_has_them_all(void **state)
{
    assert_ok(judge_text("{'frame': 1}\n{'frame': 2}"));
    assert_fails(judge_text("{'frame': 1}\n{'frame': 2, 'calls': ['a']}"), GF_ERROR_MISMATCH,
                 "absent, but should be \"a\"");
    assert_int_equal(fault.frame, 1);
    assert_int_equal(judge_text("{'frame': 1, 'calls': ['a']}\n{'frame': 2}"), GF_ERROR_MISMATCH);
    assert_int_equal(fault.frame, 2);
    assert_int_equal(judge_text("{'frame': 1, 'calls': ['a']}\n{'frame': 2, 'calls': null}"), GF_ERROR_MISMATCH);
    assert_fails(judge_text("{'frame': 1, 'calls': [null]}"), GF_ERROR_MISMATCH, "number 1 is null");
    assert_fails(judge_text("{'frame': 1, 'calls': ['a', 'b']}"), GF_ERROR_MISMATCH, "number 2 is \"b\"");
}

static void a_trace_reads_alike_however_it_was_saved(void **state)
{
    static const char *const savers[] = {
        "cat", "gzip", "sed 's/$/\\r/'", "tr '\\n' '\\r'", "iconv -t UTF-16", "sed '1s/^/\\xef\\xbb\\xbf/'"};
    const char *folder = test_folder();
    /* The first line is longer than one read. */
    test_write_text(folder, "clean", json(test_format("{'frame': 1%70000s}\n\n{'frame': 1}\n", "")));
    for (size_t i = 0; i < GF_COUNT(savers); i++) {
        assert_exit(test_run("cd %s && %s <clean >saved", folder, savers[i]), 0);
        assert_fails(judge_file(test_format("%s/saved", folder)), GF_ERROR_FORMAT,
                     "saved: line 3: frame 1 comes after frame 1");
    }
}

static void a_damaged_trace_is_an_error_and_no_verdict(void **state)
{
    const char *folder = test_folder();
    assert_fails(judge_text("\n"), GF_ERROR_FORMAT, "no frame");
    assert_fails(judge_text("{'frame': 0}\n{'frame': 1, 'no"), GF_ERROR_FORMAT, "trace.jsonl: line 2");
    assert_fails(judge_text("{'frame': 0, 'nodes': {}, 'Nodes': {}}"), GF_ERROR_FORMAT, "is there twice");
    assert_fails(judge_text("[1]"), GF_ERROR_FORMAT, "\"frame\"");
    assert_fails(judge_text("{'frame': 1e99}"), GF_ERROR_FORMAT, "whole number");
    assert_fails(judge_text("{'frame': 0, 'nodes': []}"), GF_ERROR_FORMAT, "\"nodes\" must be an object");
    assert_fails(judge_text("{'frame': 0, 'node': {}}"), GF_ERROR_FORMAT, "line 1: \"node\" is no key");
    assert_fails(judge_text("{'frame': 0, 'calls': [1]}"), GF_ERROR_FORMAT, "\"calls\"");
    assert_fails(judge_text("{\n  'frame': 0\n}"), GF_ERROR_FORMAT, "line 1: a trace has each frame's whole object");
    assert_fails(judge_text("[\n{'frame': 0}\n]"), GF_ERROR_FORMAT, "no list around them");
    assert_fails(judge_text("// recorded today\n{'frame': -1}"), GF_ERROR_FORMAT, "line 2: \"frame\" must");
    assert_fails(judge_file(folder), GF_ERROR_IO, "directory");
    assert_exit(test_run("seq -f '{\"frame\": %%g}' 0 99 | gzip | head -c 99 >%s/cut", folder), 0);
    assert_fails(judge_file(test_format("%s/cut", folder)), GF_ERROR_FORMAT, "ends early");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(untidy_names_give_their_frames),
        cmocka_unit_test(what_is_left_out_or_near_matches),
        cmocka_unit_test(the_first_thing_that_is_off_is_named),
        cmocka_unit_test(a_trace_with_any_calls_has_them_all),
        cmocka_unit_test(a_trace_reads_alike_however_it_was_saved),
        cmocka_unit_test(a_damaged_trace_is_an_error_and_no_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
