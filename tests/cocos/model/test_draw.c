/* Poses as pixels. The frame is 16 x 16 and blue, and shows -1..1. */
#include "support/models.h"

#include <goldframe/renderer.h>

#include "base/quaternion.h"
#include "render/draw/list.h"
#include "render/image/image.h"

enum { SIDE = 16, BLUE = 0x0000FF };

static uint8_t pixels[SIDE][SIDE][4];

/* A square at a depth, with more keys for its mesh. Its corners are on the middles of pixels. */
static const char *square(float z, const char *keys)
{
    return test_format("{'faces': [[0, 1, 2, 3]], 'vertices': ["
                       "{'position': [-0.5625, -0.5625, %g], 'uv': [0, 1]},"
                       "{'position': [0.5625, -0.5625, %g], 'uv': [1, 1]},"
                       "{'position': [0.5625, 0.5625, %g], 'uv': [1, 0]},"
                       "{'position': [-0.5625, 0.5625, %g], 'uv': [0, 0]}], %s}",
                       z, z, z, z, keys);
}

static gf_pose *pose_of(const char *meshes)
{
    return test_rest_pose(test_model(test_format("{'format': 'gfrig', 'meshes': [%s]}", meshes)));
}

static gf_model_style turned(float degrees)
{
    gf_model_style style = gf_model_style_defaults();
    style.projection.m[10] = -1;
    style.model_view =
        gf_mat4_compose((gf_vec3){0, 0, 0}, gf_quat_from_axis((gf_vec3){0, 1, 0}, degrees), (gf_vec3){1, 1, 1});
    return style;
}

static gf_draw_list *list_of(const gf_pose *pose, gf_model_style style)
{
    gf_draw_list *list;
    gf_pass_desc pass = gf_pass_defaults();
    pass.clear_color.b = 255;
    assert_ok(gf_draw_list_create(&list, &test_error));
    assert_ok(gf_draw_list_begin(list, SIDE, SIDE, &test_error));
    assert_fails(gf_pose_draw(pose, list, &style, &test_error), GF_ERROR_ARGUMENT, "needs a pass");
    assert_ok(gf_draw_list_add_pass(list, &pass, &test_error));
    assert_ok(gf_pose_draw(pose, list, &style, &test_error));
    return list;
}

/* Draws into `pixels`, and frees the pose. */
static void draw(gf_pose *pose, gf_model_style style)
{
    gf_draw_list *list = list_of(pose, style);
    gf_renderer *renderer;
    gf_image *frame;
    assert_ok(gf_renderer_create(NULL, &renderer, &test_error));
    assert_ok(gf_image_create(SIDE, SIDE, &frame, &test_error));
    assert_ok(gf_renderer_draw(renderer, list, frame, &test_error));
    memcpy(pixels, frame->pixels, sizeof pixels);
    gf_image_destroy(frame);
    gf_renderer_destroy(renderer);
    gf_draw_list_destroy(list);
    gf_pose_destroy(pose);
}

/* No way of drawing may leave a hole in an opaque frame. */
static int rgb_at(int x, int y)
{
    assert_int_equal(pixels[y][x][3], 255);
    return pixels[y][x][0] << 16 | pixels[y][x][1] << 8 | pixels[y][x][2];
}

static int middle(const char *meshes, gf_model_style style)
{
    draw(pose_of(meshes), style);
    return rgb_at(9, 9);
}

static void a_back_is_culled_unless_double_sided_but_a_mirror_image_is_not(void **state)
{
    gf_model_style mirror = turned(0);
    mirror.model_view.m[0] = -1;
    assert_int_equal(middle(square(0, ""), turned(0)), 0xFFFFFF);
    assert_int_equal(middle(square(0, ""), turned(180)), BLUE);
    assert_int_equal(middle(square(0, "'double_sided': true"), turned(180)), 0xFFFFFF);
    assert_int_equal(middle(square(0, ""), mirror), 0xFFFFFF);
}

static void a_skin_is_mirrored_when_most_of_it_is(void **state)
{
    const char *rig =
        "{'format': 'gfrig', 'bones': [{'name': 'tip'}, {'name': 'body'}], 'meshes': [{'faces': [[1, 2, 3]],"
        "'vertices': [{'position': [0, 0, 0], 'weights': {'tip': 1}}, {'position': [-3, -1, 0], 'weights': {'body': "
        "1}},"
        "{'position': [3, -1, 0], 'weights': {'body': 1}}, {'position': [0, 3, 0], 'weights': {'body': 1}}]}],";
    const char *const mirrored[] = {"tip", "body"};
    for (size_t i = 0; i < GF_COUNT(mirrored); i++) {
        const char *clips = test_format("'clips': [{'keys': {'%s': [{'time': 0, 'scale': [-1, 1, 1]}]}}]", mirrored[i]);
        draw(test_pose_at(test_model(test_format("%s %s}", rig, clips)), 0), turned(0));
        assert_int_equal(rgb_at(9, 9), 0xFFFFFF);
    }
}

static void alpha_is_ignored_cut_or_blended(void **state)
{
    assert_int_equal(middle(square(0, "'color': [255, 0, 0, 51]"), turned(0)), 0xFF0000);
    assert_int_equal(middle(square(0, "'color': [255, 0, 0, 127], 'alpha_mode': 'mask'"), turned(0)), BLUE);
    assert_int_equal(middle(square(0, "'color': [255, 0, 0, 128], 'alpha_mode': 'mask'"), turned(0)), 0xFF0000);
    assert_int_equal(middle(square(0, "'color': [255, 0, 0, 51], 'alpha_mode': 'blend'"), turned(0)), 0x3300CC);
}

static void blended_parts_go_last_and_from_back_to_front(void **state)
{
    const char *meshes = test_format("%s, %s, %s", square(0.5f, "'color': [255, 0, 0, 51], 'alpha_mode': 'blend'"),
                                     square(0, "'color': [0, 255, 0], 'alpha_mode': 'blend'"), square(-0.5f, ""));
    assert_int_equal(middle(meshes, turned(0)), 0x33CC00);
}

static void the_headlight_dims_by_the_angle(void **state)
{
    const char *sloping = "{'faces': [[0, 1, 2]], 'vertices': [{'position': [-1, -1, 0], 'normal': [1.732, 0, 1]},"
                          "{'position': [3, -1, 0], 'normal': [1.732, 0, 1]},"
                          "{'position': [-1, 3, 0], 'normal': [1.732, 0, 1]}]}";
    gf_model_style facing = turned(0), aslant = turned(-60);
    facing.shading = aslant.shading = GF_SHADING_HEADLIGHT;
    assert_int_equal(middle(square(0, ""), facing), 0xFFFFFF);
    assert_int_equal(middle(square(0, ""), aslant), 0x9F9F9F);
    assert_int_equal(middle(sloping, facing), 0x9F9F9F);
    assert_int_equal(middle(sloping, aslant), 0xFFFFFF);
}

static void a_texture_can_be_replaced_or_taken_away(void **state)
{
    gf_image *green;
    assert_ok(gf_image_from_pixels(1, 1, (uint8_t[]){0, 255, 0, 9}, 0, &green, &test_error));
    gf_model_style style = turned(0);
    style.replace_texture = true;
    draw(test_rest_pose(test_model_file("golden/models/flag.c3t")), style);
    assert_int_equal(pixels[15][0][0], 255);
    style.texture = green;
    assert_int_equal(middle(square(0, ""), style), 0x00FF00);
    gf_image_destroy(green);
}

static int drawn_pixels(void)
{
    int count = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        count += rgb_at(i % SIDE, i / SIDE) != BLUE;
    return count;
}

static void lines_are_one_pixel_wide_and_points_three(void **state)
{
    gf_model_style style = turned(180);
    style.draw = GF_PRIMITIVE_POINTS;
    draw(pose_of(square(0, "")), style);
    assert_int_equal(drawn_pixels(), 4 * 9);
    style.draw = GF_PRIMITIVE_LINES;
    draw(pose_of(square(0, "")), style);
    assert_int_equal(drawn_pixels(), 4 * 9 + 8);
}

static void a_line_that_passes_the_eye_is_cut_at_the_near_plane(void **state)
{
    gf_model_style style = turned(0);
    style.draw = GF_PRIMITIVE_LINES;
    style.projection = (gf_mat4){{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -0.2f, 0}};
    draw(pose_of("{'vertices': [[0.25, 0.01, -4], [0.25, 0.01, 4]], 'faces': [[0, 1, 1]]}"), style);
    assert_int_equal(drawn_pixels(), SIDE / 2);
    assert_int_equal(rgb_at(SIDE - 1, 7), 0xFFFFFF);
}

static void bones_show_through_the_mesh(void **state)
{
    const char *bones = "{'name': 'a', 'offset': [-0.5, 0, -0.5], 'length': 1}";
    gf_model *model =
        test_model(test_format("{'format': 'gfrig', 'bones': [%s], 'meshes': [%s]}", bones, square(0, "")));
    gf_model_style style = turned(0);
    style.show_bones = true;
    draw(test_rest_pose(model), style);
    assert_int_equal(rgb_at(4, 7), 0xFF4020);
    assert_int_equal(rgb_at(10, 7), 0xFFC800);
    assert_int_equal(rgb_at(10, 4), 0xFFFFFF);
}

static void a_draw_says_how_to_skin_its_vertices(void **state)
{
    const char *const paths[] = {"golden/models/Worm.glb", "golden/models/arm.gfrig", "golden/models/flag.c3t"};
    for (size_t i = 0; i < GF_COUNT(paths); i++) {
        gf_pose *pose = test_pose_at(test_model_file(paths[i]), 0.7f);
        gf_model_style style = turned(0);
        style.shading = GF_SHADING_HEADLIGHT;
        style.label = "hero";
        gf_draw_list *list = list_of(pose, style);
        const gf_draw *made = list->draws;
        const gf_draw_skin *skin = &made->origin.skin;
        gf_vec3 *again = gf_alloc(made->desc.vertex_count, sizeof *again);
        gf_skin_scalar(&(gf_skin_job){made->desc.vertex_count, skin->influences, skin->bind_positions, skin->joints,
                                      skin->weights, skin->palette},
                       again);
        assert_memory_equal(again, made->desc.positions.data, made->desc.vertex_count * sizeof *again);
        assert_contains(made->desc.label, "hero/");
        gf_free(again);
        gf_draw_list_destroy(list);
        gf_pose_destroy(pose);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_back_is_culled_unless_double_sided_but_a_mirror_image_is_not),
        cmocka_unit_test(a_skin_is_mirrored_when_most_of_it_is),
        cmocka_unit_test(alpha_is_ignored_cut_or_blended),
        cmocka_unit_test(blended_parts_go_last_and_from_back_to_front),
        cmocka_unit_test(the_headlight_dims_by_the_angle),
        cmocka_unit_test(a_texture_can_be_replaced_or_taken_away),
        cmocka_unit_test(lines_are_one_pixel_wide_and_points_three),
        cmocka_unit_test(a_line_that_passes_the_eye_is_cut_at_the_near_plane),
        cmocka_unit_test(bones_show_through_the_mesh),
        cmocka_unit_test(a_draw_says_how_to_skin_its_vertices),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
