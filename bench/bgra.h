/* llvmpipe's faster, "linear" path, which the GL back end never takes. It needs BGRA targets and textures with no
 * depth, the simplest shader, and short draws. LP_PERF=no_rast_linear turns it off, which shows that it is taken. */
#ifndef GF_BENCH_BGRA_H
#define GF_BENCH_BGRA_H

#include "drawing.h"

/* Prints a row. The frames must have indexed, textured, untinted draws with no tests, and few images and targets. */
gf_status bench_race_bgra(bench *run, const char *name, double target, bench_frames frames, gf_error *error);

#endif
