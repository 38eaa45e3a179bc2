#include "render/shader/code.h"

#include "base/limits.h"

#include <string.h>

#define ONE 0x3f800000u
#define SIGN 0x80000000u
#define NO_VALUE UINT32_MAX

static gf_ssa *latest_like(gf_code *code, const gf_instruction *x)
{
    uint32_t hash = ((((x->op * 31 + x->a) * 8191 + x->b) * 127 + x->c) * 0x9e3779b1u + x->k) * 0x85ebca6bu;
    return &code->latest[hash >> 20];
}

static bool can_merge(gf_op op)
{
    return op < GF_OP_MOVE;
}

static gf_ssa append(gf_code *code, gf_instruction instruction)
{
    if (code->status == GF_OK && code->count >= GF_MAX_SHADER_OPERATIONS)
        code->status = GF_ERROR_LIMIT;
    if (code->status == GF_OK && code->count == code->capacity &&
        !GF_RESERVE(code->at, code->capacity, code->count + 1))
        code->status = GF_ERROR_MEMORY;
    if (code->status != GF_OK)
        return GF_FALSE;
    gf_ssa value = (gf_ssa)code->count++;
    if (can_merge(instruction.op)) {
        gf_ssa *latest = latest_like(code, &instruction);
        instruction.link = *latest;
        *latest = value;
    }
    code->at[value] = instruction;
    return value;
}

void gf_code_reset(gf_code *code)
{
    code->count = code->region = 0;
    code->status = GF_OK;
    memset(code->latest, 0, sizeof code->latest);
    gf_arena_reset(&code->scratch);
    append(code, (gf_instruction){.op = GF_OP_CONSTANT, .k = 0});
    append(code, (gf_instruction){.op = GF_OP_CONSTANT, .k = UINT32_MAX});
}

void gf_code_free(gf_code *code)
{
    gf_free(code->at);
    gf_arena_free(&code->scratch);
}

gf_status gf_code_status(const gf_code *code, gf_error *error)
{
    if (code->status == GF_ERROR_LIMIT)
        return gf_fail(error, GF_ERROR_LIMIT, "the shader has more than %d operations", GF_MAX_SHADER_OPERATIONS);
    return code->status == GF_OK ? GF_OK : gf_fail_memory(error);
}

void gf_code_truncate(gf_code *code, size_t count)
{
    while (code->count > count) {
        const gf_instruction *last = &code->at[--code->count];
        if (can_merge(last->op))
            *latest_like(code, last) = last->link;
    }
}

gf_ssa gf_emit_float(gf_code *code, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return gf_emit_bits(code, bits);
}

gf_ssa gf_emit_carried(gf_code *code, gf_ssa value)
{
    return code->at[value].op == GF_OP_PHI ? gf_emit(code, GF_OP_MOVE, value, 0, 0, 0) : value;
}

static bool commutes(gf_op op)
{
    return op == GF_OP_ADD || op == GF_OP_MUL || op == GF_OP_EQUAL || op == GF_OP_IADD || op == GF_OP_IMUL ||
           op == GF_OP_IEQUAL || op == GF_OP_AND || op == GF_OP_OR || op == GF_OP_XOR;
}

/* As in GL's compilers, x + 0 is x and x * 0 is 0 whatever x is. Every other rule changes no bit. */
static gf_ssa simplify_by_constant(gf_code *code, gf_op op, gf_ssa a, gf_ssa b)
{
    uint32_t bits = code->at[b].k, exponent = bits >> 23 & 255;
    switch (op) {
    case GF_OP_ADD:
    case GF_OP_SUB:
        return bits << 1 == 0 ? a : NO_VALUE;
    case GF_OP_MUL:
        return bits == ONE ? a : bits << 1 == 0 ? GF_FALSE : NO_VALUE;
    case GF_OP_DIV: /* by a power of two */
        if (bits << 9 == 0 && exponent > 0 && exponent < 254)
            return gf_emit(code, GF_OP_MUL, a, gf_emit_bits(code, (bits & SIGN) | (254 - exponent) << 23), 0, 0);
        return NO_VALUE;
    case GF_OP_IADD:
    case GF_OP_ISUB:
        return bits == 0 ? a : NO_VALUE;
    case GF_OP_IMUL:
        return bits == 1 ? a : bits == 0 ? GF_FALSE : NO_VALUE;
    case GF_OP_AND:
        return b == GF_TRUE ? a : b == GF_FALSE ? b : NO_VALUE;
    case GF_OP_OR:
        return b == GF_FALSE ? a : b == GF_TRUE ? b : NO_VALUE;
    case GF_OP_XOR:
        return b == GF_FALSE ? a : code->at[a].op == GF_OP_XOR && code->at[a].b == b ? code->at[a].a : NO_VALUE;
    default:
        return NO_VALUE;
    }
}

static gf_ssa simplify_select(gf_code *code, gf_ssa condition, gf_ssa yes, gf_ssa no)
{
    if (condition == GF_TRUE || yes == no)
        return yes;
    if (condition == GF_FALSE)
        return no;
    if (no == GF_FALSE)
        return gf_emit(code, GF_OP_AND, condition, yes, 0, 0);
    if (yes == GF_TRUE)
        return gf_emit(code, GF_OP_OR, condition, no, 0, 0);
    if (code->at[condition].op == GF_OP_XOR && code->at[condition].b == GF_TRUE)
        return gf_emit(code, GF_OP_SELECT, code->at[condition].a, no, yes, 0);
    return NO_VALUE;
}

static gf_ssa simplify(gf_code *code, gf_op op, gf_ssa a, gf_ssa b, gf_ssa c, uint32_t k)
{
    bool is_known = gf_is_constant(code, a);
    if (op < GF_OP_CONSTANT && is_known && gf_is_constant(code, b) && gf_is_constant(code, c))
        return gf_emit_bits(code, gf_fold(op, code->at[a].k, code->at[b].k, code->at[c].k));
    switch (op) {
    case GF_OP_CONSTANT:
        return k == 0 ? GF_FALSE : k == UINT32_MAX ? GF_TRUE : NO_VALUE;
    case GF_OP_SELECT:
        return simplify_select(code, a, b, c);
    case GF_OP_DX:
    case GF_OP_DY:
        return is_known ? GF_FALSE : NO_VALUE;
    default:
        return gf_is_constant(code, b) ? simplify_by_constant(code, op, a, b) : NO_VALUE;
    }
}

static gf_ssa emit_statement(gf_code *code, gf_instruction instruction)
{
    gf_ssa value = append(code, instruction), region = code->region;
    if (code->status != GF_OK)
        return value;
    if (instruction.op == GF_OP_IF || instruction.op == GF_OP_LOOP) {
        code->region = value;
    } else if (instruction.op == GF_OP_END_IF || instruction.op == GF_OP_END_LOOP) {
        code->at[region].link = value;
        code->region = code->at[region].region;
    } else if (instruction.op == GF_OP_NEXT) {
        code->at[instruction.a].k = 1;
    }
    return value;
}

gf_ssa gf_emit(gf_code *code, gf_op op, gf_ssa a, gf_ssa b, gf_ssa c, uint32_t k)
{
    if (code->status != GF_OK)
        return GF_FALSE;
    bool swaps = commutes(op) && gf_is_constant(code, a);
    gf_instruction new = {op, swaps ? b : a, swaps ? a : b, c, k, code->region, 0};
    if (!can_merge(op))
        return emit_statement(code, new);
    gf_ssa simpler = simplify(code, op, new.a, new.b, c, k);
    if (simpler != NO_VALUE)
        return simpler;

    if (gf_is_preset(op))
        new.region = 0;
    for (gf_ssa value = *latest_like(code, &new); value; value = code->at[value].link) {
        const gf_instruction *old = &code->at[value];
        if (old->op == op && old->a == new.a && old->b == new.b && old->c == c && old->k == k) {
            if (old->region == 0 || code->at[old->region].link == 0)
                return value;
            break; /* its region has ended, and so has that of any earlier one */
        }
    }
    gf_ssa value = append(code, new);
    for (uint32_t channel = 0; op == GF_OP_LOOKUP && channel < 4; channel++)
        append(code, (gf_instruction){GF_OP_TEXEL, value, 0, 0, channel, code->region, 0});
    return code->status == GF_OK ? value : GF_FALSE;
}
