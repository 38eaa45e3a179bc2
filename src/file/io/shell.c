#include "file/io/shell.h"

static bool is_control(char letter)
{
    return (unsigned char)letter < ' ' || letter == 127;
}

/* Such a word must not appear in a log as it is: it would break the line, or be a command to a CI service. */
static bool needs_escapes(const char *word)
{
    for (const char *letter = word; *letter; letter++)
        if (is_control(*letter))
            return true;
    return strstr(word, "##[") != NULL;
}

static void add_quoted(gf_buffer *command, const char *word)
{
    gf_buffer_add_text(command, "'");
    for (; *word; word++) {
        if (*word == '\'')
            gf_buffer_add_text(command, "'\\''");
        else
            gf_buffer_add(command, word, 1);
    }
    gf_buffer_add_text(command, "'");
}

static void add_escaped(gf_buffer *command, const char *word, bool in_ascii)
{
    /* $() drops the newlines at the end, so those follow it in plain quotes. */
    size_t length = strlen(word);
    while (length && word[length - 1] == '\n')
        length--;
    gf_buffer_add_text(command, "\"$(printf '");
    for (size_t i = 0; i < length; i++) {
        if (is_control(word[i]) || strchr("%\\'[!", word[i]) || (i == 0 && word[i] == '-') ||
            (in_ascii && (unsigned char)word[i] > 127))
            gf_buffer_printf(command, "\\%03o", (unsigned char)word[i]);
        else
            gf_buffer_add(command, word + i, 1);
    }
    gf_buffer_add_text(command, "')\"");
    if (word[length])
        add_quoted(command, word + length);
}

static void begin_word(gf_buffer *command)
{
    if (command->size && !strchr(" \n", command->data[command->size - 1]))
        gf_buffer_add_text(command, " ");
}

static void add_word(gf_buffer *command, const char *prefix, const char *word)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:=@%";
    begin_word(command);
    gf_buffer_add_text(command, prefix);
    if (*word && !word[strspn(word, harmless)])
        gf_buffer_add_text(command, word);
    else if (needs_escapes(word))
        add_escaped(command, word, false);
    else
        add_quoted(command, word);
}

void gf_shell_add_word(gf_buffer *command, const char *word)
{
    add_word(command, "", word);
}

void gf_shell_add_path(gf_buffer *command, const char *path)
{
    add_word(command, path[0] == '-' ? "./" : "", path);
}

void gf_shell_add_bytes(gf_buffer *command, const char *word)
{
    begin_word(command);
    add_escaped(command, word, true);
}

void gf_shell_add_option(gf_buffer *command, const char *name, const char *value)
{
    gf_shell_add_word(command, name);
    gf_shell_add_word(command, value);
}
