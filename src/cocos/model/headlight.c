#include "cocos/model/headlight.h"

#include <math.h>

static gf_direction cross(gf_direction a, gf_direction b)
{
    return (gf_direction){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static gf_direction between(gf_vec3 from, gf_vec3 to)
{
    return (gf_direction){(double)to.x - from.x, (double)to.y - from.y, (double)to.z - from.z};
}

gf_normal_matrix gf_normal_matrix_of(const gf_mat4 *matrix)
{
    const float *m = matrix->m;
    gf_direction x = {m[0], m[1], m[2]}, y = {m[4], m[5], m[6]}, z = {m[8], m[9], m[10]};
    return (gf_normal_matrix){{cross(y, z), cross(z, x), cross(x, y)}};
}

static gf_direction turn(const gf_normal_matrix *matrix, gf_direction n)
{
    gf_direction a = matrix->columns[0], b = matrix->columns[1], c = matrix->columns[2];
    return (gf_direction){a.x * n.x + b.x * n.y + c.x * n.z, a.y * n.x + b.y * n.y + c.y * n.z,
                          a.z * n.x + b.z * n.y + c.z * n.z};
}

/* Both sides of a face are lit alike. */
static float light_on(gf_direction normal, const gf_normal_matrix *model_view)
{
    gf_direction n = turn(model_view, normal);
    double length = sqrt(n.x * n.x + n.y * n.y + n.z * n.z);
    return length > 0 && isfinite(length) ? GF_AMBIENT_LIGHT + (1 - GF_AMBIENT_LIGHT) * (float)(fabs(n.z) / length) : 1;
}

void gf_headlight_faces(const gf_vec3 *corners, size_t count, const gf_normal_matrix *model_view, float *light)
{
    for (size_t v = 0; v + 2 < count; v += 3) {
        gf_direction normal = cross(between(corners[v], corners[v + 1]), between(corners[v], corners[v + 2]));
        light[v] = light[v + 1] = light[v + 2] = light_on(normal, model_view);
    }
}

void gf_headlight_vertices(const gf_headlight_job *job, gf_isa isa, float *light)
{
    size_t v = 0;
#if defined(__x86_64__)
    if (isa == GF_ISA_AVX2 || isa == GF_ISA_AVX512)
        v = gf_headlight_avx2(job, light);
#endif
    (void)isa;
    for (gf_normal_matrix matrix = job->frame; v < job->vertex_count; v++) {
        if (job->skin) {
            gf_mat4 sum = gf_skin_matrix(job->skin, v);
            matrix = gf_normal_matrix_of(&sum);
        }
        gf_vec3 normal = job->normals[v];
        light[v] = light_on(turn(&matrix, (gf_direction){normal.x, normal.y, normal.z}), &job->model_view);
    }
}
