#include "tools/plugin/starter.h"

#include "cocos/action/types.h"
#include "file/io/file.h"
#include "file/io/shell.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

static const unsigned char starter_text[] = {
#include "tools/plugin/starter.c.in.inc"
    0};

/* From the command's folder: in a build folder, and when it is installed. */
static const char *const header_folders[] = {
#include "tools/plugin/header_folders.inc"
};

static void add_header_folder(gf_arena *arena, gf_buffer *command)
{
    char whole[PATH_MAX];
    const char *own = realpath("/proc/self/exe", whole) ? gf_path_folder(arena, whole) : NULL;
    for (size_t i = 0; own && i < GF_COUNT(header_folders); i++) {
        const char *folder = gf_path_join(arena, own, header_folders[i]);
        const char *header = folder ? gf_path_join(arena, folder, "goldframe/plugin.h") : NULL;
        if (header && gf_file_kind_of(header) == GF_FILE_REGULAR && realpath(folder, whole)) {
            gf_shell_add_word(command, "-I");
            gf_shell_add_word(command, whole);
            return;
        }
    }
}

static const char *build_line_for(gf_arena *arena, const gf_starter *starter)
{
    gf_buffer line = {0};
    gf_buffer_add_text(&line, "cc -shared -fPIC -O2 -ffp-contract=off");
    add_header_folder(arena, &line);
    gf_shell_add_path(&line, starter->source);
    gf_shell_add_word(&line, "-o");
    gf_shell_add_path(&line, starter->library);
    gf_shell_add_word(&line, "-lm");
    return gf_buffer_move(&line, arena);
}

/* "my_swirl" gives "MySwirl". One that a built-in action has, or that C would not allow, gets "My" before it. */
static const char *effect_for(gf_arena *arena, const char *stem)
{
    char *name = gf_arena_string(arena, stem), *end = name;
    if (!name)
        return NULL;
    for (const unsigned char *start = (const unsigned char *)stem, *at = start; *at; at++)
        if (isalnum(*at))
            *end++ = (char)(at == start || !isalnum(at[-1]) ? toupper(*at) : *at);
    *end = '\0';
    bool is_free = isalpha((unsigned char)name[0]) && !gf_action_type_find(name);
    return is_free ? name : gf_arena_printf(arena, "My%s", name[0] ? name : "Effect");
}

static void add_in_comment(gf_buffer *out, const char *text)
{
    for (const char *at = text; *at; at++) {
        gf_buffer_add(out, at, 1);
        if (at[0] == '*' && at[1] == '/')
            gf_buffer_add_text(out, "''"); /* a star is always within quotes */
    }
}

static gf_status write_source(const gf_starter *starter, gf_error *error)
{
    gf_buffer text = {0};
    for (const char *at = (const char *)starter_text; *at; at++) {
        if (*at != '@') {
            gf_buffer_add(&text, at, 1);
            continue;
        }
        add_in_comment(&text, gf_starts_with_word(at, "@NAME@") ? starter->effect : starter->build_line);
        at = strchr(at + 1, '@');
    }
    gf_status status = gf_buffer_status(&text, error);
    if (status == GF_OK)
        status = gf_file_write(starter->source, text.data, text.size, error);
    gf_buffer_free(&text);
    return status;
}

gf_status gf_starter_write(gf_arena *arena, const char *path, gf_starter *out, gf_error *error)
{
    const char *ending = gf_path_extension(path);
    if (!*gf_path_name(path) || (*ending && !gf_same_word(ending, ".c") && !gf_same_word(ending, ".so")))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s: name the C file to write, such as swell.c", path);
    const char *stem = gf_path_with_ending(arena, path, "");
    *out = (gf_starter){.source = gf_path_with_ending(arena, path, ".c"),
                        .library = gf_path_with_ending(arena, path, ".so"),
                        .effect = stem ? effect_for(arena, gf_path_name(stem)) : NULL};
    if (!out->source || !out->library || !out->effect || !(out->build_line = build_line_for(arena, out)))
        return gf_fail_memory(error);
    const char *const files[] = {out->source, out->library};
    for (size_t i = 0; i < GF_COUNT(files); i++)
        if (gf_file_kind_of(files[i]) != GF_FILE_MISSING)
            return gf_fail(error, GF_ERROR_ARGUMENT,
                           "%s is there already; to write a case with a plugin's effect, name it", files[i]);
    GF_TRY(gf_folder_make_for(out->source, error));
    return write_source(out, error);
}
