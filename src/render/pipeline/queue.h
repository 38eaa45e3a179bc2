/* The inside of a pipeline: the triangles that wait to be drawn on one framebuffer, and all that they point to. */
#ifndef GF_RENDER_PIPELINE_QUEUE_H
#define GF_RENDER_PIPELINE_QUEUE_H

#include "render/pipeline/form.h"
#include "render/raster/sweep.h"

/* All that differs between the states of one draw. */
typedef struct gf_state_key {
    uint32_t tint[4];
    uint32_t is_fast, is_back;
} gf_state_key;

struct gf_pipeline {
    gf_sweeper sweeper;
    gf_program_scratch *threads_scratch; /* one for each thread */

    gf_framebuffer target; /* its colour is retained; all zero if there is none */
    gf_target_size size;   /* that both its buffers have */
    gf_surface surface;
    gf_image *no_color; /* stands in, for a framebuffer that has only depths */

    gf_bins bins;
    gf_draw_state *states;
    size_t state_count, state_capacity;
    bool uses_depths;

    /* The last draw's, or NULL. Games draw many small things alike, and those share a state, and so packets. */
    const gf_program *program;
    const gf_output *output;
    gf_box within;  /* that the output was cut to */
    bool has_state; /* the last state is of these two, and for `key` */
    gf_state_key key;

    gf_arena arena; /* vertices, outputs and programs */
    size_t arena_bytes;
    gf_image **images; /* retained, as these are */
    gf_shader **shaders;
    size_t image_count, image_capacity, shader_count, shader_capacity;

    gf_pipeline_watch watch;
    bool is_clearing; /* for the watch */
    bool uses_no_forms;
};

static inline void *gf_queue_alloc(gf_pipeline *pipeline, size_t count, size_t size)
{
    pipeline->arena_bytes += count * size;
    return gf_arena_alloc(&pipeline->arena, count, size);
}

/* Draws the triangles and clears, but keeps what they point to, so that a draw can go on. */
gf_status gf_queue_draw(gf_pipeline *pipeline, gf_error *error);

/* Projects, clips, culls and queues a draw's triangles. `state` has its output and number, and a program or a colour.
 */
gf_status gf_queue_triangles(gf_pipeline *pipeline, const gf_draw_call *call, const gf_draw_state *state,
                             gf_error *error);

#endif
