/* Each kind of input and lookup, on a floor in perspective, beside llvmpipe's drawing of it. */
#include "base/cpu.h"
#include "render/gl/context.h"
#include "shaders.h"

enum { WIDTH = 200, HEIGHT = 150, SIDE = 64, LEVELS = 7 };
enum { GL_CUBE = 0x8513, GL_FIRST_FACE = 0x8515, GL_SEAMLESS = 0x884F, GL_MAX_LEVEL = 0x813D, GL_SWIZZLE_R = 0x8E42 };

static gf_gl_context context;
static gf_gl_api gl;
static gf_pipeline *pipeline;

static const test_vertex floor_corners[] = {
    {{-2.3f, -1.2f, -0.9f, 0.9f}, {-0.6f, -0.4f, 1.4f, 0}, {1, 0, 0.2f, 1}},
    {{2.1f, -0.9f, -0.8f, 1.1f}, {1.7f, -0.3f, -0.6f, 0}, {0, 1, 0.4f, 0.5f}},
    {{-5.1f, 6.2f, 6, 7}, {-1.1f, 4.2f, -0.9f, 0}, {0.3f, 0.1f, 1, 0}},
    {{-5.1f, 6.2f, 6, 7}, {-1.1f, 4.2f, -0.9f, 0}, {0.3f, 0.1f, 1, 0}},
    {{5.5f, 7.7f, 9, 8}, {4.4f, 0.1f, 1.9f, 0}, {0.9f, 0.8f, 0.1f, 0.7f}},
    {{2.1f, -0.9f, -0.8f, 1.1f}, {1.7f, -0.3f, -0.6f, 0}, {0, 1, 0.4f, 0.5f}},
};

static int set_up(void **state)
{
    setenv("GALLIUM_DRIVER", "llvmpipe", 1);
    setenv("LIBGL_ALWAYS_SOFTWARE", "1", 1);
    assert_ok(gf_gl_context_open(&context, &gl, &test_error));
    unsigned framebuffer, color, array, buffer;
    gl.GenFramebuffers(1, &framebuffer);
    gl.BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl.GenRenderbuffers(1, &color);
    gl.BindRenderbuffer(GL_RENDERBUFFER, color);
    gl.RenderbufferStorage(GL_RENDERBUFFER, GL_RGBA8, WIDTH, HEIGHT);
    gl.FramebufferRenderbuffer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, color);
    gl.Viewport(0, 0, WIDTH, HEIGHT);
    gl.GenVertexArrays(1, &array);
    gl.BindVertexArray(array);
    gl.GenBuffers(1, &buffer);
    gl.BindBuffer(GL_ARRAY_BUFFER, buffer);
    gl.BufferData(GL_ARRAY_BUFFER, sizeof floor_corners, floor_corners, GL_STATIC_DRAW);
    for (unsigned i = 0; i < 3; i++) {
        gl.EnableVertexAttribArray(i);
        gl.VertexAttribPointer(i, 4, GL_FLOAT, false, sizeof(test_vertex),
                               (const void *)(i * 4 * sizeof(float))); /* NOLINT(performance-no-int-to-ptr) */
    }
    gf_isa best;
    assert_ok(gf_isa_resolve(GF_ISA_BEST, &best, &test_error));
    return gf_pipeline_create(best, 1, &pipeline, &test_error) != GF_OK;
}

static int tear_down(void **state)
{
    gf_pipeline_destroy(pipeline);
    context.provider->make_current(&context, false);
    gf_gl_context_close(&context);
    return 0;
}

static void upload(const gf_sampler *sampler)
{
    static const int wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, 0x8370, 0x812D, 0, 0x8743};
    unsigned texture, target = sampler->is_cube ? GL_CUBE : GL_TEXTURE_2D;
    int faces = sampler->is_cube ? GF_CUBE_FACES : 1, is_linear = sampler->min_filter == GF_FILTER_LINEAR;
    gl.GenTextures(1, &texture);
    gl.BindTexture(target, texture);
    for (int i = 0; i < sampler->level_count * faces; i++)
        gl.TexImage2D(sampler->is_cube ? GL_FIRST_FACE + (unsigned)(i % faces) : target, i / faces, GL_RGBA8,
                      sampler->images[i]->width, sampler->images[i]->height, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                      sampler->images[i]->pixels);
    gl.TexParameteri(target, GL_MAX_LEVEL, sampler->level_count - 1);
    gl.TexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST + (sampler->mag_filter == GF_FILTER_LINEAR));
    gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER,
                     (sampler->mipmap ? 0x26FE + 2 * (int)sampler->mipmap : GL_NEAREST) + is_linear);
    gl.TexParameteri(target, GL_TEXTURE_WRAP_S, wraps[sampler->wrap_s]);
    gl.TexParameteri(target, GL_TEXTURE_WRAP_T, wraps[sampler->wrap_t]);
    for (unsigned i = 0; i < 4; i++)
        gl.TexParameteri(target, GL_SWIZZLE_R + i,
                         (int)sampler->swizzle[i] +
                             (sampler->swizzle[i] < GF_SWIZZLE_ZERO ? GL_RED : -GF_SWIZZLE_ZERO));
    (sampler->is_seamless ? gl.Enable : gl.Disable)(GL_SEAMLESS);
}

static void draw_by_gl(const char *body, const gf_sampler *sampler, gf_image *image)
{
    const char *sources[] = {test_format(FRAGMENT_SHADER, body), VERTEX_SHADER};
    unsigned program = gl.CreateProgram();
    for (unsigned i = 0; i < 2; i++) {
        unsigned shader = gl.CreateShader(GL_FRAGMENT_SHADER + i);
        gl.ShaderSource(shader, 1, &sources[i], NULL);
        gl.CompileShader(shader);
        gl.AttachShader(program, shader);
    }
    gl.LinkProgram(program);
    gl.UseProgram(program);
    upload(sampler);
    gl.Clear(GL_COLOR_BUFFER_BIT);
    gl.DrawArrays(GL_TRIANGLES, 0, GF_COUNT(floor_corners));
    gl.ReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    assert_int_equal(gl.GetError(), 0);
}

static void draw_by_pipeline(const char *body, const gf_sampler *sampler, const gf_framebuffer *target)
{
    gf_glsl_program *program = link_body(body);
    gf_draw_call call = {.vertex_count = GF_COUNT(floor_corners),
                         .triangle_count = 2,
                         .viewport = {0, 0, WIDTH, HEIGHT},
                         .depth_far = 1,
                         .shader = specialize(program, (float[4]){0}),
                         .state = gf_fixed_state_defaults()};
    assert_ok(draw_vertices(pipeline, target, call, program, floor_corners, *sampler));
    assert_ok(gf_pipeline_flush(pipeline, &test_error));
    gf_shader_release(call.shader);
    gf_glsl_program_free(program);
}

/* At most 1% of the pixels are off by more than 2 levels, and 0.1% by more than 8. The textures are noise. */
static void assert_follows(const char *body, gf_sampler sampler)
{
    gf_image *images[LEVELS * GF_CUBE_FACES] = {0};
    int faces = sampler.is_cube ? GF_CUBE_FACES : 1;
    uint64_t random = 5;
    for (int i = 0; i < sampler.level_count * faces; i++)
        images[i] = test_random_image(&random, SIDE >> i / faces,
                                      gf_max_int((faces > 1 ? SIDE : SIDE / 2) >> i / faces, 1), false);
    sampler.images = images;
    for (int is_window = 0; is_window < (gl.FramebufferParameteri ? 2 : 1); is_window++) {
        gf_image *ours, *theirs;
        assert_ok(gf_image_create(WIDTH, HEIGHT, &ours, &test_error));
        assert_ok(gf_image_create(WIDTH, HEIGHT, &theirs, &test_error));
        if (gl.FramebufferParameteri)
            gl.FramebufferParameteri(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, is_window);
        draw_by_gl(body, &sampler, theirs);
        if (is_window)
            gf_image_flip_rows(theirs);
        draw_by_pipeline(body, &sampler, &(gf_framebuffer){.color = ours, .is_window = is_window});
        int past_2 = 0, past_8 = 0, drawn = 0;
        for (size_t at = 0; at < gf_image_bytes(ours); at += 4) {
            int worst = 0;
            for (size_t i = at; i < at + 4; i++)
                worst = gf_max_int(worst, abs(ours->pixels[i] - theirs->pixels[i]));
            past_2 += worst > 2;
            past_8 += worst > 8;
            drawn += memcmp(theirs->pixels + at, &(gf_color){0}, 4) != 0;
        }
        if (drawn < 1000 || past_2 * 100 > WIDTH * HEIGHT || past_8 * 1000 > WIDTH * HEIGHT)
            fail_msg("%s: of %d pixels, %d are off by over 2 and %d by over 8", body, drawn, past_2, past_8);
        gf_image_destroy(ours);
        gf_image_destroy(theirs);
    }
    for (size_t i = 0; i < GF_COUNT(images); i++)
        gf_image_destroy(images[i]);
}

static void inputs_follow(void **state)
{
    static const char *const bodies[] = {
        "o = color;",
        "o = flat_color;",
        "o = vec4(gl_FragCoord.xy / 200.0, gl_FragCoord.zw);",
        "o = gl_FrontFacing ? color : color.bgra; if (place.x > 2.0) discard;",
        "o = vec4(dFdx(place.xy), dFdy(place.xy)) * 4.0 + 0.5;",
    };
    for (size_t i = 0; i < GF_COUNT(bodies); i++)
        assert_follows(bodies[i], plain_sampler(NULL, 1));
}

static void filters_follow(void **state)
{
    for (int i = 0; i < 12; i++) {
        gf_sampler sampler = plain_sampler(NULL, i < 8 ? LEVELS : 3);
        sampler.wrap_s = sampler.wrap_t = GF_SAMPLER_REPEAT;
        sampler.min_filter = (gf_filter)(i & 1);
        sampler.mag_filter = (gf_filter)(i >> 1 & 1);
        sampler.mipmap = (gf_mipmap)(i / 4);
        assert_follows("o = texture(image, place.xy);", sampler);
    }
}

static void wraps_and_swizzles_follow(void **state)
{
    static const gf_sampler_wrap wraps[] = {GF_SAMPLER_CLAMP_TO_EDGE, GF_SAMPLER_MIRRORED_REPEAT,
                                            GF_SAMPLER_CLAMP_TO_BORDER, GF_SAMPLER_MIRROR_CLAMP_TO_EDGE};
    for (size_t i = 0; i < 2 * GF_COUNT(wraps); i++) {
        gf_sampler sampler = plain_sampler(NULL, 1);
        sampler.wrap_s = sampler.wrap_t = wraps[i / 2];
        sampler.min_filter = sampler.mag_filter = (gf_filter)(i & 1);
        sampler.swizzle[1] = (gf_swizzle)(i % 6);
        assert_follows("o = texture(image, place.xy * 0.5) * flat_color;", sampler);
    }
}

static void each_kind_of_lookup_follows(void **state)
{
    static const char *const bodies[] = {
        "o = texture(image, place.xy);",
        "o = texture(image, place.xy, 1.3);",
        "o = textureLod(image, place.xy, 2.4);",
        "o = textureGrad(image, place.xy, vec2(0.1, 0.02), vec2(0.0, 0.07));",
        "o = textureOffset(image, place.xy, ivec2(3, -2));",
        "o = texelFetch(image, ivec2(gl_FragCoord.xy) % textureSize(image, 1), 1);",
    };
    gf_sampler sampler = plain_sampler(NULL, LEVELS);
    sampler.wrap_s = sampler.wrap_t = GF_SAMPLER_REPEAT;
    sampler.mipmap = GF_MIPMAP_LINEAR;
    for (size_t i = 0; i < GF_COUNT(bodies); i++)
        assert_follows(bodies[i], sampler);
}

static void cube_maps_follow(void **state)
{
    for (int i = 0; i < 6; i++) {
        gf_sampler sampler = plain_sampler(NULL, LEVELS);
        sampler.is_cube = true;
        sampler.is_seamless = i & 1;
        sampler.mipmap = (gf_mipmap)(i / 2);
        assert_follows("o = texture(cube, place.xyz - 0.5);", sampler);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inputs_follow),
        cmocka_unit_test(filters_follow),
        cmocka_unit_test(wraps_and_swizzles_follow),
        cmocka_unit_test(each_kind_of_lookup_follows),
        cmocka_unit_test(cube_maps_follow),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
