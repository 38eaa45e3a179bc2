/* The peers of the vertex loops: the same formulas, written as a game engine writes them. A vertex is fetched and
 * stored through accessors that are not inlined, and sines come from the C library. */
#ifndef GF_BENCH_PLAIN_LOOPS_H
#define GF_BENCH_PLAIN_LOOPS_H

#include "cocos/grid/effects.h"
#include "cocos/model/skinning.h"

gf_effect plain_waves3d, plain_ripple3d, plain_liquid, plain_twirl;

/* Four weights a vertex. */
gf_skin_kernel plain_skin;

#endif
