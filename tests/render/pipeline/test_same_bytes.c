/* Fast forms, vector stages, threads and a watch must change no byte of what the scalar interpreter draws. */
#include "base/cpu.h"
#include "shaders.h"

#include <math.h>

static const char *const bodies[] = {
    "o = color;",
    "o = tint;",
    "o = color * tint;",
    "o = texture(image, place.xy);",
    "o = texture(image, place.xy) * color;",
    "o = texture(image, place.xy) * (color * tint);",
    "o = texture(image, place.xy) * color * tint;",
    "o = texture(image, place.xy).bgra * tint;",
    "o = vec4(color.rgb, color.a * texture(image, place.xy).a);",
    "o = texture(image, place.xy).rrra * flat_color;",
    /* The rest have no fast form. */
    "o = level_color + texture(image, place.xy, tint.x * 2.0) * 0.5;",
    "o = textureLod(image, place.xy, place.z * 3.0) + textureOffset(image, place.yx, ivec2(1, -2)) * 0.5;",
    "o = texelFetch(image, ivec2(place.xy * 9.0), int(place.z)) + vec4(textureSize(image, 1), 0, 0) / 99.0;",
    "o = textureGrad(image, place.xy, color.xy * 0.2, color.zw * 0.1);",
    "o = texture(image, place.xy); if (o.a < 0.4) discard; o.r = fwidth(place.x) * 9.0;",
    "o = fract(gl_FragCoord * 0.37); if (gl_FrontFacing) o.g = 1.0; gl_FragDepth = color.r;",
    "o = color; for (float x = fract(place.x); x < 3.0; x += 1.0) o = o.gbar * 0.9;",
    "o = texture(cube, place.xyz - 0.5);",
};
enum { FORM_COUNT = 10, CUBE_BODY = GF_COUNT(bodies) - 1, MOST_VERTICES = 60 };

static gf_glsl_program *programs[GF_COUNT(bodies)];

/* They last for all the tests, so each case also meets whatever the ones before it left behind. */
static gf_pipeline *reference, *rivals[12];
static const char *rival_names[GF_COUNT(rivals)];
static size_t rival_count, fast_states, mapped_states, general_states;

static void add_rival(gf_isa isa, int threads, bool uses_forms)
{
    assert_ok(gf_pipeline_create(isa, threads, &rivals[rival_count], &test_error));
    rivals[rival_count]->uses_no_forms = !uses_forms;
    rival_names[rival_count++] =
        test_format("%s on %d threads %s forms", gf_isa_name(isa), threads, uses_forms ? "with" : "without");
}

static int set_up(void **state)
{
    for (size_t i = 0; i < GF_COUNT(bodies); i++)
        programs[i] = link_body(bodies[i]);
    assert_ok(gf_pipeline_create(GF_ISA_SCALAR, 1, &reference, &test_error));
    reference->uses_no_forms = true;
    add_rival(GF_ISA_SCALAR, 1, true);
    for (gf_isa isa = GF_ISA_AVX2; isa <= GF_ISA_NEON; isa++) {
        if (gf_isa_available(isa)) {
            add_rival(isa, 1, true);
            add_rival(isa, 1, false);
        }
    }
    gf_isa best;
    assert_ok(gf_isa_resolve(GF_ISA_BEST, &best, &test_error));
    add_rival(best, 3, true);
    return 0;
}

static int tear_down(void **state)
{
    for (size_t i = 0; i < GF_COUNT(bodies); i++)
        gf_glsl_program_free(programs[i]);
    for (size_t i = 0; i < rival_count; i++)
        gf_pipeline_destroy(rivals[i]);
    gf_pipeline_destroy(reference);
    return 0;
}

typedef struct game {
    uint64_t random;
    bool is_wild;
    gf_pipeline *pipeline;
    gf_framebuffer targets[2];
} game;

static int any_int(game *self, int low, int high)
{
    return test_random_int(&self->random, low, high);
}

static bool one_in(game *self, int count)
{
    return any_int(self, 1, count) == 1;
}

static float any_float(game *self, float low, float high)
{
    static const float wild[] = {0, -0.0f, 1e-42f, 1e-20f, 1e6f, -1e9f, 1e20f, -3e38f, INFINITY, -INFINITY, NAN};
    if (self->is_wild && one_in(self, 40))
        return wild[any_int(self, 0, (int)GF_COUNT(wild) - 1)];
    return test_random_float(&self->random, low, high);
}

/* White, bytes, nearly bytes, or anything. */
static void any_color(game *self, float color[4])
{
    int kind = any_int(self, 0, 3);
    for (int i = 0; i < 4; i++) {
        color[i] = kind == 0 ? 1 : kind == 3 ? any_float(self, -0.1f, 1.2f) : (float)any_int(self, 0, 255) / 255;
        if (kind == 2)
            color[i] += any_float(self, -0.003f, 0.003f) / 255;
    }
}

static gf_sampler any_sampler(game *self, bool is_cube, gf_image *images[GF_CUBE_FACES * 4])
{
    gf_sampler sampler = plain_sampler(images, one_in(self, 3) ? any_int(self, 0, 4) : 1);
    int width = one_in(self, 2) ? 32 : any_int(self, 1, 70), height = is_cube ? width : any_int(self, 1, 40);
    int faces = is_cube ? GF_CUBE_FACES : 1;
    bool opaque = one_in(self, 2);
    for (int i = 0; i < sampler.level_count * faces; i++)
        images[i] = test_random_image(&self->random, gf_max_int(width >> i / faces, 1),
                                      gf_max_int(height >> i / faces, 1), opaque);
    sampler.is_cube = is_cube;
    sampler.is_seamless = one_in(self, 2);
    sampler.mag_filter = one_in(self, 4) ? GF_FILTER_NEAREST : GF_FILTER_LINEAR;
    sampler.min_filter = one_in(self, 6) ? (gf_filter)!sampler.mag_filter : sampler.mag_filter;
    sampler.mipmap = (gf_mipmap)any_int(self, 0, 2);
    int last_wrap = one_in(self, 2)   ? 0
                    : one_in(self, 2) ? GF_SAMPLER_MIRRORED_REPEAT
                                      : GF_SAMPLER_MIRROR_CLAMP_TO_EDGE;
    sampler.wrap_s = (gf_sampler_wrap)any_int(self, 0, last_wrap);
    sampler.wrap_t = (gf_sampler_wrap)any_int(self, 0, last_wrap);
    sampler.border = (gf_color){9, 200, 70, 130};
    for (int i = 0, swizzles = one_in(self, 4); swizzles && i < 4; i++)
        sampler.swizzle[i] = (gf_swizzle)any_int(self, 0, GF_SWIZZLE_ONE);
    if (!is_cube && one_in(self, 12)) { /* perhaps the one being drawn to */
        sampler.images = &self->targets[0].color;
        sampler.level_count = 1;
    } else if (!is_cube && one_in(self, 20)) {
        sampler.depths = self->targets[1].depth;
    }
    return sampler;
}

/* Six vertices, in pixels: a sprite that lies texel on pixel, or is turned, or is crumpled in perspective too. */
static void any_quad(game *self, gf_viewport view, gf_target_size texture, test_vertex *vertices)
{
    int kind = any_int(self, 0, 3);
    float reach = one_in(self, 2) ? 0.3f : 3, steps[4] = {1, 0, 0, 1}, color[4];
    float left = (float)any_int(self, -9, view.width), bottom = (float)any_int(self, -9, view.height);
    for (int i = 0; kind > 0 && i < 4; i++)
        steps[i] = any_float(self, -reach, reach);
    float repeats = kind > 0 && one_in(self, 3) ? (float)any_int(self, 0, 3) : 1,
          w = one_in(self, 2) ? 1 : any_float(self, 1, 500);
    bool is_shaded = one_in(self, 5);
    any_color(self, color);
    test_vertex corners[4];
    for (int i = 0; i < 4; i++) {
        float u = (float)(i & 1), v = (float)(i >> 1), x = u * (float)texture.width, y = v * (float)texture.height;
        w = kind == 3 ? any_float(self, -0.2f, 2) : w;
        float z = any_float(self, -1.1f, 1.1f), level = any_float(self, -0.5f, 2);
        corners[i] =
            (test_vertex){{((left + steps[0] * x + steps[1] * y) * 2 / (float)view.width - 1) * w,
                           ((bottom + steps[2] * x + steps[3] * y) * 2 / (float)view.height - 1) * w, z * w, w},
                          {u * repeats - (repeats > 1 ? 0.7f : 0), v * repeats, level, 1},
                          {0}};
        if (is_shaded)
            any_color(self, color);
        memcpy(corners[i].color, color, sizeof color);
    }
    for (int i = 0; i < 6; i++)
        vertices[i] = corners[i < 3 ? i : 6 - i];
}

static gf_fixed_state any_state(game *self, gf_target_size size)
{
    gf_draw_desc draw = gf_draw_defaults();
    if (one_in(self, 2))
        test_random_state(&self->random, size, &draw);
    if (one_in(self, 4))
        draw.depth_test = GF_DEPTH_LESS;
    gf_pass_desc pass = gf_pass_defaults();
    gf_fixed_state state = gf_fixed_state_of(&pass, &draw);
    if (one_in(self, 8)) {
        state.alpha_func = (gf_compare_func)any_int(self, GF_FUNC_NEVER, GF_FUNC_ALWAYS);
        state.alpha_reference = (uint8_t)any_int(self, 0, 255);
    }
    return state;
}

static void any_draw(game *self, const gf_framebuffer *target, gf_target_size size)
{
    int body = any_int(self, 0, one_in(self, 2) ? FORM_COUNT - 1 : CUBE_BODY);
    gf_image *images[GF_CUBE_FACES * 4] = {0};
    gf_sampler sampler = any_sampler(self, body == CUBE_BODY, images);
    bool is_deep = one_in(self, 6);
    for (size_t i = 0; is_deep && i < GF_COUNT(images) && images[i]; i++) {
        assert_ok(gf_deep_create(images[i], NULL, &test_error));
        for (size_t at = 0; at < gf_image_bytes(images[i]); at++)
            images[i]->floats[at] = (float)images[i]->pixels[at] / 200 - 0.1f;
    }
    float tint[4];
    any_color(self, tint);
    gf_draw_call call = {
        .viewport = {0, 0, size.width, size.height}, .depth_far = 1, .shader = specialize(programs[body], tint)};
    call.state = any_state(self, size);
    if (one_in(self, 4))
        call.viewport = (gf_viewport){-7, 5, size.width + 3, size.height};
    call.cull = one_in(self, 5) ? GF_CULL_BACK : GF_CULL_NONE;
    call.front_is_clockwise = one_in(self, 2);
    call.offset_factor = one_in(self, 8) ? 2 : 0;
    call.triangle_count = 2 * (size_t)any_int(self, 1, MOST_VERTICES / 6);
    call.vertex_count = 3 * call.triangle_count;
    test_vertex vertices[MOST_VERTICES];
    /* Draws that are alike share a state, though never in the reference. */
    do {
        for (size_t i = 0; i < call.vertex_count; i += 6)
            any_quad(self, call.viewport, images[0] ? (gf_target_size){images[0]->width, images[0]->height} : size,
                     vertices + i);
        assert_ok(draw_vertices(self->pipeline, target, call, programs[body], vertices, sampler));
        if (self->pipeline == reference)
            assert_ok(gf_pipeline_flush(reference, &test_error));
        call.state = one_in(self, 4) ? any_state(self, size) : call.state;
        call.viewport.x += one_in(self, 4);
        sampler.swizzle[0] = one_in(self, 4) ? GF_SWIZZLE_BLUE : sampler.swizzle[0];
    } while (one_in(self, 3));
    gf_shader_release(call.shader);
    for (size_t i = 0; i < GF_COUNT(images); i++)
        gf_image_destroy(images[i]);
    if (self->pipeline == rivals[0] && self->pipeline->state_count > 0) {
        const gf_draw_state *last = &self->pipeline->states[self->pipeline->state_count - 1];
        ++*(last->program ? &general_states : last->map ? &mapped_states : &fast_states);
    }
}

static void any_clear(game *self, const gf_framebuffer *target, gf_target_size size)
{
    gf_fixed_state state = any_state(self, size);
    gf_clear_call clear = {.color = {90, 3, 200, 77},
                           .masked_channels = state.masked_channels,
                           .stencil = 1,
                           .scissor_test = state.scissor_test,
                           .scissor = state.scissor};
    clear.clears_color = one_in(self, 2);
    clear.clears_depth = !one_in(self, 3);
    clear.depth = any_float(self, 0.5f, 1.2f);
    clear.stencil_mask = (uint8_t)any_int(self, -1, 1);
    assert_ok(gf_pipeline_clear(self->pipeline, target, &clear, &test_error));
}

static void ignore(void *context, size_t number, bool is_clear, size_t triangle, const gf_fragment *fragment)
{
}

static gf_srgb srgb;

static game play(gf_pipeline *pipeline, uint32_t number)
{
    game self = {.random = number, .is_wild = number % 5 == 0, .pipeline = pipeline};
    gf_target_size size = {any_int(&self, 1, 150), any_int(&self, 1, 60)};
    for (int i = 0; i < 2; i++) {
        gf_framebuffer *target = &self.targets[i];
        target->is_window = i == 1;
        target->has_no_alpha = one_in(&self, 3);
        target->has_depth = !one_in(&self, 6);
        target->has_stencil = !one_in(&self, 6);
        target->color = test_random_image(&self.random, size.width, size.height, target->has_no_alpha);
        target->precision = one_in(&self, 5) ? GF_PRECISION_HALF : GF_PRECISION_BYTES;
        target->srgb = !target->precision && one_in(&self, 6) ? &srgb : NULL;
        if (target->precision)
            assert_ok(gf_deep_create(target->color, NULL, &test_error));
        for (size_t at = 3; target->precision && at < gf_image_bytes(target->color); at += 4)
            target->color->floats[at] = 1;
        int spare = one_in(&self, 6) ? any_int(&self, -20, 20) : 0;
        assert_ok(gf_depth_buffer_create(gf_max_int(size.width + spare, 1), gf_max_int(size.height + spare, 1),
                                         &target->depth, &test_error));
        any_clear(&self, target, size);
    }
    gf_pipeline_watch watch = {self.targets[0].color, 0, size.height / 2, ignore, NULL, NULL};
    assert_ok(gf_pipeline_set_watch(pipeline, pipeline == rivals[rival_count - 1] && number % 2 ? &watch : NULL,
                                    &test_error));
    for (int calls = 0, index = 0; calls < 12; calls++) {
        index ^= one_in(&self, 5);
        gf_framebuffer target = self.targets[index];
        if (one_in(&self, 15))
            target.color = NULL;
        else if (one_in(&self, 15))
            target.depth = NULL;
        (one_in(&self, 6) ? any_clear : any_draw)(&self, &target, size);
    }
    assert_ok(gf_pipeline_set_watch(pipeline, NULL, &test_error));
    return self;
}

static void end_game(game *self)
{
    for (int i = 0; i < 2; i++) {
        gf_image_destroy(self->targets[i].color);
        gf_depth_buffer_destroy(self->targets[i].depth);
    }
}

static void assert_same(const char *name, const gf_framebuffer *got, const gf_framebuffer *wanted)
{
    for (size_t at = 0; at < gf_image_bytes(got->color); at++) {
        if (got->color->pixels[at] != wanted->color->pixels[at])
            fail_msg("%s gives %d, not %d, in byte %zu", name, got->color->pixels[at], wanted->color->pixels[at], at);
        if (got->precision && got->color->floats[at] != wanted->color->floats[at] &&
            !(isnan(got->color->floats[at]) && isnan(wanted->color->floats[at])))
            fail_msg("%s gives another float %zu", name, at);
        if (got->has_no_alpha && at % 4 == 3)
            assert_int_equal(got->color->pixels[at], 255);
    }
    for (int row = 0; row < got->depth->height; row++)
        for (int column = 0; column < got->depth->width; column++)
            if (*gf_depth_buffer_at(got->depth, column, row) != *gf_depth_buffer_at(wanted->depth, column, row))
                fail_msg("%s gives another depth or stencil at %d,%d", name, column, row);
}

static void check_game(uint32_t number)
{
    game wanted = play(reference, number);
    for (size_t i = 0; i < rival_count; i++) {
        game got = play(rivals[i], number);
        assert_same(rival_names[i], &got.targets[0], &wanted.targets[0]);
        assert_same(rival_names[i], &got.targets[1], &wanted.targets[1]);
        end_game(&got);
    }
    end_game(&wanted);
}

static void random_games_give_the_scalar_interpreters_bytes(void **state)
{
    gf_srgb_init(&srgb);
    test_cases(300, check_game);
    if (!getenv("GOLDFRAME_TEST_CASE"))
        assert_true(fast_states > 100 && mapped_states > 100 && general_states > 100);
}

static void the_products_have_fast_forms(void **state)
{
    for (size_t i = 0; i < GF_COUNT(bodies); i++) {
        gf_shader *shader = specialize(programs[i], (float[]){0.3f, 0.5f, 1, 0.9f});
        assert_int_equal(gf_shader_fast_form(shader) != NULL, i < FORM_COUNT);
        gf_shader_release(shader);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_products_have_fast_forms),
        cmocka_unit_test(random_games_give_the_scalar_interpreters_bytes),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
