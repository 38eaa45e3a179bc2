#include "tools/record/record.h"

#include "base/limits.h"
#include "file/io/file.h"
#include "file/io/text.h"
#include "file/json/json_write.h"
#include "game/record/source.h"
#include "tools/cases/readers.h"
#include "tools/open/open.h"
#include "tools/output/terminal.h"

typedef struct recording {
    gf_arena *arena;
    gf_record_desc desc;
    const char *path;
    gf_buffer text; /* of the new game.json */
    gf_source *source;
    gf_readers readers;
    gf_progress progress;
    gf_recorded *out;
} recording;

static void print_game(gf_buffer *out, const gf_json *json)
{
    gf_json_write(out, json, GF_JSON_PRETTY);
    gf_buffer_add_text(out, "\n");
}

/* A file that is not as we would write it has been edited, and may have comments. */
static gf_status check_replace(recording *job, gf_error *error)
{
    const char *other = gf_case_file_in(job->desc.folder);
    if (other && strcmp(other, GF_GAME_NAME) != 0)
        return gf_fail(error, GF_ERROR_ARGUMENT, "%s is a case already, with a %s", job->desc.folder, other);
    if (!other || job->desc.replaces)
        return GF_OK;
    gf_buffer old = {0}, printed = {0};
    gf_json *json;
    if (gf_text_read(job->path, GF_MAX_SCENE_BYTES, &old, NULL) == GF_OK &&
        gf_json_parse(job->arena, old.data, old.size, &json, NULL) == GF_OK && !gf_json_find(json, "description"))
        print_game(&printed, json);
    bool is_ours = printed.size && strcmp(gf_buffer_text(&old), gf_buffer_text(&printed)) == 0;
    gf_buffer_free(&old);
    gf_buffer_free(&printed);
    if (is_ours)
        return GF_OK;
    return gf_fail(error, GF_ERROR_ARGUMENT,
                   "%s has been edited; leave out the command to record it as it is, or replace it with --force",
                   job->path);
}

static gf_status open_game(recording *job, gf_error *error)
{
    gf_file_kind kind = gf_file_kind_of(job->desc.folder);
    if (kind != GF_FILE_FOLDER && kind != GF_FILE_MISSING)
        return gf_fail(error, GF_ERROR_ARGUMENT,
                       "%s is not a folder; the case's folder comes first, and then the command", job->desc.folder);
    if (!(job->path = gf_path_join(job->arena, job->desc.folder, GF_GAME_NAME)))
        return gf_fail_memory(error);
    if (!job->desc.json && gf_file_kind_of(job->path) == GF_FILE_MISSING)
        return gf_fail(error, GF_ERROR_ARGUMENT, "there is no %s; give the game's command after --", job->path);
    const gf_source_options options = {.warn = gf_print_warning};
    if (!job->desc.json)
        return gf_source_open(job->desc.folder, &options, &job->source, error);

    gf_game game;
    const char *working_folder;
    GF_TRY(check_replace(job, error));
    GF_TRY(gf_make_paths_portable(job->arena, job->desc.json, job->desc.folder, &working_folder, error));
    GF_TRY(gf_game_read(job->arena, job->desc.json, job->path, &game, error));
    game.folder = working_folder; /* the way from the case's folder leads nowhere until that exists */
    print_game(&job->text, job->desc.json);
    GF_TRY(gf_buffer_status(&job->text, error));
    return gf_game_source_create(&game, &options, &job->source, error);
}

static void show_frame(void *progress, int frames_begun, int frame_count)
{
    (void)frames_begun, (void)frame_count;
    gf_progress_advance(progress, 1);
}

static gf_status store(void *context, gf_worker *worker, gf_error *error)
{
    recording *job = context;
    gf_owner owner = {.source = job->source, .folder = job->desc.folder, .others = gf_readers_as_others(&job->readers)};
    gf_strays strays = {0};
    gf_status status = gf_case_file_in(owner.folder) ? gf_owner_find_strays(&owner, &strays, error) : GF_OK;
    gf_progress_begin(&job->progress, "Recording", 2 * (size_t)job->source->frame_count);
    gf_worker_watch(worker, show_frame, &job->progress);
    if (status == GF_OK)
        status = gf_golden_redraw(worker, job->source, owner.folder, owner.others, &job->out->changes, error);
    gf_progress_end(&job->progress);
    if (status == GF_OK && job->desc.json)
        status = gf_file_write(job->path, job->text.data, job->text.size, error);
    if (status == GF_OK)
        status = gf_golden_prune(&strays, &job->out->changes, error);
    gf_owner_free(&owner);
    return status;
}

static gf_status describe(recording *job, gf_error *error)
{
    gf_sum sum = {0};
    const char *path = gf_path_join(job->arena, job->desc.folder, GF_SUM_NAME);
    gf_status status = path ? gf_sum_load(path, &sum, error) : gf_fail_memory(error);
    job->out->frame_count = job->source->frame_count;
    job->out->width = job->source->width;
    job->out->height = job->source->height;
    /* From the second frame on, since the first is often blank. */
    job->out->is_still = sum.frame_count > 2;
    for (size_t frame = 2; frame < sum.frame_count; frame++)
        job->out->is_still &= gf_same_hash(sum.frames[frame], sum.frames[1]);
    gf_sum_free(&sum);
    return status;
}

gf_status gf_record_game(gf_arena *arena, gf_record_desc desc, gf_recorded *out, gf_error *error)
{
    *out = (gf_recorded){0};
    recording job = {.arena = arena, .desc = desc, .readers = GF_READERS_INIT, .out = out};
    gf_readers_add(&job.readers, desc.folder);
    gf_status status = open_game(&job, error);
    if (status == GF_OK)
        status = gf_run_single(gf_renderer_defaults(), job.source, (size_t)job.source->frame_count, store, &job, error);
    if (status == GF_OK)
        status = describe(&job, error);
    gf_source_close(job.source);
    gf_readers_free(&job.readers);
    gf_buffer_free(&job.text);
    return status;
}
