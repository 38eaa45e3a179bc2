/* diff --report and --junit, and accept on such a report. */
#include "support/cases.h"
#include "support/commands.h"

/* In old/ and new/: a pair that matches, and one of each way to fail. */
static const char *two_folders(void)
{
    const char *folder = test_workshop();
    assert_exit(test_do("mkdir -p old/menu new/menu new/fresh && cp a.png old/same.png && cp a.png new/same.png && "
                        "cp a.png old/menu/gone.png && cp b.png new/fresh/added.png && "
                        "cp a.png old/resized.png && goldframe render Twirl --frames 0 -o new/resized.png && "
                        "for name in menu/off.png -dash.png \"$(printf '<b>&\\n$(x) caf\\351.png')\"; do "
                        "cp a.png \"old/$name\" && cp b.png \"new/$name\"; done; "
                        "for side in 'old 1' 'new 9'; do set -- $side; for end in jpg tga; do "
                        "goldframe render wave.json --frames $2 -o $1/wave.$end; done; "
                        "goldframe render wave.json --frames 0,$2-10 -o $1/wave.apng; done"),
                0);
    return folder;
}

static void every_pair_is_a_case(void **state)
{
    two_folders();
    test_output plain = test_do("goldframe diff old new");
    test_output output = test_do("goldframe diff old new --report report --junit junit.xml");
    assert_exit(output, 1);
    assert_string_equal(output.out, test_format("%sreport: report/index.html\n", plain.out));
    const char *json = test_do("cat report/report.json").out, *xml = test_do("cat junit.xml").out;
    assert_int_equal(json_integer_value(json_object_get(test_json(json), "failed")), 9);
    static const char *const parts[] = {"\"kind\":\"added\"", "\"kind\":\"missing\"", "\"kind\":\"size\"",
                                        "\"name\":\"same.png\",\"status\":\"passed\"", "\"shown\":\"1-10\""};
    for (size_t i = 0; i < GF_COUNT(parts); i++)
        assert_contains(json, parts[i]);
    assert_contains(xml, "tests=\"10\" failures=\"9\" errors=\"0\"");
    assert_contains(xml, "classname=\"goldframe.diff\" name=\"&lt;b&gt;&amp;&#10;$(x) caf\\xe9.png\"");
    assert_contains(xml, "goldframe accept report ./-dash.png --golden old<");
}

static void accept_makes_the_old_folder_the_new_one(void **state)
{
    two_folders();
    assert_exit(test_do("goldframe diff old new --report report; mv old moved; mv new kept; echo >moved/notes.txt"), 0);
    assert_refused(test_do("goldframe accept report --all"), "--golden");
    assert_exit(test_do("goldframe accept report ./-dash.png --golden moved"), 0);
    assert_contains(test_do("goldframe diff moved kept").out, "2 of 10 pictures match");
    for (int again = 0; again < 2; again++)
        assert_exit(test_do("goldframe accept report --golden moved"), 0);
    assert_string_equal(test_do("diff -r moved kept").out, "Only in moved: notes.txt\n");
}

static void accept_touches_only_what_was_compared(void **state)
{
    static const char *const tries[][3] = {
        {"cp b.png old/menu/gone.png", "menu/gone.png", "is not as the report found it"},
        {"mkdir old/fresh && cp a.png old/fresh/added.png", "fresh/added.png", "is not as the report found it"},
        {"ln -sf same.png old/resized.png", "resized.png", "is a link"},
        {"mv old/menu menu && ln -s ../menu old/menu", "menu/off.png", "is a link"},
        {"rm report/cases/wave_jpg-*/new.picture", "wave.jpg", "the report's picture is missing"},
        {"cp a.png report/cases/wave_tga-*/new.picture", "wave.tga", "is not the one that was compared"},
        {"sed -i 's|\"inside\":\"wave.apng|\"inside\":\"../a.png|' report/report.json", "wave.apng", "is outside"},
        {"touch old/frames.sum", "0000.png", "a case's goldens"},
        {"true", "Makefile", "must end as a picture's does"},
    };
    const char *folder = two_folders();
    assert_exit(test_do("cp a.png new/0000.png && cp a.png new/Makefile && goldframe diff old new --report report"), 1);
    for (size_t i = 0; i < GF_COUNT(tries); i++) {
        assert_exit(test_do("%s", tries[i][0]), 0);
        const char *stamp = test_stamp(folder);
        assert_refused(test_do("goldframe accept report %s --golden old >/dev/null", tries[i][1]), tries[i][2]);
        assert_string_equal(test_stamp(folder), stamp);
    }
}

static void a_report_is_never_an_input_and_never_stale(void **state)
{
    two_folders();
    const char *first = test_do("goldframe diff old new --report new/report").out;
    assert_string_equal(test_do("goldframe diff old new --report new/report").out, first);
    assert_refused(test_do("goldframe diff old new/report/cases --report new/report"), "is part of the report");
    assert_exit(test_do("goldframe diff old old --report new/report --junit junit.xml"), 0);
    assert_string_equal(test_do("ls -A new/report").out, "index.html\nreport.json\n");
    assert_exit(test_do("goldframe diff old nowhere --report new/report --junit junit.xml"), 2);
    assert_exit(test_do("test -e junit.xml || test -e new/report/index.html"), 1);
    assert_refused(test_do("goldframe diff old new --junit old/same.png"), "would be overwritten");
}

static void errors_and_limits_are_reported(void **state)
{
    two_folders();
    assert_exit(test_do(": >new/same.png; goldframe diff old new --max-diff 255 --junit junit.xml"), 2);
    const char *xml = test_do("cat junit.xml").out;
    assert_contains(xml, "failures=\"4\" errors=\"1\"");
    assert_contains(xml, "--max-diff 255");
    assert_exit(test_do("goldframe diff a.png b.png --report report"), 1);
    assert_refused(test_do("goldframe accept report --golden . >/dev/null"), "only pictures of two folders");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_pair_is_a_case),
        cmocka_unit_test(accept_makes_the_old_folder_the_new_one),
        cmocka_unit_test(accept_touches_only_what_was_compared),
        cmocka_unit_test(a_report_is_never_an_input_and_never_stale),
        cmocka_unit_test(errors_and_limits_are_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
