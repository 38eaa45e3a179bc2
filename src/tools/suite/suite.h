/* Running cases, and gathering their results into a report. */
#ifndef GF_TOOLS_SUITE_SUITE_H
#define GF_TOOLS_SUITE_SUITE_H

#include "tools/report/report.h"
#include "tools/suite/cases.h"

typedef enum gf_suite_mode {
    GF_SUITE_EXACT,  /* the CPU's frames against the goldens */
    GF_SUITE_UPDATE, /* the CPU's frames become the goldens */
    GF_SUITE_GL,     /* our GL path's frames, before the verifier */
    GF_SUITE_FROM,   /* another engine's frames and traces, in a folder for each case */
    GF_SUITE_VERIFY  /* the same, for one scene */
} gf_suite_mode;

typedef struct gf_suite_options {
    gf_suite_mode mode;
    gf_profile profile;        /* the crew's */
    const char *frames_folder; /* FROM: what holds the cases' folders. VERIFY: what holds the pictures, or NULL */
    const char *trace;         /* VERIFY: a trace's file, or NULL */
    double tolerance;          /* for traces */
    bool strict;               /* FROM and VERIFY: a captured frame with no picture fails */
    bool prune;
    const char *report_folder; /* NULL: none is written */

    /* Words that make a suggested command see the same scene, such as "--engine", "3.17". */
    const char *const *scene_words;
    size_t scene_word_count;

    /* These are called on any thread. `choose_frames` may be NULL; it clears the flags of frames to leave out. */
    const void *context;
    gf_status (*open_scene)(const void *context, const char *path, gf_scene **out, gf_error *error);
    gf_status (*choose_frames)(const void *context, const gf_scene *scene, bool *chosen, gf_error *error);

    /* Called with each result as soon as it and all before it are done, and so in the order of their names. */
    gf_result_teller *tell;
    void *tell_context;
} gf_suite_options;

/* Fills the report's results, renderer and profile, and writes the files of failed cases into the report's folder. A
 * case that cannot be judged is a result like any other; this fails only if the run as a whole does, or, once
 * every case has been told, if the report's files could not be written. */
gf_status gf_suite_run(const gf_cases *cases, gf_crew *crew, const gf_suite_options *options, gf_report *report,
                       gf_error *error);

#endif
