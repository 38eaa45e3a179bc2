#include "support/drawing.h"
#include "support/pictures.h"
#include "support/random_list.h"
#include "support/test.h"
#include "support/verify/faults.h"
#include "support/verify/random_scene.h"
#include "verify/verify.h"

#include <math.h>

static gf_renderer *cpu;
static gf_verifier *desktop, *mobile;
static gf_verdict verdict;

/* What a test judges; freed after it. */
static gf_draw_list *list;
static gf_image *frame;

static int start(void **state)
{
    cpu = test_renderer(GF_BACKEND_CPU);
    return gf_verifier_create(&(gf_verifier_desc){.profile = GF_PROFILE_DESKTOP}, &desktop, NULL) ||
           gf_verifier_create(&(gf_verifier_desc){.profile = GF_PROFILE_MOBILE}, &mobile, NULL);
}

static int finish(void **state)
{
    gf_renderer_destroy(cpu);
    gf_verifier_destroy(desktop);
    gf_verifier_destroy(mobile);
    return 0;
}

static int forget(void **state)
{
    gf_draw_list_destroy(list);
    gf_image_destroy(frame);
    list = NULL;
    frame = NULL;
    return 0;
}

static void draw(void)
{
    gf_image_destroy(frame);
    frame = test_draw_list(cpu, list);
}

static gf_status judge(gf_verifier *verifier)
{
    verdict = gf_verdict_defaults();
    return gf_verifier_judge(verifier, list, frame, &verdict, &test_error);
}

static bool is_conformant(int x, int y, gf_color color)
{
    gf_color before;
    memcpy(&before, gf_image_at(frame, x, y), sizeof before);
    memcpy(gf_image_at(frame, x, y), &color, sizeof color);
    bool conformant = judge(desktop) == GF_OK;
    memcpy(gf_image_at(frame, x, y), &before, sizeof before);
    return conformant;
}

static void add_layer(gf_rect place, float z, gf_color color, gf_depth_test test)
{
    gf_draw_desc layer = test_rectangle(list, place, z);
    layer.color = color;
    layer.depth_test = test;
    test_add_draw(list, &layer);
}

static void add_noise(gf_rect place, int side)
{
    uint64_t random = 1;
    gf_draw_desc sprite = test_rectangle(list, place, 0);
    gf_image *noise = test_random_image(&random, side, side, true);
    sprite.texture = noise;
    test_add_draw(list, &sprite);
    gf_image_destroy(noise);
}

static const gf_color black = {0, 0, 0, 255}, red = {200, 0, 0, 255}, green = {0, 200, 0, 255};

static void check_random_list(uint32_t number)
{
    list = test_random_list(number, number % 3 ? TEST_LIST_ANY : TEST_LIST_WILD);
    draw();
    /* Some have coordinates so huge that little can be judged; no pixel of those may be bad either. */
    gf_judge_options whole = {.traits = gf_traits_only(GF_TRAITS_NARROWEST), .derives_all = true};
    assert_ok(gf_verifier_judge_with(desktop, list, frame, &whole, &verdict, &test_error));
    size_t wide_on_desktop = verdict.wide_pixels;
    assert_ok(
        gf_verifier_judge_with(mobile, list, frame, &(gf_judge_options){.derives_all = true}, &verdict, &test_error));
    if (gf_is_too_wide_to_judge(&verdict))
        assert_fails(judge(mobile), GF_ERROR_LIMIT, "the frame cannot be judged");
    assert_true(verdict.wide_pixels >= wide_on_desktop);
    forget(NULL);
}

static void any_list_that_the_cpu_draws_is_conformant(void **state)
{
    test_cases(600, check_random_list);
}

static void check_random_scene(uint32_t number)
{
    gf_scene *scene = test_random_scene(number);
    list = test_begin_list(1, 1);
    assert_ok(gf_scene_draw(scene, 5, list, &test_error));
    draw();
    gf_judge_options whole = {.traits = gf_traits_only(GF_TRAITS_NARROWEST), .derives_all = true};
    assert_ok(gf_verifier_judge_with(desktop, list, frame, &whole, &verdict, &test_error));
    forget(NULL);
    gf_scene_destroy(scene);
}

static void any_scene_that_the_cpu_draws_is_conformant(void **state)
{
    test_cases(60, check_random_scene);
}

static void every_kind_of_seeded_fault_is_caught(void **state)
{
    const char *path = test_write_text(
        test_folder(), "scene.json",
        test_format("{\"size\": [120, 90], \"depth_test\": true, \"nodes\": [{\"type\": \"color\", \"size\": [15, 90]},"
                    "{\"children\": [{\"type\": \"sprite\", \"image\": \"%s\", \"position\": [60, 45], \"scale\": 2}],"
                    " \"actions\": [{\"type\": \"Waves3D\", \"grid\": [3, 2], \"amplitude\": 20}]}]}",
                    test_save_picture(test_folder(), "noise.png", frame = test_picture(64, 48, 1))));
    gf_scene *scene;
    assert_ok(gf_scene_load(path, NULL, &scene, &test_error));
    list = test_begin_list(1, 1);
    assert_ok(gf_scene_draw(scene, 20, list, &test_error));
    draw();
    assert_ok(judge(desktop));
    for (int kind = 0; kind < TEST_FAULT_CRACKS; kind++) {
        assert_true(test_fault_draw(kind, scene, 20, cpu, frame));
        assert_ok(gf_scene_draw(scene, 20, list, &test_error));
        if (judge(desktop) != GF_ERROR_MISMATCH)
            fail_msg("missed: %s", test_fault_name(kind));
    }
    gf_scene_destroy(scene);
}

static void one_level_in_one_flat_pixel_fails(void **state)
{
    list = test_begin_list(20, 10);
    add_layer((gf_rect){2, 2, 9, 4}, 0, red, GF_DEPTH_OFF);
    draw();
    assert_ok(judge(desktop));
    assert_int_equal(verdict.wide_pixels, 0);
    assert_false(is_conformant(3, 5, (gf_color){199, 0, 0, 255}));
    assert_int_equal(verdict.finding, GF_FINDING_WRONG_PIXELS);
    assert_true(verdict.pixels == 200 && verdict.bad_pixels == 1 && verdict.worst_excess == 1);
    assert_true(verdict.left == 3 && verdict.top == 5 && verdict.width == 1 && verdict.height == 1);
    assert_contains(test_error.message,
                    "at 3,5, is (199, 0, 0, 255) but may be only (200, 0, 0, 255) to (200, 0, 0, 255)");
}

static void a_centre_on_an_edge_is_in_or_out_but_never_between(void **state)
{
    list = test_begin_list(20, 10);
    add_layer((gf_rect){2.5f, 2, 9, 4}, 0, red, GF_DEPTH_OFF);
    draw();
    assert_true(is_conformant(2, 5, red) && is_conformant(2, 5, black));
    assert_false(is_conformant(2, 5, (gf_color){100, 0, 0, 255}));
    assert_false(is_conformant(1, 5, red));
}

static void a_shared_edge_is_drawn_just_once(void **state)
{
    list = test_begin_list(16, 16);
    add_layer((gf_rect){4, 4, 8, 8}, 0, (gf_color){100, 0, 0, 0}, GF_DEPTH_OFF);
    draw();
    assert_true(is_conformant(7, 7, (gf_color){100, 0, 0, 255}));
    assert_false(is_conformant(7, 7, black));
    assert_false(is_conformant(7, 7, red));
}

static void level_surfaces_tie_exactly_and_near_ones_may_go_either_way(void **state)
{
    const struct {
        float z;
        gf_depth_test test;
        bool red, green;
    } cases[] = {{3, GF_DEPTH_LESS, true, false},
                 {3, GF_DEPTH_LESS_EQUAL, false, true},
                 {3.00001f, GF_DEPTH_LESS, true, true},
                 {3.001f, GF_DEPTH_LESS, false, true},
                 {2.999f, GF_DEPTH_LESS_EQUAL, true, false}};
    for (size_t i = 0; i < GF_COUNT(cases); i++, forget(NULL)) {
        list = test_begin_list(16, 16);
        add_layer((gf_rect){1, 1, 9, 7}, 3, red, cases[i].test);
        add_layer((gf_rect){1, 1, 12, 11}, cases[i].z, green, cases[i].test);
        draw();
        assert_int_equal(is_conformant(2, 13, red), cases[i].red);
        assert_int_equal(is_conformant(2, 13, green), cases[i].green);
    }
}

/* What a renderer with 4 subpixel bits, half-float texcoords and 16-bit depth would make of the same list. */
static void only_mobile_allows_coarse_corners_texcoords_and_depth(void **state)
{
    for (int coarse = 0; coarse < 3; coarse++, forget(NULL)) {
        list = test_begin_list(64, 64);
        add_noise((gf_rect){3.03f, 2.97f, 50, 50}, 64);
        add_layer((gf_rect){55, 55, 8, 6}, 0, red, GF_DEPTH_LESS);
        add_layer((gf_rect){55, 55, 8, 6}, 0.001f, green, GF_DEPTH_LESS);
        gf_draw_list *exact;
        assert_ok(gf_draw_list_snapshot(list, &exact, &test_error));
        for (int i = 0; i < 4; i++) {
            gf_vec3 *corner = (gf_vec3 *)list->draws[0].desc.positions.data + i;
            if (coarse == 0)
                *corner = (gf_vec3){roundf(corner->x * 16) / 16, roundf(corner->y * 16) / 16, 0};
            else if (coarse == 1)
                ((gf_vec2 *)list->draws[0].desc.texcoords.data)[i].x *= 1 + 0x1p-11f;
            else
                ((gf_vec3 *)list->draws[2].desc.positions.data)[i].z = 0;
        }
        draw();
        gf_draw_list_destroy(list);
        list = exact;
        assert_int_equal(judge(desktop), GF_ERROR_MISMATCH);
        assert_ok(judge(mobile));
    }
}

static void exchange_red_and_blue(void)
{
    for (uint8_t *pixel = frame->pixels; pixel < frame->pixels + gf_image_bytes(frame); pixel += 4)
        memcpy(pixel, (uint8_t[]){pixel[2], pixel[1], pixel[0]}, 3);
}

static void assert_finding(gf_finding finding, const char *words)
{
    assert_fails(judge(desktop), GF_ERROR_MISMATCH, words);
    assert_int_equal(verdict.finding, finding);
}

/* The frame is tall enough to be judged in several strips. */
static void mistakes_in_reading_back_are_named_only_if_they_are_all_that_is_wrong(void **state)
{
    list = test_begin_list(300, 500);
    add_noise((gf_rect){10, 20, 100, 450}, 16);
    draw();
    gf_image_flip_rows(frame);
    assert_finding(GF_FINDING_UPSIDE_DOWN, "upside down");
    exchange_red_and_blue();
    assert_finding(GF_FINDING_UPSIDE_DOWN_AND_EXCHANGED, "upside down and has red and blue");
    gf_image_flip_rows(frame);
    assert_finding(GF_FINDING_RED_BLUE_EXCHANGED, "red and blue exchanged");
    gf_image_at(frame, 299, 499)[1] = 9;
    assert_finding(GF_FINDING_WRONG_PIXELS, "no conformant renderer");

    draw();
    gf_image_at(frame, 5, 5)[3] = 0;
    assert_finding(GF_FINDING_WRONG_ALPHA, "alpha");
    assert_ok(
        gf_verifier_judge_with(desktop, list, frame, &(gf_judge_options){.ignore_alpha = true}, NULL, &test_error));
    gf_image_at(frame, 5, 5)[0] ^= 128;
    gf_verifier_judge_with(desktop, list, frame, &(gf_judge_options){.ignore_alpha = true}, &verdict, &test_error);
    assert_int_equal(verdict.worst_high.a - verdict.worst_low.a, 255);

    gf_image_destroy(frame);
    frame = test_picture(600, 1000, 1);
    assert_finding(GF_FINDING_WRONG_SIZE, "size is 600x1000, but the frame's is 300x500; it was scaled");
}

static void the_nearest_conformant_frame_passes_and_differs_in_just_the_bad_pixels(void **state)
{
    list = test_random_list(7, TEST_LIST_ANY);
    gf_image *noise = test_picture(gf_draw_list_width(list), gf_draw_list_height(list), 1);
    frame = test_picture(noise->width, noise->height, 2);
    gf_verdict on_noise = gf_verdict_defaults();
    gf_judge_options options = {.nearest_conformant = frame};
    assert_int_equal(gf_verifier_judge_with(desktop, list, noise, &options, &on_noise, NULL), GF_ERROR_MISMATCH);
    size_t differing = 0;
    for (size_t i = 0; i < gf_image_bytes(frame); i += 4)
        differing += memcmp(frame->pixels + i, noise->pixels + i, 4) != 0;
    assert_int_equal(differing, on_noise.bad_pixels);
    assert_ok(judge(desktop));
    gf_image_destroy(noise);
}

static void bad_arguments_are_refused(void **state)
{
    gf_verifier *verifier;
    gf_verifier_desc desc = gf_verifier_defaults();
    desc.profile = (gf_profile)7;
    assert_fails(gf_verifier_create(&desc, &verifier, &test_error), GF_ERROR_ARGUMENT, "profile is 7");
    assert_null(verifier);
    assert_ok(gf_draw_list_create(&list, &test_error));
    frame = test_picture(4, 4, 1);
    assert_fails(judge(desktop), GF_ERROR_ARGUMENT, "gf_draw_list_begin");
}

#define TEST(test) cmocka_unit_test_teardown(test, forget)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(any_list_that_the_cpu_draws_is_conformant),
        TEST(any_scene_that_the_cpu_draws_is_conformant),
        TEST(every_kind_of_seeded_fault_is_caught),
        TEST(one_level_in_one_flat_pixel_fails),
        TEST(a_centre_on_an_edge_is_in_or_out_but_never_between),
        TEST(a_shared_edge_is_drawn_just_once),
        TEST(level_surfaces_tie_exactly_and_near_ones_may_go_either_way),
        TEST(only_mobile_allows_coarse_corners_texcoords_and_depth),
        TEST(mistakes_in_reading_back_are_named_only_if_they_are_all_that_is_wrong),
        TEST(the_nearest_conformant_frame_passes_and_differs_in_just_the_bad_pixels),
        TEST(bad_arguments_are_refused),
    };
    return cmocka_run_group_tests(tests, start, finish);
}
