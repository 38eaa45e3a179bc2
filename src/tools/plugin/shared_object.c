#include "tools/plugin/shared_object.h"

#include "base/limits.h"
#include "file/io/file.h"

#include <dlfcn.h>
#include <elf.h>
#include <unistd.h>

/* The loader dies of a file that is cut short, as one is while the linker writes it. The section table comes last. */
static gf_status check_is_whole(const gf_buffer *file, gf_error *error)
{
    Elf64_Ehdr header;
    if (file->size < sizeof header || memcmp(file->data, ELFMAG, SELFMAG) != 0)
        return gf_fail(error, GF_ERROR_FORMAT, "this is not a shared library; build one with cc -shared -fPIC");
    memcpy(&header, file->data, sizeof header);
    if (header.e_ident[EI_CLASS] == ELFCLASS64 &&
        (header.e_shoff > file->size || (size_t)header.e_shnum * header.e_shentsize > file->size - header.e_shoff))
        return gf_fail(error, GF_ERROR_FORMAT, "the file ends early");
    return GF_OK;
}

static gf_status load(const char *path, gf_plugin_entry **out, gf_error *error)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) {
        const char *reason = dlerror(); /* NOLINT(concurrency-mt-unsafe) */
        size_t length = strlen(path);
        bool names_it = strncmp(reason, path, length) == 0 && reason[length] == ':';
        return gf_fail(error, GF_ERROR_FORMAT, "cannot load it: %s", names_it ? reason + length + 2 : reason);
    }
    void *entry = dlsym(library, "goldframe_plugin");
    if (!entry)
        return gf_fail(error, GF_ERROR_FORMAT,
                       "this is not a plugin: it must define GF_PLUGIN, of <goldframe/plugin.h>");
    memcpy((void *)out, (const void *)&entry, sizeof entry);
    return GF_OK;
}

static gf_status open_file(gf_arena *arena, const char *path, const gf_buffer *file, bool as_copy,
                           gf_plugin_entry **out, gf_error *error)
{
    static unsigned copies;
    GF_TRY(check_is_whole(file, error));
    /* The folder is always named, or the loader would search for the file. A copy stands in it too, for $ORIGIN. */
    const char *folder = gf_path_folder(arena, path);
    if (!folder)
        return gf_fail_memory(error);
    as_copy = as_copy && access(folder, W_OK) == 0;
    const char *name = as_copy ? gf_arena_printf(arena, "%s/.goldframe-%ld-%u.so", folder, (long)getpid(), copies++)
                               : gf_arena_printf(arena, "%s/%s", folder, gf_path_name(path));
    if (!name)
        return gf_fail_memory(error);
    if (!as_copy)
        return load(name, out, error);
    GF_TRY(gf_file_write(name, file->data, file->size, error));
    gf_status status = load(name, out, error);
    (void)gf_file_remove(name, NULL);
    return status;
}

gf_status gf_shared_object_open(const char *path, bool as_copy, gf_plugin_entry **out, gf_error *error)
{
    gf_buffer file;
    gf_arena arena = {0};
    GF_TRY(gf_file_read(path, GF_MAX_FILE_BYTES, &file, error));
    gf_status status = open_file(&arena, path, &file, as_copy, out, error);
    gf_arena_free(&arena);
    gf_buffer_free(&file);
    return status;
}
