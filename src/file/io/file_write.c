/* Writing a file so that no failure leaves half of it. */
#define _GNU_SOURCE /* O_TMPFILE */
#include "file/io/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { NAME_ATTEMPTS = 1000, NAME_BYTES_KEPT = 64 };

struct gf_file_writer {
    gf_arena arena;
    const char *path;      /* as the caller gave it, for messages */
    const char *target;    /* where a link leads */
    const char *temporary; /* NULL when writing directly, and while the file has no name */
    char nameless[32];     /* the way to a file that has no name yet, or "" */
    bool lasts;            /* it may be open for long */
    int file;
    int lock;    /* the same file: its lock says that the hidden name is in use, and outlasts `file` */
    int failure; /* the first errno */
};

__attribute__((weak)) void gf_file_defer_stop(bool defer)
{
    (void)defer;
}

__attribute__((weak)) void gf_file_remove_on_stop(const char *path)
{
    (void)path;
}

/* Where there are no locks, nothing is taken for a leftover either. */
static void lock_file(gf_file_writer *writer)
{
    if (writer->lock >= 0)
        close(writer->lock);
    writer->lock = fcntl(writer->file, F_DUPFD_CLOEXEC, 0);
    (void)flock(writer->file, LOCK_EX);
}

/* Makes the file, or gives a nameless one that name. */
static bool take_name(gf_file_writer *writer, const char *name)
{
    if (*writer->nameless) {
        lock_file(writer);
        return linkat(AT_FDCWD, writer->nameless, AT_FDCWD, name, AT_SYMLINK_FOLLOW) == 0;
    }
    writer->file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    if (writer->file < 0)
        return false;
    lock_file(writer);
    struct stat facts;
    if (fstat(writer->file, &facts) != 0 || facts.st_nlink > 0)
        return true;
    /* Another process took it for a leftover just before the lock. */
    close(writer->file);
    writer->file = -1;
    errno = EEXIST;
    return false;
}

static bool is_temporary_name(const char *name)
{
    const char *ending = gf_path_extension(name), *numbers = memrchr(name, '.', (size_t)(ending - name));
    if (name[0] != '.' || strcmp(ending, ".tmp") != 0 || !numbers || numbers == name)
        return false;
    size_t pid = strspn(++numbers, "0123456789");
    return pid && numbers[pid] == '-' && numbers + pid + 1 + strspn(numbers + pid + 1, "0123456789") == ending;
}

void gf_folder_remove_leftovers(const char *folder)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        int flags = O_RDWR | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK;
        int file = is_temporary_name(entry->d_name) ? openat(dirfd(listing), entry->d_name, flags) : -1;
        if (file < 0)
            continue;
        if (flock(file, LOCK_EX | LOCK_NB) == 0)
            unlinkat(dirfd(listing), entry->d_name, 0);
        close(file);
    }
    closedir(listing);
}

static bool is_named_for_long(const gf_file_writer *writer)
{
    return writer->lasts && !*writer->nameless;
}

/* Once the hidden name has gone. */
static void forget_temporary(gf_file_writer *writer)
{
    writer->temporary = NULL;
    if (is_named_for_long(writer)) {
        gf_file_defer_stop(true);
        gf_file_remove_on_stop(NULL);
    }
    gf_file_defer_stop(false);
}

static gf_status take_temporary_name(gf_file_writer *writer, gf_error *error)
{
    const char *folder = gf_path_folder(&writer->arena, writer->target), *own_name = gf_path_name(writer->target);
    for (int attempt = 0; folder; attempt++) {
        char name[NAME_BYTES_KEPT + 48];
        snprintf(name, sizeof name, ".%.*s.%ld-%d.tmp", NAME_BYTES_KEPT,
                 strlen(own_name) <= NAME_BYTES_KEPT ? own_name : "long", (long)getpid(), attempt);
        const char *temporary = gf_path_join(&writer->arena, folder, name);
        if (!temporary)
            break;
        gf_file_defer_stop(true);
        if (take_name(writer, temporary)) {
            writer->temporary = temporary;
            if (is_named_for_long(writer)) {
                gf_file_remove_on_stop(temporary);
                gf_file_defer_stop(false);
            }
            return GF_OK;
        }
        int reason = errno;
        gf_file_defer_stop(false);
        if (reason == ENOENT && gf_file_kind_of(folder) == GF_FILE_MISSING)
            return gf_fail(error, GF_ERROR_IO, "cannot write: there is no folder %s", folder);
        if (reason != EEXIST || attempt == NAME_ATTEMPTS)
            return gf_fail_errno(error, reason, NULL, "write");
    }
    return gf_fail_memory(error);
}

/* A file with no name vanishes with its process, so Ctrl-C leaves no hidden gigabytes. Not every system has them. */
static bool open_nameless(gf_file_writer *writer, const char *folder)
{
#ifdef O_TMPFILE
    writer->file = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
#endif
    if (writer->file < 0)
        return false;
    snprintf(writer->nameless, sizeof writer->nameless, "/proc/self/fd/%d", writer->file);
    if (gf_file_kind_of(writer->nameless) == GF_FILE_REGULAR)
        return true;
    close(writer->file);
    writer->file = -1;
    *writer->nameless = '\0';
    return false;
}

static gf_status open_temporary(gf_file_writer *writer, gf_error *error)
{
    const char *folder = gf_path_folder(&writer->arena, writer->target);
    if (!folder)
        return gf_fail_memory(error);
    return writer->lasts && open_nameless(writer, folder) ? GF_OK : take_temporary_name(writer, error);
}

bool gf_file_is_descriptor(const char *path)
{
    return strcmp(path, "/dev/stdout") == 0 || strcmp(path, "/dev/stderr") == 0 || strncmp(path, "/dev/fd/", 8) == 0;
}

static gf_status open_writer(gf_file_writer *writer, const char *path, gf_error *error)
{
    writer->path = writer->target = gf_arena_string(&writer->arena, path);
    if (!writer->path)
        return gf_fail_memory(error);
    if (!*path)
        return gf_fail(error, GF_ERROR_IO, "cannot write a file with an empty name");
    struct stat facts;
    if (stat(path, &facts) != 0)
        return open_temporary(writer, error);
    if (!S_ISREG(facts.st_mode) || gf_file_is_descriptor(path)) {
        writer->file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOCTTY);
        return writer->file >= 0 ? GF_OK : gf_fail_errno(error, errno, NULL, "write");
    }
    char real[PATH_MAX];
    if (realpath(path, real))
        writer->target = gf_arena_string(&writer->arena, real);
    if (!writer->target)
        return gf_fail_memory(error);
    GF_TRY(open_temporary(writer, error));
    (void)fchmod(writer->file, facts.st_mode & 0777); /* not every file system has permissions */
    return GF_OK;
}

static gf_status begin(const char *path, bool lasts, gf_file_writer **out, gf_error *error)
{
    *out = gf_alloc(1, sizeof **out);
    if (!*out)
        return gf_fail_memory(error);
    (*out)->file = (*out)->lock = -1;
    (*out)->lasts = lasts;
    gf_status status = open_writer(*out, path, error);
    if (status != GF_OK) {
        gf_error_file(error, path);
        gf_file_abandon(*out);
        *out = NULL;
    }
    return status;
}

gf_status gf_file_begin(const char *path, gf_file_writer **out, gf_error *error)
{
    return begin(path, true, out, error);
}

static gf_status status_of(const gf_file_writer *writer, gf_error *error)
{
    return writer->failure ? gf_fail_errno(error, writer->failure, writer->path, "write") : GF_OK;
}

gf_status gf_file_add(gf_file_writer *writer, const void *data, size_t size, gf_error *error)
{
    for (size_t done = 0; done < size && !writer->failure;) {
        ssize_t written = write(writer->file, (const char *)data + done, size - done);
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            writer->failure = written ? errno : ENOSPC;
    }
    return status_of(writer, error);
}

static gf_status put_in_place(gf_file_writer *writer, gf_error *error)
{
    if (*writer->nameless && !writer->failure)
        GF_TRY(take_temporary_name(writer, error));
    /* A network file system may report a full disk only on closing. */
    if (close(writer->file) != 0 && !writer->failure)
        writer->failure = errno;
    writer->file = -1;
    if (!writer->failure && writer->temporary) {
        if (rename(writer->temporary, writer->target) == 0)
            forget_temporary(writer);
        else
            writer->failure = errno;
    }
    return status_of(writer, error);
}

gf_status gf_file_commit(gf_file_writer *writer, gf_error *error)
{
    gf_status status = put_in_place(writer, error);
    if (status != GF_OK)
        gf_error_file(error, writer->path);
    gf_file_abandon(writer);
    return status;
}

void gf_file_abandon(gf_file_writer *writer)
{
    if (!writer)
        return;
    if (writer->file >= 0)
        close(writer->file);
    if (writer->temporary) {
        unlink(writer->temporary);
        forget_temporary(writer);
    }
    if (writer->lock >= 0)
        close(writer->lock);
    gf_arena_free(&writer->arena);
    gf_free(writer);
}

gf_status gf_file_write(const char *path, const void *data, size_t size, gf_error *error)
{
    gf_file_writer *writer;
    GF_TRY(begin(path, false, &writer, error));
    gf_file_add(writer, data, size, NULL);
    return gf_file_commit(writer, error);
}
