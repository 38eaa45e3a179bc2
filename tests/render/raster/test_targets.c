#include "canvas.h"
#include "render/raster/targets.h"

static void grabs_in_a_row_share_the_memory_of_one(void **state)
{
    enum { GRABS = 50, WIDTH = 260, HEIGHT = 130 };
    gf_draw_list *list = begin_list(WIDTH, HEIGHT);
    for (int i = 0; i < GRABS; i++) {
        gf_pass_desc pass = gf_pass_defaults();
        assert_ok(gf_draw_list_add_target(list, 512, 256, &pass.target, &test_error));
        pass.viewport = (gf_viewport){0, 0, WIDTH, HEIGHT};
        assert_ok(gf_draw_list_add_pass(list, &pass, &test_error));
        add_pass(list, GF_TARGET_FRAME);
        gf_draw_desc blit = whole_quad(list, 0);
        blit.texture_target = pass.target;
        add_draw(list, &blit);
    }

    gf_image *frame;
    gf_targets targets = {0};
    assert_ok(gf_image_create(WIDTH, HEIGHT, &frame, &test_error));
    assert_true(gf_targets_begin(&targets, list, frame));
    for (size_t pass = 0; pass < list->pass_count; pass++) {
        assert_true(gf_targets_need_pixels(&targets, list->passes[pass].desc.target));
        gf_targets_end_pass(&targets, pass);
    }
    assert_int_equal(targets.allocation_count, 1);
    assert_true(targets.allocations[0].bytes < gf_image_bytes(frame) * 9 / 8);
    gf_targets_free(&targets);
    gf_image_destroy(frame);
    gf_draw_list_destroy(list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(grabs_in_a_row_share_the_memory_of_one)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
