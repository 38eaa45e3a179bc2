/* The typed tree that the parser makes. */
#ifndef GF_GAME_GLSL_TREE_H
#define GF_GAME_GLSL_TREE_H

#include "game/glsl/glsl.h"
#include "render/shader/code.h"

typedef struct glsl_name glsl_name;
typedef struct glsl_type glsl_type;
typedef struct glsl_expression glsl_expression;
typedef struct glsl_statement glsl_statement;

/* These follow gf_glsl_base. */
enum { GLSL_VOID = GF_GLSL_SAMPLER_OTHER + 1, GLSL_STRUCT, GLSL_ARRAY };

typedef struct glsl_qualifiers {
    enum glsl_storage { GLSL_PLAIN, GLSL_UNIFORM, GLSL_IN, GLSL_OUT, GLSL_INOUT } storage;
    bool is_const, is_flat, is_noperspective, is_row_major, is_column_major, is_std140;
    int location, binding; /* -1 if not given */
} glsl_qualifiers;

typedef struct glsl_field {
    glsl_name *name;
    const glsl_type *type;
    uint32_t offset;
    glsl_qualifiers qualifiers; /* in a block */
} glsl_field;

/* A vector, a matrix and an array each have `length` elements. Offsets and strides are in words, and leave no gaps
 * except in the copy of a type that glsl_std140 makes. */
struct glsl_type {
    int base, columns, rows;
    const char *name;
    const glsl_type *element;
    const glsl_field *fields;
    uint32_t length; /* also the count of fields; 0 for an array whose size is not known yet */
    uint32_t stride, words;
    uint32_t size; /* in scalars */
    int depth;
};

static inline bool glsl_is_numeric(const glsl_type *type) /* bool counts */
{
    return type->base <= GF_GLSL_BOOL;
}

static inline bool glsl_is_integer(const glsl_type *type)
{
    return type->base == GF_GLSL_INT || type->base == GF_GLSL_UINT;
}

static inline bool glsl_is_sampler(const glsl_type *type)
{
    return type->base >= GF_GLSL_SAMPLER_2D && type->base <= GF_GLSL_SAMPLER_OTHER;
}

typedef struct glsl_block {
    const char *name;
    const glsl_type *type;
    int binding;
    bool is_placed, has_instance;
    uint32_t offset;
    struct glsl_block *placed_before;
} glsl_block;

typedef struct glsl_variable {
    glsl_name *name; /* of an instance of a block, the block's */
    const glsl_type *type;
    glsl_qualifiers qualifiers;
    const uint32_t *bits; /* a constant's value, or a uniform's first */
    glsl_block *block;
    uint32_t offset;       /* of a uniform, in words: in its block, or in the program */
    uint32_t least_length; /* that its constant indices need */
    bool is_read_only, is_used, is_written;
    uint32_t written_elements; /* of an array that is an output, a bit for each that may be */
    size_t cell;
    uint32_t first_input; /* its provisional slot */
    struct glsl_variable *next;
} glsl_variable;

typedef struct glsl_function {
    glsl_name *name;
    const glsl_type *result;
    glsl_variable **parameters;
    size_t parameter_count;
    glsl_statement *body;
    int object; /* the latest shader object to declare it */
    bool is_running;
    struct glsl_function *next;
} glsl_function;

typedef enum glsl_expression_kind {
    GLSL_CONSTANT,
    GLSL_VARIABLE,
    GLSL_INDEX,
    GLSL_FIELD,
    GLSL_SWIZZLE,
    GLSL_UNARY,
    GLSL_BINARY,
    GLSL_CONDITIONAL, /* also && and || */
    GLSL_ASSIGN,      /* also ++ and -- */
    GLSL_SEQUENCE,
    GLSL_CONSTRUCT, /* also a conversion */
    GLSL_CALL,
    GLSL_BUILTIN,
    GLSL_LOOKUP,
} glsl_expression_kind;

struct glsl_expression {
    glsl_expression_kind kind;
    const glsl_type *type;
    int line;
    bool is_constant, has_effects;
    bool gives_old_value; /* as x++ does */
    glsl_expression **operands;
    size_t operand_count;
    const char *text; /* an operator, which is "" in a plain assignment, or a function's name */
    uint32_t bits;    /* a constant's value, a field's index, a swizzle's two bits a component, or a lookup's flags */
    glsl_variable *variable;
    glsl_function *function;
    const struct glsl_builtin *builtin;
};

typedef enum glsl_statement_kind {
    GLSL_EXPRESSION,
    GLSL_DECLARE,
    GLSL_BLOCK,
    GLSL_IF,
    GLSL_WHILE, /* also `for` */
    GLSL_DO,
    GLSL_SWITCH,
    GLSL_CASE, /* `default` has no expression */
    GLSL_BREAK,
    GLSL_CONTINUE,
    GLSL_RETURN,
    GLSL_DISCARD,
} glsl_statement_kind;

struct glsl_statement {
    glsl_statement_kind kind;
    int line;
    glsl_expression *expression, *step;
    glsl_variable *variable;
    glsl_statement *body, *otherwise, *next;
};

#endif
