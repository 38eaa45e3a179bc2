/* Making the frames in a failed run's report the goldens, without drawing them again. */
#ifndef GF_TOOLS_SUITE_ACCEPT_H
#define GF_TOOLS_SUITE_ACCEPT_H

#include "oracle/golden/golden.h"
#include "tools/cases/readers.h"
#include "tools/report/report.h"

/* Finds a result by its name, and failing that by its case's path. */
gf_status gf_report_find(const gf_report *report, const char *typed, size_t *index, gf_error *error);

/* `root`, unless it is NULL, is where the suite lies now, in place of the path that was checked; without it, trust.h
 * limits where that path may lead.
 *
 * The report is not trusted. All of a case is tested before any of it is written; it must lie inside the root, with the
 * scene and assets that the report was made from; and which files are written follows from that scene alone. */
gf_status gf_accept_case(const char *report_folder, const gf_result *result, const char *root, gf_readers *readers,
                         gf_golden_changes *changes, gf_error *error);

#endif
