/* Corners of fixed function. apitrace/test_real_traces.c holds the rest to llvmpipe. */
#include "game/state/machines.h"

static void what_fixed_function_cannot_draw_is_refused(void **state)
{
    gf_machine *machine = test_gl_machine(NULL);
    test_gl_program(machine, 1, "void main() { gl_FragColor = vec4(gl_FrontMaterial.shininess); }");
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

/* The alpha of the top left pixel, under a point whose centre is so many pixels from that pixel's. */
static unsigned alpha_under_smooth_point(double size, double distance)
{
    gf_machine *machine = test_gl_machine(NULL);
    GL("glClearColor", "ffff", 0.0, 0.0, 0.0, 1 / 255.0);
    GL("glClear", "i", GL_COLOR_BUFFER_BIT);
    GL("glEnable", "i", GL_POINT_SMOOTH);
    GL("glPointSize", "f", size);
    GL("glColor4f", "ffff", 1.0, 1.0, 1.0, 0.8);
    GL("glBegin", "i", GL_POINTS);
    GL("glVertex2f", "ff", (0.5 + 0.8 * distance) / 4 - 1, 1 - (0.5 + 0.6 * distance) / 4);
    GL("glEnd", "");
    unsigned alpha = test_gl_pixel(machine) & 255;
    gf_machine_destroy(machine);
    return alpha;
}

/* llvmpipe is no reference here: the inside of its points is more opaque than their colour. */
static void a_smooth_point_is_round_and_fades_at_its_rim(void **state)
{
    assert_int_equal(alpha_under_smooth_point(8, 0), 204);
    assert_int_equal(alpha_under_smooth_point(8, 3.4), 204);
    assert_in_range(alpha_under_smooth_point(8, 4), 101, 103);
    assert_int_equal(alpha_under_smooth_point(8, 4.6), 1);
    assert_in_range(alpha_under_smooth_point(1, 0.75), 50, 52);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_smooth_point_is_round_and_fades_at_its_rim),
        cmocka_unit_test(what_fixed_function_cannot_draw_is_refused),
        cmocka_unit_test(state_does_not_change_between_begin_and_end),
        cmocka_unit_test(a_pop_restores_every_unit_and_a_framebuffers_buffers),
        cmocka_unit_test(fixed_function_reads_and_compares_depths),
        cmocka_unit_test(fixed_function_keeps_a_sum_beyond_1_in_a_float_target),
        cmocka_unit_test(a_dot_products_alpha_has_its_own_scale),
        cmocka_unit_test(a_lone_fragment_shader_gets_the_distance_for_fog),
        cmocka_unit_test(a_games_shader_reads_lights_materials_and_fog),
        cmocka_unit_test(a_quad_is_cut_as_llvmpipe_cuts_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
