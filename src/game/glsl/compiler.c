#include "game/glsl/compiler.h"

#include <stdio.h>

void glsl_fail_as(glsl_compiler *c, gf_status status, const char *format, ...)
{
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    const char *stage = c->stage == GLSL_VERTEX ? "vertex" : "fragment";
    if (c->line > 0)
        gf_error_set(c->error, status, "%s shader, line %d: %s", stage, c->line, cause);
    else
        gf_error_set(c->error, status, "%s shader: %s", stage, cause);
    c->status = status;
    longjmp(c->escape, 1);
}

void glsl_refuse(glsl_compiler *c, const char *feature)
{
    glsl_fail(c, "%s is not supported", feature);
}

void glsl_check_code(glsl_compiler *c, const gf_code *code)
{
    gf_error cause;
    if (code->status != GF_OK && gf_code_status(code, &cause) != GF_OK)
        glsl_fail_as(c, code->status, "%s", cause.message);
}

void glsl_spend(glsl_compiler *c, size_t work)
{
    if (work > GF_MAX_SHADER_WORK - c->work)
        glsl_fail_as(c, GF_ERROR_LIMIT, "compiling it takes more than %d bytes and steps", GF_MAX_SHADER_WORK);
    c->work += work;
}

void *glsl_need(glsl_compiler *c, void *allocated)
{
    if (!allocated)
        glsl_fail_as(c, GF_ERROR_MEMORY, "out of memory");
    return allocated;
}

void *glsl_alloc(glsl_compiler *c, size_t count, size_t size)
{
    glsl_spend(c, count * size + 16);
    return glsl_need(c, gf_arena_alloc(&c->arena, count, size));
}

/* The room is the count rounded up to a power of two. */
void *glsl_grow(glsl_compiler *c, void *items, size_t count, size_t size)
{
    if (count & (count - 1))
        return items;
    void *larger = glsl_alloc(c, count ? 2 * count : 1, size);
    return count ? memcpy(larger, items, count * size) : larger;
}

void glsl_enter(glsl_compiler *c)
{
    if (++c->depth > GF_MAX_SHADER_NESTING)
        glsl_fail_as(c, GF_ERROR_LIMIT, "it is nested more than %d deep", GF_MAX_SHADER_NESTING);
}

glsl_name *glsl_intern(glsl_compiler *c, const char *text, size_t length)
{
    uint32_t hash = 0;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (uint8_t)text[i]) * 0x9e3779b1u;
    glsl_name **place = &c->names[hash >> 20];
    for (; *place; place = &(*place)->next) {
        if (strncmp((*place)->text, text, length) == 0 && !(*place)->text[length])
            return *place;
        glsl_spend(c, 1);
    }
    glsl_name *name = GLSL_NEW(c, glsl_name);
    name->text = memcpy(glsl_alloc(c, length + 1, 1), text, length);
    return *place = name;
}

glsl_name *glsl_name_of(glsl_compiler *c, const char *text)
{
    return glsl_intern(c, text, strlen(text));
}
