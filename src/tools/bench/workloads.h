/* Input for timing a vertex loop alone, with no stage. */
#ifndef GF_TOOLS_BENCH_WORKLOADS_H
#define GF_TOOLS_BENCH_WORKLOADS_H

#include "base/memory.h"
#include "cocos/action/types.h"
#include "cocos/model/skinning.h"

/* An effect's default keys for the whole of a grid, with a generator and a permutation that live in the arena. */
gf_status gf_effect_workload(gf_arena *arena, const gf_action_type *type, const gf_grid_view *grid, gf_isa isa,
                             gf_effect_params *out, gf_error *error);

/* The original vertices of a grid, each bound to four of 64 bones. Its arrays live in the arena. */
gf_status gf_skin_workload(gf_arena *arena, const gf_grid_view *grid, gf_skin_job *out, gf_error *error);

/* A time for the nth call. Any few calls in a row are spread over the effect, since its cost may vary with the time. */
float gf_workload_time(size_t call);

#endif
