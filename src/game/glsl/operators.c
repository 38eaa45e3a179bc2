/* Lowering operators, conversions and constructors. */
#include "game/glsl/lower.h"

gf_ssa *glsl_new_values(glsl_compiler *c, size_t count)
{
    return glsl_alloc(c, count, sizeof(gf_ssa));
}

gf_ssa *glsl_copy_values(glsl_compiler *c, const gf_ssa *values, size_t count)
{
    return memcpy(glsl_new_values(c, count), values, count * sizeof *values);
}

gf_ssa glsl_negate(glsl_compiler *c, int base, gf_ssa x)
{
    return base == GF_GLSL_FLOAT ? GLSL_OP2(XOR, x, GLSL_BITS(0x80000000u)) : GLSL_OP2(ISUB, GF_FALSE, x);
}

gf_ssa glsl_cast(glsl_compiler *c, gf_ssa x, int from, int to)
{
    if (from == to || (from != GF_GLSL_FLOAT && from != GF_GLSL_BOOL && to != GF_GLSL_FLOAT && to != GF_GLSL_BOOL))
        return x;
    if (to == GF_GLSL_BOOL)
        return glsl_scalar_operator(c, "!=", from, x, GF_FALSE);
    if (from == GF_GLSL_BOOL)
        return GLSL_OP2(AND, x, to == GF_GLSL_FLOAT ? GLSL_FLOAT(1) : GLSL_BITS(1));
    if (from == GF_GLSL_INT || to == GF_GLSL_INT)
        return to == GF_GLSL_INT ? GLSL_OP1(TO_INT, x) : GLSL_OP1(TO_FLOAT, x);
    if (to == GF_GLSL_UINT)
        return GLSL_OP1(TO_INT,
                        GLSL_SELECT(GLSL_OP2(LESS, x, GLSL_FLOAT(0x1p31f)), x, GLSL_OP2(SUB, x, GLSL_FLOAT(0x1p32f))));
    gf_ssa high = GLSL_OP1(TO_FLOAT, GLSL_OP2(USHIFT_RIGHT, x, GLSL_BITS(16)));
    return GLSL_OP2(ADD, GLSL_OP2(MUL, high, GLSL_FLOAT(65536)),
                    GLSL_OP1(TO_FLOAT, GLSL_OP2(AND, x, GLSL_BITS(65535))));
}

gf_ssa glsl_one_nan(glsl_compiler *c, gf_ssa x)
{
    return GLSL_SELECT(GLSL_OP2(EQUAL, x, x), x, GLSL_BITS(GF_NAN_BITS));
}

/* From the last term to the first, as llvmpipe adds them. */
gf_ssa glsl_dot(glsl_compiler *c, const gf_ssa *x, const gf_ssa *y, size_t count)
{
    gf_ssa sum = GF_FALSE;
    while (count--)
        sum = GLSL_OP2(ADD, sum, GLSL_OP2(MUL, x[count], y[count]));
    return sum;
}

static gf_ssa compare(glsl_compiler *c, int base, bool or_equal, gf_ssa low, gf_ssa high)
{
    if (base == GF_GLSL_FLOAT)
        return or_equal ? GLSL_OP2(LESS_EQUAL, low, high) : GLSL_OP2(LESS, low, high);
    gf_op less = base == GF_GLSL_INT ? GF_OP_ILESS : GF_OP_ULESS;
    return or_equal ? GLSL_NOT(glsl_emit(c, less, high, low, 0)) : glsl_emit(c, less, low, high, 0);
}

gf_ssa glsl_scalar_operator(glsl_compiler *c, const char *sign, int base, gf_ssa x, gf_ssa y)
{
    bool is_float = base == GF_GLSL_FLOAT, is_signed = base == GF_GLSL_INT;
    switch (sign[0]) {
    case '+':
        return glsl_emit(c, is_float ? GF_OP_ADD : GF_OP_IADD, x, y, 0);
    case '-':
        return glsl_emit(c, is_float ? GF_OP_SUB : GF_OP_ISUB, x, y, 0);
    case '*':
        return glsl_emit(c, is_float ? GF_OP_MUL : GF_OP_IMUL, x, y, 0);
    case '/':
        return glsl_emit(c, is_float ? GF_OP_DIV : is_signed ? GF_OP_IDIV : GF_OP_UDIV, x, y, 0);
    case '%':
        return GLSL_OP2(ISUB, x, GLSL_OP2(IMUL, y, glsl_scalar_operator(c, "/", base, x, y)));
    case '=':
        return glsl_emit(c, is_float ? GF_OP_EQUAL : GF_OP_IEQUAL, x, y, 0);
    case '!':
        return GLSL_NOT(glsl_scalar_operator(c, "==", base, x, y));
    case '<':
        return sign[1] == '<' ? GLSL_OP2(SHIFT_LEFT, x, y) : compare(c, base, sign[1] == '=', x, y);
    case '>':
        if (sign[1] == '>')
            return glsl_emit(c, is_signed ? GF_OP_SHIFT_RIGHT : GF_OP_USHIFT_RIGHT, x, y, 0);
        return compare(c, base, sign[1] == '=', y, x);
    default:
        return glsl_emit(c, sign[0] == '&' ? GF_OP_AND : sign[0] == '|' ? GF_OP_OR : GF_OP_XOR, x, y, 0);
    }
}

static void multiply_matrices(glsl_compiler *c, const glsl_type *a, const glsl_type *b, const gf_ssa *x,
                              const gf_ssa *y, gf_ssa *out)
{
    for (int column = 0; column < b->columns; column++, y += b->rows) {
        if (a->columns == 1)
            *out++ = glsl_dot(c, x, y, a->size);
        for (int row = 0; a->columns > 1 && row < a->rows; row++, out++)
            for (int i = 0; i < a->columns; i++)
                *out = GLSL_OP2(ADD, *out, GLSL_OP2(MUL, x[i * a->rows + row], y[i]));
    }
}

gf_ssa *glsl_operator(glsl_compiler *c, const glsl_expression *node, const gf_ssa *x, const gf_ssa *y)
{
    const glsl_type *a = node->operands[0]->type, *b = node->operands[1]->type;
    const char *sign = node->text;
    gf_ssa *out = glsl_new_values(c, node->type->size);
    if (*sign == '=' || *sign == '!') {
        gf_ssa same = GF_TRUE;
        for (uint32_t i = 0; i < a->size; i++)
            same = GLSL_OP2(AND, same, glsl_scalar_operator(c, "==", glsl_scalar_at(c, a, i)->base, x[i], y[i]));
        *out = *sign == '=' ? same : GLSL_NOT(same);
    } else if (*sign == '*' && a->size > 1 && b->size > 1 && a->columns + b->columns > 2) {
        multiply_matrices(c, a, b, x, y, out);
    } else {
        for (uint32_t i = 0; i < node->type->size; i++)
            out[i] = glsl_scalar_operator(c, sign, a->base, x[i % a->size], y[i % b->size]);
    }
    return out;
}

gf_ssa *glsl_constructor(glsl_compiler *c, const glsl_expression *node, gf_ssa *const *arguments)
{
    const glsl_type *type = node->type, *first = node->operands[0]->type;
    gf_ssa *out = glsl_new_values(c, type->size);
    if (type->columns > 1 && node->operand_count == 1 && (first->size == 1 || first->columns > 1)) {
        gf_ssa diagonal = first->size == 1 ? glsl_cast(c, arguments[0][0], first->base, type->base) : GLSL_FLOAT(1);
        for (int column = 0; column < type->columns; column++) {
            for (int row = 0; row < type->rows; row++) {
                bool is_given = first->size > 1 && column < first->columns && row < first->rows;
                out[column * type->rows + row] = is_given        ? arguments[0][column * first->rows + row]
                                                 : row == column ? diagonal
                                                                 : GF_FALSE;
            }
        }
        return out;
    }
    uint32_t count = 0;
    for (size_t i = 0; i < node->operand_count; i++) {
        const glsl_type *given = node->operands[i]->type;
        for (uint32_t j = 0; j < given->size && count < type->size; j++)
            out[count++] = glsl_cast(c, arguments[i][j], given->base, glsl_is_numeric(type) ? type->base : given->base);
    }
    while (count < type->size)
        out[count++] = out[0];
    return out;
}
