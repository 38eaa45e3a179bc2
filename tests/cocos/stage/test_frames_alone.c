#include "support/stage.h"

#include <glob.h>

/* One scene draws every frame; the other jumps to a few, out of order, and draws nothing between. */
static void check_frames_alone(const char *path, gf_renderer *renderer, gf_draw_list *list)
{
    gf_scene *whole, *alone;
    gf_image *frame = NULL;
    assert_ok(gf_scene_load(path, NULL, &whole, &test_error));
    assert_ok(gf_scene_load(path, NULL, &alone, &test_error));
    int count = gf_scene_frame_count(whole);
    for (int number = 0; number < count; number++) {
        assert_ok(gf_scene_draw(whole, number, list, &test_error));
        if (!frame)
            assert_ok(gf_image_create(gf_draw_list_width(list), gf_draw_list_height(list), &frame, &test_error));
        assert_ok(gf_renderer_draw(renderer, list, frame, &test_error));
        if (number % (count / 4 + 1) != count / 8 && number != count - 1)
            continue;
        assert_ok(gf_scene_seek(alone, count - 1, &test_error));
        gf_image *drawn = test_render_frame(alone, number);
        if (!test_same_pixels(drawn, frame))
            fail_msg("%s: frame %d differs when it is drawn alone", path, number);
        gf_image_destroy(drawn);
    }
    gf_image_destroy(frame);
    gf_scene_destroy(whole);
    gf_scene_destroy(alone);
}

static void a_frame_drawn_alone_equals_that_frame_of_a_full_run(void **state)
{
    glob_t cases;
    gf_renderer_desc desc = gf_renderer_defaults();
    gf_renderer *renderer;
    gf_draw_list *list;
    desc.threads = 1;
    assert_int_equal(glob("golden/*/scene.json", 0, NULL, &cases), 0);
    assert_true(cases.gl_pathc >= 22);
    assert_ok(gf_renderer_create(&desc, &renderer, &test_error));
    assert_ok(gf_draw_list_create(&list, &test_error));
    for (size_t i = 0; i < cases.gl_pathc; i++)
        check_frames_alone(cases.gl_pathv[i], renderer, list);
    gf_draw_list_destroy(list);
    gf_renderer_destroy(renderer);
    globfree(&cases);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_frame_drawn_alone_equals_that_frame_of_a_full_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
