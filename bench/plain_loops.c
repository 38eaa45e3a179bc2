#include "plain_loops.h"

#include "cocos/grid/motion.h"

__attribute__((noinline)) static gf_vec3 get_vertex(const gf_grid_view *view, int i, int j)
{
    return gf_grid_original_vertex(view, i, j);
}

__attribute__((noinline)) static void set_vertex(const gf_grid_view *view, int i, int j, const gf_vec3 *v)
{
    *gf_grid_vertex(view, i, j) = *v;
}

static float wave(const gf_effect_params *params, float angle)
{
    return sinf(angle) * params->amplitude * params->amplitude_rate;
}

void plain_waves3d(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    float phase = gf_phase(t, params->waves);
    for (int i = 0; i <= params->columns; i++) {
        for (int j = 0; j <= params->rows; j++) {
            gf_vec3 v = get_vertex(view, i, j);
            v.z += wave(params, phase + (v.y + v.x) * GF_WAVE_PER_POINT);
            set_vertex(view, i, j, &v);
        }
    }
}

void plain_ripple3d(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    float phase = gf_phase(t, params->waves);
    for (int i = 0; i <= params->columns; i++) {
        for (int j = 0; j <= params->rows; j++) {
            gf_vec3 v = get_vertex(view, i, j);
            float inside = params->radius - gf_length(params->position.x - v.x, params->position.y - v.y);
            if (inside > 0) {
                float share = inside / params->radius;
                v.z += wave(params, phase + inside * GF_RIPPLE_PER_POINT) * (share * share);
            }
            set_vertex(view, i, j, &v);
        }
    }
}

void plain_liquid(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    float phase = gf_phase(t, params->waves);
    for (int i = 1; i < params->columns; i++) {
        for (int j = 1; j < params->rows; j++) {
            gf_vec3 v = get_vertex(view, i, j);
            v.x += wave(params, phase + v.x * GF_WAVE_PER_POINT);
            v.y += wave(params, phase + v.y * GF_WAVE_PER_POINT);
            set_vertex(view, i, j, &v);
        }
    }
}

void plain_twirl(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    float swing = cosf(GF_PI / 2 + gf_phase(t, params->twirls)), strength = gf_twirl_strength(params);
    for (int i = 0; i <= params->columns; i++) {
        for (int j = 0; j <= params->rows; j++) {
            gf_vec3 v = get_vertex(view, i, j);
            float cells = gf_length((float)i - (float)params->columns / 2, (float)j - (float)params->rows / 2);
            float angle = cells * swing * strength, sine = sinf(angle), cosine = cosf(angle);
            float x = v.x - params->position.x, y = v.y - params->position.y;
            v.x = params->position.x + (y * sine + x * cosine);
            v.y = params->position.y + (y * cosine - x * sine);
            set_vertex(view, i, j, &v);
        }
    }
}

/* As a skinning shader does it: blend the bones' matrices, and then move the vertex. */
void plain_skin(const gf_skin_job *job, gf_vec3 *out)
{
    for (size_t k = 0; k < job->vertex_count; k++) {
        float m[16] = {0};
        for (size_t slot = 4 * k; slot < 4 * k + 4; slot++)
            for (int entry = 0; entry < 16; entry++)
                m[entry] += job->palette[job->joints[slot]].m[entry] * job->weights[slot];
        gf_vec3 p = job->positions[k];
        out[k] = (gf_vec3){m[0] * p.x + m[4] * p.y + m[8] * p.z + m[12], m[1] * p.x + m[5] * p.y + m[9] * p.z + m[13],
                           m[2] * p.x + m[6] * p.y + m[10] * p.z + m[14]};
    }
}
