/* verify, check --from and check --backend gl: what they say of another renderer's work. */
#include "support/cases.h"

#include "support/commands.h"
#include "support/pictures.h"
#include "support/random_list.h"

/* The case "a", with no goldens, and in theirs/a what an engine with that fault would leave. */
static const char *recorded(const char *fault)
{
    const char *folder = test_folder();
    test_case(folder, "a");
    assert_exit(test_run_in(folder,
                            "goldframe render golden/a --frames capture -o theirs/a %s && "
                            "goldframe trace golden/a %s >trace.jsonl",
                            fault, fault),
                0);
    return folder;
}

static const char *log_of(const char *folder, const char *command, int status)
{
    test_output output = test_run_in(folder, "goldframe %s", command);
    assert_exit(output, status);
    return status == 2 ? output.err : output.out;
}

static void right_frames_and_traces_pass_with_no_goldens(void **state)
{
    const char *folder = recorded(""), *log = log_of(folder, "check --from theirs", 0);
    assert_contains(log, "renderer: another engine (theirs), judged by goldframe cpu");
    assert_contains(log, "% of the pixels were allowed a wide range");
    log_of(folder, "check --from theirs golden/a", 0);
    assert_contains(log_of(folder, "verify golden/a theirs/a --trace trace.jsonl --profile mobile -v", 0), "30 frames");
    assert_exit(test_run_in(folder, "cp theirs/a/*.png golden/a && cd golden/a && mv badge.png badge10.png"), 0);
    test_edit(folder, "golden/a/scene.json", "badge.png", "badge10.png");
    log_of(folder, "check --from golden golden --strict", 0);
    assert_exit(test_run_in(folder, "rm theirs/a/*.png && gzip <trace.jsonl >theirs/a/trace.jsonl.gz"), 0);
    assert_contains(log_of(folder, "check --from theirs -v", 0), "30 frames (a trace, and no picture)");
    log_of(folder, "verify golden/a theirs/a", 0);
}

static void gl_is_judged_and_named(void **state)
{
    const char *folder = recorded("");
    const json_t *report = test_json(log_of(folder, "check --backend gl --json", 0));
    assert_contains(json_string_value(json_object_get(report, "renderer")), "Mesa");
    assert_int_equal(json_integer_value(json_object_get(report, "pixels")), 4 * 96 * 64);
    assert_contains(log_of(folder, "check --backend gl --update", 2), "only the CPU draws goldens");
    assert_contains(log_of(folder, "check --from theirs --update", 2), "only the CPU draws goldens");
}

static void what_is_not_there_does_not_pass_unnoticed(void **state)
{
    const char *folder = recorded("");
    assert_exit(test_run_in(folder, "rm theirs/a/0020.png && mkdir empty"), 0);
    assert_contains(log_of(folder, "check --from theirs", 1), "theirs/a has no picture of 1 frame");
    log_of(folder, "check --from theirs --strict", 1);
    assert_contains(log_of(folder, "check --from empty", 1), "empty/a is missing");
    assert_contains(log_of(folder, "check --from absent", 2), "absent is not a folder");
    assert_refused(test_run_in(folder, "goldframe verify golden/a empty"), "empty: no frame was found");
    assert_exit(test_run_in(folder, "cp theirs/a/0000.png theirs/a/0030.png"), 0);
    assert_contains(log_of(folder, "verify golden/a theirs/a", 2), "0030.png: this is named as frame 30");
    assert_contains(log_of(folder, "verify golden/a --trace trace.jsonl --set /frames=29 --set /capture=[0]", 1),
                    "goes on to frame 29");
}

static void a_pass_that_says_little_is_noted(void **state)
{
    const char *folder = test_folder();
    uint64_t random = 1;
    gf_image *noise = test_random_image(&random, 512, 512, true);
    test_save_picture(folder, "golden/a/noise.png", noise);
    gf_image_destroy(noise);
    test_write_text(folder, "golden/a/scene.json",
                    "{\"size\": [32, 32], \"frames\": 3, \"capture\": [], \"nodes\": [{\"type\": \"sprite\", "
                    "\"image\": \"noise.png\", "
                    "\"position\": [16, 16], \"scale\": 0.07}]}");
    assert_contains(log_of(folder, "check --backend gl", 0), "in 3 frames, from frame 0, most pixels were allowed");
    assert_lacks(log_of(folder, "check --backend gl --set /nodes/0/scale=1", 0), "most pixels");
}

static void a_moved_sprite_is_explained_and_reported(void **state)
{
    const char *folder = recorded("--set /nodes/1/position=[78,50]");
    const char *log = log_of(folder, "check --from theirs --report report", 1);
    assert_contains(log, "FAIL a: first bad frame 0; 4 of 4 frames are bad");
    assert_contains(log, "frame 0 (theirs/a/0000.png), within 18x16 at 70,6: ");
    assert_contains(log, "just shifted 2 pixels left");
    assert_contains(log, "under the bad pixels: \"badge\"");
    assert_lacks(log, "rand()");
    assert_lacks(log, "to accept");
    assert_exit(test_run_in(folder, "test -f report/cases/a-*/0010-difference.png"), 0);
    assert_contains(log_of(folder, "accept report --all", 2), "only a check on the CPU");
    assert_contains(log_of(folder, "verify golden/a --trace trace.jsonl", 1), "frame 0 of the trace: node \"badge\"");
    log_of(folder, "verify golden/a --trace trace.jsonl --tolerance 2.5", 0);
    assert_lacks(log_of(folder, "verify golden/a theirs/a --trace trace.jsonl", 1), "only the pixels");
    assert_contains(log_of(folder, "verify golden/a theirs/a --trace trace.jsonl --tolerance 2.5", 1),
                    "only the pixels differ");
}

static void a_late_engine_is_told_so(void **state)
{
    const char *folder = recorded("--set /events/0/frame=3 --set /events/1/frame=3");
    assert_contains(log_of(folder, "verify golden/a theirs/a", 1), "the frames are right, but 1 frame late");
    assert_contains(log_of(folder, "verify golden/a --trace trace.jsonl", 1), "the trace is right, but 1 frame late");
    folder = recorded("--set amplitude=4");
    assert_lacks(log_of(folder, "verify golden/a theirs/a --trace trace.jsonl", 1), "is right, but");
}

static void an_untidy_picture_is_named(void **state)
{
    const char *folder = recorded("");
    gf_image *frame = test_load_picture(test_format("%s/theirs/a/0010.png", folder));
    gf_image_flip_rows(frame);
    test_save_picture(folder, "shots/frame_10.png", frame);
    gf_image_destroy(frame);
    assert_contains(log_of(folder, "verify golden/a shots --report report", 1), "upside down");
    assert_exit(test_run_in(folder, "cp golden/a/card.png shots/frame_10.png"), 0);
    assert_contains(log_of(folder, "verify golden/a shots --report report", 1), "48x48");
}

static void another_generator_is_suggested_for_a_random_scene(void **state)
{
#define SHAKY "--set '/events/0/action={\"type\": \"Shaky3D\"}'"
    const char *folder = recorded(SHAKY " --set /seed=2");
    assert_contains(log_of(folder, "check --from theirs " SHAKY, 1), "another platform's generator may be why");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(right_frames_and_traces_pass_with_no_goldens),
        cmocka_unit_test(gl_is_judged_and_named),
        cmocka_unit_test(what_is_not_there_does_not_pass_unnoticed),
        cmocka_unit_test(a_pass_that_says_little_is_noted),
        cmocka_unit_test(a_moved_sprite_is_explained_and_reported),
        cmocka_unit_test(a_late_engine_is_told_so),
        cmocka_unit_test(an_untidy_picture_is_named),
        cmocka_unit_test(another_generator_is_suggested_for_a_random_scene),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
