/* The memory behind a frame's render targets. A target has memory only from its first use to its last, and only as
 * much as its viewports reach, so a hundred off-screen passes in a row need no more than one does. */
#ifndef GF_RENDER_RASTER_TARGETS_H
#define GF_RENDER_RASTER_TARGETS_H

#include "render/raster/draw_state.h"

/* What an off-screen target's pixels hold, not counting a pending clear: `background`, but for the `drawn` box. */
typedef struct gf_contents {
    bool is_known;
    gf_color background;
    gf_box drawn;
    uint64_t recorded_pass; /* whether known or not: the version of the one pass that drew them, or 0 */
} gf_contents;

typedef struct gf_surface {
    gf_color *pixels; /* NULL until it is needed */
    uint32_t *depths; /* NULL unless depths must outlast the drawing of a band */
    size_t stride;
    int depth_width;
    gf_target_size stored; /* what is drawn to, and one more row and column that stand for all the rest */
    gf_texture texture;
    gf_contents contents;

    /* A clear waits for the next triangles, so that each band is cleared while it is in the cache. */
    bool clear_pending;
    gf_color clear_color;
    uint32_t depth_clear_bits, clear_depth; /* the bits of each word that are to be set, and to what */

    size_t last_pass, last_depth_pass; /* the last pass that uses it, and the last that tests its depths */
} gf_surface;

typedef struct gf_allocation {
    void *memory;
    size_t bytes;
    gf_target owner; /* negative if it is spare */

    /* As its last owner left it, so that the next of the same size has less to clear. */
    gf_target_size stored;
    gf_contents contents;
} gf_allocation;

/* Zero is empty. Memory is kept from one frame to the next. */
typedef struct gf_targets {
    const gf_draw_list *list;
    gf_surface *surfaces;
    gf_allocation *allocations;
    size_t surface_capacity, allocation_count, allocation_capacity;
} gf_targets;

/* These three return false if memory runs out. */
bool gf_targets_begin(gf_targets *targets, const gf_draw_list *list, gf_image *frame);
bool gf_targets_need_pixels(gf_targets *targets, gf_target target);
bool gf_targets_need_depths(gf_targets *targets, gf_target target);

/* Takes back the memory of every target that no later pass uses. */
void gf_targets_end_pass(gf_targets *targets, size_t pass);
void gf_targets_free(gf_targets *targets);

#endif
