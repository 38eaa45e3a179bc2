/* check and the golden store, as repositories really are. */
#include "support/cases.h"

#include <signal.h>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

static test_output check(const char *folder, const char *flags, int status)
{
    test_output output = test_run_in(folder, "goldframe check %s", flags);
    assert_exit(output, status);
    return output;
}

static void update_writes_only_what_is_missing_or_differs(void **state)
{
    const char *folder = test_folder();
    test_case(folder, "a");
    assert_contains(
        check(folder, "", 1).out,
        "  - golden/a/frames.sum is missing\n  - 4 captured frames' pictures are missing: 0,10,20,29\n  to");
    assert_contains(check(folder, "--update", 0).out, "updated a: wrote 4 pictures and frames.sum");
    const char *sum = test_read(test_format("%s/golden/a/frames.sum", folder), NULL), *stamp = test_stamp(folder);
    assert_memory_equal(sum, "goldframe frames.sum 1 pixels 1\n", 32);
    assert_contains(sum, "\n0029 ");
    assert_string_equal(strchr(check(folder, "", 0).out, '\n'), "\n1 passed, 0 failed\n");
    check(folder, "--update", 0);
    assert_string_equal(test_stamp(folder), stamp);

    assert_exit(test_run_in(folder, "rm golden/a/0010.png"), 0);
    assert_contains(check(folder, "", 1).out, "golden/a/0010.png is missing");
    assert_contains(check(folder, "--update", 0).out, "updated a: wrote 1 picture\n");
}

static void threads_and_instruction_sets_change_nothing(void **state)
{
    const char *folder = test_blessed("a"), *stamp = test_stamp(folder);
    check(folder, "--update --threads 7", 0);
    check(folder, "--update --threads 1 --isa scalar", 0);
    assert_string_equal(test_stamp(folder), stamp);
    test_case(folder, "b");
    test_case(folder, "c");
    test_edit(folder, "golden/a/scene.json", "[80, 50]", "[81, 50]");
    assert_string_equal(check(folder, "--threads 1", 1).out, check(folder, "--threads 7", 1).out);
}

static void files_that_were_only_saved_again_pass_and_are_left_alone(void **state)
{
    const char *folder = test_blessed("a");
    assert_exit(test_run_in(folder, "cd golden/a && sed -i 's/$/\\r/' frames.sum scene.json arm.gfrig && "
                                    "for picture in 0010 card; do cp $picture.png was.png && "
                                    "ffmpeg -v error -y -i was.png -pred paeth -compression_level 1 $picture.png && "
                                    "! cmp -s was.png $picture.png || exit; done"),
                0);
    const char *stamp = test_stamp(folder);
    check(folder, "", 0);
    check(folder, "--update", 0);
    assert_string_equal(test_stamp(folder), stamp);
}

static void spoilt_goldens_are_named_and_update_mends_them(void **state)
{
    const char *const cases[][2] = {
        {"printf 'version https://git-lfs.github.com/spec/v1\\noid sha256:00\\nsize 1\\n' >0010.png",
         "the file is a Git LFS pointer"},
        {"sed -i '9i <<<<<<< HEAD' frames.sum", "frames.sum: line 9: the file has merge-conflict marks"},
        {"truncate -s 300 0020.png", "first bad frame 20; 1 of 30"},
        {"mv 0010.png x && mv 0020.png 0010.png && mv x 0020.png",
         "it is frame 20's, so pictures may have been swapped"},
        {"cp badge.png 0000.png", "it is the picture that was altered"},
        {"sed -i '$d' frames.sum", "the scene has 30 frames, and frames.sum has 29"},
        {"echo \"0030 $(printf %032d 0)\" >>frames.sum", "the scene has 30 frames, and frames.sum has 31"},
        {"sed -i \"s/^0007 [0-9a-f]*/0007 $(printf %032d 0)/\" frames.sum", "or frames.sum was edited"},
    };
    const char *folder = test_blessed("a");
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        assert_exit(test_run_in(folder, "cd golden/a && %s", cases[i][0]), 0);
        assert_contains(check(folder, "", 1).out, cases[i][1]);
        check(folder, "--update", 0);
        check(folder, "", 0);
    }
}

static void goldens_of_a_later_release_are_neither_judged_nor_overwritten(void **state)
{
    const char *folder = test_blessed("a");
    test_edit(folder, "golden/a/frames.sum", "pixels 1", "pixels 2");
    const char *stamp = test_stamp(folder);
    assert_contains(check(folder, "", 2).err, "frames.sum: line 1: pixel version 2 needs a later goldframe");
    check(folder, "--update", 2);
    assert_string_equal(test_stamp(folder), stamp);
}

static void a_broken_case_does_not_stop_the_others(void **state)
{
    const char *folder = test_blessed("z");
    test_edit(test_case(folder, "misspelt"), "scene.json", "amplitude", "amplitud");
    test_write_text(folder, "golden/orphan/frames.sum", "");
    test_output output = check(folder, "", 2);
    assert_contains(output.err, "golden/misspelt/scene.json: line 11: Waves has no key \"amplitud\"");
    assert_contains(output.err, "golden/orphan");
    assert_contains(output.out, "ERROR misspelt: ");
    assert_contains(output.out, "\n1 passed, 2 failed\n");
    assert_lacks(check(folder, "2>&1", 2).out, "ERROR misspelt");
}

static void cases_are_found_by_path_and_by_filter(void **state)
{
    const char *folder = test_blessed("effect-a");
    assert_exit(test_run_in(folder, "mkdir golden/ui other empty && cp -r golden/effect-a golden/ui/menu && "
                                    "cp -r golden/effect-a other/ && ln -s .. golden/ui/loop"),
                0);
    assert_contains(check(folder, "-v", 0).out, "ok effect-a: 30 frames\nok ui/menu: 30 frames\nrenderer: goldframe");
    assert_contains(check(folder, "-v golden other golden/ui/", 0).out,
                    "ok golden/ui/menu: 30 frames\nok other/effect-a");
    assert_contains(check(folder, "golden golden/effect-a/scene.json", 0).out, "\n2 passed");
    assert_contains(check(folder, "--filter 'eff*'", 0).out, "\n1 passed");
    assert_contains(check(folder, "--filter 'm*' --filter effect-a", 0).out, "\n2 passed");
    assert_contains(test_run_in(folder, "cd other/effect-a && goldframe check -v .").out, "ok effect-a");
    assert_contains(check(folder, "--filter none", 2).err, "no case fits");
    assert_contains(check(folder, "empty", 2).err, "empty: no case was found");
    assert_contains(check(folder, "absent", 2).err, "absent: ");
    assert_contains(check(folder, "golden/effect-a/card.png", 2).err, "not a case");
}

static void frames_narrows_a_check(void **state)
{
    const char *folder = test_blessed("a");
    test_edit(folder, "golden/a/scene.json", "\"amplitude\": 3", "\"amplitude\": 4");
    check(folder, "--frames 0-1", 0);
    assert_contains(check(folder, "--frames 1,15-16", 1).out, "first bad frame 15; 2 of 3 frames are bad: 15-16\n");
    assert_contains(check(folder, "--frames 1 --update", 2).err, "--frames cannot go with --update");
}

static void prune_deletes_only_pictures_that_nothing_needs(void **state)
{
    const char *folder = test_blessed("a"), *path = test_format("%s/golden/a", folder);
    assert_exit(test_run_in(path, "mv badge.png 0001.png && cp 0000.png 0002.png && cp 0000.png 002.png"), 0);
    test_edit(path, "scene.json", "badge.png", "0001.png");
    test_edit(path, "scene.json", "10, 20, 29", "20, 29");
    assert_contains(check(folder, "--prune", 0).out, "pruned 2 pictures");
    assert_string_equal(test_run_in(path, "echo 0*").out, "0000.png 0001.png 002.png 0020.png 0029.png\n");
    test_edit(path, "scene.json", "20, 29", "1");
    assert_contains(check(folder, "--update", 2).err, "0001.png: the scene draws with this picture");
}

static void an_update_that_cannot_write_keeps_the_old_goldens(void **state)
{
    const char *folder = test_blessed("a");
    test_edit(folder, "golden/a/scene.json", "[80, 50]", "[81, 50]");
    const char *stamp = test_stamp(folder);
    test_output output = test_run_in(folder, FULL_DISK(2) "goldframe check --update");
    assert_exit(output, 2);
    assert_contains(output.err, "golden/a/0000.png: cannot write");
    assert_string_equal(test_stamp(folder), stamp);
}

static void a_report_that_cannot_be_written_is_one_error_and_hides_no_cause(void **state)
{
    const char *folder = test_blessed("a");
    test_edit(folder, "golden/a/scene.json", "[80, 50]", "[81, 50]");
    assert_exit(test_run_in(folder, "cp -r golden/a golden/b"), 0);
    test_output output = test_run_in(folder, FULL_DISK(4) "goldframe check --report report");
    assert_exit(output, 2);
    assert_contains(output.err, "goldframe: report/cases/a-");
    assert_contains(output.err, "cannot write");
    assert_string_equal(strchr(output.err, '\n'), "\n");
    assert_contains(output.out, "FAIL b: first bad frame 0");
    assert_contains(output.out, "node \"badge\" changed");
    assert_contains(output.out, "to accept:   goldframe check golden/a --update");
}

static void an_update_of_altered_scenes_warns(void **state)
{
    const char *folder = test_blessed("a"), *warning = "warning: these goldens were drawn with --set or --engine";
    assert_contains(check(folder, "--update --set amplitude=5", 0).err, warning);
    assert_string_equal(check(folder, "--set amplitude=5", 0).err, "");
    assert_contains(check(folder, "--update --engine 4.0", 0).err, warning);
    assert_string_equal(check(folder, "--update", 0).err, "");
}

/* Kills the command as soon as it has made, written or renamed a file of the case that many times. */
static void kill_at_change(const char *folder, const char *command, int changes)
{
    int watcher = inotify_init();
    assert_true(inotify_add_watch(watcher, test_format("%s/golden/a", folder), IN_CREATE | IN_MODIFY | IN_MOVED_TO) >=
                0);
    const char *line = test_format("cd '%s' && exec \"$GOLDFRAME_BUILD/goldframe\" %s >/dev/null", folder, command);
    pid_t child = fork();
    if (child == 0) {
        execlp("sh", "sh", "-c", line, (char *)NULL);
        _exit(127);
    }
    alarm(120);
    while (changes > 0) {
        _Alignas(struct inotify_event) char events[4096];
        ssize_t size = read(watcher, events, sizeof events);
        for (ssize_t at = 0; at < size; changes--)
            at += (ssize_t)(sizeof(struct inotify_event) + ((struct inotify_event *)(void *)(events + at))->len);
    }
    alarm(0);
    kill(child, SIGKILL);
    waitpid(child, NULL, 0);
    close(watcher);
}

static void a_killed_update_or_accept_loses_nothing_and_the_next_finishes(void **state)
{
    const char *folder = test_blessed("a");
    test_edit(folder, "golden/a/scene.json", "[80, 50]", "[81, 50]");
    check(folder, "--report report", 1);
    assert_exit(test_run_in(folder, "cp -r golden/a old && cp -r golden/a new && goldframe check --update new"), 0);
    const char *const commands[] = {"check --update", "accept report a"};
    for (int round = 0; round < 2 * 15; round++) {
        const char *command = commands[round % 2];
        assert_exit(test_run_in(folder, "cp old/* golden/a"), 0);
        kill_at_change(folder, command, round / 2 + 1);
        assert_exit(test_run_in(folder, "for file in $(ls old); do cmp -s golden/a/$file old/$file || "
                                        "cmp golden/a/$file new/$file || exit; done"),
                    0);
        assert_exit(test_run_in(folder, "goldframe %s && diff -r golden/a new", command), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(update_writes_only_what_is_missing_or_differs),
        cmocka_unit_test(threads_and_instruction_sets_change_nothing),
        cmocka_unit_test(files_that_were_only_saved_again_pass_and_are_left_alone),
        cmocka_unit_test(spoilt_goldens_are_named_and_update_mends_them),
        cmocka_unit_test(goldens_of_a_later_release_are_neither_judged_nor_overwritten),
        cmocka_unit_test(a_broken_case_does_not_stop_the_others),
        cmocka_unit_test(cases_are_found_by_path_and_by_filter),
        cmocka_unit_test(frames_narrows_a_check),
        cmocka_unit_test(prune_deletes_only_pictures_that_nothing_needs),
        cmocka_unit_test(an_update_that_cannot_write_keeps_the_old_goldens),
        cmocka_unit_test(a_report_that_cannot_be_written_is_one_error_and_hides_no_cause),
        cmocka_unit_test(an_update_of_altered_scenes_warns),
        cmocka_unit_test(a_killed_update_or_accept_loses_nothing_and_the_next_finishes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
