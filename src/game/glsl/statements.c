/* Parsing statements. */
#include "game/glsl/parser.h"

static glsl_statement *parse_statement(glsl_compiler *c);

glsl_statement *glsl_new_statement(glsl_compiler *c, glsl_statement_kind kind, glsl_expression *expression)
{
    glsl_statement *statement = GLSL_NEW(c, glsl_statement);
    *statement = (glsl_statement){.kind = kind, .line = c->line, .expression = expression};
    return statement;
}

static glsl_statement **append(glsl_statement **end, glsl_statement *statements)
{
    for (*end = statements; *end;)
        end = &(*end)->next;
    return end;
}

static glsl_statement *parse_label(glsl_compiler *c)
{
    glsl_expression *value = NULL;
    if (glsl_is(glsl_take(c), "case"))
        value = glsl_constant(c, GF_GLSL_INT, glsl_parse_constant_integer(c));
    glsl_expect(c, ":");
    return glsl_new_statement(c, GLSL_CASE, value);
}

static glsl_statement *parse_list(glsl_compiler *c, bool has_labels)
{
    glsl_statement *block = glsl_new_statement(c, GLSL_BLOCK, NULL), **end = &block->body;
    glsl_expect(c, "{");
    while (!glsl_accept(c, "}")) {
        bool is_label = has_labels && (glsl_is(c->token, "case") || glsl_is(c->token, "default"));
        end = append(end, is_label ? parse_label(c) : parse_statement(c));
    }
    return block;
}

glsl_statement *glsl_parse_block(glsl_compiler *c)
{
    return parse_list(c, false);
}

static glsl_statement *parse_scoped(glsl_compiler *c)
{
    glsl_open_scope(c);
    glsl_statement *statements = parse_statement(c);
    glsl_close_scope(c);
    return statements;
}

static glsl_expression *parse_test(glsl_compiler *c)
{
    return glsl_convert(c, glsl_parse_expression(c), glsl_vector(c, GF_GLSL_BOOL, 1));
}

static glsl_statement *parse_if(glsl_compiler *c)
{
    glsl_expect(c, "(");
    glsl_statement *statement = glsl_new_statement(c, GLSL_IF, parse_test(c));
    glsl_expect(c, ")");
    statement->body = parse_scoped(c);
    statement->otherwise = glsl_accept(c, "else") ? parse_scoped(c) : NULL;
    return statement;
}

static glsl_statement *parse_loop_body(glsl_compiler *c)
{
    c->loops++;
    glsl_statement *body = parse_scoped(c);
    c->loops--;
    return body;
}

/* A variable that the test declares is declared before the loop, and assigned by the test. */
static glsl_statement *parse_loop_test(glsl_compiler *c, glsl_statement *loop)
{
    if (!glsl_at_declaration(c)) {
        loop->expression = glsl_is(c->token, ";") ? glsl_constant(c, GF_GLSL_BOOL, UINT32_MAX) : parse_test(c);
        return NULL;
    }
    glsl_statement *declaration = glsl_parse_declaration(c, true);
    if (!declaration || !declaration->expression)
        glsl_fail(c, "a loop's test has no value");
    glsl_expression *test = glsl_assign(c, "", glsl_reference(c, declaration->variable), declaration->expression);
    loop->expression = glsl_convert(c, test, glsl_vector(c, GF_GLSL_BOOL, 1));
    declaration->expression = NULL;
    return declaration;
}

static glsl_statement *parse_loop(glsl_compiler *c, bool is_for)
{
    glsl_statement *block = glsl_new_statement(c, GLSL_BLOCK, NULL), **end = &block->body;
    glsl_statement *loop = glsl_new_statement(c, GLSL_WHILE, NULL);
    glsl_open_scope(c);
    glsl_expect(c, "(");
    if (is_for)
        end = append(end, parse_statement(c));
    *append(end, parse_loop_test(c, loop)) = loop;
    if (is_for) {
        glsl_expect(c, ";");
        loop->step = glsl_is(c->token, ")") ? NULL : glsl_parse_expression(c);
    }
    glsl_expect(c, ")");
    loop->body = parse_loop_body(c);
    glsl_close_scope(c);
    return block;
}

static glsl_statement *parse_do(glsl_compiler *c)
{
    glsl_statement *loop = glsl_new_statement(c, GLSL_DO, NULL);
    loop->body = parse_loop_body(c);
    glsl_expect(c, "while");
    glsl_expect(c, "(");
    loop->expression = parse_test(c);
    glsl_expect(c, ")");
    return loop;
}

static glsl_statement *parse_switch(glsl_compiler *c)
{
    glsl_expect(c, "(");
    glsl_statement *statement = glsl_new_statement(c, GLSL_SWITCH, glsl_parse_expression(c));
    if (!glsl_is_integer(statement->expression->type) || statement->expression->type->size != 1)
        glsl_fail(c, "switch needs an integer");
    glsl_expect(c, ")");
    glsl_open_scope(c);
    c->switches++;
    statement->body = parse_list(c, true)->body;
    c->switches--;
    glsl_close_scope(c);
    return statement;
}

static glsl_statement *parse_return(glsl_compiler *c)
{
    glsl_expression *value = glsl_is(c->token, ";") ? NULL : glsl_parse_expression(c);
    return glsl_new_statement(c, GLSL_RETURN, value ? glsl_convert(c, value, c->function->result) : NULL);
}

/* One that a semicolon ends. */
static glsl_statement *parse_simple(glsl_compiler *c)
{
    if (glsl_is(c->token, ";"))
        return NULL;
    if (glsl_accept(c, "do"))
        return parse_do(c);
    if (glsl_accept(c, "return"))
        return parse_return(c);
    if (c->loops + c->switches && glsl_accept(c, "break"))
        return glsl_new_statement(c, GLSL_BREAK, NULL);
    if (c->loops && glsl_accept(c, "continue"))
        return glsl_new_statement(c, GLSL_CONTINUE, NULL);
    if (c->stage == GLSL_FRAGMENT && glsl_accept(c, "discard"))
        return glsl_new_statement(c, GLSL_DISCARD, NULL);
    return glsl_new_statement(c, GLSL_EXPRESSION, glsl_parse_expression(c));
}

/* A declaration may give several, or none. */
static glsl_statement *parse_statement(glsl_compiler *c)
{
    glsl_statement *statement;
    glsl_enter(c);
    if (glsl_is(c->token, "{")) {
        glsl_open_scope(c);
        statement = glsl_parse_block(c);
        glsl_close_scope(c);
    } else if (glsl_accept(c, "if")) {
        statement = parse_if(c);
    } else if (glsl_is(c->token, "for") || glsl_is(c->token, "while")) {
        statement = parse_loop(c, glsl_is(glsl_take(c), "for"));
    } else if (glsl_accept(c, "switch")) {
        statement = parse_switch(c);
    } else if (glsl_at_declaration(c)) {
        statement = glsl_parse_declaration(c, false);
    } else {
        statement = parse_simple(c);
        glsl_expect(c, ";");
    }
    glsl_leave(c);
    return statement;
}
