/* The vertex loops that take a sine for each vertex, with one table for each instruction set. */
#ifndef GF_GRID_LOOPS_H
#define GF_GRID_LOOPS_H

#include "grid/effects.h"

/* Vertices of a mesh that follow one another in memory: the lower part of a column, or several whole ones. */
typedef struct gf_vertex_run {
    const gf_vec3 *original;
    gf_vec3 *current;
    size_t count;
    int column;        /* at whose foot it starts */
    int column_height; /* in vertices */
} gf_vertex_run;

/* `moment` is all that a loop needs of the time: its gf_phase, or for Twirl how far it has swung, from -1 to 1. */
typedef void gf_vertex_loop(const gf_vertex_run *run, const gf_effect_params *params, float moment);

typedef struct gf_vertex_loops {
    gf_vertex_loop *waves3d, *liquid, *waves, *ripple3d, *twirl;
} gf_vertex_loops;

extern const gf_vertex_loops gf_vertex_loops_scalar, gf_vertex_loops_avx2;

const gf_vertex_loops *gf_vertex_loops_for(gf_isa isa);

#endif
