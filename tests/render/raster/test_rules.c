/* The rules of docs/reference/renderers.md, one at a time, against values worked out from them. */
#include "canvas.h"

/* One channel of the whole frame, top row first, as "0 255 / 0 0". Destroys the list. */
static const char *channel_of(gf_draw_list *list, int channel)
{
    gf_image *frame = test_render_with(GF_ISA_SCALAR, list);
    const char *text = "";
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++)
            text = test_format("%s%s%d", text, x ? " " : y ? " / " : "", gf_image_at(frame, x, y)[channel]);
    gf_image_destroy(frame);
    gf_draw_list_destroy(list);
    return text;
}

#define assert_reds(list, wanted) assert_string_equal(channel_of(list, 0), wanted)

static void add_level(gf_draw_list *list, uint8_t red, float z, gf_depth_test test, bool writes)
{
    gf_draw_desc draw = whole_quad(list, z);
    draw.color.r = red;
    draw.depth_test = test;
    draw.depth_write = writes;
    add_draw(list, &draw);
}

static void add_blit(gf_draw_list *list, gf_target target)
{
    gf_draw_desc draw = whole_quad(list, 0);
    draw.texture_target = target;
    add_draw(list, &draw);
}

static gf_target add_target(gf_draw_list *list, int width, int height)
{
    gf_target target;
    assert_ok(gf_draw_list_add_target(list, width, height, &target, &test_error));
    return target;
}

static void a_centre_on_a_left_or_bottom_edge_is_covered_in_any_target(void **state)
{
    for (int grabbed = 0; grabbed < 2; grabbed++) {
        gf_draw_list *list = begin_list(4, 4);
        gf_target target = grabbed ? add_target(list, 4, 4) : GF_TARGET_FRAME;
        add_pass(list, target);
        gf_draw_desc draw = whole_quad(list, 0);
        draw.color.r = 1;
        draw.matrix.m[0] = draw.matrix.m[5] = 0.5f;
        draw.matrix.m[12] = draw.matrix.m[13] = -0.25f; /* from 0.5 to 2.5 pixels, both ways */
        add_draw(list, &draw);
        if (grabbed) {
            add_pass(list, GF_TARGET_FRAME);
            add_blit(list, target);
        }
        assert_reds(list, "0 0 0 0 / 0 0 0 0 / 1 1 0 0 / 1 1 0 0");
    }
}

/* Texels of red 0 and 200, drawn over eight pixels with u running from `from` to `to`. */
static const char *sampled(gf_filter filter, gf_wrap wrap, float from, float to)
{
    static const uint8_t texels[] = {0, 0, 0, 255, 200, 0, 0, 255};
    const gf_vec2 texcoords[] = {{from, 0}, {to, 0}, {from, 1}, {to, 1}};
    gf_image *texture;
    assert_ok(gf_image_from_pixels(2, 1, texels, 0, &texture, &test_error));
    gf_draw_list *list = begin_list(8, 1);
    gf_draw_desc draw = whole_quad(list, 0);
    draw.texcoords.data = texcoords;
    draw.texture = texture;
    draw.filter = filter;
    draw.wrap_u = wrap;
    add_draw(list, &draw);
    gf_image_destroy(texture);
    return channel_of(list, 0);
}

static void textures_are_filtered_and_wrapped(void **state)
{
    assert_string_equal(sampled(GF_FILTER_LINEAR, GF_WRAP_CLAMP, 0, 1), "0 0 25 75 125 175 200 200");
    assert_string_equal(sampled(GF_FILTER_LINEAR, GF_WRAP_REPEAT, 0, 1), "75 25 25 75 125 175 175 125");
    assert_string_equal(sampled(GF_FILTER_LINEAR, GF_WRAP_MIRROR, 1, 2), "200 200 175 125 75 25 0 0");
    assert_string_equal(sampled(GF_FILTER_NEAREST, GF_WRAP_CLAMP, -2, 2), "0 0 0 0 0 200 200 200");
    assert_string_equal(sampled(GF_FILTER_NEAREST, GF_WRAP_REPEAT, -2, 2), "0 200 0 200 0 200 0 200");
    assert_string_equal(sampled(GF_FILTER_NEAREST, GF_WRAP_MIRROR, -2, 2), "0 200 200 0 0 200 200 0");
}

static void colours_vary_in_perspective(void **state)
{
    /* w is 1 on the left and 3 on the right, so a part s of the way across shows s / (3 - 2s) of the quad. */
    static const gf_vec3 corners[] = {{-1, -1, 0}, {3, -3, 2}, {-1, 1, 0}, {3, 3, 2}};
    static const gf_color colors[] = {{0, 0, 0, 0}, {220, 0, 0, 0}, {0, 0, 0, 0}, {220, 0, 0, 0}};
    gf_draw_list *list = begin_list(4, 1);
    gf_draw_desc draw = whole_quad(list, 0);
    draw.positions.data = corners;
    draw.colors.data = colors;
    draw.matrix.m[11] = 1;
    add_draw(list, &draw);
    assert_reds(list, "10 37 79 154");
}

static int factor_of(gf_blend_factor factor, const uint8_t *source, const uint8_t *target, const uint8_t *constant,
                     int channel)
{
    const char *name = gf_blend_factor_name(factor);
    if (factor == GF_BLEND_ZERO || factor == GF_BLEND_ONE)
        return 255 * (int)factor;
    if (factor == GF_BLEND_SRC_ALPHA_SATURATE)
        return channel == 3 ? 255 : source[3] < 255 - target[3] ? source[3] : 255 - target[3];
    const uint8_t *color = strstr(name, "SRC") ? source : strstr(name, "DST") ? target : constant;
    int level = color[strstr(name, "ALPHA") ? 3 : channel];
    return strstr(name, "MINUS") ? 255 - level : level;
}

static void check_blend(uint32_t number)
{
    uint64_t random = number;
    uint8_t source[4], target[4], constant[4];
    for (int i = 0; i < 4; i++) {
        source[i] = (uint8_t)test_random(&random);
        target[i] = (uint8_t)test_random(&random);
        constant[i] = (uint8_t)test_random(&random);
    }
    gf_blend blend;
    assert_true(gf_blend_factor_at(number % 15, &blend.source));
    assert_true(gf_blend_factor_at(number / 15 % 15, &blend.destination));
    if (blend.destination == GF_BLEND_SRC_ALPHA_SATURATE)
        return;
    gf_draw_list *list = begin_list(32, 1);
    gf_draw_desc draw = whole_quad(list, 0);
    memcpy(&draw.color, target, 4);
    add_draw(list, &draw);
    memcpy(&draw.color, source, 4);
    memcpy(&draw.blend_color, constant, 4);
    draw.blend = blend;
    add_draw(list, &draw);
    gf_image *frame = test_render_with(number % 2 ? GF_ISA_BEST : GF_ISA_SCALAR, list);
    for (int i = 0; i < 4; i++) {
        int s = source[i] * factor_of(blend.source, source, target, constant, i);
        int t = target[i] * factor_of(blend.destination, source, target, constant, i);
        int sum = (s + s / 256 + 128) / 256 + (t + t / 256 + 128) / 256;
        assert_int_equal(frame->pixels[i], sum > 255 ? 255 : sum);
    }
    gf_image_destroy(frame);
    gf_draw_list_destroy(list);
}

static void every_pair_of_blend_factors_rounds_each_product(void **state)
{
    test_cases(15 * 15 * 4, check_blend);
}

static void depth_decides_and_outlasts_a_pass(void **state)
{
    gf_draw_list *list = begin_list(1, 1);
    add_level(list, 1, 0.25f, GF_DEPTH_LESS, true);
    add_level(list, 2, 0.25f, GF_DEPTH_LESS, true);
    add_level(list, 3, 0.5f, GF_DEPTH_LESS_EQUAL, true);
    assert_reds(list, "1");

    list = begin_list(1, 1);
    add_level(list, 1, -0.5f, GF_DEPTH_OFF, true);
    add_level(list, 2, -0.5f, GF_DEPTH_LESS, false);
    add_level(list, 3, 0.25f, GF_DEPTH_LESS, true);
    add_level(list, 4, 0.25f, GF_DEPTH_LESS_EQUAL, true);
    assert_reds(list, "4");

    for (int way = 0; way < 3; way++) {
        list = begin_list(1, 1);
        add_level(list, 1, 0, GF_DEPTH_LESS, true);
        add_pass(list, add_target(list, 1, 1));
        add_level(list, 9, -1, GF_DEPTH_LESS, true);
        gf_pass_desc resumed = gf_pass_defaults();
        resumed.clear = way == 1;
        resumed.has_depth = way != 2;
        assert_ok(gf_draw_list_add_pass(list, &resumed, &test_error));
        add_level(list, 2, 0.5f, GF_DEPTH_LESS, true);
        assert_reds(list, way ? "2" : "1");
    }
}

static void a_fragment_under_the_cutoff_leaves_no_depth(void **state)
{
    for (uint8_t cutoff = 100; cutoff <= 101; cutoff++) {
        gf_draw_list *list = begin_list(1, 1);
        gf_draw_desc draw = whole_quad(list, 0);
        draw.color = (gf_color){1, 0, 0, 100};
        draw.alpha_cutoff = cutoff;
        draw.depth_test = GF_DEPTH_LESS;
        add_draw(list, &draw);
        add_level(list, 2, 0.5f, GF_DEPTH_LESS, true);
        assert_reds(list, cutoff == 100 ? "1" : "2");
    }
}

static void a_front_face_is_anticlockwise_in_any_target(void **state)
{
    for (int way = 0; way < 8; way++) {
        bool grabbed = way & 1, mirrored = way & 2, culls_front = way & 4;
        gf_draw_list *list = begin_list(1, 1);
        gf_target target = grabbed ? add_target(list, 1, 1) : GF_TARGET_FRAME;
        add_pass(list, target);
        gf_draw_desc draw = whole_quad(list, 0);
        draw.matrix.m[0] = mirrored ? -3 : 3;
        draw.cull = culls_front ? GF_CULL_FRONT : GF_CULL_BACK;
        add_draw(list, &draw);
        if (grabbed) {
            add_pass(list, GF_TARGET_FRAME);
            add_blit(list, target);
        }
        assert_reds(list, mirrored == culls_front ? "255" : "0");
    }
}

static void the_near_and_far_planes_cut(void **state)
{
    gf_draw_list *list = begin_list(8, 1);
    gf_draw_desc draw = whole_quad(list, 0);
    draw.color.r = 1;
    draw.matrix.m[2] = 2;
    add_draw(list, &draw);
    assert_reds(list, "0 0 1 1 1 1 0 0");
}

static void a_viewport_may_reach_past_its_target(void **state)
{
    gf_draw_list *list = begin_list(3, 3);
    gf_pass_desc pass = gf_pass_defaults();
    pass.viewport = (gf_viewport){1, -5, 9, 7};
    pass.clear_color.r = 7;
    assert_ok(gf_draw_list_add_pass(list, &pass, &test_error));
    add_level(list, 1, 0, GF_DEPTH_OFF, false);
    assert_reds(list, "7 7 7 / 7 1 1 / 7 1 1");
}

static void the_part_of_a_target_that_is_not_stored_has_its_clear_colour(void **state)
{
    gf_draw_list *list = begin_list(4, 4);
    gf_pass_desc pass = gf_pass_defaults();
    pass.target = add_target(list, 4, 4);
    pass.viewport = (gf_viewport){0, 0, 1, 2};
    pass.clear_color.r = 7;
    assert_ok(gf_draw_list_add_pass(list, &pass, &test_error));
    add_level(list, 1, 0, GF_DEPTH_OFF, false);
    add_pass(list, GF_TARGET_FRAME);
    add_blit(list, pass.target);
    assert_reds(list, "7 7 7 7 / 7 7 7 7 / 1 7 7 7 / 1 7 7 7");
}

static void a_target_that_no_pass_drew_is_transparent(void **state)
{
    gf_draw_list *list = begin_list(2, 1);
    add_level(list, 1, 0, GF_DEPTH_OFF, false);
    add_blit(list, add_target(list, 512, 512));
    assert_string_equal(channel_of(list, 3), "0 0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_centre_on_a_left_or_bottom_edge_is_covered_in_any_target),
        cmocka_unit_test(textures_are_filtered_and_wrapped),
        cmocka_unit_test(colours_vary_in_perspective),
        cmocka_unit_test(every_pair_of_blend_factors_rounds_each_product),
        cmocka_unit_test(depth_decides_and_outlasts_a_pass),
        cmocka_unit_test(a_fragment_under_the_cutoff_leaves_no_depth),
        cmocka_unit_test(a_front_face_is_anticlockwise_in_any_target),
        cmocka_unit_test(the_near_and_far_planes_cut),
        cmocka_unit_test(a_viewport_may_reach_past_its_target),
        cmocka_unit_test(the_part_of_a_target_that_is_not_stored_has_its_clear_colour),
        cmocka_unit_test(a_target_that_no_pass_drew_is_transparent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
