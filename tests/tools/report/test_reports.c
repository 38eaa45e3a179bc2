/* Reports, accept, shards and merge. */
#include "support/cases.h"

#include "tools/report/folder.h"

static void move_badge(const char *folder, const char *name)
{
    test_edit(test_format("%s/golden/%s", folder, name), "scene.json", "[80, 50]", "[81, 50]");
}

/* "a" and "b" fail, and "good" passes. */
static const char *reported(void)
{
    const char *folder = test_blessed("good");
    assert_exit(test_run_in(folder, "cp -r golden/good golden/a && cp -r golden/good golden/b"), 0);
    move_badge(folder, "a");
    test_edit(folder, "golden/b/scene.json", "\"amplitude\": 3", "\"amplitude\": 4");
    test_output output = test_run_in(folder, "goldframe check --report report");
    assert_exit(output, 1);
    assert_contains(output.out, "to accept:   goldframe accept report a\n");
    return folder;
}

static void a_report_has_files_only_for_what_fails_now(void **state)
{
    const char *folder = reported();
    const char *files = test_run_in(folder, "cd report/%s && echo 0002* 0010*", gf_report_case_files("b").text).out;
    assert_string_equal(files, "0002.js 0002.png 0010-difference.png 0010-expected.png 0010.js 0010.png\n");
    assert_false(test_exists(test_format("%s/report/%s", folder, gf_report_case_files("good").text)));
    test_write_text(folder, "report/notes.txt", "mine");
    assert_exit(test_run_in(folder, "goldframe check golden/good --report report"), 0);
    assert_string_equal(test_run_in(folder, "echo report/*").out,
                        "report/index.html report/notes.txt report/report.json\n");
}

static void accept_stores_what_update_would(void **state)
{
    const char *folder = reported();
    assert_exit(test_run_in(folder, "cp -r golden updated && goldframe check updated --update"), 0);
    assert_contains(test_run_in(folder, "goldframe accept report/index.html golden/a/").out, "1 accepted, 0 refused");
    assert_contains(test_run_in(folder, "goldframe check").out, "2 passed, 1 failed");
    assert_contains(test_run_in(folder, "mv golden moved && goldframe accept report b").err, "say with --golden");
    assert_exit(test_run_in(folder, "goldframe accept report --all --golden moved && diff -r moved updated"), 0);
    assert_contains(test_run_in(folder, "goldframe accept report goood").err, "did you mean \"good\"?");
    assert_exit(test_run_in(folder, "goldframe accept report"), 2);
}

static void accept_refuses_a_case_that_has_changed_and_takes_the_rest(void **state)
{
    const char *const changes[] = {"sed -i 's/\\[66, 6]/[66, 7]/' scene.json", "cp badge.png card.png",
                                   "sed -i 's/: 40/: 41/' arm.gfrig"};
    for (size_t i = 0; i < GF_COUNT(changes); i++) {
        const char *folder = reported(), *path = test_format("%s/golden/a", folder);
        assert_exit(test_run_in(path, "%s", changes[i]), 0);
        const char *stamp = test_stamp(path);
        test_output output = test_run_in(folder, "goldframe accept report --all");
        assert_exit(output, 2);
        assert_contains(output.err, "cannot accept \"a\": its scene or assets have changed since the report");
        assert_contains(output.out, "1 accepted, 1 refused");
        assert_string_equal(test_stamp(path), stamp);
    }
}

static void accept_refuses_a_sheet_with_another_pivot(void **state)
{
    const char *folder = test_folder(), *path = test_case(folder, "a");
    test_write_text(path, "scene.json",
                    "{\"engine\": \"3.17\", \"size\": [16, 16], \"nodes\": [{\"type\": \"sprite\", \"atlas\": "
                    "\"badge.plist\", \"frame\": \"f\"}]}");
    test_write_text(path, "badge.plist",
                    "<plist><dict><key>frames</key><dict><key>f</key><dict><key>textureRect</"
                    "key><string>{{0,0},{8,8}}</string><key>spriteSize</key><string>{8,8}</"
                    "string><key>spriteSourceSize</key><string>{8,8}</string><key>anchor</key><string>{0,0}</string></"
                    "dict></dict><key>metadata</key><dict><key>format</key><integer>3</integer></dict></dict></plist>");
    assert_exit(test_run_in(folder, "goldframe check --report report"), 1);
    test_edit(path, "badge.plist", "<string>{0,0}", "<string>{1,0}");
    assert_contains(test_run_in(folder, "goldframe accept report a").err, "have changed since the report");
}

static void a_doctored_report_makes_accept_write_nothing(void **state)
{
    const char *folder = reported(), *files = test_format("%s", gf_report_case_files("a").text);
    assert_exit(test_run_in(folder, "mkdir outside && cp -r golden/a outside/a && ln -s ../outside/a golden/link"), 0);
    const char *const edits[][2] = {
        {"sed -i 's|\"inside\":\"a\"|\"inside\":\"../outside/a\"|' report.json", "outside the golden folder"},
        {"sed -i \"s|inside\\\":\\\"a|inside\\\":\\\"$PWD/../outside/a|\" report.json", "outside the golden folder"},
        {"sed -i 's|\"inside\":\"a\"|\"inside\":\"link\"|' report.json", "outside the golden folder"},
        {"sed -i 's|\"root\":\"golden\"|\"root\":\"outside\"|' report.json", "changed since the report"},
        {"sed -i 's|\"root\":\"golden\"|\"root\":7|' report.json", "cannot accept"},
        {test_format("cp %s/0000.png %s/0029.png", files, files), "frame 29 is not the one that was drawn"},
        {test_format("sed -i '$d' %s/new.sum", files), "has 29 frames"},
        {"truncate -s 200 report.json", "report.json: line"},
    };
    const char *golden = test_format("%s/golden", folder), *outside = test_format("%s/outside", folder);
    const char *stamps = test_format("%s%s", test_stamp(golden), test_stamp(outside));
    for (size_t i = 0; i < GF_COUNT(edits); i++) {
        assert_exit(test_run_in(folder, "rm -rf edited && cp -r report edited && cd edited && %s", edits[i][0]), 0);
        test_output output = test_run_in(folder, "goldframe accept edited a");
        assert_exit(output, 2);
        assert_contains(output.err, edits[i][1]);
        assert_string_equal(test_format("%s%s", test_stamp(golden), test_stamp(outside)), stamps);
    }
}

/* Whoever knows a scene can make a sound report that points at it, by checking a copy at the same path. */
static void a_report_from_elsewhere_writes_only_in_the_usual_folder(void **state)
{
    const char *folder = reported(), *project = test_format("%s/project", folder);
    assert_exit(test_run_in(folder, "mkdir -p project/golden project/other && cp -r golden/a project/other"), 0);
    const char *const roots[] = {"../golden", "other", ".", test_format("%s/golden", folder)};
    for (size_t i = 0; i < GF_COUNT(roots); i++) {
        assert_exit(test_run_in(project, "goldframe check %s --filter a --report r", roots[i]), 1);
        assert_exit(test_run_in(project, "sed -i 's/^./-/' r/cases/*/seal"), 0);
        const char *stamp = test_stamp(folder);
        test_output output = test_run_in(project, "goldframe accept r --all");
        assert_exit(output, 2);
        assert_contains(output.err, "outside the golden folder golden; if your goldens are in");
        assert_string_equal(test_stamp(folder), stamp);
    }
    assert_exit(test_run_in(project, "goldframe accept r a --golden ../golden && goldframe check ../golden/a"), 0);
    assert_exit(test_run_in(project, "goldframe check ../golden --report r; goldframe accept r b"), 0);
    assert_exit(test_run_in(project, "rmdir golden; goldframe check other --report r; goldframe accept r a"), 0);
    assert_false(test_exists(test_format("%s/r/%s/seal", project, gf_report_case_files("a").text)));
}

static void accept_and_merge_follow_no_link_to_the_outside(void **state)
{
    const char *folder = reported(), *files = test_format("%s", gf_report_case_files("a").text);
    assert_exit(test_run_in(folder, "mv golden/a/0010.png mine.png && ln -s ../../mine.png golden/a/0010.png && "
                                    "mv golden/b/frames.sum mine && ln -s ../../mine golden/b/frames.sum"),
                0);
    const char *stamp = test_stamp(folder);
    test_output output = test_run_in(folder, "goldframe accept report --all");
    assert_contains(output.err, "golden/a/0010.png is outside the golden folder");
    assert_contains(output.err, "golden/b/frames.sum is outside the golden folder");
    assert_string_equal(test_stamp(folder), stamp);

    assert_exit(test_run_in(folder, "rm -r report/%s && ln -s ../../golden/good report/%s", files, files), 0);
    assert_exit(test_run_in(folder, "goldframe merge report -o merged"), 1);
    assert_false(test_exists(test_format("%s/merged/%s", folder, files)));
}

static void pruning_an_altered_scene_is_refused(void **state)
{
    const char *folder = test_blessed("a"), *stamp = test_stamp(folder);
    assert_contains(test_run_in(folder, "goldframe check --prune --set 'capture=[0]'").err, "would delete pictures");
    assert_string_equal(test_stamp(folder), stamp);
}

/* In GBK, and alike once each bad byte has become U+FFFD. */
static void names_need_not_be_utf8(void **state)
{
    const char *folder = reported(), *root = "\xb2\xe2";
    assert_exit(test_run_in(folder, "cd golden && mv a '\xb2\xa8' && mv b '\xb2\xa9' && cd .. && mv golden %s", root),
                0);
    test_output whole = test_run_in(folder, "goldframe check %s --report report", root);
    assert_contains(whole.out, "FAIL \\xb2\\xa8: first bad frame 0");
    assert_exit(test_run_in(folder,
                            "mv report whole; for i in 1 2; do goldframe check %s --shard $i/2 --report s$i; done;"
                            "goldframe merge s1 s2 -o report >log; diff -r whole report",
                            root),
                0);
    assert_string_equal(test_read(test_format("%s/log", folder), NULL), whole.out);
    assert_exit(test_run_in(folder, "iconv -f utf-8 log report/report.json"), 0);
    assert_exit(
        test_run_in(folder, "sed -n 's/^  to \\(see more\\|accept\\): //p' log | sh -e && goldframe check %s", root),
        0);
    assert_exit(test_run_in(folder, "goldframe accept report '%s/\xb2\xa9'", root), 0);
    assert_exit(test_run_in(folder, "cp -r %s theirs && goldframe check %s --from theirs", root, root), 0);
}

static size_t count_of(const char *text, const char *part)
{
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

static void assert_no_line_is_a_command_but_ours(const char *log)
{
    size_t commands = 0;
    for (const char *line = log; *line; line = strchr(line, '\n') + 1)
        commands += strncmp(line + strspn(line, " \t"), "::", 2) == 0;
    assert_int_equal(commands, 1);
    assert_contains(log, "\n::error file=golden/");
    assert_lacks(log, "\r");
    assert_lacks(log, "\033");
}

static void check_name(const char *name)
{
    const char *folder = test_folder(), *path = test_case(folder, name);
    json_t *string = json_string(name);
    char *quoted = json_dumps(string, JSON_ENCODE_ANY);
    test_edit(path, "scene.json", "\"badge\"", quoted);
    free(quoted);
    json_decref(string);
    assert_exit(test_run_in(folder, "goldframe check --update"), 0);
    move_badge(folder, name);

    test_output log = test_run_in(folder, "GITHUB_ACTIONS=true goldframe check --report report --junit junit.xml >log; "
                                          "cat log");
    assert_no_line_is_a_command_but_ours(log.out);
    assert_int_equal(count_of(log.out, "##["), count_of(strstr(log.out, "\n::error"), "##["));
    test_output xml = test_run_in(folder, "xmllint --xpath 'string(//testcase[failure]/@name)' junit.xml");
    assert_exit(xml, 0);
    if (!strchr(name, '\033'))
        assert_string_equal(xml.out, test_format("%s\n", name));
    assert_int_equal(count_of(test_read(test_format("%s/report/index.html", folder), NULL), "</script"), 2);

    const json_t *report = test_json(test_run_in(folder, "goldframe check --json").out);
    const json_t *result = json_array_get(json_object_get(report, "cases"), 0);
    assert_string_equal(json_string_value(json_object_get(result, "name")), name);
    const json_t *node = json_array_get(json_object_get(result, "causes"), 1);
    assert_string_equal(json_string_value(json_object_get(node, "subject")), name);

    assert_exit(test_run_in(folder, "sed -n 's/^  to \\(see more\\|accept\\): //p' log | sh -e && goldframe check"), 0);
    assert_false(test_exists(test_format("%s/ran", folder)));
}

static void names_stay_text_everywhere(void **state)
{
    check_name("</script><script>alert(1)<!-- ]]> &amp;");
    check_name("it's \"a\" $(touch ran) `touch ran`; 100%0A, \\n *");
    check_name("-x\n::error::boo\r ##[error]\t\xe6\xb0\xb4\xe6\xb3\xa2");
    check_name("::warning::\033[2J");
}

/* Six cheap cases, two of them bad and one broken, and one that costs as much as they all do. */
static const char *mixed_suite(void)
{
    const char *folder = test_blessed("c1");
    assert_exit(test_run_in(folder, "for name in c2 c3 c4 c5 c6 dear; do cp -r golden/c1 golden/$name; done"), 0);
    test_edit(folder, "golden/dear/scene.json", "\"frames\": 30", "\"frames\": 250");
    move_badge(folder, "c2");
    move_badge(folder, "c5");
    test_edit(folder, "golden/c4/scene.json", "card.png", "lost.png");
    return folder;
}

static void three_shards_merged_equal_one_run(void **state)
{
    const char *folder = mixed_suite();
    test_output whole = test_run_in(folder, "goldframe check --report report --junit report/junit.xml");
    assert_exit(test_run_in(folder, "mv report whole; for i in 1 2 3; do "
                                    "goldframe check --shard $i/3 --threads $i --report s$i >s$i.log; done; true"),
                0);
    assert_contains(test_read(test_format("%s/s1.log", folder), NULL), "0 passed, 1 failed");
    test_output merged = test_run_in(folder, "goldframe merge s3 s1 s2 -o report --junit report/junit.xml");
    assert_exit(merged, whole.status);
    assert_string_equal(merged.out, whole.out);
    assert_contains(merged.out, "3 passed, 4 failed");
    assert_exit(test_run_in(folder, "diff -r whole report && xmllint --noout report/junit.xml"), 0);

    assert_exit(test_run_in(folder, "goldframe check --shard 3/3 --filter 'c[136]' --report other"), 0);
    const char *const wrong[][2] = {
        {"s1 s3 -o out", "shard 2/3 is missing"},           {"s1 s2 -o out", "shard 3/3 is missing"},
        {"s1 s2 s2 s3 -o out", "shard 2/3 is there twice"}, {"s1 s2 other -o out", "not shards of one run"},
        {"s1 s2 s3 whole -o out", "a whole run"},           {"s1 s2 s3 -o s1", "one of the reports to merge"}};
    for (size_t i = 0; i < GF_COUNT(wrong); i++) {
        test_output output = test_run_in(folder, "goldframe merge %s", wrong[i][0]);
        assert_exit(output, 2);
        assert_contains(output.err, wrong[i][1]);
    }
    assert_false(test_exists(test_format("%s/out", folder)));
}

static void a_shard_may_be_empty_but_not_out_of_range(void **state)
{
    const char *folder = test_blessed("a");
    test_output output = test_run_in(folder, "goldframe check --shard 1/2 --report s1 && goldframe check --shard 2/2 "
                                             "--report s2 && goldframe merge s1 s2 -o all | tail -1");
    assert_contains(output.out, "0 passed, 0 failed\n1 passed, 0 failed\n");
    const char *const wrong[] = {"0/2", "3/2", "1", "1/0", "1/2x"};
    for (size_t i = 0; i < GF_COUNT(wrong); i++)
        assert_contains(test_run_in(folder, "goldframe check --shard %s", wrong[i]).err, "--shard must be I/N");
}

static void the_recipe_for_gnu_parallel_gives_the_report_of_one_run(void **state)
{
    const char *folder = mixed_suite();
    /* This stands for ssh: it drops the options and the machine's name, and runs the rest in another home. */
    const char *ssh = test_write_text(folder, "ssh",
                                      "#!/bin/sh\n"
                                      "while [ \"$1\" != far ]; do shift; done; shift\n"
                                      "[ \"$1\" != -- ] || shift\n"
                                      "cd \"${0%/*}/far\" && echo \"$*\" >>commands\n"
                                      "exec env -i SHELL=/bin/sh HOME=\"$PWD\" PATH=\"$PATH\" sh -c \"$*\"\n");
    test_output output =
        test_run("recipe=$PWD/docs/examples/check-over-ssh.sh; cd '%s' && mkdir far && chmod +x ssh && "
                 "HOME=$PWD sh \"$recipe\" '1/%s far,1/:' 3",
                 folder, ssh);
    assert_exit(output, 2);
    assert_contains(test_read(test_format("%s/far/commands", folder), NULL), "rsync --server --sender");
    assert_contains(output.out, "3 passed, 4 failed");
    assert_exit(test_run_in(folder, "goldframe check --report whole; diff -r whole report"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_report_has_files_only_for_what_fails_now),
        cmocka_unit_test(accept_stores_what_update_would),
        cmocka_unit_test(accept_refuses_a_case_that_has_changed_and_takes_the_rest),
        cmocka_unit_test(accept_refuses_a_sheet_with_another_pivot),
        cmocka_unit_test(a_doctored_report_makes_accept_write_nothing),
        cmocka_unit_test(a_report_from_elsewhere_writes_only_in_the_usual_folder),
        cmocka_unit_test(accept_and_merge_follow_no_link_to_the_outside),
        cmocka_unit_test(pruning_an_altered_scene_is_refused),
        cmocka_unit_test(names_need_not_be_utf8),
        cmocka_unit_test(names_stay_text_everywhere),
        cmocka_unit_test(three_shards_merged_equal_one_run),
        cmocka_unit_test(a_shard_may_be_empty_but_not_out_of_range),
        cmocka_unit_test(the_recipe_for_gnu_parallel_gives_the_report_of_one_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
