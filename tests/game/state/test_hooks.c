/* The window's size, warnings, and what the hooks are told. */
#include "game/state/machines.h"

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

static void what_a_recorded_game_is_given_less_of_is_warned_of(void **state)
{
    static const char *const causes[] = {"anisotropic filtering", "compress a texture"};
    for (size_t i = 0; i < 2 * GF_COUNT(causes); i++) {
        gf_buffer log = {0};
        gf_machine *machine = test_gl_machine(
            &(gf_machine_options){.threads = 1, .is_the_driver = i % 2, .hooks = {&log, .warn = note_warning}});
        GL("glTexImage2D", "iiiiiiiib", GL_TEXTURE_2D, 0, i / 2 ? GL_COMPRESSED_RGBA_S3TC_DXT5_EXT : GL_RGBA, 2, 1, 0,
           GL_RGBA, GL_UNSIGNED_BYTE, "\2\2\2\2\4\6\4\4", (size_t)8);
        GL("glGenerateMipmap", "i", GL_TEXTURE_2D);
        GL("glTexParameteri", "iii", GL_TEXTURE_2D, GL_TEXTURE_MAX_ANISOTROPY, i / 2 ? 1 : 4);
        test_gl_program(machine, 1, textured);
        if (i % 2) {
            assert_ok(test_gl_cover(machine));
            assert_int_equal(test_gl_pixel(machine), 0x03040303);
            assert_contains(gf_buffer_text(&log), causes[i / 2]);
        } else {
            assert_fails(test_gl_cover(machine), GF_ERROR_UNAVAILABLE, causes[i / 2]);
        }
        gf_buffer_free(&log);
        gf_machine_destroy(machine);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_window_grows_only_for_a_viewport_that_is_drawn_with),
        cmocka_unit_test(a_window_that_shrinks_is_noticed),
        cmocka_unit_test(the_hooks_see_draws_and_change_uniforms),
        cmocka_unit_test(what_a_recorded_game_is_given_less_of_is_warned_of),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
