/* What the machine refuses, warns of and tells its hooks. apitrace/test_real_traces.c checks what it draws. */
#include "support/test.h"

#include "game/state/context.h"
#include "game/state/history.h"
#include "support/gl_calls.h"

#define GL(...) assert_ok(test_gl(machine, __VA_ARGS__))

static const char textured[] = "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0.5)); }";

static void bind_texture(gf_machine *machine, int name, int format, const char *texel)
{
    GL("glBindTexture", "ii", GL_TEXTURE_2D, name);
    GL("glTexImage2D", texel ? "iiiiiiiib" : "iiiiiiii", GL_TEXTURE_2D, 0, format, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
       texel, (size_t)4);
}

static void a_capability_is_refused_only_where_it_matters(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    GL("glEnable", "i", GL_FRAGMENT_PROGRAM_ARB);
    GL("glEnable", "i", GL_LINE_SMOOTH);
    test_gl_program(machine, 1, "void main() { gl_FragColor = vec4(1); }");
    assert_ok(test_gl_cover(machine));
    GL("glXSwapBuffers", "ii", 0, 1);
    assert_int_equal(test_gl_pixel(machine), 0xFFFFFFFF);
    GL("glUseProgram", "i", 0);
    assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE,
                 "frame 1, call 19 (glRecti): GL_FRAGMENT_PROGRAM_ARB is not supported");
    gf_machine_destroy(machine);
}

static void an_unknown_call_stops_whatever_follows(void **state)
{
    static const char *const next[] = {"glRecti", "glClear", "glXSwapBuffers"};
    for (size_t i = 0; i < GF_COUNT(next); i++) {
        gf_machine *machine = test_gl_machine(NULL);
        GL("glGetSomethingNew", "");
        GL("glDrawPixels", "i", 1);
        assert_fails(test_gl(machine, next[i], "i", GL_COLOR_BUFFER_BIT), GF_ERROR_UNAVAILABLE,
                     "frame 0, call 4 (glDrawPixels): glDrawPixels is not supported");
        gf_machine_destroy(machine);
    }
}

static void what_is_made_and_never_used_is_not_refused(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    test_gl_program(machine, 2, "uniform sampler3D s; void main() { gl_FragColor = texture3D(s, vec3(0)); }");
    GL("glUniform1i", "ii", 0, 0);
    bind_texture(machine, 1, GL_R32UI, NULL);
    test_gl_program(machine, 1, "void main() { gl_FragColor = vec4(1); }");
    assert_ok(test_gl_cover(machine));
    GL("glUseProgram", "i", 2);
    assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "(glRecti): program 2: fragment shader, line 1");
    gf_machine_destroy(machine);

    machine = test_gl_machine(NULL);
    bind_texture(machine, 1, GL_R32UI, NULL);
    test_gl_program(machine, 1, textured);
    assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "the format GL_R32UI is not supported");
    gf_machine_destroy(machine);
}

static void a_refused_draw_off_screen_is_told_when_it_would_show(void **state)
{
    for (int is_cleared = 0; is_cleared < 2; is_cleared++) {
        gf_machine *machine = test_gl_machine(NULL);
        bind_texture(machine, 1, GL_RGBA, NULL);
        GL("glBindFramebuffer", "ii", GL_FRAMEBUFFER, 1);
        GL("glFramebufferTexture2D", "iiiii", GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, 1, 0);
        GL("glEnable", "i", GL_VERTEX_PROGRAM_ARB);
        assert_ok(test_gl_cover(machine));
        GL("glClearColor", "ffff", 0.0, 1.0, 0.0, 1.0);
        GL("glClear", "i", is_cleared ? GL_COLOR_BUFFER_BIT : 0);
        GL("glBindFramebuffer", "ii", GL_FRAMEBUFFER, 0);
        test_gl_program(machine, 1, textured);
        if (is_cleared) {
            assert_ok(test_gl_cover(machine));
            assert_int_equal(test_gl_pixel(machine), 0x00FF00FF);
        } else {
            assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "call 8 (glRecti): GL_VERTEX_PROGRAM_ARB");
        }
        gf_machine_destroy(machine);
    }
}

static gf_machine *machine_with_target(int format, int samples)
{
    gf_machine *machine = test_gl_machine(&(gf_machine_options){.threads = 1, .keeps_history = true});
    GL("glBindRenderbuffer", "ii", GL_RENDERBUFFER, 1);
    GL("glRenderbufferStorageMultisample", "iiiii", GL_RENDERBUFFER, samples, format, 8, 8);
    GL("glBindFramebuffer", "ii", GL_FRAMEBUFFER, 1);
    GL("glFramebufferRenderbuffer", "iiii", GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 1);
    GL("glEnable", "i", GL_BLEND);
    return machine;
}

static void blend_grey(gf_machine *machine, int source, int destination, double level)
{
    GL("glBlendFunc", "ii", source, destination);
    GL("glColor4f", "ffff", level, level, level, level);
    assert_ok(test_gl_cover(machine));
}

static gf_status show_target(gf_machine *machine)
{
    GL("glBindFramebuffer", "ii", GL_DRAW_FRAMEBUFFER, 0);
    return test_gl(machine, "glBlitFramebuffer", "iiiiiiiiii", 0, 0, 8, 8, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static void a_packed_target_rounds_each_triangle(void **state)
{
    gf_machine *machine = machine_with_target(GL_RGBA4, 0);
    GL("glClearColor", "ffff", 0.15, 0.0, 0.0, 1.0); /* 2.25 steps of 17 levels */
    GL("glClear", "i", GL_COLOR_BUFFER_BIT);
    GL("glBlendFunc", "ii", GL_ONE, GL_ONE);
    GL("glColor3ub", "iii", 6, 6, 10);
    GL("glBegin", "i", GL_QUADS);
    for (int i = 0; i < 12; i++)
        GL("glVertex2i", "ii", (i + 1) & 2 ? 1 : -1, i & 2 ? 1 : -1);
    GL("glEnd", "");
    assert_ok(show_target(machine));
    assert_int_equal(test_gl_pixel(machine), 0x220033FF);
    gf_machine_destroy(machine);

    machine = machine_with_target(GL_RGB565, 0);
    blend_grey(machine, GL_ONE, GL_ZERO, 15 / 255.0);
    assert_ok(show_target(machine));
    assert_int_equal(test_gl_pixel(machine), 0x080C08FF);
    gf_machine_destroy(machine);
}

static void the_verifier_follows_a_float_target_only_within_0_and_1(void **state)
{
    for (int is_beyond = 0; is_beyond < 2; is_beyond++) {
        gf_machine *machine = machine_with_target(GL_RGBA16F, 0);
        for (int added = 0; added < 2; added++)
            blend_grey(machine, GL_ONE, GL_ONE, is_beyond ? 0.6 : 0.4);
        blend_grey(machine, GL_ZERO, GL_SRC_COLOR, 0.5);
        assert_ok(show_target(machine));
        const gf_recorded_step *copied = machine->shown->color->past.last[0]->on[GF_ON_TEXTURE];
        assert_int_equal(copied->draw.why_unknown != NULL, is_beyond);
        gf_machine_destroy(machine);
    }
}

/* Such a target's bands are drawn in a copy. */
static void a_float_target_may_have_an_odd_size(void **state)
{
    gf_machine *machine = machine_with_target(GL_RGBA16F, 0);
    GL("glRenderbufferStorage", "iiii", GL_RENDERBUFFER, GL_RGBA16F, 9, 9);
    blend_grey(machine, GL_ONE, GL_ONE, 0.25);
    assert_ok(show_target(machine));
    assert_int_equal(test_gl_pixel(machine), 0x40404040);
    gf_machine_destroy(machine);
}

static void a_float_target_keeps_what_is_beyond_1(void **state)
{
    static const struct {
        int format;
        unsigned level;
    } cases[] = {{GL_RGBA16F, 191}, {GL_RGBA32F, 191}, {GL_R11F_G11F_B10F, 191}, {GL_RGBA16, 102}, {GL_RGBA8, 102}};
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        gf_machine *machine = machine_with_target(cases[i].format, 0);
        for (int added = 0; added < 3; added++)
            blend_grey(machine, GL_ONE, GL_ONE, 0.625);
        blend_grey(machine, GL_ZERO, GL_SRC_COLOR, 0.401);
        assert_ok(show_target(machine));
        assert_in_range(test_gl_pixel(machine) >> 24, cases[i].level, cases[i].level + 1);
        gf_machine_destroy(machine);
    }
}

/* One sample is the least that is asked for, and drivers give four. */
static void multisampling_is_refused(void **state)
{
    gf_machine *machine = machine_with_target(GL_RGBA8, 1);
    assert_ok(test_gl_cover(machine));
    assert_fails(show_target(machine), GF_ERROR_UNAVAILABLE, "a multisampled renderbuffer");
    gf_machine_destroy(machine);

    for (int is_offered = 0; is_offered < 2; is_offered++) {
        machine = test_gl_machine(&(gf_machine_options){.threads = 1, .offers_no_samples = !is_offered});
        GL("glXGetFBConfigAttrib", "iiii", 0, 7, 100001, 4);
        GL("glXCreateNewContext", "ii=", 0, 7, 2);
        GL("glXMakeCurrent", "iii=", 0, 1, 2, 1);
        GL("glClear", "i", GL_COLOR_BUFFER_BIT);
        if (is_offered)
            assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "(glRecti): drawing into a multisampled window");
        else
            assert_ok(test_gl_cover(machine));
        gf_machine_destroy(machine);
    }
}

static void a_blend_is_refused_only_at_a_draw_that_uses_it(void **state)
{
    for (int is_equation = 0; is_equation < 2; is_equation++) {
        gf_machine *machine = test_gl_machine(NULL);
        const char *function = is_equation ? "glBlendEquation" : "glBlendFunc";
        int unsupported = is_equation ? GL_MULTIPLY_KHR : GL_SRC1_ALPHA;
        GL(function, "ii", unsupported, GL_ONE);
        assert_ok(test_gl_cover(machine));
        GL("glEnable", "i", GL_BLEND);
        GL(function, "ii", is_equation ? GL_FUNC_ADD : GL_ONE, GL_ONE);
        assert_ok(test_gl_cover(machine));
        GL(function, "ii", unsupported, GL_ONE);
        assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, is_equation ? "advanced blend" : "dual-source");
        gf_machine_destroy(machine);
    }
}

static void a_second_output_is_refused_at_the_draw(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    test_gl_program(machine, 1, "void main() { gl_FragColor = vec4(1); }");
    GL("glBindFragDataLocation", "iis", 1, 1, "glow");
    assert_ok(test_gl_cover(machine));
    GL("glLinkProgram", "i", 1);
    assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "(glRecti): more than one colour output");
    gf_machine_destroy(machine);
}

static void samplers_of_two_types_need_two_units(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    test_gl_program(machine, 1,
                    "uniform sampler2D wall; uniform samplerCube sky, unused; "
                    "void main() { gl_FragColor = texture2D(wall, vec2(0)) + textureCube(sky, vec3(1)); }");
    GL("glGetUniformLocation", "is=", 1, "sky", 0);
    GL("glUniform1i", "ii", 0, 1);
    assert_ok(test_gl_cover(machine));
    GL("glUniform1i", "ii", 0, 0);
    assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "one texture unit to \"wall\" and \"sky\"");
    gf_machine_destroy(machine);
}

static void a_window_with_no_alpha_reads_as_opaque(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    gf_function function = gf_function_find("glGetFramebufferAttachmentParameteriv");
    gf_gl_value none = {GF_VALUE_INTEGER, .integer = 0};
    gf_gl_call call = {.function = &function,
                       .arguments = {none,
                                     {GF_VALUE_INTEGER, .integer = GL_BACK},
                                     {GF_VALUE_INTEGER, .integer = GL_FRAMEBUFFER_ATTACHMENT_ALPHA_SIZE},
                                     {GF_VALUE_ARRAY, 1, .items = &none}}};
    assert_ok(gf_machine_call(machine, &call, &test_error));
    GL("glEnable", "i", GL_BLEND);
    blend_grey(machine, GL_DST_ALPHA, GL_ZERO, 0.2);
    assert_int_equal(test_gl_pixel(machine) >> 8, 0x333333);
    bind_texture(machine, 1, GL_RGBA, NULL);
    GL("glCopyTexSubImage2D", "iiiiiiii", GL_TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1);
    GL("glDisable", "i", GL_BLEND);
    test_gl_program(machine, 1, textured);
    assert_ok(test_gl_cover(machine));
    assert_int_equal(test_gl_pixel(machine), 0x333333FF);
    gf_machine_destroy(machine);
}

static void the_front_buffer_and_the_drivers_compression_are_refused(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    GL("glDrawBuffer", "i", GL_FRONT);
    assert_ok(test_gl_cover(machine));
    assert_fails(test_gl(machine, "glXSwapBuffers", "ii", 0, 1), GF_ERROR_UNAVAILABLE, "GL_FRONT");
    gf_machine_destroy(machine);

    machine = test_gl_machine(NULL);
    test_gl_program(machine, 1, textured);
    bind_texture(machine, 1, GL_COMPRESSED_RGBA_S3TC_DXT5_EXT, "\1\2\3\4");
    assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "having the driver compress a texture");
    gf_machine_destroy(machine);
}

static void undefined_storage_is_zero(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    assert_int_equal(test_gl_pixel(machine), 0);
    test_gl_program(machine, 1, textured);
    bind_texture(machine, 1, GL_RGBA, "\1\2\3\4");
    assert_ok(test_gl_cover(machine));
    bind_texture(machine, 1, GL_RGB, NULL);
    assert_int_equal(test_gl_pixel(machine), 0x01020304);
    assert_ok(test_gl_cover(machine));
    assert_int_equal(test_gl_pixel(machine), 0x000000FF);
    gf_machine_destroy(machine);
}

static void a_window_grows_only_for_a_viewport_that_is_drawn_with(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    const gf_image *window;
    for (int is_meant = 0; is_meant < 2; is_meant++) {
        GL("glViewport", "iiii", 0, 0, 32, 16);
        GL("glBindFramebuffer", "ii", GL_FRAMEBUFFER, !is_meant);
        GL("glClear", "i", GL_COLOR_BUFFER_BIT);
        GL("glBindFramebuffer", "ii", GL_FRAMEBUFFER, 0);
        GL("glViewport", "iiii", 0, 0, 8, 8);
        assert_ok(gf_machine_window(machine, &window, &test_error));
        assert_int_equal(window->width, is_meant ? 32 : 8);
    }
    gf_machine_destroy(machine);
}

static void a_guessed_location_is_refused(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    test_gl_program(machine, 1, "uniform float red; void main() { gl_FragColor = vec4(red); }");
    GL("glUniform2f", "iff", 0, 1.0, 1.0); /* which GL would reject, whatever is at 0 */
    assert_ok(test_gl_cover(machine));
    GL("glUniform1f", "if", 0, 1.0);
    assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "did not come from glGetUniformLocation");
    gf_machine_destroy(machine);
}

static void note_warning(void *context, const char *text)
{
    gf_buffer_printf(context, "%s\n", text);
}

static gf_status note_draw(void *context, const gf_drawn *drawn, gf_error *error)
{
    gf_buffer_printf(context, "%s in \"%s\"", drawn->call->function->name, drawn->group);
    if (drawn->kind == GF_DRAWN_DRAW)
        gf_buffer_printf(context, ": %zu triangles, %s, %s is %s", drawn->draw->triangle_count, drawn->program_label,
                         drawn->textures[0].sampler, drawn->textures[0].label);
    gf_buffer_add_text(context, "\n");
    return GF_OK;
}

static void a_window_that_shrinks_is_noticed(void **state)
{
    gf_buffer notes = {0};
    gf_machine *machine = test_gl_machine(&(gf_machine_options){.threads = 1, .hooks = {&notes, .warn = note_warning}});
    for (int frame = 0; frame < 2; frame++) {
        assert_int_equal(notes.size, 0);
        if (frame == 0)
            assert_ok(test_gl_cover(machine));
        GL("glViewport", "iiii", 0, 0, 6, 4);
        assert_ok(test_gl_cover(machine));
        GL("glXSwapBuffers", "ii", 0, 1);
    }
    assert_contains(notes.data, "(glXSwapBuffers): this frame is drawn only in a corner of the window");

    GL("glXQueryDrawable", "iiii", 0, 1, 0x801D, 6);
    GL("glXQueryDrawable", "iiii", 0, 1, 0x801E, 4);
    assert_ok(test_gl_cover(machine));
    const gf_image *window;
    assert_ok(gf_machine_window(machine, &window, &test_error));
    assert_true(window->width == 6 && window->height == 4);
    gf_machine_destroy(machine);
    gf_buffer_free(&notes);
}

static void override_tint(void *context, const gf_glsl_uniform *uniform, uint32_t *words)
{
    if (strcmp(uniform->name, "tint") == 0 && !((gf_buffer *)context)->size)
        memcpy(words, &(float){1}, sizeof(float));
}

static void the_hooks_see_draws_and_change_uniforms(void **state)
{
    gf_buffer notes = {0};
    gf_machine *machine =
        test_gl_machine(&(gf_machine_options){.threads = 1, .hooks = {&notes, note_draw, override_tint, note_warning}});
    test_gl_program(machine, 1,
                    "uniform float tint; uniform sampler2D image; "
                    "void main() { gl_FragColor = texture2D(image, vec2(0)) * tint; }");
    bind_texture(machine, 5, GL_RGBA, "\1\2\3\4");
    GL("glObjectLabel", "iiis", GL_TEXTURE, 5, -1, "hero");
    GL("glObjectLabel", "iiis", GL_PROGRAM, 1, -1, "sprites");
    GL("glPushDebugGroup", "iiis", 0, 0, -1, "world");
    GL("glPushGroupMarkerEXT", "is", 0, "actors");
    assert_ok(test_gl_cover(machine));
    assert_int_equal(test_gl_pixel(machine), 0x01020304);
    GL("glPopDebugGroup", "");
    assert_ok(test_gl_cover(machine));
    assert_int_equal(test_gl_pixel(machine), 0);
    GL("glClear", "i", GL_COLOR_BUFFER_BIT);
    GL("glReadPixels", "");
    GL("glReadPixels", "");
    assert_contains(notes.data, "glRecti in \"world/actors\": 2 triangles, sprites, image is hero\n"
                                "glRecti in \"world\": 2 triangles, sprites, image is hero\n"
                                "glClear in \"world\"\n"
                                "frame 0, call 24 (glReadPixels): the game reads pixels back");
    assert_null(strstr(notes.data, "call 25"));
    gf_machine_destroy(machine);
    gf_buffer_free(&notes);
}

static void memory_is_limited_and_given_back(void **state)
{
    gf_machine *machine = test_gl_machine(&(gf_machine_options){.threads = 1, .most_bytes = 2 << 20});
    GL("glBindBuffer", "ii", GL_ARRAY_BUFFER, 1);
    for (int i = 0; i < 10; i++)
        GL("glBufferData", "ii", GL_ARRAY_BUFFER, (1 << 20) + i);
    GL("glBindBuffer", "ii", GL_ARRAY_BUFFER, 2);
    assert_fails(test_gl(machine, "glBufferData", "ii", GL_ARRAY_BUFFER, 1 << 20), GF_ERROR_LIMIT, "over 2 MiB");
    gf_machine_destroy(machine);
}

static void the_attribute_stack_counts_against_the_limit(void **state)
{
    gf_machine *machine = test_gl_machine(&(gf_machine_options){.threads = 1, .most_bytes = 500000});
    for (int i = 0; i < 16; i++) {
        GL("glPushAttrib", "i", GL_TEXTURE_BIT);
        GL("glPopAttrib", "");
    }
    gf_status status = GF_OK;
    for (int i = 0; i < 16 && status == GF_OK; i++)
        status = test_gl(machine, "glPushAttrib", "i", GL_TEXTURE_BIT);
    assert_int_equal(status, GF_ERROR_LIMIT);
    gf_machine_destroy(machine);
}

static void lists_that_call_each_other_meet_a_limit(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    GL("glNewList", "ii", 1, GL_COMPILE);
    GL("glCallList", "i", 1);
    GL("glCallList", "i", 1);
    GL("glEndList", "");
    assert_fails(test_gl(machine, "glCallList", "i", 1), GF_ERROR_LIMIT, "display lists make over 4194304 calls");
    gf_machine_destroy(machine);
}

static void what_fixed_function_cannot_draw_is_refused(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    GL("glEnable", "i", GL_LIGHTING);
    GL("glBegin", "i", GL_TRIANGLES);
    for (int i = 0; i < 3; i++) {
        GL("glMaterialf", "iif", GL_FRONT, GL_SHININESS, 1.0 + i);
        GL("glVertex2i", "ii", i == 1, i == 2);
    }
    assert_fails(test_gl(machine, "glEnd", ""), GF_ERROR_UNAVAILABLE, "changing a material between vertices");
    gf_machine_destroy(machine);

    machine = test_gl_machine(NULL);
    GL("glEnable", "i", GL_CLIP_PLANE1);
    assert_ok(test_gl_cover(machine));
    test_gl_program(machine, 1, textured);
    assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "GL_CLIP_PLANE1 with a shader of the game's own");
    gf_machine_destroy(machine);

    machine = test_gl_machine(NULL);
    GL("glNewList", "ii", 1, GL_COMPILE);
    bind_texture(machine, 1, GL_RGBA, "\1\2\3\4");
    GL("glEndList", "");
    assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "uploading a texture in a display list");
    gf_machine_destroy(machine);
}

static uint32_t drawn_pixel(gf_machine *machine)
{
    assert_ok(test_gl_cover(machine));
    return test_gl_pixel(machine);
}

static void state_does_not_change_between_begin_and_end(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    bind_texture(machine, 1, GL_RGBA, "\x10\x20\x30\xFF");
    bind_texture(machine, 2, GL_RGBA, "\x40\x50\x60\xFF");
    GL("glEnable", "i", GL_TEXTURE_2D);
    GL("glBegin", "i", GL_POINTS);
    GL("glBindTexture", "ii", GL_TEXTURE_2D, 1);
    GL("glTranslatef", "fff", 9.0, 0.0, 0.0);
    GL("glColor3ub", "iii", 255, 255, 0);
    GL("glEnd", "");
    assert_int_equal(drawn_pixel(machine), 0x405000FF);
    gf_machine_destroy(machine);
}

static void a_pop_restores_every_unit_and_a_framebuffers_buffers(void **state)
{
    gf_machine *machine = machine_with_target(GL_RGBA8, 0);
    GL("glActiveTexture", "i", GL_TEXTURE9);
    bind_texture(machine, 1, GL_RGBA, "\x10\x20\x30\xFF");
    GL("glPushAttrib", "i", GL_TEXTURE_BIT | GL_COLOR_BUFFER_BIT | GL_PIXEL_MODE_BIT);
    bind_texture(machine, 2, GL_RGBA, "\x40\x50\x60\xFF");
    GL("glDrawBuffer", "i", GL_NONE);
    GL("glReadBuffer", "i", GL_NONE);
    GL("glPopAttrib", "");
    test_gl_program(machine, 1,
                    "#version 130\nlayout(binding = 9) uniform sampler2D image;"
                    "void main() { gl_FragColor = texture2D(image, vec2(0.5)); }");
    assert_ok(test_gl_cover(machine));
    assert_ok(show_target(machine));
    assert_int_equal(test_gl_pixel(machine), 0x102030FF);
    gf_machine_destroy(machine);
}

static void fixed_function_reads_and_compares_depths(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    GL("glClearDepth", "f", 0.4);
    GL("glClear", "i", GL_DEPTH_BUFFER_BIT);
    GL("glCopyTexImage2D", "iiiiiiii", GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT, 0, 0, 1, 1, 0);
    GL("glEnable", "i", GL_TEXTURE_2D);
    GL("glEnable", "i", GL_BLEND);
    GL("glBlendFunc", "ii", GL_SRC_ALPHA, GL_ZERO);
    GL("glColor3ub", "iii", 255, 255, 0);
    GL("glTexParameteri", "iii", GL_TEXTURE_2D, GL_DEPTH_TEXTURE_MODE, GL_ALPHA);
    assert_int_equal(drawn_pixel(machine) >> 8, 0x666600);
    GL("glTexParameteri", "iii", GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_R_TO_TEXTURE);
    GL("glTexCoord3f", "fff", 0.0, 0.0, 0.3);
    assert_int_equal(drawn_pixel(machine) >> 8, 0xFFFF00);
    GL("glTexCoord4f", "ffff", 0.0, 0.0, 0.3, 0.5);
    assert_int_equal(drawn_pixel(machine) >> 8, 0);
    gf_machine_destroy(machine);
}

static void fixed_function_keeps_a_sum_beyond_1_in_a_float_target(void **state)
{
    gf_machine *machine = machine_with_target(GL_RGBA32F, 0);
    GL("glEnable", "i", GL_COLOR_SUM);
    GL("glSecondaryColor3f", "fff", 1.0, 0.0, 0.0);
    assert_ok(test_gl_cover(machine));
    GL("glDisable", "i", GL_COLOR_SUM);
    blend_grey(machine, GL_ZERO, GL_SRC_COLOR, 0.2);
    assert_ok(show_target(machine));
    assert_int_equal(test_gl_pixel(machine) >> 8, 0x663333);
    gf_machine_destroy(machine);
}

static void a_float_target_tests_alpha_as_a_float(void **state)
{
    gf_machine *machine = machine_with_target(GL_RGBA16F, 0);
    GL("glDisable", "i", GL_BLEND);
    GL("glEnable", "i", GL_ALPHA_TEST);
    GL("glAlphaFunc", "if", GL_GREATER, 0.001);
    GL("glColor4f", "ffff", 0.0, 1.0, 0.0, 0.0015);
    assert_ok(test_gl_cover(machine));
    GL("glColor4f", "ffff", 1.0, 0.0, 0.0, 0.0005);
    assert_ok(test_gl_cover(machine));
    assert_ok(show_target(machine));
    assert_int_equal(test_gl_pixel(machine) >> 8, 0x00FF00);
    gf_machine_destroy(machine);
}

static void a_dot_products_alpha_has_its_own_scale(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    bind_texture(machine, 1, GL_RGBA, "\xFF\xFF\xFF\xFF");
    GL("glEnable", "i", GL_TEXTURE_2D);
    GL("glTexEnvi", "iii", GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, GL_COMBINE);
    GL("glTexEnvi", "iii", GL_TEXTURE_ENV, GL_COMBINE_RGB, GL_DOT3_RGBA);
    GL("glTexEnvi", "iii", GL_TEXTURE_ENV, GL_RGB_SCALE, 4);
    GL("glEnable", "i", GL_BLEND);
    GL("glBlendFunc", "ii", GL_SRC_ALPHA, GL_ZERO);
    GL("glColor3f", "fff", 0.7, 0.5, 0.5);
    assert_int_equal(drawn_pixel(machine) >> 8, 0x666666);
    gf_machine_destroy(machine);
}

static void a_lone_fragment_shader_gets_the_distance_for_fog(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    GL("glCreateShader", "i=", GL_FRAGMENT_SHADER, 2);
    GL("glShaderSource", "iiS", 2, 1, "void main() { gl_FragColor = vec4(gl_FogFragCoord); }");
    GL("glCompileShader", "i", 2);
    GL("glCreateProgram", "=", 1);
    GL("glAttachShader", "ii", 1, 2);
    GL("glLinkProgram", "i", 1);
    GL("glUseProgram", "i", 1);
    GL("glTranslatef", "fff", 0.0, 0.0, -0.4);
    assert_int_equal(drawn_pixel(machine) >> 8, 0x666666);
    GL("glFogi", "ii", GL_FOG_COORD_SRC, GL_FOG_COORD);
    assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "GL_FOG_COORD for a fragment shader");
    gf_machine_destroy(machine);
}

static void a_games_shader_reads_lights_materials_and_fog(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    test_gl_program(machine, 1,
                    "void main() { gl_FragColor = vec4(gl_LightSource[5].spotCutoff / 255.0,"
                    "gl_BackLightProduct[0].diffuse.g, gl_Fog.scale, 1); }");
    GL("glLightf", "iif", GL_LIGHT5, GL_SPOT_CUTOFF, 32.0);
    GL("glFogf", "if", GL_FOG_END, 5.0);
    assert_int_equal(drawn_pixel(machine), 0x20CC33FF);
    GL("glEnable", "i", GL_COLOR_MATERIAL);
    GL("glColor3ub", "iii", 1, 2, 3);
    assert_int_equal(drawn_pixel(machine), 0x200233FF);
    gf_machine_destroy(machine);
}

/* Only its first corner is red, so the top left has red only if the diagonal runs from there. */
static bool is_cut_from_the_first_corner(double right, bool is_listed)
{
    gf_machine *machine = test_gl_machine(NULL);
    const double corners[4][2] = {{right, -1}, {1, 1}, {-1, 1}, {-1, -1}};
    GL("glNewList", "ii", is_listed, GL_COMPILE);
    GL("glBegin", "i", GL_QUADS);
    for (int i = 0; i < 4; i++) {
        GL("glColor3f", "fff", (double)(i == 0), 1.0, 0.0);
        GL("glVertex2f", "ff", corners[i][0], corners[i][1]);
    }
    GL("glEnd", "");
    GL("glEndList", "");
    GL("glCallList", "i", 1);
    uint32_t pixel = test_gl_pixel(machine);
    assert_int_equal(pixel & 0xFFFFFF, 0xFF00FF);
    gf_machine_destroy(machine);
    return pixel >> 24;
}

static void a_quad_is_cut_as_llvmpipe_cuts_it(void **state)
{
    assert_true(is_cut_from_the_first_corner(1, false));
    assert_false(is_cut_from_the_first_corner(1.1, false));
    assert_false(is_cut_from_the_first_corner(1, true));
}

static void copying_from_the_front_buffer_is_refused(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    GL("glReadBuffer", "i", GL_FRONT);
    GL("glCopyTexImage2D", "iiiiiiii", GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, 1, 1, 0);
    GL("glEnable", "i", GL_TEXTURE_2D);
    assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "copying from GL_FRONT is not supported");
    gf_machine_destroy(machine);
}

static void check_table(uint32_t number)
{
    static const gf_object_type type = {sizeof(gf_object), NULL, NULL};
    gf_machine *machine = test_gl_machine(NULL);
    gf_table table = {0};
    bool has[100] = {0};
    uint64_t random = number;
    for (int step = 0; step < 1000; step++) {
        uint64_t name = (uint64_t)test_random_int(&random, 0, 99);
        assert_int_equal(gf_table_find(&table, name << number) != NULL, has[name]);
        if ((has[name] = !has[name]))
            assert_non_null(gf_table_get(machine, &table, &type, name << number, &test_error));
        else
            gf_table_remove(&table, name << number);
    }
    gf_table_free(&table);
    gf_machine_destroy(machine);
}

static void a_table_finds_what_is_in_it(void **state)
{
    test_cases(20, check_table);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capability_is_refused_only_where_it_matters),
        cmocka_unit_test(an_unknown_call_stops_whatever_follows),
        cmocka_unit_test(what_is_made_and_never_used_is_not_refused),
        cmocka_unit_test(a_refused_draw_off_screen_is_told_when_it_would_show),
        cmocka_unit_test(a_packed_target_rounds_each_triangle),
        cmocka_unit_test(the_verifier_follows_a_float_target_only_within_0_and_1),
        cmocka_unit_test(a_float_target_may_have_an_odd_size),
        cmocka_unit_test(a_float_target_keeps_what_is_beyond_1),
        cmocka_unit_test(multisampling_is_refused),
        cmocka_unit_test(a_blend_is_refused_only_at_a_draw_that_uses_it),
        cmocka_unit_test(a_second_output_is_refused_at_the_draw),
        cmocka_unit_test(samplers_of_two_types_need_two_units),
        cmocka_unit_test(a_window_with_no_alpha_reads_as_opaque),
        cmocka_unit_test(the_front_buffer_and_the_drivers_compression_are_refused),
        cmocka_unit_test(undefined_storage_is_zero),
        cmocka_unit_test(a_window_grows_only_for_a_viewport_that_is_drawn_with),
        cmocka_unit_test(a_window_that_shrinks_is_noticed),
        cmocka_unit_test(a_guessed_location_is_refused),
        cmocka_unit_test(the_hooks_see_draws_and_change_uniforms),
        cmocka_unit_test(memory_is_limited_and_given_back),
        cmocka_unit_test(the_attribute_stack_counts_against_the_limit),
        cmocka_unit_test(lists_that_call_each_other_meet_a_limit),
        cmocka_unit_test(what_fixed_function_cannot_draw_is_refused),
        cmocka_unit_test(state_does_not_change_between_begin_and_end),
        cmocka_unit_test(a_pop_restores_every_unit_and_a_framebuffers_buffers),
        cmocka_unit_test(fixed_function_reads_and_compares_depths),
        cmocka_unit_test(fixed_function_keeps_a_sum_beyond_1_in_a_float_target),
        cmocka_unit_test(a_float_target_tests_alpha_as_a_float),
        cmocka_unit_test(a_dot_products_alpha_has_its_own_scale),
        cmocka_unit_test(a_lone_fragment_shader_gets_the_distance_for_fog),
        cmocka_unit_test(a_games_shader_reads_lights_materials_and_fog),
        cmocka_unit_test(a_quad_is_cut_as_llvmpipe_cuts_it),
        cmocka_unit_test(copying_from_the_front_buffer_is_refused),
        cmocka_unit_test(a_table_finds_what_is_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
