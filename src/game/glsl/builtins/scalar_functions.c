/* The built-in functions that work on each component, in terms of the interpreter's operations. */
#include "game/glsl/builtins/builtins.h"

#include "base/trig.h"

#include <math.h>

/* `base` is that of the last argument. */
#define FUNCTION(name)                                                                                                 \
    static gf_ssa name(glsl_compiler *c, __attribute__((unused)) int base, __attribute__((unused)) gf_ssa x,           \
                       __attribute__((unused)) gf_ssa y, __attribute__((unused)) gf_ssa z)
#define CALL(name, x, y) name(c, GF_GLSL_FLOAT, x, y, 0)
#define FORMULA(name, formula)                                                                                         \
    FUNCTION(name)                                                                                                     \
    {                                                                                                                  \
        return formula;                                                                                                \
    }
#define K(value) GLSL_FLOAT(value)

gf_ssa glsl_magnitude(glsl_compiler *c, gf_ssa x)
{
    return GLSL_OP2(AND, x, GLSL_BITS(INT32_MAX));
}

gf_ssa glsl_clamp(glsl_compiler *c, gf_ssa x, float low, float high)
{
    return GLSL_OP2(MIN, GLSL_OP2(MAX, x, K(low)), K(high));
}

static gf_ssa less(glsl_compiler *c, int base, gf_ssa x, gf_ssa y)
{
    return glsl_scalar_operator(c, "<", base, x, y);
}

static gf_ssa negate_if(glsl_compiler *c, gf_ssa test, gf_ssa x)
{
    return GLSL_OP2(XOR, x, GLSL_OP2(AND, test, GLSL_BITS(0x80000000u)));
}

FORMULA(radians, MUL(x, K(0.0174532925f)))
FORMULA(degrees, MUL(x, K(57.2957795f)))
FORMULA(tangent, DIV(GLSL_OP1(SIN, x), GLSL_OP1(COS, x)))
FORMULA(exponential, GLSL_OP1(EXP2, MUL(x, K(1.44269504f))))
FORMULA(logarithm, MUL(GLSL_OP1(LOG2, x), K(0.693147181f)))
FORMULA(inverse_root, DIV(K(1), GLSL_OP1(SQRT, x)))
FORMULA(ceiling, NEGATE(GLSL_OP1(FLOOR, NEGATE(x))))
FORMULA(truncated, negate_if(c, LESS(x, GF_FALSE), GLSL_OP1(FLOOR, glsl_magnitude(c, x))))
FORMULA(modulus, SUB(x, MUL(y, GLSL_OP1(FLOOR, DIV(x, y)))))
FORMULA(minimum, base == GF_GLSL_FLOAT ? GLSL_OP2(MIN, x, y) : GLSL_SELECT(less(c, base, x, y), x, y))
FORMULA(maximum, base == GF_GLSL_FLOAT ? GLSL_OP2(MAX, x, y) : GLSL_SELECT(less(c, base, x, y), y, x))
FORMULA(clamp, minimum(c, base, maximum(c, base, x, y, 0), z, 0))
FORMULA(absolute, base == GF_GLSL_FLOAT ? glsl_magnitude(c, x) : maximum(c, base, x, glsl_negate(c, base, x), 0))
FORMULA(mix, base == GF_GLSL_BOOL ? GLSL_SELECT(z, y, x) : ADD(MUL(x, SUB(K(1), z)), MUL(y, z)))
FORMULA(step, GLSL_OP2(AND, GLSL_OP2(LESS_EQUAL, x, y), K(1)))
FORMULA(multiply_add, ADD(MUL(x, y), z))
FORMULA(is_nan, GLSL_NOT(GLSL_OP2(EQUAL, x, x)))
FORMULA(is_infinite, GLSL_OP2(EQUAL, glsl_magnitude(c, x), K(INFINITY)))
FORMULA(same_bits, glsl_one_nan(c, x))
FORMULA(opposite, GLSL_NOT(x))
FORMULA(across, c->stage == GLSL_FRAGMENT ? GLSL_OP1(DX, x) : GF_FALSE)
FORMULA(upward, c->stage == GLSL_FRAGMENT ? GLSL_OP1(DY, x) : GF_FALSE)
FORMULA(width, ADD(glsl_magnitude(c, CALL(across, x, 0)), glsl_magnitude(c, CALL(upward, x, 0))))
FORMULA(hyperbolic_sine, MUL(SUB(CALL(exponential, x, 0), CALL(exponential, NEGATE(x), 0)), K(0.5f)))
FORMULA(hyperbolic_cosine, MUL(ADD(CALL(exponential, x, 0), CALL(exponential, NEGATE(x), 0)), K(0.5f)))
FORMULA(area_cosine, CALL(logarithm, ADD(x, GLSL_OP1(SQRT, SUB(MUL(x, x), K(1)))), 0))
FORMULA(area_tangent, MUL(CALL(logarithm, DIV(ADD(K(1), x), SUB(K(1), x)), 0), K(0.5f)))

FUNCTION(hyperbolic_tangent)
{
    gf_ssa limited = glsl_clamp(c, x, -10, 10);
    return DIV(CALL(hyperbolic_sine, limited, 0), CALL(hyperbolic_cosine, limited, 0));
}

FUNCTION(area_sine)
{
    gf_ssa sum = ADD(glsl_magnitude(c, x), GLSL_OP1(SQRT, ADD(MUL(x, x), K(1))));
    return negate_if(c, LESS(x, GF_FALSE), CALL(logarithm, sum, 0));
}

FUNCTION(sign)
{
    gf_ssa one = glsl_cast(c, GF_TRUE, GF_GLSL_BOOL, base);
    return GLSL_SELECT(less(c, base, x, GF_FALSE), glsl_negate(c, base, one),
                       GLSL_OP2(AND, less(c, base, GF_FALSE, x), one));
}

FUNCTION(smooth_step)
{
    gf_ssa t = glsl_clamp(c, DIV(SUB(z, x), SUB(y, x)), 0, 1);
    return MUL(t, MUL(t, SUB(K(3), MUL(K(2), t))));
}

/* Mesa multiplies out these powers, and shaders count on that for a negative x. */
FUNCTION(power)
{
    gf_ssa general = GLSL_OP1(EXP2, MUL(GLSL_OP1(LOG2, x), y)), square = MUL(x, x);
    gf_ssa result = GLSL_OP2(AND, GLSL_NOT(GLSL_OP2(EQUAL, x, GF_FALSE)), general);
    result = GLSL_SELECT(GLSL_OP2(EQUAL, y, K(1)), x, result);
    result = GLSL_SELECT(GLSL_OP2(EQUAL, y, K(2)), square, result);
    result = GLSL_SELECT(GLSL_OP2(EQUAL, y, K(4)), MUL(square, square), result);
    return result;
}

/* Of the point (y, x). The polynomial is Abramowitz and Stegun's 4.4.49, for 0 to 1. */
FUNCTION(angle)
{
    static const float terms[] = {0.0028662257f,  -0.0161657367f, 0.0429096138f,
                                  -0.0752896400f, 0.1065626393f,  -0.1420889944f,
                                  0.1999355085f,  -0.3333314528f, 1};
    gf_ssa up = glsl_magnitude(c, x), along = glsl_magnitude(c, y);
    gf_ssa ratio = DIV(GLSL_OP2(MIN, up, along), GLSL_OP2(MAX, GLSL_OP2(MAX, up, along), K(0x1p-126f)));
    gf_ssa square = MUL(ratio, ratio), sum = GF_FALSE;
    for (size_t i = 0; i < GF_COUNT(terms); i++)
        sum = ADD(MUL(sum, square), K(terms[i]));
    sum = MUL(sum, ratio);
    sum = GLSL_SELECT(LESS(along, up), SUB(K(GF_PI / 2), sum), sum);
    sum = GLSL_SELECT(LESS(y, GF_FALSE), SUB(K(GF_PI), sum), sum);
    return negate_if(c, LESS(x, GF_FALSE), sum);
}

FORMULA(other_side, GLSL_OP1(SQRT, GLSL_OP2(MAX, MUL(SUB(K(1), x), ADD(K(1), x)), GF_FALSE)))
FORMULA(arcsine, CALL(angle, x, CALL(other_side, x, 0)))
FORMULA(arccosine, CALL(angle, CALL(other_side, x, 0), x))

static void arctangent(glsl_compiler *c, const glsl_arguments *in, gf_ssa *out)
{
    for (uint32_t i = 0; i < in->type->size; i++)
        out[i] = CALL(angle, in->x[i], in->call->operand_count == 2 ? in->y[i] : K(1));
}

static void split(glsl_compiler *c, const glsl_arguments *in, gf_ssa *out)
{
    for (uint32_t i = 0; i < in->type->size; i++) {
        in->y[i] = CALL(truncated, in->x[i], 0);
        out[i] = SUB(in->x[i], in->y[i]);
    }
    if (in->call->operands[1]->has_effects)
        glsl_refuse(c, "modf to a place with side effects");
    glsl_place place = glsl_locate(c, in->call->operands[1]);
    glsl_write(c, &place, in->y);
}

#define EXTREMES "FFF FFf III IIi UUU UUu"
#define ORDERS "BFF BII BUU"

const glsl_builtin glsl_scalar_functions[] = {
    {"radians", "FF", .each = radians},
    {"degrees", "FF", .each = degrees},
    {"sin", "FF", .op = GF_OP_SIN},
    {"cos", "FF", .op = GF_OP_COS},
    {"tan", "FF", .each = tangent},
    {"asin", "FF", .each = arcsine},
    {"acos", "FF", .each = arccosine},
    {"atan", "FF FFF", .whole = arctangent},
    {"sinh", "FF", .each = hyperbolic_sine},
    {"cosh", "FF", .each = hyperbolic_cosine},
    {"tanh", "FF", .each = hyperbolic_tangent},
    {"asinh", "FF", .each = area_sine},
    {"acosh", "FF", .each = area_cosine},
    {"atanh", "FF", .each = area_tangent},
    {"pow", "FFF", .each = power},
    {"exp", "FF", .each = exponential},
    {"log", "FF", .each = logarithm},
    {"exp2", "FF", .op = GF_OP_EXP2},
    {"log2", "FF", .op = GF_OP_LOG2},
    {"sqrt", "FF", .op = GF_OP_SQRT},
    {"inversesqrt", "FF", .each = inverse_root},
    {"abs", "FF II", .each = absolute},
    {"sign", "FF II", .each = sign},
    {"floor", "FF", .op = GF_OP_FLOOR},
    {"ceil", "FF", .each = ceiling},
    {"trunc", "FF", .each = truncated},
    {"round", "FF", .op = GF_OP_ROUND},
    {"roundEven", "FF", .op = GF_OP_ROUND},
    {"fract", "FF", .op = GF_OP_FRACT},
    {"mod", "FFF FFf", .each = modulus},
    {"modf", "FFO", .whole = split},
    {"min", EXTREMES, .each = minimum},
    {"max", EXTREMES, .each = maximum},
    {"clamp", "FFFF FFff IIII IIii UUUU UUuu", .each = clamp},
    {"mix", "FFFF FFFf FFFB IIIB UUUB BBBB", .each = mix},
    {"step", "FFF FfF", .each = step},
    {"smoothstep", "FFFF FffF", .each = smooth_step},
    {"fma", "FFFF", .each = multiply_add},
    {"isnan", "BF", .each = is_nan},
    {"isinf", "BF", .each = is_infinite},
    {"floatBitsToInt", "IF", .each = same_bits},
    {"floatBitsToUint", "UF", .each = same_bits},
    {"intBitsToFloat", "FI", .sign = "|"},
    {"uintBitsToFloat", "FU", .sign = "|"},
    {"matrixCompMult", "MMM", .sign = "*"},
    {"lessThan", ORDERS, .sign = "<"},
    {"lessThanEqual", ORDERS, .sign = "<="},
    {"greaterThan", ORDERS, .sign = ">"},
    {"greaterThanEqual", ORDERS, .sign = ">="},
    {"equal", ORDERS " BBB", .sign = "=="},
    {"notEqual", ORDERS " BBB", .sign = "!="},
    {"not", "BB", .each = opposite},
    {"dFdx", "FF", .each = across},
    {"dFdy", "FF", .each = upward},
    {"fwidth", "FF", .each = width},
    {0},
};
