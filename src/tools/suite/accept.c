#include "tools/suite/accept.h"

#include "base/words.h"
#include "file/io/file.h"
#include "tools/cases/trust.h"
#include "tools/open/open.h"
#include "tools/report/folder.h"
#include "tools/report/paths.h"
#include "tools/suite/case_run.h"

typedef struct acceptance {
    gf_arena arena;
    const char *files;  /* the case's, in the report */
    const char *folder; /* the case's own */
    gf_source *source;
    gf_sum sum;
    gf_image *picture;
    gf_readers *readers;
} acceptance;

/* Where a case lay when it was checked, as in gf_case. */
typedef struct place {
    const char *root, *inside;
} place;

static bool read_place(gf_arena *arena, const gf_json *result, place *out)
{
    out->root = gf_report_read_path(arena, gf_json_get(result, "root"));
    out->inside = gf_report_read_path(arena, gf_json_get(result, "inside"));
    return out->root && out->inside;
}

static gf_status has_path(const gf_result *result, const char *typed, bool *out, gf_error *error)
{
    gf_arena arena = {0};
    gf_json *tree;
    gf_status status = gf_json_parse_text(&arena, result->json, 0, &tree, error);
    const char *scene = gf_json_text(tree, "scene", ""), *folder = gf_path_folder(&arena, scene);
    place checked;
    if (read_place(&arena, tree, &checked) && *checked.root)
        folder = gf_path_join(&arena, checked.root, checked.inside);
    *out = *scene && folder && (gf_file_is_same(folder, typed) || gf_file_is_same(scene, typed));
    gf_arena_free(&arena);
    return status;
}

gf_status gf_report_find(const gf_report *report, const char *typed, size_t *index, gf_error *error)
{
    gf_nearest nearest = {.typed = typed};
    const char *bare = strncmp(typed, "./", 2) == 0 ? typed + 2 : typed;
    for (*index = 0; *index < report->count; ++*index) {
        const char *name = report->results[*index].name;
        if (strcmp(name, typed) == 0 || strcmp(name, bare) == 0)
            return GF_OK;
        gf_nearest_offer(&nearest, name);
    }
    for (*index = report->count; (*index)-- > 0;) {
        bool found;
        GF_TRY(has_path(&report->results[*index], typed, &found, error));
        if (found)
            return GF_OK;
    }
    return gf_fail(error, GF_ERROR_ARGUMENT, "the report has no case \"%s\"%s", typed,
                   gf_nearest_suggest(&nearest, "").text);
}

/* A golden may be a link, which would be written through. */
static gf_status keep_inside(const char *path, const char *root, gf_error *error)
{
    if (!path)
        return gf_fail_memory(error);
    if (gf_file_kind_of(path) != GF_FILE_MISSING && !gf_path_lies_inside(path, root))
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s is outside the golden folder %s", path, root);
    return GF_OK;
}

static gf_status keep_goldens_inside(acceptance *job, const char *root, gf_error *error)
{
    for (size_t i = 0; i < job->source->capture_count; i++)
        GF_TRY(keep_inside(gf_golden_path(&job->arena, job->folder, job->source->captures[i]), root, error));
    return keep_inside(gf_path_join(&job->arena, job->folder, GF_SUM_NAME), root, error);
}

static gf_status open_case(acceptance *job, const gf_json *result, const char *given_root, gf_error *error)
{
    if (!*gf_json_text(result, "fingerprint", ""))
        return gf_fail(error, GF_ERROR_ARGUMENT, "the report has no goldens for it: %s",
                       strcmp(gf_json_text(result, "status", ""), gf_outcome_names[GF_OUTCOME_ERROR]) == 0
                           ? "it could not be drawn"
                           : "only a check on the CPU, with no --set or --engine, can be accepted");
    place checked;
    if (!read_place(&job->arena, result, &checked))
        return gf_fail_memory(error);
    const char *root = given_root ? given_root : checked.root;
    job->folder = strcmp(checked.inside, ".") == 0 ? root : gf_path_join(&job->arena, root, checked.inside);
    GF_TRY(keep_inside(job->folder, root, error));
    if (gf_file_kind_of(job->folder) != GF_FILE_FOLDER)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "there is no folder %s; run accept where check ran, or say with --golden where %s is now",
                       job->folder, checked.root);
    gf_readers_add(job->readers, root);
    GF_TRY(gf_source_open(job->folder, &(gf_source_options){0}, &job->source, error));
    gf_hash fingerprint;
    GF_TRY(gf_case_fingerprint(job->source, checked.root, checked.inside, &fingerprint, error));
    if (strcmp(gf_hash_print(fingerprint).digits, gf_json_text(result, "fingerprint", "")) != 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "its %s or assets have changed since the report; check it again",
                       job->source->type->noun);
    GF_TRY(keep_goldens_inside(job, root, error));
    if (given_root || gf_case_is_signed(job->files, fingerprint))
        return GF_OK;
    const char *usual = gf_usual_goldens();
    if (!gf_path_lies_inside(job->folder, usual))
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "%s is outside the golden folder %s; if your goldens are in %s, say so with --golden",
                       job->folder, usual, root);
    return keep_goldens_inside(job, usual, error);
}

static gf_status load_picture(void *context, int frame, const gf_image **out, gf_error *error)
{
    acceptance *job = context;
    gf_image_destroy(job->picture);
    GF_TRY(gf_golden_load(job->files, frame, &job->picture, error));
    if (!gf_same_hash(gf_hash_image(job->picture, GF_ISA_BEST), job->sum.frames[frame]))
        return gf_fail(error, GF_ERROR_FORMAT, "the report's picture of frame %d is not the one that was drawn", frame);
    *out = job->picture;
    return GF_OK;
}

static gf_status load_goldens(acceptance *job, gf_error *error)
{
    const char *path = gf_path_join(&job->arena, job->files, GF_REPORT_SUM);
    GF_TRY(path ? gf_sum_load(path, &job->sum, error) : gf_fail_memory(error));
    if (job->sum.frame_count != (size_t)job->source->frame_count)
        return gf_fail(error, GF_ERROR_FORMAT, "%s has %zu frames, and the %s has %d", path, job->sum.frame_count,
                       job->source->type->noun, job->source->frame_count);
    const gf_image *picture;
    for (size_t i = 0; i < job->source->capture_count; i++)
        GF_TRY(load_picture(job, job->source->captures[i], &picture, error));
    return GF_OK;
}

static gf_status take(acceptance *job, const char *report_folder, const gf_result *result, const char *root,
                      gf_golden_changes *changes, gf_error *error)
{
    gf_json *tree;
    GF_TRY(gf_json_parse_text(&job->arena, result->json, 0, &tree, error));
    job->files = gf_path_join(&job->arena, report_folder, gf_report_case_files(result->name).text);
    if (!job->files)
        return gf_fail_memory(error);
    GF_TRY(open_case(job, tree, root, error));
    GF_TRY(load_goldens(job, error));
    return gf_golden_store(job->source, job->folder, gf_readers_as_others(job->readers), &job->sum, load_picture, job,
                           changes, error);
}

gf_status gf_accept_case(const char *report_folder, const gf_result *result, const char *root, gf_readers *readers,
                         gf_golden_changes *changes, gf_error *error)
{
    *changes = (gf_golden_changes){0};
    acceptance job = {.readers = readers};
    gf_status status = take(&job, report_folder, result, root, changes, error);
    gf_image_destroy(job.picture);
    gf_sum_free(&job.sum);
    gf_source_close(job.source);
    gf_arena_free(&job.arena);
    return status;
}
