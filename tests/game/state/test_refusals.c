/* What the machine refuses, and when. */
#include "game/state/machines.h"

static void a_capability_is_refused_only_where_it_matters(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    GL("glEnable", "i", GL_FRAGMENT_PROGRAM_ARB);
    GL("glEnable", "i", GL_LINE_STIPPLE);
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
    test_gl_program(machine, 2, "uniform sampler1D s; void main() { gl_FragColor = texture1D(s, 0.0); }");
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

/* One sample is the least that is asked for, and drivers give four. */
static void multisampling_is_refused(void **state)
{
    gf_machine *machine = machine_with_target(GL_RGBA8, 1);
    assert_ok(test_gl_cover(machine));
    assert_fails(show_target(machine), GF_ERROR_UNAVAILABLE, "a multisampled renderbuffer");
    gf_machine_destroy(machine);

    for (int is_offered = 0; is_offered < 2; is_offered++) {
        machine = test_gl_machine(&(gf_machine_options){.threads = 1, .is_the_driver = !is_offered});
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

static void copying_from_the_front_buffer_is_refused(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    GL("glReadBuffer", "i", GL_FRONT);
    GL("glCopyTexImage2D", "iiiiiiii", GL_TEXTURE_2D, 0, GL_RGBA, 0, 0, 1, 1, 0);
    GL("glEnable", "i", GL_TEXTURE_2D);
    assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "copying from GL_FRONT is not supported");
    gf_machine_destroy(machine);
}

static void smooth_primitives_are_not_verified(void **state)
{
    for (int is_line = 0; is_line < 2; is_line++) {
        gf_machine *machine = test_gl_machine(&(gf_machine_options){.threads = 1, .keeps_history = true});
        GL("glEnable", "i", is_line ? GL_LINE_SMOOTH : GL_POINT_SMOOTH);
        assert_ok(test_gl_cover(machine));
        GL("glBegin", "i", is_line ? GL_LINES : GL_POINTS);
        GL("glVertex2i", "ii", 0, 0);
        GL("glVertex2i", "ii", 1, 1);
        assert_fails(test_gl(machine, "glEnd", ""), GF_ERROR_UNAVAILABLE, "verifying GL_");
        gf_machine_destroy(machine);
    }
}

static void outlines_that_cannot_be_drawn_are_refused(void **state)
{
    static const struct {
        const char *call, *message;
        int first, second;
    } cases[] = {{"glPolygonMode", "mode for each face", GL_BACK, GL_FILL},
                 {"glPolygonMode", "GL_POINT", GL_FRONT_AND_BACK, GL_POINT},
                 {"glEdgeFlag", "edge flags", GL_FALSE, 0},
                 {"glEnable", "GL_POLYGON_OFFSET_LINE", GL_POLYGON_OFFSET_LINE, 0},
                 {"glEnable", "GL_LINE_STIPPLE", GL_LINE_STIPPLE, 0},
                 {"glEnable", "a clip plane", GL_CLIP_PLANE5, 0},
                 {"glUseProgram", "two-sided", 1, 0}};
    for (size_t i = 0; i < GF_COUNT(cases); i++) {
        gf_machine *machine = test_gl_machine(NULL);
        test_gl_program(machine, 1, "void main() { gl_FragColor = vec4(gl_FrontFacing); }");
        GL("glUseProgram", "i", 0);
        GL("glPolygonMode", "ii", GL_FRONT_AND_BACK, GL_LINE);
        assert_ok(test_gl_cover(machine));
        bool is_in_begin = strcmp(cases[i].call, "glEdgeFlag") == 0;
        if (is_in_begin)
            GL("glBegin", "i", GL_POLYGON);
        GL(cases[i].call, "ii", cases[i].first, cases[i].second);
        if (is_in_begin)
            GL("glEnd", "");
        assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, cases[i].message);
        gf_machine_destroy(machine);
    }
}

static void a_pixel_transfer_is_refused_only_where_it_changes_texels(void **state)
{
    for (int is_copy = 0; is_copy < 2; is_copy++) {
        gf_machine *machine = test_gl_machine(NULL);
        test_gl_program(machine, 1, textured);
        GL("glPixelTransferf", "if", GL_RED_SCALE, 2.0);
        GL("glPixelTransferi", "ii", GL_RED_SCALE, 1);
        bind_texture(machine, 1, GL_RGBA, "\1\2\3\4");
        GL("glPixelTransferf", "if", GL_ALPHA_BIAS, 0.5);
        assert_int_equal(drawn_pixel(machine), 0x01020304);
        if (is_copy)
            GL("glCopyTexSubImage2D", "iiiiiiii", GL_TEXTURE_2D, 0, 0, 0, 0, 0, 1, 1);
        else
            bind_texture(machine, 1, GL_RGBA, "\1\2\3\4");
        assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, "changing pixels with glPixelTransfer");
        gf_machine_destroy(machine);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_capability_is_refused_only_where_it_matters),
        cmocka_unit_test(an_unknown_call_stops_whatever_follows),
        cmocka_unit_test(what_is_made_and_never_used_is_not_refused),
        cmocka_unit_test(a_refused_draw_off_screen_is_told_when_it_would_show),
        cmocka_unit_test(multisampling_is_refused),
        cmocka_unit_test(a_blend_is_refused_only_at_a_draw_that_uses_it),
        cmocka_unit_test(samplers_of_two_types_need_two_units),
        cmocka_unit_test(the_front_buffer_and_the_drivers_compression_are_refused),
        cmocka_unit_test(smooth_primitives_are_not_verified),
        cmocka_unit_test(a_pixel_transfer_is_refused_only_where_it_changes_texels),
        cmocka_unit_test(outlines_that_cannot_be_drawn_are_refused),
        cmocka_unit_test(a_guessed_location_is_refused),
        cmocka_unit_test(copying_from_the_front_buffer_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
