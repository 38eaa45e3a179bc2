#include "raster/canvas.h"
#include "render/renderer.h"
#include "support/random_list.h"

#include <fenv.h>

static void a_renderer_says_what_it_is(void **state)
{
    gf_renderer *renderer;
    gf_renderer_desc desc = gf_renderer_defaults();
    desc.isa = GF_ISA_SCALAR;
    assert_ok(gf_renderer_create(&desc, &renderer, &test_error));
    assert_string_equal(gf_renderer_name(renderer), "goldframe cpu (scalar)");
    assert_null(gf_renderer_gl(renderer));
    gf_renderer_destroy(renderer);

    desc.backend = GF_BACKEND_GL;
    assert_ok(gf_renderer_create(&desc, &renderer, &test_error));
    assert_string_equal(gf_renderer_name(renderer), gf_gl_name(gf_renderer_gl(renderer)));
    gf_renderer_destroy(renderer);
}

static void bad_settings_are_refused(void **state)
{
    gf_renderer *renderer;
    gf_renderer_desc desc = gf_renderer_defaults();
    desc.threads = -1;
    assert_fails(gf_renderer_create(&desc, &renderer, &test_error), GF_ERROR_ARGUMENT, "-1 threads");
    desc.isa = gf_isa_available(GF_ISA_NEON) ? GF_ISA_AVX2 : GF_ISA_NEON;
    assert_fails(gf_renderer_create(&desc, &renderer, &test_error), GF_ERROR_UNAVAILABLE, "this CPU has no");
    desc.backend = (gf_backend)2;
    assert_fails(gf_renderer_create(&desc, &renderer, &test_error), GF_ERROR_ARGUMENT, "not a gf_backend");
    assert_null(renderer);
}

static void a_frame_must_suit_its_list(void **state)
{
    gf_renderer *renderer;
    gf_image *frame;
    gf_draw_list *list;
    assert_ok(gf_renderer_create(NULL, &renderer, &test_error));
    assert_ok(gf_image_create(3, 2, &frame, &test_error));
    assert_ok(gf_draw_list_create(&list, &test_error));
    assert_fails(gf_renderer_draw(renderer, list, frame, &test_error), GF_ERROR_ARGUMENT, "gf_draw_list_begin");
    assert_ok(gf_draw_list_begin(list, 2, 3, &test_error));
    assert_fails(gf_renderer_draw(renderer, list, frame, &test_error), GF_ERROR_ARGUMENT, "is 3x2, but");
    assert_fails(gf_renderer_draw(renderer, list, NULL, &test_error), GF_ERROR_ARGUMENT, "NULL");

    assert_ok(gf_draw_list_begin(list, 3, 2, &test_error));
    memset(frame->pixels, 1, gf_image_bytes(frame));
    assert_ok(gf_renderer_draw(renderer, list, frame, &test_error));
    assert_memory_equal(frame->pixels, (uint8_t[24]){0}, gf_image_bytes(frame));

    add_pass(list, GF_TARGET_FRAME);
    gf_draw_desc draw = whole_quad(list, 0);
    draw.texture = frame;
    add_draw(list, &draw);
    assert_fails(gf_renderer_draw(renderer, list, frame, &test_error), GF_ERROR_ARGUMENT, "also the texture");
    gf_draw_list_destroy(list);
    gf_image_destroy(frame);
    gf_renderer_destroy(renderer);
}

static void check_rounding(uint32_t number)
{
    gf_draw_list *list = test_random_list(number, TEST_LIST_ANY);
    gf_image *wanted = test_render_with(GF_ISA_BEST, list);
    fesetround(FE_UPWARD);
    gf_image *got = test_render_with(GF_ISA_BEST, list);
    int after = fegetround();
    fesetround(FE_TONEAREST);
    assert_int_equal(after, FE_UPWARD);
    assert_memory_equal(got->pixels, wanted->pixels, gf_image_bytes(got));
    gf_image_destroy(got);
    gf_image_destroy(wanted);
    gf_draw_list_destroy(list);
}

static void the_callers_rounding_mode_changes_no_pixel(void **state)
{
    test_cases(40, check_rounding);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_renderer_says_what_it_is),
        cmocka_unit_test(bad_settings_are_refused),
        cmocka_unit_test(a_frame_must_suit_its_list),
        cmocka_unit_test(the_callers_rounding_mode_changes_no_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
