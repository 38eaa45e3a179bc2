#include "cocos/model/skinning.h"

gf_mat4 gf_skin_matrix(const gf_skin_job *job, size_t vertex)
{
    const uint32_t *joints = job->joints + vertex * job->influences;
    const float *weights = job->weights + vertex * job->influences;
    gf_mat4 sum;
    for (int i = 0; i < 16; i++)
        sum.m[i] = job->palette[joints[0]].m[i] * weights[0];
    for (size_t k = 1; k < job->influences; k++)
        for (int i = 0; i < 16; i++)
            sum.m[i] += job->palette[joints[k]].m[i] * weights[k];
    return sum;
}

/* The columns pair up as the two halves of a vector register do. */
static float row_times(const float *row, gf_vec3 p)
{
    return (row[0] * p.x + row[8] * p.z) + (row[4] * p.y + row[12]);
}

void gf_skin_scalar(const gf_skin_job *job, gf_vec3 *out)
{
    for (size_t v = 0; v < job->vertex_count; v++) {
        gf_mat4 sum = gf_skin_matrix(job, v);
        gf_vec3 p = job->positions[v];
        out[v] = (gf_vec3){row_times(sum.m, p), row_times(sum.m + 1, p), row_times(sum.m + 2, p)};
    }
}

gf_skin_kernel *gf_skin_kernel_for(gf_isa isa)
{
#if defined(__x86_64__)
    if (isa == GF_ISA_AVX2 || isa == GF_ISA_AVX512)
        return gf_skin_avx2;
#elif defined(__aarch64__)
    if (isa == GF_ISA_NEON)
        return gf_skin_neon;
#endif
    (void)isa;
    return gf_skin_scalar;
}

void gf_skin_rest(const gf_skin_job *job, size_t done, gf_vec3 *out)
{
    gf_skin_job rest = *job;
    rest.vertex_count -= done;
    rest.positions += done;
    rest.joints += done * job->influences;
    rest.weights += done * job->influences;
    gf_skin_scalar(&rest, out + done);
}
