/* Pictures for the benchmarks, made in code. The caller destroys them. */
#ifndef GF_BENCH_ART_H
#define GF_BENCH_ART_H

#include <goldframe/image.h>

/* Opaque, and like a photograph in its statistics: detail at every scale, and a little grain. */
gf_status bench_photo(int width, int height, gf_image **out, gf_error *error);

/* A disc of that photograph with a soft rim, premultiplied. */
gf_status bench_ball(int side, gf_image **out, gf_error *error);

#endif
