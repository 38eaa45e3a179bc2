#include "cocos/grid/effects.h"

#include "cocos/grid/motion.h"

enum { CORNERS = 4 };

typedef enum fade_direction { FADE_TO_TOP_RIGHT, FADE_TO_BOTTOM_LEFT, FADE_UP, FADE_DOWN } fade_direction;

/* Puts a tile back in its original place, and returns its corners: bottom left and right, then top left and right. */
static gf_vec3 *restore_tile(const gf_grid_view *view, int i, int j)
{
    gf_grid_set_tile(view, i, j, gf_grid_original_tile(view, i, j));
    return &view->current[CORNERS * gf_grid_tile_number(view, i, j)];
}

static void turn_off_tile(const gf_grid_view *view, int i, int j)
{
    gf_grid_set_tile(view, i, j, (gf_tile){0});
}

static void move_tile(const gf_grid_view *view, int i, int j, gf_vec3 by)
{
    gf_vec3 *corners = restore_tile(view, i, j);
    for (int k = 0; k < CORNERS; k++)
        corners[k] = (gf_vec3){corners[k].x + by.x, corners[k].y + by.y, corners[k].z + by.z};
}

void gf_effect_shaky_tiles3d(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    (void)t;
    for (int i = 0; i < params->columns; i++) {
        for (int j = 0; j < params->rows; j++) {
            gf_vec3 *corners = restore_tile(view, i, j);
            for (int k = 0; k < CORNERS; k++)
                corners[k].x += gf_jitter(params);
            for (int k = 0; k < CORNERS; k++)
                corners[k].y += gf_jitter(params);
            for (int k = 0; params->shake_z && k < CORNERS; k++)
                corners[k].z += gf_jitter(params);
        }
    }
}

/* A shattering is one shake that is then left alone. */
void gf_effect_shattered_tiles3d(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    gf_effect_shaky_tiles3d(view, params, t);
}

void gf_effect_permute(uint32_t *permutation, size_t count, gf_random *random)
{
    for (size_t k = 0; k < count; k++)
        permutation[k] = (uint32_t)k;
    for (size_t left = count; left > 0; left--) {
        uint32_t *chosen = &permutation[gf_random_next(random) % left], last = permutation[left - 1];
        permutation[left - 1] = *chosen;
        *chosen = last;
    }
}

void gf_effect_shuffle_tiles(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    const uint32_t *goal = params->permutation;
    for (int i = 0; i < params->columns; i++) {
        for (int j = 0; j < params->rows; j++, goal++) {
            int across = (int)*goal / params->rows - i, up = (int)*goal % params->rows - j;
            gf_vec3 by = {truncf((float)across * t * view->step.x), truncf((float)up * t * view->step.y), 0};
            move_tile(view, i, j, by);
        }
    }
}

void gf_effect_turn_off_tiles(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    int count = params->columns * params->rows;
    float off = truncf(t * (float)count);
    for (int k = 0; k < count; k++) {
        int tile = (int)params->permutation[k];
        if ((float)k < off)
            turn_off_tile(view, tile / params->rows, tile % params->rows);
        else
            restore_tile(view, tile / params->rows, tile % params->rows);
    }
}

/* 0 is off, and 1 or more is whole. */
static float faded_size(const gf_effect_params *params, fade_direction direction, int i, int j, float t)
{
    bool diagonal = direction == FADE_TO_TOP_RIGHT || direction == FADE_TO_BOTTOM_LEFT;
    bool outward = direction == FADE_TO_TOP_RIGHT || direction == FADE_UP;
    float progress = outward ? t : 1 - t;
    float front = (diagonal ? (float)params->columns * progress : 0) + (float)params->rows * progress;
    float place = (float)(diagonal ? i + j : j);
    if (direction == FADE_DOWN && j == 0 && params->last_row_fades)
        place = 0.1f;

    float above = outward ? place : front, below = outward ? front : place;
    return below == 0 ? 1 : gf_pow(above / below, 6);
}

static void shrink_tile(gf_vec3 *corners, gf_vec2 inset)
{
    for (int k = 0; k < CORNERS; k++) {
        corners[k].x += k % 2 == 0 ? inset.x : -inset.x;
        corners[k].y += k < 2 ? inset.y : -inset.y;
    }
}

static void fade_out(const gf_grid_view *view, const gf_effect_params *params, fade_direction direction, float t)
{
    gf_vec2 half = {direction == FADE_UP || direction == FADE_DOWN ? 0 : view->step.x / 2, view->step.y / 2};
    for (int i = 0; i < params->columns; i++) {
        for (int j = 0; j < params->rows; j++) {
            float size = faded_size(params, direction, i, j, t);
            if (size == 0)
                turn_off_tile(view, i, j);
            else if (size < 1)
                shrink_tile(restore_tile(view, i, j), (gf_vec2){half.x * (1 - size), half.y * (1 - size)});
            else
                restore_tile(view, i, j);
        }
    }
}

void gf_effect_fade_out_tr_tiles(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    fade_out(view, params, FADE_TO_TOP_RIGHT, t);
}

void gf_effect_fade_out_bl_tiles(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    fade_out(view, params, FADE_TO_BOTTOM_LEFT, t);
}

void gf_effect_fade_out_up_tiles(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    fade_out(view, params, FADE_UP, t);
}

void gf_effect_fade_out_down_tiles(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    fade_out(view, params, FADE_DOWN, t);
}

/* Unlike the other waves, this one replaces z. */
void gf_effect_waves_tiles3d(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    float phase = gf_phase(t, params->waves);
    for (int i = 0; i < params->columns; i++) {
        for (int j = 0; j < params->rows; j++) {
            gf_vec3 *corners = restore_tile(view, i, j);
            float z = gf_wave(params, phase + (corners[0].y + corners[0].x) * GF_WAVE_PER_POINT);
            for (int k = 0; k < CORNERS; k++)
                corners[k].z = z;
        }
    }
}

void gf_effect_jump_tiles3d(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    float even = gf_wave(params, gf_phase(t, params->jumps));
    float odd = gf_wave(params, GF_PI * (t * (float)params->jumps * 2 + 1));
    for (int i = 0; i < params->columns; i++)
        for (int j = 0; j < params->rows; j++)
            move_tile(view, i, j, (gf_vec3){0, 0, (i + j) % 2 == 0 ? even : odd});
}

void gf_effect_split_rows(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    float distance = params->split_distance.x * t;
    for (int j = 0; j < params->rows; j++)
        move_tile(view, 0, j, (gf_vec3){j % 2 == 0 ? -distance : distance, 0, 0});
}

void gf_effect_split_cols(const gf_grid_view *view, const gf_effect_params *params, float t)
{
    float distance = params->split_distance.y * t;
    for (int i = 0; i < params->columns; i++)
        move_tile(view, i, 0, (gf_vec3){0, i % 2 == 0 ? -distance : distance, 0});
}
