/* Every file of Willem van Schaik's PngSuite, in the folder that $PNGSUITE names, against its expected.tsv. */
#include "support/test.h"

#include "base/words.h"
#include "file/codec/picture.h"
#include "file/io/file.h"
#include "render/image/image.h"

static const char *suite(void)
{
    const char *folder = getenv("PNGSUITE");
    assert_non_null(folder);
    return folder;
}

static void valid_files_load_to_their_pixels(void **state)
{
    const char *folder = test_folder();
    gf_buffer sums = {0};
    char *rest, *table = (char *)test_read(test_format("%s/expected.tsv", suite()), NULL);
    int count = 0;
    strtok_r(table, "\n", &rest);
    for (const char *name; (name = strtok_r(NULL, "\t", &rest)); count++) {
        gf_image *image;
        assert_ok(gf_image_load(test_format("%s/%s", suite(), name), &image, NULL, &test_error));
        assert_string_equal(test_format("%d", image->width), strtok_r(NULL, "\t", &rest));
        assert_string_equal(test_format("%d", image->height), strtok_r(NULL, "\t", &rest));
        gf_buffer_printf(&sums, "%s  %s\n", strtok_r(NULL, "\n", &rest),
                         test_write(folder, name, image->pixels, gf_image_bytes(image)));
        gf_image_destroy(image);
    }
    assert_int_equal(count, 161);
    assert_exit(test_run("sha256sum --quiet --strict -c '%s'", test_write_text(folder, "sums", gf_buffer_text(&sums))),
                0);
    gf_buffer_free(&sums);
}

static void invalid_files_are_refused(void **state)
{
    gf_arena arena = {0};
    gf_folder_listing listing;
    assert_ok(gf_folder_list(&arena, suite(), &listing, &test_error));
    int count = 0;
    for (size_t i = 0; i < listing.count; i++) {
        const gf_folder_entry *entry = &listing.entries[i];
        if (entry->name[0] != 'x' || !gf_ends_with_word(entry->name, ".png"))
            continue;
        gf_image *image;
        assert_fails(gf_image_load(entry->path, &image, NULL, &test_error), GF_ERROR_FORMAT, entry->name);
        count++;
    }
    assert_int_equal(count, 14);
    gf_arena_free(&arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(valid_files_load_to_their_pixels),
        cmocka_unit_test(invalid_files_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
