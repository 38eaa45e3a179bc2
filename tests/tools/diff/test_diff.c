#include "support/test.h"

#include "support/pictures.h"

#include <jansson.h>

/* a/ and b/ hold a pair that is the same, a pair with one pixel off by 2, and a/ has one more. */
static const char *two_folders(void)
{
    const char *folder = test_folder();
    gf_image *image = test_picture(30, 20, 1);
    const char *names[] = {"a/same.png", "b/same.png", "a/in side/off.png", "a/extra.tga"};
    for (size_t i = 0; i < GF_COUNT(names); i++)
        test_save_picture(folder, names[i], image);
    gf_image_at(image, 7, 5)[1] ^= 2;
    test_save_picture(folder, "b/in side/off.png", image);
    test_write_text(folder, "b/notes.txt", "");
    gf_image_destroy(image);
    return folder;
}

static const char *diff(const char *folder, const char *words, int expected_exit)
{
    test_output output = test_run("cd '%s' && goldframe diff %s", folder, words);
    assert_exit(output, expected_exit);
    return expected_exit == 2 ? output.err : output.out;
}

static void pictures_are_compared_exactly_unless_told(void **state)
{
    const char *folder = two_folders();
    assert_string_equal(diff(folder, "a/same.png a/extra.tga", 0), "identical\n");
    assert_contains(diff(folder, "?/in*/off.png -o new/d.png", 1), "1 of 600 pixels differs (0.17%), by up to 2");
    assert_true(test_exists(test_format("%s/new/d.png", folder)));
    diff(folder, "?/in*/off.png --max-diff 1", 1);
    assert_contains(diff(folder, "?/in*/off.png --max-diff 2", 0), "within the tolerance");
    assert_contains(diff(folder, "?/in*/off.png --max-pixels 1", 0), "within the tolerance");
}

static void folders_are_paired_by_name(void **state)
{
    const char *folder = two_folders(), *out = diff(folder, "a b -o b/out", 1);
    assert_contains(out, "extra.tga: only in a\n'in side/off.png': 1 of 600");
    assert_contains(out, "1 of 3 pictures match\n");
    assert_string_equal(test_run("cd '%s' && find b/out -type f", folder).out, "b/out/in side/off.png\n");
    assert_string_equal(diff(folder, "a b -o b/out --threads 7", 1), out);
    assert_string_equal(diff(folder, "a a", 0), "3 of 3 pictures match\n");
}

static void json_gives_the_same_facts(void **state)
{
    json_t *root = json_loads(diff(two_folders(), "a b --json", 1), 0, NULL);
    int matches, pixels, x, y;
    assert_int_equal(json_unpack(root, "{s:b, s:[{s:n}, {s:i, s:[ii]}]}", "matches", &matches, "pictures", "b",
                                 "pixels", &pixels, "box", &x, &y),
                     0);
    assert_true(!matches && pixels == 1 && x == 7 && y == 5);
    json_decref(root);
}

static void bad_input_is_exit_2(void **state)
{
    const char *folder = two_folders();
    assert_exit(test_run("cd '%s' && mkdir c d && head -c 99 a/same.png >b/same.png && ln -s . d/loop", folder), 0);
    static const char *const bad[][2] = {{"a b", "b/same.png: byte 99: the file ends early"},
                                         {"a/same.png gone.png", "gone.png: cannot read: No such file"},
                                         {"a/same.png b", "b is a folder, but a/same.png is not"},
                                         {"c c", "has a picture"},
                                         {"a d", "in a circle"},
                                         {"a b -o ./b", "would overwrite"},
                                         {"a/extra.tga a/same.png -o a", "a/same.png: the run reads this file"},
                                         {"a a --max-diff 256", "255"}};
    for (size_t i = 0; i < GF_COUNT(bad); i++)
        assert_contains(diff(folder, bad[i][0], 2), bad[i][1]);
}

static void every_frame_of_an_animation_is_compared(void **state)
{
    const char *folder = test_folder();
    test_write_animation(folder, "a/x.apng", "1234", 60);
    test_write_animation(folder, "b/x.apng", "1259", 60);
    test_write_animation(folder, "rounded.png", "1234", 1000.0 / 17);
    test_write_animation(folder, "slow.png", "1234", 20);
    test_write_animation(folder, "short.png", "123", 60);
    gf_image *first = test_picture(8, 8, 1);
    test_save_picture(folder, "still.png", first);
    gf_image_destroy(first);
    assert_contains(diff(folder, "a b -o d", 1), "x.apng: 2 of 4 frames differ; frame 2: ");
    assert_true(test_exists(test_format("%s/d/x.apng.png", folder)));
    assert_contains(diff(folder, "a b --json", 1), "\"frames_a\":4,\"frames_b\":4,\"bad_frames\":2,\"frame\":2");
    assert_contains(diff(folder, "?/x.apng --max-diff 255", 0), "within the tolerance");
    assert_string_equal(diff(folder, "a/x.apng rounded.png", 0), "identical in all 4 frames\n");
    assert_contains(diff(folder, "a/x.apng slow.png", 1), "frame 0 shows for 50.0 ms, not 16.7");
    assert_contains(diff(folder, "a/x.apng short.png", 1), "it has 3 frames, not 4");
    assert_contains(diff(folder, "still.png short.png", 1), "it has 3 frames, not 1");

    test_write_animation(folder, "fast.png", "1234", 100);
    assert_contains(diff(folder, "slow.png fast.png", 1), "shows for 11.1 ms"); /* which browsers play as it is */
}

static void all_16_bits_are_compared(void **state)
{
    const char *folder = test_folder();
    test_write_deep_png(folder, "a.png", (const uint16_t[]){0, 0x1212, 0x3434, 0xFFFF});
    test_write_deep_png(folder, "b.png", (const uint16_t[]){1, 0x1212, 0x3434, 0xFFFF});
    test_write_deep_png(folder, "c.png", (const uint16_t[]){258, 0x1212, 0x3434, 0xFFFF});
    gf_image *shallow = test_picture(1, 1, 1);
    memcpy(shallow->pixels, "\0\x12\x34\xFF", 4);
    test_save_picture(folder, "a.tga", shallow);
    gf_image_destroy(shallow);
    assert_string_equal(diff(folder, "a.png a.tga", 0), "identical\n");
    assert_contains(diff(folder, "a.tga b.png", 1), "by up to 1 of 65535");
    assert_contains(diff(folder, "a.png b.png -o d.png", 1), "is (1, 4626, 13364, 65535), not (0, 4626");
    diff(folder, "b.png c.png --max-diff 1", 0);
    diff(folder, "c.png a.png --max-diff 1", 1);
    assert_contains(diff(folder, "b.png c.png --json", 1), "\"max_diff\":1,\"mean_error\":0.25,\"max_diff_16\":257");
}

static void a_difference_under_no_alpha_is_called_that(void **state)
{
    const char *folder = test_folder();
    gf_image *image = test_picture(2, 1, 1);
    static const char *const pictures[][2] = {
        {"a.png", "\0\0\0\0\0\0\0\1"}, {"b.png", "\4\0\0\0\0\0\0\1"}, {"c.png", "\4\0\0\0\4\0\0\1"}};
    for (size_t i = 0; i < GF_COUNT(pictures); i++) {
        memcpy(image->pixels, pictures[i][1], 8);
        test_save_picture(folder, pictures[i][0], image);
    }
    gf_image_destroy(image);
    assert_contains(diff(folder, "a.png b.png", 1), "only fully transparent pixels differ");
    assert_null(strstr(diff(folder, "a.png c.png", 1), "transparent"));
    assert_contains(diff(folder, "a.png c.png --json", 1), "\"mean_error\":1,\"transparent_pixels\":1");
}

static void no_picture_of_a_folder_is_passed_over(void **state)
{
    const char *folder = two_folders();
    static const char *const names[] = {".hidden.png", ".in/x.png", "UPPER.PNG", "bare", "x.png.orig", "out/mine.png"};
    assert_exit(test_run("cd '%s' && mkdir -p c/.in d/.in c/out d/out c/.git && cp a/same.png c/.git/x && "
                         "printf '\\0\\5\\26\\7' >c/._x.png && echo text >c/.notes",
                         folder),
                0);
    for (size_t i = 0; i < GF_COUNT(names); i++)
        assert_exit(test_run("cd '%s' && cp a/in*/off.png c/%s && cp b/in*/off.png d/%s", folder, names[i], names[i]),
                    0);
    for (int round = 0; round < 2; round++)
        assert_contains(diff(folder, "c d -o d/out", 1), "\n0 of 6 pictures match");
}

static void what_cannot_be_read_is_named_and_hides_nothing(void **state)
{
    const char *folder = two_folders();
    static const char *const names[] = {"cut.png", "empty.png", "x.gif", "x.mp4", "gone", "loop", "pipe.png"};
    assert_exit(test_run("cd '%s' && for d in a b; do head -c 99 a/same.png >$d/cut.png && : >$d/empty.png && "
                         "echo GIF89a >$d/x.gif && echo $d >$d/x.mp4 && "
                         "ln -s nowhere $d/gone && ln -s . $d/loop && mkfifo $d/pipe.png; done",
                         folder),
                0);
    test_output text = test_run("cd '%s' && goldframe diff a b", folder);
    test_output json = test_run("cd '%s' && goldframe diff a b --json", folder);
    assert_exit(text, 2);
    assert_exit(json, 2);
    assert_contains(text.out, "off.png': 1 of 600");
    assert_contains(text.out, "1 of 10 pictures match");
    assert_contains(json.out, "\"pixels\":1,");
    for (size_t i = 0; i < GF_COUNT(names); i++) {
        assert_contains(text.out, test_format("%s: not compared", names[i]));
        assert_contains(text.err, test_format("a/%s: ", names[i]));
        assert_contains(json.out, test_format("\"error\":\"a/%s: ", names[i]));
    }
}

static void the_output_folder_keeps_only_this_runs_differences(void **state)
{
    const char *folder = two_folders();
    assert_exit(
        test_run("cd '%s' && rm a/extra.tga && cp a/in*/off.png a/old.png && cp b/in*/off.png b/old.png", folder), 0);
    diff(folder, "a b -o d", 1);
    diff(folder, "a b -o d/other", 1);
    assert_exit(
        test_run("cd '%s' && rm [ab]/old.png d/other/in*/* && cp a/in*/off.png b/in*/ && cp a/same.png d", folder), 0);
    diff(folder, "a b -o d", 0);
    assert_string_equal(test_run("cd '%s' && find d -type f | sort | xargs", folder).out,
                        "d/other/old.png d/same.png\n");

    assert_exit(test_run("cd '%s' && cp d/other/old.png b/same.png", folder), 0);
    assert_contains(diff(folder, "a b -o d", 2), "d/same.png: goldframe did not write");
    assert_exit(test_run("cd '%s' && cmp a/same.png d/same.png", folder), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_are_compared_exactly_unless_told),
        cmocka_unit_test(folders_are_paired_by_name),
        cmocka_unit_test(json_gives_the_same_facts),
        cmocka_unit_test(bad_input_is_exit_2),
        cmocka_unit_test(every_frame_of_an_animation_is_compared),
        cmocka_unit_test(all_16_bits_are_compared),
        cmocka_unit_test(a_difference_under_no_alpha_is_called_that),
        cmocka_unit_test(no_picture_of_a_folder_is_passed_over),
        cmocka_unit_test(what_cannot_be_read_is_named_and_hides_nothing),
        cmocka_unit_test(the_output_folder_keeps_only_this_runs_differences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
