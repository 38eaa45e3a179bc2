/* What the compiler's parts share. All of its memory is in one arena, and a failure jumps straight back to link.c.
 *
 * Each shader object is preprocessed, and parsed into a typed tree. Each stage's `main` is then lowered to scalar code,
 * with every call inlined. A driver has already accepted the text, so some of what GLSL forbids is let through. */
#ifndef GF_GAME_GLSL_COMPILER_H
#define GF_GAME_GLSL_COMPILER_H

#include "base/limits.h"
#include "game/glsl/glsl.h"
#include "game/glsl/tree.h"

#include <setjmp.h>
#include <string.h>

typedef enum glsl_stage { GLSL_VERTEX, GLSL_FRAGMENT } glsl_stage;

/* There is one for each spelling, with all that it means. */
struct glsl_name {
    const char *text;
    glsl_name *next;
    struct glsl_macro *macro;
    struct glsl_symbol *symbol;
    glsl_variable *uniform, *globals[2]; /* shader objects share these by name */
    glsl_function *functions[2];
    glsl_block *block;
};

typedef enum glsl_token_kind {
    GLSL_END,
    GLSL_WORD,
    GLSL_NUMBER,
    GLSL_MARK,
    GLSL_END_OF_MACRO, /* only inside the preprocessor */
} glsl_token_kind;

typedef struct glsl_token {
    glsl_name *name;
    int line;
    uint8_t kind;
    bool starts_line, follows_space;
    bool is_final; /* it names a macro that was being expanded, and so never expands */
} glsl_token;

typedef struct glsl_tokens {
    glsl_token *at;
    size_t count, capacity;
} glsl_tokens;

typedef struct glsl_compiler {
    gf_arena arena;
    size_t work, expanded_tokens;
    int depth;
    jmp_buf escape;
    gf_status status;
    gf_error *error;
    gf_glsl_program *program;

    glsl_name *names[4096];
    glsl_type numeric_types[GF_GLSL_BOOL + 1][4][4]; /* by base, columns and rows */

    /* What is being compiled. */
    glsl_stage stage;
    int object, line, version;
    bool is_es;

    /* Parsing. */
    const glsl_token *token;
    struct glsl_symbol *symbols; /* newest first */
    int scope;
    glsl_function *function;
    int loops, switches;          /* that are open */
    bool is_row_major, is_std140; /* by default, in blocks */

    /* What has been parsed. */
    glsl_block *last_placed;
    glsl_variable *uniforms, **uniforms_end, *globals[2], **globals_end[2];
    glsl_statement *initializers[2], **initializers_end[2];

    /* Lowering. */
    gf_code code, optimized;
    gf_ssa *cells; /* the present value of each scalar of each variable */
    bool *is_mutable;
    size_t cell_count, global_cells, frame; /* the present function's cells begin at `frame` */
    struct glsl_jump_target *target;
} glsl_compiler;

/* Each names the stage and the line. */
_Noreturn void glsl_fail_as(glsl_compiler *c, gf_status status, const char *format, ...) GF_PRINTF(3, 4);
#define glsl_fail(c, ...) glsl_fail_as(c, GF_ERROR_FORMAT, __VA_ARGS__)
_Noreturn void glsl_refuse(glsl_compiler *c, const char *feature);
void glsl_check_code(glsl_compiler *c, const gf_code *code);

/* Counts against the limit of work, as every allocation does. */
void glsl_spend(glsl_compiler *c, size_t work);
void *glsl_need(glsl_compiler *c, void *allocated);
void *glsl_alloc(glsl_compiler *c, size_t count, size_t size);
#define GLSL_NEW(c, type) ((type *)glsl_alloc(c, 1, sizeof(type)))

/* Gives an array with room for one more item than `count`. */
void *glsl_grow(glsl_compiler *c, void *items, size_t count, size_t size);
#define GLSL_PUSH(c, items, count, item)                                                                               \
    do {                                                                                                               \
        (items) = glsl_grow(c, items, count, sizeof *(items)); /* NOLINT(bugprone-sizeof-expression) */                \
        (items)[count] = (item);                                                                                       \
        (count)++;                                                                                                     \
    } while (0)

/* Around anything that recurses. */
void glsl_enter(glsl_compiler *c);
static inline void glsl_leave(glsl_compiler *c)
{
    c->depth--;
}

glsl_name *glsl_intern(glsl_compiler *c, const char *text, size_t length);
glsl_name *glsl_name_of(glsl_compiler *c, const char *text);

static inline bool glsl_is(const glsl_token *token, const char *text)
{
    return token->name->text[0] == text[0] && strcmp(token->name->text, text) == 0;
}

/* lex.c */
void glsl_add_token(glsl_compiler *c, glsl_tokens *tokens, glsl_token token);
void glsl_end_tokens(glsl_compiler *c, glsl_tokens *tokens);
glsl_tokens glsl_lex(glsl_compiler *c, const char *text);
gf_glsl_base glsl_read_number(glsl_compiler *c, const char *text, uint32_t *bits);

/* Of a binary operator: from 1 for || to 11 for *, or 0 for any other token. */
int glsl_precedence(const glsl_token *token);

/* macros.c. `tokens` follows the word "define", and ends at `end`. */
void glsl_define(glsl_compiler *c, const glsl_token *tokens, const glsl_token *end);
bool glsl_is_defined(const glsl_compiler *c, const glsl_name *name);
void glsl_expand(glsl_compiler *c, const glsl_token *tokens, size_t count, bool in_condition, glsl_tokens *out);

/* preprocess.c. It also sets the version. */
glsl_tokens glsl_preprocess(glsl_compiler *c, const char *text, bool is_es);

/* types.c */
extern const glsl_type glsl_void;
void glsl_make_types(glsl_compiler *c);
const glsl_type *glsl_matrix(glsl_compiler *c, int base, int columns, int rows);
const glsl_type *glsl_vector(glsl_compiler *c, int base, int rows);
const glsl_type *glsl_array(glsl_compiler *c, const glsl_type *element, uint32_t length);
const glsl_type *glsl_struct(glsl_compiler *c, const char *name, glsl_field *fields, size_t count);
const glsl_type *glsl_std140(glsl_compiler *c, const glsl_type *type, bool is_row_major);
const glsl_type *glsl_builtin_type(glsl_compiler *c, const char *name); /* NULL if it is none in this version */
bool glsl_same_type(glsl_compiler *c, const glsl_type *a, const glsl_type *b);
const glsl_type *glsl_scalar_at(glsl_compiler *c, const glsl_type *type, uint32_t index);

#endif
