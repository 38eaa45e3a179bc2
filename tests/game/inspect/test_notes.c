/* Which notes of frames.sum move when a game changes one thing. */
#include "support/test.h"

#include "game/inspect/notes.h"
#include "game/state/context.h"
#include "support/gl_calls.h"

#define GL(...) assert_ok(test_gl(machine, __VA_ARGS__))

typedef enum change { NOTHING, LIGHT, FOG, LIST, SRGB, TARGET, CLEAR, BLEND_COLOR } change;

static gf_status note_draw(void *notes, const gf_drawn *drawn, gf_error *error)
{
    return gf_draw_notes_add(notes, drawn, error);
}

static void note_frame(change what, gf_sum *out)
{
    gf_draw_notes *notes;
    assert_ok(gf_draw_notes_create(&notes, &test_error));
    gf_machine *machine =
        test_gl_machine(&(gf_machine_options){.threads = 1, .hooks = {.context = notes, .on_draw = note_draw}});
    GL("glBindRenderbuffer", "ii", GL_RENDERBUFFER, 1);
    GL("glRenderbufferStorage", "iiii", GL_RENDERBUFFER, what == TARGET ? GL_RGBA32F : GL_RGBA16F, 8, 8);
    GL("glBindFramebuffer", "ii", GL_FRAMEBUFFER, 1);
    GL("glFramebufferRenderbuffer", "iiii", GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 1);
    GL("glClearColor", "ffff", what == CLEAR ? 3.0 : 2.0, 0.0, 0.0, 1.0);
    GL("glClear", "i", GL_COLOR_BUFFER_BIT);
    GL("glTexParameteri", "iii", GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    GL("glTexImage2D", "iiiiiiiib", GL_TEXTURE_2D, 0, what == SRGB ? GL_SRGB8 : GL_RGB8, 2, 1, 0, GL_RGBA,
       GL_UNSIGNED_BYTE, "12345678", (size_t)8);
    static const int enabled[] = {GL_TEXTURE_2D, GL_LIGHTING, GL_LIGHT0, GL_FOG};
    for (size_t i = 0; i < GF_COUNT(enabled); i++)
        GL("glEnable", "i", enabled[i]);
    GL("glLightf", "iif", GL_LIGHT0, GL_DIFFUSE, what == LIGHT ? 0.5 : 1.0);
    GL("glFogf", "if", GL_FOG_DENSITY, what == FOG ? 0.5 : 1.0);
    GL("glBlendColor", "ffff", what == BLEND_COLOR ? 3.0 : 2.0, 0.0, 0.0, 1.0);
    GL("glNewList", "ii", 1, GL_COMPILE);
    GL("glRecti", "iiii", -1, -1, what != LIST, 1);
    GL("glEndList", "");
    GL("glCallList", "i", 1);
    assert_ok(gf_draw_notes_end_frame(notes, 0, NULL, 0, &test_error));
    assert_ok(gf_draw_notes_record(notes, out, &test_error));
    gf_machine_destroy(machine);
    gf_draw_notes_destroy(notes);
}

static void each_change_moves_its_own_notes(void **state)
{
    static const char *const moved[] = {[NOTHING] = "", [LIGHT] = "vu",  [FOG] = "u",   [LIST] = "v",
                                        [SRGB] = "fx",  [TARGET] = "gg", [CLEAR] = "k", [BLEND_COLOR] = "b"};
    gf_sum before = {0};
    note_frame(NOTHING, &before);
    for (size_t what = 0; what < GF_COUNT(moved); what++) {
        gf_sum after = {0};
        const char *letters = "";
        note_frame((change)what, &after);
        assert_int_equal(after.note_count, before.note_count);
        for (size_t i = 0; i < after.note_count; i++)
            if (after.notes[i].hash != before.notes[i].hash)
                letters = test_format("%s%c", letters, after.notes[i].aspect);
        assert_string_equal(letters, moved[what]);
        gf_sum_free(&after);
    }
    gf_sum_free(&before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_change_moves_its_own_notes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
