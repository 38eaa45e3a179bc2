/* The scalar vertex loops, which define the vertices. */
#include "cocos/grid/loops.h"

#include "cocos/grid/motion.h"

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

gf_page gf_page_at(const gf_vertex_run *run, const gf_effect_params *params, float t)
{
    float late = t > 0.25f ? t - 0.25f : 0, root = sqrtf(t);
    float angle = params->page_swings ? GF_PI / 2 * (root > 0.5f ? root : 1 - root) : GF_PI / 2 - GF_PI / 2 * root;
    float swing = (float)((2 - t) * M_PI); /* in doubles, as the engine has it here alone */
    return (gf_page){.spine = params->page_swings ? run->left : 0,
                     .apex = -100 - late * late * 500,
                     .sine = gf_sin(angle),
                     .cosine = gf_cos(angle),
                     .swing_sine = gf_sin(swing),
                     .swing_cosine = gf_cos(swing)};
}

static gf_vec3 wrap_round_cone(const gf_page *page, float x, float y)
{
    float distance = gf_length(x, y - page->apex);
    if (page->sine == 0) /* the cone has closed to a line; the engine gives NaN here, and this is the limit */
        return (gf_vec3){0, distance + page->apex, 0};
    float radius = distance * page->sine, turn = gf_asin(x / distance) / page->sine;
    float rise = radius * (1 - gf_cos(turn));
    return (gf_vec3){turn <= GF_PI ? radius * gf_sin(turn) : 0, distance + page->apex - rise * page->sine,
                     rise * page->cosine};
}

static void page_turn3d(const gf_vertex_run *run, const gf_effect_params *params, float t)
{
    gf_page page = gf_page_at(run, params, t);
    for (size_t k = 0; k < run->count; k++) {
        gf_vec3 v = wrap_round_cone(&page, run->original[k].x - page.spine, run->original[k].y);
        if (params->page_swings) {
            /* Not a true rotation: z takes the x that has already been turned. */
            v.x = v.z * page.swing_sine + v.x * page.swing_cosine;
            v.z = v.z * page.swing_cosine - v.x * page.swing_sine;
            v.x += page.spine;
        }
        v.z /= GF_PAGE_FLATTENING;
        v.z = v.z < GF_PAGE_LEAST_Z ? GF_PAGE_LEAST_Z : v.z;
        run->current[k] = v;
    }
}

const gf_vertex_loops gf_vertex_loops_scalar = {waves3d, liquid, waves, ripple3d, twirl, page_turn3d};

const gf_vertex_loops *gf_vertex_loops_for(gf_isa isa)
{
#if defined(__x86_64__)
    if (isa != GF_ISA_SCALAR && gf_isa_available(GF_ISA_AVX2))
        return &gf_vertex_loops_avx2;
#endif
    (void)isa;
    return &gf_vertex_loops_scalar;
}
