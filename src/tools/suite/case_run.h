/* The run of one case: the state that the ways of judging it share. */
#ifndef GF_TOOLS_SUITE_CASE_RUN_H
#define GF_TOOLS_SUITE_CASE_RUN_H

#include "oracle/diagnose/causes.h"
#include "oracle/golden/golden.h"
#include "tools/suite/suite.h"
#include "tools/suite/traits_search.h"

typedef struct gf_case_run {
    const gf_suite_options *options;
    const gf_case *subject;
    gf_worker *worker;
    const gf_traits_search *traits; /* for the verifier; until they are final, no bad frame is looked into */

    gf_source *source;
    int frame_count;

    /* A flag for each frame. */
    bool *chosen; /* by --frames; all, without that */
    bool *asked;  /* must be judged: the chosen ones; but of another renderer, without --frames, the captured, if any */
    bool *captured, *judged, *bad;
    bool *has_picture; /* there is a picture to judge; once all are judged, one that is wrong */
    bool *shown;       /* in the report */

    bool failed;         /* even if no frame is bad */
    const char *summary; /* in place of the usual count of bad frames; may be NULL */
    gf_causes causes;
    gf_golden_changes changes;
    int64_t pixels, wide_pixels;
    gf_misfits misfits;

    bool has_worst_pixel; /* one that is worth explaining */
    int worst_frame;
    gf_pixel worst_pixel;

    bool can_accept; /* the report holds new goldens, for the scene with this fingerprint */
    gf_hash fingerprint;
    gf_hash new_fingerprint; /* of a picture: what it will be once it is accepted */
    char *driver;            /* that drew its frames, if any; whoever judged it frees this */
    gf_error report_failure; /* why its files could not be written, which spoils the run and not the verdict */

    gf_arena arena;
} gf_case_run;

/* Takes a run with its first four fields set, and frees what it adds. out->json is NULL if memory ran out. */
void gf_case_run_judge(gf_case_run *run, gf_result *out);

/* Makes the flags for so many frames, with all chosen. */
gf_status gf_case_run_set_length(gf_case_run *run, int count, gf_error *error);

/* The ways of judging (check_golden.c and check_verify.c). A failure means that the case could not be judged. */
gf_status gf_check_goldens(gf_case_run *run, gf_error *error);
gf_status gf_check_conformance(gf_case_run *run, gf_error *error);

/* Judges another engine's trace (check_trace.c). *is_right says that nothing was found wrong with it, or missing. */
gf_status gf_check_trace(gf_case_run *run, const char *path, bool *is_right, gf_error *error);

/* A case passes only if all that was asked for was judged. Whatever was not goes through here, and fails the case
 * unless the run is lenient. */
void gf_case_run_unjudged(gf_case_run *run, int frame, const char *format, ...) GF_PRINTF(3, 4);

/* The same for each frame that is asked for and is not `present`: "PATH has no THING 2 frames that were asked for". */
void gf_case_run_require(gf_case_run *run, const bool *present, const char *path, const char *thing);

/* ---- Looking into bad frames (diagnosis.c) ---- */

/* A frame's pictures, each of them held; any may be NULL, but not both of the first two. */
typedef struct gf_frame_pictures {
    gf_image *expected, *actual;
    gf_image *allowed; /* as in gf_difference */
} gf_frame_pictures;

typedef struct gf_diagnosis_desc {
    void *context;

    /* Gets a bad frame's pictures. Whatever it sets is freed, even after a failure. */
    gf_status (*get_pictures)(void *context, int frame, gf_frame_pictures *out, gf_error *error);

    /* Whether a frame's picture would be right, were the frames under test that late. `late` may be negative.
     * NULL if that is not to be tried. */
    gf_status (*fits)(void *context, int frame, int late, bool *fits, gf_error *error);
    int direction; /* that picture is held against the scene's frame + direction * late */

    const gf_sum_builder *builder; /* of the frames under test, if they were hashed */
    const char *timing_note;       /* ends the sentence that says so */
} gf_diagnosis_desc;

/* Adds the causes that pictures show, and writes some of the bad frames into the report, if there is one. */
gf_status gf_diagnose_pictures(gf_case_run *run, const gf_diagnosis_desc *diagnosis, gf_error *error);

/* The frames that are tried, either way, for a picture or a trace that is early or late. */
enum { GF_MOST_FRAMES_LATE = 4 };

/* ---- The result (result.c) ---- */

/* `failure` is why the case could not be judged, or NULL. */
void gf_case_run_write_result(const gf_case_run *run, const gf_error *failure, gf_result *out);

/* Adds the frames whose flag is set, as --frames takes them: "0,10-20,45". */
void gf_print_frame_ranges(gf_buffer *text, const gf_case_run *run, const bool *flags);

/* The first frame whose flag is set, or -1; and how many are. */
int gf_first_frame(const gf_case_run *run, const bool *flags);
int gf_count_frames(const gf_case_run *run, const bool *flags);

/* What ties a report to a case: its inputs, and where it lies. `source` is NULL if nothing lies there. */
gf_status gf_case_fingerprint(const gf_source *source, const char *root, const char *inside, gf_hash *out,
                              gf_error *error);

#endif
