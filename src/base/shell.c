#include "base/shell.h"

static void add_word(gf_buffer *command, const char *prefix, const char *word)
{
    static const char harmless[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+./,:=@%";
    if (command->size && !strchr(" \n", command->data[command->size - 1]))
        gf_buffer_add_text(command, " ");
    gf_buffer_add_text(command, prefix);
    if (*word && !word[strspn(word, harmless)]) {
        gf_buffer_add_text(command, word);
        return;
    }
    gf_buffer_add_text(command, "'");
    for (; *word; word++) {
        if (*word == '\'')
            gf_buffer_add_text(command, "'\\''");
        else
            gf_buffer_add(command, word, 1);
    }
    gf_buffer_add_text(command, "'");
}

void gf_shell_add_word(gf_buffer *command, const char *word)
{
    add_word(command, "", word);
}

void gf_shell_add_path(gf_buffer *command, const char *path)
{
    add_word(command, path[0] == '-' ? "./" : "", path);
}
