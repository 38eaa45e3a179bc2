/* The trial of one case: what the ways of judging it share. */
#ifndef GF_TOOLS_SUITE_TRIAL_H
#define GF_TOOLS_SUITE_TRIAL_H

#include "oracle/causes.h"
#include "oracle/golden.h"
#include "tools/suite/suite.h"

typedef struct gf_trial {
    const gf_suite_options *options;
    const gf_case *subject;
    gf_worker *worker;

    gf_scene *scene;
    int frame_count;

    /* A flag for each frame. */
    bool *chosen; /* by --frames; all, without that */
    bool *captured, *judged, *bad;
    bool *pictured; /* there is a picture to judge; once all are judged, one that is wrong */
    bool *shown;    /* in the report */

    bool failed; /* even if no frame is bad */
    gf_causes causes;
    gf_golden_changes changes;
    int64_t pixels, wide_pixels;

    bool has_worst_pixel; /* one that is worth explaining */
    int worst_frame;
    gf_pixel worst_pixel;

    bool can_accept; /* the report holds new goldens, for the scene with this fingerprint */
    gf_hash fingerprint;
    gf_error report_failure; /* why its files could not be written, which spoils the run and not the verdict */

    gf_arena arena;
} gf_trial;

/* Takes a trial with its first three fields set, and frees what it adds. out->json is NULL if memory ran out. */
void gf_trial_run(gf_trial *trial, gf_result *out);

/* The ways of judging (exact.c and lawful.c). A failure means that the case could not be judged. */
gf_status gf_trial_compare_goldens(gf_trial *trial, gf_error *error);
gf_status gf_trial_judge_lawful(gf_trial *trial, gf_error *error);

/* Judges another engine's trace (traces.c). *is_right says that nothing was found wrong with it, or missing. */
gf_status gf_trial_judge_trace(gf_trial *trial, const char *path, bool *is_right, gf_error *error);

/* Notes that something of another engine's went unjudged, which fails the case only under --strict. */
void gf_trial_note_unjudged(gf_trial *trial, int frame, const char *format, ...) GF_PRINTF(3, 4);

/* Makes an error that was caught the caller's own. */
static inline gf_status gf_pass_on(const gf_error *caught, gf_error *error)
{
    if (error)
        *error = *caught;
    return caught->status;
}

/* ---- Looking into bad frames (evidence.c) ---- */

/* A frame's pictures, each of them held; any but `actual` may be NULL. */
typedef struct gf_evidence {
    gf_image *expected, *actual;
    gf_image *allowed; /* as in gf_difference */
} gf_evidence;

typedef struct gf_inquiry {
    void *context;

    /* Gets a bad frame's pictures. Whatever it sets is freed, even after a failure. */
    gf_status (*gather)(void *context, int frame, gf_evidence *out, gf_error *error);

    /* Whether a frame's picture would be right, were the frames under test that late. `late` may be negative.
     * NULL if that is not to be tried. */
    gf_status (*fits)(void *context, int frame, int late, bool *fits, gf_error *error);
    int direction; /* that picture is held against the scene's frame + direction * late */

    const char *timing_note; /* ends the sentence that says so */
} gf_inquiry;

/* Adds the causes that pictures show, and writes some of the bad frames into the report, if there is one. */
gf_status gf_trial_inquire(gf_trial *trial, const gf_inquiry *inquiry, gf_error *error);

/* The frames that are tried, either way, for a picture or a trace that is early or late. */
enum { GF_MOST_FRAMES_LATE = 4 };

/* ---- The result (result.c) ---- */

/* `failure` is why the case could not be judged, or NULL. */
void gf_trial_write_result(const gf_trial *trial, const gf_error *failure, gf_result *out);

/* Adds the frames whose flag is set, as --frames takes them: "0,10-20,45". */
void gf_trial_print_ranges(gf_buffer *text, const gf_trial *trial, const bool *flags);

/* The first frame whose flag is set, or -1; and how many are. */
int gf_trial_first(const gf_trial *trial, const bool *flags);
int gf_trial_count(const gf_trial *trial, const bool *flags);

/* What ties a report to a case: its scene, its assets and where it lies. */
gf_status gf_case_fingerprint(const gf_scene *scene, const char *root, const char *inside, gf_hash *out,
                              gf_error *error);

#endif
