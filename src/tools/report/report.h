/* What a run found. A case's result is one JSON object, which docs/reference/formats.md describes. The log, the page,
 * JUnit and the annotations are all written from that, so a merged report is printed just as the runs that made it
 * were. */
#ifndef GF_TOOLS_REPORT_REPORT_H
#define GF_TOOLS_REPORT_REPORT_H

#include "base/buffer.h"
#include "file/json/json.h"
#include "oracle/compare/hash.h"

#include <stdio.h>

#define GF_REPORT_NAME "report.json"
#define GF_REPORT_PAGE "index.html"
#define GF_REPORT_SUM "new.sum"         /* in a case's files: the frames.sum that `accept` takes */
#define GF_REPORT_PICTURE "new.picture" /* likewise, of diff: the file that `accept` takes */

enum { GF_REPORT_VERSION = 1, GF_MAX_SHARDS = 65536 };

typedef enum gf_outcome {
    GF_OUTCOME_PASSED,
    GF_OUTCOME_UPDATED,
    GF_OUTCOME_FAILED,
    GF_OUTCOME_ERROR /* the case could not be judged */
} gf_outcome;

/* "passed", "updated", "failed" and "error" */
extern const char *const gf_outcome_names[4];

/* Kept as text, which is a tenth of the size of its tree. */
typedef struct gf_result {
    const char *name;
    char *json; /* owned; NULL until the case is done */
    gf_outcome outcome;
} gf_result;

/* Zero is an empty one. */
typedef struct gf_report {
    const char *mode;       /* "cpu", "update", "gl", "from", "verify" or "diff" */
    const char *flags;      /* those that bear on the verdict, as shell words; NULL if there are none */
    const char *renderer;   /* what drew the frames */
    const char *profile;    /* what judged them; NULL if the comparison was exact */
    const char *traits;     /* that the verifier held the renderer to, in words; NULL if it judged no picture */
    int64_t fitting_traits; /* of a shard that has `traits`: the gf_traits_set that its frames fit; 0 if unknown */
    int shard, shard_count; /* from 1; both 0 for a whole run */
    const char *suite;      /* a hash of all shards' cases, which the shards of one run share */
    const char *scenes, *goldens; /* hashes of all shards' inputs, likewise; NULL in older reports */
    int64_t pixels, wide_pixels;  /* that the verifier judged */
    gf_result *results;           /* by name */
    size_t count, capacity;
    gf_arena arena;
} gf_report;

void gf_report_free(gf_report *report);

/* The cases whose outcome is that one, or a worse. */
size_t gf_report_count_from(const gf_report *report, gf_outcome outcome);

/* With a line for each case. */
void gf_report_print_json(const gf_report *report, gf_buffer *out);

/* `path` is a report's folder, or its report.json or index.html; *folder is set to the first. Free *out in any case. */
gf_status gf_report_load(const char *path, gf_report *out, const char **folder, gf_error *error);
gf_status gf_report_parse(const void *data, size_t size, gf_report *out, gf_error *error);

/* Calls `visit` with each result's tree in turn. */
typedef void gf_result_visitor(void *context, const gf_json *result, gf_outcome outcome);
gf_status gf_report_visit(const gf_result *results, size_t count, gf_result_visitor *visit, void *context,
                          gf_error *error);

/* Writes "key":"text", after a comma if one is due; nothing if the text is NULL. Bytes that are not UTF-8 become \xNN.
 */
void gf_report_write_text(gf_buffer *out, const char *key, const char *text);

/* ---- For people (log.c) ---- */

/* What suggested commands need to know. */
typedef struct gf_log_setting {
    const char *program;
    const char *report_folder; /* NULL if no report is written */
} gf_log_setting;

/* A result's causes and then the commands to try, a line each. Whatever a name holds stays inside its line. */
void gf_log_details(gf_buffer *out, const gf_json *result, const gf_log_setting *setting, const char *indent);

/* The whole entry of a case, with colour if `stream` takes it. */
void gf_log_result(gf_buffer *out, const gf_json *result, gf_outcome outcome, const gf_log_setting *setting,
                   FILE *stream);

/* A line that says where the page is, if there is one. */
void gf_log_report_page(gf_buffer *out, const gf_log_setting *setting);

/* The renderer, where the page is, and last "N passed, N failed". */
void gf_log_summary(gf_buffer *out, const gf_report *report, const gf_log_setting *setting);

/* Adds text with its control characters as escapes, and with nothing that a CI runner would take for a command. */
void gf_log_add_text(gf_buffer *out, const char *text);

/* ---- For CI systems (ci.c) ---- */

/* A GitHub Actions workflow command, which marks the case's scene file. */
void gf_print_annotation(gf_buffer *out, const gf_json *result, const gf_log_setting *setting);

gf_status gf_report_save_junit(const gf_report *report, const char *path, const gf_log_setting *setting,
                               gf_error *error);

#endif
