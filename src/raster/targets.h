/* The memory behind a frame's targets. A target has some only from its first use to its last, and then only as much
 * as its viewports reach, so a hundred grabs in a row cost what one does. */
#ifndef GF_RASTER_TARGETS_H
#define GF_RASTER_TARGETS_H

#include "raster/paint.h"

typedef struct gf_surface {
    gf_color *pixels; /* NULL until it is needed */
    uint32_t *depths; /* NULL unless depths must outlast the drawing of a band */
    size_t stride;
    gf_target_size stored; /* what is drawn to, and one more row and column that stand for all the rest */
    gf_texture texture;

    /* A clear waits for the next triangles, so that each band is cleared while it is in the cache. */
    bool owes_clear, owes_depth_clear;
    gf_color clear_color;

    size_t last_pass, last_depth_pass; /* that use it, and that test its depths */
} gf_surface;

typedef struct gf_allotment {
    void *memory;
    size_t bytes;
    gf_target holder; /* negative if it is spare */
} gf_allotment;

/* Zero is empty. Memory is kept from one frame to the next. */
typedef struct gf_targets {
    const gf_draw_list *list;
    gf_surface *surfaces;
    gf_allotment *allotments;
    size_t surface_capacity, allotment_count, allotment_capacity;
} gf_targets;

/* These three return false for want of memory. */
bool gf_targets_begin(gf_targets *targets, const gf_draw_list *list, gf_image *frame);
bool gf_targets_need_pixels(gf_targets *targets, gf_target target);
bool gf_targets_need_depths(gf_targets *targets, gf_target target, size_t count);

/* Takes back the memory of every target that no later pass uses. */
void gf_targets_end_pass(gf_targets *targets, size_t pass);
void gf_targets_free(gf_targets *targets);

#endif
