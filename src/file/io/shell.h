/* Commands that we suggest must run as they are pasted, whatever the names in them. */
#ifndef GF_FILE_IO_SHELL_H
#define GF_FILE_IO_SHELL_H

#include "base/buffer.h"

/* Adds one word of a POSIX shell command, in quotes if it needs them, and after a space unless it is the first. */
void gf_shell_add_word(gf_buffer *command, const char *word);

/* Likewise, but a path that begins with a dash gets "./", so that it is not taken for an option. */
void gf_shell_add_path(gf_buffer *command, const char *path);

/* Likewise for a word that is not UTF-8, and so would not survive being copied: it is written in ASCII. */
void gf_shell_add_bytes(gf_buffer *command, const char *word);

/* A flag and its value, each as gf_shell_add_word adds it. */
void gf_shell_add_option(gf_buffer *command, const char *name, const char *value);

#endif
