/* Real programs are traced, and each frame is drawn by goldframe and by glretrace on llvmpipe. */
#include "support/test.h"

#include "support/pictures.h"

static const char *folder;

/* Frame 0 is left out, because glretrace's window does not yet have its size. */
static void assert_drawn_as_llvmpipe_draws(const char *name, const char *command, int frames)
{
    const char *in = test_format("%s/%s", folder, name);
    assert_exit(
        test_run("mkdir '%s' && HOME='%s' LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=llvmpipe SDL_VIDEODRIVER=x11 "
                 "xvfb-run -a -s '-screen 0 800x600x24 -noreset' sh -ec 'apitrace trace -o \"$HOME/game.trace\" "
                 "%s; cd; glretrace -s theirs- --call-nos=no game.trace'",
                 in, in, command),
        0);
    test_output drawn = test_run("goldframe render '%s/game.trace' -o '%s/ours'", in, in);
    assert_exit(drawn, 0);
    assert_string_equal(drawn.err, "");
    assert_false(test_exists(test_format("%s/ours/%04d.png", in, frames)));
    for (int frame = 1; frame < frames; frame++) {
        gf_image *ours = test_load_picture(test_format("%s/ours/%04d.png", in, frame));
        gf_image *theirs = test_load_picture(test_format("%s/theirs-%010d.png", in, frame));
        assert_true(ours->width == theirs->width && ours->height == theirs->height);
        size_t pixels = gf_image_bytes(ours) / 4, over_2 = 0, over_8 = 0, unlike_first = 0;
        for (size_t i = 0; i < pixels * 4; i += 4) {
            int most = 0;
            for (size_t c = i; c < i + 4; c++)
                most =
                    abs(ours->pixels[c] - theirs->pixels[c]) > most ? abs(ours->pixels[c] - theirs->pixels[c]) : most;
            over_2 += most > 2;
            over_8 += most > 8;
            unlike_first += memcmp(ours->pixels + i, ours->pixels, 4) != 0;
        }
        if (over_2 > pixels / 100 || over_8 > pixels / 1000 || unlike_first < pixels / 100)
            fail_msg("%s, frame %d: of %zu pixels, %zu are off by over 2 and %zu by over 8; %zu are drawn on", name,
                     frame, pixels, over_2, over_8, unlike_first);
        gf_image_destroy(ours);
        gf_image_destroy(theirs);
    }
}

static void the_tour_of_gl(void **state)
{
    assert_drawn_as_llvmpipe_draws("tour", "\"$GOLDFRAME_BUILD/tests/game/apitrace/tour\"", 27);
}

static void a_game_on_gl_es(void **state)
{
    assert_drawn_as_llvmpipe_draws("demo", "\"$GOLDFRAME_BUILD/demo-game\" 3", 3);
}

static void a_game_on_love(void **state)
{
    assert_drawn_as_llvmpipe_draws("love", "love tests/game/apitrace/love", 3);
}

static void a_game_on_love_in_linear_light(void **state)
{
    assert_drawn_as_llvmpipe_draws("love-linear", "love tests/game/apitrace/love-linear 3", 3);
}

int main(void)
{
    folder = test_folder();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_tour_of_gl),
        cmocka_unit_test(a_game_on_gl_es),
        cmocka_unit_test(a_game_on_love),
        cmocka_unit_test(a_game_on_love_in_linear_light),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
