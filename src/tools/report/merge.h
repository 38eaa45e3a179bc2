/* Joining the reports of a run's shards into the report that one machine would have written. */
#ifndef GF_TOOLS_REPORT_MERGE_H
#define GF_TOOLS_REPORT_MERGE_H

#include "tools/report/report.h"

/* Fails if the merged report would replace one of `paths`, or any other shard's. */
gf_status gf_merge_check_folder(const char *const *paths, size_t count, const char *folder, gf_error *error);

/* Fails, before it writes anything, unless the reports are each shard of one run exactly once. It then copies the
 * cases' files into `folder`, for gf_report_finish to complete. Free *out in any case. */
gf_status gf_report_merge(const char *const *paths, size_t count, const char *folder, gf_report *out, gf_error *error);

#endif
