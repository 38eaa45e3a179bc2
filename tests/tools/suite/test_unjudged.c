/* Exit 0 means that all that was asked for was judged: each way in which something might be passed over. */
#include "support/cases.h"
#include "support/pictures.h"

#include <unistd.h>

static const char *folder;

static test_output run(const char *command, int status)
{
    test_output output = test_run_in(folder, "%s", command);
    assert_exit(output, status);
    return output;
}

static void assert_says(const char *command, int status, const char *part)
{
    assert_contains(run(test_format("goldframe %s 2>&1", command), status).out, part);
}

static void assert_unjudged(const char *command, const char *part)
{
    assert_says(command, 1, part);
    assert_says(test_format("%s --lenient", command), 0, part);
}

/* It captures frames 0, 5 and 11, has a grid throughout, and fires a call between those frames. */
static void write_case(const char *path, int green)
{
    test_write_text(
        folder, test_format("%s/scene.json", path),
        test_format("{\"size\": [24, 16], \"frames\": 12, \"capture\": [0, 5, 11], \"nodes\": ["
                    "{\"name\": \"box\", \"type\": \"color\", \"color\": [200, %d, 40], \"size\": [9, 9],"
                    " \"actions\": [{\"type\": \"Waves3D\", \"grid\": [1, 1], \"amplitude\": 2, \"duration\": 1}]},"
                    "{\"name\": \"clock\", \"type\": \"node\", \"actions\": [{\"type\": \"Sequence\","
                    " \"actions\": [{\"type\": \"DelayTime\", \"duration\": 0.11},"
                    " {\"type\": \"CallFunc\", \"label\": \"ring\"}]}]}]}",
                    green));
}

static void record(const char *path, const char *recording)
{
    run(test_format("goldframe render %s --frames capture -o %s", path, recording), 0);
}

/* The case g/a, its right pictures in rec/a, and its right trace in t. */
static int set_up(void **state)
{
    folder = test_folder();
    write_case("g/a", 40);
    record("g/a", "rec/a");
    run("goldframe trace g/a >t", 0);
    return 0;
}

static void a_frame_or_a_golden_is_one_8_bit_picture(void **state)
{
    run("goldframe check g --update", 0);
    test_write_animation(folder, "rec/a/0005.png", "12", 60);
    assert_says("verify g/a rec/a", 2, "0005.png: this is an animation");
    test_write_deep_png(folder, "g/a/0005.png", (const uint16_t[]){1, 0, 0, 0});
    assert_says("check g", 1, "0005.png: this 16-bit PNG");
}

static void each_frame_that_is_asked_for_needs_its_picture(void **state)
{
    run("goldframe check g --from rec && goldframe verify g/a rec/a --strict", 0);
    assert_unjudged("verify g/a rec/a --frames 0-5", "no picture of 4 frames that --frames asks for; the first is 1");
    assert_unjudged("check g --from rec --set /capture=[]", "no picture of 9 frames");
    run("rm rec/a/0005.png", 0);
    assert_unjudged("verify g/a rec/a", "rec/a has no picture of 1 frame that the scene captures; the first is 5");
    run("cp t rec/a/trace.jsonl", 0);
    assert_unjudged("check g --from rec", "no picture of 1 frame");
    run("goldframe check g --from rec --frames 0,11", 0);
    assert_unjudged("check g --from rec --frames 5", "no picture of 1 frame");
    assert_says("check g --from rec --strict --lenient", 2, "not both");
    assert_says("check g --from g --from rec", 2, "give --from only once");
    assert_says("verify g/a --trace absent --trace t", 2, "give --trace only once");
}

static void a_file_that_cannot_be_used_fails(void **state)
{
    static const char *const files[] = {"0003a.png", "0003.jpg",   "0003.ppm",        "last.png",        ".0003.png",
                                        "run.jsonl", "trace.json", "frames/0003.png", ".old/trace.jsonl"};
    run("cd rec/a && mkdir frames .old && touch run1.log .DS_Store ._0000.png frames/notes.txt", 0);
    run("goldframe check g --from rec", 0);
    for (size_t i = 0; i < GF_COUNT(files); i++) {
        run(test_format("touch rec/a/%s", files[i]), 0);
        assert_unjudged("check g --from rec", test_format("rec/a/%s was not judged", files[i]));
        assert_says("verify g/a rec/a", 1, test_format("rec/a/%s was not judged", files[i]));
        run(test_format("rm rec/a/%s", files[i]), 0);
    }
    run("touch rec/a/0003.jpg && goldframe verify g/a rec/a --frames capture && rm rec/a/0003.jpg", 0);
    run("cp t rec/a/trace.jsonl && gzip <t >rec/a/trace.jsonl.gz", 0);
    assert_unjudged("check g --from rec", "trace.jsonl.gz was not judged");
    run("mkdir jpeg && touch jpeg/0000.jpg", 0);
    assert_says("verify g/a jpeg", 2, "JPEG changes pixels");
}

static void verify_judges_the_trace_in_its_folder(void **state)
{
    run("goldframe trace g/a --set amplitude=1 >rec/a/trace.jsonl", 0);
    assert_says("verify g/a rec/a", 1, "of the trace: node \"box\"");
    assert_says("verify g/a rec/a --trace t", 1, "of the trace: node \"box\"");
    run("rm rec/a/trace.jsonl && cp t rec/a/mine.jsonl && goldframe verify g/a rec/a --trace rec/a/mine.jsonl", 0);
}

static void a_trace_alone_passes_and_says_that_no_pixel_was_judged(void **state)
{
    run("cp t rec/a/trace.jsonl", 0);
    assert_lacks(run("goldframe check g --from rec", 0).out, "no pixel");
    run("rm rec/a/*.png", 0);
    assert_says("check g --from rec", 0, "no pixel was judged: rec/a has a trace, and no picture");
    assert_says("verify g/a rec/a", 0, "no pixel was judged");
    assert_lacks(run("goldframe verify g/a --trace t", 0).out, "no pixel");
}

static void unjudged_alpha_is_told(void **state)
{
    assert_lacks(run("goldframe verify g/a rec/a", 0).out, "alpha");
    run("goldframe render g/a --set /nodes/0/opacity=99 --alpha opaque -o shots", 0);
    assert_says("verify g/a shots --set /nodes/0/opacity=99", 0, "alpha was not judged in 12 frames");
    assert_says("verify g/a shots --set /nodes/0/opacity=50", 1, "no conformant renderer gives");
}

static void a_frame_that_any_picture_would_pass_is_not_judged(void **state)
{
    test_write_text(folder, "huge.json",
                    "{\"size\": [32, 32], \"frames\": 1, \"nodes\": [{\"type\": \"color\", \"size\": [20, 20],"
                    " \"color\": [200, 9, 9], \"scale\": 1e6, \"rotation\": 30}]}");
    run("goldframe render huge.json --set /nodes/0/color=[9,200,9] -o green", 0);
    assert_says("verify huge.json green", 1, "1024 pixels have colours that no conformant renderer gives");
    test_write_text(
        folder, "huge.json",
        "{\"size\": [32, 32], \"frames\": 1, \"nodes\": [{\"type\": \"sprite\", \"image\": \"green/0000.png\","
        " \"rect\": [0, 0, 1e6, 1e6], \"scale\": 1e-4}]}");
    run("goldframe render huge.json --set /nodes/0/opacity=100 -o darker", 0);
    assert_unjudged("verify huge.json darker", "1 frame, from frame 0, could not be judged");
}

static const char *edited_trace(const char *sed_script)
{
    run(test_format("sed -E '%s' t >edited && ! cmp -s t edited", sed_script), 0);
    return "verify g/a --trace edited";
}

static void a_trace_must_be_complete(void **state)
{
    run("goldframe verify g/a --trace t", 0);
    assert_unjudged(edited_trace("12d"), "no line for 1 frame that the scene captures; the first is 11");
    assert_unjudged(edited_trace("6d"), "no line for 1 frame");
    run(test_format("goldframe %s", edited_trace("2,3d")), 0);
    assert_unjudged("verify g/a --trace edited --frames all", "no line for 2 frames");
    assert_unjudged(edited_trace("3s/,\"clock\":\\{[^}]*\\}//"), "frame 2 has no node \"clock\"");
    assert_unjudged(edited_trace("s/\"clock\":\\{[^}]*\\}/\"clock\":null/"), "no node \"clock\"");
    assert_unjudged(edited_trace("s/\"clock\":\\{[^}]*\\}/\"clock\":{}/"), "no value for node \"clock\"");
    assert_unjudged(edited_trace("6s/,\"nodes.*/}/"), "frame 5 has no node \"box\"");
    assert_unjudged(edited_trace("s/,\"running_actions\":[0-9]//g; s/,\"grid\":\\{[^}]*\\}//"), "no grid for node");
    assert_unjudged(edited_trace("6s/,\"vertices\":[^]]*\\]//"), "frame 5 has no vertices for the grid of node");
    run(test_format("goldframe %s", edited_trace("3s/,\"vertices\":[^]]*\\]//")), 0);
    assert_unjudged(edited_trace("s/,\"calls\":[^]]*\\]//"), "no \"calls\", though the scene fires \"ring\"");
    assert_unjudged(edited_trace("s/\"calls\":[^]]*\\]/\"calls\":null/"), "no \"calls\"");
    assert_unjudged(edited_trace("/calls/d"), "whose calls have \"ring\"");
    assert_says(test_format("%s --lenient", edited_trace("s/,\"nodes.*/}/")), 1, "no value to compare");
}

static void null_is_a_fault_but_at_the_end_of_a_page_turn(void **state)
{
#define NAN_FOR_Y_AND_Z "s/(\"vertices\":\\[[^,]*),[^,]*,[^,]*/\\1,null,null/"
    assert_says(edited_trace("3" NAN_FOR_Y_AND_Z), 1, "y is null, as a NaN is written");
    run("goldframe trace PageTurn3D --set duration=0.1 >t", 0);
    const char *verify = "goldframe verify PageTurn3D --set duration=0.1 --trace edited";
    edited_trace("$" NAN_FOR_Y_AND_Z);
    run(verify, 0);
    edited_trace("3" NAN_FOR_Y_AND_Z);
    run(verify, 1);
    edited_trace("$s/(\"vertices\":\\[)[^,]*/\\1null/");
    run(verify, 1);
    run("goldframe trace PageTurn3D --set duration=0.1 --engine 3.17 >t", 0);
    edited_trace(NAN_FOR_Y_AND_Z);
    run(test_format("%s --engine 3.17 --frames last", verify), 1);
}

static void a_case_has_one_recording_however_it_is_named(void **state)
{
    static const char *const ways[] = {
        "goldframe check g --from rec",           "goldframe check g/v2 --from rec",
        "goldframe check ./g/v2/a/ --from rec",   "goldframe check $PWD/g/v2/a/scene.json --from rec",
        "goldframe check g/a/../v2 --from rec",   "cd g/v2/a && goldframe check . --from ../../../rec",
        "goldframe check elsewhere --from ./rec", "cd g/v2 && goldframe check a --from ../../rec"};
    write_case("g/v2/a", 40);
    write_case("wrong", 200);
    run("mkdir elsewhere && ln -s ../g/v2/a elsewhere/b", 0);
    for (size_t i = 0; i < GF_COUNT(ways); i++)
        assert_contains(run(ways[i], 1).out, "rec/v2/a is missing");
    record("wrong", "rec/v2/a");
    for (size_t i = 0; i < GF_COUNT(ways); i++)
        assert_contains(run(ways[i], 1).out, "rec/v2/a/0000.png");
    run("rm -r rec/v2 && mkdir rec/v2 && cp -r rec/a rec/v2", 0);
    for (size_t i = 0; i < GF_COUNT(ways); i++)
        run(ways[i], 0);
}

static void an_ambiguous_recording_is_refused(void **state)
{
    run("mkdir rec/g && cp -r rec/a rec/g", 0);
    assert_says("check g --from rec", 2, "could be rec/g/a or rec/a");
    run("rm -r rec/g && cp -r g h", 0);
    assert_says("check g h --from rec", 2, "rec/a could also be the recording of h/a");
}

static void the_goldens_are_no_recording(void **state)
{
    run("goldframe check g --update && mkdir -p links/a && ln -s $PWD/g/a/*.png links/a", 0);
    static const char *const commands[] = {"check g --from .", "check g --from g --lenient", "check g/a --from g",
                                           "verify g/a g/a", "check g --from links"};
    for (size_t i = 0; i < GF_COUNT(commands); i++)
        assert_says(commands[i], 2, "one of the case's own goldens");
}

static void a_recording_with_no_case_fails(void **state)
{
    run("mkdir g/art rec/logs && cp rec/a/0000.png g/art && cp -r g/art rec && touch rec/logs/run1.txt", 0);
    run("goldframe check g --from rec", 0);
    run("cp -r rec/a rec/.b", 0);
    assert_unjudged("check g --from rec --report rec/report --junit junit.xml",
                    "rec/.b was not judged: there is no case g/.b");
    run("rm -r rec/report && goldframe check g/a --from rec && goldframe check g --from rec --filter a", 0);
    run("rm -r rec/.b && cp t rec/trace.jsonl", 0);
    assert_unjudged("check g --from rec", "rec was not judged");

    /* A case that has two names is run once, but each of its recordings is judged. */
    write_case("wrong", 200);
    run("rm rec/trace.jsonl && ln -s a g/b", 0);
    record("wrong", "rec/b");
    assert_says("check g --from rec", 1, "rec/b/0000.png");
}

static void no_case_is_skipped(void **state)
{
    run("goldframe check g --update && ln -s nobody@host.1 'g/a/.#scene.json' && ln -s .. g/a/up", 0);
    assert_says("check g", 0, "\n1 passed");
    write_case("g/.wip", 40);
    assert_says("check g", 1, "FAIL .wip");
    run("mv g/.wip g/new && mv g/new/scene.json g/new/Scene.json", 0);
    assert_says("check g", 2, "g/new: Scene.json must be called scene.json");
    run("rm -r g/new && ln -s ../moved g/linked", 0);
    assert_says("check g --filter a", 2, "g/linked: this is a link to ../moved, which cannot be reached");
    run("rm g/linked && mkdir empty", 0);
    assert_says("check g empty", 2, "empty: no case was found");
    assert_says("check g --filter a --filter b", 2, "no case fits --filter \"b\"");
}

static void a_folder_that_cannot_be_read_fails(void **state)
{
    const char *as_user = geteuid() == 0 ? "setpriv --reuid 65534 --regid 65534 --clear-groups" : "";
    write_case("g/group/b", 40);
    run("goldframe check g --update && cp \"$(command -v goldframe)\" copy && chmod -R a+rX .", 0);
    static const char *const modes[] = {"444", "111"};
    for (size_t i = 0; i < GF_COUNT(modes); i++) {
        test_output output = test_run_in(
            folder, "chmod %s g/group; %s ./copy check g; code=$?; chmod 755 g/group; exit $code", modes[i], as_user);
        assert_exit(output, 2);
        assert_contains(output.err, "g/group: cannot");
        assert_contains(output.out, "1 passed, 1 failed");
    }
}

static void a_recording_is_one_cases_whichever_path_is_given(void **state)
{
    write_case("g/v2/a", 40);
    write_case("g/v2/b", 40);
    run("cp -r rec/a rec/b", 0);
    assert_says("check g/v2 --from rec", 0, "2 passed, 0 failed");
    assert_says("check g --from rec", 2, "2 passed, 1 failed");
    assert_contains(run("goldframe check g/a --from rec", 2).err, "g/v2/a, so this case has none");
}

static void results_in_a_read_only_folder_do_not_stand(void **state)
{
    const char *as_user = geteuid() == 0 ? "setpriv --reuid 65534 --regid 65534 --clear-groups" : "";
    run("goldframe check g --update --junit out/junit.xml && cp \"$(command -v goldframe)\" copy && "
        "chmod -R a+rX . && chmod 666 out/junit.xml && chmod 555 out",
        0);
    run(test_format("%s ./copy check g --junit out/junit.xml; code=$?; chmod 755 out; exit $code", as_user), 2);
    run("test -s out/junit.xml", 1);
}

static void each_listed_path_stands_for_one_case(void **state)
{
    write_case("g/a/nested", 40);
    assert_string_equal(run("goldframe check g --list", 0).out, "g/a/scene.json\ng/a/nested\n");
    assert_says("check g", 1, "check g/a/scene.json --update");
    assert_says("check g/a/scene.json --update", 0, "\n1 passed");
    assert_says("check g", 1, "1 passed, 1 failed");
    run("cp -r rec/a rec/b && cp -r rec/a rec/c && ! goldframe check g --junit junit.xml", 0);
    assert_string_equal(run("goldframe check g --from rec --list --junit junit.xml && test -f junit.xml", 0).out,
                        "g/a/scene.json\ng/a/nested\ng\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(each_frame_that_is_asked_for_needs_its_picture, set_up),
        cmocka_unit_test_setup(a_frame_or_a_golden_is_one_8_bit_picture, set_up),
        cmocka_unit_test_setup(a_file_that_cannot_be_used_fails, set_up),
        cmocka_unit_test_setup(verify_judges_the_trace_in_its_folder, set_up),
        cmocka_unit_test_setup(a_trace_alone_passes_and_says_that_no_pixel_was_judged, set_up),
        cmocka_unit_test_setup(unjudged_alpha_is_told, set_up),
        cmocka_unit_test_setup(a_frame_that_any_picture_would_pass_is_not_judged, set_up),
        cmocka_unit_test_setup(a_trace_must_be_complete, set_up),
        cmocka_unit_test_setup(null_is_a_fault_but_at_the_end_of_a_page_turn, set_up),
        cmocka_unit_test_setup(a_case_has_one_recording_however_it_is_named, set_up),
        cmocka_unit_test_setup(an_ambiguous_recording_is_refused, set_up),
        cmocka_unit_test_setup(the_goldens_are_no_recording, set_up),
        cmocka_unit_test_setup(a_recording_with_no_case_fails, set_up),
        cmocka_unit_test_setup(no_case_is_skipped, set_up),
        cmocka_unit_test_setup(a_folder_that_cannot_be_read_fails, set_up),
        cmocka_unit_test_setup(a_recording_is_one_cases_whichever_path_is_given, set_up),
        cmocka_unit_test_setup(results_in_a_read_only_folder_do_not_stand, set_up),
        cmocka_unit_test_setup(each_listed_path_stands_for_one_case, set_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
