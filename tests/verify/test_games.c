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

static void random_lines_and_points_pass_but_a_missing_or_a_thick_line_fails(void **state)
{
    record("strokes", "\"$GOLDFRAME_BUILD/tests/verify/strokes\" 61");
    record("without", "\"$GOLDFRAME_BUILD/tests/verify/strokes\" 5 0");
    record("thick", "\"$GOLDFRAME_BUILD/tests/verify/strokes\" 8 2");
    for (size_t i = 0; i < GF_COUNT(drivers); i++) {
        assert_exit(verify("strokes", drivers[i], "--frames 1-60"), 0);
        test_output output = verify("strokes", test_format("../without/%s", drivers[i]), "--frames 2");
        assert_exit(output, 1);
        assert_contains(output.out, "pixels of a line are missing");
        output = verify("strokes", test_format("../thick/%s", drivers[i]), "--frames 2");
        assert_exit(output, 1);
        assert_contains(output.out, "a line is too thick");
        /* Frame 1 has points, and 4 short lines. Frames 3 and 7 copy from the window, which puts it off screen. */
        output = verify("strokes", test_format("../without/%s", drivers[i]), "--frames 1,3,4");
        assert_exit(output, 1);
        assert_contains(output.out, "in 3 frames, from frame 1");
        assert_contains(output.out, "seem to be missing");
        output = verify("strokes", test_format("../thick/%s", drivers[i]), "--frames 7");
        assert_exit(output, 1);
        assert_contains(output.out, "seem too thick");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_drivers_frames_of_love_pass),
        cmocka_unit_test(each_fault_fails_and_is_named),
        cmocka_unit_test(what_shows_of_another_shader_is_unjudged),
        cmocka_unit_test(random_lines_and_points_pass_but_a_missing_or_a_thick_line_fails),
    };
    return cmocka_run_group_tests(tests, record_love, NULL);
}
