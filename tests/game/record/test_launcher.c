/* How a game is started and ended, and what is said of one that misbehaves. */
#include "support/commands.h"

#define PROBE "$GOLDFRAME_BUILD/tests/game/record/probe"
#define RECORD "goldframe record case --length 6 "

static void assert_not_recorded(const char *rest, const char *part, const char *other_part)
{
    test_output output = test_do(RECORD "%s", rest);
    assert_refused(output, part);
    assert_contains(output.err, other_part);
    assert_exit(test_do("test -e case"), 1);
}

static void a_game_that_cannot_start_is_named(void **state)
{
    test_workshop();
    assert_not_recorded("-- ./nothing", "the game was not found", "./nothing");
    assert_not_recorded("-- 'love game'", "not in PATH", "no shell is involved");
    assert_not_recorded("-- wave.json", "not in PATH", "did you mean ./wave.json?");
    assert_not_recorded("-- ./wave.json", "cannot be started", "not executable");
    assert_not_recorded("--folder nowhere -- true", "working folder was not found", "nowhere");
    assert_exit(test_do("printf '#!/bin/sh\\r\\n' >crlf; printf '\\177ELF\\1%%099d' 0 >small; chmod +x crlf small; "
                        "echo 'int main(void) { for (;;); }' | cc -static -x c - -o fixed"),
                0);
    assert_not_recorded("-- ./crlf", "cannot be started", "CRLF");
    assert_not_recorded("-- ./small", "32-bit", "cannot be preloaded");
    assert_not_recorded("-- ./fixed", "statically linked", "cannot be preloaded");
    test_output output = test_do("PATH=$GOLDFRAME_BUILD " RECORD "-- " PROBE " symbol count");
    assert_exit(output, 3);
    assert_contains(output.err, "install xvfb");
}

static void a_game_that_misbehaves_is_quoted(void **state)
{
    test_workshop();
    assert_not_recorded("-- " PROBE " symbol crash", "crashed in frame 3 of 6, with SIGSEGV",
                        "line 19998 | line 19999\n");
    assert_not_recorded("-- " PROBE " egl quit", "quit in frame 3 of 6, with exit code 0", "line 19999");
    /* Its calls fill more than a chunk of the trace, and the message names none of them. */
    assert_not_recorded("-- " PROBE " symbol upload", "game.json: the game quit in frame 3", "line 19999");
    assert_not_recorded("-- " PROBE " symbol loading", "the game quit in frame 3", "exit code 0");
    assert_not_recorded("-- " PROBE " symbol single", "single buffer and never swaps", "two buffers");
    assert_not_recorded("-- " PROBE " symbol resize", "size in frame 3, from 63x48 to 80x60", "\"skip\" of 3");
    assert_not_recorded("-- sh -c 'printf \"\\33[1;31mno\\33[0m data\" >&2; exit 7'",
                        "quit before it drew a frame, with exit code 7", "no data");
    assert_not_recorded("--timeout 0.5 -- sleep 1000", "never drew", "0.5 s");
    assert_not_recorded("--timeout 4 -- " PROBE " symbol hang", "hung in frame 3 of 6", "line 19999");
    assert_not_recorded("-- " PROBE " symbol vary", "first differ in frame 4, within 20x8 at 10,10", "usual causes");
}

static void in_a_check_it_fails_and_the_others_go_on(void **state)
{
    const char *folder = test_workshop();
    assert_exit(
        test_do(
            "goldframe record golden/good --length 6 -- " PROBE " symbol count && mkdir golden/wave && "
            "cp a.png golden/wave && cp wave.json golden/wave/scene.json && goldframe check golden/wave --update && "
            "for name in crash vary; do cp -r golden/good golden/$name; sed -i \"s/count/$name/\" "
            "golden/$name/game.json; done"),
        0);
    test_write_text(folder, "golden/lost/game.json", "{\"command\": [\"./lost\"]}");
    test_output output = test_do("goldframe check --junit junit.xml --report report");
    assert_exit(output, 1);
    assert_contains(output.out, "2 passed, 3 failed");
    assert_contains(test_do("cat junit.xml").out, "crashed in frame 3");
    assert_contains(test_do("cat report/report.json").out, "the game was not found");
    output = test_do("goldframe check golden/vary --update");
    assert_exit(output, 1);
    assert_contains(output.out, "does not repeat");
    assert_exit(test_do("cmp golden/good/frames.sum golden/vary/frames.sum"), 0);
}

static void a_script_may_start_the_game(void **state)
{
    const char *folder = test_workshop();
    test_write_text(folder, "start",
                    "#!/bin/sh\nenv >seen; ls -A \"$HOME\" >>saves; touch \"$HOME/save\"; cd /\n\"$@\" &\n");
    assert_exit(test_do("chmod +x start; DISPLAY=:0 SDL_VIDEODRIVER=wayland MINE=kept " RECORD
                        "--env 'A=$b c' -- ./start " PROBE " dlsym count"),
                0);
    const char *seen = test_do("echo; cat seen").out;
    assert_contains(seen, "\nA=$b c\n");
    assert_contains(seen, "\nMINE=kept\n");
    assert_contains(seen, "\nSDL_VIDEODRIVER=x11\n");
    assert_contains(seen, "\nQT_NO_CPU_FEATURE=rdrnd rdseed\n");
    assert_null(strstr(seen, "\nDISPLAY=:0\n"));
    assert_string_equal(test_do("cat saves").out, "");
}

/* Without root's right to give it another group, the bit changes nothing. */
static void a_game_may_be_setgid(void **state)
{
    test_workshop();
    assert_exit(test_do("cp " PROBE " game; chgrp 60 game; chmod g+s game && " RECORD "-- ./game symbol count"), 0);
}

static void the_server_wants_its_cookie(void **state)
{
    test_workshop();
    assert_not_recorded("-- sh -c 'XAUTHORITY=/dev/null exec \"$0\" symbol count' " PROBE, "Authorization required",
                        "XOpenDisplay");
    assert_not_recorded("-- sh -c 'cat /proc/$(cut -d\\  -f1 /proc/$PPID/task/$PPID/children)/cmdline >&2'",
                        "-nolisten tcp", "Xvfb");
}

/* Docker's default profile refuses it in the same way. */
static void addresses_that_the_kernel_will_not_fix_are_fixed_or_named(void **state)
{
    const char *folder = test_workshop();
    test_write_text(folder, "refuse.c", "int personality(unsigned long value) { return -1; }\n");
    assert_exit(test_do("cc -shared -fPIC refuse.c -o refuse.so && " RECORD "-- " PROBE " symbol count && "
                        "sed -i s/count/clock/ case/game.json"),
                0);
    const char *refusing = "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0 LD_PRELOAD=$PWD/refuse.so";
    assert_contains(test_do("%s goldframe check case", refusing).out, "own addresses random");
    assert_exit(test_do("%s goldframe record heap --length 3 -- " PROBE " symbol addresses", refusing), 0);
    assert_refused(test_do("%s " RECORD "-- " PROBE " symbol vary", refusing), "own addresses random");
    if (test_do("setarch -R true").status == 0)
        assert_null(strstr(test_do("goldframe check case").out, "addresses"));
}

/* Each process that a run starts has the run's TMPDIR in its environment, or a folder inside that.
 * An environment reads as empty in the middle of an exec, so they are counted until all are there. */
static void everything_ends_with_goldframe(void **state)
{
    static const char *const signals[] = {"INT", "KILL"};
    for (size_t i = 0; i < GF_COUNT(signals); i++) {
        const char *folder = test_workshop();
        test_write_text(folder, "start",
                        "#!/bin/sh\ntrap '' INT TERM HUP\nsetsid sleep 1000 &\ntouch up\nexec \"$@\"\n");
        test_write_text(folder, "try",
                        "left() { grep -lsa \"TMPDIR=$PWD/tmp\" /proc/[0-9]*/environ; ls tmp; }\n"
                        "TMPDIR=$PWD/tmp env --default-signal " RECORD "-- ./start " PROBE " symbol hang &\n"
                        "for i in $(seq 600); do [ -e up ] || sleep 0.05; done\n"
                        "for i in $(seq 200); do [ $(left | wc -l) -ge 6 ] && break; sleep 0.05; done\n"
                        "[ $i -lt 200 ] || exit 5\n"
                        "kill -$1 $!; wait\n"
                        "[ $1 = KILL ] || [ -z \"$(ls tmp; left)\" ] || exit 7\n"
                        "for i in $(seq 200); do [ -n \"$(left)\" ] || exit 0; sleep 0.05; done; left; exit 6\n");
        assert_exit(test_do("mkdir tmp; chmod +x start; sh try %s", signals[i]), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_that_cannot_start_is_named),
        cmocka_unit_test(a_game_that_misbehaves_is_quoted),
        cmocka_unit_test(in_a_check_it_fails_and_the_others_go_on),
        cmocka_unit_test(a_script_may_start_the_game),
        cmocka_unit_test(a_game_may_be_setgid),
        cmocka_unit_test(the_server_wants_its_cookie),
        cmocka_unit_test(addresses_that_the_kernel_will_not_fix_are_fixed_or_named),
        cmocka_unit_test(everything_ends_with_goldframe),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
