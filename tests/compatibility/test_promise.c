/* What earlier releases wrote must still be read, and what was written for them must still run. Add to stored/ when a
 * format gets a new version; never change what is there. */
#include "support/cases.h"

#include "compatibility/tour.h"

static const char *copy_of_stored(void)
{
    const char *folder = test_folder();
    assert_exit(test_run("cp -R " TOUR_STORED ". '%s'", folder), 0);
    return folder;
}

static void the_program_still_runs(void **state)
{
    assert_exit(test_run("\"$GOLDFRAME_BUILD/tests/compatibility/program\" '%s'", test_folder()), 0);
}

static void scenes_rigs_and_sums_still_pass(void **state)
{
    test_output checked = test_run("goldframe check " TOUR_STORED);
    assert_exit(checked, 0);
    assert_contains(checked.out, "2 passed, 0 failed");
}

static void a_trace_is_still_judged(void **state)
{
    const char *folder = copy_of_stored();
    assert_exit(test_run_in(folder, "goldframe verify scene-1 --trace trace-1.jsonl"), 0);
    assert_exit(test_run_in(folder, "goldframe verify scene-1 --trace trace-1.jsonl --set amplitude=5"), 1);
}

/* The report is of scene-1, checked when its background had been changed. */
static void a_report_is_still_merged_and_accepted(void **state)
{
    const char *folder = copy_of_stored();
    assert_exit(test_run_in(folder, "goldframe merge report-1 -o merged"), 1);
    assert_contains(test_read(test_format("%s/merged/index.html", folder), NULL), "scene-1");
    test_edit(folder, "scene-1/scene.json", "[30, 45, 70, 255]", "[30, 45, 99, 255]");
    assert_exit(test_run_in(folder, "goldframe check scene-1"), 1);
    assert_exit(test_run_in(folder, "goldframe accept report-1 scene-1"), 0);
    assert_exit(test_run_in(folder, "goldframe check scene-1"), 0);
}

static void every_command_still_has_its_flags(void **state)
{
    test_output lost =
        test_run("while read -r command flags; do help=$(goldframe help $command) || echo $command; "
                 "for flag in $flags; do echo \"$help\" | grep -qE -- \"^  (-., )?$flag[ ,]|^  (-., )?$flag\\$\" "
                 "|| echo $command $flag; done; done <" TOUR_STORED "flags.txt");
    assert_exit(lost, 0);
    assert_string_equal(lost.out, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_program_still_runs),
        cmocka_unit_test(scenes_rigs_and_sums_still_pass),
        cmocka_unit_test(a_trace_is_still_judged),
        cmocka_unit_test(a_report_is_still_merged_and_accepted),
        cmocka_unit_test(every_command_still_has_its_flags),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
