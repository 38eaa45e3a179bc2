#include "support/test.h"

#include "oracle/compare/compare_files.h"
#include "support/pictures.h"

static const gf_compare_limits exact = {0};

static void check_planted_differences(uint32_t number)
{
    uint64_t seed = number;
    int width = test_random_int(&seed, 1, 100), height = test_random_int(&seed, 1, 12);
    gf_image *a = test_picture(width, height, number), *b = test_picture(width, height, number);
    int changed = 0, counted = 0, left = width, right = -1, top = height, bottom = -1;
    for (int i = test_random_int(&seed, 0, 200); i < width * height; i += test_random_int(&seed, 1, 200), changed++) {
        int x = i % width, y = i / width, step = test_random_int(&seed, 1, 6);
        uint8_t *channel = gf_image_at(b, x, y) + test_random(&seed) % 4;
        *channel = (uint8_t)(*channel + (*channel < 128 ? step : -step));
        if (step > 3) {
            top = counted++ ? top : y;
            bottom = y;
            left = x < left ? x : left;
            right = x > right ? x : right;
        }
    }
    gf_comparison found = gf_compare(a, b, (gf_compare_limits){3, counted});
    assert_true(found.matches && found.changed == changed && found.counted == counted);
    if (counted) {
        assert_true(found.box.x == left && found.box.width == right - left + 1);
        assert_true(found.box.y == top && found.box.height == bottom - top + 1);
        assert_false(gf_compare(a, b, (gf_compare_limits){3, counted - 1}).matches);
    }
    const char *folder = test_folder();
    gf_file_comparison of_files;
    assert_ok(gf_compare_files(test_save_picture(folder, "a.png", a),
                               test_save_picture(folder, number % 4 ? "b.png" : "b.tga", b), exact, &of_files, NULL,
                               &test_error));
    assert_true(of_files.pixels.counted == changed && of_files.matches == !changed);
    gf_image_destroy(a);
    gf_image_destroy(b);
}

static void planted_differences_are_all_found(void **state)
{
    test_cases(200, check_planted_differences);
}

static void assert_described(const gf_image *a, const gf_image *b, gf_compare_limits limits, const char *expected)
{
    gf_comparison found = gf_compare(a, b, limits);
    gf_buffer text = {0};
    gf_comparison_describe(&found, &text);
    assert_string_equal(text.data, expected);
    gf_buffer_free(&text);
}

static void a_difference_is_described_and_drawn(void **state)
{
    gf_image *a, *b, *picture, *other = test_picture(21, 5, 0);
    assert_ok(gf_image_create(20, 10, &a, &test_error));
    assert_ok(gf_image_create(20, 10, &b, &test_error));
    assert_described(a, b, exact, "identical");
    assert_described(a, other, exact, "the size is 21x5, not 20x10");
    gf_image_at(b, 0, 0)[0] = 1;
    gf_compare_limits loose = {.max_diff = 1};
    assert_described(a, b, loose, "within the tolerance: 1 pixel differs by up to 1");
    gf_image_at(b, 9, 2)[1] = 200;
    gf_image_at(b, 8, 3)[3] = 50;
    assert_described(a, b, exact,
                     "3 of 200 pixels differ (1.50%), by up to 200, within 10x4 at 0,0; "
                     "pixel 9,2 is (0, 200, 0, 0), not (0, 0, 0, 0)");

    assert_ok(gf_difference_picture(a, b, loose, &picture, &test_error));
    assert_memory_equal(gf_image_at(picture, 9, 2), "\xFF\0\0\xFF", 4);
    assert_memory_equal(gf_image_at(picture, 8, 3), "\xFF\0\xFF\xFF", 4);
    assert_memory_equal(gf_image_at(picture, 0, 0), "\x46\x82\xFF\xFF", 4);
    assert_memory_equal(gf_image_at(picture, 2, 0), "\0\x96\x46\xFF", 4);
    assert_memory_equal(gf_image_at(picture, 5, 5), "\xB0\xB0\xB0\xFF", 4);
    gf_image_destroy(picture);
    assert_ok(gf_difference_picture(a, other, exact, &picture, &test_error));
    assert_true(picture->width == 21 && picture->height == 10);
    gf_image *all[] = {a, b, picture, other};
    for (size_t i = 0; i < GF_COUNT(all); i++)
        gf_image_destroy(all[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_differences_are_all_found),
        cmocka_unit_test(a_difference_is_described_and_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
