#include "support/stage.h"

#include "render/draw/list.h"
#include "render/draw/state.h"
#include "support/drawing.h"

static const gf_vec3 corners[] = {{-1, -1, 0}, {3, -1, 0}, {-1, 3, 0}};

static void expect_refused(gf_draw_list *list, gf_draw_desc draw, const char *cause)
{
    assert_fails(gf_draw_list_add_draw(list, &draw, &test_error), GF_ERROR_ARGUMENT, cause);
}

static void a_draw_is_checked_at_the_door(void **state)
{
    gf_draw_list *list;
    gf_target target;
    gf_pass_desc pass = gf_pass_defaults();
    gf_draw_desc good = gf_draw_defaults(), bad;
    good.vertex_count = 3;
    good.positions.data = corners;
    assert_ok(gf_draw_list_create(&list, &test_error));
    assert_fails(gf_draw_list_add_pass(list, NULL, &test_error), GF_ERROR_ARGUMENT, "gf_draw_list_begin");
    assert_fails(gf_draw_list_begin(list, 60000, 60000, &test_error), GF_ERROR_LIMIT, "60000x60000");
    assert_ok(gf_draw_list_begin(list, 4, 4, &test_error));
    expect_refused(list, good, "needs a pass");
    pass.target = 1;
    assert_fails(gf_draw_list_add_pass(list, &pass, &test_error), GF_ERROR_ARGUMENT, "only the targets 0 to 0");
    assert_ok(gf_draw_list_add_target(list, 4, 4, &target, &test_error));
    pass.viewport.width = 4;
    assert_fails(gf_draw_list_add_pass(list, &pass, &test_error), GF_ERROR_ARGUMENT, "must have an area");
    pass.viewport.height = 4;
    assert_ok(gf_draw_list_add_pass(list, &pass, &test_error));

    bad = good, bad.indices = (uint32_t[]){0, 1, 3}, bad.index_count = 3;
    expect_refused(list, bad, "index 2 is 3, but the draw has only 3 vertices");
    bad = good, bad.vertex_count = 2;
    expect_refused(list, bad, "not three for each triangle");
    bad = good, bad.positions.stride = 3;
    expect_refused(list, bad, "it counts bytes");
    bad = good, bad.positions.data = NULL;
    expect_refused(list, bad, "no positions");
    bad = good, bad.position_size = 4;
    expect_refused(list, bad, "2 or 3");
    bad = good, bad.filter = (gf_filter)0x2601;
    expect_refused(list, bad, "filter is 9729");
    bad = good, bad.blend.source = (gf_blend_factor)2;
    expect_refused(list, bad, "blend factors");
    bad = good, bad.blend_equation = (gf_blend_equation)0x8009;
    expect_refused(list, bad, "blend_equation is 0x8009");
    bad = good, bad.separate_alpha = true, bad.alpha_blend.destination = GF_BLEND_SRC_ALPHA_SATURATE;
    expect_refused(list, bad, "can only be a blend's source");
    bad = good, bad.masked_channels = 16;
    expect_refused(list, bad, "masked_channels is 16");
    bad = good, bad.scissor_test = true, bad.scissor.width = -1;
    expect_refused(list, bad, "the scissor is -1x0");
    bad = good, bad.stencil_test = true, bad.stencil_front = gf_stencil_defaults();
    expect_refused(list, bad, "stencil_back.func is 0x0000");
    bad.stencil_back = bad.stencil_front, bad.stencil_back.pass = (gf_stencil_op)1;
    expect_refused(list, bad, "stencil_back has an operation");
    bad = good, bad.texture_target = target;
    expect_refused(list, bad, "while its pass draws into it");
    assert_int_equal(list->draw_count, 0);
    assert_ok(gf_draw_list_add_draw(list, &good, &test_error));
    gf_draw_list_destroy(list);
}

static void a_snapshot_outlives_its_stage(void **state)
{
    gf_scene *scene =
        test_scene("{'size': [40, 30], 'nodes': [{'type': 'color', 'scale': 0.6, 'actions': [{'type': 'Twirl'}]}]}");
    gf_draw_list *list, *snapshot;
    assert_ok(gf_draw_list_create(&list, &test_error));
    assert_ok(gf_scene_draw(scene, 20, list, &test_error));
    assert_ok(gf_draw_list_snapshot(list, &snapshot, &test_error));
    gf_image *expected = test_render_list(list);
    assert_ok(gf_scene_draw(scene, 40, list, &test_error));
    gf_draw_list_destroy(list);
    gf_scene_destroy(scene);
    gf_image *drawn = test_render_list(snapshot);
    assert_true(test_same_pixels(drawn, expected));
    gf_image_destroy(drawn);
    gf_image_destroy(expected);
    gf_draw_list_destroy(snapshot);
}

static void a_triangle_knows_its_grid_cell(void **state)
{
    gf_draw draw = {.origin = {.kind = GF_DRAW_MESH_GRID, .columns = 4, .rows = 3}};
    int column, row;
    assert_true(gf_draw_cell(&draw, 11, &column, &row) && column == 1 && row == 1);
    draw.origin.kind = GF_DRAW_TILED_GRID;
    assert_true(gf_draw_cell(&draw, 11, &column, &row) && column == 1 && row == 2);
    draw.origin.kind = GF_DRAW_SPRITE;
    assert_false(gf_draw_cell(&draw, 1, &column, &row));
}

static void pixels_read_back_from_gl_turn_the_right_way_up(void **state)
{
    static const char bottom_first[] = "low.----top.";
    gf_image *image;
    assert_ok(gf_image_from_pixels(1, 2, bottom_first + 8, -8, &image, &test_error));
    assert_memory_equal(gf_image_pixels(image), "top.low.", 8);
    gf_image_destroy(image);
    assert_fails(gf_image_from_pixels(2, 1, bottom_first, 2, &image, &test_error), GF_ERROR_ARGUMENT, "stride");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_draw_is_checked_at_the_door),
        cmocka_unit_test(a_snapshot_outlives_its_stage),
        cmocka_unit_test(a_triangle_knows_its_grid_cell),
        cmocka_unit_test(pixels_read_back_from_gl_turn_the_right_way_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
