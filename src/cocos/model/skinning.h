/* Linear blend skinning: the vertex loop, once for each instruction set. */
#ifndef GF_COCOS_MODEL_SKINNING_H
#define GF_COCOS_MODEL_SKINNING_H

#include <goldframe/base.h>

typedef struct gf_skin_job {
    size_t vertex_count;
    size_t influences; /* for each vertex; at least 1 */
    const gf_vec3 *positions;
    const uint32_t *joints; /* vertex_count * influences */
    const float *weights;   /* likewise */
    const gf_mat4 *palette; /* fastest if it starts on a cache line */
} gf_skin_job;

/* Writes vertex_count positions, which must not overlap the job's. The scalar kernel defines the bits. */
typedef void gf_skin_kernel(const gf_skin_job *job, gf_vec3 *out);

gf_skin_kernel gf_skin_scalar, gf_skin_avx2, gf_skin_neon;

/* `isa` is a real set, from gf_isa_resolve. */
gf_skin_kernel *gf_skin_kernel_for(gf_isa isa);

/* The weighted sum of one vertex's matrices. */
gf_mat4 gf_skin_matrix(const gf_skin_job *job, size_t vertex);

/* For vector kernels, which move four floats at a time and so must stop short: skins all after the first `done`. */
void gf_skin_rest(const gf_skin_job *job, size_t done, gf_vec3 *out);

#endif
