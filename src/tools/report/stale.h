/* Clearing away an earlier run's results, and nothing else. Goldframe knows its own files by how they begin, so this
 * works on a report that was copied, cut short by a kill, or written by an older release. */
#ifndef GF_TOOLS_REPORT_STALE_H
#define GF_TOOLS_REPORT_STALE_H

#include "base/error.h"

/* Removes report.json and the page from the folder, and the JUnit file; either path may be NULL. It fails if another
 * file has one of those names, but still removes those that are goldframe's. */
gf_status gf_report_clear_verdict(const char *folder, const char *junit, gf_error *error);

/* Removes the pictures of the cases that failed before. */
gf_status gf_report_clear_cases(const char *folder, gf_error *error);

/* Whether gf_report_clear_cases would empty the folder `path`. */
bool gf_report_would_clear(const char *folder, const char *path);

#endif
