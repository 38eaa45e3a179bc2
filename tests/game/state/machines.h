/* What the tests of the state machine share. */
#ifndef GF_TESTS_GAME_STATE_MACHINES_H
#define GF_TESTS_GAME_STATE_MACHINES_H

#include "support/test.h"

#include "game/state/context.h"
#include "game/state/history.h"
#include "support/gl_calls.h"

#define GL(...) assert_ok(test_gl(machine, __VA_ARGS__))

static const char textured[] = "uniform sampler2D image; void main() { gl_FragColor = texture2D(image, vec2(0.5)); }";

static inline void bind_texture(gf_machine *machine, int name, int format, const char *texel)
{
    GL("glBindTexture", "ii", GL_TEXTURE_2D, name);
    GL("glTexImage2D", texel ? "iiiiiiiib" : "iiiiiiii", GL_TEXTURE_2D, 0, format, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE,
       texel, (size_t)4);
}

static inline gf_machine *machine_with_target(int format, int samples)
{
    gf_machine *machine = test_gl_machine(&(gf_machine_options){.threads = 1, .keeps_history = true});
    GL("glBindRenderbuffer", "ii", GL_RENDERBUFFER, 1);
    GL("glRenderbufferStorageMultisample", "iiiii", GL_RENDERBUFFER, samples, format, 8, 8);
    GL("glBindFramebuffer", "ii", GL_FRAMEBUFFER, 1);
    GL("glFramebufferRenderbuffer", "iiii", GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, 1);
    GL("glEnable", "i", GL_BLEND);
    return machine;
}

static inline void blend_grey(gf_machine *machine, int source, int destination, double level)
{
    GL("glBlendFunc", "ii", source, destination);
    GL("glColor4f", "ffff", level, level, level, level);
    assert_ok(test_gl_cover(machine));
}

static inline gf_status show_target(gf_machine *machine)
{
    GL("glBindFramebuffer", "ii", GL_DRAW_FRAMEBUFFER, 0);
    return test_gl(machine, "glBlitFramebuffer", "iiiiiiiiii", 0, 0, 8, 8, 0, 0, 8, 8, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

static inline uint32_t drawn_pixel(gf_machine *machine)
{
    assert_ok(test_gl_cover(machine));
    return test_gl_pixel(machine);
}

#endif
