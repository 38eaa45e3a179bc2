/* Defining and expanding macros, as C does but for its # operator. */
#include "game/glsl/compiler.h"

#include <stdio.h>

typedef struct glsl_macro {
    int object; /* that defined it */
    bool is_function, is_expanding;
    glsl_name **parameters;
    size_t parameter_count;
    const glsl_token *body, *end;
} glsl_macro;

void glsl_define(glsl_compiler *c, const glsl_token *tokens, const glsl_token *end)
{
    if (tokens == end || tokens->kind != GLSL_WORD)
        glsl_fail(c, "#define needs a name");
    glsl_macro *macro = tokens->name->macro = GLSL_NEW(c, glsl_macro);
    const glsl_token *at = tokens + 1;
    macro->is_function = at < end && glsl_is(at, "(") && !at->follows_space;
    if (macro->is_function) {
        while (++at < end && at->kind == GLSL_WORD) {
            GLSL_PUSH(c, macro->parameters, macro->parameter_count, at->name);
            if (++at == end || !glsl_is(at, ","))
                break;
        }
        if (at == end || !glsl_is(at++, ")"))
            glsl_fail(c, "the parameters of the macro '%s' do not end", tokens->name->text);
    }
    macro->object = c->object;
    macro->body = at;
    macro->end = end;
}

bool glsl_is_defined(const glsl_compiler *c, const glsl_name *name)
{
    return name->macro && name->macro->object == c->object;
}

static void push_reversed(glsl_compiler *c, glsl_tokens *pending, const glsl_token *tokens, size_t count)
{
    while (count)
        glsl_add_token(c, pending, tokens[--count]);
}

/* `pending` is a stack, with the next token on top. NULL if it is empty. */
static glsl_token *peek(glsl_compiler *c, glsl_tokens *pending)
{
    for (; pending->count; pending->count--) {
        glsl_token *token = &pending->at[pending->count - 1];
        if (token->kind != GLSL_END_OF_MACRO) {
            token->is_final |= glsl_is_defined(c, token->name) && token->name->macro->is_expanding;
            return token;
        }
        token->name->macro->is_expanding = false;
    }
    return NULL;
}

static glsl_token take(glsl_compiler *c, glsl_tokens *pending, const glsl_token *wanted_by)
{
    if (!peek(c, pending))
        glsl_fail(c, "the arguments of '%s' do not end", wanted_by->name->text);
    return pending->at[--pending->count];
}

static glsl_tokens *take_arguments(glsl_compiler *c, glsl_tokens *pending, const glsl_token *call)
{
    size_t wanted = call->name->macro->parameter_count, index = 0;
    glsl_tokens *arguments = glsl_alloc(c, wanted + 1, sizeof *arguments);
    take(c, pending, call);
    for (int open = 1; index <= wanted;) {
        glsl_token token = take(c, pending, call);
        open += glsl_is(&token, "(") - glsl_is(&token, ")");
        if (open == 0)
            break;
        if (open == 1 && glsl_is(&token, ","))
            index++;
        else
            glsl_add_token(c, &arguments[index], token);
    }
    if (wanted ? index + 1 != wanted : index || arguments[0].count)
        glsl_fail(c, "the macro '%s' takes %zu arguments", call->name->text, wanted);
    return arguments;
}

static void paste(glsl_compiler *c, glsl_token *left, const glsl_token *right)
{
    glsl_spend(c, strlen(left->name->text) + strlen(right->name->text));
    const char *text = glsl_need(c, gf_arena_printf(&c->arena, "%s%s", left->name->text, right->name->text));
    glsl_tokens joined = glsl_lex(c, text);
    if (joined.count != 1)
        glsl_fail(c, "## makes '%s', which is not one token", text);
    *left = joined.at[0];
}

static glsl_tokens substitute(glsl_compiler *c, const glsl_macro *macro, const glsl_tokens *arguments,
                              bool in_condition)
{
    glsl_tokens out = {0};
    size_t left = 0; /* where the left side of a ## begins; it may be empty */
    for (const glsl_token *at = macro->body; at < macro->end; at++) {
        if (glsl_is(at, "##"))
            continue;
        size_t index = 0, count = 1;
        while (index < macro->parameter_count && macro->parameters[index] != at->name)
            index++;
        glsl_spend(c, index);
        const glsl_token *tokens = at;
        if (arguments && index < macro->parameter_count) {
            tokens = arguments[index].at;
            count = arguments[index].count;
        }
        bool is_right = at > macro->body && glsl_is(at - 1, "##"),
             is_left = at + 1 < macro->end && glsl_is(at + 1, "##");
        left = is_right ? left : out.count;
        if (tokens != at && !is_left && !is_right) {
            glsl_expand(c, tokens, count, in_condition, &out);
            continue;
        }
        for (size_t i = 0; i < count; i++) {
            if (i == 0 && out.count > left)
                paste(c, &out.at[out.count - 1], tokens);
            else
                glsl_add_token(c, &out, tokens[i]);
        }
    }
    return out;
}

static void expand_macro(glsl_compiler *c, glsl_tokens *pending, glsl_token call, bool in_condition)
{
    glsl_macro *macro = call.name->macro;
    const glsl_tokens *arguments = macro->is_function ? take_arguments(c, pending, &call) : NULL;
    glsl_tokens body = substitute(c, macro, arguments, in_condition);
    c->expanded_tokens += body.count + 1;
    if (c->expanded_tokens > GF_MAX_SHADER_TOKENS)
        glsl_fail_as(c, GF_ERROR_LIMIT, "its macros make more than %d tokens", GF_MAX_SHADER_TOKENS);
    for (size_t i = 0; i < body.count; i++)
        body.at[i].line = call.line;
    macro->is_expanding = true;
    call.kind = GLSL_END_OF_MACRO;
    glsl_add_token(c, pending, call);
    push_reversed(c, pending, body.at, body.count);
}

static glsl_token number_token(glsl_compiler *c, int value)
{
    char text[16];
    snprintf(text, sizeof text, "%d", value);
    return (glsl_token){.name = glsl_name_of(c, text), .line = c->line, .kind = GLSL_NUMBER};
}

static glsl_token take_defined(glsl_compiler *c, glsl_tokens *pending, const glsl_token *word)
{
    glsl_token name = take(c, pending, word);
    if (glsl_is(&name, "(")) {
        name = take(c, pending, word);
        take(c, pending, word);
    }
    return number_token(c, glsl_is_defined(c, name.name));
}

void glsl_expand(glsl_compiler *c, const glsl_token *tokens, size_t count, bool in_condition, glsl_tokens *out)
{
    glsl_tokens pending = {0};
    glsl_enter(c);
    push_reversed(c, &pending, tokens, count);
    for (const glsl_token *next; peek(c, &pending);) {
        glsl_token token = pending.at[--pending.count];
        c->line = token.line;
        if (in_condition && glsl_is(&token, "defined"))
            glsl_add_token(c, out, take_defined(c, &pending, &token));
        else if (glsl_is(&token, "__LINE__"))
            glsl_add_token(c, out, number_token(c, token.line));
        else if (glsl_is_defined(c, token.name) && !token.is_final &&
                 (!token.name->macro->is_function || ((next = peek(c, &pending)) && glsl_is(next, "("))))
            expand_macro(c, &pending, token, in_condition);
        else
            glsl_add_token(c, out, token);
    }
    glsl_leave(c);
}
