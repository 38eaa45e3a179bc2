/* explain, --set and sweep, on a game and on a trace of it. */
#include "support/commands.h"

/* The demo's mast is gold, drawn over the sea. */
#define MAST "--frames 1 --pixel 123,170"

static void make_game_and_trace(void)
{
    const char *folder = test_workshop();
    test_write_text(folder, "game/game.json",
                    test_format("{\"command\": [\"%s/demo-game\"], \"length\": 3}", getenv("GOLDFRAME_BUILD")));
    test_write_text(
        folder, "traced/game.json",
        test_format("{\"command\": [\"apitrace\", \"trace\", \"-o\", \"../game.trace\", \"%s/demo-game\", \"3\"], "
                    "\"length\": 5, \"pixels\": \"driver\"}",
                    getenv("GOLDFRAME_BUILD")));
    assert_refused(test_do("goldframe render traced -o - >/dev/null"), "quit in frame 3");
}

static void a_pixel_has_its_calls_and_their_uniforms(void **state)
{
    static const char *const sources[] = {"game", "game.trace"};
    make_game_and_trace();
    for (size_t i = 0; i < GF_COUNT(sources); i++) {
        test_output output = test_do("goldframe explain %s " MAST, sources[i]);
        assert_exit(output, 0);
        assert_contains(output.out, "(glClear): leaves (13, 13, 38, 255)");
        assert_contains(output.out, "image = texture 1\n        tint = [1,1,1,1]");
        assert_contains(output.out, "image = texture 2\n        tint = [1,0.8,0.2,1]");
    }
    /* The numbers are apitrace's own. */
    test_output output =
        test_do("goldframe explain game.trace " MAST " --json >out && python3 -c '"
                "import json; pixel = json.load(open(\"out\")); last = pixel[\"history\"][-1]; "
                "assert last[\"after\"] == pixel[\"color\"] and last[\"uniforms\"][\"tint\"][1] == 0.8; "
                "print(last[\"call\"])' >call && apitrace dump --calls=$(cat call) game.trace");
    assert_exit(output, 0);
    assert_contains(output.out, "glDrawArrays(mode = GL_TRIANGLE_STRIP, first = 0, count = 4)");
    assert_refused(test_do("goldframe explain game.trace --frames 0 --pixel 480,0"), "outside the frame");
    assert_refused(test_do("goldframe explain traced " MAST), "\"pixels\": \"driver\"");
}

/* The tour's frame of targets draws into a texture, blits that to the window, and copies the window to a texture. */
static void a_pixel_is_followed_through_targets(void **state)
{
    const char *explain = "goldframe explain tests/game/apitrace/tour.trace --frames 9";
    const char *out = test_run("%s --pixel 10,20", explain).out;
    assert_contains(out, "\n        reads pixel 10,11 of texture 8\nfinal colour");
    assert_contains(out, "frame 9, pixel 10,11 of texture 8, before call 1652\n    call 1641 (glCopyTexImage2D)");
    assert_contains(out, "pixel 86,27 of the copy's source, before call 1642");
    assert_contains(out, "call 1566 (glBlitFramebuffer), a copy\n        reads pixel 11,13 of the copy's source");
    assert_exit(test_run("for x in 36 44 52 60; do for y in 36 44 52 60; do %s --pixel $x,$y --json; done; done | "
                         "python3 -c 'import json, sys; pixels = [json.loads(line) for line in sys.stdin]; "
                         "ends = [p[\"targets\"][0][\"history\"][-1] for p in pixels]; "
                         "assert [p[\"color\"] for p in pixels] == [end[\"after\"] for end in ends]; "
                         "assert any(end[\"kind\"] == \"draw\" for end in ends)'",
                         explain),
                0);
}

static void a_uniform_is_set_and_swept(void **state)
{
    make_game_and_trace();
    assert_contains(test_do("goldframe explain game " MAST " --set uniform.tint=0,null,0,1").out, "tint = [0,0.8,0,1]");
    assert_contains(test_do("goldframe explain game.trace " MAST " --set 'uniform.tint=[0,0,0,1]'").out,
                    "final colour (0, 0, 0, 255)");
    assert_exit(test_do("for s in game game.trace; do goldframe sweep $s --frames 0,2 -o $s.png "
                        "--vary 'uniform.tint=[1,0,0,1],[0,1,0,1]' || exit; done; cmp game.png game.trace.png"),
                0);
    static const char *const mistakes[][2] = {
        {"game --set uniform.tnit=1", "no draw has a uniform named \"tnit\"; did you mean \"tint\"?"},
        {"game.trace --set uniform.brightness=1", "the nearest is"},
        {"game.trace --set uniform.tint=1", "takes 4 values, not 1"},
        {"game.trace --set uniform.image=1", "is a sampler"},
        {"game.trace --set 'uniform.tint[1]=1,1,1,1'", "no such element"},
        {"game.trace --set uniform.tint=red", "should be a number"},
        {"game.trace --set tint=1", "uniform.NAME=VALUE"},
        {"traced --set uniform.tint=1,1,1,1", "\"pixels\": \"driver\""},
    };
    for (size_t i = 0; i < GF_COUNT(mistakes); i++)
        assert_refused(test_do("goldframe render %s --frames 0 -o never.png", mistakes[i][0]), mistakes[i][1]);
    assert_exit(test_do("test -e never.png"), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pixel_has_its_calls_and_their_uniforms),
        cmocka_unit_test(a_pixel_is_followed_through_targets),
        cmocka_unit_test(a_uniform_is_set_and_swept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
