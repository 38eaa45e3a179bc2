/* Writing a shader's code: static single assignment, on scalars of 32 bits. True is all ones.
 *
 * Both sides of a branch are computed, and a SELECT joins them. IF only lets the interpreter skip what no lane needs,
 * so a value from inside one may be used afterwards only by a SELECT on its condition. A loop is
 *
 *     LOOP, a PHI for each value that changes, the test, WHILE, the body, a NEXT for each PHI, END_LOOP
 *
 * and only its PHIs may be used after it. */
#ifndef GF_RENDER_SHADER_CODE_H
#define GF_RENDER_SHADER_CODE_H

#include "base/memory.h"
#include "render/shader/shader.h"

/* Those that work on each lane alone, and how many operands each has. arithmetic.h defines them. */
/* clang-format off */
#define GF_ARITHMETIC(X) \
    X(ADD, 2) X(SUB, 2) X(MUL, 2) X(DIV, 2) X(MIN, 2) X(MAX, 2) X(FLOOR, 1) X(FRACT, 1) X(ROUND, 1) \
    X(SQRT, 1) X(SIN, 1) X(COS, 1) X(EXP2, 1) X(LOG2, 1) \
    X(LESS, 2) X(LESS_EQUAL, 2) X(EQUAL, 2) X(TO_INT, 1) X(TO_FLOAT, 1) \
    X(IADD, 2) X(ISUB, 2) X(IMUL, 2) X(ILESS, 2) X(ULESS, 2) X(IEQUAL, 2) \
    X(AND, 2) X(OR, 2) X(XOR, 2) X(SHIFT_LEFT, 2) X(SHIFT_RIGHT, 2) X(USHIFT_RIGHT, 2) X(SELECT, 3) \
    X(MUL_ADD, 3) X(MUL_SUB, 3) X(SUB_MUL, 3) X(CLAMP, 3) /* pairs, which only the scheduler makes */

#define GF_OP_NAME(name, operands) GF_OP_##name,
typedef enum gf_op {
    GF_ARITHMETIC(GF_OP_NAME)
    GF_OP_IDIV, /* these two are arithmetic too, but no processor has them for vectors */
    GF_OP_UDIV,
    GF_OP_CONSTANT, /* with the bits k */
    GF_OP_INPUT,    /* of slot k */
    GF_OP_UNIFORM,  /* word k */
    GF_OP_LOAD,     /* the uniform word k + a, where a is less than the constant b */
    GF_OP_DX,
    GF_OP_DY,
    GF_OP_VECTOR, /* a, b and c, for a LOOKUP */
    GF_OP_LOOKUP, /* at the VECTOR a, with the level b or the VECTORs of gradients b and c; k is a gf_lookup_mode */
    GF_OP_TEXEL,  /* channel k of the LOOKUP a; gf_emit writes all four after it */
    GF_OP_MOVE,   /* this and the rest are never merged with an equal */
    GF_OP_IF,
    GF_OP_END_IF,
    GF_OP_LOOP,
    GF_OP_PHI,   /* a at first; k is 1 if it has a NEXT */
    GF_OP_WHILE, /* lanes go on while a; gives those that do */
    GF_OP_NEXT,  /* the PHI a becomes b, in the lanes of the WHILE c */
    GF_OP_END_LOOP,
    GF_OP_DISCARD,
    GF_OP_OUTPUT, /* a, to slot k */
} gf_op;
/* clang-format on */

/* Whether its value is in place before a run begins. */
static inline bool gf_is_preset(gf_op op)
{
    return op == GF_OP_CONSTANT || op == GF_OP_INPUT || op == GF_OP_UNIFORM;
}

typedef union gf_lookup_mode {
    struct {
        unsigned sampler : 8, kind : 4, is_cube : 1, is_shadow : 1, has_lod : 1, has_layers : 1;
        unsigned offset_x : 8, offset_y : 8; /* in two's complement */
    };
    uint32_t bits;
} gf_lookup_mode;

/* The index of the instruction that gives it. An operand that is not needed is GF_FALSE. */
typedef uint32_t gf_ssa;
enum { GF_FALSE, GF_TRUE }; /* the first is also 0 and 0.0 */

enum { GF_NAN_BITS = 0x7fc00000 };

typedef struct gf_instruction {
    gf_op op;
    gf_ssa a, b, c;
    uint32_t k;
    gf_ssa region; /* the IF or LOOP that it stands in, or 0 */
    gf_ssa link;   /* while writing: an earlier one with the same hash; of an IF or LOOP, its end, or 0 */
} gf_instruction;

/* Zero it, and call gf_code_reset. A failure is remembered, and every value after it is GF_FALSE. */
typedef struct gf_code {
    gf_instruction *at;
    size_t count, capacity;
    gf_ssa region;
    gf_status status;
    gf_ssa latest[4096]; /* by hash */
    gf_arena scratch;
} gf_code;

void gf_code_reset(gf_code *code);
void gf_code_free(gf_code *code);
gf_status gf_code_status(const gf_code *code, gf_error *error);

/* Forgets all but the first `count` instructions, which must have ended in the present region. */
void gf_code_truncate(gf_code *code, size_t count);

/* Folds constants, simplifies, and gives an equal value if there is one already. */
gf_ssa gf_emit(gf_code *code, gf_op op, gf_ssa a, gf_ssa b, gf_ssa c, uint32_t k);

/* What a NEXT may take for this value: all PHIs change at once, so one that feeds another is first copied. */
gf_ssa gf_emit_carried(gf_code *code, gf_ssa value);

static inline gf_ssa gf_emit_bits(gf_code *code, uint32_t bits)
{
    return gf_emit(code, GF_OP_CONSTANT, 0, 0, 0, bits);
}

gf_ssa gf_emit_float(gf_code *code, float value);

static inline bool gf_is_constant(const gf_code *code, gf_ssa value)
{
    return code->at[value].op == GF_OP_CONSTANT;
}

/* An operation of GF_ARITHMETIC, by the interpreter's own source. */
uint32_t gf_fold(gf_op op, uint32_t a, uint32_t b, uint32_t c);

/* Writes `from` anew, with any constants folded in and loops of a known length unrolled, and removes dead code. What
 * comes out is to be read or finished, not added to. */
void gf_code_optimize(gf_code *code, const gf_instruction *from, size_t count, const gf_shader_constants *constants);

/* Makes a shader of optimised code. If `uniforms` is not NULL, it keeps a copy of those that it needs. */
gf_status gf_code_finish(gf_code *code, const uint32_t *uniforms, gf_shader **out, gf_error *error);

#endif
