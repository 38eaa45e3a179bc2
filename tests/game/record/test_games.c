/* Real games, from record to a red check and back. */
#include "support/commands.h"

#include <unistd.h>

static char root[4096];

static void build_demo(const char *change)
{
    assert_exit(test_do("sed '%s' %s/demo/game.c >game.c && cc game.c -lSDL2 -lGLESv2 -lm -o game", change, root), 0);
}

static const char *check_fails(const char *flags, const char *part)
{
    test_output output = test_do("goldframe check %s", flags);
    assert_exit(output, 1);
    assert_contains(output.out, part);
    return output.out;
}

static void planted_bugs_are_named_by_their_causes(void **state)
{
    static const struct {
        const char *change, *first, *picture, *kinds, *cause;
    } bugs[] = {
        {"s/^    sea = /texels[20][20].g++; &/", "first bad frame 0;", "by up to 1,", "texture",
         "the texels of texture 1 changed"},
        {"s/GOLD SEA/GOLD TEA/", "first bad frame 0;", "within 18x30 at 267,24", "vertices",
         "the vertices of program 1 changed"},
        {"/boat + 22/d", "first bad frame 0;", "within 4x30", "draws", "1 draw was dropped from program 1"},
        {"s/^        draw(seconds, boat)/static int n; glViewport(n++ >= 25, 0, WIDTH, HEIGHT); &/",
         "first bad frame 25;", "1 pixel", "state", "in frame 25, the viewport of program 1 changed"},
        {"s/^        draw(seconds, boat)/static int n; boat += n++ == 25; &/", "first bad frame 25;", "(glDrawArrays)",
         "vertices", "in frame 25, the vertices of program 1 changed"},
        {"s/1.0 - 0.9 /1.0 - 0.95 /", "first bad frame 0;", "darker", "shader", "the text of a shader of program 1"},
        {"s/1, 0.8f, 0.2f/1, 0.7f, 0.2f/", "first bad frame 0;", "texture 2, with tint = [1,0.7,0.2,1]", "uniform",
         "uniform \"tint\" changed"},
        {"s/keys.SDL_SCANCODE_RIGHT./keys[SDL_SCANCODE_UP]/", "first bad frame 12;", "frame 15: ", "vertices input",
         "\"input\" arrives in frame 12"},
    };
    test_workshop();
    build_demo("");
    assert_exit(test_do("goldframe record golden/sea --length 30 --press 12:Right -- ./game && goldframe check"), 0);
    for (size_t i = 0; i < GF_COUNT(bugs); i++) {
        build_demo(bugs[i].change);
        const char *log = check_fails("--report report", bugs[i].first);
        assert_contains(log, bugs[i].picture);
        assert_contains(log, bugs[i].cause);
        assert_string_equal(
            test_do("echo $(grep -Eo '\"kind\": ?\"(draws|vertices|texture|uniform|shader|state|input)' "
                    "report/report.json | cut -d'\"' -f4)")
                .out,
            test_format("%s\n", bugs[i].kinds));
    }
}

static void causes_use_the_games_labels(void **state)
{
    static const char labels[] =
        "s/^    glUseProgram(program);/& GL(glObjectLabel)(0x82E2, program, -1, \"lit\");/;"
        "s/^    white = /GL(glObjectLabel)(GL_TEXTURE, sea, -1, \"deep sea\"); &/;"
        "s/^    draw_panel(seconds);/GL(glPushDebugGroup)(0x824A, 0, -1, \"hud\"); & GL(glPopDebugGroup)();/;"
        "s/^#define TITLE/#define GL(name) ((void (*)())SDL_GL_GetProcAddress(#name))\\n&/;";
    test_workshop();
    build_demo(labels);
    assert_exit(test_do("goldframe record golden/sea --length 2 --press 1:Left -- ./game"), 0);
    build_demo(test_format("%s s/340, 20, 120/340, 21, 120/; s/30, 90, 170/30, 90, 171/", labels));
    assert_contains(check_fails("", "the scissor box of program \"lit\" in \"hud\" changed"),
                    "the texels of texture \"deep sea\" changed");
    /* The order of draws that do not overlap leaves no mark. */
    build_demo(test_format("%s s/draw_box(stars.i..x, stars.i..y/draw_box(stars[23 - i].x, stars[23 - i].y/", labels));
    assert_exit(
        test_do("cp golden/sea/frames.sum . && goldframe check --update && cmp frames.sum golden/sea/frames.sum"), 0);
    assert_exit(test_do("sed -i s/Left/Right/ golden/sea/game.json"), 0);
    check_fails("", "in frame 1, the case's \"input\" is not what was recorded");
}

static void a_late_game_is_told_and_accepted_without_running(void **state)
{
    test_workshop();
    assert_exit(
        test_do("cp $GOLDFRAME_BUILD/demo-game game && goldframe record golden/sea --length 20 --skip 2 -- ./game && "
                "sed -i 's/\"skip\": 2/\"skip\": 0/' golden/sea/game.json"),
        0);
    check_fails("--report report", "2 frames late");
    assert_exit(test_do("mv game away && goldframe accept report --all && goldframe merge report -o merged; mv away "
                        "game && goldframe check"),
                0);
}

static void another_driver_is_named_and_the_game_is_not_blamed(void **state)
{
    test_workshop();
    assert_exit(test_do("goldframe record golden/sea --length 3 --driver -- $GOLDFRAME_BUILD/demo-game && "
                        "grep '^driver llvmpipe.*Mesa' golden/sea/frames.sum && "
                        "sed -i 's/^driver llvmpipe/driver older/' golden/sea/frames.sum"),
                0);
    test_output output = test_do("goldframe check");
    assert_exit(output, 0);
    assert_contains(output.out, "the goldens are from \"older");
    assert_contains(output.out, "for games whose driver draws, llvmpipe");
    assert_exit(test_do("sed -i 's/\"length\"/\"env\": {\"GALLIUM_DRIVER\": \"softpipe\"}, &/' golden/sea/game.json"),
                0);
    const char *log = check_fails("", "the goldens are another driver's");
    assert_contains(log, "the driver is \"softpipe");
    assert_null(strstr(log, "first bad frame"));
}

static void a_love_game_repeats_in_another_checkout(void **state)
{
    test_workshop();
    assert_exit(test_do("mkdir -p one/.git && cp -r %s/tests/game/record/love one/src", root), 0);
    assert_exit(test_do("cd one && goldframe record golden/love --length 20 --press 5:space --move 8:30,40 --press "
                        "8:MouseLeft -- love $PWD/src"),
                0);
    assert_exit(test_do("mv one 'the other' && goldframe check 'the other/golden' --shard 1/1"), 0);
    /* Docker's default profile refuses to fix addresses in the same way. And another machine's libraries have other
     * sizes. */
    assert_exit(
        test_do(
            "echo 'char more[3 << 20]; int personality(long value) { return -1; }' | cc -shared -x c - -o refuse.so && "
            "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=$PWD/refuse.so goldframe check "
            "the*/golden"),
        0);
    assert_exit(test_do("sed -i s/30,/31,/ the*/golden/love/game.json"), 0);
    check_fails("the*/golden", "first bad frame 8;");
}

int main(void)
{
    if (!getcwd(root, sizeof root))
        return 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_bugs_are_named_by_their_causes),
        cmocka_unit_test(causes_use_the_games_labels),
        cmocka_unit_test(a_late_game_is_told_and_accepted_without_running),
        cmocka_unit_test(another_driver_is_named_and_the_game_is_not_blamed),
        cmocka_unit_test(a_love_game_repeats_in_another_checkout),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
