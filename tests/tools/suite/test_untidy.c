/* Right frames that were saved untidily fail, and the failure says how. */
#include "support/commands.h"

#include "file/codec/png/png.h"
#include "file/io/file.h"
#include "support/pictures.h"

#include <math.h>

static const char *folder;

static int start(void **state)
{
    folder = test_workshop();
    test_write_text(folder, "glass.json",
                    "{\"version\": 1, \"size\": [96, 64], \"frames\": 1, \"background\": [0, 0, 0, 0], \"nodes\": "
                    "[{\"type\": \"sprite\", \"image\": \"a.png\", \"position\": [48, 32], \"opacity\": 128}]}");
    assert_exit(test_do("goldframe render glass.json -o glass && goldframe render wave.json -o wave"), 0);
    return 0;
}

static void assert_blamed(const char *arguments, const char *cause)
{
    test_output output = test_do("goldframe %s", arguments);
    assert_exit(output, 1);
    assert_contains(output.out, cause);
}

static void straight_alpha(void **state)
{
    assert_exit(test_do("goldframe render glass.json --alpha straight -o straight"), 0);
    assert_blamed("verify glass.json straight", "saved with straight alpha");
}

enum { TWICE, WHITE, SRGB, LINEAR, VIDEO, INVERTED };

static double convert(int how, double value, double alpha)
{
    const double results[] = {value * alpha,
                              value + 1 - alpha,
                              value < 0.0031308 ? 12.92 * value : 1.055 * pow(value, 1 / 2.4) - 0.055,
                              pow(value, 2.2),
                              (16 + 219 * value) / 255,
                              1 - value};
    return results[how];
}

static void conversions_that_leave_no_mark_in_the_file(void **state)
{
    static const char *const causes[] = {"multiplied by alpha", "over white", "linear to sRGB", "sRGB to linear",
                                         "has video's limited range"};
    for (int how = TWICE; how <= INVERTED; how++) {
        gf_image *picture = test_load_picture(test_format("%s/glass/0000.png", folder));
        for (uint8_t *at = picture->pixels; at < picture->pixels + gf_image_bytes(picture); at += 4) {
            for (int channel = 0; channel < 3; channel++)
                at[channel] = (uint8_t)(255 * fmin(convert(how, at[channel] / 255.0, at[3] / 255.0), 1) + 0.5);
            at[3] = how == WHITE ? 255 : at[3];
        }
        test_save_picture(folder, "converted/0000.png", picture);
        gf_image_destroy(picture);
        if (how == INVERTED)
            assert_null(strstr(test_do("goldframe verify glass.json converted").out, "looks like the right frame"));
        else
            assert_blamed("verify glass.json converted", causes[how]);
    }
}

/* Saves frame 20 as frame 10, so that it is wrong, with one more chunk. */
static void save_tagged(const char *type, const char *data, size_t size)
{
    enum { HEADER_END = GF_PNG_SIGNATURE_BYTES + GF_PNG_CHUNK_OVERHEAD + GF_PNG_HEADER_BYTES };
    gf_buffer file, tagged = {0};
    assert_ok(gf_file_read(test_format("%s/wave/0020.png", folder), 1 << 24, &file, &test_error));
    gf_buffer_add(&tagged, file.data, HEADER_END);
    size_t chunk = gf_png_begin_chunk(&tagged, type);
    gf_buffer_add(&tagged, data, size);
    gf_png_end_chunk(&tagged, chunk);
    gf_buffer_add(&tagged, file.data + HEADER_END, file.size - HEADER_END);
    assert_exit(test_do("mkdir -p tagged"), 0);
    assert_ok(gf_file_write(test_format("%s/tagged/0010.png", folder), tagged.data, tagged.size, &test_error));
    gf_buffer_free(&file);
    gf_buffer_free(&tagged);
}

static void a_colour_profile(void **state)
{
    static const struct {
        const char *type, *data;
        size_t size;
        const char *name;
    } tags[] = {
        {"cICP", "\14\15\0\1", 4, "a colour profile (Display P3)"},
        {"iCCP", "Color LCD\0\0", 11, "a colour profile (ICC, named Color LCD)"},
        {"gAMA", "\0\1\x86\xa0", 4, "a gamma that is not sRGB's"},
        {"cICP", "\1\15\0\1", 4, NULL},
        {"gAMA", "\0\0\xb1\x8f", 4, NULL},
    };
    static const char *const commands[] = {"verify wave.json tagged --frames 10", "diff wave/0010.png tagged/0010.png"};
    for (size_t i = 0; i < GF_COUNT(tags); i++) {
        save_tagged(tags[i].type, tags[i].data, tags[i].size);
        for (size_t k = 0; k < GF_COUNT(commands); k++)
            if (tags[i].name)
                assert_blamed(commands[k], tags[i].name);
            else
                assert_null(strstr(test_do("goldframe %s", commands[k]).out, "colour profile"));
    }
}

static void frames_that_count_from_1(void **state)
{
    assert_exit(
        test_do("mkdir late && for i in $(seq 31); do cp wave/$(printf %%04d $((i - 1))).png late/$i.png; done"), 0);
    assert_refused(test_do("goldframe verify wave.json late"), "seem to count from 1");
    assert_blamed("verify wave.json late --frames 10-12", "seem to count from 1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(straight_alpha),
        cmocka_unit_test(conversions_that_leave_no_mark_in_the_file),
        cmocka_unit_test(a_colour_profile),
        cmocka_unit_test(frames_that_count_from_1),
    };
    return cmocka_run_group_tests(tests, start, NULL);
}
