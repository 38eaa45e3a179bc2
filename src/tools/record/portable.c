/* Paths inside the checkout become relative. Those outside it, such as /usr/bin/love, stay as they are. */
#include "tools/record/record.h"

#include "file/io/file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

/* As realpath, but the end of the path need not exist yet. With `follow` false, a last part that is a link stays: a
 * program may go by its name. NULL on failure. */
static const char *whole_path(gf_arena *arena, const char *path, bool follow)
{
    char whole[PATH_MAX];
    if ((follow || gf_file_kind_of(path) == GF_FILE_FOLDER) && realpath(path, whole))
        return gf_arena_string(arena, whole);
    char *name = gf_arena_string(arena, path);
    const char *folder = gf_path_folder(arena, path);
    if (!name || !folder || strcmp(folder, path) == 0 || !(folder = whole_path(arena, folder, true)))
        return NULL;
    name[gf_path_without_slashes(name, strlen(name))] = '\0';
    const char *last = gf_path_name(name);
    return !strcmp(last, ".")    ? folder
           : !strcmp(last, "..") ? gf_path_folder(arena, folder)
                                 : gf_path_join(arena, folder, last);
}

/* The nearest folder above that has .git; or else the working folder, unless that is the root. */
static const char *find_checkout(gf_arena *arena, const char *here)
{
    for (const char *folder = here; folder && strcmp(folder, "/") != 0; folder = gf_path_folder(arena, folder)) {
        const char *mark = gf_path_join(arena, folder, ".git");
        if (mark && gf_file_kind_of(mark) != GF_FILE_MISSING)
            return folder;
    }
    return strcmp(here, "/") == 0 ? NULL : here;
}

typedef struct places {
    gf_arena *arena;
    const char *checkout, *working_folder;
} places;

/* A word that is a path, or an option such as --data=/path. */
static gf_status make_relative(const places *known, gf_json *word, bool is_program, gf_error *error)
{
    const char *text = word->string, *path = text[0] == '-' && strchr(text, '=') ? strchr(text, '=') + 1 : text;
    if (path[0] != '/' || !known->checkout || gf_file_kind_of(path) == GF_FILE_MISSING)
        return GF_OK;
    const char *whole = whole_path(known->arena, path, false);
    if (!whole || !gf_path_below(known->checkout, whole))
        return GF_OK;
    const char *relative = gf_path_relative(known->arena, known->working_folder, whole);
    /* A game may join a name to a folder that ends in a slash. */
    if (relative)
        relative = gf_arena_printf(known->arena, "%.*s%s%s%s", (int)(path - text), text,
                                   is_program && !strchr(relative, '/') ? "./" : "", relative,
                                   path[strlen(path) - 1] == '/' ? "/" : "");
    if (!relative)
        return gf_fail_memory(error);
    *word = gf_json_of_string(relative);
    return GF_OK;
}

gf_status gf_make_paths_portable(gf_arena *arena, gf_json *json, const char *case_folder, const char **working_folder,
                                 gf_error *error)
{
    gf_json *folder = gf_json_get(json, "folder");
    if (gf_file_kind_of(folder->string) != GF_FILE_FOLDER)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the game's working folder was not found: %s", folder->string);
    const char *here = whole_path(arena, ".", true), *home = whole_path(arena, case_folder, true);
    *working_folder = whole_path(arena, folder->string, true);
    if (!here || !home || !*working_folder)
        return gf_fail_errno(error, errno, case_folder, "find its path");
    places known = {arena, find_checkout(arena, here), *working_folder};
    bool stays = folder->string[0] == '/' && !(known.checkout && gf_path_below(known.checkout, *working_folder));
    const char *from_case = stays ? folder->string : gf_path_relative(arena, home, *working_folder);
    if (!from_case)
        return gf_fail_memory(error);
    *folder = gf_json_of_string(from_case);

    const gf_json *command = gf_json_get(json, "command"), *env = gf_json_get(json, "env");
    for (size_t i = 0; i < gf_json_count(command); i++)
        GF_TRY(make_relative(&known, &command->items[i], i == 0, error));
    for (size_t i = 0; i < gf_json_count(env); i++)
        GF_TRY(make_relative(&known, &env->members[i].value, false, error));
    return GF_OK;
}
