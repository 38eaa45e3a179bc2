#include "base/minmax.h"
#include "cocos/grid/effects.h"

#include "cocos/grid/loops.h"
#include "cocos/grid/motion.h"

enum { LIQUID_COLUMNS_A_RUN = 64 };

/* Runs a loop over the effect's rows of some columns: in one go if they are all the rows that the grid has. */
static void sweep_columns(gf_vertex_loop *loop, const gf_grid_view *view, const gf_effect_params *params, int first,
                          int count, float moment)
{
    int columns_a_run = params->rows == view->rows ? count : 1;
    for (int i = first; i < first + count; i += columns_a_run) {
        size_t start = gf_grid_vertex_number(view, i, 0), length = (size_t)columns_a_run * (size_t)(params->rows + 1);
        gf_vertex_run run = {view->original + start, view->current + start, length, i, view->rows + 1, view->rect.x};
        loop(&run, params, moment);
    }
}

static void sweep(gf_vertex_loop *loop, const gf_grid_view *view, const gf_effect_params *params, float moment)
{
    sweep_columns(loop, view, params, 0, params->columns + 1, moment);
}

void gf_effect_waves3d(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    sweep(gf_vertex_loops_for(params->isa)->waves3d, view, params, gf_phase(t, params->waves));
}

/* The border is left as it is. Sweeping whole columns and putting their ends back is faster than stopping at each. */
void gf_effect_liquid(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    gf_vec3 bottom[LIQUID_COLUMNS_A_RUN], top[LIQUID_COLUMNS_A_RUN];
    for (int first = 1; first < params->columns; first += LIQUID_COLUMNS_A_RUN) {
        int count = gf_min_int(params->columns - first, LIQUID_COLUMNS_A_RUN);
        for (int k = 0; k < count; k++) {
            bottom[k] = *gf_grid_vertex(view, first + k, 0);
            top[k] = *gf_grid_vertex(view, first + k, params->rows);
        }
        sweep_columns(gf_vertex_loops_for(params->isa)->liquid, view, params, first, count, gf_phase(t, params->waves));
        for (int k = 0; k < count; k++) {
            *gf_grid_vertex(view, first + k, 0) = bottom[k];
            *gf_grid_vertex(view, first + k, params->rows) = top[k];
        }
    }
}

void gf_effect_waves(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    sweep(gf_vertex_loops_for(params->isa)->waves, view, params, gf_phase(t, params->waves));
}

void gf_effect_ripple3d(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    sweep(gf_vertex_loops_for(params->isa)->ripple3d, view, params, gf_phase(t, params->waves));
}

void gf_effect_twirl(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    sweep(gf_vertex_loops_for(params->isa)->twirl, view, params, gf_cos(GF_PI / 2 + gf_phase(t, params->twirls)));
}

/* A vertex at the very centre stays down, which leaves a pit in the dome, as in the engine. */
static gf_vec3 under_lens(gf_vec3 v, const gf_effect_params *params)
{
    float x = params->position.x - v.x, y = params->position.y - v.y;
    float distance = gf_length(x, y), radius = params->radius;
    if (distance > 0 && distance < radius) {
        float reach = gf_exp(gf_log((radius - distance) / radius) * params->lens_effect) * radius;
        /* This length is `reach` again but for its last bit, which shows. */
        v.z += gf_length(x * (1 / distance) * reach, y * (1 / distance) * reach) * params->lens_effect;
    }
    return v;
}

void gf_effect_lens3d(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    (void)t;
    for (int i = 0; i <= params->columns; i++)
        for (int j = 0; j <= params->rows; j++)
            *gf_grid_vertex(view, i, j) = under_lens(gf_grid_original_vertex(view, i, j), params);
}

void gf_effect_shaky3d(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    (void)t;
    for (int i = 0; i <= params->columns; i++) {
        for (int j = 0; j <= params->rows; j++) {
            gf_vec3 v = gf_grid_original_vertex(view, i, j);
            v.x += gf_jitter(params);
            v.y += gf_jitter(params);
            if (params->shake_z)
                v.z += gf_jitter(params);
            *gf_grid_vertex(view, i, j) = v;
        }
    }
}

static float *along(gf_vec3 *v, bool in_x)
{
    return in_x ? &v->x : &v->y;
}

/* The edge with the lower coordinate leads: it comes towards the eye. On a reused grid that may be either one. */
static void flip(const gf_grid_view *view, bool in_x, float t)
{
    gf_vec3 first = gf_grid_original_vertex(view, 0, 0), last = gf_grid_original_vertex(view, 1, 1);
    int leading = *along(&last, in_x) > *along(&first, in_x) ? 0 : 1;
    float extent = *along(leading == 0 ? &last : &first, in_x);
    float travel = extent - extent * gf_cos(GF_PI * t / 2);
    float lift = fabsf(floorf(extent * gf_sin(GF_PI * t) / 4));

    for (int i = 0; i <= 1; i++) {
        for (int j = 0; j <= 1; j++) {
            gf_vec3 v = gf_grid_original_vertex(view, i, j);
            bool leads = (in_x ? i : j) == leading;
            *along(&v, in_x) = leads ? travel : *along(&v, in_x) - travel;
            v.z += leads ? lift : -lift;
            *gf_grid_vertex(view, i, j) = v;
        }
    }
}

void gf_effect_flip_x3d(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    (void)params;
    flip(view, true, t);
}

void gf_effect_flip_y3d(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    (void)params;
    flip(view, false, t);
}

void gf_effect_page_turn3d(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    sweep(gf_vertex_loops_for(params->isa)->page_turn3d, view, params, t < 0 ? 0 : t);
}
