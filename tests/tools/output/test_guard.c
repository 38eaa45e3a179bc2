/* No command's output lands on an input, on art or on a case, and none leaves stale or hidden files. */
#include "support/cases.h"
#include "support/commands.h"

#include "file/codec/png/mark.h"

static void refuse_all(const char *folder, const char *const *commands, size_t count, const char *reason)
{
    const char *stamp = test_stamp(folder);
    for (size_t i = 0; i < count; i++)
        assert_refused(test_do("goldframe %s >/dev/null", commands[i]), reason);
    assert_string_equal(test_stamp(folder), stamp);
}

static void inputs_are_spared_however_they_are_spelt(void **state)
{
    static const char *const commands[] = {
        "render wave.json --frames 0 -o soft.png",
        "render wave.json --frames 0 -o hard.png",
        "render wave.json --frames 0 -o here/a.png",
        "render wave.json -o links",
        "sweep wave.json --vary /nodes/0/children/0/image=a.png,b.png -o b.png",
        "sweep wave.json --vary /nodes/0/children/0/image=b.png,a.png -o b.png",
        "compare wave.json --engine 3.17 --frames 2 -o hard.png",
        "trace wave.json -o here/wave.json",
    };
    const char *folder = test_workshop();
    assert_exit(test_do("ln -s a.png soft.png && ln a.png hard.png && ln -s . here && mkdir links && "
                        "ln -s ../a.png links/0007.png && cp a.png kept"),
                0);
    refuse_all(folder, commands, GF_COUNT(commands), "the run reads this file");
    assert_refused(test_do("goldframe render wave.json --frames 0 -o new/../a.png"), "the run reads this file");
    assert_exit(test_do("cmp a.png kept"), 0);
}

static void init_does_not_write_its_picture_over_itself(void **state)
{
    test_workshop();
    assert_exit(test_do("ln a.png hard.png && goldframe init Twirl . --image a.png && test a.png -ef hard.png"), 0);
}

static void numbered_art_is_spared(void **state)
{
    static const char *const commands[] = {
        "render wave.json -o art",
        "render wave.json --frames 2 -o art/0002.png",
        "sweep wave.json --vary amplitude=1,2 -o art/0002.png",
        "compare wave.json --engine 3.17 --frames 2 -o art",
        "trace wave.json -o art/0002.png",
    };
    const char *folder = test_workshop();
    assert_exit(test_do("mkdir art && cp b.png art/0002.png"), 0);
    refuse_all(folder, commands, GF_COUNT(commands), "art/0002.png: goldframe did not write this picture");
}

static void a_case_is_spared(void **state)
{
    static const char *const onto_goldens[] = {
        "render wave.json -o golden/a",
        "render golden/a -o golden/a",
        "render wave.json --frames 1 -o golden/a",
        "render wave.json --frames 0 -o golden/a/0010.png",
        "render wave.json --frames 0 -o link.png",
        "compare wave.json --engine 3.17 --frames 2 -o golden/a",
        "trace wave.json -o golden/a/frames.sum",
    };
    static const char *const onto_the_rest[] = {"trace wave.json -o golden/a/scene.json",
                                                "render wave.json --frames 0 -o golden/a/card.png"};
    const char *folder = test_workshop();
    test_case(folder, "a");
    assert_exit(test_do("goldframe check --update && ln -s golden/a/0000.png link.png"), 0);
    refuse_all(folder, onto_goldens, GF_COUNT(onto_goldens), "a case's goldens");
    refuse_all(folder, onto_the_rest, GF_COUNT(onto_the_rest), "a case");
}

static void a_second_run_replaces_its_own_and_drops_what_is_stale(void **state)
{
    test_workshop();
    assert_exit(test_do("for format in png bmp tga jpg; do for run in 1 2; do "
                        "goldframe render wave.json --frames 2,9 --format $format -o out && "
                        "goldframe render wave.json --frames 1 -o out/0001.$format || exit; done; done; "
                        "cp a.png out/0020.png && cp out/0009.png out/keep.png && cp out/0009.png out/0021.png"),
                0);
    assert_string_equal(
        test_do("goldframe render Twirl --image out/0021.png --set /frames=3 --frames 0-1 -o out && echo $(ls -A out)")
            .out,
        "0000.png 0001.bmp 0001.jpg 0001.png 0001.tga 0002.bmp 0002.jpg 0002.png 0002.tga 0020.png 0021.png "
        "keep.png\n");
    assert_string_equal(test_do("for frame in 2 5 5; do goldframe compare wave.json --engine 3.17 --frames $frame "
                                "-o both >/dev/null; done; ls -A both")
                            .out,
                        "0005.png\n");
    assert_refused(test_do("goldframe render wave.json -o both"), "another goldframe command wrote this picture");
}

/* As an earlier release left them, or another program's recompression. */
static void unmarked_pictures_that_are_right_already_are_left(void **state)
{
    static const char *const runs[][2] = {{"render wave.json --frames 1-2 --alpha opaque", "--set amplitude=1"},
                                          {"compare wave.json --engine 3.17 --frames 2", "--set amplitude=1"},
                                          {"diff a.png b.png", "--max-diff 230"}};
    const char *folder = test_workshop();
    for (size_t i = 0; i < GF_COUNT(runs); i++) {
        int first = test_do("rm -rf out; mkdir out; goldframe %s -o out", runs[i][0]).status;
        assert_in_range(first, 0, 1);
        assert_exit(test_do("for f in out/*; do ffmpeg -v error -i $f plain.png && mv plain.png $f || exit; done"), 0);
        const char *stamp = test_stamp(test_format("%s/out", folder));
        assert_exit(test_do("goldframe %s -o out", runs[i][0]), first);
        assert_refused(test_do("goldframe %s %s -o out >/dev/null", runs[i][0], runs[i][1]), "an earlier release");
        assert_string_equal(test_stamp(test_format("%s/out", folder)), stamp);
    }
    assert_exit(test_do("goldframe render wave.json --frames 2 -o s.png && ffmpeg -v error -i s.png 0002.png && "
                        "cp 0002.png kept && goldframe render wave.json --frames 2 -o 0002.png && cmp kept 0002.png"),
                0);
}

static void a_trace_replaces_only_a_trace(void **state)
{
    static const char *const commands[] = {"trace wave.json -o index.html", "trace Twirl -o wave.json"};
    const char *folder = test_workshop();
    assert_exit(test_do("echo mine >index.html && goldframe trace wave.json -o t && goldframe trace wave.json -o t && "
                        "echo before >log && goldframe trace wave.json -o /dev/stdout >>log"),
                0);
    refuse_all(folder, commands, GF_COUNT(commands), "this is not a trace");
}

static void other_programs_read_a_mark_and_drop_it_when_they_edit(void **state)
{
    const char *folder = test_workshop();
    static const char *const endings[] = {"png", "bmp", "tga", "jpg"};
    for (size_t i = 0; i < GF_COUNT(endings); i++) {
        test_output edit = test_do("goldframe render wave.json --frames 0 -o own.%s && "
                                   "ffmpeg -v error -err_detect crccheck+explode -i own.%s -vf hflip edited.%s",
                                   endings[i], endings[i], endings[i]);
        assert_exit(edit, 0);
        assert_string_equal(edit.err, "");
        assert_int_equal(gf_mark_of(test_format("%s/own.%s", folder, endings[i])), GF_MARK_STILL);
        assert_int_equal(gf_mark_of(test_format("%s/edited.%s", folder, endings[i])), GF_MARK_NONE);
    }
}

/* The signal is sent as soon as a hidden file is seen. */
static void a_signal_leaves_no_hidden_file(void **state)
{
    static const char *const signals[][2] = {{"INT", "130\n"}, {"TERM", "143\n"}, {"HUP", "129\n"}};
    test_workshop();
    for (size_t i = 0; i < GF_COUNT(signals); i++) {
        test_output output =
            test_do("rm -rf cut; mkdir cut; env --default-signal goldframe render wave.json --set /size=[2048,1024] "
                    "--set /frames=200 --format bmp --threads 2 -o cut & "
                    "until set -- cut/.*.tmp; [ -e \"$1\" ] || [ -e cut/0020.bmp ] || ! kill -0 $!; do :; done; "
                    "kill -%s $!; wait $! 2>/dev/null; echo $?; ls -A cut | grep -v '^[0-9]*.bmp$'",
                    signals[i][0]);
        assert_string_equal(output.out, signals[i][1]);
    }
}

static void only_a_dead_writers_hidden_file_is_removed(void **state)
{
    test_workshop();
    assert_string_equal(test_do("mkdir out && touch out/.0001.png.7-0.tmp out/.0002.png.8-0.tmp out/.0003.png.tmp && "
                                "flock out/.0002.png.8-0.tmp goldframe render wave.json --frames 0 -o out && "
                                "echo $(LC_ALL=C ls -A out)")
                            .out,
                        ".0002.png.8-0.tmp .0003.png.tmp 0000.png\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_are_spared_however_they_are_spelt),
        cmocka_unit_test(init_does_not_write_its_picture_over_itself),
        cmocka_unit_test(numbered_art_is_spared),
        cmocka_unit_test(a_case_is_spared),
        cmocka_unit_test(a_second_run_replaces_its_own_and_drops_what_is_stale),
        cmocka_unit_test(unmarked_pictures_that_are_right_already_are_left),
        cmocka_unit_test(a_trace_replaces_only_a_trace),
        cmocka_unit_test(other_programs_read_a_mark_and_drop_it_when_they_edit),
        cmocka_unit_test(a_signal_leaves_no_hidden_file),
        cmocka_unit_test(only_a_dead_writers_hidden_file_is_removed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
