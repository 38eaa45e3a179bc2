#include "file/io/file.h"

#include "base/words.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PIPE_STEP = 65536, WORTH_MAPPING = 256 * 1024 };

static gf_file_kind kind_of_mode(mode_t mode)
{
    return S_ISREG(mode) ? GF_FILE_REGULAR : S_ISDIR(mode) ? GF_FILE_FOLDER : GF_FILE_OTHER;
}

gf_file_kind gf_file_kind_of(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 ? kind_of_mode(facts.st_mode) : GF_FILE_MISSING;
}

gf_file_id gf_file_id_of(const char *path)
{
    struct stat facts;
    return stat(path, &facts) == 0 ? (gf_file_id){facts.st_dev, facts.st_ino} : (gf_file_id){0};
}

bool gf_file_begins_as(const char *path, const char *glob)
{
    char start[512] = "";
    FILE *file = gf_file_kind_of(path) == GF_FILE_REGULAR ? fopen(path, "rb") : NULL;
    if (file) {
        start[fread(start, 1, sizeof start - 1, file)] = '\0';
        (void)fclose(file);
    }
    return fnmatch(glob, start, 0) == 0;
}

uint64_t gf_file_stamp(uint64_t stamp, const char *path)
{
    struct stat facts;
    if (!path || stat(path, &facts) != 0)
        return stamp;
    const uint64_t parts[] = {(uint64_t)facts.st_mtim.tv_sec, (uint64_t)facts.st_mtim.tv_nsec, (uint64_t)facts.st_size,
                              facts.st_ino};
    for (size_t i = 0; i < GF_COUNT(parts); i++)
        stamp = stamp * 1000003 + parts[i];
    return stamp;
}

bool gf_file_is_same(const char *a, const char *b)
{
    return gf_file_ids_match(gf_file_id_of(a), gf_file_id_of(b));
}

static gf_status fail_too_large(size_t limit, gf_error *error)
{
    const size_t megabyte = (size_t)1 << 20;
    bool round = limit && limit % megabyte == 0;
    return gf_fail(error, GF_ERROR_LIMIT, "the file is too large; the most is %zu %s", round ? limit / megabyte : limit,
                   round ? "MB" : "bytes");
}

/* A size is only a hint: the file may be growing, or may be one of /proc's. */
static gf_status read_to_end(int file, size_t hint, size_t limit, gf_buffer *out, gf_error *error)
{
    for (size_t room = hint + 1;;) {
        size_t before = out->size;
        char *to = gf_buffer_extend(out, room);
        if (!to)
            return gf_fail_memory(error);
        ssize_t got = read(file, to, room);
        if (got < 0 && errno != EINTR)
            return gf_fail_errno(error, errno, NULL, "read");
        gf_buffer_truncate(out, before + (got > 0 ? (size_t)got : 0));
        if (out->size > limit)
            return fail_too_large(limit, error);
        if (got == 0)
            return GF_OK;
        room = out->size <= hint ? hint + 1 - out->size : PIPE_STEP;
    }
}

static gf_status read_open_file(int file, size_t limit, gf_buffer *out, gf_error *error)
{
    struct stat facts;
    if (fstat(file, &facts) != 0 || fcntl(file, F_SETFL, 0) != 0)
        return gf_fail_errno(error, errno, NULL, "read");
    if (S_ISDIR(facts.st_mode))
        return gf_fail(error, GF_ERROR_IO, "this is a folder, not a file");
    if (!S_ISREG(facts.st_mode) && !S_ISFIFO(facts.st_mode))
        return gf_fail(error, GF_ERROR_IO, "this is a device, not a file");
    if ((uintmax_t)facts.st_size > limit)
        return fail_too_large(limit, error);
    GF_TRY(read_to_end(file, (size_t)facts.st_size, limit, out, error));
    if (S_ISFIFO(facts.st_mode) && out->size == 0)
        return gf_fail(error, GF_ERROR_IO, "this is a pipe, and nothing was written to it");
    return GF_OK;
}

gf_status gf_file_read(const char *path, size_t limit, gf_buffer *out, gf_error *error)
{
    *out = (gf_buffer){0};
    /* Without O_NONBLOCK, opening a pipe that nobody writes to would wait for ever. */
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (file < 0)
        return gf_fail_errno(error, errno, path, "read");
    gf_status status = read_open_file(file, limit, out, error);
    close(file);
    if (status != GF_OK) {
        gf_buffer_free(out);
        gf_error_file(error, path);
    }
    return status;
}

gf_status gf_file_view_open(const char *path, size_t limit, gf_file_view *out, gf_error *error)
{
    *out = (gf_file_view){0};
    struct stat facts;
    bool is_large = stat(path, &facts) == 0 && facts.st_size >= WORTH_MAPPING && (uintmax_t)facts.st_size <= limit;
    int file = is_large ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (file >= 0) {
        size_t size = fstat(file, &facts) == 0 ? (size_t)facts.st_size : 0;
        void *mapped = mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0);
        close(file);
        if (mapped != MAP_FAILED) {
            *out = (gf_file_view){.data = mapped, .size = size};
            return GF_OK;
        }
    }
    GF_TRY(gf_file_read(path, limit, &out->copy, error));
    out->data = (const uint8_t *)out->copy.data;
    out->size = out->copy.size;
    return GF_OK;
}

void gf_file_view_close(gf_file_view *view)
{
    if (view->data && !view->copy.data)
        munmap((void *)view->data, view->size);
    gf_buffer_free(&view->copy);
    *view = (gf_file_view){0};
}

gf_status gf_file_remove(const char *path, gf_error *error)
{
    return unlink(path) == 0 || errno == ENOENT ? GF_OK : gf_fail_errno(error, errno, path, "delete");
}

static gf_status make_one_folder(const char *path, gf_error *error)
{
    if (mkdir(path, 0777) == 0)
        return GF_OK;
    int reason = errno;
    gf_file_kind kind = gf_file_kind_of(path);
    if (kind == GF_FILE_FOLDER)
        return GF_OK;
    if (kind == GF_FILE_MISSING)
        return gf_fail_errno(error, reason, path, "make the folder");
    return gf_fail_in(path, error, GF_ERROR_IO, "cannot make the folder: a file has that name");
}

gf_status gf_folder_make_for(const char *path, gf_error *error)
{
    char *part = gf_copy_string(path);
    if (!part)
        return gf_fail_memory(error);
    gf_status status = GF_OK;
    for (char *slash = strchr(part + (*part == '/'), '/'); slash && status == GF_OK; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        status = make_one_folder(part, error);
        *slash = '/';
    }
    gf_free(part);
    return status;
}

gf_status gf_folder_make(const char *path, gf_error *error)
{
    if (gf_file_kind_of(path) == GF_FILE_FOLDER)
        return GF_OK;
    GF_TRY(gf_folder_make_for(path, error));
    return make_one_folder(path, error);
}

static bool add_entry(gf_arena *arena, const char *folder, const char *name, gf_buffer *entries)
{
    gf_folder_entry entry = {.path = gf_path_join(arena, folder, name)};
    if (!entry.path)
        return false;
    entry.name = gf_path_name(entry.path);
    struct stat facts;
    if (lstat(entry.path, &facts) == 0) {
        entry.is_link = S_ISLNK(facts.st_mode);
        entry.kind = entry.is_link ? gf_file_kind_of(entry.path) : kind_of_mode(facts.st_mode);
    }
    gf_buffer_add(entries, &entry, sizeof entry);
    return !entries->failed;
}

static gf_status read_entries(gf_arena *arena, DIR *folder, const char *path, bool with_hidden, gf_buffer *entries,
                              gf_error *error)
{
    for (;;) {
        errno = 0;
        const struct dirent *found = readdir(folder);
        if (!found)
            return errno ? gf_fail_errno(error, errno, path, "list the folder") : GF_OK;
        bool is_wanted =
            with_hidden ? strcmp(found->d_name, ".") != 0 && strcmp(found->d_name, "..") != 0 : found->d_name[0] != '.';
        if (is_wanted && !add_entry(arena, path, found->d_name, entries))
            return gf_fail_memory(error);
    }
}

static gf_status list_folder(gf_arena *arena, const char *path, bool with_hidden, gf_folder_listing *out,
                             gf_error *error)
{
    *out = (gf_folder_listing){0};
    DIR *folder = opendir(path);
    if (!folder)
        return gf_fail_errno(error, errno, path, "list the folder");
    gf_buffer entries = {0};
    gf_status status = read_entries(arena, folder, path, with_hidden, &entries, error);
    closedir(folder);
    if (status == GF_OK) {
        out->entries = gf_arena_copy(arena, entries.data, entries.size, 1);
        if (out->entries) {
            out->count = entries.size / sizeof *out->entries;
            qsort(out->entries, out->count, sizeof *out->entries, gf_by_name);
        } else {
            status = gf_fail_memory(error);
        }
    }
    gf_buffer_free(&entries);
    return status;
}

gf_status gf_folder_list(gf_arena *arena, const char *path, gf_folder_listing *out, gf_error *error)
{
    return list_folder(arena, path, false, out, error);
}

gf_status gf_folder_list_all(gf_arena *arena, const char *path, gf_folder_listing *out, gf_error *error)
{
    return list_folder(arena, path, true, out, error);
}
