/* Choosing among the built-in functions' signatures, and calling one. */
#include "game/glsl/builtins/builtins.h"

/* NULL if the letter means nothing at this size. */
static const glsl_type *type_of(glsl_compiler *c, char letter, int rows, int columns)
{
    static const char scalars[] = "fiub", vectors[] = "FIUB";
    if (strchr(scalars, letter))
        return glsl_vector(c, (int)(strchr(scalars, letter) - scalars), 1);
    if (strchr(vectors, letter))
        return glsl_vector(c, (int)(strchr(vectors, letter) - vectors), rows);
    if (!strchr("MWQ", letter))
        return glsl_vector(c, GF_GLSL_FLOAT, letter == 'O' ? rows : letter == 'G' ? columns : letter - '0');
    if (rows == 1 || columns == 1 || (letter == 'Q' && rows != columns))
        return NULL;
    return letter == 'W' ? glsl_matrix(c, GF_GLSL_FLOAT, rows, columns) : glsl_matrix(c, GF_GLSL_FLOAT, columns, rows);
}

static bool fits(glsl_compiler *c, const char *signature, int rows, int columns, glsl_expression **arguments,
                 size_t count, bool converts)
{
    for (size_t i = 0; i < count; i++) {
        const glsl_type *wanted = type_of(c, signature[i + 1], rows, columns), *given = arguments[i]->type;
        if (!wanted || !(glsl_same_type(c, given, wanted) ||
                         (converts && signature[i + 1] != 'O' && glsl_converts(given, wanted))))
            return false;
    }
    return type_of(c, signature[0], rows, columns) != NULL;
}

static glsl_expression *try_signature(glsl_compiler *c, const char *signature, glsl_expression **arguments,
                                      size_t count, bool converts)
{
    for (int shape = 0; shape < (strpbrk(signature, "MQ") ? 16 : 4); shape++) {
        int rows = shape % 4 + 1, columns = shape / 4 + 1;
        if (!fits(c, signature, rows, columns, arguments, count, converts))
            continue;
        for (size_t i = 0; i < count; i++)
            arguments[i] = glsl_convert(c, arguments[i], type_of(c, signature[i + 1], rows, columns));
        glsl_expression *node = glsl_node(c, GLSL_BUILTIN, type_of(c, signature[0], rows, columns), arguments, count);
        if (signature[count] == 'O') {
            glsl_mark_written(c, arguments[count - 1]);
            node->has_effects = true;
        }
        return node;
    }
    return NULL;
}

static const glsl_builtin *find(const glsl_builtin *builtin, const char *name)
{
    while (builtin->name && (builtin->name[0] != name[0] || strcmp(builtin->name, name) != 0))
        builtin++;
    return builtin->name ? builtin : NULL;
}

glsl_expression *glsl_call_builtin(glsl_compiler *c, const char *name, glsl_expression **arguments, size_t count)
{
    const glsl_builtin *builtin = find(glsl_scalar_functions, name);
    if (!builtin && !(builtin = find(glsl_vector_functions, name)))
        return glsl_call_lookup(c, name, arguments, count);
    for (int converts = 0; converts < 2; converts++) {
        for (const char *at = builtin->signatures; *at; at += strspn(at, " ")) {
            size_t length = strcspn(at, " ");
            glsl_expression *node = length == count + 1 ? try_signature(c, at, arguments, count, converts) : NULL;
            if (node) {
                node->builtin = builtin;
                return node;
            }
            at += length;
        }
    }
    return NULL;
}

gf_ssa *glsl_lower_builtin(glsl_compiler *c, const glsl_expression *node, gf_ssa *const *arguments)
{
    const glsl_builtin *builtin = node->builtin;
    size_t count = node->operand_count;
    gf_ssa *out = glsl_new_values(c, node->type->size);
    glsl_arguments in = {node->operands[0]->type, arguments[0], arguments[count > 1], arguments[count - 1], node};
    glsl_spend(c, 1000);
    if (builtin->whole)
        builtin->whole(c, &in, out);
    for (uint32_t i = 0; !builtin->whole && i < node->type->size; i++) {
        gf_ssa x[3] = {0};
        for (size_t j = 0; j < count; j++)
            x[j] = arguments[j][i % node->operands[j]->type->size];
        if (builtin->each)
            out[i] = builtin->each(c, node->operands[count - 1]->type->base, x[0], x[1], x[2]);
        else if (builtin->sign)
            out[i] = glsl_scalar_operator(c, builtin->sign, in.type->base, x[0], x[1]);
        else
            out[i] = glsl_emit(c, builtin->op, x[0], 0, 0);
    }
    return out;
}
