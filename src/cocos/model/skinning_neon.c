/* A matrix is four registers, one for each column. */
#include "cocos/model/skinning.h"

#include <arm_neon.h>

void gf_skin_neon(const gf_skin_job *job, gf_vec3 *out)
{
    size_t v = 0;
    for (; v + 1 < job->vertex_count; v++) {
        const uint32_t *joints = job->joints + v * job->influences;
        const float *weights = job->weights + v * job->influences;
        float32x4_t sum[4];
        for (int c = 0; c < 4; c++)
            sum[c] = vmulq_n_f32(vld1q_f32(job->palette[joints[0]].m + 4 * c), weights[0]);
        for (size_t k = 1; k < job->influences; k++)
            for (int c = 0; c < 4; c++)
                sum[c] = vaddq_f32(sum[c], vmulq_n_f32(vld1q_f32(job->palette[joints[k]].m + 4 * c), weights[k]));
        gf_vec3 p = job->positions[v];
        float32x4_t xz = vaddq_f32(vmulq_n_f32(sum[0], p.x), vmulq_n_f32(sum[2], p.z));
        /* The store spills one float, which the next vertex overwrites. */
        vst1q_f32(&out[v].x, vaddq_f32(xz, vaddq_f32(vmulq_n_f32(sum[1], p.y), sum[3])));
    }
    gf_skin_rest(job, v, out);
}
