#include "support/test.h"

#include "base/limits.h"
#include "file/io/text.h"
#include "file/json/json_read.h"
#include "file/json/json_write.h"

#include <jansson.h>
#include <math.h>

static gf_arena arena;

static gf_json *parse(const char *text)
{
    gf_json *root;
    assert_ok(gf_json_parse(&arena, text, strlen(text), &root, &test_error));
    return root;
}

static const char *keep(gf_buffer *text)
{
    const char *kept = test_format("%s", gf_buffer_text(text));
    gf_buffer_free(text);
    return kept;
}

static const char *print(const gf_json *value, gf_json_style style)
{
    gf_buffer text = {0};
    gf_json_write(&text, value, style);
    return keep(&text);
}

static const char *random_text(uint64_t *seed)
{
    static const int highest[] = {0x30, 0x7F, 0xD7FF, 0x10FFFF};
    char text[33] = "";
    for (size_t length = 0, left = test_random(seed) % 8; left; left--) {
        int code = test_random_int(seed, 1, highest[test_random(seed) % 4]);
        length += gf_utf8_write((uint32_t)(code >> 11 == 0xD800 >> 11 ? '\\' : code), text + length);
    }
    return test_format("%s", text);
}

static json_t *random_value(uint64_t *seed, int depth)
{
    int kind = test_random_int(seed, depth ? 0 : 4, depth < 4 ? 5 : 3);
    if (kind == 0)
        return test_random(seed) % 3 ? json_boolean(test_random(seed) % 2) : json_null();
    if (kind == 1)
        return json_real(test_random_int(seed, -1000, 1000));
    if (kind == 2)
        return json_real(ldexp(test_random_float(seed, -1, 1) / 3.0, test_random_int(seed, -90, 90)));
    if (kind == 3)
        return json_string(random_text(seed));
    json_t *container = kind == 4 ? json_array() : json_object();
    for (int left = test_random_int(seed, 0, 6); left; left--) {
        json_t *child = random_value(seed, depth + 1);
        assert_int_equal(kind == 4 ? json_array_append_new(container, child)
                                   : json_object_set_new(container, random_text(seed), child),
                         0);
    }
    return container;
}

static void assert_agrees(const gf_json *ours, const json_t *theirs, gf_json_style style)
{
    json_t *back = json_loads(print(ours, style), JSON_DECODE_INT_AS_REAL | JSON_DECODE_ANY, NULL);
    assert_true(json_equal(back, theirs));
    json_decref(back);
}

/* Jansson writes, we read and write, and Jansson reads. Then the same with one byte changed, if Jansson takes that. */
static void check_against_jansson(uint32_t number)
{
    uint64_t seed = number;
    json_t *value = random_value(&seed, 0);
    char *text = json_dumps(value, (size_t)(JSON_INDENT(number % 3) | (number % 2 ? JSON_ENSURE_ASCII : 0)));
    assert_agrees(parse(text), value, number % 5 ? GF_JSON_COMPACT : GF_JSON_PRETTY);
    json_decref(value);

    text[test_random(&seed) % strlen(text)] = "\"\\,:[]{}-e.019 u"[test_random(&seed) % 16];
    value = json_loads(text, JSON_DECODE_INT_AS_REAL | JSON_REJECT_DUPLICATES, NULL);
    gf_json *ours;
    gf_status status = gf_json_parse(&arena, text, strlen(text), &ours, &test_error);
    if (value) {
        assert_ok(status);
        assert_agrees(ours, value, GF_JSON_COMPACT);
    }
    json_decref(value);
    free(text);
}

static void reading_and_writing_agree_with_jansson(void **state)
{
    test_cases(3000, check_against_jansson);
}

static void harmless_habits_are_forgiven(void **state)
{
    gf_json *root =
        parse("\xEF\xBB\xBF// caf\xE9\r\n{ /* a\r\n*/ \"a\":\xC2\xA0[+1, .5, 5., True,],\r\n\"b//\": NULL, }");
    assert_string_equal(print(root, GF_JSON_COMPACT), "{\"a\":[1,0.5,5,true],\"b//\":null}");
    assert_int_equal(root->line, 2);
    assert_int_equal(gf_json_find(root, "A")->line, 3);
    assert_int_equal(root->members[1].line, 4);
    assert_null(gf_json_get(root, "A"));
    assert_int_equal(sizeof *root, 16);
}

static void slips_are_named_with_their_line(void **state)
{
    static const char *const slips[][2] = {
        {"", "line 1: this is not JSON: it is empty"},
        {"version https://git-lfs.github.com/spec/v1", "Git LFS"},
        {"{\n\xE2\x80\x9Ckey\xE2\x80\x9D: 1}", "line 2: a curly (smart) quote"},
        {"{\"key\xE2\x80\x9D: 1}", "curly (smart) quote"},
        {"{'a': 1}", "a single quote"},
        {"{\"a\": 2,5}", "a decimal comma"},
        {"[1,000]", "thousands separator"},
        {"[\xE2\x88\x92 1]", "typographic dash"},
        {"[1\xEF\xBC\x8C 2]", "full-width"},
        {"{\n<<<<<<< HEAD\n}", "line 2: a merge conflict"},
        {"[\"art\\\"]", "a backslash before its last quote"},
        {"[\"a\nb\"]", "line 1: a string is not closed"},
        {"[\"\\ud800\"]", "\\ud800 is not a character"},
        {"[\"\\u0000\"]", "\\u0000 is not a character"},
        {"{\"a\": 1\n\"b\": 2}", "line 2: expected a comma or '}', not '\"'"},
        {"{a: 1}", "expected a key in double quotes, not a"},
        {"{\"a\" = 1}", "expected ':'"},
        {"[linear]", "text needs double quotes"},
        {"[1.5f]", "1.5f is not a number"},
        {"[-Infinity]", "must be finite"},
        {"[1e999]", "too large"},
        {"[1,,2]", "expected a value, not ','"},
        {"```json\n{}\n```", "a Markdown code fence"},
        {"# note\n{}", "a comment starts with //"},
        {"{} /* ", "never closed"},
        {"{}}", "nothing more"},
        {"{\"a\": [\n1,\n", "line 3: the text ends early: the '[' on line 1 needs its ']'"},
        {"{\"a\": [1}", "the wrong kind of bracket"},
        {"{\"a\": 1,\n\"b\": 2,\n\"a\": 3}", "line 3: the key \"a\" is repeated; it is also on line 1"},
    };
    for (size_t i = 0; i < GF_COUNT(slips); i++) {
        gf_json *root;
        const char *path = test_write_text(test_folder(), "a.json", slips[i][0]);
        assert_fails(gf_json_load(&arena, path, 999, &root, &test_error), GF_ERROR_FORMAT, slips[i][1]);
        assert_string_equal(test_error.file, path);
    }
}

static void nesting_is_limited(void **state)
{
    char text[GF_MAX_JSON_NESTING + 2] = "";
    memset(text, '[', sizeof text - 1);
    gf_json *root;
    assert_fails(gf_json_parse_text(&arena, text, 7, &root, &test_error), GF_ERROR_LIMIT, "line 7: lists and objects");
}

static void pointers_find_and_set(void **state)
{
    gf_json *original = parse("{\"nodes\": [{\"a/b\": 1, \"Size\": 2}]}"), *root;
    assert_ok(gf_json_copy(&arena, original, &root, &test_error));
    assert_ok(gf_json_pointer_set(&arena, root, "/NODES/0/a~1b", gf_json_of_number(3), &test_error));
    assert_ok(gf_json_pointer_set(&arena, root, "/nodes/0/size", gf_json_of_number(0.1), &test_error));
    assert_ok(gf_json_pointer_set(&arena, root, "/nodes/-", gf_json_of_string("x"), &test_error));
    assert_ok(gf_json_pointer_set(&arena, root, "/new", gf_json_of_bool(true), &test_error));
    assert_string_equal(print(root, GF_JSON_COMPACT), "{\"nodes\":[{\"a/b\":3,\"Size\":0.1},\"x\"],\"new\":true}");
    assert_string_equal(print(original, GF_JSON_COMPACT), "{\"nodes\":[{\"a/b\":1,\"Size\":2}]}");
    static const char *const lost[][2] = {{"/node/0", "the top level has no key \"node\"; did you mean \"nodes\"?"},
                                          {"/nodes/3", "/nodes has no item \"3\": it is a list of 2"},
                                          {"/new/x", "neither a list nor an object"},
                                          {"nodes", "must start with /"}};
    for (size_t i = 0; i < GF_COUNT(lost); i++)
        assert_fails(gf_json_pointer_set(&arena, root, lost[i][0], *root, &test_error), GF_ERROR_ARGUMENT, lost[i][1]);
}

static void typed_values_are_read(void **state)
{
    static const char *const filters[] = {"linear", NULL, "nearest"};
    gf_json *root = parse("{\"N\": 5.0, \"at\": [1, 7.038531e-26], \"grid\": [3, 4e0], \"filter\": \"NEAREST\"}");
    int whole = 0, untouched = 9, grid[2], filter = 0;
    float at[2];
    assert_ok(gf_json_as_int(GF_KEY(root, "n"), 0, 5, &whole, &test_error));
    assert_ok(gf_json_as_int(GF_KEY(root, "absent"), 0, 5, &untouched, &test_error));
    assert_ok(gf_json_as_floats(GF_KEY(root, "at"), 2, at, &test_error));
    assert_ok(gf_json_as_ints(GF_KEY(root, "grid"), 2, 1, 9, grid, &test_error));
    assert_ok(gf_json_as_word(GF_KEY(root, "filter"), filters, 3, &filter, &test_error));
    assert_true(whole == 5 && untouched == 9 && at[1] == 7.038531e-26f && grid[1] == 4 && filter == 2);
    assert_fails(gf_json_as_word(GF_KEY(root, "n"), filters, 3, &filter, &test_error), GF_ERROR_FORMAT,
                 "line 1: \"n\" must be \"linear\" or \"nearest\", not 5");
}

static void wrong_values_are_explained(void **state)
{
    int whole;
    float pair[2];
    bool flag;
    assert_fails(gf_json_as_int(parse("\n59.94"), "fps", 1, 1000, &whole, &test_error), GF_ERROR_FORMAT,
                 "line 2: \"fps\" must be a whole number from 1 to 1000, not 59.94");
    assert_fails(gf_json_as_int(parse("1e30"), "n", 0, 9, &whole, &test_error), GF_ERROR_FORMAT, "not 1e30");
    assert_fails(gf_json_as_float(parse("1e39"), "x", pair, &test_error), GF_ERROR_FORMAT, "to 3.4e38, not 1e39");
    assert_fails(gf_json_as_bool(parse("\"true\""), "on", &flag, &test_error), GF_ERROR_FORMAT,
                 "must be true or false, not the string \"true\"");
    assert_fails(gf_json_as_floats(parse("[0,5, 1]"), "at", 2, pair, &test_error), GF_ERROR_FORMAT,
                 "a list of 2 numbers, not a list of 3; if that is a decimal comma");
    assert_fails(gf_json_as_floats(parse("[0,\nnull]"), "at", 2, pair, &test_error), GF_ERROR_FORMAT,
                 "line 2: each item of \"at\" must be a number, not null");
}

static void keys_are_checked(void **state)
{
    static const char *const known[] = {"waves", "amplitude"};
    gf_json *good = parse("{\"WAVES\": 1, \"$schema\": \"\", \"description\": \"\"}");
    assert_ok(gf_json_check_keys(good, "Waves", known, 2, &test_error));
    assert_fails(gf_json_require(good, "Waves", "amplitude", &test_error), GF_ERROR_FORMAT, "needs the key");
    static const char *const bad[][2] = {
        {"{\n\"amplitud\":\n1}", "line 2: unknown key \"amplitud\" in Waves; did you mean \"amplitude\"?"},
        {"{\"z\": 1}", "the nearest is \"waves\""},
        {"{\"waves\": 1,\n\"Waves\": 2}", "line 2: the key \"Waves\" is repeated"},
        {"[]", "Waves must be an object"}};
    for (size_t i = 0; i < GF_COUNT(bad); i++)
        assert_fails(gf_json_check_keys(parse(bad[i][0]), "Waves", known, 2, &test_error), GF_ERROR_FORMAT, bad[i][1]);
}

static void what_is_written_is_always_json(void **state)
{
    gf_buffer out = {0};
    gf_buffer_add_text(&out, "{");
    gf_json_write_key(&out, "</script>\x01");
    gf_json_write_string(&out, "caf\xE9\n\xC3\xA9");
    gf_json_write_key(&out, "v");
    gf_json_write_floats(&out, (const float[]){0.1f, NAN, -INFINITY}, 3);
    assert_string_equal(keep(&out), "{\"\\u003c/script>\\u0001\":\"caf\\ufffd\\n\xC3\xA9\",\"v\":[0.1,null,null]");
    assert_string_equal(print(parse("{\"a\":[1,2],\"b\":{\"c\":[]}}"), GF_JSON_PRETTY),
                        "{\n  \"a\": [1, 2],\n  \"b\": {\"c\": []}\n}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reading_and_writing_agree_with_jansson),
        cmocka_unit_test(harmless_habits_are_forgiven),
        cmocka_unit_test(slips_are_named_with_their_line),
        cmocka_unit_test(nesting_is_limited),
        cmocka_unit_test(pointers_find_and_set),
        cmocka_unit_test(typed_values_are_read),
        cmocka_unit_test(wrong_values_are_explained),
        cmocka_unit_test(keys_are_checked),
        cmocka_unit_test(what_is_written_is_always_json),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
