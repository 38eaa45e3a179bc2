/* Proves that a source repeats, before its frames become goldens. */
#ifndef GF_ORACLE_GOLDEN_REPEAT_H
#define GF_ORACLE_GOLDEN_REPEAT_H

#include "oracle/golden/sum_builder.h"

/* As gf_sum_builder_play of every frame, but twice, for a sequential source that gives images. If the runs differ, it
 * sets the source's fault, and the error names the first frame, the region and the usual causes. */
gf_status gf_sum_builder_play_twice(gf_sum_builder *builder, gf_error *error);

#endif
