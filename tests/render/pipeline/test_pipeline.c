/* The rules that llvmpipe cannot witness here: queueing, clears, depths, a pixel's history, and limits. */
#include "base/cpu.h"
#include "shaders.h"

enum { SIDE = 32 };

static gf_pipeline *pipeline;
static gf_framebuffer window;

static int set_up(void **state)
{
    gf_isa best;
    assert_ok(gf_isa_resolve(GF_ISA_BEST, &best, &test_error));
    window = (gf_framebuffer){.has_depth = true, .has_stencil = true, .is_window = true};
    assert_ok(gf_image_create(SIDE, SIDE, &window.color, &test_error));
    assert_ok(gf_depth_buffer_create(SIDE, SIDE, &window.depth, &test_error));
    return gf_pipeline_create(best, 2, &pipeline, &test_error) != GF_OK;
}

static int tear_down(void **state)
{
    gf_pipeline_destroy(pipeline);
    gf_image_destroy(window.color);
    gf_depth_buffer_destroy(window.depth);
    return 0;
}

static gf_draw_call whole_window(void)
{
    return (gf_draw_call){.vertex_count = 3,
                          .triangle_count = 1,
                          .viewport = {0, 0, SIDE, SIDE},
                          .depth_far = 1,
                          .state = gf_fixed_state_defaults()};
}

static gf_status draw_with(const char *body, gf_draw_call call, const test_vertex *vertices, gf_sampler sampler)
{
    gf_glsl_program *program = link_body(body);
    call.shader = specialize(program, (float[4]){0});
    gf_status status = draw_vertices(pipeline, &window, call, program, vertices, sampler);
    gf_shader_release(call.shader);
    gf_glsl_program_free(program);
    return status;
}

/* One triangle over all the viewport, across which `place` goes from 0 to 1. */
static void cover(const char *body, gf_draw_call call, float z, gf_sampler sampler)
{
    const test_vertex corners[] = {
        {{-1, -1, z, 1}, {0, 0}, {0}}, {{3, -1, z, 1}, {2, 0}, {0}}, {{-1, 3, z, 1}, {0, 2}, {0}}};
    assert_ok(draw_with(body, call, corners, sampler));
}

static void clear_all(void)
{
    gf_clear_call clear = {.clears_color = true,
                           .clears_depth = true,
                           .color = {1, 2, 3, 4},
                           .depth = 1,
                           .stencil = 0x55,
                           .stencil_mask = 255};
    assert_ok(gf_pipeline_clear(pipeline, &window, &clear, &test_error));
}

static uint32_t pixel_at(int column, int row)
{
    assert_ok(gf_pipeline_flush_image(pipeline, window.color, &test_error));
    const uint8_t *bytes = gf_image_at(window.color, column, row);
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

static uint32_t word_at(int column, int row)
{
    assert_ok(gf_pipeline_flush(pipeline, &test_error));
    return *gf_depth_buffer_at(window.depth, column, row);
}

static void a_clear_keeps_to_its_scissor_and_masks(void **state)
{
    clear_all();
    gf_clear_call clear = {.clears_color = true,
                           .color = {9, 9, 9, 9},
                           .masked_channels = GF_CHANNEL_GREEN,
                           .stencil = 0xff,
                           .stencil_mask = 0x0f,
                           .scissor_test = true,
                           .scissor = {2, 0, 99, 3}};
    assert_ok(gf_pipeline_clear(pipeline, &window, &clear, &test_error));
    assert_int_equal(pixel_at(2, SIDE - 3), 0x09020909);
    assert_int_equal(pixel_at(1, SIDE - 3), 0x01020304);
    assert_int_equal(pixel_at(2, SIDE - 4), 0x01020304);
    assert_int_equal(word_at(2, SIDE - 3), 0x5fffffff);
    assert_ok(gf_pipeline_clear(pipeline, &window, &(gf_clear_call){.clears_depth = true}, &test_error));
    assert_int_equal(word_at(2, SIDE - 3), 0x5f000000);
    assert_int_equal(word_at(0, 0), 0x55000000);
}

static void depth_follows_the_range_the_offset_and_the_shader(void **state)
{
    gf_draw_call call = whole_window();
    call.state.depth_test = true;
    call.state.depth_func = GF_FUNC_ALWAYS;
    call.depth_near = 0.5f;
    call.depth_far = 0;
    cover("o = vec4(1.0);", call, 0, (gf_sampler){0});
    assert_int_equal(word_at(5, 5), 0x400000);
    call.offset_units = -3;
    cover("o = vec4(1.0);", call, 0, (gf_sampler){0});
    assert_int_equal(word_at(5, 5), 0x400000 - 6);
    cover("o = vec4(1.0); gl_FragDepth = 0.2;", call, 0, (gf_sampler){0});
    assert_int_equal(word_at(5, 5), 0x333333);

    gf_sampler depths = plain_sampler(NULL, 0);
    depths.depths = window.depth;
    depths.swizzle[3] = GF_SWIZZLE_ONE;
    cover("o = texture(image, place.xy);", call, 0, depths);
    assert_int_equal(pixel_at(5, 5), 0x333333ff);
}

static void a_clipped_varying_without_perspective_is_straight_on_the_screen(void **state)
{
    const test_vertex corners[] = {{{-1, -1, 0, 1}, {0}, {0}}, {{15, -5, 0, 5}, {0}, {2}}, {{-2, 6, 0, 2}, {0}, {0}}};
    assert_ok(draw_with("o = level_color;", whole_window(), corners, (gf_sampler){0}));
    for (int column = 0; column < SIDE; column++)
        assert_int_equal(pixel_at(column, 9) >> 24, (255 * (2 * column + 1) + SIDE) / (2 * SIDE));
}

static void a_point_has_its_coordinates_and_passes_the_viewport(void **state)
{
    const float corners[] = {0, 0, 0, 1, 0, 0, 8, 0, 0, 1, 1, 0, 0, 8, 0, 1, 0, 1};
    gf_glsl_program *program = link_body("o = vec4(gl_PointCoord, gl_FrontFacing, 1.0);");
    gf_draw_call call = whole_window();
    call.viewport = (gf_viewport){9, 9, 1, 1};
    call.vertices = corners;
    call.stride = 6;
    call.has_point_coord = call.is_in_window_space = call.front_is_clockwise = true;
    call.shader = specialize(program, (float[4]){0});
    assert_ok(gf_pipeline_draw(pipeline, &window, &call, &test_error));
    gf_shader_release(call.shader);
    gf_glsl_program_free(program);
    assert_int_equal(pixel_at(2, SIDE - 1), 0x5010ffff);
}

static void a_draw_samples_its_own_target_as_it_was_before(void **state)
{
    cover("o = vec4(place.xy, 0.0, 1.0);", whole_window(), 0, (gf_sampler){0});
    cover("o = texture(image, place.xy);", whole_window(), 0, plain_sampler(&window.color, 1));
    for (int row = 0; row < SIDE; row++) /* it is turned over */
        assert_int_equal(pixel_at(0, row) >> 16 & 255, (255 * (2 * row + 1) + SIDE) / (2 * SIDE));
}

static void an_incomplete_texture_is_opaque_black(void **state)
{
    cover("o = texture(image, place.xy);", whole_window(), 0, plain_sampler(NULL, 0));
    assert_int_equal(pixel_at(0, 0), 0x000000ff);
}

static void add_event(void *context, size_t number, bool is_clear, size_t triangle, const gf_fragment *fragment)
{
    gf_buffer_printf(context, "%zu %s %d>%d; ", number, is_clear ? "clear" : gf_fragment_result_name(fragment->result),
                     fragment->before.r, fragment->after.r);
}

static void a_watch_is_told_each_fate_in_order(void **state)
{
    gf_buffer told = {0};
    assert_ok(gf_pipeline_set_watch(pipeline, &(gf_pipeline_watch){window.color, 3, 20, add_event, &told, NULL},
                                    &test_error));
    clear_all();
    static const char *const bodies[] = {"o = vec4(0.2);", "o = place; if (place.x < 0.5) discard;", "o = sqrt(place);",
                                         "o = vec4(1.0);"};
    gf_draw_call call = whole_window();
    call.state.depth_test = true;
    call.state.stencil[0].func = call.state.stencil[1].func = GF_FUNC_NEVER;
    for (call.number = 1; call.number <= GF_COUNT(bodies); call.number++) {
        call.state.stencil_test = call.number == 4;
        cover(bodies[call.number - 1], call, 0, (gf_sampler){0});
    }
    assert_string_equal(told.data,
                        "0 clear 0>1; 1 drawn 1>51; 2 discarded 51>51; 3 failed_depth 51>51; 4 failed_stencil 51>51; ");
    gf_buffer_free(&told);
}

static void an_endless_loop_names_its_call(void **state)
{
    gf_draw_call call = whole_window();
    call.number = 77;
    cover("o = place; while (o.x < 9.0) o.y += 1.0;", call, 0, (gf_sampler){0});
    assert_fails(gf_pipeline_flush(pipeline, &test_error), GF_ERROR_LIMIT, "call 77 loops more than 65536 times");
    clear_all();
    assert_int_equal(pixel_at(0, 0), 0x01020304);
}

static void the_queue_stays_small_and_loses_no_triangle(void **state)
{
    enum { TRIANGLES = 40000 };
    test_vertex *vertices = gf_alloc(3 * TRIANGLES, sizeof *vertices);
    assert_non_null(vertices);
    for (size_t i = 0; i < 3 * TRIANGLES; i++)
        vertices[i] = (test_vertex){{i % 3 == 1 ? -0.9f : -1, i % 3 == 2 ? 0.9f : 1, 0, 1}, {0}, {(float)(i / 3 % 2)}};
    gf_draw_call call = whole_window();
    call.vertex_count = 3 * (call.triangle_count = TRIANGLES);
    call.state.stencil_test = true;
    call.state.stencil[0].pass = call.state.stencil[1].pass = GF_STENCIL_INCREMENT_WRAP;
    for (int i = 0; i < 3; i++) {
        assert_ok(draw_with("o = color;", call, vertices, (gf_sampler){0}));
        assert_true(pipeline->bins.count < TRIANGLES / 2 && pipeline->arena_bytes < 3 * TRIANGLES * 100);
    }
    assert_int_equal(word_at(0, 0) >> GF_STENCIL_SHIFT, 3 * TRIANGLES % 256);
    gf_free(vertices);
}

static void a_smaller_level_is_the_mean_of_four(void **state)
{
    gf_image *large, *small;
    const uint8_t texels[] = {0, 9, 0, 255, 100, 9, 0, 255, 40, 9, 0, 255, 60, 9, 200, 255};
    assert_ok(gf_image_from_pixels(2, 2, texels, 0, &large, &test_error));
    assert_ok(gf_image_create(1, 1, &small, &test_error));
    gf_texture_reduce(&(gf_reduction){.from = large}, small);
    assert_memory_equal(small->pixels, ((uint8_t[]){50, 9, 50, 255}), 4);
    gf_image_destroy(large);
    gf_image_destroy(small);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_clear_keeps_to_its_scissor_and_masks),
        TEST(depth_follows_the_range_the_offset_and_the_shader),
        TEST(a_clipped_varying_without_perspective_is_straight_on_the_screen),
        TEST(a_point_has_its_coordinates_and_passes_the_viewport),
        TEST(a_draw_samples_its_own_target_as_it_was_before),
        TEST(an_incomplete_texture_is_opaque_black),
        TEST(a_watch_is_told_each_fate_in_order),
        TEST(an_endless_loop_names_its_call),
        TEST(the_queue_stays_small_and_loses_no_triangle),
        TEST(a_smaller_level_is_the_mean_of_four),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
