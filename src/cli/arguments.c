/* The one parser of command lines. */
#include "cli/command.h"

#include "base/memory.h"
#include "base/words.h"
#include "file/io/number.h"

#include <stdio.h>

void gf_error_set_usage(const gf_arguments *arguments, gf_error *error, const char *format, ...)
{
    char cause[512];
    va_list list;
    va_start(list, format);
    (void)vsnprintf(cause, sizeof cause, format, list);
    va_end(list);
    const gf_command *command = arguments->command;
    gf_error_set(error, GF_ERROR_ARGUMENT, "%s; usage: goldframe %s %.*s", cause, command->name,
                 (int)strcspn(command->usage, "\n"), command->usage);
}

/* Where `word` stands among "a|b|c", or -1. */
static int find_choice(const char *choices, const char *word)
{
    for (int index = 0; *choices; index++) {
        size_t length = strcspn(choices, "|");
        if (length == strlen(word) && gf_starts_with_word(choices, word))
            return index;
        choices += length + (choices[length] == '|');
    }
    return -1;
}

static gf_status find_option(const gf_command *command, const char *typed, const gf_option **out, gf_error *error)
{
    gf_nearest nearest = {.typed = typed};
    gf_nearest_offer(&nearest, "--help");
    for (size_t i = 0; (*out = gf_command_option(command, i)); i++) {
        if (gf_same_word(typed, (*out)->name) || (typed[1] == (*out)->letter && !typed[2]))
            return GF_OK;
        gf_nearest_offer(&nearest, (*out)->name);
    }
    /* The dashes are not letters that were typed right. */
    nearest.typed += strspn(typed, "-");
    if (gf_nearest_is_close(&nearest))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s has no option %s; did you mean %s?", command->name, typed,
                       nearest.word);
    return gf_fail(error, GF_ERROR_ARGUMENT, "%s has no option %s; see goldframe %s --help", command->name, typed,
                   command->name);
}

static gf_status check_value(const gf_option *option, const char *value, gf_error *error)
{
    if (!option->value)
        return value ? gf_fail(error, GF_ERROR_ARGUMENT, "%s takes no value", option->name) : GF_OK;
    if (!value && option->value[0] == '[')
        return GF_OK;
    if (!value || !*value)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s needs a value: %s", option->name, option->value);
    bool has_fixed_words = option->value[0] >= 'a' && option->value[0] <= 'z';
    if (has_fixed_words && find_choice(option->value, value) < 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s takes %s, not \"%s\"", option->name, option->value, value);
    return GF_OK;
}

static void add_given(gf_arguments *arguments, const gf_option *option, const char *value)
{
    size_t same;
    size_t at = (size_t)(gf_option_all(arguments, option->name, &same) - arguments->sorted_values) + same;
    const char **values = arguments->sorted_values;
    memmove(values + at + 1, values + at, (arguments->given_count - at) * sizeof(const char *));
    values[at] = value;
    arguments->given[arguments->given_count++] = (gf_given_option){option, value};
}

/* Reads the option at words[*at], and moves on to its value if that is a word of its own. */
static gf_status parse_option(gf_arguments *arguments, char *const *words, size_t count, size_t *at, gf_error *error)
{
    const char *word = words[*at];
    size_t length = strcspn(word, "=");
    const char *value = word[length] ? word + length + 1 : NULL;
    char name[64];
    (void)snprintf(name, sizeof name, "%.*s", (int)length, word);

    const gf_option *option;
    GF_TRY(find_option(arguments->command, name, &option, error));
    /* "-o --json" is a forgotten value, not a folder of that name. */
    if (option->value && !value && *at + 1 < count && strncmp(words[*at + 1], "--", 2) != 0)
        value = words[++*at];
    GF_TRY(check_value(option, value, error));
    add_given(arguments, option, value ? value : "");
    return GF_OK;
}

static bool asks_for_help(char *const *words, size_t count)
{
    for (size_t i = 0; i < count && strcmp(words[i], "--") != 0; i++)
        if (gf_same_word(words[i], "--help") || strcmp(words[i], "-h") == 0)
            return true;
    return false;
}

static gf_status check_operands(const gf_arguments *arguments, gf_error *error)
{
    const gf_command *command = arguments->command;
    if (arguments->operand_count < (size_t)command->min_operands)
        return gf_fail_usage(arguments, error, "an argument is missing");
    if (command->max_operands != GF_ANY_OPERANDS && arguments->operand_count > (size_t)command->max_operands)
        return gf_fail_usage(arguments, error, "unexpected argument \"%.200s\"",
                             arguments->operands[command->max_operands]);
    return GF_OK;
}

gf_status gf_arguments_parse(const gf_command *command, char *const *words, size_t count, gf_arguments *out,
                             gf_error *error)
{
    *out = (gf_arguments){.command = command, .program = "goldframe", .wants_help = asks_for_help(words, count)};
    if (out->wants_help)
        return GF_OK;
    out->operands = gf_alloc(count + 1, sizeof(const char *));
    out->given = gf_alloc(count, sizeof *out->given);
    out->sorted_values = gf_alloc(count, sizeof(const char *));
    if (!out->operands || !out->given || !out->sorted_values)
        return gf_fail_memory(error);

    bool options_ended = false;
    gf_status status = GF_OK;
    for (size_t at = 0; at < count; at++) {
        if (options_ended || words[at][0] != '-' || !words[at][1])
            out->operands[out->operand_count++] = words[at];
        else if (strcmp(words[at], "--") == 0)
            options_ended = true;
        else if (parse_option(out, words, count, &at, status == GF_OK ? error : NULL) != GF_OK)
            status = GF_ERROR_ARGUMENT;
    }
    GF_TRY(status);
    return check_operands(out, error);
}

void gf_arguments_free(gf_arguments *arguments)
{
    gf_free(arguments->operands);
    gf_free(arguments->given);
    gf_free(arguments->sorted_values);
}

static const gf_given_option *last_given(const gf_arguments *arguments, const char *name)
{
    for (size_t i = arguments->given_count; i-- > 0;)
        if (strcmp(arguments->given[i].option->name, name) == 0)
            return &arguments->given[i];
    return NULL;
}

bool gf_option_given(const gf_arguments *arguments, const char *name)
{
    return last_given(arguments, name) != NULL;
}

const char *gf_option_text(const gf_arguments *arguments, const char *name)
{
    const gf_given_option *given = last_given(arguments, name);
    return given ? given->value : NULL;
}

const char *const *gf_option_all(const gf_arguments *arguments, const char *name, size_t *count)
{
    size_t before = 0;
    *count = 0;
    for (size_t i = 0; i < arguments->given_count; i++) {
        int order = strcmp(arguments->given[i].option->name, name);
        before += order < 0;
        *count += order == 0;
    }
    return arguments->sorted_values + before;
}

gf_status gf_option_once(const gf_arguments *arguments, const char *name, gf_error *error)
{
    size_t count;
    gf_option_all(arguments, name, &count);
    return count > 1 ? gf_fail_usage(arguments, error, "give %s only once", name) : GF_OK;
}

int gf_option_choice(const gf_arguments *arguments, const char *name, int otherwise)
{
    const gf_given_option *given = last_given(arguments, name);
    return given ? find_choice(given->option->value, given->value) : otherwise;
}

gf_status gf_option_int(const gf_arguments *arguments, const char *name, int low, int high, int *value, gf_error *error)
{
    const char *text = gf_option_text(arguments, name);
    double number;
    if (!text)
        return GF_OK;
    if (!gf_parse_double(text, &number) || number < low || number > high || number != (int)number)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s takes a whole number from %d to %d, not \"%s\"", name, low, high,
                       text);
    *value = (int)number;
    return GF_OK;
}

gf_status gf_option_number(const gf_arguments *arguments, const char *name, double low, double high, double *value,
                           gf_error *error)
{
    const char *text = gf_option_text(arguments, name);
    double number;
    if (!text)
        return GF_OK;
    if (!gf_parse_double(text, &number) || number < low || number > high)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s takes a number from %g to %g, not \"%s\"", name, low, high, text);
    *value = number;
    return GF_OK;
}
