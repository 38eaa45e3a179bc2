/* Frames that another renderer drew, our GL path's among them, before the verifier. */
#include "tools/suite/trial.h"

#include "format/file.h"
#include "format/picture.h"
#include "format/scene.h"
#include "image/image.h"
#include "oracle/foreign_frames.h"
#include "oracle/verify.h"

#include <limits.h>
#include <stdatomic.h>

typedef struct lawful {
    gf_trial *trial;
    gf_foreign_frames found;
    const char **paths; /* for each frame; NULL if GL draws them */
    bool *unlawful;     /* for each frame */
    bool *loose;        /* for each frame: most of its pixels are wide */
    bool has_right_trace;
    atomic_int_least64_t pixels, wide_pixels;
} lawful;

static gf_status get_picture(const lawful *judge, gf_worker *worker, int frame, const gf_draw_list *list,
                             gf_image **out, gf_error *error)
{
    if (judge->paths)
        return gf_picture_load(judge->paths[frame], out, NULL, error);
    const gf_image *drawn;
    GF_TRY(gf_worker_draw(worker, GF_BACKEND_GL, list, &drawn, error));
    *out = gf_image_hold(drawn);
    return GF_OK;
}

static bool ignores_alpha(const lawful *judge, const gf_image *picture)
{
    return judge->paths && gf_is_screenshot(picture);
}

/* A picture that is not lawful is no failure: *verdict says so, and `error` says why. */
static gf_status judge_picture(const lawful *judge, gf_worker *worker, const gf_draw_list *list,
                               const gf_image *picture, gf_image *nearest, gf_verdict *verdict, gf_error *error)
{
    gf_verifier *verifier;
    GF_TRY(gf_worker_verifier(worker, &verifier, error));
    *verdict = gf_verdict_defaults();
    gf_judge_options options = {.ignore_alpha = ignores_alpha(judge, picture), .nearest_lawful = nearest};
    gf_status status = gf_verifier_judge_with(verifier, list, picture, &options, verdict, error);
    return status == GF_ERROR_MISMATCH ? GF_OK : status;
}

static gf_status judge_frame(void *context, gf_worker *worker, int frame, const gf_draw_list *list, gf_error *error)
{
    lawful *judge = context;
    gf_image *picture;
    GF_TRY(get_picture(judge, worker, frame, list, &picture, error));
    gf_verdict verdict;
    gf_status status = judge_picture(judge, worker, list, picture, NULL, &verdict, error);
    gf_image_destroy(picture);
    GF_TRY(status);
    judge->unlawful[frame] = verdict.finding != GF_FINDING_LAWFUL;
    judge->loose[frame] = !judge->unlawful[frame] && verdict.wide_pixels > verdict.pixels / 2;
    judge->pixels += (int64_t)verdict.pixels;
    judge->wide_pixels += (int64_t)verdict.wide_pixels;
    return GF_OK;
}

static void tell_verdict(const lawful *judge, int frame, const gf_verdict *verdict, const char *cause)
{
    gf_causes *causes = &judge->trial->causes;
    bool has_box = verdict->finding == GF_FINDING_WRONG_PIXELS;
    if (has_box && judge->has_right_trace)
        gf_causes_add(causes, "pixels", NULL, frame, "only the pixels differ: all that the trace records is right");
    gf_buffer text = {0};
    gf_buffer_printf(&text, "frame %d", frame);
    if (judge->paths)
        gf_buffer_printf(&text, " (%s)", judge->paths[frame]);
    if (has_box)
        gf_buffer_printf(&text, ", within %dx%d at %d,%d", verdict->width, verdict->height, verdict->left,
                         verdict->top);
    gf_buffer_printf(&text, ": %s", cause);
    gf_causes_take(causes, has_box ? "difference" : gf_finding_name(verdict->finding), NULL, frame, &text);
}

static gf_status gather(void *context, int frame, gf_evidence *out, gf_error *error)
{
    lawful *judge = context;
    gf_trial *trial = judge->trial;
    const gf_draw_list *list;
    const gf_image *drawn;
    GF_TRY(gf_worker_list(trial->worker, trial->scene, frame, &list, error));
    GF_TRY(get_picture(judge, trial->worker, frame, list, &out->actual, error));
    GF_TRY(gf_worker_draw(trial->worker, GF_BACKEND_CPU, list, &drawn, error));
    GF_TRY(gf_image_copy(drawn, &out->expected, error));
    if (ignores_alpha(judge, out->actual))
        gf_alpha_convert(out->expected->pixels, drawn->pixels, gf_image_bytes(drawn) / 4, GF_SAVE_ALPHA_OPAQUE);

    GF_TRY(gf_image_create(drawn->width, drawn->height, &out->allowed, error));
    gf_verdict verdict;
    gf_error why = {0};
    gf_status status = judge_picture(judge, trial->worker, list, out->actual, out->allowed, &verdict, &why);
    if (status != GF_OK)
        return gf_pass_on(&why, error);
    if (frame == gf_trial_first(trial, judge->unlawful))
        tell_verdict(judge, frame, &verdict, why.cause);
    /* Any other finding is the whole cause. */
    if (verdict.finding != GF_FINDING_WRONG_PIXELS) {
        gf_image_destroy(out->allowed);
        out->allowed = NULL;
    }
    return GF_OK;
}

static gf_status fits_late(void *context, int frame, int late, bool *fits, gf_error *error)
{
    const lawful *judge = context;
    gf_trial *trial = judge->trial;
    const gf_draw_list *list;
    gf_image *picture;
    GF_TRY(gf_worker_list(trial->worker, trial->scene, frame - late, &list, error));
    GF_TRY(gf_picture_load(judge->paths[frame], &picture, NULL, error));
    gf_verdict verdict;
    gf_error why;
    gf_status status = judge_picture(judge, trial->worker, list, picture, NULL, &verdict, &why);
    gf_image_destroy(picture);
    *fits = status == GF_OK && verdict.finding == GF_FINDING_LAWFUL;
    return status == GF_OK ? GF_OK : gf_pass_on(&why, error);
}

/* The share that a run prints is of all its cases, and would hide such a one. */
static void tell_loose_frames(const lawful *judge)
{
    gf_trial *trial = judge->trial;
    int count = gf_trial_count(trial, judge->loose), first = gf_trial_first(trial, judge->loose);
    if (count)
        gf_causes_add(&trial->causes, "wide", NULL, first,
                      "in %d frame%s, from frame %d, most pixels were allowed a wide range, so passing says less",
                      count, gf_plural(count), first);
}

static gf_status judge_pictures(lawful *judge, gf_error *error)
{
    gf_trial *trial = judge->trial;
    judge->unlawful = gf_arena_alloc(&trial->arena, (size_t)trial->frame_count, sizeof(bool));
    judge->loose = gf_arena_alloc(&trial->arena, (size_t)trial->frame_count, sizeof(bool));
    if (!judge->unlawful || !judge->loose)
        return gf_fail_memory(error);
    GF_TRY(gf_worker_play(trial->worker, trial->scene, trial->pictured, judge_frame, judge, error));
    trial->pixels = judge->pixels;
    trial->wide_pixels = judge->wide_pixels;
    for (int frame = 0; frame < trial->frame_count; frame++) {
        trial->judged[frame] |= trial->pictured[frame];
        trial->bad[frame] |= judge->unlawful[frame];
        trial->pictured[frame] = judge->unlawful[frame];
    }
    /* Our own GL path draws the very list that it is judged by, and so cannot be late. */
    gf_inquiry inquiry = {judge, gather, judge->paths ? fits_late : NULL, -1, "lawful"};
    GF_TRY(gf_trial_inquire(trial, &inquiry, error));
    tell_loose_frames(judge);
    return GF_OK;
}

/* DIR/NAME; or, since a case that is named by its own path has only its last part for a name, a longer end of that
 * path. If there is none, *out is the first. */
static gf_status find_case_folder(gf_trial *trial, const char **out, gf_error *error)
{
    const char *from = trial->options->frames_folder, *path = trial->subject->path,
               *name = trial->subject->name_on_disk;
    *out = gf_path_join(&trial->arena, from, name + strspn(name, "/"));
    const char *tried = *out;
    for (size_t start = strlen(path); tried && gf_file_kind_of(tried) != GF_FILE_FOLDER && start-- > 0;) {
        bool is_part = path[start] != '/' && (start == 0 || path[start - 1] == '/');
        if (is_part && strncmp(path + start, "../", 3) == 0)
            break;
        if (is_part && strlen(path + start) > strlen(trial->subject->inside))
            tried = gf_path_join(&trial->arena, from, path + start);
    }
    if (!tried)
        return gf_fail_memory(error);
    *out = gf_file_kind_of(tried) == GF_FILE_FOLDER ? tried : *out;
    return GF_OK;
}

static gf_status refuse_past_end(const gf_trial *trial, const gf_foreign_frame *picture, gf_error *error)
{
    if (picture->frame == INT_MAX)
        gf_error_set(error, GF_ERROR_ARGUMENT, "the number in this name is too large for a frame's");
    else
        gf_error_set(
            error, GF_ERROR_ARGUMENT,
            "this is named as frame %d, but the scene's frames are 0 to %d; --frames all leaves later ones out",
            picture->frame, trial->frame_count - 1);
    gf_error_file(error, picture->path);
    return GF_ERROR_ARGUMENT;
}

static gf_status list_pictures(lawful *judge, gf_error *error)
{
    gf_trial *trial = judge->trial;
    judge->paths = gf_arena_alloc(&trial->arena, (size_t)trial->frame_count, sizeof *judge->paths);
    if (!judge->paths)
        return gf_fail_memory(error);
    for (size_t i = 0; i < judge->found.count; i++) {
        const gf_foreign_frame *picture = &judge->found.frames[i];
        if (picture->frame < trial->frame_count) {
            judge->paths[picture->frame] = picture->path;
            trial->pictured[picture->frame] = trial->chosen[picture->frame];
        } else if (!trial->options->choose_frames) {
            return refuse_past_end(trial, picture, error);
        }
    }
    return GF_OK;
}

static void tell_missing_captures(gf_trial *trial, const char *folder)
{
    int missing = 0, first = -1;
    for (int frame = trial->frame_count - 1; frame >= 0; frame--) {
        if (trial->captured[frame] && trial->chosen[frame] && !trial->pictured[frame]) {
            missing++;
            first = frame;
        }
    }
    if (missing)
        gf_trial_note_unjudged(trial, first, "%s has no picture of %d captured frame%s, from frame %d", folder, missing,
                               gf_plural(missing), first);
}

#define WHAT_A_FRAME_IS "a frame is a PNG, BMP or TGA with a name like 0045.png or frame_45.png"

static gf_status refuse_no_frame(const gf_foreign_frames *found, const char *folder, gf_error *error)
{
    if (found->count)
        gf_error_set(error, GF_ERROR_ARGUMENT, "none of the frames that --frames asks for is there; the first is %d",
                     found->frames[0].frame);
    else
        gf_error_set(error, GF_ERROR_ARGUMENT, "no frame was found; " WHAT_A_FRAME_IS "%s",
                     found->trace ? ". To judge the trace there, give it to --trace" : "");
    gf_error_file(error, folder);
    return GF_ERROR_ARGUMENT;
}

static void tell_strays(gf_trial *trial, const gf_foreign_frames *found)
{
    if (found->stray_picture)
        gf_trial_note_unjudged(trial, -1, "%s was not judged: " WHAT_A_FRAME_IS, found->stray_picture);
    if (found->stray_trace && trial->options->mode == GF_SUITE_FROM)
        gf_trial_note_unjudged(trial, -1, "%s was not judged: a case has one trace, trace.jsonl or trace.jsonl.gz",
                               found->stray_trace);
}

static gf_status judge_folder(lawful *judge, gf_error *error)
{
    gf_trial *trial = judge->trial;
    bool is_suite = trial->options->mode == GF_SUITE_FROM;
    const char *folder = trial->options->frames_folder;
    if (is_suite)
        GF_TRY(find_case_folder(trial, &folder, error));
    if (folder && (!is_suite || gf_file_kind_of(folder) == GF_FILE_FOLDER))
        GF_TRY(gf_foreign_frames_find(folder, trial->scene, &judge->found, error));
    GF_TRY(list_pictures(judge, error));
    bool has_pictures = gf_trial_first(trial, trial->pictured) >= 0;
    if (folder && !is_suite && !has_pictures)
        return refuse_no_frame(&judge->found, folder, error);
    const char *trace = is_suite ? judge->found.trace : trial->options->trace;
    if (trace)
        GF_TRY(gf_trial_judge_trace(trial, trace, &judge->has_right_trace, error));
    if (!trace && !has_pictures) {
        trial->failed = true;
        gf_causes_add(&trial->causes, "missing", NULL, -1, "%s %s", folder,
                      gf_file_kind_of(folder) == GF_FILE_FOLDER ? "has no frame and no trace" : "is missing");
    } else if (folder && (trial->options->strict || (is_suite && has_pictures))) {
        tell_missing_captures(trial, folder);
    }
    tell_strays(trial, &judge->found);
    return judge_pictures(judge, error);
}

static gf_status blame_random(gf_trial *trial, gf_error *error)
{
    int first_bad = gf_trial_first(trial, trial->bad);
    if (first_bad < 0)
        return GF_OK;
    GF_TRY(gf_scene_seek(trial->scene, first_bad, error));
    if (gf_scene_used_random(trial->scene))
        gf_causes_add(&trial->causes, "random", NULL, first_bad,
                      "the scene draws random numbers from glibc's rand(); another platform's generator may be why");
    return GF_OK;
}

gf_status gf_trial_judge_lawful(gf_trial *trial, gf_error *error)
{
    lawful judge = {.trial = trial};
    if (trial->options->mode == GF_SUITE_GL) {
        /* A scene that captures nothing must not pass unseen. */
        bool as_captured = !trial->options->choose_frames && gf_trial_first(trial, trial->captured) >= 0;
        memcpy(trial->pictured, as_captured ? trial->captured : trial->chosen, (size_t)trial->frame_count);
        return judge_pictures(&judge, error);
    }
    gf_status status = judge_folder(&judge, error);
    gf_foreign_frames_free(&judge.found);
    return status == GF_OK ? blame_random(trial, error) : status;
}
