#include "support/test.h"

#include <goldframe/golden_cmocka.h>

#include "support/pictures.h"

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
    assert_string_equal(files_in(options.output_folder), "a.actual.png a.diff.png\n");
    assert_string_equal(files_in(folder), "a.png\n");
    options.output_folder = path;
    assert_fails(gf_image_check_golden(image, path, &options, &test_error), GF_ERROR_MISMATCH, "Could not leave");
    options.max_diff = 1;
    assert_golden_with(image, path, &options);
    gf_image_destroy(image);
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
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
