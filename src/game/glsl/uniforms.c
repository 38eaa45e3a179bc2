/* Placing a program's uniforms in its words, and listing them by GL's names. */
#include "game/glsl/lower.h"

#include "base/digits.h"

void *glsl_keep(glsl_compiler *c, const void *items, size_t count, size_t size)
{
    return glsl_need(c, gf_arena_copy(&c->program->arena, items, count, size));
}

const char *glsl_keep_text(glsl_compiler *c, const char *text)
{
    glsl_spend(c, strlen(text));
    return glsl_keep(c, text, strlen(text) + 1, 1);
}

void glsl_fix_size(glsl_compiler *c, glsl_variable *variable)
{
    if (variable->type->base == GLSL_ARRAY && !variable->type->length)
        variable->type = glsl_array(c, variable->type->element, variable->least_length ? variable->least_length : 1);
}

static uint32_t new_words(glsl_compiler *c, uint32_t count)
{
    if (count > GF_MAX_SHADER_SCALARS - c->program->word_count)
        glsl_fail_as(c, GF_ERROR_LIMIT, "the program's uniforms have more than %d components", GF_MAX_SHADER_SCALARS);
    c->program->word_count += count;
    return (uint32_t)c->program->word_count - count;
}

static const char *element_name(glsl_compiler *c, const char *array, uint32_t index)
{
    glsl_spend(c, strlen(array));
    return glsl_need(c, gf_arena_printf(&c->arena, "%s[%u]", array, index));
}

static void list_uniform(glsl_compiler *c, const char *name, const glsl_type *type, uint32_t offset)
{
    bool is_array = type->base == GLSL_ARRAY;
    const glsl_type *leaf = is_array ? type->element : type;
    if (leaf->base < GLSL_STRUCT) {
        gf_glsl_uniform uniform = {glsl_keep_text(c, name),
                                   (gf_glsl_base)leaf->base,
                                   leaf->rows,
                                   leaf->columns,
                                   is_array ? (int)type->length : 1,
                                   is_array,
                                   offset,
                                   false};
        GLSL_PUSH(c, c->program->uniforms, c->program->uniform_count, uniform);
        return;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        if (is_array) {
            list_uniform(c, element_name(c, name, i), leaf, offset + i * type->stride);
        } else {
            const glsl_field *field = &type->fields[i];
            glsl_spend(c, strlen(name) + strlen(field->name->text));
            list_uniform(c, glsl_need(c, gf_arena_printf(&c->arena, "%s.%s", name, field->name->text)), field->type,
                         offset + field->offset);
        }
    }
}

void glsl_place_uniforms(glsl_compiler *c)
{
    for (glsl_variable *variable = c->uniforms; variable; variable = variable->next) {
        if (!variable->is_used && strncmp(variable->name->text, "gl_", 3) == 0)
            continue;
        glsl_fix_size(c, variable);
        variable->offset = new_words(c, variable->type->size);
        list_uniform(c, variable->name->text, variable->type, variable->offset);
    }
}

uint32_t glsl_uniform_offset(glsl_compiler *c, const glsl_variable *variable)
{
    glsl_block *block = variable->block;
    if (block && !block->is_placed) {
        block->is_placed = true;
        block->offset = new_words(c, block->type->words);
        gf_glsl_block listed = {glsl_keep_text(c, block->name), block->offset, block->type->words, block->binding};
        GLSL_PUSH(c, c->program->blocks, c->program->block_count, listed);
    }
    return (block ? block->offset : 0) + variable->offset;
}

int glsl_sampler_index(glsl_compiler *c, const gf_glsl_uniform *uniform, int element)
{
    gf_glsl_program *program = c->program;
    gf_glsl_sampler sampler = {uniform->name, uniform->base, uniform->offset + (size_t)element};
    for (size_t i = 0; i < program->sampler_count; i++)
        if (program->samplers[i].offset == sampler.offset)
            return (int)i;
    if (program->sampler_count == GF_MAX_SAMPLERS)
        glsl_fail_as(c, GF_ERROR_LIMIT, "the program uses more than %d samplers", GF_MAX_SAMPLERS);
    if (uniform->is_array)
        sampler.name = glsl_keep_text(c, element_name(c, uniform->name, (uint32_t)element));
    GLSL_PUSH(c, program->samplers, program->sampler_count, sampler);
    return (int)program->sampler_count - 1;
}

static void mark_those_read(glsl_compiler *c)
{
    gf_glsl_program *program = c->program;
    bool *is_read = glsl_need(c, gf_arena_alloc(&c->arena, program->word_count, sizeof *is_read));
    gf_shader_mark_uniforms(program->vertex, is_read);
    gf_shader_mark_uniforms(program->fragment, is_read);
    for (size_t i = 0; i < program->uniform_count; i++) {
        gf_glsl_uniform *each = &program->uniforms[i];
        size_t size = (size_t)each->rows * (size_t)each->columns * (size_t)each->count;
        each->is_read = each->base < GF_GLSL_SAMPLER_2D && memchr(is_read + each->offset, true, size);
    }
}

void glsl_finish_uniforms(glsl_compiler *c)
{
    gf_glsl_program *program = c->program;
    uint32_t *words = glsl_need(c, gf_arena_alloc(&program->arena, program->word_count, sizeof *words));
    for (const glsl_variable *variable = c->uniforms; variable; variable = variable->next) {
        bool is_placed = variable->is_used || strncmp(variable->name->text, "gl_", 3) != 0;
        for (uint32_t i = 0; is_placed && i < variable->type->size; i++) {
            const glsl_type *scalar = glsl_scalar_at(c, variable->type, i);
            if (glsl_is_sampler(scalar) && variable->qualifiers.binding >= 0)
                words[variable->offset + i] = (uint32_t)variable->qualifiers.binding + i;
            else if (variable->bits)
                words[variable->offset + i] = variable->bits[i] & (scalar->base == GF_GLSL_BOOL ? 1 : UINT32_MAX);
        }
    }
    mark_those_read(c);
    program->initial_words = words;
    program->uniforms = glsl_keep(c, program->uniforms, program->uniform_count, sizeof *program->uniforms);
    program->samplers = glsl_keep(c, program->samplers, program->sampler_count, sizeof *program->samplers);
    program->blocks = glsl_keep(c, program->blocks, program->block_count, sizeof *program->blocks);
}

const gf_glsl_uniform *gf_glsl_find_uniform(const gf_glsl_program *program, const char *name, int *element)
{
    for (const gf_glsl_uniform *uniform = program->uniforms; uniform < program->uniforms + program->uniform_count;
         uniform++) {
        size_t length = strlen(uniform->name);
        if (strncmp(name, uniform->name, length) != 0)
            continue;
        const char *rest = name + length;
        *element = 0;
        if (!*rest || (uniform->is_array && *rest++ == '[' && gf_scan_count(&rest, element) && strcmp(rest, "]") == 0 &&
                       *element < uniform->count))
            return uniform;
    }
    return NULL;
}
