/* game.json, as people write it and as record does. */
#include "support/commands.h"

#include "game/record/game.h"

#define PROBE "$GOLDFRAME_BUILD/tests/game/record/probe"

static gf_status read_game(gf_arena *arena, const char *text, gf_game *out)
{
    gf_json *json;
    GF_TRY(gf_json_parse(arena, text, strlen(text), &json, &test_error));
    return gf_game_read(arena, json, "golden/a/game.json", out, &test_error);
}

static void comments_and_any_letter_case_are_taken(void **state)
{
    gf_arena arena = {0};
    gf_game game;
    assert_ok(read_game(&arena,
                        "\xef\xbb\xbf{ // mine\r\n\"Command\": [\"./a\", \"b\",], \"folder\": \"../..\", \"env\": "
                        "{\"n\": 3, \"N\": \"x\"}}",
                        &game));
    assert_string_equal(game.command[1], "b");
    assert_string_equal(game.folder, "golden/a/../..");
    assert_string_equal(game.env[0], "n=3");
    assert_string_equal(game.env[1], "N=x");
    assert_int_equal(game.captures[game.capture_count - 1], 299);
    gf_arena_free(&arena);
}

static void mistakes_are_named(void **state)
{
    static const char *const mistakes[][2] = {
        {"\"version\": 2, \"new\": 1", "of version 2"},
        {"\"lenght\": 5", "did you mean \"length\""},
        {"\"length\": 0", "from 1 to 100000"},
        {"\"fps\": 0", "\"fps\" must be"},
        {"\"capture\": [300]", "the game's frames are 0 to 299"},
        {"\"env\": [\"A=b\"]", "\"env\" must be an object"},
        {"\"env\": {\"DISPLAY\": \":0\"}", "cannot set DISPLAY"},
        {"\"pixels\": \"gpu\"", "driver"},
        {"\"input\": [{\"frame\": 300, \"press\": \"a\"}]", "from 0 to 299"},
        {"\"input\": [{\"frame\": 1}]", "needs \"press\""},
        {"\"input\": [\n{\"frame\": 1, \"press\": \"Rihgt\"}]",
         "line 2: no key is named \"Rihgt\"; did you mean \"Right\""},
        {"\"input\": [{\"frame\": 1, \"press\": \"!\"}]", "press \"Shift\""},
        {"\"input\": [{\"frame\": 1, \"release\": \"a\"}]", "what is not down"},
        {"\"input\": [{\"frame\": 9, \"press\": \"a\"}, {\"frame\": 1, \"press\": \"A\"}]", "still down from frame 1"},
    };
    gf_arena arena = {0};
    gf_game game;
    for (size_t i = 0; i < GF_COUNT(mistakes); i++)
        assert_fails(read_game(&arena, test_format("{\"command\": [\"a\"], %s}", mistakes[i][0]), &game),
                     GF_ERROR_FORMAT, mistakes[i][1]);
    assert_fails(read_game(&arena, "{\"command\": \"./a b\"}", &game), GF_ERROR_FORMAT, "a list of words");
    gf_arena_free(&arena);
}

static void record_writes_every_flag_and_the_schema_takes_it(void **state)
{
    test_workshop();
    assert_exit(
        test_do("mkdir run && cp " PROBE
                " . && goldframe record golden/deep/a --length 4 --skip 1 --fps 30 --timeout 99 "
                "--screen 640x480 --capture 1,last --folder run --env ART=$PWD/a.png --env SH=/bin/sh --move -1:3,4 "
                "--input '[{\"frame\": 1, \"press\": \"a\"}]' --release 2:a -- $PWD/probe symbol count"),
        0);
    assert_string_equal(
        test_do("tr -d ' \\n' <golden/deep/a/game.json").out,
        "{\"version\":1,\"command\":[\"../probe\",\"symbol\",\"count\"],\"folder\":\"../../../run\","
        "\"env\":{\"ART\":\"../a.png\",\"SH\":\"/bin/sh\"},\"length\":4,\"skip\":1,\"fps\":30,\"timeout\":99,"
        "\"screen\":[640,480],\"capture\":[1,3],\"input\":[{\"frame\":-1,\"move\":[3,4]},"
        "{\"frame\":1,\"press\":\"a\"},{\"frame\":2,\"release\":\"a\"}]}");
    assert_exit(
        test_do(
            "goldframe list --game-schema >schema && /usr/bin/python3 -m jsonschema -i golden/deep/a/game.json schema"),
        0);
    assert_exit(test_do("/usr/bin/python3 -m jsonschema -i wave.json schema"), 1);
}

static void record_replaces_only_what_it_wrote(void **state)
{
    test_workshop();
    assert_exit(test_do("for n in 9 2; do goldframe record a --length $n -- " PROBE " symbol count || exit; done"), 0);
    assert_string_equal(test_do("echo a/*").out, "a/0000.png a/0001.png a/frames.sum a/game.json\n");
    assert_refused(test_do("echo '// mine' >>a/game.json; goldframe record a -- true"), "--force");
    assert_exit(test_do("rm a/frames.sum; goldframe record a && grep mine a/game.json a/frames.sum"), 0);
    assert_refused(test_do("mkdir b; cp wave.json b/scene.json; goldframe record b --force -- true"), "scene.json");
    assert_refused(test_do("goldframe record c --length 9 --capture 3,50 -- true"),
                   "goldframe: --capture: the game has no frame 50");
    assert_refused(test_do("goldframe record -- ./a.png --level 3"), "the case's folder comes first");
    assert_refused(test_do("cp b/scene.json a; goldframe record a"), "both scene.json and game.json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comments_and_any_letter_case_are_taken),
        cmocka_unit_test(mistakes_are_named),
        cmocka_unit_test(record_writes_every_flag_and_the_schema_takes_it),
        cmocka_unit_test(record_replaces_only_what_it_wrote),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
