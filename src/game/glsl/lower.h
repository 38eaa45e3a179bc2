/* Lowering runs the tree once, on values of the scalar code rather than on numbers. */
#ifndef GF_GAME_GLSL_LOWER_H
#define GF_GAME_GLSL_LOWER_H

#include "game/glsl/parser.h"

#define GLSL_OP1(op, a) gf_emit(&c->code, GF_OP_##op, a, 0, 0, 0)
#define GLSL_OP2(op, a, b) glsl_emit(c, GF_OP_##op, a, b, 0)
#define GLSL_SELECT(test, yes, no) glsl_emit(c, GF_OP_SELECT, test, yes, no)
#define GLSL_NOT(a) GLSL_OP2(XOR, a, GF_TRUE)
#define GLSL_BITS(bits) gf_emit_bits(&c->code, bits)
#define GLSL_FLOAT(value) gf_emit_float(&c->code, value)

/* C leaves open the order in which nested calls of these run. That moves instructions, but changes no value. */
static inline gf_ssa glsl_emit(glsl_compiler *c, gf_op op, gf_ssa x, gf_ssa y, gf_ssa z)
{
    return gf_emit(&c->code, op, x, y, z, 0);
}

/* operators.c. Values are packed, column by column. */
gf_ssa *glsl_new_values(glsl_compiler *c, size_t count);
gf_ssa *glsl_copy_values(glsl_compiler *c, const gf_ssa *values, size_t count);
gf_ssa glsl_negate(glsl_compiler *c, int base, gf_ssa x);
gf_ssa glsl_cast(glsl_compiler *c, gf_ssa x, int from, int to);
gf_ssa glsl_one_nan(glsl_compiler *c, gf_ssa x); /* where a float's bits will be seen */
gf_ssa glsl_dot(glsl_compiler *c, const gf_ssa *x, const gf_ssa *y, size_t count);
gf_ssa glsl_scalar_operator(glsl_compiler *c, const char *sign, int base, gf_ssa x, gf_ssa y);
gf_ssa *glsl_operator(glsl_compiler *c, const glsl_expression *node, const gf_ssa *x, const gf_ssa *y);
gf_ssa *glsl_constructor(glsl_compiler *c, const glsl_expression *node, gf_ssa *const *arguments);

/* places.c: what an expression names, for reading or writing. */
typedef struct glsl_place {
    const glsl_type *type; /* as it is laid out, before any swizzle */
    gf_ssa *cells;         /* NULL for a uniform */
    uint32_t offset;
    gf_ssa moved;      /* what dynamic indices add to that */
    uint32_t *choices; /* all that it can be */
    size_t choice_count;
    uint32_t swizzle, swizzle_count;
} glsl_place;

glsl_place glsl_locate(glsl_compiler *c, const glsl_expression *node);
gf_ssa *glsl_read(glsl_compiler *c, const glsl_place *place);
void glsl_write(glsl_compiler *c, const glsl_place *place, const gf_ssa *values);

/* evaluate.c. The values are the caller's to change. */
gf_ssa *glsl_evaluate(glsl_compiler *c, const glsl_expression *node);

/* builtins.c and lookups.c */
gf_ssa *glsl_lower_builtin(glsl_compiler *c, const glsl_expression *node, gf_ssa *const *arguments);
gf_ssa *glsl_lower_lookup(glsl_compiler *c, const glsl_expression *node, gf_ssa *const *arguments);

/* control.c */
typedef struct glsl_branch {
    gf_ssa test;
    gf_ssa *other; /* the cells as the other side has them */
    size_t count;
    bool is_second;
} glsl_branch;

/* The test must not be constant. If `writes` is false, nothing inside may assign to a variable. */
glsl_branch glsl_begin_branch(glsl_compiler *c, gf_ssa test, bool writes);
void glsl_second_branch(glsl_compiler *c, glsl_branch *branch);
void glsl_end_branch(glsl_compiler *c, const glsl_branch *branch);

size_t glsl_new_cells(glsl_compiler *c, size_t count, bool is_mutable); /* they are 0 */
void glsl_allocate(glsl_compiler *c, glsl_variable *variable);
void glsl_initialize(glsl_compiler *c, const glsl_statement *declaration);

/* It leaves the last values of `out` parameters in `arguments`. */
gf_ssa *glsl_inline(glsl_compiler *c, glsl_function *function, gf_ssa **arguments);

/* uniforms.c */
void glsl_fix_size(glsl_compiler *c, glsl_variable *variable);
void glsl_place_uniforms(glsl_compiler *c);
uint32_t glsl_uniform_offset(glsl_compiler *c, const glsl_variable *variable);
int glsl_sampler_index(glsl_compiler *c, const gf_glsl_uniform *uniform, int element);
void glsl_finish_uniforms(glsl_compiler *c);
void *glsl_keep(glsl_compiler *c, const void *items, size_t count, size_t size); /* in the program's arena */
const char *glsl_keep_text(glsl_compiler *c, const char *text);

#endif
