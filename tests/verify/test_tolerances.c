/* Each tolerance has a case just inside it and one just outside. The numbers are worked out from the manual. */
#include "support/drawing.h"
#include "support/pictures.h"
#include "support/random_list.h"
#include "support/test.h"
#include "verify/verify.h"

enum {
    SIDE = 64,
    EACH_STEP = GF_TRAITS_NARROWEST,
    ONCE,
    EITHER_WAY = GF_TRAITS_DESKTOP,
    FOUR_BITS,
    MOBILE = GF_TRAITS_MOBILE
};

static gf_renderer *cpu;
static gf_verifier *verifier;
static gf_verdict verdict;
static gf_draw_list *list;
static gf_image *frame;

static const gf_rect middle = {8, 8, 48, 40};

static int start(void **state)
{
    cpu = test_renderer(GF_BACKEND_CPU);
    return (int)gf_verifier_create(NULL, &verifier, NULL);
}

static int finish(void **state)
{
    gf_renderer_destroy(cpu);
    gf_verifier_destroy(verifier);
    gf_draw_list_destroy(list);
    gf_image_destroy(frame);
    return 0;
}

static void begin(void)
{
    gf_draw_list_destroy(list);
    list = test_begin_list(SIDE, SIDE);
}

static void draw(void)
{
    gf_image_destroy(frame);
    frame = test_draw_list(cpu, list);
}

static gf_status judge(gf_traits traits, bool derives_all)
{
    gf_judge_options options = {.traits = gf_traits_only(traits), .derives_all = derives_all};
    return gf_verifier_judge_with(verifier, list, frame, &options, &verdict, &test_error);
}

/* Of the pixel whose centre is at 32.5, 32.5. All that is drawn here is a shade of red. */
static bool allows(gf_traits traits, int red)
{
    draw();
    gf_image_at(frame, 32, 31)[0] = (uint8_t)red;
    return judge(traits, true) == GF_OK;
}

#define assert_range(traits, low, high)                                                                                \
    assert_true(!allows(traits, (low)-1) && allows(traits, low) && allows(traits, high) && !allows(traits, (high) + 1))

static void add_layer(gf_rect place, uint8_t red, uint8_t alpha, gf_blend_factor source)
{
    gf_draw_desc layer = test_rectangle(list, place, 0);
    layer.color = (gf_color){red, 0, 0, alpha};
    layer.blend.source = source;
    test_add_draw(list, &layer);
}

/* Whether the pixel may be covered by a rectangle that misses its centre by `gap`, and has coordinates near `offset`.
 */
static bool reaches(gf_traits traits, float gap, float offset, bool is_model)
{
    begin();
    gf_draw_desc layer = test_rectangle(list, (gf_rect){offset + 32.5f + gap, 8, 24, 40}, 0);
    layer.color = (gf_color){200, 0, 0, 255};
    layer.matrix.m[12] -= offset * 2 / SIDE;
    test_add_draw(list, &layer);
    if (is_model)
        list->draws[0].origin.kind = GF_DRAW_MODEL;
    return allows(traits, 200);
}

static void corners_move_by_half_a_subpixel_step(void **state)
{
    assert_true(reaches(EITHER_WAY, 0.0019f, 0, false) && !reaches(EITHER_WAY, 0.0021f, 0, false));
    assert_true(reaches(FOUR_BITS, 0.031f, 0, false) && !reaches(FOUR_BITS, 0.032f, 0, false));
    assert_true(reaches(MOBILE, 0.031f, 0, false) && !reaches(MOBILE, 0.032f, 0, false));
}

static void corners_move_by_the_roundings_of_their_terms(void **state)
{
    assert_true(reaches(EITHER_WAY, 0.0625f, 65536, false) && !reaches(EITHER_WAY, 0.07f, 65536, false));
    assert_true(reaches(EITHER_WAY, 0.036f, 4096, true) && !reaches(EITHER_WAY, 0.04f, 4096, true));
}

static bool may_hide(gf_traits traits, float gap)
{
    begin();
    for (int i = 0; i < 2; i++) {
        gf_draw_desc layer = test_rectangle(list, middle, i ? gap : 0);
        layer.color = (gf_color){i ? 100 : 200, 0, 0, 255};
        layer.depth_test = GF_DEPTH_LESS;
        test_add_draw(list, &layer);
    }
    return allows(traits, 200);
}

static void near_depths_may_go_either_way(void **state)
{
    assert_true(may_hide(EITHER_WAY, 6.5e-5f) && !may_hide(EITHER_WAY, 8e-5f));
    assert_true(may_hide(MOBILE, 0.0059f) && !may_hide(MOBILE, 0.0064f));
}

static bool may_be_cut_off(float z)
{
    begin();
    add_layer(middle, 200, 255, GF_BLEND_ONE);
    list->draws[0].desc.matrix.m[14] = z;
    return allows(EITHER_WAY, 0);
}

static void a_draw_that_may_be_left_out_cannot_take_much_of_the_frame_with_it(void **state)
{
    assert_true(may_be_cut_off(0.9999997f));
    for (int i = 0; i < 820; i++) {
        gf_image_at(frame, 10 + i % 41, 18 + i / 41)[0] = 0;
        if (i >= 818)
            assert_true(judge(EITHER_WAY, false) == GF_OK && verdict.unjudged_pixels == (i == 819 ? 820 : 0));
    }
    /* Of two surfaces at one depth, either may show all over. */
    assert_true(may_hide(EITHER_WAY, 6.5e-5f));
    for (int i = 0; i < 40 * 30; i++)
        gf_image_at(frame, 10 + i % 40, 18 + i / 40)[0] = 200;
    assert_true(judge(EITHER_WAY, false) == GF_OK && verdict.unjudged_pixels == 0);
}

static void what_lies_exactly_in_the_near_or_far_plane_must_be_drawn(void **state)
{
    assert_true(!may_be_cut_off(1) && !may_be_cut_off(-1));
    assert_true(may_be_cut_off(0.9999997f) && !may_be_cut_off(0.999999f));
}

/* A rectangle that samples, all over, one place in a texture of two texels: 100 and 110. */
static gf_draw_desc *add_sample(float u, gf_filter filter, uint8_t tint)
{
    gf_image *texture;
    assert_ok(gf_image_create(2, 1, &texture, &test_error));
    memcpy(texture->pixels, (uint8_t[]){100, 0, 0, 255, 110, 0, 0, 255}, 8);
    begin();
    gf_draw_desc sprite = test_rectangle(list, middle, 0);
    for (int i = 0; i < 4; i++)
        ((gf_vec2 *)sprite.texcoords.data)[i] = (gf_vec2){u, 0.5f};
    sprite.texture = texture;
    sprite.filter = filter;
    sprite.wrap_u = GF_WRAP_REPEAT;
    sprite.color.r = tint;
    test_add_draw(list, &sprite);
    gf_image_destroy(texture);
    return &list->draws[0].desc;
}

static bool may_take_left_texel(gf_traits traits, float u, bool on_sliver)
{
    gf_draw_desc *sprite = add_sample(u, GF_FILTER_NEAREST, 255);
    if (on_sliver) {
        memcpy((void *)sprite->positions.data, (gf_vec3[]){{2, 2, 0}, {62, 61, 0}, {61, 62, 0}}, 3 * sizeof(gf_vec3));
        sprite->index_count = 3;
    }
    return allows(traits, 100);
}

static void texcoords_are_off_by_their_precision(void **state)
{
    assert_true(may_take_left_texel(ONCE, 2048.50025f, false) && !may_take_left_texel(ONCE, 2048.50075f, false));
    assert_true(may_take_left_texel(FOUR_BITS, 0.500013f, false) && !may_take_left_texel(FOUR_BITS, 0.500018f, false));
    assert_true(may_take_left_texel(MOBILE, 0.50045f, false) && !may_take_left_texel(MOBILE, 0.50053f, false));
    assert_true(may_take_left_texel(ONCE, 64.50085f, true) && !may_take_left_texel(ONCE, 64.501f, true));
}

static void filtering_rounds_as_the_traits_say(void **state)
{
    add_sample(0.415f, GF_FILTER_LINEAR, 255); /* 103.3 */
    assert_range(EACH_STEP, 103, 103);
    assert_range(ONCE, 103, 104);
    assert_range(EITHER_WAY, 102, 105);
}

static void tinting_rounds_as_the_traits_say_and_lowp_adds_a_level_to_each_value(void **state)
{
    add_sample(0.25f, GF_FILTER_NEAREST, 77); /* 30.2 */
    assert_range(EACH_STEP, 30, 30);
    assert_range(EITHER_WAY, 30, 31);
    assert_range(MOBILE, 28, 32);
    add_sample(0.25f, GF_FILTER_NEAREST, 255);
    assert_range(EITHER_WAY, 100, 100);
    begin();
    add_layer(middle, 200, 255, GF_BLEND_ONE);
    assert_range(MOBILE, 199, 201);
}

static void blend(uint8_t under, uint8_t over, uint8_t alpha)
{
    begin();
    add_layer(middle, under, 255, GF_BLEND_ONE);
    add_layer(middle, over, alpha, GF_BLEND_SRC_ALPHA);
    /* The sum of the alphas' products would be judged too. */
    add_layer(middle, 0, 255, GF_BLEND_ONE);
    list->draws[2].desc.blend.destination = GF_BLEND_ONE;
}

static void blending_rounds_as_the_traits_say(void **state)
{
    blend(100, 50, 77); /* 69.8 + 15.1 */
    assert_range(EACH_STEP, 85, 85);
    assert_range(ONCE, 85, 85);
    assert_range(EITHER_WAY, 84, 86);
    blend(100, 30, 254); /* 0.39 + 29.88 */
    assert_range(ONCE, 30, 30);
    blend(135, 30, 254); /* 0.53 + 29.88, which is within a tenth of a tie */
    assert_range(EACH_STEP, 31, 31);
    assert_range(ONCE, 30, 31);
}

/* If it is wider than 8 pixels, in stripes of three columns, which fill no square. */
static void paint(int width, int height, uint8_t red)
{
    for (int i = 0; i < width * height; i++)
        gf_image_at(frame, 8 + i % width + i % width / 3 * (width > 8), 17 + i / width)[0] = red;
}

/* The CPU leaves 100 under all the layers, and each of them may take a level off. */
static size_t unjudged_under(int layers, int width, int height, uint8_t red)
{
    begin();
    add_layer((gf_rect){0, 0, SIDE, SIDE}, 100, 255, GF_BLEND_ONE);
    for (int i = 0; i < layers; i++)
        add_layer((gf_rect){1, 1, 62, 61}, 0, 1, GF_BLEND_ONE);
    draw();
    paint(width, height, red);
    assert_ok(judge(EITHER_WAY, true));
    return verdict.unjudged_pixels;
}

/* The same, but the range is wide because the texcoord is so near a texel's edge: it may be 100 or 200. */
static size_t unjudged_in_texture(int width, int height, uint8_t red)
{
    add_sample(2048.4998f, GF_FILTER_NEAREST, 255)->texture->pixels[4] = 200;
    draw();
    paint(width, height, red);
    assert_ok(judge(EITHER_WAY, true));
    return verdict.unjudged_pixels;
}

/* The texcoords are so huge that a pixel may have any colour. */
static size_t unjudged_anywhere(int width, int height)
{
    add_sample(1e9f, GF_FILTER_NEAREST, 77)->index_count = 3;
    draw();
    for (int i = 0; i < width * height; i++)
        gf_image_at(frame, 10 + i % width, 53 - i / width)[1] = 150;
    assert_ok(judge(EITHER_WAY, true));
    return verdict.unjudged_pixels;
}

static void a_small_or_a_thin_fault_cannot_hide_where_any_color_is_allowed(void **state)
{
    assert_true(unjudged_anywhere(5, 3) == 0 && unjudged_anywhere(4, 4) == 16);
    assert_true(unjudged_anywhere(7, 2) == 0 && unjudged_anywhere(8, 2) == 16);
}

static void a_wide_range_is_noted_and_a_useless_one_passes_nothing(void **state)
{
    assert_true(unjudged_under(6, 0, 0, 0) == 0 && verdict.wide_pixels == 0);
    assert_true(unjudged_under(7, 0, 0, 0) == 0 && verdict.wide_pixels > 3000);
    assert_true(unjudged_under(24, 8, 8, 95) == 0 && unjudged_under(25, 8, 8, 95) == 64);
    assert_true(unjudged_under(25, 8, 8, 97) == 0 && unjudged_under(25, 8, 8, 96) == 64);
    assert_true(unjudged_in_texture(8, 7, 150) == 0 && unjudged_in_texture(8, 8, 150) == 64);
    assert_true(unjudged_in_texture(24, 34, 150) == 0 && unjudged_in_texture(24, 35, 150) == 840);
}

/* Runs `fill` on a target of 4x4 texels, and then magnifies that to the whole frame. */
static void magnify(void (*fill)(void), gf_filter filter)
{
    gf_target target;
    gf_pass_desc pass = gf_pass_defaults();
    begin();
    assert_ok(gf_draw_list_add_target(list, 4, 4, &target, &test_error));
    pass.target = target;
    pass.viewport = (gf_viewport){0, 0, 4, 4};
    pass.clear = true;
    pass.clear_color = (gf_color){0, 0, 0, 255};
    assert_ok(gf_draw_list_add_pass(list, &pass, &test_error));
    fill();
    pass.target = GF_TARGET_FRAME;
    pass.viewport = (gf_viewport){0, 0, SIDE, SIDE};
    assert_ok(gf_draw_list_add_pass(list, &pass, &test_error));
    gf_draw_desc sprite = test_rectangle(list, (gf_rect){0, 0, SIDE, SIDE}, 0);
    sprite.texture_target = target;
    sprite.filter = filter;
    test_add_draw(list, &sprite);
}

/* How the list that is being made differs from the one that is judged. */
static struct {
    float first, second;
} change;

/* The left edge of one passes through a texel's centre, and so does the right edge of the one above it. */
static void fill_with_edges(void)
{
    add_layer((gf_rect){24 + change.first, 16, 24, 16}, 200, 255, GF_BLEND_ONE);
    add_layer((gf_rect){0, 32, 24 + change.second, 16}, 90, 255, GF_BLEND_ONE);
}

/* Every texel's centre lies between two texels of a sprite. */
static void fill_with_sprite(void)
{
    gf_image *texture;
    assert_ok(gf_image_create(2, 2, &texture, &test_error));
    for (int i = 0; i < 4; i++)
        memcpy(gf_image_at(texture, i % 2, i / 2), (uint8_t[]){(uint8_t)(200 - 60 * i), 0, 0, 255}, 4);
    gf_draw_desc sprite = test_rectangle(list, (gf_rect){0, 0, SIDE, SIDE}, 0);
    for (gf_vec2 *uv = (gf_vec2 *)sprite.texcoords.data, *past = uv + 4; uv < past; uv++)
        *uv = (gf_vec2){2 * uv->x + 0.25f + change.first / 100, 2 * uv->y + 0.25f + change.second / 100};
    sprite.texture = texture;
    sprite.filter = GF_FILTER_NEAREST;
    sprite.wrap_u = sprite.wrap_v = GF_WRAP_REPEAT;
    test_add_draw(list, &sprite);
    gf_image_destroy(texture);
}

/* It may be cut off by the far plane. */
static void fill_with_doubtful_layer(void)
{
    add_layer((gf_rect){0, 0, SIDE, SIDE}, 200, 255, GF_BLEND_ONE);
    list->draws[0].desc.matrix.m[14] = 0.9999997f + change.first;
}

static bool passes_magnified(void (*fill)(void), gf_filter filter, float first, float second)
{
    change.first = first;
    change.second = second;
    magnify(fill, filter);
    draw();
    memset(&change, 0, sizeof change);
    magnify(fill, filter);
    return judge(EACH_STEP, false) == GF_OK && !gf_is_too_wide_to_judge(&verdict);
}

static void a_tie_in_a_magnified_target_may_go_either_way_but_not_between(void **state)
{
    for (int way = 0; way < 8; way++) {
        float first = way & 1 ? 1 : -1, second = way & 2 ? 1 : -1;
        gf_filter filter = way & 4 ? GF_FILTER_NEAREST : GF_FILTER_LINEAR;
        assert_true(passes_magnified(fill_with_edges, filter, first, second));
        assert_true(passes_magnified(fill_with_sprite, filter, first, second));
    }
    assert_true(passes_magnified(fill_with_edges, GF_FILTER_NEAREST, 0, 0));
    for (int i = 0; i < 16 * 16; i++)
        gf_image_at(frame, 16 + i % 16, 32 + i / 16)[0] = 150;
    assert_true(judge(EACH_STEP, false) == GF_OK && gf_is_too_wide_to_judge(&verdict));
    assert_false(passes_magnified(fill_with_doubtful_layer, GF_FILTER_NEAREST, 1, 0));
}

static void loose_rounding_excuses_six_levels_even_in_one_pixel(void **state)
{
    assert_true(unjudged_under(12, 1, 1, 94) == 0 && unjudged_under(12, 1, 1, 93) == 1);
    assert_int_equal(unjudged_under(100, 8, 7, 10), 56);
}

static void draw_faint_layers(int count, float height)
{
    begin();
    for (int i = 0; i < count; i++)
        add_layer((gf_rect){8, 8, 12, height}, 255, 6, GF_BLEND_SRC_ALPHA);
}

static void a_quarter_of_a_hundred_faint_layers_cannot_be_missing(void **state)
{
    for (int height = 1; height <= 10; height += 9) {
        draw_faint_layers(100, (float)height);
        draw();
        assert_ok(gf_verifier_judge(verifier, list, frame, &verdict, &test_error));
        assert_int_equal(verdict.wide_pixels, 0);
        draw_faint_layers(75, (float)height);
        draw();
        draw_faint_layers(100, (float)height);
        assert_int_not_equal(gf_verifier_judge(verifier, list, frame, &verdict, &test_error), GF_OK);
    }
}

/* Two triangles share an edge through the pixel's centre, from 22.5, 22.5 to 42.5, 42.5. */
static bool may_crack(gf_traits traits, gf_vec3 left, gf_vec3 right)
{
    const gf_vec3 from = {22.5f, 22.5f, 0}, to = {42.5f, 42.5f, 0}, corners[] = {from, to, left, to, from, right};
    begin();
    gf_draw_desc mesh = test_rectangle(list, middle, 0);
    mesh.color = (gf_color){200, 0, 0, 255};
    mesh.positions =
        (gf_attribute){gf_arena_copy(&list->arena, corners, GF_COUNT(corners), sizeof *corners), sizeof *corners};
    mesh.texcoords.data = mesh.indices = NULL;
    mesh.vertex_count = mesh.index_count = GF_COUNT(corners);
    test_add_draw(list, &mesh);
    return allows(traits, 0);
}

static void only_a_renderer_that_walks_edges_may_crack_and_only_past_a_corner(void **state)
{
    const gf_vec3 left = {5, 30, 0}, right = {60, 30, 0}, clipped = {-5, 30, 0}, above = {5, 50, 0},
                  below = {60, 10, 0};
    assert_true(may_crack(ONCE, left, right) && !may_crack(ONCE, above, below));
    assert_true(!may_crack(EACH_STEP, left, right) && !may_crack(FOUR_BITS, left, right));
    assert_true(!may_crack(EACH_STEP, clipped, right) && !may_crack(FOUR_BITS, clipped, right));
}

static void a_seam_excuses_a_few_pixels_but_not_a_whole_crack(void **state)
{
    assert_true(may_crack(ONCE, (gf_vec3){5, 30, 0}, (gf_vec3){60, 30, 0}));
    draw();
    for (int lost = 1; lost <= 17; lost++) {
        gf_image_at(frame, 23 + lost, SIDE - 24 - lost)[0] = 0;
        assert_int_equal(judge(ONCE, false), lost <= 16 ? GF_OK : GF_ERROR_MISMATCH);
    }
}

/* Along the diagonal through the pixel's centre. */
static bool may_show_without_area(gf_traits traits, float from)
{
    begin();
    gf_draw_desc sliver = test_rectangle(list, middle, 0);
    memcpy((void *)sliver.positions.data, (gf_vec3[]){{from, from, 0}, {50, 50, 0}, {50, 50, 0}}, 3 * sizeof(gf_vec3));
    sliver.color = (gf_color){200, 0, 0, 255};
    sliver.index_count = 3;
    test_add_draw(list, &sliver);
    return allows(traits, 200);
}

static void a_triangle_with_no_area_may_show_only_if_it_is_clipped_to_coarse_steps(void **state)
{
    assert_true(may_show_without_area(FOUR_BITS, -10));
    assert_true(!may_show_without_area(FOUR_BITS, 10) && !may_show_without_area(EITHER_WAY, -10));
}

static void check_shortcut(uint32_t number)
{
    uint64_t random = number;
    gf_draw_list_destroy(list);
    list = test_random_list(number, TEST_LIST_ANY);
    draw();
    for (int i = 0; i < 20; i++)
        frame->pixels[test_random(&random) % gf_image_bytes(frame)] ^= 2;
    gf_status status = judge(EACH_STEP, true);
    size_t bad_pixels = verdict.bad_pixels;
    assert_int_equal(judge(EACH_STEP, false), status);
    assert_int_equal(verdict.bad_pixels, bad_pixels);
}

static void deriving_only_what_differs_finds_the_same_bad_pixels(void **state)
{
    test_cases(150, check_shortcut);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(corners_move_by_half_a_subpixel_step),
        cmocka_unit_test(corners_move_by_the_roundings_of_their_terms),
        cmocka_unit_test(near_depths_may_go_either_way),
        cmocka_unit_test(a_draw_that_may_be_left_out_cannot_take_much_of_the_frame_with_it),
        cmocka_unit_test(what_lies_exactly_in_the_near_or_far_plane_must_be_drawn),
        cmocka_unit_test(texcoords_are_off_by_their_precision),
        cmocka_unit_test(filtering_rounds_as_the_traits_say),
        cmocka_unit_test(tinting_rounds_as_the_traits_say_and_lowp_adds_a_level_to_each_value),
        cmocka_unit_test(blending_rounds_as_the_traits_say),
        cmocka_unit_test(a_tie_in_a_magnified_target_may_go_either_way_but_not_between),
        cmocka_unit_test(a_wide_range_is_noted_and_a_useless_one_passes_nothing),
        cmocka_unit_test(a_small_or_a_thin_fault_cannot_hide_where_any_color_is_allowed),
        cmocka_unit_test(a_quarter_of_a_hundred_faint_layers_cannot_be_missing),
        cmocka_unit_test(loose_rounding_excuses_six_levels_even_in_one_pixel),
        cmocka_unit_test(only_a_renderer_that_walks_edges_may_crack_and_only_past_a_corner),
        cmocka_unit_test(a_seam_excuses_a_few_pixels_but_not_a_whole_crack),
        cmocka_unit_test(a_triangle_with_no_area_may_show_only_if_it_is_clipped_to_coarse_steps),
        cmocka_unit_test(deriving_only_what_differs_finds_the_same_bad_pixels),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
