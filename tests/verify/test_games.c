/* Real programs are traced, glretrace draws them on llvmpipe and on softpipe, and `verify` judges those frames.
 * Frame 0 is left out, because glretrace's window does not yet have its size. */
#include "support/test.h"

#include "base/minmax.h"
#include "support/pictures.h"

static const char *const drivers[] = {"llvmpipe", "softpipe"};
static const char *folder;

static void record(const char *name, const char *command)
{
    const char *in = test_format("%s/%s", folder, name);
    assert_exit(
        test_run("mkdir '%s' && HOME='%s' LIBGL_ALWAYS_SOFTWARE=1 SDL_VIDEODRIVER=x11 "
                 "xvfb-run -a -s '-screen 0 800x600x24 -noreset' sh -ec 'apitrace trace -o \"$HOME/game.trace\" "
                 "%s; cd; for driver in llvmpipe softpipe; do mkdir $driver; "
                 "GALLIUM_DRIVER=$driver glretrace -s $driver/ --call-nos=no game.trace; done'",
                 in, in, command),
        0);
}

static test_output verify(const char *name, const char *pictures, const char *flags)
{
    return test_run("cd '%s/%s' && goldframe verify game.trace %s %s", folder, name, pictures, flags);
}

static int record_love(void **state)
{
    folder = test_folder();
    record("love", "love tests/verify/love");
    return 0;
}

static void each_drivers_frames_of_love_pass(void **state)
{
    for (size_t i = 0; i < GF_COUNT(drivers); i++) {
        test_output output = verify("love", drivers[i], "--frames 1-4");
        assert_exit(output, 0);
        assert_contains(output.out, "4 frames");
    }
}

typedef enum fault { SHIFT, HOLE, HOLE_IN_OLD_CANVAS, LATE, DARKER, FAULTS } fault;

static void plant(fault which, gf_image *picture)
{
    for (int y = 0; y < picture->height; y++)
        for (int x = picture->width - 1; x >= 0; x--) {
            uint8_t *pixel = gf_image_at(picture, x, y);
            if (which == SHIFT && x > 0)
                memcpy(pixel, pixel - 4, 4);
            if ((which == HOLE && x / 4 == 67 && y / 4 == 10) ||
                (which == HOLE_IN_OLD_CANVAS && x / 4 == 16 && y / 4 == 12))
                memcpy(pixel, gf_image_at(picture, 0, 0), 4);
            for (int channel = 0; which == DARKER && channel < 3; channel++)
                pixel[channel] = (uint8_t)gf_max_int(pixel[channel] - 6, 0);
        }
}

static void each_fault_fails_and_is_named(void **state)
{
    static const char *const causes[FAULTS] = {"1 pixel right", "within 4x4 at 268,40", "within 4x4 at 64,48",
                                               "1 frame late", "darker, by 6 levels"};
    for (size_t i = 0; i < GF_COUNT(drivers); i++)
        for (fault which = 0; which < FAULTS; which++) {
            gf_image *picture =
                test_load_picture(test_format("%s/love/%s/%010d.png", folder, drivers[i], which == LATE ? 2 : 3));
            plant(which, picture);
            test_save_picture(folder, "love/faulty/3.png", picture);
            gf_image_destroy(picture);
            test_output output = verify("love", "faulty", "--frames 3");
            assert_exit(output, 1);
            assert_contains(output.out, causes[which]);
        }
}

static void what_shows_of_another_shader_is_unjudged(void **state)
{
    record("shader", "love tests/verify/love shader");
    test_output output = verify("shader", "llvmpipe", "--frames 2");
    assert_exit(output, 1);
    assert_contains(output.out, "from frame 2, 1024 pixels could not be judged, because of the shader of program");
    assert_contains(output.out, "ripple_time");
    assert_exit(verify("shader", "softpipe", "--frames 2 --lenient"), 0);

    gf_image *picture = test_load_picture(test_format("%s/shader/llvmpipe/0000000002.png", folder));
    gf_image_at(picture, 280, 180)[1] = 240;
    test_save_picture(folder, "shader/faulty/2.png", picture);
    gf_image_destroy(picture);
    assert_contains(verify("shader", "faulty", "--frames 2 --lenient").out, "within 1x1 at 280,180");
}

static void record_strokes(const char *name, const char *arguments)
{
    record(name, test_format("\"$GOLDFRAME_BUILD/tests/verify/strokes\" %s", arguments));
}

static void assert_frames_fail(const char *name, const char *pictures, const char *frames, const char *cause)
{
    for (size_t i = 0; i < GF_COUNT(drivers); i++) {
        test_output output =
            verify(name, test_format("../%s/%s", pictures, drivers[i]), test_format("--frames %s", frames));
        assert_exit(output, 1);
        assert_contains(output.out, cause);
    }
}

static void a_textures_border_is_judged(void **state)
{
    /* A core profile has no GL_CLAMP. */
    record("border", "env LOVE_GRAPHICS_USE_GL2=1 love tests/verify/love border");
    record("edge", "love tests/verify/love edge");
    for (size_t i = 0; i < GF_COUNT(drivers); i++)
        assert_exit(verify("border", drivers[i], "--frames 1-4"), 0);
    assert_frames_fail("border", "edge", "1-4", "4 of 4 frames are bad");
}

static void check_strokes(const char *name, int frames, const char *scale)
{
    const char *without = test_format("%s-without", name), *thick = test_format("%s-thick", name);
    record_strokes(name, test_format("%d 1 %s", frames + 1, scale));
    record_strokes(without, test_format("10 0 %s", scale));
    record_strokes(thick, test_format("8 2 %s", scale));
    for (size_t i = 0; i < GF_COUNT(drivers); i++)
        assert_exit(verify(name, drivers[i], test_format("--frames 1-%d", frames)), 0);
    /* Frames 3 and 7 copy from the window, which puts it off screen. */
    assert_frames_fail(name, without, "1-9", "9 of 9 frames are bad");
    assert_frames_fail(name, without, "3", "pixels of a line are missing");
    assert_frames_fail(name, without, "6", "1 point or short line is missing");
    assert_frames_fail(name, without, "8", "1 point or short line is missing");
    assert_frames_fail(name, without, "9", "1 point or short line is missing");
    assert_frames_fail(name, thick, "2", "a line is too thick");
    assert_frames_fail(name, thick, "7", "a line is too thick");
}

static void random_lines_and_points_pass_but_a_missing_one_or_a_thick_line_fails(void **state)
{
    check_strokes("strokes", 60, "");
    assert_frames_fail("strokes", "strokes-thick", "4", "seem too thick");
}

static void so_it_is_in_a_magnified_target_whose_texels_have_no_color_between_two(void **state)
{
    check_strokes("magnified", 18, "3");
    /* The lone point of frame 6 may or may not cover this texel. */
    gf_image *picture = test_load_picture(test_format("%s/magnified/llvmpipe/0000000006.png", folder));
    for (int i = 0; i < 9; i++)
        memcpy(gf_image_at(picture, 120 + i % 3, 57 + i / 3), (uint8_t[]){140, 153, 38}, 3);
    test_save_picture(folder, "magnified/faulty/6.png", picture);
    gf_image_destroy(picture);
    assert_contains(verify("magnified", "faulty", "--frames 6").out, "within 3x3 at 120,57");
}

static void what_seems_missing_from_a_shrunk_target_is_unjudged(void **state)
{
    record_strokes("shrunk", "3 1 0.5");
    record_strokes("shrunk-without", "3 0 0.5");
    assert_exit(verify("shrunk", "llvmpipe", "--frames 1-2"), 0);
    assert_frames_fail("shrunk", "shrunk-without", "1-2", "in 2 frames, from frame 1");
    assert_frames_fail("shrunk", "shrunk-without", "1", "seem to be missing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_drivers_frames_of_love_pass),
        cmocka_unit_test(each_fault_fails_and_is_named),
        cmocka_unit_test(what_shows_of_another_shader_is_unjudged),
        cmocka_unit_test(a_textures_border_is_judged),
        cmocka_unit_test(random_lines_and_points_pass_but_a_missing_one_or_a_thick_line_fails),
        cmocka_unit_test(so_it_is_in_a_magnified_target_whose_texels_have_no_color_between_two),
        cmocka_unit_test(what_seems_missing_from_a_shrunk_target_is_unjudged),
    };
    return cmocka_run_group_tests(tests, record_love, NULL);
}
