/* A comparison as a report like that of check, in which each pair of pictures is a case. */
#ifndef GF_TOOLS_DIFF_DIFF_REPORT_H
#define GF_TOOLS_DIFF_DIFF_REPORT_H

#include "oracle/golden/golden.h"
#include "tools/diff/diff.h"
#include "tools/report/report.h"

#define GF_DIFF_MODE "diff" /* as a report's mode */

/* Call this before the comparison, so that an earlier report inside an input is not taken for its pictures. */
gf_status gf_diff_begin_report(const gf_diff *diff, const char *folder, gf_error *error);

/* Fills an empty report, whose names last as long as `diff`. Unless `folder` is NULL, it gets the files of each pair
 * that failed. */
gf_status gf_diff_report(const gf_diff *diff, const char *folder, gf_report *report, gf_error *error);

/* Makes a failed pair's picture under `root` what the other folder had: it is replaced, added or deleted (accept.c).
 *
 * The report is not trusted. The picture must be as the comparison found it, and no link or ".." may lead to it. */
gf_status gf_accept_picture(const char *report_folder, const gf_result *result, const char *root,
                            gf_golden_changes *changes, gf_error *error);

#endif
