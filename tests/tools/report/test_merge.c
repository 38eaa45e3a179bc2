/* Which shards merge takes for one run's, and how results say what kind of run they are of. */
#include "support/cases.h"

/* Shard 1 is in s1. It has the case "a", and shard 2 has "b". */
static const char *first_shard(void)
{
    const char *folder = test_blessed("a");
    assert_exit(test_run_in(folder, "cp -r golden/a golden/b && cp -r golden shots && cp -r golden other-shots && "
                                    "rm *shots/*/card.png *shots/*/badge.png; goldframe check --shard 1/2 --report s1"),
                0);
    return folder;
}

static void assert_refused(const char *folder, const char *reason)
{
    test_output output = test_run_in(folder, "goldframe merge s1 s2 -o all");
    assert_exit(output, 2);
    assert_contains(output.err, "s1 and s2 are not shards of one run");
    assert_contains(output.err, reason);
}

static void shards_with_other_flags_are_refused(void **state)
{
    const char *folder = first_shard();
    const char *const flags[] = {"--frames 0 --frames 1", "--update",     "--prune",
                                 "--engine 3.17",         "--set fps=60", "--from shots"};
    for (size_t i = 0; i < GF_COUNT(flags); i++) {
        test_run_in(folder, "goldframe check --shard 2/2 --report s2 %s", flags[i]);
        assert_refused(folder, test_format("the first had no flags, the second %s", flags[i]));
    }
    assert_exit(test_run_in(folder, "goldframe check ./golden/ --shard 2/2 --report s2 --backend cpu --threads 1 -v "
                                    "--profile auto --strict && goldframe merge s1 s2 -o all"),
                0);

    test_run_in(folder, "goldframe check --shard 1/2 --report s1 --from shots --frames 0");
    const char *const others[] = {"--from other-shots", "--from shots --tolerance 5", "--from shots --profile mobile"};
    for (size_t i = 0; i < GF_COUNT(others); i++) {
        test_run_in(folder, "goldframe check --shard 2/2 --report s2 --frames 0 %s", others[i]);
        assert_refused(folder, others[i]);
    }
    test_run_in(folder, "goldframe check --shard 2/2 --report s2 --frames=0 --from ./shots/");
    assert_contains(test_run_in(folder, "goldframe merge s1 s2 -o all").out, "report: all/index.html");
}

/* Each change is to a case of the first shard, so the second still passes. */
static void shards_of_other_scenes_or_goldens_are_refused(void **state)
{
    const char *folder = first_shard();
    const char *const changes[][2] = {
        {"sed -i 's/\\[80, 50]/[81, 50]/' scene.json", "scenes or assets differ"},
        {"cp badge.png card.png", "scenes or assets differ"},
        {"cp 0000.png 0010.png", "goldens differ"},
        {"rm 0010.png", "goldens differ"},
        {"sed -i 's/^0003 ..../0003 abcd/' frames.sum", "goldens differ"},
    };
    for (size_t i = 0; i < GF_COUNT(changes); i++) {
        assert_exit(test_run_in(folder, "rm -rf g && cp -r golden g && cd g/a && %s", changes[i][0]), 0);
        assert_exit(test_run_in(folder, "goldframe check g --shard 2/2 --report s2"), 0);
        assert_refused(folder, changes[i][1]);
    }
    assert_exit(test_run_in(folder, "sed -i 's/$/\\r/' golden/a/scene.json golden/a/frames.sum && "
                                    "goldframe check --shard 2/2 --report s2 && goldframe merge s1 s2 -o all"),
                0);
    assert_exit(test_run_in(folder, "rm golden/*/frames.sum && for i in 1 2; do goldframe check --update --shard $i/2 "
                                    "--report s$i; done && goldframe merge s1 s2 -o all"),
                0);
}

static void merge_never_replaces_a_shard(void **state)
{
    const char *folder = first_shard();
    assert_exit(test_run_in(folder, "goldframe check --shard 2/2 --report s2"), 0);
    const char *stamp = test_stamp(folder);
    assert_contains(test_run_in(folder, "goldframe merge s1 -o s2").err, "s2 is the report of a shard");
    assert_contains(test_run_in(folder, "goldframe merge s1/index.html s2 -o s1/").err, "one of the reports to merge");
    assert_string_equal(test_stamp(folder), stamp);
}

static void shards_that_state_no_mode_or_inputs_still_merge(void **state)
{
    const char *folder = first_shard();
    const char *age = "sed -i -E '1s/,\"(mode|scenes|goldens)\":\"[a-z0-9]*\"//g'";
    assert_exit(test_run_in(folder, "goldframe check --shard 2/2 --report s2 && %s s1/report.json", age), 0);
    assert_refused(folder, "different releases");
    assert_exit(test_run_in(folder, "%s s2/report.json && goldframe merge s1 s2 -o all --junit j.xml", age), 0);
    assert_contains(test_read(test_format("%s/j.xml", folder), NULL), "classname=\"goldframe.cpu\"");
}

static void the_class_name_tells_the_kind_of_run(void **state)
{
    const char *folder = first_shard();
    const char *const runs[][2] = {{"check", "goldframe.cpu\n"},
                                   {"check --update", "goldframe.update\n"},
                                   {"check --backend gl --frames 0", "goldframe.gl\n"},
                                   {"check --from shots --frames 0", "goldframe.from\n"},
                                   {"verify golden/a shots/a --frames 0", "goldframe.verify\n"}};
    for (size_t i = 0; i < GF_COUNT(runs); i++) {
        test_output output = test_run_in(folder,
                                         "goldframe %s --report r --junit j.xml >log; "
                                         "goldframe merge r -o m --junit m.xml >log; cmp j.xml m.xml && "
                                         "xmllint --xpath 'string(//testcase/@classname)' j.xml",
                                         runs[i][0]);
        assert_string_equal(output.out, runs[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_with_other_flags_are_refused),
        cmocka_unit_test(shards_of_other_scenes_or_goldens_are_refused),
        cmocka_unit_test(merge_never_replaces_a_shard),
        cmocka_unit_test(shards_that_state_no_mode_or_inputs_still_merge),
        cmocka_unit_test(the_class_name_tells_the_kind_of_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
