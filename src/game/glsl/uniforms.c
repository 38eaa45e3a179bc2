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

static const char *field_name(glsl_compiler *c, const char *whole, const glsl_field *field)
{
    glsl_spend(c, strlen(whole) + strlen(field->name->text));
    return glsl_need(c, gf_arena_printf(&c->arena, "%s%s%s", whole, *whole ? "." : "", field->name->text));
}

static const glsl_type *leaf_of(const glsl_type *type)
{
    return type->base == GLSL_ARRAY ? type->element : type;
}

static gf_glsl_uniform uniform_of(glsl_compiler *c, const char *name, const glsl_type *type, uint32_t offset)
{
    const glsl_type *leaf = leaf_of(type);
    return (gf_glsl_uniform){.name = glsl_keep_text(c, name),
                             .base = (gf_glsl_base)leaf->base,
                             .rows = leaf->rows,
                             .columns = leaf->columns,
                             .count = leaf != type ? (int)type->length : 1,
                             .is_array = leaf != type,
                             .offset = offset};
}

static void list_uniform(glsl_compiler *c, const char *name, const glsl_type *type, uint32_t offset)
{
    if (leaf_of(type)->base < GLSL_STRUCT) {
        gf_glsl_uniform uniform = uniform_of(c, name, type, offset);
        GLSL_PUSH(c, c->program->uniforms, c->program->uniform_count, uniform);
        return;
    }
    for (uint32_t i = 0; i < type->length; i++) {
        if (type->base == GLSL_ARRAY)
            list_uniform(c, element_name(c, name, i), type->element, offset + i * type->stride);
        else
            list_uniform(c, field_name(c, name, &type->fields[i]), type->fields[i].type,
                         offset + type->fields[i].offset);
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
        gf_glsl_block listed = {glsl_keep_text(c, block->name), block->offset, block->type->words, block->binding,
                                true};
        block->placed_before = c->last_placed;
        c->last_placed = block;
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

/* Gives the end of what it wrote. */
static uint32_t *list_places(const glsl_type *type, uint32_t offset, uint32_t *out)
{
    if (type->size == 1)
        *out++ = offset;
    for (uint32_t i = 0; type->size > 1 && i < type->length; i++)
        out = list_places(type->element, offset + i * type->stride, out);
    return out;
}

static void list_member(glsl_compiler *c, size_t block, const char *name, const glsl_type *type, uint32_t offset,
                        const bool *is_read)
{
    gf_glsl_program *program = c->program;
    if (type->base == GLSL_STRUCT) {
        for (const glsl_field *field = type->fields; field < type->fields + type->length; field++)
            list_member(c, block, field_name(c, name, field), field->type, offset + field->offset, is_read);
    } else if (leaf_of(type)->base < GLSL_STRUCT && type->size <= GF_MAX_SHADER_SCALARS - program->word_count) {
        gf_glsl_uniform member = uniform_of(c, name, type, new_words(c, type->size));
        uint32_t *places = glsl_need(c, gf_arena_alloc(&program->arena, type->size, sizeof *places));
        list_places(type, offset, places);
        member.places = places;
        member.is_read = memchr(is_read + offset, true, type->words);
        GLSL_PUSH(c, program->uniforms, program->uniform_count, member);
    } else if (memchr(is_read + offset, true, type->words)) {
        program->blocks[block].is_listed = false;
    }
}

static void mark_those_read_and_list_members(glsl_compiler *c)
{
    gf_glsl_program *program = c->program;
    bool *is_read = glsl_need(c, gf_arena_alloc(&c->arena, program->word_count, sizeof *is_read));
    gf_shader_mark_uniforms(program->vertex, is_read);
    gf_shader_mark_uniforms(program->fragment, is_read);
    for (size_t i = 0; i < program->uniform_count; i++) {
        gf_glsl_uniform *each = &program->uniforms[i];
        each->is_read = each->base < GF_GLSL_SAMPLER_2D && memchr(is_read + each->offset, true, gf_uniform_words(each));
    }
    size_t index = program->block_count;
    for (const glsl_block *block = c->last_placed; block; block = block->placed_before)
        list_member(c, --index, block->has_instance ? block->name : "", block->type, block->offset, is_read);
}

void glsl_finish_uniforms(glsl_compiler *c)
{
    gf_glsl_program *program = c->program;
    mark_those_read_and_list_members(c);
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
