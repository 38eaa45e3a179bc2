/* The headlight's strength at each vertex: the loop, once for each instruction set. */
#ifndef GF_COCOS_MODEL_HEADLIGHT_H
#define GF_COCOS_MODEL_HEADLIGHT_H

#include "cocos/model/skinning.h"

/* What is left of a colour seen edge on, so that a shape keeps its outline against black. */
#define GF_AMBIENT_LIGHT 0.25f

/* Doubles, as a model in kilometres or in microns would take a float's cross products out of range. */
typedef struct gf_direction {
    double x, y, z;
} gf_direction;

/* A matrix's cofactors, which keep a normal square to its surface under any scale. */
typedef struct gf_normal_matrix {
    gf_direction columns[3];
} gf_normal_matrix;

gf_normal_matrix gf_normal_matrix_of(const gf_mat4 *matrix);

typedef struct gf_headlight_job {
    size_t vertex_count;
    const gf_vec3 *normals;
    const gf_skin_job *skin; /* if NULL, `frame` turns every normal */
    gf_normal_matrix frame, model_view;
} gf_headlight_job;

/* Writes a level for each vertex. `isa` is a real set, from gf_isa_resolve; the scalar code defines the bits. */
void gf_headlight_vertices(const gf_headlight_job *job, gf_isa isa, float *light);

/* The same for separate triangles with no normals. */
void gf_headlight_faces(const gf_vec3 *corners, size_t count, const gf_normal_matrix *model_view, float *light);

/* Lights whole groups of four vertices, and returns how many vertices that was. */
size_t gf_headlight_avx2(const gf_headlight_job *job, float *light);

#endif
