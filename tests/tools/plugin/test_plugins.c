#include "support/plugins.h"

#define SMALL "--image a.png --set duration=0.1 --set 'centre=[40,30]' --set radius=30"

static void the_manuals_pinch_works_under_check(void **state)
{
    const char *folder = test_workshop();
    test_build_plugin("docs/examples/custom_effect.c", "", "pinch.so");
    assert_exit(test_run("goldframe init docs/examples/custom_effect.json %s/golden/pinch --plugin %s/pinch.so && "
                         "cp docs/examples/golden/custom_effect.png %s",
                         folder, folder, folder),
                0);
    assert_exit(test_do("goldframe check --update --plugin pinch.so && GOLDFRAME_PLUGINS=:pinch.so goldframe check "
                        "--plugin ./pinch.so"),
                0);
    assert_true(test_same_pictures("golden/pinch/0121.png", "custom_effect.png"));
    test_output without = test_do("cp pinch.so golden/pinch && goldframe check");
    assert_exit(without, 2);
    assert_contains(without.err, "there is no action \"Pinch\"; `goldframe list` names them all, and --plugin");
}

static void every_command_knows_the_effect(void **state)
{
    test_workshop();
    test_build_starter("", "swell.so");
    static const char *const commands[][2] = {
        {"list swell", "how much it swells"},
        {"list", "from plugins\n  Swell "},
        {"list --json", "\"plugin\": true"},
        {"list --schema", "\"CCSwell\""},
        {"trace Swell --frames 1 " SMALL, "\"stage\""},
        {"explain Swell --frames 3 --pixel 40,30 " SMALL, "stage"},
        {"bench --filter Swell/15x10 --repetitions 1", "ns/vertex"},
        {"bench Swell --repetitions 1 " SMALL, "Swell/update"},
        {"render Swell -o shots " SMALL " && goldframe verify Swell shots " SMALL, "1 passed"},
        {"sweep Swell --vary strength=0,1 -o sheet.png " SMALL " && ls", "sheet.png"},
    };
    for (size_t i = 0; i < GF_COUNT(commands); i++) {
        test_output output = test_do("export GOLDFRAME_PLUGINS=swell.so; goldframe %s", commands[i][0]);
        assert_exit(output, 0);
        assert_contains(output.out, commands[i][1]);
    }
    assert_refused(test_do("goldframe render Swel --plugin swell.so -o x"), "did you mean Swell?");
    assert_refused(test_do("goldframe render Swell --plugin swell.so --set strenght=1 -o x"), "\"strength\"?");
}

static void printed_commands_and_shards_carry_the_plugin(void **state)
{
    test_workshop();
    test_build_starter("", "my swell.so");
    assert_exit(test_do("export GOLDFRAME_PLUGINS='my swell.so'; goldframe init Swell golden/a " SMALL " && "
                        "goldframe init Twirl golden/b --image a.png --set duration=0.1 && goldframe check --update"),
                0);
    static const char *const ways[] = {"", "--report report"};
    for (size_t i = 0; i < GF_COUNT(ways); i++) {
        test_build_starter(test_format("s/double push = /&0.%zu * /", 5 + i), "my swell.so");
        assert_exit(test_do("GOLDFRAME_PLUGINS='my swell.so' goldframe check %s >log", ways[i]), 1);
        assert_contains(test_do("cat log").out, "changed: its grid vertices");
        assert_exit(
            test_do(
                "sed -n 's/^  to \\(see more\\|accept\\)://p' log | sh -e && goldframe check --plugin 'my swell.so'"),
            0);
    }
    assert_exit(test_do("mkdir far && cp 'my swell.so' far && cp 'my swell.so' other.so && "
                        "goldframe check --shard 1/2 --report one --plugin 'my swell.so' && "
                        "goldframe check --shard 2/2 --report two --plugin 'far/my swell.so' && "
                        "goldframe check --shard 2/2 --report odd --plugin other.so && goldframe merge one two -o all"),
                0);
    assert_refused(test_do("goldframe merge one odd -o mixed"), "--plugin other.so");
}

static void a_bad_plugin_is_refused_with_the_cause(void **state)
{
    test_workshop();
    static const char *const mistakes[][2] = {
        {"s/^GF_PLUGIN(plugin)/void other(gf_plugin *plugin)/", "must define GF_PLUGIN"},
        {"s/type.columns = 32;/void gone(void); gone();/", "undefined symbol: gone"},
        {"s/type.update = update;//", "an update function"},
        {"s/\"Swell\"/\"a b\"/", "\"a b\" must be one that C allows"},
        {"s/plugin, \"radius\"/plugin, \"reach\"/", "no key \"reach\""},
        {"s/loop.effect = type.name/loop.effect = \"MoveBy\"/", "no such effect"},
        {"s/loop.effect = type.name/loop.effect = \"Twirl\"/", "takes \"centre\", but Twirl has no key"},
        {"s/gf_plugin_add_loop(plugin, &loop)/plugin->add_loop(plugin, \\&loop, 999)/", "a later goldframe"},
    };
    for (size_t i = 0; i < GF_COUNT(mistakes); i++) {
        test_build_starter(mistakes[i][0], "bad.so");
        assert_refused(test_do("goldframe list --plugin bad.so"), mistakes[i][1]);
    }
    test_build_starter("", "swell.so");
    assert_refused(test_do("cp swell.so twin.so && goldframe list --plugin swell.so --plugin twin.so"),
                   "twin.so: the action type \"Swell\" has been added");
    assert_refused(test_do("head -c 5000 swell.so >cut.so && goldframe list --plugin cut.so"),
                   "cut.so: the file ends early");
    assert_refused(test_do("goldframe list --plugin wave.json"), "not a shared library");
    assert_refused(test_do("goldframe list --plugin gone.so"), "gone.so");
    assert_refused(test_do("GOLDFRAME_PLUGINS=gone.so goldframe list"), "GOLDFRAME_PLUGINS names gone.so");
}

static void init_names_the_effect_and_replaces_nothing(void **state)
{
    test_workshop();
    assert_contains(test_do("goldframe init --plugin").out, "MyEffect in my_effect.c");
    assert_contains(test_do("goldframe init --plugin twirl.so").out, "MyTwirl in twirl.c");
    assert_exit(
        test_do(
            "goldframe init --plugin 'a b*/big wave' | sed -n 2p | sh -e && goldframe list BigWave --plugin a*/*.so"),
        0);
    assert_refused(test_do("goldframe init --plugin twirl.c"), "twirl.c is there already");
    assert_refused(test_do("goldframe init --plugin wave.json"), "name the C file");
}

/* Its sprite lies under a grid, and only the pixels of its image tell one frame from the next. */
static void a_plugin_may_edit_the_image_of_its_own_node(void **state)
{
    test_workshop();
    test_build_plugin("tests/tools/plugin/paint.c", "", "paint.so");
    test_build_plugin("tests/tools/plugin/paint.c", "s/call->t \\* 255/call->t * 200/", "dim.so");
    assert_exit(test_do("mkdir case && echo '{\"frames\": 60, \"capture\": [0], \"nodes\": [{\"actions\": "
                        "[{\"type\": \"Paint\", \"duration\": 1}, {\"type\": \"Waves3D\"}]}]}' >case/scene.json && "
                        "goldframe check case --update --isa scalar --threads 1 --plugin paint.so"),
                0);
    assert_exit(test_do("goldframe check case --threads 1 --plugin paint.so"), 0);
    assert_exit(test_do("goldframe check case --threads 4 --isa scalar --plugin paint.so"), 0);
    assert_exit(test_do("goldframe check case --update --threads 1 --plugin paint.so && "
                        "goldframe check case --threads 1 --plugin dim.so"),
                1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manuals_pinch_works_under_check),
        cmocka_unit_test(every_command_knows_the_effect),
        cmocka_unit_test(printed_commands_and_shards_carry_the_plugin),
        cmocka_unit_test(a_plugin_may_edit_the_image_of_its_own_node),
        cmocka_unit_test(a_bad_plugin_is_refused_with_the_cause),
        cmocka_unit_test(init_names_the_effect_and_replaces_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
