/* The built-in functions of whole vectors and matrices. */
#include "game/glsl/builtins/builtins.h"

#define FUNCTION(name) static void name(glsl_compiler *c, const glsl_arguments *in, gf_ssa *out)

static gf_ssa length_of(glsl_compiler *c, const gf_ssa *x, size_t count)
{
    return count == 1 ? glsl_magnitude(c, *x) : GLSL_OP1(SQRT, glsl_dot(c, x, x, count));
}

FUNCTION(length)
{
    *out = length_of(c, in->x, in->type->size);
}

FUNCTION(distance)
{
    for (uint32_t i = 0; i < in->type->size; i++)
        in->x[i] = SUB(in->x[i], in->y[i]);
    length(c, in, out);
}

FUNCTION(dot)
{
    *out = glsl_dot(c, in->x, in->y, in->type->size);
}

FUNCTION(cross)
{
    for (int i = 0; i < 3; i++)
        out[i] = SUB(MUL(in->x[(i + 1) % 3], in->y[(i + 2) % 3]), MUL(in->x[(i + 2) % 3], in->y[(i + 1) % 3]));
}

FUNCTION(normalize)
{
    gf_ssa length = length_of(c, in->x, in->type->size), scale = DIV(GLSL_FLOAT(1), length);
    for (uint32_t i = 0; i < in->type->size; i++)
        out[i] = in->type->size == 1 ? DIV(in->x[i], length) : MUL(in->x[i], scale);
}

FUNCTION(face_forward)
{
    gf_ssa faces = LESS(glsl_dot(c, in->z, in->y, in->type->size), GF_FALSE);
    for (uint32_t i = 0; i < in->type->size; i++)
        out[i] = GLSL_SELECT(faces, in->x[i], NEGATE(in->x[i]));
}

FUNCTION(reflect)
{
    gf_ssa twice = MUL(GLSL_FLOAT(2), glsl_dot(c, in->y, in->x, in->type->size));
    for (uint32_t i = 0; i < in->type->size; i++)
        out[i] = SUB(in->x[i], MUL(twice, in->y[i]));
}

FUNCTION(refract)
{
    gf_ssa one = GLSL_FLOAT(1), eta = *in->z, cosine = glsl_dot(c, in->y, in->x, in->type->size);
    gf_ssa k = SUB(one, MUL(eta, MUL(eta, SUB(one, MUL(cosine, cosine)))));
    gf_ssa along = ADD(MUL(eta, cosine), GLSL_OP1(SQRT, k));
    for (uint32_t i = 0; i < in->type->size; i++)
        out[i] = GLSL_SELECT(LESS(k, GF_FALSE), GF_FALSE, SUB(MUL(eta, in->x[i]), MUL(along, in->y[i])));
}

FUNCTION(any)
{
    for (uint32_t i = 0; i < in->type->size; i++)
        *out = GLSL_OP2(OR, *out, in->x[i]);
}

FUNCTION(all)
{
    *out = GF_TRUE;
    for (uint32_t i = 0; i < in->type->size; i++)
        *out = GLSL_OP2(AND, *out, in->x[i]);
}

FUNCTION(outer_product)
{
    for (uint32_t i = 0; i < in->call->type->size; i++)
        out[i] = MUL(in->x[i % in->type->size], in->y[i / in->type->size]);
}

FUNCTION(transpose)
{
    (void)c;
    for (int column = 0; column < in->type->columns; column++)
        for (int row = 0; row < in->type->rows; row++)
            out[row * in->type->columns + column] = in->x[column * in->type->rows + row];
}

/* The determinant of what is left without these columns and rows, each of which is a bit. */
static gf_ssa minor_of(glsl_compiler *c, const glsl_arguments *in, unsigned columns, unsigned rows)
{
    int side = in->type->rows, column = __builtin_ctz(~columns), terms = 0;
    if (column >= side)
        return GLSL_FLOAT(1);
    gf_ssa sum = GF_FALSE;
    for (int row = 0; row < side; row++) {
        if (rows >> row & 1)
            continue;
        gf_ssa term = MUL(in->x[column * side + row], minor_of(c, in, columns | 1u << column, rows | 1u << row));
        sum = terms++ % 2 ? SUB(sum, term) : ADD(sum, term);
    }
    return sum;
}

FUNCTION(determinant)
{
    *out = minor_of(c, in, 0, 0);
}

FUNCTION(inverse)
{
    gf_ssa whole = minor_of(c, in, 0, 0);
    for (int column = 0; column < in->type->rows; column++)
        for (int row = 0; row < in->type->rows; row++)
            *out++ = DIV(minor_of(c, in, 1u << row, 1u << column), (column + row) % 2 ? NEGATE(whole) : whole);
}

static void pack_normalized(glsl_compiler *c, const glsl_arguments *in, gf_ssa *out, bool is_signed)
{
    uint32_t bits = 32 / in->type->size, mask = (1u << bits) - 1;
    for (uint32_t i = 0; i < in->type->size; i++) {
        gf_ssa scaled = MUL(glsl_clamp(c, in->x[i], is_signed ? -1 : 0, 1), GLSL_FLOAT((float)(mask >> is_signed)));
        gf_ssa field = GLSL_OP2(AND, GLSL_OP1(TO_INT, GLSL_OP1(ROUND, scaled)), GLSL_BITS(mask));
        *out = GLSL_OP2(OR, *out, GLSL_OP2(SHIFT_LEFT, field, GLSL_BITS(i * bits)));
    }
}

static void unpack_normalized(glsl_compiler *c, const glsl_arguments *in, gf_ssa *out, bool is_signed)
{
    uint32_t bits = 32 / in->call->type->size, mask = (1u << bits) - 1;
    for (uint32_t i = 0; i < in->call->type->size; i++) {
        gf_ssa top = GLSL_OP2(SHIFT_LEFT, *in->x, GLSL_BITS(32 - (i + 1) * bits));
        gf_ssa field = glsl_emit(c, is_signed ? GF_OP_SHIFT_RIGHT : GF_OP_USHIFT_RIGHT, top, GLSL_BITS(32 - bits), 0);
        out[i] = glsl_clamp(c, DIV(GLSL_OP1(TO_FLOAT, field), GLSL_FLOAT((float)(mask >> is_signed))), -1, 1);
    }
}

FUNCTION(pack)
{
    pack_normalized(c, in, out, strchr(in->call->builtin->name, 'S') != NULL);
}

FUNCTION(unpack)
{
    unpack_normalized(c, in, out, strchr(in->call->builtin->name, 'S') != NULL);
}

/* Multiplying by 2^112 turns a half's exponent into a float's, denormal or not. */
FUNCTION(unpack_halves)
{
    for (uint32_t i = 0; i < 2; i++) {
        gf_ssa top = GLSL_OP2(SHIFT_LEFT, *in->x, GLSL_BITS(16 - 16 * i));
        gf_ssa size = GLSL_OP2(USHIFT_RIGHT, GLSL_OP2(AND, top, GLSL_BITS(0x7fff0000)), GLSL_BITS(3));
        size = GLSL_SELECT(GLSL_OP2(ULESS, size, GLSL_BITS(0x0f800000)), MUL(size, GLSL_FLOAT(0x1p112f)),
                           GLSL_OP2(OR, size, GLSL_BITS(0x7f800000)));
        out[i] = GLSL_OP2(OR, size, GLSL_OP2(AND, top, GLSL_BITS(0x80000000u)));
    }
}

/* Adding a power of two that is 2^13 times as large rounds to the half's last bit. */
FUNCTION(pack_halves)
{
    for (uint32_t i = 0; i < 2; i++) {
        gf_ssa x = glsl_one_nan(c, in->x[i]), size = GLSL_OP2(MIN, glsl_magnitude(c, x), GLSL_FLOAT(65536));
        gf_ssa power = GLSL_OP2(AND, GLSL_OP2(MAX, size, GLSL_FLOAT(0x1p-14f)), GLSL_BITS(0x7f800000));
        gf_ssa large = MUL(power, GLSL_FLOAT(0x1p13f));
        gf_ssa half = GLSL_OP2(USHIFT_RIGHT, MUL(SUB(ADD(size, large), large), GLSL_FLOAT(0x1p-112f)), GLSL_BITS(13));
        half = GLSL_SELECT(GLSL_OP2(EQUAL, x, x), half, GLSL_BITS(0x7e00));
        half = GLSL_OP2(OR, half, GLSL_OP2(AND, GLSL_OP2(USHIFT_RIGHT, x, GLSL_BITS(16)), GLSL_BITS(0x8000)));
        *out = GLSL_OP2(OR, *out, GLSL_OP2(SHIFT_LEFT, half, GLSL_BITS(16 * i)));
    }
}

/* GLSL 4.4 defines it so, and it is what drivers give. */
FUNCTION(noise)
{
    for (uint32_t i = 0; i < in->call->type->size; i++)
        out[i] = GLSL_FLOAT(0);
}

const glsl_builtin glsl_vector_functions[] = {
    {"length", "fF", .whole = length},
    {"distance", "fFF", .whole = distance},
    {"dot", "fFF", .whole = dot},
    {"cross", "333", .whole = cross},
    {"normalize", "FF", .whole = normalize},
    {"faceforward", "FFFF", .whole = face_forward},
    {"reflect", "FFF", .whole = reflect},
    {"refract", "FFFf", .whole = refract},
    {"any", "bB", .whole = any},
    {"all", "bB", .whole = all},
    {"outerProduct", "MFG", .whole = outer_product},
    {"transpose", "WM", .whole = transpose},
    {"determinant", "fQ", .whole = determinant},
    {"inverse", "QQ", .whole = inverse},
    {"packUnorm2x16", "u2", .whole = pack},
    {"packSnorm2x16", "u2", .whole = pack},
    {"packUnorm4x8", "u4", .whole = pack},
    {"packSnorm4x8", "u4", .whole = pack},
    {"packHalf2x16", "u2", .whole = pack_halves},
    {"unpackUnorm2x16", "2u", .whole = unpack},
    {"unpackSnorm2x16", "2u", .whole = unpack},
    {"unpackUnorm4x8", "4u", .whole = unpack},
    {"unpackSnorm4x8", "4u", .whole = unpack},
    {"unpackHalf2x16", "2u", .whole = unpack_halves},
    {"noise1", "fF", .whole = noise},
    {"noise2", "2F", .whole = noise},
    {"noise3", "3F", .whole = noise},
    {"noise4", "4F", .whole = noise},
    {0},
};
