/* Tokens and scopes, and parsing a whole stage. */
#include "game/glsl/parser.h"

static const unsigned char builtin_variables[] = {
#include "game/glsl/builtins.glsl.inc"
    0};

const glsl_token *glsl_take(glsl_compiler *c)
{
    c->line = c->token->line;
    if (c->token->kind == GLSL_END)
        glsl_fail(c, "the text ends early");
    return c->token++;
}

bool glsl_accept(glsl_compiler *c, const char *text)
{
    return glsl_is(c->token, text) && glsl_take(c);
}

void glsl_expect(glsl_compiler *c, const char *text)
{
    const glsl_token *token = glsl_take(c);
    if (!glsl_is(token, text))
        glsl_fail(c, "expected '%s', not '%s'", text, token->name->text);
}

glsl_name *glsl_expect_name(glsl_compiler *c)
{
    const glsl_token *token = glsl_take(c);
    if (token->kind != GLSL_WORD)
        glsl_fail(c, "expected a name, not '%s'", token->name->text);
    return token->name;
}

void glsl_add_symbol(glsl_compiler *c, glsl_name *name, glsl_variable *variable, const glsl_type *type)
{
    glsl_symbol *symbol = GLSL_NEW(c, glsl_symbol);
    *symbol = (glsl_symbol){name, variable, type, c->scope, name->symbol, c->symbols};
    name->symbol = c->symbols = symbol;
}

void glsl_open_scope(glsl_compiler *c)
{
    c->scope++;
}

void glsl_close_scope(glsl_compiler *c)
{
    for (; c->symbols && c->symbols->scope == c->scope; c->symbols = c->symbols->older)
        c->symbols->name->symbol = c->symbols->hidden;
    c->scope--;
}

const glsl_type *glsl_type_named(glsl_compiler *c, const glsl_token *token)
{
    if (token->kind != GLSL_WORD)
        return NULL;
    return token->name->symbol ? token->name->symbol->type : glsl_builtin_type(c, token->name->text);
}

static void parse_object(glsl_compiler *c, const char *text, bool is_es)
{
    c->token = glsl_preprocess(c, text, is_es).at;
    c->is_row_major = c->is_std140 = false;
    while (c->token->kind != GLSL_END) {
        if (glsl_accept(c, ";"))
            continue;
        glsl_statement **end = c->initializers_end[c->stage];
        for (*end = glsl_parse_declaration(c, false); *end;)
            end = &(*end)->next;
        c->initializers_end[c->stage] = end;
    }
}

void glsl_parse_stage(glsl_compiler *c, const char *const *texts, size_t count, bool is_es)
{
    c->scope = GLSL_BUILTIN_SCOPE;
    c->globals_end[c->stage] = &c->globals[c->stage];
    c->initializers_end[c->stage] = &c->initializers[c->stage];
    const char *start = c->stage == GLSL_VERTEX ? "#define VERTEX\n" : "";
    parse_object(c, glsl_need(c, gf_arena_printf(&c->arena, "%s%s", start, builtin_variables)), false);
    for (size_t i = 0; i < count; i++) {
        glsl_open_scope(c);
        parse_object(c, texts[i], is_es);
        glsl_close_scope(c);
    }
    glsl_close_scope(c);
}
