#include "support/test.h"

#include "file/codec/png/picture_frames.h"
#include "file/codec/png/png.h"
#include "support/pictures.h"

enum { KEEP, CLEAR, RESTORE, REPLACE = 0, OVER = 1 };

/* One pixel of a row of three. */
typedef struct dab {
    uint32_t x;
    uint8_t dispose, blend, color[4];
} dab;

static const dab dabs[] = {
    {0, KEEP, REPLACE, {200, 0, 0, 255}}, {0, RESTORE, OVER, {0, 100, 0, 51}}, {1, CLEAR, OVER, {1, 2, 3, 4}},
    {2, KEEP, REPLACE, {9, 9, 9, 0}},     {0, KEEP, OVER, {5, 5, 5, 0}},
};

static const uint8_t rows[][12] = {
    {200, 0, 0, 255},
    {160, 20, 0, 255},
    {200, 0, 0, 255, 1, 2, 3, 4},
    {200, 0, 0, 255, 0, 0, 0, 0, 9, 9, 9, 0},
    {200, 0, 0, 255, 0, 0, 0, 0, 9, 9, 9, 0},
};

static void add_chunk(gf_buffer *out, const char *type, const uint32_t *numbers, size_t count, const gf_image *pixels,
                      const dab *control)
{
    size_t start = gf_png_begin_chunk(out, type);
    for (size_t i = 0; i < count; i++)
        gf_png_add_number(out, numbers[i]);
    if (pixels)
        assert_ok(gf_png_add_pixels(out, pixels, GF_SAVE_ALPHA_KEEP, false, &test_error));
    if (control)
        gf_buffer_add(out, (const uint8_t[]){control->dispose, control->blend}, 2);
    gf_png_end_chunk(out, start);
}

static gf_buffer animation_of(const dab *list, uint32_t count, uint32_t promised)
{
    gf_buffer file = {0};
    gf_image *fallback = test_picture(3, 1, 1), *pixel = test_picture(1, 1, 1);
    gf_png_add_header(&file, 3, 1);
    add_chunk(&file, "acTL", (const uint32_t[]){promised, 0}, 2, NULL, NULL);
    add_chunk(&file, "IDAT", NULL, 0, fallback, NULL);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(pixel->pixels, list[i].color, 4);
        add_chunk(&file, "fcTL", (const uint32_t[]){2 * i, 1, 1, list[i].x, 0, 25u << 16}, 6, NULL, &list[i]);
        add_chunk(&file, "fdAT", (const uint32_t[]){2 * i + 1}, 1, pixel, NULL);
    }
    add_chunk(&file, "IEND", NULL, 0, NULL, NULL);
    gf_image_destroy(fallback);
    gf_image_destroy(pixel);
    return file;
}

static gf_status read_all(const gf_buffer *file, size_t size)
{
    gf_picture_frames frames;
    gf_status status = gf_picture_frames_open((const uint8_t *)file->data, size, &frames, &test_error);
    while (status == GF_OK && frames.number < frames.count - 1)
        status = gf_picture_frames_next(&frames, &test_error);
    gf_picture_frames_close(&frames);
    return status;
}

static void frames_are_blended_and_disposed_of(void **state)
{
    gf_buffer file = animation_of(dabs, GF_COUNT(dabs), GF_COUNT(dabs));
    gf_picture_frames frames;
    assert_ok(gf_picture_frames_open((const uint8_t *)file.data, file.size, &frames, &test_error));
    assert_ok(gf_picture_frames_next(&frames, &test_error));
    assert_true(frames.has_fallback && frames.number == -1 && frames.count == GF_COUNT(dabs));
    for (size_t i = 0; i < GF_COUNT(rows); i++) {
        assert_ok(gf_picture_frames_next(&frames, &test_error));
        assert_memory_equal(frames.shown.high->pixels, rows[i], sizeof rows[i]);
        assert_true(frames.seconds == 0.25);
    }
    gf_picture_frames_close(&frames);
    gf_buffer_free(&file);
}

static void any_damage_is_refused(void **state)
{
    gf_buffer file = animation_of(dabs, 2, 2);
    for (size_t at = 0; at < file.size; at++) {
        assert_int_equal(read_all(&file, at), GF_ERROR_FORMAT);
        file.data[at] ^= 1;
        assert_int_not_equal(read_all(&file, file.size), GF_OK);
        file.data[at] ^= 1;
    }
    gf_buffer_free(&file);
    static const struct {
        dab only;
        uint32_t promised;
        const char *cause;
    } faults[] = {{{.x = 3}, 1, "outside"},
                  {{.x = UINT32_MAX}, 1, "outside"},
                  {{.dispose = 3}, 1, "unknown"},
                  {{0}, 2, "as many frames"}};
    for (size_t i = 0; i < GF_COUNT(faults); i++) {
        file = animation_of(&faults[i].only, 1, faults[i].promised);
        assert_fails(read_all(&file, file.size), GF_ERROR_FORMAT, faults[i].cause);
        gf_buffer_free(&file);
    }
}

/* ffmpeg writes only the part of a frame that has changed, and chooses how to blend it. */
static void what_ffmpeg_writes_is_read_back_exactly(void **state)
{
    static const char *const ways[] = {"rgba", "rgb24", "rgba64be", "rgb48be",
                                       "rgba64be -flags +ildct -c png -f image2"};
    for (size_t i = 0; i < GF_COUNT(ways); i++) {
        const char *folder = test_folder(), *raw = strstr(ways[i], "be") ? "rgba64be" : "rgba";
        assert_exit(
            test_run("cd '%s' && ffmpeg -v error -f lavfi -i testsrc=s=96x64:d=1:r=5,format=rgb48be,scale=37:21 "
                     "-frames %d -f rawvideo -pix_fmt %s raw && "
                     "ffmpeg -v error -f rawvideo -s 37x21 -pix_fmt %s -i raw -f apng -pix_fmt %s a.png",
                     folder, strstr(ways[i], "image2") ? 1 : 5, raw, raw, ways[i]),
            0);
        size_t size, raw_size, at = 0;
        const uint8_t *data = (const uint8_t *)test_read(test_format("%s/a.png", folder), &size);
        const uint8_t *expected = (const uint8_t *)test_read(test_format("%s/raw", folder), &raw_size);
        gf_picture_frames frames;
        assert_ok(gf_picture_frames_open(data, size, &frames, &test_error));
        while (frames.number < frames.count - 1) {
            assert_ok(gf_picture_frames_next(&frames, &test_error));
            for (size_t k = 0; k < gf_image_bytes(frames.shown.high); k++) {
                assert_int_equal(frames.shown.high->pixels[k], expected[at++]);
                if (frames.shown.low)
                    assert_int_equal(frames.shown.low->pixels[k], expected[at++]);
            }
        }
        assert_int_equal(at, raw_size);
        gf_picture_frames_close(&frames);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_blended_and_disposed_of),
        cmocka_unit_test(any_damage_is_refused),
        cmocka_unit_test(what_ffmpeg_writes_is_read_back_exactly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
