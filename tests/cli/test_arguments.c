#include "support/commands.h"

static void every_command_has_help_with_an_example(void **state)
{
    test_output names = test_run("goldframe --help | sed -n '/^Commands:/,/^$/s/^  \\([a-z]*\\).*/\\1/p'");
    assert_contains(names.out, "render\n");
    for (const char *name = names.out; *name; name = strchr(name, '\n') + 1) {
        const char *command = test_format("%.*s", (int)strcspn(name, "\n"), name);
        test_output help = test_run("goldframe %s --no-such-flag --help", command);
        assert_exit(help, 0);
        assert_contains(help.out, "\nExample");
        assert_contains(strstr(help.out, "\nExample"), test_format("goldframe %s", command));
        assert_null(strchr(help.out, '\033'));
        assert_contains(test_run("goldframe help --man").out, test_format(".B goldframe %s\n", command));
    }
    assert_string_equal(test_run("goldframe --version").out, "goldframe " GF_VERSION "\n");
}

static void slips_are_named(void **state)
{
    static const char *const slips[][2] = {
        {"", "a command is needed"},
        {"rendr", "did you mean \"render\"?"},
        {"render wave.json -o x --thread 2", "did you mean --threads?"},
        {"render wave.json -o x --zebra", "render has no option --zebra; see"},
        {"render wave.json -o", "--output needs a value"},
        {"render wave.json -o --compact", "--output needs a value"},
        {"render wave.json -o x --compact=yes", "takes no value"},
        {"render wave.json -o x --backend vulkan", "cpu|gl, not \"vulkan\""},
        {"render wave.json -o x --overlay dots", "grid, not \"dots\""},
        {"render wave.json -o x --threads 0", "from 1 to 256"},
        {"render wave.json -o x --threads 2x", "not \"2x\""},
        {"render wave.json -o x --threads 1.5", "whole number"},
        {"render wave.json -o x --threads nan", "whole number"},
        {"render wave.json -o x --threads 99999999999999999999", "whole number"},
        {"render wave.json -o x --engine axmol", "axmol-2"},
        {"render wave.json", "-o must say"},
        {"render -o x", "usage: goldframe render SCENE"},
        {"render wave.json more -o x", "unexpected argument \"more\""},
    };
    test_workshop();
    for (size_t i = 0; i < GF_COUNT(slips); i++)
        assert_refused(test_do("goldframe %s", slips[i][0]), slips[i][1]);
    assert_exit(test_do("test ! -e x"), 0);
}

static void options_take_every_usual_form(void **state)
{
    test_workshop();
    assert_exit(test_do("goldframe render wave.json --set amplitude=9 --frames 7 --set waves=2 -o 1.png"), 0);
    assert_exit(test_do("cp wave.json ./-w.json && goldframe render --set=waves=2 --output=2.png --set amplitude=1 "
                        "--backend=CPU --set amplitude=9 --frames=7 -- -w.json"),
                0);
    assert_true(test_same_pictures("1.png", "2.png"));
}

static void what_the_machine_lacks_is_exit_3(void **state)
{
    test_workshop();
    assert_exit(test_do("goldframe render wave.json -o x --isa %s", gf_isa_available(GF_ISA_NEON) ? "avx2" : "neon"),
                3);
}

static void a_closed_pipe_is_quiet_and_a_full_one_is_not(void **state)
{
    test_workshop();
    assert_string_equal(test_do("goldframe trace Waves3D | head -c 1").err, "");
    assert_string_equal(test_do("trap '' PIPE; goldframe render Waves3D -o - | head -c 1 >/dev/null").err, "");
    assert_refused(test_do("goldframe list >/dev/full"), "stdout: cannot write: No space left");
    assert_refused(test_do("goldframe --version >/dev/full"), "No space left");
    assert_refused(test_do("goldframe trace wave.json >/dev/full"), "No space left");
    assert_refused(test_do("goldframe render wave.json -o - >/dev/full"), "No space left");
}

static const char *on_terminal(const char *environment, const char *command)
{
    return test_do("unset NO_COLOR; SHELL=/bin/sh TERM=xterm %s script -qec '%s' /dev/null", environment, command).out;
}

static void colour_and_progress_are_for_a_terminal(void **state)
{
    static const char slow[] = "goldframe render wave.json -o - | (head -c 1; sleep 0.3; cat) >/dev/null";
    test_workshop();
    assert_contains(on_terminal("", "goldframe nonsense"), "\033[31m");
    assert_null(strchr(on_terminal("NO_COLOR=1", "goldframe nonsense"), '\033'));
    assert_contains(on_terminal("", "goldframe render wave.json -o -"), "send them to a pipe");
    assert_contains(on_terminal("", slow), "\rrender [");
    assert_string_equal(test_do("%s", slow).err, "goldframe: wrote raw RGBA frames of 96x64, 60 a second\n");
}

static const char *complete(const char *line, const char *word, const char *before)
{
    return test_run("bash -c 'eval \"$(goldframe help --bash)\"; COMP_WORDS=(%s); _goldframe goldframe \"%s\" %s; "
                    "echo \"${COMPREPLY[*]}\"'",
                    line, word, before)
        .out;
}

static void bash_completes_commands_options_and_names(void **state)
{
    assert_string_equal(complete("goldframe ren", "ren", "goldframe"), "render\n");
    assert_string_equal(complete("goldframe render --thr", "--thr", "render"), "--threads\n");
    assert_string_equal(complete("goldframe render --backend", "", "--backend"), "cpu gl\n");
    assert_string_equal(complete("goldframe render Rip", "Rip", "render"), "Ripple3D\n");
    assert_string_equal(complete("goldframe render -o R", "R", "-o"), "\n");
}

/* As it is for a plugin that was built with it. */
static void it_exits_with_a_sanitizer_preloaded(void **state)
{
    if (test_run("grep -q '__[atm]san_init' $GOLDFRAME_BUILD/goldframe").status == 0)
        skip();
    assert_exit(test_run("timeout 30 env LD_PRELOAD=$(gcc -print-file-name=libasan.so) ASAN_OPTIONS=detect_leaks=0 "
                         "goldframe info nothing.json"),
                2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_exits_with_a_sanitizer_preloaded),
        cmocka_unit_test(every_command_has_help_with_an_example),
        cmocka_unit_test(slips_are_named),
        cmocka_unit_test(options_take_every_usual_form),
        cmocka_unit_test(what_the_machine_lacks_is_exit_3),
        cmocka_unit_test(a_closed_pipe_is_quiet_and_a_full_one_is_not),
        cmocka_unit_test(colour_and_progress_are_for_a_terminal),
        cmocka_unit_test(bash_completes_commands_options_and_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
