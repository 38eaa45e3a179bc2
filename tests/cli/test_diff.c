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
                                         {"a/extra.tga a/same.png -o a", "would overwrite a/same.png"},
                                         {"a a --max-diff 256", "255"}};
    for (size_t i = 0; i < GF_COUNT(bad); i++)
        assert_contains(diff(folder, bad[i][0], 2), bad[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pictures_are_compared_exactly_unless_told),
        cmocka_unit_test(folders_are_paired_by_name),
        cmocka_unit_test(json_gives_the_same_facts),
        cmocka_unit_test(bad_input_is_exit_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
