#include "support/test.h"

#include <goldframe/golden_cmocka.h>

#include "support/pictures.h"

#include <limits.h>
#include <unistd.h>

static gf_status check(const gf_image *image, const char *path, const char *update)
{
    setenv("GOLDFRAME_UPDATE", update, 1);
    gf_status status = gf_image_check_golden(image, path, NULL, &test_error);
    unsetenv("GOLDFRAME_UPDATE");
    return status;
}

static const char *files_in(const char *folder)
{
    return test_run("cd '%s' && LC_ALL=C ls -A | xargs", folder).out;
}

static void a_golden_is_made_failed_and_updated(void **state)
{
    unsetenv("GOLDFRAME_OUTPUT");
    const char *folder = test_format("%s/new", test_folder()), *path = test_format("%s/a.png", folder);
    gf_image *image = test_picture(20, 10, 1);
    assert_fails(check(image, path, "0"), GF_ERROR_MISMATCH, "a.png: there is no golden yet");
    assert_string_equal(files_in(folder), "a.actual.png\n");
    assert_ok(check(image, path, "1"));
    assert_golden(image, path);
    assert_string_equal(files_in(folder), "a.png\n");

    gf_image_at(image, 3, 4)[3] ^= 1;
    assert_fails(check(image, path, ""), GF_ERROR_MISMATCH, "1 of 200 pixels differs");
    assert_contains(test_error.message, test_format("See %s/a.actual.png and %s/a.diff.png", folder, folder));
    assert_string_equal(files_in(folder), "a.actual.png a.diff.png a.png\n");
    assert_golden(image, test_format("%s/a.actual.png", folder));
    assert_ok(check(image, path, "1"));
    assert_golden(image, path);
    assert_string_equal(files_in(folder), "a.png\n");
    gf_image_destroy(image);
}

static void a_damaged_golden_is_no_mismatch(void **state)
{
    const char *path = test_write_text(test_folder(), "a.png", "version https://git-lfs.github.com/spec/v1");
    gf_image *image = test_picture(4, 4, 1);
    assert_fails(check(image, path, "0"), GF_ERROR_FORMAT, "Git LFS pointer");
    assert_ok(check(image, path, "1"));
    assert_golden(image, path);
    assert_fails(check(image, "a.jpg", "1"), GF_ERROR_ARGUMENT, "must end in .png");
    assert_fails(check(NULL, path, "1"), GF_ERROR_ARGUMENT, "NULL");
    gf_image_destroy(image);
}

static void options_loosen_the_check_and_move_the_pictures(void **state)
{
    gf_image *image = test_picture(4, 4, 1);
    const char *folder = test_folder(), *path = test_save_picture(folder, "a.png", image);
    image->pixels[0] ^= 1;
    gf_image_check_options options = gf_image_check_options_defaults();
    options.output_folder = test_folder();
    assert_int_equal(gf_image_check_golden(image, path, &options, NULL), GF_ERROR_MISMATCH);
    assert_exit(test_run("cd '%s' && ls a-*.actual.png a-*.diff.png", options.output_folder), 0);
    assert_string_equal(files_in(folder), "a.png\n");
    options.output_folder = path;
    assert_fails(gf_image_check_golden(image, path, &options, &test_error), GF_ERROR_MISMATCH, "Could not leave");
    options.max_diff = 1;
    assert_golden_with(image, path, &options);
    gf_image_destroy(image);
}

static void only_a_yes_updates(void **state)
{
    gf_image *image = test_picture(4, 4, 1);
    static const char *const yeses[] = {"1", "TRUE", "Yes", "on"}, *const noes[] = {"", "0", "False", "no", "OFF"};
    static const char *const others[] = {"never", "2", "0 ", "none", "${UPDATE}"};
    const char *path = test_format("%s/a.png", test_folder());
    for (size_t i = 0; i < GF_COUNT(noes); i++)
        assert_int_equal(check(image, path, noes[i]), GF_ERROR_MISMATCH);
    for (size_t i = 0; i < GF_COUNT(others); i++)
        assert_fails(check(image, path, others[i]), GF_ERROR_ARGUMENT, test_format("is \"%s\"", others[i]));
    for (size_t i = 0; i < GF_COUNT(yeses); i++) {
        assert_int_equal(remove(path), i ? 0 : -1);
        assert_ok(check(image, path, yeses[i]));
    }
    assert_fails(check(image, path, "never"), GF_ERROR_ARGUMENT, "GOLDFRAME_UPDATE");
    gf_image_destroy(image);
}

/* Even their paths are the same, as they are for two test programs that run in two folders. */
static void goldens_of_one_name_keep_their_own_pictures(void **state)
{
    char root[PATH_MAX];
    assert_non_null(getcwd(root, sizeof root));
    gf_image *golden = test_picture(4, 4, 1), *wrong = test_picture(4, 4, 1);
    wrong->pixels[0] ^= 1;
    gf_image_check_options options = gf_image_check_options_defaults();
    options.output_folder = test_folder();
    const char *const folders[] = {test_folder(), test_folder()};
    static const char *const counts[] = {"2\n", "4\n", "2\n", "0\n"};
    for (size_t step = 0; step < GF_COUNT(counts); step++) {
        test_save_picture(folders[step % 2], "title.png", golden);
        assert_int_equal(chdir(folders[step % 2]), 0);
        gf_status status = gf_image_check_golden(step < 2 ? wrong : golden, "title.png", &options, NULL);
        assert_int_equal(chdir(root), 0);
        assert_int_equal(status, step < 2 ? GF_ERROR_MISMATCH : GF_OK);
        assert_string_equal(test_run("ls '%s' | wc -l", options.output_folder).out, counts[step]);
    }
    gf_image_destroy(golden);
    gf_image_destroy(wrong);
}

static void a_users_picture_with_one_of_our_names_stays(void **state)
{
    gf_image *image = test_picture(4, 4, 1);
    const char *folder = test_folder(), *path = test_save_picture(folder, "wall.png", image);
    test_save_picture(folder, "wall.diff.png", image);
    assert_golden(image, path);
    image->pixels[0] ^= 1;
    assert_fails(check(image, path, "0"), GF_ERROR_MISMATCH, "wall.diff.png is in the way");
    assert_exit(test_run("cd '%s' && cmp wall.png wall.diff.png", folder), 0);
    gf_image_destroy(image);
}

static void no_part_of_a_golden_goes_unjudged(void **state)
{
    const char *folder = test_folder();
    gf_image *first = test_picture(8, 8, 1), *pixel = test_picture(1, 1, 1);
    assert_fails(check(first, test_write_animation(folder, "a.png", "12", 60), "0"), GF_ERROR_FORMAT, "an animation");
    memcpy(pixel->pixels, "\0\0\x12\xFF", 4);
    assert_golden(pixel, test_write_deep_png(folder, "b.png", (const uint16_t[]){0, 0, 0x1212, 0xFFFF}));
    const char *deep = test_write_deep_png(folder, "c.png", (const uint16_t[]){200, 0, 0x1212, 0xFFFF});
    assert_fails(check(pixel, deep, "0"), GF_ERROR_FORMAT, "16-bit");
    gf_image_destroy(first);
    gf_image_destroy(pixel);
}

static void the_macro_fails_a_cpp_test_with_the_message(void **state)
{
    const char *folder = test_folder();
    test_write_text(folder, "user.cpp",
                    "#include <iostream>\n"
                    "#include <goldframe/golden_cmocka.h>\n"
                    "gf_status gf_image_check_golden(const gf_image *, const char *path, const gf_image_check_options "
                    "*, gf_error *error)\n"
                    "{ strcpy(error->message, path); return GF_ERROR_MISMATCH; }\n"
                    "static void title(void **) { assert_golden(nullptr, \"100% wrong\"); }\n"
                    "int main() { const CMUnitTest tests[] = {cmocka_unit_test(title)};\n"
                    "  return cmocka_run_group_tests(tests, nullptr, nullptr); }\n");
    assert_exit(test_run("c++ -Wall -Wextra -Werror -Iinclude '%s/user.cpp' -lcmocka -o '%s/user'", folder, folder), 0);
    test_output output = test_run("CMOCKA_MESSAGE_OUTPUT=xml '%s/user'", folder);
    assert_exit(output, 1);
    assert_contains(output.out, "100% wrong");
    assert_contains(output.out, "user.cpp:5");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_golden_is_made_failed_and_updated),
        cmocka_unit_test(a_damaged_golden_is_no_mismatch),
        cmocka_unit_test(options_loosen_the_check_and_move_the_pictures),
        cmocka_unit_test(the_macro_fails_a_cpp_test_with_the_message),
        cmocka_unit_test(only_a_yes_updates),
        cmocka_unit_test(goldens_of_one_name_keep_their_own_pictures),
        cmocka_unit_test(a_users_picture_with_one_of_our_names_stays),
        cmocka_unit_test(no_part_of_a_golden_goes_unjudged),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
