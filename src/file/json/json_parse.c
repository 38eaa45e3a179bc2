/* The JSON grammar. The text is a C string, so looking ahead always stops at its end. */
#include "base/digits.h"
#include "base/float_mode.h"
#include "base/limits.h"
#include "base/words.h"
#include "file/io/number.h"
#include "file/io/text.h"
#include "file/json/json.h"
#include "file/json/json_diagnose.h"

#include <math.h>
#include <stdlib.h>

enum { LAST_LINE = (1 << 29) - 1, FEW_KEYS = 16 };

typedef struct parser {
    gf_arena *arena;
    gf_error *error;
    const char *text, *at, *end;
    int line, depth;
    bool counts_lines;
    bool *had_repeats; /* NULL if a repeated key is an error */
    gf_buffer open;    /* the children, so far, of every container that is not closed yet */
} parser;

static gf_status parse_value(parser *p, gf_json *out);

#define fail_at(p, line, ...) gf_at_line(gf_fail((p)->error, GF_ERROR_FORMAT, __VA_ARGS__), line, (p)->error)

static gf_status fail_unexpected(const parser *p, const char *expected)
{
    gf_json_diagnose(p->text, p->at, expected, p->error);
    return gf_at_line(GF_ERROR_FORMAT, p->line, p->error);
}

/* The length of a comment or of a blank: also those that come with text pasted from a page. */
static size_t blank_length(const char *at)
{
    static const char *const wide[] = {"\xC2\xA0", "\xE2\x80\x8B", "\xE2\x80\xAF", "\xE3\x80\x80", "\xEF\xBB\xBF"};
    if (at[0] == '/' && at[1] == '/')
        return strcspn(at, "\n");
    if (at[0] == '/' && at[1] == '*') {
        const char *end = strstr(at + 2, "*/");
        return end ? (size_t)(end + 2 - at) : 0;
    }
    for (size_t i = 0; i < GF_COUNT(wide) && (*at & 0x80); i++)
        if (strncmp(at, wide[i], strlen(wide[i])) == 0)
            return strlen(wide[i]);
    return *at == ' ' || (*at >= '\t' && *at <= '\r') || (*at == '\x1A' && !at[1]);
}

static void skip_some_blanks(parser *p)
{
    for (;;) {
        while (*p->at == ' ')
            p->at++;
        size_t length = blank_length(p->at);
        if (!length)
            return;
        for (; length; length--)
            if (*p->at++ == '\n' && p->counts_lines && p->line < LAST_LINE)
                p->line++;
    }
}

static inline void skip_blanks(parser *p)
{
    if ((signed char)*p->at <= ' ' || *p->at == '/')
        skip_some_blanks(p);
}

static gf_status read_escape(parser *p, uint32_t *code)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = strchr(letters, p->at[1]);
    if (letter) {
        *code = (uint32_t)meanings[letter - letters];
        p->at += 2;
        return GF_OK;
    }
    /* Any other backslash stands for itself, since people paste Windows paths without doubling them. */
    uint64_t unit, low;
    if (p->at[1] != 'u' || !gf_read_hex(p->at + 2, 4, &unit)) {
        *code = (uint32_t)*p->at++;
        return GF_OK;
    }
    p->at += 6;
    *code = (uint32_t)unit;
    if (*code >> 10 == 0xD800 >> 10 && p->at[0] == '\\' && p->at[1] == 'u' && gf_read_hex(p->at + 2, 4, &low) &&
        low >> 10 == 0xDC00 >> 10) {
        *code = 0x10000 + ((*code & 0x3FF) << 10 | (uint32_t)(low & 0x3FF));
        p->at += 6;
    }
    if (*code == 0 || (*code >= 0xD800 && *code <= 0xDFFF))
        return fail_at(p, p->line, "%.6s is not a character that text can hold", p->at - 6);
    return GF_OK;
}

static const char *find_string_end(const char *at)
{
    for (;; at += 2) {
        at += strcspn(at, "\"\\\n");
        if (*at != '\\' || !at[1] || at[1] == '\n')
            return at;
    }
}

static gf_status fail_open_string(const parser *p, const char *end)
{
    const char *hint = "";
    for (const char *at = p->at; at < end; at++) {
        if (at[0] == '\\' && at[1] == '"')
            hint = "; a backslash before its last quote must be doubled";
        else if (strncmp(at, "\xE2\x80\x9D", 3) == 0)
            hint = "; it has a curly (smart) quote where JSON needs the straight \"";
    }
    return fail_at(p, p->line, "%s%s",
                   *end ? "a string is not closed on its line" : "the text ends early, inside a string", hint);
}

static gf_status parse_string(parser *p, gf_json *out)
{
    const char *end = ++p->at;
    while ((signed char)*end >= ' ' && *end != '"' && *end != '\\')
        end++;
    bool is_plain = *end == '"';
    end = is_plain ? end : find_string_end(end);
    if (!is_plain && !gf_is_utf8(p->at, (size_t)(end - p->at)))
        return fail_at(p, p->line, GF_NOT_UTF8);
    if (*end != '"')
        return fail_open_string(p, end);
    char *start = gf_arena_alloc(p->arena, (size_t)(end - p->at) + 1, 1), *to = start;
    if (!start)
        return gf_fail_memory(p->error);
    while (p->at < end) {
        const char *escape = is_plain ? NULL : memchr(p->at, '\\', (size_t)(end - p->at));
        size_t plain = (size_t)((escape ? escape : end) - p->at);
        memcpy(to, p->at, plain);
        to += plain;
        p->at += plain;
        if (escape) {
            uint32_t code = 0;
            GF_TRY(read_escape(p, &code));
            to += gf_utf8_write(code, to);
        }
    }
    p->at++;
    out->type = GF_JSON_STRING;
    out->string = start;
    out->count = (uint32_t)(to - start);
    return GF_OK;
}

static bool continues_word(char letter)
{
    return (letter >= '0' && letter <= '9') || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z') || letter == '.' ||
           letter == '_' || letter == '%';
}

static gf_status parse_number(parser *p, const char *end, gf_number number, gf_json *out)
{
    const char *first = p->at + (*p->at == '-' || *p->at == '+'), *word_end = end;
    while (continues_word(*word_end))
        word_end++;
    int shown = word_end - p->at < 40 ? (int)(word_end - p->at) : 40;
    if (word_end != end)
        return fail_at(p, p->line, "%.*s is not a number; write plain decimals, with no suffix or unit", shown, p->at);
    /* In a list, 1,000 and 1,05 would otherwise pass for two numbers. */
    if (first[0] == '0' && first[1] >= '0' && first[1] <= '9')
        return fail_at(p, p->line, "the number %.*s has a leading zero%s", shown, p->at,
                       p->at > p->text && p->at[-1] == ',' ? "; is that a decimal comma or a thousands separator?"
                                                           : "");
    if (!isfinite(number.as_double))
        return fail_at(p, p->line, "the number %.*s is too large", shown, p->at);
    p->at = end;
    out->type = GF_JSON_NUMBER;
    out->number = number.as_double;
    out->as_float = number.as_float;
    return GF_OK;
}

static bool take_word(parser *p, const char *word)
{
    if (!gf_starts_with_word(p->at, word) || continues_word(p->at[strlen(word)]))
        return false;
    p->at += strlen(word);
    return true;
}

/* Takes well-formed numbers while a comma and another number follow, since most of a trace or a model is such runs. */
__attribute__((noinline)) static void take_numbers(parser *p)
{
    enum { BATCH = 128 };
    gf_json items[BATCH];
    size_t count = 0;
    const char *at = p->at, *first = at + (*at == '-');
    while (gf_is_digit(first[0]) && !(first[0] == '0' && gf_is_digit(first[1]))) {
        gf_number number;
        const char *end = gf_number_scan_in_mode(at, (size_t)(p->end - at), &number);
        if (*end != ',' || !isfinite(number.as_double))
            break;
        end += 1 + (end[1] == ' ');
        first = end + (*end == '-');
        if (!gf_is_digit(*first))
            break;
        at = end;
        items[count++] = (gf_json){.type = GF_JSON_NUMBER,
                                   .line = (unsigned)p->line & LAST_LINE,
                                   .as_float = number.as_float,
                                   .number = number.as_double};
        if (count == BATCH) {
            gf_buffer_add(&p->open, items, sizeof items);
            count = 0;
        }
    }
    if (count)
        gf_buffer_add(&p->open, items, count * sizeof *items);
    p->at = at;
}

static gf_status parse_item(parser *p)
{
    take_numbers(p);
    gf_json item;
    GF_TRY(parse_value(p, &item));
    gf_buffer_add(&p->open, &item, sizeof item);
    return gf_buffer_status(&p->open, p->error);
}

static gf_status parse_member(parser *p)
{
    if (*p->at != '"')
        return fail_unexpected(p, "a key in double quotes");
    gf_json key = {0};
    GF_TRY(parse_string(p, &key));
    gf_json_member member = {.key = key.string, .line = p->line};
    skip_blanks(p);
    if (*p->at != ':')
        return fail_unexpected(p, "':' after the key");
    p->at++;
    skip_blanks(p);
    GF_TRY(parse_value(p, &member.value));
    gf_buffer_add(&p->open, &member, sizeof member);
    return gf_buffer_status(&p->open, p->error);
}

static int by_key_then_line(const void *a, const void *b)
{
    const gf_json_member *first = a, *second = b;
    int order = strcmp(first->key, second->key);
    return order ? order : first->line - second->line;
}

static bool has_few_keys_all_unlike(const gf_json_member *members, size_t count)
{
    for (size_t i = 1; i < count && count <= FEW_KEYS; i++)
        for (size_t j = 0; j < i; j++)
            if (*members[i].key == *members[j].key && strcmp(members[i].key, members[j].key) == 0)
                return false;
    return count <= FEW_KEYS;
}

/* Sorts the members, so that an object with a million keys takes no longer than it should. */
static gf_status check_repeats(const parser *p, gf_json_member *members, gf_json *object)
{
    size_t count = object->count;
    if (has_few_keys_all_unlike(members, count))
        return GF_OK;
    qsort(members, count, sizeof *members, by_key_then_line);
    for (size_t i = 1; i < count; i++) {
        const gf_json_member *first = &members[i - 1], *again = &members[i];
        if (strcmp(first->key, again->key) != 0)
            continue;
        if (p->had_repeats) {
            *p->had_repeats = true;
            return gf_json_keep_last(object, p->error);
        }
        if (first->line == again->line)
            return fail_at(p, again->line, "the key \"%s\" is repeated", again->key);
        return fail_at(p, again->line, "the key \"%s\" is repeated; it is also on line %d", again->key, first->line);
    }
    return GF_OK;
}

static gf_status parse_children(parser *p, bool is_object, int first_line)
{
    char closer = is_object ? '}' : ']';
    for (p->at++, skip_blanks(p); *p->at != closer;) {
        if (!*p->at || *p->at == (is_object ? ']' : '}')) {
            const char *fault = *p->at ? "the wrong kind of bracket" : "the text ends early";
            if (!first_line)
                return fail_at(p, 0, "%s: a '%c' is missing", fault, closer);
            return fail_at(p, p->line, "%s: the '%c' on line %d needs its '%c'", fault, is_object ? '{' : '[',
                           first_line, closer);
        }
        GF_TRY(is_object ? parse_member(p) : parse_item(p));
        skip_blanks(p);
        if (*p->at == ',') {
            p->at++;
            skip_blanks(p);
        } else if (*p->at && *p->at != '}' && *p->at != ']') {
            return fail_unexpected(p, is_object ? "a comma or '}'" : "a comma or ']'");
        }
    }
    p->at++;
    return GF_OK;
}

static gf_status parse_container(parser *p, bool is_object, gf_json *out)
{
    if (++p->depth > GF_MAX_JSON_NESTING)
        return gf_at_line(gf_fail(p->error, GF_ERROR_LIMIT, "lists and objects are nested too deeply; the most is %d",
                                  GF_MAX_JSON_NESTING),
                          p->line, p->error);
    size_t start = p->open.size;
    GF_TRY(parse_children(p, is_object, p->line));
    p->depth--;
    out->type = is_object ? GF_JSON_OBJECT : GF_JSON_ARRAY;
    size_t bytes = p->open.size - start;
    if (bytes == 0)
        return GF_OK;
    void *children = p->open.data + start, *kept = gf_arena_copy(p->arena, children, bytes, 1);
    if (!kept)
        return gf_fail_memory(p->error);
    if (is_object) {
        out->members = kept;
        out->count = (uint32_t)(bytes / sizeof *out->members);
        GF_TRY(check_repeats(p, children, out));
    } else {
        out->items = kept;
        out->count = (uint32_t)(bytes / sizeof *out->items);
    }
    gf_buffer_truncate(&p->open, start);
    return GF_OK;
}

static gf_status parse_value(parser *p, gf_json *out)
{
    *out = (gf_json){.line = (unsigned)p->line & LAST_LINE, .items = NULL};
    if (*p->at == '"')
        return parse_string(p, out);
    if (*p->at == '{' || *p->at == '[')
        return parse_container(p, *p->at == '{', out);
    gf_number number;
    const char *end = gf_number_scan_in_mode(p->at, (size_t)(p->end - p->at), &number);
    if (end)
        return parse_number(p, end, number, out);
    if (take_word(p, "null"))
        return GF_OK;
    out->type = GF_JSON_BOOL;
    out->boolean = take_word(p, "true");
    if (out->boolean || take_word(p, "false"))
        return GF_OK;
    return fail_unexpected(p, continues_word(*p->at) ? "a value (text needs double quotes)" : "a value");
}

static gf_status parse_document(parser *p, gf_json *root)
{
    skip_blanks(p);
    GF_TRY(parse_value(p, root));
    skip_blanks(p);
    return *p->at ? fail_unexpected(p, "nothing more after the outermost value") : GF_OK;
}

static gf_status parse_text(gf_arena *arena, const char *text, int first_line, gf_json **out, bool *had_repeats,
                            gf_error *error)
{
    *out = NULL;
    gf_json *root = gf_arena_alloc(arena, 1, sizeof *root);
    if (!root)
        return gf_fail_memory(error);
    parser p = {
        .arena = arena, .error = error, .text = text, .at = text, .line = first_line, .counts_lines = first_line > 0};
    p.end = text + strlen(text);
    p.had_repeats = had_repeats;
    gf_float_mode callers = gf_float_mode_enter();
    gf_status status = parse_document(&p, root);
    gf_float_mode_leave(callers);
    gf_buffer_free(&p.open);
    if (status == GF_OK)
        *out = root;
    return status;
}

gf_status gf_json_parse_text(gf_arena *arena, const char *text, int first_line, gf_json **out, gf_error *error)
{
    return parse_text(arena, text, first_line, out, NULL, error);
}

gf_status gf_json_parse_last_counts(gf_arena *arena, const void *data, size_t size, gf_json **out, bool *had_repeats,
                                    gf_error *error)
{
    *out = NULL;
    gf_buffer text;
    GF_TRY(gf_text_decode(data, size, &text, error));
    gf_status status = parse_text(arena, gf_buffer_text(&text), 1, out, had_repeats, error);
    gf_buffer_free(&text);
    return status;
}

gf_status gf_json_parse(gf_arena *arena, const void *data, size_t size, gf_json **out, gf_error *error)
{
    return gf_json_parse_last_counts(arena, data, size, out, NULL, error);
}

gf_status gf_json_load(gf_arena *arena, const char *path, size_t limit, gf_json **out, gf_error *error)
{
    *out = NULL;
    gf_buffer text;
    GF_TRY(gf_text_read(path, limit, &text, error));
    gf_status status = parse_text(arena, gf_buffer_text(&text), 1, out, NULL, error);
    gf_buffer_free(&text);
    return gf_in_file(status, path, error);
}
