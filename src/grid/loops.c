/* The scalar vertex loops, which define the vertices. */
#include "grid/loops.h"

#include "grid/motion.h"

static void waves3d(const gf_vertex_run *run, const gf_effect_params *params, float phase)
{
    for (size_t k = 0; k < run->count; k++) {
        gf_vec3 v = run->original[k];
        v.z += gf_wave(params, phase + (v.y + v.x) * GF_WAVE_PER_POINT);
        run->current[k] = v;
    }
}

static void liquid(const gf_vertex_run *run, const gf_effect_params *params, float phase)
{
    for (size_t k = 0; k < run->count; k++) {
        gf_vec3 v = run->original[k];
        v.x += gf_wave(params, phase + v.x * GF_WAVE_PER_POINT);
        v.y += gf_wave(params, phase + v.y * GF_WAVE_PER_POINT);
        run->current[k] = v;
    }
}

/* The names are the engine's: "vertical" moves x. And y follows the x that has been moved. */
static void waves(const gf_vertex_run *run, const gf_effect_params *params, float phase)
{
    for (size_t k = 0; k < run->count; k++) {
        gf_vec3 v = run->original[k];
        if (params->vertical)
            v.x += gf_wave(params, phase + v.y * GF_WAVE_PER_POINT);
        if (params->horizontal)
            v.y += gf_wave(params, phase + v.x * GF_WAVE_PER_POINT);
        run->current[k] = v;
    }
}

static void ripple3d(const gf_vertex_run *run, const gf_effect_params *params, float phase)
{
    for (size_t k = 0; k < run->count; k++) {
        gf_vec3 v = run->original[k];
        float distance = gf_length(params->position.x - v.x, params->position.y - v.y);
        if (distance < params->radius) {
            float inside = params->radius - distance, share = inside / params->radius;
            v.z += gf_wave(params, phase + inside * GF_RIPPLE_PER_POINT) * (share * share);
        }
        run->current[k] = v;
    }
}

/* The turn is about `position`, but grows with the distance in cells from the middle of the grid. */
static void twirl(const gf_vertex_run *run, const gf_effect_params *params, float swing)
{
    float strength = gf_twirl_strength(params);
    gf_vec2 centre = params->position;
    int i = run->column, j = 0;
    for (size_t k = 0; k < run->count; k++) {
        float cells = gf_length((float)i - (float)params->columns / 2, (float)j - (float)params->rows / 2);
        float angle = cells * swing * strength, sine = gf_sin(angle), cosine = gf_cos(angle);
        gf_vec3 v = run->original[k];
        float x = v.x - centre.x, y = v.y - centre.y;
        run->current[k] = (gf_vec3){centre.x + (y * sine + x * cosine), centre.y + (y * cosine - x * sine), v.z};
        if (++j == run->column_height) {
            j = 0;
            i++;
        }
    }
}

const gf_vertex_loops gf_vertex_loops_scalar = {waves3d, liquid, waves, ripple3d, twirl};

const gf_vertex_loops *gf_vertex_loops_for(gf_isa isa)
{
#if defined(__x86_64__)
    if (isa != GF_ISA_SCALAR && gf_isa_available(GF_ISA_AVX2))
        return &gf_vertex_loops_avx2;
#endif
    (void)isa;
    return &gf_vertex_loops_scalar;
}
