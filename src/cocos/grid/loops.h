/* The vertex loops that take a sine for each vertex, with one table for each instruction set. */
#ifndef GF_COCOS_GRID_LOOPS_H
#define GF_COCOS_GRID_LOOPS_H

#include "cocos/grid/effects.h"

/* Vertices of a mesh that follow one another in memory: the lower part of a column, or several whole ones. */
typedef struct gf_vertex_run {
    const gf_vec3 *original;
    gf_vec3 *current;
    size_t count;
    int column;        /* at whose foot it starts */
    int column_height; /* in vertices */
    float left;        /* of the grid's rect */
} gf_vertex_run;

/* `moment` is all that a loop needs of the time: its gf_phase; for Twirl how far it has swung, from -1 to 1; and for
 * PageTurn3D the time itself. */
typedef void gf_vertex_loop(const gf_vertex_run *run, const gf_effect_params *params, float moment);

typedef struct gf_vertex_loops {
    gf_vertex_loop *waves3d, *liquid, *waves, *ripple3d, *twirl, *page_turn3d;
} gf_vertex_loops;

/* A page is wrapped round a cone whose apex is at (spine, apex), and may then be swung about the spine. */
typedef struct gf_page {
    float spine, apex;
    float sine, cosine; /* of the cone's half-angle */
    float swing_sine, swing_cosine;
} gf_page;

#define GF_PAGE_FLATTENING 7.0f
#define GF_PAGE_LEAST_Z 0.5f

gf_page gf_page_at(const gf_vertex_run *run, const gf_effect_params *params, float t);

extern const gf_vertex_loops gf_vertex_loops_scalar, gf_vertex_loops_avx2;

const gf_vertex_loops *gf_vertex_loops_for(gf_isa isa);

#endif
