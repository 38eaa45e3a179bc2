/* Targets of other formats than RGBA8. */
#include "game/state/machines.h"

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

static void the_verifier_does_not_follow_srgb(void **state)
{
    static const char *const writes[] = {"glClear", "glRecti"};
    for (size_t i = 0; i < 2 * GF_COUNT(writes); i++) {
        gf_machine *machine = machine_with_target(GL_SRGB8_ALPHA8, 0);
        GL(i % 2 ? "glEnable" : "glDisable", "i", GL_FRAMEBUFFER_SRGB);
        GL("glClearColor", "ffff", 0.5, 0.5, 0.5, 1.0);
        GL("glColor4f", "ffff", 0.5, 0.5, 0.5, 1.0);
        GL(writes[i / 2], "iiii", i / 2 ? -1 : GL_COLOR_BUFFER_BIT, -1, 1, 1);
        assert_ok(show_target(machine));
        assert_int_equal(test_gl_pixel(machine), i % 2 ? 0xBCBCBCFF : 0x808080FF);
        assert_int_equal(machine->history->unknown_count, i % 2);
        gf_machine_destroy(machine);
    }
}

/* The second is the one that show_target shows. */
static gf_machine *machine_with_two_targets(void)
{
    gf_machine *machine = machine_with_target(GL_RGBA8, 0);
    bind_texture(machine, 1, GL_RGBA, NULL);
    GL("glFramebufferTexture2D", "iiiii", GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, 1, 0);
    GL("glTexImage2D", "iiiiiiii", GL_TEXTURE_2D, 0, GL_RGBA, 8, 8, 0, GL_RGBA, GL_UNSIGNED_BYTE);
    gf_function function = gf_function_find("glDrawBuffers");
    const gf_gl_value order[] = {{GF_VALUE_INTEGER, .integer = GL_COLOR_ATTACHMENT1},
                                 {GF_VALUE_INTEGER, .integer = GL_COLOR_ATTACHMENT0}};
    gf_gl_call call = {.function = &function,
                       .arguments = {{GF_VALUE_INTEGER, .integer = 2}, {GF_VALUE_ARRAY, 2, .items = order}}};
    assert_ok(gf_machine_call(machine, &call, &test_error));
    return machine;
}

static void a_buffer_with_no_output_is_left_alone(void **state)
{
    gf_machine *machine = machine_with_two_targets();
    test_gl_program(machine, 1, "void main() { gl_FragData[0] = vec4(1); gl_FragData[1].gb = vec2(1); }");
    assert_ok(test_gl_cover(machine));
    test_gl_program(machine, 2, "void main() { gl_FragData[0] = gl_FragData[2] = vec4(1); }");
    assert_ok(test_gl_cover(machine));
    assert_ok(show_target(machine));
    assert_int_equal(test_gl_pixel(machine), 0x00FFFF00);
    gf_machine_destroy(machine);
}

static void nothing_is_written_outside_the_smallest_attachment(void **state)
{
    for (int way = 0; way < 3; way++) {
        gf_machine *machine = machine_with_two_targets();
        GL("glTexImage2D", "iiiiiiii", GL_TEXTURE_2D, 0, GL_RGBA, 2, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE);
        GL("glClearColor", "ffff", 1.0, 1.0, 1.0, 1.0);
        GL("glBindFramebuffer", "ii", GL_FRAMEBUFFER, 0);
        GL("glClear", "i", GL_COLOR_BUFFER_BIT);
        GL("glBindFramebuffer", "ii", GL_DRAW_FRAMEBUFFER, 1);
        if (way == 0)
            GL("glClear", "i", GL_COLOR_BUFFER_BIT);
        else if (way == 1)
            GL("glBlitFramebuffer", "iiiiiiiiii", 0, 0, 8, 8, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);
        else
            assert_ok(test_gl_cover(machine));
        gf_gl_surface *large = machine->context->draw_framebuffer->attachments[0].texture->surfaces[0][0];
        assert_ok(gf_surface_flush(machine, large, &test_error));
        assert_int_equal(*gf_image_at(large->image, 1, 1), 255);
        assert_int_equal(*gf_image_at(large->image, 2, 1) | *gf_image_at(large->image, 1, 2), 0);
        gf_machine_destroy(machine);
    }
}

static void the_alpha_test_is_refused_with_several_outputs(void **state)
{
    gf_machine *machine = machine_with_two_targets();
    GL("glEnable", "i", GL_ALPHA_TEST);
    GL("glAlphaFunc", "if", GL_GREATER, 0.5);
    test_gl_program(machine, 1, "void main() { gl_FragData[0] = vec4(1); gl_FragData[1] = vec4(0.25); }");
    assert_ok(test_gl_cover(machine));
    assert_fails(show_target(machine), GF_ERROR_UNAVAILABLE, "the alpha test with several colour outputs");
    gf_machine_destroy(machine);
}

static void the_verifier_does_not_follow_layers(void **state)
{
    for (int is_3d = 0; is_3d < 2; is_3d++) {
        gf_machine *machine = test_gl_machine(&(gf_machine_options){.threads = 1, .keeps_history = true});
        int target = is_3d ? GL_TEXTURE_3D : GL_TEXTURE_2D_ARRAY;
        GL("glClear", "i", GL_COLOR_BUFFER_BIT);
        GL("glTexImage3D", "iiiiiiiiib", target, 0, GL_RGBA, 1, 1, 2, 0, GL_RGBA, GL_UNSIGNED_BYTE, "\1\2\3\4\5\6\7\10",
           (size_t)8);
        test_gl_program(
            machine, 1,
            test_format(
                "#version 130\nuniform sampler%s s; void main() { gl_FragColor = texture(s, gl_TexCoord[0].xyz); }",
                is_3d ? "3D" : "2DArray"));
        assert_ok(test_gl_cover(machine));
        assert_non_null(machine->context->window->color->past.last[0]->draw.why_unknown);
        gf_machine_destroy(machine);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_packed_target_rounds_each_triangle),
        cmocka_unit_test(the_verifier_follows_a_float_target_only_within_0_and_1),
        cmocka_unit_test(a_float_target_may_have_an_odd_size),
        cmocka_unit_test(a_float_target_keeps_what_is_beyond_1),
        cmocka_unit_test(a_window_with_no_alpha_reads_as_opaque),
        cmocka_unit_test(undefined_storage_is_zero),
        cmocka_unit_test(a_float_target_tests_alpha_as_a_float),
        cmocka_unit_test(the_verifier_does_not_follow_srgb),
        cmocka_unit_test(a_buffer_with_no_output_is_left_alone),
        cmocka_unit_test(nothing_is_written_outside_the_smallest_attachment),
        cmocka_unit_test(the_alpha_test_is_refused_with_several_outputs),
        cmocka_unit_test(the_verifier_does_not_follow_layers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
