/* Accepting a pair from the report of a comparison. */
#include "tools/diff/diff_report.h"

#include "file/codec/picture.h"
#include "file/io/file.h"
#include "tools/diff/picture_source.h"
#include "tools/report/folder.h"
#include "tools/report/paths.h"
#include "tools/suite/case_run.h"

#include <sys/stat.h>

typedef struct acceptance {
    gf_arena arena;
    gf_json *result;
    const char *compared, *inside; /* the folder as the comparison named it, and the picture's path in it */
    const char *path;              /* where the picture is now */
    gf_source *present, *wanted;   /* NULL for no picture */
} acceptance;

/* Through a link, a picture that was not accepted would change too, perhaps outside the folder. */
static gf_status find_picture(acceptance *job, const char *root, gf_error *error)
{
    char *parts = gf_arena_string(&job->arena, job->inside), *rest;
    if (!parts)
        return gf_fail_memory(error);
    job->path = root;
    for (const char *part = strtok_r(parts, "/", &rest); part; part = strtok_r(NULL, "/", &rest)) {
        if (job->inside[0] == '/' || strcmp(part, "..") == 0 || gf_is_version_control(part))
            return gf_fail(error, GF_ERROR_ARGUMENT, "%s is outside the golden folder %s", job->inside, root);
        job->path = gf_path_join(&job->arena, job->path, part);
        if (!job->path)
            return gf_fail_memory(error);
        struct stat facts;
        if (lstat(job->path, &facts) == 0 && S_ISLNK(facts.st_mode))
            return gf_fail(error, GF_ERROR_ARGUMENT, "%s is a link, and is not written through", job->path);
    }
    const char *folder = gf_path_folder(&job->arena, job->path);
    const char *sum = folder ? gf_path_join(&job->arena, folder, GF_SUM_NAME) : NULL;
    if (!sum)
        return gf_fail_memory(error);
    if (gf_golden_frame_of_name(gf_path_name(job->path)) >= 0 && gf_file_kind_of(sum) != GF_FILE_MISSING)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s holds a case's goldens; accept the report of check", folder);
    return GF_OK;
}

static gf_status open_if_there(const char *path, gf_source **out, gf_error *error)
{
    gf_file_kind kind = path ? gf_file_kind_of(path) : GF_FILE_MISSING;
    if (kind == GF_FILE_OTHER)
        return gf_fail(error, GF_ERROR_IO, "%s: this is a pipe or a device, not a file", path);
    return path ? gf_picture_source_open(kind == GF_FILE_MISSING ? NULL : path, out, error) : gf_fail_memory(error);
}

static gf_status has_fingerprint(const acceptance *job, const gf_source *source, const char *key, bool *out,
                                 gf_error *error)
{
    gf_hash hash;
    GF_TRY(gf_case_fingerprint(source, job->compared, job->inside, &hash, error));
    *out = strcmp(gf_hash_print(hash).digits, gf_json_text(job->result, key, "")) == 0;
    return GF_OK;
}

static gf_status open_wanted(acceptance *job, const char *report_folder, const char *name, gf_error *error)
{
    const char *files = gf_path_join(&job->arena, report_folder, gf_report_case_files(name).text);
    GF_TRY(open_if_there(files ? gf_path_join(&job->arena, files, GF_REPORT_PICTURE) : NULL, &job->wanted, error));
    bool is_whole;
    GF_TRY(has_fingerprint(job, job->wanted, "new_fingerprint", &is_whole, error));
    if (!is_whole)
        return gf_fail(error, GF_ERROR_FORMAT, "the report's picture is missing, or is not the one that was compared");
    gf_frame last;
    return job->wanted ? gf_source_read(job->wanted, job->wanted->frame_count - 1, &last, error) : GF_OK;
}

static gf_status store(const acceptance *job, gf_golden_changes *changes, gf_error *error)
{
    if (!job->wanted) {
        changes->pictures_pruned++;
        return gf_file_remove(job->path, error);
    }
    /* A report must not be able to plant a script or a setting that merely begins as a picture does. */
    if (!job->present && !gf_is_picture_name(job->path))
        return gf_fail(error, GF_ERROR_ARGUMENT, "a new picture's name must end as a picture's does, as in .png");
    const gf_buffer *bytes = gf_picture_source_bytes(job->wanted);
    GF_TRY(gf_folder_make_for(job->path, error));
    changes->pictures_written++;
    return gf_file_write(job->path, bytes->data, bytes->size, error);
}

static gf_status take(acceptance *job, const char *report_folder, const gf_result *result, const char *root,
                      gf_golden_changes *changes, gf_error *error)
{
    GF_TRY(gf_json_parse_text(&job->arena, result->json, 0, &job->result, error));
    if (!*gf_json_text(job->result, "fingerprint", ""))
        return gf_fail(error, GF_ERROR_ARGUMENT, "only pictures of two folders that could be read can be accepted");
    job->compared = gf_report_read_path(&job->arena, gf_json_get(job->result, "root"));
    job->inside = gf_report_read_path(&job->arena, gf_json_get(job->result, "inside"));
    if (!job->compared || !job->inside)
        return gf_fail_memory(error);
    GF_TRY(find_picture(job, root, error));
    GF_TRY(open_if_there(job->path, &job->present, error));
    bool is_accepted, is_as_compared;
    GF_TRY(has_fingerprint(job, job->present, "new_fingerprint", &is_accepted, error));
    GF_TRY(has_fingerprint(job, job->present, "fingerprint", &is_as_compared, error));
    if (is_accepted)
        return GF_OK;
    if (!is_as_compared)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s is not as the report found it in %s; compare again", job->path,
                       job->compared);
    GF_TRY(open_wanted(job, report_folder, result->name, error));
    return store(job, changes, error);
}

gf_status gf_accept_picture(const char *report_folder, const gf_result *result, const char *root,
                            gf_golden_changes *changes, gf_error *error)
{
    *changes = (gf_golden_changes){0};
    acceptance job = {0};
    gf_status status = take(&job, report_folder, result, root, changes, error);
    gf_source_close(job.present);
    gf_source_close(job.wanted);
    gf_arena_free(&job.arena);
    return status;
}
