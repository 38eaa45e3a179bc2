/* A plugin with a skinning loop of your own, to race against goldframe's on any model.
 * usage: goldframe race MODEL --plugin skinning_plugin.so */
#include <goldframe/plugin.h>

/* Moves the vertex by each bone, and blends the results. Influences that weigh nothing are passed over. */
static void skin(const gf_vertex_job *job)
{
    const gf_skinning *skinning = job->user;
    const gf_vec3 *original = job->original;
    gf_vec3 *current = job->current;
    for (size_t k = 0; k < job->vertex_count; k++) {
        gf_vec3 from = original[k], sum = {0, 0, 0};
        for (size_t i = k * skinning->influences; i < (k + 1) * skinning->influences; i++) {
            float weight = skinning->weights[i];
            if (weight == 0)
                continue;
            const float *m = skinning->palette[skinning->joints[i]].m;
            sum.x += weight * (m[0] * from.x + m[4] * from.y + m[8] * from.z + m[12]);
            sum.y += weight * (m[1] * from.x + m[5] * from.y + m[9] * from.z + m[13]);
            sum.z += weight * (m[2] * from.x + m[6] * from.y + m[10] * from.z + m[14]);
        }
        current[k] = sum;
    }
}

GF_PLUGIN(plugin)
{
    gf_loop_desc loop = gf_loop_defaults();
    loop.name = "skip_zeros";
    loop.run = skin;
    gf_plugin_add_loop(plugin, &loop);
}
