#include "support/gl_calls.h"

#include "support/test.h"

#include <GL/gl.h>

static uint64_t next_number;

gf_status test_gl(gf_machine *machine, const char *name, const char *kinds, ...)
{
    gf_function function = gf_function_find(name);
    gf_gl_call call = {.function = &function, .number = next_number++};
    gf_gl_value *value = call.arguments, item;
    va_list arguments;
    va_start(arguments, kinds);
    for (; *kinds; kinds++, value++) {
        if (*kinds == 'i' || *kinds == '=') {
            *(*kinds == '=' ? &call.result : value) =
                (gf_gl_value){GF_VALUE_INTEGER, .integer = va_arg(arguments, int)};
        } else if (*kinds == 'f') {
            *value = (gf_gl_value){GF_VALUE_REAL, .real = va_arg(arguments, double)};
        } else {
            const char *bytes = va_arg(arguments, const char *);
            size_t size = *kinds == 'b' ? va_arg(arguments, size_t) : strlen(bytes);
            item = (gf_gl_value){*kinds == 'b' ? GF_VALUE_BLOB : GF_VALUE_STRING, (uint32_t)size, .bytes = bytes};
            *value = *kinds == 'S' ? (gf_gl_value){GF_VALUE_ARRAY, 1, .items = &item} : item;
        }
    }
    va_end(arguments);
    return gf_machine_call(machine, &call, &test_error);
}

gf_machine *test_gl_machine(const gf_machine_options *options)
{
    gf_machine *machine;
    next_number = 0;
    assert_ok(gf_machine_create(options ? options : &(gf_machine_options){.threads = 1}, &machine, &test_error));
    assert_ok(test_gl(machine, "glXCreateContext", "=", 1));
    assert_ok(test_gl(machine, "glXMakeCurrent", "iii=", 0, 1, 1, 1));
    assert_ok(test_gl(machine, "glViewport", "iiii", 0, 0, 8, 8));
    return machine;
}

void test_gl_program(gf_machine *machine, int name, const char *fragment)
{
    assert_ok(test_gl(machine, "glCreateProgram", "=", name));
    for (int i = 0; i < 2; i++) {
        int shader = 1000 + 2 * name + i;
        assert_ok(test_gl(machine, "glCreateShader", "i=", i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER, shader));
        assert_ok(test_gl(machine, "glShaderSource", "iiS", shader, 1,
                          i ? fragment : "void main() { gl_Position = gl_Vertex; }"));
        assert_ok(test_gl(machine, "glCompileShader", "i", shader));
        assert_ok(test_gl(machine, "glAttachShader", "ii", name, shader));
    }
    assert_ok(test_gl(machine, "glLinkProgram", "i", name));
    assert_ok(test_gl(machine, "glUseProgram", "i", name));
}

gf_status test_gl_cover(gf_machine *machine)
{
    return test_gl(machine, "glRecti", "iiii", -1, -1, 1, 1);
}

uint32_t test_gl_pixel(gf_machine *machine)
{
    const gf_image *window;
    assert_ok(gf_machine_window(machine, &window, &test_error));
    const uint8_t *p = window->pixels;
    return (uint32_t)p[0] << 24 | (uint32_t)p[1] << 16 | (uint32_t)p[2] << 8 | p[3];
}
