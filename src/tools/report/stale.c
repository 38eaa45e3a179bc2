#include "tools/report/stale.h"

#include "file/io/file.h"
#include "oracle/golden/sum.h"
#include "tools/report/folder.h"

#include <sys/stat.h>
#include <unistd.h>

/* How each kind of file begins, as a glob. */
#define JSON_START "{\"version\":[0-9]*,\"passed\":[0-9]*,\"failed\":[0-9]*,\"renderer\":*"
#define PAGE_START "<!doctype html>\n*\n<title>goldframe report</title>\n<link rel=\"icon\" href=\"data:,\">\n*"
#define JUNIT_START "<?xml *>\n<testsuites name=\"goldframe\" tests=*"
#define SUM_START "goldframe " GF_SUM_NAME " *"

/* An empty file, as from mktemp, has nothing to lose; and a stream is only added to. */
static gf_status clear_file(const char *path, const char *start, gf_error *error)
{
    struct stat facts;
    if (!path)
        return gf_fail_memory(error);
    if (gf_file_is_descriptor(path) || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size == 0)
        return GF_OK;
    if (!gf_file_begins_as(path, start))
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "%s is not the result of an earlier run, and would be overwritten; "
                       "move it away, or write the results elsewhere",
                       path);
    /* The link is the user's, and the verdict is in the file behind it. */
    if (lstat(path, &facts) == 0 && S_ISLNK(facts.st_mode))
        return gf_file_write(path, "", 0, error);
    gf_status status = gf_file_remove(path, error);
    /* In a folder that cannot be written, the file itself may still be. */
    return status == GF_OK || truncate(path, 0) != 0 ? status : GF_OK;
}

gf_status gf_report_clear_verdict(const char *folder, const char *junit, gf_error *error)
{
    gf_arena arena = {0};
    gf_status status = junit ? clear_file(junit, JUNIT_START, error) : GF_OK;
    static const char *const files[][2] = {{GF_REPORT_PAGE, PAGE_START}, {GF_REPORT_NAME, JSON_START}};
    for (size_t i = 0; folder && i < GF_COUNT(files); i++) {
        const char *path = gf_path_join(&arena, folder, files[i][0]);
        gf_status cleared = clear_file(path, files[i][1], status == GF_OK ? error : NULL);
        status = status == GF_OK ? cleared : status;
    }
    gf_arena_free(&arena);
    return status;
}

/* What follows the number in a frame's file; NULL if the name does not begin with one. */
static const char *frame_ending(const char *name)
{
    size_t digits = strspn(name, "0123456789");
    return digits >= 4 ? name + digits : NULL;
}

static bool is_case_file(const gf_folder_entry *file)
{
    static const char *const endings[] = {".js", ".png", "-expected.png", "-difference.png"};
    const char *ending = frame_ending(file->name);
    bool has_our_name = strcmp(file->name, GF_REPORT_SUM) == 0 || strcmp(file->name, GF_REPORT_SIGNATURE) == 0 ||
                        strcmp(file->name, GF_REPORT_PICTURE) == 0;
    for (size_t i = 0; ending && i < GF_COUNT(endings); i++)
        has_our_name |= strcmp(ending, endings[i]) == 0;
    return has_our_name && file->kind == GF_FILE_REGULAR && !file->is_link;
}

/* A frame's script names the folder that it was written in, so a copy that was kept under another name is safe. */
static bool holds_case_files(const gf_folder_entry *folder, const gf_folder_listing *files)
{
    char script_start[sizeof(gf_case_files) + 64];
    snprintf(script_start, sizeof script_start, GF_REPORT_CALLBACK "(\"" GF_REPORT_CASES "/%s/*", folder->name);
    bool has_sum = false;
    for (size_t i = 0; i < files->count; i++) {
        const gf_folder_entry *file = &files->entries[i];
        if (is_case_file(file) && strcmp(gf_path_extension(file->name), ".js") == 0)
            return gf_file_begins_as(file->path, script_start);
        has_sum |= strcmp(file->name, GF_REPORT_SUM) == 0 && gf_file_begins_as(file->path, SUM_START);
    }
    return has_sum;
}

/* Lists nothing of a folder that is not a case's. */
static gf_folder_listing list_case_files(gf_arena *arena, const gf_folder_entry *folder)
{
    gf_folder_listing files;
    bool is_case = folder->kind == GF_FILE_FOLDER && !folder->is_link && gf_report_is_case_name(folder->name) &&
                   gf_folder_list(arena, folder->path, &files, NULL) == GF_OK && holds_case_files(folder, &files);
    return is_case ? files : (gf_folder_listing){0};
}

static gf_status list_cases(gf_arena *arena, const char *folder, const char **cases, gf_folder_listing *out,
                            gf_error *error)
{
    *out = (gf_folder_listing){0};
    *cases = gf_path_join(arena, folder, GF_REPORT_CASES);
    if (!*cases)
        return gf_fail_memory(error);
    return gf_file_kind_of(*cases) == GF_FILE_FOLDER ? gf_folder_list(arena, *cases, out, error) : GF_OK;
}

static gf_status clear_cases(gf_arena *arena, const char *folder, gf_error *error)
{
    const char *path;
    gf_folder_listing cases;
    GF_TRY(list_cases(arena, folder, &path, &cases, error));
    for (size_t i = 0; i < cases.count; i++) {
        gf_folder_listing files = list_case_files(arena, &cases.entries[i]);
        for (size_t at = 0; at < files.count; at++)
            if (is_case_file(&files.entries[at]))
                GF_TRY(gf_file_remove(files.entries[at].path, error));
        if (files.count)
            gf_folder_remove_leftovers(cases.entries[i].path);
        /* Each fails, as it should, if the folder holds anything else. */
        if (files.count && rmdir(cases.entries[i].path) == 0)
            (void)rmdir(path);
    }
    return GF_OK;
}

gf_status gf_report_clear_cases(const char *folder, gf_error *error)
{
    gf_arena arena = {0};
    gf_status status = clear_cases(&arena, folder, error);
    gf_arena_free(&arena);
    return status;
}

bool gf_report_would_clear(const char *folder, const char *path)
{
    gf_arena arena = {0};
    const char *cases_path;
    gf_folder_listing cases;
    bool would = false;
    if (list_cases(&arena, folder, &cases_path, &cases, NULL) == GF_OK)
        for (size_t i = 0; i < cases.count; i++)
            would |= gf_file_is_same(cases.entries[i].path, path) && list_case_files(&arena, &cases.entries[i]).count;
    gf_arena_free(&arena);
    return would;
}
