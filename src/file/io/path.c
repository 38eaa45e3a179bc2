#include "file/io/path.h"

#include "base/words.h"
#include "file/io/file.h"

#include <errno.h>
#include <limits.h>
#include <sys/stat.h>

static char *concatenate(gf_arena *arena, const char *start, size_t length, const char *middle, const char *end)
{
    char *text = gf_arena_alloc(arena, length + strlen(middle) + strlen(end) + 1, 1);
    if (text)
        stpcpy(stpcpy(stpncpy(text, start, length), middle), end);
    return text;
}

char *gf_path_join(gf_arena *arena, const char *folder, const char *name)
{
    if (*name == '/' || !*folder || (*name && strcmp(folder, ".") == 0))
        return gf_arena_string(arena, name);
    size_t length = strlen(folder);
    return concatenate(arena, folder, length, folder[length - 1] == '/' || !*name ? "" : "/", name);
}

size_t gf_path_without_slashes(const char *path, size_t length)
{
    while (length > 1 && path[length - 1] == '/')
        length--;
    return length;
}

char *gf_path_folder(gf_arena *arena, const char *path)
{
    size_t length = gf_path_without_slashes(path, strlen(path));
    while (length > 0 && path[length - 1] != '/')
        length--;
    return concatenate(arena, path, gf_path_without_slashes(path, length), length ? "" : ".", "");
}

char *gf_path_with_ending(gf_arena *arena, const char *path, const char *ending)
{
    return concatenate(arena, path, (size_t)(gf_path_extension(path) - path), ending, "");
}

const char *gf_path_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *gf_path_extension(const char *path)
{
    const char *name = gf_path_name(path), *dot = strrchr(name, '.');
    return dot && dot != name ? dot : name + strlen(name);
}

const char *gf_path_below(const char *folder, const char *path)
{
    size_t length = folder[1] ? strlen(folder) : 0;
    if (strncmp(folder, path, length) != 0 || (path[length] && path[length] != '/'))
        return NULL;
    return path[length] && path[length + 1] ? path + length + 1 : ".";
}

const char *gf_path_relative(gf_arena *arena, const char *from, const char *path)
{
    const char *up = ".";
    for (; from && up && !gf_path_below(from, path); from = gf_path_folder(arena, from))
        up = gf_path_join(arena, up, "..");
    if (!from || !up)
        return NULL;
    const char *down = gf_path_below(from, path);
    return strcmp(down, ".") == 0 ? up : gf_path_join(arena, up, down);
}

static gf_status check_typed(const char *typed, gf_error *error)
{
    if (!*typed)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the path is empty");
    if (strlen(typed) >= PATH_MAX)
        return gf_fail(error, GF_ERROR_ARGUMENT, "the path is too long; the most is %d bytes", PATH_MAX - 1);
    return GF_OK;
}

/* A backslash that was not doubled in JSON, as in "art\new.png", has become a control character with the next letter.
 */
static char *with_slashes(gf_arena *arena, const char *typed)
{
    static const char controls[] = "\b\f\n\r\t", letters[] = "bfnrt";
    char *slashed = gf_arena_alloc(arena, 2 * strlen(typed) + 1, 1);
    for (char *to = slashed; to && *typed; typed++) {
        const char *control = strchr(controls, *typed);
        *to++ = (char)(control || *typed == '\\' ? '/' : *typed);
        if (control)
            *to++ = letters[control - controls];
    }
    return slashed;
}

static bool is_combining_mark(const char *at)
{
    return *at == '\xCC' || *at == '\xCD'; /* U+0300 and on */
}

/* Moves past a letter and its accents, and returns it if it is plain ASCII, or else -1. */
static int next_letter(const char **at)
{
    const char *start = *at;
    if (!*start)
        return 0;
    do
        ++*at;
    while ((**at & 0xC0) == 0x80 || is_combining_mark(*at));
    return *at - start == 1 ? (unsigned char)*start : -1;
}

/* macOS may store an accent as a mark after its letter. Such a name looks just like the one that was typed. */
static bool may_differ_in_form(const char *a, const char *b)
{
    if (!strpbrk(a, "\xCC\xCD") == !strpbrk(b, "\xCC\xCD"))
        return false;
    while (*a || *b)
        if (next_letter(&a) != next_letter(&b))
            return false;
    return true;
}

static gf_status fail_missing(const char *path, const char *typed, const gf_nearest *nearest, gf_error *error)
{
    if (typed[1] == ':' && typed[2] == '/')
        return gf_fail_in(path, error, GF_ERROR_IO, "no such file; in place of a Windows drive, give a relative path");
    if (gf_nearest_is_close(nearest) && nearest->distance > 0)
        return gf_fail_in(path, error, GF_ERROR_IO, "no such file; did you mean \"%s\" for \"%s\"?", nearest->word,
                          nearest->typed);
    return gf_fail_in(path, error, GF_ERROR_IO, "no such file");
}

/* Moves *at down to the entry that has this name in any letter case; to NULL if there is none. */
static gf_status step_down(gf_arena *arena, const char **at, gf_nearest *name, gf_error *error)
{
    const char *folder = *at;
    *at = gf_path_join(arena, folder, name->typed);
    if (!*at)
        return gf_fail_memory(error);
    if (gf_file_kind_of(*at) != GF_FILE_MISSING)
        return GF_OK;
    *at = NULL;
    gf_folder_listing listing;
    if (gf_folder_list(arena, *folder ? folder : ".", &listing, NULL) == GF_ERROR_MEMORY)
        return gf_fail_memory(error);
    for (size_t i = 0; i < listing.count; i++) {
        const gf_folder_entry *entry = &listing.entries[i];
        gf_nearest_offer(name, entry->name);
        if (may_differ_in_form(entry->name, name->typed))
            return gf_fail(error, GF_ERROR_IO,
                           "no such file as \"%s\"; %s has its accents in another Unicode form (NFC or NFD)",
                           name->typed, entry->path);
        if (!gf_same_word(entry->name, name->typed))
            continue;
        if (*at)
            return gf_fail(error, GF_ERROR_IO, "\"%s\" could be %s or %s, which differ only in letter case",
                           name->typed, *at, entry->path);
        *at = entry->path;
    }
    return GF_OK;
}

/* Files made on Windows or macOS often name their neighbours in another letter case, and work there. */
static gf_status find_in_any_case(gf_arena *arena, const char *folder, const char *typed, const char *path,
                                  const char **out, gf_error *error)
{
    char *parts = gf_arena_string(arena, typed), *rest;
    if (!parts)
        return gf_fail_memory(error);
    const char *at = *typed == '/' ? "/" : folder;
    for (char *part = strtok_r(parts, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        gf_nearest name = {.typed = part};
        GF_TRY(step_down(arena, &at, &name, error));
        if (!at)
            return fail_missing(path, typed, &name, error);
    }
    *out = at;
    return GF_OK;
}

gf_status gf_path_resolve(gf_arena *arena, const char *folder, const char *typed, const char **out, gf_error *error)
{
    *out = NULL;
    GF_TRY(check_typed(typed, error));
    const char *slashed = with_slashes(arena, typed);
    if (!slashed)
        return gf_fail_memory(error);
    const char *path = gf_path_join(arena, folder, slashed);
    if (!path)
        return gf_fail_memory(error);
    struct stat facts;
    if (stat(path, &facts) == 0) {
        *out = path;
        return GF_OK;
    }
    if (errno != ENOENT)
        return gf_fail_errno(error, errno, path, "read");
    return find_in_any_case(arena, folder, slashed, path, out, error);
}
