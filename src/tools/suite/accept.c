#include "tools/suite/accept.h"

#include "base/words.h"
#include "format/file.h"
#include "tools/report/folder.h"
#include "tools/report/paths.h"
#include "tools/suite/trial.h"
#include "tools/suite/trust.h"

typedef struct acceptance {
    gf_arena arena;
    const char *files;  /* the case's, in the report */
    const char *folder; /* the case's own */
    gf_scene *scene;
    gf_sum sum;
    gf_image *picture;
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

typedef struct path_search {
    const char *typed;
    size_t at, found;
} path_search;

static void match_path(void *context, const gf_json *result, gf_outcome outcome)
{
    (void)outcome;
    path_search *search = context;
    gf_arena arena = {0};
    const char *scene = gf_result_text(result, "scene"), *folder = gf_path_folder(&arena, scene);
    place checked;
    if (read_place(&arena, result, &checked) && *checked.root)
        folder = gf_path_join(&arena, checked.root, checked.inside);
    if (*scene && folder && (gf_file_is_same(folder, search->typed) || gf_file_is_same(scene, search->typed)))
        search->found = search->at;
    search->at++;
    gf_arena_free(&arena);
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
    path_search search = {typed, 0, report->count};
    GF_TRY(gf_report_tell(report->results, report->count, match_path, &search, error));
    *index = search.found;
    if (*index < report->count)
        return GF_OK;
    if (gf_nearest_is_close(&nearest))
        return gf_fail(error, GF_ERROR_ARGUMENT, "the report has no case \"%s\"; did you mean \"%s\"?", typed,
                       nearest.word);
    return gf_fail(error, GF_ERROR_ARGUMENT, "the report has no case \"%s\"", typed);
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

static gf_status keep_goldens_inside(acceptance *taking, const char *root, gf_error *error)
{
    size_t count;
    const int *captures = gf_scene_captures(taking->scene, &count);
    for (size_t i = 0; i < count; i++)
        GF_TRY(keep_inside(gf_golden_path(&taking->arena, taking->folder, captures[i]), root, error));
    return keep_inside(gf_path_join(&taking->arena, taking->folder, GF_SUM_NAME), root, error);
}

static gf_status open_case(acceptance *taking, const gf_json *result, const char *given_root, gf_error *error)
{
    if (!*gf_result_text(result, "fingerprint"))
        return gf_fail(error, GF_ERROR_ARGUMENT, "the report has no goldens for it: %s",
                       strcmp(gf_result_text(result, "status"), gf_outcome_names[GF_OUTCOME_ERROR]) == 0
                           ? "it could not be drawn"
                           : "only a check on the CPU, with no --set or --engine, can be accepted");
    place checked;
    if (!read_place(&taking->arena, result, &checked))
        return gf_fail_memory(error);
    const char *root = given_root ? given_root : checked.root;
    taking->folder = strcmp(checked.inside, ".") == 0 ? root : gf_path_join(&taking->arena, root, checked.inside);
    GF_TRY(keep_inside(taking->folder, root, error));
    if (gf_file_kind_of(taking->folder) != GF_FILE_FOLDER)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "there is no folder %s; run accept where check ran, or say with --golden where %s is now",
                       taking->folder, checked.root);
    GF_TRY(gf_scene_load(taking->folder, NULL, &taking->scene, error));
    gf_hash fingerprint;
    GF_TRY(gf_case_fingerprint(taking->scene, checked.root, checked.inside, &fingerprint, error));
    if (strcmp(gf_hash_print(fingerprint).digits, gf_result_text(result, "fingerprint")) != 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "its scene or assets have changed since the report; check it again");
    GF_TRY(keep_goldens_inside(taking, root, error));
    if (given_root || gf_case_is_sealed(taking->files, fingerprint))
        return GF_OK;
    const char *usual = gf_usual_goldens();
    if (!gf_path_lies_inside(taking->folder, usual))
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "%s is outside the golden folder %s; if your goldens are in %s, say so with --golden",
                       taking->folder, usual, root);
    return keep_goldens_inside(taking, usual, error);
}

static gf_status load_picture(void *context, int frame, const gf_image **out, gf_error *error)
{
    acceptance *taking = context;
    gf_image_destroy(taking->picture);
    GF_TRY(gf_golden_load(taking->files, frame, &taking->picture, error));
    if (!gf_same_hash(gf_hash_image(taking->picture, GF_ISA_BEST), taking->sum.frames[frame]))
        return gf_fail(error, GF_ERROR_FORMAT, "the report's picture of frame %d is not the one that was drawn", frame);
    *out = taking->picture;
    return GF_OK;
}

static gf_status load_goldens(acceptance *taking, gf_error *error)
{
    const char *path = gf_path_join(&taking->arena, taking->files, GF_REPORT_SUM);
    GF_TRY(path ? gf_sum_load(path, &taking->sum, error) : gf_fail_memory(error));
    if (taking->sum.frame_count != (size_t)gf_scene_frame_count(taking->scene))
        return gf_fail(error, GF_ERROR_FORMAT, "%s has %zu frames, and the scene has %d", path, taking->sum.frame_count,
                       gf_scene_frame_count(taking->scene));
    size_t count;
    const int *captures = gf_scene_captures(taking->scene, &count);
    const gf_image *picture;
    for (size_t i = 0; i < count; i++)
        GF_TRY(load_picture(taking, captures[i], &picture, error));
    return GF_OK;
}

static gf_status take(acceptance *taking, const char *report_folder, const gf_result *result, const char *root,
                      gf_golden_changes *changes, gf_error *error)
{
    gf_json *tree;
    GF_TRY(gf_json_parse_text(&taking->arena, result->json, 0, &tree, error));
    taking->files = gf_path_join(&taking->arena, report_folder, gf_report_case_files(result->name).text);
    if (!taking->files)
        return gf_fail_memory(error);
    GF_TRY(open_case(taking, tree, root, error));
    GF_TRY(load_goldens(taking, error));
    return gf_golden_store(taking->scene, taking->folder, &taking->sum, load_picture, taking, changes, error);
}

gf_status gf_accept_case(const char *report_folder, const gf_result *result, const char *root,
                         gf_golden_changes *changes, gf_error *error)
{
    *changes = (gf_golden_changes){0};
    acceptance taking = {0};
    gf_status status = take(&taking, report_folder, result, root, changes, error);
    if (status != GF_OK)
        gf_error_nest(error, "cannot accept \"%s\"", result->name);
    gf_image_destroy(taking.picture);
    gf_sum_free(&taking.sum);
    gf_scene_destroy(taking.scene);
    gf_arena_free(&taking.arena);
    return status;
}
