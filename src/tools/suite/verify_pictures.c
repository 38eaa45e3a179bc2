#include "tools/suite/verify_pictures.h"

#include "file/codec/picture.h"
#include "file/codec/png/profile.h"
#include "render/image/image.h"
#include "tools/cases/recording.h"
#include "tools/suite/verify_game.h"

#include <stdatomic.h>

typedef struct verify_run {
    gf_case_run *run;
    const char **paths;  /* for each frame; NULL if GL draws them */
    bool *nonconformant; /* for each frame */
    bool *wide;          /* for each frame: most of its pixels are wide */
    bool *unconstrained; /* for each frame: too many of its pixels are unjudged */
    bool *without_alpha; /* for each frame: it passed, but for alpha that its picture does not hold */
    bool has_right_trace, is_game;
    gf_unknown_tally unknown;
    gf_image *timed; /* the picture that was last loaded to find a cause, since each delay begins with the same one */
    int timed_frame;
    bool timed_ignores_alpha;
    atomic_int misfits[GF_TRAITS_COUNT], in_steps;
    atomic_uint ruled_out;
    atomic_int_least64_t pixels, wide_pixels;
} verify_run;

static gf_status get_picture(const verify_run *judge, gf_worker *worker, int frame, const gf_draw_list *list,
                             gf_image **out, gf_error *error)
{
    if (judge->paths)
        return gf_picture_load_frame(judge->paths[frame], out, error);
    gf_image *drawn;
    GF_TRY(gf_worker_draw(worker, GF_BACKEND_GL, &(gf_frame){.list = list}, &drawn, error));
    *out = gf_image_retain(drawn);
    return GF_OK;
}

/* A game's frame is what a screen shows. */
static bool ignores_alpha(const verify_run *judge, const gf_image *picture)
{
    return judge->is_game || (judge->paths && gf_is_screenshot(picture));
}

/* A picture that is not conformant is no failure: *verdict says so, and `error` says why. */
static gf_status judge_picture(gf_worker *worker, const gf_draw_list *list, const gf_image *picture,
                               gf_judge_options options, gf_verdict *verdict, gf_error *error)
{
    gf_verifier *verifier;
    GF_TRY(gf_worker_verifier(worker, &verifier, error));
    *verdict = gf_verdict_defaults();
    gf_status status = gf_verifier_judge_with(verifier, list, picture, &options, verdict, error);
    return status == GF_ERROR_MISMATCH ? GF_OK : status;
}

/* Counts a bad picture against the traits that were guessed, and against all others that it plainly does not fit. */
static gf_status count_misfits(verify_run *judge, gf_worker *worker, const gf_draw_list *list, const gf_image *picture,
                               gf_judge_options options, const gf_verdict *verdict, gf_error *error)
{
    gf_verifier *verifier;
    gf_traits_set plausible = judge->run->traits->allowed & ~options.traits;
    options.ignore_alpha = ignores_alpha(judge, picture);
    GF_TRY(gf_worker_verifier(worker, &verifier, error));
    GF_TRY(gf_verifier_keep_plausible(verifier, list, picture, &options, verdict, &plausible, error));
    for (gf_traits traits = 0; traits < GF_TRAITS_COUNT; traits++)
        judge->misfits[traits] += !(plausible & gf_traits_only(traits));
    return GF_OK;
}

/* Coarse corners may excuse a gap in a line. If so, it counts against the precision that was guessed. */
static gf_status count_line_misfits(verify_run *judge, const gf_frame *read, const gf_image *picture, gf_error *error)
{
    gf_verdict verdict = gf_verdict_defaults();
    const gf_judge_options coarsest = {.traits = gf_traits_only(GF_TRAITS_ANY)};
    GF_TRY(gf_game_finish_frame(judge->run, read, picture, &coarsest, NULL, &verdict, error));
    for (gf_traits traits = 0; verdict.finding == GF_FINDING_LAWFUL && traits < GF_TRAITS_FOUND; traits++)
        judge->misfits[traits] += traits / GF_ROUNDINGS == judge->run->traits->guess / GF_ROUNDINGS;
    return GF_OK;
}

static gf_status rule_out_traits(verify_run *judge, gf_worker *worker, const gf_draw_list *list,
                                 const gf_image *picture, gf_judge_options options, gf_error *error)
{
    gf_verifier *verifier;
    const gf_traits_set others = judge->run->traits->allowed & ~options.traits & ~judge->ruled_out;
    gf_traits_set plausible = others;
    if (!judge->run->traits->is_shard || !others)
        return GF_OK;
    options.ignore_alpha = ignores_alpha(judge, picture);
    GF_TRY(gf_worker_verifier(worker, &verifier, error));
    GF_TRY(gf_verifier_keep_plausible(verifier, list, picture, &options, &(gf_verdict){0}, &plausible, error));
    judge->ruled_out |= others & ~plausible;
    return GF_OK;
}

/* Not of a game: there, llvmpipe filters some kinds of texture in steps and others in floats. */
static gf_status count_steps(verify_run *judge, gf_worker *worker, const gf_draw_list *list, const gf_image *picture,
                             gf_error *error)
{
    const gf_traits_search *search = judge->run->traits;
    gf_verifier *verifier;
    bool shows;
    if (judge->is_game || search->is_final || search->guess == GF_TRAITS_NARROWEST || search->guess > GF_TRAITS_DESKTOP)
        return GF_OK;
    GF_TRY(gf_worker_verifier(worker, &verifier, error));
    GF_TRY(gf_verifier_shows_steps(verifier, list, picture, ignores_alpha(judge, picture), &shows, error));
    judge->in_steps += shows;
    return GF_OK;
}

static gf_status judge_frame(void *context, gf_worker *worker, const gf_frame *read, gf_error *error)
{
    verify_run *judge = context;
    if (read->image && !judge->is_game)
        return gf_fail_no_list(judge->run->source, error);
    int frame = read->number;
    const gf_draw_list *list = read->list;
    gf_image *picture;
    GF_TRY(get_picture(judge, worker, frame, list, &picture, error));
    gf_verdict verdict = gf_verdict_defaults();
    gf_judge_options options = {.traits = gf_traits_only(judge->run->traits->guess),
                                .ignore_alpha = judge->is_game,
                                .stops_early = true,
                                .reference = read->image};
    gf_status status = judge_picture(worker, list, picture, options, &verdict, error);
    judge->without_alpha[frame] =
        status == GF_OK && verdict.finding == GF_FINDING_WRONG_ALPHA && ignores_alpha(judge, picture);
    judge->nonconformant[frame] = verdict.finding != GF_FINDING_LAWFUL && !judge->without_alpha[frame];
    if (status == GF_OK && judge->nonconformant[frame] && !judge->run->traits->is_final)
        status = count_misfits(judge, worker, list, picture, options, &verdict, error);
    if (status == GF_OK && !judge->nonconformant[frame])
        status = count_steps(judge, worker, list, picture, error);
    if (status == GF_OK && !judge->nonconformant[frame])
        status = rule_out_traits(judge, worker, list, picture, options, error);
    if (status == GF_OK && judge->is_game && !judge->nonconformant[frame]) {
        status = gf_game_finish_frame(judge->run, read, picture, &options, &judge->unknown, &verdict, error);
        judge->nonconformant[frame] = verdict.finding != GF_FINDING_LAWFUL;
        if (status == GF_OK && judge->nonconformant[frame] && !judge->run->traits->is_final)
            status = count_line_misfits(judge, read, picture, error);
    }
    gf_image_destroy(picture);
    GF_TRY(status);
    judge->unconstrained[frame] = !judge->nonconformant[frame] && gf_is_too_wide_to_judge(&verdict);
    judge->wide[frame] =
        !judge->nonconformant[frame] && !judge->unconstrained[frame] && verdict.wide_pixels > verdict.pixels / 2;
    judge->pixels += (int64_t)verdict.pixels;
    judge->wide_pixels += (int64_t)verdict.wide_pixels;
    return GF_OK;
}

static void report_verdict(const verify_run *judge, int frame, const gf_verdict *verdict, const char *cause)
{
    gf_causes *causes = &judge->run->causes;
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

static void blame_saving(const verify_run *judge, int frame, const gf_image *drawn, const gf_image *picture)
{
    gf_causes *causes = &judge->run->causes;
    gf_color_profile profile = gf_color_profile_of(judge->paths[frame]);
    gf_causes_from_saving(causes, frame, drawn, picture);
    if (profile.text[0])
        gf_causes_add(causes, "saving", NULL, frame, "the file has %s, so its colours may have been converted",
                      profile.text);
}

static gf_status load_timed(verify_run *judge, int frame, gf_error *error)
{
    if (judge->timed && judge->timed_frame == frame)
        return GF_OK;
    gf_image_destroy(judge->timed);
    judge->timed = NULL;
    judge->timed_frame = frame;
    GF_TRY(gf_picture_load_frame(judge->paths[frame], &judge->timed, error));
    judge->timed_ignores_alpha = ignores_alpha(judge, judge->timed);
    return GF_OK;
}

static gf_status get_pictures(void *context, int frame, gf_frame_pictures *out, gf_error *error)
{
    verify_run *judge = context;
    gf_case_run *run = judge->run;
    gf_frame read;
    gf_image *drawn;
    GF_TRY(gf_read_for_verifier(run->source, frame, &read, error));
    const gf_draw_list *list = read.list;
    if (judge->paths) {
        GF_TRY(load_timed(judge, frame, error));
        out->actual = gf_image_retain(judge->timed);
    } else {
        GF_TRY(get_picture(judge, run->worker, frame, list, &out->actual, error));
    }
    bool ignore_alpha = judge->paths ? judge->timed_ignores_alpha : ignores_alpha(judge, out->actual);
    GF_TRY(gf_worker_draw(run->worker, GF_BACKEND_CPU, &read, &drawn, error));
    GF_TRY(gf_image_copy(drawn, &out->expected, error));
    if (ignore_alpha)
        gf_alpha_convert(out->expected->pixels, drawn->pixels, gf_image_bytes(drawn) / 4, GF_SAVE_ALPHA_OPAQUE);

    GF_TRY(gf_image_create(drawn->width, drawn->height, &out->allowed, error));
    gf_verdict verdict;
    gf_error why = {0};
    gf_judge_options options = {.traits = gf_traits_only(run->traits->guess),
                                .explain_under = run->traits->allowed,
                                .ignore_alpha = ignore_alpha,
                                .reference = drawn,
                                .nearest_conformant = out->allowed};
    gf_status status = judge_picture(run->worker, list, out->actual, options, &verdict, &why);
    if (status == GF_OK && judge->is_game && verdict.finding == GF_FINDING_LAWFUL)
        status = gf_game_finish_frame(run, &read, out->actual, &options, NULL, &verdict, &why);
    if (status != GF_OK)
        return gf_propagate(&why, error);
    if (frame == gf_first_frame(run, judge->nonconformant)) {
        report_verdict(judge, frame, &verdict, why.cause);
        if (judge->paths && verdict.finding == GF_FINDING_WRONG_PIXELS)
            blame_saving(judge, frame, drawn, out->actual);
    }
    /* Any other finding is the whole cause. */
    if (verdict.finding != GF_FINDING_WRONG_PIXELS) {
        gf_image_destroy(out->allowed);
        out->allowed = NULL;
    }
    return GF_OK;
}

static gf_status fits_late(void *context, int frame, int late, bool *fits, gf_error *error)
{
    verify_run *judge = context;
    gf_case_run *run = judge->run;
    gf_frame read;
    GF_TRY(gf_read_for_verifier(run->source, frame - late, &read, error));
    GF_TRY(load_timed(judge, frame, error));
    const gf_image *picture = judge->timed;
    gf_verdict verdict;
    gf_error why;
    /* Frames that are all late say nothing of the traits. */
    gf_judge_options options = {.traits = gf_traits_only(gf_traits_around(run->traits->allowed)),
                                .ignore_alpha = judge->timed_ignores_alpha,
                                .stops_early = true,
                                .reference = read.image};
    gf_status status = judge_picture(run->worker, read.list, picture, options, &verdict, &why);
    *fits = status == GF_OK && verdict.finding == GF_FINDING_LAWFUL && !gf_is_too_wide_to_judge(&verdict);
    return status == GF_OK ? GF_OK : gf_propagate(&why, error);
}

/* The share that a run prints is of all its cases, and would hide such a one. */
static void report_wide_frames(const verify_run *judge)
{
    gf_case_run *run = judge->run;
    int count = gf_count_frames(run, judge->wide), first = gf_first_frame(run, judge->wide);
    if (count)
        gf_causes_add(&run->causes, "wide", NULL, first,
                      "in %d frame%s, from frame %d, most pixels were allowed a wide range of colours (over 6 levels), "
                      "so a small error would have passed",
                      count, gf_plural(count), first);
}

static void report_unconstrained_frames(const verify_run *judge)
{
    gf_case_run *run = judge->run;
    int count = gf_count_frames(run, judge->unconstrained), first = gf_first_frame(run, judge->unconstrained);
    if (count)
        gf_case_run_unjudged(run, first, "%d frame%s, from frame %d, could not be judged: " GF_TOO_WIDE_TO_JUDGE, count,
                             gf_plural(count), first);
}

static void report_unjudged_alpha(const verify_run *judge)
{
    gf_case_run *run = judge->run;
    int count = gf_count_frames(run, judge->without_alpha), first = gf_first_frame(run, judge->without_alpha);
    if (count)
        gf_causes_add(&run->causes, "alpha", NULL, first,
                      "alpha was not judged in %d frame%s, from frame %d: the picture is opaque, as a screenshot is, "
                      "but the frame is not",
                      count, gf_plural(count), first);
}

/* A game's list is borrowed from its history, which the next frame changes. */
static gf_status judge_in_order(verify_run *judge, gf_error *error)
{
    gf_case_run *run = judge->run;
    for (int frame = 0; frame < run->frame_count; frame++) {
        gf_frame read;
        if (!run->has_picture[frame])
            continue;
        GF_TRY(gf_read_for_verifier(run->source, frame, &read, error));
        GF_TRY(judge_frame(judge, run->worker, &read, error));
    }
    return GF_OK;
}

static gf_status judge_pictures(verify_run *judge, gf_error *error)
{
    gf_case_run *run = judge->run;
    bool **flags[] = {&judge->nonconformant, &judge->wide, &judge->unconstrained, &judge->without_alpha};
    for (size_t i = 0; i < GF_COUNT(flags); i++) {
        *flags[i] = gf_arena_alloc(&run->arena, (size_t)run->frame_count, sizeof(bool));
        if (!*flags[i])
            return gf_fail_memory(error);
    }
    GF_TRY(judge->is_game ? judge_in_order(judge, error)
                          : gf_worker_play(run->worker, run->source, run->has_picture, judge_frame, judge, error));
    run->pixels = judge->pixels;
    run->wide_pixels = judge->wide_pixels;
    for (int frame = 0; frame < run->frame_count; frame++) {
        run->judged[frame] |= run->has_picture[frame];
        run->bad[frame] |= judge->nonconformant[frame];
        run->has_picture[frame] = judge->nonconformant[frame];
    }
    for (gf_traits traits = 0; traits < GF_TRAITS_COUNT; traits++)
        run->misfits.counts[traits] = judge->misfits[traits];
    run->misfits.in_steps = judge->in_steps;
    run->misfits.ruled_out = judge->ruled_out;
    if (!gf_traits_search_accepts(run->traits, &run->misfits))
        return GF_OK;
    /* Our own GL path draws the very list that it is judged by, and so cannot be late. */
    gf_diagnosis_desc diagnosis = {judge, get_pictures, judge->paths ? fits_late : NULL, -1, NULL, "conformant"};
    GF_TRY(gf_diagnose_pictures(run, &diagnosis, error));
    gf_game_report_unknown(run, &judge->unknown);
    report_unconstrained_frames(judge);
    report_wide_frames(judge);
    report_unjudged_alpha(judge);
    return GF_OK;
}

static gf_status blame_numbering(verify_run *judge, gf_error *error)
{
    gf_case_run *run = judge->run;
    int first = gf_first_frame(run, judge->nonconformant);
    bool fits = false;
    if (first > 0 && gf_causes_have(&run->causes, "timing"))
        GF_TRY(fits_late(judge, first, 1, &fits, error));
    if (fits)
        gf_causes_add(&run->causes, "timing", NULL, first, GF_COUNT_FROM_ONE ", but frames count from 0");
    return GF_OK;
}

gf_status gf_verify_pictures(gf_case_run *run, const gf_pictures_desc *desc, gf_error *error)
{
    verify_run judge = {
        .run = run, .paths = desc->paths, .has_right_trace = desc->has_right_trace, .is_game = desc->is_game};
    gf_status status = judge_pictures(&judge, error);
    if (status == GF_OK && desc->starts_at_one)
        status = blame_numbering(&judge, error);
    gf_image_destroy(judge.timed);
    return status;
}
