/* The program of a draw, and the values of its uniforms. */
#include "game/state/draw/draw.h"

enum { FIXED_COLOR, FIXED_MODULATE, FIXED_REPLACE };

/* Fixed function with one texture. The compiler supplies each stage that has no text. */
static const char *const fixed_fragments[] = {
    [FIXED_MODULATE] = "uniform sampler2D unit0;\n"
                       "void main() { gl_FragColor = texture2DProj(unit0, gl_TexCoord[0]) * gl_Color; }\n",
    [FIXED_REPLACE] = "uniform sampler2D unit0;\n"
                      "void main() { gl_FragColor = texture2DProj(unit0, gl_TexCoord[0]); }\n",
};

static gf_status choose_fixed_form(gf_machine *machine, int *form, gf_error *error)
{
    const gf_context *context = machine->context;
    const gf_texture_unit *unit = &context->units[0];
    *form = FIXED_COLOR;
    for (int i = 0; i < GF_TEXCOORD_SETS; i++)
        if (context->units[i].enabled > (i ? 0 : 1u << GF_TEXTURE_2D))
            return gf_refuse(machine, error, "fixed function with any texture but a 2D one on unit 0");
    const gf_gl_surface *base = unit->enabled ? gf_complete_base(context, 0, GF_TEXTURE_2D) : NULL;
    if (!base)
        return GF_OK;
    if (unit->env_mode != GL_MODULATE && (unit->env_mode != GL_REPLACE || base->format.base != GL_RGBA))
        return gf_refuse(machine, error, "the texture environment 0x%04X", unit->env_mode);
    *form = unit->env_mode == GL_MODULATE ? FIXED_MODULATE : FIXED_REPLACE;
    return GF_OK;
}

gf_status gf_choose_program(gf_machine *machine, unsigned *uses, gf_error *error)
{
    gf_context *context = machine->context;
    gf_draw_scratch *scratch = machine->scratch;
    gf_program_object *program = context->program;
    scratch->program = NULL;
    if (program ? !program->executable.is_linked : context->is_es || context->is_core)
        return GF_OK;
    if (program)
        GF_TRY(gf_raise_refusal(program->executable.refusal, error));
    int form = FIXED_COLOR;
    if (!program || !program->executable.sources.vertex_count)
        *uses |= GF_USES_FIXED_VERTEX;
    if (!program || !program->executable.sources.fragment_count) {
        *uses |= GF_USES_FIXED_FRAGMENT;
        GF_TRY(choose_fixed_form(machine, &form, error));
    }
    if (program && form != FIXED_COLOR)
        return gf_refuse(machine, error, "fixed-function texturing after a vertex shader");
    if (!program && !(program = context->fixed_programs[form])) {
        if (!(program = context->fixed_programs[form] = gf_object_create(machine, &gf_program_type, 0, error)))
            return error->status;
        gf_glsl_sources sources = {.fragment = &fixed_fragments[form], .fragment_count = form != FIXED_COLOR};
        GF_TRY(gf_executable_link(program, &sources, error));
    }
    GF_TRY(gf_executable_compile(program, error));
    GF_TRY(gf_raise_refusal(program->executable.refusal, error));
    scratch->program = program;
    scratch->modulates_fixed = form == FIXED_MODULATE;
    return GF_OK;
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

static gf_mat4 inverted(const gf_mat4 *matrix)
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
            *out = inverted(out);
        if (strstr(name, "Transpose"))
            *out = transposed(out);
        return true;
    }
    return false;
}

static bool find_scalar(gf_context *context, const char *name, float *out)
{
    const struct {
        const char *name;
        float value;
    } scalars[] = {
        {"gl_DepthRange.near", context->depth_near},
        {"gl_DepthRange.far", context->depth_far},
        {"gl_DepthRange.diff", context->depth_far - context->depth_near},
        {"gl_Point.size", context->point_size},
        {"gl_Point.sizeMin", context->least_point_size},
        {"gl_Point.sizeMax", context->most_point_size},
    };
    for (size_t i = 0; i < GF_COUNT(scalars); i++) {
        if (strcmp(name, scalars[i].name) == 0) {
            *out = scalars[i].value;
            return true;
        }
    }
    return false;
}

static gf_status fill_built_in(gf_machine *machine, const gf_glsl_uniform *uniform, uint32_t *words, gf_error *error)
{
    gf_context *context = machine->context;
    gf_mat4 matrix;
    if (uniform->columns == 3 && strcmp(uniform->name, "gl_NormalMatrix") == 0) {
        find_matrix(context, "gl_ModelViewMatrixInverseTranspose", 0, &matrix);
        for (size_t column = 0; column < 3; column++)
            memcpy(words + column * 3, matrix.m + column * 4, 3 * sizeof *words);
        return GF_OK;
    }
    for (int i = 0; i < uniform->count; i++) {
        size_t size = (size_t)uniform->rows * (size_t)uniform->columns;
        if (size == 16 ? !find_matrix(context, uniform->name, i, &matrix)
                       : size != 1 || !find_scalar(context, uniform->name, matrix.m))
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
    for (size_t i = 0; i < program->block_count; i++) {
        size_t binding = (size_t)executable->block_bindings[i] % GF_UNIFORM_BINDINGS;
        GF_TRY(fill_block(&machine->context->uniform_buffers[binding], &program->blocks[i],
                          words + program->blocks[i].offset, error));
    }
    if (hooks->override_uniform && program->word_count) {
        if (!GF_RESERVE(scratch->overridden.items, scratch->overridden.capacity, program->word_count))
            return gf_fail_memory(error);
        words = memcpy(scratch->overridden.items, words, program->word_count * sizeof *words);
        for (size_t i = 0; i < program->uniform_count; i++)
            hooks->override_uniform(hooks->context, &program->uniforms[i], words + program->uniforms[i].offset);
    }
    scratch->words = words;
    return GF_OK;
}
