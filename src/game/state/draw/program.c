/* The program of a draw, and the values of its uniforms. */
#include "game/state/draw/draw.h"

bool gf_has_varying(const gf_machine *machine, const char *name)
{
    const gf_glsl_program *program = machine->scratch->program->executable.program;
    for (size_t i = 0; i < program->varying_count; i++)
        if (strncmp(program->varyings[i].name, name, strlen(name)) == 0)
            return true;
    return false;
}

/* The compiler supplies a stage that has no text, but only the plainest. */
static gf_status check_lone_shader(gf_machine *machine, const gf_glsl_sources *sources, unsigned *uses, gf_error *error)
{
    const gf_context *context = machine->context;
    *uses |= sources->vertex_count ? 0 : GF_USES_FIXED_VERTEX | GF_USES_LONE_FRAGMENT_SHADER;
    *uses |= sources->fragment_count ? 0 : GF_USES_FIXED_FRAGMENT | GF_USES_LONE_VERTEX_SHADER;
    if (!sources->vertex_count && context->fog_model.source == GL_FOG_COORD &&
        gf_has_varying(machine, "gl_FogFragCoord"))
        return gf_refuse(machine, error, "GL_FOG_COORD for a fragment shader");
    for (int i = 0; i < GF_TEXCOORD_SETS; i++) {
        if (!sources->fragment_count && context->units[i].enabled)
            return gf_refuse(machine, error, "fixed-function texturing after a vertex shader");
        if (!sources->vertex_count && context->units[i].generated)
            return gf_refuse(machine, error, "generating texture coordinates for a fragment shader");
    }
    return GF_OK;
}

gf_status gf_choose_program(gf_machine *machine, size_t corners, const gf_gl_surface *target, unsigned *uses,
                            gf_error *error)
{
    const gf_context *context = machine->context;
    gf_program_object *program = context->program;
    machine->scratch->program = NULL;
    if (program ? !program->executable.is_linked : context->is_es || context->is_core)
        return GF_OK;
    *uses |= program ? GF_USES_PROGRAM : GF_USES_FIXED_VERTEX | GF_USES_FIXED_FRAGMENT;
    if (!program)
        GF_TRY(gf_fixed_program_for(machine, corners, target, &program, error));
    GF_TRY(gf_executable_compile(program, error));
    GF_TRY(gf_raise_refusal(program->executable.refusal, error));
    machine->scratch->program = program;
    const gf_glsl_sources *sources = &program->executable.sources;
    return sources->vertex_count && sources->fragment_count ? GF_OK : check_lone_shader(machine, sources, uses, error);
}

static gf_mat4 transposed(const gf_mat4 *matrix)
{
    gf_mat4 result;
    for (int i = 0; i < 16; i++)
        result.m[i] = matrix->m[i % 4 * 4 + i / 4];
    return result;
}

/* The determinant of what is left without a column and a row, with its sign. */
static double cofactor(const float *m, int column, int row)
{
    double sum = 0;
    for (int i = 0; i < 3; i++) {
        const float *a = m + (column + 1 + i) % 4 * 4, *b = m + (column + 1 + (i + 1) % 3) % 4 * 4;
        const float *c = m + (column + 1 + (i + 2) % 3) % 4 * 4;
        int r1 = (row + 1) % 4, r2 = (row + 2) % 4, r3 = (row + 3) % 4;
        sum += a[r1] * ((double)b[r2] * c[r3] - (double)b[r3] * c[r2]);
    }
    return (column + row) % 2 ? -sum : sum;
}

gf_mat4 gf_inverted_matrix(const gf_mat4 *matrix)
{
    double determinant = 0;
    for (int row = 0; row < 4; row++)
        determinant += matrix->m[row] * cofactor(matrix->m, 0, row);
    gf_mat4 result = gf_mat4_identity();
    for (int i = 0; determinant != 0 && i < 16; i++)
        result.m[i] = (float)(cofactor(matrix->m, i % 4, i / 4) / determinant);
    return result;
}

/* The name may go on with Inverse, Transpose or both. */
static bool find_matrix(gf_context *context, const char *name, int element, gf_mat4 *out)
{
    static const char *const starts[] = {"gl_ModelViewProjectionMatrix", "gl_ModelViewMatrix", "gl_ProjectionMatrix",
                                         "gl_TextureMatrix"};
    const int stacks[] = {GF_MATRIX_MODELVIEW, GF_MATRIX_MODELVIEW, GF_MATRIX_PROJECTION,
                          GF_MATRIX_TEXTURE + element % GF_TEXCOORD_SETS};
    for (size_t i = 0; i < GF_COUNT(starts); i++) {
        if (strncmp(name, starts[i], strlen(starts[i])) != 0)
            continue;
        *out = *gf_top_matrix(context, stacks[i]);
        if (i == 0)
            *out = gf_mat4_multiply(gf_top_matrix(context, GF_MATRIX_PROJECTION), out);
        if (strstr(name, "Inverse"))
            *out = gf_inverted_matrix(out);
        if (strstr(name, "Transpose"))
            *out = transposed(out);
        return true;
    }
    return false;
}

static gf_status fill_built_in(gf_machine *machine, const gf_glsl_uniform *uniform, uint32_t *words, gf_error *error)
{
    gf_context *context = machine->context;
    gf_mat4 matrix;
    if (context->earlier_materials.size && (strstr(uniform->name, "Material") || strstr(uniform->name, "Product")))
        return gf_refuse(machine, error, "changing a material between vertices");
    if (uniform->columns == 3 && strcmp(uniform->name, "gl_NormalMatrix") == 0) {
        find_matrix(context, "gl_ModelViewMatrixInverseTranspose", 0, &matrix);
        for (size_t column = 0; column < 3; column++)
            memcpy(words + column * 3, matrix.m + column * 4, 3 * sizeof *words);
        return GF_OK;
    }
    for (int i = 0; i < uniform->count; i++) {
        size_t size = (size_t)uniform->rows * (size_t)uniform->columns;
        if (size == 16 ? !find_matrix(context, uniform->name, i, &matrix)
                       : !gf_find_built_in(context, uniform->name, i, matrix.m, size))
            return gf_refuse(machine, error, "%s", uniform->name);
        memcpy(words + (size_t)i * size, matrix.m, size * sizeof *words);
    }
    return GF_OK;
}

static gf_status fill_block(const gf_buffer_range *range, const gf_glsl_block *block, uint32_t *words, gf_error *error)
{
    const gf_buffer_object *buffer = range->buffer;
    size_t size = block->words * sizeof *words;
    size_t present = buffer && range->offset < buffer->size ? gf_min_size(buffer->size - range->offset, size) : 0;
    memset((char *)words + present, 0, size - present);
    if (!present)
        return GF_OK;
    memcpy(words, buffer->bytes + range->offset, present);
    return gf_raise_refusal(buffer->refusal, error);
}

/* Between the blocks' words and their members' packed copies. */
static void copy_members(const gf_glsl_program *program, uint32_t *words, bool is_to_blocks)
{
    for (size_t n = 0; program->block_count && n < program->uniform_count; n++) {
        const gf_glsl_uniform *each = &program->uniforms[n];
        if (!each->places || !each->is_read)
            continue;
        uint32_t *packed = words + each->offset;
        for (size_t i = 0; i < gf_uniform_words(each); i++) {
            if (is_to_blocks)
                words[each->places[i]] = packed[i];
            else
                packed[i] = words[each->places[i]];
        }
    }
}

gf_status gf_gather_uniforms(gf_machine *machine, gf_error *error)
{
    gf_draw_scratch *scratch = machine->scratch;
    gf_executable *executable = &scratch->program->executable;
    const gf_glsl_program *program = executable->program;
    const gf_machine_hooks *hooks = &machine->options.hooks;
    uint32_t *words = executable->words;
    for (size_t i = 0; executable->has_built_in_uniforms && i < program->uniform_count; i++)
        if (program->uniforms[i].is_read && strncmp(program->uniforms[i].name, "gl_", 3) == 0)
            GF_TRY(fill_built_in(machine, &program->uniforms[i], words + program->uniforms[i].offset, error));
    if (!machine->context->program)
        gf_fill_fixed_uniforms(machine->context, program, words);
    for (size_t i = 0; i < program->block_count; i++) {
        size_t binding = (size_t)executable->block_bindings[i] % GF_UNIFORM_BINDINGS;
        GF_TRY(fill_block(&machine->context->uniform_buffers[binding], &program->blocks[i],
                          words + program->blocks[i].offset, error));
    }
    copy_members(program, words, false);
    if (hooks->override_uniform && program->word_count) {
        if (!GF_RESERVE(scratch->overridden.items, scratch->overridden.capacity, program->word_count))
            return gf_fail_memory(error);
        words = memcpy(scratch->overridden.items, words, program->word_count * sizeof *words);
        for (size_t i = 0; i < program->uniform_count; i++)
            hooks->override_uniform(hooks->context, &program->uniforms[i], words + program->uniforms[i].offset);
        copy_members(program, words, true);
    }
    scratch->words = words;
    return GF_OK;
}
