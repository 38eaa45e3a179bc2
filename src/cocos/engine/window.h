/* The window as an engine sees it: its sizes in points and in pixels, and its projections. */
#ifndef GF_COCOS_ENGINE_WINDOW_H
#define GF_COCOS_ENGINE_WINDOW_H

#include "cocos/engine/rules.h"

enum { GF_FLAT_DEPTH = 1024 }; /* the "2d" projection keeps z from minus this to this */

typedef struct gf_window {
    gf_rules rules;
    gf_projection projection;
    bool has_camera;
    gf_mat4 camera_projection, camera_view;
    gf_vec2 size;        /* in points */
    float content_scale; /* an image's pixels to a point */
    gf_vec2 scaled_size; /* size * content_scale */
    gf_viewport frame_viewport, grab_viewport;
    int texture_width, texture_height; /* of a grab: the off-screen texture that a grid's node is drawn into */
} gf_window;

static inline bool gf_rect_is_zero(gf_rect rect)
{
    return rect.x == 0 && rect.y == 0 && rect.width == 0 && rect.height == 0;
}

/* The least power of two that is not below `side`, up to GF_TEXTURE_SIDE_MAX. */
enum { GF_TEXTURE_SIDE_MAX = 1 << 30 };
int gf_texture_side(float side);

/* Checks the sizes, and writes out those that the descriptor leaves at 0. */
gf_status gf_window_make(gf_stage_desc *desc, gf_rules rules, gf_window *out, gf_error *error);

/* What a new grid covers, on a node with that grid_rect. */
gf_rect gf_window_grid_rect(const gf_window *window, gf_rect chosen);

/* The director's matrices. */
typedef struct gf_view_matrices {
    gf_mat4 projection, view;
    gf_mat4 first_view; /* until a frame's first blit: from 3.17 the default camera's, which differs in a last bit */
} gf_view_matrices;

gf_view_matrices gf_window_view(const gf_window *window, bool has_models);

#endif
