/* A stage: a tree of nodes, the actions that run on them, a clock and a random generator.
 *
 *     gf_stage_create(&desc, &stage, &error);
 *     ... make nodes (node.h) and run actions on them (action.h) ...
 *     for (;;) {
 *         gf_stage_tick(stage, 1.0f / 60, &error);
 *         gf_stage_draw(stage, list, &error);
 *         gf_renderer_draw(renderer, list, frame, &error);
 *     }
 *
 * Stages share nothing that changes, so each may have a thread of its own. */
#ifndef GOLDFRAME_STAGE_H
#define GOLDFRAME_STAGE_H

#include "draw.h"

typedef struct gf_stage gf_stage;

/* Whose behaviour to follow. */
typedef enum gf_engine {
    GF_ENGINE_DEFAULT = 0, /* 2.0.2 for a stage; for a scene file, the one that it names */
    GF_ENGINE_2_0_2 = 1,
    GF_ENGINE_3_17 = 2,
    GF_ENGINE_4_0 = 3,
    GF_ENGINE_AXMOL_2 = 4
} gf_engine;

typedef enum gf_projection { GF_PROJECTION_3D = 0, GF_PROJECTION_2D = 1 } gf_projection;

/* A perspective camera, in the root's space, in place of the director's. All zero is none. */
typedef struct gf_camera {
    gf_vec3 eye, target;
    gf_vec3 up;          /* all zero: y, or for a view straight down or up, the way that keeps x to the right */
    float fov;           /* degrees, from the bottom of the window to its top */
    float z_near, z_far; /* 0: a hundredth of the distance to the target, and a hundred times it */
} gf_camera;

typedef struct gf_stage_desc {
    gf_engine engine;
    int width, height;             /* the window, in points */
    int frame_width, frame_height; /* from 3.17: the pixels that the window is stretched to fill; 0 is one a point */
    float content_scale;           /* from 3.17: the pixels of an image that make one point */
    gf_projection projection;
    gf_camera camera; /* needs GF_PROJECTION_3D */
    gf_color background;
    uint32_t seed;   /* of the generator, which is glibc's rand() */
    gf_isa isa;      /* for the vertex loops */
    bool depth_test; /* for sprites, colour layers and grids; models always use it */
} gf_stage_desc;

/* Cocos2d-x 2.0.2 in a black window of 480x320. */
static inline gf_stage_desc gf_stage_defaults(void)
{
    gf_stage_desc desc = GF_ZERO;
    desc.width = 480;
    desc.height = 320;
    desc.content_scale = 1;
    desc.background.a = 255;
    desc.seed = 1;
    return desc;
}

/* desc may be NULL for the defaults. The caller frees *out with gf_stage_destroy, but never from a callback. */
GF_API gf_status gf_stage_create(const gf_stage_desc *desc, gf_stage **out, gf_error *error);
GF_API void gf_stage_destroy(gf_stage *stage);

/* Fills *desc with the stage's settings: the engine and frame size written out. */
GF_API gf_status gf_stage_get_desc(const gf_stage *stage, gf_stage_desc *desc, gf_error *error);

/* Steps every running action by dt seconds, which is finite and not negative. An action's first step ignores dt.
 * If an action fails, it is removed and the rest of the tick is left out. A callback may not tick. */
GF_API gf_status gf_stage_tick(gf_stage *stage, float dt, gf_error *error);

/* Replaces what is in `list` with the frame as it stands. Drawing changes nothing, so frames may be drawn twice or not
 * at all. The list borrows from the stage: draw it, or take a snapshot, before the stage next changes. */
GF_API gf_status gf_stage_draw(const gf_stage *stage, gf_draw_list *list, gf_error *error);

/* The labels of the CallFunc actions that fired in the last tick, in order. Valid until the next tick. */
GF_API const char *const *gf_stage_calls(const gf_stage *stage, size_t *count);

/* The next rand() of the stage's generator, 0 to 2147483647: for a user's own effects. */
GF_API uint32_t gf_stage_random(gf_stage *stage);

/* Reads "2.0.2", "3.17", "4.0" or "axmol-2". The error for any other name lists them. */
GF_API gf_status gf_engine_from_name(const char *name, gf_engine *out, gf_error *error);

/* A constant text; NULL for a value that is no engine. */
GF_API const char *gf_engine_name(gf_engine engine);

#endif
