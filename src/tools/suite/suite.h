/* Running cases, and gathering their results into a report. */
#ifndef GF_TOOLS_SUITE_SUITE_H
#define GF_TOOLS_SUITE_SUITE_H

#include "oracle/golden/owner.h"
#include "tools/cases/cases.h"
#include "tools/report/report.h"

typedef enum gf_suite_mode {
    GF_SUITE_EXACT,  /* the CPU's frames against the goldens */
    GF_SUITE_UPDATE, /* the CPU's frames become the goldens */
    GF_SUITE_GL,     /* our GL path's frames, before the verifier */
    GF_SUITE_FROM,   /* another engine's frames and traces, in a folder for each case */
    GF_SUITE_VERIFY, /* the same, for one scene */
    GF_SUITE_DIFF    /* a picture against its namesake in another folder; tools/diff runs these cases */
} gf_suite_mode;

typedef struct gf_suite_options {
    gf_suite_mode mode;
    gf_profile profile;
    const char *frames_folder; /* FROM: what holds the cases' folders. VERIFY: what holds the pictures, or NULL */
    const char *trace;         /* VERIFY: a trace's file, or NULL */
    double tolerance;          /* for traces */
    bool lenient;              /* what goes unjudged is a note, and does not fail the case */
    bool prune;
    gf_other_cases others;     /* whose art an update and a prune must spare */
    const char *report_folder; /* NULL: none is written */

    /* Flags that make a suggested command see the same scene, such as "--engine", "3.17". */
    const char *const *source_flags;
    size_t source_flag_count;

    gf_source_opener *open;
    gf_source_options source_options;
    const char *const *frames; /* the texts of --frames; with none, all frames are chosen */
    size_t frames_count;

    /* Called with each result as soon as it and all before it are done, and so in the order of their names. */
    gf_result_visitor *on_result;
    void *result_context;
} gf_suite_options;

/* Fills the report's results, renderer and profile, and writes the files of failed cases into the report's folder. A
 * case that cannot be judged is a result like any other; this fails only if the run as a whole does, or, once
 * every result has been given, if the report's files could not be written. */
gf_status gf_suite_run(const gf_cases *cases, gf_runner *runner, const gf_suite_options *options, gf_report *report,
                       gf_error *error);

#endif
