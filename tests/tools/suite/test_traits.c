/* How a run finds its renderer's traits, and holds all its frames to them. */
#include "support/cases.h"

#include "support/pictures.h"

static const char *scene_of(const char *art, const char *x)
{
    return test_format("{\"size\": [64, 48], \"frames\": 1, \"projection\": \"2d\", \"nodes\": [{\"type\": \"sprite\", "
                       "\"image\": \"%s\","
                       " \"anchor\": [0, 0], \"position\": [%s, 4]}]}",
                       art, x);
}

/* A case of noise whose corners lie between sixteenths of a pixel; and in theirs/, its frame as a renderer would draw
 * it that puts the sprite at x. */
static void add_case(const char *folder, const char *name, const char *x)
{
    gf_image *noise = test_picture(40, 32, 1);
    const char *art = test_save_picture(folder, "noise.png", noise);
    gf_image_destroy(noise);
    assert_exit(test_run_in(folder, "mkdir -p golden/%s", name), 0);
    test_write_text(folder, test_format("golden/%s/scene.json", name), scene_of(art, "4.029"));
    test_write_text(folder, "drawn.json", scene_of(art, x));
    assert_exit(test_run_in(folder, "goldframe render drawn.json --frames 0 -o theirs/%s/", name), 0);
}

static const char *check(const char *folder, const char *flags, int status)
{
    test_output output = test_run_in(folder, "goldframe check --from theirs %s", flags);
    assert_exit(output, status);
    return output.out;
}

static void coarse_corners_are_found_from_the_frames(void **state)
{
    const char *folder = test_folder();
    add_case(folder, "a", "4");
    add_case(folder, "b", "4");
    assert_contains(check(folder, "", 0), "traits: 4 subpixel bits; filtering rounds at each step");
    assert_contains(json_string_value(json_object_get(test_json(check(folder, "--json", 0)), "traits")), "4 subpixel");
    assert_contains(check(folder, "--profile desktop", 1), "0 passed, 2 failed");
}

static void a_frame_that_only_another_renderer_could_draw_fails(void **state)
{
    const char *folder = test_folder();
    add_case(folder, "a", "4.029");
    add_case(folder, "b", "4");
    add_case(folder, "c", "4.029");
    const char *log = check(folder, "", 1);
    assert_contains(log, "traits: 8 subpixel bits or more; filtering rounds at each step");
    assert_contains(log, "FAIL b");
    assert_contains(log, "a renderer with other traits could draw");
    assert_contains(log, "2 passed, 1 failed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coarse_corners_are_found_from_the_frames),
        cmocka_unit_test(a_frame_that_only_another_renderer_could_draw_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
