#include "determinism/sums.h"

#include "base/limits.h"
#include "format/file.h"
#include "format/path.h"
#include "oracle/record.h"

typedef struct trial {
    gf_arena arena;
    gf_crew *crew;
    gf_scene *scene;
    gf_buffer stored_text, text;
    gf_sum stored, sum;
} trial;

static gf_status record(trial *t, int every, gf_error *error)
{
    size_t frames = (size_t)gf_scene_frame_count(t->scene), capture_count;
    const int *captures = gf_scene_captures(t->scene, &capture_count);
    bool *drawn = gf_arena_alloc(&t->arena, frames, sizeof *drawn);
    if (!drawn)
        return gf_fail_memory(error);
    for (size_t i = 0; i < frames; i += (size_t)every)
        drawn[i] = true;
    for (size_t i = 0; i < capture_count; i++)
        drawn[captures[i]] = true;
    GF_TRY(gf_sum_set_frame_count(&t->sum, frames, error));
    for (size_t i = 0; i < frames && i < t->stored.frame_count; i++)
        if (!drawn[i])
            t->sum.frames[i] = t->stored.frames[i];
    GF_TRY(gf_crew_create((gf_crew_desc){.threads = 1}, &t->crew, error));
    GF_TRY(gf_worker_hash_frames(gf_crew_leader(t->crew), t->scene, drawn, t->sum.frames, error));
    return gf_record_explanations(gf_crew_leader(t->crew), t->scene, &t->sum, error);
}

static gf_status compare_texts(const char *stored, const char *made, gf_error *error)
{
    size_t at = 0, line = 0;
    for (; stored[at] && stored[at] == made[at]; at++)
        if (stored[at] == '\n')
            line = at + 1;
    if (stored[at] == made[at])
        return GF_OK;
    return gf_fail(error, GF_ERROR_MISMATCH, "\"%.*s\" came out as \"%.*s\"", (int)strcspn(stored + line, "\n"),
                   stored + line, (int)strcspn(made + line, "\n"), made + line);
}

static gf_status check(trial *t, const char *folder, int every, gf_error *error)
{
    const char *path = gf_path_join(&t->arena, folder, GF_SUM_NAME);
    if (!path)
        return gf_fail_memory(error);
    GF_TRY(gf_file_read(path, GF_MAX_FILE_BYTES, &t->stored_text, error));
    GF_TRY(gf_sum_load(path, &t->stored, error));
    GF_TRY(gf_scene_load(folder, NULL, &t->scene, error));
    GF_TRY(record(t, every, error));
    gf_sum_print(&t->sum, &t->text);
    GF_TRY(gf_buffer_status(&t->text, error));
    return compare_texts(gf_buffer_text(&t->stored_text), gf_buffer_text(&t->text), error);
}

gf_status test_check_sum(const char *folder, int every, gf_error *error)
{
    trial t = {0};
    gf_status status = check(&t, folder, every, error);
    if (status != GF_OK)
        gf_error_file(error, folder);
    gf_sum_free(&t.sum);
    gf_sum_free(&t.stored);
    gf_buffer_free(&t.text);
    gf_buffer_free(&t.stored_text);
    gf_scene_destroy(t.scene);
    gf_crew_destroy(t.crew);
    gf_arena_free(&t.arena);
    return status;
}
