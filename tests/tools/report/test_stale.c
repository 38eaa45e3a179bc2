/* An earlier run's verdict never stands, and nothing of the user's goes with it. */
#include "support/cases.h"

#include "tools/report/folder.h"

#define RESULTS "--report r --junit j.xml"

static void assert_no_verdict(const char *folder)
{
    assert_exit(test_run_in(folder, "test ! -e r/index.html && test ! -e r/report.json && test ! -e j.xml"), 0);
}

static void a_run_that_ends_early_leaves_no_verdict(void **state)
{
    const char *folder = test_blessed("a");
    const char *const commands[] = {
        "check mistyped " RESULTS,         "check --thraeds 2 " RESULTS,    "check " RESULTS " --threads",
        "check --backend vulkan " RESULTS, "check --threads 1e9 " RESULTS,  "check --filter none " RESULTS,
        "check --shard 3/2 " RESULTS,      "check --from lost " RESULTS,    "verify " RESULTS,
        "verify golden/a " RESULTS,        "merge lost -o r --junit j.xml", "merge -o r --junit j.xml",
    };
    for (size_t i = 0; i < GF_COUNT(commands); i++) {
        assert_exit(test_run_in(folder, "goldframe check " RESULTS), 0);
        assert_exit(test_run_in(folder, "goldframe %s", commands[i]), 2);
        assert_no_verdict(folder);
    }
    assert_contains(test_run_in(folder, "goldframe check --thraeds 2 --backend vulkan").err, "did you mean --threads");
    assert_exit(
        test_run_in(folder, "goldframe check " RESULTS " && goldframe check --help " RESULTS " && test -s j.xml"), 0);
}

static void listing_cases_keeps_the_verdict(void **state)
{
    const char *folder = test_blessed("a");
    assert_exit(
        test_run_in(folder, "goldframe check " RESULTS " && goldframe check --list " RESULTS " && test -s j.xml"), 0);
}

static void the_recipe_for_gnu_parallel_leaves_no_verdict_if_no_shard_comes_back(void **state)
{
    const char *folder = test_blessed("a");
    test_output output = test_run("recipe=$PWD/docs/examples/check-over-ssh.sh; cd '%s' && "
                                  "goldframe check --report report && rm -r golden && HOME=$PWD sh \"$recipe\" 1/: 1",
                                  folder);
    assert_contains(output.err, "No shard came back");
    assert_false(test_exists(test_format("%s/report/index.html", folder)));
}

/* The first case's line shows that the run is under way, and the second takes minutes. */
static void a_killed_run_leaves_no_verdict_and_the_next_clears_its_pictures(void **state)
{
    const char *folder = test_blessed("a");
    assert_exit(test_run_in(folder, "goldframe check " RESULTS " && cp -r golden/a kept && mkdir golden/z"), 0);
    test_edit(folder, "golden/a/scene.json", "[80, 50]", "[81, 50]");
    test_write_text(folder, "golden/z/scene.json", "{\"size\": [4096, 4096], \"frames\": 20000, \"nodes\": []}");
    assert_exit(test_run_in(folder, "mkfifo log; goldframe check --threads 1 " RESULTS " >log & "
                                    "exec 3<log; read line <&3; kill -9 $!; wait; test -d r/cases"),
                0);
    assert_no_verdict(folder);
    assert_exit(test_run_in(folder, "goldframe check kept " RESULTS " && test ! -e r/cases"), 0);
}

static void the_file_behind_a_link_is_emptied(void **state)
{
    const char *folder = test_blessed("a");
    assert_exit(test_run_in(folder, ": >real.xml && ln -s real.xml j.xml && goldframe check --junit j.xml"), 0);
    assert_contains(test_read(test_format("%s/real.xml", folder), NULL), "failures=\"0\"");
    assert_exit(test_run_in(folder, "goldframe check mistyped --junit j.xml; test -L j.xml && test ! -s real.xml"), 0);
    assert_exit(test_run_in(folder, "(echo first; goldframe check --junit /dev/stdout) >>log && grep -q first log"), 0);
}

static void a_users_file_is_never_replaced(void **state)
{
    const char *folder = test_blessed("a");
    assert_exit(test_run_in(folder, "mkdir site data && goldframe check --shard 1/1 --report s"), 0);
    test_write_text(folder, "site/index.html", "<!doctype html>\n<title>goldframe report</title>\n");
    test_write_text(folder, "data/report.json", "{\"version\":1,\"passed\":3}");
    test_write_text(folder, "other.xml", "<?xml version=\"1.0\"?>\n<testsuites name=\"game\" tests=\"1\"/>\n");
    const char *stamp = test_stamp(folder);
    const char *const commands[] = {
        "check --report site",
        "check --report data",
        "check --junit other.xml",
        "check --junit golden/a/scene.json",
        "check --update --junit golden/a/0000.png",
        "verify golden/a golden/a --junit golden/a/card.png",
        "merge s -o site",
        "merge s -o new --junit s/report.json",
    };
    for (size_t i = 0; i < GF_COUNT(commands); i++) {
        test_output output = test_run_in(folder, "goldframe %s", commands[i]);
        assert_exit(output, 2);
        assert_contains(output.err, "would be overwritten");
        assert_string_equal(test_stamp(folder), stamp);
    }
    assert_exit(test_run_in(folder, "goldframe check --report r --junit r/index.html"), 2);
    assert_exit(test_run_in(folder, "goldframe check " RESULTS " && goldframe check --report r --junit other.xml"), 2);
    assert_false(test_exists(test_format("%s/r/index.html", folder)));
}

static void only_our_own_pictures_are_cleared(void **state)
{
    const char *folder = test_blessed("a"), *files = test_format("r/%s", gf_report_case_files("a").text);
    assert_exit(test_run_in(folder, "goldframe check --set 'background=[1,2,3,255]' --report r"), 1);
    assert_contains(test_run_in(folder, "goldframe verify golden/a %s --report r", files).err, "part of the report");
    assert_exit(test_run_in(folder,
                            "cp -r %s r/cases/kept-2026010112000000 && cp -r golden/a r/cases/bug-2026010112000000 && "
                            "ls r/cases/*-2026* >before && echo mine >%s/notes.txt && goldframe check --report r && "
                            "ls r/cases/*-2026* | cmp - before",
                            files, files),
                0);
    assert_string_equal(test_run_in(folder, "ls %s", files).out, "notes.txt\n");
    assert_exit(test_run_in(folder, "mkdir -p e/cases && goldframe check --report e && test -d e/cases"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_run_that_ends_early_leaves_no_verdict),
        cmocka_unit_test(listing_cases_keeps_the_verdict),
        cmocka_unit_test(the_recipe_for_gnu_parallel_leaves_no_verdict_if_no_shard_comes_back),
        cmocka_unit_test(a_killed_run_leaves_no_verdict_and_the_next_clears_its_pictures),
        cmocka_unit_test(the_file_behind_a_link_is_emptied),
        cmocka_unit_test(a_users_file_is_never_replaced),
        cmocka_unit_test(only_our_own_pictures_are_cleared),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
