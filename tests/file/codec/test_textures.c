/* GPU textures, their containers, WebP, and a JPEG's end. */
#include "support/pictures.h"
#include "support/test.h"

#include "file/codec/picture.h"
#include "file/codec/texture/texels.h"

#define FILES "golden/formats/"

static const char *const samples[] = {"rgba4444.pvr.ccz", "premultiplied.pvr.gz",
                                      "rgb565.pvr",       "pvrtc4.pvr",
                                      "pvrtc2.pvr",       "etc1.pkm",
                                      "etc1.ktx",         "dxt1.dds",
                                      "dxt3.dds",         "dxt5.dds",
                                      "lossless.webp",    "lossy.webp"};

static const char *pixel_text(const gf_image *image, int x, int y)
{
    const uint8_t *p = gf_image_at(image, x, y);
    return test_format("%d,%d,%d,%d", p[0], p[1], p[2], p[3]);
}

static void assert_texel(gf_texel_format format, const void *data, int width, int x, int y, const char *expected)
{
    gf_image *image;
    int height = format >= GF_TEXELS_PVRTC2 ? 8 : 3;
    assert_ok(
        gf_texels_decode(format, data, gf_texels_size(format, width, height), width, height, &image, &test_error));
    assert_string_equal(pixel_text(image, x, y), expected);
    gf_image_destroy(image);
}

static gf_status try_decoding(const void *data, size_t size)
{
    gf_image *image;
    gf_status status = gf_picture_decode(data, size, &image, NULL, &test_error);
    gf_image_destroy(image);
    return status;
}

static void both_pvr_versions_have_every_packed_format(void **state)
{
    static const struct {
        uint8_t old_code;
        char channels[9];
        const char *pixel;
    } formats[] = {{0x10, "rgba\4\4\4\4", "136,68,34,17"},   {0x11, "rgba\5\5\5\1", "132,132,132,255"},
                   {0x12, "rgba\10\10\10\10", "33,132,7,9"}, {0x13, "rgb\0\5\6\5", "132,134,8,255"},
                   {0x15, "rgb\0\10\10\10", "33,132,7,255"}, {0x16, "l\0\0\0\10", "33,33,33,255"},
                   {0x17, "la\0\0\10\10", "33,33,33,132"},   {0x1A, "bgra\10\10\10\10", "7,132,33,9"},
                   {0x1B, "a\0\0\0\10", "0,0,0,33"}};
    for (size_t i = 0; i < GF_COUNT(formats); i++) {
        uint8_t files[2][60] = {
            {52, [4] = 1, [8] = 1, [16] = formats[i].old_code, [44] = 'P', 'V', 'R', '!', [52] = 0x21, 0x84, 7, 9},
            {'P', 'V', 'R', 3, [24] = 1, [28] = 1, [44] = 1, [48] = 4, [56] = 0x21, 0x84, 7, 9}};
        memcpy(files[1] + 8, formats[i].channels, 8);
        for (int version = 0; version < 2; version++) {
            gf_image *image;
            assert_ok(gf_picture_decode(files[version], sizeof files[version], &image, NULL, &test_error));
            assert_string_equal(pixel_text(image, 0, 0), formats[i].pixel);
            gf_image_destroy(image);
        }
    }
}

static void every_16_bit_pixel_is_widened_to_the_nearest(void **state)
{
    enum { WIDTH = 257, HEIGHT = 257 };
    static const int bits[][4] = {{4, 4, 4, 4}, {5, 5, 5, 1}, {5, 6, 5, 0}};
    static uint16_t data[WIDTH * HEIGHT];
    for (size_t i = 0; i < GF_COUNT(data); i++)
        data[i] = (uint16_t)i;
    for (size_t kind = 0; kind < GF_COUNT(bits); kind++) {
        gf_image *image;
        assert_ok(gf_texels_decode((gf_texel_format)(GF_TEXELS_RGBA4444 + kind), data, sizeof data, WIDTH, HEIGHT,
                                   &image, &test_error));
        for (size_t i = 0; i < GF_COUNT(data); i++) {
            for (int channel = 0, shift = 16; channel < 4; channel++) {
                int count = bits[kind][channel];
                shift -= count;
                assert_int_equal(image->pixels[4 * i + (size_t)channel],
                                 count ? gf_widen((uint32_t)data[i] >> shift, count) : 255);
            }
        }
        gf_image_destroy(image);
    }
}

static void s3tc_has_its_two_kinds_of_palette(void **state)
{
    const uint8_t falling[] = {0x00, 0xF8, 0x1F, 0x00, 0xE4, 3, 0, 0},
                  rising[] = {0x1F, 0x00, 0x00, 0xF8, 0xE4, 3, 0, 0};
    assert_texel(GF_TEXELS_DXT1, falling, 3, 2, 0, "170,0,85,255");
    assert_texel(GF_TEXELS_DXT1, falling, 3, 0, 1, "85,0,170,255");
    assert_texel(GF_TEXELS_DXT1, rising, 3, 2, 0, "127,0,127,255");
    assert_texel(GF_TEXELS_DXT1, rising, 3, 0, 1, "0,0,0,0");
    assert_texel(GF_TEXELS_DXT1_RGB, rising, 3, 0, 1, "0,0,0,255");
    uint8_t both[16] = {210, 70, 2 | 7 << 3};
    memcpy(both + 8, rising, 8);
    assert_texel(GF_TEXELS_DXT3, both, 4, 3, 0, "170,0,85,68");
    assert_texel(GF_TEXELS_DXT5, both, 4, 0, 0, "0,0,255,190");
    assert_texel(GF_TEXELS_DXT5, both, 4, 1, 0, "255,0,0,90");
    both[0] = 20;
    assert_texel(GF_TEXELS_DXT5, both, 4, 0, 0, "0,0,255,30");
    assert_texel(GF_TEXELS_DXT5, both, 4, 1, 0, "255,0,0,255");
}

static void s3tc_agrees_with_ffmpeg(void **state)
{
    for (int kind = 3; kind <= 5; kind += 2) {
        const char *folder = test_folder();
        assert_exit(test_run("ffmpeg -v error -i " FILES "dxt%d.dds %s/a.png", kind, folder), 0);
        gf_image *ours = test_load_picture(test_format(FILES "dxt%d.dds", kind));
        gf_image *theirs = test_load_picture(test_format("%s/a.png", folder));
        for (size_t i = 0; i < gf_image_bytes(ours); i++)
            assert_true(abs(ours->pixels[i] - theirs->pixels[i]) <= 1);
        gf_image_destroy(ours);
        gf_image_destroy(theirs);
    }
}

static void etc1_has_two_halves_and_two_modes(void **state)
{
    const uint8_t apart[] = {0x1F, 0x80, 0x00, 1 << 5 | 7 << 2, 0x00, 0x02, 0x00, 0x12};
    assert_texel(GF_TEXELS_ETC1, apart, 4, 0, 0, "22,141,5,255");
    assert_texel(GF_TEXELS_ETC1, apart, 4, 1, 0, "34,153,17,255");
    assert_texel(GF_TEXELS_ETC1, apart, 4, 0, 1, "0,119,0,255");
    assert_texel(GF_TEXELS_ETC1, apart, 4, 2, 0, "255,47,47,255");
    const uint8_t differing[] = {16 << 3 | 3, 16 << 3 | 4, 0, 3, 0, 0, 0, 0};
    assert_texel(GF_TEXELS_ETC1, differing, 4, 3, 1, "134,134,2,255");
    assert_texel(GF_TEXELS_ETC1, differing, 4, 0, 2, "158,101,2,255");
}

static void pvrtc_spreads_its_colours_and_modulates(void **state)
{
    /* From opaque black to opaque red. */
    uint8_t blocks[4][8];
    for (int i = 0; i < 4; i++)
        memcpy(blocks[i], (uint8_t[]){0xE4, 0xFF, 0, 0, 0x00, 0x80, 0x00, 0xFC}, 8);
    assert_texel(GF_TEXELS_PVRTC4, blocks, 8, 1, 0, "95,0,0,255");
    assert_texel(GF_TEXELS_PVRTC4, blocks, 8, 2, 0, "159,0,0,255");
    assert_texel(GF_TEXELS_PVRTC2, blocks, 16, 2, 0, "255,0,0,255");
    assert_texel(GF_TEXELS_PVRTC2, blocks, 16, 3, 0, "0,0,0,255");
    blocks[0][4] = 1;
    assert_texel(GF_TEXELS_PVRTC4, blocks, 8, 2, 0, "127,0,0,0");
    assert_texel(GF_TEXELS_PVRTC2, blocks, 16, 2, 0, "95,0,0,255");
    assert_texel(GF_TEXELS_PVRTC2, blocks, 16, 3, 0, "127,0,0,255"); /* the mean of 3, 5, 8 and 0 eighths */
    blocks[2][7] = 0x80;                                             /* the top right one has no red */
    assert_texel(GF_TEXELS_PVRTC4, blocks, 8, 4, 1, "159,0,0,255");
    gf_image *image;
    assert_fails(gf_texels_decode(GF_TEXELS_PVRTC4, blocks, 32, 6, 8, &image, &test_error), GF_ERROR_FORMAT,
                 "powers of two");
}

static void every_sample_is_near_its_picture(void **state)
{
    gf_image *original = test_load_picture(FILES "badge.png");
    for (size_t i = 0; i < GF_COUNT(samples); i++) {
        gf_image *image = test_load_picture(test_format(FILES "%s", samples[i]));
        int error = 0, count = 0;
        for (size_t at = 0; at < gf_image_bytes(original); at++) {
            bool is_opaque = original->pixels[at | 3] == 255;
            error += is_opaque ? abs(original->pixels[at] - image->pixels[at]) : 0;
            count += is_opaque;
        }
        if (error > (strstr(samples[i], "lossless") ? 0 : strstr(samples[i], "pvrtc2") ? 32 * count : 16 * count))
            fail_msg("%s is %d levels off", samples[i], error / count);
        gf_image_destroy(image);
    }
    gf_image_destroy(original);
}

static void a_file_that_is_cut_short_is_refused_with_the_place(void **state)
{
    for (size_t i = 0; i < GF_COUNT(samples); i++) {
        size_t size;
        const char *file = test_read(test_format(FILES "%s", samples[i]), &size);
        for (size_t cut = 12; cut < size; cut += cut < 140 || cut + 40 > size ? 1 : 29)
            assert_fails(try_decoding(file, cut), GF_ERROR_FORMAT, test_format("byte %zu: the file ends early", cut));
    }
}

static void damage_and_missing_formats_are_named(void **state)
{
    static const struct {
        const char *file;
        size_t place;
        const char *bytes, *message;
    } changes[] = {{"rgba4444.pvr.ccz", 3, "p", "an encrypted .ccz"},
                   {"rgba4444.pvr.ccz", 5, "\1", "byte 4: the .ccz has method 1"},
                   {"rgba4444.pvr.ccz", 14, "\1", "byte 12: the .ccz holds more"},
                   {"premultiplied.pvr.gz", 10, "\7", "the compressed data is damaged"},
                   {"pvrtc4.pvr", 8, "\26", "byte 8: the texture's pixel format is ETC2"},
                   {"pvrtc4.pvr", 8, "\33", "is ASTC"},
                   {"pvrtc4.pvr", 44, "\2", "the file ends early"},
                   {"pvrtc4.pvr", 51, "\377", "the file ends early"},
                   {"etc1.pkm", 7, "\3", "is ETC2"},
                   {"etc1.pkm", 9, "\1", "byte 8: the header is damaged"},
                   {"etc1.ktx", 28, "\x92\x8C", "is ATC"},
                   {"etc1.ktx", 5, "20", "a KTX 2 texture"},
                   {"dxt1.dds", 84, "ATI2", "byte 84: the texture's pixel format is BC5"},
                   {"lossless.webp", 20, "!", "byte 12: the WebP's chunks"}};
    for (size_t i = 0; i < GF_COUNT(changes); i++) {
        size_t size;
        char *file = (char *)test_read(test_format(FILES "%s", changes[i].file), &size);
        memcpy(file + changes[i].place, changes[i].bytes, strlen(changes[i].bytes));
        assert_fails(try_decoding(file, size), GF_ERROR_FORMAT, changes[i].message);
    }
}

static void a_jpeg_may_lack_its_end_marker_but_no_pixel(void **state)
{
    const char *const paths[] = {"golden/images/card-420.jpg", "golden/images/card-progressive.jpg"};
    for (size_t i = 0; i < GF_COUNT(paths); i++) {
        size_t size;
        const char *file = test_read(paths[i], &size);
        gf_image *whole = test_load_picture(paths[i]), *image;
        assert_ok(gf_picture_decode(file, size - 2, &image, NULL, &test_error));
        assert_same_picture(whole, image);
        for (size_t cut = 4; cut < size - 2; cut++)
            if (cut > size - 8 || memcmp(file + cut, "\xFF\xDA", 2) == 0 || memcmp(file + cut, "\xFF\xC4", 2) == 0)
                assert_fails(try_decoding(file, cut), GF_ERROR_FORMAT, "truncated");
        gf_image_destroy(whole);
        gf_image_destroy(image);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(both_pvr_versions_have_every_packed_format),
        cmocka_unit_test(every_16_bit_pixel_is_widened_to_the_nearest),
        cmocka_unit_test(s3tc_has_its_two_kinds_of_palette),
        cmocka_unit_test(s3tc_agrees_with_ffmpeg),
        cmocka_unit_test(etc1_has_two_halves_and_two_modes),
        cmocka_unit_test(pvrtc_spreads_its_colours_and_modulates),
        cmocka_unit_test(every_sample_is_near_its_picture),
        cmocka_unit_test(a_file_that_is_cut_short_is_refused_with_the_place),
        cmocka_unit_test(damage_and_missing_formats_are_named),
        cmocka_unit_test(a_jpeg_may_lack_its_end_marker_but_no_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
