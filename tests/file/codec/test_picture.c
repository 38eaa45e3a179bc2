#include "support/test.h"

#include "file/codec/picture.h"
#include "oracle/compare/compare.h"
#include "support/pictures.h"

static void lossless_formats_keep_every_byte(void **state)
{
    const char *names[] = {"a.png", "\xE5\x9B\xBE \xC3\xA9.TGA", "a.bmp"};
    gf_image *image = test_picture(37, 19, 1);
    for (size_t i = 0; i < GF_COUNT(names); i++) {
        gf_image *read;
        bool has_alpha = false;
        assert_ok(gf_image_load(test_save_picture(test_folder(), names[i], image), &read, &has_alpha, &test_error));
        assert_true(has_alpha);
        assert_same_picture(image, read);
        gf_image_destroy(read);
    }
    assert_fails(gf_image_save(image, "a.gif", NULL, &test_error), GF_ERROR_ARGUMENT, "a.gif: a picture's name must");
    gf_image_destroy(image);
}

static void jpeg_comes_back_near(void **state)
{
    gf_image *image, *read;
    assert_ok(gf_image_create(40, 30, &image, &test_error));
    for (int i = 0; i < 40 * 30; i++)
        memcpy(image->pixels + i * 4, &(gf_color){(uint8_t)(i % 40 * 5), (uint8_t)(i / 40 * 7), 30, 255}, 4);
    gf_picture_facts facts;
    assert_ok(gf_picture_load(test_save_picture(test_folder(), "a.jpeg", image), &read, &facts, &test_error));
    assert_true(facts.format == GF_PICTURE_JPEG && !facts.has_alpha && !facts.is_grey);
    assert_true(gf_compare(image, read, (gf_compare_limits){.max_diff = 6}).matches);
    gf_image_destroy(read);
    gf_image_destroy(image);
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    gf_image *image = test_picture(13, 11, 2), *read;
    for (gf_picture_format format = GF_PICTURE_PNG; format <= GF_PICTURE_BMP; format++) {
        gf_buffer file = {0};
        assert_ok(gf_picture_encode(image, format, NULL, &file, &test_error));
        for (size_t size = 0; size < file.size - (format == GF_PICTURE_JPEG ? 2 : 0); size++) {
            assert_int_equal(gf_picture_decode(file.data, size, &read, NULL, &test_error), GF_ERROR_FORMAT);
            assert_null(read);
            if (size >= 18)
                assert_contains(test_error.message, test_format("byte %zu: the file ends early", size));
        }
        gf_buffer_free(&file);
    }
    gf_image_destroy(image);
}

static void a_tga_may_start_in_any_corner(void **state)
{
    uint8_t file[] = {[2] = 3, [12] = 2, [14] = 2, [16] = 8, [18] = 10, 20, 30, 40};
    static const uint8_t top_left[] = {30, 40, 10, 20};
    for (int corner = 0; corner < 4; corner++) {
        file[17] = (uint8_t)(corner << 4);
        gf_image *read;
        gf_picture_facts facts;
        assert_ok(gf_picture_decode(file, sizeof file, &read, &facts, &test_error));
        assert_true(facts.format == GF_PICTURE_TGA && facts.is_grey && !facts.has_alpha);
        assert_int_equal(read->pixels[1], top_left[corner]);
        gf_image_destroy(read);
    }
}

static void a_bmp_must_keep_to_its_palette(void **state)
{
    uint8_t file[66] = {'B', 'M', [10] = 62, [14] = 40, [18] = 2, [22] = 1, [26] = 1, [28] = 4, [58] = 77, [62] = 0x01};
    gf_image *read;
    assert_ok(gf_picture_decode(file, sizeof file, &read, NULL, &test_error));
    assert_memory_equal(read->pixels, ((uint8_t[]){0, 0, 0, 255, 0, 0, 77, 255}), 8);
    gf_image_destroy(read);
    file[62] = 0x02;
    assert_fails(gf_picture_decode(file, sizeof file, &read, NULL, &test_error), GF_ERROR_FORMAT, "its palette lacks");
}

static void a_header_cannot_ask_for_too_much(void **state)
{
    static const uint8_t tga[18] = {[2] = 10, [13] = 234, [15] = 234, [16] = 32};
    static const uint8_t bmp[54] = {'B', 'M', [10] = 54, [14] = 40, [19] = 234, [23] = 234, [26] = 1, [28] = 24};
    static const uint8_t jpeg[] = {0xFF, 0xD8, 0xFF, 0xC0, 0, 11, 8, 234, 0, 234, 0,  1, 1,
                                   0x11, 0,    0xFF, 0xDA, 0, 8,  1, 1,   0, 0,   63, 0};
    gf_image *read;
    assert_fails(gf_picture_decode(tga, sizeof tga, &read, NULL, &test_error), GF_ERROR_LIMIT, "59904x59904");
    assert_fails(gf_picture_decode(bmp, sizeof bmp, &read, NULL, &test_error), GF_ERROR_LIMIT, "59904x59904");
    assert_fails(gf_picture_decode(jpeg, sizeof jpeg, &read, NULL, &test_error), GF_ERROR_LIMIT, "59904x59904");
}

static void what_is_no_picture_is_named(void **state)
{
    static const char *const files[][2] = {{"", "the file is empty"},
                                           {"version https://git-lfs.github.com/spec/v1\n", "run 'git lfs pull'"},
                                           {"\x13\xAB\xA1\x5C", "an ASTC texture"},
                                           {"<!DOCTYPE html>", "a web page"},
                                           {"\x89PNG\n\x1A\n....IHDR", "checked out as text"},
                                           {"\x89PNG\r\n\x1A\n....CgBI", "Apple's CgBI"},
                                           {"some other text that is long", "a.png: not a PNG, JPEG, WebP, TGA"}};
    for (size_t i = 0; i < GF_COUNT(files); i++) {
        gf_image *read;
        const char *path = test_write_text(test_folder(), "a.png", files[i][0]);
        assert_fails(gf_image_load(path, &read, NULL, &test_error), GF_ERROR_FORMAT, files[i][1]);
    }
}

static void alpha_is_dropped_or_divided_out(void **state)
{
    static const uint8_t frame[] = {64, 32, 0, 128, 9, 9, 9, 0, 200, 1, 2, 100, 1, 2, 3, 255, 5, 6, 7, 85};
    static const uint8_t opaque[] = {64, 32, 0, 255, 9, 9, 9, 255, 200, 1, 2, 255, 1, 2, 3, 255, 5, 6, 7, 255};
    static const uint8_t straight[] = {128, 64, 0, 128, 0, 0, 0, 0, 255, 3, 5, 100, 1, 2, 3, 255, 15, 18, 21, 85};
    uint8_t got[sizeof frame];
    gf_alpha_convert(got, frame, 5, GF_SAVE_ALPHA_OPAQUE);
    assert_memory_equal(got, opaque, sizeof got);
    gf_alpha_convert(got, frame, 5, GF_SAVE_ALPHA_STRAIGHT);
    assert_memory_equal(got, straight, sizeof got);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lossless_formats_keep_every_byte), cmocka_unit_test(jpeg_comes_back_near),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),   cmocka_unit_test(a_tga_may_start_in_any_corner),
        cmocka_unit_test(a_bmp_must_keep_to_its_palette),   cmocka_unit_test(a_header_cannot_ask_for_too_much),
        cmocka_unit_test(what_is_no_picture_is_named),      cmocka_unit_test(alpha_is_dropped_or_divided_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
