/* The built-in functions, but for texture lookups. */
#ifndef GF_GAME_GLSL_BUILTINS_BUILTINS_H
#define GF_GAME_GLSL_BUILTINS_BUILTINS_H

#include "game/glsl/lower.h"

typedef struct glsl_arguments {
    const glsl_type *type; /* of the first */
    gf_ssa *x, *y, *z;
    const glsl_expression *call;
} glsl_arguments;

/* A signature is a letter for the result and one for each parameter; spaces part several.
 *
 *     f i u b   a scalar          F I U B   1 to 4 of them, as many in each       2 3 4   vec2 to vec4
 *     M   a matrix of F columns   W   its transpose    G   one of its rows        Q   a square matrix
 *     O   an F that is written
 *
 * One of the last four fields says what it does. */
typedef struct glsl_builtin {
    const char *name, *signatures;
    gf_ssa (*each)(glsl_compiler *c, int base, gf_ssa x, gf_ssa y, gf_ssa z); /* scalars are repeated */
    void (*whole)(glsl_compiler *c, const glsl_arguments *in, gf_ssa *out);
    const char *sign; /* an operator, for each component */
    gf_op op;
} glsl_builtin;

/* Each ends with a NULL name. */
extern const glsl_builtin glsl_scalar_functions[], glsl_vector_functions[];

gf_ssa glsl_magnitude(glsl_compiler *c, gf_ssa x);
gf_ssa glsl_clamp(glsl_compiler *c, gf_ssa x, float low, float high);

#define ADD(x, y) GLSL_OP2(ADD, x, y)
#define SUB(x, y) GLSL_OP2(SUB, x, y)
#define MUL(x, y) GLSL_OP2(MUL, x, y)
#define DIV(x, y) GLSL_OP2(DIV, x, y)
#define LESS(x, y) GLSL_OP2(LESS, x, y)
#define NEGATE(x) glsl_negate(c, GF_GLSL_FLOAT, x)

#endif
