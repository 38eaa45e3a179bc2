#include "support/commands.h"

#include "render/image/image.h"
#include "tools/sweep/sweep.h"

static const char *values_of(const char *text)
{
    gf_arena arena = {0};
    gf_axis axis;
    const char *joined = "";
    if (gf_axis_parse(&arena, text, &axis, &test_error) != GF_OK)
        joined = test_error.message;
    else
        for (size_t i = 0; i < axis.count; i++)
            joined = test_format("%s<%s>", joined, strchr(axis.overrides[i], '=') + 1);
    gf_arena_free(&arena);
    return joined;
}

static void values_are_lists_and_ranges(void **state)
{
    assert_string_equal(values_of("k=1, 2.5,true"), "<1><2.5><true>");
    assert_string_equal(values_of("k=[8,6],\"a,\\\"]\",{\"b\":[1,2]}"), "<[8,6]><\"a,\\\"]\"><{\"b\":[1,2]}>");
    assert_string_equal(values_of("k=0:0.3:0.1"), "<0><0.1><0.2><0.3>");
    assert_string_equal(values_of("k=0.3:-0.15:-0.1,9"), "<0.3><0.2><0.1><0><-0.1><9>");
    assert_contains(values_of("k=1:5"), "from:to:step");
    assert_contains(values_of("k=1:5:0"), "never reaches the end");
    assert_contains(values_of("k=5:1:1"), "never reaches the end");
    assert_contains(values_of("k=0:1e30:1"), "too many");
    assert_contains(values_of("k=1,"), "missing");
    assert_contains(values_of("k"), "KEY=a,b,c");
}

/* Where the part lies in the whole, as y * width + x; -1 if nowhere. */
static int find(const gf_image *whole, const gf_image *part)
{
    for (int y = 0; y + part->height <= whole->height; y++) {
        for (int x = 0; x + part->width <= whole->width; x++) {
            int row = 0;
            while (row < part->height &&
                   memcmp(gf_image_at(whole, x, y + row), gf_image_at(part, 0, row), (size_t)part->width * 4) == 0)
                row++;
            if (row == part->height)
                return y * whole->width + x;
        }
    }
    return -1;
}

static int find_frame(const char *sheet, const char *options)
{
    assert_exit(test_do("goldframe render wave.json --alpha opaque %s -o cell.png", options), 0);
    return find(test_made(sheet), test_made("cell.png"));
}

static void each_cell_is_what_render_gives(void **state)
{
    test_workshop();
    assert_exit(test_do("goldframe sweep wave.json --set /capture=[7,20] --vary amplitude=3:9:6 "
                        "--vary 'grid=[4,3],[9,9]' -o sheet.png"),
                0);
    int previous = -1;
    for (int cell = 0; cell < 8; cell++) {
        int place =
            find_frame("sheet.png", test_format("--set amplitude=%d --set grid=%s --frames %d", cell & 4 ? 9 : 3,
                                                cell & 2 ? "[9,9]" : "[4,3]", cell & 1 ? 20 : 7));
        assert_true(place > previous);
        previous = place;
    }
}

static void an_animation_has_every_variant_in_each_frame(void **state)
{
    test_workshop();
    assert_string_equal(test_do("goldframe sweep wave.json --vary waves=1,2,3 -o all.apng && "
                                "ffmpeg -v error -i all.apng -vsync passthrough -start_number 0 f%%d.png && "
                                "ls f*.png | wc -l")
                            .out,
                        "31\n");
    for (int waves = 1; waves <= 3; waves++)
        assert_true(find_frame("f13.png", test_format("--set waves=%d --frames 13", waves)) >= 0);
}

static void a_short_variant_stays_on_its_last_frame(void **state)
{
    test_workshop();
    assert_exit(test_do("goldframe sweep wave.json --vary /frames=9,40 --frames 39 -o sheet.png"), 0);
    assert_true(find_frame("sheet.png", "--frames 8") >= 0);
    assert_true(find_frame("sheet.png", "--set /frames=40 --frames 39") >= 0);
}

static void bad_sweeps_write_nothing(void **state)
{
    static const char *const slips[][2] = {
        {"-o s.png", "--vary must say"},
        {"--vary waves=1,2 -o s.pgn", "a sweep is one file"},
        {"--vary wavs=1,2 -o s.png", "wavs"},
        {"--vary 'grid=[2,2],[0,2]' -o s.png", "grid"},
        {"--vary waves=1,2 --vary waves=3 -o s.png", "the same key"},
        {"--vary waves=1:20:1 --vary amplitude=1:20:1 -o s.png", "the most is 256"},
        {"--vary waves=1,2 --set /frames=9999 --frames all -o s.png", "fewer --frames"},
    };
    test_workshop();
    for (size_t i = 0; i < GF_COUNT(slips); i++)
        assert_refused(test_do("goldframe sweep wave.json %s", slips[i][0]), slips[i][1]);
    assert_exit(test_do("test ! -e s.png"), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_lists_and_ranges),
        cmocka_unit_test(each_cell_is_what_render_gives),
        cmocka_unit_test(an_animation_has_every_variant_in_each_frame),
        cmocka_unit_test(a_short_variant_stays_on_its_last_frame),
        cmocka_unit_test(bad_sweeps_write_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
