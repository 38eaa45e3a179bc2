/* The parser descends recursively, and checks types as it goes. */
#ifndef GF_GAME_GLSL_PARSER_H
#define GF_GAME_GLSL_PARSER_H

#include "game/glsl/compiler.h"

enum { GLSL_BUILTIN_SCOPE, GLSL_GLOBAL_SCOPE };

/* A name's meaning in one scope: a variable or a struct. */
typedef struct glsl_symbol {
    glsl_name *name;
    glsl_variable *variable;
    const glsl_type *type;
    int scope;
    struct glsl_symbol *hidden, *older;
} glsl_symbol;

/* parser.c */
const glsl_token *glsl_take(glsl_compiler *c);
bool glsl_accept(glsl_compiler *c, const char *text);
void glsl_expect(glsl_compiler *c, const char *text);
glsl_name *glsl_expect_name(glsl_compiler *c);
void glsl_add_symbol(glsl_compiler *c, glsl_name *name, glsl_variable *variable, const glsl_type *type);
void glsl_open_scope(glsl_compiler *c);
void glsl_close_scope(glsl_compiler *c);
const glsl_type *glsl_type_named(glsl_compiler *c, const glsl_token *token); /* NULL if it names none */

/* Parses a stage's shader objects. */
void glsl_parse_stage(glsl_compiler *c, const char *const *texts, size_t count, bool is_es);

/* declarations.c */
bool glsl_at_declaration(glsl_compiler *c);
const glsl_type *glsl_parse_array_sizes(glsl_compiler *c, const glsl_type *element);

/* Gives a statement for each variable. In a condition, it takes one variable and no semicolon. */
glsl_statement *glsl_parse_declaration(glsl_compiler *c, bool in_condition);

/* statements.c */
glsl_statement *glsl_new_statement(glsl_compiler *c, glsl_statement_kind kind, glsl_expression *expression);
glsl_statement *glsl_parse_block(glsl_compiler *c); /* in the present scope */

/* expressions.c */
glsl_expression *glsl_parse_expression(glsl_compiler *c);
glsl_expression *glsl_parse_assignment(glsl_compiler *c);
uint32_t glsl_parse_constant_integer(glsl_compiler *c);

/* check.c makes the nodes. */
glsl_expression *glsl_node(glsl_compiler *c, glsl_expression_kind kind, const glsl_type *type,
                           glsl_expression *const *operands, size_t count);
glsl_expression *glsl_constant(glsl_compiler *c, int base, uint32_t bits);
glsl_expression *glsl_reference(glsl_compiler *c, glsl_variable *variable);
bool glsl_converts(const glsl_type *from, const glsl_type *to);
glsl_expression *glsl_convert(glsl_compiler *c, glsl_expression *value, const glsl_type *type);
void glsl_mark_written(glsl_compiler *c, const glsl_expression *target);
glsl_expression *glsl_unary(glsl_compiler *c, const char *sign, glsl_expression *operand);
glsl_expression *glsl_binary(glsl_compiler *c, const char *sign, glsl_expression *left, glsl_expression *right);
glsl_expression *glsl_conditional(glsl_compiler *c, glsl_expression *test, glsl_expression *yes, glsl_expression *no);
glsl_expression *glsl_assign(glsl_compiler *c, const char *sign, glsl_expression *target, glsl_expression *value);
glsl_expression *glsl_index(glsl_compiler *c, glsl_expression *whole, glsl_expression *index);
glsl_expression *glsl_member(glsl_compiler *c, glsl_expression *whole, const glsl_name *name);
glsl_expression *glsl_construct(glsl_compiler *c, const glsl_type *type, glsl_expression **arguments, size_t count);
glsl_expression *glsl_call(glsl_compiler *c, const glsl_name *name, glsl_expression **arguments, size_t count);

/* builtins/. NULL if there is no such function. */
glsl_expression *glsl_call_builtin(glsl_compiler *c, const char *name, glsl_expression **arguments, size_t count);
glsl_expression *glsl_call_lookup(glsl_compiler *c, const char *name, glsl_expression **arguments, size_t count);

/* evaluate.c. NULL if it is not a constant expression. */
const uint32_t *glsl_constant_value(glsl_compiler *c, const glsl_expression *expression);

#endif
