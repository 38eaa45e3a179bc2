/* Draws a source's frames to be written out: side by side, so that reading, drawing and encoding all overlap. */
#ifndef GF_TOOLS_OUTPUT_RENDER_H
#define GF_TOOLS_OUTPUT_RENDER_H

#include "oracle/runner/runner.h"
#include "tools/output/frame_list.h"

typedef struct gf_render_desc {
    gf_renderer_desc renderer;
    bool overlay;      /* draws the lines of grids and models over each frame */
    const char *label; /* of the progress bar */

    /* Called as a gf_frame_job is, so it may wait for its turn. It may change the image. */
    gf_status (*write)(void *context, gf_worker *worker, int frame, gf_image *image, gf_error *error);
    void *context;
} gf_render_desc;

/* `frames` is NULL for all. */
gf_status gf_render_frames(gf_source *source, const gf_frame_list *frames, const gf_render_desc *desc, gf_error *error);

#endif
