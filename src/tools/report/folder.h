/* A report's folder: report.json, index.html, and under cases/ the files of each case that failed. */
#ifndef GF_TOOLS_REPORT_FOLDER_H
#define GF_TOOLS_REPORT_FOLDER_H

#include "tools/report/report.h"

#define GF_REPORT_CASES "cases"
#define GF_REPORT_SIGNATURE "seal"           /* in a case's files; see cases/trust.h */
#define GF_REPORT_CALLBACK "picturesArrived" /* the page's function, which a frame's script calls */

#define GF_PART_OF_THE_REPORT "%s is part of the report that this run would replace; give --report another folder"

/* "cases/effect-twirl-0f3a...": made from the name alone, so it is safe whatever that holds, and shards never clash. */
typedef struct gf_case_files {
    char text[80];
} gf_case_files;

gf_case_files gf_report_case_files(const char *name);

/* Whether a folder under cases/ has a name of that form. */
bool gf_report_is_case_name(const char *name);

/* Makes the folder, and takes out what an earlier report left there. Fails if another's file is in the way. */
gf_status gf_report_begin(const char *folder, gf_error *error);

/* Writes report.json and the page. */
gf_status gf_report_finish(const gf_report *report, const char *folder, gf_error *error);

/* Writes a frame into a case's files: NNNN.png, which is `actual`; NNNN-expected.png and NNNN-difference.png, unless
 * they are NULL; and NNNN.js, with all three, since a page that is opened as a file may not read a picture's pixels. */
gf_status gf_report_add_frame(const char *folder, const char *name, int frame, const gf_image *expected,
                              const gf_image *actual, const gf_image *difference, gf_error *error);

/* Writes any other of a case's files. */
gf_status gf_report_add_file(const char *folder, const char *name, const char *file, const gf_buffer *bytes,
                             gf_error *error);

/* Copies a case's files, if it has any, from one report to another. */
gf_status gf_report_copy_case(const char *from, const char *to, const char *name, gf_error *error);

#endif
