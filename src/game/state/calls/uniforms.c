/* glUniform and glProgramUniform, in all their forms. */
#include "game/state/calls/calls.h"

/* The variant has the rows, the columns, the type and these flags. */
enum { COLUMNS_SHIFT = 3, BASE_SHIFT = 6, VECTOR = 1 << 8, NAMES_PROGRAM = 1 << 9 };

typedef struct shape {
    int rows, columns;
    gf_glsl_base base;
} shape;

static bool accepts(const gf_glsl_uniform *uniform, shape given)
{
    gf_glsl_base base = uniform->base >= GF_GLSL_SAMPLER_2D ? GF_GLSL_INT : uniform->base;
    return uniform->rows == given.rows && uniform->columns == given.columns &&
           (base == given.base || base == GF_GLSL_BOOL);
}

/* A location that the game never asked for is a mistake of its own, which GL rejects, unless it is a lucky guess at
 * the driver's number for a uniform. That cannot be followed. */
static gf_status check_guess(gf_machine *machine, gf_executable *executable, shape given, gf_error *error)
{
    for (size_t i = 0; i < executable->program->uniform_count; i++) {
        const gf_glsl_uniform *uniform = &executable->program->uniforms[i];
        bool is_located = !accepts(uniform, given) || uniform->places || strncmp(uniform->name, "gl_", 3) == 0;
        for (size_t at = 0; !is_located && at < executable->location_count; at++)
            is_located = executable->locations[at].uniform == uniform;
        if (!is_located) {
            gf_refusal_set(machine, error, "a uniform's location that did not come from glGetUniformLocation");
            return gf_keep_refusal(&executable->refusal, error);
        }
    }
    return GF_OK;
}

static uint32_t word_of(const gf_gl_value *value, gf_glsl_base base)
{
    if (base == GF_GLSL_BOOL)
        return gf_value_real(value) != 0;
    gf_attribute_value word = {.f[0] = (float)gf_value_real(value)};
    return base == GF_GLSL_FLOAT ? word.u[0] : (uint32_t)gf_value_integer(value);
}

/* `values` are the call's own arguments, or its array's items. */
static void store(gf_executable *executable, const gf_uniform_location *at, const gf_gl_value *values, size_t count,
                  bool is_transposed)
{
    const gf_glsl_uniform *uniform = at->uniform;
    size_t rows = (size_t)uniform->rows, columns = (size_t)uniform->columns, size = rows * columns;
    if (count > 1 && !uniform->is_array)
        return;
    count = gf_min_size(count, (size_t)(uniform->count - at->element)) * size;
    for (size_t i = 0; uniform->base >= GF_GLSL_SAMPLER_2D && i < count; i++)
        if ((uint32_t)gf_value_integer(&values[i]) >= GF_TEXTURE_UNITS)
            return;
    uint32_t *words = executable->words + uniform->offset + (size_t)at->element * size;
    for (size_t i = 0; i < count; i++) {
        size_t from = is_transposed ? i / size * size + i % rows * columns + i % size / rows : i;
        words[i] = word_of(&values[from], uniform->base);
    }
}

GF_HANDLER(set_uniform)
{
    int variant = call->function->variant, first = variant & NAMES_PROGRAM ? 1 : 0, location = gf_arg_int(call, first);
    gf_program_object *program = first ? gf_find_program(machine, gf_arg_uint(call, 0)) : machine->context->program;
    if (!program || location < 0 || !program->executable.is_linked)
        return GF_OK;
    gf_executable *executable = &program->executable;
    GF_TRY(gf_executable_compile(program, error));
    if (executable->refusal)
        return GF_OK;
    shape given = {variant & 7, variant >> COLUMNS_SHIFT & 7, (gf_glsl_base)(variant >> BASE_SHIFT & 3)};
    const gf_uniform_location *at;
    GF_TRY(gf_executable_locate(program, location, &at, error));
    if (!at)
        return check_guess(machine, executable, given, error);
    if (!at->uniform || !accepts(at->uniform, given))
        return GF_OK;
    if (!(variant & VECTOR)) {
        store(executable, at, &call->arguments[first + 1], 1, false);
        return GF_OK;
    }
    bool is_matrix = given.columns > 1;
    const gf_gl_value *values = &call->arguments[first + 2 + is_matrix];
    size_t count = gf_value_count(values) / (size_t)(given.rows * given.columns);
    if (count)
        store(executable, at, values->items, count, is_matrix && gf_arg_int(call, first + 2));
    return GF_OK;
}

static bool skip(const char **text, const char *start)
{
    bool has_it = strncmp(*text, start, strlen(start)) == 0;
    *text += has_it ? strlen(start) : 0;
    return has_it;
}

static int read_size(const char **text)
{
    return **text >= '1' && **text <= '4' ? *(*text)++ - '0' : 0;
}

bool gf_find_uniform_function(const char *name, gf_function *out)
{
    int variant = skip(&name, "glProgramUniform") ? NAMES_PROGRAM : 0;
    if (!variant && !skip(&name, "glUniform"))
        return false;
    bool is_matrix = skip(&name, "Matrix");
    int rows = read_size(&name), columns = is_matrix ? rows : 1;
    if (is_matrix && skip(&name, "x"))
        rows = read_size(&name);
    int base = skip(&name, "f")    ? GF_GLSL_FLOAT
               : skip(&name, "i")  ? GF_GLSL_INT
               : skip(&name, "ui") ? GF_GLSL_UINT
                                   : -1;
    variant |= skip(&name, "v") ? VECTOR : 0;
    if (*name || !rows || !columns || base < 0)
        return false;
    out->handler = set_uniform;
    out->variant = variant | rows | columns << COLUMNS_SHIFT | base << BASE_SHIFT;
    return true;
}
