/* Reads the back buffer of whatever context the game has, with no call that its version lacks: the game would see the
 * error. */
#include "game/record/preload/preload.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>

enum {
    GL_FRONT = 0x0404,
    GL_BACK = 0x0405,
    GL_READ_BUFFER = 0x0C02,
    GL_COLOR_CLEAR_VALUE = 0x0C22,
    GL_DOUBLEBUFFER = 0x0C32,
    GL_PACK_ROW_LENGTH = 0x0D02,
    GL_PACK_SKIP_ROWS = 0x0D03,
    GL_PACK_SKIP_PIXELS = 0x0D04,
    GL_PACK_ALIGNMENT = 0x0D05,
    GL_UNSIGNED_BYTE = 0x1401,
    GL_RGBA = 0x1908,
    GL_RENDERER = 0x1F01,
    GL_VERSION = 0x1F02,
    GL_BGRA = 0x80E1,
    GL_PIXEL_PACK_BUFFER = 0x88EB,
    GL_PIXEL_PACK_BUFFER_BINDING = 0x88ED,
    GL_FRAMEBUFFER_BINDING = 0x8CA6,
    GL_READ_FRAMEBUFFER = 0x8CA8,
    GL_DRAW_FRAMEBUFFER = 0x8CA9,
    GL_READ_FRAMEBUFFER_BINDING = 0x8CAA,
    GL_FRAMEBUFFER = 0x8D40
};

static const char *get_string(const surface *window, unsigned name)
{
    const char *(*get)(unsigned) = window->find("glGetString");
    const char *text = get(name);
    return text ? text : "";
}

static int get_integer(const surface *window, unsigned name)
{
    void (*get)(unsigned, int *) = window->find("glGetIntegerv");
    int value = 0;
    get(name, &value);
    return value;
}

void name_driver(const surface *window, char *out, size_t size)
{
    const char *version = get_string(window, GL_VERSION), *mesa = strstr(version, "Mesa");
    struct utsname system;
    uname(&system);
    snprintf(out, size, "%s, %s, %s", get_string(window, GL_RENDERER), mesa ? mesa : version, system.machine);
}

bool has_initial_clear_color(const surface *window)
{
    void (*get)(unsigned, float *) = window->find("glGetFloatv");
    float color[4] = {0};
    get(GL_COLOR_CLEAR_VALUE, color);
    return color[0] == 0 && color[1] == 0 && color[2] == 0 && color[3] == 0;
}

/* State that a call of the form f(target, value) sets. */
typedef struct setting {
    const char *function;
    unsigned target, query;
    int wanted, was;
} setting;

static void set(const surface *window, const setting *state, int value)
{
    void (*function)(unsigned, int) = window->find(state->function);
    if (state->was != state->wanted)
        function(state->target, value);
}

bool read_pixels(const surface *window, void *out)
{
    const char *version = get_string(window, GL_VERSION);
    bool is_es = strstr(version, "OpenGL ES") != NULL;
    long major = strtol(version + strcspn(version, "0123456789"), NULL, 10);
    bool is_full = !is_es || major >= 3;

    setting settings[7] = {{"glPixelStorei", GL_PACK_ALIGNMENT, GL_PACK_ALIGNMENT, 4, 0}};
    int count = 1;
    /* The one for drawing too, since GL_DOUBLEBUFFER tells of that. */
    if (major >= 2)
        settings[count++] = (setting){"glBindFramebuffer", major >= 3 ? GL_DRAW_FRAMEBUFFER : GL_FRAMEBUFFER,
                                      GL_FRAMEBUFFER_BINDING, 0, 0};
    if (major >= 3)
        settings[count++] = (setting){"glBindFramebuffer", GL_READ_FRAMEBUFFER, GL_READ_FRAMEBUFFER_BINDING, 0, 0};
    if (is_full && major >= 2)
        settings[count++] = (setting){"glBindBuffer", GL_PIXEL_PACK_BUFFER, GL_PIXEL_PACK_BUFFER_BINDING, 0, 0};
    for (unsigned name = GL_PACK_ROW_LENGTH; is_full && name <= GL_PACK_SKIP_PIXELS; name++)
        settings[count++] = (setting){"glPixelStorei", name, name, 0, 0};
    for (int i = 0; i < count; i++) {
        settings[i].was = get_integer(window, settings[i].query);
        set(window, &settings[i], settings[i].wanted);
    }

    void (*read_buffer)(int) = window->find("glReadBuffer");
    void (*read)(int, int, int, int, unsigned, unsigned, void *) = window->find("glReadPixels");
    int buffer = is_es || get_integer(window, GL_DOUBLEBUFFER) ? GL_BACK : GL_FRONT;
    int old_buffer = is_full ? get_integer(window, GL_READ_BUFFER) : buffer;
    /* BGRA is how Mesa keeps a window, and all of its contexts can read that. */
    bool is_bgra = !is_es || strstr(version, "Mesa");
    if (old_buffer != buffer)
        read_buffer(buffer);
    read(0, 0, window->width, window->height, is_bgra ? GL_BGRA : GL_RGBA, GL_UNSIGNED_BYTE, out);
    if (old_buffer != buffer)
        read_buffer(old_buffer);

    for (int i = 0; i < count; i++)
        set(window, &settings[i], settings[i].was);
    return is_bgra;
}
