/* Parsing expressions. */
#include "game/glsl/parser.h"

static glsl_expression **parse_arguments(glsl_compiler *c, size_t *count)
{
    glsl_expression **arguments = NULL;
    glsl_expect(c, "(");
    if (glsl_is(c->token, "void") && glsl_is(c->token + 1, ")"))
        glsl_take(c);
    for (*count = 0; !glsl_accept(c, ")");) {
        if (*count)
            glsl_expect(c, ",");
        GLSL_PUSH(c, arguments, *count, glsl_parse_assignment(c));
    }
    return arguments;
}

static glsl_expression *parse_primary(glsl_compiler *c)
{
    const glsl_token *token = glsl_take(c);
    const glsl_name *name = token->name;
    if (token->kind == GLSL_NUMBER) {
        uint32_t bits;
        gf_glsl_base base = glsl_read_number(c, name->text, &bits);
        return glsl_constant(c, (int)base, bits);
    }
    if (glsl_is(token, "(")) {
        glsl_expression *inner = glsl_parse_expression(c);
        glsl_expect(c, ")");
        return inner;
    }
    if (token->kind != GLSL_WORD)
        glsl_fail(c, "expected a value, not '%s'", name->text);
    if (glsl_is(token, "true") || glsl_is(token, "false"))
        return glsl_constant(c, GF_GLSL_BOOL, glsl_is(token, "true") ? UINT32_MAX : 0);

    const glsl_type *type = glsl_type_named(c, token);
    type = type ? glsl_parse_array_sizes(c, type) : NULL;
    if (type || glsl_is(c->token, "(")) {
        size_t count;
        glsl_expression **arguments = parse_arguments(c, &count);
        return type ? glsl_construct(c, type, arguments, count) : glsl_call(c, name, arguments, count);
    }
    if (!name->symbol && strncmp(name->text, "gl_", 3) == 0)
        glsl_refuse(c, name->text);
    if (!name->symbol)
        glsl_fail(c, "'%s' is not declared", name->text);
    return glsl_reference(c, name->symbol->variable);
}

static bool at_increment(const glsl_compiler *c)
{
    return glsl_is(c->token, "++") || glsl_is(c->token, "--");
}

static glsl_expression *increment(glsl_compiler *c, const glsl_token *sign, glsl_expression *target)
{
    return glsl_assign(c, glsl_is(sign, "++") ? "+" : "-", target, glsl_constant(c, GF_GLSL_INT, 1));
}

static glsl_expression *parse_member(glsl_compiler *c, glsl_expression *whole)
{
    const glsl_name *name = glsl_expect_name(c);
    if (strcmp(name->text, "length") != 0 || !glsl_accept(c, "("))
        return glsl_member(c, whole, name);
    glsl_expect(c, ")");
    if (!whole->type->element || !whole->type->length)
        glsl_fail(c, "length() needs an array of a known size");
    glsl_expression *parts[] = {whole, glsl_constant(c, GF_GLSL_INT, whole->type->length)};
    return whole->has_effects ? glsl_node(c, GLSL_SEQUENCE, parts[1]->type, parts, 2) : parts[1];
}

static glsl_expression *parse_postfix(glsl_compiler *c)
{
    for (glsl_expression *value = parse_primary(c);;) {
        if (glsl_accept(c, "[")) {
            value = glsl_index(c, value, glsl_parse_expression(c));
            glsl_expect(c, "]");
        } else if (glsl_accept(c, ".")) {
            value = parse_member(c, value);
        } else if (at_increment(c)) {
            value = increment(c, glsl_take(c), value);
            value->gives_old_value = true;
        } else {
            return value;
        }
    }
}

static glsl_expression *parse_unary(glsl_compiler *c)
{
    const glsl_token *sign = c->token;
    bool is_increment = at_increment(c);
    if (!is_increment && (sign->name->text[1] || !strchr("+-!~", sign->name->text[0])))
        return parse_postfix(c);
    glsl_take(c);
    glsl_enter(c);
    glsl_expression *operand = parse_unary(c);
    glsl_leave(c);
    return is_increment ? increment(c, sign, operand) : glsl_unary(c, sign->name->text, operand);
}

static glsl_expression *parse_binary(glsl_compiler *c, int least)
{
    glsl_expression *left = parse_unary(c);
    for (int precedence; (precedence = glsl_precedence(c->token)) >= least;) {
        const char *sign = glsl_take(c)->name->text;
        left = glsl_binary(c, sign, left, parse_binary(c, precedence + 1));
    }
    return left;
}

glsl_expression *glsl_parse_assignment(glsl_compiler *c)
{
    glsl_enter(c);
    glsl_expression *value = parse_binary(c, 1);
    const char *sign = c->token->name->text;
    size_t length = strlen(sign);
    if (glsl_accept(c, "?")) {
        glsl_expression *yes = glsl_parse_expression(c);
        glsl_expect(c, ":");
        value = glsl_conditional(c, value, yes, glsl_parse_assignment(c));
    } else if (sign[length - 1] == '=') {
        glsl_take(c);
        value = glsl_assign(c, glsl_intern(c, sign, length - 1)->text, value, glsl_parse_assignment(c));
    }
    glsl_leave(c);
    return value;
}

glsl_expression *glsl_parse_expression(glsl_compiler *c)
{
    glsl_expression *parts[2] = {glsl_parse_assignment(c)};
    while (glsl_accept(c, ",")) {
        parts[1] = glsl_parse_assignment(c);
        parts[0] = glsl_node(c, GLSL_SEQUENCE, parts[1]->type, parts, 2);
    }
    return parts[0];
}

uint32_t glsl_parse_constant_integer(glsl_compiler *c)
{
    glsl_expression *value = glsl_parse_assignment(c);
    const uint32_t *bits = glsl_constant_value(c, value);
    if (!bits || !glsl_is_integer(value->type) || value->type->size != 1)
        glsl_fail(c, "expected a constant integer");
    return bits[0];
}
