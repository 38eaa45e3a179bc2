#include "file/json/json_diagnose.h"

#include "file/io/text.h"

enum { LONGEST_QUOTED = 40 };

static const char digits[] = "0123456789";

static bool starts(const char *at, const char *start)
{
    return strncmp(at, start, strlen(start)) == 0;
}

static const char *hint_for_character(uint32_t code)
{
    if ((code >= 0x2018 && code <= 0x201F) || code == 0xAB || code == 0xBB || code == 0xFF02)
        return "a curly (smart) quote; JSON needs the straight \"";
    if (code == '\'' || code == '`')
        return "a single quote; JSON needs double quotes, \"like this\"";
    if (code == 0x2212 || (code >= 0x2010 && code <= 0x2015))
        return "a typographic dash; a minus sign is the plain -";
    if ((code >= 0xFF01 && code <= 0xFF5E) || code == 0x3001 || code == 0x3002 || code == 0x3010 || code == 0x3011)
        return "a full-width character; type its plain ASCII form";
    if (code == '#')
        return "a comment starts with //, not #";
    if (code == '(')
        return "a list is written in square brackets, [like, this]";
    return NULL;
}

/* "amplitude": 2,5 has put digits where the next key should be. */
static bool follows_decimal_comma(const char *text, const char *at)
{
    return at - text >= 2 && at[-1] == ',' && strchr(digits, at[-2]) && strspn(at, digits) > 0;
}

static const char *hint_at(const char *text, const char *at)
{
    if (starts(at, "<<<<<<<") || starts(at, "=======") || starts(at, ">>>>>>>") || starts(at, "|||||||"))
        return "a merge conflict mark; resolve the conflict first";
    if (follows_decimal_comma(text, at))
        return "a decimal comma or a thousands separator; write numbers like 1234.5";
    if (starts(at, "```"))
        return "a Markdown code fence; take out the ``` lines";
    if (starts(at, "/*"))
        return "this /* comment is never closed";
    const char *unsigned_at = at + (*at == '-' || *at == '+');
    if (starts(unsigned_at, "NaN") || starts(unsigned_at, "Infinity"))
        return "JSON has no NaN or Infinity; a number must be finite";
    uint32_t code = 0;
    return *at && !gf_utf8_read(at, strnlen(at, 4), &code) ? GF_NOT_UTF8 : hint_for_character(code);
}

static size_t word_length(const char *at)
{
    size_t length = strspn(at, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_$.-");
    return length < LONGEST_QUOTED ? length : LONGEST_QUOTED;
}

void gf_json_diagnose(const char *text, const char *at, const char *expected, gf_error *error)
{
    const char *content = at == text ? gf_describe_content(text, strlen(text)) : NULL, *hint = hint_at(text, at);
    int word = (int)word_length(at);
    uint32_t code = 0;
    int character = (int)gf_utf8_read(at, strnlen(at, 4), &code);
    if (content)
        gf_error_set(error, GF_ERROR_FORMAT, "this is not JSON: it is %s", content);
    else if (hint)
        gf_error_set(error, GF_ERROR_FORMAT, "%s", hint);
    else if (!*at)
        gf_error_set(error, GF_ERROR_FORMAT, "the text ends early; expected %s", expected);
    else if (word)
        gf_error_set(error, GF_ERROR_FORMAT, "expected %s, not %.*s", expected, word, at);
    else if (code > 0x7E)
        gf_error_set(error, GF_ERROR_FORMAT, "expected %s, not '%.*s' (U+%04X)", expected, character, at, code);
    else
        gf_error_set(error, GF_ERROR_FORMAT, "expected %s, not '%c'", expected, *at);
}
