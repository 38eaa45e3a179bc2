/* How a run finds its renderer's traits, and holds all its frames to them. */
#include "support/cases.h"

#include "render/image/image.h"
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

static test_output merge_two_shards(const char *first_x, const char *second_x, const char *second_true_x)
{
    const char *folder = test_folder();
    add_case(folder, "a", first_x);
    add_case(folder, "b", second_x);
    if (second_true_x)
        test_write_text(folder, "golden/b/scene.json", scene_of(test_format("%s/noise.png", folder), second_true_x));
    check(folder, "--shard 1/2 --report one", 0);
    check(folder, "--shard 2/2 --report two", 0);
    return test_run_in(folder, "goldframe merge one two -o both");
}

static void shards_merge_only_if_one_renderer_fits_them_all(void **state)
{
    test_output output = merge_two_shards("4", "4.029", NULL);
    assert_exit(output, 2);
    assert_contains(output.err, "no one renderer could have drawn");
    /* On whole pixels, the second shard cannot tell that the corners are coarse. */
    output = merge_two_shards("4", "4", "4");
    assert_exit(output, 0);
    assert_contains(output.out, "4 subpixel bits");
    assert_contains(output.out, "8 subpixel bits");
}

/* The art is so gently shaded that the way a filter rounds shows in single levels. */
static void one_frame_cannot_loosen_the_rounding_that_others_show(void **state)
{
    const char *folder = test_folder();
    gf_image *art = test_picture(32, 32, 1);
    for (size_t i = 0; i < gf_image_bytes(art); i++)
        art->pixels[i] = i % 4 == 3 ? 255 : (uint8_t)(100 + art->pixels[i] % 8);
    test_save_picture(folder, "art.png", art);
    gf_image_destroy(art);
    test_write_text(folder, "scene.json",
                    "{\"size\": [64, 48], \"frames\": 4, \"nodes\": [{\"type\": \"sprite\", \"image\": \"art.png\","
                    " \"position\": [32, 24], \"scale\": 1.3}]}");
    assert_exit(test_run_in(folder, "goldframe render scene.json --frames 0-2 -o theirs/ && GALLIUM_DRIVER=softpipe "
                                    "goldframe render scene.json --frames 3 --backend gl -o theirs/"),
                0);
    test_output output = test_run_in(folder, "goldframe verify scene.json theirs --frames 1-3");
    assert_exit(output, 0);
    assert_contains(output.out, "filtering rounds once");
    output = test_run_in(folder, "goldframe verify scene.json theirs --frames 0-3");
    assert_exit(output, 1);
    assert_contains(output.out, "first bad frame 3; 1 of 4");
    assert_contains(output.out, "filtering rounds at each step");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(coarse_corners_are_found_from_the_frames),
        cmocka_unit_test(a_frame_that_only_another_renderer_could_draw_fails),
        cmocka_unit_test(shards_merge_only_if_one_renderer_fits_them_all),
        cmocka_unit_test(one_frame_cannot_loosen_the_rounding_that_others_show),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
