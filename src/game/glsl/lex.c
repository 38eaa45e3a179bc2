/* From text to tokens. */
#include "game/glsl/compiler.h"

#include "base/digits.h"
#include "file/io/number.h"

void glsl_add_token(glsl_compiler *c, glsl_tokens *tokens, glsl_token token)
{
    if (tokens->count == tokens->capacity) {
        tokens->capacity = tokens->capacity ? 2 * tokens->capacity : 8;
        glsl_token *larger = glsl_alloc(c, tokens->capacity, sizeof token);
        tokens->at = tokens->count ? memcpy(larger, tokens->at, tokens->count * sizeof token) : larger;
    }
    tokens->at[tokens->count++] = token;
}

/* Two, so that the parser may look one ahead. They are not counted. */
void glsl_end_tokens(glsl_compiler *c, glsl_tokens *tokens)
{
    glsl_token end = {glsl_name_of(c, "the end"), c->line, GLSL_END, .starts_line = true};
    glsl_add_token(c, tokens, end);
    glsl_add_token(c, tokens, end);
    tokens->count -= 2;
}

static size_t newline_at(const char *text)
{
    return text[0] == '\r' && text[1] == '\n' ? 2 : text[0] == '\r' || text[0] == '\n';
}

/* Ends every line with \n, and joins continued ones. Their ends come after, so that later lines keep their numbers. */
static char *join_lines(glsl_compiler *c, const char *text)
{
    char *joined = glsl_alloc(c, strlen(text) + 1, 1), *to = joined;
    size_t owed = 0;
    while (*text) {
        if (*text == '\\' && newline_at(text + 1)) {
            text += 1 + newline_at(text + 1);
            owed++;
        } else if (newline_at(text)) {
            text += newline_at(text);
            to = (char *)memset(to, '\n', owed + 1) + owed + 1;
            owed = 0;
        } else {
            *to++ = *text++;
        }
    }
    return joined;
}

static bool is_word_letter(char letter)
{
    return gf_is_digit(letter) || letter == '_' || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

static const char *skip_number(const char *at)
{
    bool is_hex = at[0] == '0' && (at[1] | 0x20) == 'x';
    while (is_word_letter(*at) || *at == '.' || ((*at == '+' || *at == '-') && (at[-1] | 0x20) == 'e' && !is_hex))
        at++;
    return at;
}

static const char *skip_mark(const char *at)
{
    if (at[1] == at[0] && strchr("<>+-&|^#", *at))
        return at + (at[2] == '=' && strchr("<>", *at) ? 3 : 2);
    return at + (at[1] == '=' && strchr("<>+-*/%&|^=!", *at) ? 2 : 1);
}

static const char *skip_comment(glsl_compiler *c, const char *at)
{
    if (at[1] == '/')
        return at + strcspn(at, "\n");
    for (at += 2; at[0] != '*' || at[1] != '/'; at++) {
        if (!*at)
            glsl_fail(c, "a comment does not end");
        c->line += *at == '\n';
    }
    return at + 2;
}

glsl_tokens glsl_lex(glsl_compiler *c, const char *text)
{
    glsl_tokens tokens = {0};
    glsl_token token = {.starts_line = true};
    for (const char *at = join_lines(c, text); *at;) {
        const char *start = at;
        if (*at == ' ' || (*at >= '\t' && *at <= '\f')) {
            token.starts_line |= *at == '\n';
            token.follows_space = true;
            c->line += *at++ == '\n';
        } else if (at[0] == '/' && (at[1] == '/' || at[1] == '*')) {
            at = skip_comment(c, at);
            token.follows_space = true;
        } else {
            token.kind = gf_is_digit(at[*at == '.']) ? GLSL_NUMBER : is_word_letter(*at) ? GLSL_WORD : GLSL_MARK;
            while (token.kind == GLSL_WORD && is_word_letter(*at))
                at++;
            at = token.kind == GLSL_NUMBER ? skip_number(at) : token.kind == GLSL_MARK ? skip_mark(at) : at;
            token.name = glsl_intern(c, start, (size_t)(at - start));
            token.line = c->line;
            glsl_add_token(c, &tokens, token);
            token = (glsl_token){0};
        }
    }
    glsl_end_tokens(c, &tokens);
    return tokens;
}

gf_glsl_base glsl_read_number(glsl_compiler *c, const char *text, uint32_t *bits)
{
    bool is_hex = text[0] == '0' && (text[1] | 0x20) == 'x';
    const char *at = text + (is_hex ? 2 : 0);
    if (!is_hex && strpbrk(text, ".eEfF")) {
        gf_number number;
        at = gf_number_scan(text, &number);
        if (!at || at[(*at | 0x20) == 'f'])
            glsl_fail(c, "'%s' is not a number", text);
        memcpy(bits, &number.as_float, sizeof *bits);
        return GF_GLSL_FLOAT;
    }
    uint32_t radix = is_hex ? 16 : text[0] == '0' ? 8 : 10;
    uint64_t digit;
    for (*bits = 0; *at && gf_read_hex(at, 1, &digit) && digit < radix; at++)
        *bits = *bits * radix + (uint32_t)digit;
    bool is_unsigned = (*at | 0x20) == 'u';
    if (at[is_unsigned])
        glsl_fail(c, "'%s' is not a number", text);
    return is_unsigned ? GF_GLSL_UINT : GF_GLSL_INT;
}

int glsl_precedence(const glsl_token *token)
{
    static const struct {
        char text[3];
        uint8_t precedence;
    } operators[] = {{"||", 1}, {"^^", 2}, {"&&", 3}, {"|", 4},  {"^", 5},  {"&", 6},  {"==", 7},
                     {"!=", 7}, {"<", 8},  {">", 8},  {"<=", 8}, {">=", 8}, {"<<", 9}, {">>", 9},
                     {"+", 10}, {"-", 10}, {"*", 11}, {"/", 11}, {"%", 11}};
    for (size_t i = 0; i < GF_COUNT(operators); i++)
        if (glsl_is(token, operators[i].text))
            return operators[i].precedence;
    return 0;
}
