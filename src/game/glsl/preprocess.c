/* The preprocessor's directives. */
#include "game/glsl/compiler.h"

#include <stdio.h>

/* Each is defined as a macro, and may be required. */
static const char desktop_extensions[] =
    "GL_ARB_texture_rectangle GL_ARB_shader_texture_lod GL_ARB_draw_buffers GL_ARB_draw_instanced "
    "GL_ARB_explicit_attrib_location GL_ARB_uniform_buffer_object GL_ARB_shader_bit_encoding "
    "GL_ARB_separate_shader_objects GL_ARB_shading_language_420pack GL_ARB_shading_language_packing "
    "GL_EXT_texture_array";
static const char es_extensions[] = "GL_OES_standard_derivatives GL_EXT_shader_texture_lod GL_EXT_frag_depth "
                                    "GL_EXT_draw_buffers GL_EXT_separate_shader_objects GL_OES_texture_3D";

typedef struct condition {
    bool is_taken, was_taken;
} condition;

typedef struct preprocessor {
    glsl_compiler *c;
    glsl_tokens out, text; /* text waits to be expanded until the macros change */
    condition conditions[GF_MAX_SHADER_NESTING];
    int open;
    int64_t line_offset;
} preprocessor;

static int64_t evaluate(glsl_compiler *c, const glsl_token **at, int least, bool is_needed);

static int64_t evaluate_operand(glsl_compiler *c, const glsl_token **at, bool is_needed)
{
    const glsl_token *token = (*at)++;
    uint32_t bits;
    if (token->kind == GLSL_WORD)
        return 0;
    if (token->kind == GLSL_NUMBER && glsl_read_number(c, token->name->text, &bits) != GF_GLSL_FLOAT)
        return bits;
    if (glsl_is(token, "(")) {
        int64_t value = evaluate(c, at, 1, is_needed);
        if (!glsl_is((*at)++, ")"))
            glsl_fail(c, "a directive lacks a ')'");
        return value;
    }
    char sign = token->name->text[0];
    if (token->kind != GLSL_MARK || token->name->text[1] || !strchr("+-~!", sign))
        glsl_fail(c, "a directive needs an integer, not '%s'", token->name->text);
    int64_t value = evaluate(c, at, 12, is_needed);
    return sign == '-' ? (int64_t)(0 - (uint64_t)value) : sign == '~' ? ~value : sign == '!' ? !value : value;
}

static int64_t combine(const char *sign, int64_t a, int64_t b)
{
    uint64_t x = (uint64_t)a, y = (uint64_t)b;
    bool is_doubled = sign[1] == sign[0], or_equal = sign[1] == '=' && a == b;
    switch (sign[0]) {
        /* clang-format off */
    case '|': return is_doubled ? a || b : a | b;
    case '&': return is_doubled ? a && b : a & b;
    case '^': return is_doubled ? !a != !b : a ^ b;
    case '=': return a == b;
    case '!': return a != b;
    case '<': return is_doubled ? (int64_t)(x << (y & 63)) : a < b || or_equal;
    case '>': return is_doubled ? a >> (y & 63) : a > b || or_equal;
    case '+': return (int64_t)(x + y);
    case '-': return (int64_t)(x - y);
    case '*': return (int64_t)(x * y);
    case '/': return b == 0 || b == -1 ? (int64_t)(x * y) : a / b;
    default:  return b == 0 || b == -1 ? 0 : a % b;
        /* clang-format on */
    }
}

static int64_t evaluate(glsl_compiler *c, const glsl_token **at, int least, bool is_needed)
{
    glsl_enter(c);
    int64_t left = evaluate_operand(c, at, is_needed);
    for (int precedence; (precedence = glsl_precedence(*at)) >= least;) {
        const glsl_token *sign = (*at)++;
        int64_t right = evaluate(c, at, precedence + 1, is_needed && !glsl_is(sign, left ? "||" : "&&"));
        if (is_needed && right == 0 && strchr("/%", sign->name->text[0]))
            glsl_fail(c, "a directive divides by zero");
        left = combine(sign->name->text, left, right);
    }
    glsl_leave(c);
    return left;
}

static int64_t evaluate_line(glsl_compiler *c, const glsl_token *first, const glsl_token *end)
{
    glsl_tokens tokens = {0};
    glsl_expand(c, first, (size_t)(end - first), true, &tokens);
    glsl_end_tokens(c, &tokens);
    const glsl_token *at = tokens.at;
    return evaluate(c, &at, 1, true);
}

static void predefine(glsl_compiler *c, const char *names, int value)
{
    char text[16];
    snprintf(text, sizeof text, "%d", value);
    glsl_tokens words = glsl_lex(c, names), number = glsl_lex(c, text);
    for (size_t i = 0; i < words.count; i++) {
        glsl_token *definition = glsl_alloc(c, 2, sizeof *definition);
        definition[0] = words.at[i];
        definition[1] = number.at[0];
        glsl_define(c, definition, definition + 2);
    }
}

static void set_version(glsl_compiler *c, const glsl_tokens *tokens, bool is_es)
{
    const glsl_token *at = tokens->at;
    uint32_t version = is_es ? 100 : 110;
    bool is_compatible = false;
    if (tokens->count >= 3 && glsl_is(at, "#") && glsl_is(at + 1, "version")) {
        c->line = at->line;
        if (at[2].kind != GLSL_NUMBER || glsl_read_number(c, at[2].name->text, &version) != GF_GLSL_INT)
            glsl_fail(c, "#version needs a number");
        is_es = version == 100 || glsl_is(at + 3, "es");
        is_compatible = glsl_is(at + 3, "compatibility");
        /* A later version is let through, since engines write the driver's own. What it adds is refused when met. */
        if (version < 100 || version > 460)
            glsl_fail(c, "there is no GLSL version %s", at[2].name->text);
    }
    c->version = (int)version;
    c->is_es = is_es;
    predefine(c, "__VERSION__", c->version);
    predefine(c, "__LINE__ __FILE__", 0);
    predefine(c, is_es ? es_extensions : desktop_extensions, 1);
    predefine(c,
              is_es           ? "GL_ES"
              : version < 150 ? ""
              : is_compatible ? "GL_compatibility_profile"
                              : "GL_core_profile",
              1);
    predefine(c, is_es || version >= 130 ? "GL_FRAGMENT_PRECISION_HIGH" : "", 1);
}

static bool is_active(const preprocessor *p)
{
    return p->open == 0 || p->conditions[p->open - 1].is_taken;
}

static bool obey_conditional(preprocessor *p, const glsl_token *word, const glsl_token *end)
{
    glsl_compiler *c = p->c;
    bool by_name = glsl_is(word, "ifdef") || glsl_is(word, "ifndef");
    if (by_name || glsl_is(word, "if")) {
        if (p->open == GF_MAX_SHADER_NESTING)
            glsl_fail_as(c, GF_ERROR_LIMIT, "#if is nested more than %d deep", GF_MAX_SHADER_NESTING);
        p->conditions[p->open] = (condition){.was_taken = !is_active(p)};
        p->open++;
    } else if (!glsl_is(word, "elif") && !glsl_is(word, "else") && !glsl_is(word, "endif")) {
        return false;
    } else if (p->open == 0) {
        glsl_fail(c, "#%s has no #if", word->name->text);
    }
    condition *top = &p->conditions[p->open - 1];
    if (glsl_is(word, "endif"))
        p->open--;
    else if (top->was_taken || glsl_is(word, "else"))
        top->is_taken = !top->was_taken;
    else if (by_name)
        top->is_taken = glsl_is_defined(c, word[1].name) == glsl_is(word, "ifdef");
    else
        top->is_taken = evaluate_line(c, word + 1, end) != 0;
    top->was_taken |= top->is_taken;
    return true;
}

static void flush(preprocessor *p)
{
    int line = p->c->line;
    glsl_expand(p->c, p->text.at, p->text.count, false, &p->out);
    p->text.count = 0;
    p->c->line = line;
}

static void obey(preprocessor *p, const glsl_token *word, const glsl_token *end)
{
    glsl_compiler *c = p->c;
    if (word == end || obey_conditional(p, word, end) || !is_active(p))
        return;
    if (glsl_is(word, "define")) {
        flush(p);
        glsl_define(c, word + 1, end);
    } else if (glsl_is(word, "undef")) {
        flush(p);
        word[1].name->macro = NULL;
    } else if (glsl_is(word, "line")) {
        int64_t next = (evaluate_line(c, word + 1, end) & 0xffffff) + (!c->is_es && c->version < 330);
        p->line_offset += next - (end[-1].line + 1);
    } else if (glsl_is(word, "extension")) {
        if (glsl_is(end - 1, "require") && !glsl_is_defined(c, word[1].name))
            glsl_refuse(c, word[1].name->text);
    } else if (glsl_is(word, "error")) {
        glsl_fail(c, "#error");
    } else if (!glsl_is(word, "version") && !glsl_is(word, "pragma")) {
        glsl_fail(c, "there is no directive #%s", word->name->text);
    }
}

glsl_tokens glsl_preprocess(glsl_compiler *c, const char *text, bool is_es)
{
    preprocessor p = {.c = c};
    c->object++;
    c->line = 1;
    glsl_tokens tokens = glsl_lex(c, text);
    set_version(c, &tokens, is_es);
    for (glsl_token *at = tokens.at, *end = at; at->kind != GLSL_END; at = end) {
        do
            c->line = end->line += (int)p.line_offset;
        while (!(++end)->starts_line);
        if (glsl_is(at, "#"))
            obey(&p, at + 1, end);
        else
            while (is_active(&p) && at < end)
                glsl_add_token(c, &p.text, *at++);
    }
    if (p.open)
        glsl_fail(c, "an #if has no #endif");
    flush(&p);
    glsl_end_tokens(c, &p.out);
    return p.out;
}
