/* In LuaJIT, the order of a table depends on every string that the program has had, and LÖVE has its working folder and
 * its HOME as strings. So a game on LuaJIT is told names for them that are the same in every checkout and every run.
 * Others are not: some would take "/.." off the end of such a name, and go astray. */
#include "game/record/preload/preload.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HOME_FILE = 1000, FOLDER_FILE = 1001 };
static const char fixed_home[] = "/proc/self/fd/1000", fixed_folder[] = "/proc/self/fd/1001";

static char folder[PATH_MAX]; /* empty if it has no fixed name */

static bool open_as(const char *path, int number)
{
    int file = path ? NEXT(openat)(AT_FDCWD, path, O_PATH | O_DIRECTORY) : -1;
    return file >= 0 && dup2(file, number) == number && close(file) == 0;
}

static __attribute__((constructor)) void fix_names(void)
{
    if (!has_library((const char *const[]){"/libluajit", NULL}))
        return;
    if (open_as(getenv("HOME"), HOME_FILE))
        setenv("HOME", fixed_home, true);
    if (!open_as(".", FOLDER_FILE) || !NEXT(getcwd)(folder, sizeof folder))
        folder[0] = '\0';
}

/* Renames a path that lies in the folder, if there is room. */
static void fix_name(char *path, size_t room)
{
    size_t length = strlen(folder), fixed = strlen(fixed_folder);
    if (!length || strncmp(path, folder, length) != 0 || (path[length] && path[length] != '/') ||
        fixed + strlen(path + length) >= room)
        return;
    memmove(path + fixed, path + length, strlen(path + length) + 1);
    memcpy(path, fixed_folder, fixed); /* NOLINT(bugprone-not-null-terminated-result) */
}

EXPORT char *getcwd(char *out, size_t size)
{
    char *path = NEXT(getcwd)(out, size);
    if (path)
        fix_name(path, size);
    return path;
}

EXPORT ssize_t readlink(const char *path, char *out, size_t size)
{
    char room[PATH_ROOM];
    path = real_path(path, room);
    ssize_t length = NEXT(readlink)(path, out, size);
    if (!folder[0] || length < 0 || (size_t)length == size || strcmp(path, "/proc/self/exe") != 0)
        return length;
    out[length] = '\0';
    fix_name(out, size);
    return (ssize_t)strlen(out);
}
